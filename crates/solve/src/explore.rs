//! Enumerates the reachable balances of a net, and checks a condition in each.

use std::ops::ControlFlow;

use multiagent_kernel::{Budget, Integer, MoveId, Net, Stop};

use crate::{
    Interval,
    bfs::{Bfs, Key},
    engine::{Halt, Space, StateId},
};

/// What [`explore`] covers. By default, that is every reachable state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exploration {
    /// The most moves from the opening state.
    pub depth: Option<u64>,
    /// It ends at the first state that lies in every interval of any one of these lists.
    pub until: Vec<Vec<Interval>>,
}

/// How much of a net was explored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// Every reachable state, and none matched.
    Complete,
    /// Every state within the depth, and none matched. There are more beyond it.
    Depth,
    /// The states up to the first that matched. These moves are a shortest path to one.
    Matched(Vec<MoveId>),
    /// The states that the budget allowed, and none of them matched.
    Stopped(Stop),
}

/// The result of [`explore`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explored {
    /// How it ended.
    pub end: Coverage,
    /// The distinct balances that were stored, the opening ones included.
    pub states: u64,
    /// One for each enabled move of each state. After a match or a stop, this and `deadlock` cover
    /// only the states before the one whose successors were being stored.
    pub edges: u64,
    /// A shortest path to a state that enables no move.
    pub deadlock: Option<Vec<MoveId>>,
    /// The highest balance of each slot in any stored state.
    pub highest: Vec<Integer>,
}

/// Explores breadth-first over balances alone. The clock is a slot like any other.
pub fn explore(net: &Net, plan: &Exploration, budget: &Budget) -> Explored {
    let mut bfs = match Bfs::open(net, &[], budget) {
        Ok(bfs) => bfs,
        Err(stop) => {
            let (end, highest) = (Coverage::Stopped(stop), net.opening.clone());
            return Explored { end, states: 0, edges: 0, deadlock: None, highest };
        }
    };
    let run = bfs.run(Key::Balances, plan.depth.unwrap_or(u64::MAX), |space, id| {
        let matches = |all: &Vec<Interval>| all.iter().all(|it| it.contains(space, id));
        if plan.until.iter().any(matches) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let has_more = run.and_then(|()| bfs.look_beyond());
    let arena = bfs.space.arena();
    Explored {
        end: match has_more {
            Ok(false) => Coverage::Complete,
            Ok(true) => Coverage::Depth,
            Err(Halt::At(id)) => Coverage::Matched(arena.path(id)),
            Err(Halt::Stopped(stop)) => Coverage::Stopped(stop),
        },
        states: arena.len() as u64,
        edges: bfs.edges,
        deadlock: bfs.deadlock.map(|id| arena.path(id)),
        highest: bfs.space.peaks(),
    }
}

impl Interval {
    #[inline]
    pub(crate) fn contains(&self, space: &Space, id: StateId) -> bool {
        self.admits(&space.balance(id, self.slot))
    }
}
