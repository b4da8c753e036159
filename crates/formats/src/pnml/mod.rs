//! PNML place/transition nets. A place is an asset of the player's, and a transition is a rate.
//!
//! Editors add labels of their own, and some of those change what a net does. So a label is
//! either understood, or known to be decoration, or refused.

mod labels;
mod lower;
mod notes;
mod objects;
pub(crate) mod problem;
pub(crate) mod xml;

use std::sync::Arc;

use multiagent_model::{Built, Error, Sources};
pub(crate) use notes::{NOTES_VERSION, TOOL};
pub(crate) use xml::encoding;

/// Reads the only file of the sources.
pub(crate) fn read(sources: &Arc<Sources>) -> Result<Built, Error> {
    let text = xml::lenient(sources.text(0));
    let mut draft = xml::parse(&text)
        .and_then(|tree| lower::lower(&objects::gather(&tree)?, sources))
        .map_err(|(problem, span)| Error::at(problem, sources, span))?;
    // A plain net says all there is, and has no notion of time or stock. One that names its money
    // was written from an economy, and is audited as that is.
    if draft.document.currency.is_none() {
        draft.closed = true;
        draft.items = draft.document.assets.iter().map(|asset| asset.name.clone()).collect();
    }
    draft.build()
}
