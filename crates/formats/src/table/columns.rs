//! The columns that a `table … from` statement names, as numbers and words.

use std::borrow::Cow;

use multiagent_kernel::limits;
use multiagent_model::{Error, Problem, Sources, Span, cell_name, nearest};

use super::{
    cells::{Cell, Kind, span_of},
    delimited::{Rows, TITLE_ROWS},
    number::{Clue, DecimalMark, Written, clue},
    workbook::{LINE_BREAK, MERGED},
};
use crate::{econ::Value, file::composed, limits::CELLS};

#[derive(Debug, thiserror::Error)]
enum ColumnProblem {
    #[error("the header has no column `{name}`")]
    Missing { name: String, near: Option<String>, header: String },
    #[error("the header has the column `{0}` twice")]
    Twice(String),
    #[error("this row stands above the header")]
    AboveHeader,
    #[error("the row has more cells than the header")]
    TooWide,
    #[error("the row has fewer cells than the header")]
    TooNarrow,
    #[error("`{0}` is one number with a decimal point, and another with a decimal comma")]
    Ambiguous(String),
    #[error("`{0}` does not have the decimal mark of the other numbers")]
    OtherMark(String),
    #[error("a cell has more than {} bytes", limits::NAME_BYTES)]
    LongCell,
    #[error("the model has more than {} cells in tables", CELLS)]
    TooMany,
}

impl Problem for ColumnProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Missing { .. } => "missing-column",
            Self::Twice(_) => "duplicate",
            Self::AboveHeader | Self::TooWide | Self::TooNarrow => "syntax",
            Self::Ambiguous(_) | Self::OtherMark(_) => "ambiguous-amount",
            Self::LongCell | Self::TooMany => "too-large",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Missing { near: Some(near), .. } => format!("is it `{near}`?"),
            Self::Missing { header, .. } => format!("the first row names the columns: `{header}`"),
            Self::AboveHeader => "move it below, or start it with `#`".to_owned(),
            Self::TooWide => "a cell with a comma in it goes in double quotes".to_owned(),
            Self::Ambiguous(_) => "give `--decimal point` or `--decimal comma`".to_owned(),
            _ => return None,
        })
    }
}

/// The rows under a header.
struct Body<'a> {
    sources: &'a Sources,
    rows: Rows<'a>,
    header: Vec<Cell<'a>>,
    /// The position in the header of each column that is wanted, if it is there.
    columns: Vec<Option<usize>>,
    /// The first row above the header that could be data.
    above: Option<Span>,
}

/// The cells of these columns row after row, and where each is. There is `room` for so many.
/// Of the sheets that have them, one with the name of the `table` is read, or else the first.
pub(crate) fn columns(
    sources: &Sources,
    file: usize,
    table: &str,
    names: &[String],
    mark: Option<DecimalMark>,
    room: usize,
) -> Result<(Vec<Value>, Vec<Span>), Error> {
    let body = Body::find(sources, file, table, names)?;
    body.columns
        .iter()
        .flatten()
        .for_each(|&at| sources.note_column(body.header[0].span.file(), at));
    let mark = if mark.is_some() { mark } else { body.decimal_mark(room)? };
    let (mut values, mut spans) = (Vec::new(), Vec::new());
    body.each_cell(room, |cell| {
        values.push(value(cell, mark)?);
        spans.push(cell.span);
        Ok(())
    })?;
    Ok((values, spans))
}

/// Case, and whether words are parted by a space, a `-` or a `_`, make no difference to a header.
fn key(name: &str) -> String {
    composed(name.into()).to_lowercase().replace([' ', '-', LINE_BREAK], "_")
}

fn is_comment(row: &[Cell]) -> bool {
    row[0].kind != Kind::Quoted && (row[0].text == "#" || row[0].text.starts_with("# "))
}

