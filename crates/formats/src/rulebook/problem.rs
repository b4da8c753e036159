//! What can be wrong with a rulebook, short of what can be wrong with any model.

use multiagent_kernel::limits;
use multiagent_model::{Error, Problem};

use super::VERSION;
use crate::{json::Json, limits::NESTING};

#[derive(Debug, thiserror::Error)]
pub(super) enum RulebookProblem {
    #[error("schema version `{0}` is not one that this engine reads")]
    Version(String),
    #[error("brackets are nested more than {} deep", NESTING)]
    TooDeep,
    #[error("expected {shape}, found {found}")]
    Expected { shape: Shape, found: String },
    #[error("there is no field `{name}`")]
    UnknownField { name: String, near: Option<String>, known: Vec<String> },
    #[error("the field `{0}` is missing")]
    MissingField(String),
    #[error("resource `{0}` has the id of the currency")]
    ResourceIsCurrency(String),
    #[error("the action has no clause")]
    NoClause,
    #[error("`{0}` is the currency, and a supply must be a resource")]
    SupplyIsCurrency(String),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Shape {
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

impl Shape {
    /// Refuses a value that does not have this shape.
    pub(super) fn refuse(self, found: Json) -> Error {
        found.refuse(RulebookProblem::Expected { shape: self, found: found.to_string() })
    }
}

impl Problem for RulebookProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Version(_) => "unknown-version",
            Self::TooDeep => "too-large",
            Self::Expected { shape: Shape::Amount | Shape::Change, .. } => "bad-amount",
            Self::Expected { .. } => "bad-value",
            Self::ResourceIsCurrency(_) => "duplicate",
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
            Self::MissingField(field) if field == "maxTurns" || field == "supply" => {
                "it is required, and may be `null`".into()
            }
            Self::MissingField(field) if field == "schemaVersion" => {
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
