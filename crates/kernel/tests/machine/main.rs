//! The kernel against a naive reference on random models, and against cases worked out on paper.

mod blueprints;
mod chance;
mod composition;
mod dice;
mod exchanges;
mod laws;
mod net;
mod plans;
mod scene;
mod sketch;
mod states;
mod trade;
