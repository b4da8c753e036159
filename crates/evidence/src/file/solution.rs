//! Plans to the goal by names: written out, and replayed again.

use multiagent_kernel::{Budget, Integer, Quantity};
use serde::{Deserialize, Serialize};

use super::{Invalid, NamedStep, VerifyError};
use crate::{Digits, Model, Solution};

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
    pub(super) steps: Vec<NamedStep>,
}

impl SolveClaim {
    pub(super) fn of(model: &Model, solutions: &[Solution]) -> Self {
        let claim = |solution: &Solution| SolutionClaim {
            costs: solution.costs.iter().cloned().map(Digits).collect(),
            steps: NamedStep::trace(model, &solution.outcomes, &mut Quantity::default()),
        };
        Self { plans: solutions.iter().map(claim).collect() }
    }

    pub(super) fn redo(&self, model: &Model, budget: &Budget) -> Result<Self, VerifyError> {
        let replay = |(number, plan): (usize, &SolutionClaim)| {
            let steps = NamedStep::plan(&plan.steps, model).map_err(Invalid::Step)?;
            Solution::check(model, steps, budget)
                .map_err(|rejection| VerifyError::of(model, format!("plan {number}"), rejection))
        };
        let solutions: Result<Vec<_>, _> = (1..).zip(&self.plans).map(replay).collect();
        Ok(Self::of(model, &solutions?))
    }
}
