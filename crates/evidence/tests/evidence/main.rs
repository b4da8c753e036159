//! The tests of this crate, in one binary so that it is linked once.

mod chance;
mod formulas;
mod model;
mod players;
mod witnesses;
