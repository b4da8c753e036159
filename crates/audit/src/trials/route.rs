//! Routes: a few actions in turn, each fired by a rule of thumb unless a number is given.
//!
//! The rule is to make good what the pass has used up, if that is left to this action. Otherwise it is
//! to fire as much as it can, without eating into anything that no later action brings back.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, Quantity, Receipt, SlotId, Step};

use super::{
    Actor,
    action::Action,
    sizes::{Sizes, last_where},
};

/// The most firings of a leg, where they are played one at a time, and where they are a batch.
const FIRINGS: u16 = 200;
const BATCH: u64 = 1 << 60;
/// The most waits for one leg.
const WAITS: usize = 30;
/// How many actions deep a slot is followed to what provides it.
const DEPTH: usize = 4;

/// What a leg chooses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Size {
    Most,
    Bargain,
    Exactly(Quantity),
}

#[derive(Clone)]
pub(super) struct Leg<'a> {
    pub(super) action: &'a Action,
    pub(super) size: Size,
    /// How often it fires, where no rule says.
    pub(super) times: Option<Quantity>,
    /// In a set-up, the balance that it is there to reach.
    goal: Option<(SlotId, Integer)>,
}

impl<'a> Leg<'a> {
    pub(super) fn new(action: &'a Action) -> Self {
        Self { action, size: Size::Most, times: None, goal: None }
    }

    pub(super) fn sized(self, size: Size) -> Self {
        Self { size, ..self }
    }
}

/// What legs are measured against.
pub(super) struct Ground<'g, 'a> {
    /// The state before the first of them.
    pub(super) start: &'g Actor<'a>,
    /// The slots that need not be restored: the target, and the limits.
    pub(super) spent: &'g BTreeSet<SlotId>,
}

type Floors = BTreeMap<SlotId, Integer>;

impl Ground<'_, '_> {
    /// Plays the first of some legs.
    pub(super) fn play(&self, actor: &mut Actor, legs: &[Leg]) {
        let [leg, later @ ..] = legs else { return };
        let is_left = |slot: &&SlotId| {
            !self.spent.contains(slot) && !later.iter().any(|it| it.action.gives.contains(slot))
        };
        let at_start = |slot: &SlotId| (*slot, self.start.holds(*slot));
        let floors = leg.action.takes.iter().filter(is_left).map(at_start).collect();
        let owed = leg
            .action
            .gives
            .iter()
            .filter(is_left)
            .map(at_start)
            .filter(|(slot, it)| actor.holds(*slot) < *it);
        // The rest of a set-up is what the goal of a leg needs.
        let (floors, goals) = match &leg.goal {
            Some(goal) => (Floors::new(), Floors::from([goal.clone()])),
            None => (floors, owed.collect()),
        };
        leg.play(actor, &floors, &goals);
    }
}

