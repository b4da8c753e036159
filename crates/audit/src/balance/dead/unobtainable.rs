//! What no play from the start can get, and why.
//!
//! A firing is possible once each slot that it needs opens with enough, or is raised by a possible
//! firing. What is left over is then handed to the player, upstream first. Whatever has to be handed
//! over is a root cause, and whatever follows from that is lost with it.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{RateId, SlotId};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::FxHashMap;

use super::firings::Game;

/// The most root causes that one loss is listed under, which keeps the lists in proportion to the model.
const CAUSES: usize = 8;
/// The most members of a circle that each of them names.
const NEIGHBOURS: usize = 8;

/// A good that cannot be had, and not for want of another such good.
#[derive(Clone, Debug)]
pub struct Unobtainable {
    /// The good.
    pub slot: SlotId,
    /// Why.
    pub gap: Gap,
    /// The first rate that needs it.
    pub needed_by: Option<RateId>,
    /// The goods that cannot be had for want of it.
    pub lost_goods: BTreeSet<SlotId>,
    /// The rates that never fire for want of it.
    pub lost_rates: BTreeSet<RateId>,
}

/// Why a good cannot be had.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No rate gives it.
    NoSource,
    /// It is made only from itself, by way of these goods among others.
    Circle(Vec<SlotId>),
    /// Each rate that gives it, such as this one, needs more of something than there ever is.
    Stuck(RateId),
}

/// What has become possible so far.
struct Reach<'a> {
    game: &'a Game<'a>,
    /// By slot, the firings that wait for it, and those that may raise it.
    waiting: Vec<Vec<usize>>,
    givers: Vec<Vec<usize>>,
    /// By slot, once it can be raised, the root causes that this rests on.
    raised: Vec<Option<Vec<SlotId>>>,
    /// By firing, how many of its needs are not met.
    unmet: Vec<usize>,
    /// By firing, the root causes that it rests on.
    causes: Vec<Vec<SlotId>>,
}

/// The root causes in slot order, and for each firing whether it is possible.
pub(super) fn find(game: &Game) -> (Vec<Unobtainable>, Vec<bool>) {
    let mut reach = Reach::from_the_start(game);
    let can_fire: Vec<_> = reach.unmet.iter().map(|&unmet| unmet == 0).collect();
    let is_missing = |slot: SlotId| {
        game.good(slot).is_listed && game.opening(slot).is_zero() && !reach.has(slot)
    };
    let is_missing: Vec<_> = game.model.rules().slot_ids().map(is_missing).collect();

    let mut roots = BTreeMap::new();
    let mut pending = reach.circles(&Vec::from_iter(game.model.rules().declared_slots()));
    while let Some(circle) = pending.pop() {
        if circle.iter().any(|&slot| reach.has(slot)) {
            pending.extend(reach.circles(&circle));
            continue;
        }
        let named: Vec<_> = circle.into_iter().filter(|slot| is_missing[slot.index()]).collect();
        roots.extend(named.iter().map(|&slot| (slot, reach.root(slot, &named))));
        reach.spread(named.iter().map(|&slot| (slot, vec![slot])).collect());
    }

    let possible = game.firings.iter().zip(&can_fire).filter(|(_, can_fire)| **can_fire);
    let possible: BTreeSet<_> = possible.map(|(firing, _)| firing.rate).collect();
    for (firing, causes) in game.firings.iter().zip(&reach.causes) {
        for cause in causes {
            let given = firing.gives.iter().map(|lot| lot.0);
            let lost: Vec<_> = given
                .filter(|slot| is_missing[slot.index()] && !roots.contains_key(slot))
                .collect();
            let root = roots.get_mut(cause).expect("only a root is a cause");
            root.lost_goods.extend(lost);
            root.lost_rates.extend(Some(firing.rate).filter(|rate| !possible.contains(rate)));
        }
    }
    (roots.into_values().collect(), can_fire)
}

