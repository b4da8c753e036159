//! Tokens. No word is reserved, and nothing is refused here: the parser knows what was expected.

use std::borrow::Cow;

use multiagent_model::Span;
use unicode_ident::{is_xid_continue, is_xid_start};

/// The symbols of two characters. Any other character that starts no token is a symbol by itself.
const PAIRS: [&str; 10] = ["->", ">=", "<=", "==", "!=", "=>", "..", "&&", "||", "//"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Quoted,
    /// A quote that its line does not close.
    Unclosed,
    /// Anything that starts with a digit, so that `10gold` and `1e3` are refused whole.
    Number,
    Symbol,
    /// The end of a statement. It stands just after the last token.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) span: Span,
}

impl Token<'_> {
    pub(super) fn is_name(self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Quoted)
    }
}

/// A place in a file. To look ahead, copy it.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    file: usize,
    at: usize,
    /// The indent of the statement's first line. A line that is indented further goes on with it.
    indent: Option<usize>,
}

impl<'a> Lexer<'a> {
    /// The start of each statement of a file.
    pub(super) fn statements(text: &'a str, file: usize) -> impl Iterator<Item = Self> {
        let mut lexer = Self { text, file, at: 0, indent: Some(0) };
        std::iter::from_fn(move || {
            let start = lexer.start_statement().then_some(lexer)?;
            lexer.skip_statement();
            Some(start)
        })
    }

    /// For a text that is one statement, however its lines are indented.
    pub(super) fn unbroken(text: &'a str, file: usize) -> Self {
        Self { text, file, at: 0, indent: None }
    }

    /// Moves to the next statement, if there is one.
    pub(super) fn start_statement(&mut self) -> bool {
        let (at, indent) = self.skip_blanks();
        (self.at, self.indent) = (at, indent.or_else(|| Some(self.text[..at].chars().count())));
        at < self.text.len()
    }

    /// Whether a text occurs in the rest of the statement. This is far quicker than its tokens.
    pub(super) fn mentions(mut self, text: &str) -> bool {
        let start = self.at;
        self.skip_statement();
        self.text[start..self.at].contains(text)
    }

    /// Moves to the end of the statement, by lines: no token goes past the end of one.
    fn skip_statement(&mut self) {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += rest.iter().position(|it| matches!(it, b'\n' | b'\r')).unwrap_or(rest.len());
            match self.skip_blanks() {
                (at, indent) if at < self.text.len() && self.goes_on(at, indent) => self.at = at,
                _ => return,
            }
        }
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        let (start, indent) = self.skip_blanks();
        let rest = &self.text[start..];
        let goes_on = indent.is_none() || self.goes_on(start, indent);
        let Some(first) = rest.chars().next().filter(|_| goes_on) else {
            return Token {
                kind: Kind::End,
                text: "",
                span: Span::new(self.file, self.at..self.at),
            };
        };
        let (kind, length) = match first {
            '"' => quoted(rest),
            '0'..='9' => (Kind::Number, number(rest)),
            _ if first == '_' || is_xid_start(first) => {
                (Kind::Word, rest.find(|c| !is_xid_continue(c)).unwrap_or(rest.len()))
            }
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Kind::Symbol, 2),
            _ => (Kind::Symbol, first.len_utf8()),
        };
        self.at = start + length;
        Token { kind, text: &rest[..length], span: Span::new(self.file, start..self.at) }
    }

    /// Whether a line is part of the statement. A closing brace may stand under its first word.
    fn goes_on(&self, at: usize, indent: Option<usize>) -> bool {
        indent > self.indent || self.text[at..].starts_with('}')
    }

    /// Where the next token starts, and its indent if it is on a later line.
    fn skip_blanks(&self) -> (usize, Option<usize>) {
        let (mut indent, mut comment) = (None, false);
        for (offset, c) in self.text[self.at..].char_indices() {
            match c {
                '\n' | '\r' => (indent, comment) = (Some(0), false),
                '#' => comment = true,
                _ if comment => {}
                // Files that were joined end to end have a byte order mark in the middle.
                '\u{feff}' => {}
                _ if c.is_whitespace() => indent = indent.map(|width| width + 1),
                _ => return (self.at + offset, indent),
            }
        }
        (self.text.len(), indent)
    }
}

fn quoted(text: &str) -> (Kind, usize) {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return (Kind::Unclosed, at),
            b'"' if !escaped => return (Kind::Quoted, at + 1),
            _ => escaped = byte == b'\\' && !escaped,
        }
    }
    (Kind::Unclosed, text.len())
}

/// A point is part of a number unless it starts the `..` of a range.
fn number(text: &str) -> usize {
    let ends =
        |&(at, c): &(usize, char)| !is_xid_continue(c) && c != '.' || text[at..].starts_with("..");
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// The text of a quoted token. It has none if a backslash stands before anything but `"` or `\`.
pub(super) fn unquote(token: &str) -> Option<Cow<'_, str>> {
    let inside = &token[1..token.len() - 1];
    if !inside.contains('\\') {
        return Some(inside.into());
    }
    let (mut text, mut chars) = (String::new(), inside.chars());
    while let Some(c) = chars.next() {
        text.push(if c == '\\' { chars.next().filter(|c| matches!(c, '"' | '\\'))? } else { c });
    }
    Some(text.into())
}
