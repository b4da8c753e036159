//! How a patch moves the best income, its plan, the margins and the dead content.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_audit::balance::{Handicap, Outlook, Period, Planner, Sweep};
use multiagent_evidence::{Premises, Rejection};
use multiagent_kernel::{Budget, SlotId, Stop};
use serde::Serialize;

use super::{Body, DiffOptions, causes, loops::Audits, versions::Versions};
use crate::{
    AuditReport, Error, Margin, Model,
    jobs::balance::{Scale, dead::Dead, is_unpaced, margins, tidy},
};

/// A figure in each version that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Shift<T = f64> {
    pub(crate) before: Option<T>,
    pub(crate) after: Option<T>,
}

/// How often a rate fires in each best plan.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct PlanShift {
    pub(crate) rate: String,
    pub(crate) before: f64,
    pub(crate) after: f64,
}

/// A sale whose margin has moved.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct MarginShift {
    pub(crate) rate: String,
    #[serde(flatten)]
    pub(crate) margins: Shift<Margin>,
}

/// What is earned, and in what period.
pub(super) struct Question<'a> {
    options: &'a DiffOptions,
    per: Option<String>,
}

/// The question on the ids of one model.
struct Asked {
    model: Model,
    target: SlotId,
    premises: Premises,
    period: Option<Period>,
}

/// The best plan of one model, in major units.
pub(super) struct Earnings {
    pub(super) income: f64,
    /// How often each rate fires.
    pub(super) times: BTreeMap<String, f64>,
    /// What one of each good is worth.
    pub(super) worths: HashMap<String, f64>,
}

impl<'a> Question<'a> {
    /// There is none for a model with no currency, unless a target or a period is named.
    pub(super) fn new(model: &Model, options: &'a DiffOptions) -> Result<Option<Self>, Error> {
        let (model, is_named) = match aimed(model, options) {
            Err(_) if options.per.is_none() && options.target.is_none() => return Ok(None),
            aimed => (aimed?.0, options.per.is_some()),
        };
        let per = match model.period(options.per.as_deref()) {
            Err(_) if !is_named => None,
            period => model.period_name(&period?),
        };
        Ok(Some(Self { options, per }))
    }

    pub(super) fn has_period(&self) -> bool {
        self.per.is_some()
    }

    fn on(&self, model: &Model) -> Option<Asked> {
        let (model, target) = aimed(model, self.options).ok()?;
        let is_named =
            self.options.target.is_some() || !model.checked().rules().is_declared(target);
        let premises = model.premises(is_named.then_some(target), self.options.closed);
        let period = model.period(self.options.per.as_deref()).ok();
        let period = period.filter(|it| self.per.is_some() && model.period_name(it) == self.per);
        Some(Asked { model, target, premises, period })
    }

    /// There are none where nothing paces them.
    pub(super) fn earnings(
        &self,
        model: &Model,
        budget: &Budget,
    ) -> Result<Option<Earnings>, Stop> {
        self.on(model).map_or(Ok(None), |asked| asked.earnings(budget))
    }

    /// What is known by the time of a stop stays in the report.
    pub(super) fn compare(
        &self,
        versions: &Versions,
        audits: &Audits,
        body: &mut Body,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let [old, Some(new)] = versions.models.map(|model| self.on(model)) else { return Ok(()) };
        let target = new.model.label(new.target);
        let old = old.filter(|old| old.model.label(old.target) == target);
        (body.target, body.per) = (Some(target), self.per.clone());
        let [then, now] = &audits.reports;
        let paced = |asked: &Asked, audit: &AuditReport| {
            let period = asked.period.as_ref().and_then(|period| period.rate);
            let has_top =
                !audit.loops().iter().any(|found| is_unpaced(&asked.model, found, period));
            if has_top { asked.earnings(budget) } else { Ok(None) }
        };
        let after = paced(&new, now)?;
        body.income.after = after.as_ref().map(|it| it.income);
        let Some(old) = old else { return Ok(()) };
        let before = paced(&old, then)?;
        body.income.before = before.as_ref().map(|it| it.income);

        let earnings = before.zip(after);
        body.plan =
            earnings.iter().flat_map(|(old, new)| plans([&old.times, &new.times])).collect();
        let rates = |test: fn(&&PlanShift) -> bool| {
            body.plan.iter().filter(test).map(|it| it.rate.clone()).collect()
        };
        (body.entered, body.left) = (rates(|it| it.before == 0.0), rates(|it| it.after == 0.0));
        if body.changes.is_empty() {
            return Ok(());
        }
        let was_dead = old.dead().entries.into_iter().map(|it| (it.kind, it.name));
        let was_dead: BTreeSet<_> = was_dead.collect();
        body.new_dead = new.dead().entries;
        body.new_dead.retain(|it| !was_dead.contains(&(it.kind, it.name.clone())));
        body.margins = moved(old.margins(then, budget)?, new.margins(now, budget)?);
        match earnings.filter(|(old, new)| old.income != new.income) {
            Some((old, new)) => causes::weigh(self, versions, [&old, &new], body, budget),
            None => Ok(()),
        }
    }
}

