//! What a finding is bound to, and how it is checked.
//!
//! A [`Model`] is a checked [`Document`] with a version. Solvers hand over witnesses, such as a
//! [`Lasso`] or a [`Proof`], and [`Findings`] works out what they show, knowing no solver.
//! [`Evidence`] is the same in a file, which anyone can verify.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod canonical;
mod ceilings;
mod clearance;
pub mod document;
mod ending;
mod exhaustion;
mod exploration;
mod fault;
mod file;
mod findings;
mod formula;
mod history;
mod inquiry;
mod json;
mod loops;
mod lower;
mod model;
mod names;
mod pack;
mod play;
mod players;
mod policies;
mod prices;
mod proof;
mod rates;
mod rejection;
mod solution;
mod strategy;

pub use ceilings::{Ceilings, Range, Reach};
pub use clearance::Clearance;
pub use document::Document;
pub use exploration::{Census, ExploreFindings, Extent, Question};
pub use fault::{Cause, Fault, Kind, Place};
pub use file::{
    AuditClaim, Claim, ClearedClaim, ENGINE, Evidence, ExploreClaim, FurtherLoop, Held,
    InquiryClaim, Invalid, LoopClaim, NamedStep, PlanClaim, ReadError, SearchClaim, SolutionClaim,
    SolveClaim, StepError, SurveyClaim, TraceClaim, Verified, VerifyError,
};
pub use findings::{Ending, Findings, Objective, Review, SearchFindings, Status, Verdict};
pub use formula::{Formula, Relation};
pub use history::History;
pub use inquiry::{
    Answer, Ask, Exemptions, Inquiry, Limit, Premises, Query, Setting, WAGE_FACTOR, phases,
};
pub use json::{Digits, Pairs, fingerprint};
pub use loops::{Certificate, Lasso, Loop, Withheld};
pub use model::Model;
pub use names::Names;
pub use play::Played;
pub use players::Player;
pub use policies::Choice;
pub use prices::{Price, Prices};
pub use proof::{PriceProof, Proof, Proved, Pruning};
pub use rejection::{Flaw, Rejection};
pub use solution::{Cost, Solution};
pub use strategy::Strategy;
