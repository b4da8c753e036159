//! Sets of states, cut down by what the survey knows of every reachable one: the range of each
//! slot, and the groups that share one token.

use multiagent_kernel::{Integer, MoveId, Net, SlotId};
use rustc_hash::FxHashMap;

use crate::{Interval, engine::Survey};

/// The group of a slot that is in none.
const ALONE: u32 = u32::MAX;

pub(super) struct Regions<'a> {
    ranges: &'a [Interval],
    /// The one-token group of each slot.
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

impl<'a> Regions<'a> {
    pub(super) fn new(survey: &'a Survey, goal: &[Interval]) -> Self {
        let mut groups = vec![ALONE; survey.ranges.len()];
        for (group, slots) in (0..).zip(&survey.groups) {
            slots.iter().for_each(|slot| groups[slot.index()] = group);
        }
        let mut regions = Self { ranges: &survey.ranges, groups, goal: FxHashMap::default() };
        for Interval { slot, least, most } in goal {
            let mut allowed = regions.at_goal(*slot);
            allowed.narrow(least, most.as_ref());
            regions.goal.insert(*slot, allowed);
        }
        regions
    }

    /// What a slot holds in any reachable state.
    pub(super) fn anywhere(&self, slot: SlotId) -> Interval {
        self.ranges[slot.index()].clone()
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
                kept.narrow(&next.least, next.most.as_ref());
            }
            next.slot == kept.slot
        });
        let mut tokens = Vec::new();
        for interval in &mut intervals {
            let range = &self.ranges[interval.slot.index()];
            interval.narrow(&range.least, range.most.as_ref());
            if !interval.admits(&interval.least) {
                return None;
            }
            let group = self.groups[interval.slot.index()];
            if group != ALONE && interval.least.is_one() {
                tokens.push((group, interval.slot));
            }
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
