//! A journal as JSON Lines, taken again entry by entry.

use std::{
    collections::HashSet,
    io::{BufRead, Read},
};

use multiagent_claims::EVIDENCE_BYTES;

use crate::{Books, Entry, Line, Trouble, books::Made, entry::Record};

/// Verifies an export, and shows each of its entries to `visit`.
pub fn read_export(
    lines: impl BufRead,
    mut visit: impl FnMut(&Entry) -> Result<(), Trouble>,
) -> Result<Books, Trouble> {
    replay(lines, |_, (entry, _)| visit(&entry))
}

pub(crate) fn replay(
    mut lines: impl BufRead,
    mut visit: impl FnMut(&Books, Made) -> Result<(), Trouble>,
) -> Result<Books, Trouble> {
    let (mut books, mut keys, mut bytes) = (None::<Books>, HashSet::new(), Vec::new());
    loop {
        bytes.clear();
        if lines.by_ref().take(EVIDENCE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
            return books.ok_or(Trouble::Missing);
        }
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
        if text.is_empty() {
            continue;
        }
        let sequence = books.as_ref().map_or(0, |books| books.sequence + 1);
        let line: Line =
            serde_json::from_slice(text).map_err(|cause| unreadable(sequence, text, &cause))?;
        let made = match (&line.charter, &line.order, &mut books) {
            (Some(charter), None, books) => Books::redo(books, Record::Charter(charter.clone()))?,
            (None, Some(named), Some(books)) => {
                let order =
                    named.resolve(&books.epoch).map_err(|why| Trouble::unsound(sequence, why))?;
                if named.key.clone().is_some_and(|key| !keys.insert(key)) {
                    return Err(Trouble::unsound(sequence, "its key was used before"));
                }
                books
                    .post(order, named.key.clone(), |_| line.proof())
                    .map_err(|why| Trouble::unsound(sequence, why))?
            }
            _ => {
                return Err(Trouble::unsound(sequence, "it is not a model, or an order after one"));
            }
        };
        if Line::of(&made.0) != line {
            return Err(Trouble::unsound(
                sequence,
                "its number, its receipt or its hash is not what it works out as",
            ));
        }
        visit(books.as_ref().expect("an entry has been made"), made)?;
    }
}

/// A later format may differ in any way but its number.
fn unreadable(sequence: u64, text: &[u8], cause: &serde_json::Error) -> Trouble {
    let json = serde_json::from_slice::<serde_json::Value>(text).unwrap_or_default();
    let format = json["charter"]["schemaVersion"].as_u64();
    format
        .and_then(|format| crate::check_format(format).err())
        .unwrap_or_else(|| Trouble::unsound(sequence, cause))
}
