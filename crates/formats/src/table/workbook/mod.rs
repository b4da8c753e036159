//! Workbooks. Those in the XLSX format can be changed too.
//!
//! Each sheet is set out as comma-separated text, and read like any other table. A cell of text is
//! always quoted there. Any other cell is bare, and a bare number has a decimal point, whatever the
//! locale was.

mod format;
mod merged;
mod ods;
mod package;
mod patch;
mod references;
mod value;
mod xls;

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, Xlsx, XlsxError};
use multiagent_model::{Error, Problem, Sources, Stale};
use package::{Calculation, Package};
pub(crate) use patch::{Patch, Value, patch};
use rustc_hash::FxHashSet;

use crate::limits;

/// Bytes in all the parts of a workbook, once they are unpacked.
const UNPACKED: u64 = 2 * limits::FILE_BYTES as u64;
/// Sheets in a workbook.
const SHEETS: usize = 1_000;
/// Cells in all sheets, those that have only a format included.
const CELLS: usize = 5_000_000;

/// Stands for a cell that a merged one covers.
pub(super) const MERGED: &str = "#MERGED";
/// Stands for a formula whose value was not saved.
pub(super) const UNCOMPUTED: &str = "#FORMULA";

/// Stands for a line break in a cell, since each line is a row. It is a space that nobody types.
pub(crate) const LINE_BREAK: char = '\u{205f}';

/// A row and a column, each from 0.
type Position = (u32, u32);
type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum WorkbookProblem {
    #[error("the file is no .xlsx, .ods or .xls workbook, or has a password")]
    NotAWorkbook,
    #[error("the workbook is damaged: {0}")]
    Damaged(String),
    #[error("the workbook unpacks to more than {} MiB", UNPACKED >> 20)]
    Unpacked,
    #[error("the workbook has more than {SHEETS} sheets")]
    Sheets,
    #[error("sheet `{0}` reaches over too many cells")]
    Cells(String),
    #[error("the sheets reach over too many cells")]
    AllCells,
    #[error("no sheet holds a price table or a recipe table")]
    NoTable,
    #[error("cell {0} is part of an array formula, so it cannot be changed alone")]
    Array(String),
    #[error("a copy of an .ods or .xls workbook cannot be changed")]
    ReadOnly,
}

impl Problem for WorkbookProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::NotAWorkbook | Self::NoTable => "unknown-format",
            Self::Damaged(_) => "bad-workbook",
            Self::Unpacked | Self::Sheets | Self::Cells(_) | Self::AllCells => "too-large",
            Self::Array(_) | Self::ReadOnly => "cannot-rewrite",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::NotAWorkbook => "save it as .xlsx with no password, or save each sheet as CSV",
            Self::Damaged(_) => "open it in a spreadsheet program, and save it again",
            Self::ReadOnly => "make the changes by hand, or save it as .xlsx and give that",
            Self::Cells(_) | Self::AllCells => {
                "delete stray cells and formats that lie far from the table"
            }
            Self::NoTable => super::problem::HEADERS,
            _ => return None,
        };
        Some(help.to_owned())
    }
}

fn damaged(cause: impl std::error::Error) -> WorkbookProblem {
    WorkbookProblem::Damaged(cause.to_string())
}

impl From<XlsxError> for WorkbookProblem {
    fn from(cause: XlsxError) -> Self {
        damaged(cause)
    }
}

/// Whether a file starts like a zip archive, or like an older or an encrypted workbook.
pub(crate) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Adds each sheet of the workbook at this position to the sources.
/// A sheet is left out if it is empty, or if its name starts with `#`.
pub(crate) fn unpack(bytes: &[u8], file: usize, sources: &mut Sources) -> Result<(), Error> {
    let sheets = sheets(bytes).map_err(|problem| Error::in_file(problem, sources.name(file)))?;
    for (name, text, stale, formulas) in sheets {
        let sheet = sources.add_sheet(file, name, text, stale);
        sources.set_formulas(sheet, formulas);
    }
    Ok(())
}

/// Its name, its text, what is out of date in it, and its cells that have a formula.
type Sheet = (String, String, Option<Stale>, FxHashSet<Position>);

fn sheets(bytes: &[u8]) -> Result<Vec<Sheet>, WorkbookProblem> {
    if !bytes.starts_with(b"PK") {
        return xls::sheets(bytes);
    } else if ods::is_ods(bytes) {
        return ods::sheets(bytes);
    }
    let mut package = Package::open(bytes)?;
    let mut book = Book::new(Cursor::new(bytes))?;
    let (mut sheets, mut room) = (Vec::new(), limits::FILE_BYTES);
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
            let text = set_out(cells, room).ok_or(WorkbookProblem::Cells(sheet.name.clone()))?;
            room = room.saturating_sub(text.len());
            sheets.extend((!text.is_empty()).then_some((sheet.name, text, stale, formulas)));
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

/// The cells that hold something, in order. They are streamed, so the gaps cost nothing.
fn cells(
    book: &mut Book,
    sheet: &str,
    formulas: &FxHashSet<Position>,
    never_calculated: bool,
) -> Result<Vec<(Position, String)>, WorkbookProblem> {
    let too_many = || WorkbookProblem::Cells(sheet.to_owned());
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
            return Err(too_many());
        }
        cells.extend((!text.is_empty()).then_some((cell.get_position(), text)));
    }
    drop(reader);
    cells.sort_by_key(|&(at, _)| at);
    merged::cover(cells, &book.merge_cells_by_sheet_name(sheet)?).ok_or_else(too_many)
}

/// `None` if the text would be longer than `room`.
fn set_out(cells: Vec<(Position, String)>, room: usize) -> Option<String> {
    let (mut text, mut last) = (String::new(), (0, 0));
    for ((row, column), cell) in cells {
        let lines = (row - last.0) as usize;
        let commas = (column - if lines > 0 { 0 } else { last.1 }) as usize;
        if text.len() + lines + commas + cell.len() > room {
            return None;
        }
        text.extend(["\n".repeat(lines), ",".repeat(commas), cell]);
        last = (row, column);
    }
    Some(text)
}
