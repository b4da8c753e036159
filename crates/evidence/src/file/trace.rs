//! One play by names: written out, and replayed again.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Quantity, Step};
use serde::{Deserialize, Serialize};

use super::{Invalid, NamedStep, VerifyError};
use crate::{Digits, History, Model};

/// Steps that can be played under a seed. A play may be long, so they are written with no balances.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TraceClaim {
    /// Nature's seed.
    pub seed: Digits<Quantity>,
    /// The single firings.
    pub firings: Digits<Quantity>,
    /// Each declared slot that holds anything at the end, in the order of their names.
    pub closing: Vec<(String, Digits<Quantity>)>,
    pub(super) steps: Vec<NamedStep>,
}

impl TraceClaim {
    pub(super) fn of(model: &Model, History { seed, steps, closing }: &History) -> Self {
        let declared = closing.0.iter().filter(|(slot, _)| model.rules().is_declared(*slot));
        let named: BTreeMap<_, _> =
            declared.map(|(slot, held)| (model.slot_name(*slot), Digits(held.clone()))).collect();
        Self {
            seed: Digits((*seed).into()),
            firings: Digits(Step::firings(steps)),
            closing: named.into_iter().collect(),
            steps: steps.iter().map(|step| NamedStep::of(model, step)).collect(),
        }
    }

    pub(super) fn redo(&self, model: &Model, budget: &Budget) -> Result<Self, VerifyError> {
        let seed = u128::try_from(&self.seed.0).map_err(|_| Invalid::Seed)?;
        let steps = NamedStep::plan(&self.steps, model).map_err(Invalid::Step)?;
        let history = History::check(model, seed, steps, budget);
        Ok(Self::of(
            model,
            &history.map_err(|why| VerifyError::of(model, "the trace".into(), why))?,
        ))
    }
}
