//! Plays on the kernel, waits where it must, and notes the steps.

use std::{cell::Cell, collections::BTreeMap};

use multiagent_evidence::{CheckedModel, Shape, open_with};
use multiagent_kernel::{
    Budget, Economy, Exchange, Integer, Net, Phase, Quantity, Receipt, SlotId, Step, Stop,
};

use crate::play::{self, Play};

/// The most waits in a row, and the most passes of a repeat that are played one by one.
const PATIENCE: usize = 2_000;

/// How many more exchanges may be tried. The count is the same on every machine.
pub(crate) struct Trials<'a> {
    left: Cell<u64>,
    budget: &'a Budget<'a>,
}

impl<'a> Trials<'a> {
    /// A low limit on states lowers the count too.
    pub(crate) fn new(count: u64, budget: &'a Budget<'a>) -> Self {
        Self { left: Cell::new(count.min(budget.states)), budget }
    }

    /// Takes some, and says whether any were left.
    pub(super) fn spend(&self, count: u64) -> bool {
        let left = self.left.get();
        let is_stopped = left % 256 < count && self.budget.check(Phase::Loops, 0).is_err();
        self.left.set(if is_stopped { 0 } else { left.saturating_sub(count) });
        left > 0
    }

    pub(crate) fn left(&self) -> u64 {
        self.left.get()
    }

    /// Whether the caller's limits have ended the trials.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        self.budget.check(Phase::Loops, 0)
    }
}

/// A state, and the steps since it was last [marked](Self::take_steps).
#[derive(Clone)]
pub(crate) struct Actor<'a> {
    pub(super) model: &'a CheckedModel,
    pub(super) economy: Economy,
    steps: Vec<Step>,
    pub(super) trials: &'a Trials<'a>,
}

impl<'a> Actor<'a> {
    /// At the start, with some amounts added to it.
    pub(crate) fn open(
        model: &'a CheckedModel,
        needs: &BTreeMap<SlotId, Integer>,
        trials: &'a Trials<'a>,
    ) -> Option<Self> {
        let economy = open_with(model, needs, trials.budget).ok()?.supposing();
        Some(Self { model, economy, steps: Vec::new(), trials })
    }

    pub(super) fn take_steps(&mut self) -> Vec<Step> {
        std::mem::take(&mut self.steps)
    }

    /// What a slot holds or a sum comes to, with what is on its way.
    pub(crate) fn holds(&self, slot: SlotId) -> Integer {
        let held = |slot| self.economy.coming(slot) + self.economy.balance(slot);
        self.model.terms_of(slot).into_iter().map(|(slot, weight)| weight * held(slot)).sum()
    }

    pub(super) fn time(&self) -> Integer {
        self.model.rules().time().map_or(Integer::ZERO, |clock| self.economy.worth(clock.time))
    }

    pub(super) fn assess(&self, exchange: &Exchange) -> Option<Receipt> {
        self.trials.spend(1).then(|| self.economy.assess(exchange).ok())?
    }

    /// Plays some steps whole, or not at all.
    pub(super) fn run(&mut self, steps: Vec<Step>) -> bool {
        let rules = self.model.rules();
        let cost = u64::try_from(rules.stepwise(&steps)).unwrap_or(u64::MAX).max(1);
        if cost > self.trials.left()
            || !self.trials.spend(cost)
            || self.economy.run(&steps).is_err()
        {
            return false;
        }
        for step in steps {
            match (self.steps.last_mut(), step) {
                // Only firings that are played one at a time mean the same when they are joined.
                (Some(Step::Exchange(last)), Step::Exchange(next))
                    if !rules.is_constant(next.rate)
                        && rules.rates()[next.rate.index()].outcomes.is_empty()
                        && (last.rate, &last.accounts, &last.chosen)
                            == (next.rate, &next.accounts, &next.chosen) =>
                {
                    last.units += next.units;
                }
                (_, step) => self.steps.push(step),
            }
        }
        true
    }

    /// Waits for the next thing that is due, if anything is.
    pub(super) fn wait(&mut self) -> bool {
        let wait =
            self.model.rules().time().map(|clock| Step::Exchange(Exchange::once(clock.wait)));
        wait.is_some_and(|wait| self.run(vec![wait]))
    }

    /// Whether any goods are on their way, or anybody is busy.
    pub(super) fn is_waiting(&self) -> bool {
        let Some(clock) = self.model.rules().time() else { return false };
        let mut under_way =
            clock.queues.iter().map(|it| it.1).chain(clock.busy.iter().map(|it| it.1));
        under_way.any(|slot| !self.economy.balance(slot).is_zero())
    }

    /// Waits until that is over.
    pub(super) fn settle(&mut self) {
        while self.is_waiting() && self.wait() {}
    }

    /// Plays the steps for as many firings as it can, up to some number, and says how many that was.
    pub(super) fn run_most(
        &mut self,
        most: &Quantity,
        steps: impl Fn(Quantity) -> Vec<Step>,
    ) -> Quantity {
        let (mut done, mut stride, mut is_growing) = (Quantity::ZERO, Quantity::ONE, true);
        if self.run(steps(most.clone())) {
            return most.clone();
        }
        // Steps that must be played one at a time go on from where they are, and others are tried anew.
        let start =
            self.model.rules().is_constant_plan(&steps(Quantity::ONE)).then(|| self.clone());
        while !stride.is_zero() {
            let tried = &done + &stride;
            let mut next = start.as_ref().unwrap_or(self).clone();
            if tried < *most
                && next.run(steps(if start.is_some() { tried.clone() } else { stride.clone() }))
            {
                (*self, done) = (next, tried);
            } else {
                is_growing = false;
            }
            stride = if is_growing { stride << 1 } else { stride >> 1 };
        }
        done
    }

    /// The steps for some plays, up to where no draw is pending and all their goods have come.
    pub(crate) fn perform_whole(&mut self, net: &Net, plays: &[Play]) -> Option<Vec<Step>> {
        let left = play::draws_left(net, plays).into_iter().map(|id| Play::Fire(id, Integer::ONE));
        self.perform(net, &plays.iter().cloned().chain(left).collect::<Vec<_>>())?;
        self.settle();
        Some(self.take_steps())
    }

    /// Makes the plays of a net. It waits whenever a step is refused, so the moves of the clock are left out.
    fn perform(&mut self, net: &Net, plays: &[Play]) -> Option<()> {
        let rates = self.model.rules().rates();
        let is_made = |id| {
            rates
                .get(net[id].rate.index())
                .is_some_and(|law| !law.waits() && law.period().is_none())
        };
        let plays = Play::retain(plays, &is_made);
        Play::counts(&plays)
            .keys()
            .all(|&id| self.model.shape(id) == Shape::Firing)
            .then_some(())?;
        for play in Play::tidy(&plays) {
            if self.run(play::exact_steps(self.model, net, std::slice::from_ref(&play))) {
                continue;
            }
            match play {
                Play::Fire(id, times) => {
                    let model = self.model;
                    let steps = |times: Quantity| {
                        play::exact_steps(model, net, &[Play::Fire(id, times.into())])
                    };
                    let (mut left, mut waits) = (Quantity::try_from(times).ok()?, 0..PATIENCE);
                    loop {
                        left -= self.run_most(&left.clone(), steps);
                        if left.is_zero() {
                            break;
                        }
                        waits.next().filter(|_| self.wait())?;
                    }
                }
                Play::Repeat(times, pass) => {
                    let times = usize::try_from(times).ok().filter(|times| *times <= PATIENCE)?;
                    (0..times).try_for_each(|_| self.perform(net, &pass))?;
                }
            }
        }
        Some(())
    }
}
