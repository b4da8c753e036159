//! What can be wrong with a PNML file.

use multiagent_model::{AmountError, Problem, Span};

use crate::limits;

/// A problem, and where it is.
pub(crate) type Fault = (PnmlProblem, Span);

#[derive(Debug, thiserror::Error)]
pub(crate) enum PnmlProblem {
    #[error("the file is not well-formed XML: {0}")]
    Xml(String),
    #[error("elements are nested more than {} deep", limits::NESTING)]
    TooDeep,
    #[error("an element has more than {0} attributes")]
    TooManyAttributes(usize),
    #[error("a DOCTYPE that declares entities or attributes is not read")]
    Declaration,
    #[error("the file is XML, but it starts with `<{0}>` and not with `<pnml>`")]
    NotPnml(String),
    #[error("the file holds no net with a place or a transition in it")]
    NoNet,
    #[error("the file holds more than one net")]
    SeveralNets,
    #[error("the net is coloured or high-level (`{0}`)")]
    Coloured(String),
    #[error("nets of type `{0}` are not supported")]
    NetType(String),
    #[error("arcs of type `{0}` are not supported")]
    ArcType(String),
    #[error("`{label}` in a `<{owner}>` is not supported, and may change what the net does")]
    Label { label: String, owner: String },
    #[error("transitions that differ in `{0}` are not supported, since some would take precedence")]
    Precedence(&'static str),
    #[error("time intervals are not supported, and this one is `{0}`")]
    Interval(String),
    #[error("`<{element}>` has no `{attribute}`")]
    Missing { element: String, attribute: &'static str },
    #[error("`{0}` is given twice")]
    Twice(String),
    #[error("the id `{0}` is used twice")]
    Duplicate(String),
    #[error("no place or transition has the id `{id}`")]
    Unknown { id: String, near: Option<String> },
    #[error("the reference `{0}` does not lead to a {1}")]
    Reference(String, &'static str),
    #[error("an arc must join a place and a transition, and this one joins two {0}")]
    SameKind(&'static str),
    #[error("`{0}` is not a whole number of 0 or more")]
    Count(String),
    #[error("an inhibitor arc must lead from a place to a transition, with a weight above 0")]
    Inhibitor,
    #[error("the place starts with more tokens than its capacity")]
    AboveCapacity,
    #[error(
        "the notes of `multiagent` in this net are in a version that this engine does not read"
    )]
    NotesVersion,
    #[error(transparent)]
    Amount(AmountError),
}

impl Problem for PnmlProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Xml(_) | Self::Declaration => "bad-xml",
            Self::TooDeep | Self::TooManyAttributes(_) => "too-large",
            Self::NotPnml(_) => "unknown-format",
            Self::NotesVersion => "unknown-version",
            Self::NoNet => "empty",
            Self::SeveralNets => "several-nets",
            Self::Coloured(_)
            | Self::NetType(_)
            | Self::ArcType(_)
            | Self::Label { .. }
            | Self::Precedence(_)
            | Self::Interval(_) => "unsupported",
            Self::Missing { .. } | Self::Reference(..) | Self::SameKind(_) | Self::Inhibitor => {
                "bad-net"
            }
            Self::Twice(_) | Self::Duplicate(_) => "duplicate",
            Self::Unknown { .. } => "unknown-name",
            Self::Count(_) => "bad-amount",
            Self::AboveCapacity => "opening-above-max",
            Self::Amount(cause) => cause.code(),
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Declaration => "write the values in place, and delete the DOCTYPE",
            Self::SeveralNets => "save each net in a file of its own",
            Self::Coloured(_) => "unfold it to a place/transition net first",
            Self::NetType(_) => "only place/transition nets are read",
            Self::ArcType(_) => "an arc may be normal, read or inhibitor",
            Self::Label { .. } | Self::Precedence(_) | Self::Interval(_) => {
                "remove it, if the net means the same without it"
            }
            Self::Unknown { near: Some(near), .. } => {
                return Some(format!("did you mean `{near}`?"));
            }
            Self::Amount(cause) => return cause.help(),
            _ => return None,
        };
        Some(help.to_owned())
    }
}
