//! Cheapest paths on the kernel. With no net to derive an estimate from, A* is Dijkstra's search.
//!
//! As on a net, a slot of a cost that only rises is charged firing by firing, and one that can fall
//! is charged at the goal. The turns are no part of a state, and nor is a slot that nothing reads.

use std::sync::Arc;

use multiagent_kernel::{
    Budget, Economy, Integer, MoveId, Part, Phase, Quantity, Reading, Rules, SlotId, Stop,
};
use rustc_hash::FxHashMap;

use super::{Bfs, WithMoves, halt_if, space::Space};
use crate::{
    EstimateCheck, Interval, Planned, Problem, StateId, Strategy,
    bfs::Key,
    engine::{Meter, Successors},
    plan::{Findings, Ground, Memory, Price, best_first},
};

/// A generous guess at what a priced move takes, and each amount of its price.
const PRICED_BYTES: usize = 256;
const AMOUNT_BYTES: usize = 192;

/// As [`crate::plan`] does on a net. Every time from the horizon on counts as one.
pub fn plan(
    rules: &Arc<Rules>,
    problem: &Problem,
    horizon: &Quantity,
    (strategy, pareto): (Strategy, bool),
    budget: &Budget,
) -> WithMoves<Planned> {
    // The roles are bound only once it is known that they can be.
    multiagent_kernel::Folding::new(rules)?;
    let (is_read, falls) = survey(rules, &problem.goal);
    let ignored: Vec<_> = rules.slot_ids().filter(|slot| !is_read[slot.index()]).collect();
    let space = Space::open(rules, &ignored, Some(horizon), budget)?;
    let turns = rules.clock().map(|it| u64::try_from(&rules.slot(it).opening).unwrap_or(u64::MAX));
    let is_by_steps = problem.costs.is_empty() || strategy == Strategy::Bfs && !pareto;
    let (findings, space, is_cheapest) = if is_by_steps {
        let mut bfs = Bfs::over(space);
        let run = bfs.run(Key::Balances, turns.unwrap_or(u64::MAX), |_, economy| {
            halt_if(is_goal(problem, economy))
        });
        let findings = Findings::of_first(run, bfs.expanded as u64, |id| bfs.space.path(id));
        (findings, bfs.space, problem.costs.is_empty())
    } else {
        let is_time = |it: &&Interval| rules.time().is_some_and(|clock| clock.time == it.slot);
        let deadlines = problem.goal.iter().filter(is_time);
        let mut priced = Priced {
            deadlines: deadlines
                .map(|it| Interval { least: Integer::ZERO, ..it.clone() })
                .collect(),
            floor: vec![Integer::ZERO; problem.costs.len()],
            meter: Meter::during(Phase::States, budget),
            ids: FxHashMap::default(),
            moves: Vec::new(),
            prices: Vec::new(),
            space,
            problem,
            falls,
            turns,
        };
        let mut findings = best_first::search(&mut priced, pareto);
        let ids = findings.front.iter_mut().flat_map(|found| &mut found.moves);
        ids.for_each(|id| *id = priced.moves[id.index()]);
        (findings, priced.space, true)
    };
    let (states, estimate) = (space.len() as u64, EstimateCheck::Unused);
    Ok((findings.into_planned(states, is_cheapest, estimate), space.into_moves()))
}

/// For each slot, whether it can change what happens next, and whether a firing can lower it.
fn survey(rules: &Rules, goal: &[Interval]) -> (Vec<bool>, Vec<bool>) {
    let mut is_read: Vec<_> = rules.slots().iter().map(|slot| slot.cap.is_some()).collect();
    let mut falls = vec![false; is_read.len()];
    for bound in rules.rate_ids().flat_map(|rate| rules.bindings(rate)) {
        let formulas = rules.formulas(&bound);
        for effect in &bound.effects {
            let needed = &effect.consume + &effect.keep;
            is_read[effect.slot.index()] |= !needed.is_zero() || !effect.guards.is_empty();
            let is_late = rules.slot(effect.slot).coming.is_some() && !effect.consume.is_zero();
            falls[effect.slot.index()] |= effect.consume > effect.produce || is_late;
        }
        for reading in formulas.readings() {
            if let Reading::Balance(slot) = reading {
                is_read[slot.index()] = true;
            }
        }
        for (part, _) in &formulas.parts {
            if let Part::Consume(slot) | Part::Set(slot) | Part::Keep(slot) = part {
                is_read[slot.index()] = true;
                falls[slot.index()] |= !matches!(part, Part::Keep(_));
            }
        }
    }
    goal.iter().for_each(|interval| is_read[interval.slot.index()] = true);
    for slot in rules.slot_ids().filter(|&slot| !rules.is_declared(slot)) {
        is_read[slot.index()] = rules.clock() != Some(slot);
    }
    (is_read, falls)
}

