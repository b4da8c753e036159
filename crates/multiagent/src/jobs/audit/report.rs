//! What an audit has shown, by names.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use multiagent_audit::{self as audit, Allowance, Report, Targets, balance::Sweep};
use multiagent_claims::Evidence;
use multiagent_evidence::{Ask, Clearance, Inquiry, Query, WAGE_FACTOR};
use multiagent_kernel::{RateId, SlotId};
use serde::{Serialize, Serializer};

use super::{
    Allow, AuditOptions, Baseline, Loop, MendReport, Plan, TargetReport,
    mend::{Mending, share},
};
use crate::{
    Amount, Assumption, Basis, Conclusion, Error, Limits, Model, Status, Stop, Verdict,
    error::Misuse,
    jobs::{
        Head, Standing,
        balance::margins::{self, Thinnest},
    },
    reprice::Price,
};

self_cell::self_cell! {
    /// The findings with the model that they borrow, so that evidence costs nothing until asked for.
    struct Audited {
        owner: Model,
        #[covariant]
        dependent: Report,
    }
}

/// What an [`audit`](crate::audit) or a [`survey`](crate::survey) has shown. Amounts are in minor units.
pub struct AuditReport {
    pub(crate) body: Body,
    audited: Audited,
    pub(super) options: AuditOptions,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Body {
    #[serde(flatten)]
    head: Head,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    pub(crate) closed: bool,
    #[serde(flatten)]
    answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) max_gain: Option<Amount>,
    #[serde(skip)]
    pub(crate) allowance: Option<Allowance>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    allow: Vec<Allow>,
    #[serde(serialize_with = "with_messages")]
    warnings: Vec<Warning>,
    /// The ids of the loops that the baseline accepts and that are gone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) stale: Vec<String>,
    pub(super) loops: Vec<Loop>,
}

/// The verdict on one target stands at the top of the JSON. With many, `target` is null there.
#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Answer {
    One(TargetReport),
    Many {
        verdict: Verdict,
        target: (),
        decimals: u32,
        complete: bool,
        targets: Vec<TargetReport>,
        /// The targets that can grow from nothing.
        grows: Vec<String>,
        cleared: Vec<String>,
        basis: Basis,
        /// The targets that there was no time for.
        unsettled: Vec<String>,
    },
}

/// Something that could hide a loop.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Warning {
    /// Some rates would pay, perhaps only with more money or found items, and it was not decided
    /// whether they can be played.
    #[error("a loop on {target} was neither found nor ruled out")]
    #[non_exhaustive]
    UnsettledLoop {
        /// What such a loop would raise.
        target: String,
    },
    /// The same for a loop that uses up time, stock or someone's money.
    #[error(
        "a loop on {target} that uses up time, stock or a purse was neither found nor ruled out"
    )]
    #[non_exhaustive]
    UnsettledLimitedLoop {
        /// What such a loop would raise.
        target: String,
    },
    /// The baseline is of version 1.
    #[error("the baseline records no gains, so a loop that has grown would pass")]
    OutdatedBaseline,
}

/// Each warning with its text.
fn with_messages<S: Serializer>(all: &[Warning], to: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Worded<'a> {
        #[serde(flatten)]
        warning: &'a Warning,
        message: String,
    }
    to.collect_seq(all.iter().map(|warning| Worded { warning, message: warning.to_string() }))
}

