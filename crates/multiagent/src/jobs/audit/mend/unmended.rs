//! Why a finding has no mend that is proved.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::share::Halt;
use crate::{Error, Stop};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Unmended {
    #[error("no loop is listed, and a mend only ends loops")]
    NoLoop,
    #[error(
        "no amount that can be changed alone ends the loop through {0}, so it needs a change of rules"
    )]
    Rules(String),
    #[error(
        "no value was found for any written number that ends the loop through {0}, so it may need a \
         change of rules"
    )]
    NoValue(String),
    #[error("with these changes, a new audit still lists a loop or cannot rule one out")]
    Unproved,
    #[error("the changed files open the assumption `{0}`, so their audit proves nothing yet")]
    Assumption(String),
    #[error("the mend ran out of its share of the work; `--mend` lets it go on")]
    Share,
    #[error("the mend ran out of its time, which `--mend` and `--max-seconds` raise")]
    Time,
    #[error("the mend was stopped, since {0}")]
    Stopped(Stop),
    #[error("the changed files could not be made or audited: {}", .0.message())]
    Failed(Error),
}

impl From<Halt> for Unmended {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Share => Self::Share,
            Halt::Stopped(Stop::Time) => Self::Time,
            Halt::Stopped(stop) => Self::Stopped(stop),
            Halt::Failed(error) => Self::Failed(error),
        }
    }
}

impl Serialize for Unmended {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kind = match self {
            Self::NoLoop => "no-loop",
            Self::Rules(_) | Self::NoValue(_) => "rules",
            Self::Unproved => "unproved",
            Self::Assumption(_) => "assumption",
            Self::Share | Self::Time | Self::Stopped(_) => "stopped",
            Self::Failed(_) => "failed",
        };
        let mut map = serializer.serialize_map(Some(2))?;
        map.serialize_entry("kind", kind)?;
        map.serialize_entry("message", &self.to_string())?;
        map.end()
    }
}
