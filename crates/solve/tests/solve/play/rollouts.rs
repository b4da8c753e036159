//! The compiled game against a plain run on the kernel's economy.

use multiagent_evidence::{CheckedModel, Digits, document};
use multiagent_kernel::{
    Budget, Comparison, Dice, Economy, Exchange, Integer, SlotId, Stop, Unwatched,
};
use multiagent_solve::{
    Interval,
    play::{Ending, Entry, Game, Policy, Run, Simulation, Test},
};
use multiagent_testkit::{Shape, random_document, with_chance, with_several_draws};

use crate::play::alone;

const STEPS: u64 = 40;

/// A random model with chance, in which some rates stand in rows that ask for exact balances.
fn model(seed: u64) -> CheckedModel {
    let shape = if seed.is_multiple_of(2) { Shape::wild() } else { Shape::small() };
    let with_draws = if seed.is_multiple_of(3) { with_several_draws } else { with_chance };
    let mut document = with_draws(random_document(seed, &shape), seed);
    let mut rng = fastrand::Rng::with_seed(seed);
    let row = document.rates[0].clone();
    let assets = [0, 1].map(|_| document.assets[rng.usize(..document.assets.len())].name.clone());
    for at in 0..rng.u8(..60) {
        let mut rate = document::Rate { name: format!("level{at}"), ..row.clone() };
        for (asset, value) in assets.iter().zip([at / 6, rng.u8(..7)]).filter(|_| rng.u8(..12) > 0)
        {
            let value = Digits(value.into());
            rate.guards.push(document::Guard {
                of: None,
                asset: asset.clone(),
                op: Comparison::Exactly,
                value,
            });
        }
        document.rates.push(rate);
    }
    CheckedModel::new(document).unwrap()
}

fn plain(model: &CheckedModel, game: &Game, policies: &[Policy], seed: u128) -> Run {
    let (mut economy, mut dice) =
        (Economy::open_with_seed(model.rules().clone(), seed), Dice::new(seed, 1, 0));
    let mut pick =
        |length: usize| if length == 1 { 0 } else { dice.below_word(length as u64) as usize };
    let mut steps = 0;
    let ending = loop {
        let held = |slot: &SlotId| Integer::from(economy.balance(*slot).clone());
        if let Some(Test::Within { sum, least, .. }) = &game.until
            && sum.iter().map(|(slot, weight)| held(slot) * weight).sum::<Integer>() >= *least
        {
            break Ending::Reached;
        }
        let of = |mover| -> Vec<Exchange> {
            economy
                .applicable_exchanges()
                .filter(|it| owner(it.rate.index(), policies.len()) == mover)
                .collect()
        };
        let offer = |(player, policy): (usize, &Policy)| {
            let Policy::Priority(entries) = policy else { return of(Some(player)) };
            let entries = entries
                .iter()
                .filter(|entry| entry.when.iter().all(|it| held(&it.slot) >= it.least));
            let mut offers = entries.map(|entry| {
                of(Some(player)).into_iter().filter(|it| entry.rates.contains(&it.rate)).collect()
            });
            offers.find(|it: &Vec<_>| !it.is_empty()).unwrap_or_default()
        };
        let mut offers = vec![of(None)];
        if offers[0].is_empty() {
            offers = policies.iter().enumerate().map(offer).filter(|it| !it.is_empty()).collect();
        }
        if offers.is_empty() {
            break Ending::Stuck;
        } else if steps == STEPS {
            break Ending::Cut;
        }
        let offer = &offers[pick(offers.len())];
        economy.apply(&offer[pick(offer.len())]).unwrap();
        while let Some(outcome) = economy.pending_outcome() {
            economy.apply(&outcome).unwrap();
        }
        steps += 1;
    };
    let declared = |slot| model.rules().is_declared(slot) || Some(slot) == model.rules().clock();
    let closing = game
        .net
        .slot_ids()
        .map(|it| if declared(it) { economy.balance(it).clone().into() } else { Integer::ZERO });
    Run { ending, steps, closing: closing.collect(), days: None, flows: None }
}

/// With several players, the second rate is the house's.
fn owner(rate: usize, players: usize) -> Option<usize> {
    (players == 1 || rate != 1).then_some(rate % players)
}

