//! The calls of Python's builder, made again on the library's.

use std::collections::HashSet;

use multiagent::{
    Amount, Condition, Error, Formula, Invariant, Model, ModelBuilder, Player, Rate, Slot,
};
use serde::Deserialize;

type Goods<Of = Amount> = Vec<(String, Of)>;
type Guards = Vec<(String, Op, Amount)>;

#[derive(Deserialize)]
pub(crate) enum Op {
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = "==")]
    Exactly,
}

/// An amount in a rate.
#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Given {
    Fixed(Amount),
    Written { formula: String },
}

impl From<Given> for Formula {
    fn from(given: Given) -> Self {
        match given {
            Given::Fixed(amount) => amount.into(),
            Given::Written { formula } => formula.into(),
        }
    }
}

/// A pickle of an earlier release lacks the last fields.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Law {
    name: String,
    consume: Goods<Given>,
    produce: Goods<Given>,
    keep: Goods<Given>,
    when: Guards,
    outcomes: Vec<(Given, Goods<Given>)>,
    roles: Vec<(String, Vec<String>)>,
    by: Option<String>,
    intended: bool,
    mints: Vec<String>,
    burns: Vec<String>,
    provided: Vec<String>,
    choose: Vec<(String, Given, Given)>,
    set: Goods<Given>,
    takes: Option<String>,
    after: Option<String>,
    every: Option<String>,
}

/// A pickle holds these, so none may change its meaning.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Call {
    Asset { name: String, is_currency: bool, decimals: u32, max: Option<Amount> },
    Account { name: String, holds: Goods, caps: Goods },
    Turns(Amount),
    Rate(Box<Law>),
    Invariant { name: String, weights: Goods },
    Goal(Guards),
    Minimize(Goods),
    Target(Goods),
    Allow { goods: Goods, per: String },
    Player { name: String, sees: Option<Vec<String>>, reward: Goods },
    End(Guards),
    Policy { name: String, rate: String, when: Guards },
    Assumption { id: String, text: String, resolved: bool },
}

/// The declared assets, which tell `shop.gold` from an asset with a point in its name.
struct Assets(HashSet<String>);

impl Assets {
    fn split<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        let mut cuts = name.match_indices('.').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let cut = cuts.find(|(_, asset)| self.0.contains(*asset)).or(name.split_once('.'));
        cut.filter(|_| !self.0.contains(name))
    }

    fn slot(&self, name: &str) -> Slot {
        self.split(name).map_or_else(|| name.into(), Slot::from)
    }

    fn goods<Of>(&self, goods: Goods<Of>) -> impl Iterator<Item = (Of, Slot)> {
        goods.into_iter().map(|(name, amount)| (amount, self.slot(&name)))
    }

    fn guards(&self, guards: Guards) -> impl Iterator<Item = Condition> {
        guards.into_iter().map(|(name, op, amount)| match op {
            Op::AtLeast => Condition::at_least(amount, self.slot(&name)),
            Op::AtMost => Condition::at_most(amount, self.slot(&name)),
            Op::Exactly => Condition::exactly(amount, self.slot(&name)),
        })
    }

    fn rate(&self, law: Law) -> Rate {
        let mut it = Rate::new(law.name);
        it = law.roles.into_iter().fold(it, |it, (role, accounts)| it.role(role, accounts));
        it = self.goods(law.consume).fold(it, |it, (amount, slot)| it.consume(amount, slot));
        it = self.goods(law.produce).fold(it, |it, (amount, slot)| it.produce(amount, slot));
        it = self.goods(law.keep).fold(it, |it, (amount, slot)| it.keep(amount, slot));
        it = self.guards(law.when).fold(it, Rate::when);
        it = law
            .outcomes
            .into_iter()
            .fold(it, |it, (weight, goods)| it.outcome(weight, self.goods(goods)));
        it = law.provided.into_iter().fold(it, Rate::provided);
        it =
            law.choose.into_iter().fold(it, |it, (name, least, most)| it.choose(name, least, most));
        it = self.goods(law.set).fold(it, |it, (amount, slot)| it.set(amount, slot));
        it = law.takes.into_iter().fold(it, Rate::takes);
        it = law.after.into_iter().fold(it, Rate::after);
        it = law.every.into_iter().fold(it, Rate::every);
        it = law.by.into_iter().fold(it, Rate::by);
        it = law.mints.into_iter().fold(it, Rate::mints);
        it = law.burns.into_iter().fold(it, Rate::burns);
        if law.intended { it.intended() } else { it }
    }

    fn player(&self, name: &str, sees: Option<Vec<String>>, reward: Goods) -> Player {
        let it = sees.iter().flatten().fold(Player::new(name), |it, seen| match self.split(seen) {
            Some((account, "*")) => it.sees_account(account),
            Some(("*", asset)) => it.sees_asset(asset),
            Some((account, asset)) => it.sees(account, asset),
            None => it.sees(name, seen),
        });
        self.goods(reward).fold(it, |it, (weight, slot)| it.reward(weight, slot))
    }

    fn call(&self, mut it: ModelBuilder, call: Call) -> ModelBuilder {
        match call {
            Call::Asset { name, is_currency, decimals, max } => {
                it = if is_currency { it.currency(&name) } else { it.assets([&name]) };
                max.into_iter().fold(it.decimals(decimals, &name), |it, max| it.max(max, &name))
            }
            Call::Account { name, holds, caps } => {
                it = holds
                    .into_iter()
                    .fold(it.accounts([&name]), |it, (asset, n)| it.holds(n, (&name, asset)));
                caps.into_iter().fold(it, |it, (asset, most)| it.cap(most, (&name, asset)))
            }
            Call::Turns(turns) => it.turns(turns),
            Call::Rate(law) => it.rate(self.rate(*law)),
            Call::Invariant { name, weights } => it.invariant(
                self.goods(weights).fold(Invariant::new(name), |it, (n, slot)| it.counts(n, slot)),
            ),
            Call::Goal(guards) => self.guards(guards).fold(it, ModelBuilder::goal),
            Call::Minimize(sum) => it.minimize(self.goods(sum)),
            Call::Target(sum) => it.target(self.goods(sum)),
            Call::Allow { goods, per } => {
                self.goods(goods).fold(it, |it, (amount, slot)| it.allow(amount, slot, &per))
            }
            Call::Player { name, sees, reward } => it.player(self.player(&name, sees, reward)),
            Call::End(guards) => self.guards(guards).fold(it, ModelBuilder::end_when),
            Call::Policy { name, rate, when } => it.policy(name, rate, self.guards(when)),
            Call::Assumption { id, text, resolved: true } => it.resolved_assumption(id, text),
            Call::Assumption { id, text, .. } => it.open_assumption(id, text),
        }
    }
}

pub(crate) fn build(calls: Vec<Call>) -> Result<Model, Error> {
    let names = calls.iter().filter_map(|call| match call {
        Call::Asset { name, .. } => Some(name.clone()),
        _ => None,
    });
    let assets = Assets(names.collect());
    calls.into_iter().fold(Model::builder(), |it, call| assets.call(it, call)).build()
}
