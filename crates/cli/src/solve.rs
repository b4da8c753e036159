//! The `solve` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{Algorithm, Conclusion, SolveOptions};

use crate::{
    args::{Args, Check, LimitArgs},
    commands::show,
    failure::Failure,
    input,
    output::Destination,
    report, review,
    watch::Watch,
};

pub(crate) const EXIT_CODES: &str = "\
Exit codes:
  0   the goal was reached
  1   the goal cannot be reached
  2   bad input or usage
  3   a limit was reached; the best plan so far is shown, if there is one
  70  a bug in multiagent; there is no answer";

#[derive(Debug, clap::Args)]
pub(crate) struct Solve {
    /// How to look for the plan
    #[arg(long, value_name = "NAME", default_value = "astar")]
    solver: Solver,
    /// Find every trade-off between the costs, not just the best in their order
    #[arg(long)]
    pareto: bool,
    /// Write the model and the plans to a file that `verify` checks
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    #[command(flatten)]
    model: Check,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Solver {
    /// The fewest steps, whatever they cost
    Bfs,
    /// The least cost, trying the cheapest states first
    Dijkstra,
    /// The least cost, guided by an estimate of what is still to come
    Astar,
}

pub(crate) fn run(args: &Args, flags: &Solve) -> Result<Conclusion, Failure> {
    let inputs = &flags.model.inputs;
    let files = input::files(inputs, flags.limits.max_seconds)?;
    let evidence = Destination::of_flag("--evidence", &flags.evidence, &inputs.files, &[])?;
    let watch = Watch::start(&flags.limits);
    let (model, standing) = review::look_up(input::model(inputs, files)?, &flags.model)?;
    let algorithm = match flags.solver {
        Solver::Bfs => Algorithm::Bfs,
        Solver::Dijkstra => Algorithm::Dijkstra,
        Solver::Astar => Algorithm::AStar,
    };
    let mut options = SolveOptions::new().algorithm(algorithm).limits(watch.limits());
    if flags.pareto {
        options = options.pareto();
    }
    let report = multiagent::solve(&model, &options)?;
    drop(watch);
    if let Some(destination) = evidence {
        destination.write(&report.evidence())?;
    }
    show(args, &report, |page| report::solve(page, &report, algorithm, flags.pareto, &standing))?;
    // The process is about to end, and freeing a large model piece by piece takes a while.
    std::mem::forget(model);
    Ok(report.conclusion())
}
