//! The audit of a point against the loops of today's model, and what a failed one teaches.

use std::collections::{BTreeSet, HashMap, HashSet};

use multiagent_audit::{
    Conclusion, Listed,
    balance::{Sweep, margins},
};
use multiagent_evidence::Rejection;

use super::{
    dials::{DialSet, Point, Site, moved, unit},
    linear::Linear,
    mix::{Mix, NOISE},
    tuner::{Halt, Tuner},
};
use crate::{AuditOptions, AuditReport, Baseline, Error, Model, Stop, audit, error::STOPPED};

/// What the audit of a point has come to.
#[derive(Default)]
pub(super) enum Proof {
    /// No loop is new or greater.
    Holds,
    /// That is not so, and the tuner now has a guard or a bound which shuts the point out.
    #[default]
    Learned,
    /// Today's model cannot be cleared either, even with its loops accepted.
    Undecided,
    /// The changed files open the assumption with this id, so they may not be what was audited.
    Assumes(String),
}

/// What is known of today's model. It is audited only once a proof is needed.
#[derive(Default)]
pub(super) struct Prover {
    today: Option<Today>,
}

struct Today {
    baseline: Baseline,
    loops: usize,
    assumptions: HashSet<String>,
    /// Which `allow`s are broken.
    broken: Vec<bool>,
    /// Whether an audit against the baseline clears it. It is worked out only where that matters.
    is_clear: Option<bool>,
}

/// A loop that is shut, and must stay so.
pub(super) struct Guard {
    pub(super) mix: Mix,
    /// The most that it may gain.
    most: f64,
    /// By how much it gains more.
    pub(super) excess: Linear,
}

impl Guard {
    pub(super) fn is_broken(&self, dials: &DialSet, point: &Point, copy: &Model) -> bool {
        point.keys().any(|&dial| dials.all[dial].bears_on(&self.mix.rates))
            && is_above(self.mix.yield_in(copy).gain, self.most)
    }
}

impl Prover {
    /// How many loops today's model has, if it was audited.
    pub(super) fn old_loops(&self) -> Option<usize> {
        self.today.as_ref().map(|today| today.loops)
    }
}

fn is_above(gain: f64, most: f64) -> bool {
    gain > most + NOISE * most.abs().max(1.0)
}

fn broken(report: &AuditReport) -> Vec<bool> {
    report.allow().iter().map(|allow| allow.is_kept() == Some(false)).collect()
}

fn findings(report: &AuditReport) -> impl Iterator<Item = &Listed> {
    let all = report.report().loops.iter().flat_map(Listed::with_folded);
    all.filter(|listed| !listed.is_accepted && !listed.is_allowed)
}

impl Today {
    /// An `allow` that was broken before is no new loop, and the baseline holds its loops to their gains.
    fn clears(&self, report: &AuditReport) -> bool {
        let is_as_before = self.broken.contains(&true)
            && broken(report).iter().zip(&self.broken).all(|(now, before)| *before || !now)
            && report.allow().iter().all(|allow| allow.is_kept().is_some())
            && !report.report().has_finding()
            && report.is_complete();
        report.report().conclusion() == Conclusion::Clear || is_as_before
    }
}

