//! What a finding is bound to, and how it is checked.
//!
//! A [`CheckedModel`] is a [`Document`] with its rules and its version. Solvers and evidence files
//! hand over witnesses, such as a [`Lasso`] or a [`Proof`], and [`Findings`] works out what they
//! show, knowing no solver.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod barrier;
mod ceilings;
mod census;
mod clearance;
mod course;
mod cover;
pub mod document;
mod ending;
mod exhaustion;
mod findings;
mod formula;
mod growth;
mod inquiry;
mod joint;
mod json;
mod loops;
mod lower;
mod model;
mod outline;
mod pace;
mod play;
mod polynomial;
mod prices;
mod proof;
mod reach;
mod rejection;
mod sketch;
mod stockpile;
mod strategy;
mod version;

pub use barrier::{Barrier, Losses};
pub use ceilings::{Ceilings, Range, Reach};
pub use census::Census;
pub use clearance::Clearance;
pub use cover::{Piece, Shape};
pub use document::Document;
pub use findings::{Ending, Findings, Objective, Review, SearchFindings, Status, Verdict};
pub use growth::Growth;
pub use inquiry::{
    Answer, Ask, Circles, Control, Exemptions, Goods, Inquiry, Limit, Premises, Query, Setting,
    Trade, WAGE_FACTOR, downstream, phases,
};
pub use joint::{Joint, Origin, Unfolded};
pub use json::{Digits, Pairs, fingerprint};
pub use loops::{Certificate, Lasso, Loop, Withheld};
pub use lower::Defect;
pub use model::CheckedModel;
pub use outline::{Gauge, Outline};
pub use pace::{Allowed, PaceProof, Pacing, Routine, Tie};
pub use play::{Played, open, open_with, replay};
pub use polynomial::Polynomial;
pub use prices::{Price, Prices};
pub use proof::{PriceProof, Proof, Proved, Pruning};
pub use rejection::{Flaw, Rejection};
pub use stockpile::{Stage, Stockpile};
pub use strategy::Strategy;
