//! What a follower may ask of a state.

use multiagent_kernel::{MoveId, SlotId};

use super::Chore;
use crate::play::{number::Number, table::Table};

pub(super) struct Sight<'a, N> {
    pub(super) table: &'a Table<N>,
    pub(super) state: &'a [N],
}

impl<N: Number> Sight<'_, N> {
    #[inline(always)]
    pub(super) fn held(&self, slot: usize) -> f64 {
        self.state[slot].float()
    }

    /// What a slot holds, with all that is on its way there.
    pub(super) fn owned(&self, slot: usize) -> f64 {
        self.held(slot) + self.table.book.coming(self.state, SlotId::new(slot)).float()
    }

    /// The milliseconds until a player who waits would wake.
    pub(super) fn next_due(&self) -> Option<f64> {
        self.table.book.referee.as_ref()?.next_due(self.state)
    }

    /// A chore with the one of its actions that is enabled, if any is.
    #[inline]
    pub(super) fn find<'c>(&self, chore: &'c Chore) -> Option<(&'c Chore, MoveId)> {
        let is_enabled = |action: &&MoveId| {
            let referee = self.table.book.referee_of(**action);
            self.table.needs[action.index()].iter().all(|need| need.is_met(self.state))
                && referee.is_none_or(|it| it.allows(self.state, **action, &chore.chosen))
        };
        chore.actions.iter().find(is_enabled).map(|&action| (chore, action))
    }
}
