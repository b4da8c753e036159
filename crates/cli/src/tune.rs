//! The `tune` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{
    Conclusion, Limits,
    front::{self, Answer, Job, Output},
};

use crate::{
    copies::Copies,
    failure::Failure,
    flags::{Check, LimitArgs, Style},
    job::{Paths, Run},
    watch::Watch,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   the target is met, and no loop opens
  1   it cannot be met; the report says how near it comes, and what is in the way
  2   bad input or usage
  3   undecided: a limit was reached, or it could not be proved that no loop opens";

#[derive(Debug, clap::Args)]
pub(crate) struct Tune {
    #[command(flatten)]
    options: front::Tune,
    /// Write copies of the files with the changes made. Those of a folder keep their paths within it
    #[arg(long, value_name = "FOLDER")]
    write: Option<PathBuf>,
    /// Write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: Check,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(style: &Style, flags: &Tune) -> Result<Conclusion, Failure> {
    let paths = Paths { outputs: vec![(Output::Html, &flags.html)], others: Vec::new() };
    let run = Run::new(style, &flags.model, Watch::start(&flags.limits), &paths)?;
    let copies =
        flags.write.as_ref().map(|it| Copies::new("--write", it, &run.files)).transpose()?;
    let baseline = run.files.baseline().filter(|it| copies.is_some() && it.exists());
    let baseline = baseline.map(|path| run.load(path, Limits::MAX_FILE_BYTES)).transpose()?;
    let limits = run.watch.limits().time(run.watch.time_left());
    let answer =
        Answer::new(Some(&run.model), &run.request(Job::Tune(flags.options.clone())), &limits)?;
    if let Some(copies) = copies {
        copies.write(&run.files, answer.changed_model(), baseline.map(|it| it.0))?;
    }
    run.deliver(&std::mem::ManuallyDrop::new(answer))
}
