//! Rows and cells of delimited text.
//!
//! The usual CSV readers keep no place for a cell, take a space before a quote as text, and let an
//! unclosed quote swallow the rest of the file. Each of those would matter here.

use std::{borrow::Cow, ops::Range};

use multiagent_model::{Error, Errors, Sources, Span};

use super::{
    problem::TableProblem,
    sheet::Sheet,
    workbook::{LINE_BREAK, MERGED, UNCOMPUTED},
};
use crate::file::composed;

/// Columns in a table: as many as a spreadsheet has.
pub(super) const COLUMNS: usize = 16_384;
/// Rows that are looked at in search of the header.
pub(super) const TITLE_ROWS: usize = 100;

pub(super) const LINE_BREAKS: [char; 3] = ['\n', '\r', LINE_BREAK];

/// A cell, without its quotes and the spaces round it.
#[derive(Clone, Debug)]
pub(super) struct Cell<'a> {
    /// Until it is made a name or an amount, this is just the bytes of the span.
    pub(super) text: Cow<'a, str>,
    pub(super) span: Span,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain,
    /// Each quote in its text is doubled.
    Quoted,
    /// A workbook's cell that is not text.
    Value,
}

impl<'a> Cell<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is empty, or a merged cell covers it.
    pub(super) fn is_unfilled(&self) -> bool {
        self.is_empty() || self.text == MERGED
    }

    /// Whether it is empty, or says so: a dash, `none` or `n/a`.
    pub(super) fn is_nothing(&self) -> bool {
        let is_dash = |c| matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−' | '－');
        self.text.chars().all(is_dash)
            || ["none", "n/a", "n.a."].iter().any(|word| self.text.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.text.starts_with('0') && self.text.chars().all(|c| "0.,".contains(c))
    }

    pub(super) fn opens_with_digit(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// The name that it holds, with one kind of space and of accent.
    pub(super) fn into_name(mut self, sheet: &Sheet) -> Result<Self, Error> {
        const SPACES: [char; 3] = ['\u{a0}', '\u{202f}', LINE_BREAK];
        let date = || self.kind == Kind::Value && self.is_date();
        let problem = (self.is_empty().then_some(TableProblem::NoName).or_else(|| self.fault()))
            .or_else(|| date().then(|| TableProblem::Date(self.text.to_string())));
        if let Some(problem) = problem {
            return Err(sheet.refuse(problem, self.span));
        }
        if self.kind == Kind::Quoted && self.text.contains('"') {
            self.text = self.text.replace("\"\"", "\"").into();
        }
        if !self.text.is_ascii() && self.text.contains(SPACES) {
            self.text = self.text.replace(SPACES, " ").into();
        }
        Ok(Self { text: composed(self.text), ..self })
    }

    pub(super) fn yes_or_no(&self, sheet: &Sheet) -> Result<bool, Error> {
        match &*self.text.to_lowercase() {
            "yes" | "y" | "true" | "1" | "x" | "✓" | "✔" => Ok(true),
            "no" | "n" | "false" | "0" => Ok(false),
            word => {
                Err(sheet.refuse(TableProblem::Expected("`yes` or `no`", word.into()), self.span))
            }
        }
    }

    /// How a quote is written in it.
    pub(super) fn quote(&self) -> &'static str {
        if self.kind == Kind::Quoted { "\"\"" } else { "\"" }
    }

    /// These bytes of the text, trimmed.
    pub(super) fn part(&self, bytes: Range<usize>) -> Self {
        let bytes = trimmed(&self.text, bytes);
        let origin = self.span.bytes().start;
        let span = Span::new(self.span.file(), origin + bytes.start..origin + bytes.end);
        let text = match &self.text {
            Cow::Borrowed(text) => text[bytes].into(),
            Cow::Owned(text) => text[bytes].to_owned().into(),
        };
        Self { text, span, kind: self.kind }
    }

    /// Whether it is a number, with at most a short sign beside it.
    pub(super) fn is_numeric(&self) -> bool {
        let letters = self.text.chars().filter(|c| c.is_alphabetic());
        self.text.contains(|c: char| c.is_ascii_digit()) && letters.count() <= 3 && !self.is_date()
    }

    /// Whether it is like `2024-01-31`, `31.1.2024` or `1/31/24`.
    pub(super) fn is_date(&self) -> bool {
        let day = self.text.split([' ', 'T']).next().unwrap_or_default();
        ['-', '/', '.'].into_iter().any(|stop| {
            let is_part = |it: &str| matches!(it.len(), 1 | 2 | 4) && it.parse::<u16>().is_ok();
            day.split(stop).count() == 3 && day.split(stop).all(is_part)
        })
    }

    /// Whether it looks like a whole row under some other delimiter: `stone;5;3`.
    pub(super) fn holds_a_row(&self) -> bool {
        let is_number = |it: &str| {
            it.starts_with(|c: char| c.is_ascii_digit()) && !it.contains(char::is_alphabetic)
        };
        let delimited = [';', '\t', '|', ','].into_iter().any(|stop| {
            let is_tight = |it: &str| is_number(it) || stop != ',' && !it.starts_with(' ');
            let mut rest = self.text.split(stop).skip(1);
            match rest.clone().count() {
                1 => stop != ',' && rest.all(is_number),
                _ => rest.any(is_tight),
            }
        });
        delimited || self.text.rsplit(' ').take(2).filter(|it| is_number(it)).count() == 2
    }

    /// What is wrong with a cell that shows an error in place of a value.
    pub(super) fn fault(&self) -> Option<TableProblem> {
        let text = &*self.text;
        let is_error = self.kind == Kind::Value || text.ends_with(['!', '?']) || text == "#N/A";
        match text {
            _ if !text.starts_with('#') || !is_error => None,
            MERGED => Some(TableProblem::Merged),
            UNCOMPUTED => Some(TableProblem::Uncomputed),
            _ => Some(TableProblem::ErrorValue(text.to_owned())),
        }
    }
}

