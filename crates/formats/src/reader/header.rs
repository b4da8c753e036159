//! What a reader says of itself: its name, and which files it reads.

use globset::{GlobBuilder, GlobMatcher};
use jaq_core::load::{lex::StrPart, parse::Term};
use multiagent_model::Error;
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{patterns, problem::ReaderProblem, program::Program};
use crate::tree::Syntax;

pub(super) struct Header {
    pub(super) name: String,
    pub(super) groups: Vec<Group>,
    /// Whether its rows name every item of the game, so that any other name is a slip.
    pub(super) is_catalogue: bool,
}

/// The files of one variable.
pub(super) struct Group {
    pub(super) variable: String,
    pub(super) glob: String,
    matcher: GlobMatcher,
    has: Option<Regex>,
    pub(super) syntax: Option<Syntax>,
    pub(super) is_optional: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<String>,
    #[serde(rename = "files")]
    _files: Map<String, Value>,
    #[serde(default)]
    catalogue: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a glob, or an object with `glob`")]
struct WrittenGroup {
    glob: String,
    has: Option<String>,
    r#as: Option<Syntax>,
    #[serde(default)]
    optional: bool,
}

impl Header {
    pub(super) fn of(program: Program) -> Result<Self, Error> {
        let (term, span) = program.header()?;
        let name =
            program.sources.name(program.file).rsplit(['/', '\\']).next().unwrap_or_default();
        Self::new(&term, name)
            .map_err(|cause| Error::at(ReaderProblem::Header(cause), program.sources, span))
    }

    fn new(term: &Term<&str>, file_name: &str) -> Result<Self, String> {
        let written = Written::deserialize(constant(term)?).map_err(|error| error.to_string())?;
        // JSON's own maps do not keep the order of the keys.
        let files = entries(term)?.into_iter().find(|(key, _)| key == "files");
        let files = files.map_or(Ok(Vec::new()), |(_, files)| entries(files))?;
        let groups = files.into_iter().map(|(key, group)| Group::new(key, constant(group)?));
        let groups: Vec<_> = groups.collect::<Result<_, _>>()?;
        if groups.iter().all(|group| group.is_optional) {
            return Err("`files` has none that is not optional".into());
        }
        let name = written.name.unwrap_or_else(|| file_name.to_owned());
        Ok(Self { name, groups, is_catalogue: written.catalogue })
    }

    /// Whether each `has` is in ASCII.
    pub(super) fn asks_for_ascii(&self) -> bool {
        self.groups.iter().flat_map(|group| &group.has).all(|has| has.as_str().is_ascii())
    }

    /// The first group that a file belongs to.
    pub(super) fn group(&self, path: &str, text: &str) -> Option<usize> {
        let holds = |group: &Group| group.has.as_ref().is_none_or(|has| has.is_match(text));
        self.groups.iter().position(|group| group.matches(path) && holds(group))
    }
}

impl Group {
    fn new(key: String, written: Value) -> Result<Self, String> {
        let written = if written.is_string() { json!({ "glob": written }) } else { written };
        let WrittenGroup { glob, has, r#as: syntax, optional } =
            WrittenGroup::deserialize(written).map_err(|error| format!("`{key}`: {error}"))?;
        if !key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(format!("`{key}` cannot be the name of a variable"));
        }
        let anywhere = format!("**/{}", glob.trim_start_matches("./"));
        let matcher =
            GlobBuilder::new(&anywhere).literal_separator(true).case_insensitive(true).build();
        let matcher =
            matcher.map_err(|error| format!("`{glob}`: {}", error.kind()))?.compile_matcher();
        let compile = |has: String| {
            let regex = RegexBuilder::new(&has).multi_line(true).crlf(true).build();
            regex.map_err(|error| patterns::invalid(&has, &error))
        };
        let (variable, has) = (format!("${key}"), has.map(compile).transpose()?);
        Ok(Self { variable, glob, matcher, has, syntax, is_optional: optional })
    }

    pub(super) fn matches(&self, path: &str) -> bool {
        self.matcher.is_match(path)
    }
}

fn entries<'t, 's>(term: &'t Term<&'s str>) -> Result<Vec<(String, &'t Term<&'s str>)>, String> {
    let Term::Obj(entries) = term else { return Err("expected an object".into()) };
    let entry =
        |(key, value): &'t (Term<&'s str>, Option<Term<&'s str>>)| match (constant(key)?, value) {
            (Value::String(key), Some(value)) => Ok((key, value)),
            (key, _) => Err(format!("{key} has no value")),
        };
    entries.iter().map(entry).collect()
}

/// A header is read without running anything, so it holds only plain values.
fn constant(term: &Term<&str>) -> Result<Value, String> {
    let not_plain = || "each value must be a plain text, `true`, `false` or an object".to_owned();
    match term {
        Term::Call(word @ ("true" | "false"), _) => Ok((*word == "true").into()),
        Term::Str(None, parts) => {
            let parts = parts.iter().map(|part| match part {
                StrPart::Str(text) => Ok((*text).to_owned()),
                StrPart::Char(character) => Ok(character.to_string()),
                StrPart::Term(_) => Err(not_plain()),
            });
            parts.collect::<Result<String, _>>().map(Value::from)
        }
        Term::Obj(_) => {
            let entries =
                entries(term)?.into_iter().map(|(key, value)| Ok((key, constant(value)?)));
            entries.collect::<Result<Map<_, _>, _>>().map(Value::from)
        }
        _ => Err(not_plain()),
    }
}
