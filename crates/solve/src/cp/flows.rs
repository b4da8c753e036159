//! One-token flows: sets of slots that open with one unit between them, and that no move adds to.
//!
//! The token's way through such a set is a path, which says far more than the state equation
//! does row by row. Which sets are found is a matter of luck; that each is a flow is not.

use std::collections::{BTreeMap, BinaryHeap};

use multiagent_kernel::{Budget, Integer, Phase, Stop, Term};

use super::task::{Task, ZERO};
use crate::lp::Effort;

/// A move that takes the token from a slot, and may put it in another. Both are places in
/// [`Flow::slots`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) mover: usize,
    pub(super) tail: usize,
    pub(super) head: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Flow {
    /// The first `acyclic` of these hold the token once at most, and in this order.
    pub(super) slots: Vec<usize>,
    pub(super) acyclic: usize,
    /// In the order of their tails.
    pub(super) edges: Vec<Edge>,
    /// The moves that would need two tokens.
    pub(super) dead: Vec<usize>,
    /// Whether most of its slots are in no flow that was found before it.
    pub(super) is_new: bool,
}

pub(super) fn find(task: &Task, budget: &Budget) -> Result<Vec<Flow>, Stop> {
    let order = task.slots_by_descent();
    let mut rank = vec![0; order.len()];
    order.iter().enumerate().for_each(|(at, &slot)| rank[slot] = at);
    let mut set = Set {
        task,
        rank,
        leads_on: task.helpful(false),
        covered: vec![false; order.len()],
        holds: vec![false; order.len()],
        slots: Vec::new(),
        tokens: Integer::ZERO,
        gain: vec![Integer::ZERO; task.moves.len()],
        feeds: vec![false; task.moves.len()],
        effort: Effort(1_000_000 + 40 * task.size() as u64),
    };
    let mut flows = Vec::new();
    for &seed in order.iter().rev() {
        let has = |up| task.shifters(seed, up).next().is_some();
        if set.covered[seed] || !has(true) || !(has(false) || task.goal[seed].least > *ZERO) {
            continue;
        }
        budget.check(Phase::Ceilings, 0)?;
        if set.close(seed) {
            set.extend();
            let new = set.slots.iter().filter(|&&slot| !set.covered[slot]).count();
            set.slots.iter().for_each(|&slot| set.covered[slot] = true);
            flows.push(Flow::new(task, &set.slots, 2 * new > set.slots.len()));
        }
        set.clear();
        if !set.effort.spend(1) {
            break;
        }
    }
    Ok(flows)
}

/// A set of slots on its way to being a flow.
struct Set<'a> {
    task: &'a Task<'a>,
    rank: Vec<usize>,
    /// Whether each move makes something that leads to the goal.
    leads_on: Vec<bool>,
    covered: Vec<bool>,
    holds: Vec<bool>,
    slots: Vec<usize>,
    tokens: Integer,
    /// What each move adds to the set in all, and whether it raises any slot of it.
    gain: Vec<Integer>,
    feeds: Vec<bool>,
    effort: Effort,
}

