//! The audit of a model with no single target: each of its currencies, or else every asset.

use std::collections::BTreeSet;

use multiagent_audit::{Sorting, sort_slots};
use multiagent_claims::Evidence;
use multiagent_evidence::{Clearance, Rejection};
use multiagent_kernel::{Budget, SlotId};
use serde::{Serialize, Serializer};

use super::{
    Head, Standing,
    audit::{self, Further, Particulars, Reach},
    mend::{self, Round},
};
use crate::{
    Assumption, AuditReport, Baseline, Basis, Conclusion, Error, Limits, Loop, MendReport, Model,
    Slot, Status, Stop, Verdict, Warning,
};

/// How to survey a model.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SurveyOptions {
    closed: bool,
    baseline: Option<Baseline>,
    limits: Limits,
}

impl SurveyOptions {
    /// No loop is accepted, and the limits are the default ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the start is all there is. See [`AuditOptions::closed`](crate::AuditOptions::closed).
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// The loops that are no finding.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// What the survey may use. Its time is for all of its audits together.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Audits each [currency](Model::currencies) of a model. Where it has none, this finds every asset
/// that can grow from nothing, in any account, and proves that the others cannot.
pub fn survey(model: &Model, options: &SurveyOptions) -> Result<SurveyReport, Error> {
    let (reach, baseline) =
        (Reach { only: None, closed: options.closed }, options.baseline.as_ref());
    options.limits.spend(|budget| SurveyReport::run(model, &reach, baseline, budget))
}

impl Model {
    /// The assets that prices are in: the [currency](Self::currency), or all those of its tables.
    pub fn currencies(&self) -> impl Iterator<Item = &str> {
        let listed = &self.built().currencies;
        listed.iter().map(String::as_str).chain(self.currency().filter(|_| listed.is_empty()))
    }
}

/// What a [`survey`] has shown.
#[derive(Debug)]
pub struct SurveyReport {
    model: Model,
    audits: Vec<AuditReport>,
    clearance: Option<Clearance>,
    unsettled: Vec<String>,
    stop: Option<Stop>,
    standing: Standing,
    reach: Reach,
    further: Further,
    loops: Vec<Loop>,
    warnings: Vec<Warning>,
    stale: Vec<String>,
}

impl SurveyReport {
    fn run(
        model: &Model,
        reach: &Reach,
        baseline: Option<&Baseline>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let (audits, clearance, unsettled, stop, further, loops, warnings, stale) =
            Default::default();
        let (standing, reach) = (Standing::of(model), reach.clone());
        let mut report = Self {
            model: model.clone(),
            audits,
            clearance,
            unsettled,
            stop,
            standing,
            reach,
            further,
            loops,
            warnings,
            stale,
        };
        let currencies = model.currencies().map(|name| model.target(Some(&Slot::from(name))));
        let mut targets = currencies.collect::<Result<Vec<_>, _>>()?;
        if targets.is_empty() {
            targets = report.clear(budget)?;
        }
        for target in targets {
            if report.stop.is_some_and(|stop| matches!(stop, Stop::Time | Stop::Interrupt)) {
                report.unsettled.push(model.label(target));
            } else {
                let audit = AuditReport::run(model, target, None, baseline, budget)?;
                report.stop = audit.stop().or(report.stop);
                report.audits.push(audit);
            }
        }
        report.look_further(baseline, budget)?;
        Ok(report)
    }

    /// Adds the loops that no verdict speaks of.
    fn look_further(&mut self, baseline: Option<&Baseline>, budget: &Budget) -> Result<(), Error> {
        let (model, audits) = (&self.model, self.audits.iter().map(AuditReport::audit));
        if self.unsettled.is_empty() {
            let made = (&audits.collect::<Vec<_>>()[..], self.clearance.as_ref());
            self.further = Further::run(
                model,
                &self.reach,
                made,
                (&Baseline::test(baseline, model), false),
                budget,
            )?;
        }
        self.loops = self.audits.iter().flat_map(AuditReport::loops).cloned().collect();
        self.loops.extend(self.further.loops(model, baseline));
        audit::sort(model, &mut self.loops);
        self.stop = self.stop.or(self.further.stop());
        self.standing.doubt(self.further.assumptions(model));
        if !self.loops.iter().any(Loop::is_finding) {
            self.warnings = self.further.warnings(model);
        }
        if let Some(baseline) = baseline {
            self.warnings.extend(baseline.is_outdated().then_some(Warning::OutdatedBaseline));
            if self.is_complete() {
                self.stale = baseline.stale(&self.loops, None);
            }
        }
        Ok(())
    }

    /// Clears what one proof can, and gives the other slots, the likeliest to grow first.
    fn clear(&mut self, budget: &Budget) -> Result<Vec<SlotId>, Error> {
        let checked = self.model.checked();
        let sorted = sort_slots(checked, budget).and_then(|Sorting { proof, suspects }| {
            Ok((Clearance::check(checked, proof, budget)?, suspects))
        });
        let mut slots = Vec::new();
        match sorted {
            Ok((clearance, suspects)) => (self.clearance, slots) = (Some(clearance), suspects),
            Err(Rejection::Stopped(stop)) => self.stop = Some(Stop::of(stop)),
            Err(Rejection::Flawed(flaw)) => return Err(Error::of_flaw(&self.model, &flaw)),
        }
        slots.extend((0..checked.rules().slots().len()).map(SlotId::new));
        let mut done: BTreeSet<_> =
            self.clearance.iter().flat_map(Clearance::slots).copied().collect();
        slots.retain(|&slot| checked.rules().is_declared(slot) && done.insert(slot));
        Ok(slots)
    }

