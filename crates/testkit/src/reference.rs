//! The machine as its description reads: by names, with plain maps, one firing at a time.
//!
//! Of the kernel it uses only the number types, and the names of comparisons and operators.

use std::collections::BTreeMap;

use multiagent_evidence::{
    Document,
    document::{Formula, Good, Invariant, Rate, TIME, Variable, Weight},
};
use multiagent_kernel::{Comparison, Integer};

use crate::{
    Calendar,
    calendar::{has_one_worker, period},
    terms::{Goods, Outcome, Terms},
};

/// An account and an asset.
pub type Slot<'a> = (&'a str, &'a str);

/// A whole state.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State<'a> {
    /// How many single firings there have been.
    pub turn: u64,
    /// Every balance that is not zero.
    pub balances: BTreeMap<Slot<'a>, Integer>,
    /// The time, and what is still to happen.
    pub calendar: Calendar<'a>,
}

impl<'a> State<'a> {
    /// What a slot holds.
    pub fn balance(&self, slot: Slot<'a>) -> Integer {
        self.balances.get(&slot).cloned().unwrap_or_default()
    }

    /// Changes what a slot holds.
    pub fn add(&mut self, slot: Slot<'a>, amount: Integer) {
        let balance = self.balance(slot) + amount;
        if balance.is_zero() {
            self.balances.remove(&slot);
        } else {
            self.balances.insert(slot, balance);
        }
    }
}

/// One firing of a rate, with all of its outcomes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Firing<'a> {
    /// The rate's full name.
    pub rate: &'a str,
    /// Who plays each of its roles.
    pub accounts: Vec<&'a str>,
    /// The numbers that it chooses.
    pub chosen: Vec<Integer>,
    /// For each draw, the position of what comes among all outcomes of the rate.
    pub outcomes: Vec<usize>,
}

impl<'a> Firing<'a> {
    /// One with no role, number or outcome.
    pub fn of(rate: &'a str) -> Self {
        Self { rate, ..Self::default() }
    }

