//! What valid evidence of an exploration proves.

use multiagent_claims::{self as claims, Extent};
use multiagent_formats::write;
use serde::Serialize;

use crate::{Coverage, Model};

/// The result of an exploration.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ExploreClaim {
    /// Which states it speaks of. A stopped exploration proves nothing.
    #[serde(rename = "extent")]
    pub(crate) coverage: Coverage,
    /// The condition, which is false at the end of the trace or true in every state covered.
    pub(crate) always: Option<String>,
    /// The most single firings, if that was given.
    pub(crate) depth: Option<u64>,
    /// The states that the verifier has counted again.
    pub(crate) states: Option<u64>,
    /// The single firings that those states allow.
    pub(crate) edges: Option<u64>,
    /// Whether some reachable state allows no firing, where that is proved either way.
    pub(crate) deadlock: Option<bool>,
}

impl ExploreClaim {
    pub(super) fn of(model: &Model, claim: &claims::ExploreClaim) -> Self {
        let (model, coverage) = (model.checked(), Coverage::of(claim.outcome));
        let always = claim.always.as_ref().map(|always| {
            let always = always.rename(&|name| model.slot_named(name).ok_or(()));
            write::condition(model, &always.expect("the claim has been verified"))
        });
        let census = match claim.outcome {
            Extent::Complete(census) | Extent::Depth(census) => Some(census),
            Extent::Broken | Extent::Stopped => None,
        };
        Self {
            coverage,
            always,
            depth: claim.depth,
            states: census.map(|it| it.states),
            edges: census.map(|it| it.edges),
            deadlock: census
                .map(|it| it.deadlock)
                .filter(|&it| it || coverage == Coverage::Complete),
        }
    }
}
