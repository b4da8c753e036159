//! What this program's own `<toolspecific>` says, where PNML has no word for it.
//!
//! `<is>` in a place or a transition gives its `name`, and `decimals`, `currency` or `intended`.
//! `<assume>` in the net is an assumption, with a `name`, a `text` and `resolved`.

use roxmltree::Node;

use super::{
    labels::{elements, kind, span},
    problem::{Fault, PnmlProblem},
};

/// The `tool` of those elements.
pub(crate) const TOOL: &str = "multiagent";
/// Their `version`.
pub(crate) const NOTES_VERSION: &str = "1";

/// The notes of one kind in an element.
pub(super) fn notes<'a, 'i>(node: Node<'a, 'i>, wanted: &str) -> Result<Vec<Node<'a, 'i>>, Fault> {
    let is_ours = |it: &Node| kind(*it) == "toolspecific" && it.attribute("tool") == Some(TOOL);
    let mut notes = Vec::new();
    for ours in elements(node).filter(is_ours) {
        if ours.attribute("version") != Some(NOTES_VERSION) {
            return Err((PnmlProblem::NotesVersion, span(ours)));
        }
        notes.extend(elements(ours).filter(|&note| kind(note) == wanted));
    }
    Ok(notes)
}

/// One attribute of the `<is>` of a place or a transition.
pub(super) fn noted<'a>(node: Node<'a, '_>, name: &str) -> Result<Option<&'a str>, Fault> {
    Ok(notes(node, "is")?.first().and_then(|note| note.attribute(name)))
}
