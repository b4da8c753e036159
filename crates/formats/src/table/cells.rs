//! Rows and cells of delimited text.
//!
//! The usual CSV readers keep no place for a cell, take a space before a quote as text, and let an
//! unclosed quote swallow the rest of the file. Each of those would matter here.

use std::{borrow::Cow, ops::Range};

use multiagent_model::{Error, Sources, Span};

use super::problem::TableProblem;

/// Columns in a table: as many as a spreadsheet has.
pub(super) const COLUMNS: usize = 16_384;

/// A cell, without its quotes and the spaces round it.
#[derive(Clone, Debug)]
pub(super) struct Cell<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) span: Span,
}

impl<'a> Cell<'a> {
    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// These bytes of the text, trimmed.
    pub(super) fn part(&self, bytes: Range<usize>) -> Self {
        let inner = self.text[bytes.clone()].trim_start_matches(is_blank);
        let start = bytes.end - inner.len();
        let bytes = start..start + inner.trim_end_matches(is_blank).len();
        match &self.text {
            Cow::Borrowed(text) => {
                let origin = self.span.bytes().start;
                let span = Span::new(self.span.file(), origin + bytes.start..origin + bytes.end);
                Self { text: text[bytes].into(), span }
            }
            // Doubled quotes have moved the offsets, so a part is cited as its whole cell.
            Cow::Owned(text) => Self { text: text[bytes].to_owned().into(), span: self.span },
        }
    }
}

/// White space, and what pasting leaves behind that cannot be seen.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
}

/// A place between two rows.
#[derive(Clone)]
pub(super) struct Rows<'a> {
    sources: &'a Sources,
    file: usize,
    pub(super) delimiter: u8,
    at: usize,
    /// The number that a spreadsheet gives to the row that was last read.
    pub(super) number: usize,
}

impl<'a> Rows<'a> {
    pub(super) fn new(sources: &'a Sources, file: usize, delimiter: u8) -> Self {
        Self { sources, file, delimiter, at: 0, number: 0 }
    }

    /// Reads the next row that has anything in it, if there is one.
    pub(super) fn read(&mut self, row: &mut Vec<Cell<'a>>) -> Result<bool, Error> {
        let text = self.sources.text(self.file).as_bytes();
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
        let text = self.sources.text(self.file);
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
        let mut cell = self.slice(open + 1..close);
        if cell.text.contains('"') {
            cell.text = cell.text.replace("\"\"", "\"").into();
        }
        Ok(cell)
    }

    fn plain(&mut self) -> Cell<'a> {
        let (start, rest) = (self.at, &self.sources.text(self.file).as_bytes()[self.at..]);
        let ends = |&byte: &u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
        self.at += rest.iter().position(ends).unwrap_or(rest.len());
        self.slice(start..self.at)
    }

    fn slice(&self, bytes: Range<usize>) -> Cell<'a> {
        let text = &self.sources.text(self.file)[bytes.clone()];
        Cell { text: text.into(), span: Span::new(self.file, bytes) }.part(0..text.len())
    }

    fn refuse(&self, problem: TableProblem, bytes: Range<usize>) -> Error {
        Error::at(problem, self.sources, Span::new(self.file, bytes))
    }
}

/// `A` for the first column, `AA` for the 27th.
pub(super) fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{last}")
}
