//! What the rates of many runs took and gave, and the money in each week. No step is kept.

use multiagent_kernel::{Quantity, RateId, SlotId};
use rustc_hash::FxHashMap;

use super::Tally;

/// What counts the date in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calendar {
    /// The milliseconds in the slot of the time.
    Time(SlotId),
    /// The firings of a rate that the clock does not fire.
    Firings(RateId),
}

/// Which flows to keep.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The slot to follow from week to week.
    pub money: Option<SlotId>,
    /// What counts the date, and how much of that is a week. With none, a run is one week. Where
    /// anything can fall due, it must be the time.
    pub weeks: Option<(Calendar, Quantity)>,
    /// The date that runs are played to. A step that takes a run past it begins no new week.
    pub end: Option<Quantity>,
}

impl Survey {
    /// The most weeks that are kept apart. The last of them holds all that comes later.
    pub const WEEKS: usize = 520;
}

/// What left a slot, and what entered it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    /// What was taken.
    pub taken: Quantity,
    /// What was given.
    pub given: Quantity,
}

/// The flows of some runs, added up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flows {
    /// How often each rate fired, those of the clock too.
    pub firings: FxHashMap<RateId, u64>,
    /// What each rate did to each declared slot. Goods count once they are on their way.
    pub goods: FxHashMap<(RateId, SlotId), Flow>,
    /// The money, up to the last week of the longest run.
    pub weeks: Vec<Week>,
}

/// The money of some runs in one week. What falls due at the very end of a week belongs to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Week {
    /// What each rate did to it. Money counts when it arrives.
    pub sources: FxHashMap<RateId, Flow>,
    /// What the runs that go on into the next week hold at the end of this one.
    pub held: Tally,
    /// What those that end in this week close with.
    pub closed: Tally,
}

impl Flow {
    /// Adds another.
    pub fn merge(&mut self, other: &Self) {
        self.taken += &other.taken;
        self.given += &other.given;
    }
}

impl Flows {
    /// Adds other runs of the same survey.
    pub fn merge(&mut self, other: &Self) {
        for (rate, firings) in &other.firings {
            *self.firings.entry(*rate).or_default() += firings;
        }
        for (place, flow) in &other.goods {
            self.goods.entry(*place).or_default().merge(flow);
        }
        self.weeks.resize(self.weeks.len().max(other.weeks.len()), Week::default());
        for (own, more) in self.weeks.iter_mut().zip(&other.weeks) {
            for (rate, flow) in &more.sources {
                own.sources.entry(*rate).or_default().merge(flow);
            }
            own.held.merge(&more.held);
            own.closed.merge(&more.closed);
        }
    }

    /// How many values and sources its weeks hold.
    pub(super) fn entries(&self) -> usize {
        let of = |it: &Week| it.sources.len() + it.held.values.len() + it.closed.values.len();
        self.weeks.iter().map(of).sum()
    }
}
