//! What can go wrong while values are worked out and schemas are expanded.

use multiagent_kernel::{Undefined, limits};
use multiagent_model::{Location, Problem, nearest};

use crate::limits::WORKING_DIGITS;

#[derive(Debug, thiserror::Error)]
pub(in crate::econ) enum SchemaProblem {
    #[error("no {kind} `{name}` is declared")]
    Unknown { kind: &'static str, name: String, near: Option<String> },
    #[error("`{0}` is not a variable or a `let`, and no table or list has that word")]
    UnknownWord(String, Option<String>),
    #[error("a number is needed here, and `{0}` is not a variable or a `let`")]
    NoValue(String, Option<String>),
    #[error("a number is needed here, and `{0}` is not a variable, a `let` or an asset")]
    NoBalance(String, Option<String>),
    #[error("{kind} `{name}` is declared twice")]
    Duplicate { kind: &'static str, name: String, first: Option<Location> },
    #[error("`{name}` takes {wanted}, and is given {found}")]
    Arity { name: String, wanted: String, found: usize },
    #[error("`{0}` is already the name of a `let`")]
    Shadow(String),
    #[error("`{0}` would be a new variable here, and it is also a word in this column")]
    VariableIsCell(String),
    #[error("`{name}` is declared, and is also a variable that stands for `{word}`")]
    Ambiguous { name: String, word: String },
    #[error("`{0}` could be part of the range, or the next goods")]
    OpenSum(String),
    #[error("the value of `{0}` depends on itself")]
    Cycle(String),
    #[error("`--set {0}` needs a number, such as `12.50`, `30%` or `1/3`, and is given `{1}`")]
    SetNumber(String, String),
    #[error("`--set {0}` is given twice")]
    SetTwice(String),
    #[error("{} is not a number", shown(.0))]
    NotANumber(String),
    #[error("{} cannot be a name, or part of one", shown(.0))]
    NotAName(String),
    #[error("a name or a word has more than {} bytes", limits::NAME_BYTES)]
    NameTooLong,
    #[error("a value is needed here, and this is a condition")]
    NotAValue,
    #[error("a condition is needed here, such as `n < 5` or `open(x, y)`")]
    NotACondition,
    #[error("{0} must be a whole number, and this is {1}")]
    NotWhole(&'static str, String),
    #[error("the amount comes to {0}, which is negative")]
    Negative(String),
    #[error("the amount comes to {value}, which is not a multiple of {unit}")]
    OffUnit { value: String, unit: String },
    #[error("the amount is not always a multiple of {unit}")]
    MayBeOffUnit { unit: String },
    #[error("the clock counts whole milliseconds")]
    OffClock,
    #[error("a power must be a whole number, and this one may not be")]
    FractionalPower,
    #[error("this has no value: {0}")]
    Undefined(Undefined),
    #[error("this must be known when the file is read, and {0} is known only when a rate fires")]
    NotConstant(&'static str),
    #[error("a rate cannot read or change `time`")]
    ReadsTime,
    #[error("`*` needs every account to be known, and here it is not")]
    UnknownAccounts,
    #[error("this could compare two names, or two balances")]
    WordsOrBalances,
    #[error("`{table}` is looked up by its first columns, and gives a later one")]
    LookupShape { table: String, columns: Vec<String> },
    #[error("`{0}` has no row for {1}")]
    NoRow(String, String),
    #[error("`{0}` is looked up, and this row has the keys of an earlier one with another value")]
    TwoRows(String),
    #[error("the chances follow the state, and may not come to 100%")]
    OpenChances,
    #[error("this weight is a whole number, and stands among chances")]
    WholeChance,
    #[error("this divides by zero")]
    DivisionByZero,
    #[error("the step of a rounding must be above 0")]
    Step,
    #[error("a negative number has no square root")]
    NegativeRoot,
    #[error("the square root is not exact")]
    Irrational,
    #[error("the range is empty, since it runs downwards")]
    Downwards,
    #[error("the chances come to {0}%, and not to 100%")]
    Chances(String),
    #[error("no outcome has a weight above 0")]
    NoOutcome,
    #[error("a bare `{asset}` is `{first}`'s, and this is about `{player}`")]
    Bare { first: String, player: String, asset: String },
    #[error("the table has a header, and no row")]
    NoRows,
    #[error("the goal has no part")]
    EmptyGoal,
    #[error("{0}")]
    Misplaced(&'static str),
    #[error("a number in the working has more than {} digits", WORKING_DIGITS)]
    NumberTooLong,
    #[error("this takes too many steps to expand")]
    TooManySteps,
    #[error("the model has more than {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    #[error("cannot read `{0}`: {1}")]
    Unreadable(String, String),
}

fn shown(text: &str) -> String {
    if text.is_empty() { "an empty text".to_owned() } else { format!("`{text}`") }
}

impl SchemaProblem {
    pub(in crate::econ) fn unknown<'a>(
        kind: &'static str,
        name: &str,
        declared: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let near = nearest(name, declared).map(str::to_owned);
        Self::Unknown { kind, name: name.to_owned(), near }
    }
}

impl Problem for SchemaProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Unknown { .. }
            | Self::UnknownWord(..)
            | Self::NoValue(..)
            | Self::NoBalance(..) => "unknown-name",
            Self::Duplicate { .. } | Self::Shadow(_) => "duplicate",
            Self::VariableIsCell(_) | Self::Ambiguous { .. } | Self::OpenSum(_) => "ambiguous-name",
            Self::Arity { .. } | Self::NotAValue | Self::NotACondition | Self::Misplaced(_) => {
                "syntax"
            }
            Self::Cycle(_) => "cycle",
            Self::SetNumber(..) | Self::SetTwice(_) => "bad-setting",
            Self::NotAName(_) | Self::NameTooLong => "bad-name",
            Self::Negative(_) => "negative-amount",
            Self::OffUnit { .. }
            | Self::MayBeOffUnit { .. }
            | Self::Irrational
            | Self::FractionalPower => "needs-rounding",
            Self::NotConstant(_) | Self::UnknownAccounts => "not-constant",
            Self::ReadsTime | Self::OffClock => "bad-time",
            Self::LookupShape { .. } | Self::NoRow(..) | Self::TwoRows(_) => "bad-lookup",
            Self::NotANumber(_)
            | Self::NotWhole(..)
            | Self::DivisionByZero
            | Self::Step
            | Self::Undefined(_)
            | Self::NegativeRoot
            | Self::Downwards => "bad-value",
            Self::EmptyGoal | Self::NoRows => "empty",
            Self::Chances(_) | Self::OpenChances | Self::WholeChance => "bad-chances",
            Self::NoOutcome => "no-outcome",
            Self::Bare { .. } | Self::WordsOrBalances => "ambiguous-name",
            Self::NumberTooLong | Self::TooManySteps | Self::TooMany { .. } => "too-large",
            Self::Unreadable(..) => "unreadable",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Chances(_) | Self::OpenChances => "a last outcome `else: nothing` takes whatever is left".into(),
            Self::Bare { first, player, asset } => {
                format!("write `{player}.{asset}` or `{first}.{asset}`")
            }
            Self::Unknown { near: Some(near), .. }
            | Self::UnknownWord(_, Some(near))
            | Self::NoValue(_, Some(near)) | Self::NoBalance(_, Some(near)) => {
                format!("did you mean `{near}`?")
            }
            Self::UnknownWord(word, None) => format!("if the word is meant, write `\"{word}\"`"),
            Self::Duplicate { first: Some(first), .. } => format!("the first is at {first}"),
            Self::Shadow(_) | Self::Ambiguous { .. } => "give the variable another name".into(),
            Self::VariableIsCell(word) => format!(
                "write `\"{word}\"` for the rows that have it, or give the variable another name"
            ),
            Self::OpenSum(_) => "put the sum, or the arithmetic, in brackets".into(),
            Self::WholeChance => "write it as a percentage, as in `(1 + luck)%`".into(),
            Self::FractionalPower => "round it with `floor(…)`; a square root is `sqrt(…)`".into(),
            Self::ReadsTime => {
                "count it with an asset of your own: declare `asset days`, and write `every day: nothing -> days`".into()
            }
            Self::UnknownAccounts => {
                "in a rate, name the accounts with `group holders: ann, bob`, and write `sum holders.gold`".into()
            }
            Self::WordsOrBalances => "write `\"sword\"` for a name, or `player.sword` for a balance".into(),
            Self::LookupShape { table, columns } if columns.len() > 1 => {
                format!("write `{table}({}).{}`, or go over its rows with `for`", columns[0], columns[1])
            }
            Self::OffUnit { unit, .. } | Self::MayBeOffUnit { unit } => {
                let step = if unit == "1" { String::new() } else { format!(" to {unit}") };
                format!("round it with `floor(…{step})`, `ceil(…{step})` or `round(…{step})`")
            }
            Self::Irrational => "round it at once, as in `floor(sqrt(x) to 0.001)`".into(),
            Self::Downwards => "write the lower end first".into(),
            Self::TooManySteps => {
                "narrow its ranges, or look rows up, as in `open(x + 1, y)`, instead of testing \
                 every pair with `where`"
                    .into()
            }
            _ => return None,
        })
    }
}