impl Leg<'_> {
    pub(super) fn play(&self, actor: &mut Actor, floors: &Floors, goals: &Floors) {
        if self.action.is_scheduled {
            let clock = actor.model.rules().time().expect("the clock fires it");
            let timer = clock
                .timers
                .iter()
                .find(|it| it.rate == self.action.bound.rate)
                .expect("it has a timer");
            let periods = self.times.clone().unwrap_or(if goals.is_empty() {
                Quantity::ONE
            } else {
                FIRINGS.into()
            });
            let end = actor.time() + periods * &timer.period;
            while actor.time() < end && !is_met(actor, goals) && actor.wait() {}
            return;
        }
        let mut waiting = actor.clone();
        for _ in 0..WAITS {
            if is_met(&waiting, goals) || self.fire(&mut waiting, floors, goals) {
                *actor = waiting;
                return;
            } else if !waiting.wait() {
                return;
            }
        }
    }

    /// Whether it has fired at all.
    fn fire(&self, actor: &mut Actor, floors: &Floors, goals: &Floors) -> bool {
        let is_fit = |receipt: &Receipt| {
            let mut falls = receipt.changes.iter().filter(|it| it.after < it.before);
            falls.all(|it| {
                floors.get(&it.slot).is_none_or(|floor| *floor <= it.after.clone().into())
            })
        };
        if actor.model.rules().is_constant(self.action.bound.rate) {
            return self.fire_a_batch(actor, &is_fit, goals);
        }
        let mut last = None::<Quantity>;
        let times = self.times.as_ref().map_or(FIRINGS, |it| it.try_into().unwrap_or(u16::MAX));
        let mut fire_once = |actor: &mut Actor| {
            let chosen = match self.action.formulas.choose.is_empty() {
                true => actor
                    .assess(&self.action.exchange(Vec::new()))
                    .filter(is_fit)
                    .map(|_| Vec::new())?,
                false => self.choose(actor, &is_fit, goals, last.as_ref())?,
            };
            last = chosen.first().cloned();
            actor.run(vec![Step::Exchange(self.action.exchange(chosen))]).then_some(())
        };
        (0..times).take_while(|_| !is_met(actor, goals) && fire_once(actor).is_some()).count() > 0
    }

    fn choose(
        &self,
        actor: &Actor,
        is_fit: &dyn Fn(&Receipt) -> bool,
        goals: &Floors,
        last: Option<&Quantity>,
    ) -> Option<Vec<Quantity>> {
        let sizes = Sizes::new(actor, self.action, is_fit)?;
        let again = last.and_then(|last| sizes.choice(last));
        let size = match &self.size {
            Size::Exactly(size) => return sizes.choice(size),
            Size::Bargain if again.is_some() => return again,
            Size::Bargain => sizes.bargain()?,
            Size::Most if goals.is_empty() && again.is_some() => return again,
            Size::Most => sizes.most()?,
        };
        if goals.is_empty() || self.size == Size::Bargain {
            return sizes.choice(&size);
        }
        let falls_short = |size: &Quantity| {
            let mut after = actor.clone();
            !sizes.choice(size).is_some_and(|it| {
                after.run(vec![Step::Exchange(self.action.exchange(it))]) && is_met(&after, goals)
            })
        };
        sizes.choice(&(last_where([Quantity::ZERO, size.clone()], falls_short) + 1u8).min(size))
    }

    fn fire_a_batch(
        &self,
        actor: &mut Actor,
        is_fit: &dyn Fn(&Receipt) -> bool,
        goals: &Floors,
    ) -> bool {
        let batch = |units: &Quantity| multiagent_kernel::Exchange {
            units: units.clone(),
            ..self.action.exchange(Vec::new())
        };
        let fits = |units: &Quantity| actor.assess(&batch(units)).is_some_and(|it| is_fit(&it));
        let enough = goals.iter().filter_map(|(slot, goal)| {
            let each = self.action.bound.effect(*slot)?.delta();
            Quantity::try_from((goal - actor.holds(*slot) + &each - 1u8) / each.max(Integer::ONE))
                .ok()
        });
        let wanted = self.times.clone().or(enough.max()).unwrap_or(BATCH.into());
        if wanted.is_zero() || !fits(&Quantity::ONE) {
            return false;
        }
        let units = last_where([Quantity::ONE, wanted], fits);
        // What is free and never runs out is taken in a small amount.
        let units = if units == BATCH.into() { FIRINGS.into() } else { units };
        actor.run(vec![Step::Exchange(batch(&units))])
    }
}

fn is_met(actor: &Actor, goals: &Floors) -> bool {
    !goals.is_empty() && goals.iter().all(|(slot, goal)| actor.holds(*slot) >= *goal)
}

/// Finds the actions that lead to a slot, and away from it.
pub(super) struct Map<'a> {
    pub(super) actions: &'a [Action],
    /// Money and limits, which nothing has to provide.
    pub(super) spent: &'a BTreeSet<SlotId>,
    /// Which is taken where several would do.
    pub(super) variant: usize,
}

