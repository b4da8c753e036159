//! What an audit says of one target, besides its loops.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::{Report, TargetAudit};
use multiagent_evidence::{self as evidence, CheckedModel, Shape};
use multiagent_kernel::{Integer, MoveId, Net, SlotId};
use serde::Serialize;

use super::Plan;
use crate::{
    Amount, Basis, Certificate, Conclusion, Exchange, Good, Model, Status, Step, Verdict,
    jobs::Standing,
};

/// Whether a move is a direction in which one firing may give without end.
fn grows(model: &CheckedModel, net: &Net, id: MoveId) -> bool {
    matches!(model.shape(id), Shape::Ray | Shape::RationedRay)
        && net[id].terms.iter().any(|term| term.delta > Integer::ZERO)
}

/// The verdict on one target, from the given start.
#[derive(Debug, Serialize)]
pub struct TargetReport {
    pub(super) verdict: Verdict,
    /// Where the verdict is fair, whether it holds for every outcome, or only on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) basis: Option<Basis>,
    pub(super) target: String,
    pub(super) decimals: u32,
    pub(crate) complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) bound: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) best: Option<Plan>,
    /// How the target grows without end, where no loop shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stockpile: Option<Stockpile>,
    /// The proof behind a definitive verdict that rests on no loop.
    pub(crate) certificate: Option<Certificate>,
    pub(super) income: Vec<Income>,
    pub(crate) unplayed: Vec<Unplayed>,
    /// Where no loop pays, what some rates need and nothing gives. Those rates never fire.
    pub(crate) unobtainable: Vec<String>,
    #[serde(skip)]
    pub(crate) conclusion: Conclusion,
}

impl TargetReport {
    pub(super) fn new(
        model: &Model,
        report: &Report,
        audit: &TargetAudit,
        standing: &Standing,
    ) -> Self {
        let (findings, checked) = (&audit.findings, model.checked());
        let (target, verdict) = (findings.subject().2, Verdict::of(findings.verdict()));
        // Under a fair verdict, the best plan is of interest only as what passes the allowed gain.
        let has_best = matches!(verdict, Verdict::Bounded | Verdict::Unknown)
            || verdict == Verdict::Fair && report.allowance.is_some();
        let stockpile = findings.stockpile().map(|stockpile| Stockpile::new(model, stockpile));
        let certificate = findings.proof().map(Certificate::of_proof);
        let certificate = certificate.or(stockpile.as_ref().map(|_| Certificate::Stockpile));
        // Where a firing may give without end, what it uses up has no worth that could be stated.
        let has_worth = checked.audited().is_ok_and(|net| {
            !net.move_ids().any(|id| checked.is_income(net, id) && grows(checked, net, id))
        });
        // Nor has it where time itself is worth something.
        let wait = checked.rules().time().map(|clock| clock.wait);
        let is_free = |worth: &&BTreeMap<_, _>| wait.is_none_or(|wait| !worth.contains_key(&wait));
        let income =
            findings.income().filter(|_| has_worth).filter(is_free).into_iter().flat_map(|worth| {
                let intended = checked
                    .rules()
                    .rate_ids()
                    .filter(|&rate| checked.is_intended(rate) && !checked.rate(rate).waits());
                intended.map(|rate| Income {
                    rate: model.rate_name(rate),
                    worth: Amount(worth.get(&rate).cloned().unwrap_or(Integer::ZERO)),
                })
            });
        let further = report.further_of_concern().into_iter().flat_map(|further| &further.unplayed);
        let further = further.filter(|(slot, _)| *slot == target).map(|(_, mix)| mix);
        // Of formulas that might pay, only the rates are known. Each set of them is said once, and not at
        // all where a listed loop goes through it.
        let looped: BTreeSet<_> = report.loops.iter().flat_map(|it| it.found.rates()).collect();
        let mut said = BTreeSet::new();
        let unplayed = audit.unplayed.iter().chain(further).filter(|it| {
            let rates: BTreeSet<_> = it.mix.iter().map(|(rate, _)| *rate).collect();
            !it.varies || rates.is_disjoint(&looped) && said.insert(rates)
        });
        Self {
            verdict,
            basis: (verdict == Verdict::Fair).then(|| Basis::of(findings.is_on_average())),
            target: model.label(target),
            decimals: model.decimals_of(target),
            complete: findings.is_complete(),
            bound: findings.bound().cloned().map(Amount),
            best: has_best.then(|| Plan::new(model, findings.best())),
            stockpile,
            certificate: certificate.filter(|_| standing.status == Status::Definitive),
            income: income.collect(),
            unplayed: unplayed.map(|mix| Unplayed::new(model, mix)).collect(),
            unobtainable: audit.unobtainable.iter().map(|&slot| model.label(slot)).collect(),
            conclusion: standing.conclusion(report.conclusion_on(audit)),
        }
    }

