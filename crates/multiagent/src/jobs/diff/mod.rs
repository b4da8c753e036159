//! What a patch changes: its numbers, the loops that it opens or ends, the income and the margins.

mod causes;
mod changes;
mod differences;
mod income;
mod loops;
mod numbers;
mod patch;
mod report;
mod versions;

pub(crate) use self::{
    causes::Cause,
    differences::{Difference, Part},
    income::{MarginShift, Shift},
    loops::ChangedLoop,
    report::Body,
};
pub use self::{changes::PatchChange, report::DiffReport};
use self::{income::Question, versions::Versions};
use crate::{AuditOptions, Error, Limits, Model, Slot, Stop};

/// The audits get one in this many parts of the time, where there is an income to work out too.
const AUDIT_PARTS: u32 = 2;

/// What to compare two versions of a model for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DiffOptions {
    per: Option<String>,
    target: Option<Slot>,
    closed: bool,
    limits: Limits,
}

impl DiffOptions {
    /// Loops on any target, and the player's currency for a day if the model has days.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the income is for. See [`BalanceOptions::per`](crate::BalanceOptions::per).
    pub fn per(self, period: impl Into<String>) -> Self {
        Self { per: Some(period.into()), ..self }
    }

    /// What is earned, in place of the currency. Loops on anything else are then of no concern.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// Whether the start is all there is. See [`AuditOptions::closed`].
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// What the job may use, for both versions together.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    fn of_audit(&self) -> AuditOptions {
        let options = AuditOptions::new().closed(self.closed);
        self.target.iter().cloned().fold(options, AuditOptions::target)
    }
}

/// Says what differs between two versions of a model, and what comes of it.
///
/// ```
/// use multiagent::{Conclusion, DiffOptions, File, Model, ReadOptions, diff};
///
/// let shop = |price: u32| {
///     let text = format!("item,buy,sell\npotion,10,{price}");
///     Model::read([File::new("prices.csv", text)], &ReadOptions::new().start("100"))
/// };
/// let report = diff(&shop(8)?, &shop(12)?, &DiffOptions::new())?;
/// assert_eq!(report.changes()[0].rate(), Some("sell(potion)"));
/// assert_eq!(report.new_loops().count(), 1);
/// assert_eq!(report.conclusion(), Conclusion::Finding);
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn diff(old: &Model, new: &Model, options: &DiffOptions) -> Result<DiffReport, Error> {
    let time_left = options.limits.countdown();
    let question = Question::new(new, options)?;
    let versions = Versions::new(old, new);
    let mut body = Body::new(old, new, changes::between(&versions, &options.limits));

    let parts = if question.as_ref().is_some_and(Question::has_period) { AUDIT_PARTS } else { 1 };
    let audits = loops::compare(&versions, &body.changes, &options.of_audit(), &time_left(parts))?;
    if let Some(question) = question {
        let compared =
            time_left(1).spend(|budget| question.compare(&versions, &audits, &mut body, budget));
        body.head.stop = compared.err().map(Stop::of);
    }
    Ok(DiffReport::new(new, body, audits))
}

/// How many times a model may be built again, to try a change by itself.
fn trials(model: &Model) -> usize {
    /// The rates of all those models together, and the least and the most trials whatever their size.
    const RATES: usize = 200_000;
    const TRIALS: [usize; 2] = [2, 16];
    (RATES / model.checked().rules().rates().len().max(1)).clamp(TRIALS[0], TRIALS[1])
}
