//! Plans that reach a model's goal, and what they cost.

use multiagent_kernel::{Budget, Integer, Outcome, Phase, SlotId, Step};

use crate::{Flaw, Model, Rejection, play::open};

/// A sum of slots. A plan costs what it adds to the sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Each slot once, in order, with a weight above 0.
    pub weights: Vec<(SlotId, Integer)>,
    /// The decimal places of its major unit.
    pub decimals: u32,
}

/// A plan that the kernel has replayed to the goal. Nothing here says that no other is cheaper.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The plan.
    pub steps: Vec<Step>,
    /// What each of its steps did.
    pub outcomes: Vec<Outcome>,
    /// Each cost of the model, in order. Where it has none, the one cost is the single firings.
    pub costs: Vec<Integer>,
}

impl Solution {
    /// Replays a plan from the opening state.
    pub fn check(model: &Model, steps: Vec<Step>, budget: &Budget) -> Result<Self, Rejection> {
        let (mut end, mut outcomes) = (open(model, budget), Vec::with_capacity(steps.len()));
        for chunk in steps.chunks(64) {
            budget.check(Phase::Verifying, 0)?;
            outcomes.extend(end.run(chunk)?);
        }
        if !end.matches(model.goal()) {
            return Err(Flaw::GoalMissed.into());
        }
        let added = |(slot, weight): &(SlotId, Integer)| {
            (Integer::from(end.balance(*slot).clone()) - &model.rules().slot(*slot).opening)
                * weight
        };
        let costs = match model.costs() {
            [] => vec![Step::firings(&steps).into()],
            costs => costs.iter().map(|cost| cost.weights.iter().map(added).sum()).collect(),
        };
        Ok(Self { steps, outcomes, costs })
    }
}
