//! `search` beside the `pathfinding` crate, on one thread, in states per CPU second.
//!
//! Both find the highest gain of gold within a depth, over states that include the turn. The peer
//! has a state of a few bytes made for each model, and is spared from keeping paths.

use cpu_time::ProcessTime;
use multiagent_kernel::{
    AccountId, AssetId, Blueprint, Budget, Holder, Integer, Net, Rate, Role, Rules, SlotId,
    Unwatched,
};
use multiagent_solve::{End, Objective, Query, search};

use crate::{median, tables};

const PLAYER: AccountId = AccountId::new(0);
const GOLD: usize = 0;

pub(crate) fn print(rounds: u8) {
    println!("Million states per CPU second, on one thread:\n");
    let titles =
        ["model", "slots", "moves", "depth", "states", "`search`", "`pathfinding`", "ratio"];
    tables::head(titles);
    compare::<7>("shop", &shop(), 23, rounds);
    compare::<17>("crafting", &crafting(), 16, rounds);
    compare::<29>("quests", &quests(), 16, rounds);
}

/// A model of one account: gold, and items with caps.
struct Sketch(Blueprint);

impl Sketch {
    fn with_gold(gold: u32) -> Self {
        let opening = vec![(PLAYER, AssetId::new(GOLD), gold.into())];
        Self(Blueprint { accounts: 1, asset_caps: vec![None], opening, ..Blueprint::default() })
    }

    fn item(&mut self, opening: u8, cap: u8) -> usize {
        let item = self.0.asset_caps.len();
        self.0.asset_caps.push(Some(cap.into()));
        self.0.opening.push((PLAYER, AssetId::new(item), opening.into()));
        item
    }

    fn rate(&mut self, consume: &[(usize, u32)], produce: &[(usize, u32)]) {
        let [consume, produce] = [consume, produce].map(|amounts| {
            amounts.iter().map(|&(asset, amount)| (AssetId::new(asset), amount.into())).collect()
        });
        let roles = vec![Role { consume, produce, ..Role::new(Holder::Fixed(PLAYER)) }];
        self.0.rates.push(Rate { roles, ..Rate::default() });
    }

    fn net(self) -> Net {
        Net::new(&Rules::new(self.0).unwrap()).unwrap()
    }
}

/// Goods that are bought and sold at a spread, with a stamp for each purchase.
fn shop() -> Net {
    let mut model = Sketch::with_gold(200);
    let stamp = model.item(0, 30);
    for price in [7, 10, 13, 18, 25] {
        let good = model.item(0, 9);
        model.rate(&[(GOLD, price)], &[(good, 1), (stamp, 1)]);
        model.rate(&[(good, 1)], &[(GOLD, price * 4 / 5)]);
    }
    model.rate(&[(stamp, 5)], &[(GOLD, 15)]);
    model.net()
}

/// Four raw goods, and twelve that are each made of two earlier ones, salvaged or sold.
fn crafting() -> Net {
    let mut model = Sketch::with_gold(60);
    let mut goods = Vec::new();
    for price in [2, 3, 5, 8] {
        let raw = model.item(1, 20);
        model.rate(&[(GOLD, price)], &[(raw, 2)]);
        goods.push((raw, price / 2));
    }
    for at in 0..12 {
        let ((left, left_value), (right, right_value)) =
            (goods[at / 2], goods[at / 2 + 1 + at % 3]);
        let (made, value) = (model.item(0, 10), left_value + right_value + 1);
        model.rate(&[(left, 1), (right, 1)], &[(made, 1)]);
        model.rate(&[(made, 1)], &[(left, 1)]);
        model.rate(&[(made, 1)], &[(GOLD, value)]);
        goods.push((made, value));
    }
    model.net()
}

