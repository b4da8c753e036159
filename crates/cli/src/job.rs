//! One job on a model: from files to a request, and from its answer to files and the terminal.

use std::{
    cell::LazyCell,
    env, fs,
    path::{Path, PathBuf},
};

use multiagent::{
    Conclusion, Model,
    front::{Answer, Bytes, Files, Job, Output, PageOptions, Request, draw},
};

use crate::{
    failure::Failure,
    flags::{Check, JobFlags, Style},
    input::{self, Loaded},
    output::{self, Destination},
    review,
    show::show_with,
    watch::Watch,
};

/// A job that is being set up. Every flag is checked before the work, so that none is lost to a slip.
pub(crate) struct Run<'a> {
    style: &'a Style,
    /// What a drawing of the page is about: the files and folders as they were typed.
    pub(crate) names: Vec<String>,
    pub(crate) model: Model,
    pub(crate) files: Files,
    pub(crate) watch: Watch,
    pub(crate) page: PageOptions,
    /// Every file that is read.
    pub(crate) inputs: Vec<PathBuf>,
    destinations: Vec<(Output, Destination)>,
}

/// The files that the flags of a command name, besides those of the model.
#[derive(Default)]
pub(crate) struct Paths<'a> {
    /// Where each output goes, if its flag is given.
    pub(crate) outputs: Vec<(Output, &'a Option<PathBuf>)>,
    /// The others, which no output may replace.
    pub(crate) others: Vec<Option<PathBuf>>,
}

impl Paths<'_> {
    fn destinations(&self, inputs: &[PathBuf]) -> Result<Vec<(Output, Destination)>, Failure> {
        let mut destinations = Vec::new();
        for &(output, flag) in &self.outputs {
            let siblings = self.outputs.iter().filter(|it| it.0 != output).map(|it| it.1);
            // A baseline is brought up to date by naming it twice.
            let others = self.others.iter().filter(|_| output != Output::Baseline);
            let taken: Vec<_> = siblings.chain(others).collect();
            let kind = match output {
                Output::Evidence => output::Output::Evidence,
                Output::Baseline => output::Output::Baseline,
                Output::Totals => output::Output::Totals,
                Output::Model => output::Output::Mps,
                Output::Html => output::Output::Html,
                Output::Sarif => output::Output::Sarif,
                Output::Mended | Output::Text | Output::Markdown => {
                    unreachable!("no flag names one file for it")
                }
            };
            destinations
                .extend(Destination::of_flag(kind, flag, inputs, &taken)?.map(|it| (output, it)));
        }
        Ok(destinations)
    }
}

impl<'a> Run<'a> {
    /// Reads the model.
    pub(crate) fn new(
        style: &'a Style,
        flags: &Check,
        watch: Watch,
        paths: &Paths,
    ) -> Result<Self, Failure> {
        paths.destinations(&flags.inputs.files)?;
        let (owned, patience) = (flags.inputs.clone(), watch.time);
        let read = || watch.cover(move || input::model(&owned, patience));
        let Loaded { model, files, paths: inputs } =
            tracing::info_span!("reading").in_scope(read)?;
        // Only now are the files of its `table` statements known.
        let destinations = paths.destinations(&inputs)?;
        let (model, page) = review::look_up(model, &files, flags)?;
        let names = flags.inputs.typed().iter().map(|file| file.display().to_string()).collect();
        Ok(Self { style, names, model, files, watch, page, inputs, destinations })
    }

    /// The same, for a job that may write evidence.
    pub(crate) fn of_job<'f>(
        style: &'a Style,
        flags: &'f JobFlags,
        mut paths: Paths<'f>,
    ) -> Result<Self, Failure> {
        paths.outputs.insert(0, (Output::Evidence, &flags.evidence));
        Self::new(style, &flags.model, Watch::start(&flags.limits), &paths)
    }

    /// Loads one more input.
    pub(crate) fn load(&self, path: &Path, limit: usize) -> Result<Bytes, Failure> {
        self.watch.file(path, limit).map(Bytes)
    }

    pub(crate) fn request(&self, job: Job) -> Request {
        let outputs = self.destinations.iter().map(|(output, _)| *output).collect();
        Request { page: self.page.clone(), outputs, ..Request::of(job) }
    }

    /// Does the job, and delivers its answer.
    pub(crate) fn finish(self, job: Job) -> Result<Conclusion, Failure> {
        let answer = Answer::new(Some(&self.model), &self.request(job), &self.watch.limits())?;
        self.deliver(&answer)
    }

    pub(crate) fn deliver(self, answer: &Answer) -> Result<Conclusion, Failure> {
        self.write_files(answer)?;
        self.show(answer)
    }

    pub(crate) fn write_files(&self, answer: &Answer) -> Result<(), Failure> {
        let page = PageOptions { detail: self.style.detail(), ..self.page.clone() };
        let root = LazyCell::new(root);
        for (output, destination) in &self.destinations {
            let text = answer.output(*output, &page, &self.names, &|file| uri(file, &root));
            text.map_or(Ok(()), |text| destination.write(&text))?;
        }
        Ok(())
    }

    pub(crate) fn show(self, answer: &Answer) -> Result<Conclusion, Failure> {
        // This clears the progress from the terminal.
        drop(self.watch);
        // The process is about to end, and freeing a large model piece by piece takes a while.
        std::mem::forget(self.model);
        show_with(self.style, answer, self.page)
    }
}

/// The repository that the command runs in, or else its folder.
fn root() -> PathBuf {
    let here = env::current_dir().and_then(fs::canonicalize).unwrap_or_default();
    here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned()
}

/// A relative reference to the file behind any link, which is the one that a repository holds.
fn uri(file: &str, root: &Path) -> String {
    let real = fs::canonicalize(file).ok().and_then(|real| pathdiff::diff_paths(real, root));
    draw::uri(real.as_deref().unwrap_or(Path::new(file)))
}
