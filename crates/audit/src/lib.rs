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
mod known;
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

use multiagent_evidence::{Findings, Flaw, Model, Review, Verdict};
use multiagent_kernel::{Budget, Integer, SlotId};

use crate::{chance::Means, hunt::Hunt, ladder::Ladder, scope::Scope};
pub use crate::{
    known::{BreakEven, break_evens},
    report::{Audit, Fix, Lack, LoopNotes, Unplayed, Warning},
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
pub fn audit<'a>(model: &'a Model, request: &Request, budget: &Budget) -> Result<Audit<'a>, Flaw> {
    climb(model, request, None, budget)
}

/// Looks for loops, and for no tight bound, in a model that starts with the rates of one that was
/// audited before, each with the same effects. The loops of that audit may pay for set-ups.
pub fn audit_after<'a>(
    earlier: &Audit,
    model: &'a Model,
    request: &Request,
    budget: &Budget,
) -> Result<Audit<'a>, Flaw> {
    climb(model, request, Some(earlier), budget)
}

fn climb<'a>(
    model: &'a Model,
    request: &Request,
    earlier: Option<&Audit>,
    budget: &Budget,
) -> Result<Audit<'a>, Flaw> {
    let findings = Findings::new(model, request.review, request.target)?;
    let (stop, notes, unplayed, warnings, unobtainable, lassos) = Default::default();
    let mut audit = Audit { findings, stop, notes, unplayed, warnings, unobtainable, lassos };
    let scope = match Scope::new(model, model.net()?, request.target, &BTreeSet::new(), budget) {
        Ok(scope) => scope,
        Err(stop) => return Ok(Audit { stop: Some(stop), ..audit }),
    };
    let (findings, max_gain) = (&mut audit.findings, request.max_gain.as_ref());
    let means = Means::of(scope.net);
    let hunt = Hunt::with_pumps(scope.net, earlier.map_or(&[], |it| &it.lassos));
    let loops_only = earlier.is_some();
    let mut ladder = Ladder { scope, means: means.as_ref(), hunt, findings, max_gain, loops_only };
    let stop = ladder.climb().err();

    let Ladder { scope, hunt, .. } = ladder;
    let proved = matches!(audit.findings.verdict(), Verdict::Bounded | Verdict::Fair);
    audit.stop = stop.filter(|_| !proved);
    audit.notes = hunt.notes;
    audit.warnings = advice::warnings(&scope);
    if proved && audit.notes.is_empty() && !loops_only {
        audit.unobtainable = blind::unobtainable(&scope);
        audit.warnings.extend(blind::unaffordable(&scope, hunt.sharp).unwrap_or_default());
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
