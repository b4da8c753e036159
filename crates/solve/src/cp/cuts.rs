//! Cuts: clauses that every plan satisfies, and that a rejected proposal does not.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use multiagent_kernel::{Budget, Integer, MoveId, SlotId, Term};

use super::task::{Task, ZERO};
use crate::{
    lp::Effort,
    order::exhaustive::{NoOrder, arrange},
};

/// Clauses that one set of starved moves may give, beyond those of the proposal's own.
const SPARE_CLAUSES: usize = 32;
const LANDMARK_EFFORT: Effort = Effort(200_000);
const CORE_EFFORT: Effort = Effort(100_000);
/// The most slots that are tried one by one for whether they matter to a rejection.
const CORE_SLOTS: usize = 64;

/// A claim about how often a move fires.
#[derive(Clone, Copy, Debug)]
pub(super) enum Claim {
    More(usize, u64),
    Fewer(usize, u64),
}

/// At least one of some claims holds.
pub(super) type Cut = Vec<Claim>;

/// Cuts for moves that wait on each other, such as a cycle that no token ever enters.
///
/// Say that some moves each need a slot shifted further than the rest of the proposal shifts it.
/// Then before the first of them fires, one of the rest must fire more than was proposed.
pub(super) fn starved(task: &Task, counts: &[u64]) -> Vec<Cut> {
    let mut reach: Vec<_> = task.net.opening.iter().map(|it| [it.clone(), it.clone()]).collect();
    let lacks = |term: &Term, reach: &[[Integer; 2]]| {
        let [lowest, highest] = &reach[term.slot.index()];
        let is_over = term.most.as_ref().is_some_and(|most| most < lowest);
        (term.least > *highest).then_some(true).or(is_over.then_some(false))
    };
    let mut waiting: BTreeSet<_> = (0..counts.len()).filter(|&at| counts[at] > 0).collect();
    let mut pending: Vec<_> = waiting.iter().copied().collect();
    while let Some(at) = pending.pop() {
        if task.moves[at].iter().any(|term| lacks(term, &reach).is_some()) || !waiting.remove(&at) {
            continue;
        }
        for term in task.moves[at].iter().filter(|term| term.delta != *ZERO) {
            let (slot, up) = (term.slot.index(), term.delta > *ZERO);
            reach[slot][usize::from(up)] += &term.delta * counts[at];
            if !task.only_worsens(slot) {
                let users = task.users[slot].iter().map(|(user, _)| *user);
                pending.extend(users.filter(|user| waiting.contains(user)));
            }
        }
    }

    let (mut cuts, mut done) = (Vec::new(), BTreeSet::new());
    for &first in &waiting {
        if done.contains(&first) {
            continue;
        }
        let (mut lacking, mut starved, mut pending) =
            (BTreeSet::new(), BTreeSet::new(), vec![first]);
        while let Some(at) = pending.pop() {
            let lack =
                task.moves[at].iter().find_map(|it| Some((it.slot.index(), lacks(it, &reach)?)));
            let Some((slot, up)) = lack.filter(|_| !starved.contains(&at)) else { continue };
            lacking.insert((slot, up));
            let users = task.users[slot].iter();
            starved
                .extend(users.filter(|(_, it)| lacks(it, &reach) == Some(up)).map(|(at, _)| *at));
            pending.extend(
                task.shifters(slot, up).map(|(at, _)| at).filter(|at| waiting.contains(at)),
            );
        }
        let feeders = lacking.iter().flat_map(|&(slot, up)| task.shifters(slot, up));
        let feeders: BTreeSet<_> =
            feeders.map(|(at, _)| at).filter(|at| !starved.contains(at)).collect();
        let (proposed, spare): (Vec<_>, Vec<_>) = starved.iter().partition(|&&at| counts[at] > 0);
        for &at in proposed.iter().chain(spare.iter().take(SPARE_CLAUSES)) {
            if counts[at] == 0 || done.insert(at) {
                let more = feeders.iter().map(|&feeder| Claim::More(feeder, counts[feeder]));
                cuts.push(more.chain([Claim::Fewer(at, 1)]).collect());
            }
        }
    }
    cuts
}

/// If the proposed moves cannot reach the goal however often they fire, then some other move that
/// they lead to must fire.
pub(super) fn landmark(task: &Task, counts: &[u64]) -> Option<Cut> {
    let proposed = task.moves.iter().zip(counts).filter(|(_, count)| **count > 0);
    let changed = proposed.flat_map(|(terms, _)| *terms).filter(|term| term.delta != *ZERO);
    let changed: BTreeSet<_> = changed.map(|term| term.slot.index()).collect();
    // A slot that only gets worse is held at its opening balance, which can only admit more.
    let tracked = changed.into_iter().filter(|&slot| !task.only_worsens(slot));
    let places: BTreeMap<_, _> = tracked.zip(0..).collect();
    let opening: Vec<_> = places.keys().map(|&slot| task.net.opening[slot].clone()).collect();

    let (mut seen, mut pending) = (HashSet::from([opening.clone()]), vec![opening]);
    let (mut exits, mut effort) = (BTreeSet::new(), LANDMARK_EFFORT);
    while let Some(state) = pending.pop() {
        let balance =
            |slot| places.get(&slot).map_or(&task.net.opening[slot], |&it: &usize| &state[it]);
        let is_goal = task.goal.iter().enumerate().all(|(slot, goal)| goal.admits(balance(slot)));
        if is_goal || !effort.spend(task.moves.len() + task.goal.len()) {
            return None;
        }
        for (at, terms) in task.moves.iter().enumerate() {
            if !terms.iter().all(|term| term.admits(balance(term.slot.index()))) {
                continue;
            }
            if counts[at] == 0 {
                exits.insert(at);
                continue;
            }
            let mut next = state.clone();
            for term in *terms {
                places.get(&term.slot.index()).into_iter().for_each(|&it| next[it] += &term.delta);
            }
            if !effort.spend(next.len()) {
                return None;
            }
            if seen.insert(next.clone()) {
                pending.push(next);
            }
        }
    }
    Some(exits.into_iter().map(|at| Claim::More(at, 0)).collect())
}

/// For counts that were shown to have no order: finds a few slots that alone are to blame, and
/// cuts off all counts that treat those slots alike.
pub(super) fn core(task: &Task, counts: &[u64], firings: &[(MoveId, u64)], budget: &Budget) -> Cut {
    let terms = firings.iter().flat_map(|(id, _)| &task.net[*id].terms);
    let mut blamed: BTreeSet<SlotId> = terms.map(|term| term.slot).collect();
    for slot in blamed.clone().into_iter().take(CORE_SLOTS) {
        let heeded = |it| it != slot && blamed.contains(&it);
        if let Err(NoOrder::Stuck(_)) = arrange(task.net, firings, heeded, CORE_EFFORT, budget) {
            blamed.remove(&slot);
        }
    }
    let mut cut = Vec::new();
    for (at, terms) in task.moves.iter().enumerate() {
        let mut terms = terms.iter().filter(|term| blamed.contains(&term.slot)).peekable();
        let is_involved = terms.peek().is_some();
        if terms.any(|term| term.delta != *ZERO) {
            cut.extend([Claim::More(at, counts[at]), Claim::Fewer(at, counts[at])]);
        } else if is_involved && counts[at] > 0 {
            cut.push(Claim::Fewer(at, 1));
        }
    }
    cut
}

/// Cuts off these counts and no others.
pub(super) fn point(counts: &[u64]) -> Cut {
    let differs = |(at, &count)| [Claim::More(at, count), Claim::Fewer(at, count)];
    counts.iter().enumerate().flat_map(differs).collect()
}
