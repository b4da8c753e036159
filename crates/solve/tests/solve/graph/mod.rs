//! The graph searches, against brute force and at their limits.

mod engines;
mod goals;
mod limits;
mod maps;
mod models;
mod order;
mod plain;
mod planning;
mod properties;
mod ranges;
mod reference;
