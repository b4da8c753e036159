//! The choices of a player who follows a strategy, through one run.
//!
//! It does the first of these that it can: an errand that is ready, the step of its plan that is furthest
//! behind, something with what would lapse or pile up, and last the end of the period.

use std::{ops::Range, ptr};

use multiagent_kernel::MoveId;

use super::{
    Chore, Errand, Footing, ROUNDING, Ration, Routine, Sight, Strategy,
    errand::Demand,
    routine::{Sale, Spare, Step},
};
use crate::play::{number::Number, table::Decision};

/// Work whose goods come later is started first. Next comes the work that follows its goods.
const DELAYED: f64 = -2e9;
const FOLLOWING: f64 = -1e9;

/// Dates are in periods.
pub(super) struct Follower<'a> {
    strategy: &'a Strategy,
    footing: &'a Footing,
    stage: usize,
    routine: &'a Routine,
    now: f64,
    /// When it will next wake. All that is due before then is done now.
    horizon: f64,
    /// When it next looks for goods to sell.
    tidying: f64,
    /// When a step last brought in money.
    last_paid: f64,
    /// For each step, when it is next due.
    deadlines: Vec<f64>,
    /// For each step, the last choice in which the rules refused it.
    refused: Vec<u64>,
    choices: u64,
    /// What is left of each ration, as a number of periods' worth, and up to which date they have been handed out.
    left: Vec<f64>,
    rationed: f64,
    /// For each slot, what an errand asks of it, and what the one under way has set aside.
    demands: Vec<Demand>,
    set_aside: Vec<f64>,
    under_way: Option<&'a Errand>,
    has_waited: bool,
}

/// A chore that the rules allow, and its action.
type Found<'a> = Option<(&'a Chore, MoveId)>;

impl<'a> Follower<'a> {
    pub(super) fn new(strategy: &'a Strategy) -> Self {
        let Strategy { footing, stages } = strategy;
        let steps = stages.iter().map(|stage| stage.routine.steps.len()).max().unwrap_or(0);
        Self {
            strategy,
            footing,
            stage: 0,
            routine: &stages[0].routine,
            now: 0.0,
            horizon: 0.0,
            tidying: 0.0,
            last_paid: 0.0,
            deadlines: vec![0.0; steps],
            refused: vec![0; steps],
            choices: 0,
            left: vec![0.0; footing.rations.len()],
            rationed: 0.0,
            demands: vec![Demand::default(); footing.caps.len()],
            set_aside: vec![0.0; footing.caps.len()],
            under_way: None,
            has_waited: false,
        }
    }

    /// An action that is enabled, which must then be made. With none, the player waits.
    pub(super) fn choose<N: Number>(&mut self, sight: &Sight<N>) -> Option<Decision> {
        self.choices += 1;
        if let Some((time, period)) = self.footing.calendar() {
            self.now = sight.held(time) / period;
        }
        if self.now + ROUNDING >= self.horizon {
            self.look_ahead(sight);
        }
        self.move_on(sight);
        let (chore, action) = self.work(sight).or_else(|| self.pause(sight))?;
        if !self.footing.is_rest(chore) {
            for (left, ration) in self.left.iter_mut().zip(&self.footing.rations) {
                *left -= chore.added(ration.slot) / ration.change;
            }
        }
        Some((action, Some(chore.chosen.clone()).filter(|chosen| !chosen.is_empty())))
    }

    fn look_ahead<N: Number>(&mut self, sight: &Sight<N>) {
        self.horizon = match self.footing.calendar() {
            Some((_, period)) => self.now + sight.next_due().unwrap_or(1.0) / period,
            None => self.now + 1.0,
        };
        let through = ((self.now + ROUNDING).floor() + 1.0).max((self.horizon + ROUNDING).floor());
        if through > self.rationed {
            for (left, ration) in self.left.iter_mut().zip(&self.footing.rations) {
                *left = left.min(ration.saved / ration.change.abs()) + through - self.rationed;
            }
            self.rationed = through;
        }
    }

