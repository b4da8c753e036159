//! The machine as its description reads: by names, with plain maps, one firing at a time.
//!
//! Of the kernel it uses only the number types and the names of the three comparisons.

use std::collections::BTreeMap;

use multiagent_evidence::{
    Document,
    document::{Good, Invariant, Rate},
};
use multiagent_kernel::{Comparison, Integer};

/// An account and an asset.
pub type Slot<'a> = (&'a str, &'a str);

/// A whole state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State<'a> {
    /// How many single firings there have been.
    pub turn: u64,
    /// Every balance that is not zero.
    pub balances: BTreeMap<Slot<'a>, Integer>,
}

impl<'a> State<'a> {
    /// What a slot holds.
    pub fn balance(&self, slot: Slot<'a>) -> Integer {
        self.balances.get(&slot).cloned().unwrap_or_default()
    }

    fn add(&mut self, slot: Slot<'a>, amount: Integer) {
        let balance = self.balance(slot) + amount;
        if balance.is_zero() {
            self.balances.remove(&slot);
        } else {
            self.balances.insert(slot, balance);
        }
    }
}

/// One firing of a rate.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Firing<'a> {
    /// The rate's full name.
    pub rate: &'a str,
    /// Who plays each of its roles.
    pub accounts: Vec<&'a str>,
}

/// What one firing says of one slot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Touch {
    /// What leaves it.
    pub consume: Integer,
    /// What enters it.
    pub produce: Integer,
    /// What it must hold on top of what leaves it.
    pub keep: Integer,
    /// What must be true of it beforehand.
    pub guards: Vec<(Comparison, Integer)>,
}

/// A naive machine for a document that is a valid model.
#[derive(Debug)]
pub struct Reference<'a> {
    pub(crate) document: &'a Document,
    firings: Vec<(Firing<'a>, BTreeMap<Slot<'a>, Touch>)>,
}

impl<'a> Reference<'a> {
    /// The machine of a document.
    pub fn new(document: &'a Document) -> Self {
        let mut firings = Vec::new();
        for rate in &document.rates {
            for accounts in casts(document, rate) {
                let touches = touches(document, rate, &accounts);
                firings.push((Firing { rate: &rate.name, accounts }, touches));
            }
        }
        Self { document, firings }
    }

    /// The state before any firing.
    pub fn opening(&self) -> State<'a> {
        let mut state = State { turn: 0, balances: BTreeMap::new() };
        for account in &self.document.accounts {
            for holding in &account.holds {
                state.add((&account.name, &holding.asset), holding.amount.0.clone().into());
            }
        }
        state
    }

    /// Every rate with every way to give its roles distinct accounts, in the kernel's order.
    pub fn firings(&self) -> impl Iterator<Item = &Firing<'a>> {
        self.firings.iter().map(|(firing, _)| firing)
    }

    /// What a firing says of each slot, if it is one of [`Self::firings`].
    pub fn touches(&self, firing: &Firing<'a>) -> Option<&BTreeMap<Slot<'a>, Touch>> {
        self.firings.iter().find(|(known, _)| known == firing).map(|(_, touches)| touches)
    }

    /// The lowest cap that applies to a slot.
    pub fn cap(&self, (account, asset): Slot<'_>) -> Option<Integer> {
        let everywhere = self.document.assets.iter().filter(|it| it.name == asset);
        let here = self.document.accounts.iter().filter(|it| it.name == account);
        let here = here.flat_map(|it| &it.caps).filter(|cap| cap.asset == asset);
        let caps = everywhere.flat_map(|it| &it.max).chain(here.map(|cap| &cap.amount));
        caps.min().map(|cap| cap.0.clone().into())
    }

    /// The weighted sum of an invariant in a state.
    pub fn sum(&self, invariant: &'a Invariant, state: &State<'a>) -> Integer {
        let terms = invariant.weights.iter().map(|term| {
            let account = term.of.as_ref().unwrap_or(&self.document.player);
            state.balance((account, &term.asset)) * &term.weight.0
        });
        terms.sum()
    }

    /// The firings that a state allows, in the kernel's order.
    pub fn enabled(&self, state: &State<'a>) -> Vec<Firing<'a>> {
        self.successors(state).map(|(firing, _)| firing.clone()).collect()
    }

    /// Each firing that a state allows, and where it leads.
    pub fn successors(&self, state: &State<'a>) -> impl Iterator<Item = (&Firing<'a>, State<'a>)> {
        (self.firings.iter())
            .filter_map(|(firing, touches)| Some((firing, self.rewrite(state, firing, touches)?)))
    }

    /// The state after a firing, if it is allowed.
    pub fn fire(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<State<'a>> {
        self.rewrite(state, firing, self.touches(firing)?)
    }

    fn rewrite(
        &self,
        state: &State<'a>,
        firing: &Firing<'a>,
        touches: &BTreeMap<Slot<'a>, Touch>,
    ) -> Option<State<'a>> {
        if self.document.turns.as_ref().is_some_and(|turns| turns.0 <= state.turn.into()) {
            return None;
        }
        for (&slot, touch) in touches {
            let held = state.balance(slot);
            let passes = |(comparison, value): &(Comparison, Integer)| match comparison {
                Comparison::AtLeast => held >= *value,
                Comparison::AtMost => held <= *value,
                Comparison::Exactly => held == *value,
            };
            if held < &touch.consume + &touch.keep || !touch.guards.iter().all(passes) {
                return None;
            }
        }
        let mut next = State { turn: state.turn + 1, balances: state.balances.clone() };
        for (&slot, touch) in touches {
            next.add(slot, &touch.produce - &touch.consume);
            if self.cap(slot).is_some_and(|cap| next.balance(slot) > cap) {
                return None;
            }
        }
        for invariant in &self.document.invariants {
            let rate = self.document.rates.iter().find(|rate| rate.name == firing.rate)?;
            let (before, after) = (self.sum(invariant, state), self.sum(invariant, &next));
            if after > before && !rate.mints.contains(&invariant.name)
                || after < before && !rate.burns.contains(&invariant.name)
            {
                return None;
            }
        }
        Some(next)
    }
}

