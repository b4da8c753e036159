//! The graph searches, against brute force and at their limits.

mod limits;
mod models;
mod plain;
mod properties;
