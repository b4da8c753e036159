//! What valid evidence proves.

use multiagent_claims as claims;
use multiagent_evidence::{self as evidence, Ending};
use serde::Serialize;

use super::{ExploreClaim, InquiryClaim, SolveClaim, TraceClaim};
use crate::{Amount, Basis, Certificate, Model, Outcome, Step, Verdict, Withheld};

/// What valid evidence proves about its model.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Claim {
    /// The findings of an audit.
    Audit(AuditClaim),
    /// The result of a search.
    Search(SearchClaim),
    /// The findings about several targets.
    Survey(SurveyClaim),
    /// The result of an exploration.
    Explore(ExploreClaim),
    /// Plans that reach the goal.
    Solve(SolveClaim),
    /// One play.
    Trace(TraceClaim),
}

impl Claim {
    pub(super) fn of(model: &Model, claim: claims::Claim) -> Self {
        match claim {
            claims::Claim::Audit(claim) => Self::Audit(AuditClaim::of(model, *claim)),
            claims::Claim::Survey(claim) => {
                let claims::SurveyClaim { audits, cleared, grown, inquiry } = *claim;
                let slots = cleared.iter().flat_map(|cleared| &cleared.slots);
                Self::Survey(SurveyClaim {
                    audits: audits.into_iter().map(|audit| AuditClaim::of(model, audit)).collect(),
                    cleared: slots.map(|slot| subject(model, slot).0).collect(),
                    grows: grown.slots.iter().map(|slot| subject(model, slot).0).collect(),
                    basis: Basis::of(cleared.as_ref().is_some_and(|it| it.on_average)),
                    inquiry: inquiry.map(|inquiry| InquiryClaim::of(model, &inquiry)),
                })
            }
            claims::Claim::Explore(claim) => Self::Explore(ExploreClaim::of(model, &claim)),
            claims::Claim::Solve(claim) => Self::Solve(SolveClaim::of(model, claim)),
            claims::Claim::Trace(claim) => Self::Trace(TraceClaim::of(model, claim)),
            claims::Claim::Search(claim) => {
                let (target, decimals) = subject(model, &claim.target);
                Self::Search(SearchClaim {
                    target,
                    decimals,
                    outcome: Outcome::of(claim.outcome),
                    depth: claim.depth,
                    restore: claim.restore,
                    states: match claim.outcome {
                        Ending::Exhausted(states) => Some(states),
                        Ending::Found | Ending::Stopped => None,
                    },
                    trace: LoopClaim::of(model, &claim.trace),
                })
            }
        }
    }
}

pub(super) fn steps(model: &Model, named: &[claims::NamedStep]) -> Vec<Step> {
    Step::of(
        model,
        &claims::NamedStep::plan(named, model.checked()).expect("the claim has been verified"),
    )
}

pub(super) fn subject(model: &Model, target: &str) -> (String, u32) {
    let slot = model.checked().slot_named(target).expect("the claim has been verified");
    (model.label(slot), model.decimals_of(slot))
}

/// The findings about several targets. It says nothing of an asset that it does not list.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SurveyClaim {
    /// The targets that had an audit of their own.
    pub(crate) audits: Vec<AuditClaim>,
    /// The assets that cannot grow from nothing, by one proof for them all.
    pub(crate) cleared: Vec<String>,
    /// The assets that grow without end, by another.
    pub(crate) grows: Vec<String>,
    /// Whether the first proof holds for every outcome, or only on average.
    pub(crate) basis: Basis,
    /// What is shown of the loops that no verdict speaks of. Evidence of version 1 has none.
    pub(crate) inquiry: Option<InquiryClaim>,
}

/// The findings of an audit. Provisional ones prove only that their steps replay.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct AuditClaim {
    /// What it is about: an asset of the player's, or `account.asset`.
    pub(crate) target: String,
    /// The decimal places of the target's major unit.
    pub(crate) decimals: u32,
    /// The answer, unless the evidence is provisional.
    pub(crate) verdict: Option<Verdict>,
    /// Where the verdict is fair, whether it holds for every outcome, or only on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) basis: Option<Basis>,
    pub(crate) loops: Vec<LoopClaim>,
    /// Where a stockpile is shown, what one more pass of each of its stages gains.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) stockpile_gain: Option<Amount>,
    /// Whether, with those loops mended, no other is left.
    pub(crate) complete: bool,
    /// The target never rises more than this above its start.
    pub(crate) bound: Option<Amount>,
    pub(crate) gain: Amount,
    #[serde(skip)]
    pub(crate) best: Vec<Step>,
    /// What is shown of the loops that the verdict does not speak of. Evidence of version 1 has
    /// none, and nor has an audit that is part of a survey.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) inquiry: Option<InquiryClaim>,
}

impl AuditClaim {
    fn of(model: &Model, claim: claims::AuditClaim) -> Self {
        let (target, decimals) = subject(model, &claim.target);
        Self {
            target,
            decimals,
            verdict: claim.verdict.map(Verdict::of),
            basis: (claim.verdict == Some(evidence::Verdict::Fair))
                .then(|| Basis::of(claim.on_average)),
            loops: claim.loops.iter().map(|found| LoopClaim::of(model, found)).collect(),
            stockpile_gain: claim.stockpile.map(|stockpile| Amount(stockpile.gain.0)),
            complete: claim.complete,
            bound: claim.bound.map(|bound| Amount(bound.0)),
            best: steps(model, &claim.best.steps),
            gain: Amount(claim.best.gain.0),
            inquiry: claim.inquiry.map(|inquiry| InquiryClaim::of(model, &inquiry)),
        }
    }
}

/// The result of a search.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct SearchClaim {
    /// What it is about: an asset of the player's, or `account.asset`.
    pub(crate) target: String,
    /// The decimal places of the target's major unit.
    pub(crate) decimals: u32,
    /// How it ended. Only where it was exhausted is its gain proved to be the highest.
    pub(crate) outcome: Outcome,
    pub(crate) depth: u64,
    /// Whether a gain counted only with every other slot as it opened.
    pub(crate) restore: bool,
    /// Where it was exhausted, how many states the verifier has counted again.
    pub(crate) states: Option<u64>,
    pub(crate) trace: LoopClaim,
}

/// Steps that replay, and whether they are certain to repeat forever.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LoopClaim {
    /// What one pass gains: on average, where a certificate is withheld for a draw.
    pub(crate) gain: Amount,
    pub(crate) certificate: Option<Certificate>,
    /// Every reason that they have no certificate.
    pub(crate) withheld: Vec<Withheld>,
    #[serde(skip)]
    pub(crate) setup: Vec<Step>,
    #[serde(skip)]
    pub(crate) steps: Vec<Step>,
}

impl LoopClaim {
    pub(super) fn of(model: &Model, claim: &claims::LoopClaim) -> Self {
        Self {
            setup: steps(model, &claim.setup),
            steps: steps(model, &claim.steps),
            gain: Amount(claim.gain.0.clone()),
            certificate: claim.certificate.map(Certificate::of),
            withheld: claim.withheld.iter().map(Withheld::of).collect(),
        }
    }
}
