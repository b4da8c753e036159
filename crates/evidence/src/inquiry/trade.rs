//! What each firing takes and gives, and which goods lead to which.

use multiagent_kernel::{
    Bounds, Draws, Formula, Integer, Move, MoveId, Net, Part, Ratio, Reading, Rules, SlotId,
};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use crate::{CheckedModel, Shape};

/// A certain move, or a firing with all of its outcomes.
#[derive(Debug)]
pub struct Trade {
    /// Its first move.
    pub(super) id: MoveId,
    /// Whether it is income from outside: it is marked so, or is the clock's.
    pub(super) intended: bool,
    /// Whether the clock fires it and it is not marked, so that it is income only by what it takes.
    pub(super) is_scheduled: bool,
    /// Whether it takes time.
    pub(super) is_timed: bool,
    /// Whether it is a ray that no pass can use without a limit.
    pub(super) is_rationed: bool,
    /// The slots that it may lower, and those that it consumes or keeps and gives more of.
    pub takes: Vec<SlotId>,
    /// The slots that it may raise.
    pub gives: Vec<SlotId>,
    /// Whether it takes all of a good and gives a fixed amount of it, as a new start does.
    pub(super) resets: bool,
}

impl Trade {
    pub(super) fn all(model: &CheckedModel, net: &Net) -> Vec<Self> {
        let firsts = net
            .move_ids()
            .filter(|&id| !net.draw(id).is_empty() && model.shape(id) != Shape::Pledge);
        firsts.map(|id| Self::new(model, id, net.draw(id))).collect()
    }

    fn new(model: &CheckedModel, id: MoveId, draw: &[Move]) -> Self {
        let (rules, first) = (model.rules(), &draw[0]);
        let intended = model.is_intended(first.rate);
        let mut takes = Vec::new();
        let mut gives = Vec::new();
        for term in Draws(draw).terms().filter(|term| rules.is_declared(term.slot)) {
            let rises = term.delta > Integer::ZERO;
            let feeds = rises && !term.least.is_zero() && is_input(rules, first, term.slot);
            takes.extend((feeds || term.delta < Integer::ZERO).then_some(term.slot));
            gives.extend(rises.then_some(term.slot));
        }
        if let Some([taken, given]) = model.piece(id).and_then(|piece| piece.goods.as_deref()) {
            takes.extend(taken);
            gives.extend(given);
        }
        for slots in [&mut takes, &mut gives] {
            slots.sort_unstable();
            slots.dedup();
        }
        let mut exact = first.terms.iter().filter(|term| term.most.as_ref() == Some(&term.least));
        let has = |slots: &[SlotId], slot| slots.binary_search(slot).is_ok();
        let resets = exact.any(|term| has(&takes, &term.slot) && has(&gives, &term.slot));
        let law = &rules.rates()[first.rate.index()];
        let is_scheduled = law.period().is_some() && !model.rate(first.rate).intended;
        if is_scheduled {
            // What the clock only overwrites, as it does a day's energy, is no price of what it gives.
            let paying = paid_by(rules, first);
            let is_set = |slot| parts(rules, first).iter().any(|it| it.0 == Part::Set(slot));
            takes.retain(|slot| paying.contains(slot) || !is_set(*slot));
        }
        let is_timed = rules
            .time()
            .is_some_and(|clock| model.piece(id).is_some_and(|it| it.uses_time(first, clock.time)));
        let is_rationed = model.shape(id) == Shape::RationedRay;
        Self { id, intended, is_scheduled, is_timed, is_rationed, takes, gives, resets }
    }
}

/// Whether a firing consumes or keeps any of a slot.
fn is_input(rules: &Rules, firing: &Move, slot: SlotId) -> bool {
    let Ok(bound) = rules.bind(firing.rate, &firing.accounts) else { return false };
    let inputs = [Part::Consume(slot), Part::Keep(slot), Part::Set(slot)];
    bound.effect(slot).is_some_and(|effect| !(&effect.consume + &effect.keep).is_zero())
        || rules.formulas(&bound).parts.iter().any(|(part, _)| inputs.contains(part))
}

/// The formulas of a firing's amounts.
fn parts(rules: &Rules, firing: &Move) -> Vec<(Part<SlotId>, Formula<Reading>)> {
    let law = &rules.rates()[firing.rate.index()];
    let bound =
        law.has_formulas().then(|| rules.bind(firing.rate, &firing.accounts).ok()).flatten();
    bound.map(|bound| rules.formulas(&bound).parts).unwrap_or_default()
}

/// The slots whose balances say how much a firing gives.
pub(super) fn paid_by(rules: &Rules, firing: &Move) -> Vec<SlotId> {
    let parts = parts(rules, firing);
    let gifts = parts
        .iter()
        .filter(|(part, _)| matches!(part, Part::Produce(_) | Part::Prize(..) | Part::Set(_)));
    // A gift that only fills what room there is does not grow with the balance.
    let rising = gifts.flat_map(|(_, formula)| {
        formula.variables().filter_map(move |it| {
            Some((formula, if let Reading::Balance(slot) = it { *slot } else { return None }))
        })
    });
    let grows = |(formula, slot): &(&Formula<Reading>, SlotId)| {
        let most = |held: Bounds| {
            formula
                .bounds(&|it| {
                    if *it == Reading::Balance(*slot) {
                        held.clone()
                    } else {
                        Bounds::new(0, None::<Ratio>)
                    }
                })
                .high
        };
        let when_empty = most(Bounds::exactly(Ratio::ZERO));
        when_empty.is_none() || when_empty != most(Bounds::new(0, None::<Ratio>))
    };
    rising.filter(grows).map(|(_, slot)| slot).collect()
}

/// The slots that some sources lead to, those included. `fires` is asked whenever a trade has one
/// more of its inputs among them.
pub fn downstream(
    trades: &[Trade],
    slots: usize,
    sources: impl IntoIterator<Item = SlotId>,
    fires: impl Fn(&Trade, &[bool]) -> bool,
) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; slots], Vec::from_iter(sources));
    if pending.is_empty() {
        return reached;
    }
    let mut takers = vec![Vec::new(); slots];
    for trade in trades {
        trade.takes.iter().for_each(|slot| takers[slot.index()].push(trade));
    }
    while let Some(slot) = pending.pop() {
        if !std::mem::replace(&mut reached[slot.index()], true) {
            let fired = takers[slot.index()].iter().filter(|trade| fires(trade, &reached));
            pending.extend(fired.flat_map(|trade| &trade.gives));
        }
    }
    reached
}

/// The circles of goods, in which each can be turned into each other.
#[derive(Debug)]
pub struct Circles(Vec<Option<usize>>);

impl Circles {
    /// Each link leads from what it takes to what it gives. No circle passes a `barred` slot.
    pub fn new<'a>(
        slots: usize,
        links: impl Iterator<Item = (&'a [SlotId], &'a [SlotId])>,
        barred: impl Fn(SlotId) -> bool,
    ) -> Self {
        let mut graph = DiGraph::<(), ()>::default();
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

    /// Whether a slot is in any circle.
    pub fn has(&self, slot: SlotId) -> bool {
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
