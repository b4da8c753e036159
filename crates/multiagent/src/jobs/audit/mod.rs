//! The audit: find the loops that make the target from nothing, or prove that there are none.

mod advice;
mod baseline;
mod further;
mod loops;

use std::fmt;

use multiagent_audit::{Audit, Request};
use multiagent_claims::Evidence;
use multiagent_evidence::Findings;
use multiagent_kernel::{Budget, SlotId};
use serde::{Serialize, Serializer};

pub(super) use self::{
    advice::with_messages,
    further::{Further, Reach, sort},
};
pub use self::{
    advice::{Income, Lack, Unplayed, Warning},
    baseline::Baseline,
    loops::{Fix, Location, Loop, Plan},
};
use super::{
    Head, Standing,
    mend::{self, Round},
};
use crate::{
    Amount, Assumption, Basis, Certificate, Conclusion, Error, Limits, MendReport, Model, Slot,
    Status, Stop, Verdict, error::Misuse, reprice::Repricing,
};

/// What to audit a model for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AuditOptions {
    reach: Reach,
    max_gain: Option<Amount>,
    baseline: Option<Baseline>,
    limits: Limits,
}

impl AuditOptions {
    /// A verdict on the player's currency and loops on any target, under the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// What should not grow from nothing, in place of the currency. Loops on anything else are
    /// then of no concern.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { reach: Reach { only: Some(slot.into()), ..self.reach }, ..self }
    }

    /// Whether the start is all there is. Otherwise a loop is listed even if it needs more money,
    /// or an item of a table that the player would have to find.
    pub fn closed(self, closed: bool) -> Self {
        Self { reach: Reach { closed, ..self.reach }, ..self }
    }

    /// The gain that is allowed. The audit works on until it knows whether more can be had, and
    /// the report's [conclusion](AuditReport::conclusion) says so. Within it, a limited loop is no
    /// finding.
    pub fn max_gain(self, gain: impl Into<Amount>) -> Self {
        Self { max_gain: Some(gain.into()), ..self }
    }

    /// The loops that are no finding. They are still listed, and the verdict does not change.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self { baseline: Some(baseline), ..self }
    }

    /// What the audit may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Finds the loops that make the target from nothing, or proves that there are none.
///
/// Each loop and plan in the report has been replayed, and each bound checked, in exact arithmetic.
pub fn audit(model: &Model, options: &AuditOptions) -> Result<AuditReport, Error> {
    let AuditOptions { reach, max_gain, baseline, limits } = options;
    limits.spend(|it| AuditReport::whole(model, reach, max_gain.as_ref(), baseline.as_ref(), it))
}

self_cell::self_cell! {
    /// The findings with the model that they borrow, so that evidence costs nothing until asked for.
    struct Audited {
        owner: Model,
        #[covariant]
        dependent: Audit,
    }
}

/// What an [`audit`] has shown. Amounts are in minor units.
pub struct AuditReport {
    body: Body,
    audited: Audited,
    reach: Reach,
    /// There is none for an audit that is part of a survey.
    further: Option<Further>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    #[serde(flatten)]
    head: Head,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    closed: bool,
    #[serde(flatten)]
    own: Particulars,
    loops: Vec<Loop>,
}

/// What an audit says of its target, besides its loops.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Particulars {
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    basis: Option<Basis>,
    target: String,
    decimals: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_gain: Option<Amount>,
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    bound: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    best: Option<Plan>,
    certificate: Option<Certificate>,
    income: Vec<Income>,
    unplayed: Vec<Unplayed>,
    #[serde(serialize_with = "advice::with_messages")]
    warnings: Vec<Warning>,
    unobtainable: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stale: Vec<String>,
}

impl Body {
    /// What an audit says by itself. An accepted loop leaves it clear only if an inquiry agrees.
    fn new(
        model: &Model,
        audit: &Audit,
        max_gain: Option<Amount>,
        baseline: Option<&Baseline>,
    ) -> Result<Self, Error> {
        let Audit { findings, notes, .. } = audit;
        if notes.len() != findings.loops().len() {
            return Err(Error::of(Misuse::Internal("a loop has no notes".to_owned())));
        }
        let (_, _, target) = findings.subject();
        let (verdict, standing) = (Verdict::of(findings.verdict()), Standing::of(model));
        let loops = findings.loops().iter().zip(notes);
        let mut loops: Vec<_> =
            loops.map(|(found, notes)| Loop::new(model, target, found, notes, baseline)).collect();
        sort(model, &mut loops);
        let conclusion = match weigh(findings, max_gain.as_ref()) {
            _ if loops.iter().any(Loop::is_finding) => Conclusion::Finding,
            Conclusion::Clear if audit.stop.is_some() => Conclusion::Undecided,
            conclusion if loops.is_empty() && conclusion != Conclusion::Clear => conclusion,
            _ => standing.all_clear(),
        };
        // Under a fair verdict, the best plan is of interest only as what passes the allowed gain.
        let has_best = matches!(verdict, Verdict::Bounded | Verdict::Unknown)
            || verdict == Verdict::Fair && max_gain.is_some();
        let certified = findings.proof().filter(|_| standing.status == Status::Definitive);
        let own = Particulars {
            verdict,
            basis: (verdict == Verdict::Fair).then(|| Basis::of(findings.is_on_average())),
            target: model.label(target),
            decimals: model.decimals_of(target),
            max_gain,
            complete: findings.is_complete(),
            bound: findings.bound().cloned().map(Amount),
            best: has_best.then(|| Plan::new(model, findings.best())),
            certificate: certified.map(Certificate::of_proof),
            income: findings.income().map_or(Vec::new(), |worth| Income::all(model, worth)),
            unplayed: audit.unplayed.iter().map(|mix| Unplayed::new(model, mix)).collect(),
            warnings: Vec::new(),
            unobtainable: audit.unobtainable.iter().map(|&slot| model.label(slot)).collect(),
            stale: Vec::new(),
        };
        let head = Head::new(model.version(), audit.stop.map(Stop::of));
        Ok(Self { head, conclusion, standing, closed: false, own, loops })
    }
}

