//! Bad input, as a user is told of it.

use std::{fmt, ops::Range};

use crate::{Location, Sources, Span};

/// Characters of a line that are shown on each side of the start of a fault.
const CONTEXT: usize = 120;
/// Characters that are kept at each end of a message which quotes something huge.
const MESSAGE_END: usize = 200;

/// One kind of bad input. Each reader has an enum of them.
pub trait Problem: fmt::Display {
    /// A short name in kebab case, which programs may rely on.
    fn code(&self) -> &'static str;

    /// What to type instead.
    fn help(&self) -> Option<String> {
        None
    }
}

/// A [`Problem`] and its place. No text in it holds a character that could steer a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Report>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Report {
    code: &'static str,
    message: String,
    help: Option<String>,
    file: Option<String>,
    site: Option<Site>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Site {
    span: Span,
    line: usize,
    column: usize,
    snippet: Snippet,
}

/// The line that an error is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    /// The line without its break. A huge one is clipped, with `…` at each cut.
    pub text: String,
    /// The bytes of `text` that are at fault. It is empty where something is missing.
    pub underline: Range<usize>,
}

impl Error {
    /// A problem that is in no one file.
    pub fn new(problem: impl Problem) -> Self {
        Self(Box::new(Report {
            code: problem.code(),
            message: printable(&problem.to_string()),
            help: problem.help().as_deref().map(printable),
            file: None,
            site: None,
        }))
    }

    /// A problem with a file as a whole.
    pub fn in_file(problem: impl Problem, file: &str) -> Self {
        let mut error = Self::new(problem);
        error.0.file = Some(printable(file));
        error
    }

    /// A problem at a place in a file.
    pub fn at(problem: impl Problem, sources: &Sources, span: Span) -> Self {
        let Location { file, line, column, .. } = sources.locate(span);
        let mut error = Self::in_file(problem, &file);
        error.0.site = Some(Site { span, line, column, snippet: Snippet::new(sources, span) });
        error
    }

    /// Opens the message with the format's own name for the place: a JSON path, or a cell.
    pub fn within(mut self, part: &str) -> Self {
        self.0.message = format!("{}: {}", printable(part), self.0.message);
        self
    }

    /// A short name in kebab case, such as `unknown-name`, which programs may rely on.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// What is wrong, without the file and the line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to type instead.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the file.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.site.as_ref().map(|site| site.line)
    }

    /// The column, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.site.as_ref().map(|site| site.column)
    }

    /// The text of the line, and the part of it to underline.
    pub fn snippet(&self) -> Option<&Snippet> {
        self.0.site.as_ref().map(|site| &site.snippet)
    }

    /// The place, for the reader that made the sources.
    pub fn span(&self) -> Option<Span> {
        self.0.site.as_ref().map(|site| site.span)
    }
}

/// `file:line:column: message (help)`, with the parts that it has.
impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.0.file, &self.0.site) {
            (Some(file), Some(site)) => {
                write!(formatter, "{file}:{}:{}: ", site.line, site.column)?
            }
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, _) => {}
        }
        formatter.write_str(&self.0.message)?;
        self.0.help.iter().try_for_each(|help| write!(formatter, " ({help})"))
    }
}

impl std::error::Error for Error {}

impl Snippet {
    fn new(sources: &Sources, span: Span) -> Self {
        let (_, bytes) = sources.line(span);
        let line = sources.text(span.file())[bytes.clone()].trim_end_matches(['\r', '\n']);
        let [start, end] =
            [span.bytes().start, span.bytes().end].map(|at| (at - bytes.start).min(line.len()));
        let from = line[..start].char_indices().nth_back(CONTEXT - 1).map_or(0, |(at, _)| at);
        let to = line[start..].char_indices().nth(CONTEXT).map_or(line.len(), |(at, _)| start + at);
        let mut text = String::from(if from > 0 { "…" } else { "" });
        let [start, end, _] = [from..start, start..end.min(to), end.min(to)..to].map(|part| {
            let shown = |c| if steers(c) && c != '\t' { char::REPLACEMENT_CHARACTER } else { c };
            text.extend(line[part].chars().map(shown));
            text.len()
        });
        text.extend((to < line.len()).then_some('…'));
        Self { text, underline: start..end }
    }
}

/// Whether a terminal would act on a character: a control, or a change of writing direction.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A message with what a terminal would act on escaped, and the middle of a long one cut out.
pub fn printable(text: &str) -> String {
    let head = text.char_indices().nth(MESSAGE_END).map_or(text.len(), |(at, _)| at);
    let tail = text[head..].char_indices().nth_back(MESSAGE_END).map_or(head, |(at, _)| head + at);
    let cut = if tail > head { "…" } else { "" };
    let mut shown = String::new();
    for c in [&text[..head], cut, &text[tail..]].into_iter().flat_map(str::chars) {
        if steers(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}
