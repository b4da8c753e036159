//! What an all-clear may owe to the opening state, and not to the prices.

use std::collections::BTreeSet;

use multiagent_kernel::{MoveId, SlotId};

use crate::scope::{Scope, raises};

/// The slots that open empty and that no rate fills, though one that never fires asks for them.
pub(crate) fn unobtainable(scope: &Scope) -> Vec<SlotId> {
    let asked = dead(scope).flat_map(|id| &scope.net[id].terms).filter(|it| !it.least.is_zero());
    let mut slots: BTreeSet<_> = asked.map(|term| term.slot).collect();
    slots.retain(|&slot| scope.opening(slot).is_zero() && slot != scope.target);
    if !slots.is_empty() {
        for term in scope.net.moves.iter().flat_map(|it| &it.terms).filter(|term| raises(term)) {
            slots.remove(&term.slot);
        }
    }
    slots.into_iter().collect()
}

fn dead<'a>(scope: &'a Scope) -> impl Iterator<Item = MoveId> + use<'a> {
    let mut is_live = vec![false; scope.net.moves.len()];
    scope.live.iter().for_each(|id| is_live[id.index()] = true);
    (0..is_live.len()).filter(move |&at| !is_live[at]).map(MoveId::new)
}
