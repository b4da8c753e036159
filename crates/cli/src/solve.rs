//! The `solve` command. The doc comments on its flags are the text of `--help`.

use std::path::PathBuf;

use multiagent::{Algorithm, Conclusion, Limits, SolveOptions};

use crate::{
    args::{Args, Check, LimitArgs},
    commands::show,
    failure::Failure,
    output::{Destination, Output},
    report, review,
    watch::Watch,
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
    /// How to look for the plan
    #[arg(long, value_name = "NAME", default_value = "astar")]
    solver: Solver,
    /// Find every trade-off between the costs, not just the best in their order
    #[arg(long)]
    pareto: bool,
    /// Write the model and the plans to a file that `verify` checks
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Write the problem as an integer program for an outside solver, and do not solve it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["pareto", "evidence", "solution"])]
    write_mps: Option<PathBuf>,
    /// Order and replay the counts of firings in an outside solver's solution file
    #[arg(long, value_name = "FILE", conflicts_with = "pareto")]
    solution: Option<PathBuf>,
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
    /// The least cost, by constraint solving over counts of firings; for schedules and assignments
    Cp,
}

pub(crate) fn run(args: &Args, flags: &Solve) -> Result<Conclusion, Failure> {
    let inputs = &flags.model.inputs;
    let watch = Watch::start(&flags.limits);
    let evidence =
        Destination::of_flag(Output::Evidence, &flags.evidence, &inputs.files, &[&flags.solution])?;
    let mps = Destination::of_flag(Output::Mps, &flags.write_mps, &inputs.files, &[])?;
    let load = |path: &PathBuf| watch.file(path, Limits::MAX_FILE_BYTES);
    let solution = flags.solution.as_ref().map(load).transpose()?;
    let (model, standing) = review::look_up(watch.model(inputs)?, &flags.model)?;
    if let Some((destination, path)) = mps.zip(flags.write_mps.as_ref()) {
        drop(watch);
        let mps = multiagent::to_mps(&model)?;
        destination.write(mps.text())?;
        show(args, &mps, |page| report::mps(page, &path.display().to_string()))?;
        return Ok(Conclusion::Clear);
    }
    let algorithm = match flags.solver {
        Solver::Bfs => Algorithm::Bfs,
        Solver::Dijkstra => Algorithm::Dijkstra,
        Solver::Astar => Algorithm::AStar,
        Solver::Cp => Algorithm::Cp,
    };
    let mut options = SolveOptions::new().algorithm(algorithm).limits(watch.limits());
    if flags.pareto {
        options = options.pareto();
    }
    let report = match &solution {
        Some(file) => multiagent::replay_solution(&model, file, &watch.limits())?,
        None => multiagent::solve(&model, &options)?,
    };
    // An outside solution is counts of firings, as those of `cp` are, whatever `--solver` says.
    let algorithm = if solution.is_some() { Algorithm::Cp } else { algorithm };
    drop(watch);
    if let Some(destination) = evidence {
        destination.write(&report.evidence())?;
    }
    show(args, &report, |page| report::solve(page, &report, algorithm, flags.pareto, &standing))?;
    // The process is about to end, and freeing a large model piece by piece takes a while.
    std::mem::forget(model);
    Ok(report.conclusion())
}
