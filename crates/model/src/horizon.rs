//! How far the time matters. No rate reads it, so only conditions tell one time from another.

use multiagent_kernel::{Condition, Quantity, SlotId};

use crate::{Formula, Model};

impl Model {
    /// The first time after every date that an end of play, a condition or a goal names, or else 0.
    /// States that differ only in times from then on have the same future.
    pub fn horizon(&self, condition: Option<&Formula>, goal: &[Condition]) -> Quantity {
        let Some(clock) = self.rules().time() else { return Quantity::ZERO };
        let is_dated = |it: &&Condition| it.asset == self.rules().unnamed_asset();
        let dates = self.ends().iter().chain(goal).filter(is_dated).map(|it| &it.guard.value);
        let named = condition.and_then(|condition| latest(condition, clock.time));
        dates.chain(named).max().map_or(Quantity::ZERO, |latest| latest + 1u8)
    }
}

/// The most that a sum with the time in it is compared with. A later time puts every such sum above.
fn latest(condition: &Formula, time: SlotId) -> Option<&Quantity> {
    match condition {
        Formula::All(parts) | Formula::Any(parts) => {
            parts.iter().filter_map(|part| latest(part, time)).max()
        }
        Formula::Compare { sum, value, .. } => {
            sum.iter().any(|(slot, _)| *slot == time).then_some(&value.0)
        }
    }
}
