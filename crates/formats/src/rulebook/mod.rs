//! Rulebook JSON: the strict model of one player, in which every action quotes its source.

mod json;
mod lower;
mod path;
mod problem;
mod schema;

use std::sync::Arc;

use multiagent_model::{Built, Error, Sources};
pub use schema::rulebook_schema;

/// The `schemaVersion` that this engine reads.
const VERSION: u32 = 1;

// The fields of each object, for the reader and the schema alike.
const RULEBOOK: [&str; 8] = [
    "schemaVersion",
    "name",
    "source",
    "currency",
    "resources",
    "maxTurns",
    "actions",
    "assumptions",
];
const CURRENCY: [&str; 3] = ["id", "decimals", "initial"];
const RESOURCE: [&str; 3] = ["id", "initial", "max"];
const ACTION: [&str; 5] = ["id", "effects", "guards", "clauses", "supply"];
const GUARD: [&str; 3] = ["on", "op", "value"];
const ASSUMPTION: [&str; 3] = ["id", "text", "resolved"];

/// Reads the only file of the sources.
pub(crate) fn read(sources: &Arc<Sources>) -> Result<Built, Error> {
    lower::lower(sources).map_err(|error| match error.span() {
        Some(span) => error.within(&path::path_at(sources.text(0), span.bytes().start)),
        None => error,
    })
}
