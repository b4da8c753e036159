//! The evidence file: findings by names, written out and read back.
//!
//! To verify is to take only the model and the witnesses from a file, hand them to
//! `multiagent-evidence` as a solver would, write what it accepts out again, and find the very same
//! file. What is then reported is the claim that was worked out, never the one that was read.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod allow;
mod claims;
mod exploration;
mod inquiry;
mod outline;
mod proofs;
mod solution;
mod steps;
mod stockpile;
mod strategy;
mod survey;
mod trace;

use multiagent_evidence::{
    CheckedModel, Clearance, Document, Findings, Growth, Inquiry, Rejection, Review,
    SearchFindings, Status, fingerprint,
};
use multiagent_kernel::{Budget, SlotId, Stop};
use multiagent_model::{Fault, Model};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::{
    allow::{AllowClaim, RoutineClaim},
    claims::{AuditClaim, Claim, LoopClaim, PlanClaim, SearchClaim},
    exploration::{ExploreClaim, ExploreFindings, Extent, Question},
    inquiry::{FurtherLoop, Held, InquiryClaim},
    solution::{Solution, SolutionClaim, SolveClaim},
    steps::{NamedStep, StepError},
    stockpile::{StageClaim, StockpileClaim},
    survey::{ClearedClaim, GrownClaim, SurveyClaim},
    trace::{History, TraceClaim},
};

/// The engine that writes evidence and reports.
pub const ENGINE: &str = concat!("multiagent ", env!("CARGO_PKG_VERSION"));

/// Bytes in one evidence file, which holds a model and its traces.
pub const EVIDENCE_BYTES: usize = 512 << 20;

/// The latest format of evidence. It adds the inquiry, and a claim without one is of version 1.
const SCHEMA_VERSION: u64 = 2;

/// A model, a claim about it, and all that is needed to check the claim.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Evidence {
    schema_version: u64,
    engine: String,
    version: String,
    /// The hash of the whole file with this field empty. It shows damage and careless edits, also
    /// those that leave a true claim. Anyone can compute it, so no proof rests on it.
    digest: String,
    review: Review,
    status: Status,
    claim: Claim,
    model: Document,
}

/// Evidence whose claim holds.
#[derive(Debug)]
pub struct Verified {
    /// The model that the claim is about.
    pub model: Model,
    /// Whether its author vouched for a model with no open assumption.
    pub status: Status,
    /// What holds.
    pub claim: Claim,
}

/// Why a file is not evidence at all.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// It is past the limit on bytes.
    #[error("the file has more than {} bytes", EVIDENCE_BYTES)]
    TooLarge,
    /// It is not JSON, or has another shape. The cause has the line and the column.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// It is in a format that this engine does not know.
    #[error("schemaVersion {0} is not one that this engine reads; it reads 1 to {SCHEMA_VERSION}")]
    SchemaVersion(u64),
}

/// Why evidence is not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VerifyError {
    /// It is wrong.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A limit kept it from being checked.
    #[error(transparent)]
    Stopped(Stop),
}

/// What is wrong with evidence.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Invalid {
    #[error("its model is not valid: {0}")]
    Model(Fault),
    #[error("its model does not have the version that it states")]
    Version,
    #[error("its model has no slot `{}`", .0.escape_debug())]
    Slot(String),
    #[error("its seed has more than 128 bits")]
    Seed,
    #[error(transparent)]
    Step(StepError),
    #[error("{part} does not hold: {why}")]
    Witness { part: String, why: String },
    #[error("`{path}` is stated as {stated}, but works out as {actual}")]
    Differs { path: String, stated: String, actual: String },
    #[error("it was changed after it was written: its digest does not match")]
    Digest,
}

impl VerifyError {
    fn of(model: &Model, part: String, rejection: Rejection) -> Self {
        match rejection {
            Rejection::Stopped(stop) => Self::Stopped(stop),
            Rejection::Flawed(flaw) => Invalid::Witness { part, why: model.explain(&flaw) }.into(),
        }
    }
}

impl Evidence {
    /// The evidence of an audit.
    pub fn of_audit(findings: &Findings) -> Self {
        Self::of_inquiry(findings, None)
    }

    /// The evidence of an audit, and of the inquiry that followed it.
    pub fn of_inquiry(findings: &Findings, inquiry: Option<&Inquiry>) -> Self {
        let (model, review, _) = findings.subject();
        let inquiry = inquiry.map(|inquiry| InquiryClaim::of(model, review, inquiry));
        let claim = AuditClaim { inquiry, ..AuditClaim::of(findings) };
        Self::new(ENGINE, model, review, Claim::Audit(claim.into()))
    }

