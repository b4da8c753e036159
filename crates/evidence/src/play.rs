//! Replaying a plan through the kernel.

use std::collections::BTreeMap;

use multiagent_kernel::{
    Budget, Economy, Integer, Phase, Quantity, Refusal, SlotId, Snapshot, Step, StepReceipt,
};

use crate::{CheckedModel, Rejection, rejection::Flaw};

/// A plan that the kernel has accepted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Played {
    /// The plan.
    pub steps: Vec<Step>,
    /// What each of its steps did.
    pub receipts: Vec<StepReceipt>,
    /// By how much it raised the target.
    pub gain: Integer,
}

impl Played {
    /// Replays a plan from the opening state, with whatever luck it states.
    pub fn check(
        model: &CheckedModel,
        target: SlotId,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        Self::run(&mut open(model, budget).supposing(), target, steps, budget)
    }

    pub(crate) fn run(
        economy: &mut Economy,
        target: SlotId,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let before = economy.worth(target);
        let receipts = replay(economy, &steps, budget)?;
        if economy.pending_outcome().is_some() {
            return Err(Refusal::DrawPending.into());
        }
        let gain = economy.worth(target) - before;
        Ok(Self { steps, receipts, gain })
    }
}

/// Runs a plan a few steps at a time, so that a long one can be stopped.
pub fn replay(
    economy: &mut Economy,
    steps: &[Step],
    budget: &Budget,
) -> Result<Vec<StepReceipt>, Rejection> {
    let mut receipts = Vec::with_capacity(steps.len());
    for chunk in steps.chunks(64) {
        budget.check(Phase::Verifying, 0)?;
        receipts.extend(economy.run(chunk)?);
    }
    Ok(receipts)
}

/// The opening state with some amounts added.
pub fn open_with(
    model: &CheckedModel,
    added: &BTreeMap<SlotId, Integer>,
    budget: &Budget,
) -> Result<Economy, Flaw> {
    if added.is_empty() {
        return Ok(open(model, budget));
    }
    let mut balances = BTreeMap::from_iter(model.open().snapshot().0);
    for (&slot, amount) in added {
        let amount = Quantity::try_from(amount.clone()).ok().filter(|it| !it.is_zero());
        *balances.entry(slot).or_default() += amount.ok_or(Flaw::NotFound(slot))?;
    }
    let economy = Economy::resume(model.rules().clone(), &Snapshot(Vec::from_iter(balances)));
    Ok(economy.map_err(Flaw::NotFound)?.with_largest(budget.largest.clone()))
}

/// The opening state, under a budget's limit on digits.
pub fn open(model: &CheckedModel, budget: &Budget) -> Economy {
    model.open().with_largest(budget.largest.clone())
}
