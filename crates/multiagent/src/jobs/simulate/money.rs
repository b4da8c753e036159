//! Where the money of a simulation came from, where it went, and who holds it.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, Quantity, RateId, Ratio, SlotId};
use multiagent_solve::play::{Flow, Tally, Totals};
use serde::{Serialize, Serializer};

use super::distribution::{float, number};
use crate::{Amount, Model};

/// The money of all runs together. The opening plus the faucets less the sinks is exactly the supply.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Money {
    /// Which balance it is, such as `gold`.
    pub asset: String,
    /// What the runs opened with.
    pub opening: Total,
    /// All that came in. Money counts when it arrives.
    pub faucets: Total,
    /// All that went out.
    pub sinks: Total,
    /// What the runs closed with.
    pub supply: Supply,
    /// Each rate that gave or took any, and the one that moved most first.
    pub sources: Vec<Source>,
    /// Each week in turn. There are none in a model with neither a clock nor a period.
    pub weeks: Vec<Week>,
}

/// What one rate did to the money.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// Its full name.
    pub rate: String,
    /// What it gave.
    pub faucet: Total,
    /// What it took.
    pub sink: Total,
}

/// The money in one week. What falls due at the very end of a week belongs to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Week {
    /// Its number, from 1.
    pub week: u64,
    /// The runs that had not ended before it.
    pub playing: u64,
    /// All that came in.
    pub faucets: Total,
    /// All that went out.
    pub sinks: Total,
    /// What is held at its end. A run that has ended keeps what it closed with.
    pub supply: Supply,
    /// As [`Money::sources`].
    pub sources: Vec<Source>,
}

/// What all runs hold at one moment, and how evenly. Past 4,096 different balances, the percentiles
/// and the two shares come from rounded ones, as those of a [`Distribution`](crate::Distribution) do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Supply {
    /// The sum.
    pub total: Total,
    /// The mean of a run, in major units.
    pub mean: f64,
    /// The lowest balance that a tenth of the runs do not pass.
    pub p10: Total,
    /// The same for half of them.
    pub median: Total,
    /// The same for nine tenths.
    pub p90: Total,
    /// The highest.
    pub max: Total,
    /// The Gini coefficient: 0 where all hold the same, and near 1 where one holds everything.
    /// There is none where nobody holds anything.
    pub gini: Option<f64>,
    /// The share that the richest tenth hold, from 0.1 to 1.
    pub top_tenth: Option<f64>,
}

/// An exact amount of money. Its JSON is a number of major units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    amount: Amount,
    decimals: u32,
}

impl Total {
    /// In minor units.
    pub fn amount(&self) -> &Amount {
        &self.amount
    }

    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// In major units.
    pub fn major(&self) -> f64 {
        float(self.amount.0.clone().into(), self.decimals)
    }
}

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        number(&self.amount, self.decimals).serialize(serializer)
    }
}

impl Money {
    /// The most weeks that are kept apart. The last of them holds all that comes later.
    pub const MAX_WEEKS: usize = multiagent_solve::play::Survey::WEEKS;

    /// There must have been a run.
    pub(super) fn new(model: &Model, slot: SlotId, totals: &Totals, has_weeks: bool) -> Self {
        let (unit, runs) = (Unit(model.decimals_of(slot)), totals.steps.count);
        let (mut whole, mut closed) = (BTreeMap::<_, Flow>::new(), Tally::default());
        let mut weeks = Vec::new();
        for (week, kept) in (1..).zip(&totals.flows.weeks) {
            for (rate, flow) in &kept.sources {
                whole.entry(*rate).or_default().merge(flow);
            }
            let playing = runs - closed.count;
            closed.merge(&kept.closed);
            let mut held = kept.held.clone();
            held.merge(&closed);
            let ([faucets, sinks], sources) = unit.sources(model, kept.sources.iter());
            let supply = unit.supply(&held);
            weeks.extend(has_weeks.then_some(Week {
                week,
                playing,
                faucets,
                sinks,
                supply,
                sources,
            }));
        }
        let ([faucets, sinks], sources) = unit.sources(model, whole.iter());
        Self {
            asset: model.label(slot),
            opening: unit.total(&model.checked().rules().slot(slot).opening * runs),
            faucets,
            sinks,
            supply: unit.supply(&totals.closing[slot.index()]),
            sources,
            weeks,
        }
    }
}

/// The decimal places of the money.
#[derive(Clone, Copy)]
struct Unit(u32);

impl Unit {
    fn total(self, minor: impl Into<Integer>) -> Total {
        Total { amount: Amount::of(minor), decimals: self.0 }
    }

    /// All that some rates gave and all that they took, and each rate's part.
    fn sources<'a>(
        self,
        model: &Model,
        flows: impl Iterator<Item = (&'a RateId, &'a Flow)>,
    ) -> ([Total; 2], Vec<Source>) {
        let mut flows: Vec<_> = flows.collect();
        flows
            .sort_by_cached_key(|(rate, flow)| (-Integer::from(&flow.given + &flow.taken), **rate));
        let given: Quantity = flows.iter().map(|(_, flow)| &flow.given).sum();
        let taken: Quantity = flows.iter().map(|(_, flow)| &flow.taken).sum();
        let sources = flows.into_iter().map(|(rate, flow)| Source {
            rate: model.rate_name(*rate),
            faucet: self.total(flow.given.clone()),
            sink: self.total(flow.taken.clone()),
        });
        ([self.total(given), self.total(taken)], sources.collect())
    }

    fn supply(self, held: &Tally) -> Supply {
        let percentile = |percent| self.total(held.percentile(percent).unwrap_or_default());
        Supply {
            total: self.total(held.sum.clone()),
            mean: float(held.mean().unwrap_or_default(), self.0),
            p10: percentile(10),
            median: percentile(50),
            p90: percentile(90),
            max: self.total(held.range.clone().unwrap_or_default().1),
            gini: held.gini().map(share),
            top_tenth: held.top_tenth().map(share),
        }
    }
}

fn share(exact: Ratio) -> f64 {
    exact.to_f64().value()
}
