//! Time, as assets of the clock: how much has passed, what is on its way, who is busy, and how long
//! it is until each rate that the clock fires. All but the first count down.
//!
//! Where one party fires every rate, nobody can move while it is busy. So an exchange that takes
//! time then also lets that time pass.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use crate::{
    AccountId, BoundRate, Comparison, Economy, Effect, Formula, Guard, Operator, Part, Quantity,
    Rate, RateId, Refusal, Rules, SlotId, Variable, limits, pairs,
};

/// When a rate fires, and for how long. Durations are in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Timing {
    /// It takes its goods at once, and gives the others when both durations have passed.
    Work {
        /// How long whoever fires it can fire nothing else.
        takes: Quantity,
        /// How much longer its goods take.
        after: Quantity,
    },
    /// The clock fires it, if it can fire then. It gives only as much as fits under each cap.
    Every {
        /// The time until it is first due, and between one time and the next. It is above 0.
        period: Quantity,
        /// Of those that are due together, the one with the lowest fires first.
        rank: usize,
    },
    /// It lets time pass until the next thing is due.
    Wait,
}

/// Who fires a rate, and so is busy while it takes time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worker {
    /// No account in particular.
    #[default]
    House,
    /// This one.
    Account(AccountId),
    /// The one that plays the role at this position among those that the exchange binds.
    Role(usize),
}

/// A rate that the clock fires.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timer {
    /// The rate.
    pub rate: RateId,
    /// How often.
    pub period: Quantity,
    /// The slot that holds the time until it is next due, from 1 to the period.
    pub next: SlotId,
}

/// The slots of time, which no rate can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clock {
    /// The time that has passed.
    pub time: SlotId,
    /// The rate that waits.
    pub wait: RateId,
    /// In the order in which they fire.
    pub timers: Vec<Timer>,
    /// For each worker that can be busy, in order, the slot that holds for how much longer. The
    /// house has no account.
    pub busy: Vec<(Option<AccountId>, SlotId)>,
    /// For each slot that goods can be on their way to, in order, the slot that lists them.
    pub queues: Vec<(SlotId, SlotId)>,
    /// Whether one party fires every rate.
    pub is_solo: bool,
    /// Whether nothing is ever due, so that to take time is only to add to [`Self::time`].
    pub is_simple: bool,
}

impl Rate {
    /// Whether whoever fires it may be busy for a while.
    pub fn may_take_time(&self) -> bool {
        matches!(self.timing.as_deref(), Some(Timing::Work { takes, .. }) if !takes.is_zero())
            || self.formulas.iter().any(|(part, _)| *part == Part::Takes)
    }

    /// Whether its goods may come later than that.
    pub fn may_come_after(&self) -> bool {
        matches!(self.timing.as_deref(), Some(Timing::Work { after, .. }) if !after.is_zero())
            || self.formulas.iter().any(|(part, _)| *part == Part::After)
    }

    /// How often the clock fires it.
    pub fn period(&self) -> Option<&Quantity> {
        if let Some(Timing::Every { period, .. }) = self.timing.as_deref() {
            Some(period)
        } else {
            None
        }
    }

    /// Whether it is the one that waits.
    pub fn waits(&self) -> bool {
        self.timing.as_deref() == Some(&Timing::Wait)
    }

    /// Whether the clock could fire it, if it is the clock's: it needs no account, number or draw.
    pub(crate) fn has_sound_timing(&self) -> bool {
        let is_bare = self.bound_roles().next().is_none()
            && self.choose.is_empty()
            && self.outcomes.is_empty();
        let is_instant = !self.may_take_time() && !self.may_come_after();
        let has_worker = !matches!(self.by, Worker::Role(at) if at >= self.bound_roles().count());
        has_worker
            && match self.timing.as_deref() {
                Some(Timing::Every { period, .. }) => is_bare && is_instant && !period.is_zero(),
                Some(Timing::Wait) => is_bare && self.roles.is_empty() && !self.has_formulas(),
                _ => true,
            }
    }

    fn workers(&self) -> Vec<Option<AccountId>> {
        match self.by {
            Worker::House => vec![None],
            Worker::Account(account) => vec![Some(account)],
            Worker::Role(at) => {
                let role = self.bound_roles().nth(at).expect("the role was checked");
                role.holder.accounts().iter().copied().map(Some).collect()
            }
        }
    }
}

