//! A model as plain data, by names: what every reader makes, and what evidence holds.
//!
//! Amounts are in minor units, and durations in milliseconds. An empty field is left out of the JSON, so that a field which a
//! later format adds does not change the version of a model that has no use for it.

use multiagent_kernel::{Comparison, Integer, Quantity};
use serde::{Deserialize, Serialize};

pub use crate::formula::{Chosen, Formula, Part, Place, Variable, Varying};
use crate::json::{Digits, Pairs, is_default};

/// The format of a [`Document`] that this engine writes.
pub const FORMAT: u32 = 1;

/// What a goal, a cost or an end calls the time that has passed, unless an asset has this name.
pub const TIME: &str = "time";
/// The decimal places of a second.
pub const TIME_DECIMALS: u32 = 3;

/// A whole model, not yet checked. It holds its rates, but for the copy that is hashed, which
/// borrows them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document<R = Rate> {
    /// See [`FORMAT`].
    pub format: u32,
    /// A title.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The prose that the rates quote.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: Option<String>,
    /// The asset that is audited unless another is named.
    #[serde(default, skip_serializing_if = "is_default")]
    pub currency: Option<String>,
    /// The account that is meant where none is named.
    pub player: String,
    /// How many single firings there may be in all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turns: Option<Digits<Quantity>>,
    /// Every asset, the currency included.
    pub assets: Vec<Asset>,
    /// Every account, the player included.
    pub accounts: Vec<Account>,
    /// The rate book.
    pub rates: Vec<R>,
    /// The sums that only a rate which mints or burns them may change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<Invariant>,
    /// What must all hold for the goal to be reached.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goal: Vec<Guard>,
    /// What a plan to the goal keeps low, the most important first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub minimize: Vec<Cost>,
    /// Guesses at how much of the first cost is still to come.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub estimates: Vec<Estimate>,
    /// Who makes choices. With none, the player fires every rate and sees everything.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<Player>,
    /// Once any one of these holds, play is over and no rate fires.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ends: Vec<Guard>,
    /// Named ways to play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<Policy>,
    /// What the model takes for granted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<Assumption>,
    /// The sum that is audited in place of the currency, if it has any term.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<Weight>,
    /// The most that all play may earn in the long run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allow: Vec<Allow>,
}

/// So much of a good in so much time.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allow {
    /// How much of what.
    pub good: Good,
    /// In how long. It is above 0.
    pub per: Digits<Quantity>,
}

/// When a rate fires, and for how long.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Timing {
    /// It takes its goods at once, and gives the others when both durations have passed.
    Work {
        /// How long whoever fires it can fire nothing else.
        takes: Digits<Quantity>,
        /// How much longer its goods take.
        after: Digits<Quantity>,
    },
    /// The clock fires it so often. Those that are due together fire in the order of their names.
    Every(Digits<Quantity>),
    /// It lets time pass until the next thing is due. A model with time has exactly one such rate.
    Wait,
}

/// A declared asset.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Asset {
    /// Its name.
    pub name: String,
    /// The decimal places of its major unit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub decimals: u32,
    /// The most that any one account may hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max: Option<Digits<Quantity>>,
}

/// A declared account.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Account {
    /// Its name.
    pub name: String,
    /// What it holds at the start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<Holding>,
    /// The most that this one account may hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caps: Vec<Holding>,
}

/// An amount of an asset, in an account that is known from where it stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Holding {
    /// Of what.
    pub asset: String,
    /// How much.
    pub amount: Digits<Quantity>,
}

/// A law.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rate {
    /// Its full name, such as `buy(stone)`.
    pub name: String,
    /// The parameters that it was expanded with, by their names.
    #[serde(default, skip_serializing_if = "Pairs::is_empty")]
    pub args: Pairs,
    /// Whether it is fair income from outside.
    #[serde(default, skip_serializing_if = "is_default")]
    pub intended: bool,
    /// The player who fires it, or a role that only players take. A rate without one is the
    /// house's, unless no rate has one and there is only one player.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by: Option<String>,
    /// The parties that each exchange names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
    /// What one firing takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consume: Vec<Good>,
    /// What one firing gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub produce: Vec<Good>,
    /// If there are any, Nature follows each firing with one of each draw, in the order of the draws.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<DrawOutcome>,
    /// What must be held on top of what is taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<Good>,
    /// What must be true beforehand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
    /// The invariants that it may raise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mints: Vec<String>,
    /// The invariants that it may lower.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub burns: Vec<String>,
    /// The roles and accounts for which it is a standing offer: in a ledger, they need not sign.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<String>,
    /// The literal quotes from the source that it rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<String>,
    /// What limits it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supply: Option<Supply>,
    /// The numbers that each exchange chooses.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choose: Vec<Chosen>,
    /// The parts that follow the state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formulas: Vec<Varying>,
    /// When it fires, and for how long, unless it is any time and at once.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timing: Option<Box<Timing>>,
}