/// What findings come to, if the model can be relied on.
fn weigh(findings: &Findings, max_gain: Option<&Amount>) -> Conclusion {
    let allowed = |gain| max_gain.is_none_or(|most| gain <= &most.0);
    if !findings.loops().is_empty() || !allowed(&findings.best().gain) {
        return Conclusion::Finding;
    }
    let fair = Verdict::of(findings.verdict()) == Verdict::Fair && max_gain.is_none();
    if fair || findings.bound().is_some_and(allowed) {
        Conclusion::Clear
    } else {
        Conclusion::Undecided
    }
}

impl AuditReport {
    /// The verdict on one target, and the loops that it speaks of.
    pub(super) fn run(
        model: &Model,
        target: SlotId,
        max_gain: Option<&Amount>,
        baseline: Option<&Baseline>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let allowed = max_gain.map(Amount::quantity).transpose().map_err(Error::of)?;
        let request = Request { target, review: model.review, max_gain: allowed.map(Into::into) };
        let audited = Audited::try_new(model.clone(), |model| {
            let audit = multiagent_audit::audit(model.checked(), &request, budget);
            audit.map_err(|flaw| Error::of_flaw(model, &flaw))
        })?;
        let body = Body::new(model, audited.borrow_dependent(), max_gain.cloned(), baseline)?;
        let reach = Reach { only: Some(model.slot(target)), closed: false };
        Ok(Self { body, audited, reach, further: None })
    }

    /// The same, with the loops of every other kind.
    fn whole(
        model: &Model,
        reach: &Reach,
        max_gain: Option<&Amount>,
        baseline: Option<&Baseline>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let target = model.target(reach.only.as_ref())?;
        let mut report = Self::run(model, target, max_gain, baseline, budget)?;
        let accepts = Baseline::test(baseline, model);
        let further = Further::run(
            model,
            reach,
            (&[report.audit()], None),
            (&accepts, max_gain.is_some()),
            budget,
        )?;

        let Body { head, conclusion, standing, closed, own, loops } = &mut report.body;
        loops.extend(further.loops(model, baseline));
        sort(model, loops);
        let is_within = own.bound.as_ref().zip(max_gain).is_some_and(|(bound, most)| bound <= most);
        loops.iter_mut().filter(|_| is_within).for_each(|found| found.allow_on(target));
        *closed = reach.is_closed(model);
        head.stop = head.stop.or(further.stop());
        standing.doubt(further.assumptions(model));
        own.certificate = own.certificate.filter(|_| standing.status == Status::Definitive);
        own.complete &= further.is_complete();
        let is_new = loops.iter().any(Loop::is_finding);
        if !is_new && own.verdict != Verdict::Unknown {
            own.unplayed.extend(further.unplayed(model, target));
            own.warnings = further.warnings(model);
        }
        own.warnings
            .extend(baseline.filter(|it| it.is_outdated()).map(|_| Warning::OutdatedBaseline));
        let only = reach.only.as_ref().map(|_| &*own.target);
        own.stale =
            baseline.filter(|_| own.complete).map_or(Vec::new(), |it| it.stale(loops, only));

        if let Some(most) = max_gain.filter(|_| !is_new && loops.iter().any(Loop::is_accepted)) {
            let rest = Self::without_profits(model, target, loops, most, budget)?;
            (*conclusion, head.stop) = (rest.conclusion(), head.stop.or(rest.stop()));
        }
        // A bound on all that a closed model can gain holds for limited loops too, listed or not.
        let is_settled =
            further.is_complete() || *closed && is_within && further.leaves_only_limited(target);
        *conclusion = match *conclusion {
            _ if is_new => Conclusion::Finding,
            Conclusion::Clear if is_settled && !baseline.is_some_and(Baseline::is_outdated) => {
                standing.all_clear()
            }
            Conclusion::Clear => Conclusion::Undecided,
            other => other,
        };
        Ok(Self { reach: reach.clone(), further: Some(further), ..report })
    }

