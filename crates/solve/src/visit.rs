//! Shows each reachable state to the caller, with its ancestors.

use std::ops::ControlFlow;

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId};

use crate::{
    End, StateId,
    bfs::{Bfs, Key},
    engine::Space,
};

/// The states that [`visit`] has reached so far.
pub struct Visited<'a> {
    net: &'a Net,
    space: &'a Space<'a>,
    /// The first state at each depth.
    layers: &'a [StateId],
}

impl Visited<'_> {
    /// What a slot holds in a state.
    pub fn balance(&self, id: StateId, slot: SlotId) -> Integer {
        self.space.balance(id, slot)
    }

    /// What each slot holds in a state.
    pub fn balances(&self, id: StateId) -> Vec<Integer> {
        self.net.slot_ids().map(|slot| self.balance(id, slot)).collect()
    }

    /// The state from which a state was first reached, unless it is the opening one.
    pub fn parent(&self, id: StateId) -> Option<StateId> {
        self.space.arena().arrival(id).map(|firing| firing.from)
    }

    /// The fewest moves that reach a state.
    pub fn depth(&self, id: StateId) -> usize {
        self.layers.partition_point(|&first| first <= id) - 1
    }

    /// The moves from the opening state to a state, by way of its ancestors.
    pub fn path(&self, id: StateId) -> Vec<MoveId> {
        self.space.arena().path(id)
    }
}

/// Calls a visitor once for each reachable set of balances, breadth-first from the opening one.
///
/// It gives the number of states that were visited, and [`End::Found`] if the visitor broke off.
/// The watch is asked after every visit, since a visitor may take any time.
pub fn visit(
    net: &Net,
    budget: &Budget,
    mut visitor: impl FnMut(&Visited, StateId) -> ControlFlow<()>,
) -> (End, u64) {
    let mut bfs = match Bfs::open(net, &[], budget) {
        Ok(bfs) => bfs,
        Err(stop) => return (End::Stopped(stop), 0),
    };
    let (mut layers, mut stopped) = (Vec::new(), None);
    let run = bfs.run(Key::Balances, u64::MAX, |space, id| {
        let parent = space.arena().arrival(id).map(|firing| firing.from);
        if parent >= layers.last().copied() {
            layers.push(id);
        }
        visitor(&Visited { net, space, layers: &layers }, id)?;
        stopped = budget.check(Phase::States, id.index() as u64 + 1).err();
        stopped.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    (stopped.map_or(End::of(run), End::Stopped), bfs.space.arena().len() as u64)
}
