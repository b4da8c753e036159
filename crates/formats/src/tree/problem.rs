//! What can be wrong with a file before anything looks at its values.

use multiagent_model::{Location, Problem};

use super::yaml;
use crate::limits::{NESTING, VALUES};

#[derive(Debug, thiserror::Error)]
pub(super) enum TreeProblem {
    #[error("this is not valid {0}: {1}")]
    Syntax(&'static str, String),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the key `{key}` comes twice")]
    DuplicateKey { key: String, first: Location },
    #[error("the file nests more than {NESTING} levels deep")]
    Deep,
    #[error("with its aliases written out, the file has more than {} values", yaml::NODES)]
    Vast,
    #[error("the file has more than {VALUES} lines and values")]
    Long,
    #[error("a second YAML document starts here")]
    SecondDocument,
}

impl Problem for TreeProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Syntax(..) | Self::SecondDocument => "syntax",
            Self::Expected(_) => "bad-value",
            Self::DuplicateKey { .. } => "duplicate",
            Self::Deep | Self::Vast | Self::Long => "too-large",
        }
    }

    fn help(&self) -> Option<String> {
        let Self::DuplicateKey { first, .. } = self else { return None };
        Some(format!("the first is at {first}"))
    }
}
