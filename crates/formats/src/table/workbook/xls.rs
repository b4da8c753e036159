//! Workbooks in the format of Excel 97.
//!
//! `calamine` drops their number formats, so those are taken from the records that [MS-XLS] lists.
//!
//! [MS-XLS]: https://learn.microsoft.com/en-us/openspecs/office_file_formats/ms-xls/

use std::{
    io::{Cursor, Read},
    rc::Rc,
};

use calamine::{Data, DataRef, Reader, SheetType, Xls, XlsError, XlsOptions};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CELLS, Contents, Position, SHEETS, Sheets, WorkbookProblem, damaged, value};

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000a;
const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041e;
const STYLE: u16 = 0x00e0;
/// One number, one short number, and one formula.
const NUMBERS: [u16; 3] = [0x0203, 0x027e, 0x0006];
const ROW_OF_NUMBERS: u16 = 0x00bd;
/// The formats that show a percentage without being spelt out.
const PERCENTAGES: [u16; 2] = [9, 10];

pub(super) fn sheets(bytes: &[u8]) -> Result<Sheets, WorkbookProblem> {
    let mut options = XlsOptions::default();
    options.max_cells = CELLS;
    // `calamine` does some sums on a damaged record before it checks them.
    let book = std::panic::catch_unwind(|| Xls::new_with_options(Cursor::new(bytes), options));
    let mut book = match book {
        Ok(Ok(book)) => book,
        Ok(Err(XlsError::CellLimitExceeded { .. })) => return Err(WorkbookProblem::AllCells),
        _ => return Err(WorkbookProblem::NotAWorkbook),
    };
    let mut stream = Vec::new();
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    // That of Excel 95 has another name, and other records.
    let records = file.open_stream("Workbook").map_err(|_| WorkbookProblem::NotAWorkbook)?;
    records.take(bytes.len() as u64).read_to_end(&mut stream).map_err(damaged)?;
    let (starts, styles) = globals(&stream);
    if starts.len() > SHEETS {
        return Err(WorkbookProblem::Sheets);
    }
    let mut sheets = Sheets::default();
    for (calamine::Sheet { name, typ, .. }, start) in
        book.sheets_metadata().to_vec().into_iter().zip(starts)
    {
        if typ != SheetType::WorkSheet || name.starts_with('#') {
            continue;
        }
        let formats = formats(stream.get(start..).unwrap_or_default(), &styles);
        let formulas = book.worksheet_formula(&name).map_err(damaged)?;
        let formulas: FxHashSet<_> = used(&formulas).map(|(at, _)| at).collect();
        let show = |(at, data): (Position, &Data)| {
            let format = formats.get(&at).map_or("", |format| format);
            (at, value::show(&borrowed(data), format, formulas.contains(&at)))
        };
        let values = book.worksheet_range(&name).map_err(damaged)?;
        let cells = used(&values).map(show).filter(|(_, text)| !text.is_empty()).collect();
        let merged = book.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        sheets.add(Contents { name, cells, merged, formulas, stale: None })?;
    }
    Ok(sheets)
}

fn used<T: calamine::CellType>(range: &calamine::Range<T>) -> impl Iterator<Item = (Position, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    range.used_cells().map(move |(row, column, it)| ((top + row as u32, left + column as u32), it))
}

fn borrowed(data: &Data) -> DataRef<'_> {
    match data {
        Data::Int(number) => DataRef::Float(*number as f64),
        Data::Float(number) => DataRef::Float(*number),
        Data::String(text) => DataRef::SharedString(text),
        Data::Bool(truth) => DataRef::Bool(*truth),
        Data::DateTime(date) => DataRef::DateTime(*date),
        Data::DateTimeIso(text) | Data::DurationIso(text) => DataRef::DateTimeIso(text.clone()),
        Data::Error(error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

/// The kind and the bytes of each record of the part that starts here, but not of a chart in it.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = (word(stream, 0)?, usize::from(word(stream, 2)?));
            let (data, rest) = stream[4..].split_at_checked(length)?;
            depth += i32::from(kind == BEGIN) - i32::from(kind == END);
            stream = rest;
            match depth {
                ..=0 => return None,
                1 => return Some((kind, data)),
                _ => {}
            }
        }
    })
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_le_bytes)
}

/// Where each sheet starts, and the number format of each style.
fn globals(stream: &[u8]) -> (Vec<usize>, Vec<Option<Rc<str>>>) {
    let mut codes: FxHashMap<_, Rc<str>> =
        PERCENTAGES.map(|id| (id, "0%".into())).into_iter().collect();
    let (mut starts, mut styles) = (Vec::new(), Vec::new());
    for (kind, data) in records(stream) {
        match (kind, data) {
            (SHEET, &[a, b, c, d, ..]) => starts.push(u32::from_le_bytes([a, b, c, d]) as usize),
            (STYLE, _) => styles.push(word(data, 2)),
            (FORMAT, &[low, high, _, _, flags, ref text @ ..]) => {
                let code = match flags & 1 {
                    0 => encoding_rs::mem::decode_latin1(text),
                    _ => encoding_rs::UTF_16LE.decode_without_bom_handling(text).0,
                };
                codes.insert(u16::from_le_bytes([low, high]), code.into());
            }
            _ => {}
        }
    }
    (starts, styles.into_iter().map(|id| codes.get(&id?).cloned()).collect())
}

/// Each such record opens with a row, a column and a style.
fn formats(sheet: &[u8], styles: &[Option<Rc<str>>]) -> FxHashMap<Position, Rc<str>> {
    let mut formats = FxHashMap::default();
    for (kind, data) in records(sheet) {
        let cells = match kind {
            ROW_OF_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => usize::from(NUMBERS.contains(&kind)),
        };
        formats.extend((0..cells).filter_map(|cell| {
            let at = (word(data, 0)?.into(), u32::from(word(data, 2)?) + cell as u32);
            Some((at, styles.get(usize::from(word(data, 4 + 6 * cell)?))?.clone()?))
        }));
    }
    formats
}