/// One of the things that may come of a firing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrawOutcome {
    /// Which of the rate's independent draws it belongs to, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draw: usize,
    /// How likely it is, against the other outcomes of its draw.
    pub weight: Digits<Quantity>,
    /// What it gives, on top of what every firing does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub produce: Vec<Good>,
    /// The parts of its weight and of its goods that follow the state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub formulas: Vec<Varying>,
}

/// A party that each exchange names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    /// Its name, which no account has.
    pub name: String,
    /// The accounts that may play it.
    pub accounts: Vec<String>,
}

/// An amount of an asset, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Good {
    /// An account, or a role of the rate. The player's where it is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Option<String>,
    /// Of what.
    pub asset: String,
    /// How much.
    pub amount: Digits<Quantity>,
}

/// A test of one balance.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    /// An account, or a role of the rate. The player's where it is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Option<String>,
    /// Of what.
    pub asset: String,
    /// How it is compared.
    #[serde(with = "Op")]
    pub op: Comparison,
    /// What it is compared with.
    pub value: Digits<Quantity>,
}

/// How a [`Comparison`] is spelt in JSON.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Comparison")]
#[allow(missing_docs, reason = "each is named as its comparison is")]
pub enum Op {
    #[serde(rename = "gte")]
    AtLeast,
    #[serde(rename = "lte")]
    AtMost,
    #[serde(rename = "eq")]
    Exactly,
}

/// What limits a rate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Supply {
    /// This asset, which the rate changes.
    Resource(String),
    /// Nothing, as this literal quote from the source says.
    Unlimited(String),
}

/// A weighted sum of slots.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invariant {
    /// Its name.
    pub name: String,
    /// Its terms.
    pub weights: Vec<Weight>,
}

/// A sum of slots with positive weights, and equal decimals. A plan costs what it adds to the sum.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    /// Its terms.
    pub weights: Vec<Weight>,
}

/// A claim that from any state which passes some guards, the goal is at least so far away.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Estimate {
    /// Where it applies.
    pub guards: Vec<Guard>,
    /// How far, in minor units of the first cost, or in steps where there is none.
    pub value: Digits<Quantity>,
}

/// An account that makes choices.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    /// Its account.
    pub account: String,
    /// What it sees besides its rewards and what ends play. Where it is absent, that is everything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub view: Option<Vec<Seen>>,
    /// The sum that it wants to raise. With no term, that is its own currency.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewards: Vec<Weight>,
}

/// Some slots of a view.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Seen {
    /// Whose. Where it is absent, everybody's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub account: Option<String>,
    /// Of what. Where it is absent, of everything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub asset: Option<String>,
}

/// A way to play: make the first choice that applies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Policy {
    /// Its name.
    pub name: String,
    /// The choices, in order.
    pub choices: Vec<Choice>,
}

/// An entry of a policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// A rate, or the name of a schema for all of its instances.
    pub rate: String,
    /// What must all hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guards: Vec<Guard>,
}

/// A term of an invariant, a cost or a reward.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Weight {
    /// An account. The player where it is absent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Option<String>,
    /// Of what.
    pub asset: String,
    /// What each unit counts for.
    pub weight: Digits<Integer>,
}

/// Something that the model takes for granted. While one is open, every finding is provisional.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assumption {
    /// Its name.
    pub id: String,
    /// What is assumed.
    pub text: String,
    /// Whether someone has confirmed it.
    pub resolved: bool,
}

impl Rate {
    /// The outcomes of each draw.
    pub fn draws(&self) -> impl Iterator<Item = &[DrawOutcome]> {
        self.outcomes.chunk_by(|one, next| one.draw == next.draw)
    }

    /// The parts that follow the state, those of its outcomes included.
    pub fn varying(&self) -> impl Iterator<Item = &Varying> {
        self.formulas.iter().chain(self.outcomes.iter().flat_map(|outcome| &outcome.formulas))
    }

    /// Every formula, those of the ranges of its chosen numbers included.
    pub fn all_formulas(&self) -> impl Iterator<Item = &Formula> {
        let ends = self.choose.iter().flat_map(|it| [&it.least, &it.most]);
        ends.chain(self.varying().map(|it| &it.formula))
    }

    /// Whether it has anything to do with the clock.
    pub fn is_timed(&self) -> bool {
        self.timing.is_some()
            || self.formulas.iter().any(|it| matches!(it.part, Part::Takes | Part::After))
    }

    /// Whether it is the one that waits.
    pub fn waits(&self) -> bool {
        self.timing.as_deref() == Some(&Timing::Wait)
    }
}

impl Document {
    /// A model with nothing in it yet, not even the player's account.
    pub fn new(player: impl Into<String>) -> Self {
        Self { format: FORMAT, player: player.into(), ..Self::default() }
    }
}
