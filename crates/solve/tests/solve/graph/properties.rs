//! On random models, the engine gives what brute force gives, on any number of threads.

use std::{collections::HashMap, mem::discriminant, ops::ControlFlow};

use fastrand::Rng;
use multiagent_kernel::{Budget, Integer, SlotId, Unwatched};
use multiagent_solve::{Exploration, Interval, Objective, Query, explore, highest, search, visit};

use crate::graph::{
    models::{Model, magnitude, near},
    plain::{self, Plain},
};

/// Tries some models, each of which gives the kind of its end. Each of the expected number of kinds
/// has to come up often, so that the models cannot drift into being trivial.
fn for_models<Kind: Eq + std::hash::Hash + std::fmt::Debug>(
    seeds: std::ops::Range<u64>,
    kinds: usize,
    check: impl Fn(&Model, &[Budget], &mut Rng, u64) -> Kind,
) {
    let mut ends = HashMap::<_, u32>::new();
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::random(rng);
        let slots = model.net.opening.len() as u64;
        let mut budget = Budget::new(&Unwatched);
        budget.states = rng.u64(1..if slots > 40 { 150 } else { 600 });
        // So little memory makes batches small enough for a small model to keep threads busy.
        budget.memory = 30_000 + 100 * slots * budget.states;
        if rng.u32(..4) == 0 {
            budget.largest = near(&magnitude(rng), rng);
        }
        let budgets = [1, 2, 3].map(|threads| Budget { threads, ..budget.clone() });
        *ends.entry(check(&model, &budgets, rng, seed)).or_default() += 1;
    }
    assert!(ends.len() == kinds && ends.values().all(|&count| count >= 10), "{ends:?}");
}

fn any_slot(model: &Model, rng: &mut Rng) -> SlotId {
    SlotId::new(rng.usize(..model.net.opening.len()))
}

fn any_gain(rng: &mut Rng) -> Option<Integer> {
    rng.bool().then(|| (near(&magnitude(rng), rng) + 1u8).into())
}

#[test]
fn search_equals_brute_force() {
    for_models(0..1_000, 4, |model, budgets, rng, seed| {
        let query = Query {
            target: any_slot(model, rng),
            depth: if rng.u32(..4) == 0 { u64::MAX } else { rng.u64(..12) },
            objective: any_gain(rng).map_or(Objective::Highest, Objective::MinGain),
            restore: rng.bool(),
        };
        let expected = plain::search(model, &query, true, &budgets[0]);
        for budget in budgets {
            assert_eq!(search(&model.net, &query, budget), expected, "seed {seed}");
        }
        expected.end
    });
}

#[test]
fn highest_equals_brute_force() {
    for_models(1_000..1_400, 4, |model, budgets, rng, seed| {
        let (target, enough) = (any_slot(model, rng), any_gain(rng));
        let objective = enough.clone().map_or(Objective::Highest, Objective::MinGain);
        let query = Query { target, depth: u64::MAX, objective, restore: false };
        let expected = plain::search(model, &query, false, &budgets[0]);
        for budget in budgets {
            let found = highest(&model.net, target, enough.as_ref(), budget);
            assert_eq!(found, expected, "seed {seed}");
        }
        expected.end
    });
}

#[test]
fn explore_equals_brute_force() {
    for_models(2_000..3_000, 4, |model, budgets, rng, seed| {
        let interval = |rng: &mut Rng| {
            let slot = any_slot(model, rng);
            let least = &model.net.opening[slot.index()] + rng.i8(-2..5);
            Interval { slot, most: rng.bool().then(|| &least + rng.u8(..2)), least }
        };
        let all = |rng: &mut Rng| (0..rng.u8(1..4)).map(|_| interval(rng)).collect();
        let until = (0..rng.u8(..3)).map(|_| all(rng)).collect();
        let plan = Exploration { depth: rng.bool().then(|| rng.u64(..12)), until };
        let expected = plain::explore(model, &plan, &budgets[0]);
        for budget in budgets {
            assert_eq!(explore(&model.net, &plan, budget), expected, "seed {seed}");
        }
        discriminant(&expected.end)
    });
}

#[test]
fn visit_shows_the_states_of_brute_force_in_its_order() {
    for_models(3_000..3_400, 3, |model, budgets, _, seed| {
        let plain = Plain::run(model, false, u64::MAX, &budgets[0], |_| false);
        for budget in budgets {
            let mut expected = plain.states.iter().enumerate();
            let ended = visit(&model.net, budget, |visited, id| {
                let (index, state) = expected.next().unwrap();
                let parent = visited.parent(id);
                assert_eq!(id.index(), index, "seed {seed}");
                assert_eq!(visited.balances(id), state.balances, "seed {seed}");
                assert_eq!(parent.map(|parent| parent.index()), state.parent, "seed {seed}");
                if let Some(parent) = parent {
                    assert_eq!(visited.balances(parent), plain.states[parent.index()].balances);
                }
                ControlFlow::Continue(())
            });
            assert_eq!(ended, (plain.end, plain.states.len() as u64), "seed {seed}");
            assert!(expected.next().is_none(), "seed {seed}");
        }
        plain.end
    });
}
