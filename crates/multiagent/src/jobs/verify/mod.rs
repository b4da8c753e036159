//! Checking evidence, with no trust in whoever wrote it.

mod claim;
mod explored;
mod inquiry;
mod solved;
mod traced;

use multiagent_claims::{Evidence, ReadError, Verified, VerifyError};
use multiagent_model::{Built, Problem, printable};
use serde::Serialize;

pub(crate) use self::{
    claim::{AuditClaim, Claim, LoopClaim, SearchClaim},
    explored::ExploreClaim,
    inquiry::InquiryClaim,
    solved::SolveClaim,
    traced::TraceClaim,
};
use super::Head;
use crate::{Conclusion, Error, Limits, Model, Status, Stop, Verdict};

/// Works out again all that a file of evidence says, from nothing but the file.
///
/// It is an error only if the file is not evidence at all. A false claim gives a report that is
/// not [valid](VerifyReport::is_valid).
pub fn verify(evidence: impl AsRef<[u8]>, limits: &Limits) -> Result<VerifyReport, Error> {
    let evidence = read(evidence.as_ref()).map_err(Error::of)?;
    let report = |conclusion, stop| VerifyReport {
        head: Head::new(evidence.version(), stop),
        valid: conclusion == Conclusion::Clear,
        conclusion,
        reason: None,
        status: None,
        claim: None,
        model: None,
    };
    Ok(match limits.spend(|budget| evidence.verify(budget)) {
        Ok(Verified { model, status, claim, .. }) => {
            let model = Model::new(Built::from(model));
            let (status, claim) = (Some(Status::of(status)), Some(Claim::of(&model, claim)));
            // The version that was computed, though the stated one was found equal to it.
            let head = Head::new(model.version(), None);
            VerifyReport {
                head,
                status,
                claim,
                model: Some(model),
                ..report(Conclusion::Clear, None)
            }
        }
        Err(VerifyError::Invalid(why)) => {
            let reason = Some(printable(&why.to_string()));
            VerifyReport { reason, ..report(Conclusion::Finding, None) }
        }
        Err(VerifyError::Stopped(stop)) => report(Conclusion::Undecided, Some(Stop::of(stop))),
    })
}

fn read(bytes: &[u8]) -> Result<Evidence, Unreadable> {
    if bytes.len() > Limits::MAX_EVIDENCE_BYTES {
        return Err(ReadError::TooLarge.into());
    }
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        Err(Unreadable::Encoding(encoding.name()))
    } else {
        Ok(Evidence::from_json(&text)?)
    }
}

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("this is not evidence: the text is not valid {0}")]
    Encoding(&'static str),
    #[error("this is not evidence: {0}")]
    Shape(#[from] ReadError),
}

impl Problem for Unreadable {
    fn code(&self) -> &'static str {
        match self {
            Self::Encoding(_) => "bad-encoding",
            Self::Shape(ReadError::TooLarge) => "too-large",
            Self::Shape(ReadError::Json(_)) => "not-evidence",
            Self::Shape(ReadError::SchemaVersion(_)) => "unknown-version",
        }
    }

    fn help(&self) -> Option<String> {
        let is_json = matches!(self, Self::Shape(ReadError::Json(_)));
        is_json.then(|| {
            "an audit, a search, a plan or an exploration gives evidence with `--evidence FILE`"
                .to_owned()
        })
    }
}

/// Whether evidence holds, and what it then proves.
#[derive(Clone, Debug, Serialize)]
pub struct VerifyReport {
    #[serde(flatten)]
    head: Head,
    valid: bool,
    conclusion: Conclusion,
    reason: Option<String>,
    status: Option<Status>,
    pub(crate) claim: Option<Claim>,
    #[serde(skip)]
    model: Option<Model>,
}

impl VerifyReport {
    /// Whether everything that the evidence says was checked, and holds.
    pub fn is_valid(&self) -> bool {
        self.valid
    }

    /// Valid evidence is clear, whatever it proves, and invalid evidence is a finding.
    pub fn conclusion(&self) -> Conclusion {
        self.conclusion
    }

    /// The version that the evidence states for its model. Compare it with [`Model::version`] to
    /// know that it is about your model.
    pub fn version(&self) -> &str {
        &self.head.version
    }

    /// The limit that kept it from being checked. Nothing is known about it then.
    pub fn stop(&self) -> Option<Stop> {
        self.head.stop
    }

    /// The first thing that is wrong with invalid evidence.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// Whether the author of valid evidence vouched for a model with no open assumption.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// The model that valid evidence is about. It is not reviewed, whatever the evidence says.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The verdict that valid, definitive evidence of an audit proves on its one target. The report's
    /// JSON has the whole `claim`, of any kind.
    pub fn verdict(&self) -> Option<Verdict> {
        if let Some(Claim::Audit(claim)) = &self.claim { claim.verdict } else { None }
    }
}
