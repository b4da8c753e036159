//! The packed engine that every graph search shares. `docs/engine.md` describes it.
//!
//! A [`survey`] of the net gives slots their fields, and a [`layout`] gives fields their bits.
//! [`Moves`] tests and fires on those bits, and a [`Space`] stores each state once. Nothing here
//! knows in which order a search takes its states.

mod arena;
mod blocks;
mod layout;
mod lists;
mod meter;
mod moves;
mod platform;
mod space;
mod store;
mod survey;
mod table;
mod triggers;
mod width;

pub use arena::StateId;
pub(crate) use arena::{Excerpt, Firing};
pub(crate) use lists::Lists;
pub(crate) use meter::Meter;
pub(crate) use moves::Moves;
pub(crate) use platform::prefetch;
pub(crate) use space::{Halt, Space, Successors};
pub(crate) use survey::{Home, Survey};
pub(crate) use width::{Narrow, Wide, Width, with_width};
