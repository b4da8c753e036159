//! Loops, and when one is certain to repeat forever.
//!
//! Every pass changes the state by the same amounts. If no slot falls, and each one that rises is
//! uncapped and only ever asked to hold enough, then whatever allowed a pass allows the next.
//!
//! Time is a limit that any pass may use up. So is a balance that a formula reads, as a moving price
//! does, unless the [course](crate::course) of the pass shows that its change is never for the worse.
//!
//! A pass with a draw shows only what luck can bring. It is a loop with a [`Strategy`] that pays.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Economy, Integer, RateId, SlotId, Step, Stop};
use serde::{Deserialize, Serialize};

use crate::{
    CheckedModel, Limit, Rejection, Review, Setting, Strategy,
    course::Course,
    play::{Played, open_with, replay},
    rejection::Flaw,
};

/// A solver's proposal of a loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lasso {
    /// From the opening state to where the loop starts.
    pub setup: Vec<Step>,
    /// One pass.
    pub steps: Vec<Step>,
    /// How to play a loop through chance. The pass is then a lucky one, that gathers its stocks.
    pub strategy: Option<Strategy>,
}

/// Why a loop is certain to repeat forever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Certificate {
    /// The target rises, and everything else is restored.
    Cycle,
    /// The target rises, and so do leftovers that can never be in the way.
    Surplus,
}

/// Why a gain has no certificate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Withheld {
    /// Nobody has reviewed this version of the model.
    Unreviewed,
    /// The model has an open assumption.
    OpenAssumptions,
    /// A step is a draw, so a pass pays only on average.
    Draw,
    /// Turns are capped.
    TurnsCapped,
    /// The target has a cap.
    TargetCapped,
    /// A step reads the target with `<=` or `==`.
    TargetGuarded,
    /// Each pass uses up some of a limit.
    Limited,
    /// The target does not rise, so this is no loop.
    NoGain,
    /// Something else is used up, or piles up against a limit, so this is no loop.
    NotRestored,
    /// A step is intended income, so this is no loop.
    Intended,
}

/// Steps that the kernel has replayed, and what they prove about repeating them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// What is added to the opening state.
    pub needs: BTreeMap<SlotId, Integer>,
    /// From the opening state to where the loop starts.
    pub setup: Played,
    /// The first pass.
    pub pass: Played,
    /// How a loop through chance is played. Its gain and leftovers are this one's averages.
    pub strategy: Option<Strategy>,
    /// What each pass adds to the target.
    pub gain: Integer,
    /// What each pass leaves over, besides its gain.
    pub leftovers: BTreeMap<SlotId, Integer>,
    /// The rates that a pass fires, those of the clock's that are part of it included.
    fired: BTreeSet<RateId>,
    /// How much of each limit a pass uses up.
    pub limited_by: BTreeMap<SlotId, Integer>,
    /// Why it repeats forever, unless there is a reason to withhold that.
    pub certificate: Option<Certificate>,
    /// Every such reason.
    pub withheld: BTreeSet<Withheld>,
}

impl Loop {
    /// Replays a proposal, and rejects it if it is no loop.
    pub fn check(
        model: &CheckedModel,
        review: Review,
        target: SlotId,
        lasso: Lasso,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        Self::check_in((model, None), review, target, BTreeMap::new(), lasso, budget)
    }

