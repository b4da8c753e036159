//! Puts counts of firings in an order in which each firing is admitted.
//!
//! It is a depth-first search over what is left to fire. A move that can hinder no other is fired
//! at once, so the search branches only where moves compete.

use std::collections::{BTreeMap, HashSet};

use dashu_base::Abs;
use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};

use super::task::{Range, ZERO};
use crate::{Path, Problem, lp::Effort};

/// Why counts of firings are no plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoOrder {
    /// They would leave a slot with this balance, which is below 0 or above its cap.
    Unbalanced(SlotId, Integer),
    /// They would leave a slot with this balance, which is not in the goal.
    MissesGoal(SlotId, Integer),
    /// No order admits them all. This move was left over in the order that came furthest.
    Stuck(MoveId),
    /// The budget ran out, so there may yet be an order.
    Stopped(Stop),
}

/// Orders some counts of firings into a path to the goal.
pub fn order(
    net: &Net,
    problem: &Problem,
    counts: &[(MoveId, u64)],
    budget: &Budget,
) -> Result<Path, NoOrder> {
    let mut closing = net.opening.clone();
    for &(id, count) in counts {
        net[id].terms.iter().for_each(|term| closing[term.slot.index()] += &term.delta * count);
    }
    for (slot, (balance, cap)) in net.slot_ids().zip(closing.iter().zip(&net.caps)) {
        if balance < ZERO || cap.as_ref().is_some_and(|cap| balance > cap) {
            return Err(NoOrder::Unbalanced(slot, balance.clone()));
        }
    }
    for (slot, (balance, goal)) in
        net.slot_ids().zip(closing.iter().zip(Range::of_goal(net, problem)))
    {
        if !goal.contains(balance) {
            return Err(NoOrder::MissesGoal(slot, balance.clone()));
        }
    }
    arrange(net, counts, |_| true, Effort::UNLIMITED, budget)
}

/// Orders counts as if the net had only the slots that are `heeded`. Running out of effort is
/// told as [`Stop::States`].
pub(super) fn arrange(
    net: &Net,
    counts: &[(MoveId, u64)],
    heeded: impl Fn(SlotId) -> bool,
    effort: Effort,
    budget: &Budget,
) -> Result<Path, NoOrder> {
    let mut search =
        Search { slots: Vec::new(), moves: Vec::new(), left: Vec::new(), path: Vec::new(), effort };
    let mut places = BTreeMap::new();
    for (at, &(id, count)) in counts.iter().enumerate() {
        let mut terms = Vec::new();
        for term in net[id].terms.iter().filter(|term| count > 0 && heeded(term.slot)) {
            let place = *places.entry(term.slot).or_insert_with(|| {
                search.slots.push(Slot::new(&net.opening[term.slot.index()]));
                search.slots.len() - 1
            });
            search.slots[place].admit(at, term, count);
            terms.push((place, term));
        }
        search.moves.push(terms);
        search.left.push(count);
    }
    match search.run(budget) {
        Ok(None) => {
            Ok(search.path.iter().map(|&(at, units)| (counts[at].0, units.into())).collect())
        }
        Ok(Some(stuck)) => Err(NoOrder::Stuck(counts[stuck].0)),
        Err(stop) => Err(NoOrder::Stopped(stop)),
    }
}

struct Slot<'a> {
    balance: Integer,
    /// The balance if all the firings that are left and lower it came first, or all that raise it.
    lowest: Integer,
    highest: Integer,
    /// No move is hindered while those two lie in this range.
    safe: Range,
    users: Vec<(usize, &'a Term)>,
}

impl<'a> Slot<'a> {
    fn new(opening: &Integer) -> Self {
        let [balance, lowest, highest] = [(); 3].map(|()| opening.clone());
        Self { balance, lowest, highest, safe: Range::default(), users: Vec::new() }
    }

    fn admit(&mut self, at: usize, term: &'a Term, count: u64) {
        *(if term.delta < *ZERO { &mut self.lowest } else { &mut self.highest }) +=
            &term.delta * count;
        let most = term.most.as_ref().map(|most| most + (&term.delta).max(ZERO));
        self.safe.narrow(&(&term.least + (&term.delta).min(ZERO)), most.as_ref());
        self.users.push((at, term));
    }
}

struct Search<'a> {
    slots: Vec<Slot<'a>>,
    moves: Vec<Vec<(usize, &'a Term)>>,
    left: Vec<u64>,
    path: Vec<(usize, u64)>,
    effort: Effort,
}

