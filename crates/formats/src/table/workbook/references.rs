//! Whether any formula reads a cell that is to change.
//!
//! Formulas are not worked out, only searched for references. Whatever is not understood is taken
//! to read every cell, so a wrong answer is always on the safe side.

use std::ops::RangeInclusive;

use calamine::{Reader, XlsxFormulaMetadata, expand_shared_formula};
use rustc_hash::FxHashMap;

use super::{Book, Patch, WorkbookProblem, patch::position};

/// Functions that may read more cells than their arguments name.
const ROAMING: [&str; 6] = ["AVERAGEIF", "EVALUATE", "INDIRECT", "LOOKUP", "OFFSET", "SUMIF"];

pub(super) fn any_reads(book: &mut Book, patch: &Patch) -> Result<bool, WorkbookProblem> {
    let mut names = FxHashMap::<_, Vec<_>>::default();
    for (name, meaning) in book.defined_names() {
        names.entry(name.to_uppercase()).or_default().push(meaning.clone());
    }
    let changes = Changes { patch, names };
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ != calamine::SheetType::WorkSheet {
            continue;
        }
        let (mut reader, mut firsts) =
            (book.worksheet_cells_reader(&sheet.name)?, FxHashMap::default());
        while let Some(cell) = reader.next_cell_with_formula_metadata()? {
            let formula = match cell.formula {
                None => continue,
                Some(XlsxFormulaMetadata::Normal { formula }) => formula,
                Some(XlsxFormulaMetadata::Shared { shared_index, formula, .. }) => {
                    firsts.insert(shared_index, (cell.pos, formula.clone()));
                    formula
                }
                Some(XlsxFormulaMetadata::SharedDerived { shared_index }) => {
                    let Some((first, formula)) = firsts.get(&shared_index) else { return Ok(true) };
                    expand_shared_formula(formula, *first, cell.pos).unwrap_or_default()
                }
                Some(_) => return Ok(true),
            };
            // A cell that changes loses its formula.
            let is_kept = patch.get(&*sheet.name).is_none_or(|it| !it.contains_key(&cell.pos));
            if is_kept && changes.reach(&formula, &sheet.name) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

struct Changes<'a> {
    patch: &'a Patch<'a>,
    /// What each defined name stands for. Each sheet may have its own meaning for one.
    names: FxHashMap<String, Vec<String>>,
}

impl Changes<'_> {
    /// Whether they could change the value of a formula on this sheet.
    fn reach(&self, formula: &str, sheet: &str) -> bool {
        let is_plain = |c: char| c.is_whitespace() || "+-*/^&=<>%,;(){}".contains(c);
        let mut rest = formula;
        while let Some(start) = rest.find(|c| !is_plain(c)) {
            rest = &rest[start..];
            // Between quotes, of a text or of a sheet's name, nothing ends a word.
            let mut quote = None;
            let end = rest.find(|c| {
                match quote {
                    None if c == '"' || c == '\'' => quote = Some(c),
                    Some(open) if c == open => quote = None,
                    _ => {}
                }
                quote.is_none() && is_plain(c)
            });
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
            if self.reach_word(word, after.starts_with('('), sheet) {
                return true;
            }
            rest = after;
        }
        formula.is_empty()
    }

    fn reach_word(&self, word: &str, is_function: bool, sheet: &str) -> bool {
        let upper = word.to_uppercase();
        if let Some(meanings) = self.names.get(&upper) {
            // Only a name for fixed cells is followed: a relative one moves with its formula.
            let is_fixed = |it: &str| {
                let cells = it.rsplit_once('!').map(|(_, cells)| cells);
                !it.contains(['(', ',', '+', '-', '*', '/'])
                    && cells.is_some_and(|it| it.split(':').all(|it| it.matches('$').count() == 2))
            };
            meanings.iter().any(|it| !is_fixed(it) || self.reach_range(it, sheet))
        } else if is_function {
            word.contains([':', '!', '[']) || ROAMING.contains(&&*upper)
        } else {
            let is_value = word.starts_with('"')
                || word.parse::<f64>().is_ok()
                || matches!(&*upper, "TRUE" | "FALSE");
            !is_value && self.reach_range(word, sheet)
        }
    }

    /// Whether they lie in a range such as `B2`, `B:B` or `'Old prices'!$B$2:$C$9`.
    fn reach_range(&self, range: &str, sheet: &str) -> bool {
        let (sheet, cells) = match range.rsplit_once('!') {
            // Several sheets, or another workbook.
            Some((sheets, _)) if sheets.contains([':', '[', '!']) => return true,
            Some((sheet, cells)) => (sheet, cells),
            None => (sheet, range),
        };
        let Some((rows, columns)) = bounds(&cells.replace('$', "")) else { return true };
        let key = |sheet: &str| sheet.replace('\'', "").to_lowercase();
        let changed = self.patch.iter().filter(|(name, _)| key(name) == key(sheet));
        let mut changed = changed.flat_map(|(_, values)| values.keys());
        changed.any(|(row, column)| rows.contains(row) && columns.contains(column))
    }
}

/// The rows and the columns of `B2`, `B2:C9`, `B:C` or `2:9`.
fn bounds(cells: &str) -> Option<(RangeInclusive<u32>, RangeInclusive<u32>)> {
    let (first, last) = cells.split_once(':').unwrap_or((cells, cells));
    let both = |is: fn(&u8) -> bool| {
        cells.contains(':') && (first.to_owned() + last).as_bytes().iter().all(is)
    };
    let (whole_columns, whole_rows) = (both(u8::is_ascii_alphabetic), both(u8::is_ascii_digit));
    let corner = |name: &str| {
        // A longer run of letters is no column.
        let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
        position(&format!("{name}{}", if whole_columns { "1" } else { "" })).filter(|_| letters < 4)
    };
    let (first, last) = (corner(first)?, corner(last)?);
    let between =
        |is_whole, a: u32, b: u32| if is_whole { 0..=u32::MAX } else { a.min(b)..=a.max(b) };
    Some((between(whole_columns, first.0, last.0), between(whole_rows, first.1, last.1)))
}
