//! How to get something once, such as a tool or a goal: a bill of materials, with a way to each.

use super::{Amounts, Chore};

/// The most cases of a way that a bill follows one after another, as those of levels are.
const RUNGS: usize = 1_000;

/// A bound that a balance is to get within.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    /// Its slot.
    pub slot: usize,
    /// The bound.
    pub amount: f64,
    /// Whether the balance is to fall to it, as a debt does.
    pub is_ceiling: bool,
}

impl Want {
    /// At least so much in a slot.
    pub fn at_least(slot: usize, amount: f64) -> Self {
        Self { slot, amount, is_ceiling: false }
    }

    /// How far a balance is from it. That is 0 or less where it holds.
    pub fn distance(&self, held: f64) -> f64 {
        (self.amount - held) * self.direction()
    }

    /// Whether the balance is to rise or to fall, as 1 or -1.
    pub fn direction(&self) -> f64 {
        if self.is_ceiling { -1.0 } else { 1.0 }
    }
}

/// One good of an errand.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// What is wanted of it in the end, besides what the lines before it use.
    pub want: Want,
    /// The chores that get it. The first whose guards hold is taken, or else the first of all.
    pub ways: Vec<Chore>,
    /// How much may still be missing when the errand starts, if it has no way.
    pub awaited: f64,
}

/// A good comes after all that is made of it. The errand starts once each good with no way is at hand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Errand(pub Vec<Line>);

/// What the earlier lines of an errand ask of a slot.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    used: f64,
    kept: f64,
}

impl Line {
    pub(super) fn wanted(&self, demand: Demand) -> Want {
        match self.want.is_ceiling {
            true => self.want,
            false => {
                Want::at_least(self.want.slot, demand.used + demand.kept.max(self.want.amount))
            }
        }
    }

    /// The way to take, and how often that can be done towards what is missing.
    pub(super) fn way(&self, missing: f64, held: impl Fn(usize) -> f64) -> Option<(&Chore, f64)> {
        let (slot, mut ways) = (self.want.slot, self.ways.iter());
        let applies = |way: &&Chore| {
            let is_within =
                |&(at, most): &(usize, f64)| (way.needed(at)..=most).contains(&held(at));
            way.most.iter().all(is_within) && held(slot) >= way.needed(slot)
        };
        let way = if self.ways.len() > 1 { ways.find(applies) } else { None };
        let way = way.or(self.ways.first())?;
        let each = way.added(slot).abs();
        let room =
            if self.want.is_ceiling { f64::INFINITY } else { way.allowed(slot) - held(slot) };
        Some((way, (missing / each).ceil().min((room / each).floor() + 1.0).max(1.0)))
    }

    /// Adds what so many firings of a way ask of the later lines.
    pub(super) fn pass_on(&self, way: &Chore, times: f64, demands: &mut [Demand]) {
        for (slot, used) in way.inputs().filter(|(slot, _)| *slot != self.want.slot) {
            demands[slot].used += used * times;
        }
        for &(slot, least) in way.least.iter().filter(|(slot, _)| *slot != self.want.slot) {
            demands[slot].kept = demands[slot].kept.max(least + way.added(slot).min(0.0));
        }
    }
}

impl Errand {
    /// How much of each of its goods it takes in all, from some balances.
    pub fn bill(&self, held: &[f64]) -> Amounts {
        let mut demands = vec![Demand::default(); held.len()];
        let of_line = |line: &Line| {
            let (slot, want) = (line.want.slot, line.wanted(demands[line.want.slot]));
            let mut reached = held[slot];
            for _ in 0..RUNGS {
                let (missing, now) =
                    (want.distance(reached), |at| if at == slot { reached } else { held[at] });
                let Some((way, times)) = line.way(missing, now).filter(|_| missing > 0.0) else {
                    break;
                };
                line.pass_on(way, times, &mut demands);
                reached += way.added(slot) * times;
            }
            (slot, if want.is_ceiling { 0.0 } else { want.amount })
        };
        self.0.iter().map(of_line).collect()
    }
}
