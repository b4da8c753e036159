//! Proofs by names.

use std::collections::BTreeMap;

use multiagent_kernel::{Integer, SlotId};
use serde::{Deserialize, Serialize};

use super::{Invalid, slot_named};
use crate::{Ceilings, Digits, Model, Price, Proof, Range};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(super) enum NamedProof {
    Prices { ranges: Vec<NamedRange>, weightings: Vec<Vec<Weight>>, prices: Vec<NamedPrice> },
    Exhaustion { states: u64, ignored: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NamedRange {
    slot: String,
    floor: Digits<Integer>,
    ceiling: Option<Digits<Integer>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Weight {
    slot: String,
    weight: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NamedPrice {
    slot: String,
    each: Digits<Integer>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    levels: Vec<Level>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Level {
    at: Digits<Integer>,
    bonus: Digits<Integer>,
}

impl NamedProof {
    pub(super) fn of(model: &Model, proof: &Proof) -> Self {
        let name = |slot: &SlotId| model.slot_name(*slot);
        let digits = |number: &Integer| Digits(number.clone());
        match proof {
            Proof::Exhaustion { states, ignored } => {
                Self::Exhaustion { states: *states, ignored: ignored.iter().map(name).collect() }
            }
            Proof::Prices { ceilings, prices } => {
                let range = |(slot, range): (_, &Range)| NamedRange {
                    slot: name(slot),
                    floor: digits(&range.floor),
                    ceiling: range.ceiling.as_ref().map(digits),
                };
                let weight = |(slot, weight)| Weight { slot: name(slot), weight: digits(weight) };
                let level = |(at, bonus)| Level { at: digits(at), bonus: digits(bonus) };
                let prices = prices.iter().map(|(slot, price)| NamedPrice {
                    slot: name(slot),
                    each: digits(&price.each),
                    levels: price.levels.iter().map(level).collect(),
                });
                let sums = ceilings.weightings.iter().map(|sum| sum.iter().map(weight).collect());
                Self::Prices {
                    ranges: ceilings.ranges.iter().map(range).collect(),
                    weightings: sums.collect(),
                    prices: prices.collect(),
                }
            }
        }
    }

    pub(super) fn resolve(&self, model: &Model) -> Result<Proof, Invalid> {
        match self {
            Self::Exhaustion { states, ignored } => {
                let ignored = ignored.iter().map(|name| slot_named(model, name));
                Ok(Proof::Exhaustion {
                    states: *states,
                    ignored: ignored.collect::<Result<_, _>>()?,
                })
            }
            Self::Prices { ranges, weightings, prices } => {
                let ranges = by_slot(model, ranges, |NamedRange { slot, floor, ceiling }| {
                    (
                        slot,
                        Range { floor: floor.0.clone(), ceiling: ceiling.clone().map(|it| it.0) },
                    )
                })?;
                let weightings = (weightings.iter())
                    .map(|sum| by_slot(model, sum, |term| (&term.slot, term.weight.0.clone())))
                    .collect::<Result<_, _>>()?;
                let prices = by_slot(model, prices, |NamedPrice { slot, each, levels }| {
                    let levels = levels.iter().map(|it| (it.at.0.clone(), it.bonus.0.clone()));
                    (slot, Price { each: each.0.clone(), levels: levels.collect() })
                })?;
                Ok(Proof::Prices { ceilings: Ceilings { ranges, weightings }, prices })
            }
        }
    }
}

fn by_slot<T, U>(
    model: &Model,
    entries: &[T],
    read: impl Fn(&T) -> (&String, U),
) -> Result<BTreeMap<SlotId, U>, Invalid> {
    entries.iter().map(read).map(|(name, value)| Ok((slot_named(model, name)?, value))).collect()
}
