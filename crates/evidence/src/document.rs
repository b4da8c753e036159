//! A model as plain data, by names: what every reader makes, and what evidence holds.
//!
//! Amounts are in minor units. An empty field is left out of the JSON, so that a field which a
//! later format adds does not change the version of a model that has no use for it.

use multiagent_kernel::{Comparison, Integer, Quantity};
use serde::{Deserialize, Serialize};

use crate::json::{Digits, Pairs, fingerprint, is_default};

/// The format of a [`Document`] that this engine writes.
pub const FORMAT: u32 = 1;

/// A whole model, not yet checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Document {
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
    pub rates: Vec<Rate>,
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
    /// What the model takes for granted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<Assumption>,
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
    /// The parties that each exchange names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
    /// What one firing takes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub consume: Vec<Good>,
    /// What one firing gives.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub produce: Vec<Good>,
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
    /// The literal quotes from the source that it rests on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<String>,
    /// What limits it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub supply: Option<Supply>,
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

#[derive(Serialize, Deserialize)]
#[serde(remote = "Comparison")]
pub(crate) enum Op {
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

/// A term of an invariant or of a cost.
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

impl Document {
    /// A model with nothing in it yet, not even the player's account.
    pub fn new(player: impl Into<String>) -> Self {
        Self {
            format: FORMAT,
            name: None,
            source: None,
            currency: None,
            player: player.into(),
            turns: None,
            assets: Vec::new(),
            accounts: Vec::new(),
            rates: Vec::new(),
            invariants: Vec::new(),
            goal: Vec::new(),
            minimize: Vec::new(),
            estimates: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// Gives one spelling to everything inside each declaration. They keep their own order.
    ///
    /// Returns whether an amount was dropped or added to another, which may change the slots that
    /// exist, or make an amount too long.
    pub(crate) fn normalize(&mut self) -> bool {
        let amounts = self.amounts();
        let player = &self.player;
        let imply = |of: &mut Option<String>| drop(of.take_if(|name| name == player));
        for account in &mut self.accounts {
            account.holds.retain(|holding| !holding.amount.0.is_zero());
            account.holds.sort();
            account.holds.dedup_by(|next, first| {
                next.asset == first.asset && absorb(&mut first.amount, &next.amount)
            });
            account.caps.sort();
            account.caps.dedup_by(|higher, lowest| higher.asset == lowest.asset);
        }
        for rate in &mut self.rates {
            for goods in [&mut rate.consume, &mut rate.produce, &mut rate.keep] {
                goods.retain(|good| !good.amount.0.is_zero());
                goods.iter_mut().for_each(|good| imply(&mut good.of));
                goods.sort();
                goods.dedup_by(|next, first| {
                    (&next.of, &next.asset) == (&first.of, &first.asset)
                        && absorb(&mut first.amount, &next.amount)
                });
            }
            rate.guards.iter_mut().for_each(|guard| imply(&mut guard.of));
            rate.roles.iter_mut().for_each(|role| as_set(&mut role.accounts));
            as_set(&mut rate.guards);
            as_set(&mut rate.mints);
            as_set(&mut rate.burns);
        }
        let invariants = self.invariants.iter_mut().map(|it| &mut it.weights);
        for weights in invariants.chain(self.minimize.iter_mut().map(|it| &mut it.weights)) {
            weights.iter_mut().for_each(|weight| imply(&mut weight.of));
            weights.sort();
        }
        for estimate in &mut self.estimates {
            estimate.guards.iter_mut().for_each(|guard| imply(&mut guard.of));
            as_set(&mut estimate.guards);
        }
        self.goal.iter_mut().for_each(|guard| imply(&mut guard.of));
        as_set(&mut self.goal);
        self.amounts() != amounts
    }

    fn amounts(&self) -> usize {
        let goods = self.rates.iter().map(|it| it.consume.len() + it.produce.len() + it.keep.len());
        goods.chain(self.accounts.iter().map(|account| account.holds.len())).sum()
    }

    /// The hash of the canonical JSON, in which declarations are in the order of their names.
    pub(crate) fn version(&self) -> String {
        // No `..` here: a new field must not be able to stay out of the version.
        let Self {
            format,
            name,
            source,
            currency,
            player,
            turns,
            assets,
            accounts,
            rates,
            invariants,
            goal,
            minimize,
            estimates,
            assumptions,
        } = self;
        let mut estimates: Vec<_> = estimates.iter().collect();
        as_set(&mut estimates);
        fingerprint(&Canonical {
            format,
            name,
            source,
            currency,
            player,
            turns,
            assets: by_name(assets, |asset| &asset.name),
            accounts: by_name(accounts, |account| &account.name),
            rates: by_name(rates, |rate| &rate.name),
            invariants: by_name(invariants, |invariant| &invariant.name),
            goal,
            minimize,
            estimates,
            assumptions: by_name(assumptions, |assumption| &assumption.id),
        })
    }
}

#[derive(Serialize)]
struct Canonical<'a> {
    format: &'a u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    currency: &'a Option<String>,
    player: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    turns: &'a Option<Digits<Quantity>>,
    assets: Vec<&'a Asset>,
    accounts: Vec<&'a Account>,
    rates: Vec<&'a Rate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invariants: Vec<&'a Invariant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goal: &'a Vec<Guard>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    minimize: &'a Vec<Cost>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    estimates: Vec<&'a Estimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<&'a Assumption>,
}

fn by_name<T>(items: &[T], name: impl Fn(&T) -> &String) -> Vec<&T> {
    let mut sorted: Vec<_> = items.iter().collect();
    sorted.sort_unstable_by_key(|item| name(item));
    sorted
}

fn as_set<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

fn absorb(sum: &mut Digits<Quantity>, more: &Digits<Quantity>) -> bool {
    sum.0 += &more.0;
    true
}
