//! What valid evidence proves, without its traces.

use multiagent_claims as claims;
use multiagent_evidence::{self as evidence, Ending};
use serde::Serialize;

use crate::{
    Amount, Basis, Certificate, ExploreClaim, InquiryClaim, Model, Outcome, SolveClaim, TraceClaim,
    Verdict, Withheld,
};

/// What valid evidence proves about its model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Claim {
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
                let claims::SurveyClaim { audits, cleared, inquiry } = *claim;
                let slots = cleared.iter().flat_map(|cleared| &cleared.slots);
                Self::Survey(SurveyClaim {
                    audits: audits.into_iter().map(|audit| AuditClaim::of(model, audit)).collect(),
                    cleared: slots.map(|slot| subject(model, slot).0).collect(),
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
                    trace: LoopClaim::of(&claim.trace),
                })
            }
        }
    }
}

pub(super) fn subject(model: &Model, target: &str) -> (String, u32) {
    let slot = model.checked().slot_named(target).expect("the claim has been verified");
    (model.label(slot), model.decimals_of(slot))
}

/// The findings about several targets. It says nothing of an asset that it does not list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SurveyClaim {
    audits: Vec<AuditClaim>,
    cleared: Vec<String>,
    basis: Basis,
    inquiry: Option<InquiryClaim>,
}

impl SurveyClaim {
    /// What is shown of the loops that no verdict speaks of. Evidence of version 1 has none.
    pub fn inquiry(&self) -> Option<&InquiryClaim> {
        self.inquiry.as_ref()
    }

    /// The targets that had an audit of their own.
    pub fn audits(&self) -> &[AuditClaim] {
        &self.audits
    }

    /// The assets that cannot grow from nothing, by one proof for them all.
    pub fn cleared(&self) -> &[String] {
        &self.cleared
    }

    /// Whether that proof holds for every outcome, or only on average.
    pub fn basis(&self) -> Basis {
        self.basis
    }
}

/// The findings of an audit. Provisional ones prove only that their steps replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct AuditClaim {
    target: String,
    decimals: u32,
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    basis: Option<Basis>,
    loops: Vec<LoopClaim>,
    complete: bool,
    bound: Option<Amount>,
    gain: Amount,
    #[serde(skip_serializing_if = "Option::is_none")]
    inquiry: Option<InquiryClaim>,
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
            loops: claim.loops.iter().map(LoopClaim::of).collect(),
            complete: claim.complete,
            bound: claim.bound.map(|bound| Amount(bound.0)),
            gain: Amount(claim.best.gain.0),
            inquiry: claim.inquiry.map(|inquiry| InquiryClaim::of(model, &inquiry)),
        }
    }

    /// What is shown of the loops that the verdict does not speak of. Evidence of version 1 has
    /// none, and nor has an audit that is part of a survey.
    pub fn inquiry(&self) -> Option<&InquiryClaim> {
        self.inquiry.as_ref()
    }

    /// What it is about: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The answer, unless the evidence is provisional.
    pub fn verdict(&self) -> Option<Verdict> {
        self.verdict
    }

    /// Where the verdict is fair, whether it holds for every outcome, or only on average.
    pub fn basis(&self) -> Option<Basis> {
        self.basis
    }

    /// The loops.
    pub fn loops(&self) -> &[LoopClaim] {
        &self.loops
    }

    /// Whether, with those loops mended, no other is left.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The target never rises more than this above its start.
    pub fn bound(&self) -> Option<&Amount> {
        self.bound.as_ref()
    }

    /// What the best plan gains.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SearchClaim {
    target: String,
    decimals: u32,
    outcome: Outcome,
    depth: u64,
    restore: bool,
    states: Option<u64>,
    trace: LoopClaim,
}

impl SearchClaim {
    /// What it is about: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// How it ended. Only where it was exhausted is its gain proved to be the highest.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The most single firings.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// Whether a gain counted only with every other slot as it opened.
    pub fn restores(&self) -> bool {
        self.restore
    }

    /// Where it was exhausted, how many states the verifier has counted again.
    pub fn states(&self) -> Option<u64> {
        self.states
    }

    /// The steps to its gain.
    pub fn trace(&self) -> &LoopClaim {
        &self.trace
    }
}

/// Steps that replay, and whether they are certain to repeat forever.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LoopClaim {
    gain: Amount,
    certificate: Option<Certificate>,
    withheld: Vec<Withheld>,
}

impl LoopClaim {
    pub(super) fn of(claim: &claims::LoopClaim) -> Self {
        Self {
            gain: Amount(claim.gain.0.clone()),
            certificate: claim.certificate.map(Certificate::of),
            withheld: claim.withheld.iter().map(Withheld::of).collect(),
        }
    }

    /// What one pass gains: on average, where a certificate is withheld for a draw.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// Why they repeat forever.
    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate
    }

    /// Every reason that they have no certificate.
    pub fn withheld(&self) -> &[Withheld] {
        &self.withheld
    }
}
