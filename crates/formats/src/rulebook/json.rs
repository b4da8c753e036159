//! JSON values that know where they are.
//!
//! `serde_json` parses one level at a time, and leaves each value below as a slice of the file.
//! That gives every key and value a span, keeps a key that comes twice, and never recurses.

use std::fmt;

use multiagent_kernel::limits;
use multiagent_model::{Error, Problem, Sources, Span, nearest};
use rustc_hash::FxHashSet;
use serde::de::{self, Deserializer, MapAccess, SeqAccess};
use serde_json::value::RawValue;

use super::problem::{RulebookProblem, Shape};

/// A value whose syntax is sound.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    sources: &'a Sources,
    pub(super) text: &'a str,
}

/// A key, where it is, and its value.
pub(super) type Member<'a> = (String, Node<'a>, Node<'a>);

impl<'a> Node<'a> {
    /// The whole of the only file.
    pub(super) fn root(sources: &'a Sources) -> Result<Self, Error> {
        let file = Self { sources, text: sources.text(0) };
        let value: &RawValue =
            serde_json::from_str(file.text).map_err(|error| file.syntax(&error))?;
        Ok(Self { sources, text: value.get() })
    }

    pub(super) fn span(self) -> Span {
        let start = self.text.as_ptr().addr() - self.sources.text(0).as_ptr().addr();
        Span::new(0, start..start + self.text.len())
    }

    pub(super) fn refuse(self, problem: impl Problem) -> Error {
        Error::at(problem, self.sources, self.span())
    }

    pub(super) fn expected(self, shape: Shape) -> Error {
        let found = match self.text.as_bytes()[0] {
            b'{' => "an object".to_owned(),
            b'[' => "an array".to_owned(),
            _ => format!("`{}`", self.text),
        };
        self.refuse(RulebookProblem::Expected { shape, found })
    }

    pub(super) fn nullable(self) -> Option<Self> {
        (self.text != "null").then_some(self)
    }

    pub(super) fn boolean(self) -> Result<bool, Error> {
        self.text.parse().map_err(|_| self.expected(Shape::Boolean))
    }

    pub(super) fn string(self) -> Result<String, Error> {
        if !self.text.starts_with('"') {
            return Err(self.expected(Shape::String));
        }
        serde_json::from_str(self.text).map_err(|error| self.syntax(&error))
    }

    pub(super) fn array(self) -> Result<Vec<Self>, Error> {
        if self.text.starts_with('[') { self.children() } else { Err(self.expected(Shape::Array)) }
    }

    /// The members of an object, even those with one key.
    pub(super) fn members(self) -> Result<Vec<Member<'a>>, Error> {
        if !self.text.starts_with('{') {
            return Err(self.expected(Shape::Object));
        }
        self.children()?
            .as_chunks()
            .0
            .iter()
            .map(|&[key, value]| Ok((key.string()?, key, value)))
            .collect()
    }

    /// The members of an object whose keys all differ.
    pub(super) fn map(self) -> Result<Vec<Member<'a>>, Error> {
        let (members, mut seen) = (self.members()?, FxHashSet::default());
        match members.iter().find(|(name, ..)| !seen.insert(name)) {
            Some((name, key, _)) => Err(key.refuse(RulebookProblem::DuplicateKey(name.clone()))),
            None => Ok(members),
        }
    }

    /// The values of an object that has exactly these fields.
    pub(super) fn fields<const N: usize>(
        self,
        names: &'static [&str; N],
    ) -> Result<[Self; N], Error> {
        let mut values = [None; N];
        for (name, key, value) in self.map()? {
            let Some(at) = names.iter().position(|known| *known == name) else {
                let near = nearest(&name, *names);
                return Err(key.refuse(RulebookProblem::UnknownField { name, near, known: names }));
            };
            values[at] = Some(value);
        }
        match values.iter().position(Option::is_none) {
            Some(at) => Err(self.refuse(RulebookProblem::MissingField(names[at]))),
            None => Ok(values.map(|value| value.unwrap_or(self))),
        }
    }

    fn children(self) -> Result<Vec<Self>, Error> {
        let values = serde_json::Deserializer::from_str(self.text).deserialize_any(Children);
        // The syntax was checked with the whole file, so only the length can be wrong.
        let values = values.map_err(|_| self.refuse(RulebookProblem::TooLong))?;
        Ok(values.into_iter().map(|value| Self { text: value.get(), ..self }).collect())
    }

    /// `serde_json` counts lines by LF, and gives the byte that it stopped at from 1.
    fn syntax(self, error: &serde_json::Error) -> Error {
        let lines = self.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let stopped = (lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let text = if error.is_eof() {
            &self.text[self.text.trim_end().len()..][..0]
        } else {
            let mut chars = self.text.char_indices().map(|(at, c)| at..at + c.len_utf8());
            &self.text[chars.find(|bytes| bytes.end > stopped).unwrap_or(0..0)]
        };
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Self { text, ..self }.refuse(RulebookProblem::Syntax(cause.replace("EOF", "the file ends")))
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