    /// An audit of the model with each accepted loop at break-even, for what else can be gained.
    fn without_profits(
        model: &Model,
        target: SlotId,
        loops: &[Loop],
        max_gain: &Amount,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let mut repricing = Repricing::new(model);
        for found in loops.iter().filter(|found| found.is_accepted()) {
            let payer = model.checked().names().rate(found.payer()).expect("it is of this model");
            repricing.lower(payer, found.slot(), found.margin().rounded_up());
        }
        let neutral = repricing.in_memory()?;
        Self::run(
            &neutral,
            neutral.target(Some(&model.slot(target)))?,
            Some(max_gain),
            None,
            budget,
        )
    }

    pub(super) fn audit(&self) -> &Audit<'_> {
        self.audited.borrow_dependent()
    }

    pub(super) fn findings(&self) -> &Findings<'_> {
        &self.audited.borrow_dependent().findings
    }

    pub(super) fn particulars(&self) -> &Particulars {
        &self.body.own
    }

    fn round(&self) -> Round {
        let (verdict, stop) = (self.verdict(), self.stop());
        let is_settled = self.further.as_ref().is_some_and(Further::is_complete);
        Round { loops: self.loops().to_vec(), verdict, stop, is_settled }
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        self.body.own.verdict
    }

    /// Where the verdict is fair, whether it holds for every outcome, or only on average.
    pub fn basis(&self) -> Option<Basis> {
        self.body.own.basis
    }

    /// Any [loop that nothing excuses](Loop::is_finding) is a finding, and so is a replayed gain above
    /// [`AuditOptions::max_gain`]. It is clear only if it is definitive, no loop of any kind is left,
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

    /// Whether the start was taken to be all there is.
    pub fn is_closed(&self) -> bool {
        self.body.closed
    }

    /// The limit that ended the audit early.
    pub fn stop(&self) -> Option<Stop> {
        self.body.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        self.audited.borrow_owner()
    }

    /// What was audited: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.body.own.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.body.own.decimals
    }

    /// The gain that was allowed.
    pub fn max_gain(&self) -> Option<&Amount> {
        self.body.own.max_gain.as_ref()
    }

    /// The loops, the greatest gain first. The verdict speaks of one target from the given start, so
    /// a bounded or fair model may have some too.
    pub fn loops(&self) -> &[Loop] {
        &self.body.loops
    }

    /// Whether it is proved that, with the listed loops mended, no other is left.
    pub fn is_complete(&self) -> bool {
        self.body.own.complete
    }

    /// Where the verdict is bounded, the target never rises more than this above its start.
    pub fn bound(&self) -> Option<&Amount> {
        self.body.own.bound.as_ref()
    }

    /// The highest gain that was reached, where the verdict is bounded or unknown, or is fair and
    /// only so much gain is allowed. If it equals the bound, that is the exact maximum.
    /// It may need luck, and then names its outcomes.
    pub fn best(&self) -> Option<&Plan> {
        self.body.own.best.as_ref()
    }

    /// The proof behind a definitive verdict of bounded or fair.
    pub fn certificate(&self) -> Option<Certificate> {
        self.body.own.certificate
    }

    /// Where the verdict is fair, what each intended rate is worth.
    pub fn income(&self) -> &[Income] {
        &self.body.own.income
    }

    /// Mixes of rates that pay on paper, but that no way was found to play.
    pub fn unplayed(&self) -> &[Unplayed] {
        &self.body.own.unplayed
    }

    /// What could hide a loop.
    pub fn warnings(&self) -> &[Warning] {
        &self.body.own.warnings
    }

    /// Where no loop pays, what some rates need and nothing gives. Those rates never fire.
    pub fn unobtainable(&self) -> &[String] {
        &self.body.own.unobtainable
    }

    /// The ids of the loops that the baseline accepts and that are gone.
    pub fn stale(&self) -> &[String] {
        &self.body.own.stale
    }

    /// Looks for one small set of price changes that ends every loop, and audits the model again
    /// with them made. There is none where no loop is listed, or no loop has a price to change.
    pub fn mend(&self, limits: &Limits) -> Result<Option<MendReport>, Error> {
        let again = |model: &Model, budget: &Budget| {
            Ok(Self::whole(model, &self.reach, None, None, budget)?.round())
        };
        limits.spend(|budget| mend::mend(self.model(), self.round(), false, budget, again))
    }

    /// A baseline that accepts every loop, also those that are not listed because they share a payer
    /// with one that is.
    pub fn baseline(&self, limits: &Limits) -> Result<Baseline, Error> {
        limits
            .spend(|it| Baseline::complete(self.model(), &self.reach, (&[self.audit()], None), it))
    }

    /// The model and the findings as JSON, which anyone can [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        let inquiry = self.further.as_ref().and_then(Further::inquiry);
        Evidence::of_inquiry(self.findings(), inquiry).to_json()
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
