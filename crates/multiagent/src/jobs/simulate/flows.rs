//! What the rates of a simulation did in a period, on average.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, Quantity, Ratio, SlotId};
use multiagent_solve::play::Totals;
use serde::Serialize;

use super::{Money, calendar::Span};
use crate::Model;

/// What the rates of a simulation took and gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flows {
    /// The period that the plan is for. With none, or where none has passed, it is for a whole run.
    pub per: Option<String>,
    /// Each rate that fired, those of the clock too, and the most frequent first.
    pub plan: Vec<Firings>,
    /// The faucets, the sinks and the supply. A model with no currency has none.
    pub money: Option<Money>,
}

/// What one rate did in a period of one run, on average and in major units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Firings {
    /// Its full name.
    pub rate: String,
    /// How often it fired.
    pub times: f64,
    /// What all those firings took.
    pub takes: BTreeMap<String, f64>,
    /// What they gave, or put on its way.
    pub gives: BTreeMap<String, f64>,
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
            (rate, Firings { rate: model.rate_name(rate), times, takes, gives })
        });
        let mut by_rate: BTreeMap<_, _> = firings.collect();
        for (&(rate, slot), flow) in &flows.goods {
            let Some(Firings { takes, gives, .. }) = by_rate.get_mut(&rate) else { continue };
            for (goods, total) in [(takes, &flow.taken), (gives, &flow.given)] {
                if !total.is_zero() {
                    goods.insert(model.label(slot), mean(total, model.decimals_of(slot)));
                }
            }
        }
        let mut plan: Vec<_> = by_rate.into_values().collect();
        plan.sort_by(|one, other| other.times.total_cmp(&one.times));
        let money = self.money.filter(|_| totals.steps.count > 0);
        Flows {
            per,
            plan,
            money: money.map(|slot| Money::new(model, slot, totals, self.has_weeks)),
        }
    }
}
