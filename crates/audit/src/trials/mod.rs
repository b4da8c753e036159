//! Trials on the kernel itself, for what a cover only hints at: chosen numbers, moving prices and time.
//!
//! An [`Actor`] plays and notes its steps. A [route](route) is a few rates in turn, each fired by a
//! rule of thumb, and the [search](search) tries the values that matter for each. A [routine](routine)
//! keeps the best mix of a timed model going until the state repeats, and a [cycle](cycle) replays the
//! best plan for a period.

mod action;
mod actor;
pub(crate) mod cycle;
mod route;
pub(crate) mod routine;
mod search;
mod sizes;

pub(crate) use self::{
    actor::{Actor, Trials},
    search::{Found, search},
};
