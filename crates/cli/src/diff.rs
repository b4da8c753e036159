//! The `diff` command. The doc comments on its flags are the text of `--help`.

use std::{mem::ManuallyDrop, path::PathBuf};

use multiagent::{
    Conclusion,
    front::{self, Answer, Job, Output, PageOptions, Reading, draw},
};

use crate::{
    failure::Failure,
    flags::{Check, LimitArgs, Style},
    input::{self, Inputs},
    job::{Paths, Run},
    terminal,
    watch::Watch,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   no loop is new or greater, even if that is only provisional
  1   a loop is new or greater
  2   bad input or usage
  3   undecided: a limit was reached, or the audit of the new version cannot tell";

#[derive(Debug, clap::Args)]
pub(crate) struct Diff {
    /// The model before the patch: a file, a folder or a project file
    #[arg(id = "old-path", value_name = "OLD")]
    old: PathBuf,
    /// The model after it
    new: PathBuf,
    #[command(flatten)]
    options: front::Diff,
    /// Print the report as Markdown, for a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,
    /// Write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Vouch for the new version, for this run
    #[arg(long)]
    reviewed: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(style: &Style, flags: &Diff) -> Result<Conclusion, Failure> {
    let sides = [&flags.old, &flags.new];
    let [old, inputs] =
        sides.map(|path| Inputs { files: vec![path.clone()], reading: flags.reading.clone() });
    let watch = Watch::start(&flags.limits);
    let patience = watch.time;
    let old = ManuallyDrop::new(watch.cover(move || input::model(&old, patience))?.model);
    let paths =
        Paths { outputs: vec![(Output::Html, &flags.html)], others: vec![Some(flags.old.clone())] };
    let mut run = Run::new(style, &Check { reviewed: flags.reviewed, inputs }, watch, &paths)?;
    run.names = sides.map(|path| path.display().to_string()).into();

    // Each audit takes its share from the time that reading has left.
    let limits = run.watch.limits().time(run.watch.time_left());
    let job = Job::Diff(front::Diff { old: Some((*old).clone()), ..flags.options.clone() });
    let answer = ManuallyDrop::new(Answer::new(Some(&run.model), &run.request(job), &limits)?);
    if !flags.markdown || style.json {
        return run.deliver(&answer);
    }
    run.write_files(&answer)?;
    drop(run.watch);
    let page = answer.page(&PageOptions { detail: style.detail(), ..run.page });
    terminal::print(&draw::markdown(&page)).map(|()| answer.conclusion())
}