pub(super) fn span_of(row: &[Cell]) -> Span {
    row[0].span.to(row[row.len() - 1].span)
}

/// White space, and what pasting leaves behind that cannot be seen.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// Some bytes of a text, without the blanks at their ends.
fn trimmed(text: &str, bytes: Range<usize>) -> Range<usize> {
    let inner = text.as_bytes()[bytes.clone()].trim_ascii_start();
    let start = bytes.end - inner.len();
    let inner = inner.trim_ascii_end();
    // Other blanks are rare, and finding them takes decoding.
    if inner.first().is_none_or(u8::is_ascii_graphic)
        && inner.last().is_none_or(u8::is_ascii_graphic)
    {
        return start..start + inner.len();
    }
    let inner = text[bytes.clone()].trim_start_matches(is_blank);
    let start = bytes.end - inner.len();
    start..start + inner.trim_end_matches(is_blank).len()
}

/// A place between two rows.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    sources: &'a Sources,
    file: usize,
    pub(super) text: &'a str,
    pub(super) delimiter: u8,
    in_workbook: bool,
    /// Where the first row starts.
    origin: usize,
    /// Where the next row starts.
    pub(super) at: usize,
    /// The number that a spreadsheet gives to the row that was last read.
    pub(super) number: usize,
}

impl<'a> Rows<'a> {
    /// The start of a table, under each delimiter that it may have.
    pub(super) fn candidates(sources: &'a Sources, file: usize) -> Vec<Self> {
        let in_workbook = sources.sheet(file).is_some();
        let start = |delimiter, at| Self {
            sources,
            file,
            text: sources.text(file),
            delimiter,
            in_workbook,
            origin: at,
            at,
            number: 0,
        };
        match declared_delimiter(sources.text(file)) {
            _ if in_workbook => vec![start(b',', 0)],
            Some((delimiter, at)) => vec![start(delimiter, at)],
            None => b",;\t".map(|delimiter| start(delimiter, 0)).into(),
        }
    }

    pub(super) fn rewound(&self) -> Self {
        Self { at: self.origin, number: 0, ..self.clone() }
    }

    /// Whether a comma in a number that lacks its quotes would start another cell.
    pub(super) fn may_split_numbers(&self) -> bool {
        self.delimiter == b',' && !self.in_workbook
    }

