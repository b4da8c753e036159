//! The way to a model's goal at the least cost.
//!
//! Each solver has a file that turns the [`problem`] into an [`Answer`]. Whatever it proposes
//! reaches a report only through [`SolveReport::replay`].

#[cfg(feature = "cp")]
mod constraints;
mod custom;
mod graph;
mod problem;
mod report;
mod solution;

use multiagent_kernel::{self as kernel, Move, Quantity};
use multiagent_solve::{End, Path, Proposal, Strategy};
use serde::Serialize;

#[cfg(feature = "cp")]
pub use self::constraints::{Mps, replay_solution, to_mps};
pub(crate) use self::problem::intervals;
pub use self::{
    custom::{Lapse, Solver, solve_with},
    graph::UnprovedEstimate,
    report::{SolveOutcome, SolveReport},
    solution::{Measure, Solution},
};
use super::search::WRITTEN_OUT;
use crate::{Amount, Error, Limits, Model, error::Misuse, play::runs};

/// A built-in solver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Algorithm {
    /// Breadth-first search, for the fewest steps whatever they cost.
    Bfs,
    /// Cheapest states first.
    Dijkstra,
    /// Cheapest states first, counting an estimate of the cost that is still to come.
    #[default]
    AStar,
    /// Constraint solving over counts of firings, for schedules and assignments. Every rate's
    /// firings must have a bound.
    #[cfg(feature = "cp")]
    Cp,
}

/// How a goal is to be reached.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SolveOptions {
    algorithm: Algorithm,
    pareto: bool,
    limits: Limits,
}

impl SolveOptions {
    /// One cheapest plan, by A*. Several costs count in the order of their declaration.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which solver to use.
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// A plan for each trade-off between the costs that no other plan beats in all of them.
    pub fn pareto(self) -> Self {
        Self { pareto: true, ..self }
    }

    /// What the solver may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Finds a plan that reaches the model's goal at the least cost, and replays it.
///
/// ```
/// use multiagent::{Condition, Model, Rate, SolveOptions, solve};
///
/// let model = Model::builder()
///     .assets(["egg", "spent"])
///     .rate(Rate::new("single").produce(1, "egg").produce(3, "spent"))
///     .rate(Rate::new("box").produce(6, "egg").produce(10, "spent"))
///     .goal(Condition::at_least(8, "egg"))
///     .minimize([(1, "spent")])
///     .build()?;
/// let report = solve(&model, &SolveOptions::new())?;
/// assert_eq!((report.cost(), report.is_optimal()), (Some(&16.into()), true));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn solve(model: &Model, options: &SolveOptions) -> Result<SolveReport, Error> {
    let SolveOptions { algorithm, pareto, .. } = *options;
    check_solvable(model)?;
    if pareto && !matches!(algorithm, Algorithm::Dijkstra | Algorithm::AStar) {
        return Err(Error::of(Misuse::NoFront));
    }
    options.limits.spend(|budget| {
        let answer = match algorithm {
            Algorithm::Bfs => graph::answer(model, Strategy::Bfs, pareto, budget)?,
            Algorithm::Dijkstra => graph::answer(model, Strategy::Dijkstra, pareto, budget)?,
            Algorithm::AStar => graph::answer(model, Strategy::AStar, pareto, budget)?,
            #[cfg(feature = "cp")]
            Algorithm::Cp => constraints::answer(model, budget)?,
        };
        SolveReport::replay(model, Some(algorithm), pareto, answer, budget)
    })
}

fn check_solvable(model: &Model) -> Result<(), Error> {
    let misuse = if model.checked().has_chance() {
        Misuse::HasChance
    } else if model.checked().goal().is_empty() {
        Misuse::NoGoal
    } else {
        return Ok(());
    };
    let file = model.files.as_ref().and_then(|files| files.0.first());
    Err(match file {
        Some(file) => Error::in_file(misuse, &file.name),
        None => Error::of(misuse),
    })
}

/// What a solver says. None of it is checked yet.
#[derive(Default)]
struct Answer {
    plans: Vec<Vec<kernel::Step>>,
    /// Whether it has shown that no plan exists.
    unreachable: bool,
    stop: Option<kernel::Stop>,
    optimal: bool,
    states: u64,
    expanded: u64,
    unproved: Option<UnprovedEstimate>,
    lapse: Option<Lapse>,
    cuts: Option<u64>,
    lower_bound: Option<Amount>,
    /// Why an outside solution is no plan.
    rejection: Option<String>,
}

impl Answer {
    fn of(moves: &[Move], Proposal { end, paths, optimal }: Proposal) -> Self {
        Self {
            plans: paths.iter().map(|path| steps(moves, path)).collect(),
            unreachable: end == End::Exhausted,
            stop: if let End::Stopped(stop) = end { Some(stop) } else { None },
            optimal,
            ..Self::default()
        }
    }

    fn unreachable() -> Self {
        Self { unreachable: true, ..Self::default() }
    }
}

/// Firings are never merged into one exchange, which a rate that feeds itself could not pay for.
fn steps(moves: &[Move], path: &Path) -> Vec<kernel::Step> {
    let written_out = path.iter().map(|(_, times)| times).sum::<Quantity>() <= WRITTEN_OUT.into();
    let mut steps = Vec::new();
    for (id, times) in path.iter().filter(|(_, times)| !times.is_zero()) {
        let step = kernel::Step::Exchange(moves[id.index()].exchange(Quantity::ONE));
        match usize::try_from(times) {
            Ok(times) if written_out || times == 1 => steps.resize(steps.len() + times, step),
            _ => steps.push(kernel::Step::Repeat { times: times.clone(), steps: vec![step] }),
        }
    }
    shortened(steps)
}

/// The same plan, with repeats if it is too long to write out.
fn shortened(steps: Vec<kernel::Step>) -> Vec<kernel::Step> {
    if steps.len() <= WRITTEN_OUT {
        return steps;
    }
    let fold = |(times, pass): (usize, &[kernel::Step])| match pass {
        [step] if times == 1 => step.clone(),
        _ => kernel::Step::Repeat { times: times.into(), steps: pass.to_vec() },
    };
    runs(&steps).map(fold).collect()
}