    /// The evidence of audits of one model for several targets, and of the proofs for others.
    pub fn of_survey(
        model: &CheckedModel,
        review: Review,
        audits: &[&Findings],
        proofs: (Option<&Clearance>, &Growth),
        inquiry: Option<&Inquiry>,
    ) -> Self {
        let inquiry = inquiry.map(|inquiry| InquiryClaim::of(model, review, inquiry));
        let claim = SurveyClaim { inquiry, ..SurveyClaim::of(model, review, audits, proofs) };
        Self::new(ENGINE, model, review, Claim::Survey(claim.into()))
    }

    /// The evidence of a search.
    pub fn of_search(findings: &SearchFindings) -> Self {
        let (model, review) = findings.subject();
        Self::new(ENGINE, model, review, Claim::search(findings))
    }

    /// The evidence of an exploration.
    pub fn of_exploration(findings: &ExploreFindings) -> Self {
        let claim = Claim::Explore(Box::new(ExploreClaim::of(findings)));
        Self::new(ENGINE, findings.model, findings.review, claim)
    }

    /// The evidence of plans that reach the goal.
    pub fn of_solutions(model: &Model, review: Review, solutions: &[Solution]) -> Self {
        Self::new(ENGINE, model, review, Claim::Solve(SolveClaim::of(model, solutions)))
    }

    /// The evidence of one play.
    pub fn of_history(model: &Model, review: Review, history: &History) -> Self {
        Self::new(ENGINE, model, review, Claim::Trace(TraceClaim::of(model, history)))
    }

    fn new(engine: &str, model: &CheckedModel, review: Review, claim: Claim) -> Self {
        let unsealed = Self {
            schema_version: if claim.inquiry().is_some() { SCHEMA_VERSION } else { 1 },
            engine: engine.to_owned(),
            version: model.version().to_owned(),
            digest: String::new(),
            review,
            status: Status::of(model, review),
            claim,
            model: model.document().clone(),
        };
        Self { digest: fingerprint(&unsealed), ..unsealed }
    }

    /// The version that it states for its model.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The file, as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// Reads a file, and checks only its shape.
    pub fn from_json(text: &str) -> Result<Self, ReadError> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an evidence object")]
        struct Head {
            schema_version: u64,
        }
        if text.len() > EVIDENCE_BYTES {
            return Err(ReadError::TooLarge);
        }
        match serde_json::from_str::<Head>(text)?.schema_version {
            1..=SCHEMA_VERSION => Ok(serde_json::from_str(text)?),
            other => Err(ReadError::SchemaVersion(other)),
        }
    }

    /// Checks the claim from nothing but the file, and trusts no solver.
    pub fn verify(&self, budget: &Budget) -> Result<Verified, VerifyError> {
        let model = Model::new(self.model.clone()).map_err(Invalid::Model)?;
        if model.version() != self.version {
            return Err(Invalid::Version.into());
        }
        let claim = self.claim.redo(&model, self.review, budget)?;
        let actual = Self::new(&self.engine, &model, self.review, claim);
        if actual != *self {
            return Err(self.difference(actual).into());
        }
        Ok(Verified { model, status: actual.status, claim: actual.claim })
    }

    fn difference(&self, actual: Self) -> Invalid {
        let actual = Self { digest: self.digest.clone(), ..actual };
        let json = |it: &Self| serde_json::to_value(it).expect("every key is a string");
        first_difference("", &json(self), &json(&actual)).unwrap_or(Invalid::Digest)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn slot_named(model: &Model, name: &str) -> Result<SlotId, Invalid> {
    model.slot_named(name).ok_or_else(|| Invalid::Slot(name.to_owned()))
}

fn first_difference(path: &str, stated: &Value, actual: &Value) -> Option<Invalid> {
    match (stated, actual) {
        _ if stated == actual => None,
        (Value::Object(left), Value::Object(right)) => {
            let mut keys = left.keys().chain(right.keys());
            keys.find_map(|it| first_difference(&format!("{path}/{it}"), &stated[it], &actual[it]))
        }
        (Value::Array(left), Value::Array(right)) => (0..left.len().max(right.len()))
            .find_map(|at| first_difference(&format!("{path}/{at}"), &stated[at], &actual[at])),
        _ => {
            let brief = |value: &Value| value.to_string().chars().take(80).collect();
            let path = path.escape_debug().to_string();
            Some(Invalid::Differs { path, stated: brief(stated), actual: brief(actual) })
        }
    }
}
