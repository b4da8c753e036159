//! Why a document is not a model.

use multiagent_kernel::{Integer, limits};

/// The first thing that is wrong with a document, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// The declaration that it is in.
    pub place: Place,
    /// What is wrong.
    pub cause: Cause,
}

/// A declaration of a document. A number is its position in the document's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named after its field of the document")]
pub enum Place {
    Whole,
    Currency,
    Player,
    Turns,
    Asset(usize),
    Account(usize),
    Rate(usize),
    Invariant(usize),
    Goal(usize),
    Cost(usize),
    Estimate(usize),
    /// One of `players`.
    Contender(usize),
    End(usize),
    Policy(usize),
    Assumption(usize),
    Target,
    Allow(usize),
}

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each is the word that it prints")]
pub enum Kind {
    #[error("asset")]
    Asset,
    #[error("account")]
    Account,
    #[error("rate")]
    Rate,
    #[error("role")]
    Role,
    #[error("parameter")]
    Parameter,
    #[error("invariant")]
    Invariant,
    #[error("player")]
    Player,
    #[error("policy")]
    Policy,
    #[error("assumption")]
    Assumption,
    #[error("chosen number")]
    Chosen,
}

/// What is wrong with a declaration.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Cause {
    #[error("model format {0} is not one that this engine reads")]
    Format(u32),
    #[error("a name must have 1 to {} bytes, and no control character", limits::NAME_BYTES)]
    BadName(Kind),
    #[error("{kind} `{name}` is declared twice")]
    Duplicate { kind: Kind, name: String },
    #[error("no {kind} `{}` is declared", name.escape_debug())]
    Unknown { kind: Kind, name: String },
    #[error("the rate takes and keeps nothing of `{}`, so there is nothing to offer", .0.escape_debug())]
    NothingOffered(String),
    #[error("an amount has more than {} digits", limits::DIGITS)]
    TooManyDigits,
    #[error("an asset has more than {} decimal places", limits::DECIMALS)]
    TooManyDecimals,
    #[error("the model has more than {limit} {what}")]
    TooLarge { what: &'static str, limit: usize },
    #[error("account `{account}` opens with more `{asset}` than it may hold")]
    OpeningAboveCap { account: String, asset: String },
    #[error("role `{0}` has the name of an account")]
    RoleIsAccount(String),
    #[error("role `{0}` has no account that may play it")]
    EmptyRole(String),
    #[error("rate `{rate}` changes `{invariant}` by {change}, and does not mint or burn it")]
    BreaksInvariant { rate: String, invariant: String, change: Integer },
    #[error("rate `{rate}` may change `{invariant}`, and does not mint or burn it")]
    MayBreakInvariant { rate: String, invariant: String },
    #[error("a cost needs one term or more, each with a weight above 0")]
    CostWeight,
    #[error("`{0}` and `{1}` have different decimal places, so they cannot be added up")]
    CostDecimals(String, String),
    #[error("every outcome has a weight of 0")]
    NoOutcome,
    #[error("the outcomes are not in the order of draws that are numbered 0, 1, 2 and so on")]
    DrawOrder,
    #[error("`{player}` fires `{rate}`, which depends on `{slot}`, and does not see that")]
    ReadsHidden { rate: String, player: String, slot: String },
    #[error("play would be over before it starts")]
    EndsAtOnce,
    #[error("a rate could step over this value, so `==` cannot end play; use `>=` or `<=`")]
    EndSkipped,
    #[error("the quote {0:?} is not in the source")]
    NotInSource(String),
    #[error("a quote is blank")]
    BlankQuote,
    #[error("`{0}` is named as the supply of a rate that does not change it")]
    SupplyUnchanged(String),
    #[error("a formula is malformed, or has more than {} levels", limits::FORMULA_DEPTH)]
    MalformedFormula,
    #[error("`{}` is set, so the same rate cannot give any or set it again", .0.escape_debug())]
    SetAndGiven(String),
    #[error("the rate needs to know how much `{0}` fits, and `{0}` has no max")]
    NoRoom(String),
    #[error("a period must be longer than no time at all")]
    NoPeriod,
    #[error("the clock fires this, so it can have no player, role, choice, draw or duration")]
    NotForTheClock,
    #[error("one rate waits, and it does nothing else")]
    MalformedWait,
}

impl Cause {
    pub(crate) fn at(self, place: Place) -> Fault {
        Fault { place, cause: self }
    }
}