impl Clock {
    /// The clock of some rules whose declared slots are all there, if a rate waits. `add` makes a
    /// slot that opens with some amount, and says which it is.
    pub(crate) fn new(rules: &Rules, mut add: impl FnMut(Quantity) -> SlotId) -> Option<Self> {
        let rates = || rules.rate_ids().zip(rules.rates());
        let (wait, _) = rates().find(|(_, rate)| rate.waits())?;
        let time = add(Quantity::ZERO);
        let mut ranked: Vec<_> = rates()
            .filter_map(|(id, rate)| match rate.timing.as_deref()? {
                Timing::Every { period, rank } => Some((*rank, id, period.clone())),
                _ => None,
            })
            .collect();
        ranked.sort();
        let timer =
            |(_, rate, period): (_, _, Quantity)| Timer { rate, next: add(period.clone()), period };
        let timers: Vec<_> = ranked.into_iter().map(timer).collect();

        let worked =
            || rules.rates().iter().filter(|rate| !rate.waits() && rate.period().is_none());
        let is_solo = worked().flat_map(Rate::workers).collect::<BTreeSet<_>>().len() <= 1;
        let is_simple = is_solo && timers.is_empty() && !worked().any(Rate::may_come_after);
        let (mut workers, mut awaited) = (BTreeSet::new(), BTreeSet::new());
        for rate in worked().filter(|it| !is_simple && (it.may_take_time() || it.may_come_after()))
        {
            workers.extend(rate.workers().into_iter().filter(|_| rate.may_take_time()));
            for (role, asset) in rate.given() {
                let accounts = rate.roles[role].holder.accounts().iter();
                awaited.extend(accounts.filter_map(|&account| rules.slot_of(account, asset)));
            }
        }
        let busy = workers.into_iter().map(|worker| (worker, add(Quantity::ZERO))).collect();
        let queues = awaited.into_iter().map(|slot| (slot, add(Quantity::ZERO))).collect();
        Some(Self { time, wait, timers, busy, queues, is_solo, is_simple })
    }

    /// Refuses to let so much time pass if too many of its rates would fall due, fired or not.
    pub(crate) fn meter(&self, span: &Quantity) -> Result<(), Refusal> {
        let due: Quantity = self.timers.iter().map(|timer| span / &timer.period).sum();
        if due > limits::STEPWISE.into() { Err(Refusal::TooLong) } else { Ok(()) }
    }

    /// Whether a slot is one of the clock's.
    pub fn has(&self, slot: SlotId) -> bool {
        let count = self.timers.len() + self.busy.len() + self.queues.len();
        (self.time.index()..=self.time.index() + count).contains(&slot.index())
    }
}

impl Rules {
    /// Who fires a bound rate. The house has no account.
    pub fn worker(&self, rate: RateId, accounts: &[AccountId]) -> Option<AccountId> {
        match self.rates()[rate.index()].by {
            Worker::House => None,
            Worker::Account(account) => Some(account),
            Worker::Role(at) => Some(accounts[at]),
        }
    }

    /// Whether an exchange of a rate may let time pass.
    pub fn moves_clock(&self, rate: RateId) -> bool {
        let may_take_time = || self.rates()[rate.index()].may_take_time();
        self.time().is_some_and(|clock| clock.wait == rate || clock.is_solo && may_take_time())
    }

    /// The slot that says how much longer whoever fires a bound rate is busy, if it ever is.
    pub(crate) fn busy_slot(&self, bound: &BoundRate) -> Option<SlotId> {
        let (clock, law) = (self.time()?, &self.rates()[bound.rate.index()]);
        let worker = self.worker(bound.rate, &bound.accounts);
        let at = clock.busy.binary_search_by_key(&worker, |it| it.0).ok()?;
        (!law.waits() && law.period().is_none()).then_some(clock.busy[at].1)
    }

    /// Adds to a bound rate its constant durations, and that its worker must be free.
    pub(crate) fn bind_time(&self, bound: &mut BoundRate, clock: &Clock) {
        if let Some(slot) = self.busy_slot(bound).filter(|_| !clock.is_solo) {
            let is_free = Guard { comparison: Comparison::AtMost, value: Quantity::ZERO };
            bound.effect_mut(slot).guards.push(is_free);
        }
        if let Some(Timing::Work { takes, after }) =
            self.rates()[bound.rate.index()].timing.as_deref()
        {
            bound.after = after.clone();
            self.lengthen(bound, takes);
        }
    }

    /// Makes a firing take so much longer.
    pub(crate) fn lengthen(&self, bound: &mut BoundRate, more: &Quantity) {
        bound.takes += more;
        if let Some(clock) = self.time().filter(|clock| clock.is_simple && !more.is_zero()) {
            bound.effect_mut(clock.time).produce += more;
        }
    }

