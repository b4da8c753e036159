//! Regular expressions, whose matches keep their place. jaq's own would compile one for each call.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use jaq_core::{Error, ValR};
use regex::{Match, Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::meter;
use crate::tree::{Map, Value};

/// Bytes in a compiled expression.
const SIZE: usize = 1 << 20;
/// The steps that it takes to compile one.
const COMPILING: usize = 20_000;

/// Which parts of a text a search gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Matches,
    /// What lies between them.
    Rest,
    Both,
}

/// The expressions that a reader has used, by their flags and then by their text.
#[derive(Default)]
pub(super) struct Patterns(RefCell<BTreeMap<String, FxHashMap<String, Rc<Regex>>>>);

impl Patterns {
    /// Each match is a list of its groups, the whole first, as jaq's library expects.
    pub(super) fn search(
        &self,
        subject: &Value,
        pattern: &str,
        flags: &str,
        wanted: Wanted,
    ) -> ValR<Value> {
        let (text, regex) = (subject.text().unwrap_or_default(), self.compiled(pattern, flags)?);
        meter::spend_bytes(text.len());
        let most = if flags.contains('g') { usize::MAX } else { 1 };
        let matches =
            regex.captures_iter(text).filter(|it| !flags.contains('n') || !it[0].is_empty());
        let (mut parts, mut end, mut before) = (Vec::new(), 0, 0);
        for groups in matches.take(most) {
            let whole = groups.get_match();
            if wanted != Wanted::Matches {
                parts.push(subject.part(end..whole.start()));
            }
            before += text[end..whole.start()].chars().count();
            if wanted != Wanted::Rest {
                let offset = |it: Match| before + text[whole.start()..it.start()].chars().count();
                let named = groups.iter().zip(regex.capture_names());
                let each =
                    named.map(|(it, name)| group(subject, it.map(|it| (it, offset(it))), name));
                parts.push(each.collect());
            }
            (end, before) = (whole.end(), before + whole.as_str().chars().count());
        }
        if wanted != Wanted::Matches {
            parts.push(subject.part(end..text.len()));
        }
        Ok(parts.into_iter().collect())
    }

    fn compiled(&self, pattern: &str, flags: &str) -> ValR<Rc<Regex>, Value> {
        if let Some(regex) = self.0.borrow().get(flags).and_then(|known| known.get(pattern)) {
            return Ok(regex.clone());
        }
        meter::spend(COMPILING);
        if let Some(flag) = flags.chars().find(|&flag| !"gixnsmp".contains(flag)) {
            return Err(Error::str(format!("`{flag}` is not a flag of regular expressions")));
        }
        let mut builder = RegexBuilder::new(pattern);
        builder.size_limit(SIZE).case_insensitive(flags.contains('i'));
        builder.ignore_whitespace(flags.contains('x')).multi_line(flags.contains(['m', 'p']));
        let regex = builder.dot_matches_new_line(flags.contains(['s', 'p'])).build();
        let regex = Rc::new(regex.map_err(|error| Error::str(invalid(pattern, &error)))?);
        self.0.borrow_mut().entry(flags.into()).or_default().insert(pattern.into(), regex.clone());
        Ok(regex)
    }
}

/// The library draws the pattern over several lines, and gives the cause in the last.
pub(super) fn invalid(pattern: &str, error: &regex::Error) -> String {
    let error = error.to_string();
    let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("`{pattern}` is not a regular expression: {cause}")
}

/// A group with the characters before it, unless it took no part in the match.
fn group(subject: &Value, found: Option<(Match, usize)>, name: Option<&str>) -> Value {
    let fields = [
        ("offset", found.map_or(Value::from(-1isize), |(_, offset)| offset.into())),
        ("length", found.map_or(0, |(it, _)| it.as_str().chars().count()).into()),
        ("string", found.map(|(it, _)| subject.part(it.range())).unwrap_or_default()),
        ("name", name.map(Value::from).unwrap_or_default()),
    ];
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
}