impl Search<'_> {
    /// Fires everything, or else gives a move that was left over.
    fn run(&mut self, budget: &Budget) -> Result<Option<usize>, Stop> {
        let mut seen = HashSet::new();
        // For each branching, the length of the path there and the next choice to try.
        let mut forks: Vec<(usize, usize)> = Vec::new();
        let mut furthest = (usize::MAX, 0);
        loop {
            self.fire_harmless(budget)?;
            let Some(first) = self.left.iter().position(|&left| left > 0) else { return Ok(None) };
            furthest = furthest.min((self.left.iter().filter(|&&left| left > 0).count(), first));
            if seen.insert(self.left.clone()) {
                forks.push((self.path.len(), 0));
            }
            if seen.len() as u64 > budget.states {
                return Err(Stop::States);
            }
            if seen.len() as u64 * (8 * self.left.len() as u64 + 96) > budget.memory {
                return Err(Stop::Memory);
            }
            loop {
                let Some((length, next)) = forks.pop() else { return Ok(Some(furthest.1)) };
                for (at, units) in self.path.split_off(length) {
                    self.shift(at, -Integer::from(units));
                    self.left[at] += units;
                }
                if let Some((choice, at, units)) = self.choose(next) {
                    forks.push((length, choice + 1));
                    self.fire(at, units);
                    break;
                }
            }
        }
    }

    /// Whole batches come first, for short paths, and then single firings, which miss nothing.
    fn choose(&mut self, from: usize) -> Option<(usize, usize, u64)> {
        let moves = self.moves.len();
        self.effort.spend(moves);
        (from..2 * moves).find_map(|choice| {
            let (at, is_batch) = (choice % moves, choice < moves);
            let units = self.admitted(at);
            (units > u64::from(!is_batch)).then_some((choice, at, if is_batch { units } else { 1 }))
        })
    }

    fn fire_harmless(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut pending: Vec<_> = (0..self.moves.len()).rev().collect();
        let mut is_pending = vec![true; pending.len()];
        for tick in 0u64.. {
            if tick % 1024 == 0 {
                budget.check(Phase::Verifying, 0)?;
            }
            let Some(at) = pending.pop() else { break };
            is_pending[at] = false;
            if !self.effort.spend(1 + self.moves[at].len()) {
                return Err(Stop::States);
            }
            // Each step is stored twice over before it is replayed.
            if self.path.len() as u64 * 128 > budget.memory {
                return Err(Stop::Memory);
            }
            let units = self.admitted(at);
            if units == 0 || !self.is_harmless(at) {
                continue;
            }
            self.fire(at, units);
            for &(place, _) in &self.moves[at] {
                let slot = &self.slots[place];
                // A supply that suffices for all, such as the clock, has nobody waiting on it.
                if slot.safe.contains(&slot.lowest)
                    && slot.safe.contains(&slot.highest)
                    && slot.users.len() > 16
                {
                    continue;
                }
                for &(user, _) in &slot.users {
                    if !std::mem::replace(&mut is_pending[user], true) {
                        pending.push(user);
                    }
                }
            }
        }
        Ok(())
    }

    /// How many times in a row a move can fire now.
    fn admitted(&self, at: usize) -> u64 {
        let mut units = self.left[at];
        for &(place, term) in &self.moves[at] {
            let balance = &self.slots[place].balance;
            if units == 0 || !term.admits(balance) {
                return 0;
            }
            let edge = if term.delta < *ZERO { Some(&term.least) } else { term.most.as_ref() };
            if let Some(edge) = edge.filter(|_| term.delta != *ZERO && units > 1) {
                let room = ((edge - balance) / &term.delta).abs() + 1u8;
                units = units.min(u64::try_from(room).unwrap_or(u64::MAX));
            }
        }
        units
    }

    /// Whether any order of what is left would still do with this move brought to its front.
    fn is_harmless(&self, at: usize) -> bool {
        self.moves[at].iter().all(|&(place, term)| {
            let slot = &self.slots[place];
            let mut others = slot.users.iter().filter(|(it, _)| *it != at && self.left[*it] > 0);
            if term.delta < *ZERO {
                slot.lowest >= slot.safe.least || others.all(|(_, it)| it.least == *ZERO)
            } else {
                term.delta == *ZERO
                    || slot.safe.most.as_ref().is_none_or(|most| slot.highest <= *most)
                    || others.all(|(_, it)| it.most.is_none())
            }
        })
    }

    fn fire(&mut self, at: usize, units: u64) {
        self.shift(at, units.into());
        self.left[at] -= units;
        self.path.push((at, units));
    }

    fn shift(&mut self, at: usize, units: Integer) {
        for &(place, term) in &self.moves[at] {
            let (slot, change) = (&mut self.slots[place], &term.delta * &units);
            *(if term.delta < *ZERO { &mut slot.highest } else { &mut slot.lowest }) += &change;
            slot.balance += change;
        }
    }
}