impl<'a> Body<'a> {
    /// The sheet, the delimiter and the row that name the most of the columns.
    fn find(
        sources: &'a Sources,
        file: usize,
        table: &str,
        names: &[String],
    ) -> Result<Self, Error> {
        let mut sheets: Vec<_> = sources.sheets(file).collect();
        sheets.sort_by_key(|(_, name)| key(name) != key(table));
        let mut files: Vec<_> = sheets.into_iter().map(|(sheet, _)| sheet).collect();
        files.extend(files.is_empty().then_some(file));
        let (keys, mut failure): (Vec<_>, _) = (names.iter().map(|it| key(it)).collect(), None);
        let (mut best, mut row) = (None::<((usize, bool), Self)>, Vec::new());
        for mut rows in files.into_iter().flat_map(|file| Rows::candidates(sources, file)) {
            let mut above = None;
            for _ in 0..TITLE_ROWS {
                if !rows.read(&mut row).unwrap_or_else(|error| {
                    failure.get_or_insert(error);
                    false
                }) {
                    break;
                }
                let found: Vec<_> = row.iter().map(|cell| key(&cell.text)).collect();
                let position = |(name, key): (&String, _)| {
                    let exact = row.iter().position(|cell| cell.text == **name);
                    exact.or(found.iter().position(|it| it == key))
                };
                let columns: Vec<_> = names.iter().zip(&keys).map(position).collect();
                let filled = row.iter().filter(|cell| !cell.is_empty()).count();
                let merit = (columns.iter().flatten().count(), filled >= names.len());
                if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                    let (rows, header) = (rows.clone(), row.clone());
                    best = Some((merit, Self { sources, rows, header, columns, above }));
                }
                if filled >= names.len() && !is_comment(&row) {
                    above = above.or(Some(span_of(&row)));
                }
            }
        }
        let (body, missing) = (best.map(|(_, body)| body), |at: usize, near| {
            ColumnProblem::Missing { name: names[at].clone(), near, header: names.join(",") }
        });
        let Some(body) = body else {
            return Err(failure.unwrap_or(Error::in_file(missing(0, None), sources.name(file))));
        };
        if let Some(at) = body.columns.iter().position(Option::is_none) {
            let unused =
                body.header.iter().enumerate().filter(|it| !body.columns.contains(&Some(it.0)));
            let near = nearest(&names[at], unused.map(|(_, cell)| &*cell.text)).map(str::to_owned);
            return Err(Error::at(missing(at, near), sources, span_of(&body.header)));
        }
        body.check_header().map(|()| body)
    }

    fn check_header(&self) -> Result<(), Error> {
        if let Some(span) = self.above {
            return Err(Error::at(ColumnProblem::AboveHeader, self.sources, span));
        }
        let wanted = || self.columns.iter().flatten();
        for (at, cell) in self.header.iter().enumerate() {
            let is_it =
                |&other: &usize| other != at && key(&self.header[other].text) == key(&cell.text);
            let uses = wanted().filter(|&&it| it == at).count();
            if uses > 1 || uses == 0 && wanted().any(is_it) {
                return Err(Error::at(
                    ColumnProblem::Twice(cell.text.to_string()),
                    self.sources,
                    cell.span,
                ));
            }
        }
        Ok(())
    }

    fn each_cell(
        &self,
        room: usize,
        mut take: impl FnMut(&Cell) -> Result<(), ColumnProblem>,
    ) -> Result<(), Error> {
        let mut count = 0;
        let width = self.header.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
        self.rows.clone().each(|rows, row| {
            let repeats =
                |&at: &usize| row.get(at).is_some_and(|it| it.text == self.header[at].text);
            let alone = row[1..].iter().all(Cell::is_empty) || row[0].text != "#";
            if is_comment(row) && alone || width > 1 && (0..width).all(|at| repeats(&at)) {
                return Ok(());
            }
            let in_row = |problem, span| {
                Error::at(problem, self.sources, span).within(&format!("row {}", rows.number))
            };
            if let Some(extra) =
                row.iter().skip(width).find(|it| !it.is_empty() && it.text != MERGED)
            {
                return Err(in_row(ColumnProblem::TooWide, extra.span));
            }
            count += self.columns.len();
            if count > room {
                return Err(in_row(ColumnProblem::TooMany, span_of(row)));
            }
            let (last, sheet) = (&row[row.len() - 1], self.sources.sheet(row[0].span.file()));
            let absent = last.part(last.text.len()..last.text.len());
            for &at in self.columns.iter().flatten() {
                // A sheet's rows stop at their last cell.
                let cell = row.get(at).or(sheet.map(|_| &absent));
                let cell = cell.ok_or_else(|| in_row(ColumnProblem::TooNarrow, span_of(row)))?;
                let within = |error: Error| {
                    let name = cell_name(sheet.map(|it| it.1), rows.number, at);
                    error.within(&format!("cell {name} ({})", self.header[at].text))
                };
                if let Some(fault) = cell.fault() {
                    return Err(within(Error::at(fault, self.sources, cell.span)));
                }
                take(cell)
                    .map_err(|problem| within(Error::at(problem, self.sources, cell.span)))?;
            }
            Ok(())
        })
    }

    /// The mark that the first telling number has. Failing that, only where `;` parts the cells
    /// can `1.414` be above a thousand.
    fn decimal_mark(&self, room: usize) -> Result<Option<DecimalMark>, Error> {
        let (mut shown, mut commas) = (None, false);
        self.each_cell(room, |cell| {
            if shown.is_none() && cell.kind != Kind::Value && cell.text.contains(['.', ',']) {
                match clue(bare(&cell.text).0) {
                    Some(Clue::Shows(mark)) => shown = Some(mark),
                    Some(Clue::Ambiguous) => commas |= cell.text.contains(','),
                    _ => {}
                }
            }
            Ok(())
        })?;
        Ok(shown.or((self.rows.delimiter != b';' && !commas).then_some(DecimalMark::Point)))
    }
}

