//! Finds a way from the opening state to one that some terms admit, by means and ends.
//!
//! For a slot that is out of place, it picks something that moves it the right way, makes that
//! possible first, and fires it as often as needed. Loops that are known may be repeated as steps of it.

use multiagent_kernel::{Integer, MoveId, Phase, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use crate::{
    play::{Play, State, Summary, nearest},
    scope::{Scope, ceil_div, magnitude},
};

/// How many needs may wait on one another.
const DEPTH: usize = 300;
/// How many means of each kind are tried for one need.
const BREADTH: usize = 8;

/// One pass of a loop that is known.
pub(crate) struct Pass {
    pub(crate) plays: Vec<Play>,
    pub(crate) summary: Summary,
}

/// Plays that lead to a state which the terms admit, if any are found.
pub(crate) fn find(
    scope: &Scope,
    passes: &[Pass],
    needs: &[Term],
    effort: &mut Effort,
) -> Result<Option<Vec<Play>>, Stop> {
    find_from(State::open(scope.net), scope, passes, needs, effort)
}

/// The same from any state.
pub(crate) fn find_from<'a>(
    state: State<'a>,
    scope: &'a Scope,
    passes: &[Pass],
    needs: &[Term],
    effort: &mut Effort,
) -> Result<Option<Vec<Play>>, Stop> {
    let mut planner = Planner { scope, passes, effort, state, plays: vec![], pursued: vec![] };
    Ok(planner.meet(needs)?.then_some(planner.plays))
}

struct Planner<'a> {
    scope: &'a Scope<'a>,
    passes: &'a [Pass],
    effort: &'a mut Effort,
    state: State<'a>,
    plays: Vec<Play>,
    /// The balances that are being worked towards.
    pursued: Vec<(SlotId, Integer)>,
}

impl Planner<'_> {
    /// Meeting one need may undo another, so it goes round. Money comes last, as most things cost.
    fn meet(&mut self, needs: &[Term]) -> Result<bool, Stop> {
        let mut undone = 0;
        let mut previous = None;
        while undone <= 2 * needs.len() {
            let unmet = needs.iter().filter(|term| !term.admits(self.state.get(term.slot)));
            let Some(term) = unmet.min_by_key(|term| term.slot == self.scope.target) else {
                return Ok(true);
            };
            undone += usize::from(previous.replace(term.slot) != Some(term.slot));
            if !self.approach(term)? {
                break;
            }
        }
        Ok(false)
    }

    /// Brings a slot nearer to where a term wants it, or changes nothing.
    fn approach(&mut self, need: &Term) -> Result<bool, Stop> {
        let (slot, held) = (need.slot, self.state.get(need.slot));
        let goal = nearest(need, held).clone();
        let raise = goal > *held;
        let circular = |(other, outer): &(SlotId, Integer)| {
            *other == slot && (*outer == goal || (goal > *outer) == raise)
        };
        if self.pursued.len() > DEPTH || self.pursued.iter().any(circular) {
            return Ok(false);
        }
        self.pursued.push((slot, goal));
        let (before, start) = (self.state.clone(), self.plays.len());
        let gap = self.gap(need);
        let mut nearer = false;
        for means in self.means(slot, raise) {
            self.scope.budget.check(Phase::Loops, 0)?;
            if !self.effort.spend(20 + start) {
                break;
            }
            nearer = self.apply(&means, need)? && self.gap(need) < gap;
            if nearer {
                self.go_on(start, need, &gap);
                break;
            }
            self.state = before.clone();
            self.plays.truncate(start);
        }
        self.pursued.pop();
        Ok(nearer)
    }

    fn gap(&self, need: &Term) -> Integer {
        let held = self.state.get(need.slot);
        magnitude(&(nearest(need, held) - held))
    }

    /// What moves a slot one way: first what can fire now, and known loops before single moves.
    fn means(&mut self, slot: SlotId, raise: bool) -> Vec<Vec<Play>> {
        let Self { scope, state, .. } = &*self;
        let passes = self.passes.iter().take(8 * BREADTH);
        let passes = passes.filter(|known| raise && known.summary.delta(slot) > Integer::ZERO);
        // A loop that needs a perk cannot earn the money for that perk.
        let is_awaited = |known: &Pass, (slot, goal): &(SlotId, Integer)| {
            let kept = known.summary.term(*slot).filter(|term| term.delta.is_zero());
            kept.is_some_and(|term| term.least >= *goal && goal > state.get(*slot))
        };
        let passes = passes.filter(|known| !self.pursued.iter().any(|it| is_awaited(known, it)));
        let moves = scope.changers(slot, raise);
        let mut means = Vec::new();
        for ready in [true, false] {
            let passes =
                passes.clone().filter(|known| state.admits(known.summary.terms()) == ready);
            means.extend(passes.take(BREADTH).map(|known| known.plays.clone()));
            let fitting = |id: &&MoveId| state.admits(&scope.net[**id].terms) == ready;
            let moves = moves.iter().take(1024).filter(fitting).take(BREADTH);
            means.extend(moves.map(|&id| vec![Play::Fire(id, Integer::ONE)]));
        }
        self.effort.spend(moves.len().min(1024));
        means
    }

    /// Makes some means possible and fires them: all that the need takes, or else what it can.
    fn apply(&mut self, means: &[Play], need: &Term) -> Result<bool, Stop> {
        let Scope { net, ranges, .. } = self.scope;
        let Some(once) = Summary::of(net, means) else { return Ok(false) };
        let each = magnitude(&once.delta(need.slot));
        let (before, start) = (self.state.clone(), self.plays.len());
        // What is gathered for another need is about to be spent, and a known loop must still start then.
        let is_for_another_need = self.pursued.len() > 1 && need.most.is_none();
        let reserve = once
            .term(need.slot)
            .filter(|_| is_for_another_need)
            .map_or(Integer::ZERO, |it| it.least.clone());
        let wanted = ceil_div(&(self.gap(need) + &reserve), &each);
        let all = (!wanted.is_one())
            .then(|| once.repeated(&wanted))
            .flatten()
            .filter(|all| all.terms().all(|it| ranges[it.slot.index()].admitted_by(it).is_some()));
        for needs in all.iter().chain([&once]) {
            if self.meet(&needs.terms().cloned().collect::<Vec<_>>())? {
                let times =
                    self.state.times(once.terms(), &ceil_div(&(self.gap(need) + &reserve), &each));
                self.state.fire(once.terms(), &times);
                self.plays.extend(Play::repeat(&times, means));
                return Ok(true);
            }
            self.state = before.clone();
            self.plays.truncate(start);
        }
        Ok(false)
    }

    /// Repeats what has just narrowed a gap, for as long as it can and there is need.
    fn go_on(&mut self, start: usize, need: &Term, old_gap: &Integer) {
        let (stretch, gap) = (&self.plays[start..], self.gap(need));
        let Some(summary) = Summary::of(self.scope.net, stretch) else { return };
        let overshot = magnitude(&summary.delta(need.slot)) != old_gap - &gap;
        if !overshot && Play::nesting(stretch) < 4 {
            let times = self.state.times(summary.terms(), &(&gap / (old_gap - &gap)));
            self.state.fire(summary.terms(), &times);
            let stretch = self.plays.split_off(start);
            self.plays.extend(Play::repeat(&(times + 1u8), &stretch));
        }
    }
}
