//! The audit: find the loops that make a target from nothing, or prove that there are none.
//!
//! Everything here only proposes. What is said in the end comes from [`Findings`], which checks
//! each proposal as it is added.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

mod report;

use multiagent_evidence::{Findings, Flaw, Model, Review};
use multiagent_kernel::{Budget, Integer, SlotId};

pub use report::{Audit, Fix, Lack, LoopNotes, Unplayed, Warning};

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
pub fn audit<'a>(model: &'a Model, request: &Request, _: &Budget) -> Result<Audit<'a>, Flaw> {
    let findings = Findings::new(model, request.review, request.target)?;
    Ok(Audit { findings, stop: None, notes: vec![], unplayed: vec![], warnings: vec![] })
}
