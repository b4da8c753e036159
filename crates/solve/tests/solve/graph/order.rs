//! Orders for the counts of random walks, which are known to have one.

use std::collections::BTreeMap;

use fastrand::Rng;
use multiagent_kernel::{Budget, Economy, Integer, MoveId, Quantity, SlotId, Unwatched};
use multiagent_solve::{
    Interval,
    order::{Manner, Ordered, Pace, Play, gather, greedy},
};

use crate::graph::models::{Model, rate};

/// The moves of a random walk.
fn path(model: &Model, rng: &mut Rng) -> Vec<MoveId> {
    let mut economy = Economy::open(model.rules.clone());
    let ids = Vec::from_iter(model.net.move_ids());
    let tried = (0..60).filter_map(|_| rng.choice(&ids).copied());
    tried.filter(|&id| economy.apply(&model.net[id].exchange(Quantity::ONE)).is_ok()).collect()
}

/// How often each move fires in a random walk.
fn walk(model: &Model, rng: &mut Rng) -> BTreeMap<MoveId, u64> {
    replay(model, &path(model, rng))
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
        for pace in [Pace::Once, Pace::Batches, Pace::Rounds, Pace::OnDemand] {
            let ordered = order(&model, &counts, pace, None);
            let fired = replay(&model, &unroll(&ordered.plays));
            assert_eq!(ordered.is_whole, fired == walked, "seed {seed}");
            whole += usize::from(ordered.is_whole && walked.len() > 1);
        }
    }
    assert!(whole > 400, "{whole}");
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
fn the_kernel_accepts_a_gathered_walk() {
    let mut shortened = 0;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let model = Model::random(rng);
        let walked = path(&model, rng);
        let plays = Play::path(&walked);
        let gathered = gather(&model.net, &plays, &|slot| model.net.opening[slot.index()].clone());
        assert_eq!(replay(&model, &unroll(&gathered)), replay(&model, &walked), "seed {seed}");
        shortened += usize::from(Play::lines(&gathered) < Play::lines(&plays));
    }
    assert!(shortened > 100, "{shortened}");
}

#[test]
fn credit_goes_to_the_move_that_lacks_least_by_then() {
    // The first move lacks least at the start. What it gives leaves the last lacking less than the second.
    let rates =
        [rate(&[(1, 1)], &[(3, 8)]), rate(&[(2, 5)], &[(1, 1)]), rate(&[(3, 9)], &[(2, 5)])];
    let model = Model::of(&[0; 4], rates);
    let counts = Vec::from_iter(model.net.move_ids().map(|id| (id, Integer::ONE)));
    let ordered = order(&model, &counts, Pace::Batches, Some(0));
    assert_eq!(unroll(&ordered.plays), [0, 2, 1].map(MoveId::new));
}

/// Buying, smelting and selling, in lots whose sizes have no common measure.
fn smelter(gold: u128) -> (Model, Vec<(MoveId, Integer)>) {
    let rates = [
        rate(&[(0, 997)], &[(1, 991)]),
        rate(&[(1, 983)], &[(2, 977)]),
        rate(&[(2, 971)], &[(0, 983)]),
    ];
    let model = Model::of(&[gold, 0, 0], rates);
    let counts = model.net.move_ids().zip([6_556, 6_609, 6_649].map(Integer::from)).collect();
    (model, counts)
}

#[test]
fn uneven_batches_become_a_few_rounds() {
    let (model, counts) = smelter(300_000);
    let Ordered { plays, is_whole, .. } = order(&model, &counts, Pace::Rounds, None);
    assert!(is_whole && Play::lines(&plays) <= 12, "{plays:?}");
    assert!(replay(&model, &unroll(&plays)).into_values().eq([6_556, 6_609, 6_649]));
}

#[test]
fn credit_for_whole_batches_lets_each_move_stand_once() {
    let (model, counts) = smelter(0);
    let once = Vec::from_iter(counts.iter().map(|(id, count)| Play::Fire(*id, count.clone())));
    assert_eq!(order(&model, &counts, Pace::Once, Some(0)).plays, once);
}

#[test]
fn a_ring_of_a_thousand_moves_is_ordered_whichever_way_it_is_listed() {
    const MOVES: usize = 1_000;
    let mut links: Vec<_> = (0..MOVES).collect();
    Rng::with_seed(1).shuffle(&mut links);
    let mut opening = [0; MOVES];
    opening[0] = 7;
    let rates = links.iter().map(|&link| rate(&[(link, 1)], &[((link + 1) % MOVES, 1)]));
    let model = Model::of(&opening, rates);
    let ring = |count: u64| Vec::from_iter(model.net.move_ids().map(|id| (id, count.into())));
    for pace in [Pace::Once, Pace::Batches, Pace::Rounds] {
        assert_eq!(order(&model, &ring(7), pace, None).plays.len(), MOVES, "{pace:?}");
    }
    assert!(order(&model, &ring(7), Pace::OnDemand, None).is_whole);
    let Ordered { plays, is_whole, .. } = order(&model, &ring(1 << 40), Pace::Rounds, None);
    assert_eq!((is_whole, Play::lines(&plays)), (true, MOVES + 1));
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
