//! What valid evidence proves of the loops that no verdict speaks of.

use multiagent_claims::{self as claims, Held};
use serde::Serialize;

use super::claim::subject;
use crate::{Good, LoopClaim, Model};

/// The loops that are out of reach, limited, bought or on another target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InquiryClaim {
    only: Option<String>,
    closed: bool,
    loops: Vec<FurtherLoop>,
    complete: bool,
    accepted_payers: Vec<String>,
}

impl InquiryClaim {
    pub(super) fn of(model: &Model, claim: &claims::InquiryClaim) -> Self {
        Self {
            only: claim.only.as_ref().map(|slot| subject(model, slot).0),
            closed: claim.closed,
            loops: claim.loops.iter().map(|found| FurtherLoop::of(model, found)).collect(),
            complete: claim.complete,
            accepted_payers: claim.accepted_payers().into_iter().map(str::to_owned).collect(),
        }
    }

    /// The one target that it speaks of, unless it speaks of all.
    pub fn only(&self) -> Option<&str> {
        self.only.as_deref()
    }

    /// Whether it takes the start to be all there is.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// The loops.
    pub fn loops(&self) -> &[FurtherLoop] {
        &self.loops
    }

    /// Whether, with every listed loop mended, no other of any kind is left.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The payers of the loops that a baseline accepted. No way to them pays more than those do.
    pub fn accepted_payers(&self) -> &[String] {
        &self.accepted_payers
    }
}

/// A loop that replays, from a start with more in it or by using up some limits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FurtherLoop {
    target: String,
    decimals: u32,
    needs: Vec<Good>,
    limited_by: Vec<Good>,
    #[serde(flatten)]
    trace: LoopClaim,
}

impl FurtherLoop {
    fn of(model: &Model, found: &claims::FurtherLoop) -> Self {
        let good = |Held { slot, amount }: &Held| {
            let slot = model.checked().slot_named(slot).expect("the claim has been verified");
            Good::new(model, slot, amount.0.clone())
        };
        let (target, decimals) = subject(model, &found.target);
        Self {
            target,
            decimals,
            needs: found.needs.iter().map(good).collect(),
            limited_by: found.limited_by.iter().map(good).collect(),
            trace: LoopClaim::of(&found.trace),
        }
    }

    /// What it raises: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// What is added to the start.
    pub fn needs(&self) -> &[Good] {
        &self.needs
    }

    /// What one pass uses up.
    pub fn limited_by(&self) -> &[Good] {
        &self.limited_by
    }

    /// What it gains, and whether it is certain to repeat forever.
    pub fn trace(&self) -> &LoopClaim {
        &self.trace
    }
}
