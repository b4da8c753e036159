//! JSON values that know where they are, for rulebooks and games' files alike.
//!
//! No tree is built. `serde_json` parses one level at a time, and leaves each value below as a slice
//! of the file. That gives every key and value a span, keeps a number as it is written and a key
//! that comes twice, and never recurses. A parser that gives a whole tree with ranges would hold
//! many times the file in memory before any limit could refuse it.

use std::fmt;

use multiagent_kernel::limits;
use multiagent_model::{Error, Location, Problem, Sources, Span};
use rustc_hash::FxHashMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_json::value::RawValue;

#[derive(Debug, thiserror::Error)]
enum JsonProblem {
    #[error("this is not valid JSON: {0}")]
    Syntax(String),
    #[error("{0}")]
    Value(String),
    #[error("there are more than {} entries here", limits::RATES)]
    TooLong,
    #[error("the key `{key}` comes twice")]
    DuplicateKey { key: String, first: Location },
}

impl Problem for JsonProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Syntax(_) => "syntax",
            Self::Value(_) => "bad-value",
            Self::TooLong => "too-large",
            Self::DuplicateKey { .. } => "duplicate",
        }
    }

    fn help(&self) -> Option<String> {
        let Self::DuplicateKey { first, .. } = self else { return None };
        Some(format!("the first is at {first}"))
    }
}

/// A value whose syntax is sound. It is a slice of its file, which is how it knows its place.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    sources: &'a Sources,
    file: usize,
    pub(crate) text: &'a str,
}

/// A key, where it is, and its value.
pub(crate) type Member<'a> = (String, Json<'a>, Json<'a>);

impl<'a> Json<'a> {
    /// The value that a whole file is.
    pub(crate) fn root(sources: &'a Sources, file: usize) -> Result<Self, Error> {
        let whole = Self { sources, file, text: sources.text(file) };
        whole.parse().map(|value| whole.part(value))
    }

    /// A value that [`parse`](Self::parse) has left unread.
    pub(crate) fn part(self, value: &'a RawValue) -> Self {
        Self { text: value.get(), ..self }
    }

    pub(crate) fn span(self) -> Span {
        let start = self.text.as_ptr().addr() - self.sources.text(self.file).as_ptr().addr();
        Span::new(self.file, start..start + self.text.len())
    }

    pub(crate) fn refuse(self, problem: impl Problem) -> Error {
        Error::at(problem, self.sources, self.span())
    }

    /// Refuses a value that is not what its place calls for.
    pub(crate) fn expected(self, what: impl fmt::Display) -> Error {
        self.refuse(JsonProblem::Value(format!("expected {what}, found {self}")))
    }

    pub(crate) fn nullable(self) -> Option<Self> {
        (self.text != "null").then_some(self)
    }

    pub(crate) fn parse<T: Deserialize<'a>>(self) -> Result<T, Error> {
        serde_json::from_str(self.text).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            if error.is_data() {
                return self.refuse(JsonProblem::Value(cause.to_owned()));
            }
            let problem = JsonProblem::Syntax(cause.replace("EOF", "the file ends"));
            Self { text: self.stopped_at(&error), ..self }.refuse(problem)
        })
    }

    pub(crate) fn string(self) -> Result<String, Error> {
        if self.text.starts_with('"') { self.parse() } else { Err(self.expected("a string")) }
    }

    pub(crate) fn array(self) -> Result<Vec<Self>, Error> {
        if self.text.starts_with('[') { self.children() } else { Err(self.expected("an array")) }
    }

    /// The members of an object, even those with one key.
    pub(crate) fn members(self) -> Result<Vec<Member<'a>>, Error> {
        if !self.text.starts_with('{') {
            return Err(self.expected("an object"));
        }
        let member = |&[key, value]: &[Self; 2]| Ok((key.string()?, key, value));
        self.children()?.as_chunks().0.iter().map(member).collect()
    }

    /// The members of an object whose keys all differ.
    pub(crate) fn map(self) -> Result<Vec<Member<'a>>, Error> {
        let (members, mut seen) = (self.members()?, FxHashMap::default());
        for (name, key, _) in &members {
            if let Some(first) = seen.insert(name, key.span()) {
                let first = self.sources.locate(first);
                return Err(key.refuse(JsonProblem::DuplicateKey { key: name.clone(), first }));
            }
        }
        Ok(members)
    }

    fn children(self) -> Result<Vec<Self>, Error> {
        let values = serde_json::Deserializer::from_str(self.text).deserialize_any(Children);
        // The syntax was checked with the whole file, so only the length can be wrong.
        let values = values.map_err(|_| self.refuse(JsonProblem::TooLong))?;
        Ok(values.into_iter().map(|value| self.part(value)).collect())
    }

    /// `serde_json` counts lines by LF, and gives the byte that it stopped at from 1.
    fn stopped_at(self, error: &serde_json::Error) -> &'a str {
        if error.is_eof() {
            return &self.text[self.text.trim_end().len()..][..0];
        }
        let lines = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let stopped = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let mut chars = self.text.char_indices().map(|(at, c)| at..at + c.len_utf8());
        &self.text[chars.find(|bytes| bytes.end > stopped).unwrap_or(0..0)]
    }
}

/// The value as a message names it.
impl fmt::Display for Json<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.text.as_bytes()[0] {
            b'{' => formatter.write_str("an object"),
            b'[' => formatter.write_str("an array"),
            _ => write!(formatter, "`{}`", self.text),
        }
    }
}

/// Collects the elements of an array, or the keys and values of an object in turn.
struct Children;

impl<'de> de::Visitor<'de> for Children {
    type Value = Vec<&'de RawValue>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        // Elements that are left unread are an error to the deserializer.
        std::iter::from_fn(|| array.next_element().transpose()).take(limits::RATES).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut children = Vec::new();
        for member in std::iter::from_fn(|| object.next_entry().transpose()).take(limits::RATES) {
            children.extend(<[&RawValue; 2]>::from(member?));
        }
        Ok(children)
    }
}