impl<'a> Map<'a> {
    fn pick(&self, fits: impl Fn(&Action) -> bool) -> Option<&'a Action> {
        let mut all: Vec<_> = self.actions.iter().filter(|it| fits(it)).collect();
        all.sort_by_key(|it| {
            (
                it.is_scheduled,
                !it.takes.iter().all(|slot| self.spent.contains(slot)),
                it.takes.len(),
            )
        });
        all.get(self.variant % all.len().max(1)).copied()
    }

    /// The legs that raise a slot, or else lower it, each after those that provide what it lacks. Those of
    /// a pass must be able to repeat. None is of an action that is `taken`.
    pub(super) fn moving(
        &self,
        start: &Actor,
        (slot, raise): (SlotId, bool),
        in_pass: bool,
        taken: &[&Action],
    ) -> Vec<Leg<'a>> {
        let (mut legs, mut wanted) = (Vec::<Leg>::new(), vec![(slot, raise, 0)]);
        while let Some((slot, raise, depth)) = wanted.pop() {
            let is_new = |it: &Action| {
                taken
                    .iter()
                    .copied()
                    .chain(legs.iter().map(|leg| leg.action))
                    .all(|other| other.id != it.id)
            };
            let fits = |it: &Action| {
                (it.repeats || !in_pass)
                    && is_new(it)
                    && if raise { &it.gives } else { &it.takes }.contains(&slot)
            };
            let Some(action) = self.pick(fits) else { continue };
            legs.insert(0, Leg::new(action));
            let lacking =
                action.needs().filter(|(slot, least)| depth < DEPTH && start.holds(*slot) < *least);
            wanted.extend(lacking.map(|(slot, _)| (slot, true, depth + 1)));
        }
        legs
    }

    /// The legs of a set-up that fill a slot to some balance.
    pub(super) fn providing(&self, start: &Actor, slot: SlotId, goal: Integer) -> Vec<Leg<'a>> {
        let mut legs = self.moving(start, (slot, true), false, &[]);
        let mut needs = BTreeMap::from([(slot, goal)]);
        for leg in legs.iter_mut().rev() {
            leg.goal = needs
                .iter()
                .find(|(slot, _)| leg.action.gives.contains(slot))
                .map(|(slot, it)| (*slot, it.clone()));
            let Some((slot, goal)) = &leg.goal else { continue };
            let each = leg
                .action
                .bound
                .effect(*slot)
                .map(|it| it.delta())
                .unwrap_or_default()
                .max(Integer::ONE);
            let times = (goal - start.holds(*slot) + &each - 1u8) / each;
            for (slot, least) in leg.action.needs() {
                *needs.entry(slot).or_default() +=
                    if leg.action.takes.contains(&slot) { least * &times } else { least };
            }
        }
        legs
    }

    /// Adds legs that turn back what some legs have gathered, and make good what they have used up.
    pub(super) fn close(&self, legs: &mut Vec<Leg<'a>>) {
        for _ in 0..2 * DEPTH {
            let is_new = |it: &Action| {
                it.repeats && !it.is_scheduled && legs.iter().all(|leg| leg.action.id != it.id)
            };
            let mut open = legs.iter().enumerate().rev().flat_map(|(at, leg)| {
                let later = &legs[at + 1..];
                let gathered = leg
                    .action
                    .gives
                    .iter()
                    .filter(move |slot| later.iter().all(|it| !it.action.takes.contains(slot)));
                let used = leg
                    .action
                    .takes
                    .iter()
                    .filter(|slot| legs.iter().all(|it| !it.action.gives.contains(slot)));
                gathered
                    .map(|slot| (*slot, false))
                    .chain(used.map(|slot| (*slot, true)))
                    .collect::<Vec<_>>()
            });
            let mends = |(slot, raise): (SlotId, bool)| {
                let fits = |it: &Action| {
                    is_new(it)
                        && if raise {
                            it.gives.contains(&slot)
                        } else {
                            it.takes.contains(&slot) && !it.gives.is_empty()
                        }
                };
                (!self.spent.contains(&slot)).then(|| self.pick(fits))?
            };
            let Some(action) = open.find_map(mends) else { return };
            legs.push(Leg::new(action));
        }
    }
}
