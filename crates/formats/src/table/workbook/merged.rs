//! Merged cells. A workbook saves the value in the first alone, so a price that spans two would
//! seem untraded in the second. Each covered cell gets a mark, which is an error where it is read.

use calamine::Dimensions;
use multiagent_kernel::limits;
use rustc_hash::FxHashSet;

use super::{MERGED, Position};
use crate::table::{heading::names_a_column, signs::is_word};

type Cells = Vec<(Position, String)>;

/// Adds the marks to the cells of a sheet, which are in order. `None` if there are too many.
pub(super) fn cover(mut cells: Cells, regions: &[Dimensions]) -> Option<Cells> {
    let headers = tall_headers(&cells, regions);
    let (mut covered, mut lowered) = (Vec::new(), Vec::new());
    for &Dimensions { start, end } in regions {
        let Ok(first) = cells.binary_search_by_key(&start, |&(at, _)| at) else { continue };
        let columns = start.1..=if is_heading(&cells, first) { start.1 } else { end.1 };
        let all =
            (start.0..=end.0).flat_map(|row| columns.clone().map(move |column| (row, column)));
        covered
            .extend(all.take(limits::RATES + 1 - covered.len()).map(|at| (at, MERGED.to_owned())));
        if covered.len() > limits::RATES {
            return None;
        }
        lowered.push((first, if headers.contains(&start.0) { end.0 } else { start.0 }));
    }
    // A name moves down to the header's last row, beside those of the columns under a group.
    let values = lowered.into_iter().map(|(at, row)| ((row, cells[at].0.1), cells[at].1.clone()));
    let values: Vec<_> = values.collect();
    cells.splice(..0, values.into_iter().chain(covered));
    // Of several for one place, the first stays.
    cells.sort_by_key(|&(at, _)| at);
    cells.dedup_by_key(|&mut (at, _)| at);
    Some(cells)
}

/// The first row of each header that takes several, as with `Item` beside `Price` over `Buy` and
/// `Sell`. The name of a group is not read, so it must be one word: `Price per 64` is not.
fn tall_headers(cells: &Cells, regions: &[Dimensions]) -> FxHashSet<u32> {
    let tall = regions.iter().filter(|it| it.end.0 > it.start.0);
    let tall: FxHashSet<_> = tall.map(|it| it.start).collect();
    let is_header = |row: &&[(Position, String)]| {
        let is_tall = |cell: &&(Position, String)| tall.contains(&cell.0);
        row.iter().filter(is_tall).any(|(_, text)| names_a_column(text))
            && row.iter().all(|cell| is_tall(&cell) || is_word(cell.1.trim_matches('"')))
    };
    let rows = cells.chunk_by(|(one, _), (next, _)| one.0 == next.0);
    rows.filter(is_header).map(|row| row[0].0.0).collect()
}

/// Whether a cell is text that opens its row, and has no digit or else has the row to itself.
fn is_heading(cells: &Cells, at: usize) -> bool {
    let ((row, _), text) = &cells[at];
    let is_beside = |other: Option<&(Position, String)>| other.is_some_and(|(it, _)| it.0 == *row);
    text.starts_with('"')
        && !is_beside(cells[..at].last())
        && !(is_beside(cells.get(at + 1)) && text.contains(char::is_numeric))
}