    /// The same in a setting, which says what may be found, used up and repeated.
    pub fn check_in(
        place @ (model, setting): (&CheckedModel, Option<&Setting>),
        review: Review,
        target: SlotId,
        needs: BTreeMap<SlotId, Integer>,
        Lasso { setup, steps, strategy }: Lasso,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let is_found = |slot: &&SlotId| setting.is_some_and(|it| it.finds().contains_key(slot));
        if let Some(slot) = needs.keys().find(|slot| !is_found(slot)) {
            return Err(Flaw::NotFound(*slot).into());
        }
        let mut economy = open_with(model, &needs, budget)?.supposing();
        let setup = Played::run(&mut economy, target, setup, budget)?;
        let pass = Self::replay(place, review, (target, true), &mut economy, steps, budget)?;
        let mut found = Self { needs, setup, ..pass };
        let lucky_use = found.limited_by.clone();
        if let Some(strategy) = strategy {
            let is_limit = |slot| setting.is_some_and(|it| it.limits().contains_key(&slot));
            let mut drift =
                strategy.check(model, target, (&economy, &found.leftovers), is_limit, budget)?;
            found.gain = drift.changes.remove(&target).unwrap_or_default();
            drift.changes.retain(|_, change| !change.is_zero());
            found.limited_by = take_limits(setting, &mut drift.changes);
            let time = model.rules().time().filter(|_| !drift.elapsed.is_zero());
            found.limited_by.extend(time.map(|clock| (clock.time, drift.elapsed)));
            let reasons = [
                (Withheld::Draw, true),
                (Withheld::TargetGuarded, drift.limits_target),
                (Withheld::Limited, !found.limited_by.is_empty()),
                (Withheld::NoGain, found.gain <= Integer::ZERO),
                (Withheld::NotRestored, drift.changes.values().any(|it| *it < Integer::ZERO)),
                (Withheld::Intended, strategy.choices.iter().any(|it| is_income(place, it.1.rate))),
            ];
            found.withheld.extend(reasons.iter().filter(|it| it.1).map(|it| it.0));
            (found.leftovers, found.certificate, found.strategy) =
                (drift.changes, None, Some(strategy));
        }
        for (slot, used) in lucky_use {
            let limit = setting.and_then(|setting| setting.limits().get(&slot));
            let is_short = Integer::from(economy.balance(slot).clone()) < used;
            if limit == Some(&Limit::Stock { renewed: false }) && is_short {
                return Err(Flaw::OnlyOnce(slot).into());
            }
        }
        let lucky = found.withheld.get(&Withheld::Draw).filter(|_| found.strategy.is_none());
        match found.withheld.range(Withheld::NoGain..).next().or(lucky) {
            Some(reason) => Err(Flaw::NoLoop(*reason).into()),
            None => Ok(found),
        }
    }

    /// Whether it repeats forever in the model as written, reviewed or not, if only on average.
    pub fn is_endless(&self) -> bool {
        self.withheld.range(Withheld::TurnsCapped..).next().is_none()
    }

    /// The rates that it fires again and again.
    pub fn rates(&self) -> BTreeSet<RateId> {
        match &self.strategy {
            Some(strategy) => strategy.choices.iter().map(|(_, it)| it.rate).collect(),
            None => self.fired.clone(),
        }
    }

