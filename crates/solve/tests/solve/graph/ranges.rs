//! The ranges of slots, against the kernel's states and the verifier's induction.

use fastrand::Rng;
use multiagent_evidence::{Ceilings, Range};
use multiagent_kernel::{Budget, Economy, Integer, MoveId, Quantity, Unwatched};
use multiagent_solve::{Interval, Ranges};

use crate::graph::{
    models::{Model, rate},
    reference::lies_in,
};

#[test]
fn every_state_lies_in_the_ranges_and_no_dead_move_fires() {
    let (budget, mut with_dead) = (Budget::new(&Unwatched), 0);
    for seed in 0..1_000 {
        let rng = &mut Rng::with_seed(seed);
        let Model { net, rules, .. } = Model::random(rng);
        let Ranges { slots, live } = Ranges::new(&net, net.move_ids(), &budget).unwrap();
        with_dead += usize::from(live.len() < net.moves.len());

        let mut reached = vec![Economy::open(rules)];
        for _ in 0..60 {
            let mut economy = reached[rng.usize(reached.len() / 2..reached.len())].fork();
            let enabled = Vec::from_iter(economy.applicable_exchanges());
            let is_live =
                |exchange| live.iter().any(|&id| net[id].exchange(Quantity::ONE) == exchange);
            let Some(exchange) = rng.choice(&enabled) else { continue };
            assert!(enabled.iter().cloned().all(is_live), "seed {seed}");
            economy.apply(exchange).unwrap();
            let balances = net.slot_ids().map(|slot| economy.balance(slot).clone().into());
            assert!(lies_in(&Vec::from_iter(balances), &slots), "seed {seed}");
            reached.push(economy);
        }

        let claim = |Interval { slot, least, most }| (slot, Range { floor: least, ceiling: most });
        let ranges = slots.into_iter().map(claim).collect();
        let all = Vec::from_iter(net.move_ids());
        let checked = Ceilings { ranges, weightings: Vec::new() }.check(&net, &all, &budget);
        let mut live = live;
        live.sort();
        assert_eq!(checked.unwrap().live, live, "seed {seed}");
    }
    assert!(with_dead > 100, "{with_dead}");
}

#[test]
fn a_move_that_waits_for_many_slots_in_turn_is_tested_once_for_each() {
    // Each link of the chain is made only after the last move has been woken by the one before.
    let links = 50_000;
    let chain = (1..links).rev().map(|to| rate(&[(to - 1, 1)], &[(to, 1)]));
    let everything = Vec::from_iter((0..links).map(|slot| (slot, 1)));
    let opening = Vec::from_iter((0..=links).map(|slot| u128::from(slot == 0)));
    let net = Model::of(&opening, chain.chain([rate(&everything, &[(links, 1)])])).net;
    let ranges = Ranges::new(&net, net.move_ids(), &Budget::new(&Unwatched)).unwrap();
    assert_eq!(ranges.live.last(), Some(&MoveId::new(links - 1)));
    assert_eq!(ranges.slots[0].most, Some(Integer::ONE));
}
