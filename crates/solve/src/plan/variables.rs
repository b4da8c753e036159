//! The fields of a state as variables with few values.
//!
//! A shared field keeps its codes. A slot with a field of its own keeps its balances up to the
//! highest small one that anything asks about, and that top value also stands for all above it.

use std::ops::Range;

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop, Term};

use super::regions::Regions;
use crate::{
    Interval,
    engine::{Home, Lists, Meter, Survey},
};

/// The highest top value of a slot with a field of its own.
const HIGHEST_TOP: u32 = 4096;

/// A variable for each field.
pub(super) struct Variables<'a> {
    net: &'a Net,
    homes: &'a [Home],
    regions: &'a Regions<'a>,
    /// The slots of each, in the order of their codes.
    slots: Lists<SlotId>,
    pub(super) tops: Vec<u32>,
    /// The live moves that change each, in order.
    pub(super) movers: Lists<MoveId>,
    /// Those that the goal names, the largest first.
    pub(super) wanted: Vec<usize>,
}

/// What a move may do to a variable.
pub(super) struct Step {
    /// The values that it shifts by a fixed amount, up to the top.
    exact: Range<u32>,
    shift: i64,
    top: u32,
    /// The values that it may turn the top one into.
    spill: Range<u32>,
}

impl Step {
    /// Every value before with every value after.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        let shifted = |from| (i64::from(from) + self.shift).min(self.top.into()) as u32;
        let exact = self.exact.clone().map(move |from| (from, shifted(from)));
        exact.chain(self.spill.clone().map(|to| (self.top, to)))
    }

    pub(super) fn count(&self) -> usize {
        self.exact.len() + self.spill.len()
    }
}

impl<'a> Variables<'a> {
    pub(super) fn new(
        net: &'a Net,
        survey: &'a Survey,
        goal: &[Interval],
        regions: &'a Regions<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let homes = &survey.homes[..];
        let slots = slots_by_field(survey);
        let mut tops: Vec<_> =
            (0..slots.keys()).map(|field| slots.get(field).len() as u32).collect();
        let mut ask = |slot: SlotId, least: &Integer, most: Option<&Integer>| {
            if let Home::Own { field } = homes[slot.index()] {
                let bounds = [Some(least.clone()), most.map(|most| most + 1)];
                let small = bounds.iter().flatten().filter_map(|it| u32::try_from(it).ok());
                tops[field] = small.filter(|&it| it <= HIGHEST_TOP).fold(tops[field], u32::max);
            }
        };
        net.slot_ids().for_each(|slot| ask(slot, &net.opening[slot.index()], None));
        goal.iter().for_each(|it| ask(it.slot, &it.least, it.most.as_ref()));
        let mut movers = Vec::new();
        for &id in &survey.live {
            meter.tick(4 * net[id].terms.len())?;
            let first = movers.len();
            for term in &net[id].terms {
                ask(term.slot, &term.least, term.most.as_ref());
                let field = homes[term.slot.index()].field().filter(|_| !term.delta.is_zero());
                let is_new = |field: &usize| movers[first..].last() != Some(&(*field, id));
                movers.extend(field.filter(is_new).map(|field| (field, id)));
            }
        }
        let movers = Lists::grouped(tops.len(), &movers);
        for (field, top) in tops.iter_mut().enumerate() {
            if let [slot] = slots.get(field)
                && let Some(Ok(most @ ..=HIGHEST_TOP)) =
                    regions.anywhere(*slot).most.map(u32::try_from)
            {
                *top = most.max(1);
            }
        }
        let mut wanted: Vec<_> =
            goal.iter().filter_map(|it| homes[it.slot.index()].field()).collect();
        wanted.sort_unstable_by_key(|&field| (u32::MAX - tops[field], field));
        wanted.dedup();
        Ok(Self { net, homes, regions, slots, tops, movers, wanted })
    }

    /// The slots of a variable.
    pub(super) fn slots(&self, field: usize) -> &[SlotId] {
        self.slots.get(field)
    }

