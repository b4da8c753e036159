//! Advice that no verdict rests on: fixes, and what stands in the way of a mix.

use std::collections::BTreeSet;

use multiagent_evidence::{Ask, Loop, Query};
use multiagent_kernel::{Integer, Quantity, RateId, SlotId};
use multiagent_solve::lp::Ratio;

use crate::{Pace, play::Counts, scope::magnitude};

/// Advice on one loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopNotes {
    /// A short hash of the names of its rates, which does not change with their prices.
    pub id: String,
    /// The rate that brings in most.
    pub payer: RateId,
    /// The rate that is taken to be at fault, which was set aside to look for the next loop.
    pub cause: RateId,
    /// Other rates that pay because of that one.
    pub also_pays: BTreeSet<RateId>,
    /// The least that the target must hold for a pass to start.
    pub capital: Integer,
    /// The most that its rates gain together, in any proportions, for one firing of the payer.
    pub margin: Ratio,
    /// Changes, any one of which ends every loop with its cause, once the report is
    /// [advised](crate::Report::advise). The first is the one that a mend makes.
    pub fixes: Vec<Fix>,
    /// Where it gains more the more a slot holds, that slot and the least at which it gains at all.
    pub compounds: Option<(SlotId, Integer)>,
    /// How often a pass fires each move, with each draw as its average.
    pub(crate) counts: Counts,
}

impl LoopNotes {
    /// Whether it was found by trials on the kernel, so that no moves stand for it.
    pub fn varies(&self) -> bool {
        self.counts.is_empty()
    }
}

/// A change of how much of a slot one rate gives or takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The rate.
    pub rate: RateId,
    /// The slot.
    pub slot: SlotId,
    /// What one firing adds to it now. It is negative for a cost.
    pub from: Integer,
    /// The most that it may add. It has the opposite sign only where the rate also takes some.
    pub to: Integer,
    /// Other changes, without which this one ends nothing.
    pub with: Vec<Fix>,
}

impl Fix {
    /// By what share of itself the amount changes.
    pub(crate) fn share(&self) -> Ratio {
        Ratio::from(&self.from - &self.to) / magnitude(&self.from).max(Integer::ONE)
    }
}

/// A mix of rates that pays in the relaxation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unplayed {
    /// How often each rate fires in one pass.
    pub mix: Vec<(RateId, Quantity)>,
    /// What a pass would gain.
    pub gain: Integer,
    /// What it needs and the opening state lacks. It is empty where the trouble is the order.
    pub lacks: Vec<Lack>,
    /// Whether it pays only by the extremes of some formulas, so that its counts and gain say nothing.
    pub varies: bool,
}

/// A balance that is in the way.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lack {
    /// The slot.
    pub slot: SlotId,
    /// The nearest balance that would do.
    pub needed: Integer,
    /// Its opening balance.
    pub held: Integer,
}

/// A loop in a report.
#[derive(Clone, Debug)]
pub struct Listed {
    /// What it raises.
    pub target: SlotId,
    /// What the kernel has replayed.
    pub found: Loop,
    /// Its payer and its fixes.
    pub notes: LoopNotes,
    /// Whether no verdict speaks of it.
    pub is_further: bool,
    /// Whether the baseline accepts it.
    pub is_accepted: bool,
    /// Whether only limits make it end, and all that can be gained is within what is allowed.
    pub is_allowed: bool,
    /// How fast it gains, where time holds it back.
    pub pace: Option<Pace>,
    /// The other loops with its cause, once the report is [folded](crate::Report::fold).
    pub folded: Vec<Listed>,
    /// The kind of loop that was asked for.
    pub(crate) ask: Ask,
}

impl Listed {
    /// This loop, and then those that are folded into it.
    pub fn with_folded(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.folded)
    }

    pub(crate) fn query(&self) -> Query {
        Query { ask: self.ask, target: self.target }
    }
}
