//! Play with formulas, chosen numbers and time, against the kernel alone.

use std::collections::HashSet;

use multiagent_evidence::CheckedModel;
use multiagent_kernel::{Budget, Economy, Exchange, Integer, Quantity, SlotId, Unwatched};
use multiagent_solve::play::{Arena, Entry, Game, Mcts, Playbook, Policy, Simulation};
use multiagent_testkit::{Shape, random_document};

use crate::play::alone;

pub(super) fn model(seed: u64) -> CheckedModel {
    let shape = if seed.is_multiple_of(3) { Shape::varying() } else { Shape::timed() };
    CheckedModel::new(random_document(seed, &shape)).unwrap()
}

pub(super) fn game(playbook: &Playbook) -> Game<'_> {
    Game { varying: playbook.varying.clone(), ..alone(&playbook.net) }
}

/// A game leaves Nature's seed and its count of draws out of its states.
fn balances(economy: &Economy) -> Vec<Integer> {
    let nature = economy.rules().nature();
    let held = |slot| match nature {
        Some(it) if slot == it.seed || slot == it.draws => Integer::ZERO,
        _ => economy.balance(slot).clone().into(),
    };
    economy.rules().slot_ids().map(held).collect()
}

fn fire(economy: &mut Economy, exchange: &Exchange) {
    economy.apply(exchange).unwrap();
    while let Some(outcome) = economy.pending_outcome() {
        economy.apply(&outcome).unwrap();
    }
}

#[test]
fn an_episode_offers_what_the_kernel_accepts_and_does_what_it_does() {
    let (mut steps, mut folded) = (0, 0);
    for seed in 0..150 {
        let (model, mut rng) = (model(seed), fastrand::Rng::with_seed(seed));
        let playbook = Playbook::new(model.rules()).unwrap();
        let game = game(&playbook);
        let arena = Arena::new(&game, vec![None]).unwrap();
        let (mut episode, mut economy) =
            (arena.start(&game, seed.into()), model.open().with_seed(seed.into()));
        for _ in 0..12 {
            let state = episode.balances();
            assert_eq!(state, balances(&economy), "seed {seed}");
            let offered: Vec<_> = arena.offered(&episode).collect();
            let exchange = |&at: &usize| playbook.exchange(arena.actions(0)[at], &state);
            let made: HashSet<_> = offered.iter().map(exchange).collect();
            let accepted: HashSet<_> = economy.applicable_exchanges().collect();
            let is_sampled = |it: &Exchange| {
                let mut sampled =
                    arena.actions(0).iter().filter(|&&id| playbook.percent(id).is_some());
                sampled.any(|&id| playbook.net[id].rate == it.rate)
            };
            assert!(made.is_subset(&accepted), "seed {seed}");
            for missed in accepted.difference(&made) {
                assert!(is_sampled(missed) && made.iter().any(|it| it.rate == missed.rate));
            }
            let Some(action) = rng.choice(&offered) else { break };
            assert!(arena.step(&game, &mut episode, *action));
            fire(&mut economy, &exchange(action));
            steps += 1;
        }
        let has_formulas = model.rules().rates().iter().any(|rate| rate.has_formulas());
        folded += usize::from(has_formulas && playbook.varying.is_none());
    }
    assert!(steps > 800 && folded > 3, "{steps}, {folded}");
}

#[test]
fn a_list_takes_the_highest_numbers_and_waits_when_it_has_nothing_to_do() {
    let (budget, mut waits) = (Budget::new(&Unwatched), 0);
    for seed in 0..150 {
        let model = model(seed);
        let (rules, playbook) = (model.rules(), Playbook::new(model.rules()).unwrap());
        let is_bare =
            |law: &multiagent_kernel::Rate| !law.waits() && law.bound_roles().count() == 0;
        let rates = rules.rate_ids().filter(|rate| is_bare(&rules.rates()[rate.index()]));
        let rates: Vec<_> = rates.collect();
        let list = rates.iter().map(|&rate| Entry { rates: vec![rate], when: Vec::new() });
        let (game, policies) = (game(&playbook), vec![Policy::Priority(list.collect())]);
        let simulation = Simulation::new(&game, policies, seed, 12, &budget);

        let mut economy = model.open().with_seed(simulation.seed_of(0));
        for _ in 0..12 {
            let all: Vec<_> = economy.applicable_exchanges().collect();
            let wait = rules.time().map(|clock| &clock.wait);
            let highest = |rate| all.iter().rfind(|it| it.rate == rate);
            let Some(next) = rates.iter().chain(wait).copied().find_map(highest) else { break };
            waits += usize::from(Some(&next.rate) == wait);
            fire(&mut economy, next);
        }
        assert_eq!(simulation.trace(0).unwrap().0.closing, balances(&economy), "seed {seed}");
    }
    assert!(waits > 50, "{waits}");
}

#[test]
fn the_kernel_replays_the_runs_of_several_players() {
    let (budget, mut steps) = (Budget::new(&Unwatched), 0);
    for seed in 0..90 {
        let model = model(seed);
        let playbook = Playbook::new(model.rules()).unwrap();
        let mut game = game(&playbook);
        game.seats[0].rewards = vec![(SlotId::new(0), Integer::ONE)];
        game.seats.push(game.seats[0].clone());
        let owner = |rate: usize| (rate % 4 < 3).then_some(rate % 2);
        game.movers = game.net.moves.iter().map(|it| owner(it.rate.index())).collect();
        let searcher = Policy::Mcts(Mcts { iterations: 4, depth: 4 });
        let simulation = Simulation::new(&game, vec![Policy::Random, searcher], seed, 8, &budget);
        let (run, record) = simulation.trace(1).unwrap();
        let mut economy = model.open().with_seed(simulation.seed_of(1));
        let mut firings = Quantity::ZERO;
        for exchange in playbook.exchanges(&record) {
            firings += u8::from(exchange.outcome.is_none());
            economy.apply(&exchange).unwrap();
        }
        assert_eq!((run.closing, firings), (balances(&economy), run.steps.into()), "seed {seed}");
        steps += run.steps;
    }
    assert!(steps > 300, "{steps}");
}
