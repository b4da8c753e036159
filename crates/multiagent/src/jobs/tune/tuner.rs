//! The course of a tuning, and the trial of one point.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_kernel::Phase;

use super::{
    Aim, Hindrance, Obstacle, TuneOptions, TuneReport,
    dials::{DialSet, Point, Turned},
    linear::Linear,
    mix::{Mix, NOISE},
    proof::{Guard, Proof, Prover},
    report::Outcome,
    time::Timing,
};
use crate::{Error, Limits, Stop};

/// The most searches that end at a new loop.
const ROUNDS: usize = 40;

/// Why a tuning did not go on.
pub(super) enum Halt {
    Stopped(Stop),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// A figure that is wanted.
#[derive(Clone, Copy)]
pub(super) struct Quest {
    /// Whether it is the time to the goal, or else the income.
    pub(super) is_time: bool,
    pub(super) wanted: f64,
    pub(super) tolerance: f64,
}

/// A point, and the figure that the model has there.
#[derive(Clone)]
pub(super) struct Trial {
    pub(super) point: Point,
    pub(super) turned: Turned,
    pub(super) figure: f64,
    /// The best plan, or the rates that were played.
    pub(super) mix: Mix,
}

/// Why a point has no figure.
pub(super) enum Wall {
    /// It opens a loop that is known, at this position among the guards.
    Guard(usize),
    /// These plain rates pay without end.
    Unpaced(BTreeSet<String>),
    /// The files are no model with such values, or one that has no figure.
    Senseless(Option<Error>),
}

pub(super) type Attempt = Result<Trial, Wall>;

pub(super) struct Tuner<'a> {
    pub(super) dials: &'a DialSet,
    pub(super) options: &'a TuneOptions,
    /// The limits, with the time that is left.
    pub(super) limits: &'a dyn Fn() -> Limits,
    pub(super) prover: Prover,
    pub(super) guards: Vec<Guard>,
    /// The lowest and the highest notch of each dial.
    pub(super) ends: Vec<[i64; 2]>,
    /// Where an audit has moved an end, the rates of the loop beyond it. `true` is the higher end.
    pub(super) barriers: BTreeMap<(usize, bool), BTreeSet<String>>,
    /// The plans that a lower income has to hold for.
    pub(super) plans: Vec<Linear>,
    /// What each version of the model has come to in play.
    pub(super) timings: HashMap<String, Timing>,
}

impl Quest {
    pub(super) fn miss(&self, trial: &Trial) -> f64 {
        (trial.figure - self.wanted).abs()
    }

    pub(super) fn noise(&self) -> f64 {
        NOISE * self.wanted.max(1.0)
    }

    pub(super) fn is_met(&self, trial: &Trial) -> bool {
        self.miss(trial) <= self.tolerance + self.noise()
    }

    /// Whether nothing nearer is worth looking for. A mean of runs is only so sharp.
    pub(super) fn is_hit(&self, trial: &Trial) -> bool {
        self.miss(trial) <= self.noise() + if self.is_time { self.tolerance / 4.0 } else { 0.0 }
    }

    /// Of two trials that meet it the cheaper is better, and otherwise the nearer.
    pub(super) fn better(&self, dials: &DialSet, one: Trial, other: Trial) -> Trial {
        let are_level = self.is_met(&one) && self.is_met(&other)
            || (self.miss(&one) - self.miss(&other)).abs() <= self.noise();
        let is_other = match are_level {
            true => dials.cost(&other.point) < dials.cost(&one.point) - NOISE,
            false => self.miss(&other) < self.miss(&one),
        };
        if is_other { other } else { one }
    }

    /// Whether the player has to do better than in a trial.
    pub(super) fn needs_help(&self, trial: &Trial) -> bool {
        (trial.figure < self.wanted) != self.is_time
    }
}

impl<'a> Tuner<'a> {
    pub(super) fn new(
        dials: &'a DialSet,
        options: &'a TuneOptions,
        limits: &'a dyn Fn() -> Limits,
    ) -> Self {
        let ends = dials.all.iter().map(|dial| dial.grid.ends).collect();
        let (prover, guards, barriers, plans, timings) = Default::default();
        Self { dials, options, limits, prover, guards, ends, barriers, plans, timings }
    }

    pub(super) fn run(mut self) -> Result<TuneReport, Error> {
        let (is_time, wanted, share) = match self.options.aim {
            Aim::Income(income) => (false, income, TuneOptions::INCOME_TOLERANCE),
            Aim::Time { days, .. } => (true, days, TuneOptions::TIME_TOLERANCE),
        };
        let quest =
            Quest { is_time, wanted, tolerance: self.options.tolerance.unwrap_or(share * wanted) };
        let mut outcome = Outcome::default();
        match self.pursue(quest, &mut outcome) {
            Ok(()) => {}
            Err(Halt::Stopped(stop)) => outcome.stop = Some(stop),
            Err(Halt::Failed(error)) => return Err(error),
        }
        TuneReport::new(&self, quest, outcome)
    }

    /// What is known by the time of a stop stays in the outcome.
    fn pursue(&mut self, quest: Quest, outcome: &mut Outcome) -> Result<(), Halt> {
        let start = match self.measure(Point::new(), self.dials.turn(&Point::new())?, quest)? {
            Ok(start) => outcome.before.insert(start).clone(),
            Err(Wall::Unpaced(rates)) => {
                outcome.obstacles.push(Obstacle::of_model(Hindrance::Unpaced, rates));
                return Ok(());
            }
            Err(Wall::Senseless(Some(error))) => return Err(error.into()),
            Err(_) => return Ok(()),
        };
        self.guard_margins()?;
        for _ in 0..ROUNDS {
            let best = match quest.is_time {
                true => self.reach_time(&start, quest)?,
                false => self.reach_income(&start, quest)?,
            };
            outcome.proof = self.prove(&best.point, &best.turned.model)?;
            if !matches!(outcome.proof, Proof::Learned) {
                let best = outcome.after.insert(best);
                if !quest.is_met(best) {
                    outcome.obstacles = self.obstacles(best, quest)?;
                }
                break;
            }
        }
        Ok(())
    }

    /// A reading cannot be stopped, so this is asked before each.
    pub(super) fn go_on(&self) -> Result<(), Halt> {
        let going = (self.limits)().spend(|budget| budget.check(Phase::Prices, 0));
        going.map_err(|stop| Halt::Stopped(Stop::of(stop)))
    }

    /// The model at a point, unless it opens a loop that is known.
    pub(super) fn turn(&self, point: &Point) -> Result<Result<Turned, Wall>, Halt> {
        self.go_on()?;
        let turned = self.dials.turn(point).map_err(|error| Wall::Senseless(Some(error)));
        Ok(turned.and_then(|turned| {
            let broken = self
                .guards
                .iter()
                .position(|guard| guard.is_broken(self.dials, point, &turned.model));
            broken.map_or(Ok(turned), |at| Err(Wall::Guard(at)))
        }))
    }

    pub(super) fn attempt(&mut self, point: Point, quest: Quest) -> Result<Attempt, Halt> {
        match self.turn(&point)? {
            Ok(turned) => self.measure(point, turned, quest),
            Err(wall) => Ok(Err(wall)),
        }
    }

    pub(super) fn measure(
        &mut self,
        point: Point,
        turned: Turned,
        quest: Quest,
    ) -> Result<Attempt, Halt> {
        let measured = match quest.is_time {
            true => self.time(&turned.model)?,
            false => self.income(&turned.model)?,
        };
        Ok(measured.map(|(figure, mix)| Trial { point, turned, figure, mix }))
    }
}
