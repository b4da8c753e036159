//! Rates whose formulas do not keep an invariant.
//!
//! The kernel refuses each firing that would break one. A rate that is refused nearly always is more
//! likely a mistake than a rule, and would hide every loop that runs through it.

use std::collections::BTreeMap;

use multiagent_evidence::{
    Document,
    document::{Formula, Good, Part, Place, Rate, Variable, Varying},
};
use multiagent_kernel::{Integer, Operator, Ratio};
use rustc_hash::FxHashMap;

use crate::{Cause, Fault, algebra};

/// For an account and an asset, its weight in each invariant that counts it.
type Weights<'d> = FxHashMap<(&'d str, &'d str), BTreeMap<usize, Integer>>;
/// For each invariant, what is added to it.
type Changes = BTreeMap<usize, Vec<Formula>>;

/// The first rate whose amounts follow the state, and do not cancel out in an invariant that it
/// neither mints nor burns.
pub(crate) fn check(document: &Document) -> Result<(), Fault> {
    let is_varied = |rate: &Rate| rate.varying().any(|it| it.part.place().is_some());
    let mut rates = document.rates.iter().enumerate().filter(|it| is_varied(it.1)).peekable();
    let mut weights = Weights::default();
    if rates.peek().is_some() {
        for (at, invariant) in document.invariants.iter().enumerate() {
            for term in &invariant.weights {
                let slot = (&**term.of.as_ref().unwrap_or(&document.player), &*term.asset);
                *weights.entry(slot).or_default().entry(at).or_default() += &term.weight.0;
            }
        }
    }
    for (at, rate) in rates.filter(|_| !weights.is_empty()) {
        let mut drifting = Tally { document, weights: &weights, rate }.drifting().into_iter();
        let is_declared = |name: &String| rate.mints.contains(name) || rate.burns.contains(name);
        if let Some(position) = drifting.find(|&it| !is_declared(&document.invariants[it].name)) {
            let (rate, invariant) = (rate.name.clone(), document.invariants[position].name.clone());
            return Err(Cause::MayBreakInvariant { rate, invariant }.at(crate::Place::Rate(at)));
        }
    }
    Ok(())
}

struct Tally<'t> {
    document: &'t Document,
    weights: &'t Weights<'t>,
    rate: &'t Rate,
}

impl Tally<'_> {
    /// The invariants that the rate may change.
    fn drifting(&self) -> Vec<usize> {
        let (rate, mut changes, mut found) = (self.rate, Changes::new(), Vec::new());
        let is_set = |of: &Option<String>, asset: &String| {
            rate.formulas.iter().any(
                |it| matches!(&it.part, Part::Set(set) if set.of == *of && set.asset == *asset),
            )
        };
        for Good { of, asset, amount } in
            rate.consume.iter().filter(|it| !is_set(&it.of, &it.asset))
        {
            self.add(&mut changes, of, asset, Formula::number(amount.0.clone()), -1);
        }
        for Varying { part, formula } in &rate.formulas {
            match part {
                Part::Consume(Place { of, asset }) if !is_set(of, asset) => {
                    self.add(&mut changes, of, asset, formula.clone(), -1)
                }
                Part::Set(place @ Place { of, asset }) => {
                    self.add(&mut changes, of, asset, formula.clone(), 1);
                    self.add(
                        &mut changes,
                        of,
                        asset,
                        Formula::Variable(Variable::Balance(place.clone())),
                        -1,
                    );
                }
                _ => {}
            }
        }
        self.give(&mut changes, &rate.produce, &rate.formulas, 1);
        // The first outcome of each draw counts, and each other must come to the same.
        for draw in rate.draws() {
            self.give(&mut changes, &draw[0].produce, &draw[0].formulas, 1);
            for other in &draw[1..] {
                let mut difference = Changes::new();
                self.give(&mut difference, &draw[0].produce, &draw[0].formulas, -1);
                self.give(&mut difference, &other.produce, &other.formulas, 1);
                found.extend(uneven(difference));
            }
        }
        found.extend(uneven(changes));
        found
    }

    fn give(&self, changes: &mut Changes, goods: &[Good], formulas: &[Varying], sign: i8) {
        for Good { of, asset, amount } in goods {
            self.add(changes, of, asset, Formula::number(amount.0.clone()), sign);
        }
        for Varying { part, formula } in formulas {
            if let Part::Produce(Place { of, asset }) = part {
                self.add(changes, of, asset, formula.clone(), sign);
            }
        }
    }

    /// A role counts as its first account.
    fn add(
        &self,
        changes: &mut Changes,
        of: &Option<String>,
        asset: &str,
        amount: Formula,
        sign: i8,
    ) {
        let owner = of.as_ref().unwrap_or(&self.document.player);
        let role = self.rate.roles.iter().find(|role| role.name == *owner);
        let account = role.map_or(owner, |role| &role.accounts[0]);
        for (&invariant, weight) in self.weights.get(&(&**account, asset)).into_iter().flatten() {
            let factor = Ratio::from(weight * Integer::from(sign));
            changes.entry(invariant).or_default().push(algebra::scaled(amount.clone(), factor));
        }
    }
}

fn uneven(changes: Changes) -> impl Iterator<Item = usize> {
    changes.into_iter().filter_map(|(invariant, terms)| {
        (algebra::constant_sum(&Operator::Add.of(terms)) != Some(Ratio::ZERO)).then_some(invariant)
    })
}
