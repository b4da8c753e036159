//! The `simulate` command. The doc comments on its flags are the text of `--help`.

mod trajectories;

use std::path::PathBuf;

use multiagent::{
    Conclusion, Limits,
    front::{self, Answer, Column, Job, Output},
};

use self::trajectories::Trajectories;
use crate::{
    failure::Failure,
    flags::{Check, LimitArgs, Style},
    job::{Paths, Run},
    watch::Watch,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   every run was played, finished or not
  2   bad input or usage
  3   a limit was reached; the report is of the runs before it
  70  a bug in multiagent; there is no answer";

/// The flags that totals have already settled, or that need the runs themselves.
const OF_PLAY: [&str; 14] = [
    "runs",
    "first_run",
    "seed",
    "steps",
    "days",
    "per",
    "until",
    "population",
    "policy",
    "iterations",
    "look_ahead",
    "sweep",
    "trajectories",
    "clock",
];

#[derive(Debug, clap::Args)]
#[command(mut_arg("clock", |it| it.requires("html")))]
pub(crate) struct Simulate {
    #[command(flatten)]
    options: front::Simulate,
    /// Write every step of every run to a .csv or .jsonl file
    #[arg(long, value_name = "FILE", conflicts_with = "sweep")]
    trajectories: Option<PathBuf>,
    /// Write the report as one self-contained page, with charts over time
    #[arg(long, value_name = "FILE", conflicts_with = "sweep")]
    html: Option<PathBuf>,
    /// Write the totals of the runs, for --merge
    #[arg(long, value_name = "FILE", conflicts_with = "sweep", help_heading = "Ranges of runs")]
    totals: Option<PathBuf>,
    /// Play nothing, and report the runs of these totals as one simulation
    #[arg(long, value_name = "TOTALS", num_args = 1.., conflicts_with_all = OF_PLAY)]
    #[arg(help_heading = "Ranges of runs")]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    model: Check,
    #[command(flatten)]
    limits: LimitArgs,
}

pub(crate) fn run(style: &Style, flags: &Simulate) -> Result<Conclusion, Failure> {
    let outputs = vec![(Output::Totals, &flags.totals), (Output::Html, &flags.html)];
    let others =
        flags.merge.iter().cloned().map(Some).chain([flags.trajectories.clone()]).collect();
    let watch = Watch::start_doing(&flags.limits, Some("Simulating"));
    let run = Run::new(style, &flags.model, watch, &Paths { outputs, others })?;
    let parts = flags.merge.iter().map(|path| run.load(path, Limits::MAX_EVIDENCE_BYTES));
    let options =
        front::Simulate { parts: parts.collect::<Result<_, _>>()?, ..flags.options.clone() };
    let trajectories = Trajectories::new(&flags.trajectories, &run.inputs)?;
    let Some(trajectories) = trajectories else { return run.finish(Job::Simulate(options)) };
    let (request, slots) = (run.request(Job::Simulate(options.clone())), Column::all(&run.model)?);
    let play = |options: &_| trajectories.play(&run.model, options, &slots);
    let answer = Answer::of_runs(&run.model, &request, &options, &run.watch.limits(), play)?;
    run.deliver(&answer)
}
