//! The model's own estimates: which applies in a state, and whether they can be trusted.
//!
//! The estimate of a state is the largest that applies. It is never too high if it is at most 0 at
//! every goal, and falls across no move by more than the move costs. That is checked for every
//! estimate and move that can meet in a reachable state, so it does not depend on any search.

use std::cmp::Reverse;

use multiagent_kernel::{Integer, MoveId, Net, Stop};
use rustc_hash::FxHashMap;

use super::{
    EstimateCheck,
    costs::Costs,
    regions::{self, Region, Regions},
};
use crate::{
    Estimate, Interval,
    engine::{Home, Lists, Meter, Space, StateId, Survey},
};

/// What one region costs to make, for each of its intervals.
const REGION_WORK: usize = 32;

/// Each list here holds positions of estimates that can apply, the largest first.
pub(super) struct Claims<'a> {
    estimates: &'a [Estimate],
    all: Vec<usize>,
    /// Under each slot whose balance matters to them.
    by_slot: Lists<usize>,
    /// Under the one of those slots that says most, and last those with none.
    by_anchor: Lists<usize>,
    /// The slot of each code of a shared field, where it is an anchor that has to hold the token.
    anchors: FxHashMap<(usize, u64), usize>,
    fields: Vec<usize>,
    /// Those with no such anchor.
    loose: Vec<usize>,
}

impl<'a> Claims<'a> {
    pub(super) fn new(
        estimates: &'a [Estimate],
        survey: &Survey,
        regions: &Regions,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let slots = survey.homes.len();
        let mut all = Vec::new();
        for (at, estimate) in estimates.iter().enumerate() {
            meter.tick(REGION_WORK * (1 + estimate.within.len()))?;
            all.extend(regions.region(estimate.within.iter().cloned()).map(|_| at));
        }
        all.sort_by_key(|&at| Reverse(&estimates[at].value));
        let telling = |at: usize| {
            estimates[at].within.iter().filter(|it| !it.encloses(&regions.anywhere(it.slot)))
        };
        let mentions = all.iter().flat_map(|&at| telling(at).map(move |it| (it.slot.index(), at)));
        let by_slot = Lists::grouped(slots, &mentions.collect::<Vec<_>>());

        let (mut anchors, mut loose, mut anchored) = (FxHashMap::default(), Vec::new(), Vec::new());
        for &at in &all {
            meter.tick(REGION_WORK)?;
            let anchor = telling(at).max_by_key(|it| {
                (it.least > Integer::ZERO, Reverse(by_slot.get(it.slot.index()).len()))
            });
            anchored.push((anchor.map_or(slots, |it| it.slot.index()), at));
            let held = anchor.filter(|it| it.least.is_one()).map(|it| it.slot.index());
            match held.map(|slot| (slot, survey.homes[slot])) {
                Some((slot, Home::Shared { field, code })) => {
                    _ = anchors.insert((field, code), slot)
                }
                _ => loose.push(at),
            }
        }
        let mut fields: Vec<_> = anchors.keys().map(|key| key.0).collect();
        fields.sort_unstable();
        fields.dedup();
        let by_anchor = Lists::grouped(slots + 1, &anchored);
        Ok(Self { estimates, all, by_slot, by_anchor, anchors, fields, loose })
    }

    /// About what [`Self::at`] takes.
    pub(super) fn work(&self) -> usize {
        8 * (self.fields.len() + self.loose.len())
    }

    /// The largest estimate that applies in a state.
    pub(super) fn at(&self, space: &Space, id: StateId) -> Option<&'a Integer> {
        let anchor = |&field: &usize| self.anchors.get(&(field, space.value(id, field)));
        let lists = self.fields.iter().filter_map(anchor).map(|&slot| self.by_anchor.get(slot));
        let largest = |list: &[usize]| {
            let mut estimates = list.iter().map(|&at| &self.estimates[at]);
            estimates.find(|it| it.within.iter().all(|interval| interval.contains(space, id)))
        };
        lists.chain([&self.loose[..]]).filter_map(largest).map(|it| &it.value).max()
    }

    pub(super) fn check(
        &self,
        net: &Net,
        goal: &[Interval],
        live: &[MoveId],
        costs: &Costs,
        regions: &Regions,
        meter: &mut Meter,
    ) -> Result<EstimateCheck, Stop> {
        let within = |at: usize| self.estimates[at].within.iter().cloned();
        // Where the cost can fall, going on past a goal may pay, so 0 is a claim like any other.
        let can_fall = !costs.levels[0].is_empty();
        for &at in self.all.iter().filter(|&&at| self.estimates[at].value > Integer::ZERO) {
            meter.tick(REGION_WORK * (1 + goal.len()))?;
            if regions.region(within(at).chain(goal.iter().cloned())).is_some() {
                return Ok(EstimateCheck::Unproved { estimate: at, by: None });
            }
        }
        for &id in live {
            meter.tick(net[id].terms.len())?;
            let cost = &costs.prices[costs.class(id)].whole[0];
            // An estimate that a move leaves in force can only be wrong across it if the move pays.
            let changed = net[id].terms.iter().filter(|term| !term.delta.is_zero());
            let affected = changed.flat_map(|term| self.by_slot.get(term.slot.index()));
            let others = if *cost < Integer::ZERO { &self.all[..] } else { &[] };
            for &at in affected.chain(others) {
                meter.tick(REGION_WORK * (1 + net[id].terms.len()))?;
                let rest = &self.estimates[at].value - cost;
                if (can_fall || rest > Integer::ZERO)
                    && let Some(before) = regions.region(within(at).chain(regions::needs(net, id)))
                    && !self.is_upheld(&rest, before, net, id, regions, meter)?
                {
                    return Ok(EstimateCheck::Unproved { estimate: at, by: Some(id) });
                }
            }
        }
        Ok(EstimateCheck::Admissible)
    }

    /// Whether an estimate of at least some value is sure to apply after a move from a region.
    fn is_upheld(
        &self,
        value: &Integer,
        before: Region,
        net: &Net,
        id: MoveId,
        regions: &Regions,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let moved = before.intervals.iter().map(|it| {
            let (Interval { slot, least, most }, delta) =
                (regions.within(&before, it.slot), net[id].delta(it.slot));
            Interval { slot, least: least + &delta, most: most.map(|most| most + delta) }
        });
        let Some(after) = regions.region(moved) else { return Ok(true) };
        let named = after.intervals.iter().map(|it| it.slot.index());
        let lists = named.chain([net.opening.len()]).map(|slot| self.by_anchor.get(slot));
        for list in lists.chain([&self.loose[..]]) {
            for estimate in
                list.iter().map(|&at| &self.estimates[at]).take_while(|it| it.value >= *value)
            {
                meter.tick(REGION_WORK)?;
                let holds = |it: &Interval| it.encloses(&regions.within(&after, it.slot));
                if estimate.within.iter().all(holds) {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
