//! Dead content: what no play can get, what nothing uses, and what is never worth making.
//!
//! Each is read off the rates in a few passes, with no linear program, and holds whatever time and
//! energy are worth. Where a formula leaves something in doubt, it is taken to be alive.

mod firings;
mod unobtainable;
mod unused;
mod useless;
mod worths;

use std::collections::BTreeSet;

use multiagent_evidence::{CheckedModel, Premises};
use multiagent_kernel::{RateId, SlotId};
use tracing::info_span;

use self::firings::Game;
pub use self::{
    unobtainable::{Gap, Unobtainable},
    unused::{Unused, Waste},
    useless::Useless,
};

/// The dead content of a model. Every good in it is the player's, and none is a set.
#[derive(Clone, Debug, Default)]
pub struct DeadContent {
    /// The root causes of all that cannot be had.
    pub unobtainable: Vec<Unobtainable>,
    /// The goods that nothing uses or buys.
    pub useless: Vec<Useless>,
    /// The recipes that no best plan has.
    pub unused: Vec<Unused>,
}

/// What the player is after.
#[derive(Clone, Debug)]
pub struct Aims {
    /// What worths are counted in. The player is taken to have some.
    pub target: SlotId,
    /// The slots that a goal, a cost or a reward names, which count for their own sake.
    pub prized: BTreeSet<SlotId>,
    /// A rate that fires whether or not it pays, as those of the clock do.
    pub period: Option<RateId>,
}

impl DeadContent {
    /// The model must have a [net to audit](CheckedModel::audited), which limits its bindings.
    pub fn of(model: &CheckedModel, premises: &Premises, aims: &Aims) -> Self {
        let _span = info_span!("dead content").entered();
        let game = Game::new(model, premises, aims);
        let (unobtainable, can_fire) = unobtainable::find(&game);
        let (useless, is_sink) = useless::find(&game);
        let unused = unused::find(&game, &can_fire, &useless, &is_sink);
        Self { unobtainable, useless, unused }
    }
}
