//! What a finding is bound to, and how it is checked.
//!
//! A [`Model`] is a checked [`Document`] with a version. Solvers hand over witnesses, and the code
//! here, which knows no solver, works out what they prove.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

pub mod document;
mod fault;
mod json;
mod lower;
mod model;
mod names;

pub use document::Document;
pub use fault::{Cause, Fault, Kind, Place};
pub use json::{Digits, Pairs, fingerprint};
pub use model::Model;
pub use names::Names;