    /// The same, with one more number chosen.
    #[must_use]
    pub fn choosing(&self, number: Integer) -> Self {
        Self { chosen: [&self.chosen[..], &[number]].concat(), ..self.clone() }
    }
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
                firings.push((Firing { accounts, ..Firing::of(&rate.name) }, touches));
            }
        }
        Self { document, firings }
    }

    /// The state before any firing.
    pub fn opening(&self) -> State<'a> {
        let mut state = State::default();
        for account in &self.document.accounts {
            for holding in &account.holds {
                state.add((&account.name, &holding.asset), holding.amount.0.clone().into());
            }
        }
        state
    }

    /// Every rate with every way to give its roles distinct accounts, in the kernel's order. None has
    /// chosen a number or an outcome yet.
    pub fn firings(&self) -> impl Iterator<Item = &Firing<'a>> {
        self.firings.iter().map(|(firing, _)| firing)
    }

    /// What the constant parts of a firing say of each slot, if its rate can be bound so.
    pub fn touches(&self, firing: &Firing<'a>) -> Option<&BTreeMap<Slot<'a>, Touch>> {
        let is_it =
            |known: &Firing<'a>| known.rate == firing.rate && known.accounts == firing.accounts;
        self.firings.iter().find(|(known, _)| is_it(known)).map(|(_, touches)| touches)
    }

    /// The rate of a firing.
    pub fn rate(&self, firing: &Firing<'_>) -> &'a Rate {
        self.document.rates.iter().find(|rate| rate.name == firing.rate).expect("it is declared")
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
        self.worth(&invariant.weights, state)
    }

    /// Any weighted sum of balances.
    pub fn worth(&self, weights: &'a [Weight], state: &State<'a>) -> Integer {
        let terms = weights.iter().map(|term| {
            let account = term.of.as_ref().unwrap_or(&self.document.player);
            state.balance((account, &term.asset)) * &term.weight.0
        });
        terms.sum()
    }

    /// The firings that a state allows, in the kernel's order.
    pub fn enabled(&self, state: &State<'a>) -> Vec<Firing<'a>> {
        self.successors(state).map(|(firing, _)| firing).collect()
    }

    /// Each firing that a state allows, with any numbers and any luck, and where it leads.
    pub fn successors(&self, state: &State<'a>) -> impl Iterator<Item = (Firing<'a>, State<'a>)> {
        let chosen = self.firings().flat_map(|firing| self.choices(state, firing));
        let fallen = chosen.flat_map(|firing| self.falls(state, &firing));
        fallen.filter_map(|(firing, _)| self.fire(state, &firing).map(|next| (firing, next)))
    }

    /// The state after a firing, if it is allowed.
    pub fn fire(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<State<'a>> {
        self.touches(firing)?;
        let rate = self.rate(firing);
        let is_last =
            self.document.turns.as_ref().is_some_and(|turns| turns.0 <= state.turn.into());
        if is_last || period(rate).is_some() {
            return None;
        }
        let next = State { turn: state.turn + 1, ..self.rewrite(state, firing)? };
        if rate.waits() {
            return self.wait(next);
        }
        match next.calendar.busy.values().next().cloned() {
            Some(until) if has_one_worker(&self.document.rates) => {
                Some(self.pass_until(next, &until))
            }
            _ => Some(next),
        }
    }

    /// Whether a goal or an end that names this means the clock.
    pub(crate) fn is_time(&self, name: &str) -> bool {
        name == TIME && self.document.assets.iter().all(|asset| asset.name != name)
    }

    fn is_over(&self, state: &State<'a>) -> bool {
        self.document.ends.iter().any(|end| {
            let held = match self.is_time(&end.asset) {
                true => state.calendar.now.clone(),
                false => {
                    state.balance((end.of.as_ref().unwrap_or(&self.document.player), &end.asset))
                }
            };
            passes(&held, end.op, &end.value.0.clone().into())
        })
    }

    /// What a firing does at once, before any time passes.
    pub(crate) fn rewrite(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<State<'a>> {
        let rate = self.rate(firing);
        let worker = rate
            .by
            .as_ref()
            .map(|_| slot_of(self.document, rate, &firing.accounts, &rate.by, "").0);
        let needs_worker = !rate.waits() && period(rate).is_none();
        if self.is_over(state) || needs_worker && state.calendar.busy.contains_key(&worker) {
            return None;
        }
        let terms = self.terms(state, firing)?;
        for (&slot, touch) in &terms.touches {
            let held = state.balance(slot);
            let is_guarded = touch.guards.iter().any(|(op, value)| !passes(&held, *op, value));
            if held < &touch.consume + &touch.keep || is_guarded {
                return None;
            }
        }
        let falls = terms.falls();
        let is_lawful = |fall: &Vec<_>| self.is_lawful(rate, state, &settled(state, &terms, fall));
        if !falls.iter().all(is_lawful) {
            return None;
        }
        let fall = falls.iter().find(|it| it.iter().map(|it| &it.position).eq(&firing.outcomes))?;
        let mut next = settled(state, &terms, fall);
        let (now, delay) = (&state.calendar.now, &terms.takes + &terms.after);
        if !delay.is_zero() {
            for (slot, amount) in given(&terms, fall).into_iter().filter(|it| !it.1.is_zero()) {
                next.add(slot, -&amount);
                *next.calendar.coming.entry((now + &delay, slot)).or_default() += amount;
            }
        }
        if !terms.takes.is_zero() {
            next.calendar.busy.insert(worker, now + &terms.takes);
        }
        Some(next)
    }

    /// Whether a change keeps the caps, with room for what is on its way, and the invariants.
    fn is_lawful(&self, rate: &Rate, before: &State<'a>, after: &State<'a>) -> bool {
        let fits = |(&slot, held): (&Slot<'a>, &Integer)| {
            *held <= before.balance(slot)
                || self.cap(slot).is_none_or(|cap| held + after.calendar.on_the_way(slot) <= cap)
        };
        let is_kept = |invariant: &'a Invariant| {
            let (before, after) = (self.sum(invariant, before), self.sum(invariant, after));
            (after <= before || rate.mints.contains(&invariant.name))
                && (after >= before || rate.burns.contains(&invariant.name))
        };
        after.balances.iter().all(fits) && self.document.invariants.iter().all(is_kept)
    }
}

fn passes(held: &Integer, comparison: Comparison, value: &Integer) -> bool {
    match comparison {
        Comparison::AtLeast => held >= value,
        Comparison::AtMost => held <= value,
        Comparison::Exactly => held == value,
    }
}

/// All that a firing and some outcomes give.
fn given<'a>(terms: &Terms<'a>, fall: &[&Outcome<'a>]) -> Goods<'a> {
    let certain = terms.touches.iter().map(|(slot, touch)| (slot, &touch.produce));
    let mut goods = Goods::new();
    for (&slot, amount) in certain.chain(fall.iter().flat_map(|outcome| &outcome.prize)) {
        *goods.entry(slot).or_default() += amount;
    }
    goods
}

/// Where a firing and some outcomes would lead if their goods came at once.
fn settled<'a>(state: &State<'a>, terms: &Terms<'a>, fall: &[&Outcome<'a>]) -> State<'a> {
    let mut next = state.clone();
    terms.touches.iter().for_each(|(&slot, touch)| next.add(slot, -&touch.consume));
    given(terms, fall).into_iter().for_each(|(slot, amount)| next.add(slot, amount));
    terms.sets.iter().for_each(|(&slot, value)| next.add(slot, value - next.balance(slot)));
    next
}

/// The slot of a good of a rate, whose roles have these accounts.
pub(crate) fn slot_of<'a>(
    document: &'a Document,
    rate: &'a Rate,
    cast: &[&'a str],
    of: &'a Option<String>,
    asset: &'a str,
) -> Slot<'a> {
    let name = of.as_ref().unwrap_or(&document.player);
    let role = rate.roles.iter().position(|role| role.name == *name);
    (role.map_or(name.as_str(), |at| cast[at]), asset)
}

/// An amount of zero says nothing, so it does not make its account a party.
fn stated(goods: &[Good]) -> impl Iterator<Item = &Good> {
    goods.iter().filter(|good| !good.amount.0.is_zero())
}

/// Every way to give the roles accounts that differ from each other and from the rate's own.
fn casts<'a>(document: &'a Document, rate: &'a Rate) -> Vec<Vec<&'a str>> {
    let goods = stated(&rate.consume).chain(stated(&rate.produce)).chain(stated(&rate.keep));
    let goods = goods.chain(rate.outcomes.iter().flat_map(|outcome| stated(&outcome.produce)));
    let read = rate.all_formulas().flat_map(Formula::variables).filter_map(|it| match it {
        Variable::Balance(place) | Variable::Room(place) => Some(place),
        Variable::Chosen(_) => None,
    });
    let places = read.chain(rate.varying().filter_map(|it| it.part.place()));
    let owners = goods.map(|good| &good.of).chain(rate.guards.iter().map(|guard| &guard.of));
    let owners = owners.chain(places.map(|place| &place.of));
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
    let slot = |of, asset| slot_of(document, rate, cast, of, asset);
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
