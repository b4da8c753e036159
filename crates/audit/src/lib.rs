//! The audit: find the loops that make a target from nothing, or prove that there are none.
//!
//! Everything here only proposes. What is said in the end comes from [`Findings`], which checks
//! each proposal as it is added.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

mod advice;
mod atlas;
mod blind;
mod buyer;
mod chance;
mod costs;
mod exhaust;
mod harvest;
mod hunt;
mod inquest;
mod ladder;
mod levels;
mod mix;
mod order;
mod play;
mod program;
mod ranges;
mod report;
mod scope;
mod setup;
mod survey;
mod weightings;

use std::collections::BTreeSet;

use multiagent_evidence::{CheckedModel, Exemptions, Findings, Flaw, Review, Verdict};
use multiagent_kernel::{Budget, Integer, SlotId};
pub use multiagent_solve::lp::Ratio;

use crate::{chance::Means, hunt::Hunt, ladder::Ladder, scope::Scope};
pub use crate::{
    inquest::{Accepts, Brief, Inquest, inquire},
    report::{Audit, Fix, Lack, LoopNotes, Unplayed},
    survey::{Sorting, sort_slots},
};

/// How many mixes that could not be played are reported.
const UNPLAYED: usize = 10;

/// What to audit a model for.
#[derive(Clone, Debug)]
pub struct Request {
    /// The slot that should not grow from nothing.
    pub target: SlotId,
    /// Whether someone vouches for the model.
    pub review: Review,
    /// The gain that is allowed. The audit works on until it knows whether more can be had.
    pub max_gain: Option<Integer>,
}

/// Climbs the ladder until a rung decides the verdict.
pub fn audit<'a>(
    model: &'a CheckedModel,
    request: &Request,
    budget: &Budget,
) -> Result<Audit<'a>, Flaw> {
    let findings = Findings::new(model, request.review, request.target)?;
    let (stop, notes, unplayed, unobtainable, lassos) = Default::default();
    let mut audit = Audit { findings, stop, notes, unplayed, unobtainable, lassos };
    let scope = match Scope::new(model, model.net()?, request.target, &BTreeSet::new(), budget) {
        Ok(scope) => scope,
        Err(stop) => return Ok(Audit { stop: Some(stop), ..audit }),
    };
    let (findings, max_gain) = (&mut audit.findings, request.max_gain.as_ref());
    let means = Means::of(scope.net);
    let hunt = Hunt::new(scope.net, &[], Exemptions::default());
    let mut ladder = Ladder { scope, means: means.as_ref(), hunt, findings, max_gain };
    let stop = ladder.climb().err();

    let Ladder { scope, hunt, .. } = ladder;
    let proved = matches!(audit.findings.verdict(), Verdict::Bounded | Verdict::Fair);
    audit.stop = stop.filter(|_| !proved);
    audit.notes = hunt.notes;
    if proved && audit.notes.is_empty() {
        audit.unobtainable = blind::unobtainable(&scope);
    }
    let lassos = hunt.setups.into_iter().zip(hunt.pumps);
    audit.lassos = lassos.map(|(setup, pump)| [setup, pump.plays]).collect();
    if !proved && !audit.findings.is_complete() {
        let scope = means.as_ref().map(|means| scope.averaged(means)).unwrap_or(scope);
        let mixes = hunt.unplayed.iter().take(UNPLAYED);
        let unplayed =
            mixes.map(|(counts, order)| advice::unplayed(&scope, counts, order.as_ref()));
        audit.unplayed = unplayed.collect();
    }
    Ok(audit)
}
