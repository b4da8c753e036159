//! What a cheapest-first search asks of an engine, and the packed engine's answers.

use multiagent_kernel::{Integer, MoveId, Stop};

use super::{Planner, Price};
use crate::engine::{StateId, Successors};

/// The memory that a search shares with its states.
pub(crate) trait Memory {
    fn lend(&mut self, bytes: usize) -> Result<(), Stop>;

    fn reclaim(&mut self, bytes: usize);
}

/// States, the priced moves between them, and a goal.
pub(crate) trait Ground: Memory {
    /// How many sums a path is charged in.
    fn sums(&self) -> usize;

    /// The least that any path to a goal is charged in each.
    fn floor(&self) -> &[Integer];

    /// The most firings in a path, where the states do not say.
    fn turns(&self) -> Option<u64>;

    /// Accounts for some work, and asks the watch if it is time to.
    fn tick(&mut self, work: usize) -> Result<(), Stop>;

    /// Lists each move that a state enables with the state that it leads to. After a stop at the
    /// limit on states, the list holds those that there was room for.
    fn expand(&mut self, from: StateId, next: &mut Successors) -> Result<(), Stop>;

    /// The prices of the moves so far. Any that are new come last.
    fn prices(&self) -> &[Price];

    /// The position of a move's price.
    fn class(&self, by: MoveId) -> usize;

    fn is_goal(&self, id: StateId) -> bool;

    /// What a sum is charged at a goal, on top of its moves.
    fn level(&self, sum: usize, id: StateId) -> Integer;

    /// The work that the estimates of one state take, if the search is to follow any.
    fn guidance(&self) -> Option<usize> {
        None
    }

    /// What a sum is estimated to be charged from a state on, or nothing if no goal is in reach.
    fn ahead(&self, _sum: usize, _id: StateId) -> Option<Integer> {
        Some(Integer::ZERO)
    }
}

impl Memory for Planner<'_> {
    #[inline]
    fn lend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.space.lend(bytes)
    }

    #[inline]
    fn reclaim(&mut self, bytes: usize) {
        self.space.reclaim(bytes);
    }
}

impl Ground for Planner<'_> {
    #[inline]
    fn sums(&self) -> usize {
        self.costs.sums()
    }

    #[inline]
    fn floor(&self) -> &[Integer] {
        &self.floor
    }

    #[inline]
    fn turns(&self) -> Option<u64> {
        self.encoding.turns
    }

    #[inline]
    fn tick(&mut self, work: usize) -> Result<(), Stop> {
        self.space.tick(work)
    }

    #[inline]
    fn expand(&mut self, from: StateId, next: &mut Successors) -> Result<(), Stop> {
        self.space.expand(from, next)
    }

    #[inline]
    fn prices(&self) -> &[Price] {
        &self.costs.prices
    }

    #[inline]
    fn class(&self, by: MoveId) -> usize {
        self.costs.class(by)
    }

    #[inline]
    fn is_goal(&self, id: StateId) -> bool {
        self.problem.goal.iter().all(|interval| interval.contains(&self.space, id))
    }

    #[inline]
    fn level(&self, sum: usize, id: StateId) -> Integer {
        self.costs.level(sum, &self.space, id)
    }

    #[inline]
    fn guidance(&self) -> Option<usize> {
        self.is_guided.then_some(self.work_per_estimate)
    }

    #[inline]
    fn ahead(&self, sum: usize, id: StateId) -> Option<Integer> {
        let derived = self.guides[sum].ahead(&self.space, id)?;
        let claimed =
            self.claims.as_ref().filter(|_| sum == 0).and_then(|it| it.at(&self.space, id));
        Some(match claimed {
            Some(claimed) => derived.max(claimed + self.costs.level(sum, &self.space, id)),
            None => derived,
        })
    }
}
