//! Play in machine words, against the same runs on the kernel.

use std::collections::BTreeMap;

use multiagent_evidence::{CheckedModel, Document, document::Part};
use multiagent_kernel::{Budget, Integer, Quantity, SlotId, Unwatched};
use multiagent_solve::play::{Calendar, Entry, Game, Mcts, Playbook, Policy, Simulation, Survey};
use multiagent_testkit::{Shape, random_document};

use super::varying::{game, model};

/// A model with time in which only the clock's rates have formulas, and those only to set.
fn constant(seed: u64) -> Option<CheckedModel> {
    let mut document: Document = random_document(seed, &Shape::timed());
    for rate in &mut document.rates {
        let is_bare = std::mem::take(&mut rate.choose).is_empty();
        rate.formulas.retain(|it| is_bare && matches!(it.part, Part::Set(_)));
        rate.outcomes.iter_mut().for_each(|outcome| outcome.formulas.clear());
    }
    CheckedModel::new(document).ok()
}

/// Holds the first run against the kernel's, and says how many steps it has.
fn compare(model: &CheckedModel, game: &Game, policies: &[Policy], seed: u64, steps: u64) -> u64 {
    // Small limits on digits are met, and must stop both alike.
    let budget = Budget::new(&Unwatched).with_digits(if seed % 7 == 3 { 2 } else { 2_000 });
    let weeks = model.rules().time().map(|clock| (Calendar::Time(clock.time), 7u8.into()));
    let survey = Survey { money: Some(SlotId::new(0)), weeks, end: None };
    let [words, kernel] = [(); 2].map(|()| {
        Simulation::new(game, policies.to_vec(), seed, steps, &budget)
            .surveyed(model.rules(), survey.clone())
    });
    let (words, kernel) = (words.trace(0), kernel.without_words().trace(0));
    assert_eq!(words, kernel, "seed {seed}");
    words.map_or(0, |(run, _)| run.steps)
}

#[test]
fn runs_in_words_are_the_kernels_step_for_step() {
    let mut steps = 0;
    for seed in 0..400 {
        let model = constant(seed).filter(|_| seed % 2 == 0).unwrap_or_else(|| model(seed));
        let playbook = Playbook::new(model.rules()).unwrap();
        let mut game = game(&playbook);
        let list = model.rules().rate_ids().map(|it| Entry { rates: vec![it], when: Vec::new() });
        steps += compare(&model, &game, &[Policy::Random], seed, 40);
        steps += compare(&model, &game, &[Policy::Priority(list.collect())], seed, 10);

        game.seats[0].rewards = vec![(SlotId::new(0), Integer::ONE)];
        game.seats.push(game.seats[0].clone());
        let owner = |rate: usize| (rate % 4 < 3).then_some(rate % 2);
        game.movers = game.net.moves.iter().map(|it| owner(it.rate.index())).collect();
        let searcher = Policy::Mcts(Mcts { iterations: 5, depth: 4 });
        steps += compare(&model, &game, &[Policy::Random, searcher], seed, 5);
    }
    assert!(steps > 8_000, "{steps}");
}

#[test]
fn the_flows_of_a_run_add_up_to_what_the_kernel_holds() {
    let (budget, mut moved) = (Budget::new(&Unwatched), 0);
    for seed in 0..300 {
        let model = model(seed);
        let (rules, playbook) = (model.rules(), Playbook::new(model.rules()).unwrap());
        let weeks = rules.time().map(|clock| (Calendar::Time(clock.time), 5u8.into()));
        let (game, money) = (game(&playbook), SlotId::new(0));
        let simulation = Simulation::new(&game, vec![Policy::Random], seed, 20, &budget)
            .surveyed(rules, Survey { money: Some(money), weeks, end: None });
        let Ok((run, record)) = simulation.trace(0) else { continue };

        let mut economy = model.open().with_seed(simulation.seed_of(0));
        let mut receipted = BTreeMap::<_, [Quantity; 2]>::new();
        for exchange in playbook.exchanges(&record) {
            for change in economy.apply(&exchange).unwrap().changes {
                let [taken, given] = receipted.entry(change.slot).or_default();
                *taken += change.consumed;
                *given += change.produced;
            }
        }
        let flows = run.flows.unwrap();
        for slot in rules.declared_slots() {
            let [taken, given] = receipted.remove(&slot).unwrap_or_default();
            let own = flows.goods.iter().filter(|((_, of), _)| *of == slot).map(|it| it.1);
            assert_eq!(own.clone().map(|it| &it.taken).sum::<Quantity>(), taken, "seed {seed}");
            let sent: Quantity = own.map(|it| &it.given).sum();
            assert_eq!(sent, given + economy.coming(slot), "seed {seed}");
            moved += usize::from(!sent.is_zero());
        }
        let closed = &flows.weeks.last().unwrap().closed;
        assert_eq!(closed.sum, economy.balance(money).clone().into(), "seed {seed}");
    }
    assert!(moved > 300, "{moved}");
}
