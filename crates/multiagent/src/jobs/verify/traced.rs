//! What valid evidence of one play proves.

use multiagent_claims as claims;
use multiagent_evidence as evidence;
use serde::Serialize;

use crate::{Amount, Good, Model};

/// Steps that can be played from the opening state, with every draw as a seed gives it. It says
/// nothing of how they or the seed were chosen.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TraceClaim {
    pub(crate) seed: Amount,
    pub(crate) firings: Amount,
    /// All that is held at the end.
    pub(crate) balances: Vec<Good>,
}

impl TraceClaim {
    pub(super) fn of(model: &Model, claim: claims::TraceClaim) -> Self {
        let good = |(name, held): (String, evidence::Digits<_>)| {
            let slot = model.checked().slot_named(&name).expect("the claim has been verified");
            Good::new(model, slot, held.0)
        };
        let balances = claim.closing.into_iter().map(good).collect();
        Self { seed: Amount::of(claim.seed.0), firings: Amount::of(claim.firings.0), balances }
    }
}
