//! Exhaustion: enumerates states on the packed engine, with some moves or some slots left out.

use std::collections::BTreeSet;

use multiagent_evidence::{Proof, Pruning};
use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop};
use multiagent_solve::{End, Searched, highest};

use crate::scope::{Scope, accepted};

/// A part of a model, to enumerate.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub(crate) moves: &'a [MoveId],
    /// Slots that are left out with every condition on them.
    pub(crate) ignored: BTreeSet<SlotId>,
    pub(crate) pruning: Option<Pruning>,
}

impl<'a> Part<'a> {
    /// Some moves, without the slots that nothing reads. That changes nothing else.
    pub(crate) fn exact(scope: &Scope, moves: &'a [MoveId]) -> Self {
        Self { moves, ignored: unread(scope), pruning: None }
    }

    /// Finds the highest gain, or `enough`. Running out of room ends only this enumeration, but the
    /// caller's clock and cancel end the audit, once the best plan so far is handed to `keep`.
    pub(crate) fn enumerate(
        &self,
        scope: &Scope,
        enough: Option<&Integer>,
        states: u64,
        keep: impl FnOnce(&Searched) -> Result<(), Stop>,
    ) -> Result<Searched, Stop> {
        let Scope { net, target, budget, .. } = *scope;
        let pruned = self.pruning.as_ref().map(|it| it.apply(net, self.moves, target, budget));
        let pruned = pruned.map(accepted).transpose()?.flatten();
        let (mut net, ids) = pruned.unwrap_or_else(|| {
            let moves = self.moves.iter().map(|&id| net[id].clone()).collect();
            let (opening, caps) = (net.opening.clone(), net.caps.clone());
            (Net { opening, caps, moves, clock: net.clock, loose: Vec::new() }, self.moves.to_vec())
        });
        net.clock.take_if(|clock| self.ignored.contains(clock));
        for step in &mut net.moves {
            step.terms.retain(|term| !self.ignored.contains(&term.slot));
        }
        let budget = Budget { states: states.min(budget.states), ..budget.clone() };
        let mut searched = highest(&net, target, enough, &budget);
        searched.path.iter_mut().for_each(|id| *id = ids[id.index()]);
        keep(&searched)?;
        match searched.end {
            End::Stopped(stop @ (Stop::Time | Stop::Interrupt)) => Err(stop),
            _ => Ok(searched),
        }
    }

    pub(crate) fn into_proof(self, states: u64) -> Proof {
        Proof::Exhaustion { states, ignored: self.ignored, pruning: self.pruning }
    }
}

/// How many states are worth a try, where the answer would be welcome but is not needed.
pub(crate) fn affordable(scope: &Scope, states: u64) -> u64 {
    states / (1 + (scope.net.moves.len() + scope.net.opening.len()) as u64 / 64)
}

fn unread(scope: &Scope) -> BTreeSet<SlotId> {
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
