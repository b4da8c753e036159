//! The audit: find the loops that make something from nothing, or prove that there are none.

mod baseline;
mod fix;
mod loops;
pub(crate) mod mend;
mod pace;
mod report;
mod sum;
mod target;

use multiagent_audit::{Ratio, Request, Targets};
use multiagent_evidence::Premises;
use multiagent_kernel::SlotId;

pub use self::{
    baseline::Baseline,
    fix::{Edit, Fix, Location, Position, WrittenNumber},
    loops::{Loop, Plan},
    mend::{MendReport, PriceChange},
    pace::{Allow, Pace},
    report::{AuditReport, Warning},
    target::{Income, TargetReport},
};
pub(crate) use self::{
    fix::NumberKind,
    pace::Routine,
    target::{Lack, Unplayed},
};
use crate::{Amount, Error, Limits, Model, Slot};

/// What to audit a model for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AuditOptions {
    target: Option<Slot>,
    closed: bool,
    /// Whether each currency gets a verdict in a list, even if there is only one.
    is_survey: bool,
    max_gain: Option<Amount>,
    baseline: Option<Baseline>,
    margin: Option<String>,
    limits: Limits,
}

impl AuditOptions {
    /// A verdict on the player's currency and loops on any target, under the default limits. A model
    /// with no single currency gets a [`survey`].
    pub fn new() -> Self {
        Self::default()
    }

    /// What should not grow from nothing, in place of the currency. Loops on anything else are
    /// then of no concern. It may be a sum, such as `"cash + savings - debt"`.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// Whether the start is all there is. Otherwise a loop is listed even if it needs more money,
    /// or an item of a table that the player would have to find.
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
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

    /// How much further than break-even a [mend](AuditReport::mend) takes each number that it
    /// changes, as a percentage such as `5%`. There is none by default.
    pub fn margin(self, percentage: impl Into<String>) -> Self {
        Self { margin: Some(percentage.into()), ..self }
    }

    /// What the audit may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn parsed_margin(&self) -> Result<Ratio, Error> {
        self.margin.as_deref().map_or(Ok(Ratio::ZERO), mend::margin::parse)
    }

    /// The same on the ids of a model.
    fn request(&self, model: &Model) -> Result<Request, Error> {
        // A slip in it is told before the work, and whether or not there is a loop.
        self.parsed_margin()?;
        let named = || self.target.as_ref().map(|slot| model.target(Some(slot))).transpose();
        let sum = model.checked().rules().sum().filter(|_| !self.is_survey);
        let only = sum.map_or_else(named, |(slot, _)| Ok(Some(slot)))?;
        let currencies = model.currencies().map(|name| model.target(Some(&Slot::from(name))));
        let is_of_one =
            only.is_some() || self.max_gain.is_some() || model.currencies().count() == 1;
        let targets = if is_of_one && !self.is_survey {
            let max_gain =
                self.max_gain.as_ref().map(Amount::quantity).transpose().map_err(Error::of)?;
            Targets::One(only.map_or_else(|| model.target(None), Ok)?, max_gain.map(Into::into))
        } else if model.currencies().next().is_some() {
            Targets::Each(currencies.collect::<Result<_, _>>()?)
        } else {
            Targets::All
        };
        let premises = model.premises(only, self.closed);
        let baseline =
            self.baseline.as_ref().map(|baseline| baseline.on(model)).unwrap_or_default();
        Ok(Request { targets, premises, review: model.review, baseline })
    }
}

impl Model {
    /// What an audit takes as given. Some kinds of model are always closed.
    pub(crate) fn premises(&self, only: Option<SlotId>, closed: bool) -> Premises {
        let (built, names) = (self.built(), self.checked().names());
        let assets =
            |all: &[String]| all.iter().filter_map(|name| names.asset(name).ok()).collect();
        let (currencies, items) = (assets(&built.currencies), assets(&built.items));
        let sets = built.sets.assets.iter().filter_map(|name| names.asset(name).ok()).collect();
        Premises { only, currencies, items, sets, closed: closed || built.closed }
    }
}

/// Finds the loops that make the target from nothing, or proves that there are none.
///
/// Each loop and plan in the report has been replayed, and each bound checked, in exact arithmetic.
pub fn audit(model: &Model, options: &AuditOptions) -> Result<AuditReport, Error> {
    AuditReport::new(model, options)
}

/// How to survey a model.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SurveyOptions(AuditOptions);

impl SurveyOptions {
    /// No loop is accepted, and the limits are the default ones.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the start is all there is. See [`AuditOptions::closed`].
    pub fn closed(self, closed: bool) -> Self {
        Self(self.0.closed(closed))
    }

    /// The loops that are no finding.
    pub fn baseline(self, baseline: Baseline) -> Self {
        Self(self.0.baseline(baseline))
    }

    /// The room that a mend leaves. See [`AuditOptions::margin`].
    pub fn margin(self, percentage: impl Into<String>) -> Self {
        Self(self.0.margin(percentage))
    }

    /// What the survey may use. Its time is for all of its targets together.
    pub fn limits(self, limits: Limits) -> Self {
        Self(self.0.limits(limits))
    }
}

/// Audits each [currency](Model::currencies) of a model. Where it has none, this finds every asset
/// that can grow from nothing, in any account, and proves that the others cannot.
pub fn survey(model: &Model, options: &SurveyOptions) -> Result<AuditReport, Error> {
    AuditReport::new(model, &AuditOptions { is_survey: true, ..options.0.clone() })
}
