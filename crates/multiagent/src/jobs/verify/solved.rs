//! What valid evidence of plans to a goal proves.

use multiagent_claims as claims;
use serde::Serialize;

use crate::{Amount, Measure, Model};

/// Plans that reach the goal. It does not say that none is cheaper: that is a solver's word.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SolveClaim {
    /// For each plan, what it adds to each measure, in minor units.
    pub(crate) costs: Vec<Vec<Amount>>,
    /// What the costs count, the most important first.
    pub(crate) minimize: Vec<Measure>,
}

impl SolveClaim {
    pub(super) fn of(model: &Model, claim: claims::SolveClaim) -> Self {
        let costs = |plan: claims::SolutionClaim| {
            plan.costs.into_iter().map(|cost| Amount(cost.0)).collect()
        };
        let mut costs: Vec<Vec<_>> = claim.plans.into_iter().map(costs).collect();
        let mut plans: Vec<_> = costs.iter_mut().map(Vec::as_mut_slice).collect();
        let minimize = Measure::fitted(model, &mut plans);
        Self { costs, minimize }
    }
}
