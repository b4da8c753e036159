//! Why something in a folder is not read, and whether that stands in the way of an all-clear.

use crate::limits;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Why {
    #[error("no reader takes it")]
    Unknown,
    #[error("no reader takes it, though most files of its type beside it are read")]
    Beside,
    #[error("no reader takes it, though it seems to have prices or recipes")]
    Priced,
    #[error("it has no header of a known table")]
    NoHeader,
    #[error("it is read only where it is named")]
    Unnamed,
    #[error("it is a whole model, which is read only by itself")]
    Whole,
    #[error("it goes with a file that is not there")]
    Alone { has_recipes: bool },
    #[error("an archive that is no data pack or mod is read only where it is named")]
    Archive,
    #[error("it cannot be opened ({0})")]
    Unreadable(String),
    #[error("it is larger than {} MiB", limits::FILE_BYTES >> 20)]
    TooLarge,
    #[error("it has no prices or recipes")]
    NoData,
    #[error("it is a plugin's program")]
    Plugin,
    #[error("it is a player's file")]
    Player,
    #[error("it is a backup")]
    Backup,
    #[error("it is hidden or temporary")]
    Hidden,
    #[error("it is multiagent's own")]
    Own,
    #[error("the project excludes it")]
    Excluded,
}

impl Why {
    pub(super) fn could_hide_loop(&self) -> bool {
        use Why::*;
        match self {
            Beside | Priced | NoHeader | Unnamed | Whole | Archive | Unreadable(_) | TooLarge => {
                true
            }
            Alone { has_recipes } => *has_recipes,
            Unknown | NoData | Plugin | Player | Backup | Hidden | Own | Excluded => false,
        }
    }
}
