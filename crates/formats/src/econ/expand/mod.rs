//! Schemas, compiled and run.
//!
//! A [`Scope`] compiles one statement: each variable becomes a position, and each `for` clause a
//! [`Walk`] that joins tables by their indexes. A [`Frame`] then holds the values while it runs.
//! What reads a balance or a chosen number has no value yet, and comes to a formula.

mod arithmetic;
mod formula;
mod frame;
mod functions;
mod lookup;
mod naming;
mod problem;
mod reading;
mod scope;
mod table;
mod value;
mod walk;
mod world;

pub(crate) use self::value::Value;
pub(super) use self::{
    formula::Holdings,
    frame::{Code, Frame, Test},
    naming::Naming,
    problem::SchemaProblem,
    scope::Scope,
    table::Table,
    walk::Walk,
    world::{Families, World},
};
