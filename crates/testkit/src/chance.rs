//! Random outcomes for a model, and the model in which each is a rate of its own.

use fastrand::Rng;
use multiagent_evidence::{
    Digits, Document,
    document::{DrawOutcome, Rate},
};

/// Leaves some of what some rates give to chance. The first rate with a product always gets a draw.
pub fn with_chance(mut document: Document, seed: u64) -> Document {
    let mut rng = Rng::with_seed(seed);
    let invariants: Vec<_> = document.invariants.iter().map(|it| it.name.clone()).collect();
    for (at, rate) in document.rates.iter_mut().filter(|it| !it.produce.is_empty()).enumerate() {
        if at > 0 && rng.bool() {
            continue;
        }
        let prizes = rate.produce.split_off(rng.usize(..rate.produce.len()));
        for _ in 0..rng.u8(1..=3) {
            let mut produce = prizes.clone();
            produce.iter_mut().for_each(|good| good.amount.0 *= rng.u8(0..=2));
            rate.outcomes.push(DrawOutcome { weight: Digits(rng.u8(1..=4).into()), produce });
        }
        if rate.roles.is_empty() || rng.bool() {
            (rate.mints, rate.burns) = (invariants.clone(), invariants.clone());
        }
    }
    document
}

/// The model without chance in which outcome 2 of `gamble` is the rate `gamble/2`, from 0.
pub fn with_outcomes_as_rates(document: &Document) -> Document {
    let split = |rate: &Rate| {
        let each = rate.outcomes.iter().enumerate().map(|(at, outcome)| Rate {
            name: format!("{}/{at}", rate.name),
            produce: [&rate.produce[..], &outcome.produce].concat(),
            outcomes: Vec::new(),
            ..rate.clone()
        });
        each.chain(rate.outcomes.is_empty().then(|| rate.clone())).collect::<Vec<_>>()
    };
    Document { rates: document.rates.iter().flat_map(split).collect(), ..document.clone() }
}
