//! One formula from a text of its own, for a model that is built in Rust or in Python.

use multiagent_evidence::{Document, document::Formula};
use multiagent_model::{Error, Sources, Span};

use super::{
    expand::{Holdings, Scope, World},
    lexer::Lexer,
    parser::{LetNames, Parser},
    problem::Expected,
    syntax::Name,
};

/// What a formula is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning<'a> {
    /// So much of this asset. It comes to minor units, and must be sure to be a whole number of them.
    Amount(&'a str),
    /// A weight, or an end of the range of a chosen number.
    Number,
    /// What must hold for a rate to fire.
    Condition,
    /// A number and its unit, such as `2 days`. It comes to milliseconds.
    Duration,
}

/// Reads a formula as `.econ` spells it, in major units. One that reads nothing is a number.
///
/// The document must have its assets. Accounts and roles are left for the model to check.
pub fn formula(
    text: &str,
    meaning: Meaning,
    document: &Document,
    chosen: &[String],
) -> Result<Formula, Error> {
    let (mut sources, lets) = (Sources::default(), LetNames::default());
    let file = sources.add("formula".to_owned(), text.to_owned());
    let mut parser = Parser::new(&sources, Lexer::unbroken(sources.text(file), file), &lets);
    let (expression, unit) = match meaning {
        Meaning::Duration => parser.duration().map(|it| (it.count, it.unit))?,
        Meaning::Condition => (Some(parser.condition(&mut None)?), 1),
        Meaning::Amount(_) | Meaning::Number => (Some(parser.value()?), 1),
    };
    parser.expect("", Expected::FormulaEnd)?;
    let Some(expression) = expression else { return Ok(Formula::number(unit)) };

    let mut world = World::new(&sources);
    world.has_families = false;
    let (mut scope, span) = (Scope::new(&world), Span::new(file, 0..text.len()));
    for name in chosen {
        scope.choose(&Name { text: name.into(), span, quoted: false })?;
    }
    let decimals =
        |name: &str| document.assets.iter().find(|it| it.name == name).map(|it| it.decimals);
    let holdings = Holdings { document, decimals: &decimals, is_party: &|_| true };
    if meaning == Meaning::Condition {
        let test = scope.reading(&holdings, |scope| scope.test(&expression))?;
        return scope.run(span, |frame| frame.condition(&test, &holdings));
    }
    let code = scope.reading(&holdings, |scope| scope.number(&expression))?;
    scope.run(span, |frame| match meaning {
        Meaning::Amount(asset) => {
            frame.amount_formula(&code, decimals(asset).unwrap_or(0), &holdings)
        }
        Meaning::Duration => frame.duration_formula(&code, unit, &holdings),
        Meaning::Number | Meaning::Condition => frame.formula(&code, &holdings),
    })
}
