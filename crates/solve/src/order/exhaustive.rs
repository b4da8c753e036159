//! An exhaustive search for an order.
//!
//! It is a depth-first search over what is left to fire. A move that can hinder no other is fired
//! at once, as a stubborn set of one, so the search branches only where moves compete.

use std::collections::HashSet;

use dashu_base::UnsignedAbs;
use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};

use super::{Order, Play};
use crate::{Interval, Path, Problem, lp::Effort};

const ZERO: &Integer = &Integer::ZERO;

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
    let mut goals = problem.goal_by_slot(net).into_iter().zip(closing);
    if let Some((goal, balance)) = goals.find(|(goal, balance)| !goal.admits(balance)) {
        return Err(NoOrder::MissesGoal(goal.slot, balance));
    }
    arrange(net, counts, |_| true, Effort::UNLIMITED, budget)
}

/// Orders counts as if the net had only the slots that are `heeded`. Running out of effort is
/// told as [`Stop::States`].
pub(crate) fn arrange(
    net: &Net,
    counts: &[(MoveId, u64)],
    heeded: impl Fn(SlotId) -> bool,
    effort: Effort,
    budget: &Budget,
) -> Result<Path, NoOrder> {
    let counts: Vec<_> = counts.iter().map(|&(id, count)| (id, count.into())).collect();
    let opening = |slot: SlotId| heeded(slot).then(|| net.opening[slot.index()].clone());
    let order = Order::new(net, &counts, opening);
    let mut slots: Vec<_> = order.slots.iter().zip(&order.net.opening).map(Prospect::new).collect();
    for at in 0..counts.len() {
        for (position, term) in order.terms(at).iter().enumerate() {
            slots[term.slot.index()].admit((at, position), term, &order.left[at]);
        }
    }
    let mut search = Search { order, slots, effort };
    if let Some(stuck) = search.run(budget).map_err(NoOrder::Stopped)? {
        return Err(NoOrder::Stuck(counts[stuck].0));
    }
    let runs = search.order.plays.into_iter().map(firing);
    Ok(runs.map(|(at, units)| (counts[at].0, units.unsigned_abs())).collect())
}

fn firing(play: Play) -> (usize, Integer) {
    let Play::Fire(at, units) = play else { unreachable!("this search repeats no pattern") };
    (at.index(), units)
}

/// What may yet become of a slot.
struct Prospect {
    /// The balance if all the firings that are left and lower it came first, or all that raise it.
    lowest: Integer,
    highest: Integer,
    /// No move is hindered while those two lie in this range.
    safe: Interval,
    /// The moves that name it, each with the position of its term.
    users: Vec<(usize, usize)>,
}

impl Prospect {
    fn new((&slot, opening): (&SlotId, &Integer)) -> Self {
        let safe = Interval { slot, least: Integer::ZERO, most: None };
        Self { lowest: opening.clone(), highest: opening.clone(), safe, users: Vec::new() }
    }

    fn admit(&mut self, user: (usize, usize), term: &Term, count: &Integer) {
        *(if term.delta < *ZERO { &mut self.lowest } else { &mut self.highest }) +=
            &term.delta * count;
        let most = term.most.as_ref().map(|most| most + (&term.delta).max(ZERO));
        self.safe.narrow(&(&term.least + (&term.delta).min(ZERO)), most.as_ref());
        self.users.push(user);
    }
}

struct Search {
    order: Order,
    slots: Vec<Prospect>,
    effort: Effort,
}

impl Search {
    /// Fires everything, or else gives a move that was left over.
    fn run(&mut self, budget: &Budget) -> Result<Option<usize>, Stop> {
        let mut seen = HashSet::new();
        // For each branching, the length of the path there and the next choice to try.
        let mut forks: Vec<(usize, usize)> = Vec::new();
        let mut furthest = (usize::MAX, 0);
        loop {
            self.fire_harmless(budget)?;
            let Some(first) = self.order.pending().next() else { return Ok(None) };
            furthest = furthest.min((self.order.pending().count(), first));
            let word = |left| u64::try_from(left).expect("no count is ever above its first value");
            if seen.insert(Vec::from_iter(self.order.left.iter().map(word))) {
                forks.push((self.order.plays.len(), 0));
            }
            if seen.len() as u64 > budget.states {
                return Err(Stop::States);
            }
            if seen.len() as u64 * (8 * self.order.left.len() as u64 + 96) > budget.memory {
                return Err(Stop::Memory);
            }
            loop {
                let Some((length, next)) = forks.pop() else { return Ok(Some(furthest.1)) };
                for (at, units) in self.order.plays.split_off(length).into_iter().map(firing) {
                    self.shift(at, &-units);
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
    fn choose(&mut self, from: usize) -> Option<(usize, usize, Integer)> {
        let moves = self.order.left.len();
        self.effort.spend(moves);
        (from..2 * moves).find_map(|choice| {
            let (at, is_batch) = (choice % moves, choice < moves);
            let units = self.order.admitted(at);
            let is_new = units > Integer::from(!is_batch);
            is_new.then_some((choice, at, if is_batch { units } else { Integer::ONE }))
        })
    }

    fn fire_harmless(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut pending: Vec<_> = (0..self.order.left.len()).rev().collect();
        let mut is_pending = vec![true; pending.len()];
        for tick in 0u64.. {
            if tick % 1024 == 0 {
                budget.check(Phase::Verifying, 0)?;
            }
            let Some(at) = pending.pop() else { break };
            is_pending[at] = false;
            if !self.effort.spend(1 + self.order.terms(at).len()) {
                return Err(Stop::States);
            }
            // Each step is stored twice over before it is replayed.
            if self.order.plays.len() as u64 * 128 > budget.memory {
                return Err(Stop::Memory);
            }
            let units = self.order.admitted(at);
            if units.is_zero() || !self.is_harmless(at) {
                continue;
            }
            self.fire(at, units);
            for term in self.order.terms(at) {
                let slot = &self.slots[term.slot.index()];
                // A supply that suffices for all, such as the clock, has nobody waiting on it.
                if slot.safe.admits(&slot.lowest)
                    && slot.safe.admits(&slot.highest)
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

    /// Whether any order of what is left would still do with this move brought to its front.
    fn is_harmless(&self, at: usize) -> bool {
        let order @ Order { left, .. } = &self.order;
        order.terms(at).iter().all(|term| {
            let slot = &self.slots[term.slot.index()];
            let others =
                slot.users.iter().filter(|&&(user, _)| user != at && !left[user].is_zero());
            let mut others = others.map(|&(user, position)| &order.terms(user)[position]);
            if term.delta < *ZERO {
                slot.lowest >= slot.safe.least || others.all(|it| it.least == *ZERO)
            } else {
                term.delta == *ZERO
                    || slot.safe.most.as_ref().is_none_or(|most| slot.highest <= *most)
                    || others.all(|it| it.most.is_none())
            }
        })
    }

    fn fire(&mut self, at: usize, units: Integer) {
        self.shift(at, &units);
        self.order.plays.push(Play::Fire(MoveId::new(at), units));
    }

    fn shift(&mut self, at: usize, units: &Integer) {
        self.order.shift(at, units);
        for term in self.order.terms(at) {
            let slot = &mut self.slots[term.slot.index()];
            *(if term.delta < *ZERO { &mut slot.highest } else { &mut slot.lowest }) +=
                &term.delta * units;
        }
    }
}
