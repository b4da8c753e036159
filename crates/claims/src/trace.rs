//! One play, with every draw as a seed gives it: replayed, and written out by names.

use std::collections::BTreeMap;

use multiagent_evidence::{Digits, Rejection, open};
use multiagent_kernel::{Budget, Phase, Quantity, Refusal, Snapshot, Step};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Invalid, NamedStep, VerifyError};

/// Steps that the kernel has replayed from the opening state.
#[derive(Clone, Debug)]
pub struct History {
    seed: u128,
    steps: Vec<Step>,
    closing: Snapshot,
}

impl History {
    /// Replays some steps, which must leave no draw pending.
    pub fn check(
        model: &Model,
        seed: u128,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let mut economy = open(model, budget).with_seed(seed);
        // A play may be long, so no receipt is kept.
        for chunk in steps.chunks(64) {
            budget.check(Phase::Verifying, 0)?;
            economy.run(chunk)?;
        }
        if economy.pending_outcome().is_some() {
            return Err(Refusal::DrawPending.into());
        }
        Ok(Self { seed, steps, closing: economy.snapshot() })
    }
}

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
    pub(crate) steps: Vec<NamedStep>,
}

impl TraceClaim {
    pub(crate) fn of(model: &Model, History { seed, steps, closing }: &History) -> Self {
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

    pub(crate) fn redo(&self, model: &Model, budget: &Budget) -> Result<Self, VerifyError> {
        let seed = u128::try_from(&self.seed.0).map_err(|_| Invalid::Seed)?;
        let steps = NamedStep::plan(&self.steps, model).map_err(Invalid::Step)?;
        let history = History::check(model, seed, steps, budget);
        Ok(Self::of(
            model,
            &history.map_err(|why| VerifyError::of(model, "the trace".into(), why))?,
        ))
    }
}
