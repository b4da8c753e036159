//! An inquiry by names.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{
    Answer, Ask, CheckedModel, Control, Digits, Exemptions, Findings, Inquiry, Premises, Query,
    Review, Setting, Status,
};
use multiagent_kernel::{AssetId, Budget, Integer, RateId, SlotId};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{
    AllowClaim, Invalid, LoopClaim, NamedStep, VerifyError,
    claims::at,
    is_default,
    outline::NamedJoint,
    proofs::{NamedCeilings, NamedPrice},
    slot_named,
};

/// The loops of every kind that no verdict speaks of. A provisional one has no proofs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InquiryClaim {
    /// The one slot that was asked about, if the others were of no concern.
    #[serde(deserialize_with = "Option::deserialize")]
    pub only: Option<String>,
    currencies: Vec<String>,
    items: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    sets: Vec<String>,
    /// Whether the start was taken to be all there is.
    pub closed: bool,
    /// The loops.
    pub loops: Vec<FurtherLoop>,
    /// Whether no other loop of any kind is left.
    pub complete: bool,
    answers: Vec<NamedAnswer>,
    /// Each `allow` of the model that was asked about.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: Vec<AllowClaim>,
}

/// A loop that an inquiry has listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct FurtherLoop {
    kind: Ask,
    /// The slot that it raises.
    pub target: String,
    /// What is added to the start.
    pub needs: Vec<Held>,
    /// What one pass uses up.
    pub limited_by: Vec<Held>,
    /// Its steps, and what they gain.
    pub trace: LoopClaim,
}

/// An amount in a slot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Held {
    /// The slot.
    pub slot: String,
    /// The amount.
    pub amount: Digits<Integer>,
}

impl Held {
    pub(crate) fn all(model: &CheckedModel, amounts: &BTreeMap<SlotId, Integer>) -> Vec<Self> {
        amounts
            .iter()
            .map(|(&slot, it)| Self { slot: model.slot_name(slot), amount: Digits(it.clone()) })
            .collect()
    }

    pub(crate) fn resolve(
        model: &Model,
        all: &[Self],
    ) -> Result<BTreeMap<SlotId, Integer>, Invalid> {
        all.iter().map(|it| Ok((slot_named(model, &it.slot)?, it.amount.0.clone()))).collect()
    }
}

/// How much less a rate counts as giving.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Levy {
    rate: String,
    slot: String,
    amount: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedAnswer {
    kind: Ask,
    target: String,
    without: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    levies: Vec<Levy>,
    ceilings: NamedCeilings,
    #[serde(default, skip_serializing_if = "is_default")]
    control: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    joints: Vec<NamedJoint>,
    prices: Vec<Vec<NamedPrice>>,
}

impl InquiryClaim {
    pub(crate) fn of(model: &CheckedModel, review: Review, inquiry: &Inquiry) -> Self {
        let Premises { only, currencies, items, sets, closed } = inquiry.premises();
        let assets = |assets: &BTreeSet<AssetId>| {
            assets.iter().map(|it| model.document().assets[it.index()].name.clone()).collect()
        };
        let held = |amounts| Held::all(model, amounts);
        let loops = inquiry.loops().iter().map(|(query, found)| FurtherLoop {
            kind: query.ask,
            target: model.slot_name(query.target),
            needs: held(&found.needs),
            limited_by: held(&found.limited_by),
            trace: LoopClaim::of(model, found),
        });
        let certified = Status::of(model, review) == Status::Definitive;
        let answers = inquiry.answers().iter().filter(|_| certified);
        Self {
            only: only.map(|slot| model.slot_name(slot)),
            currencies: assets(currencies),
            items: assets(items),
            sets: assets(sets),
            closed: *closed,
            loops: loops.collect(),
            complete: certified && inquiry.open().is_empty(),
            answers: answers.map(|answer| NamedAnswer::of(model, answer)).collect(),
            allow: inquiry
                .allowed()
                .iter()
                .map(|it| AllowClaim::of(model, it, certified))
                .collect(),
        }
    }

