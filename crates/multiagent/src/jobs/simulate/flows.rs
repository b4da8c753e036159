//! What the rates of a simulation did in a period, on average.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, Quantity, Ratio, SlotId};
use multiagent_solve::play::Totals;
use serde::Serialize;

use super::{Money, calendar::Span};
use crate::{Model, PlanEntry};

/// What the rates of a simulation took and gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flows {
    /// The period that the plan is for. With none, or where none has passed, it is for a whole run.
    pub per: Option<String>,
    /// What each rate did in a period of one run, on average. The most frequent comes first.
    pub plan: Vec<PlanEntry>,
    /// The faucets, the sinks and the supply. A model with no currency has none.
    pub money: Option<Money>,
}

/// How to read the flows that runs have kept.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub(super) period: Option<(String, Span)>,
    pub(super) money: Option<SlotId>,
    pub(super) has_weeks: bool,
}

impl Reading {
    pub(super) fn flows(&self, model: &Model, totals: &Totals) -> Flows {
        let (rules, flows) = (model.checked().rules(), &totals.flows);
        let passed = self.period.as_ref().and_then(|(name, span)| {
            let periods = match span {
                Span::Firing(rate) => Ratio::from(*flows.firings.get(rate)?),
                Span::Time(length) => {
                    Ratio::from(totals.closing.get(rules.time()?.time.index())?.sum.clone())
                        / length
                }
            };
            (!periods.is_zero()).then(|| (name.clone(), periods))
        });
        let (per, periods) = passed.unzip();
        let periods = periods.unwrap_or_else(|| totals.steps.count.into());
        let mean = |total: &Quantity, decimals: u32| {
            let unit = Integer::from(10u8).pow(decimals as usize);
            (Ratio::from(total.clone()) / (&periods * unit)).to_f64().value()
        };
        let fired = flows.firings.iter().filter(|(rate, _)| !rules.rates()[rate.index()].waits());
        let firings = fired.map(|(&rate, &times)| {
            let (times, [takes, gives]) = (mean(&times.into(), 0), Default::default());
            (rate, PlanEntry { rate: model.rate_name(rate), times, takes, gives })
        });
        let mut by_rate: BTreeMap<_, _> = firings.collect();
        for (&(rate, slot), flow) in &flows.goods {
            let Some(PlanEntry { takes, gives, .. }) = by_rate.get_mut(&rate) else { continue };
            for (goods, total) in [(takes, &flow.taken), (gives, &flow.given)] {
                if !total.is_zero() {
                    goods.insert(model.label(slot), mean(total, model.decimals_of(slot)));
                }
            }
        }
        let plan = PlanEntry::listed(model, by_rate.into_values());
        let money = self.money.filter(|_| totals.steps.count > 0);
        Flows {
            per,
            plan,
            money: money.map(|slot| Money::new(model, slot, totals, self.has_weeks)),
        }
    }
}