/// An amount of zero says nothing, so it does not make its account a party.
fn stated(goods: &[Good]) -> impl Iterator<Item = &Good> {
    goods.iter().filter(|good| !good.amount.0.is_zero())
}

/// Every way to give the roles accounts that differ from each other and from the rate's own.
fn casts<'a>(document: &'a Document, rate: &'a Rate) -> Vec<Vec<&'a str>> {
    let goods = stated(&rate.consume).chain(stated(&rate.produce)).chain(stated(&rate.keep));
    let owners = goods.map(|good| &good.of).chain(rate.guards.iter().map(|guard| &guard.of));
    let named: Vec<_> = owners.map(|of| of.as_ref().unwrap_or(&document.player)).collect();
    let mut casts = vec![Vec::new()];
    for role in &rate.roles {
        let mut longer = Vec::new();
        for cast in &casts {
            for name in document.accounts.iter().map(|account| &account.name) {
                let taken = named.contains(&name) || cast.contains(&name.as_str());
                if role.accounts.contains(name) && !taken {
                    longer.push([cast.as_slice(), &[name.as_str()]].concat());
                }
            }
        }
        casts = longer;
    }
    casts
}

fn touches<'a>(
    document: &'a Document,
    rate: &'a Rate,
    cast: &[&'a str],
) -> BTreeMap<Slot<'a>, Touch> {
    let slot = |of: &'a Option<String>, asset: &'a str| {
        let name = of.as_ref().unwrap_or(&document.player);
        let role = rate.roles.iter().position(|role| role.name == *name);
        (role.map_or(name.as_str(), |at| cast[at]), asset)
    };
    let mut touches = BTreeMap::<_, Touch>::new();
    for good in stated(&rate.consume) {
        touches.entry(slot(&good.of, &good.asset)).or_default().consume += &good.amount.0;
    }
    for good in stated(&rate.produce) {
        touches.entry(slot(&good.of, &good.asset)).or_default().produce += &good.amount.0;
    }
    for good in stated(&rate.keep) {
        touches.entry(slot(&good.of, &good.asset)).or_default().keep += &good.amount.0;
    }
    for guard in &rate.guards {
        let touch = touches.entry(slot(&guard.of, &guard.asset)).or_default();
        touch.guards.push((guard.op, guard.value.0.clone().into()));
    }
    touches
}