    /// Visits each row that is left, and gives the faults of them all.
    pub(super) fn each(
        mut self,
        mut visit: impl FnMut(&Self, &[Cell<'a>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut row = Vec::new();
        Errors::gather(|errors| {
            loop {
                match self.read(&mut row) {
                    Ok(true) => errors.note(visit(&self, &row))?,
                    Ok(false) => return Ok(()),
                    Err(error) => errors.note(Err(error))?,
                }
            }
        })
    }

    /// Reads the next row that has anything in it, if there is one. A fault skips its row.
    pub(super) fn read(&mut self, row: &mut Vec<Cell<'a>>) -> Result<bool, Error> {
        let text = self.text.as_bytes();
        while self.at < text.len() {
            row.clear();
            self.number += 1;
            loop {
                row.push(self.cell()?);
                let end = text.get(self.at).copied();
                self.at += if text[self.at..].starts_with(b"\r\n") {
                    2
                } else {
                    usize::from(end.is_some())
                };
                if end != Some(self.delimiter) {
                    break;
                }
                if row.len() == COLUMNS {
                    return Err(self.refuse(TableProblem::TooWide, self.at..self.at));
                }
            }
            if !row.iter().all(Cell::is_empty) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads up to the next delimiter or line break that is outside quotes.
    fn cell(&mut self) -> Result<Cell<'a>, Error> {
        let text = self.text;
        let plain = self.plain();
        if !plain.text.starts_with('"') {
            return Ok(plain);
        }
        let open = plain.span.bytes().start;
        let mut close = open;
        loop {
            let quote = text[close + 1..].find('"');
            close += 1 + quote
                .ok_or_else(|| self.refuse(TableProblem::UnclosedQuote, open..open + 1))?;
            if !text[close + 1..].starts_with('"') {
                break;
            }
            close += 1;
        }
        self.at = close + 1;
        if !self.plain().is_empty() {
            return Err(self.refuse(TableProblem::TextAfterQuote, open..self.at));
        }
        Ok(self.slice(open + 1..close, Kind::Quoted))
    }

    fn plain(&mut self) -> Cell<'a> {
        let (start, rest) = (self.at, &self.text.as_bytes()[self.at..]);
        let ends = |&byte: &u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
        self.at += rest.iter().position(ends).unwrap_or(rest.len());
        self.slice(start..self.at, if self.in_workbook { Kind::Value } else { Kind::Plain })
    }

    fn slice(&self, bytes: Range<usize>, kind: Kind) -> Cell<'a> {
        let bytes = trimmed(self.text, bytes);
        Cell { text: self.text[bytes.clone()].into(), span: Span::new(self.file, bytes), kind }
    }

    /// Moves on to the next line. Past a quote that runs over lines, no row can be told for sure.
    fn refuse(&mut self, problem: TableProblem, bytes: Range<usize>) -> Error {
        let text = self.text;
        let end = text[bytes.start..].find(['\n', '\r']).map(|length| bytes.start + length);
        self.at = match end.filter(|&end| end >= bytes.end) {
            Some(end) => end + if text[end..].starts_with("\r\n") { 2 } else { 1 },
            None => text.len(),
        };
        Error::at(problem, self.sources, Span::new(self.file, bytes))
    }
}

/// The delimiter that a first line of `sep=;` names, and where the next line starts. Excel hides
/// that line, so it is not counted as a row.
fn declared_delimiter(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\n', '\r']).next()?;
    let (key, value) = line.trim_start_matches('"').split_at_checked(4)?;
    let delimiter = value.bytes().next().filter(|it| b",;\t|:".contains(it))?;
    let rest = &text[line.len()..];
    let line_break = if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) };
    key.eq_ignore_ascii_case("sep=").then_some((delimiter, line.len() + line_break))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_blank_is_trimmed_from_both_ends() {
        let letters = [' ', '\t', '\u{b}', '\u{a0}', '\u{200b}', '\u{1}', 'a', '5', 'é'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let inner: String =
                (0..random.usize(..6)).filter_map(|_| random.choice(letters)).collect();
            let text = format!("a {inner} b");
            assert_eq!(&text[trimmed(&text, 2..2 + inner.len())], inner.trim_matches(is_blank));
        }
    }
}