    pub(crate) fn redo(
        &self,
        (model, review): (&Model, Review),
        audits: &[&Findings],
        budget: &Budget,
    ) -> Result<Self, VerifyError> {
        let assets = |names: &[String]| -> Result<_, Invalid> {
            let asset = |name: &String| model.names().asset(name);
            names.iter().map(|it| asset(it).map_err(|_| Invalid::Slot(it.clone()))).collect()
        };
        let premises = Premises {
            only: self.only.as_ref().map(|name| slot_named(model, name)).transpose()?,
            currencies: assets(&self.currencies)?,
            items: assets(&self.items)?,
            sets: assets(&self.sets)?,
            closed: self.closed,
        };
        let inquiry = Inquiry::new(model, review, premises, audits);
        let mut inquiry = inquiry.map_err(Into::into).map_err(at(model, "the inquiry"))?;
        let mut last = None::<Setting>;
        let setting_of = |inquiry: &Inquiry, query: Query, last: &mut Option<Setting>| {
            let same = last.take().filter(|setting| setting.query() == query);
            let setting = same.map_or_else(|| inquiry.setting(model, query), Ok);
            setting.map_err(Into::into).map_err(at(model, "the inquiry"))
        };
        for (number, found) in (1..).zip(&self.loops) {
            let target = slot_named(model, &found.target)?;
            let setting = setting_of(&inquiry, Query { ask: found.kind, target }, &mut last)?;
            let needs = Held::resolve(model, &found.needs)?;
            let added =
                inquiry.add_loop((model, &setting), needs, found.trace.lasso(model)?, budget);
            added.map_err(at(model, &format!("further loop {number}")))?;
            last = Some(setting);
        }
        for named in &self.answers {
            let answer = named.resolve(model)?;
            let setting = setting_of(&inquiry, answer.query, &mut last)?;
            let part = format!("the proof that {} has no further loop", named.target);
            inquiry.add_answer(&setting, answer, budget).map_err(at(model, &part))?;
        }
        for (position, claim) in self.allow.iter().enumerate() {
            claim.redo(model, &mut inquiry, position, budget)?;
        }
        Ok(Self::of(model, review, &inquiry))
    }

    /// The rates that the proofs count as paying less, because their loops were accepted.
    pub fn accepted_payers(&self) -> BTreeSet<&str> {
        self.answers.iter().flat_map(|it| &it.levies).map(|levy| levy.rate.as_str()).collect()
    }

    pub(crate) fn plans(&self) -> impl Iterator<Item = &[NamedStep]> {
        self.loops
            .iter()
            .flat_map(|found| found.trace.plans())
            .chain(self.allow.iter().flat_map(AllowClaim::plans))
    }
}

impl NamedAnswer {
    fn of(model: &CheckedModel, answer: &Answer) -> Self {
        let Answer { query, exemptions, ceilings, control, prices } = answer;
        let name = |rate: &RateId| model.rate(*rate).name.clone();
        let levies = exemptions.levies.iter().map(|((rate, slot), amount)| Levy {
            rate: name(rate),
            slot: model.slot_name(*slot),
            amount: Digits(amount.clone()),
        });
        let (control, joints) = match control {
            Control::Phases(slots) => {
                (slots.iter().map(|&slot| model.slot_name(slot)).collect(), Vec::new())
            }
            Control::Joints(joints) => (Vec::new(), NamedJoint::all(model, joints)),
        };
        Self {
            kind: query.ask,
            target: model.slot_name(query.target),
            without: exemptions.without.iter().map(name).collect(),
            levies: levies.collect(),
            ceilings: NamedCeilings::of(model, ceilings),
            control,
            joints,
            prices: prices.iter().map(|prices| NamedPrice::all(model, prices)).collect(),
        }
    }

    fn resolve(&self, model: &Model) -> Result<Answer, Invalid> {
        let rate = |name| model.names().rate(name).map_err(|cause| Invalid::Step(cause.into()));
        let levies = self.levies.iter().map(|levy| {
            Ok(((rate(&levy.rate)?, slot_named(model, &levy.slot)?), levy.amount.0.clone()))
        });
        let control = self.control.iter().map(|name| slot_named(model, name));
        let control = match &self.joints[..] {
            [] => Control::Phases(control.collect::<Result<_, _>>()?),
            joints => Control::Joints(NamedJoint::resolve(model, joints)?),
        };
        let prices = self.prices.iter().map(|prices| NamedPrice::resolve(model, prices));
        Ok(Answer {
            query: Query { ask: self.kind, target: slot_named(model, &self.target)? },
            exemptions: Exemptions {
                without: self.without.iter().map(|it| rate(it)).collect::<Result<_, _>>()?,
                levies: levies.collect::<Result<_, Invalid>>()?,
            },
            ceilings: self.ceilings.resolve(model)?,
            control,
            prices: prices.collect::<Result<_, _>>()?,
        })
    }
}
