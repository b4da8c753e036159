//! The findings about several targets, by names.

use multiagent_evidence::{CheckedModel, Clearance, Findings, Growth, Review, Status, Verdict};
use multiagent_kernel::Budget;
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{
    AuditClaim, InquiryClaim, Invalid, NamedStep, VerifyError, is_default, proofs::NamedPrices,
};

/// Audits of several targets, and one proof for others. It says nothing of a slot in neither.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SurveyClaim {
    /// The audits.
    pub audits: Vec<AuditClaim>,
    /// The slots that the one proof clears, unless the findings are provisional.
    #[serde(deserialize_with = "Option::deserialize")]
    pub cleared: Option<ClearedClaim>,
    /// The slots that another proof shows to grow without end, unless the findings are provisional.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grown: GrownClaim,
    /// The loops that no verdict speaks of, where they were looked for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inquiry: Option<InquiryClaim>,
}

/// Slots that cannot grow from nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ClearedClaim {
    /// The slots.
    pub slots: Vec<String>,
    /// `bounded` or `fair`.
    pub verdict: Verdict,
    /// Whether that holds only for the average of each draw.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_average: bool,
    proof: NamedPrices,
}

/// Slots that grow from nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrownClaim {
    /// The slots.
    pub slots: Vec<String>,
    /// Each may use up what those before it make.
    passes: Vec<Vec<NamedStep>>,
}

impl SurveyClaim {
    pub(crate) fn of(
        model: &CheckedModel,
        review: Review,
        audits: &[&Findings],
        (clearance, growth): (Option<&Clearance>, &Growth),
    ) -> Self {
        let audits = audits.iter().map(|findings| AuditClaim::of(findings)).collect();
        let (cleared, grown) =
            (ClearedClaim::of(model, review, clearance), GrownClaim::of(model, review, growth));
        Self { audits, cleared, grown, inquiry: None }
    }

    pub(crate) fn redo(
        &self,
        model: &Model,
        review: Review,
        budget: &Budget,
    ) -> Result<Self, VerifyError> {
        let audits = self.audits.iter().map(|audit| audit.findings(model, review, budget));
        let audits = audits.collect::<Result<Vec<_>, _>>()?;
        let audits = Vec::from_iter(&audits);
        let clearance = self.cleared.as_ref().map(|cleared| {
            Clearance::check(model, cleared.proof.resolve(model)?, budget)
                .map_err(|why| VerifyError::of(model, "the proof for the other assets".into(), why))
        });
        let mut growth = Growth::default();
        for pass in &self.grown.passes {
            let pass = NamedStep::plan(pass, model).map_err(Invalid::Step)?;
            let part = || "the proof that other assets grow".into();
            growth.add(model, pass).map_err(|why| VerifyError::of(model, part(), why))?;
        }
        let claim = Self::of(model, review, &audits, (clearance.transpose()?.as_ref(), &growth));
        let inquiry = self.inquiry.as_ref().map(|it| it.redo((model, review), &audits, budget));
        Ok(Self { inquiry: inquiry.transpose()?, ..claim })
    }
}

impl GrownClaim {
    fn of(model: &CheckedModel, review: Review, growth: &Growth) -> Self {
        if Status::of(model, review) != Status::Definitive {
            return Self::default();
        }
        let named = |pass: &Vec<_>| pass.iter().map(|step| NamedStep::of(model, step)).collect();
        let slots = growth.slots().iter().map(|&slot| model.slot_name(slot)).collect();
        Self { slots, passes: growth.passes().iter().map(named).collect() }
    }
}

impl ClearedClaim {
    fn of(model: &CheckedModel, review: Review, clearance: Option<&Clearance>) -> Option<Self> {
        let clearance = clearance.filter(|_| Status::of(model, review) == Status::Definitive)?;
        Some(Self {
            slots: clearance.slots().iter().map(|&slot| model.slot_name(slot)).collect(),
            verdict: clearance.verdict(),
            on_average: clearance.is_on_average(),
            proof: NamedPrices::of(model, clearance.proof()),
        })
    }
}
