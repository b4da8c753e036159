//! Models that use everything a document can say, with no care for making sense.

use multiagent_evidence::document::{Invariant, Role};
use multiagent_kernel::Integer;

use super::*;
use crate::{Reference, State};

/// The names of one model, and the unit that each asset is counted in.
struct Stage<'a> {
    rng: &'a mut Rng,
    accounts: &'a [&'a str],
    assets: Vec<(&'a str, Quantity)>,
}

/// A model in which nothing can fire is worth testing, but only now and then.
pub(super) fn document(rng: &mut Rng) -> Document {
    loop {
        let document = draft(rng);
        let reference = Reference::new(&document);
        if reference.reach(GOLD, 2, &[]).states > 1 || chance(rng, 15) {
            return document;
        }
    }
}

fn draft(rng: &mut Rng) -> Document {
    // Neither list is in the order of its names, so that an id cannot pass for a rank.
    let accounts = &[PLAYER, SHOP, "bank", "ann", "rival"][..pick(rng, &[1, 2, 3, 3, 4, 5])];
    let names = &[GOLD, "ore", "gem", "token", "axe"][..pick(rng, &[2, 2, 3, 3, 4, 5])];
    let assets = names.iter().map(|&name| (name, unit(rng))).collect();
    let mut stage = Stage { rng, accounts, assets };

    let mut document = stage.opening();
    for at in 0..stage.rng.u64(4..=8) {
        document.rates.push(stage.rate(format!("rule{at}")));
    }
    for name in ["supply", "backing"] {
        if chance(stage.rng, 30) {
            document.invariants.push(stage.invariant(name));
        }
    }
    declare_changes(stage.rng, &mut document);
    if chance(stage.rng, 12) {
        document.turns = Some(Digits(stage.rng.u64(0..=40).into()));
    }
    document
}

/// Mostly 1, and otherwise such that small multiples straddle the size of a machine integer.
fn unit(rng: &mut Rng) -> Quantity {
    let (base, power) = pick(rng, &[(2u8, 30), (2, 61), (10, 18), (2, 126), (10, 45)]);
    if chance(rng, 18) { Quantity::from(base).pow(power) } else { Quantity::ONE }
}

impl<'a> Stage<'a> {
    fn opening(&mut self) -> Document {
        let mut document = with_gold(0u8);
        for (at, (asset, unit)) in self.assets.iter().enumerate() {
            let capped = chance(self.rng, if at == 0 { 6 } else { 25 });
            let most = if at == 0 { 40 } else { self.rng.u64(1..=12) };
            if at > 0 {
                declare(&mut document, asset, None);
            }
            document.assets[at].max = capped.then(|| Digits(unit * most));
            for owner in self.accounts {
                let held = if chance(self.rng, 75) { self.rng.u64(0..=most) } else { 0 };
                give(&mut document, owner, asset, unit * held);
                if chance(self.rng, 8) {
                    let amount = Digits(unit * (held + self.rng.u64(0..=8)));
                    let cap = Holding { asset: (*asset).to_owned(), amount };
                    account(&mut document, owner).caps.push(cap);
                }
            }
        }
        document
    }

    /// An asset, and up to `most` of its units, give or take 1 where they are huge.
    fn lot(&mut self, least: u64, most: u64) -> (&'a str, Quantity) {
        let (asset, unit) = &self.assets[self.rng.u64(0..self.assets.len() as u64) as usize];
        let amount = unit * self.rng.u64(least..=if *asset == GOLD { 3 * most } else { most });
        let nudged = amount > Quantity::from(100u8) && chance(self.rng, 40);
        (asset, if nudged { amount + self.rng.u8(0..=2) - 1u8 } else { amount })
    }

    fn good(&mut self, parties: &[Option<&str>]) -> Good {
        let least = u64::from(!chance(self.rng, 10));
        let (asset, amount) = self.lot(least, 3);
        Good { of: pick(self.rng, parties).map(str::to_owned), ..good(asset, amount) }
    }

