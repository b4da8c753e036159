//! What an audit gives back: checked findings, and advice that no verdict rests on.

use multiagent_evidence::Findings;
use multiagent_kernel::{Integer, Quantity, RateId, SlotId, Stop};
use multiagent_solve::lp::Ratio;

use crate::play::Play;

/// The result of an audit.
#[derive(Debug)]
pub struct Audit<'a> {
    /// The verdict, the loops, the bound and the best plan.
    pub findings: Findings<'a>,
    /// The limit that ended the run. With one, the verdict is `unbounded` or `unknown`.
    pub stop: Option<Stop>,
    /// Advice on each loop of the findings, in the same order.
    pub notes: Vec<LoopNotes>,
    /// Mixes of rates that pay on paper, but that no way was found to play.
    pub unplayed: Vec<Unplayed>,
    /// Where no loop pays, the slots that some rates need and that nothing fills.
    pub unobtainable: Vec<SlotId>,
    /// The set-up and the pass of each loop.
    pub(crate) lassos: Vec<[Vec<Play>; 2]>,
}

/// Advice on one loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopNotes {
    /// A short hash of the names of its rates, which does not change with their prices.
    pub id: String,
    /// The rate that pays at a profit, which was set aside to look for the next loop.
    pub payer: RateId,
    /// The least that the target must hold for a pass to start.
    pub capital: Integer,
    /// The most that its rates gain together, in any proportions, for one firing of the payer.
    pub margin: Ratio,
    /// Changes of one price, any one of which ends the profit of this loop. The payer's is first,
    /// and then the smallest.
    pub fixes: Vec<Fix>,
}

/// A change of how much of the target one rate gives or takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The rate.
    pub rate: RateId,
    /// What one firing adds to the target now. It is negative for a cost.
    pub from: Integer,
    /// The most that it may add. It never has the opposite sign.
    pub to: Integer,
}

/// A mix of rates that pays on paper.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unplayed {
    /// How often each rate fires in one pass.
    pub mix: Vec<(RateId, Quantity)>,
    /// What a pass would gain.
    pub gain: Integer,
    /// What it needs and the opening state lacks. It is empty where the trouble is the order.
    pub lacks: Vec<Lack>,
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
