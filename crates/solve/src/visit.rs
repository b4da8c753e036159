//! Shows each reachable state to the caller, with its parent.

use std::ops::ControlFlow;

use multiagent_kernel::{Budget, Integer, Net, Phase};

use crate::{
    End, StateId,
    bfs::{Bfs, Key},
    engine::Space,
};

/// The states that [`visit`] has reached so far.
pub struct Visited<'a> {
    net: &'a Net,
    space: &'a Space<'a>,
}

impl Visited<'_> {
    /// What each slot holds in a state.
    pub fn balances(&self, id: StateId) -> Vec<Integer> {
        self.net.slot_ids().map(|slot| self.space.balance(id, slot)).collect()
    }

    /// The state from which a state was first reached, unless it is the opening one.
    pub fn parent(&self, id: StateId) -> Option<StateId> {
        self.space.arena().arrival(id).map(|firing| firing.from)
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
    let mut stopped = None;
    let run = bfs.run(Key::Balances, u64::MAX, |space, id| {
        visitor(&Visited { net, space }, id)?;
        stopped = budget.check(Phase::States, id.index() as u64 + 1).err();
        stopped.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    (stopped.map_or(End::of(run), End::Stopped), bfs.space.arena().len() as u64)
}
