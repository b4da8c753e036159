//! Workbooks in the format of OpenDocument.
//!
//! `calamine` drops their merged cells, their number formats, and each cell that states no type,
//! any of which could hide a price. So their XML is read here.

use std::{
    io::{BufReader, Cursor},
    ops::Range,
};

use calamine::{DataRef, Dimensions};
use quick_xml::{
    escape::unescape,
    events::{BytesStart, Event},
};

use super::{
    CELLS, Contents, Position, Sheets, UNCOMPUTED, WorkbookProblem, damaged, package, value,
};
use crate::{
    limits,
    table::{duration, number::SEPARATORS},
};

/// What has text or tables in it that are no cell's.
const ASIDES: [&str; 4] = ["office:annotation", "draw:", "table:dde-link", "table:tracked-changes"];

pub(super) fn is_ods(bytes: &[u8]) -> bool {
    let archive = zip::ZipArchive::new(Cursor::new(bytes));
    archive.is_ok_and(|it| {
        ["mimetype", "content.xml"].iter().all(|name| it.index_for_name(name).is_some())
    })
}

pub(super) fn sheets(bytes: &[u8]) -> Result<Sheets, WorkbookProblem> {
    let mut archive = package::archive(bytes)?;
    let content = BufReader::new(archive.by_name("content.xml").map_err(damaged)?);
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    let (mut book, mut buffer) = (Book::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(it) if ASIDES.iter().any(|aside| it.name().0.starts_with(aside)) => {
                reader.read_to_end_into(it.name(), &mut Vec::new()).map_err(damaged)?;
            }
            Event::Start(element) => book.open(&element),
            Event::End(element) => book.close(element.name().0)?,
            Event::Text(text) => book.cell.write(&text),
            Event::CData(text) => book.cell.write(&text),
            Event::GeneralRef(name) => {
                book.cell.write(&unescape(&format!("&{};", &*name)).map_err(damaged)?);
            }
            Event::Eof if book.table.is_none() => return Ok(book.sheets),
            Event::Eof => return Err(WorkbookProblem::Damaged("a sheet is cut short".into())),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Book {
    sheets: Sheets,
    table: Option<Table>,
    cell: Cell,
    /// The filled cells of all sheets so far, and their bytes.
    cells: u64,
    bytes: u64,
}

/// The sheet in hand.
#[derive(Default)]
struct Table {
    contents: Contents,
    /// The rows and the columns that the cell in hand stands for, since a file may repeat it.
    rows: Range<u64>,
    columns: Range<u64>,
}

#[derive(Default)]
struct Cell {
    kind: Option<String>,
    /// What an attribute gives as its value.
    value: Option<String>,
    has_formula: bool,
    /// How many more rows and columns it is merged over.
    covers: Position,
    /// Its paragraphs, as its format shows them.
    shown: Option<String>,
    is_in_paragraph: bool,
}

impl Book {
    fn open(&mut self, element: &BytesStart) {
        let text = |key: &str| {
            let raw = element.try_get_attribute(key).ok()??.value;
            Some(unescape(&raw).ok()?.into_owned())
        };
        let count = |key| text(key).and_then(|it| it.trim().parse::<u32>().ok()).unwrap_or(1);
        let next = |last: &Range<u64>, key| last.end..last.end + u64::from(count(key));
        match (element.name().0, &mut self.table) {
            ("table:table", None) => {
                let name = text("table:name").unwrap_or_default();
                self.table = Some(Table {
                    contents: Contents { name, ..Contents::default() },
                    ..Table::default()
                });
            }
            ("table:table-row", Some(table)) => {
                table.rows = next(&table.rows, "table:number-rows-repeated");
                table.columns = 0..0;
            }
            ("table:table-cell" | "table:covered-table-cell", Some(table)) => {
                table.columns = next(&table.columns, "table:number-columns-repeated");
                let more = |key| count(key).clamp(1, 1 << 20) - 1;
                let values = [
                    "office:value",
                    "office:date-value",
                    "office:time-value",
                    "office:boolean-value",
                ];
                let is_error = text("calcext:value-type").is_some_and(|it| it == "error");
                self.cell = Cell {
                    kind: if is_error { Some("error".into()) } else { text("office:value-type") },
                    value: values.into_iter().chain(["office:string-value"]).find_map(text),
                    has_formula: text("table:formula").is_some(),
                    covers: (
                        more("table:number-rows-spanned"),
                        more("table:number-columns-spanned"),
                    ),
                    ..Cell::default()
                };
            }
            ("text:p" | "text:h", _) => {
                self.cell.shown.iter_mut().for_each(|shown| shown.push('\n'));
                self.cell.shown.get_or_insert_default();
                self.cell.is_in_paragraph = true;
            }
            ("text:s" | "text:tab", _) => self.cell.write(" "),
            ("text:line-break", _) => self.cell.write("\n"),
            _ => {}
        }
    }

    fn close(&mut self, element: &str) -> Result<(), WorkbookProblem> {
        match element {
            "text:p" | "text:h" => self.cell.is_in_paragraph = false,
            "table:table-cell" | "table:covered-table-cell" => self.add_cell()?,
            "table:table" => self.table.take().map_or(Ok(()), |it| self.sheets.add(it.contents))?,
            _ => {}
        }
        Ok(())
    }

    fn add_cell(&mut self) -> Result<(), WorkbookProblem> {
        let (cell, text) = (&self.cell, self.cell.text());
        let table =
            self.table.as_mut().filter(|it| !text.is_empty() && !it.contents.name.starts_with('#'));
        let Some(Table { contents, rows, columns }) = table else { return Ok(()) };
        let Contents { name, cells, formulas, merged, .. } = contents;
        let copies = (rows.end - rows.start).saturating_mul(columns.end - columns.start);
        self.cells = self.cells.saturating_add(copies.max(rows.end - rows.start));
        self.bytes = self.bytes.saturating_add(copies.saturating_mul(text.len() as u64));
        let most = limits::FILE_BYTES as u64;
        if self.cells > CELLS as u64 || self.bytes.max(rows.end).max(columns.end) > most {
            return Err(WorkbookProblem::Cells(name.clone()));
        }
        for row in rows.clone() {
            for start in columns.clone().map(|column| (row as u32, column as u32)) {
                let end = (start.0 + cell.covers.0, start.1 + cell.covers.1);
                merged.extend((end != start).then_some(Dimensions { start, end }));
                formulas.extend(cell.has_formula.then_some(start));
                cells.push((start, text.clone()));
            }
        }
        Ok(())
    }
}

impl Cell {
    fn write(&mut self, text: &str) {
        if let Some(shown) = self.shown.as_mut().filter(|_| self.is_in_paragraph) {
            shown.push_str(text);
        }
    }

    /// As a sheet's text has it.
    fn text(&self) -> String {
        let shown = self.shown.as_deref().unwrap_or_default();
        let value = self.value.as_deref().filter(|it| !it.is_empty()).unwrap_or(shown);
        let show = |value, format: &str| value::show(&value, format, self.has_formula);
        match (self.kind.as_deref(), value.parse::<f64>().ok().filter(|it| it.is_finite())) {
            (None, _) if self.has_formula && self.shown.is_none() => UNCOMPUTED.to_owned(),
            (Some("error"), _) => {
                format!("#{}", shown.trim_start_matches('#').replace([',', '"', '\n', '\r'], ""))
            }
            (Some("percentage"), Some(number)) => show(DataRef::Float(number), "0%"),
            (Some(kind @ ("float" | "currency")), Some(number)) => {
                show(DataRef::Float(number), &format(shown, number, kind == "currency"))
            }
            (Some("time"), _) => {
                let length = duration::with_units(value).and_then(|it| u64::try_from(it).ok());
                let clock = length.map(|it| value::clock(it, shown.matches(':').count() != 1));
                clock.unwrap_or_else(|| show(DataRef::SharedString(shown), ""))
            }
            (Some("date" | "boolean"), _) => show(DataRef::DateTimeIso(value.to_owned()), ""),
            _ => show(DataRef::SharedString(value), ""),
        }
    }
}

/// A format, as an `.xlsx` file writes it, that puts beside a number what the cell shows there.
fn format(shown: &str, number: f64, is_money: bool) -> String {
    let Some(start) = shown.find(|c: char| c.is_ascii_digit()) else { return String::new() };
    let in_number = |c: char| c.is_ascii_digit() || SEPARATORS.contains(&c);
    let after = shown[start..].trim_start_matches(in_number);
    let exponent = after.strip_prefix("E+").or(after.strip_prefix("E-"));
    let after = exponent.map_or(after, |rest| rest.trim_start_matches(in_number));
    let label = format!("{} {after}", shown[..start].trim_end_matches(['.', ',']));
    let label = label.replace(['"', ']', '-'], "");
    if is_money {
        return format!("0[${}]", label.trim());
    }
    // `1.5K` has far fewer digits than the 1500 that it shows.
    let digits = shown[start..].bytes().take_while(u8::is_ascii_digit).count().min(300);
    let scale = if number >= 10f64.powi(digits as i32 + 1) { "," } else { "" };
    format!("0{scale}\"{label}\"")
}
