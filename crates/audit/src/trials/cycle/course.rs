//! Plays the counts of a cycle on the kernel, and sees that it ends as it began.

use std::collections::BTreeSet;

use multiagent_kernel::{Draws, Exchange, Integer, Move, MoveId, Quantity, Ratio, SlotId, Step};

use super::Cycle;
use crate::{
    scope::{ceil_div, raises},
    trials::{Actor, Trials},
};

/// A move is fired in about so many turns in a period, so that none runs far ahead.
const TURNS: u8 = 32;
/// The most waits in a row in which no move can be made.
const PATIENCE: usize = 2_000;

/// A firing with its outcomes, and how often a cycle has it.
struct Chore {
    steps: Vec<Step>,
    count: Quantity,
    left: Quantity,
    /// The most that are fired together.
    turn: Quantity,
    /// Whether its goods come later, so that it should be started as soon as it can.
    is_sent: bool,
    /// Whether it must not run ahead: a limit that it gives may lapse, and a price may slide.
    keeps_pace: bool,
    /// What it needs at the least, which is quicker to look at than to be refused.
    needs: Vec<(SlotId, Quantity)>,
    /// The share of its count that is done.
    progress: f64,
}

impl Chore {
    fn steps(&self, times: Quantity) -> Vec<Step> {
        match times.is_one() {
            true => self.steps.clone(),
            false => vec![Step::Repeat { times, steps: self.steps.clone() }],
        }
    }

    fn note(&mut self, fired: &Quantity) {
        let float = |count: &Quantity| count.to_f64().value();
        self.left -= fired;
        self.progress = 1.0 - (float(&self.left) - 0.5) / float(&self.count);
    }
}

impl Cycle<'_> {
    /// The firings of a move, with each outcome of each draw in its share.
    fn chores(&self, id: MoveId, count: &Integer, periods: &Integer) -> Vec<Chore> {
        let (model, net) = (self.scope.model, &self.table.pacing.net);
        let firings = count * self.table.firings(model, id);
        let shares = |draw: &[Move]| {
            let total: Integer = draw.iter().map(Move::weight).sum();
            let (mut weight, mut dealt) = (Integer::ZERO, Integer::ZERO);
            let share = |step: &Move| {
                weight += step.weight();
                let earlier = std::mem::replace(&mut dealt, &weight * &firings / &total);
                Some((step.share.as_ref()?.outcome, &dealt - earlier))
            };
            Vec::from_iter(draw.iter().filter_map(share))
        };
        let mut draws = Vec::from_iter(Draws(net.draw(id)).each().map(shares));
        let (once, mut left, mut chores) =
            (net[id].exchange(Quantity::ONE), firings.clone(), Vec::new());
        let bound = model.rules().bind(once.rate, &once.accounts);
        let taken = bound.iter().flat_map(|it| &it.effects).filter(|it| self.is_good(it.slot));
        let needs = Vec::from_iter(taken.map(|it| (it.slot, &it.consume + &it.keep)));
        let may_lapse = |slot: SlotId| self.is_limit(slot) && !self.is_deep(slot);
        let keeps_pace = model.rules().rates()[once.rate.index()].has_formulas()
            || self.scope.goods(id).any(|term| raises(term) && may_lapse(term.slot));
        while left > Integer::ZERO {
            draws.iter_mut().for_each(|draw| draw.retain(|(_, times)| !times.is_zero()));
            let mut drawn = Vec::from_iter(draws.iter_mut().filter_map(|draw| draw.first_mut()));
            let count = drawn.iter().map(|it| it.1.clone()).fold(left.clone(), Ord::min);
            drawn.iter_mut().for_each(|(_, times)| *times -= &count);
            left -= &count;
            let outcomes = drawn.iter().map(|(outcome, _)| Exchange {
                outcome: Some(*outcome),
                chosen: Vec::new(),
                ..once.clone()
            });
            let turn = match self.is_batched(id) {
                true => count.clone(),
                false => ceil_div(&count, &(periods * TURNS)),
            };
            let [count, turn] = [count, turn].map(|it| it.into_parts().1);
            chores.push(Chore {
                needs: needs.clone(),
                keeps_pace,
                progress: 0.5 / count.to_f64().value(),
                steps: [once.clone()].into_iter().chain(outcomes).map(Step::Exchange).collect(),
                left: count.clone(),
                count,
                turn,
                is_sent: model.piece(id).is_some_and(|piece| !piece.after.is_zero()),
            });
        }
        chores
    }

    /// What a period earns in a cycle that is meant to take so many.
    pub(super) fn play(&self, periods: &Integer, trials: &Trials) -> Option<Ratio> {
        let counts = self.counts(periods)?;
        let chores = counts.iter().flat_map(|(&id, count)| self.chores(id, count, periods));
        let mut chores = Vec::from_iter(chores);
        let actor = Actor::open(self.scope.model, &self.needs(&counts), trials)?;
        let mut course = Course::start(self, actor);
        if self.is_given_at_once() {
            course.fire_period(periods.clone().into_parts().1);
        }
        let (mut idle, has_leisure) = (0..PATIENCE, self.has_leisure());
        while !chores.is_empty() {
            chores
                .sort_by(|a, b| b.is_sent.cmp(&a.is_sent).then(a.progress.total_cmp(&b.progress)));
            let due = (course.periods().to_f64_fast().floor() + 1.0) / periods.to_f64().value();
            let awaits = has_leisure && chores[0].is_sent && course.is_arrival_near();
            let mut ready = chores.iter_mut().filter(|chore| {
                (chore.is_sent || !awaits) && (!chore.keeps_pace || chore.progress <= due)
            });
            if ready.any(|chore| course.fire(chore)) {
                chores.retain(|chore| !chore.left.is_zero());
                idle = 0..PATIENCE;
            } else {
                idle.next().filter(|_| awaits && course.actor.wait() || course.pass())?;
            }
        }
        let touched = counts.keys().flat_map(|&id| &self.scope.net[id].terms).map(|it| it.slot);
        let stores = self.table.supplies.iter().map(|supply| supply.store);
        let goods = BTreeSet::from_iter(touched.chain(stores).filter(|&slot| self.is_good(slot)));
        while course.periods().is_zero() || !course.is_restored(&goods) {
            idle.next().filter(|_| course.pass())?;
        }
        let gain = course.actor.holds(self.scope.target) - course.start.holds(self.scope.target);
        Some(Ratio::from(gain) / course.periods())
    }
}

