//! What can be wrong with a `.econ` file, short of its names and amounts.

use multiagent_kernel::limits;
use multiagent_model::{Location, Problem};

use super::hint::Hint;

#[derive(Debug, thiserror::Error)]
pub(super) enum EconProblem {
    #[error("the file has no statement")]
    Empty,
    #[error("expected {expected}, found {}", describe(found))]
    Expected { expected: Expected, found: String, hint: Option<Hint> },
    #[error("no statement starts with `{word}`")]
    UnknownStatement { word: String, near: Option<&'static str>, continues: bool },
    #[error("`one of` stands only in what a rate gives, and not inside another")]
    MisplacedDraw,
    #[error("play cannot end on two balances at once")]
    JointEnd,
    #[error("the quote is not closed on its line")]
    UnclosedQuote,
    #[error("a backslash in a name must stand before `\"` or another backslash")]
    BadEscape,
    #[error("`{0}` is neither an amount nor a name")]
    NumberWithLetters(String),
    #[error("`nothing` stands for no goods at all")]
    Nothing,
    #[error("`{0}` goes with one asset, and this statement declares several")]
    SharedLimit(&'static str),
    #[error("`{0}` is given twice in this statement")]
    RepeatedClause(&'static str),
    #[error("the model has a second currency")]
    SecondCurrency(Location),
    #[error("`{0}` is declared both as an asset and as a set")]
    SetIsAsset(String),
    #[error("`turns` is given twice")]
    SecondTurns(Location),
    #[error("an account opens only with its own assets")]
    ForeignHolding,
    #[error("no balance is ever below 0")]
    BelowZero,
    #[error("an asset has at most {} decimal places", limits::DECIMALS)]
    TooManyDecimals,
    #[error("`minimize` is given twice")]
    SecondMinimize(Location),
    #[error("`target` is given twice")]
    SecondTarget(Location),
    #[error("arithmetic in an amount stands in brackets")]
    BareArithmetic,
    #[error("rounding takes one value")]
    RoundingWithComma,
    #[error("the row has {found} cells, and the table has {width} columns")]
    RowWidth { found: usize, width: usize },
    #[error("there are more than {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
}

fn describe(found: &str) -> String {
    let mut chars = found.chars();
    match (chars.next(), chars.next()) {
        (None, _) => "the end of the statement".to_owned(),
        // It may be invisible, or look like the very symbol that was expected.
        (Some(c), None) if !c.is_ascii() && !c.is_alphabetic() => {
            format!("`{c}` (U+{:04X})", u32::from(c))
        }
        _ => format!("`{found}`"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Expected {
    #[error("a statement")]
    Statement,
    #[error("`by`, as in `offered by shop`")]
    OfferedBy,
    #[error("`rate`")]
    Rate,
    #[error("a name")]
    Name,
    #[error("goods such as `3 potion`, or `nothing`")]
    Goods,
    #[error("the name of an asset")]
    Asset,
    #[error("an amount")]
    Amount,
    #[error("`:`")]
    Colon,
    #[error("`+` or `->`")]
    Arrow,
    #[error("`>=`, `<=` or `==`")]
    Test,
    #[error("the end of the statement")]
    End,
    #[error("`decimals`, `max` or the end of the statement")]
    AssetEnd,
    #[error("`+` or the end of the statement")]
    AccountEnd,
    #[error("`+`, `keep`, `when` or the end of the statement")]
    GoodsEnd,
    #[error("`and` or the end of the statement")]
    GuardEnd,
    #[error("what is assumed, in double quotes")]
    Text,
    #[error("`resolved` or the end of the statement")]
    AssumptionEnd,
    #[error("`+`, `>=`, `<=`, `==`, `>`, `<` or `!=`")]
    Relation,
    #[error("`and`, `or` or `)`")]
    Bracket,
    #[error("`and`, `or` or the end of the condition")]
    ConditionEnd,
    #[error("a number, a name or `(`")]
    Value,
    #[error("a name without quotes")]
    Variable,
    #[error("the name of an account or of a group")]
    Account,
    #[error("the name of an invariant")]
    Invariant,
    #[error("`=`")]
    Equals,
    #[error("`in`")]
    In,
    #[error("`..`, as in `choose n in 1..10`")]
    Ends,
    #[error("`to`, as in `set level to 0`")]
    To,
    #[error("an operator, or the end of the formula")]
    FormulaEnd,
    #[error("`then`")]
    Then,
    #[error("`else`, and the value where the condition does not hold")]
    Else,
    #[error("a unit of time: `seconds`, `minutes`, `hours`, `days` or `weeks`")]
    Unit,
    #[error("another clause, or the end of the statement")]
    DurationEnd,
    #[error("`per`, as in `allow 500 gold per day`")]
    Per,
    #[error("`for` or `when`")]
    When,
    #[error("a range such as `n in 1..9`, or a table such as `roads(from, to)`")]
    Generator,
    #[error("`..` or `,`")]
    Range,
    #[error("`)`")]
    Parenthesis,
    #[error("`,` or `)`")]
    Arguments,
    #[error("`,` or `]`")]
    SquareBracket,
    #[error("the columns in brackets, as in `roads(from, to)`")]
    Columns,
    #[error("`from` and a file, or `:` and the rows")]
    Rows,
    #[error("the name of a file, in double quotes")]
    Path,
    #[error("`,` or the end of the row")]
    RowEnd,
    #[error("`,` or the end of the statement")]
    ListEnd,
    #[error("`+`, `-` or the end of the statement")]
    TermsEnd,
    #[error("`+`, `then` or the end of the statement")]
    CostEnd,
    #[error("`{{`")]
    Brace,
    #[error("`:` after the weight of an outcome, as in `9: 20 gold`")]
    Weight,
    #[error("`+`, `,` or `}}`")]
    OutcomeEnd,
    #[error("the name of a player")]
    Player,
    #[error("slots such as `shop.gold`, `shop.*` or `*.gold`")]
    Seen,
    #[error("`when`")]
    EndWhen,
    #[error("`or` or the end of the statement")]
    EndEnd,
    #[error("`or` or `)`")]
    AlternativesEnd,
    #[error("`buy at`, `sell at`, `group`, `shop`, `item`, `keep` or `round`")]
    ModifierPart,
    #[error("`at` and a share of the price, as in `buy at 90%`")]
    Factor,
    #[error("`down`, `up` or `nearest`")]
    Rounding,
    #[error("the name of a rate")]
    Choice,
}

impl Problem for EconProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::NumberWithLetters(_) => "bad-amount",
            Self::SetIsAsset(_)
            | Self::SecondCurrency(_)
            | Self::SecondTurns(_)
            | Self::SecondTarget(_)
            | Self::SecondMinimize(_) => "duplicate",
            Self::BelowZero => "bad-guard",
            Self::TooManyDecimals => "too-many-decimals",
            Self::TooMany { .. } => "too-large",
            _ => "syntax",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Expected { hint, .. } => hint.as_ref()?.to_string(),
            Self::UnknownStatement { continues: true, .. } => Hint::Indent.to_string(),
            Self::UnknownStatement { near: Some(near), .. } => format!("did you mean `{near}`?"),
            Self::UnknownStatement { .. } => {
                "one starts with a word such as `currency`, `asset`, `account`, `rate`, `let`, \
                 `table`, `goal` or `minimize`"
                    .into()
            }
            Self::JointEnd => {
                "let a rate that needs both give an asset such as `over`, and end on that".into()
            }
            Self::BareArithmetic => "as in `(2 * n) gold`".into(),
            Self::RoundingWithComma => "to round to the cent, write `round(x to 0.01)`".into(),
            Self::RowWidth { .. } => "a row ends with its line, or at a `;`".into(),
            Self::SecondMinimize(first) => {
                format!("the first is at {first}; give the order with `minimize fuel then time`")
            }
            Self::NumberWithLetters(_) => {
                "write plain digits and then a space; a name that starts with a digit goes in \
                 double quotes"
                    .into()
            }
            Self::Nothing => {
                "it stands alone; an asset of that name is written `\"nothing\"`".into()
            }
            Self::SharedLimit(_) => "declare that asset in a statement of its own".into(),
            Self::RepeatedClause("keep") => "join the goods with `+`".into(),
            Self::RepeatedClause("when") => "join the guards with `and`".into(),
            Self::SecondCurrency(first) => {
                format!("the first is at {first}; declare any other with `asset`")
            }
            Self::SecondTurns(first) | Self::SecondTarget(first) => {
                format!("the first is at {first}")
            }
            Self::ForeignHolding => {
                "write this in the statement of the account that holds it".into()
            }
            _ => return None,
        })
    }
}
