//! JSON values that know where in their file they stand.

use std::fmt;

use multiagent_model::{Error, Problem, Sources, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use super::problem::GameProblem;

/// A slice of a file that is one JSON value, which is how it knows its place.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    sources: &'a Sources,
    file: usize,
    text: &'a str,
}

impl<'a> Json<'a> {
    pub(super) fn whole(sources: &'a Sources, file: usize) -> Self {
        Self { sources, file, text: sources.text(file) }
    }

    pub(super) fn text(self) -> &'a str {
        self.text
    }

    pub(super) fn span(self) -> Span {
        let start = self.text.as_ptr().addr() - self.sources.text(self.file).as_ptr().addr();
        Span::new(self.file, start..start + self.text.len())
    }

    pub(super) fn refuse(self, problem: impl Problem) -> Error {
        Error::at(problem, self.sources, self.span())
    }

    pub(super) fn parse<T: Deserialize<'a>>(self) -> Result<T, Error> {
        serde_json::from_str(self.text).map_err(|error| {
            let mut cause = error.to_string();
            cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
            if error.is_data() {
                return self.refuse(GameProblem::Shape(cause));
            }
            let line = self.text.split('\n').nth(error.line().saturating_sub(1));
            let line = line.unwrap_or(self.text);
            let rest = (0..error.column()).rev().find_map(|at| line.get(at..)).unwrap_or(line);
            Self { text: &rest[..0], ..self }.refuse(GameProblem::Syntax("JSON", cause))
        })
    }

    pub(super) fn elements(self) -> Result<Vec<Self>, Error> {
        let values: Vec<&RawValue> = self.parse()?;
        Ok(values.into_iter().map(|value| Self { text: value.get(), ..self }).collect())
    }

    pub(super) fn members(self) -> Result<Vec<(String, Self)>, Error> {
        let (Members(pairs), mut seen) = (self.parse()?, FxHashMap::default());
        let member = |pair: (&'a RawValue, &'a RawValue)| {
            let [name, value] = [pair.0, pair.1].map(|it| Self { text: it.get(), ..self });
            let key: String = name.parse()?;
            match seen.insert(key.clone(), name.span()).map(|it| self.sources.locate(it)) {
                Some(first) => Err(name.refuse(GameProblem::DuplicateKey { key, first })),
                None => Ok((key, value)),
            }
        };
        pairs.into_iter().map(member).collect()
    }
}

/// The members of an object in their order, even those with one key.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(member) = object.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
