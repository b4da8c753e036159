//! The same searches by brute force, on the kernel's economies.

use std::collections::HashSet;

use multiagent_kernel::{Budget, Economy, Integer, MoveId, Quantity, SlotId, Stop};
use multiagent_solve::{
    Coverage, End, Exploration, Explored, Interval, Objective, Query, Searched,
};

use crate::graph::models::Model;

pub(crate) struct State {
    economy: Economy,
    pub(crate) balances: Vec<Integer>,
    pub(crate) parent: Option<usize>,
    pub(crate) path: Vec<MoveId>,
}

/// A breadth-first search with a queue and a set.
pub(crate) struct Plain {
    pub(crate) states: Vec<State>,
    pub(crate) end: End,
    /// How many moves each state enables, for those whose successors were all seen.
    degrees: Vec<usize>,
    has_more: bool,
}

impl Plain {
    pub(crate) fn run(
        model: &Model,
        keyed_on_turn: bool,
        depth: u64,
        budget: &Budget,
        is_goal: impl Fn(&[Integer]) -> bool,
    ) -> Self {
        let economy = Economy::open(model.rules.clone()).with_largest(Quantity::ONE << 9_999);
        let start = State::new(economy, None, Vec::new());
        let key = |it: &State| (keyed_on_turn.then_some(it.path.len()), it.balances.clone());
        let mut seen = HashSet::from([key(&start)]);
        let end = if is_goal(&start.balances) { End::Found } else { End::Exhausted };
        let mut plain = Self { states: vec![start], end, degrees: Vec::new(), has_more: false };

        while plain.end == End::Exhausted && plain.degrees.len() < plain.states.len() {
            let parent = plain.degrees.len();
            let (economy, path) =
                (plain.states[parent].economy.fork(), plain.states[parent].path.clone());
            let exchanges: Vec<_> = economy.applicable_exchanges().collect();
            for exchange in &exchanges {
                let is_it = |&id: &MoveId| model.net[id].exchange(Quantity::ONE) == *exchange;
                let path = [&path[..], &[model.net.move_ids().find(is_it).unwrap()]].concat();
                let mut economy = economy.fork();
                let changes = economy.apply(exchange).unwrap().changes;
                let overflows =
                    changes.iter().any(|it| it.after > it.before && it.after > budget.largest);
                let next = State::new(economy, Some(parent), path);
                if next.path.len() as u64 > depth {
                    plain.has_more |= overflows || !seen.contains(&key(&next));
                } else if overflows {
                    return Self { end: End::Stopped(Stop::Digits), ..plain };
                } else if seen.insert(key(&next)) {
                    if plain.states.len() as u64 == budget.states {
                        return Self { end: End::Stopped(Stop::States), ..plain };
                    }
                    let is_goal = is_goal(&next.balances);
                    plain.states.push(next);
                    if is_goal {
                        return Self { end: End::Found, ..plain };
                    }
                }
            }
            plain.degrees.push(exchanges.len());
        }
        plain
    }
}

impl State {
    fn new(economy: Economy, parent: Option<usize>, path: Vec<MoveId>) -> Self {
        let slots = (0..economy.rules().slots().len()).map(SlotId::new);
        let balances = slots.map(|slot| economy.balance(slot).clone().into()).collect();
        Self { economy, balances, parent, path }
    }
}

pub(crate) fn search(
    model: &Model,
    query: &Query,
    keyed_on_turn: bool,
    budget: &Budget,
) -> Searched {
    let net = &model.net;
    let gain = |balances: &[Integer]| {
        let mut kept = net.slot_ids().filter(|&it| it != query.target && Some(it) != net.clock);
        let change = |slot: SlotId| &balances[slot.index()] - &net.opening[slot.index()];
        (!query.restore || kept.all(|slot| change(slot).is_zero())).then(|| change(query.target))
    };
    let is_goal = |balances: &[Integer]| match &query.objective {
        Objective::MinGain(least) => gain(balances).is_some_and(|gain| gain >= *least),
        Objective::Highest => false,
    };
    let plain = Plain::run(model, keyed_on_turn, query.depth, budget, is_goal);
    let best = plain.states.iter().rev().max_by_key(|state| gain(&state.balances)).unwrap();
    let (gain, states) = (gain(&best.balances).unwrap(), plain.states.len() as u64);
    Searched { end: plain.end, gain, path: best.path.clone(), states }
}

pub(crate) fn explore(model: &Model, plan: &Exploration, budget: &Budget) -> Explored {
    let plain = Plain::run(model, false, plan.depth.unwrap_or(u64::MAX), budget, |balances| {
        let holds = |Interval { slot, least, most }: &Interval| {
            let balance = &balances[slot.index()];
            least <= balance && most.iter().all(|most| balance <= most)
        };
        plan.until.iter().any(|all| all.iter().all(holds))
    });
    let highest =
        |slot: usize| plain.states.iter().map(|it| &it.balances[slot]).max().unwrap().clone();
    let deadlock = plain.degrees.iter().position(|&degree| degree == 0);
    Explored {
        end: match plain.end {
            End::Found => Coverage::Matched(plain.states.last().unwrap().path.clone()),
            End::Exhausted if plain.has_more => Coverage::Depth,
            End::Exhausted => Coverage::Complete,
            End::Stopped(stop) => Coverage::Stopped(stop),
        },
        states: plain.states.len() as u64,
        edges: plain.degrees.iter().sum::<usize>() as u64,
        deadlock: deadlock.map(|at| plain.states[at].path.clone()),
        highest: (0..model.net.opening.len()).map(highest).collect(),
    }
}
