//! What each slot can hold, in any reachable state and at a goal.

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop};
use rustc_hash::FxHashMap;

use crate::{
    Interval,
    engine::{Meter, Survey},
};

/// The group of a slot that is in none.
const ALONE: u32 = u32::MAX;

pub(super) struct Ranges<'a> {
    opening: &'a [Integer],
    /// Whether some live move lowers each slot.
    falls: Vec<bool>,
    /// The most that each slot holds, where that is known.
    ceilings: Vec<Option<Integer>>,
    groups: Vec<u32>,
    /// What the goal allows, of the slots that it names.
    goal: FxHashMap<SlotId, Interval>,
}

/// Some intervals taken together with all that is known of reachable states. None is empty.
pub(super) struct Region {
    /// One for each slot that is named, in slot order.
    pub(super) intervals: Vec<Interval>,
    /// Groups, in order, each with the slot that has its token.
    tokens: Vec<(u32, SlotId)>,
}

impl<'a> Ranges<'a> {
    pub(super) fn new(
        net: &'a Net,
        survey: &Survey,
        goal: &[Interval],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut falls = vec![false; net.opening.len()];
        let mut ceilings: Vec<_> = net.opening.iter().cloned().map(Some).collect();
        let mut groups = vec![ALONE; net.opening.len()];
        for (group, slots) in (0..).zip(&survey.groups) {
            slots.iter().for_each(|slot| groups[slot.index()] = group);
        }
        for &id in &survey.live {
            meter.tick(net[id].terms.len())?;
            for term in net[id].terms.iter().filter(|term| !term.delta.is_zero()) {
                let slot = term.slot.index();
                if term.delta < Integer::ZERO {
                    falls[slot] = true;
                } else if groups[slot] != ALONE {
                    ceilings[slot] = Some(Integer::ONE);
                } else {
                    let both = ceilings[slot].take().zip(term.most.as_ref());
                    ceilings[slot] = both.map(|(known, most)| known.max(most + &term.delta));
                }
            }
        }
        let opening = &net.opening;
        let mut ranges = Self { opening, falls, ceilings, groups, goal: FxHashMap::default() };
        for interval in goal {
            let mut allowed = ranges.at_goal(interval.slot);
            narrow(&mut allowed, interval);
            ranges.goal.insert(interval.slot, allowed);
        }
        Ok(ranges)
    }

    #[inline]
    pub(super) fn falls(&self, slot: SlotId) -> bool {
        self.falls[slot.index()]
    }

    /// The one-token group of a slot.
    #[inline]
    pub(super) fn group(&self, slot: SlotId) -> Option<u32> {
        Some(self.groups[slot.index()]).filter(|&group| group != ALONE)
    }

    /// What a slot holds in any reachable state.
    pub(super) fn anywhere(&self, slot: SlotId) -> Interval {
        let least = if self.falls(slot) { &Integer::ZERO } else { &self.opening[slot.index()] };
        Interval { slot, least: least.clone(), most: self.ceilings[slot.index()].clone() }
    }

    /// What a slot holds at any reachable goal.
    pub(super) fn at_goal(&self, slot: SlotId) -> Interval {
        self.goal.get(&slot).cloned().unwrap_or_else(|| self.anywhere(slot))
    }

    /// The states in all of some intervals, or nothing if plainly no reachable state is.
    pub(super) fn region(&self, all: impl IntoIterator<Item = Interval>) -> Option<Region> {
        let mut intervals: Vec<_> = all.into_iter().collect();
        intervals.sort_by_key(|interval| interval.slot);
        intervals.dedup_by(|next, kept| {
            if next.slot == kept.slot {
                narrow(kept, next);
            }
            next.slot == kept.slot
        });
        let mut tokens = Vec::new();
        for interval in &mut intervals {
            narrow(interval, &self.anywhere(interval.slot));
            if !interval.admits(&interval.least) {
                return None;
            }
            let group = self.group(interval.slot).filter(|_| interval.least.is_one());
            tokens.extend(group.map(|group| (group, interval.slot)));
        }
        tokens.sort_unstable();
        let is_possible = tokens.windows(2).all(|pair| pair[0].0 != pair[1].0);
        is_possible.then_some(Region { intervals, tokens })
    }

    /// What a slot holds in the reachable states of a region.
    pub(super) fn within(&self, region: &Region, slot: SlotId) -> Interval {
        let group = self.groups[slot.index()];
        let token = region.tokens.binary_search_by_key(&group, |token| token.0);
        if token.is_ok_and(|at| region.tokens[at].1 != slot) {
            return Interval { slot, least: Integer::ZERO, most: Some(Integer::ZERO) };
        }
        let named = region.intervals.binary_search_by_key(&slot, |interval| interval.slot);
        named.map_or_else(|_| self.anywhere(slot), |at| region.intervals[at].clone())
    }
}

/// What a move asks of a state.
pub(super) fn needs(net: &Net, id: MoveId) -> impl Iterator<Item = Interval> {
    let terms = net[id].terms.iter();
    terms.map(|term| Interval {
        slot: term.slot,
        least: term.least.clone(),
        most: term.most.clone(),
    })
}

/// Whether an interval holds all of another.
pub(super) fn encloses(outer: &Interval, inner: &Interval) -> bool {
    let is_below = |most: &Integer| inner.most.as_ref().is_some_and(|inner| inner <= most);
    outer.least <= inner.least && outer.most.as_ref().is_none_or(is_below)
}

fn narrow(interval: &mut Interval, by: &Interval) {
    if by.least > interval.least {
        interval.least = by.least.clone();
    }
    interval.most = interval.most.take().into_iter().chain(by.most.clone()).min();
}
