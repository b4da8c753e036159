//! What can be wrong with a game's files.

use multiagent_kernel::limits;
use multiagent_model::{Location, Problem};

use super::doubts::Doubt;

#[derive(Debug, thiserror::Error)]
pub(super) enum GameProblem {
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("the key `{key}` comes twice")]
    DuplicateKey { key: String, first: Location },
    #[error("the keys that lead here are longer than {} bytes", limits::NAME_BYTES)]
    LongPath,
    #[error("the files make more than {} rates", limits::RATES)]
    TooManyRates,
    #[error("one item has too many variants to work out which the shop takes for which")]
    TooManyVariants,
    #[error("the file has no price that EssentialsX or GUIShop would trade at")]
    NoPrices,
    #[error("YAML reads `{0}` as octal or as text, for its leading zero")]
    LeadingZero(String),
    #[error("a buying price is negative")]
    NegativeBuy,
    #[error("this entry has a price, and no `id`")]
    NoId,
    #[error("`{0}` is the name of the currency")]
    ItemIsCurrency(String),
    #[error("this is {given}, which is read only together with {needed}")]
    Alone { given: &'static str, needed: &'static str },
    #[error("this is {0}, and so is an earlier file")]
    Twice(&'static str),
    #[error("this is a list of blocks, whose ids are not those of items")]
    Blocks,
    #[error("no item has the id {0}")]
    UnknownId(u64),
    #[error("the recipe tells items apart by `metadata`, as Minecraft did before 1.13")]
    Metadata,
    #[error("no item is called `{name}`")]
    UnknownItem { name: String, near: Option<String> },
    #[error("no row of loot is in a table called `{name}`")]
    UnknownLoot { name: String, near: Option<String> },
    #[error("`{0}` is not an assumption about game files")]
    UnknownAssumption(String),
    #[error("the row has no `{0}`")]
    EmptyCell(&'static str),
    #[error("the row has a cell with no header")]
    ExtraCell,
    #[error("`{0}` is not a factor above 0")]
    Markup(String),
    #[error("`--markup` applies only to EssentialsX's worth.yml, and none was given")]
    NoWorth,
    #[error("`--start` is given, but the player's account already has its opening balances")]
    StartIsGiven,
}

impl Problem for GameProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Expected(_) | Self::NoId => "bad-value",
            Self::EmptyCell(_) | Self::ExtraCell => "bad-row",
            Self::DuplicateKey { .. } => "duplicate",
            Self::LongPath | Self::TooManyRates | Self::TooManyVariants => "too-large",
            Self::NoPrices => "empty",
            Self::LeadingZero(_) => "ambiguous-amount",
            Self::NegativeBuy => "negative-amount",
            Self::ItemIsCurrency(_) => "bad-name",
            Self::Alone { .. } | Self::Twice(_) | Self::Blocks => "bad-files",
            Self::UnknownId(_)
            | Self::UnknownItem { .. }
            | Self::UnknownLoot { .. }
            | Self::UnknownAssumption(_) => "unknown-name",
            Self::Metadata => "not-supported",
            Self::Markup(_) | Self::NoWorth | Self::StartIsGiven => "bad-option",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::DuplicateKey { first, .. } => &format!("the first is at {first}"),
            Self::UnknownItem { near: Some(near), .. }
            | Self::UnknownLoot { near: Some(near), .. } => &format!("did you mean `{near}`?"),
            Self::UnknownItem { .. } => "to keep a key as an item of its own, alias it to itself",
            Self::UnknownAssumption(_) => {
                &format!("they are {}", Doubt::ALL.map(Doubt::id).join(", "))
            }
            Self::NoPrices => {
                "worth.yml has prices under `worth:`, and shops.yml has `buy-price` or `sell-price`"
            }
            Self::LeadingZero(_) => "leave the zero out",
            Self::NegativeBuy => "write `false` for an item that cannot be bought",
            Self::Alone { .. } => "pass both files",
            Self::Blocks => "pass items.json",
            Self::UnknownId(_) => "recipes.json and items.json must be of one version of the game",
            Self::Metadata => "pass the files of 1.13 or later, or write a recipe table",
            Self::Markup(_) => "`1` buys at the selling price, and `2.1` at 210% of it",
            Self::EmptyCell("name") => "give one name in each row, or `*` for all",
            _ => return None,
        };
        Some(help.to_owned())
    }
}