#[test]
fn a_run_is_the_one_that_the_kernel_plays() {
    let (budget, mut steps) = (Budget::new(&Unwatched), 0);
    for seed in 0..200 {
        let (model, mut rng) = (model(seed), fastrand::Rng::with_seed(seed));
        let (mut game, players) = (alone(model.net().unwrap()), rng.usize(1..=3));
        game.seats = vec![game.seats[0].clone(); players];
        game.movers = game.net.moves.iter().map(|it| owner(it.rate.index(), players)).collect();
        let [first, second] = [0, 1].map(SlotId::new);
        let sum = [vec![(first, 1.into())], vec![(first, (1i64 << 60).into()), (second, 1.into())]];
        let sum = sum[rng.usize(..2)].clone();
        let least = &sum[0].1 * (&game.net.opening[0] + 9);
        game.until = rng.bool().then_some(Test::Within { sum, least, most: None });
        let policies: Vec<_> = (0..players)
            .map(|_| {
                let entries = (0..rng.u8(..4)).map(|least| Entry {
                    rates: model.rules().rate_ids().filter(|_| rng.u8(..4) > 0).collect(),
                    when: vec![Interval {
                        slot: second,
                        least: (2 - least.min(2)).into(),
                        most: None,
                    }],
                });
                Some(entries.collect::<Vec<_>>())
                    .filter(|it| !it.is_empty())
                    .map_or(Policy::Random, Policy::Priority)
            })
            .collect();

        let simulation = Simulation::new(&game, policies.clone(), seed, STEPS, &budget);
        for run in [0, u64::MAX] {
            let (played, path) = simulation.trace(run).unwrap();
            assert_eq!(
                played,
                plain(&model, &game, &policies, simulation.seed_of(run)),
                "seed {seed}"
            );
            let plan: Vec<_> =
                path.moves().iter().flat_map(|&it| game.net[it].steps(1u8.into())).collect();
            Economy::open_with_seed(model.rules().clone(), simulation.seed_of(run))
                .run(&plan)
                .unwrap();
            steps += played.steps;
        }
    }
    assert!(steps > 4_000, "{steps}");
}

#[test]
fn totals_are_the_same_for_any_threads_and_any_split() {
    for seed in 0..20 {
        let model = model(seed);
        let game = alone(model.net().unwrap());
        let totals = |threads, runs| {
            let budget = Budget { threads, ..Budget::new(&Unwatched) };
            let (totals, stop) =
                Simulation::new(&game, vec![Policy::Random], seed, STEPS, &budget).totals(runs);
            assert_eq!(stop, None);
            totals
        };
        let (whole, mut parts) = (totals(1, 0..150), totals(2, 70..150));
        parts.merge(&totals(3, 0..70));
        assert_eq!(parts, whole);

        let budget = Budget::new(&Unwatched);
        let simulation = Simulation::new(&game, vec![Policy::Random], seed, STEPS, &budget);
        let gold = (0..150).map(|run| simulation.trace(run).unwrap().0.closing[0].clone());
        assert_eq!((whole.closing[0].count, &whole.closing[0].sum), (150, &gold.sum()));
    }
}

#[test]
fn a_balance_that_outgrows_a_word_stays_exact_up_to_the_limit_on_digits() {
    let mut document = document::Document::new("ann");
    document.accounts.push(document::Account { name: "ann".into(), ..Default::default() });
    document.assets.push(document::Asset { name: "gold".into(), ..Default::default() });
    let produce = vec![document::Good {
        of: None,
        asset: "gold".into(),
        amount: Digits(10u64.pow(18).into()),
    }];
    document.rates.push(document::Rate { name: "mint".into(), produce, ..Default::default() });
    let model = CheckedModel::new(document).unwrap();
    let game = alone(model.net().unwrap());
    let gold = |digits| {
        let budget = Budget::new(&Unwatched).with_digits(digits);
        Simulation::new(&game, vec![Policy::Random], 0, 100, &budget)
            .trace(0)
            .map(|it| it.0.closing)
    };
    assert_eq!(gold(21), Ok(vec![10u128.pow(20).into()]));
    assert_eq!(gold(20), Err(Stop::Digits));
}
