//! The `balance` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{
    Conclusion,
    front::{self, Answer, Job, Output},
};

use crate::{
    failure::Failure,
    flags::{Check, LimitArgs, Style},
    job::{Paths, Run},
    watch::Watch,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   there is a best income, even a provisional one
  1   a loop pays that nothing paces
  2   bad input or usage
  3   undecided: a limit was reached, or nothing was found that limits the income";

#[derive(Debug, clap::Args)]
pub(crate) struct Balance {
    #[command(flatten)]
    options: front::Balance,
    /// Write the report as one self-contained page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    model: Check,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(style: &Style, flags: &Balance) -> Result<Conclusion, Failure> {
    let paths = Paths { outputs: vec![(Output::Html, &flags.html)], others: Vec::new() };
    let run = Run::new(style, &flags.model, Watch::start(&flags.limits), &paths)?;
    // The audit takes its share from the time that reading has left.
    let limits = run.watch.limits().time(run.watch.time_left());
    let request = run.request(Job::Balance(flags.options.clone()));
    let answer = Answer::new(Some(&run.model), &request, &limits)?;
    run.deliver(&std::mem::ManuallyDrop::new(answer))
}
