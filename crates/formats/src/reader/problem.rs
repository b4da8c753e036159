//! What can be wrong with a reader, or with what it gives.

use multiagent_model::{Location, Problem};

use super::meter::Excess;
use crate::limits;

#[derive(Debug, thiserror::Error)]
pub(super) enum ReaderProblem {
    #[error("the reader is longer than {} KiB", limits::READER_BYTES >> 10)]
    Long,
    #[error("this is not valid jq: expected {0}")]
    Expected(String),
    #[error("a reader cannot load other programs or files")]
    Import,
    #[error("the reader does not say which files it reads")]
    NoHeader,
    #[error("in the header, {0}")]
    Header(String),
    #[error("there is no {kind} `{name}`")]
    Undefined { kind: &'static str, name: String, near: Option<String> },
    #[error("{0}")]
    Failed(String),
    #[error("{0}")]
    Excess(Excess),
    #[error("{what} is {found}, and should be {expected}")]
    Unfit { what: String, found: String, expected: &'static str },
    #[error("a row has no `{0}`")]
    MissingField(&'static str),
    #[error("{row} has no field `{field}`")]
    UnknownField { row: &'static str, field: String, known: &'static [&'static str] },
    #[error("the reader finds no file for `{}`", .0.join("`, `"))]
    NoFiles(Vec<String>),
    #[error("the reader has made no price and no recipe of its files")]
    NoRows,
    #[error("the archive cannot be read: {0}")]
    Archive(String),
    #[error("what is read from the archive unpacks to more than {} MiB", limits::UNPACKED_BYTES >> 20)]
    Unpacked,
    /// A problem at a place in the reader's files, and where in the reader it was met.
    #[error("{0}")]
    InData(Box<Self>, Location),
}

impl Problem for ReaderProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Long | Self::Excess(_) | Self::Unpacked => "too-large",
            Self::Expected(_) | Self::Import | Self::NoHeader | Self::Header(_) => "syntax",
            Self::Undefined { .. } => "unknown-name",
            Self::Failed(_)
            | Self::Unfit { .. }
            | Self::MissingField(_)
            | Self::UnknownField { .. } => "bad-value",
            Self::NoFiles(_) | Self::Archive(_) => "bad-files",
            Self::NoRows => "empty",
            Self::InData(problem, _) => problem.code(),
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::NoHeader => {
                r#"start it with `module {name: "My game", files: {shops: "shops/*.json"}};`"#
                    .into()
            }
            Self::Undefined { name, near: Some(near), .. } if near == name => {
                "it takes another number of arguments, or is defined further down".into()
            }
            Self::Undefined { near: Some(near), .. } => format!("did you mean `{near}`?"),
            Self::UnknownField { known, .. } => format!("it may have `{}`", known.join("`, `")),
            Self::NoFiles(_) => {
                "correct `glob` or `has`, or mark the files `optional` if they may be missing or empty".into()
            }
            Self::Excess(Excess::Steps(_)) => {
                "to join files, index one with `INDEX(.id)`, and do not search it for each row"
                    .into()
            }
            Self::InData(problem, reader) => match problem.help() {
                Some(help) => format!("{help}; the reader was at {reader}"),
                None => format!("the reader was at {reader}"),
            },
            _ => return None,
        })
    }
}
