//! Steps with formulas or time. They are played one firing at a time, and what the clock will do in
//! each firing is charged before it is done.

use alloc::{collections::BTreeSet, vec::Vec};

use multiagent_kernel::{Economy, Exchange, Quantity, Receipt, Refusal, SlotId, Step};

use crate::{Denial, MAX_COST, meter::clock_cost, state::slots_of};

/// A step that is under way, on a copy of the state.
pub(crate) struct Varying {
    pub(crate) economy: Economy,
    pub(crate) cost: u64,
    /// Each slot that may have changed.
    pub(crate) slots: BTreeSet<SlotId>,
}

impl Varying {
    /// Plays a step whose shape has been metered. A draw is left pending.
    pub(crate) fn play(&mut self, step: &Step) -> Result<(), Denial> {
        let plan = core::slice::from_ref(step);
        if self.economy.rules().is_constant_plan(plan) {
            self.slots.extend(slots_of(self.economy.run(plan)?));
            return Ok(());
        }
        let (Step::Exchange(Exchange { units: count, .. }) | Step::Repeat { times: count, .. }) =
            step;
        if count.is_zero() {
            return Err(Refusal::Empty.into());
        }
        for _ in 0..u64::try_from(count).or(Err(Denial::TooCostly))? {
            match step {
                Step::Repeat { steps, .. } => steps.iter().try_for_each(|step| self.play(step))?,
                Step::Exchange(exchange) => {
                    let firing = Exchange { units: Quantity::ONE, ..exchange.clone() };
                    self.cost = self.cost.saturating_add(clock_cost(&self.economy, &firing));
                    if self.cost > MAX_COST {
                        return Err(Denial::TooCostly);
                    }
                    self.apply(&firing)?;
                }
            }
        }
        Ok(())
    }

    /// Settles a pending draw by a seed, and gives its first outcome.
    pub(crate) fn settle(&mut self, seed: u128) -> Result<Option<usize>, Refusal> {
        self.economy = self.economy.fork().with_seed(seed);
        let mut outcomes = Vec::new();
        while let Some(drawn) = self.economy.pending_outcome() {
            self.apply(&drawn)?;
            outcomes.extend(drawn.outcome);
        }
        Ok(outcomes.first().copied())
    }

    fn apply(&mut self, exchange: &Exchange) -> Result<(), Refusal> {
        let Receipt { changes, .. } = self.economy.apply(exchange)?;
        self.slots.extend(changes.iter().map(|change| change.slot));
        Ok(())
    }
}
