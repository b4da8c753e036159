//! Rulebook JSON: the strict model of one player, in which every action quotes its source.

mod lower;
mod path;
mod problem;
mod schema;

use std::sync::Arc;

use multiagent_model::{Built, Error, Sources};
pub use schema::rulebook_schema;

/// The `schemaVersion` that this engine reads.
const VERSION: u32 = 1;

/// Whether some JSON is meant as a rulebook, even if it is broken or lacks some fields.
pub(crate) fn resembles(text: &str) -> bool {
    let has = |key: &&str| text.contains(&format!("\"{key}\""));
    let usual = ["schemaVersion", "currency", "resources", "actions", "assumptions"];
    let opens_so = text.trim_start_matches(|it: char| it == '{' || it.is_whitespace());
    opens_so.starts_with("\"schemaVersion\"") && text.contains("\"source\"")
        || has(&"maxTurns") && has(&"actions")
        || has(&"schemaVersion") && usual.iter().copied().filter(has).count() > 2
}

/// Reads the only file of the sources.
pub(crate) fn read(sources: &Arc<Sources>) -> Result<Built, Error> {
    let with_path = |error: Error| match error.span() {
        Some(span) => error.within(&path::path_at(sources.text(0), span.bytes().start)),
        None => error,
    };
    lower::lower(sources).map_err(|error| error.map_each(with_path))
}
