//! Turns the options of a simulation into runs that can be played, and their totals into a report.

use std::{collections::BTreeMap, ops::Range, sync::OnceLock};

use multiagent_formats::write;
use multiagent_kernel::{Budget, Stop};
use multiagent_solve::play::{self, Simulation, Totals};

use super::{
    Policy, SimulateOptions, SimulateReport, calendar::Dates, condition, flows::Reading, game,
    totals::Settings,
};
use crate::{Error, Model};

/// The runs that have one policy. Without a population, all are of one group.
pub(super) struct Group<'a> {
    pub(super) runs: Range<u64>,
    pub(super) simulation: Simulation<'a>,
}

/// What a report has to know about the runs, besides their totals.
pub(super) struct Setup {
    whole: Settings,
    /// Each group of a population: the name of its policy, its first run and its settings.
    groups: Vec<(String, u64, Settings)>,
    first_run: u64,
    reading: Option<Reading>,
}

/// Does something with the groups that some options describe.
pub(super) fn prepared<T>(
    model: &Model,
    options: &SimulateOptions,
    job: impl FnOnce(&[Group], &Budget) -> T,
) -> Result<(T, Setup), Error> {
    let (checked, lapse) = (model.checked(), OnceLock::new());
    let until = options.until.as_deref().map(|it| condition(model, it)).transpose()?;
    let (game, dates) = (game(model, until.as_ref())?, Dates::new(model, options, until.as_ref())?);
    let money = options.money.as_ref().map(|slot| model.target(Some(slot))).transpose()?;
    let money = money.or_else(|| model.chief_currency());
    let mut own = vec![None; game.seats.len()];
    for (player, policy) in &options.policies {
        own[model.seat(player)?] = Some(policy);
    }
    let groups = options.groups();
    groups.iter().try_for_each(|(policy, _)| policy.check_name(model))?;
    let (mut lowered, time_left) = (Vec::new(), options.limits.countdown());
    for (policy, runs) in &groups {
        let seats = own.iter().map(|own| own.unwrap_or(policy)).enumerate();
        let timed = || options.clone().limits(time_left(1));
        let policies = seats.map(|(seat, it)| it.lower(model, &game, seat, &lapse, &timed()));
        lowered.push((policies.collect::<Result<Vec<_>, _>>()?, runs.clone()));
    }
    let counts_days = options.is_population() || options.days.is_some() || options.per.is_some();
    let has_plans =
        lowered.iter().flat_map(|it| &it.0).any(|it| matches!(it, play::Policy::Follow(_)));
    let day_rate = dates.day_rate().filter(|_| counts_days || has_plans);
    let result = time_left(1).spend(|budget| {
        let group = |(policies, runs)| {
            let steps = dates.most_steps();
            let mut simulation = Simulation::new(&game, policies, options.seed, steps, budget);
            if day_rate == dates.day_rate() {
                simulation = dates.bound(simulation);
            }
            if options.keeps_flows {
                simulation = simulation.surveyed(checked.rules(), dates.survey(money));
            }
            Group { runs, simulation }
        };
        job(&lowered.into_iter().map(group).collect::<Vec<_>>(), budget)
    });
    if let Some(lapse) = lapse.get() {
        return Err(Error::of(lapse.clone()));
    }

    let settings = |label: String| Settings {
        seed: options.seed.to_string(),
        max_steps: dates.steps,
        max_days: dates.days,
        day_rate: day_rate.map(|rate| model.rate_name(rate)),
        until: until.as_ref().map(|until| write::condition(checked, until)),
        policies: labels(model, options, &own, &label),
    };
    let population = groups.iter().filter(|_| options.is_population());
    let mix =
        population.clone().map(|(policy, runs)| format!("{policy:?}={}", runs.end - runs.start));
    let whole = match options.is_population() {
        true => mix.collect::<Vec<_>>().join(","),
        false => options.policy.label(model, options),
    };
    let groups = population.map(|(policy, runs)| {
        (format!("{policy:?}"), runs.start, settings(policy.label(model, options)))
    });
    let reading = options.keeps_flows.then(|| Reading {
        period: dates.period.clone(),
        money,
        has_weeks: dates.has_weeks(),
    });
    let (whole, groups, first_run) = (settings(whole), groups.collect(), options.first_run);
    Ok((result, Setup { whole, groups, first_run, reading }))
}

/// Each player, and the name of its own policy or else that of all the others.
fn labels(
    model: &Model,
    options: &SimulateOptions,
    own: &[Option<&Policy>],
    others: &str,
) -> BTreeMap<String, String> {
    let labels =
        own.iter().map(|own| own.map_or(others.to_owned(), |policy| policy.label(model, options)));
    model.players().map(str::to_owned).zip(labels).collect()
}

impl Setup {
    /// `parts` has the totals of each group that was begun.
    pub(super) fn report(
        self,
        model: &Model,
        parts: Vec<Totals>,
        stop: Option<Stop>,
    ) -> SimulateReport {
        let Self { whole, groups, first_run, reading } = self;
        let report = |first, settings, totals: Totals| {
            let flows = reading.as_ref().map(|reading| reading.flows(model, &totals));
            SimulateReport {
                flows,
                ..SimulateReport::from_run(first, model, settings, totals, stop)
            }
        };
        let mut parts = parts.into_iter();
        if groups.is_empty() {
            return report(first_run, whole, parts.next().unwrap_or_default());
        }
        let mut all = Totals::default();
        let groups = groups.into_iter().map(|(policy, first, settings)| {
            let totals = parts.next().unwrap_or_default();
            all.merge(&totals);
            SimulateReport { policy: Some(policy), ..report(first, settings, totals) }
        });
        let groups = groups.collect();
        SimulateReport { groups, ..report(first_run, whole, all) }
    }
}