    /// Leaves each stage that has ended. A step that is in the next too keeps its turn.
    fn move_on<N: Number>(&mut self, sight: &Sight<N>) {
        while let [stage, next, ..] = &self.strategy.stages[self.stage..]
            && stage.ends.iter().all(|want| want.distance(sight.owned(want.slot)) <= 0.0)
        {
            let earlier = self.deadlines.clone();
            for (deadline, step) in self.deadlines.iter_mut().zip(&next.routine.steps) {
                let is_same = |it: &Step| it.chore.actions == step.chore.actions;
                let kept = stage.routine.steps.iter().position(is_same).map(|at| earlier[at]);
                *deadline = kept.unwrap_or(self.now).clamp(self.now, self.horizon + step.gap);
            }
            (self.stage, self.routine) = (self.stage + 1, &next.routine);
        }
    }

    fn work<N: Number>(&mut self, sight: &Sight<N>) -> Found<'a> {
        if let Some(found) = self.run_errands(sight) {
            return Some(found);
        } else if self.now >= self.tidying {
            let sale = self.sell(sight, |sale| sale.glut);
            if sale.is_some() {
                return sale;
            }
            self.tidying = self.now + 1.0;
        }
        self.catch_up(sight, self.horizon)
            .or_else(|| {
                let earlier = self.horizon;
                self.look_ahead(sight);
                (self.horizon > earlier + ROUNDING).then(|| self.catch_up(sight, self.horizon))?
            })
            .or_else(|| self.run_ahead(sight, 0..self.routine.planned))
            .or_else(|| self.sell(sight, |sale| sale.glut))
            .or_else(|| self.run_ahead(sight, self.routine.planned..self.routine.steps.len()))
            .or_else(|| {
                // All its money may be in goods that it cannot afford to finish.
                let is_broke =
                    !self.is_rich(sight) && self.now > self.last_paid + self.footing.beat();
                is_broke.then(|| self.sell(sight, |sale| sale.least))?
            })
    }

    /// Ends the period, or leaves that to the clock. Where neither can be, it does what it can.
    fn pause<N: Number>(&mut self, sight: &Sight<N>) -> Found<'a> {
        let Footing { rest, clearings, .. } = self.footing;
        let can_wait = sight.next_due().is_some();
        // Goods arrive only while the player waits, so one who could rest does each in turn.
        if can_wait && !(self.has_waited && rest.is_some()) {
            self.has_waited = true;
            return None;
        }
        self.has_waited = false;
        if let Some(found) = rest.as_ref().and_then(|rest| self.go_to(rest, sight)) {
            self.now += f64::from(self.footing.is_rest(found.0));
            return Some(found);
        } else if can_wait {
            return None;
        }
        self.catch_up(sight, f64::INFINITY).or_else(|| {
            let in_the_way = clearings.iter().filter(|it| sight.held(it.slot) > it.most);
            let mut chores =
                in_the_way.flat_map(|it| &it.chores).filter(|it| self.is_prudent(it, sight));
            let raising = || (!self.is_rich(sight)).then(|| self.sell(sight, |sale| sale.least))?;
            chores.find_map(|chore| sight.find(chore)).or_else(raising)
        })
    }

    /// The next chore of the first errand that is ready. That errand has its goods set aside.
    fn run_errands<N: Number>(&mut self, sight: &Sight<N>) -> Found<'a> {
        for line in self.under_way.take().iter().flat_map(|errand| &errand.0) {
            self.set_aside[line.want.slot] = 0.0;
        }
        let errands = &self.strategy.stages[self.stage].errands;
        let errand = errands.iter().find(|errand| self.is_ready(errand, sight))?;
        let mut found = None;
        for line in &errand.0 {
            let (slot, want) = (line.want.slot, line.wanted(self.demands[line.want.slot]));
            let is_lasting = self.footing.limit(slot).is_none_or(|it| it.lasting.is_infinite());
            if is_lasting && !want.is_ceiling {
                self.set_aside[slot] = want.amount;
            }
            let missing = want.distance(sight.owned(slot));
            if found.is_none() && missing > 0.0 {
                let way = line.way(missing, |at| sight.held(at)).map(|(way, _)| way);
                found = way
                    .filter(|way| self.is_prudent(way, sight))
                    .and_then(|way| self.go_to(way, sight));
            }
        }
        self.under_way = Some(errand);
        found
    }

    /// Works out what an errand asks for. It is ready if that is at hand, and something is left to do.
    fn is_ready<N: Number>(&mut self, errand: &Errand, sight: &Sight<N>) -> bool {
        errand.0.iter().for_each(|line| self.demands[line.want.slot] = Demand::default());
        let mut has_work = false;
        for line in &errand.0 {
            let (slot, want) = (line.want.slot, line.wanted(self.demands[line.want.slot]));
            let missing = want.distance(sight.held(slot));
            if missing <= 0.0 || line.ways.is_empty() && missing <= line.awaited {
                continue;
            }
            has_work = true;
            let missing = want.distance(sight.owned(slot));
            match line.way(missing, |at| sight.held(at)) {
                _ if missing <= 0.0 => {}
                Some((way, times)) => line.pass_on(way, times, &mut self.demands),
                None => return false,
            }
        }
        has_work
    }

    /// Sells some of a good of which there is more than some stock.
    fn sell<N: Number>(&self, sight: &Sight<N>, stock: impl Fn(&Sale) -> f64) -> Found<'a> {
        let mut sales =
            self.routine.sales.iter().filter(|it| self.free(it.good, sight) > stock(it));
        sales.find_map(|sale| sight.find(&sale.chore))
    }

    /// A chore if it is enabled, or else a step towards its place if that is all that it lacks.
    fn go_to<N: Number>(&self, chore: &'a Chore, sight: &Sight<N>) -> Found<'a> {
        sight.find(chore).or_else(|| {
            let mut lacking = chore.least.iter().filter(|&&(slot, least)| sight.held(slot) < least);
            let (place, _) = lacking.next().filter(|_| lacking.next().is_none())?;
            let mut route =
                self.footing.routes.get(place)?.iter().filter(|it| self.is_prudent(it, sight));
            route.find_map(|leg| sight.find(leg))
        })
    }

    /// Does the step of the plan that is furthest behind, among those that are due before a date.
    fn catch_up<N: Number>(&mut self, sight: &Sight<N>, date: f64) -> Found<'a> {
        let rank = |own: &Self, step: &Step, deadline: f64| {
            let has_goods = |&(slot, batch): &(usize, f64)| own.free(slot, sight) >= batch;
            let follows = step.follows.iter().any(has_goods) && deadline < date + 4.0 * step.slack;
            let precedence = match step.chore.after > 0.0 {
                _ if step.place.is_some_and(|place| sight.held(place) == 0.0) => step.slack,
                true => DELAYED,
                false if follows => FOLLOWING,
                false => 0.0,
            };
            (follows || deadline + ROUNDING < date).then_some(deadline + precedence)
        };
        self.take_turn(sight, 0..self.routine.planned, true, rank)
    }

    /// Does the step that is least ahead, among those that use only what is spare.
    fn run_ahead<N: Number>(&mut self, sight: &Sight<N>, steps: Range<usize>) -> Found<'a> {
        let is_rich = self.is_rich(sight);
        let rank = |own: &Self, step: &Step, deadline: f64| {
            let is_spare = |spare: &Spare| {
                let above = if is_rich { spare.above_if_rich } else { spare.above };
                own.usable(spare.slot, sight) > above && own.is_last_waking(spare.renewal)
            };
            let is_here = step.place.is_none_or(|place| sight.held(place) > 0.0);
            (is_here && step.spares.as_ref()?.iter().all(is_spare)).then_some(deadline)
        };
        self.take_turn(sight, steps, false, rank)
    }

    /// Whether the player will not wake again before the next of some refills.
    fn is_last_waking(&self, renewal: f64) -> bool {
        let count = |date: f64| (date / renewal + ROUNDING).floor();
        renewal == 0.0 || count(self.horizon) > count(self.now)
    }

    /// Does the step with the lowest rank that can be done, or else buys something for it.
    fn take_turn<N: Number>(
        &mut self,
        sight: &Sight<N>,
        steps: Range<usize>,
        is_due: bool,
        rank: impl Fn(&Self, &Step, f64) -> Option<f64>,
    ) -> Found<'a> {
        loop {
            let (mut lowest, mut chosen) = (f64::INFINITY, None);
            for (at, step) in steps.clone().zip(&self.routine.steps[steps.clone()]) {
                if let Some(rank) = rank(self, step, self.deadlines[at]).filter(|it| *it < lowest)
                    && self.refused[at] != self.choices
                    && let Some(chore) = self.next_chore(step, is_due, sight)
                {
                    (lowest, chosen) = (rank, Some((at, step, chore)));
                }
            }
            let (at, step, chore) = chosen?;
            let Some(found) = self.go_to(chore, sight) else {
                self.refused[at] = self.choices;
                continue;
            };
            if ptr::eq(found.0, &step.chore) {
                if self.footing.money.is_some_and(|money| chore.added(money) > 0.0) {
                    self.last_paid = self.now;
                }
                let next = self.deadlines[at].max(self.now - step.slack) + step.gap;
                self.deadlines[at] =
                    if is_due { next } else { next.min(self.horizon + step.slack) };
            }
            return Some(found);
        }
    }

    /// The chore of a step, or a purchase for it, if all that it needs is at hand or can be bought.
    fn next_chore<N: Number>(
        &self,
        step: &'a Step,
        is_due: bool,
        sight: &Sight<N>,
    ) -> Option<&'a Chore> {
        let (mut next, mut outlay) = (&step.chore, 0.0);
        for (slot, least, purchase) in &step.needs {
            let missing = least - self.free(*slot, sight);
            if missing > 0.0 && (sight.held(*slot) < *least || step.chore.added(*slot) < 0.0) {
                let purchase = purchase.as_ref().filter(|it| is_due || it.is_planned)?;
                next = &purchase.chore;
                outlay += purchase.price_of(missing);
            }
        }
        if let Some(money) = self.footing.money.filter(|_| outlay + step.reserve > 0.0) {
            outlay += step.chore.needed(money);
            if outlay > 0.0 && self.free(money, sight) < outlay + step.reserve {
                return None;
            }
        }
        let is_ample = |&(slot, ample): &(usize, f64)| self.free(slot, sight) > ample;
        let is_needless = !step.ample.is_empty() && step.ample.iter().all(is_ample);
        let has_room = step.chore.most.iter().all(|&(slot, most)| sight.held(slot) <= most);
        (has_room && !is_needless && self.is_prudent(&step.chore, sight)).then_some(next)
    }

    /// Whether the rations have enough left for a chore, and the period can still be ended after it.
    fn is_prudent<N: Number>(&self, chore: &Chore, sight: &Sight<N>) -> bool {
        let Footing { rations, clearings, .. } = self.footing;
        let is_left = |(ration, left): (&Ration, &f64)| {
            chore.added(ration.slot) / ration.change <= left.max(0.0) + ROUNDING
        };
        rations.iter().zip(&self.left).all(is_left)
            && !clearings.iter().any(|it| it.is_spoilt_by(chore, sight.held(it.slot)))
    }

    /// What is free of a slot, and within its ration. The part that is wasted piles up, and is never spare.
    fn usable<N: Number>(&self, slot: usize, sight: &Sight<N>) -> f64 {
        let mut rations = self.footing.rations.iter().zip(&self.left);
        let ration = rations.find(|(ration, _)| ration.slot == slot && ration.change < 0.0);
        let left = ration.map_or(f64::INFINITY, |(ration, left)| left * -ration.change);
        self.free(slot, sight).min(left + ROUNDING)
    }

    /// Whether it can afford its plan.
    fn is_rich<N: Number>(&self, sight: &Sight<N>) -> bool {
        self.footing.money.is_none_or(|money| sight.held(money) >= self.routine.cushion)
    }

    #[inline(always)]
    fn free<N: Number>(&self, slot: usize, sight: &Sight<N>) -> f64 {
        sight.held(slot) - self.set_aside[slot]
    }
}
