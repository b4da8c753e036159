//! What valid evidence of plans to a goal proves.

use multiagent_evidence as evidence;
use serde::Serialize;

use crate::{Amount, Model};

/// Plans that reach the goal. It does not say that none is cheaper: that is a solver's word.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SolveClaim {
    costs: Vec<Vec<Amount>>,
    decimals: Vec<u32>,
}

impl SolveClaim {
    pub(super) fn of(model: &Model, claim: evidence::SolveClaim) -> Self {
        let costs = |plan: evidence::SolutionClaim| {
            plan.costs.into_iter().map(|cost| Amount(cost.0)).collect()
        };
        let mut decimals: Vec<_> = model.checked().costs().iter().map(|it| it.decimals).collect();
        decimals.resize(decimals.len().max(1), 0);
        Self { costs: claim.plans.into_iter().map(costs).collect(), decimals }
    }

    /// For each plan, each cost of the model in order. A model with none costs a plan in steps.
    pub fn costs(&self) -> &[Vec<Amount>] {
        &self.costs
    }

    /// The decimal places of the major unit of each cost.
    pub fn decimals(&self) -> &[u32] {
        &self.decimals
    }
}
