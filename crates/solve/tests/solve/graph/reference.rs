//! Cheapest paths by brute force: every state of the kernel's economy, and Bellman and Ford.

use std::collections::HashMap;

use multiagent_kernel::{Economy, Integer, Quantity, SlotId};
use multiagent_solve::{Interval, Path, Problem};

use crate::graph::models::Model;

/// An amount for each sum of a problem.
pub(crate) type Cost = Vec<Integer>;

pub(crate) struct Reference {
    counters: Vec<SlotId>,
    /// The balances of each state as it was first reached, and its firings from the opening one.
    states: Vec<(Vec<Integer>, usize)>,
    /// The start, the end and the resulting balances of each firing.
    edges: Vec<(usize, usize, Vec<Integer>)>,
}

impl Reference {
    /// The whole graph, unless it has more than some states. States that differ only in `counters`,
    /// which nothing may read, are the same.
    pub(crate) fn new(model: &Model, counters: &[SlotId], most: usize) -> Option<Self> {
        let key = |economy: &Economy| {
            let mut key = balances(economy);
            counters.iter().for_each(|slot| key[slot.index()] = Integer::ZERO);
            key
        };
        let mut economies = vec![Economy::open(model.rules.clone())];
        let mut seen = HashMap::from([(key(&economies[0]), 0)]);
        let (mut states, mut edges) = (vec![(balances(&economies[0]), 0)], Vec::new());
        let mut from = 0;
        while let Some(economy) = economies.get(from).map(Economy::fork) {
            for exchange in economy.applicable_exchanges() {
                let mut next = economy.fork();
                next.apply(&exchange).unwrap();
                let to = *seen.entry(key(&next)).or_insert(states.len());
                edges.push((from, to, balances(&next)));
                if to == states.len() {
                    states.push((balances(&next), states[from].1 + 1));
                    economies.push(next);
                }
            }
            if states.len() > most {
                return None;
            }
            from += 1;
        }
        Some(Self { counters: counters.to_vec(), states, edges })
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(crate) fn balances(&self, state: usize) -> &[Integer] {
        &self.states[state].0
    }

    pub(crate) fn is_counter(&self, slot: usize) -> bool {
        self.counters.contains(&SlotId::new(slot))
    }

    pub(crate) fn fewest_firings(&self, problem: &Problem) -> usize {
        self.states.iter().find(|state| lies_in(&state.0, &problem.goal)).unwrap().1
    }

    /// The costs to a goal that no other beats in every sum, in order.
    pub(crate) fn front(&self, problem: &Problem) -> Vec<Cost> {
        self.fronts(problem).swap_remove(0)
    }

    /// The least of the first cost from each state to a goal.
    pub(crate) fn distances(&self, problem: &Problem) -> Vec<Option<Integer>> {
        self.fronts(problem).iter().map(|front| Some(front.first()?[0].clone())).collect()
    }

    fn fronts(&self, problem: &Problem) -> Vec<Vec<Cost>> {
        let zero = vec![Integer::ZERO; problem.costs.len().max(1)];
        let at_goal = |state: &[Integer]| lies_in(state, &problem.goal).then(|| zero.clone());
        let mut fronts: Vec<Vec<_>> =
            self.states.iter().map(|it| Vec::from_iter(at_goal(&it.0))).collect();
        let is_within = |left: &Cost, right: &Cost| left.iter().zip(right).all(|(l, r)| l <= r);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (from, to, after) in self.edges.iter().rev() {
                let step = cost(problem, self.balances(*from), after, 1);
                for rest in fronts[*to].clone() {
                    let cost: Cost =
                        rest.iter().zip(&step).map(|(rest, step)| rest + step).collect();
                    if !fronts[*from].iter().any(|known| is_within(known, &cost)) {
                        fronts[*from].retain(|known| !is_within(&cost, known));
                        fronts[*from].push(cost);
                        has_changed = true;
                    }
                }
            }
        }
        fronts.iter_mut().for_each(|front| front.sort());
        fronts
    }
}

/// The cost and the firings of a path, which the kernel has to accept and to end at a goal.
pub(crate) fn replay(model: &Model, problem: &Problem, path: &Path) -> (Cost, usize) {
    let (mut economy, mut firings) = (Economy::open(model.rules.clone()), 0);
    for (id, times) in path {
        for _ in 0..usize::try_from(times).unwrap() {
            economy.apply(&model.net[*id].exchange(Quantity::ONE)).unwrap();
            firings += 1;
        }
    }
    let closing = balances(&economy);
    assert!(lies_in(&closing, &problem.goal));
    (cost(problem, &model.net.opening, &closing, firings), firings)
}

pub(crate) fn lies_in(balances: &[Integer], intervals: &[Interval]) -> bool {
    intervals.iter().all(|Interval { slot, least, most }| {
        *least <= balances[slot.index()] && most.iter().all(|most| balances[slot.index()] <= *most)
    })
}

fn cost(problem: &Problem, before: &[Integer], after: &[Integer], firings: usize) -> Cost {
    if problem.costs.is_empty() {
        return vec![firings.into()];
    }
    let added = |(slot, weight): &(SlotId, Integer)| {
        (&after[slot.index()] - &before[slot.index()]) * weight
    };
    problem.costs.iter().map(|sum| sum.iter().map(added).sum()).collect()
}

fn balances(economy: &Economy) -> Vec<Integer> {
    let slots = (0..economy.rules().slots().len()).map(SlotId::new);
    slots.map(|slot| economy.balance(slot).clone().into()).collect()
}
