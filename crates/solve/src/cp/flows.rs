//! One-token flows: the [groups](crate::tokens) of a task, as graphs that the token moves through.
//!
//! The token's way through such a group is a path, which says far more than the state equation
//! does row by row.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Phase, Stop};

use super::task::{Task, ZERO};
use crate::{
    engine::Meter,
    tokens::{self, Group, Seeds},
};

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
    // Flows are traced back from the latest slots that are filled and are of some use.
    let mut seeds = task.slots_by_descent();
    seeds.reverse();
    seeds.retain(|&slot| {
        let has = |up| task.shifters(slot, up).next().is_some();
        has(true) && (has(false) || task.goal[slot].least > *ZERO)
    });
    let meter = &mut Meter::during(Phase::Ceilings, budget);
    let (mut flows, mut is_covered) = (Vec::new(), vec![false; task.users.len()]);
    for group in tokens::groups(task.net, &task.ids, &[], Seeds::Slots(&seeds), meter)? {
        budget.check(Phase::Ceilings, 0)?;
        let new = group.slots.iter().filter(|&&it| !std::mem::replace(&mut is_covered[it], true));
        let is_new = 2 * new.count() > group.slots.len();
        flows.push(Flow::new(task, group, is_new));
    }
    Ok(flows)
}

impl Flow {
    fn new(task: &Task, Group { slots, dead }: Group, is_new: bool) -> Self {
        // For each move that takes the token, or that gives it, the place where it does.
        let [takes, gives] = [false, true].map(|up| {
            let at_place = |(place, &slot)| task.shifters(slot, up).map(move |(at, _)| (at, place));
            slots.iter().enumerate().flat_map(at_place).collect::<BTreeMap<_, _>>()
        });
        let live = takes.into_iter().filter(|(mover, _)| dead.binary_search(mover).is_err());
        let mut edges: Vec<_> = live
            .map(|(mover, tail)| Edge { mover, tail, head: gives.get(&mover).copied() })
            .collect();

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
