//! Findings by names: written out, and worked out again from the witnesses in what was written.
//!
//! `Option::deserialize` makes a field that may be `null` one that must be there.

use std::collections::BTreeSet;

use multiagent_evidence::{
    Certificate, CheckedModel, Digits, Ending, Findings, Lasso, Loop, Objective, Rejection, Review,
    SearchFindings, Status, Verdict, Withheld,
};
use multiagent_kernel::{Budget, Integer, Quantity, Stop};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{
    ExploreClaim, InquiryClaim, Invalid, NamedStep, SolveClaim, StockpileClaim, SurveyClaim,
    TraceClaim, VerifyError, is_default, proofs::NamedProof, slot_named, strategy::NamedStrategy,
};

/// What evidence says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    /// The findings of an audit.
    Audit(Box<AuditClaim>),
    /// The result of a search.
    Search(Box<SearchClaim>),
    /// The findings about several targets.
    Survey(Box<SurveyClaim>),
    /// The result of an exploration.
    Explore(Box<ExploreClaim>),
    /// Plans that reach the goal.
    Solve(SolveClaim),
    /// One play.
    Trace(TraceClaim),
}

/// The findings of an audit. Provisional ones have no verdict and no proof, only their traces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct AuditClaim {
    /// The slot that was audited.
    pub target: String,
    /// The answer.
    #[serde(deserialize_with = "Option::deserialize")]
    pub verdict: Option<Verdict>,
    /// Whether it is `fair` only for the average of each draw.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_average: bool,
    /// The loops.
    pub loops: Vec<LoopClaim>,
    /// Growth without end that no loop shows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stockpile: Option<StockpileClaim>,
    /// Whether no other loop is left.
    pub complete: bool,
    /// The most that the target ever rises.
    #[serde(deserialize_with = "Option::deserialize")]
    pub bound: Option<Digits<Integer>>,
    /// The highest gain that was reached.
    pub best: PlanClaim,
    pub(crate) income: Vec<Income>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(crate) proof: Option<NamedProof>,
    #[serde(deserialize_with = "Option::deserialize")]
    pub(crate) rest: Option<Rest>,
    /// The loops that the verdict does not speak of, where they were looked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inquiry: Option<InquiryClaim>,
}

/// Steps that gain, and whether they can be repeated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LoopClaim {
    /// From the opening state to the first pass.
    pub setup: Vec<NamedStep>,
    /// One pass.
    pub steps: Vec<NamedStep>,
    #[serde(default, skip_serializing_if = "is_default")]
    strategy: Option<NamedStrategy>,
    /// What one pass gains. With a strategy, it is the average pass of that.
    pub gain: Digits<Integer>,
    /// Why it repeats forever.
    #[serde(deserialize_with = "Option::deserialize")]
    pub certificate: Option<Certificate>,
    /// Why it has no certificate.
    pub withheld: Vec<Withheld>,
}

