//! The `solve` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{
    Conclusion, Limits,
    front::{self, Job, Output},
};

use crate::{
    failure::Failure,
    flags::{JobFlags, Style},
    job::{Paths, Run},
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   the goal was reached
  1   the goal cannot be reached, or the --solution is no plan
  2   bad input or usage
  3   a limit was reached; the best plan so far is shown, if there is one
  70  a bug in multiagent; there is no answer";

#[derive(Debug, clap::Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    options: front::Solve,
    /// Write the problem as an integer program for an outside solver, and do not solve it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pareto", "evidence", "solution"])]
    write_mps: Option<PathBuf>,
    /// Order and replay the counts of firings in an outside solver's solution file
    #[arg(long, value_name = "FILE", conflicts_with = "pareto")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    job: JobFlags,
}

pub(crate) fn run(style: &Style, flags: &Solve) -> Result<Conclusion, Failure> {
    let (outputs, others) = (vec![(Output::Model, &flags.write_mps)], vec![flags.solution.clone()]);
    let run = Run::of_job(style, &flags.job, Paths { outputs, others })?;
    let solution =
        flags.solution.as_ref().map(|path| run.load(path, Limits::MAX_FILE_BYTES)).transpose()?;
    run.finish(match flags.write_mps {
        Some(_) => Job::Mps,
        None => Job::Solve(front::Solve { solution, ..flags.options.clone() }),
    })
}
