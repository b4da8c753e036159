//! The tests of this crate, in one binary so that it is linked once.

mod causes;
mod chance;
mod contract;
mod evidence;
mod growth;
mod ladder;
mod random;
mod soundness;
mod survey;
mod varying;
