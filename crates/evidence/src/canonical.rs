//! One spelling for each model, and its version.

use multiagent_kernel::Quantity;
use serde::{Serialize, Serializer};

use crate::{
    Digits, Document,
    document::{
        Account, Asset, Assumption, Cost, Estimate, Good, Guard, Invariant, Player, Policy, Rates,
    },
    fingerprint,
};

impl Document {
    /// Gives one spelling to everything inside each declaration. They keep their own order.
    ///
    /// Returns whether an amount was dropped or added to another, which may change the slots that
    /// exist, or make an amount too long.
    pub(crate) fn normalize(&mut self) -> bool {
        let (player, mut changed) = (&self.player, false);
        let imply = |of: &mut Option<String>| drop(of.take_if(|name| name == player));
        let tidy_guards = |guards: &mut Vec<Guard>| {
            guards.iter_mut().for_each(|guard| imply(&mut guard.of));
            as_set(guards);
        };
        let tidy_goods = |goods: &mut Vec<Good>| {
            let written = goods.len();
            goods.retain(|good| !good.amount.0.is_zero());
            goods.iter_mut().for_each(|good| imply(&mut good.of));
            goods.sort();
            goods.dedup_by(|next, first| {
                (&next.of, &next.asset) == (&first.of, &first.asset)
                    && absorb(&mut first.amount, &next.amount)
            });
            goods.len() != written
        };
        for account in &mut self.accounts {
            let written = account.holds.len();
            account.holds.retain(|holding| !holding.amount.0.is_zero());
            account.holds.sort();
            account.holds.dedup_by(|next, first| {
                next.asset == first.asset && absorb(&mut first.amount, &next.amount)
            });
            account.caps.sort();
            account.caps.dedup_by(|higher, lowest| higher.asset == lowest.asset);
            changed |= account.holds.len() != written;
        }
        self.rates.edit(|rate| {
            let written = rate.outcomes.len();
            rate.outcomes.retain(|outcome| !outcome.weight.0.is_zero());
            changed |= rate.outcomes.len() != written;
            let prizes = rate.outcomes.iter_mut().map(|outcome| &mut outcome.produce);
            for goods in prizes.chain([&mut rate.consume, &mut rate.produce, &mut rate.keep]) {
                changed |= tidy_goods(goods);
            }
            rate.roles.iter_mut().for_each(|role| as_set(&mut role.accounts));
            tidy_guards(&mut rate.guards);
            as_set(&mut rate.mints);
            as_set(&mut rate.burns);
            as_set(&mut rate.offers);
        });
        self.players.iter_mut().flat_map(|player| &mut player.view).for_each(as_set);
        let sums = (self.invariants.iter_mut().map(|it| &mut it.weights))
            .chain(self.minimize.iter_mut().map(|it| &mut it.weights))
            .chain(self.players.iter_mut().map(|it| &mut it.rewards));
        for weights in sums {
            weights.iter_mut().for_each(|weight| imply(&mut weight.of));
            weights.sort();
        }
        let choices = self.policies.iter_mut().flat_map(|policy| &mut policy.choices);
        (choices.map(|it| &mut it.guards))
            .chain(self.estimates.iter_mut().map(|it| &mut it.guards))
            .chain([&mut self.goal, &mut self.ends])
            .for_each(tidy_guards);
        changed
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
            players,
            ends,
            policies,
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
            rates,
            invariants: by_name(invariants, |invariant| &invariant.name),
            goal,
            minimize,
            estimates,
            players: by_name(players, |player| &player.account),
            ends,
            policies: by_name(policies, |policy| &policy.name),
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
    #[serde(serialize_with = "rates_by_name")]
    rates: &'a Rates,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invariants: Vec<&'a Invariant>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    goal: &'a Vec<Guard>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    minimize: &'a Vec<Cost>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    estimates: Vec<&'a Estimate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    players: Vec<&'a Player>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ends: &'a Vec<Guard>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    policies: Vec<&'a Policy>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<&'a Assumption>,
}

fn by_name<T>(items: &[T], name: impl Fn(&T) -> &String) -> Vec<&T> {
    let mut sorted: Vec<_> = items.iter().collect();
    sorted.sort_unstable_by_key(|item| name(item));
    sorted
}

fn rates_by_name<S: Serializer>(rates: &Rates, serializer: S) -> Result<S::Ok, S::Error> {
    let mut sorted: Vec<_> = (0..rates.len()).map(|at| (rates.name(at), at)).collect();
    sorted.sort_unstable();
    serializer.collect_seq(sorted.iter().map(|&(_, at)| rates.read(at)))
}

fn as_set<T: Ord>(items: &mut Vec<T>) {
    items.sort();
    items.dedup();
}

fn absorb(sum: &mut Digits<Quantity>, more: &Digits<Quantity>) -> bool {
    sum.0 += &more.0;
    true
}
