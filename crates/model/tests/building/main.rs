//! The tests of this crate, in one binary so that it is linked once.

mod model;
mod schema;
