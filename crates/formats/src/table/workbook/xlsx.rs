//! Workbooks in the format of Excel 2007 and later.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType};
use multiagent_model::Stale;
use rustc_hash::FxHashSet;

use super::{
    Book, CELLS, Contents, Position, Sheets, UNCOMPUTED, WorkbookProblem,
    package::{Calculation, Package},
    value,
};
use crate::limits;

pub(super) fn sheets(bytes: &[u8]) -> Result<Sheets, WorkbookProblem> {
    let mut package = Package::open(bytes)?;
    let mut book = Book::new(Cursor::new(bytes))?;
    let mut sheets = Sheets::default();
    let mut cells_left = CELLS;
    for sheet in book.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && !sheet.name.starts_with('#') {
            let formulas = formulas(&mut book, &sheet.name, &mut cells_left)?;
            let Calculation { is_requested, is_unfinished } = package.calculation;
            let is_requested = is_requested
                || !formulas.is_empty() && package.sheet_requests_calculation(&sheet.name)?;
            let cells = cells(&mut book, &sheet.name, &formulas, is_requested && !is_unfinished)?;
            let after_change = is_requested && is_unfinished;
            let column = formulas.iter().map(|&(_, column)| column as usize).min();
            let stale = column
                .filter(|_| is_requested || is_unfinished)
                .map(|column| Stale { column, after_change });
            let merged = book.merge_cells_by_sheet_name(&sheet.name)?;
            sheets.add(Contents { name: sheet.name, cells, merged, formulas, stale })?;
        }
    }
    Ok(sheets)
}

/// The cells that have a formula. No more cells than are `left` are looked at.
fn formulas(
    book: &mut Book,
    sheet: &str,
    left: &mut usize,
) -> Result<FxHashSet<Position>, WorkbookProblem> {
    let mut formulas = FxHashSet::default();
    let mut reader = book.worksheet_cells_reader(sheet)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata()? {
        *left = left.checked_sub(1).ok_or_else(|| WorkbookProblem::Cells(sheet.to_owned()))?;
        formulas.extend(cell.formula.map(|_| cell.pos));
    }
    Ok(formulas)
}

/// The cells that hold something. They are streamed, so the gaps cost nothing.
fn cells(
    book: &mut Book,
    sheet: &str,
    formulas: &FxHashSet<Position>,
    never_calculated: bool,
) -> Result<Vec<(Position, String)>, WorkbookProblem> {
    let (mut cells, mut bytes) = (Vec::new(), 0);
    let mut reader = book.worksheet_cells_reader(sheet)?;
    while let Some((cell, style)) = reader.next_cell_with_style_id()? {
        let format = reader.styles().get(style).and_then(|it| it.number_format.as_ref());
        let computed = formulas.contains(&cell.get_position());
        let text = match cell.get_value() {
            DataRef::Empty if computed => UNCOMPUTED.to_owned(),
            // Some programs that cannot calculate save a 0, and ask for it to be worked out.
            DataRef::Float(0.0) if computed && never_calculated => UNCOMPUTED.to_owned(),
            value => value::show(value, format.map_or("", |it| &it.format_code), computed),
        };
        bytes += text.len();
        if bytes > limits::FILE_BYTES {
            return Err(WorkbookProblem::Cells(sheet.to_owned()));
        }
        cells.extend((!text.is_empty()).then_some((cell.get_position(), text)));
    }
    Ok(cells)
}
