//! Dijkstra's search and A*, for one cost, several in order, or their Pareto front.
//!
//! The key of a label is its cost so far and what is estimated to come. A goal is noted as soon as
//! it is reached, and the search goes on while any key is better than the goals that it has.
//!
//! A limit on turns is first taken to be out of reach. Only if a path comes to it does the search
//! start again, and keep the dearer ways to a state that are shorter.

use multiagent_kernel::{Integer, MoveId, Stop};

use super::{
    Ground,
    labels::{Dominance, Label, Labels},
    vector::CostVector,
};
use crate::engine::{StateId, Successors};

/// A path to a goal, and what it was charged.
pub(crate) struct Found {
    pub(crate) cost: Vec<Integer>,
    pub(crate) moves: Vec<MoveId>,
}

/// What a search comes to.
#[derive(Default)]
pub(crate) struct Findings {
    /// The goals that no other beats, in the order of their costs.
    pub(crate) front: Vec<Found>,
    pub(crate) stop: Option<Stop>,
    pub(crate) expanded: u64,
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

pub(crate) fn search(ground: &mut impl Ground, pareto: bool) -> Findings {
    let mut dominance = Dominance { pareto, turns: false };
    let (mut findings, mut sums) = (Findings::default(), ground.sums());
    loop {
        let end = match sums {
            1 => Pass::<_, [u64; 1]>::make(ground, dominance, &mut findings),
            2..=3 => Pass::<_, [u64; 3]>::make(ground, dominance, &mut findings),
            _ => Pass::<_, Vec<Integer>>::make(ground, dominance, &mut findings),
        };
        match end {
            Err(Break::Overflow) => sums = usize::MAX,
            Err(Break::Turns) => dominance.turns = true,
            Err(Break::Stopped(stop)) => return Findings { stop: Some(stop), ..findings },
            Err(Break::Floor) | Ok(()) => return findings,
        }
    }
}

struct Pass<'g, G, T> {
    ground: &'g mut G,
    dominance: Dominance,
    prices: Vec<T>,
    labels: Labels<T>,
    /// The goals that no other beats, with their labels.
    front: Vec<(T, u32)>,
    /// What has been done since the watch was last told.
    work: usize,
}

impl<'g, G: Ground, T: CostVector> Pass<'g, G, T> {
    /// Searches from the opening state, and adds what it finds to the findings.
    fn make(ground: &'g mut G, dominance: Dominance, findings: &mut Findings) -> Result<(), Break> {
        let (prices, labels, sums) = (Vec::new(), Labels::new(dominance), ground.sums());
        let mut pass = Self { ground, dominance, prices, labels, front: Vec::new(), work: 0 };
        let end = pass.run(&mut findings.expanded);
        for (cost, at) in &pass.front {
            let cost = cost.amounts(sums);
            if !findings.front.iter().any(|found| dominance.prefers(&found.cost, &cost)) {
                findings.front.retain(|found| !dominance.prefers(&cost, &found.cost));
                findings.front.push(Found { cost, moves: pass.labels.path(*at) });
            }
        }
        findings.front.sort_by(|left, right| left.cost.cmp(&right.cost));
        pass.labels.close(pass.ground);
        end
    }

    fn run(&mut self, expanded: &mut u64) -> Result<(), Break> {
        let zero = T::of(&vec![Integer::ZERO; self.ground.sums()]).ok_or(Break::Overflow)?;
        self.offer(Label::start(zero))?;
        let mut next = Successors::default();
        while let Some((key, at, label)) = self.labels.pop() {
            self.ground.tick(std::mem::take(&mut self.work) + self.front.len())?;
            if self.is_pointless(&key) {
                if self.dominance.pareto {
                    continue;
                }
                break;
            }
            if Some(u64::from(label.turns)) == self.ground.turns() {
                if self.dominance.turns {
                    continue;
                }
                return Err(Break::Turns);
            }
            *expanded += 1;
            let stored = self.ground.expand(label.state, &mut next);
            for price in &self.ground.prices()[self.prices.len()..] {
                self.prices.push(T::of(&price.charged).ok_or(Break::Overflow)?);
            }
            if let Ok(()) | Err(Stop::States) = stored {
                for &(by, state) in &next.list {
                    let price = &self.prices[self.ground.class(by)];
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
        if let Some(work) = self.ground.guidance() {
            self.ground.tick(work)?;
            for sum in (0..self.ground.sums()).rev() {
                let Some(ahead) = self.ground.ahead(sum, label.state) else { return Ok(()) };
                key.raise(sum, &ahead).ok_or(Break::Overflow)?;
                nearness = ahead.to_f32().value().to_bits();
            }
        }
        let total = self.total(&label.cost, label.state)?.filter(|it| !self.is_pointless(it));
        if total.is_none() && self.is_pointless(&key) {
            return Ok(());
        }
        let at = self.labels.push(label, key, nearness, self.ground)?;
        if let Some(total) = total {
            let is_floor = total.amounts(self.ground.sums()) == self.ground.floor();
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
        if !self.ground.is_goal(state) {
            return Ok(None);
        }
        let mut total = cost.clone();
        for sum in 0..self.ground.sums() {
            total.raise(sum, &self.ground.level(sum, state)).ok_or(Break::Overflow)?;
        }
        Ok(Some(total))
    }

    #[inline]
    fn is_pointless(&self, key: &T) -> bool {
        self.front.iter().any(|(cost, _)| self.dominance.prefers(cost, key))
    }
}