fn holds(interval: &Interval, economy: &Economy) -> bool {
    interval.admits(&economy.balance(interval.slot).clone().into())
}

fn is_goal(problem: &Problem, economy: &Economy) -> bool {
    problem.goal.iter().all(|interval| holds(interval, economy))
}

/// A space in which a move of the search is a firing at one price, since that may follow the state.
struct Priced<'a> {
    space: Space<'a>,
    problem: &'a Problem,
    falls: Vec<bool>,
    /// The times at which the goal can still come to hold.
    deadlines: Vec<Interval>,
    turns: Option<u64>,
    floor: Vec<Integer>,
    meter: Meter<'a>,
    ids: FxHashMap<(MoveId, Vec<Integer>), MoveId>,
    /// The move of the space for each, and its price.
    moves: Vec<MoveId>,
    prices: Vec<Price>,
}

impl Memory for Priced<'_> {
    fn lend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.space.store.spend(bytes)
    }

    fn reclaim(&mut self, bytes: usize) {
        self.space.store.spare += bytes;
    }
}

impl Ground for Priced<'_> {
    fn sums(&self) -> usize {
        self.floor.len()
    }

    fn floor(&self) -> &[Integer] {
        &self.floor
    }

    fn turns(&self) -> Option<u64> {
        self.turns
    }

    fn tick(&mut self, work: usize) -> Result<(), Stop> {
        self.meter.states = self.space.len() as u64;
        self.meter.tick(work)
    }

    fn expand(&mut self, from: StateId, next: &mut Successors) -> Result<(), Stop> {
        next.list.clear();
        self.space.expand(from, |store, edge| {
            if !self.deadlines.iter().all(|deadline| holds(deadline, edge.after)) {
                return Ok(());
            }
            let charge = |sum: &Vec<(SlotId, Integer)>| {
                let rising = sum.iter().filter(|(slot, _)| !self.falls[slot.index()]);
                let rise = |slot| edge.after.balance(slot) - edge.before.balance(slot);
                rising.map(|(slot, weight)| weight * rise(*slot)).sum()
            };
            let charged: Vec<Integer> = self.problem.costs.iter().map(charge).collect();
            let ((to, _), step) = (store.reach(&edge)?, store.move_id(edge.steps)?);
            let new = MoveId::new(self.moves.len());
            let id = *self.ids.entry((step, charged.clone())).or_insert(new);
            if id == new {
                self.moves.push(step);
                self.prices.push(Price { whole: charged.clone(), charged });
                store.spend(PRICED_BYTES + AMOUNT_BYTES * self.floor.len())?;
            }
            next.list.push((id, to));
            Ok(())
        })
    }

    fn prices(&self) -> &[Price] {
        &self.prices
    }

    fn class(&self, by: MoveId) -> usize {
        by.index()
    }

    fn is_goal(&self, id: StateId) -> bool {
        is_goal(self.problem, &self.space.economy(id))
    }

    fn level(&self, sum: usize, id: StateId) -> Integer {
        let (economy, goal) = (self.space.economy(id), &self.problem.goal);
        let above = |(slot, weight): &(SlotId, Integer)| {
            let least = goal.iter().filter(|it| it.slot == *slot).map(|it| &it.least).max();
            (economy.balance(*slot) - least.unwrap_or(&Integer::ZERO)) * weight
        };
        let terms = self.problem.costs[sum].iter();
        terms.filter(|(slot, _)| self.falls[slot.index()]).map(above).sum()
    }
}