/// The model with its target, which may be a sum.
fn aimed(model: &Model, options: &DiffOptions) -> Result<(Model, SlotId), Error> {
    let named = options.target.as_ref();
    let model = named.map_or_else(|| Ok(model.clone()), |it| model.aimed_at(it))?;
    let sum = model.checked().rules().sum().map(|(slot, _)| slot);
    let unnamed = || model.chief_currency().filter(|_| named.is_none());
    let target = sum.or_else(unnamed).map_or_else(|| model.target(named), Ok)?;
    Ok((model, target))
}

impl Asked {
    fn earnings(&self, budget: &Budget) -> Result<Option<Earnings>, Stop> {
        let Self { model, target, premises, period: Some(period) } = self else { return Ok(None) };
        let planner =
            Planner::new(model.endless().checked(), premises, *target, period.clone(), budget);
        let outlook =
            unless_flawed(planner)?.map(|it| it.best(&Handicap::default())).transpose()?;
        let Some(Outlook::Paced(schedule)) = outlook else { return Ok(None) };
        let money = Scale::of(model, *target);
        let times = schedule
            .flows
            .iter()
            .map(|(&rate, it)| (model.rate_name(rate), tidy(it.times.to_f64_fast())));
        let goods = model
            .checked()
            .rules()
            .declared_slots()
            .filter(|it| !schedule.worths[it.index()].is_zero());
        let worth = |slot: SlotId| {
            money.major(schedule.worths[slot.index()].to_f64_fast())
                / Scale::of(model, slot).major(1.0)
        };
        Ok(Some(Earnings {
            income: money.major(schedule.income.to_f64_fast()),
            times: times.filter(|it| it.1 > 0.0).collect(),
            worths: goods.map(|slot| (model.label(slot), worth(slot))).collect(),
        }))
    }

    fn margins(&self, audit: &AuditReport, budget: &Budget) -> Result<margins::Margins, Stop> {
        let (asked, how) = ((&self.premises, self.target), (Sweep::Thorough, &Handicap::default()));
        let is_clear = audit.is_complete() && audit.loops().is_empty();
        let found = margins::of(self.model.endless(), asked, how, is_clear, budget);
        Ok(unless_flawed(found)?.unwrap_or_default())
    }

    fn dead(&self) -> Dead {
        Dead::of(&self.model, self.target, self.period.as_ref().and_then(|period| period.rate))
    }
}

/// A model that can be audited and not planned still has its loops compared.
fn unless_flawed<T>(result: Result<T, Rejection>) -> Result<Option<T>, Stop> {
    match result {
        Ok(found) => Ok(Some(found)),
        Err(Rejection::Flawed(_)) => Ok(None),
        Err(Rejection::Stopped(stop)) => Err(stop),
    }
}

/// The rates that fire more or less often, the greatest shift first.
fn plans([old, new]: [&BTreeMap<String, f64>; 2]) -> Vec<PlanShift> {
    let shift = |rate: &String| {
        let [before, after] = [old, new].map(|plan| plan.get(rate).copied().unwrap_or(0.0));
        (before != after).then(|| PlanShift { rate: rate.clone(), before, after })
    };
    let mut shifts: Vec<_> =
        BTreeSet::from_iter(old.keys().chain(new.keys())).into_iter().filter_map(shift).collect();
    let size = |it: &PlanShift| (it.after - it.before).abs();
    shifts.sort_by(|one, other| size(other).total_cmp(&size(one)));
    shifts
}

/// The margins that differ: the thinnest of the new version first, and then those that are gone.
fn moved(old: margins::Margins, new: margins::Margins) -> Vec<MarginShift> {
    // A margin that only one version has may just not have been worked out in the other.
    let is_told = |it: &Shift<Margin>| match (&it.before, &it.after) {
        (Some(old), Some(new)) => (old.price, old.break_even) != (new.price, new.break_even),
        (None, _) => old.unsettled == 0,
        (_, None) => new.unsettled == 0,
    };
    let mut before: BTreeMap<_, _> = old.sales.iter().map(|it| (&it.rate, it)).collect();
    let mut all: Vec<_> =
        new.sales.iter().map(|it| (&it.rate, before.remove(&it.rate), Some(it))).collect();
    all.extend(before.into_iter().map(|(rate, it)| (rate, Some(it), None)));
    let shifts = all.into_iter().map(|(rate, before, after)| MarginShift {
        rate: rate.clone(),
        margins: Shift { before: before.cloned(), after: after.cloned() },
    });
    shifts.filter(|it| is_told(&it.margins)).collect()
}
