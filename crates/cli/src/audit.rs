//! The `audit` command. The doc comments on its flags are the text of `--help`.

use std::path::{Path, PathBuf};

use multiagent::{
    Conclusion, Limits,
    front::{self, Answer, Job, Output, Setting},
};

use crate::{
    copies::Copies,
    failure::Failure,
    flags::{JobFlags, Style},
    job::{Paths, Run},
};

#[derive(Debug, clap::Args)]
pub(crate) struct Audit {
    #[command(flatten)]
    options: front::Audit,
    /// Accept the loops in this file, and fail only on those that are new or have grown
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the loops that are found to a file for --baseline
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Write copies of the files with the changes of --mend made. Those of a folder keep their paths within it
    #[arg(long, value_name = "FOLDER")]
    write_mended: Option<PathBuf>,
    /// Write the report as one self-contained page, with each loop drawn
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the findings as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    #[command(flatten)]
    job: JobFlags,
}

pub(crate) fn run(style: &Style, flags: &Audit) -> Result<Conclusion, Failure> {
    let outputs = vec![
        (Output::Html, &flags.html),
        (Output::Sarif, &flags.sarif),
        (Output::Baseline, &flags.write_baseline),
    ];
    let mut run =
        Run::of_job(style, &flags.job, Paths { outputs, others: vec![flags.baseline.clone()] })?;
    let copies = flags
        .write_mended
        .as_ref()
        .map(|it| Copies::new("--write-mended", it, &run.files))
        .transpose()?;
    // A project may name its baseline before the first one is written.
    let of_project =
        run.files.baseline().filter(|it| flags.write_baseline.is_none() || it.exists());
    let path = flags.baseline.as_deref().or(of_project).map(Path::to_owned);
    let baseline = path.as_ref().map(|path| run.load(path, Limits::MAX_FILE_BYTES)).transpose()?;
    if let (Some(path), None) = (&path, &flags.write_baseline) {
        run.page.spelling.0.insert(Setting::WriteBaseline, renewal(path));
    }
    let to_copy = baseline.clone().filter(|_| flags.baseline.is_none()).map(|it| it.0);
    let mend = flags.options.mend || copies.is_some();
    let request = run.request(Job::Audit(front::Audit { baseline, mend, ..flags.options.clone() }));
    // The mend takes its share from the time that reading has left.
    let limits = run.watch.limits().time(run.watch.time_left());
    let answer = Answer::new(Some(&run.model), &request, &limits)?;
    run.write_files(&answer)?;
    copies.map_or(Ok(()), |copies| copies.write(&run.files, answer.changed_model(), to_copy))?;
    // It holds the model and any mended copy, which need not be freed before the process ends.
    run.show(&std::mem::ManuallyDrop::new(answer))
}

/// The command that brings a baseline up to date: this one, with one more flag.
fn renewal(baseline: &Path) -> String {
    let given = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let words: Vec<_> =
        given.chain(["--write-baseline".into(), baseline.display().to_string()]).collect();
    format!("multiagent {}", shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default())
}
