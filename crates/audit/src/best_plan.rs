//! Plans that gain as much as they can, to set beside a bound.

use multiagent_evidence::{Findings, Loop};
use multiagent_kernel::{Budget, Integer, Quantity, Rules, Step, Stop};
use multiagent_solve::lp::Effort;

use crate::{
    effort::Task,
    order::{self, Credit, Order, Pace},
    play::{Counts, Play, State, Summary},
    program::{Answer, Flows, Fractions, Rows},
    scope::Scope,
    setup::{self, Pass},
};

/// How many fractions of a plan are made whole one at a time, before the rest are at once.
const DIVES: usize = 12;
/// The most firings of a repeated loop that are played one at a time.
const STEPWISE: u16 = 20_000;

/// Plays a plan that is best in the relaxation, made whole in a few ways.
pub(crate) fn from_fractions(
    scope: &Scope,
    plan: &Fractions,
    effort: &mut Effort,
) -> Result<Vec<Play>, Stop> {
    let moves: Vec<_> = plan.iter().map(|(id, _)| *id).collect();
    let rounded_up = plan.iter().map(|(id, share)| (*id, share.ceil())).collect();
    let mut best = play(scope, &rounded_up)?;
    let (mut plan, mut quotas) = (plan.clone(), Vec::new());
    for dive in 0..2 * DIVES {
        // The end of a chain goes first, so that the next program buys no more than it can use.
        let mut fractions: Vec<_> = plan.iter().filter(|(_, share)| !share.is_int()).collect();
        fractions.sort_by_key(|(id, _)| std::cmp::Reverse(scope.rank(*id)));
        if fractions.is_empty() {
            break;
        }
        let floored = fractions.into_iter().map(|(id, share)| (*id, share.floor()));
        quotas.extend(floored.take(if dive < DIVES { 1 } else { usize::MAX }));
        let rows =
            Rows { gain: Some(scope.target), timed: true, quotas: &quotas, ..Rows::default() };
        match Flows::new(scope, &scope.ranges, &moves, rows).solve(effort)? {
            Answer::Best(whole) => plan = whole.plan,
            Answer::Ray(_) | Answer::GaveUp => break,
        }
    }
    let floored = plan.iter().map(|(id, share)| (*id, share.floor()));
    best = std::cmp::max_by_key(best, play(scope, &floored.collect())?, |(gain, _)| gain.clone());
    Ok(best.1)
}

/// Gets the tools for some counts, plays as much of them as it can, and stops where the gain is highest.
fn play(scope: &Scope, counts: &Counts) -> Result<(Integer, Vec<Play>), Stop> {
    let counts = counts.clone().into_iter().filter(|(_, count)| !count.is_zero()).collect();
    let tools: Vec<_> = order::tools(scope, &counts).cloned().collect();
    let setup = setup::find(scope, &[], &tools, &mut Task::SetUp.effort())?.unwrap_or_default();
    let mut best = (Integer::ZERO, Vec::new());
    for pace in [Pace::Batches, Pace::OnDemand] {
        let order =
            Order::new(scope, State::after(scope.net, &setup), &counts, (pace, Credit::None), 0)?;
        let plays = [&setup[..], &order.plays].concat();
        let (mut summary, mut peak) = (Summary::default(), None);
        for (length, play) in (1..).zip(&plays) {
            if summary.extend(scope.net, play) && summary.delta(scope.target) > best.0 {
                (best.0, peak) = (summary.delta(scope.target), Some(length));
            }
        }
        best.1 = peak.map_or(best.1, |length| plays[..length].to_vec());
    }
    Ok(best)
}

/// A loop that cannot go on for ever, repeated until it has to stop.
pub(crate) fn from_loop(scope: &Scope, setup: &[Play], known: &Pass) -> Vec<Play> {
    let state = State::after(scope.net, setup);
    let times = state.times(known.summary.terms(), &scope.budget.largest.clone().into());
    [setup, &Play::repeat(&times, &known.plays)].concat()
}

/// Offers a limited loop as a plan, with ever more passes until its limits run out.
pub(crate) fn repeat(rules: &Rules, findings: &mut Findings, found: &Loop, budget: &Budget) {
    for doublings in 0..64 {
        let passes =
            Step::Repeat { times: Quantity::ONE << doublings, steps: found.pass.steps.clone() };
        let is_below = findings.bound().is_some_and(|bound| findings.best().gain < *bound);
        if !is_below
            || rules.stepwise(std::slice::from_ref(&passes)) > STEPWISE.into()
            || findings.add_plan([&found.setup.steps[..], &[passes]].concat(), budget).is_err()
        {
            return;
        }
    }
}