    /// Some steps as a pass with no set-up. Where it is `apart` from income, what the clock's rates
    /// bring is left out of it, unless the setting lets a loop use them.
    pub(crate) fn replay(
        place @ (model, setting): (&CheckedModel, Option<&Setting>),
        review: Review,
        (target, is_apart): (SlotId, bool),
        economy: &mut Economy,
        steps: Vec<Step>,
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let (rules, start) = (model.rules(), economy.fork());
        let pass = Played::run(economy, target, steps, budget)?;
        let counts = |rate| !is_apart || !is_income(place, rate);
        let course = Course::of([&start, economy], &pass.steps, &counts, budget)?;
        let fired: BTreeSet<_> = course.rates().filter(|&rate| !model.rate(rate).waits()).collect();
        let intended = fired.iter().any(|&rate| is_income(place, rate));
        let drawn = fired.iter().any(|&rate| !model.rate(rate).outcomes.is_empty());
        let (gain, guarded) = (course.gain(rules, target), course.guarded(rules));

        let mut leftovers = course.changes.clone();
        leftovers.remove(&target);
        let mut limited_by = take_limits(setting, &mut leftovers);
        let is_steady = course.drifting().is_empty() || course.growing(rules, target).is_some();
        let mut restored = is_steady || gains_again(economy, &pass.steps, target, &counts, budget)?;
        for (slot, change) in
            course.drifting().into_iter().filter(|it| !is_steady && it.0 != target)
        {
            let is_own = model.owner(slot) == model.owner(target);
            let is_renewed = setting
                .is_some_and(|it| it.limits().get(&slot) == Some(&Limit::Stock { renewed: true }));
            // A price that a set-up has pushed one way would seem to pay on its way back.
            let way_out = start.worth(slot) - &rules.slot(slot).opening;
            restored &= is_own || is_renewed || way_out * &change >= Integer::ZERO;
            if (!is_own || change > Integer::ZERO) && leftovers.remove(&slot).is_some() {
                limited_by.insert(slot, change.clone().max(-change));
            }
        }
        limited_by.extend(
            rules
                .time()
                .filter(|_| !course.elapsed.is_zero())
                .map(|it| (it.time, course.elapsed.clone())),
        );
        let is_free = |slot: &SlotId| rules.slot(*slot).cap.is_none() && !guarded.contains(slot);
        restored &= leftovers.iter().all(|(slot, change)| *change > Integer::ZERO && is_free(slot));
        let reasons = [
            (Withheld::Unreviewed, review == Review::Unreviewed),
            (Withheld::OpenAssumptions, model.open_assumptions().next().is_some()),
            (Withheld::TurnsCapped, rules.clock().is_some()),
            (Withheld::TargetCapped, rules.slot(target).cap.is_some()),
            (Withheld::TargetGuarded, guarded.contains(&target)),
            (Withheld::Limited, !limited_by.is_empty() || !is_steady),
            (Withheld::NoGain, gain <= Integer::ZERO),
            (Withheld::NotRestored, !restored),
            (Withheld::Intended, intended),
            (Withheld::Draw, drawn),
        ];
        let withheld: BTreeSet<_> = reasons.iter().filter(|it| it.1).map(|it| it.0).collect();
        let kind = if leftovers.is_empty() { Certificate::Cycle } else { Certificate::Surplus };
        let certificate = withheld.is_empty().then_some(kind);
        let (needs, setup, strategy) = Default::default();
        Ok(Self {
            needs,
            setup,
            pass,
            strategy,
            gain,
            leftovers,
            fired,
            limited_by,
            certificate,
            withheld,
        })
    }
}

/// Whether some steps can be played once more from a state, and gain again.
fn gains_again(
    start: &Economy,
    steps: &[Step],
    target: SlotId,
    counts: &dyn Fn(RateId) -> bool,
    budget: &Budget,
) -> Result<bool, Stop> {
    let mut end = start.fork();
    let course = replay(&mut end, steps, budget)
        .and_then(|_| Course::of([start, &end], steps, counts, budget));
    match course {
        Ok(course) => Ok(course.gain(start.rules(), target) > Integer::ZERO),
        Err(Rejection::Flawed(_)) => Ok(false),
        Err(Rejection::Stopped(stop)) => Err(stop),
    }
}

/// Whether no pass may use a rate.
fn is_income((model, setting): (&CheckedModel, Option<&Setting>), rate: RateId) -> bool {
    setting.map_or_else(|| model.is_intended(rate), |setting| !setting.repeats_rate(rate))
}

/// Takes out of some changes those that use up a limit, and gives how much each uses.
fn take_limits(
    setting: Option<&Setting>,
    changes: &mut BTreeMap<SlotId, Integer>,
) -> BTreeMap<SlotId, Integer> {
    let used = |(slot, change): (&SlotId, &Integer)| {
        let amount = match setting?.limits().get(slot)? {
            Limit::Stock { .. } => -change,
            Limit::Tally => change.clone(),
            Limit::Level => change.clone().max(-change),
        };
        (amount > Integer::ZERO).then_some((*slot, amount))
    };
    let used: BTreeMap<_, _> = changes.iter().filter_map(used).collect();
    changes.retain(|slot, _| !used.contains_key(slot));
    used
}
