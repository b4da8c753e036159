//! Orders for the counts of random walks, which are known to have one.

use std::collections::BTreeMap;

use fastrand::Rng;
use multiagent_kernel::{Budget, Economy, Integer, MoveId, Quantity, SlotId, Unwatched};
use multiagent_solve::{
    Interval,
    order::{Manner, Ordered, Pace, Play, greedy},
};

use crate::graph::models::{Model, rate};

/// How often each move fires in a random walk.
fn walk(model: &Model, rng: &mut Rng) -> BTreeMap<MoveId, u64> {
    let (mut economy, mut counts) = (Economy::open(model.rules.clone()), BTreeMap::new());
    for _ in 0..60 {
        let Some(id) = rng.choice(Vec::from_iter(model.net.move_ids())) else { break };
        if economy.apply(&model.net[id].exchange(Quantity::ONE)).is_ok() {
            *counts.entry(id).or_default() += 1;
        }
    }
    counts
}

/// How often each move fires in some single firings, which the kernel has to accept.
fn replay(model: &Model, firings: &[MoveId]) -> BTreeMap<MoveId, u64> {
    let (mut economy, mut counts) = (Economy::open(model.rules.clone()), BTreeMap::new());
    for &id in firings {
        economy.apply(&model.net[id].exchange(Quantity::ONE)).unwrap();
        *counts.entry(id).or_default() += 1;
    }
    counts
}

fn unroll(plays: &[Play]) -> Vec<MoveId> {
    let firings = |play: &Play| match play {
        Play::Fire(id, units) => vec![*id; units.try_into().unwrap()],
        Play::Repeat(times, pass) => unroll(pass).repeat(times.try_into().unwrap()),
    };
    plays.iter().flat_map(firings).collect()
}

fn order(
    model: &Model,
    counts: &[(MoveId, Integer)],
    pace: Pace,
    credit: Option<usize>,
) -> Ordered {
    let manner = Manner {
        pace,
        money: SlotId::new(0),
        start: &|slot| model.net.opening[slot.index()].clone(),
        credit,
        range: &|slot| Interval { slot, least: Integer::ZERO, most: None },
    };
    greedy(&model.net, counts, &manner, &Budget::new(&Unwatched)).unwrap()
}

#[test]
fn the_kernel_accepts_whatever_is_ordered_greedily() {
    let mut whole = 0;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::random(rng);
        let walked = walk(&model, rng);
        let counts = Vec::from_iter(walked.iter().map(|(&id, &count)| (id, count.into())));
        for pace in [Pace::Batches, Pace::OnDemand] {
            let ordered = order(&model, &counts, pace, None);
            let fired = replay(&model, &unroll(&ordered.plays));
            assert_eq!(ordered.is_whole, fired == walked, "seed {seed}");
            whole += usize::from(ordered.is_whole && walked.len() > 1);
        }
    }
    assert!(whole > 200, "{whole}");
}

#[test]
fn huge_counts_that_take_turns_become_a_repeat_and_credit_starts_them() {
    let model = Model::of(&[0, 0], [rate(&[(0, 1)], &[(1, 1)]), rate(&[(1, 1)], &[(0, 1)])]);
    let huge = Integer::from(10).pow(22);
    let counts = Vec::from_iter(model.net.move_ids().map(|id| (id, huge.clone())));
    assert!(order(&model, &counts, Pace::Batches, None).plays.is_empty());
    let Ordered { plays, is_whole, choices } = order(&model, &counts, Pace::Batches, Some(0));
    let pass =
        vec![Play::Fire(MoveId::new(0), Integer::ONE), Play::Fire(MoveId::new(1), Integer::ONE)];
    assert_eq!((is_whole, choices), (true, 2));
    assert_eq!(plays, [&pass[..], &[Play::Repeat(huge - 1, pass.clone())]].concat());
}

#[test]
#[cfg(feature = "cp")]
fn the_exhaustive_search_orders_every_walk() {
    use multiagent_solve::{Problem, cp};

    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::random(rng);
        let walked = walk(&model, rng);
        let (counts, budget) = (Vec::from_iter(walked.clone()), Budget::new(&Unwatched));
        let path = cp::order(&model.net, &Problem::default(), &counts, &budget).unwrap();
        let firings = path.iter().flat_map(|(id, units)| vec![*id; units.try_into().unwrap()]);
        assert_eq!(replay(&model, &Vec::from_iter(firings)), walked, "seed {seed}");
    }
}
