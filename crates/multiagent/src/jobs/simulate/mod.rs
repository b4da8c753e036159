//! The simulation: many runs of a model, by chance and by policies.

mod distribution;
mod game;
mod policy;
mod report;
mod totals;
mod trace;
mod tree;

use std::{ops::Range, sync::OnceLock};

use multiagent_formats::write;
use multiagent_kernel::{Budget, limits};
use multiagent_solve::play::Simulation;

pub(crate) use self::game::{condition, game};
use self::totals::Settings;
pub use self::{
    distribution::Distribution,
    policy::{Agent, Policy},
    report::{Ending, SimulateReport},
    totals::merge,
    trace::{Trace, trace, trace_all},
    tree::Mcts,
};
use crate::{Error, Limits, Model, Name, name::text};

/// Which runs to play, and how.
#[derive(Clone, Debug)]
#[must_use]
pub struct SimulateOptions {
    runs: u64,
    first_run: u64,
    seed: u64,
    steps: Option<u64>,
    until: Option<String>,
    policy: Policy,
    policies: Vec<(String, Policy)>,
    limits: Limits,
}

impl SimulateOptions {
    /// The single firings that a run may take, unless it is told otherwise or turns are capped. A run
    /// to a date may take as many again for as long as time passes in them.
    pub const DEFAULT_STEPS: u64 = limits::DEFAULT_STEPS;

    /// This many runs, numbered from 0, with the seed 0 and players who choose at random.
    pub fn runs(runs: u64) -> Self {
        let (policy, limits) = (Policy::random(), Limits::new());
        Self {
            runs,
            first_run: 0,
            seed: 0,
            steps: None,
            until: None,
            policy,
            policies: Vec::new(),
            limits,
        }
    }

    /// Numbers the runs from here. A run depends on the seed and its number alone, so ranges of
    /// runs can be played anywhere and [merged](merge).
    pub fn first_run(self, first_run: u64) -> Self {
        Self { first_run, ..self }
    }

    /// The seed of all draws and choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The most single firings in a run. The outcome of a draw is not one.
    pub fn steps(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Ends each run as soon as this holds. It is written as for
    /// [`ExploreOptions::always`](crate::ExploreOptions::always).
    pub fn until(self, condition: impl Into<String>) -> Self {
        Self { until: Some(condition.into()), ..self }
    }

    /// How every player chooses, but for those with a [policy of their own](Self::policy_of).
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// How one player chooses.
    pub fn policy_of(mut self, player: impl Name, policy: Policy) -> Self {
        self.policies.push((text(player), policy));
        self
    }

    /// What the simulation may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn numbers(&self) -> Result<Range<u64>, Error> {
        let end = self.first_run.checked_add(self.runs).filter(|_| self.runs > 0);
        end.map(|end| self.first_run..end).ok_or_else(|| Error::of(policy::Unplayable::Runs))
    }
}

/// Plays a model many times, and sums up how the runs ended.
///
/// In each step the house fires one of its rates if it can. Otherwise one of the players who have
/// a choice makes it. Wherever several are able, each is as likely as any other. Time passes
/// once every player waits, or has nothing that it would do.
///
/// ```
/// use multiagent::{Model, Rate, SimulateOptions, simulate};
///
/// let model = Model::builder()
///     .assets(["egg", "hen"])
///     .rate(Rate::new("lay").produce(1, "egg"))
///     .rate(Rate::new("hatch").consume(1, "egg").produce(1, "hen"))
///     .build()?;
/// let report = simulate(&model, &SimulateOptions::runs(1_000).seed(7).until("hen >= 3"))?;
/// assert_eq!((report.unfinished(), report.steps().min()), (0, Some(6.into())));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn simulate(model: &Model, options: &SimulateOptions) -> Result<SimulateReport, Error> {
    let runs = options.numbers()?;
    let ((totals, stop), settings) = prepared(model, options, |it, _| it.totals(runs))?;
    Ok(SimulateReport::from_run(options.first_run, model, settings, totals, stop))
}

/// Does something with the simulation that some options describe.
fn prepared<T>(
    model: &Model,
    options: &SimulateOptions,
    job: impl FnOnce(&Simulation, &Budget) -> T,
) -> Result<(T, Settings), Error> {
    let checked = model.checked();
    let until = options.until.as_deref().map(|it| condition(model, it)).transpose()?;
    let game = game(model, until.as_ref())?;
    let mut chosen = vec![&options.policy; game.seats.len()];
    for (player, policy) in &options.policies {
        chosen[model.seat(player)?] = policy;
    }
    let lapse = OnceLock::new();
    options.policy.check_name(model)?;
    let policies = chosen.iter().enumerate().map(|(seat, it)| it.lower(model, &game, seat, &lapse));
    let policies = policies.collect::<Result<_, _>>()?;
    let turns =
        checked.document().turns.as_ref().map(|it| u64::try_from(&it.0).unwrap_or(u64::MAX));
    let (steps, date) = (options.steps.or(turns), checked.horizon(until.as_ref(), &[]));
    let clock = checked.rules().time().filter(|_| steps.is_none() && !date.is_zero());
    let steps = steps.unwrap_or(limits::DEFAULT_STEPS);
    let result = options.limits.spend(|budget| {
        let simulation = Simulation::new(&game, policies, options.seed, steps, budget);
        match clock {
            Some(clock) => job(&simulation.dated(clock.time, date.into()), budget),
            None => job(&simulation, budget),
        }
    });
    if let Some(lapse) = lapse.get() {
        return Err(Error::of(lapse.clone()));
    }
    let settings = Settings {
        seed: options.seed.to_string(),
        max_steps: options.steps,
        until: until.map(|until| write::condition(checked, &until)),
        policies: model
            .players()
            .map(str::to_owned)
            .zip(chosen.iter().map(|it| it.label(model)))
            .collect(),
    };
    Ok((result, settings))
}
