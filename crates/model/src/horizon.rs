//! How far the time matters. No rate reads it, so only conditions tell one time from another.

use multiagent_kernel::{Condition, Quantity};

use crate::{Formula, Model};

impl Model {
    /// The first time after every date that an end of play, a condition or a goal names, or else 0.
    /// States that differ only in times from then on have the same future.
    pub fn horizon(&self, condition: Option<&Formula>, goal: &[Condition]) -> Quantity {
        let is_dated = |it: &&Condition| it.asset == self.rules().unnamed_asset();
        let dates = self.ends().iter().chain(goal).filter(is_dated).map(|it| &it.guard.value);
        let named = condition.and_then(|condition| self.latest_date(condition));
        dates.chain(named).max().map_or(Quantity::ZERO, |latest| latest + 1u8)
    }

    /// The most that a condition compares a sum with the time in it with, if it has such a sum. Any
    /// later time puts each of them above its value.
    pub fn latest_date<'a>(&self, condition: &'a Formula) -> Option<&'a Quantity> {
        let time = self.rules().time()?.time;
        match condition {
            Formula::All(parts) | Formula::Any(parts) => {
                parts.iter().filter_map(|part| self.latest_date(part)).max()
            }
            Formula::Compare { sum, value, .. } => {
                sum.iter().any(|(slot, _)| *slot == time).then_some(&value.0)
            }
        }
    }
}