impl Body {
    fn new(model: &Model, report: &Report, options: &AuditOptions) -> Self {
        let mut standing = Standing::of(model);
        let underpriced = report.further.iter().flat_map(|further| &further.underpriced);
        standing.doubt(underpriced.map(|&good| wage_assumption(model, good)).collect());
        let loops: Vec<_> = report.loops.iter().map(|listed| Loop::new(model, listed)).collect();

        let labels =
            |slots: &mut dyn Iterator<Item = &SlotId>| slots.map(|&it| model.label(it)).collect();
        let targets =
            report.targets.iter().map(|it| TargetReport::new(model, report, it, &standing));
        let mut targets: Vec<_> = targets.collect();
        let audited: BTreeSet<_> =
            report.targets.iter().map(|it| it.findings.subject().2).collect();
        let grown = report.growth.slots().difference(&audited).filter(|&&it| report.is_target(it));
        targets.extend(grown.map(|&slot| TargetReport::grown(model, report, slot)));
        let grows = targets.iter().filter(|target| target.verdict() == Verdict::Unbounded);
        let grows = grows.map(|target| target.target().to_owned()).collect();
        let looped: BTreeSet<_> = report.loops.iter().map(|listed| listed.target).collect();
        let is_timed = model.checked().rules().time().is_some();
        let cleared = report.clearance.iter().flat_map(Clearance::slots);
        let cleared = cleared.filter(|slot| !is_timed || !looped.contains(slot));
        let answer = match report.request().targets {
            Targets::One(..) => {
                Answer::One(TargetReport { complete: report.is_complete(), ..targets.remove(0) })
            }
            Targets::Each(_) | Targets::All => Answer::Many {
                verdict: Verdict::of(report.verdict()),
                target: (),
                decimals: 0,
                complete: report.is_complete(),
                targets,
                grows,
                cleared: labels(
                    &mut cleared.filter(|it| report.is_target(**it) && !audited.contains(it)),
                ),
                basis: Basis::of(report.clearance.as_ref().is_some_and(Clearance::is_on_average)),
                unsettled: labels(&mut report.unaudited.iter()),
            },
        };
        let mut warnings: Vec<_> =
            report.open_queries().map(|query| warning(model, query)).collect();
        warnings.dedup();
        warnings.extend(report.request().baseline.is_outdated.then_some(Warning::OutdatedBaseline));
        let only = report.request().premises.only.map(|slot| model.label(slot));
        let baseline = options.baseline.as_ref().filter(|_| report.is_complete());
        Self {
            head: Head::new(model.version(), report.stop.map(Stop::of)),
            conclusion: standing.conclusion(report.conclusion()),
            standing,
            closed: report.request().premises.closed,
            answer,
            max_gain: options.max_gain.clone(),
            allowance: report.allowance,
            allow: report.allowed().iter().map(|allowed| Allow::new(model, allowed)).collect(),
            warnings,
            stale: baseline.map_or(Vec::new(), |baseline| baseline.stale(&loops, only.as_deref())),
            loops,
        }
    }
}

/// A statement, which may be a schema of many rates, or else the one rate. A modified price is
/// written where the plain one is.
fn rule(model: &Model, rate: RateId) -> Result<(String, usize, usize), RateId> {
    let rate = model.modified(rate.index()).map_or(rate, |it| RateId::new(it.plain));
    let statement = model.origins().rate(rate).filter(|_| model.origins().is_statement(rate));
    statement.map(|place| (place.file, place.line, place.column)).ok_or(rate)
}

/// A purchase is blamed where several sales pay after it. A price and its modified form are one sale.
fn blame_lone_sales(model: &Model, loops: &mut [audit::Listed]) {
    let plain = |rate: &RateId| model.modified(rate.index()).map_or(rate.index(), |it| it.plain);
    let mut sales = BTreeMap::<usize, BTreeSet<RateId>>::new();
    for audit::Listed { notes, .. } in loops.iter() {
        let payers = notes.also_pays.iter().chain([&notes.payer]);
        sales.entry(plain(&notes.cause)).or_default().extend(payers);
    }
    for audit::Listed { notes, target, .. } in loops {
        let Price { takes, gives, .. } = Price::new(model, notes.cause, *target);
        let sales = &sales[&plain(&notes.cause)];
        let is_lone = sales.iter().all(|sale| plain(sale) == plain(&notes.payer));
        if takes > gives && is_lone && sales.len() > 1 {
            notes.cause = notes.payer;
        }
    }
}

fn warning(model: &Model, Query { ask, target }: Query) -> Warning {
    let target = model.label(target);
    match ask {
        Ask::Endless | Ask::Copying => Warning::UnsettledLoop { target },
        Ask::Limited | Ask::Refilled | Ask::Filling | Ask::Sliding | Ask::Wage => {
            Warning::UnsettledLimitedLoop { target }
        }
    }
}

