//! The kernel against a naive reference on random models, and against cases worked out on paper.

mod blueprints;
mod chance;
mod clock;
mod composition;
mod dice;
mod exchanges;
mod formulas;
mod laws;
mod net;
mod plans;
mod scene;
mod sketch;
mod states;
mod stepwise;
mod trade;
