//! A player who follows plans: it earns by one, fetches a tool, earns by the next, and so on to a goal.
//!
//! A plan says how often each move fires in a period, in the long run and with average luck. A
//! [`Routine`] turns that into an order of work, and an [`Errand`] says how to get one thing. Both are
//! made once for all runs. Their amounts are floats, and only guide: the rules judge each action.

mod chore;
mod clearing;
mod errand;
mod follower;
mod routine;
mod sight;
mod turns;

pub(super) use self::turns::Followers;
use std::collections::BTreeMap;

pub use self::{
    chore::{Amounts, Chore},
    clearing::Clearing,
    errand::{Errand, Line, Want},
    routine::{Plan, Routine, Stores},
};
use self::{follower::Follower, sight::Sight};

/// Amounts and dates that differ by less than this are the same.
const ROUNDING: f64 = 1e-9;

/// All that a follower knows beforehand.
#[derive(Debug)]
pub struct Strategy {
    /// What its periods bring.
    pub footing: Footing,
    /// It goes through these in turn, and stays in the last. There is at least one.
    pub stages: Vec<Stage>,
}

/// A stretch of play in which a follower owns the same tools.
#[derive(Debug)]
pub struct Stage {
    /// It ends when all of these hold.
    pub ends: Vec<Want>,
    /// They come before the routine, and the first before the others.
    pub errands: Vec<Errand>,
    /// What the follower does meanwhile.
    pub routine: Routine,
}

/// What a player lives on. Slots are known by their positions, and durations are in periods.
#[derive(Clone, Debug, Default)]
pub struct Footing {
    /// The cap of each slot, which may be infinite.
    pub caps: Vec<f64>,
    /// The slot that pays for things.
    pub money: Option<usize>,
    /// The slot of the time and the milliseconds of a period, where a period has a length.
    pub clock: Option<(usize, f64)>,
    /// What ends a period, unless the clock does.
    pub rest: Option<Chore>,
    /// The limits that may be in the way of that.
    pub clearings: Vec<Clearing>,
    /// For each place that work keeps, the chores that lead there, with the last legs first.
    pub routes: BTreeMap<usize, Vec<Chore>>,
    /// What the periods bring.
    pub limits: Vec<Limit>,
    /// How much of that the player lets itself use.
    pub rations: Vec<Ration>,
}

/// A good that a period brings, or the clock's time.
#[derive(Clone, Debug)]
pub struct Limit {
    /// Its slot.
    pub slot: usize,
    /// How much a period brings.
    pub supply: f64,
    /// The time between two refills, or 0 if it is the player who asks for them.
    pub renewal: f64,
    /// The most that is not lost in a refill.
    pub lasting: f64,
}

/// The most that a player's own chores may change a slot by in a period.
#[derive(Clone, Debug)]
pub struct Ration {
    /// The slot.
    pub slot: usize,
    /// It is negative for a good that is used up, and positive for a count that fills up.
    pub change: f64,
    /// How much may be saved for a later period, so that the largest chore can be done at all.
    pub saved: f64,
}

impl Footing {
    /// The limit in a slot, if that holds one.
    pub fn limit(&self, slot: usize) -> Option<&Limit> {
        self.limits.iter().find(|limit| limit.slot == slot)
    }

    /// The time in which every limit is refilled, and at least a period.
    pub fn beat(&self) -> f64 {
        self.limits.iter().map(|limit| limit.renewal).fold(1.0, f64::max)
    }

    /// The same as [`Self::clock`], where that counts the periods.
    fn calendar(&self) -> Option<(usize, f64)> {
        self.clock.filter(|_| self.rest.is_none())
    }

    /// The money that it takes to end a period.
    pub fn rent(&self) -> f64 {
        self.rest.as_ref().zip(self.money).map_or(0.0, |(rest, money)| rest.needed(money))
    }

    fn is_rest(&self, chore: &Chore) -> bool {
        self.rest.as_ref().is_some_and(|rest| std::ptr::eq(rest, chore))
    }

    fn is_time(&self, slot: usize) -> bool {
        self.clock.is_some_and(|(time, _)| time == slot)
    }
}
