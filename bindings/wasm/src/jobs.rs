//! The jobs that the studio runs. Each report is the JSON that the command prints.

use std::sync::atomic::{AtomicU64, Ordering};

use multiagent::{
    Algorithm, Amount, AuditOptions, Conclusion, Error, Limits, Model, Policy, SearchOptions,
    SimulateOptions, SimulateReport, SolveOptions, Stop, SurveyOptions,
};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::{Failure, to_json};

/// Milliseconds between two reports of progress.
const PULSE: u64 = 100;
/// The runs of a simulation that are drawn, and the points of each.
const DRAWN_RUNS: u64 = 24;
const POINTS: usize = 240;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    /// The worker defines it.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(json: &str);
}

#[derive(Deserialize)]
pub(crate) struct Caps {
    seconds: f64,
    states: u64,
    megabytes: u64,
}

impl Caps {
    pub(crate) fn limits(&self) -> Limits {
        let (end, pulse) = (now() + self.seconds * 1000.0, AtomicU64::new(0));
        Limits::new().states(self.states).memory(self.megabytes.saturating_mul(1 << 20)).watch(
            move |progress| {
                let time = now();
                if pulse.swap(time as u64 / PULSE, Ordering::Relaxed) != time as u64 / PULSE {
                    report_progress(
                        &json!({ "phase": progress.phase(), "states": progress.states() })
                            .to_string(),
                    );
                }
                if time < end { Ok(()) } else { Err(Stop::Time) }
            },
        )
    }
}

/// An empty text stands for a flag that is not given.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum Job {
    Audit {
        target: String,
        #[serde(default)]
        closed: bool,
    },
    Search {
        target: String,
        depth: u64,
        min_gain: String,
        restore: bool,
    },
    Solve {
        solver: String,
    },
    Simulate {
        target: String,
        runs: u64,
        seed: u64,
        steps: u64,
        until: String,
        policy: String,
    },
}

pub(crate) fn run(model: &Model, job: Job, limits: &Limits) -> Result<String, Failure> {
    let or_currency = |target: &str| match target {
        "" => model
            .currency()
            .map(str::to_owned)
            .ok_or_else(|| Failure::usage("the model has no currency, so name a target")),
        named => Ok(named.to_owned()),
    };
    let result = match job {
        Job::Audit { target, closed } if target.is_empty() && model.currencies().count() != 1 => {
            let report = multiagent::survey(
                model,
                &SurveyOptions::new().closed(closed).limits(limits.clone()),
            )?;
            let mend = (report.conclusion() == Conclusion::Finding).then(|| report.mend(limits));
            json!({ "report": report, "evidence": report.evidence(), "mend": mend.and_then(Result::ok) })
        }
        Job::Audit { target, closed } => {
            let options = AuditOptions::new().closed(closed).limits(limits.clone());
            let options = if target.is_empty() { options } else { options.target(target) };
            let report = multiagent::audit(model, &options)?;
            // A file that cannot be rewritten must not cost the findings.
            let mend = (report.conclusion() == Conclusion::Finding).then(|| report.mend(limits));
            json!({ "report": report, "evidence": report.evidence(), "mend": mend.and_then(Result::ok) })
        }
        Job::Search { target, depth, min_gain, restore } => {
            let target = or_currency(&target)?;
            let mut options = SearchOptions::depth(depth).target(&*target).limits(limits.clone());
            if !min_gain.is_empty() {
                options =
                    options.min_gain(Amount::from_major(&min_gain, model.decimals(&*target)?)?);
            }
            let report =
                multiagent::search(model, &if restore { options.restore() } else { options })?;
            json!({ "report": report, "evidence": report.evidence() })
        }
        Job::Solve { solver } => {
            let algorithm = match solver.as_str() {
                "bfs" => Algorithm::Bfs,
                "dijkstra" => Algorithm::Dijkstra,
                _ => Algorithm::AStar,
            };
            let report = multiagent::solve(
                model,
                &SolveOptions::new().algorithm(algorithm).limits(limits.clone()),
            )?;
            json!({ "report": report, "evidence": report.evidence() })
        }
        Job::Simulate { target, runs, seed, steps, until, policy } => {
            let options = |runs| {
                let options =
                    SimulateOptions::runs(runs).seed(seed).policy(Policy::named(&*policy));
                let options = options.steps(steps).limits(limits.clone());
                if until.is_empty() { options } else { options.until(&until) }
            };
            let slot = or_currency(&target).ok().map(|it| model.slot_name(it)).transpose()?;
            let report = multiagent::simulate(model, &options(runs))?;
            let charts = slot.map(|slot| charts(&report, &slot, &options(runs.min(DRAWN_RUNS))));
            json!({ "report": report, "charts": charts.transpose()? })
        }
    };
    Ok(to_json(&result))
}

/// How a slot closed over all runs, and how it went in the first few.
fn charts(report: &SimulateReport, slot: &str, first: &SimulateOptions) -> Result<Value, Error> {
    let (closing, at) =
        (report.balance(slot)?, report.balances().position(|(name, _)| name == slot));
    let float =
        |amount: &Amount| amount.to_major(closing.decimals()).parse::<f64>().unwrap_or_default();
    let longest = report.steps().max().and_then(|it| usize::try_from(it.to_i128()?).ok());
    let (stride, mut paths) = (longest.unwrap_or(0).div_ceil(POINTS).max(1), Vec::new());
    multiagent::trace_all(report.model(), first, |_, trace| {
        let (mut path, mut step) = (Vec::new(), 0);
        trace.walk(|balances| {
            path.extend(at.filter(|_| step % stride == 0).map(|at| float(&balances[at])));
            step += 1;
            Ok::<_, Error>(())
        })?;
        paths.push(path);
        Ok::<_, Error>(())
    })?;
    let counts: Vec<_> = closing.counts().map(|(value, runs)| (float(&value), runs)).collect();
    Ok(json!({ "slot": slot, "counts": counts, "stride": stride, "paths": paths }))
}