impl Tuner<'_> {
    /// Guards each sale whose own price is a dial at its margin, which saves an audit for each. An
    /// `allow` excuses some loops, so there only an audit can tell.
    pub(super) fn guard_margins(&mut self) -> Result<(), Halt> {
        let model = &self.dials.model;
        let target = model.target(self.options.target.as_ref()).ok();
        let Some(target) = target.filter(|_| model.checked().document().allow.is_empty()) else {
            return Ok(());
        };
        let premises = model.premises(None, self.options.closed);
        let how = (Sweep::Thorough, &Default::default());
        let found = (self.limits)()
            .spend(|budget| margins(model.checked(), &premises, target, how, budget));
        let sales = match found {
            Ok(found) => found.sales,
            Err(Rejection::Stopped(stop)) => return Err(Halt::Stopped(Stop::of(stop))),
            Err(Rejection::Flawed(_)) => return Ok(()),
        };
        let amounts = self.dials.all.iter().enumerate().filter_map(|(at, dial)| match &dial.site {
            Site::Amount { rate, goods, .. } => Some((&**rate, (at, &goods[0]))),
            Site::Number(_) => None,
        });
        let amounts = HashMap::<_, _>::from_iter(amounts);
        let major = unit(model.decimals_of(target)).to_f64().value();
        // A purchase that follows the same number moves the margin with it.
        let sharing = model.sharing();
        for sale in sales.iter().filter(|sale| !sale.is_past && !sharing.contains(&sale.rate)) {
            let plain = model.plain_name(sale.rate);
            let Some(&(dial, good)) = amounts.get(&*plain) else { continue };
            let mix = Mix::new(model, model.label(target), [(sale.rate, 1.0)].into_iter());
            let Some(slope) = mix.slope(model, &plain, good) else { continue };
            let room = (sale.break_even - sale.price) / major;
            let excess = Linear { today: -room, slopes: [(dial, slope)].into() };
            self.guards.push(Guard { most: mix.yield_in(model).gain + room, mix, excess });
        }
        Ok(())
    }

    /// Makes the form of a guard exact at a point, where rounding has let it through.
    pub(super) fn sharpen(&mut self, at: usize, point: &Point) -> Result<(), Halt> {
        let (copy, Guard { mix, most, .. }) = (self.dials.turn(point)?.model, &self.guards[at]);
        self.guards[at].excess = self.excess(point, &copy, mix, *most)?;
        Ok(())
    }

    fn excess(&self, point: &Point, copy: &Model, mix: &Mix, most: f64) -> Result<Linear, Halt> {
        let slopes = self.slopes(point, copy, mix, &|_| Ok(None))?;
        Ok(Linear::through(self.dials, point, mix.yield_in(copy).gain - most, slopes))
    }

    fn audit(&self, copy: &Model) -> Result<AuditReport, Halt> {
        let options = AuditOptions::new().closed(self.options.closed).limits((self.limits)());
        let baseline = self
            .prover
            .today
            .iter()
            .filter(|today| today.loops > 0)
            .map(|today| today.baseline.clone());
        let report = audit(copy, &baseline.fold(options, AuditOptions::baseline))?;
        match report.stop() {
            Some(stop @ (Stop::Time | Stop::Interrupt)) => Err(Halt::Stopped(stop)),
            _ => Ok(report),
        }
    }

    fn today(&mut self) -> Result<&mut Today, Halt> {
        if self.prover.today.is_none() {
            let report = self.audit(&self.dials.model)?;
            let stopped = |error: Error| match self.go_on() {
                Err(halt) if error.code() == STOPPED => halt,
                _ => error.into(),
            };
            let (loops, is_clear) =
                (report.loops().len(), report.report().conclusion() == Conclusion::Clear);
            self.prover.today = Some(Today {
                baseline: if loops == 0 {
                    Baseline::of([])
                } else {
                    report.baseline(&(self.limits)()).map_err(stopped)?
                },
                loops,
                assumptions: report
                    .open_assumptions()
                    .iter()
                    .map(|it| it.id().to_owned())
                    .collect(),
                broken: broken(&report),
                is_clear: is_clear.then_some(true),
            });
        }
        Ok(self.prover.today.as_mut().expect("it has just been audited"))
    }

    fn is_clear_today(&mut self) -> Result<bool, Halt> {
        if self.today()?.is_clear.is_none() {
            let report = self.audit(&self.dials.model)?;
            let today = self.today()?;
            today.is_clear = Some(today.clears(&report));
        }
        Ok(self.today()?.is_clear == Some(true))
    }

    /// Audits the model at a point.
    pub(super) fn prove(&mut self, point: &Point, copy: &Model) -> Result<Proof, Halt> {
        if point.is_empty() {
            return Ok(Proof::Holds);
        }
        self.today()?;
        let report = self.audit(copy)?;
        let today = self.today()?;
        if today.clears(&report) {
            let mut open = report.open_assumptions().iter().map(|it| it.id());
            let new = open.find(|id| !today.assumptions.contains(*id));
            return Ok(new.map_or(Proof::Holds, |id| Proof::Assumes(id.to_owned())));
        }
        let (guards, mut unexplained) = (self.guards.len(), None);
        // Such a loop may grow until it meets the `allow`, and only more audits can tell where that is.
        let allowed = report.report().allowed();
        let is_paced = |listed: &Listed| {
            !listed.found.limited_by.is_empty()
                && allowed.iter().any(|it| it.target == listed.target)
        };
        for listed in findings(&report).filter(|listed| !is_paced(listed)) {
            let mix = Mix::of_loop(copy, copy.label(listed.target), &listed.found);
            let [before, after] = [&self.dials.model, copy].map(|model| mix.yield_in(model));
            let most = before.gain.max(0.0);
            if after.has_goods_of(&before) && is_above(after.gain, most) {
                self.guards.push(Guard {
                    excess: self.excess(point, copy, &mix, most)?,
                    mix,
                    most,
                });
            } else {
                unexplained.get_or_insert(mix.rates);
            }
        }
        if self.guards.len() == guards {
            if !self.is_clear_today()? {
                return Ok(Proof::Undecided);
            }
            self.bar(point, unexplained.unwrap_or_default())?;
        }
        Ok(Proof::Learned)
    }

    /// Where no price explains a failed audit, this takes the dial that has moved most among those on
    /// the loop, and finds by more audits how far it may go. With no rates, no loop is listed.
    fn bar(&mut self, point: &Point, rates: BTreeSet<String>) -> Result<(), Halt> {
        let is_suspect = |dial: usize| self.dials.all[dial].bears_on(&rates);
        let rank = |(&dial, &notch): (&usize, &i64)| {
            (is_suspect(dial), self.dials.cost_of(dial, notch), dial, notch)
        };
        let most = point
            .iter()
            .map(rank)
            .max_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        let Some((is_on_loop, _, dial, notch)) = most else { return Ok(()) };
        let (mut safe, mut unsound) = (0, notch);
        while (unsound - safe).abs() > 1 {
            let middle = safe + (unsound - safe) / 2;
            let is_safe = match self.dials.turn(&moved(point, dial, middle)) {
                Ok(turned) => {
                    let (report, own) = (self.audit(&turned.model)?, &self.dials.all[dial]);
                    let plain = |it: &Listed| {
                        it.found
                            .rates()
                            .into_iter()
                            .map(|rate| turned.model.plain_name(rate))
                            .collect()
                    };
                    // A loop that lies elsewhere is another dial's to end.
                    let is_elsewhere = is_on_loop
                        && report.report().has_finding()
                        && !findings(&report).any(|it| own.bears_on(&plain(it)));
                    is_elsewhere || self.today()?.clears(&report)
                }
                Err(_) => false,
            };
            *(if is_safe { &mut safe } else { &mut unsound }) = middle;
        }
        self.ends[dial][usize::from(notch > 0)] = safe;
        self.barriers.insert((dial, notch > 0), rates);
        Ok(())
    }
}