    fn rate(&mut self, name: String) -> Rate {
        let mut rate = Rate { name, intended: chance(self.rng, 10), ..Rate::default() };
        let mut parties = vec![None, None, Some(pick(self.rng, self.accounts))];
        for role in ["giver", "taker", "agent"].into_iter().take(self.accounts.len() - 1) {
            if !chance(self.rng, 40) {
                break;
            }
            let draws = 0..self.rng.u64(1..=5);
            let accounts = draws.map(|_| pick(self.rng, self.accounts).to_owned()).collect();
            rate.roles.push(Role { name: role.to_owned(), accounts });
            parties.extend([Some(role); 3]);
        }
        for _ in 0..pick(self.rng, &[0, 1, 1, 1, 1, 1, 2, 2]) {
            let taken = self.good(&parties);
            if chance(self.rng, 30) {
                let of = pick(self.rng, &parties).map(str::to_owned);
                rate.produce.push(Good { of, ..taken.clone() });
            }
            rate.consume.push(taken);
        }
        for _ in 0..pick(self.rng, &[0, 1, 1, 1, 1, 2]) {
            rate.produce.push(self.good(&parties));
        }
        // Without this, too many models would pay out money for nothing.
        if rate.produce.iter().any(|it| it.asset == GOLD) && chance(self.rng, 35) {
            let (asset, unit) = &self.assets[1];
            rate.consume.push(good(asset, unit.clone()));
        }
        while chance(self.rng, 15) {
            rate.keep.push(self.good(&parties));
        }
        while chance(self.rng, 30) {
            let op = comparison(self.rng);
            let (asset, value) = self.lot(0, if op == Comparison::AtMost { 12 } else { 4 });
            let of = pick(self.rng, &parties).map(str::to_owned);
            rate.guards.push(Guard { of, ..guard(asset, op, value) });
        }
        rate
    }

    /// One asset over most accounts, and now and then other terms, which may repeat a slot.
    fn invariant(&mut self, name: &str) -> Invariant {
        let term = |of: &str, asset: &str, weight: i8| Weight {
            of: Some(of.to_owned()),
            asset: asset.to_owned(),
            weight: Digits(weight.into()),
        };
        let asset = self.lot(0, 0).0;
        let counted = self.accounts.iter().filter(|_| chance(self.rng, 80));
        let mut weights: Vec<_> = counted.map(|of| term(of, asset, 1)).collect();
        while chance(self.rng, 35) {
            weights.push(term(
                pick(self.rng, self.accounts),
                self.lot(0, 0).0,
                self.rng.i8(-3..=3),
            ));
        }
        Invariant { name: name.to_owned(), weights }
    }
}

/// A rate with no role must declare what it mints and burns. One with roles may leave some out,
/// and then has bindings that are refused.
fn declare_changes(rng: &mut Rng, document: &mut Document) {
    let plain = document.clone();
    let reference = Reference::new(&plain);
    for (rate, name) in document.rates.iter_mut().zip(plain.rates.iter().map(|it| &it.name)) {
        for invariant in &plain.invariants {
            let changes: Vec<Integer> = (reference.firings().filter(|it| it.rate == name))
                .filter_map(|firing| reference.touches(firing))
                .map(|touches| {
                    let deltas = touches.iter().map(|(&at, it)| (at, &it.produce - &it.consume));
                    reference
                        .sum(invariant, &State { balances: deltas.collect(), ..State::default() })
                })
                .collect();
            let raises = changes.iter().any(|change| *change > Integer::ZERO);
            let lowers = changes.iter().any(|change| *change < Integer::ZERO);
            for (needed, declared) in [(raises, &mut rate.mints), (lowers, &mut rate.burns)] {
                let percent = if rate.roles.is_empty() { 100 } else { 60 };
                if chance(rng, if needed { percent } else { 10 }) {
                    declared.push(invariant.name.clone());
                }
            }
        }
    }
}
