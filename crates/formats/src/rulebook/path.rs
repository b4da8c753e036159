//! What the brackets of a JSON text say, even of one that does not parse.

use std::fmt::Write;

use crate::limits;

/// Each string, bracket and comma, and where it starts.
fn marks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(['"', '{', '}', '[', ']', ','])?;
        at = start + 1;
        if text[start..].starts_with('"') {
            let mut escaped = false;
            let length = text[at..].bytes().position(|byte| {
                let closes = byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
                closes
            });
            at = length.map_or(text.len(), |length| at + length + 1);
        }
        Some((start, &text[start..at]))
    })
}

/// Where the first bracket past the limit of nesting is.
pub(super) fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    marks(text).find_map(|(at, mark)| {
        match mark {
            "{" | "[" => depth += 1,
            "}" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        (depth > limits::NESTING).then_some(at)
    })
}

enum Step<'a> {
    Index(usize),
    /// As it was written, with its quotes. There is none between a comma and the next key.
    Key(Option<&'a str>),
}

/// The path of the key or the value at an offset, such as `$.actions[0].effects.gold`.
pub(super) fn path_at(text: &str, offset: usize) -> String {
    let mut steps = Vec::new();
    let reached =
        |&(at, mark): &(usize, &str)| at < offset || at == offset && mark.starts_with('"');
    for (_, mark) in marks(text).take_while(reached) {
        let full = steps.len() == limits::NESTING;
        match (mark, steps.last_mut()) {
            ("{" | "[", _) if full => break,
            ("{", _) => steps.push(Step::Key(None)),
            ("[", _) => steps.push(Step::Index(0)),
            ("}" | "]", _) => drop(steps.pop()),
            (",", Some(Step::Index(index))) => *index += 1,
            (",", Some(Step::Key(key))) => *key = None,
            (string, Some(Step::Key(key @ None))) => *key = Some(string),
            _ => {}
        }
    }
    let plain = |key: &str| key.chars().all(|c| c.is_alphanumeric() || c == '_') && !key.is_empty();
    let mut path = String::from("$");
    for step in steps {
        let written = match step {
            Step::Index(index) => write!(path, "[{index}]"),
            Step::Key(Some(key)) if plain(key.trim_matches('"')) => {
                write!(path, ".{}", key.trim_matches('"'))
            }
            Step::Key(Some(key)) => write!(path, "[{key}]"),
            Step::Key(None) => Ok(()),
        };
        written.expect("a string takes any text");
    }
    path
}
