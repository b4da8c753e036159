//! What can be wrong with sets, draws and modifiers, in whichever file they are written.

use multiagent_model::{AmountError, Problem};

#[derive(Debug, thiserror::Error)]
pub(super) enum AssemblyProblem {
    #[error("{cause}")]
    TooFine { cause: AmountError, asset: String },
    #[error("there are more than {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    #[error("no number is at least {least} and at most {most}")]
    EmptyRange { least: u64, most: u64 },
    #[error("a member of `{0}` has a count of 0")]
    ZeroCount(String),
    #[error("the set `{0}` is among its own members")]
    Ring(String),
    #[error("`{rate}` gives `{set}`, which is a set")]
    SetIsGiven { rate: String, set: String },
    #[error("`{account}` starts with `{set}`, which is a set")]
    SetIsHeld { account: String, set: String },
    #[error("`{0}` is a set, and cannot be a currency")]
    SetIsMoney(String),
    #[error("the set `{0}` stands in a rate with `by`, or among another account's goods")]
    SetOfAnother(String),
    #[error("the set `{0}` stands in an `every`, and the clock picks no member")]
    SetOfTheClock(String),
    #[error("a guard or a formula reads `{0}`, which is a set")]
    SetIsTested(String),
    #[error("a model with sets cannot count its turns")]
    SetsTakeTurns,
    #[error("no rate is called `{name}`")]
    NoSuchRate { name: String, near: Option<String> },
    #[error("a modifier keeps `{name}`, and no asset is called that")]
    NoSuchPerk { name: String, near: Option<String> },
    #[error("a modifier keeps `{0}`, which is a set")]
    SetIsPerk(String),
    #[error("the modifier `{0}` applies to no price")]
    Idle(String),
    #[error("`{0}` sets its money, or gives as much as fits, so no modifier can scale its price")]
    Unscalable(String),
    #[error("the price in `{0}` is a formula, so the modifier must say how it rounds")]
    Unrounded(String),
    #[error("the price in `{rate}` has more decimal places than `{asset}`")]
    PriceTooFine { rate: String, asset: String },
}

impl Problem for AssemblyProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::TooFine { cause, .. } => cause.code(),
            Self::TooMany { .. } => "too-large",
            Self::EmptyRange { .. } => "bad-amount",
            Self::ZeroCount(_)
            | Self::Ring(_)
            | Self::SetIsGiven { .. }
            | Self::SetIsHeld { .. }
            | Self::SetIsMoney(_)
            | Self::SetOfAnother(_)
            | Self::SetOfTheClock(_)
            | Self::SetIsTested(_)
            | Self::SetIsPerk(_)
            | Self::SetsTakeTurns => "bad-set",
            Self::NoSuchRate { .. } | Self::NoSuchPerk { .. } => "unknown-name",
            Self::Idle(_) | Self::Unrounded(_) | Self::Unscalable(_) => "bad-modifier",
            Self::PriceTooFine { .. } => "too-many-decimals",
        }
    }

    fn help(&self) -> Option<String> {
        Some(match self {
            Self::TooFine { asset, .. } => format!(
                "nothing is rounded; `decimals N` in the declaration of `{asset}` gives it more"
            ),
            Self::SetIsGiven { .. } | Self::SetIsHeld { .. } => {
                "a set stands only for what is taken or kept; name one of its members".to_owned()
            }
            Self::PriceTooFine { asset, .. } => format!(
                "say how the modifier rounds, or write `decimals N` in the declaration of `{asset}`"
            ),
            Self::NoSuchRate { near: Some(near), .. } | Self::NoSuchPerk { near: Some(near), .. } => format!("did you mean `{near}`?"),
            Self::SetIsPerk(_) => "write a modifier for each member, all in one `group`".to_owned(),
            Self::Unrounded(_) => "add `round down`, `round up` or `round nearest`".to_owned(),
            Self::SetOfAnother(_) => "only one player has sets; write a rate for each member".to_owned(),
            Self::SetIsTested(set) => format!("to ask that the player holds some, write `keep {set}`"),
            Self::SetOfTheClock(_) => "name one of its members".to_owned(),
            Self::Unscalable(_) => "write the price as an amount that the rate takes or gives".to_owned(),
            Self::SetsTakeTurns => "using a member would take a turn of its own; count the turns with an asset that each rate takes".to_owned(),
            Self::Idle(_) => "a price is a rate that is named like `buy(potion)` or `sell_potion`; check also the modifier's shop and item".to_owned(),
            _ => return None,
        })
    }
}
