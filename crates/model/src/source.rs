//! The texts that a model was read from, and places in them.

use std::{fmt, ops::Range, sync::OnceLock};

/// A run of bytes in one of the [`Sources`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    file: u32,
    start: u32,
    end: u32,
}

impl Span {
    /// These bytes of the file at this position. The limit on files keeps all three in 32 bits.
    pub fn new(file: usize, bytes: Range<usize>) -> Self {
        let narrow = |number| u32::try_from(number).unwrap_or(u32::MAX);
        Self { file: narrow(file), start: narrow(bytes.start), end: narrow(bytes.end) }
    }

    /// The position of its file.
    pub fn file(self) -> usize {
        self.file as usize
    }

    /// Its bytes in the text of that file.
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From its start to the end of a later span.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

/// A place in a file, as an editor counts it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The name that the file was given under.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The decoded text of each file.
#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

#[derive(Debug)]
struct Source {
    name: String,
    text: String,
    /// Where each line starts. Most runs never ask.
    lines: OnceLock<Vec<u32>>,
}

impl Sources {
    /// Adds a file, and gives its position.
    pub fn add(&mut self, name: String, text: String) -> usize {
        self.0.push(Source { name, text, lines: OnceLock::new() });
        self.0.len() - 1
    }

    /// The name of the file at this position.
    pub fn name(&self, file: usize) -> &str {
        &self.0[file].name
    }

    /// The text of the file at this position.
    pub fn text(&self, file: usize) -> &str {
        &self.0[file].text
    }

    /// The name of the file, if there is just one.
    pub(crate) fn only(&self) -> Option<&str> {
        (self.0.len() == 1).then(|| self.name(0))
    }

    /// Where a span starts.
    pub fn locate(&self, span: Span) -> Location {
        let (line, bytes) = self.line(span);
        let column = self.text(span.file())[bytes.start..span.bytes().start].chars().count() + 1;
        Location { file: self.name(span.file()).to_owned(), line, column }
    }

    /// The number of the line that a span starts in, and its bytes with their line break.
    pub(crate) fn line(&self, span: Span) -> (usize, Range<usize>) {
        let Source { text, lines, .. } = &self.0[span.file()];
        let lines = lines.get_or_init(|| line_starts(text.as_bytes()));
        let line = lines.partition_point(|&start| start <= span.start);
        (line, lines[line - 1] as usize..lines.get(line).map_or(text.len(), |&next| next as usize))
    }
}

/// A line ends in LF, in CRLF or in a lone CR.
fn line_starts(text: &[u8]) -> Vec<u32> {
    let ends =
        |&at: &usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    std::iter::once(0).chain((0..text.len()).filter(ends).map(|at| at as u32 + 1)).collect()
}
