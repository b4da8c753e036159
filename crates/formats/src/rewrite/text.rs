//! Amounts in `.econ` files, in rulebooks, and in any other text that writes them plainly.

use multiagent_model::{Error, Notation, Side, Sources};
use unicode_ident::is_xid_continue;

use super::{Edit, Edits, Piece};
use crate::{
    table::number::{DecimalMark, Written},
    tree::number,
};

pub(super) fn pieces(sources: &Sources, edits: &Edits) -> Result<Vec<Piece>, Error> {
    let pieces = edits.iter().map(|(&span, edit)| {
        let (text, bytes) = (sources.text(span.file()), span.bytes());
        let old = &text[bytes.clone()];
        let piece = match sources.notation(span.file()) {
            Notation::Effects if old.starts_with('"') => Some((bytes, effect(edit))),
            Notation::Goods if !old.starts_with(|c: char| c.is_ascii_digit()) => {
                let start = slot_start(&text[..bytes.start]);
                edit.replacing("1", 0).map(|new| (start..start, new + " "))
            }
            _ => number(old, edit).map(|new| (bytes, new)),
        };
        piece.ok_or_else(|| Error::at(edit.no_place(), sources, span))
    });
    pieces.collect()
}

/// A rulebook's change of a balance, which is in minor units.
fn effect(Edit { change, .. }: &Edit) -> String {
    let sign = if change.side == Side::Consume && !change.amount.is_zero() { "-" } else { "" };
    format!("\"{sign}{}\"", change.amount)
}

/// It keeps its quotes, if it has any, and as many decimal places as it had.
fn number(old: &str, edit: &Edit) -> Option<String> {
    let digits = old.trim_matches(['"', '\'']);
    let new = match Written::new(digits, DecimalMark::Point) {
        Some(written) => edit.replacing(&written.plain(), written.fraction.len()),
        None => edit.replacing(&number::spell(&number::parse(digits)?), 0),
    };
    Some(old.replace(digits, &new?))
}

/// Where `shop.potion` starts, given the text before `potion`.
fn slot_start(before: &str) -> usize {
    let Some(account) = before.trim_end_matches([' ', '\t']).strip_suffix('.') else {
        return before.len();
    };
    let account = account.trim_end_matches([' ', '\t']);
    let Some(inside) = account.strip_suffix('"') else {
        return account.trim_end_matches(is_xid_continue).len();
    };
    // A quote inside a name has a backslash before it, and the opening one never has.
    let opens = |&at: &usize| !inside[..at].ends_with('\\');
    inside.rmatch_indices('"').map(|(at, _)| at).find(opens).unwrap_or(before.len())
}
