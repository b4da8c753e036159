//! One tree for JSON, YAML, TOML, XML and plain text, whose values remember their place.

mod json;
pub(crate) mod number;
mod problem;
mod toml;
mod value;
mod xml;
pub(crate) mod yaml;

use multiagent_model::{Error, Sources, Span};

use self::problem::TreeProblem;
pub(crate) use self::value::{Key, Kind, Map, Value};
use crate::{file::ending, limits};

/// How the text of a file is parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Syntax {
    Json,
    Yaml,
    Toml,
    Xml,
    Lines,
    Text,
}

impl Syntax {
    pub(crate) fn of(path: &str) -> Self {
        match &*ending(path) {
            "json" | "jsonc" | "json5" | "mcmeta" => Self::Json,
            "yml" | "yaml" => Self::Yaml,
            "toml" => Self::Toml,
            "xml" => Self::Xml,
            _ => Self::Lines,
        }
    }
}

/// Turns the texts of files into values.
pub(crate) struct Parser<'a> {
    sources: &'a Sources,
    /// Each key with a number below it, whose place a later key of the same map has taken.
    pub(crate) overridden: Vec<Key>,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(sources: &'a Sources) -> Self {
        Self { sources, overridden: Vec::new() }
    }

    pub(crate) fn parse(&mut self, file: usize, syntax: Syntax) -> Result<Value, Error> {
        let text = self.sources.text(file);
        // Each value but the first follows one of these, so a vast file is refused unparsed.
        let marks = text.bytes().filter(|byte| matches!(byte, b',' | b'\n' | b'\r' | b'<'));
        if marks.count() > limits::VALUES {
            return Err(Error::in_file(TreeProblem::Long, self.sources.name(file)));
        }
        match syntax {
            Syntax::Json => self.json(file),
            Syntax::Yaml => self.yaml(file),
            Syntax::Toml => self.toml(file),
            Syntax::Xml => self.xml(file),
            Syntax::Text => Ok(self.text(text, Span::new(file, 0..text.len()))),
            Syntax::Lines => {
                let lines = self.sources.lines(file);
                Ok(lines.map(|line| self.text(&text[line.bytes()], line)).collect())
            }
        }
    }

    /// A text that is written at a place, with or without quotes round it.
    fn text(&self, text: &str, span: Span) -> Value {
        let written = &self.sources.text(span.file())[span.bytes()];
        match written.find(text) {
            Some(at) => {
                let start = span.bytes().start + at;
                Value::from(text).written_at(Span::new(span.file(), start..start + text.len()))
            }
            None => Value::from(text).cited_at(Some(span)),
        }
    }

    /// What looks like a number and is none that can be exact, such as `inf`, stays a text.
    fn number(&self, digits: &str, span: Span) -> Value {
        let number = number::parse(digits).map(|number| Value::from(number).written_at(span));
        number.unwrap_or_else(|| self.text(digits, span))
    }

    /// Of two entries with one key the later holds, as in most games' own parsers.
    fn map(&mut self, entries: Vec<(Value, Value)>, span: Span) -> Value {
        let mut map = Map::with_capacity_and_hasher(entries.len(), Default::default());
        for (key, value) in entries {
            let Ok(key) = Key::of(key) else { unreachable!("every parser gives a text") };
            if let Some((first, old)) = map.get_key_value(&key)
                && *old != value
                && old.holds_number()
            {
                self.overridden.push(first.clone());
            }
            map.insert(key, value);
        }
        Value::from(map).cited_at(Some(span))
    }

    fn invalid(&self, syntax: &'static str, cause: impl ToString, span: Span) -> Error {
        Error::at(TreeProblem::Syntax(syntax, cause.to_string()), self.sources, span)
    }
}