    /// A rate of the clock's, with each gift to a capped slot cut down to what fits.
    pub(crate) fn fitted(&self, law: &Rate) -> Rate {
        let mut fitted = law.clone();
        let set = law
            .formulas
            .iter()
            .filter_map(|it| if let Part::Set(at) = it.0 { Some(at) } else { None });
        let set: BTreeSet<_> = set.collect();
        let places: BTreeSet<_> = law.given().chain(set.iter().copied()).collect();
        for place @ (role, asset) in places {
            let slot = self.slot(self.slot_at(law, &[], place));
            let Some(cap) = &slot.cap else { continue };
            let sum = |part: Part, constant: Quantity| {
                let formulas = law.formulas.iter().filter(|it| it.0 == part).map(|it| it.1.clone());
                Operator::Add.of(formulas.chain([Formula::number(constant)]))
            };
            let room = Formula::Variable(Variable::Room(place));
            let (part, wanted, fits) = if set.contains(&place) {
                let held = Formula::Variable(Variable::Balance(place));
                let fits = if slot.coming.is_some() {
                    Operator::Add.of([room, held])
                } else {
                    Formula::number(cap.clone())
                };
                (Part::Set(place), sum(Part::Set(place), Quantity::ZERO), fits)
            } else {
                let taken = sum(Part::Consume(place), law.roles[role].consume.get(asset));
                let wanted = sum(Part::Produce(place), law.roles[role].produce.get(asset));
                (Part::Produce(place), wanted, Operator::Add.of([room, taken]))
            };
            let others = fitted.roles[role].produce.iter().filter(|it| it.0 != asset);
            fitted.roles[role].produce = others.map(|(asset, it)| (asset, it.clone())).collect();
            fitted.formulas.retain(|it| it.0 != part);
            fitted.formulas.push((part, Operator::Min.of([wanted, fits])));
        }
        fitted
    }
}

impl Economy {
    /// What is on its way to a slot, the soonest first: the time until it arrives, and how much.
    pub fn on_the_way(&self, slot: SlotId) -> Vec<[Quantity; 2]> {
        self.rules().slot(slot).coming.map_or(Vec::new(), |list| pairs::unpack(self.balance(list)))
    }

    /// How much that is in all. It counts against the cap of the slot.
    pub fn coming(&self, slot: SlotId) -> Quantity {
        self.on_the_way(slot).into_iter().map(|[_, amount]| amount).sum()
    }

    /// The time until goods arrive, a worker is free or the clock fires a rate, if any of them will.
    pub fn next_due(&self) -> Option<Quantity> {
        let clock = self.rules().time()?;
        let counting =
            clock.timers.iter().map(|it| it.next).chain(clock.busy.iter().map(|it| it.1));
        let counting = counting.map(|slot| self.balance(slot).clone()).filter(|it| !it.is_zero());
        let waiting = clock.queues.iter().filter(|(_, list)| !self.balance(*list).is_zero());
        let arrivals = waiting.filter_map(|(slot, _)| self.on_the_way(*slot).into_iter().next());
        counting.chain(arrivals.map(|[due, _]| due)).min()
    }

    /// The time until the clock ends play, if it will.
    pub(crate) fn time_left(&self) -> Option<Quantity> {
        let time = self.rules().time()?.time;
        let ends = self.rules().provided.iter().filter(|(slot, _)| *slot == time);
        let last = ends.map(|(_, guard)| &guard.value).min()?;
        (last >= self.balance(time)).then(|| last + 1u8 - self.balance(time))
    }

    /// The first slot of the clock that holds what no play could leave there.
    pub(crate) fn misstated_time(&self) -> Option<SlotId> {
        let clock = self.rules().time()?;
        let is_late = |it: &&Timer| !(&Quantity::ONE..=&it.period).contains(&self.balance(it.next));
        let is_unsound = |(slot, list): &&(SlotId, SlotId)| {
            let (coming, cap) = (self.on_the_way(*slot), self.rules().slot(*slot).cap.as_ref());
            pairs::pack(&coming) != *self.balance(*list)
                || !coming.is_sorted_by(|one, next| one[0] < next[0])
                || coming.iter().flatten().any(Quantity::is_zero)
                || cap.is_some_and(|cap| self.coming(*slot) + self.balance(*slot) > *cap)
        };
        let late = clock.timers.iter().find(is_late).map(|timer| timer.next);
        late.or_else(|| clock.queues.iter().find(is_unsound).map(|it| it.1))
    }
}

impl BoundRate {
    /// The effect on a slot, which is added as one that does nothing if there is none.
    pub(crate) fn effect_mut(&mut self, slot: SlotId) -> &mut Effect {
        let at = self.effects.binary_search_by_key(&slot, |it| it.slot).unwrap_or_else(|at| {
            self.effects.insert(at, Effect::on(slot));
            at
        });
        &mut self.effects[at]
    }
}
