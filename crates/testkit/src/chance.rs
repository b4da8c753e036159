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
            rate.outcomes.push(DrawOutcome {
                draw: 0,
                weight: Digits(rng.u8(1..=4).into()),
                produce,
                formulas: Vec::new(),
            });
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

/// The same as [`with_chance`], but a rate may have up to three draws of the same kinds of prizes.
pub fn with_several_draws(document: Document, seed: u64) -> Document {
    let mut document = with_chance(document, seed);
    let mut rng = Rng::with_seed(!seed);
    for rate in document.rates.iter_mut().filter(|rate| !rate.outcomes.is_empty()) {
        let kinds = [&rate.outcomes[0].produce[..], &rate.consume].concat();
        for draw in 1..=rng.usize(1..=2) {
            for _ in 0..rng.u8(1..=3) {
                let produce = kinds.iter().filter(|_| rng.u8(..3) == 0).cloned().collect();
                rate.outcomes.push(DrawOutcome {
                    draw,
                    weight: Digits(rng.u8(1..=4).into()),
                    produce,
                    formulas: Vec::new(),
                });
            }
        }
        let invariants: Vec<_> = document.invariants.iter().map(|it| it.name.clone()).collect();
        if rate.roles.is_empty() {
            (rate.mints, rate.burns) = (invariants.clone(), invariants);
        }
    }
    document
}

/// The model in which each way that the draws of a rate can fall is one outcome. The last draw
/// turns fastest.
pub fn multiplied_out(document: &Document) -> Document {
    let mut product = document.clone();
    for rate in &mut product.rates {
        let both = |one: &DrawOutcome, other: &DrawOutcome| DrawOutcome {
            draw: 0,
            weight: Digits(&one.weight.0 * &other.weight.0),
            produce: [&one.produce[..], &other.produce].concat(),
            formulas: Vec::new(),
        };
        let outcomes = rate.draws().map(<[_]>::to_vec).reduce(|earlier, more| {
            earlier.iter().flat_map(|one| more.iter().map(|other| both(one, other))).collect()
        });
        rate.outcomes = outcomes.unwrap_or_default();
    }
    product
}
