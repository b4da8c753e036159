//! Plans to the goal, and what their costs are counted in.

use multiagent_claims as claims;
use multiagent_evidence::document::{TIME_DECIMALS, Weight};
use multiagent_kernel::Integer;
use serde::Serialize;

use crate::{Amount, Model, Step};

/// A plan that the kernel has replayed to the goal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    costs: Vec<Amount>,
    steps: Vec<Step>,
}

impl Solution {
    pub(super) fn of(model: &Model, replayed: &claims::Solution, costs: Vec<Amount>) -> Self {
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
    #[serde(skip)]
    is_time: bool,
}

impl Measure {
    /// The measures of a model, for some plans whose costs are given in the units of its slots. A
    /// time is put in seconds, unless one of them takes a part of a second.
    pub(crate) fn fitted(model: &Model, plans: &mut [&mut [Amount]]) -> Vec<Self> {
        let (mut measures, second) = (Self::all_of(model), Integer::from(10u32.pow(TIME_DECIMALS)));
        for (at, measure) in measures.iter_mut().enumerate().filter(|it| it.1.is_time) {
            if plans.iter().all(|costs| costs.get(at).is_none_or(|it| (&it.0 % &second).is_zero()))
            {
                measure.decimals = 0;
                plans.iter_mut().filter_map(|it| it.get_mut(at)).for_each(|it| it.0 /= &second);
            }
        }
        measures
    }

    /// The measures of a model, in order. There is at least one.
    fn all_of(model: &Model) -> Vec<Self> {
        let term = |Weight { of, asset, weight }: &Weight| {
            let slot = of.as_ref().map_or_else(|| asset.clone(), |of| format!("{of}.{asset}"));
            if weight.0.is_one() { slot } else { format!("{} {slot}", weight.0) }
        };
        let model = model.checked();
        let sums = model.document().minimize.iter().zip(model.costs()).map(|(sum, cost)| Self {
            name: Some(sum.weights.iter().map(term).collect::<Vec<_>>().join(" + ")),
            decimals: cost.decimals,
            is_time: model.rules().time().is_some_and(|it| cost.weights == [(it.time, 1.into())]),
        });
        let firings = Self { name: None, decimals: 0, is_time: false };
        sums.chain(model.costs().is_empty().then_some(firings)).collect()
    }

    /// The sum, such as `fuel + 2 toll`. A model that minimizes none counts single firings.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether it is the time that passes. Its major unit is then the second.
    pub fn is_time(&self) -> bool {
        self.is_time
    }

    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }
}
