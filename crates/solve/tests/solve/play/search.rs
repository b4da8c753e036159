//! Tree search, on small games that can be worked out on paper.

use multiagent_kernel::*;
use multiagent_solve::play::{Game, Question, Seat, Statistics, Test};

use crate::play::alone;

type Goods<'a> = &'a [(usize, u64)];

fn basket(goods: Goods) -> Basket {
    goods.iter().map(|&(asset, amount)| (AssetId::new(asset), amount.into())).collect()
}

fn rate(consume: Goods, outcomes: &[(u64, Goods)]) -> Rate {
    let role = Role { consume: basket(consume), ..Role::new(Holder::Fixed(AccountId::new(0))) };
    let chance = |&(weight, goods): &(u64, Goods)| Chance {
        weight: weight.into(),
        produce: vec![basket(goods)],
    };
    Rate { roles: vec![role], outcomes: outcomes.iter().map(chance).collect(), ..Rate::default() }
}

/// One account with twelve assets, which holds one of the first.
fn net(rates: Vec<Rate>) -> Net {
    let opening = (0..12).map(|at| (AccountId::new(0), AssetId::new(at), u8::from(at == 0).into()));
    let blueprint = Blueprint {
        accounts: 1,
        asset_caps: vec![None; 12],
        opening: opening.collect(),
        rates,
        ..Blueprint::default()
    };
    Net::new(&Rules::new(blueprint).unwrap()).unwrap()
}

fn holding(net: &Net, goods: Goods) -> Vec<Integer> {
    net.slot_ids().map(|slot| basket(goods).get(AssetId::new(slot.index())).into()).collect()
}

fn searched(game: &Game, sight: &[Integer], seed: u64, stages: &[u64]) -> Statistics {
    let (mut statistics, question) =
        (Statistics::default(), Question { player: 0, sight, seed, depth: 20 });
    for &iterations in stages {
        statistics.extend(game, &question, iterations, &Budget::new(&Unwatched)).unwrap();
    }
    statistics
}

fn choice(game: &Game, sight: &[Integer], seed: u64) -> usize {
    game.net[searched(game, sight, seed, &[3_000]).best().unwrap()].rate.index()
}

const START: usize = 0;
const SCORE: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const LISTEN: usize = 4;
const HEARD_LEFT: usize = 5;
const HEARD_RIGHT: usize = 6;
const READY: usize = 7;
const OPEN_LEFT: usize = 8;
const OPEN_RIGHT: usize = 9;

/// A prize is behind the left door one time in four. The player hears the true side nine times in
/// ten, and then opens a door, by rate 0 or rate 1.
fn doors() -> Net {
    let hint = |side, right, wrong| {
        rate(
            &[(side, 1), (LISTEN, 1)],
            &[(9, &[(side, 1), (right, 1), (READY, 1)]), (1, &[(side, 1), (wrong, 1), (READY, 1)])],
        )
    };
    net(vec![
        rate(&[(READY, 1)], &[(1, &[(OPEN_LEFT, 1)])]),
        rate(&[(READY, 1)], &[(1, &[(OPEN_RIGHT, 1)])]),
        rate(&[(START, 1)], &[(1, &[(LEFT, 1), (LISTEN, 1)]), (3, &[(RIGHT, 1), (LISTEN, 1)])]),
        hint(LEFT, HEARD_LEFT, HEARD_RIGHT),
        hint(RIGHT, HEARD_RIGHT, HEARD_LEFT),
        rate(&[(OPEN_LEFT, 1), (LEFT, 1)], &[(1, &[(SCORE, 1)])]),
        rate(&[(OPEN_RIGHT, 1), (RIGHT, 1)], &[(1, &[(SCORE, 1)])]),
    ])
}

