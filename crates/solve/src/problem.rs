//! What every solver of a goal is asked, and how it answers.

use multiagent_kernel::{Integer, MoveId, Quantity, SlotId};

use crate::{End, Interval};

/// A goal of a net, and what a way to it costs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// A state is a goal if it lies in all of these.
    pub goal: Vec<Interval>,
    /// Sums of slots with weights above 0, the most important first. A path costs what it adds to
    /// each. With none, it costs its single firings.
    pub costs: Vec<Vec<(SlotId, Integer)>>,
    /// The model's own guesses at how much of the first cost is still to come. None is trusted.
    pub estimates: Vec<Estimate>,
}

#[cfg(feature = "cp")]
impl Problem {
    /// What the goal asks of each slot of a net.
    pub(crate) fn goal_by_slot(&self, net: &multiagent_kernel::Net) -> Vec<Interval> {
        let anything = |slot| Interval { slot, least: Integer::ZERO, most: None };
        let mut goal: Vec<_> = net.slot_ids().map(anything).collect();
        for Interval { slot, least, most } in &self.goal {
            goal[slot.index()].narrow(least, most.as_ref());
        }
        goal
    }
}

/// A claim that from any state in some intervals, the goal is at least so far away.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// Where it applies.
    pub within: Vec<Interval>,
    /// How far.
    pub value: Integer,
}

/// Moves in order, each with how many times in a row it fires.
pub type Path = Vec<(MoveId, Quantity)>;

/// What a solver proposes. Its paths are yet to be replayed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// `Found` with a path, `Exhausted` where no path reaches the goal, or `Stopped` with the best
    /// that was found by then.
    pub end: End,
    /// One path, or one for each point of a Pareto front.
    pub paths: Vec<Path>,
    /// Whether the solver has shown that no path is cheaper.
    pub optimal: bool,
}
