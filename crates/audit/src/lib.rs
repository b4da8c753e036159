//! The audit: find the loops that make something from nothing, or prove that there are none.
//!
//! [`audit`] is the whole of it. For each target it climbs the [ladder](audit_target) to a verdict,
//! and then it [looks](inquire) for the loops that no verdict speaks of. [`mend`] ends them.
//!
//! Everything here works on ids, and only proposes. What is said in the end comes from the crate
//! `evidence`, which checks each proposal as it is added.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

mod advice;
pub mod balance;
mod baseline;
mod best_plan;
mod buyer;
mod causes;
mod effort;
mod exhaust;
mod fixes;
mod further;
mod growth;
mod ladder;
mod levels;
mod listing;
mod loops;
mod market;
mod means;
mod mend;
mod mix;
mod nearby;
mod notes;
mod order;
mod pace;
mod play;
mod program;
mod ranges;
mod report;
mod scope;
mod setup;
mod survey;
mod trials;
mod weightings;

pub use multiagent_solve::lp::Ratio;

pub use crate::{
    baseline::{Accepted, Baseline, Terms},
    fixes::CanSet,
    further::{Accepts, Brief, Further, inquire},
    ladder::{Question, TargetAudit, audit_target},
    mend::{Mend, PriceChange, mend},
    notes::{Fix, Lack, Listed, LoopNotes, Unplayed},
    pace::{Pace, Pacer},
    report::{Allowance, Conclusion, Report, Request, Targets, audit},
};
