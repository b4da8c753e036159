//! Brute force over the reference machine. A target is an asset of the player.

use std::collections::{BTreeSet, VecDeque};

use multiagent_kernel::Integer;

use crate::{Reference, State};

/// Everything within some number of firings of the opening state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// For each turn from 0 to the depth, how many distinct states it has.
    pub counts: Vec<u64>,
    /// For each turn from 0 to the depth, the highest gain among its states that qualify.
    pub gains: Vec<Option<Integer>>,
}

impl Search {
    /// The distinct pairs of a turn and balances, the start included.
    pub fn states(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The fewest firings that gain at least this much.
    pub fn shortest(&self, gain: &Integer) -> Option<usize> {
        self.gains.iter().position(|best| best.as_ref().is_some_and(|best| best >= gain))
    }

    /// The highest gain. The start qualifies, so it is zero at the least.
    pub fn highest(&self) -> Integer {
        self.gains.iter().flatten().max().cloned().unwrap_or_default()
    }
}

/// What an enumeration of the reachable balances saw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The highest gain, which is zero at the least.
    pub highest: Integer,
    /// The distinct states, the start included.
    pub states: u64,
    /// Whether there is no other state, so that `highest` is the true maximum.
    pub complete: bool,
}

impl<'a> Reference<'a> {
    /// The depth-limited search, keyed on the turn and every balance. With `restore`, a state
    /// qualifies only if every slot but the target holds what it opened with.
    pub fn search(&self, target: &'a str, depth: usize, restore: bool) -> Search {
        let (opening, target) = (self.opening(), (self.document.player.as_str(), target));
        let others = |state: &State<'a>| {
            let mut balances = state.balances.clone();
            balances.remove(&target);
            balances
        };
        let mut search = Search { counts: Vec::new(), gains: Vec::new() };
        let mut layer = BTreeSet::from([opening.clone()]);
        for turn in 0..=depth {
            if turn > 0 {
                layer = layer.iter().flat_map(|it| self.successors(it)).map(|it| it.1).collect();
            }
            let qualified = layer.iter().filter(|it| !restore || others(it) == others(&opening));
            let best = qualified.map(|state| state.balance(target)).max();
            search.gains.push(best.map(|best| best - opening.balance(target)));
            search.counts.push(layer.len() as u64);
        }
        search
    }

    /// Enumerates up to `limit` states, nearest first, and never fires the rates named in
    /// `without`. The key is the balances alone, where the turns left under a cap are a balance.
    pub fn reach(&self, target: &'a str, limit: u64, without: &[&str]) -> Reach {
        let (opening, target) = (self.opening(), (self.document.player.as_str(), target));
        let mut reach = Reach { highest: Integer::ZERO, states: 1, complete: true };
        let mut seen = BTreeSet::from([opening.clone()]);
        let mut waiting = VecDeque::from([opening.clone()]);
        while let Some(state) = waiting.pop_front() {
            for (firing, mut next) in self.successors(&state) {
                if self.document.turns.is_none() {
                    next.turn = 0;
                }
                if without.contains(&firing.rate) || !seen.insert(next.clone()) {
                    continue;
                }
                if reach.states >= limit {
                    return Reach { complete: false, ..reach };
                }
                reach.states += 1;
                reach.highest = reach.highest.max(next.balance(target) - opening.balance(target));
                waiting.push_back(next);
            }
        }
        reach
    }
}
