//! What a day is in a simulation, and how long its runs are.

use multiagent_kernel::{Integer, Quantity, RateId, SlotId, limits};
use multiagent_model::Formula;
use multiagent_solve::play::{Calendar, Simulation, Survey};

use super::{SimulateOptions, policy::Unplayable};
use crate::{Error, Model};

/// The milliseconds of a day.
const DAY: u32 = 86_400_000;
const WEEK_DAYS: u8 = 7;

/// What the figures of a plan are for.
#[derive(Clone, Debug)]
pub(super) enum Span {
    /// One firing of a rate that the clock does not fire.
    Firing(RateId),
    /// So many milliseconds.
    Time(Integer),
}

/// The days of a simulation, and what ends its runs.
pub(super) struct Dates {
    /// The period and its name, if the model has one.
    pub(super) period: Option<(String, Span)>,
    calendar: Option<Calendar>,
    /// The days that a run may last, and its single firings.
    pub(super) days: Option<u64>,
    pub(super) steps: Option<u64>,
    turns: Option<u64>,
    /// The time after which no condition changes. It is 0 where none reads the time.
    horizon: Quantity,
}

impl Dates {
    pub(super) fn new(
        model: &Model,
        options: &SimulateOptions,
        until: Option<&Formula>,
    ) -> Result<Self, Error> {
        let (checked, rules) = (model.checked(), model.checked().rules());
        let (period, horizon) =
            (period(model, options.per.as_deref())?, checked.horizon(until, &[]));
        // A clock on which nothing falls due only adds up work. Days then pass by their own rate.
        let is_untimed = |rate: &RateId| {
            let is_instant = !rules.rates()[rate.index()].may_take_time();
            horizon.is_zero() && rules.time().is_none_or(|clock| clock.is_simple && is_instant)
        };
        let calendar = match &period {
            Some((_, Span::Firing(rate))) if is_untimed(rate) => Some(Calendar::Firings(*rate)),
            _ => rules.time().map(|clock| Calendar::Time(clock.time)),
        };
        let turns = checked.document().turns.as_ref();
        let turns = turns.map(|turns| u64::try_from(&turns.0).unwrap_or(u64::MAX));
        let (mut days, mut steps) = (options.days, options.steps);
        let is_open = until.is_none() && days.or(steps).is_none() && horizon.is_zero();
        if days.is_some() && calendar.is_none() {
            return Err(Error::of(Unplayable::NoDays));
        } else if is_open && options.is_population() && calendar.is_some() {
            days = Some(SimulateOptions::POPULATION_DAYS);
        } else if is_open && options.is_population() && turns.is_none() && checked.ends().is_empty()
        {
            steps = Some(SimulateOptions::POPULATION_STEPS);
        }
        Ok(Self { period, calendar, days, steps, turns, horizon })
    }

    /// The rate whose firings count as days, where time does not.
    pub(super) fn day_rate(&self) -> Option<RateId> {
        if let Some(Calendar::Firings(rate)) = self.calendar { Some(rate) } else { None }
    }

    pub(super) fn has_weeks(&self) -> bool {
        self.calendar.is_some()
    }

    /// The single firings that a run may take before it has to show that its date moves.
    pub(super) fn most_steps(&self) -> u64 {
        self.steps.or(self.turns).unwrap_or(limits::DEFAULT_STEPS)
    }

    /// How far the date moves in some days.
    fn length(&self, days: impl Into<Quantity>) -> Quantity {
        days.into() * if self.day_rate().is_some() { 1 } else { DAY }
    }

    /// Makes the runs of a simulation end when they should.
    pub(super) fn bound<'a>(&self, mut simulation: Simulation<'a>) -> Simulation<'a> {
        let Some(calendar) = self.calendar else { return simulation };
        let length = self.days.map(|days| self.length(days));
        if self.steps.or(self.turns).is_none() {
            let date = length.as_ref().unwrap_or(&self.horizon);
            simulation = simulation.dated(calendar, date.clone().into());
        }
        match length {
            Some(length) => simulation.lasting(calendar, length.into()),
            None => simulation.counting(calendar),
        }
    }

    pub(super) fn survey(&self, money: Option<SlotId>) -> Survey {
        let named = (!self.horizon.is_zero()).then(|| &self.horizon - 1u8);
        Survey {
            money,
            weeks: self.calendar.map(|calendar| (calendar, self.length(WEEK_DAYS))),
            end: self.days.map(|days| self.length(days)).or(named),
        }
    }
}

/// The period that is named, or else the model's own if it has one.
fn period(model: &Model, name: Option<&str>) -> Result<Option<(String, Span)>, Error> {
    let period = match model.period(name) {
        Err(_) if name.is_none() => return Ok(None),
        period => period?,
    };
    let name = model.period_name(&period);
    Ok(name.zip(period.rate.map(Span::Firing).or(period.time.map(Span::Time))))
}