impl<'a> Reach<'a> {
    fn from_the_start(game: &'a Game) -> Self {
        let slots = game.goods.len();
        let mut reach = Self {
            game,
            waiting: vec![Vec::new(); slots],
            givers: vec![Vec::new(); slots],
            raised: vec![None; slots],
            unmet: vec![0; game.firings.len()],
            causes: vec![Vec::new(); game.firings.len()],
        };
        let mut at_hand = game.target.clone();
        for (at, firing) in game.firings.iter().enumerate() {
            for (slot, least) in firing.needs.iter().filter(|need| need.1 > *game.opening(need.0)) {
                reach.unmet[at] += 1;
                if game.model.rules().slot(*slot).cap.as_ref().is_none_or(|cap| cap >= least) {
                    reach.waiting[slot.index()].push(at);
                }
            }
            firing.gives.iter().for_each(|lot| reach.givers[lot.0.index()].push(at));
            at_hand.extend(firing.gives.iter().filter(|_| reach.unmet[at] == 0));
        }
        reach.spread(at_hand.into_iter().map(|lot| (lot.0, Vec::new())).collect());
        reach
    }

    fn has(&self, slot: SlotId) -> bool {
        self.raised[slot.index()].is_some()
    }

    /// Lets some slots be raised, each with its root causes, and all that follows from them.
    fn spread(&mut self, mut pending: Vec<(SlotId, Vec<SlotId>)>) {
        while let Some((slot, causes)) = pending.pop() {
            if self.has(slot) {
                continue;
            }
            for &at in &self.waiting[slot.index()] {
                let all = &mut self.causes[at];
                for cause in &causes {
                    if all.len() < CAUSES && !all.contains(cause) {
                        all.push(*cause);
                    }
                }
                self.unmet[at] -= 1;
                let gives = self.game.firings[at].gives.iter().filter(|_| self.unmet[at] == 0);
                pending.extend(gives.map(|lot| (lot.0, all.clone())));
            }
            self.raised[slot.index()] = Some(causes);
        }
    }

    /// Those of some slots that cannot be raised yet, in circles. Each comes before any that leads to it.
    fn circles(&self, slots: &[SlotId]) -> Vec<Vec<SlotId>> {
        let mut graph = DiGraph::<Option<SlotId>, ()>::default();
        let (slots, mut links) = (slots.iter().filter(|it| !self.has(**it)), FxHashMap::default());
        for &slot in slots {
            let node = graph.add_node(Some(slot));
            for (firings, is_needed) in [(&self.waiting, true), (&self.givers, false)] {
                for &at in &firings[slot.index()] {
                    let link = *links.entry(at).or_insert_with(|| graph.add_node(None));
                    let (from, to) = if is_needed { (node, link) } else { (link, node) };
                    graph.add_edge(from, to, ());
                }
            }
        }
        let circles = kosaraju_scc(&graph).into_iter();
        let circles =
            circles.map(|nodes| Vec::from_iter(nodes.into_iter().filter_map(|it| graph[it])));
        circles.filter(|circle| !circle.is_empty()).collect()
    }

    fn root(&self, slot: SlotId, circle: &[SlotId]) -> Unobtainable {
        let firing = |at: &usize| &self.game.firings[*at];
        let mut givers = self.givers[slot.index()].iter().map(firing);
        let others: Vec<_> =
            circle.iter().copied().filter(|it| *it != slot).take(NEIGHBOURS).collect();
        let gap = match givers.clone().next() {
            None => Gap::NoSource,
            Some(_) if !others.is_empty() => Gap::Circle(others),
            Some(_) if givers.all(|it| it.needs.iter().any(|need| need.0 == slot)) => {
                Gap::Circle(others)
            }
            Some(giver) => Gap::Stuck(giver.rate),
        };
        let needed_by = self.waiting[slot.index()].first().map(|at| firing(at).rate);
        let (lost_goods, lost_rates) = Default::default();
        Unobtainable { slot, gap, needed_by, lost_goods, lost_rates }
    }
}
