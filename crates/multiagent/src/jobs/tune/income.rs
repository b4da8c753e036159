//! Reaching a target income, with the best plan as the guide.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    dials::{Point, Site, moved, notch},
    linear::{Demand, Linear},
    mix::{Mix, NOISE},
    proof::Proof,
    tuner::{Halt, Quest, Trial, Tuner, Wall},
};
use crate::{Model, Stop, balance};

/// The most programs in one approach.
const STEPS: usize = 300;
/// The most plans besides today's that a rise is tried with.
const RIVALS: usize = 6;
/// The most loops that one search for such a plan steps round. A large game has thousands.
const RUNAWAYS: usize = 4;
/// The share of its value by which a dial is moved, to see what that does.
const NUDGE: f64 = 0.05;
/// The share by which idle prices are raised in search of a plan, where none reaches the target.
const FAR: f64 = 1_000.0;

impl Tuner<'_> {
    /// The best income of a copy, and its plan.
    pub(super) fn income(&self, copy: &Model) -> Result<Result<(f64, Mix), Wall>, Halt> {
        let report = match balance(copy, &self.options.balance((self.limits)())) {
            Ok(report) => report,
            Err(error) => return Ok(Err(Wall::Senseless(Some(error)))),
        };
        let (body, names) = (&report.body, copy.checked().names());
        let firings =
            report.plan().filter_map(|(rate, times)| Some((names.rate(rate).ok()?, times)));
        let unpaced = body.unpaced.iter().filter_map(|rate| names.rate(rate).ok());
        Ok(match (report.stop(), report.income()) {
            (Some(stop), _) => return Err(Halt::Stopped(stop)),
            (_, Some(income)) => Ok((income, Mix::new(copy, body.target.clone(), firings))),
            _ if body.unpaced.is_empty() => Err(Wall::Senseless(None)),
            _ => Err(Wall::Unpaced(unpaced.map(|rate| copy.plain_name(rate)).collect())),
        })
    }

    /// The income near a trial, for as long as its plan stays the best.
    pub(super) fn tangent(
        &self,
        Trial { point, turned, figure, mix }: &Trial,
    ) -> Result<Linear, Halt> {
        let by_income =
            |copy: &Model| Ok(self.income(copy)?.ok().map(|(income, _)| income - figure));
        let slopes = self.slopes(point, &turned.model, mix, &by_income)?;
        Ok(Linear::through(self.dials, point, *figure, slopes))
    }

    /// What each dial adds to the gain of a mix. Where a dial changes more than its prices, `otherwise`
    /// says what the gain has risen by in a copy.
    pub(super) fn slopes(
        &self,
        point: &Point,
        model: &Model,
        mix: &Mix,
        otherwise: &dyn Fn(&Model) -> Result<Option<f64>, Halt>,
    ) -> Result<BTreeMap<usize, f64>, Halt> {
        let (here, mut slopes) = (mix.yield_in(model), BTreeMap::new());
        for (at, dial) in
            self.dials.all.iter().enumerate().filter(|(_, dial)| dial.bears_on(&mix.rates))
        {
            let mut slope = match &dial.site {
                Site::Amount { rate, goods, .. } if dial.rates.len() == 1 => {
                    mix.slope(model, rate, &goods[0])
                }
                _ => None,
            };
            let (from, stride, [lowest, highest]) =
                (notch(point, at), dial.grid.stride(NUDGE), dial.grid.ends);
            for to in [(from + stride).min(highest), (from - stride).max(lowest)] {
                if slope.is_some() || to == from {
                    continue;
                }
                self.go_on()?;
                let Ok(turned) = self.dials.turn(&moved(point, at, to)) else { continue };
                let there = mix.yield_in(&turned.model);
                let is_seen = |rise: &f64| rise.abs() > NOISE * here.gain.abs().max(1.0);
                let rise = Some(there.gain - here.gain)
                    .filter(|it| is_seen(it) && there.has_goods_of(&here));
                let rise =
                    if rise.is_some() { rise } else { otherwise(&turned.model)?.filter(is_seen) };
                slope = rise.map(|rise| rise / (dial.grid.change(to) - dial.grid.change(from)));
            }
            slopes.extend(slope.filter(|slope| *slope != 0.0).map(|slope| (at, slope)));
        }
        Ok(slopes)
    }

    pub(super) fn reach_income(&mut self, start: &Trial, quest: Quest) -> Result<Trial, Halt> {
        if quest.is_hit(start) {
            return Ok(start.clone());
        }
        let near = self.approach(start, start, quest)?;
        let mut best = self.settle(near, quest)?;
        if quest.needs_help(start) {
            let idle = |dial: &usize| !self.dials.all[*dial].bears_on(&start.mix.rates);
            let mut idle = BTreeSet::from_iter((0..self.dials.all.len()).filter(idle));
            for _ in 0..RIVALS {
                let Some(rival) = self.rival(&best, &mut idle, quest)? else { break };
                let near = self.approach(start, &rival, quest)?;
                if !quest.is_met(&best)
                    || self.dials.cost(&near.point) < self.dials.cost(&best.point)
                {
                    let settled = self.settle(near, quest)?;
                    best = quest.better(self.dials, best, settled);
                }
            }
        }
        Ok(best)
    }

    /// Solves programs, from the plan of a guide on, until one gives what it has promised.
    pub(super) fn approach(
        &mut self,
        start: &Trial,
        guide: &Trial,
        quest: Quest,
    ) -> Result<Trial, Halt> {
        let (is_rise, mut best, mut seen) =
            (quest.needs_help(start), start.clone(), BTreeSet::new());
        let mut latest = self.tangent(guide)?;
        self.plans.extend((!is_rise).then(|| latest.clone()));
        for _ in 0..STEPS {
            let demand = Demand {
                plans: if is_rise { std::slice::from_ref(&latest) } else { &self.plans },
                is_rise,
                level: quest.wanted,
                guards: self.guards.iter().map(|guard| &guard.excess).collect(),
                ends: &self.ends,
            };
            let point = (self.limits)().spend(|budget| demand.solve(self.dials, budget));
            let point = point.map_err(|stop| Halt::Stopped(Stop::of(stop)))?;
            if !seen.insert(point.clone()) {
                break;
            }
            let trial = match self.attempt(point.clone(), quest)? {
                Ok(trial) => trial,
                Err(Wall::Guard(at)) => {
                    self.sharpen(at, &point)?;
                    continue;
                }
                Err(Wall::Unpaced(_)) => {
                    match self.prove(&point, &self.dials.turn(&point)?.model)? {
                        Proof::Learned => continue,
                        _ => break,
                    }
                }
                Err(Wall::Senseless(_)) => break,
            };
            // Where a dial is no price, a plan's form may promise more than any plan earns.
            let slack = quest.tolerance.max(quest.noise());
            self.plans.retain(|plan| plan.at(self.dials, &trial.point) <= trial.figure + slack);
            let is_low_enough = !is_rise && trial.figure <= quest.wanted + quest.noise();
            if quest.miss(&trial) < quest.miss(&best) || is_low_enough && !quest.is_met(&best) {
                best = trial.clone();
            }
            if is_low_enough {
                break;
            }
            latest = self.tangent(&trial)?;
            self.plans.extend((!is_rise).then(|| latest.clone()));
        }
        Ok(best)
    }

    /// A plan that takes over once some idle dials are all turned the player's way, each by as much as
    /// the best trial costs. The dials that it uses are no longer idle.
    fn rival(
        &mut self,
        best: &Trial,
        idle: &mut BTreeSet<usize>,
        quest: Quest,
    ) -> Result<Option<Trial>, Halt> {
        let share = if quest.is_met(best) { self.dials.cost(&best.point) } else { FAR };
        for _ in 0..RUNAWAYS {
            let mut rooms = BTreeMap::<usize, f64>::new();
            for guard in &self.guards {
                for (&dial, slope) in
                    guard.excess.slopes.iter().filter(|(dial, _)| idle.contains(dial))
                {
                    let room = rooms.entry(dial).or_insert(f64::INFINITY);
                    *room = room.min((-guard.excess.today / slope.abs()).max(0.0));
                }
            }
            let turned = idle.iter().filter_map(|&at| {
                let (dial, [lowest, highest]) = (&self.dials.all[at], self.ends[at]);
                let change = (share * dial.grid.scale())
                    .min(rooms.get(&at).copied().unwrap_or(f64::INFINITY));
                let notch = dial.grid.notch(if dial.helps? { change } else { -change }) as i64;
                Some((at, notch.clamp(lowest, highest))).filter(|(_, notch)| *notch != 0)
            });
            let (point, before) = (Point::from_iter(turned), idle.len());
            if point.is_empty() {
                return Ok(None);
            }
            self.go_on()?;
            let Ok(turned) = self.dials.turn(&point) else { return Ok(None) };
            let attempt = self.measure(point, turned, quest)?;
            let rates = match &attempt {
                Ok(trial) => &trial.mix.rates,
                Err(Wall::Unpaced(rates)) => rates,
                Err(_) => return Ok(None),
            };
            idle.retain(|&dial| !self.dials.all[dial].bears_on(rates));
            match attempt {
                _ if idle.len() == before => return Ok(None),
                Ok(trial) => {
                    return Ok(Some(trial)
                        .filter(|it| it.figure > best.figure.min(quest.wanted) - quest.tolerance));
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }
}
