//! From bytes to a tree of XML, within the limits.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use multiagent_model::Span;
use roxmltree::{Document, Error, ParsingOptions, TextPos};

use super::problem::{Fault, PnmlProblem};
use crate::limits;

/// The parser compares each attribute of an element with every other.
const ATTRIBUTES: usize = 100;
/// Markup in which `<` means nothing, by how it starts and ends.
const OPAQUE: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];

/// If the bytes are XML, the encoding that it declares, or else UTF-8.
pub(crate) fn encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declared = || {
        let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?;
        let declaration = str::from_utf8(declaration.split(|&it| it == b'>').next()?).ok()?;
        let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
    };
    bytes.trim_ascii_start().starts_with(b"<").then(|| declared().unwrap_or(UTF_8))
}

/// XML allows no blank line before its declaration, but people leave one. Such a declaration is
/// made an instruction of the same length, which the parser skips.
pub(crate) fn lenient(text: &str) -> Cow<'_, str> {
    let is_late = !text.starts_with('<') && text.trim_start().starts_with("<?xml");
    if is_late { text.replacen("<?xml", "<?old", 1).into() } else { text.into() }
}

pub(crate) fn parse(text: &str) -> Result<Document<'_>, Fault> {
    check_size(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let at = match error {
            Error::UnclosedRootNode | Error::UnexpectedEndOfStream => text.trim_end().len(),
            _ => offset(text, error.pos()),
        };
        let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
        (PnmlProblem::Xml(cause), Span::new(0, at..at))
    })
}

fn offset(text: &str, TextPos { row, col }: TextPos) -> usize {
    let line: usize = text.split_inclusive('\n').take(row as usize - 1).map(str::len).sum();
    text[line..].char_indices().nth(col as usize - 1).map_or(text.len(), |(at, _)| line + at)
}

/// Refuses what would cost the parser its stack or its time. Faults of syntax are left to it.
fn check_size(text: &str) -> Result<(), Fault> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(skipped) = text[at..].find('<') {
        at += skipped;
        let rest = &text[at..];
        if let Some((open, close)) = OPAQUE.iter().find(|(open, _)| rest.starts_with(open)) {
            at += rest[open.len()..].find(close).map_or(rest.len(), |inside| open.len() + inside);
            continue;
        }
        let (tag, attributes) = tag(rest);
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with("<!") && !tag.ends_with('/') {
            depth += 1;
        }
        let problem = if tag.starts_with("<!ENTITY") || tag.starts_with("<!ATTLIST") {
            PnmlProblem::Declaration
        } else if depth > limits::NESTING {
            PnmlProblem::TooDeep
        } else if attributes > ATTRIBUTES {
            PnmlProblem::TooManyAttributes(ATTRIBUTES)
        } else {
            at += tag.len();
            continue;
        };
        return Err((problem, Span::new(0, at..at + tag.len())));
    }
    Ok(())
}

/// The tag that a text starts with, without its `>`, and how many quoted values are in it.
fn tag(text: &str) -> (&str, usize) {
    let (mut quote, mut values) = (None, 0);
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match (quote, byte) {
            (None, b'>') | (_, b'<') => return (&text[..at], values),
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (text, values)
}
