//! Breadth-first search on the packed engine.
//!
//! States are stored in the order of a plain queue: parents in order, and moves in the order of the
//! net. Any thread may find the firings of a [`batch`] of parents, but only the caller's stores
//! their results, batch after batch, so threads cannot change that order.

mod batch;
mod crew;

use std::ops::{ControlFlow, Range};

use multiagent_kernel::{Budget, Net, SlotId, Stop};

use self::{batch::Batch, crew::Crew};
use crate::engine::{Firing, Halt, Space, StateId};

/// The share of the limit on memory that is set aside for batches is one in this many. It is the
/// same for any number of threads, so that they all run out of memory at the same state.
const BATCH_SHARE: usize = 16;

/// What makes two states the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    /// Their balances.
    Balances,
    /// Their balances and the number of moves that led to them.
    TurnAndBalances,
}

/// A search, and what it has counted in the states whose successors it has all seen.
pub(crate) struct Bfs<'a> {
    pub(crate) space: Space<'a>,
    /// The number of those states.
    pub(crate) expanded: u64,
    /// The enabled moves of those states.
    pub(crate) edges: u64,
    /// The first of them that enables none.
    pub(crate) deadlock: Option<StateId>,
    /// The states whose successors are next.
    layer: Range<usize>,
    crew: Crew,
}

impl<'a> Bfs<'a> {
    /// Stores the opening state. The slots that are kept `apart` share no field.
    pub(crate) fn open(
        net: &'a Net,
        apart: &[SlotId],
        budget: &'a Budget<'a>,
    ) -> Result<Self, Stop> {
        let memory = usize::try_from(budget.memory).unwrap_or(usize::MAX);
        let for_batches = memory / BATCH_SHARE;
        let space = Space::open(net, apart, &[], budget, memory - for_batches)?;
        Ok(Self::new(space, Crew::new(budget.threads, for_batches)))
    }

    /// Takes over a space that holds only the opening state, and was given all of the memory.
    pub(crate) fn over(mut space: Space<'a>, budget: &Budget) -> Result<Self, Stop> {
        let for_batches = usize::try_from(budget.memory).unwrap_or(usize::MAX) / BATCH_SHARE;
        space.lend(for_batches)?;
        Ok(Self::new(space, Crew::new(budget.threads, for_batches)))
    }

    fn new(space: Space<'a>, crew: Crew) -> Self {
        Self { space, expanded: 0, edges: 0, deadlock: None, layer: 0..1, crew }
    }

    /// Stores every state within some moves of the opening one, and shows each to an observer, the
    /// opening one first.
    pub(crate) fn run(
        &mut self,
        key: Key,
        depth: u64,
        mut observe: impl FnMut(&Space, StateId) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        if observe(&self.space, StateId::START).is_break() {
            return Err(Halt::At(StateId::START));
        }
        for _ in 0..depth {
            if self.layer.is_empty() {
                break;
            }
            if key == Key::TurnAndBalances {
                self.space.forget()?;
            }
            self.expand_layer(|space, firings| space.reach(firings, &mut observe))?;
        }
        Ok(())
    }

    /// After a run, counts the states at its depth too, and says whether they lead to any other.
    pub(crate) fn look_beyond(&mut self) -> Result<bool, Halt> {
        let mut has_more = false;
        self.expand_layer(|space, firings| {
            for &firing in firings {
                space.tick(space.moves().words).map_err(|stop| (firing, stop.into()))?;
                has_more = has_more || !space.holds(firing);
            }
            Ok(())
        })?;
        Ok(has_more)
    }

    /// Hands over the firings of the layer in order, and goes on to the states that they added.
    fn expand_layer(
        &mut self,
        mut take: impl FnMut(&mut Space<'a>, &[Firing]) -> Result<(), (Firing, Halt)>,
    ) -> Result<(), Halt> {
        while let Some(batch) = self.crew.next(&self.space, &mut self.layer) {
            self.space.tick(batch.work())?;
            let taken = take(&mut self.space, batch.firings());
            self.count(&batch, taken.err().map(|(firing, _)| firing.from));
            taken.map_err(|(_, halt)| halt)?;
            self.crew.recycle(batch);
        }
        self.layer.end = self.space.arena().len();
        Ok(())
    }

    /// Counts the parents of a batch, or those before the one at which the search halted.
    fn count(&mut self, batch: &Batch, halted: Option<StateId>) {
        let first = batch.first().index();
        let degrees = halted.map_or(batch.degrees(), |id| &batch.degrees()[..id.index() - first]);
        self.expanded += degrees.len() as u64;
        self.edges += degrees.iter().map(|&degree| u64::from(degree)).sum::<u64>();
        if self.deadlock.is_none() && degrees.contains(&0) {
            let at = degrees.iter().position(|&degree| degree == 0);
            self.deadlock = at.map(|at| StateId::new(first + at));
        }
    }
}
