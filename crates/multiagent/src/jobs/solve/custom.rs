//! A user's own solver, which proposes exchanges and is trusted with nothing.

use multiagent_evidence::Rejection;
use multiagent_kernel::{self as kernel, Budget, Phase, Stop};
use serde::Serialize;

use super::{Answer, SolveReport, check_solvable, shortened};
use crate::{Error, Exchange, Limits, Model, Refusal, View};

/// A way to choose exchanges. A closure from a [`View`] to an `Option<Exchange>` is one.
pub trait Solver {
    /// The next exchange, or `None` to give up. Each that is accepted shows in the next view.
    fn propose(&mut self, view: &View<'_>) -> Option<Exchange>;
}

impl<F: FnMut(&View<'_>) -> Option<Exchange>> Solver for F {
    fn propose(&mut self, view: &View<'_>) -> Option<Exchange> {
        self(view)
    }
}

/// How a [`Solver`] failed. `after` counts its exchanges that were accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
#[allow(clippy::large_enum_variant, reason = "a report has one at most")]
pub enum Lapse {
    /// It proposed what the rules do not allow.
    #[error("proposal {} is refused: {refusal}", after + 1)]
    #[non_exhaustive]
    Refused { after: usize, exchange: Exchange, refusal: Refusal },
    /// It proposed nothing, and the goal does not hold.
    #[error("proposal {} is missing, and the goal does not hold", after + 1)]
    #[non_exhaustive]
    ShortOfGoal { after: usize },
}

/// Applies what a solver proposes, from the opening state until the goal holds.
///
/// The report never calls the plan optimal, or the goal unreachable. The limits are checked
/// between proposals, and each accepted one counts as a state.
///
/// ```
/// use multiagent::{Condition, Limits, Model, Rate, View, solve_with};
///
/// let model = Model::builder()
///     .assets(["egg", "hen"])
///     .holds(5, "egg")
///     .rate(Rate::new("hatch").consume(1, "egg").produce(1, "hen"))
///     .goal(Condition::at_least(3, "hen"))
///     .build()?;
/// let mut first = |view: &View| view.applicable_exchanges().next();
/// assert_eq!(solve_with(&model, &mut first, &Limits::new())?.steps().len(), 3);
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn solve_with(
    model: &Model,
    solver: &mut (impl Solver + ?Sized),
    limits: &Limits,
) -> Result<SolveReport, Error> {
    check_solvable(model)?;
    limits.spend(|budget| {
        let mut steps = Vec::new();
        let ended = follow(model, solver, &mut steps, budget);
        let expanded = steps.len() as u64;
        let mut answer = Answer { states: expanded + 1, expanded, ..Answer::default() };
        match ended {
            Ok(None) => answer.plans.push(shortened(steps)),
            Ok(lapse) => answer.lapse = lapse,
            Err(stop) => answer.stop = Some(stop),
        }
        SolveReport::replay(model, None, false, answer, budget)
    })
}

fn follow(
    model: &Model,
    solver: &mut (impl Solver + ?Sized),
    steps: &mut Vec<kernel::Step>,
    budget: &Budget,
) -> Result<Option<Lapse>, Stop> {
    let mut state = model.checked().open().with_largest(budget.largest.clone());
    let mut bytes = 0;
    while !state.matches(model.checked().goal()) {
        let after = steps.len();
        budget.check(Phase::States, after as u64 + 1)?;
        if after as u64 + 1 >= budget.states {
            return Err(Stop::States);
        } else if bytes as u64 > budget.memory {
            return Err(Stop::Memory);
        }
        let Some(exchange) = solver.propose(&View::new(model, &state)) else {
            return Ok(Some(Lapse::ShortOfGoal { after }));
        };
        let refusal = match exchange.lower(model).map(|lowered| state.apply(&lowered)) {
            Ok(Ok(receipt)) => {
                // The replay of the plan keeps a receipt for each step.
                bytes += size_of_val(&receipt) + size_of_val(&receipt.changes[..]);
                steps.push(kernel::Step::Exchange(receipt.exchange));
                continue;
            }
            Ok(Err(refusal)) => match refusal.clone().into() {
                Rejection::Stopped(stop) => return Err(stop),
                Rejection::Flawed(_) => Refusal::of(model, refusal),
            },
            Err(refusal) => refusal,
        };
        return Ok(Some(Lapse::Refused { after, exchange, refusal }));
    }
    Ok(None)
}