fn guessing(net: &Net) -> Game<'_> {
    let sees = net.slot_ids().map(|slot| ![LEFT, RIGHT].contains(&slot.index())).collect();
    let seats = vec![Seat { sees, rewards: vec![(SlotId::new(SCORE), 1.into())] }];
    Game {
        seats,
        movers: net.moves.iter().map(|it| (it.rate.index() < 2).then_some(0)).collect(),
        ..alone(net)
    }
}

#[test]
fn a_belief_follows_bayes_rule() {
    let net = doors();
    let (game, sight) = (guessing(&net), holding(&net, &[(HEARD_LEFT, 1), (READY, 1), (RIGHT, 1)]));
    let imagine = |seed| {
        Question { player: 0, sight: &sight, seed, depth: 1 }
            .imagine(&game, &Budget::new(&Unwatched))
    };
    let lefts = (0..2_000).filter(|&seed| imagine(seed).unwrap()[LEFT].is_one()).count();
    // 1 × 9 against 3 × 1. The standard deviation is 19.
    assert!((1_430..1_570).contains(&lefts), "{lefts}");
}

#[test]
fn the_search_follows_the_hint_and_not_the_truth() {
    let net = doors();
    let game = guessing(&net);
    for (heard, door) in [(HEARD_LEFT, 0), (HEARD_RIGHT, 1)] {
        let [left, right] =
            [LEFT, RIGHT].map(|truth| holding(&net, &[(heard, 1), (READY, 1), (truth, 1)]));
        assert_eq!(searched(&game, &left, 1, &[200]), searched(&game, &right, 1, &[200]));
        assert_eq!(choice(&game, &left, 1), door);
    }
}

#[test]
fn a_draw_is_weighed_by_its_odds() {
    for (prize, best) in [(30, 0), (50, 1), (u64::MAX, 1)] {
        let net = net(vec![
            rate(&[(START, 1)], &[(1, &[(SCORE, 10)])]),
            rate(&[(START, 1)], &[(1, &[(SCORE, prize)]), (3, &[])]),
        ]);
        let mut game = alone(&net);
        game.seats[0].rewards = vec![(SlotId::new(SCORE), 1.into())];
        assert_eq!(choice(&game, &net.opening, 2), best, "{prize}");
    }
}

#[test]
fn with_no_reward_it_takes_the_short_way_to_what_runs_wait_for() {
    let hop = |from, to| rate(&[(from, 1)], &[(1, &[(to, 1)])]);
    let net = net(vec![hop(START, 2), hop(START, 4), hop(2, 3), hop(3, 4), hop(4, SCORE)]);
    let until =
        Test::Within { sum: vec![(SlotId::new(SCORE), 1.into())], least: 1.into(), most: None };
    assert_eq!(choice(&Game { until: Some(until), ..alone(&net) }, &net.opening, 3), 1);
}

#[test]
fn a_resumed_search_goes_on_as_if_it_had_not_stopped() {
    let mut rng = fastrand::Rng::with_seed(4);
    for seed in 0..40 {
        let mut goods = |most| {
            (0..rng.u8(1..=2)).map(|_| (rng.usize(..5), rng.u64(1..=most))).collect::<Vec<_>>()
        };
        let huge = if seed % 4 == 0 { 1 << 61 } else { 2 };
        let mut rates: Vec<_> =
            (0..6).map(|_| rate(&goods(1), &[(1, &goods(huge)), (2, &goods(2))])).collect();
        rates.push(rate(&[], &[(1, &goods(2))]));
        let net = net(rates);
        let mut game = alone(&net);
        game.seats = [SCORE, LEFT]
            .map(|slot| Seat {
                rewards: vec![(SlotId::new(slot), 1.into())],
                ..game.seats[0].clone()
            })
            .into();
        game.movers = net.moves.iter().map(|it| Some(it.rate.index() % 2)).collect();
        let whole = searched(&game, &net.opening, seed, &[120]);
        assert_eq!(searched(&game, &net.opening, seed, &[1, 50, 0, 69]), whole);
        assert_eq!(whole.nodes[0].edges.iter().map(|edge| edge.visits).sum::<u64>(), 120);
    }
}
