//! What valid evidence proves of the loops that no verdict speaks of.

use multiagent_claims::{self as claims, Held};
use serde::Serialize;

use super::claim::{LoopClaim, subject};
use crate::{Good, Model};

/// The loops that are out of reach, limited, bought or on another target.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct InquiryClaim {
    /// The one target that it speaks of, unless it speaks of all.
    pub(crate) only: Option<String>,
    /// Whether it takes the start to be all there is.
    pub(crate) closed: bool,
    pub(crate) loops: Vec<FurtherLoop>,
    /// Whether, with every listed loop mended, no other of any kind is left.
    pub(crate) complete: bool,
    /// The payers of the loops that a baseline accepted. No way to them pays more than those do.
    pub(crate) accepted_payers: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) allow: Vec<AllowClaim>,
}

/// What is shown of one `allow`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct AllowClaim {
    pub(crate) target: String,
    /// Whether no play earns more, unless neither was shown.
    pub(crate) kept: Option<bool>,
}

impl InquiryClaim {
    pub(super) fn of(model: &Model, claim: &claims::InquiryClaim) -> Self {
        let allow = claim.allow.iter().map(|it| AllowClaim {
            target: subject(model, &it.target).0,
            kept: it.kept.then_some(true).or(it.excess.as_ref().map(|_| false)),
        });
        Self {
            allow: allow.collect(),
            only: claim.only.as_ref().map(|slot| subject(model, slot).0),
            closed: claim.closed,
            loops: claim.loops.iter().map(|found| FurtherLoop::of(model, found)).collect(),
            complete: claim.complete,
            accepted_payers: claim.accepted_payers().into_iter().map(str::to_owned).collect(),
        }
    }
}

/// A loop that replays, from a start with more in it or by using up some limits.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FurtherLoop {
    /// What it raises: an asset of the player's, or `account.asset`.
    pub(crate) target: String,
    /// The decimal places of the target's major unit.
    pub(crate) decimals: u32,
    /// What is added to the start.
    pub(crate) needs: Vec<Good>,
    pub(crate) limited_by: Vec<Good>,
    /// What it gains, and whether it is certain to repeat forever.
    #[serde(flatten)]
    pub(crate) trace: LoopClaim,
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
            trace: LoopClaim::of(model, &found.trace),
        }
    }
}
