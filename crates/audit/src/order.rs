//! Puts firing counts in an order that can be played.
//!
//! It is greedy, and repeats any pattern that shows. Where nothing can fire, it may take credit,
//! by supposing that it had started with what is lacking.

use std::collections::BTreeSet;

use multiagent_kernel::{Integer, MoveId, Phase, Stop, Term};

use crate::{
    play::{Counts, Play, State, Summary, nearest},
    scope::{Scope, ceil_div, magnitude},
};

/// How many plays an order may take, besides a few for each move.
const PLAYS: usize = 1_000;
/// The longest pattern that is repeated, in plays.
const PATTERN: usize = 24;

/// What an order may suppose about its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Credit {
    /// It starts from the state that it is given.
    None,
    /// It has its tools, and enough for one firing whenever it is stuck.
    Sparing,
    /// The same, and it has as much of the target as it likes.
    Ample,
}

/// Which move an order fires next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// One that can fire all at once, which makes the shortest plan to read.
    Batches,
    /// One that the next sale is waiting for, which ties up the least money.
    OnDemand,
}

pub(crate) struct Order<'a> {
    scope: &'a Scope<'a>,
    /// What is still to fire, suppliers first.
    left: Vec<(MoveId, Integer)>,
    state: State<'a>,
    pub(crate) plays: Vec<Play>,
    pub(crate) summary: Summary,
    /// Between how many moves it could choose when it first took credit.
    pub(crate) choices: usize,
}

impl<'a> Order<'a> {
    /// Orders as much as it can. `choice` picks the move that it first takes credit for.
    pub(crate) fn new(
        scope: &'a Scope<'a>,
        mut state: State<'a>,
        counts: &Counts,
        (pace, credit): (Pace, Credit),
        choice: usize,
    ) -> Result<Self, Stop> {
        let mut left: Vec<_> = counts.clone().into_iter().collect();
        left.sort_by_key(|(id, _)| scope.rank(*id));
        for term in tools(scope, counts).filter(|_| credit != Credit::None) {
            state.set(term.slot, nearest(term, state.get(term.slot)).clone());
        }
        if credit == Credit::Ample {
            let terms =
                counts.iter().filter_map(|(&id, n)| Some((scope.net[id].term(scope.target)?, n)));
            let plenty = terms.map(|(term, count)| &term.least + magnitude(&term.delta) * count);
            state.set(scope.target, plenty.sum());
        }
        let (plays, summary) = Default::default();
        let mut order = Self { scope, left, state, plays, summary, choices: 0 };
        let mut last = None;
        for _ in 0..PLAYS + 8 * counts.len() {
            scope.budget.check(Phase::Loops, 0)?;
            let wanted = (pace == Pace::OnDemand).then(|| order.wanted()).flatten();
            let mut next = wanted.or_else(|| order.next(last));
            if next.is_none() && credit != Credit::None {
                next = order.borrow(if order.choices == 0 { choice } else { 0 });
            }
            let Some((id, units)) = next else { break };
            last = Some(id);
            order.push(Play::Fire(id, units));
            // Running on with a pattern stocks up for later, which on demand is a last resort.
            if pace == Pace::Batches || order.plays.len() > PLAYS / 2 {
                order.repeat_pattern();
            }
        }
        Ok(order)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.left.is_empty()
    }

    /// The first move that can fire all at once, or else the next in turn that can fire at all.
    fn next(&self, last: Option<MoveId>) -> Option<(MoveId, Integer)> {
        let mut partial = Vec::new();
        for (id, count) in &self.left {
            let times = self.state.times(&self.scope.net[*id].terms, count);
            if times == *count {
                return Some((*id, times));
            }
            partial.extend((!times.is_zero()).then_some((*id, times)));
        }
        let last = last.map(|id| self.scope.rank(id));
        partial.into_iter().min_by_key(|(id, _)| Some(self.scope.rank(*id)) <= last)
    }

