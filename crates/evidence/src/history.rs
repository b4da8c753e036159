//! One play of a model, with every draw as a seed gives it.

use multiagent_kernel::{Budget, Economy, Phase, Refusal, Snapshot, Step};

use crate::{Model, Rejection};

/// Steps that the kernel has replayed from the opening state.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) seed: u128,
    pub(crate) steps: Vec<Step>,
    pub(crate) closing: Snapshot,
}

impl History {
    /// Replays some steps, which must leave no draw pending.
    pub fn check(
        model: &Model,
        seed: u128,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let mut economy = Economy::open_with_seed(model.rules().clone(), seed)
            .with_largest(budget.largest.clone());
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
