//! The plain engine, for a model that has no net. `docs/engine.md` describes it.
//!
//! The kernel makes every firing, so the moves are not known beforehand. Each search lists those
//! that its paths use, with no terms. States come in the same order as on the packed engine.

mod plan;
mod space;

use std::{ops::ControlFlow, sync::Arc};

use multiagent_kernel::{Budget, Economy, Integer, Move, NoNet, Quantity, Rules, SlotId};

pub use self::plan::plan;
use self::space::Space;
use crate::{Coverage, End, Explored, Objective, Query, Searched, StateId, bfs::Key, engine::Halt};

/// A result, and the moves that its paths name by their positions.
pub type WithMoves<T> = Result<(T, Vec<Move>), NoNet>;

/// As [`crate::search_restoring`] does on a net. The target may be the slot of a sum.
pub fn search(
    rules: &Arc<Rules>,
    query: &Query,
    restored: &[SlotId],
    budget: &Budget,
) -> WithMoves<Searched> {
    let mut bfs = Bfs::over(Space::open(rules, &[], None, budget)?);
    let opening = bfs.space.economy(StateId::START).worth(query.target);
    let (mut best, mut gain) = (StateId::START, Integer::ZERO);
    let run = bfs.run(Key::TurnAndBalances, query.depth, |id, economy| {
        let here = economy.worth(query.target) - &opening;
        let is_restored = |&slot: &SlotId| *economy.balance(slot) == rules.slot(slot).opening;
        if here > gain && restored.iter().all(is_restored) {
            (best, gain) = (id, here);
        }
        halt_if(matches!(&query.objective, Objective::MinGain(enough) if gain >= *enough))
    });
    let (path, states) = (bfs.space.path(best), bfs.space.len() as u64);
    Ok((Searched { end: End::of(run), gain, path, states }, bfs.space.into_moves()))
}

/// As [`crate::explore`] does on a net, up to the first state that `matches`. Every time from the
/// horizon on counts as one. No rate may make several draws.
pub fn explore(
    rules: &Arc<Rules>,
    depth: Option<u64>,
    horizon: &Quantity,
    matches: impl Fn(&Economy) -> bool,
    budget: &Budget,
) -> WithMoves<Explored> {
    let mut bfs = Bfs::over(Space::open(rules, &[], Some(horizon), budget)?);
    let mut highest = vec![Quantity::ZERO; rules.slots().len()];
    let run = bfs.run(Key::Balances, depth.unwrap_or(u64::MAX), |_, economy| {
        for (slot, most) in rules.slot_ids().zip(&mut highest) {
            if economy.balance(slot) > most {
                most.clone_from(economy.balance(slot));
            }
        }
        halt_if(matches(economy))
    });
    let explored = Explored {
        end: match run.and_then(|()| bfs.look_beyond()) {
            Ok(false) => Coverage::Complete,
            Ok(true) => Coverage::Depth,
            Err(Halt::At(id)) => Coverage::Matched(bfs.space.path(id)),
            Err(Halt::Stopped(stop)) => Coverage::Stopped(stop),
        },
        states: bfs.space.len() as u64,
        edges: bfs.edges,
        deadlock: bfs.deadlock.map(|id| bfs.space.path(id)),
        highest: highest.into_iter().map(Integer::from).collect(),
    };
    Ok((explored, bfs.space.into_moves()))
}

fn halt_if(is_found: bool) -> ControlFlow<()> {
    if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

/// A breadth-first search, and what it has counted in the states whose successors it has all seen.
struct Bfs<'a> {
    space: Space<'a>,
    expanded: usize,
    edges: u64,
    deadlock: Option<StateId>,
}

impl<'a> Bfs<'a> {
    fn over(space: Space<'a>) -> Self {
        Self { space, expanded: 0, edges: 0, deadlock: None }
    }

    /// Stores every state within some firings of the opening one, and shows each to an observer.
    fn run(
        &mut self,
        key: Key,
        depth: u64,
        mut observe: impl FnMut(StateId, &Economy) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        let mut observe = |id, economy: &Economy| match observe(id, economy) {
            ControlFlow::Break(()) => Err(Halt::At(id)),
            ControlFlow::Continue(()) => Ok(()),
        };
        observe(StateId::START, &self.space.economy(StateId::START))?;
        for _ in 0..depth {
            if self.expanded == self.space.len() {
                break;
            } else if key == Key::TurnAndBalances {
                self.space.store.forget();
            }
            self.expand_layer(|store, edge| match store.reach(&edge)? {
                (id, true) => observe(id, edge.after),
                (_, false) => Ok(()),
            })?;
        }
        Ok(())
    }

    /// After a run, counts the states at its depth too, and says whether they lead to any other.
    fn look_beyond(&mut self) -> Result<bool, Halt> {
        let mut has_more = false;
        self.expand_layer(|store, edge| {
            has_more = has_more || store.find(edge.after).is_none();
            Ok(())
        })?;
        Ok(has_more)
    }

    fn expand_layer(
        &mut self,
        mut take: impl FnMut(&mut space::Store, space::Edge) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        for from in (self.expanded..self.space.len()).map(StateId::new) {
            let mut degree = 0;
            self.space.expand(from, |store, edge| {
                degree += 1;
                take(store, edge)
            })?;
            (self.expanded, self.edges) = (self.expanded + 1, self.edges + degree);
            self.deadlock = self.deadlock.or((degree == 0).then_some(from));
        }
        Ok(())
    }
}