    /// A sale that can be made now, or else the first thing that the last move in line waits for.
    fn wanted(&self) -> Option<(MoveId, Integer)> {
        let Self { scope, state, left, .. } = self;
        let times = |id: MoveId, most: &Integer| state.times(&scope.net[id].terms, most);
        let sales = left.iter().filter(|(id, _)| scope.pay(*id) > Integer::ZERO);
        let mut ready = sales.clone().map(|(id, count)| (*id, times(*id, count)));
        if let Some(sale) = ready.find(|(_, times)| !times.is_zero()) {
            return Some(sale);
        }
        let takings = |(id, count): &&(MoveId, Integer)| scope.pay(*id) * count;
        let (mut id, mut units) = (sales.max_by_key(takings).or(left.last())?.0, Integer::ONE);
        let mut waiting = BTreeSet::from([id]);
        while times(id, &units).is_zero() {
            let unmet =
                |term: &&Term| term.slot != scope.target && !term.admits(state.get(term.slot));
            let term = scope.net[id].terms.iter().find(unmet)?;
            let gap = nearest(term, state.get(term.slot)) - state.get(term.slot);
            let helps = |id: MoveId| scope.net[id].delta(term.slot).signum() == gap.signum();
            let (supplier, count) = left.iter().find(|it| helps(it.0) && waiting.insert(it.0))?;
            id = *supplier;
            units = ceil_div(&magnitude(&gap), &magnitude(&scope.net[id].delta(term.slot)));
            units = units.min(count.clone());
        }
        Some((id, times(id, &units)))
    }

    /// Supposes a start from which one more move can fire, preferring one that lacks least.
    fn borrow(&mut self, choice: usize) -> Option<(MoveId, Integer)> {
        let Scope { net, ranges, target, .. } = self.scope;
        let options = self.left.iter().filter_map(|(id, _)| {
            let terms = self.summary.joined(net, &Play::Fire(*id, Integer::ONE))?;
            if terms.iter().any(|term| ranges[term.slot.index()].admitted_by(term).is_none()) {
                return None;
            }
            let lacking = net[*id].terms.iter().filter(|it| !it.admits(self.state.get(it.slot)));
            let goods = lacking.filter(|term| term.slot != *target);
            let gaps = goods.map(|it| {
                magnitude(&(nearest(it, self.state.get(it.slot)) - self.state.get(it.slot)))
            });
            Some((gaps.sum::<Integer>(), self.scope.rank(*id), *id))
        });
        let mut options: Vec<_> = options.collect();
        options.sort();
        if self.choices == 0 {
            self.choices = options.len();
        }
        let &(_, _, id) = options.get(choice)?;
        for term in &net[id].terms {
            self.state.set(term.slot, nearest(term, self.state.get(term.slot)).clone());
        }
        Some((id, Integer::ONE))
    }

    fn push(&mut self, play: Play) {
        let plays = std::slice::from_ref(&play);
        let summary = Summary::of(self.scope.net, plays).expect("the state allows the play");
        self.state.fire(summary.terms(), &Integer::ONE);
        let fits = self.summary.extend(self.scope.net, &play);
        debug_assert!(fits, "the supposed start allows the whole order");
        let fired = Play::counts(plays);
        self.left.retain_mut(|(id, count)| {
            fired.get(id).into_iter().for_each(|fired| *count -= fired);
            !count.is_zero()
        });
        self.plays.push(play);
    }

    /// Where the last few plays echo the few before, goes on with them as long as it can.
    fn repeat_pattern(&mut self) {
        let alike = |pair: (&Play, &Play)| match pair {
            (Play::Fire(a, _), Play::Fire(b, _)) => a == b,
            (a, b) => a == b,
        };
        for length in 1..=PATTERN.min(self.plays.len() / 2) {
            let (earlier, pattern) = self.plays[self.plays.len() - 2 * length..].split_at(length);
            if !earlier.iter().zip(pattern).all(alike) || Play::nesting(pattern) > 1 {
                continue;
            }
            let left = |id| self.left.iter().find(|it| it.0 == id).map(|it| &it.1);
            let passes = (Play::counts(pattern).into_iter())
                .map(|(id, count)| left(id).map_or(Integer::ZERO, |left| left / count));
            let Some(summary) = Summary::of(self.scope.net, pattern) else { continue };
            let times = self.state.times(summary.terms(), &passes.min().unwrap_or_default());
            if times > Integer::ONE {
                let pattern = self.plays.split_off(self.plays.len() - length);
                Play::repeat(&times, &pattern).into_iter().for_each(|play| self.push(play));
                self.plays.pop();
                return self.plays.extend(Play::repeat(&(times + 1u8), &pattern));
            }
        }
    }
}

/// What some moves ask of slots that none of them changes.
pub(crate) fn tools<'a>(scope: &Scope<'a>, counts: &Counts) -> impl Iterator<Item = &'a Term> {
    let terms = counts.keys().flat_map(|&id| &scope.net[id].terms);
    let changed = terms.clone().filter(|term| !term.delta.is_zero());
    let changed: BTreeSet<_> = changed.map(|term| term.slot).collect();
    terms.filter(move |term| !changed.contains(&term.slot))
}