    /// The variables that a move reads or changes.
    pub(super) fn of(&self, id: MoveId) -> impl Iterator<Item = usize> {
        self.net[id].terms.iter().filter_map(|term| self.homes[term.slot.index()].field())
    }

    /// Whether each value of a variable may be that of a goal.
    pub(super) fn goals(&self, field: usize) -> Vec<bool> {
        let top = self.tops[field];
        if let [slot] = self.slots(field) {
            let allowed = self.regions.at_goal(*slot);
            let admits = |value: u32| {
                let least = if value == top { allowed.least.clone() } else { Integer::ZERO };
                allowed.admits(&least.max(value.into()))
            };
            return (0..=top).map(admits).collect();
        }
        let (mut goals, mut needed) = (vec![true], None);
        for &slot in self.slots(field) {
            let allowed = self.regions.at_goal(slot);
            needed = needed.or(allowed.least.is_one().then_some(goals.len()));
            goals.push(allowed.admits(&Integer::ONE));
        }
        let codes = goals.into_iter().enumerate();
        codes.map(|(code, is_goal)| is_goal && needed.is_none_or(|it| it == code)).collect()
    }

    pub(super) fn step(&self, id: MoveId, field: usize) -> Step {
        let top = self.tops[field];
        let (mut from, mut shift) = (None, 0);
        for term in &self.net[id].terms {
            match self.homes[term.slot.index()] {
                Home::Own { field: own } if own == field => return self.own_step(term, top),
                Home::Shared { field: shared, code } if shared == field => {
                    from = from.or(term.least.is_one().then_some(code as u32));
                    shift += clamped(&term.delta) * code.cast_signed();
                }
                _ => {}
            }
        }
        // A move that gives the field a token without needing one there finds it empty.
        let exact = from.or((shift > 0).then_some(0)).map_or(0..top + 1, |from| from..from + 1);
        Step { exact, shift, top, spill: 0..0 }
    }

    fn own_step(&self, term: &Term, top: u32) -> Step {
        let value = |balance: &Integer| clamped(balance).clamp(0, top.into()) as u32;
        let most = self.regions.anywhere(term.slot).most.into_iter().chain(term.most.clone()).min();
        let exact = value(&term.least)..most.as_ref().map_or(top, |most| value(&(most + 1)));
        let least = term.least.clone().max(top.into());
        let spill = match most {
            Some(most) if most < least => 0..0,
            _ => {
                let highest = most.map_or(top, |most| value(&(most + &term.delta)));
                value(&(least + &term.delta))..highest + 1
            }
        };
        Step { exact, shift: clamped(&term.delta), top, spill }
    }
}

/// The most states that the fields can make.
pub(super) fn most_states(survey: &Survey, regions: &Regions) -> u64 {
    let slots = slots_by_field(survey);
    let values = |field| match slots.get(field) {
        [slot] => regions.anywhere(*slot).most.and_then(|most| (most + 1u8).try_into().ok()),
        shared => Some(shared.len() as u64 + 1),
    };
    (0..slots.keys()).map(|field| values(field).unwrap_or(u64::MAX)).fold(1, u64::saturating_mul)
}

fn slots_by_field(survey: &Survey) -> Lists<SlotId> {
    let homes = survey.homes.iter().enumerate();
    let mut slots: Vec<_> =
        homes.filter_map(|(at, it)| Some((it.field()?, SlotId::new(at)))).collect();
    slots.sort_by_cached_key(|(_, slot)| match survey.homes[slot.index()] {
        Home::Shared { code, .. } => code,
        Home::Constant | Home::Own { .. } => 0,
    });
    Lists::grouped(slots.iter().map(|it| it.0 + 1).max().unwrap_or(0), &slots)
}

/// An amount, or one of the same sign that is also far beyond any value.
fn clamped(amount: &Integer) -> i64 {
    i32::try_from(amount)
        .unwrap_or(if *amount < Integer::ZERO { i32::MIN } else { i32::MAX })
        .into()
}
