//! The value of each `let`, which may use others that are written after it.

use multiagent_kernel::limits;
use multiagent_model::Error;
use rustc_hash::FxHashMap;

use super::{
    expand::{SchemaProblem, Scope, Value, World},
    syntax::Let,
};
use crate::file::composed;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Begun,
    Done,
}

/// Each of `settings` is a name, and the text of the value that takes the place of its own.
pub(super) fn evaluate(
    lets: &[&Let],
    settings: &[(String, String)],
    world: &mut World,
) -> Result<(), Error> {
    let mut positions = FxHashMap::<&str, usize>::default();
    for (at, Let { name, .. }) in lets.iter().enumerate() {
        if let Some(first) = positions.insert(&name.text, at) {
            let first = Some(world.sources.locate(lets[first].name.span));
            let twice =
                SchemaProblem::Duplicate { kind: "let", name: name.text.to_string(), first };
            return Err(Error::at(twice, world.sources, name.span));
        }
    }
    let mut set = vec![None; lets.len()];
    for (name, text) in settings {
        let unknown = || SchemaProblem::unknown("`let`", name, positions.keys().copied());
        let at = positions.get(&*composed(name.into()));
        if set[*at.ok_or_else(|| Error::new(unknown()).within("--set"))?].replace(text).is_some() {
            return Err(Error::new(SchemaProblem::SetTwice(name.clone())));
        }
    }

    // A stack of its own, since a chain of them may be long.
    let mut stages = vec![Stage::Waiting; lets.len()];
    let mut stack: Vec<_> = (0..lets.len()).rev().collect();
    while let Some(&at) = stack.last() {
        let Let { name, value } = lets[at];
        if stages[at] == Stage::Waiting {
            stages[at] = Stage::Begun;
            let mut cycle = None;
            value.words(&mut |word| match positions.get(&*word.text).map(|&it| (it, stages[it])) {
                Some((needed, Stage::Waiting)) => stack.push(needed),
                Some((_, Stage::Begun)) => cycle = cycle.or(Some(word)),
                _ => {}
            });
            if let Some(word) = cycle {
                let problem = SchemaProblem::Cycle(word.text.to_string());
                return Err(Error::at(problem, world.sources, word.span));
            }
            continue;
        }
        stack.pop();
        if std::mem::replace(&mut stages[at], Stage::Done) == Stage::Begun {
            let own = Scope::new(world).constant(value)?;
            let given = set[at].map(|text| setting(&name.text, text, &own)).transpose();
            let given = given.map_err(Error::new)?;
            // A value that is set from outside is in no file.
            if given.is_none() {
                world.trace(|trace| trace.note_let(&name.text, value, world.sources));
            }
            world.learn_words(given.iter().chain([&own]));
            world.lets.insert(name.text.to_string(), given.unwrap_or(own));
        }
    }
    Ok(())
}

/// A number can be set only to a number.
fn setting(name: &str, text: &str, own: &Value) -> Result<Value, SchemaProblem> {
    let text = composed(text.trim().into());
    if text.len() > limits::NAME_BYTES {
        return Err(SchemaProblem::NameTooLong);
    }
    if own.word().is_some() {
        let inside = text.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
        return Ok(Value::read(inside.unwrap_or(&text)));
    }
    let (top, bottom) = text.split_once('/').unwrap_or((&text, "1"));
    let [top, bottom] = [top, bottom].map(|part| Value::read(part.trim()));
    // A word has the ratio 0.
    if top.word().is_some() || bottom.ratio().is_zero() {
        return Err(SchemaProblem::SetNumber(name.to_owned(), text.into_owned()));
    }
    Ok((top.ratio() / bottom.ratio()).into())
}