/// Steps from the opening state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanClaim {
    /// What they gain.
    pub gain: Digits<Integer>,
    /// From the opening state.
    pub steps: Vec<NamedStep>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Income {
    rate: String,
    worth: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rest {
    without: Vec<String>,
    proof: NamedProof,
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct SearchClaim {
    /// The slot that was to rise.
    pub target: String,
    /// The most single firings.
    pub depth: u64,
    /// The gain that was looked for, unless it was the highest.
    #[serde(deserialize_with = "Option::deserialize")]
    pub min_gain: Option<Digits<Integer>>,
    /// Whether every other slot had to be restored.
    pub restore: bool,
    /// How it ended.
    pub outcome: Ending,
    /// The steps to its gain.
    pub trace: LoopClaim,
}

impl LoopClaim {
    pub(crate) fn of(model: &CheckedModel, found: &Loop) -> Self {
        let mut turn = Quantity::ZERO;
        Self {
            setup: NamedStep::trace(model, &found.setup.receipts, &mut turn),
            steps: NamedStep::trace(model, &found.pass.receipts, &mut turn),
            strategy: found.strategy.as_ref().map(|it| NamedStrategy::of(model, it)),
            gain: Digits(found.gain.clone()),
            certificate: found.certificate,
            withheld: found.withheld.iter().copied().collect(),
        }
    }

    pub(crate) fn lasso(&self, model: &Model) -> Result<Lasso, Invalid> {
        let plan = |steps: &[NamedStep]| NamedStep::plan(steps, model).map_err(Invalid::Step);
        let strategy = self.strategy.as_ref().map(|it| it.resolve(model)).transpose()?;
        Ok(Lasso { setup: plan(&self.setup)?, steps: plan(&self.steps)?, strategy })
    }

    pub(crate) fn plans(&self) -> [&[NamedStep]; 2] {
        [&self.setup, &self.steps]
    }
}

impl AuditClaim {
    pub(crate) fn of(findings: &Findings) -> Self {
        let (model, review, target) = findings.subject();
        let certified = Some(findings).filter(|_| Status::of(model, review) == Status::Definitive);
        let name = |rate: &_| model.rate(*rate).name.clone();
        let income = certified.and_then(Findings::income).into_iter().flatten();
        Self {
            target: model.slot_name(target),
            verdict: certified.map(Findings::verdict),
            on_average: certified.is_some_and(Findings::is_on_average),
            loops: findings.loops().iter().map(|found| LoopClaim::of(model, found)).collect(),
            stockpile: findings.stockpile().map(|stockpile| StockpileClaim::of(model, stockpile)),
            complete: certified.is_some_and(Findings::is_complete),
            bound: certified.and_then(Findings::bound).cloned().map(Digits),
            best: PlanClaim {
                gain: Digits(findings.best().gain.clone()),
                steps: NamedStep::trace(model, &findings.best().receipts, &mut Quantity::default()),
            },
            income: income
                .map(|(it, n)| Income { rate: name(it), worth: Digits(n.clone()) })
                .collect(),
            proof: certified.and_then(Findings::proof).map(|proof| NamedProof::of(model, proof)),
            rest: certified.and_then(Findings::rest).map(|(without, proof)| Rest {
                without: without.iter().map(name).collect(),
                proof: NamedProof::of(model, proof),
            }),
            inquiry: None,
        }
    }

    fn redo(&self, model: &Model, review: Review, budget: &Budget) -> Result<Self, VerifyError> {
        let findings = self.findings(model, review, budget)?;
        let inquiry =
            self.inquiry.as_ref().map(|it| it.redo((model, review), &[&findings], budget));
        Ok(Self { inquiry: inquiry.transpose()?, ..Self::of(&findings) })
    }

    /// The findings that its witnesses support.
    pub(crate) fn findings<'a>(
        &self,
        model: &'a Model,
        review: Review,
        budget: &Budget,
    ) -> Result<Findings<'a>, VerifyError> {
        let plan = |steps: &[NamedStep]| NamedStep::plan(steps, model).map_err(Invalid::Step);
        let findings = Findings::new(model, review, slot_named(model, &self.target)?);
        let mut findings = findings.map_err(Into::into).map_err(at(model, "the target"))?;
        for (number, found) in (1..).zip(&self.loops) {
            let lasso = found.lasso(model)?;
            findings.add_loop(lasso, budget).map_err(at(model, &format!("loop {number}")))?;
        }
        if let Some(stockpile) = &self.stockpile {
            findings
                .add_stockpile(stockpile.resolve(model)?, budget)
                .map_err(at(model, "the stockpile"))?;
        }
        findings.add_plan(plan(&self.best.steps)?, budget).map_err(at(model, "the best plan"))?;
        if let Some(proof) = &self.proof {
            findings.add_proof(proof.resolve(model)?, budget).map_err(at(model, "the proof"))?;
        }
        if let Some(Rest { without, proof }) = &self.rest {
            let without = without.iter().map(|name| model.names().rate(name));
            let without = without.collect::<Result<BTreeSet<_>, _>>();
            let without = without.map_err(|cause| Invalid::Step(cause.into()))?;
            let added = findings.add_rest(without, proof.resolve(model)?, budget);
            added.map_err(at(model, "the proof for the other rates"))?;
        }
        Ok(findings)
    }

    fn plans(&self) -> impl Iterator<Item = &[NamedStep]> {
        let loops = self.loops.iter().flat_map(LoopClaim::plans);
        let loops = loops.chain(self.stockpile.iter().flat_map(StockpileClaim::plans));
        loops.chain([&self.best.steps[..]]).chain(self.inquiry.iter().flat_map(InquiryClaim::plans))
    }
}

