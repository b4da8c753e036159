//! What the goods of a simulation are worth to the best plan, which gives its flows their widths.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_audit::balance::{Handicap, Outlook, Planner};

use crate::{
    Limits, SimulateReport,
    jobs::balance::{Scale, dead::Dead},
};

pub(crate) struct Appraisal {
    /// In major units of the currency.
    pub(super) worths: BTreeMap<String, f64>,
    pub(super) limits: BTreeSet<String>,
    pub(super) dead: Dead,
}

impl Appraisal {
    /// There is none unless the model has a best income, which is found within the limits.
    pub(crate) fn of(report: &SimulateReport, limits: &Limits) -> Option<Self> {
        let (model, flows) = (report.model(), report.flows()?);
        let target = model.target(Some(&flows.money.as_ref()?.asset.as_str().into())).ok()?;
        let period = model.period(Some(flows.per.as_deref()?)).ok()?;
        let premises = model.premises(None, false);
        let (schedule, limits) = limits.spend(|budget| {
            let planner =
                Planner::new(model.endless().checked(), &premises, target, period.clone(), budget);
            let planner = planner.ok()?;
            let Outlook::Paced(schedule) = planner.best(&Handicap::default()).ok()? else {
                return None;
            };
            Some((schedule, planner.limits().map(|(slot, _)| model.label(slot)).collect()))
        })?;
        let money = Scale::of(model, target);
        let slots = model.checked().rules().slot_ids().zip(&schedule.worths);
        let worths = slots.map(|(slot, worth)| {
            (
                model.label(slot),
                money.major(worth.to_f64_fast()) / Scale::of(model, slot).major(1.0),
            )
        });
        let has_income = schedule.income.to_f64_fast() > 0.0;
        has_income.then(|| Self {
            worths: worths.collect(),
            limits,
            dead: Dead::of(model, target, period.rate),
        })
    }
}