    /// A target that grows with the loops of others, and so needed no audit of its own.
    pub(super) fn grown(model: &Model, report: &Report, slot: SlotId) -> Self {
        Self {
            verdict: Verdict::Unbounded,
            basis: None,
            target: model.label(slot),
            decimals: model.decimals_of(slot),
            complete: report.is_complete(),
            bound: None,
            best: None,
            certificate: None,
            stockpile: None,
            income: Vec::new(),
            unplayed: Vec::new(),
            unobtainable: Vec::new(),
            conclusion: Conclusion::Finding,
        }
    }

    /// The answer.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// What was audited: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Where the verdict is bounded, the target never rises more than this above its start.
    pub fn bound(&self) -> Option<&Amount> {
        self.bound.as_ref()
    }

    /// The highest gain that was reached, where the verdict is bounded or unknown, or is fair and
    /// only so much gain is allowed. If it equals the bound, that is the exact maximum.
    /// It may need luck, and then names its outcomes.
    pub fn best(&self) -> Option<&Plan> {
        self.best.as_ref()
    }

    /// Where the verdict is fair, what each intended rate is worth.
    pub fn income(&self) -> &[Income] {
        &self.income
    }
}

/// Stages that gain as much as one likes, when the `steps` of each are played that much more often.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Stockpile {
    pub(crate) stages: Vec<Stage>,
    /// What one more pass of each stage gains.
    pub(crate) gain: Amount,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Stage {
    pub(crate) setup: Vec<Step>,
    pub(crate) steps: Vec<Step>,
}

impl Stockpile {
    fn new(model: &Model, stockpile: &evidence::Stockpile) -> Self {
        let stages = stockpile.stages.iter().map(|stage| Stage {
            setup: Step::of(model, &stage.setup.steps),
            steps: Step::of(model, &stage.pass.steps),
        });
        Self { stages: stages.collect(), gain: Amount(stockpile.gain.clone()) }
    }
}

/// What an intended rate brings in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Income {
    rate: String,
    worth: Amount,
}

impl Income {
    /// The full name of the rate.
    pub fn rate(&self) -> &str {
        &self.rate
    }

    /// The most that one firing is worth, in the target, with each draw as its average.
    pub fn worth(&self) -> &Amount {
        &self.worth
    }
}

/// A mix of rates that would pay. It is no finding, since no way was found to play it.
#[derive(Debug, Serialize)]
pub(crate) struct Unplayed {
    /// How often each rate fires in one pass, in no order and with no roles bound.
    pub(crate) mix: Vec<Exchange>,
    pub(crate) gain: Amount,
    /// There are none where the trouble is the order.
    pub(crate) lacks: Vec<Lack>,
    /// Whether it pays only if its formulas each come to an extreme, so that its numbers say nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) varies: bool,
}

/// An opening balance that is in the way of a mix.
#[derive(Debug, Serialize)]
pub(crate) struct Lack {
    /// The nearest balance that would do.
    pub(crate) needed: Good,
    pub(crate) held: Amount,
}

impl Unplayed {
    fn new(model: &Model, unplayed: &multiagent_audit::Unplayed) -> Self {
        let mix = (unplayed.mix.iter())
            .map(|(rate, n)| Exchange::new(model.rate_name(*rate)).times(Amount::of(n.clone())));
        let lacks = unplayed.lacks.iter().map(|lack| Lack {
            needed: Good::new(model, lack.slot, lack.needed.clone()),
            held: Amount(lack.held.clone()),
        });
        Self {
            mix: mix.collect(),
            gain: Amount(unplayed.gain.clone()),
            lacks: lacks.collect(),
            varies: unplayed.varies,
        }
    }
}