/// The outright sale of this good could hide a loop.
fn wage_assumption(model: &Model, good: SlotId) -> Assumption {
    let name = model.label(good);
    let text = format!(
        "{name} is a ware and no limit, since a rate sells it outright, though trade makes it worth \
         over {WAGE_FACTOR} times that price. To have the loop listed, take that sale out. To accept \
         it, mark the rate that uses {name} `intended`"
    );
    Assumption::new(Inquiry::wage_assumption(model.checked(), good), text)
}

impl AuditReport {
    pub(super) fn new(model: &Model, options: &AuditOptions) -> Result<Self, Error> {
        let model =
            &options.target.as_ref().map_or_else(|| Ok(model.clone()), |it| model.aimed_at(it))?;
        let request = options.request(model)?;
        let audited = Audited::try_new(model.clone(), |model| {
            let report = options.limits.spend(|budget| {
                let mut report = audit::audit(model.checked(), request, budget)?;
                blame_lone_sales(model, &mut report.loops);
                report.fold(|rate| rule(model, rate));
                report.time_loops(budget);
                if !report.loops.is_empty() {
                    report.sharing = model.sharing();
                }
                report.advise(&|rate, slot| model.can_set(rate, slot), budget);
                // A price that follows from another is still worth naming, where no other will do.
                report.advise(&|rate, slot| model.can_blame(rate, slot), budget);
                Ok(report)
            });
            report.map_err(|flaw| Error::of_flaw(model, &flaw))
        })?;
        let body = Body::new(model, audited.borrow_dependent(), options);
        Ok(Self { body, audited, options: options.clone() })
    }

