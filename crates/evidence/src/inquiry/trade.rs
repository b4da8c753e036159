//! What each firing takes and gives, and which goods lead to which.

use std::collections::BTreeSet;

use multiagent_kernel::{Integer, Move, MoveId, Net, SlotId};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use crate::Model;

/// A certain move, or a whole draw.
#[derive(Debug)]
pub(super) struct Trade {
    /// Its first move.
    pub(super) id: MoveId,
    pub(super) intended: bool,
    /// The slots that it consumes from, unless it always puts back just as much.
    pub(super) takes: Vec<SlotId>,
    /// The slots that it may raise.
    pub(super) gives: Vec<SlotId>,
    /// Whether it takes all of a good and gives a fixed amount of it, as a new start does.
    pub(super) resets: bool,
}

impl Trade {
    pub(super) fn all(model: &Model, net: &Net) -> Vec<Self> {
        let firsts = net.move_ids().filter(|&id| !net.draw(id).is_empty());
        firsts.map(|id| Self::new(model, id, net.draw(id))).collect()
    }

    fn new(model: &Model, id: MoveId, draw: &[Move]) -> Self {
        let (rules, first) = (model.rules(), &draw[0]);
        let intended = model.rate(first.rate).intended;
        let mut trade = Self { id, intended, takes: vec![], gives: vec![], resets: false };
        let consumes = |slot| {
            let bound = rules.bind(first.rate, &first.accounts);
            bound
                .iter()
                .flat_map(|it| &it.effects)
                .any(|it| it.slot == slot && !it.consume.is_zero())
        };
        for (at, term) in first.terms.iter().enumerate().filter(|it| rules.is_declared(it.1.slot)) {
            let deltas = draw.iter().map(|outcome| &outcome.terms[at].delta);
            let rises = deltas.clone().any(|delta| *delta > Integer::ZERO);
            let falls = deltas.clone().any(|delta| *delta < Integer::ZERO);
            if falls || rises && !term.least.is_zero() && consumes(term.slot) {
                trade.takes.push(term.slot);
                trade.resets |= rises && term.most.as_ref() == Some(&term.least);
            }
            trade.gives.extend(rises.then_some(term.slot));
        }
        trade
    }
}

/// The slots that some money can buy, that money included. A recipe counts once any of its inputs
/// can be bought, and an intended rate only once they all can.
pub(super) fn bought(trades: &[Trade], slots: usize, money: &BTreeSet<SlotId>) -> Vec<bool> {
    let mut takers = vec![Vec::new(); slots];
    for (at, trade) in trades.iter().enumerate() {
        trade.takes.iter().for_each(|slot| takers[slot.index()].push(at));
    }
    let wanted = |trade: &Trade| if trade.intended { trade.takes.len() } else { 1 };
    let mut missing: Vec<_> = trades.iter().map(wanted).collect();
    let (mut bought, mut pending) = (vec![false; slots], Vec::from_iter(money.iter().copied()));
    while let Some(slot) = pending.pop() {
        if !std::mem::replace(&mut bought[slot.index()], true) {
            for &at in &takers[slot.index()] {
                if missing[at] == 1 {
                    pending.extend(&trades[at].gives);
                }
                missing[at] = missing[at].saturating_sub(1);
            }
        }
    }
    bought
}

/// The circles of goods, in which each can be turned into each other.
#[derive(Debug)]
pub(super) struct Circles(Vec<Option<usize>>);

impl Circles {
    /// Each link leads from what it takes to what it gives. No circle passes a `barred` slot.
    pub(super) fn new<'a>(
        slots: usize,
        links: impl Iterator<Item = (&'a [SlotId], &'a [SlotId])>,
        barred: impl Fn(SlotId) -> bool,
    ) -> Self {
        let mut graph = DiGraph::<(), (), usize>::default();
        let nodes: Vec<_> = (0..slots).map(|_| graph.add_node(())).collect();
        for (takes, gives) in links {
            let link = graph.add_node(());
            let taken = takes.iter().filter(|&&slot| !barred(slot));
            graph.extend_with_edges(taken.map(|slot| (nodes[slot.index()], link)));
            graph.extend_with_edges(gives.iter().map(|slot| (link, nodes[slot.index()])));
        }
        let mut circles = vec![None; slots];
        for (number, members) in kosaraju_scc(&graph).iter().enumerate().filter(|it| it.1.len() > 1)
        {
            let members = members.iter().filter(|node| node.index() < slots);
            members.for_each(|node| circles[node.index()] = Some(number));
        }
        Self(circles)
    }

    pub(super) fn has(&self, slot: SlotId) -> bool {
        self.0[slot.index()].is_some()
    }

    pub(super) fn join(&self, one: SlotId, other: SlotId) -> bool {
        one == other || self.has(one) && self.0[one.index()] == self.0[other.index()]
    }

    /// Whether a trade gives some good of a slot's circle, and takes none.
    pub(super) fn is_fed_by(&self, slot: SlotId, trade: &Trade) -> bool {
        let within = |slots: &[SlotId]| slots.iter().any(|&other| self.join(slot, other));
        within(&trade.gives) && !within(&trade.takes)
    }
}
