//! The constraint adapter: Pumpkin proposes how often each move fires, and a search orders that.
//!
//! The counts of any plan satisfy the state equation, but not all counts that satisfy it can be
//! put in order. Those are cut off by clauses that no plan breaks, and Pumpkin is asked again. So
//! once it has nothing cheaper to propose, there is no cheaper plan.

mod at_most_one;
mod bounds;
mod branch;
mod cuts;
mod encode;
mod flows;
mod minimize;
mod mps;
mod prices;
mod program;
mod proposer;
mod solution;
mod stages;
mod task;

pub use mps::mps;
use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop};
pub use solution::{BadSolution, Fault, read_solution};

pub use crate::order::exhaustive::{NoOrder, order};
use crate::{Problem, Proposal};

/// The result of [`solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solved {
    /// The best plan that was found. It ends as found, yet not optimal, if the search for the
    /// order of a cheaper proposal gave up.
    pub proposal: Proposal,
    /// How many proposals were not put in order.
    pub rejected: u64,
    /// No plan has a lower first cost.
    pub lower_bound: Option<Integer>,
}

/// Why a problem is not for the constraint solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsuitable {
    /// No bound was found on the firings of a move.
    Unbounded(MoveId),
    /// The best bound on the firings of a move is past `limits::CP_FIRINGS`.
    ManyFirings(MoveId),
    /// What moves do to a slot adds up past `limits::CP_AMOUNT`, even in its lowest terms.
    LargeAmounts(SlotId),
    /// So does a cost.
    LargeCosts,
}

/// Finds a cheapest path to the goal. Each rejected proposal counts as a state of the budget.
pub fn solve(net: &Net, problem: &Problem, budget: &Budget) -> Result<Solved, Unsuitable> {
    minimize::Run::new(&task::Task::new(net, problem), budget).solve()
}

enum Halt {
    Stopped(Stop),
    Unsuitable(Unsuitable),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Unsuitable> for Halt {
    fn from(why: Unsuitable) -> Self {
        Self::Unsuitable(why)
    }
}