/// A cycle that is being played.
struct Course<'a> {
    cycle: &'a Cycle<'a>,
    start: Actor<'a>,
    actor: Actor<'a>,
    /// How often the period's rate has fired.
    fired: Quantity,
}

impl<'a> Course<'a> {
    /// It starts once the first periods have brought what they bring.
    fn start(cycle: &'a Cycle, actor: Actor<'a>) -> Self {
        let mut course = Self { cycle, start: actor.clone(), actor, fired: Quantity::ZERO };
        course.fire_period(Quantity::ONE);
        let round = cycle.table.period.time.as_ref().map(|time| time * cycle.round());
        while round.as_ref().is_some_and(|it| course.actor.time() < *it) && course.actor.wait() {}
        Self { start: course.actor.clone(), fired: Quantity::ZERO, ..course }
    }

    fn fire(&mut self, chore: &mut Chore) -> bool {
        if chore.needs.iter().any(|(slot, need)| self.actor.economy.balance(*slot) < need) {
            return false;
        }
        let most = chore.turn.clone().min(chore.left.clone());
        let fired = match most.is_one() {
            true => u8::from(self.actor.run(chore.steps.clone())).into(),
            false => self.actor.run_most(&most, |times| chore.steps(times)),
        };
        self.actor.take_steps();
        chore.note(&fired);
        !fired.is_zero()
    }

    fn fire_period(&mut self, times: Quantity) -> bool {
        let Some(rate) = self.cycle.table.period.rate else { return false };
        let steps = vec![Step::Exchange(Exchange::once(rate))];
        let has_fired = self.actor.run(vec![Step::Repeat { times: times.clone(), steps }]);
        self.fired += times * u8::from(has_fired);
        has_fired
    }

    /// Goes on to the next thing that time or the period's rate brings.
    fn pass(&mut self) -> bool {
        let is_rate_due = match &self.cycle.table.period.time {
            Some(time) => time * &self.fired < self.actor.time() - self.start.time(),
            None => !self.actor.is_waiting(),
        };
        is_rate_due && self.fire_period(Quantity::ONE)
            || self.actor.wait()
            || self.fire_period(Quantity::ONE)
    }

    /// Whether goods come in the first half of the time until the clock's next rate. A plot that
    /// comes free then is worth waiting for, while the day's energy is not yet spent.
    fn is_arrival_near(&self) -> bool {
        let (economy, clock) = (&self.actor.economy, self.actor.model.rules().time());
        let timers = clock.into_iter().flat_map(|clock| &clock.timers);
        let refill = timers.map(|timer| economy.balance(timer.next)).min();
        economy.next_due().zip(refill).is_some_and(|(due, refill)| due * 2u8 < *refill)
    }

    fn periods(&self) -> Ratio {
        let elapsed = Ratio::from(self.actor.time() - self.start.time());
        let by_time = self.cycle.table.period.time.as_ref().map(|time| elapsed / time);
        by_time.unwrap_or_default().max(self.fired.clone().into())
    }

    /// Whether the same steps could follow.
    fn is_restored(&self, goods: &BTreeSet<SlotId>) -> bool {
        let (cycle, rules) = (self.cycle, self.actor.model.rules());
        let change =
            |slot: SlotId| self.actor.economy.balance(slot).cmp(self.start.economy.balance(slot));
        let clock = rules.time().into_iter().flat_map(|clock| {
            let timers = clock.timers.iter().map(|timer| timer.next);
            timers.chain(clock.queues.iter().map(|it| it.1)).chain(clock.busy.iter().map(|it| it.1))
        });
        let may_grow = |slot: SlotId| {
            slot == cycle.scope.target || cycle.is_deep(slot) || cycle.is_limit(slot)
        };
        clock.map(change).all(|change| change.is_eq())
            && goods
                .iter()
                .all(|&slot| change(slot).is_eq() || change(slot).is_gt() && may_grow(slot))
    }
}
