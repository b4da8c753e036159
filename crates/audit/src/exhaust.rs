//! Exhaustion: enumerates states on the packed engine, with some moves or some slots left out.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, SlotId};
use multiagent_solve::{Searched, highest};

use crate::scope::Scope;

/// The highest gain with only some moves, and with no condition on some slots.
pub(crate) fn run(
    scope: &Scope,
    moves: &[MoveId],
    ignored: &BTreeSet<SlotId>,
    enough: Option<&Integer>,
    states: u64,
) -> Searched {
    let project = |&id: &MoveId| {
        let mut step: Move = scope.net[id].clone();
        step.terms.retain(|term| !ignored.contains(&term.slot));
        step
    };
    let Net { opening, caps, clock, .. } = scope.net;
    let net = Net {
        opening: opening.clone(),
        caps: caps.clone(),
        moves: moves.iter().map(project).collect(),
        clock: clock.filter(|clock| !ignored.contains(clock)),
    };
    let budget = Budget { states: states.min(scope.budget.states), ..scope.budget.clone() };
    let mut searched = highest(&net, scope.target, enough, &budget);
    searched.path.iter_mut().for_each(|id| *id = moves[id.index()]);
    searched
}

/// How many states are worth a try, where the answer would be welcome but is not needed.
pub(crate) fn affordable(scope: &Scope, states: u64) -> u64 {
    states / (1 + (scope.net.moves.len() + scope.net.opening.len()) as u64 / 64)
}

/// The slots that change and that nothing reads. Leaving them out changes nothing else.
pub(crate) fn unread(scope: &Scope) -> BTreeSet<SlotId> {
    let terms = || scope.net.moves.iter().flat_map(|step| &step.terms);
    let read = terms().filter(|term| !term.least.is_zero() || term.most.is_some());
    let read: BTreeSet<_> = read.map(|term| term.slot).chain([scope.target]).collect();
    terms().map(|term| term.slot).filter(|slot| !read.contains(slot)).collect()
}

/// Sets of slots whose loss may leave only finitely many states, though it lets more happen.
pub(crate) fn abstractions(scope: &Scope) -> Vec<BTreeSet<SlotId>> {
    let unread = unread(scope);
    let endless = scope.net.slot_ids().filter(|&slot| !scope.has_ceiling(slot));
    let endless: Vec<_> =
        endless.filter(|it| *it != scope.target && !unread.contains(it)).collect();
    let subsets: Vec<Vec<_>> = match endless.len() {
        few @ ..=3 => (1..1 << few)
            .map(|mask| (0..few).filter(|at| mask >> at & 1 == 1).map(|at| endless[at]).collect())
            .collect(),
        _ => endless.iter().take(6).map(|&slot| vec![slot]).chain([endless.clone()]).collect(),
    };
    subsets.into_iter().map(|slots| unread.iter().copied().chain(slots).collect()).collect()
}
