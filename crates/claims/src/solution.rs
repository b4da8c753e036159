//! Plans that reach a model's goal, and what they cost: replayed, and written out by names.

use multiagent_evidence::{Digits, Flaw, Rejection, open, replay};
use multiagent_kernel::{Budget, Integer, Quantity, SlotId, Step, StepReceipt};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Invalid, NamedStep, VerifyError};

/// A plan that the kernel has replayed to the goal. Nothing here says that no other is cheaper.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The plan.
    pub steps: Vec<Step>,
    /// What each of its steps did.
    pub receipts: Vec<StepReceipt>,
    /// Each cost of the model, in order. Where it has none, the one cost is the single firings.
    pub costs: Vec<Integer>,
}

impl Solution {
    /// Replays a plan from the opening state.
    pub fn check(model: &Model, steps: Vec<Step>, budget: &Budget) -> Result<Self, Rejection> {
        let mut end = open(model, budget);
        let receipts = replay(&mut end, &steps, budget)?;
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
        Ok(Self { steps, receipts, costs })
    }
}

/// Plans that reach the goal. It does not say that there is no cheaper one, or no other.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolveClaim {
    /// The plans.
    pub plans: Vec<SolutionClaim>,
}

/// One plan that reaches the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolutionClaim {
    /// See [`Solution::costs`].
    pub costs: Vec<Digits<Integer>>,
    pub(crate) steps: Vec<NamedStep>,
}

impl SolveClaim {
    pub(crate) fn of(model: &Model, solutions: &[Solution]) -> Self {
        let claim = |solution: &Solution| SolutionClaim {
            costs: solution.costs.iter().cloned().map(Digits).collect(),
            steps: NamedStep::trace(model, &solution.receipts, &mut Quantity::default()),
        };
        Self { plans: solutions.iter().map(claim).collect() }
    }

    pub(crate) fn redo(&self, model: &Model, budget: &Budget) -> Result<Self, VerifyError> {
        let replay = |(number, plan): (usize, &SolutionClaim)| {
            let steps = NamedStep::plan(&plan.steps, model).map_err(Invalid::Step)?;
            Solution::check(model, steps, budget)
                .map_err(|rejection| VerifyError::of(model, format!("plan {number}"), rejection))
        };
        let solutions: Result<Vec<_>, _> = (1..).zip(&self.plans).map(replay).collect();
        Ok(Self::of(model, &solutions?))
    }
}