impl Set<'_> {
    fn add(&mut self, slot: usize) {
        self.holds[slot] = true;
        self.slots.push(slot);
        self.tokens += &self.task.net.opening[slot];
        self.effort.spend(self.task.users[slot].len());
        for &(at, term) in &self.task.users[slot] {
            self.gain[at] += &term.delta;
            self.feeds[at] |= term.delta > *ZERO;
        }
    }

    fn clear(&mut self) {
        self.tokens = Integer::ZERO;
        for slot in self.slots.drain(..) {
            self.holds[slot] = false;
            for &(at, _) in &self.task.users[slot] {
                (self.gain[at], self.feeds[at]) = (Integer::ZERO, false);
            }
        }
    }

    /// Adds an input of each move that adds to the set, until none does. Moves that leave no
    /// choice go first, and then the latest.
    fn close(&mut self, seed: usize) -> bool {
        let task = self.task;
        let (mut pending, mut next) = (BinaryHeap::new(), Some(seed));
        loop {
            if let Some(slot) = next.take() {
                self.add(slot);
                let rank = self.rank[slot];
                pending.extend(task.shifters(slot, true).map(|(at, _)| (true, rank, at)));
            }
            let Some((is_fresh, rank, at)) = pending.pop() else {
                return self.tokens == Integer::ONE;
            };
            if self.gain[at] <= *ZERO {
                continue;
            }
            let inputs = task.moves[at].iter().filter(|term| term.delta < *ZERO);
            let mut inputs: Vec<_> = (inputs.map(|term| term.slot.index()))
                .filter(|&it| {
                    !self.holds[it] && &self.tokens + &task.net.opening[it] <= Integer::ONE
                })
                .collect();
            if inputs.is_empty() || !self.effort.spend(task.moves[at].len()) {
                return false;
            }
            pending.push((false, rank, at));
            if !is_fresh || inputs.len() == 1 {
                inputs.sort_by_key(|&it| {
                    (&task.net.opening[it], self.covered[it], task.users[it].len())
                });
                next = self.tightest(&inputs);
            }
        }
    }

    /// The first slot of those with the fewest ways out that do not lead into the set.
    fn tightest(&self, slots: &[usize]) -> Option<usize> {
        let (mut best, mut fewest) = (None, usize::MAX);
        for &slot in slots {
            let leaks = self
                .task
                .shifters(slot, false)
                .filter(|(at, _)| self.leads_on[*at] && !self.feeds[*at]);
            let leaks = leaks.take(fewest).count();
            if leaks < fewest {
                (best, fewest) = (Some(slot), leaks);
            }
        }
        best
    }

    /// Adds the slots that only the token can fill.
    fn extend(&mut self) {
        let task = self.task;
        let mut done = 0;
        while let Some(&slot) = self.slots.get(done) {
            done += 1;
            for (at, _) in task.shifters(slot, false) {
                for made in task.moves[at].iter().filter(|term| term.delta > *ZERO) {
                    let made = made.slot.index();
                    let pays = |(at, term): (usize, &Term)| &self.gain[at] + &term.delta <= *ZERO;
                    let is_empty = !self.holds[made] && task.net.opening[made] == *ZERO;
                    if is_empty && self.gain[at] < *ZERO && task.shifters(made, true).all(pays) {
                        self.add(made);
                    }
                }
            }
        }
    }
}

impl Flow {
    fn new(task: &Task, slots: &[usize], is_new: bool) -> Self {
        // What each move needs of the set, and where it takes the token from and to.
        let mut uses = BTreeMap::<usize, (Integer, Option<usize>, Option<usize>)>::new();
        for (place, &slot) in slots.iter().enumerate() {
            for &(at, term) in &task.users[slot] {
                let (need, tail, head) = uses.entry(at).or_default();
                *need += &term.least;
                if term.delta != *ZERO {
                    *(if term.delta < *ZERO { tail } else { head }) = Some(place);
                }
            }
        }
        let (mut edges, mut dead) = (Vec::new(), Vec::new());
        for (mover, (need, tail, head)) in uses {
            if need > Integer::ONE {
                dead.push(mover);
            } else if let Some(tail) = tail {
                edges.push(Edge { mover, tail, head });
            }
        }

        let (mut heads, mut entries) = (vec![Vec::new(); slots.len()], vec![0; slots.len()]);
        for edge in &edges {
            heads[edge.tail].extend(edge.head);
            edge.head.into_iter().for_each(|head| entries[head] += 1);
        }
        let mut order: Vec<_> = (0..slots.len()).filter(|&place| entries[place] == 0).collect();
        let mut acyclic = 0;
        while let Some(&place) = order.get(acyclic) {
            acyclic += 1;
            for &head in &heads[place] {
                entries[head] -= 1;
                order.extend((entries[head] == 0).then_some(head));
            }
        }
        order.extend((0..slots.len()).filter(|&place| entries[place] > 0));

        let mut rank = vec![0; slots.len()];
        order.iter().enumerate().for_each(|(at, &place)| rank[place] = at);
        for edge in &mut edges {
            (edge.tail, edge.head) = (rank[edge.tail], edge.head.map(|head| rank[head]));
        }
        edges.sort_by_key(|edge| edge.tail);
        Self {
            slots: order.iter().map(|&place| slots[place]).collect(),
            acyclic,
            edges,
            dead,
            is_new,
        }
    }

    /// Sets of moves of which one fires at most: for each slot, those that take the token from it
    /// or past it. It is empty if they would name more than `limit` moves in all.
    pub(super) fn crossings(&self, limit: usize) -> Vec<Vec<usize>> {
        let span = |edge: &Edge| edge.tail..edge.head.unwrap_or(usize::MAX).min(self.acyclic);
        if self.edges.iter().map(|edge| span(edge).len()).sum::<usize>() > limit {
            return Vec::new();
        }
        let mut crossings = vec![Vec::new(); self.acyclic];
        for edge in &self.edges {
            span(edge).for_each(|place| crossings[place].push(edge.mover));
        }
        crossings
    }
}