pub(crate) fn at(model: &Model, part: &str) -> impl FnOnce(Rejection) -> VerifyError {
    move |rejection| VerifyError::of(model, part.to_owned(), rejection)
}

impl Claim {
    /// The inquiry that followed an audit or a survey.
    pub fn inquiry(&self) -> Option<&InquiryClaim> {
        match self {
            Self::Audit(claim) => claim.inquiry.as_ref(),
            Self::Survey(claim) => claim.inquiry.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn search(findings: &SearchFindings) -> Self {
        let ((model, _), (objective, outcome)) = (findings.subject(), findings.objective());
        let Objective { target, depth, min_gain, restore } = objective.clone();
        Self::Search(Box::new(SearchClaim {
            target: model.slot_name(target),
            depth,
            min_gain: min_gain.map(Digits),
            restore,
            outcome,
            trace: LoopClaim::of(model, findings.trace()),
        }))
    }

    fn plans(&self) -> Vec<&[NamedStep]> {
        match self {
            Self::Audit(claim) => claim.plans().collect(),
            Self::Survey(claim) => {
                let further = claim.inquiry.iter().flat_map(InquiryClaim::plans);
                claim.audits.iter().flat_map(AuditClaim::plans).chain(further).collect()
            }
            Self::Search(claim) => vec![&claim.trace.steps],
            Self::Explore(claim) => vec![&claim.steps],
            // Only the receipts of a repeat are held all at once.
            Self::Trace(claim) => claim.steps.iter().map(|step| &step.steps[..]).collect(),
            Self::Solve(claim) => claim.plans.iter().map(|plan| &plan.steps[..]).collect(),
        }
    }

    /// The claim that this one's witnesses support. Nothing else in it is read.
    pub(crate) fn redo(
        &self,
        model: &Model,
        review: Review,
        budget: &Budget,
    ) -> Result<Self, VerifyError> {
        if NamedStep::trace_bytes(&self.plans(), model) > budget.memory {
            return Err(VerifyError::Stopped(Stop::Memory));
        }
        match self {
            Self::Audit(claim) => Ok(Self::Audit(claim.redo(model, review, budget)?.into())),
            Self::Survey(claim) => Ok(Self::Survey(claim.redo(model, review, budget)?.into())),
            Self::Explore(claim) => Ok(Self::Explore(claim.redo(model, review, budget)?.into())),
            Self::Solve(claim) => claim.redo(model, budget).map(Self::Solve),
            Self::Trace(claim) => claim.redo(model, budget).map(Self::Trace),
            Self::Search(claim) => {
                let objective = Objective {
                    target: slot_named(model, &claim.target)?,
                    depth: claim.depth,
                    min_gain: claim.min_gain.clone().map(|gain| gain.0),
                    restore: claim.restore,
                };
                let steps = NamedStep::plan(&claim.trace.steps, model).map_err(Invalid::Step)?;
                let findings =
                    SearchFindings::new(model, review, objective, claim.outcome, steps, budget)
                        .and_then(|findings| findings.recount(budget).map(|()| findings));
                Ok(Self::search(&findings.map_err(at(model, "the search"))?))
            }
        }
    }
}
