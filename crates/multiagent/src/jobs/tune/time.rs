//! Reaching a target time to a goal.
//!
//! A time is known only by playing, so every search is along one line: that of the cheapest ways to
//! each income, or that of one dial, such as the goal's own price.

use super::{
    Aim,
    dials::Point,
    line::Line,
    mix::Mix,
    tuner::{Halt, Quest, Trial, Tuner, Wall},
};
use crate::{Model, SimulateOptions, simulate};

const DAY_SECONDS: f64 = 86_400.0;
/// A run is given up after this many times the target.
const PATIENCE: f64 = 10.0;
/// But where the target is counted in days, no sooner than after so many.
const LEAST_DAYS: f64 = 100.0;
/// On the line of incomes, so many notches multiply the income by `e`.
const NOTCHES: f64 = 500.0;
/// The notches on each side of that line.
const REACH: i64 = 4_000;
/// The most dials that are tried alone.
const ALONE: usize = 24;

/// The mean days to the goal, and what was played.
pub(super) type Timing = (f64, Mix);

/// The days after which a run is given up. A trial with any such run has a figure above this.
pub(super) fn horizon(days: f64) -> f64 {
    (PATIENCE * days).ceil().max(if days < 1.0 { 0.0 } else { LEAST_DAYS })
}

impl Tuner<'_> {
    pub(super) fn time(&mut self, copy: &Model) -> Result<Result<Timing, Wall>, Halt> {
        let (options, Aim::Time { until, days }) = (self.options, &self.options.aim) else {
            unreachable!("only a time is played for");
        };
        if let Some(known) = self.timings.get(copy.version()) {
            return Ok(Ok(known.clone()));
        }
        let play =
            SimulateOptions::runs(options.runs).seed(options.seed).policy(options.policy.clone());
        let play = play.until(until).days(horizon(*days) as u64).flows().limits((self.limits)());
        let report = match simulate(
            copy,
            &options.per.iter().map(String::as_str).fold(play, SimulateOptions::per),
        ) {
            Ok(report) => report,
            Err(error) => return self.go_on().map(|()| Err(Wall::Senseless(Some(error)))),
        };
        if let Some(stop) = report.stop() {
            return Err(Halt::Stopped(stop));
        }
        let mean = match (report.unfinished(), report.days()) {
            (0, Some(days)) => days.mean(),
            (0, None) => report.time().and_then(|time| time.mean()).map(|it| it / DAY_SECONDS),
            (unfinished, _) => {
                Some(horizon(*days) * (1.0 + unfinished as f64 / report.runs() as f64))
            }
        };
        let played = report.flows().into_iter().flat_map(|flows| &flows.plan);
        let played =
            played.filter_map(|it| Some((copy.checked().names().rate(&it.rate).ok()?, it.times)));
        let Some(mean) = mean else { return Ok(Err(Wall::Senseless(None))) };
        let timing = (mean, Mix::new(copy, String::new(), played));
        self.timings.insert(copy.version().to_owned(), timing.clone());
        Ok(Ok(timing))
    }

    pub(super) fn reach_time(&mut self, start: &Trial, quest: Quest) -> Result<Trial, Halt> {
        if quest.is_hit(start) {
            return Ok(start.clone());
        }
        let by_income = Quest { is_time: false, ..quest };
        let earning = self.measure(Point::new(), start.turned.clone(), by_income)?.ok();
        let earning = earning.filter(|it| it.figure > 0.0 && self.dials.all.len() > 1);
        let tangent = earning.as_ref().map(|it| self.tangent(it)).transpose()?.unwrap_or_default();
        let mut best = match &earning {
            Some(earning) if !tangent.slopes.is_empty() => {
                self.through_income(start, earning, quest)?
            }
            _ => start.clone(),
        };
        let changed = Vec::from_iter(best.point.keys().copied());
        // The line of incomes has done what can be done with the dials that it follows.
        let mut others = self.played(start);
        others.retain(|dial| {
            !tangent.slopes.contains_key(dial) || self.dials.all[*dial].rates.is_empty()
        });
        for &dial in others.iter().take(ALONE) {
            let allowance = quest.is_met(&best).then(|| self.dials.cost(&best.point));
            let alone = self.turn_alone(start.clone(), (dial, 0.0), allowance, quest)?;
            best = quest.better(self.dials, best, alone);
        }
        let rest = [changed, self.played(&best)].concat();
        for dial in rest.into_iter().take(ALONE) {
            if !quest.is_met(&best) {
                best = self.turn_alone(best, (dial, 0.0), None, quest)?;
            }
        }
        self.trim(best, quest)
    }

    /// The dials that bear on what was played, those with the most money at stake first. Where no run
    /// has ended, the goal itself has not been bought, so that is every dial.
    pub(super) fn played(&self, trial: &Trial) -> Vec<usize> {
        let is_endless =
            matches!(self.options.aim, Aim::Time { days, .. } if trial.figure > horizon(days));
        let all = &self.dials.all;
        let mut dials = Vec::from_iter(
            (0..all.len()).filter(|&it| is_endless || all[it].bears_on(&trial.mix.rates)),
        );
        let stake = |dial: usize| {
            if all[dial].rates.is_empty() { f64::INFINITY } else { all[dial].grid.scale() }
        };
        dials.sort_by(|&one, &other| stake(other).total_cmp(&stake(one)));
        dials
    }

    /// The nearest trial among the cheapest ways to each income.
    fn through_income(
        &mut self,
        start: &Trial,
        earning: &Trial,
        quest: Quest,
    ) -> Result<Trial, Halt> {
        let guess = NOTCHES * (start.figure / quest.wanted).clamp(0.1, 10.0).ln();
        let line = Line { from: 0, to: REACH * guess.signum() as i64, stride: guess.abs() as i64 };
        line.nearest(start.clone(), quest, |notch| {
            let wanted = earning.figure * (notch as f64 / NOTCHES).exp();
            let by_income = Quest { is_time: false, wanted, tolerance: wanted / NOTCHES };
            let mut near = self.approach(earning, earning, by_income)?;
            if (near.figure / wanted - 1.0).abs() > quest.tolerance / quest.wanted {
                near = self.reach_income(
                    earning,
                    Quest { tolerance: wanted * quest.tolerance / quest.wanted, ..by_income },
                )?;
            }
            Ok(self.measure(near.point, near.turned, quest)?.ok())
        })
    }
}
