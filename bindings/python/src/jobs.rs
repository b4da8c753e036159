//! The jobs. Each gives the JSON that the command prints, and then its evidence or its totals.

use std::time::Duration;

use multiagent::{
    Algorithm, Amount, AuditOptions, File, Limits, Policy, Proposal, SearchOptions,
    SimulateOptions, Slot, SolveOptions, Step, SurveyOptions,
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use serde::Deserialize;

use crate::{failure::Failure, model::Model, parse, to_json, wait::wait};

#[derive(Deserialize)]
struct Caps {
    states: Option<u64>,
    seconds: Option<f64>,
    memory: Option<u64>,
    digits: Option<usize>,
    threads: usize,
}

impl Caps {
    fn on(self, mut it: Limits) -> Limits {
        it = self.states.into_iter().fold(it, Limits::states);
        it = self.memory.into_iter().fold(it, Limits::memory);
        it = self.digits.into_iter().fold(it, Limits::digits);
        let time = self.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time.into_iter().fold(it, Limits::time).threads(self.threads)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Solver {
    Bfs,
    Dijkstra,
    AStar,
    Cp,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Way {
    Named(String),
    Mcts(u64, u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Job {
    Audit {
        target: Option<String>,
        max_gain: Option<Amount>,
        closed: bool,
    },
    Search {
        depth: u64,
        min_gain: Option<Amount>,
        restore: bool,
        target: Option<String>,
    },
    Solve {
        solver: Solver,
        pareto: bool,
    },
    Simulate {
        runs: u64,
        first_run: u64,
        seed: u64,
        steps: Option<u64>,
        until: Option<String>,
        /// One with no player is everyone's.
        policies: Vec<(Option<String>, Way)>,
    },
    Trace {
        seed: u128,
        steps: Vec<Step>,
    },
    Plan {
        steps: Vec<Step>,
    },
    Loop {
        setup: Vec<Step>,
        steps: Vec<Step>,
        target: Option<String>,
    },
}

fn work(model: &multiagent::Model, job: Job, limits: Limits) -> Result<(String, String), Failure> {
    let confirm = |proposal, limits: Limits| {
        let evidence = multiagent::attest(model, &proposal, &limits)??;
        Ok((to_json(&multiagent::verify(&evidence, &limits)?), evidence))
    };
    match job {
        Job::Audit { target: None, max_gain: None, closed } if model.currencies().count() != 1 => {
            let report =
                multiagent::survey(model, &SurveyOptions::new().closed(closed).limits(limits))?;
            Ok((to_json(&report), report.evidence()))
        }
        Job::Audit { target: None, .. } if model.currencies().count() > 1 => Err(Failure::new(
            "no-target",
            "the model has several currencies, so name the target of `max_gain`",
        )),
        Job::Audit { target, max_gain, closed } => {
            let it = target
                .into_iter()
                .fold(AuditOptions::new().closed(closed).limits(limits), AuditOptions::target);
            let report =
                multiagent::audit(model, &max_gain.into_iter().fold(it, AuditOptions::max_gain))?;
            Ok((to_json(&report), report.evidence()))
        }
        Job::Search { depth, min_gain, restore, target } => {
            let mut it = SearchOptions::depth(depth).limits(limits);
            it = target.into_iter().fold(it, SearchOptions::target);
            it = min_gain.into_iter().fold(it, SearchOptions::min_gain);
            let report = multiagent::search(model, &if restore { it.restore() } else { it })?;
            Ok((to_json(&report), report.evidence()))
        }
        Job::Solve { solver, pareto } => {
            let it = SolveOptions::new().limits(limits).algorithm(match solver {
                Solver::Bfs => Algorithm::Bfs,
                Solver::Dijkstra => Algorithm::Dijkstra,
                Solver::AStar => Algorithm::AStar,
                Solver::Cp => Algorithm::Cp,
            });
            let report = multiagent::solve(model, &if pareto { it.pareto() } else { it })?;
            Ok((to_json(&report), report.evidence()))
        }
        Job::Simulate { runs, first_run, seed, steps, until, policies } => {
            let mut it = SimulateOptions::runs(runs).first_run(first_run).seed(seed).limits(limits);
            it = steps.into_iter().fold(it, SimulateOptions::steps);
            it = until.into_iter().fold(it, SimulateOptions::until);
            for (player, way) in policies {
                let policy = match way {
                    Way::Named(name) => Policy::named(name),
                    Way::Mcts(iterations, depth) => Policy::mcts(iterations, depth),
                };
                it = match player {
                    Some(player) => it.policy_of(player, policy),
                    None => it.policy(policy),
                };
            }
            let report = multiagent::simulate(model, &it)?;
            Ok((to_json(&report), report.totals()))
        }
        Job::Trace { seed, steps } => confirm(Proposal::trace(seed, steps), limits),
        Job::Plan { steps } => confirm(Proposal::plan(steps), limits),
        Job::Loop { setup, steps, target } => {
            confirm(Proposal::cycle(&setup, &steps, target.map(Slot::from)), limits)
        }
    }
}

#[pyfunction]
pub(crate) fn run(
    py: Python<'_>,
    model: &Model,
    job: String,
    caps: &str,
) -> PyResult<(String, String)> {
    let (model, caps) = (model.0.clone(), parse::<Caps>(caps)?);
    wait(py, move |limits| work(&model, parse(&job)?, caps.on(limits)))
}

/// The report of some ranges of runs together.
#[pyfunction]
pub(crate) fn merge(py: Python<'_>, model: &Model, totals: Vec<String>) -> PyResult<String> {
    let model = model.0.clone();
    let files: Vec<_> = totals.into_iter().map(|it| File::new("totals", it)).collect();
    wait(py, move |_| Ok(to_json(&multiagent::merge(&model, &files)?)))
}

#[pyfunction]
pub(crate) fn verify(py: Python<'_>, evidence: PyBackedBytes, caps: &str) -> PyResult<String> {
    let (evidence, caps) = (evidence.to_vec(), parse::<Caps>(caps)?);
    wait(py, move |limits| Ok(to_json(&multiagent::verify(evidence, &caps.on(limits))?)))
}
