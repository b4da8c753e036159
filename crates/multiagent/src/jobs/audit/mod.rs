//! The audit: find the loops that make the target from nothing, or prove that there are none.

mod advice;
mod baseline;
mod loops;

use std::fmt;

use multiagent_audit::{Audit, Request};
use multiagent_evidence::{Evidence, Findings};
use multiagent_kernel::{Budget, SlotId};
use serde::{Serialize, Serializer};

use self::baseline::Judgement;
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
    Amount, Basis, Certificate, Conclusion, Error, Limits, MendReport, Model, Slot, Status, Stop,
    Verdict, error::Misuse,
};

/// What to audit a model for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AuditOptions {
    target: Option<Slot>,
    max_gain: Option<Amount>,
    baseline: Option<Baseline>,
    limits: Limits,
}

impl AuditOptions {
    /// The player's currency, under the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// What should not grow from nothing, in place of the currency.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// The gain that is allowed. The audit works on until it knows whether more can be had, and
    /// the report's [conclusion](AuditReport::conclusion) says so.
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
    let target = model.target(options.target.as_ref())?;
    let AuditOptions { max_gain, baseline, limits, .. } = options;
    limits.spend(|it| AuditReport::run(model, target, max_gain.as_ref(), baseline.as_ref(), it))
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
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    #[serde(flatten)]
    head: Head,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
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
    fn new(
        model: &Model,
        audit: &Audit,
        max_gain: Option<Amount>,
        judgement: Judgement,
    ) -> Result<Self, Error> {
        let Audit { findings, notes, .. } = audit;
        if notes.len() != findings.loops().len() {
            return Err(Error::of(Misuse::Internal("a loop has no notes".to_owned())));
        }
        let (_, _, target) = findings.subject();
        let (verdict, standing) = (Verdict::of(findings.verdict()), Standing::of(model));
        let conclusion =
            match judgement.conclusion.unwrap_or_else(|| weigh(findings, max_gain.as_ref())) {
                Conclusion::Clear if audit.stop.is_some() => Conclusion::Undecided,
                Conclusion::Clear => standing.all_clear(),
                other => other,
            };
        // Under a fair verdict, the best plan is of interest only as what passes the allowed gain.
        let has_best = matches!(verdict, Verdict::Bounded | Verdict::Unknown)
            || verdict == Verdict::Fair && max_gain.is_some();
        let certified = findings.proof().filter(|_| standing.status == Status::Definitive);
        let accepted = judgement.accepted.into_iter().chain(std::iter::repeat(false));
        let loops = findings.loops().iter().zip(notes).zip(accepted);
        let loops = loops
            .map(|((found, notes), accepted)| Loop::new(model, target, found, notes, accepted));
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
            warnings: audit.warnings.iter().map(|it| Warning::new(model, target, it)).collect(),
            unobtainable: audit.unobtainable.iter().map(|&slot| model.label(slot)).collect(),
            stale: judgement.stale,
        };
        let head = Head::new(model.version(), audit.stop.map(Stop::of));
        Ok(Self { head, conclusion, standing, own, loops: loops.collect() })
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
    pub(super) fn run(
        model: &Model,
        target: SlotId,
        max_gain: Option<&Amount>,
        baseline: Option<&Baseline>,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let allowed = max_gain.map(Amount::quantity).transpose().map_err(Error::of)?;
        let request = Request { target, review: model.review, max_gain: allowed.map(Into::into) };
        let mut judgement = Judgement::default();
        let audited = Audited::try_new(model.clone(), |model| {
            let audit = multiagent_audit::audit(model.checked(), &request, budget);
            let mut audit = audit.map_err(|flaw| Error::of_flaw(model, &flaw))?;
            if let Some(baseline) = baseline {
                judgement = baseline.judge(model, &request, &mut audit, budget)?;
            }
            Ok::<_, Error>(audit)
        })?;
        let body = Body::new(model, audited.borrow_dependent(), max_gain.cloned(), judgement)?;
        Ok(Self { body, audited })
    }

    pub(super) fn findings(&self) -> &Findings<'_> {
        &self.audited.borrow_dependent().findings
    }

    pub(super) fn particulars(&self) -> &Particulars {
        &self.body.own
    }

    fn round(&self) -> Round {
        Round { loops: self.loops().to_vec(), verdict: self.verdict(), stop: self.stop() }
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        self.body.own.verdict
    }

    /// Where the verdict is fair, whether it holds for every outcome, or only on average.
    pub fn basis(&self) -> Option<Basis> {
        self.body.own.basis
    }

    /// Any loop that is not accepted is a finding, and so is a replayed gain above [`AuditOptions::max_gain`]. It is
    /// clear only for a definitive verdict of bounded, within any such gain, or else of fair.
    /// With accepted loops, that verdict is the one for the model with their profit taken out.
    pub fn conclusion(&self) -> Conclusion {
        self.body.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.body.standing.status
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

    /// The loops. A bounded model has some where only its turns or a cap hold them back.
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
        let target = self.model().slot(self.findings().subject().2);
        let again = |model: &Model, budget: &Budget| {
            Ok(Self::run(model, model.target(Some(&target))?, None, None, budget)?.round())
        };
        limits.spend(|budget| mend::mend(self.model(), self.round(), false, budget, again))
    }

    /// The model and the findings as JSON, which anyone can [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        Evidence::of_audit(self.findings()).to_json()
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
