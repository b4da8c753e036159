//! Searches for a gain in one slot.

use std::ops::ControlFlow;

use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop};

use crate::{
    bfs::{Bfs, Key},
    engine::{Halt, StateId},
};

/// What [`search`] looks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    /// The slot whose gain counts.
    pub target: SlotId,
    /// The most moves in a path.
    pub depth: u64,
    /// What gain is wanted.
    pub objective: Objective,
    /// Whether a state qualifies only if every slot but the target and the clock is as it opened.
    pub restore: bool,
}

/// What gain a search wants.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objective {
    /// At least this much, by the fewest moves.
    MinGain(Integer),
    /// As much as there is.
    Highest,
}

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// It reached what it was looking for.
    Found,
    /// It saw every state that it was asked to.
    Exhausted,
    /// It ran out of budget, and so proves nothing about the states that it did not see.
    Stopped(Stop),
}

impl End {
    pub(crate) fn of(run: Result<(), Halt>) -> Self {
        match run {
            Ok(()) => Self::Exhausted,
            Err(Halt::At(_)) => Self::Found,
            Err(Halt::Stopped(stop)) => Self::Stopped(stop),
        }
    }
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Searched {
    /// How it ended.
    pub end: End,
    /// The highest gain of a qualifying state: the target's balance there, less its opening one.
    pub gain: Integer,
    /// The moves to the first state with that gain. No path to such a state is shorter.
    pub path: Vec<MoveId>,
    /// The distinct states that were stored, from the opening one up to any that was found.
    pub states: u64,
}

/// Searches breadth-first over single firings, to a depth.
///
/// A state is a turn and every balance, and none is pruned. States come in the order of a plain
/// queue: parents in order, and moves in the order of the net.
pub fn search(net: &Net, query: &Query, budget: &Budget) -> Searched {
    let is_other = |&slot: &SlotId| slot != query.target && Some(slot) != net.clock;
    search_restoring(net, query, &net.slot_ids().filter(is_other).collect::<Vec<_>>(), budget)
}

/// The same, where only some slots count for [`Query::restore`]. They must be in order.
pub fn search_restoring(
    net: &Net,
    query: &Query,
    restored: &[SlotId],
    budget: &Budget,
) -> Searched {
    let is_free = |slot: &SlotId| query.restore && restored.binary_search(slot).is_err();
    let unrestored: Vec<_> = net.slot_ids().filter(is_free).collect();
    seek(net, query, &unrestored, Key::TurnAndBalances, budget)
}

/// Finds the highest gain over all reachable balances, or the first that is `enough`.
pub fn highest(net: &Net, target: SlotId, enough: Option<&Integer>, budget: &Budget) -> Searched {
    let objective = enough.cloned().map_or(Objective::Highest, Objective::MinGain);
    seek(
        net,
        &Query { target, depth: u64::MAX, objective, restore: false },
        &[],
        Key::Balances,
        budget,
    )
}

fn seek(net: &Net, query: &Query, unrestored: &[SlotId], key: Key, budget: &Budget) -> Searched {
    let mut bfs = match Bfs::open(net, unrestored, budget) {
        Ok(bfs) => bfs,
        Err(stop) => {
            let end = End::Stopped(stop);
            return Searched { end, gain: Integer::ZERO, path: Vec::new(), states: 0 };
        }
    };
    let opening = &net.opening[query.target.index()];
    let enough = match &query.objective {
        Objective::MinGain(gain) => Some(opening + gain),
        Objective::Highest => None,
    };

    let (mut best, mut most) = (StateId::START, opening.clone());
    let run = bfs.run(key, query.depth, |space, id| {
        let balance = space.balance(id, query.target);
        let is_record = balance > most || id == StateId::START;
        if is_record && (!query.restore || space.is_restored(id, unrestored)) {
            (best, most) = (id, balance);
            if enough.as_ref().is_some_and(|enough| most >= *enough) {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    });
    let arena = bfs.space.arena();
    let (path, states) = (arena.path(best), arena.len() as u64);
    Searched { end: End::of(run), gain: most - opening, path, states }
}
