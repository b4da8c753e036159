//! Sets, such as "any planks", in the rules that tell a loop from income.
//!
//! Those rules look at all that a recipe takes. A set splits a recipe in two, and the rate that
//! brings in a member looks like income by itself. So that rate is judged by the recipes that take
//! its set: if one of them could be part of a loop with this member, so can the rate.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::SlotId;

use super::{Goods, Trade};

impl Goods {
    /// The sets among some slots.
    fn sets_in<'a>(&'a self, slots: &'a [SlotId]) -> impl Iterator<Item = SlotId> + Clone {
        slots.iter().copied().filter(|slot| self.sets.contains(slot))
    }

    /// The sets that a recipe takes beside a good that passes a test, and all the sets in those.
    pub(super) fn sets_beside(&self, test: impl Fn(&Trade, SlotId) -> bool) -> BTreeSet<SlotId> {
        let (mut inner, mut pending) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for trade in self.trades.iter().filter(|_| !self.sets.is_empty()) {
            let has_company =
                |set: &SlotId| trade.takes.iter().any(|&it| it != *set && test(trade, it));
            let (taken, given) = (self.sets_in(&trade.takes), self.sets_in(&trade.gives));
            if given.clone().next().is_none() {
                pending.extend(taken.clone().filter(has_company));
            }
            given.for_each(|outer| inner.entry(outer).or_default().extend(taken.clone()));
        }
        let mut found = BTreeSet::new();
        while let Some(set) = pending.pop() {
            found.insert(set);
            pending.extend(inner.remove(&set).unwrap_or_default());
        }
        found
    }

    /// The sets in which every member passes a test.
    pub(super) fn sets_of_only(&self, test: impl Fn(&SlotId) -> bool) -> BTreeSet<SlotId> {
        let (mut outer, mut pending) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for trade in self.trades.iter().filter(|_| !self.sets.is_empty()) {
            for member in &trade.takes {
                if self.sets.contains(member) {
                    outer.entry(*member).or_default().extend(self.sets_in(&trade.gives));
                } else if !test(member) {
                    pending.extend(self.sets_in(&trade.gives));
                }
            }
        }
        let mut left = self.sets.clone();
        while let Some(set) = pending.pop() {
            left.remove(&set);
            pending.extend(outer.remove(&set).unwrap_or_default());
        }
        left
    }
}
