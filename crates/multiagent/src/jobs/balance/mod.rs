//! Balancing: the best income, what goods and activities are worth to it, and the thinnest margins.

pub(crate) mod dead;
mod entries;
pub(crate) mod margins;
mod period;
mod perks;
mod report;

use std::collections::BTreeSet;

use multiagent_audit::balance::{Handicap, Outlook, Planner, Sweep};
use multiagent_evidence::Rejection;
use multiagent_kernel::{Budget, RateId, SlotId};

use self::{dead::Dead, perks::Ranks};
pub use self::{entries::PlanEntry, margins::Margin, report::BalanceReport};
pub(crate) use self::{entries::*, perks::Perk, report::Body};
use crate::{AuditOptions, Error, Limits, Loop, Model, Slot, Stop};

/// The audit that comes first gets one in this many parts of the time.
const AUDIT_PARTS: u32 = 2;

/// What to balance a model for.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct BalanceOptions {
    per: Option<String>,
    target: Option<Slot>,
    without: Vec<String>,
    closed: bool,
    is_income_only: bool,
    limits: Limits,
}

impl BalanceOptions {
    /// The player's currency for a day, under the default limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the income is for: one firing of an intended rate such as `day`, or else a time such as
    /// `hour` or `12 hours`.
    pub fn per(self, period: impl Into<String>) -> Self {
        Self { per: Some(period.into()), ..self }
    }

    /// What is earned, in place of the currency. It may be a sum.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// A tool, a perk, a modifier or a rate that the plan does without. It may be given many times.
    pub fn without(mut self, name: impl Into<String>) -> Self {
        self.without.push(name.into());
        self
    }

    /// Whether the start is all there is. See [`AuditOptions::closed`].
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// What the job may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Only the income and its plan, with no audit before them.
    pub(crate) fn income_only(self) -> Self {
        Self { is_income_only: true, ..self }
    }
}

/// Works out the best income in the long run, with each draw at its average, and what it rests on.
///
/// The model is audited first. Where a loop pays that nothing paces, there is no income.
///
/// ```
/// use multiagent::{BalanceOptions, File, Model, ReadOptions, balance};
///
/// let text = "currency gold
/// asset energy, ore
/// intended rate day: nothing -> 100 energy
/// rate mine: 4 energy -> ore
/// rate sell: ore -> 10 gold";
/// let model = Model::read([File::new("mine.econ", text)], &ReadOptions::new())?;
/// let report = balance(&model, &BalanceOptions::new().per("day"))?;
/// assert_eq!(report.income(), Some(250.0));
/// assert_eq!(report.worth("energy"), Some(2.5));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn balance(model: &Model, options: &BalanceOptions) -> Result<BalanceReport, Error> {
    let model =
        &options.target.as_ref().map_or_else(|| Ok(model.clone()), |it| model.aimed_at(it))?;
    let sum = model.checked().rules().sum().map(|(slot, _)| slot);
    let unnamed = || model.chief_currency().filter(|_| options.target.is_none());
    let target = sum.or_else(unnamed).map_or_else(|| model.target(options.target.as_ref()), Ok)?;
    let period = model.period(options.per.as_deref())?;
    let ranks = Ranks::new(model);
    let handicap = ranks.handicap(&options.without)?;
    let mut body = Body::new(model, target, &period, &options.without);

    let time_left = options.limits.countdown();
    if !options.is_income_only {
        let audit = AuditOptions::new().closed(options.closed).limits(time_left(AUDIT_PARTS));
        let audit = crate::audit(
            model.endless(),
            &options.target.iter().fold(audit, |it, slot| it.target(slot.clone())),
        )?;
        body.heed(&audit, &barred(model, &handicap), |found| is_unpaced(model, found, period.rate));
        body.dead = Dead::of(model, target, period.rate);
    }
    let job = Job { model: model.endless(), target, options, ranks, handicap, period };
    match time_left(1).spend(|budget| job.fill(&mut body, budget)) {
        Ok(()) => {}
        Err(Rejection::Stopped(stop)) => body.head.stop = Some(Stop::of(stop)),
        Err(Rejection::Flawed(flaw)) => return Err(Error::of_flaw(model, &flaw)),
    }
    Ok(BalanceReport::new(model, body))
}

/// The rates that a handicap leaves no way to fire.
fn barred(model: &Model, handicap: &Handicap) -> BTreeSet<String> {
    let Ok(net) = model.checked().audited() else { return BTreeSet::new() };
    let (open, shut): (Vec<_>, Vec<_>) =
        net.move_ids().partition(|&id| handicap.allows(id, &net[id]));
    let [open, shut] =
        [open, shut].map(|ids| BTreeSet::from_iter(ids.into_iter().map(|id| net[id].rate)));
    shut.difference(&open).map(|&rate| model.rate_name(rate)).collect()
}

/// Whether a loop uses up no limit, and does not wait for the period's rate.
pub(crate) fn is_unpaced(model: &Model, found: &Loop, period: Option<RateId>) -> bool {
    let period = period.map(|rate| model.rate_name(rate));
    found.limited_by().is_empty() && found.rates().all(|rate| Some(rate) != period.as_deref())
}

struct Job<'a> {
    model: &'a Model,
    target: SlotId,
    options: &'a BalanceOptions,
    ranks: Ranks<'a>,
    handicap: Handicap,
    period: multiagent_audit::balance::Period,
}

impl Job<'_> {
    /// What is known by the time of a stop stays in the report.
    fn fill(&self, body: &mut Body, budget: &Budget) -> Result<(), Rejection> {
        let Self { model, target, options, .. } = *self;
        let is_named = options.target.is_some() || !model.checked().rules().is_declared(target);
        let premises = model.premises(is_named.then_some(target), options.closed);
        if body.unpaced_loops == 0 {
            let planner =
                Planner::new(model.checked(), &premises, target, self.period.clone(), budget)?;
            let (outlook, details) = match options.is_income_only {
                true => (planner.best(&self.handicap)?, Default::default()),
                false => planner.explain(&self.handicap, &self.ranks.questions())?,
            };
            match outlook {
                Outlook::Paced(schedule) => {
                    body.earn(model, target, &self.ranks, &schedule, details)
                }
                Outlook::Unpaced(moves) => body.outrun(model, &moves),
                Outlook::Unknown => {}
            }
        }
        if !options.is_income_only {
            let (how, is_clear) = ((Sweep::Thorough, &self.handicap), body.is_clear);
            body.margins = margins::of(model, (&premises, target), how, is_clear, budget)?;
        }
        Ok(())
    }
}
