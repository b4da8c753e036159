//! Building a model from names.
//!
//! A reader fills a [`Draft`]: a document, with where each part of it was written. The checks are
//! all in `multiagent-evidence`. This crate turns what they find into an [`Error`] that points at
//! the offending word.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod amount;
mod draft;
mod error;
mod grid;
mod nearest;
mod origins;
pub mod schema;
mod source;

pub use amount::{AmountError, decimals_written, format_amount, parse_amount};
pub use draft::{Built, Draft, build};
pub use error::{Error, Problem, Snippet, printable};
pub use grid::{Grid, GridCell, cell_name};
pub use nearest::nearest;
pub use origins::{Origins, Side, Word};
pub use source::{Location, Sources, Span, Stale};