    pub(in crate::jobs) fn report(&self) -> &Report<'_> {
        self.audited.borrow_dependent()
    }

    /// Notes that more was asked of the audit than it had time for, so that it is no all-clear.
    pub(crate) fn cut_short(&mut self, stop: Stop) {
        self.body.head.stop.get_or_insert(stop);
        if self.body.conclusion == Conclusion::Clear {
            self.body.conclusion = Conclusion::Undecided;
        }
    }

    pub(crate) fn has_baseline(&self) -> bool {
        self.options.baseline.is_some()
    }

    /// The one target, unless this is a survey.
    pub(crate) fn only(&self) -> Option<&TargetReport> {
        if let Answer::One(target) = &self.body.answer { Some(target) } else { None }
    }

    /// The targets that there was no time for.
    pub(crate) fn unsettled(&self) -> &[String] {
        if let Answer::Many { unsettled, .. } = &self.body.answer { unsettled } else { &[] }
    }

    /// The answer. For several targets it is the worst: unbounded, then unknown, fair and bounded.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.report().verdict())
    }

    /// Whether a verdict of fair, or the proof for the [cleared](Self::cleared) assets, holds for
    /// every outcome or only on average.
    pub fn basis(&self) -> Option<Basis> {
        match &self.body.answer {
            Answer::One(target) => target.basis,
            Answer::Many { basis, .. } => Some(*basis),
        }
    }

    /// Any [loop that nothing excuses](Loop::is_finding) is a finding, and so is a replayed gain above
    /// [`AuditOptions::max_gain`] or a broken [`Allow`]. It is clear only if it is definitive, no loop of any kind is left,
    /// and the verdict is bounded, within any such gain, or else fair. With accepted loops, that is
    /// said of the model with their profit taken out.
    pub fn conclusion(&self) -> Conclusion {
        self.body.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.body.standing.status
    }

    /// The model's own open assumptions, and those that the audit has opened.
    pub fn open_assumptions(&self) -> &[Assumption] {
        &self.body.standing.open_assumptions
    }

    /// The limit that ended the audit early.
    pub fn stop(&self) -> Option<Stop> {
        self.body.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        self.audited.borrow_owner()
    }

    /// What is known of the one target, or of each currency or asset that is not cleared.
    pub fn targets(&self) -> &[TargetReport] {
        match &self.body.answer {
            Answer::One(target) => std::slice::from_ref(target),
            Answer::Many { targets, .. } => targets,
        }
    }

    /// The assets that cannot grow from nothing, by one proof for them all.
    pub fn cleared(&self) -> &[String] {
        if let Answer::Many { cleared, .. } = &self.body.answer { cleared } else { &[] }
    }

    /// Where there are several targets, those that can grow from nothing.
    pub fn grows(&self) -> &[String] {
        if let Answer::Many { grows, .. } = &self.body.answer { grows } else { &[] }
    }

    /// One loop for each cause, the greatest gain first. The verdict speaks of one target from the given start, so
    /// a bounded or fair model may have some too.
    pub fn loops(&self) -> &[Loop] {
        &self.body.loops
    }

    /// Whether it is proved that, with the listed loops mended, no other is left.
    pub fn is_complete(&self) -> bool {
        self.report().is_complete()
    }

    /// The [bound](TargetReport::bound) on the one target.
    pub fn bound(&self) -> Option<&Amount> {
        self.only()?.bound()
    }

    /// The [best plan](TargetReport::best) for the one target.
    pub fn best(&self) -> Option<&Plan> {
        self.only()?.best()
    }

    /// How play stands to each `allow` of the model.
    pub fn allow(&self) -> &[Allow] {
        &self.body.allow
    }

    /// What could hide a loop.
    pub fn warnings(&self) -> &[Warning] {
        &self.body.warnings
    }

    /// Looks for one small set of changes that ends every loop, and audits the model again
    /// with them made. There is none where no loop is listed, or no written number ends one.
    pub fn mend(&self, limits: &Limits) -> Result<Option<MendReport>, Error> {
        Ok(Mending::new(self, limits, share::ASKED)?.or_error()?.mend)
    }

    /// The sale that is nearest to a loop, where none is listed and it is proved that there is none.
    pub(crate) fn thinnest(&self, limits: &Limits) -> Option<Thinnest> {
        let (model, request) = (self.model(), self.report().request());
        let target = match request.targets {
            Targets::One(target, _) => target,
            _ => model.chief_currency()?,
        };
        (self.loops().is_empty() && self.is_complete()).then_some(())?;
        let (asked, brief) = ((&request.premises, target), (Sweep::Brief, &Default::default()));
        let margins = limits.spend(|it| margins::of(model, asked, brief, true, it)).ok()?;
        let is_certain = margins.unsettled == 0;
        margins.sales.into_iter().next().map(|margin| Thinnest { margin, is_certain })
    }

    /// A baseline that accepts every loop, also those that are not listed because they share a payer
    /// with one that is. It is the error `stopped` if the time ran out before they were all listed.
    pub fn baseline(&self, limits: &Limits) -> Result<Baseline, Error> {
        Ok(Baseline::of(&self.every_loop(limits)?.ok_or_else(|| Error::of(Misuse::Unlisted))?))
    }

    /// The loops of that baseline, unless the time ran out.
    pub(crate) fn every_loop(&self, limits: &Limits) -> Result<Option<Vec<Loop>>, Error> {
        let loops = limits.spend(|budget| self.report().every_loop(budget));
        let loops = loops.map_err(|flaw| Error::of_flaw(self.model(), &flaw))?;
        Ok(loops.map(|all| all.iter().map(|listed| Loop::new(self.model(), listed)).collect()))
    }

    /// The model and the findings as JSON, which anyone can [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        let (model, Report { targets, clearance, growth, further, .. }) =
            (self.model(), self.report());
        let inquiry = further.as_ref().map(|further| &further.inquiry);
        let findings: Vec<_> = targets.iter().map(|audit| &audit.findings).collect();
        let evidence = match self.only() {
            Some(_) => Evidence::of_inquiry(findings[0], inquiry),
            None => Evidence::of_survey(
                model.checked(),
                model.review,
                &findings,
                (clearance.as_ref(), growth),
                inquiry,
            ),
        };
        evidence.to_json()
    }
}

impl Serialize for AuditReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.body.serialize(serializer)
    }
}

impl fmt::Debug for AuditReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("AuditReport").field(&self.body).finish()
    }
}
