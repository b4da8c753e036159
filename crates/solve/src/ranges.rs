//! Interval analysis: a range for each slot alone, and the moves that those ranges leave live.
//!
//! Ranges start as the opening balances. Once a move fits them, it widens each as far as any number
//! of its firings could, so every move is handled once, and what never fits is dead. The result is
//! inductive: from any state within the ranges, a move that is enabled leads to another such state.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, VecDeque},
};

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};

use crate::engine::Meter;

/// Some balances of a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interval {
    /// The slot.
    pub slot: SlotId,
    /// The lowest balance.
    pub least: Integer,
    /// The highest balance, if there is one.
    pub most: Option<Integer>,
}

impl Interval {
    #[inline]
    pub(crate) fn admits(&self, balance: &Integer) -> bool {
        *balance >= self.least && self.most.as_ref().is_none_or(|most| balance <= most)
    }

    /// Whether it holds all of another.
    pub(crate) fn encloses(&self, inner: &Self) -> bool {
        let is_below = |most: &Integer| inner.most.as_ref().is_some_and(|inner| inner <= most);
        self.least <= inner.least && self.most.as_ref().is_none_or(is_below)
    }

    /// Leaves out the balances that are outside two bounds.
    pub(crate) fn narrow(&mut self, least: &Integer, most: Option<&Integer>) {
        self.least = least.max(&self.least).clone();
        self.most = self.most.as_ref().into_iter().chain(most).min().cloned();
    }

    /// Takes in every balance that a term can lead to.
    pub fn widen(&mut self, term: &Term) {
        if term.delta > Integer::ZERO {
            let reached = term.most.as_ref().map(|most| most + &term.delta);
            self.most = self.most.take().zip(reached).map(|(old, new)| old.max(new));
        } else if term.delta < Integer::ZERO && !self.least.is_zero() {
            self.least = (&term.least + &term.delta).min(self.least.clone());
        }
    }
}

/// What holds in every state that some moves can reach.
#[derive(Clone, Debug)]
pub struct Ranges {
    /// For each slot, balances that it never leaves.
    pub slots: Vec<Interval>,
    /// The moves that may fire, each after some that make it possible.
    pub live: Vec<MoveId>,
}

/// The moves that wait for a slot's range to widen, those that need least first.
#[derive(Clone, Default)]
struct Waiting<'a> {
    for_rise: BinaryHeap<Reverse<(&'a Integer, MoveId)>>,
    for_fall: BinaryHeap<(&'a Integer, MoveId)>,
}

impl Ranges {
    /// Analyses a net in which only some moves fire. It takes `O(n log n)` for `n` terms.
    pub fn new(
        net: &Net,
        moves: impl IntoIterator<Item = MoveId>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::metered(net, moves, &mut Meter::during(Phase::Ceilings, budget))
    }

    pub(crate) fn metered(
        net: &Net,
        moves: impl IntoIterator<Item = MoveId>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let opening = |(slot, held): (_, &Integer)| Interval {
            slot,
            least: held.clone(),
            most: Some(held.clone()),
        };
        let mut slots: Vec<_> = net.slot_ids().zip(&net.opening).map(opening).collect();
        for &slot in &net.loose {
            slots[slot.index()] =
                Interval { slot, least: Integer::ZERO, most: net.caps[slot.index()].clone() };
        }
        let mut waiting = vec![Waiting::default(); slots.len()];
        // How many terms of each move are known to fit. Ranges only widen, so none is tested twice.
        let mut fitting = vec![0u32; net.moves.len()];
        let mut queue = VecDeque::from_iter(moves);
        let mut live = Vec::new();
        'moves: while let Some(id) = queue.pop_front() {
            let terms = &net[id].terms;
            meter.tick(8)?;
            for term in &terms[fitting[id.index()] as usize..] {
                let (range, waiting) = (&slots[term.slot.index()], &mut waiting[term.slot.index()]);
                fitting[id.index()] += 1;
                if net.is_loose(term.slot) {
                    continue;
                } else if !term.admits(&term.least) {
                    continue 'moves;
                } else if let Some(most) = term.most.as_ref().filter(|&most| *most < range.least) {
                    waiting.for_fall.push((most, id));
                    continue 'moves;
                } else if range.most.as_ref().is_some_and(|most| *most < term.least) {
                    waiting.for_rise.push(Reverse((&term.least, id)));
                    continue 'moves;
                }
            }
            live.push(id);
            meter.tick(8 * terms.len())?;
            for term in terms.iter().filter(|term| !net.is_loose(term.slot)) {
                let range = &mut slots[term.slot.index()];
                range.widen(term);
                waiting[term.slot.index()].release(range, &mut queue);
            }
        }
        Ok(Self { slots, live })
    }
}

impl Waiting<'_> {
    /// Queues the moves whose term a range now meets.
    fn release(&mut self, range: &Interval, queue: &mut VecDeque<MoveId>) {
        while self.for_fall.peek().is_some_and(|(most, _)| **most >= range.least) {
            queue.extend(self.for_fall.pop().map(|(_, id)| id));
        }
        while self.for_rise.peek().is_some_and(|Reverse((least, _))| range.admits(least)) {
            queue.extend(self.for_rise.pop().map(|Reverse((_, id))| id));
        }
    }
}
