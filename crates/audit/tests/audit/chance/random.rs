//! Verdicts on random models with chance, against the naive machine and real dice.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Document, Loop, Prices, Proof, Verdict};
use multiagent_kernel::{Composite, Integer, SlotId, Term};
use multiagent_model::Model;
use multiagent_testkit::{
    Firing, Reference, Shape, State, firing_of, random_document, state_of, to_econ, with_chance,
    with_outcomes_as_rates,
};

use crate::chance::run;

/// A model, and the naive machine in which each of its outcomes is a rate.
struct Table<'a> {
    model: &'a Model,
    flat: &'a Document,
    machine: Reference<'a>,
}

impl<'a> Table<'a> {
    /// Each state that a firing may lead to, with its weight, if all its outcomes are allowed.
    fn outcomes(&self, state: &State<'a>, firing: &Firing<'a>) -> Option<Vec<(u64, State<'a>)>> {
        let stem = firing.rate.split('/').next().unwrap();
        let rate = self.model.rate(self.model.names().rate(stem).unwrap());
        let weights =
            rate.outcomes.iter().map(|it| u64::try_from(&it.weight.0).unwrap()).chain([1]);
        let siblings = self.flat.rates.iter().filter(|it| it.name.split('/').next() == Some(stem));
        let after = siblings
            .map(|it| self.machine.fire(state, &Firing { rate: &it.name, ..firing.clone() }));
        weights.zip(after).map(|(weight, state)| Some((weight, state?))).collect()
    }

    fn slot(&self, slot: SlotId) -> (&'a str, &'a str) {
        let (slot, document) = (self.model.rules().slot(slot), self.model.document());
        (self.model.account_name(slot.account), &document.assets[slot.asset.index()].name)
    }

    /// No firing adds value on average, in the states nearest to the opening.
    fn check_prices(&self, prices: &Prices) {
        let value = |state: &State| -> Integer {
            let worth = prices.iter().map(|(&slot, price)| {
                let held = state.balance(self.slot(slot));
                &price.each * &held + price.levels.get(&held).cloned().unwrap_or_default()
            });
            worth.sum()
        };
        let (mut states, mut seen) = (vec![self.machine.opening()], BTreeSet::new());
        for at in 0..60 {
            let Some(state) = states.get(at).cloned() else { break };
            for firing in self.machine.enabled(&state) {
                let Some(outcomes) = self.outcomes(&state, &firing) else { continue };
                let added: Integer =
                    outcomes.iter().map(|(n, next)| (value(next) - value(&state)) * n).sum();
                let is_intended =
                    self.flat.rates.iter().any(|it| it.name == firing.rate && it.intended);
                assert!(is_intended || added <= Integer::ZERO, "{firing:?}");
                states.extend(
                    outcomes.into_iter().map(|it| it.1).filter(|it| seen.insert(it.clone())),
                );
            }
        }
    }

    /// With its stocks gathered, a strategy is never refused, and gains about what it states.
    fn play(&self, found: &Loop, seed: u64) {
        let strategy = found.strategy.as_ref().unwrap();
        let mut economy = self.model.open().supposing();
        economy.run(&found.setup.steps).unwrap();
        let mut state = state_of(self.model, &economy);
        let pass = Composite::of_plan(self.model.rules(), &found.pass.steps).unwrap();
        for Term { slot, delta: change, .. } in pass.terms().unwrap().cloned() {
            if self.model.rules().is_declared(slot) && !change.is_zero() {
                *state.balances.entry(self.slot(slot)).or_default() += change << 200;
            }
        }
        let mut menus = BTreeMap::<_, Vec<_>>::new();
        for (at, exchange) in &strategy.choices {
            menus
                .entry(at)
                .or_default()
                .push((exchange.units.to_f64().value(), firing_of(self.model, exchange)));
        }
        let (mut rng, target) =
            (fastrand::Rng::with_seed(seed), self.slot(self.model.currency().unwrap()));
        let (mut gained, mut largest) = (0.0, 0.0f64);
        let stated =
            found.gain.to_f64().value() / menus.values().flatten().map(|it| it.0).sum::<f64>();
        // With many states, it takes long to visit each as often as its share.
        let firings = (200 * menus.len().pow(2)).clamp(2_000, 100_000) as u32;
        for _ in 0..firings {
            let at: Vec<_> =
                strategy.followed.iter().map(|&it| state.balance(self.slot(it))).collect();
            let firing = pick(&mut rng, menus[&at].clone());
            let outcomes = self.outcomes(&state, &firing).expect("the strategy is never refused");
            let gain =
                |next: &State| (next.balance(target) - state.balance(target)).to_f64().value();
            largest = outcomes.iter().map(|it| gain(&it.1).abs()).fold(largest, f64::max);
            let next = pick(&mut rng, outcomes.into_iter().map(|(n, it)| (n as f64, it)).collect());
            (gained, state) = (gained + gain(&next), next);
        }
        assert!((gained / f64::from(firings) - stated).abs() <= largest / 8.0, "{gained} {stated}");
    }
}

fn pick<T>(rng: &mut fastrand::Rng, mut options: Vec<(f64, T)>) -> T {
    let mut roll = rng.f64() * options.iter().map(|it| it.0).sum::<f64>();
    let at = options.iter().position(|it| {
        roll -= it.0;
        roll < 0.0
    });
    options.swap_remove(at.unwrap_or(0)).1
}

/// How many loops pay on average, how many models are fair on average, and how many are unknown.
fn audit_all(shape: &Shape, models: u64) -> [u64; 3] {
    let mut tally = [0; 3];
    for seed in 0..std::env::var("MODELS").map_or(models, |count| count.parse().unwrap()) {
        let document = with_chance(random_document(seed, shape), seed);
        let flat = with_outcomes_as_rates(&document);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            let model = Model::new(document.clone()).unwrap();
            let (table, findings) = (
                Table { model: &model, flat: &flat, machine: Reference::new(&flat) },
                run(&model).findings,
            );
            for found in
                findings.loops().iter().filter(|it| it.strategy.is_some() && it.is_endless())
            {
                table.play(found, seed);
                tally[0] += 1;
            }
            if let (Verdict::Fair, Some(Proof::Prices(proof))) =
                (findings.verdict(), findings.proof())
            {
                table.check_prices(&proof.prices);
            }
            tally[1] += u64::from(findings.is_on_average());
            tally[2] += u64::from(findings.verdict() == Verdict::Unknown);
        }));
        assert!(outcome.is_ok(), "seed {seed}:\n{}", to_econ(&flat));
    }
    println!("{tally:?}");
    tally
}

#[test]
fn small_models_with_chance_get_true_verdicts() {
    let [loops, fair, unknown] = audit_all(&Shape::small(), 400);
    assert!(loops > 20 && fair > 0 && unknown * 5 < loops);
}

#[test]
fn shops_with_chance_get_true_verdicts() {
    let [loops, fair, unknown] = audit_all(&Shape::shop(), 150);
    assert!(loops > 10 && fair > 10 && unknown * 5 < loops + fair);
}

#[test]
fn models_with_chance_roles_and_huge_amounts_get_true_verdicts() {
    let [loops, ..] = audit_all(&Shape::wild(), 200);
    assert!(loops > 0);
}
