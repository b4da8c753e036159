//! Time in the naive machine. The kernel counts down in slots, and this keeps dates.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::document::{Rate, Timing};
use multiagent_kernel::Integer;

use crate::{Firing, Reference, Slot, State};

/// The time, and what is still to happen. Dates are milliseconds from the opening.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Calendar<'a> {
    /// The date.
    pub now: Integer,
    /// When each worker that is busy will be free. The house has no name.
    pub busy: BTreeMap<Option<&'a str>, Integer>,
    /// What arrives when, and where.
    pub coming: BTreeMap<(Integer, Slot<'a>), Integer>,
}

impl<'a> Calendar<'a> {
    /// All that is on its way to a slot.
    pub fn on_the_way(&self, slot: Slot<'a>) -> Integer {
        self.coming.iter().filter(|((_, to), _)| *to == slot).map(|(_, amount)| amount).sum()
    }
}

/// How often the clock fires a rate.
pub(crate) fn period(rate: &Rate) -> Option<Integer> {
    match rate.timing.as_deref()? {
        Timing::Every(period) => Some(period.0.clone().into()),
        _ => None,
    }
}

/// Whether the rates that anybody fires are all fired by the same one.
pub(crate) fn has_one_worker(rates: &[Rate]) -> bool {
    let mut workers = BTreeSet::new();
    for rate in rates.iter().filter(|it| !it.waits() && period(it).is_none()) {
        match rate.roles.iter().find(|role| Some(&role.name) == rate.by.as_ref()) {
            Some(role) => workers.extend(role.accounts.iter().map(Some)),
            None => workers.extend([rate.by.as_ref()]),
        }
    }
    workers.len() <= 1
}

impl<'a> Reference<'a> {
    /// The next date on which goods arrive, a worker is free or the clock has a rate to fire.
    pub fn next_date(&self, state: &State<'a>) -> Option<Integer> {
        let Calendar { now, busy, coming } = &state.calendar;
        let periods = self.document.rates.iter().filter_map(period);
        let strikes = periods.map(|period| (now / &period + 1) * period);
        let arrivals = coming.keys().map(|(date, _)| date);
        busy.values().chain(arrivals).cloned().chain(strikes).min()
    }

    /// Lets time pass until the next thing is due, or until play ends by the clock if that is sooner.
    pub(crate) fn wait(&self, state: State<'a>) -> Option<State<'a>> {
        let ends = self.document.ends.iter().filter(|end| self.is_time(&end.asset));
        let date =
            ends.map(|end| end.value.0.clone().into()).fold(self.next_date(&state)?, Ord::min);
        Some(self.pass_until(state, &date))
    }

    /// Lets everything happen that is due up to a date.
    pub(crate) fn pass_until(&self, mut state: State<'a>, date: &Integer) -> State<'a> {
        let mut timers: Vec<_> =
            self.document.rates.iter().filter_map(|it| Some((&it.name, period(it)?))).collect();
        timers.sort();
        while let Some(due) = self.next_date(&state).filter(|due| due <= date) {
            // What is due just as play ends by the clock still happens.
            state.calendar.now = &due - 1;
            for (rate, _) in timers.iter().filter(|(_, period)| (&due % period).is_zero()) {
                state = self.rewrite(&state, &Firing::of(rate)).unwrap_or(state);
            }
            state.calendar.now = due.clone();
            state.calendar.busy.retain(|_, until| *until > due);
            for ((date, slot), amount) in std::mem::take(&mut state.calendar.coming) {
                if date == due {
                    state.add(slot, amount);
                } else {
                    state.calendar.coming.insert((date, slot), amount);
                }
            }
        }
        state.calendar.now = date.clone();
        state
    }
}
