//! Plans to the goal, and what their costs are counted in.

use multiagent_claims as claims;
use multiagent_evidence::document::Weight;
use serde::Serialize;

use crate::{Amount, Model, Step};

/// A plan that the kernel has replayed to the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    costs: Vec<Amount>,
    steps: Vec<Step>,
}

impl Solution {
    pub(super) fn of(model: &Model, replayed: &claims::Solution) -> Self {
        let costs = replayed.costs.iter().cloned().map(Amount).collect();
        Self { costs, steps: Step::of(model, &replayed.steps) }
    }

    /// What it adds to each [`Measure`], in minor units.
    pub fn costs(&self) -> &[Amount] {
        &self.costs
    }

    /// Its steps. Past 100,000 of them, it is written with repeats.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

/// Something that a model minimizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Measure {
    name: Option<String>,
    decimals: u32,
}

impl Measure {
    /// The measures of a model, in order. There is at least one.
    pub(crate) fn all_of(model: &Model) -> Vec<Self> {
        let term = |Weight { of, asset, weight }: &Weight| {
            let slot = of.as_ref().map_or_else(|| asset.clone(), |of| format!("{of}.{asset}"));
            if weight.0.is_one() { slot } else { format!("{} {slot}", weight.0) }
        };
        let model = model.checked();
        let sums = model.document().minimize.iter().zip(model.costs()).map(|(sum, cost)| Self {
            name: Some(sum.weights.iter().map(term).collect::<Vec<_>>().join(" + ")),
            decimals: cost.decimals,
        });
        sums.chain(model.costs().is_empty().then_some(Self { name: None, decimals: 0 })).collect()
    }

    /// The sum, such as `fuel + 2 toll`. A model that minimizes none counts single firings.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }
}