/// Quests that are taken, done for energy, and then paid once or given up, and potions of energy.
fn quests() -> Net {
    let mut model = Sketch::with_gold(20);
    let energy = model.item(6, 10);
    model.rate(&[(GOLD, 9)], &[(energy, 3)]);
    for quest in 0..9 {
        let [open, taken, done] = [1, 0, 0].map(|opening| model.item(opening, 1));
        model.rate(&[(open, 1)], &[(taken, 1)]);
        model.rate(&[(taken, 1), (energy, 1 + quest % 3)], &[(done, 1)]);
        model.rate(&[(taken, 1), (GOLD, 2)], &[(open, 1)]);
        model.rate(&[(done, 1)], &[(GOLD, 5 + 2 * quest)]);
    }
    model.net()
}

/// The peer's state. Gold is the first slot, so its byte is free to hold the turn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State<const SLOTS: usize> {
    gold: i32,
    bytes: [u8; SLOTS],
}

struct Action<const SLOTS: usize> {
    price: i32,
    /// A slot, and the least and the most that it may hold.
    guards: Vec<(usize, u8, u8)>,
    change: State<SLOTS>,
}

/// The highest gain and the number of states, by `pathfinding`.
fn peer<const SLOTS: usize>(net: &Net, depth: u8) -> (Integer, u64) {
    let small = |amount: &Integer| i32::try_from(amount).unwrap();
    let state = |turn, amount: &dyn Fn(usize) -> i32| State::<SLOTS> {
        gold: amount(GOLD),
        bytes: std::array::from_fn(|slot| if slot == GOLD { turn } else { amount(slot) as u8 }),
    };
    let actions = net.moves.iter().map(|action| Action {
        price: action.term(SlotId::new(GOLD)).map_or(0, |term| small(&term.least)),
        guards: (action.terms.iter().filter(|term| term.slot.index() != GOLD))
            .map(|it| {
                (it.slot.index(), small(&it.least) as u8, it.most.as_ref().map_or(255, small) as u8)
            })
            .collect(),
        change: state(1, &|slot| small(&action.delta(SlotId::new(slot)))),
    });
    let actions: Vec<_> = actions.collect();

    let start = state(0, &|slot| small(&net.opening[slot]));
    let reached = pathfinding::prelude::bfs_reach(start, |&State { gold, bytes }| {
        let actions = if bytes[GOLD] < depth { &actions[..] } else { &[] };
        let admits =
            move |&(slot, least, most): &(usize, u8, u8)| (least..=most).contains(&bytes[slot]);
        let enabled =
            actions.iter().filter(move |it| gold >= it.price && it.guards.iter().all(admits));
        enabled.map(move |Action { change, .. }| State {
            gold: gold + change.gold,
            bytes: std::array::from_fn(|slot| bytes[slot].wrapping_add(change.bytes[slot])),
        })
    });
    let (most, states) = reached.fold((0, 0), |(most, states), it| (it.gold.max(most), states + 1));
    ((most - start.gold).into(), states)
}

fn ours(net: &Net, depth: u8) -> (Integer, u64) {
    let (target, objective) = (SlotId::new(GOLD), Objective::Highest);
    let query = Query { target, depth: depth.into(), objective, restore: false };
    let searched = search(net, &query, &Budget::new(&Unwatched));
    assert_eq!(searched.end, End::Exhausted);
    (searched.gain, searched.states)
}

fn compare<const SLOTS: usize>(name: &str, net: &Net, depth: u8, rounds: u8) {
    assert_eq!(net.opening.len(), SLOTS);
    let (mut seconds, mut answers) = ([Vec::new(), Vec::new()], Vec::new());
    for _ in 0..rounds {
        for (side, seconds) in [ours, peer::<SLOTS>].iter().zip(&mut seconds) {
            let start = ProcessTime::now();
            answers.push(side(net, depth));
            seconds.push(start.elapsed().as_secs_f64());
        }
    }
    answers.dedup();
    let [(_, states)] = answers[..] else { panic!("the answers differ: {answers:?}") };
    let [ours, peer] = seconds.map(|seconds| states as f64 / median(seconds) / 1e6);
    let (moves, states, ratio) = (net.moves.len(), tables::grouped(states), ours / peer);
    print!("| {name} | {SLOTS} | {moves} | {depth} | {states} ");
    println!("| {ours:.2} | {peer:.2} | {ratio:.1} |");
}
