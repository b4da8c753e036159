//! Round trips on a price that is written out for each level of a stock.
//!
//! Such a model has too many moves for its levels to be followed in a program. But one trade away from
//! the opening level, and the best way back, take only a pass over the moves.

use std::{cmp::Reverse, collections::BTreeMap};

use multiagent_kernel::{Integer, MoveId, SlotId, Term};

use crate::{
    play::{Play, State, Summary},
    scope::Scope,
};

/// The moves that must ask for an exact level of one slot.
const MOVES: usize = 50_000;

/// The round trip that pays most, if any pays and can be made from the start.
pub(super) fn best(scope: &Scope, moves: &[MoveId]) -> Option<Vec<Play>> {
    let stock = stock(scope, moves)?;
    let trips = [1, -1].into_iter().flat_map(|direction| trips(scope, moves, stock, direction));
    let mut trips: Vec<_> = trips.filter(|(gain, _)| *gain > Integer::ZERO).collect();
    trips.sort_by_key(|(gain, _)| Reverse(gain.clone()));
    let is_a_loop = |plays: &Vec<Play>| {
        Summary::of(scope.net, plays).is_some_and(|whole| {
            State::open(scope.net).admits(whole.terms())
                && whole.terms().all(|term| term.delta >= Integer::ZERO)
        })
    };
    trips.iter().map(|(_, path)| Play::path(path)).find(is_a_loop)
}

fn is_pinned(term: &&Term) -> bool {
    term.most.as_ref() == Some(&term.least) && !term.delta.is_zero()
}

fn stock(scope: &Scope, moves: &[MoveId]) -> Option<SlotId> {
    let mut counts = BTreeMap::<SlotId, usize>::new();
    for term in moves.iter().flat_map(|&id| &scope.net[id].terms).filter(is_pinned) {
        *counts.entry(term.slot).or_default() += 1;
    }
    let (slot, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    (count >= MOVES && slot != scope.target).then_some(slot)
}

/// Each trade that leaves the opening level in one direction, with the best way back, and their gain.
fn trips(
    scope: &Scope,
    moves: &[MoveId],
    stock: SlotId,
    direction: i8,
) -> Vec<(Integer, Vec<MoveId>)> {
    let distance = |level: Integer| i64::try_from((level - scope.opening(stock)) * direction).ok();
    let step = |&id: &MoveId| {
        let term = scope.net[id].term(stock).filter(is_pinned)?;
        Some((distance(term.least.clone())?, distance(&term.least + &term.delta)?, id))
    };
    let steps = moves.iter().filter_map(step);
    let (out, mut back): (Vec<_>, Vec<_>) = steps
        .filter(|&(from, to, _)| from == 0 && to > 0 || 0 <= to && to < from)
        .partition(|(from, ..)| *from == 0);
    back.sort_unstable();

    // From each distance, the most that the way back pays, and its first step.
    let mut ways = BTreeMap::from([(0, (Integer::ZERO, None))]);
    for (from, to, id) in back {
        let Some(gain) = ways.get(&to).map(|(rest, _)| rest + scope.pay(id)) else { continue };
        if ways.get(&from).is_none_or(|(best, _)| gain > *best) {
            ways.insert(from, (gain, Some((to, id))));
        }
    }
    let trip = |(_, to, id): (i64, i64, MoveId)| {
        let gain = &ways.get(&to)?.0 + scope.pay(id);
        let path = std::iter::successors(Some((to, id)), |(at, _)| ways[at].1);
        Some((gain, path.map(|(_, id)| id).collect()))
    };
    out.into_iter().filter_map(trip).collect()
}