/// A text without its sign and its `%`, and whether it had a minus and a `%`.
fn bare(text: &str) -> (&str, bool, bool) {
    let (negative, percent) = (text.starts_with(['-', '−']), text.ends_with('%'));
    let text = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    (text.strip_suffix('%').unwrap_or(text).trim_end(), negative, percent)
}

fn value(cell: &Cell, mark: Option<DecimalMark>) -> Result<Value, ColumnProblem> {
    if let Ok(small) = cell.text.parse() {
        return Ok(Value::Small(small));
    }
    if cell.text.len() > limits::NAME_BYTES {
        return Err(ColumnProblem::LongCell);
    }
    let (digits, negative, percent) = bare(&cell.text);
    let mark = match (clue(digits), mark) {
        (None, _) => None,
        _ if cell.kind == Kind::Value => Some(DecimalMark::Point),
        (Some(Clue::Ambiguous), None) => {
            return Err(ColumnProblem::Ambiguous(cell.text.to_string()));
        }
        (Some(Clue::Shows(own)), Some(mark)) if own != mark => {
            return Err(ColumnProblem::OtherMark(cell.text.to_string()));
        }
        (_, mark) => mark.or(Some(DecimalMark::Point)),
    };
    // `e5` and `1e5` are more often squares or codes than numbers, unless there is a point or a sign.
    let coded =
        digits.bytes().all(|byte| byte.is_ascii_alphanumeric()) && digits.contains(['e', 'E']);
    let written = mark.filter(|_| !coded).and_then(|mark| Written::new(digits, mark));
    if let Some(Ok(number)) = written.map(|it| Value::decimal(&it.plain(), negative, percent)) {
        return Ok(number);
    }
    let text = match cell.kind {
        Kind::Quoted => Cow::Owned(cell.text.replace("\"\"", "\"").replace(LINE_BREAK, " ")),
        _ => Cow::Borrowed(&*cell.text),
    };
    Ok(Value::Word(composed(text).into()))
}
