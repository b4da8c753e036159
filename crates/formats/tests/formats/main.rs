//! The tests of this crate, in one binary so that it is linked once.

mod formulas;
mod games;
mod jq;
mod readers;
mod schemas;
