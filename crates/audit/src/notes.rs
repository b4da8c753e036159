//! Advice that no verdict rests on: fixes, and what stands in the way of a mix.

use multiagent_evidence::Loop;
use multiagent_kernel::{Integer, Quantity, RateId, SlotId};
use multiagent_solve::lp::Ratio;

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

/// A cost that must rise more than this many times is offered only where nothing else would do.
const ABSURD: u8 = 100;

impl LoopNotes {
    /// The fixes that are worth offering. `can_set` says whether the price of a rate is written
    /// where it can be changed alone, which one that follows from another by a markup is not.
    pub fn offered(&self, can_set: impl Fn(RateId) -> bool) -> Vec<&Fix> {
        // A rate that seldom fires, such as the last pull before pity, would need an absurd price.
        let is_sane = |fix: &Fix| fix.from > Integer::ZERO || fix.to >= &fix.from * ABSURD;
        let sane = preferred(self.fixes.iter().collect(), is_sane);
        preferred(sane, |fix| can_set(fix.rate))
    }
}

/// The fixes that pass a test, or all of them if none does.
fn preferred(fixes: Vec<&Fix>, test: impl Fn(&Fix) -> bool) -> Vec<&Fix> {
    let passing: Vec<_> = fixes.iter().copied().filter(|fix| test(fix)).collect();
    if passing.is_empty() { fixes } else { passing }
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

/// A mix of rates that pays in the relaxation.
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
    /// Whether only limits make it end, and all that can be gained is within the allowed gain.
    pub is_allowed: bool,
}
