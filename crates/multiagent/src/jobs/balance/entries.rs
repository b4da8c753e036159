//! The rows of a balance report, by names and in major units.

use std::collections::BTreeMap;

use multiagent_audit::balance as found;
use multiagent_kernel::{RateId, SlotId};
use serde::Serialize;

use crate::Model;

/// The digits of a figure that are kept. The later ones are the noise of floats.
const DIGITS: usize = 12;
const MINUTE: f64 = 60_000.0;

pub(crate) fn tidy(figure: f64) -> f64 {
    format!("{figure:.*e}", DIGITS - 1).parse().map_or(figure, |tidy: f64| tidy + 0.0)
}

/// The major unit of a slot, in its minor ones. Time is counted in minutes.
#[derive(Clone, Copy)]
pub(crate) struct Scale(f64);

impl Scale {
    pub(crate) fn of(model: &Model, slot: SlotId) -> Self {
        let is_time = model.checked().rules().time().is_some_and(|clock| clock.time == slot);
        Self(if is_time { MINUTE } else { 10f64.powi(model.decimals_of(slot) as i32) })
    }

    /// An amount in major units.
    pub(crate) fn major(self, minor: f64) -> f64 {
        tidy(minor / self.0)
    }

    /// A price for each minor unit of a good, as one for each major unit.
    fn price(self, good: Self, minor: f64) -> f64 {
        self.major(minor * good.0)
    }
}

/// What one rate does in a period, in major units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanEntry {
    /// Its full name.
    pub rate: String,
    /// How often it fires.
    pub times: f64,
    /// What all those firings take.
    pub takes: BTreeMap<String, f64>,
    /// What they give, or put on its way.
    pub gives: BTreeMap<String, f64>,
}

impl PlanEntry {
    /// The entries of the best plan.
    pub(super) fn all(model: &Model, flows: &BTreeMap<RateId, found::Flow>) -> Vec<Self> {
        let entry = |(&rate, flow): (&RateId, &found::Flow)| {
            let goods = |sign: f64| {
                let changes =
                    flow.changes.iter().map(|(&slot, it)| (slot, sign * it.to_f64_fast()));
                let changes = changes.filter(|(_, amount)| *amount > 0.0);
                changes
                    .map(|(slot, it)| (model.label(slot), Scale::of(model, slot).major(it)))
                    .collect()
            };
            let (rate, times) = (model.rate_name(rate), tidy(flow.times.to_f64_fast()));
            Self { rate, times, takes: goods(-1.0), gives: goods(1.0) }
        };
        Self::listed(model, flows.iter().map(entry))
    }

    /// The most frequent first, with each set as the members that went into it.
    pub(crate) fn listed(model: &Model, entries: impl Iterator<Item = Self>) -> Vec<Self> {
        let (joins, mut plan): (Vec<_>, Vec<_>) =
            entries.partition(|entry| model.is_of_set(&entry.rate));
        for entry in &mut plan {
            let taken = std::mem::take(&mut entry.takes).into_iter();
            let mut pending = Vec::from_iter(taken.map(|(good, it)| (good, it, Vec::new())));
            while let Some((good, amount, mut outer)) = pending.pop() {
                outer.push(good.clone());
                // A set may be turned back into a member, which is then no source of it.
                let is_join = |it: &&Self| {
                    it.gives.contains_key(&good)
                        && !outer.iter().any(|set| it.takes.contains_key(set))
                };
                let members = joins.iter().filter(|it| model.is_set(&good) && is_join(it));
                let given: f64 = members.clone().map(|join| join.gives[&good]).sum();
                let taken = members.flat_map(|join| &join.takes);
                pending.extend(taken.map(|(member, it)| {
                    (member.clone(), tidy(it * amount / given), outer.clone())
                }));
                if given == 0.0 {
                    *entry.takes.entry(good).or_default() += amount;
                }
            }
        }
        plan.retain(|entry| entry.times > 0.0);
        plan.sort_by(|a, b| b.times.total_cmp(&a.times).then(a.rate.cmp(&b.rate)));
        plan
    }
}

/// Something of which a period brings only so much.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Limit {
    pub(crate) asset: String,
    pub(crate) amount: f64,
    pub(crate) worth: f64,
    /// `minute`, for the clock's time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) unit: Option<&'static str>,
}

impl Limit {
    pub(super) fn new(model: &Model, money: Scale, limit: &found::Limit) -> Self {
        let (slot, scale) = (limit.slot, Scale::of(model, limit.slot));
        Self {
            asset: model.label(slot),
            amount: scale.major(limit.amount),
            worth: money.price(scale, limit.worth),
            unit: (!model.checked().rules().is_declared(slot)).then_some("minute"),
        }
    }
}

/// One of the player's goods.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Item {
    pub(crate) asset: String,
    pub(crate) worth: f64,
    pub(crate) exact: bool,
    pub(crate) cost: Option<f64>,
    pub(crate) made_by: Option<String>,
}

impl Item {
    pub(super) fn new(model: &Model, money: Scale, item: &found::Item) -> Self {
        let scale = Scale::of(model, item.slot);
        Self {
            asset: model.label(item.slot),
            worth: money.price(scale, item.worth),
            exact: item.is_exact,
            cost: item.way.map(|(_, cost)| money.price(scale, cost)),
            made_by: item.way.map(|(rate, _)| model.rate_name(rate)),
        }
    }
}

/// A rate that uses a limit, or is intended.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Activity {
    pub(crate) rate: String,
    /// For a player who sells only what it gives.
    pub(crate) income: Option<f64>,
    /// In the best plan.
    pub(crate) times: f64,
    pub(crate) shortfall: Option<f64>,
    pub(crate) pays_at: Option<Threshold>,
}

/// The price of a sale at which an activity would be used.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Threshold {
    pub(crate) rate: String,
    pub(crate) from: f64,
    pub(crate) to: f64,
}

impl Activity {
    pub(super) fn new(
        model: &Model,
        money: Scale,
        schedule: &found::Schedule,
        activity: &found::Activity,
    ) -> Self {
        let flow = schedule.flows.get(&activity.rate);
        let threshold = |(rate, [from, to]): (RateId, [f64; 2])| Threshold {
            rate: model.plain_name(rate),
            from: money.major(from),
            to: money.major(to),
        };
        Self {
            rate: model.rate_name(activity.rate),
            income: activity.income.map(|it| money.major(it)),
            times: flow.map_or(0.0, |flow| tidy(flow.times.to_f64_fast())),
            shortfall: activity.shortfall.map(|it| money.major(it)),
            pays_at: activity.pays_at.map(threshold),
        }
    }
}

/// A rate with chance, by the worth of its goods.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Draw {
    pub(crate) rate: String,
    pub(crate) cost: f64,
    pub(crate) mean: f64,
    pub(crate) best: f64,
    /// That of the best outcome.
    pub(crate) chance: f64,
}

impl Draw {
    pub(super) fn new(model: &Model, money: Scale, draw: &found::Draw) -> Self {
        let [cost, mean, best] = [draw.cost, draw.mean, draw.best].map(|it| money.major(it));
        Self { rate: model.rate_name(draw.rate), cost, mean, best, chance: tidy(draw.chance) }
    }
}

impl Model {
    /// The name of a rate, or of the plain price that modifiers made it from.
    pub(crate) fn plain_name(&self, rate: RateId) -> String {
        self.rate_name(self.modified(rate.index()).map_or(rate, |it| RateId::new(it.plain)))
    }
}
