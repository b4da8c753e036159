//! Schemas, compiled and run.
//!
//! A [`Scope`] compiles one statement: each variable becomes a position, and each `for` clause a
//! [`Walk`] that joins tables by their indexes. A [`Frame`] then holds the values while it runs.

mod arithmetic;
mod frame;
mod naming;
mod problem;
mod scope;
mod table;
mod value;
mod walk;
mod world;

pub(crate) use self::value::Value;
pub(super) use self::{
    frame::{Code, Frame},
    naming::Naming,
    problem::SchemaProblem,
    scope::Scope,
    table::Table,
    walk::Walk,
    world::{Families, World},
};