    /// The worst answer for any target: unbounded, then unknown, then fair, then bounded.
    pub fn verdict(&self) -> Verdict {
        let cleared = self.clearance.iter().map(|clearance| Verdict::of(clearance.verdict()));
        let unsettled = self.unsettled.first().map(|_| Verdict::Unknown);
        let all: Vec<_> =
            self.audits.iter().map(AuditReport::verdict).chain(cleared).chain(unsettled).collect();
        let worst = [Verdict::Unbounded, Verdict::Unknown, Verdict::Fair]
            .into_iter()
            .find(|it| all.contains(it));
        worst.unwrap_or(Verdict::Bounded)
    }

    /// A finding if any loop is, and clear only if every target is.
    pub fn conclusion(&self) -> Conclusion {
        let any = |conclusion| self.audits.iter().any(|audit| audit.conclusion() == conclusion);
        let is_settled =
            self.stop.is_none() && self.further.is_complete() && self.warnings.is_empty();
        if self.loops.iter().any(Loop::is_finding) {
            Conclusion::Finding
        } else if any(Conclusion::Undecided) || !is_settled {
            Conclusion::Undecided
        } else {
            self.standing.all_clear()
        }
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.standing.status
    }

    /// The model's own open assumptions, and those that the survey has opened.
    pub fn open_assumptions(&self) -> &[Assumption] {
        &self.standing.open_assumptions
    }

    /// Whether the start was taken to be all there is.
    pub fn is_closed(&self) -> bool {
        self.reach.is_closed(&self.model)
    }

    /// Whether it is proved that, with the listed loops mended, no other is left.
    pub fn is_complete(&self) -> bool {
        self.further.is_complete() && self.audits.iter().all(AuditReport::is_complete)
    }

    /// What could hide a loop.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The ids of the loops that the baseline accepts and that are gone.
    pub fn stale(&self) -> &[String] {
        &self.stale
    }

    /// The limit that last ended an audit early.
    pub fn stop(&self) -> Option<Stop> {
        self.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// An audit of each currency, or of each asset that is not cleared, the simplest loops first.
    pub fn audits(&self) -> &[AuditReport] {
        &self.audits
    }

    /// The loops of all the audits, and those that no verdict speaks of.
    pub fn loops(&self) -> impl Iterator<Item = &Loop> {
        self.loops.iter()
    }

    /// The assets that cannot grow from nothing, by one proof for them all.
    pub fn cleared(&self) -> Vec<String> {
        self.clearance
            .iter()
            .flat_map(Clearance::slots)
            .map(|&slot| self.model.label(slot))
            .collect()
    }

    /// Whether that proof holds for every outcome, or only on average.
    pub fn basis(&self) -> Basis {
        Basis::of(self.clearance.as_ref().is_some_and(Clearance::is_on_average))
    }

    /// The targets that there was no time for.
    pub fn unsettled(&self) -> &[String] {
        &self.unsettled
    }

    /// Looks for one small set of changes that ends every loop. See [`AuditReport::mend`].
    pub fn mend(&self, limits: &Limits) -> Result<Option<MendReport>, Error> {
        let again = |model: &Model, budget: &Budget| {
            Ok(Self::run(model, &self.reach, None, budget)?.round())
        };
        let roots_first = self.model.currencies().next().is_none();
        limits.spend(|budget| mend::mend(&self.model, self.round(), roots_first, budget, again))
    }

    fn round(&self) -> Round {
        let is_settled = self.further.is_complete();
        Round { loops: self.loops.clone(), verdict: self.verdict(), stop: self.stop, is_settled }
    }

    /// A baseline that accepts every loop. See [`AuditReport::baseline`].
    pub fn baseline(&self, limits: &Limits) -> Result<Baseline, Error> {
        let audits: Vec<_> = self.audits.iter().map(AuditReport::audit).collect();
        let made = (&audits[..], self.clearance.as_ref());
        limits.spend(|budget| Baseline::complete(&self.model, &self.reach, made, budget))
    }

    /// The model and the findings as JSON, which anyone can [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        let audits: Vec<_> = self.audits.iter().map(AuditReport::findings).collect();
        let (model, clearance) = (self.model.checked(), self.clearance.as_ref());
        Evidence::of_survey(model, self.model.review, &audits, clearance, self.further.inquiry())
            .to_json()
    }
}

/// The shape of an audit's report, with a null target and what is particular to each in `targets`.
impl Serialize for SurveyReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Body<'a> {
            #[serde(flatten)]
            head: Head,
            verdict: Verdict,
            conclusion: Conclusion,
            #[serde(flatten)]
            standing: &'a Standing,
            closed: bool,
            target: (),
            decimals: u32,
            loops: Vec<&'a Loop>,
            complete: bool,
            targets: Vec<&'a Particulars>,
            cleared: Vec<String>,
            basis: Basis,
            unsettled: &'a [String],
            #[serde(serialize_with = "audit::with_messages")]
            warnings: &'a [Warning],
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            stale: &'a [String],
        }
        let body = Body {
            head: Head::new(self.model.version(), self.stop),
            verdict: self.verdict(),
            conclusion: self.conclusion(),
            standing: &self.standing,
            closed: self.is_closed(),
            target: (),
            decimals: 0,
            loops: self.loops().collect(),
            complete: self.is_complete(),
            targets: self.audits.iter().map(AuditReport::particulars).collect(),
            cleared: self.cleared(),
            basis: self.basis(),
            unsettled: &self.unsettled,
            warnings: &self.warnings,
            stale: &self.stale,
        };
        body.serialize(serializer)
    }
}
