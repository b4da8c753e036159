//! What can be wrong with a rulebook, short of what can be wrong with any model.

use multiagent_kernel::limits;
use multiagent_model::Problem;

use super::VERSION;
use crate::limits::NESTING;

#[derive(Debug, thiserror::Error)]
pub(super) enum RulebookProblem {
    #[error("this is not valid JSON: {0}")]
    Syntax(String),
    #[error("schema version `{0}` is not one that this engine reads")]
    Version(String),
    #[error("brackets are nested more than {} deep", NESTING)]
    TooDeep,
    #[error("there are more than {} entries here", limits::RATES)]
    TooLong,
    #[error("expected {shape}, found {found}")]
    Expected { shape: Shape, found: String },
    #[error("the key `{0}` comes twice")]
    DuplicateKey(String),
    #[error("there is no field `{name}`")]
    UnknownField { name: String, near: Option<&'static str>, known: &'static [&'static str] },
    #[error("the field `{0}` is missing")]
    MissingField(&'static str),
    #[error("resource `{0}` has the id of the currency")]
    ResourceIsCurrency(String),
    #[error("the action has no clause")]
    NoClause,
    #[error("`{0}` is the currency, and a supply must be a resource")]
    SupplyIsCurrency(String),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Shape {
    #[error("an object")]
    Object,
    #[error("an array")]
    Array,
    #[error("a string")]
    String,
    #[error("`true` or `false`")]
    Boolean,
    #[error("a whole number of 0 or more in a string, such as \"25\"")]
    Amount,
    #[error("a whole number in a string, such as \"25\" or \"-25\"")]
    Change,
    #[error("a whole number from 0 to {}", limits::DECIMALS)]
    Decimals,
    #[error("a whole number of 0 or more, or `null`")]
    Turns,
    #[error("\"gte\", \"lte\" or \"eq\"")]
    Op,
    #[error("{{\"resource\": ID}}, {{\"unlimited\": QUOTE}} or `null`")]
    Supply,
}

impl Problem for RulebookProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Syntax(_) => "syntax",
            Self::Version(_) => "unknown-version",
            Self::TooDeep | Self::TooLong => "too-large",
            Self::Expected { shape: Shape::Amount | Shape::Change, .. } => "bad-amount",
            Self::Expected { .. } => "bad-value",
            Self::DuplicateKey(_) | Self::ResourceIsCurrency(_) => "duplicate",
            Self::UnknownField { .. } => "unknown-field",
            Self::MissingField(_) => "missing-field",
            Self::NoClause => "bad-quote",
            Self::SupplyIsCurrency(_) => "bad-supply",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::Version(_) => format!("it reads `\"schemaVersion\": {VERSION}`"),
            Self::Expected { shape: Shape::Amount | Shape::Change, .. } => {
                "an amount is in minor units, with no point, `+`, space or leading zero".into()
            }
            Self::UnknownField { near: Some(near), .. } => format!("did you mean `{near}`?"),
            Self::UnknownField { known, .. } => format!("the fields are `{}`", known.join("`, `")),
            Self::MissingField("maxTurns" | "supply") => "it is required, and may be `null`".into(),
            Self::MissingField("schemaVersion") => {
                format!("a rulebook has `\"schemaVersion\": {VERSION}`")
            }
            Self::NoClause => "quote the words of the source that it rests on".into(),
            Self::SupplyIsCurrency(_) => {
                "name the stock that runs out, or quote the source under `unlimited`".into()
            }
            _ => return None,
        })
    }
}
