//! Dijkstra's search and A*, for one cost, several in order, or their Pareto front.
//!
//! The key of a label is its cost so far and what is estimated to come. A goal is noted as soon as
//! it is reached, and the search goes on while any key is better than the goals that it has.
//!
//! A limit on turns is first taken to be out of reach. Only if a path comes to it does the search
//! start again, and keep the dearer ways to a state that are shorter.

use multiagent_kernel::{Integer, MoveId, Stop};

use super::{
    Planner,
    labels::{Dominance, Label, Labels},
    vector::CostVector,
};
use crate::engine::{StateId, Successors};

/// A path to a goal, and what it was charged.
pub(super) struct Found {
    pub(super) cost: Vec<Integer>,
    pub(super) moves: Vec<MoveId>,
}

/// What a search comes to.
#[derive(Default)]
pub(super) struct Findings {
    /// The goals that no other beats, in the order of their costs.
    pub(super) front: Vec<Found>,
    pub(super) stop: Option<Stop>,
    pub(super) expanded: u64,
}

/// Why a pass ended with labels still to follow.
enum Break {
    /// A goal costs no more than is proved necessary.
    Floor,
    /// A cost outgrew its type.
    Overflow,
    /// A path took every turn.
    Turns,
    Stopped(Stop),
}

impl From<Stop> for Break {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub(super) fn search(planner: &mut Planner) -> Findings {
    let mut dominance = Dominance { pareto: planner.pareto, turns: false };
    let (mut findings, mut sums) = (Findings::default(), planner.costs.sums());
    loop {
        let end = match sums {
            1 => Pass::<[u64; 1]>::make(planner, dominance, &mut findings),
            2..=3 => Pass::<[u64; 3]>::make(planner, dominance, &mut findings),
            _ => Pass::<Vec<Integer>>::make(planner, dominance, &mut findings),
        };
        match end {
            Err(Break::Overflow) => sums = usize::MAX,
            Err(Break::Turns) => dominance.turns = true,
            Err(Break::Stopped(stop)) => return Findings { stop: Some(stop), ..findings },
            Err(Break::Floor) | Ok(()) => return findings,
        }
    }
}

struct Pass<'p, 'a, T> {
    planner: &'p mut Planner<'a>,
    dominance: Dominance,
    prices: Vec<T>,
    labels: Labels<T>,
    /// The goals that no other beats, with their labels.
    front: Vec<(T, u32)>,
    /// What has been done since the watch was last told.
    work: usize,
}

impl<'p, 'a, T: CostVector> Pass<'p, 'a, T> {
    /// Searches from the opening state, and adds what it finds to the findings.
    fn make(
        planner: &'p mut Planner<'a>,
        dominance: Dominance,
        findings: &mut Findings,
    ) -> Result<(), Break> {
        let prices = planner.costs.prices.iter().map(|price| T::of(&price.charged));
        let prices = prices.collect::<Option<_>>().ok_or(Break::Overflow)?;
        let (labels, sums) = (Labels::new(dominance), planner.costs.sums());
        let mut pass = Self { planner, dominance, prices, labels, front: Vec::new(), work: 0 };
        let end = pass.run(&mut findings.expanded);
        for (cost, at) in &pass.front {
            let cost = cost.amounts(sums);
            if !findings.front.iter().any(|found| dominance.prefers(&found.cost, &cost)) {
                findings.front.retain(|found| !dominance.prefers(&cost, &found.cost));
                findings.front.push(Found { cost, moves: pass.labels.path(*at) });
            }
        }
        findings.front.sort_by(|left, right| left.cost.cmp(&right.cost));
        pass.labels.close(&mut pass.planner.space);
        end
    }

    fn run(&mut self, expanded: &mut u64) -> Result<(), Break> {
        let zero = T::of(&vec![Integer::ZERO; self.planner.costs.sums()]).ok_or(Break::Overflow)?;
        self.offer(Label::start(zero))?;
        let mut next = Successors::default();
        while let Some((key, at, label)) = self.labels.pop() {
            self.planner.space.tick(std::mem::take(&mut self.work) + self.front.len())?;
            if self.is_pointless(&key) {
                if self.dominance.pareto {
                    continue;
                }
                break;
            }
            if Some(u64::from(label.turns)) == self.planner.encoding.turns {
                if self.dominance.turns {
                    continue;
                }
                return Err(Break::Turns);
            }
            *expanded += 1;
            let stored = self.planner.space.expand(label.state, &mut next);
            if let Ok(()) | Err(Stop::States) = stored {
                for &(by, state) in &next.list {
                    let price = &self.prices[self.planner.costs.class(by)];
                    let cost = label.cost.plus(price).ok_or(Break::Overflow)?;
                    let child = label.child(at, by, state, cost);
                    if !self.labels.is_beaten(&child, &mut self.work) {
                        self.offer(child)?;
                    }
                }
            }
            stored?;
        }
        Ok(())
    }

    /// Queues a label, unless it can lead to no goal that is wanted.
    fn offer(&mut self, label: Label<T>) -> Result<(), Break> {
        let (mut key, mut nearness) = (label.cost.clone(), 0);
        if self.planner.is_guided {
            self.planner.space.tick(self.planner.work_per_estimate)?;
            for sum in (0..self.planner.costs.sums()).rev() {
                let Some(ahead) = self.planner.ahead(sum, label.state) else { return Ok(()) };
                key.raise(sum, &ahead).ok_or(Break::Overflow)?;
                nearness = ahead.to_f32().value().to_bits();
            }
        }
        let total = self.total(&label.cost, label.state)?.filter(|it| !self.is_pointless(it));
        if total.is_none() && self.is_pointless(&key) {
            return Ok(());
        }
        let at = self.labels.push(label, key, nearness, &mut self.planner.space)?;
        if let Some(total) = total {
            let is_floor = total.amounts(self.planner.costs.sums()) == self.planner.floor;
            self.front.retain(|(cost, _)| !self.dominance.prefers(&total, cost));
            self.front.push((total, at));
            if is_floor {
                return Err(Break::Floor);
            }
        }
        Ok(())
    }

    /// What a path is charged in all if it ends at a state, where that is a goal.
    #[inline]
    fn total(&self, cost: &T, state: StateId) -> Result<Option<T>, Break> {
        let Planner { space, costs, problem, .. } = &*self.planner;
        if !problem.goal.iter().all(|interval| interval.contains(space, state)) {
            return Ok(None);
        }
        let mut total = cost.clone();
        for sum in 0..costs.sums() {
            total.raise(sum, &costs.level(sum, space, state)).ok_or(Break::Overflow)?;
        }
        Ok(Some(total))
    }

    #[inline]
    fn is_pointless(&self, key: &T) -> bool {
        self.front.iter().any(|(cost, _)| self.dominance.prefers(cost, key))
    }
}
