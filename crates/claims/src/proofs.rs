//! Proofs by names.

use std::collections::BTreeMap;

use multiagent_evidence::{
    Barrier, Ceilings, CheckedModel, Digits, Price, PriceProof, Prices, Proof, Pruning, Range,
};
use multiagent_kernel::{Integer, Quantity, Ratio, SlotId};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{
    Invalid,
    outline::{NamedGauge, NamedJoint},
    slot_named,
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum NamedProof {
    Prices(NamedPrices),
    Joint {
        plain: NamedPrices,
        joints: Vec<NamedJoint>,
    },
    Barrier {
        unit: Digits<Integer>,
        products: Vec<Product>,
        #[serde(deserialize_with = "Option::deserialize")]
        factor: Option<Factor>,
    },
    Outline {
        states: u64,
        gauges: Vec<NamedGauge>,
    },
    Exhaustion {
        states: u64,
        ignored: Vec<String>,
        #[serde(deserialize_with = "Option::deserialize")]
        pruning: Option<NamedPruning>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedPrices {
    ranges: Vec<NamedRange>,
    weightings: Vec<Vec<Weight>>,
    prices: Vec<NamedPrice>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Product {
    slots: Vec<String>,
    weight: Digits<Integer>,
}

/// A rate multiplies by `times` over `per`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Factor {
    rate: String,
    times: Digits<Integer>,
    per: Digits<Quantity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedCeilings {
    ranges: Vec<NamedRange>,
    weightings: Vec<Vec<Weight>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedPruning {
    gain: Digits<Integer>,
    proof: NamedPrices,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedRange {
    slot: String,
    floor: Digits<Integer>,
    #[serde(deserialize_with = "Option::deserialize")]
    ceiling: Option<Digits<Integer>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Weight {
    slot: String,
    weight: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedPrice {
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
    pub(crate) fn of(model: &CheckedModel, proof: &Proof) -> Self {
        match proof {
            Proof::Prices(proof) => Self::Prices(NamedPrices::of(model, proof)),
            Proof::Joint(plain, joints) => Self::Joint {
                plain: NamedPrices::of(model, plain),
                joints: NamedJoint::all(model, joints),
            },
            Proof::Barrier(Barrier { unit, weights, factor }) => {
                let names =
                    |slots: &[SlotId]| slots.iter().map(|&it| model.slot_name(it)).collect();
                let products = weights
                    .iter()
                    .map(|(slots, it)| Product { slots: names(slots), weight: digits(it) });
                let factor = factor.as_ref().map(|(rate, factor)| Factor {
                    rate: model.rate(*rate).name.clone(),
                    times: digits(factor.numerator()),
                    per: Digits(factor.denominator().clone()),
                });
                Self::Barrier { unit: digits(unit), products: products.collect(), factor }
            }
            Proof::Outline { gauges, states } => {
                Self::Outline { states: *states, gauges: NamedGauge::all(model, gauges) }
            }
            Proof::Exhaustion { states, ignored, pruning } => Self::Exhaustion {
                states: *states,
                ignored: ignored.iter().map(|&slot| model.slot_name(slot)).collect(),
                pruning: pruning.as_ref().map(|Pruning { proof, gain }| NamedPruning {
                    gain: Digits(gain.clone()),
                    proof: NamedPrices::of(model, proof),
                }),
            },
        }
    }

    pub(crate) fn resolve(&self, model: &Model) -> Result<Proof, Invalid> {
        Ok(match self {
            Self::Prices(proof) => Proof::Prices(proof.resolve(model)?),
            Self::Joint { plain, joints } => {
                Proof::Joint(plain.resolve(model)?, NamedJoint::resolve(model, joints)?)
            }
            Self::Barrier { unit, products, factor } => {
                let weights = products.iter().map(|Product { slots, weight }| {
                    let slots = slots.iter().map(|name| slot_named(model, name));
                    Ok((slots.collect::<Result<_, Invalid>>()?, weight.0.clone()))
                });
                let factor = factor.as_ref().map(|Factor { rate, times, per }| {
                    let rate =
                        model.names().rate(rate).map_err(|cause| Invalid::Step(cause.into()))?;
                    Ok::<_, Invalid>((
                        rate,
                        Ratio::from_parts(times.0.clone(), per.0.clone().max(Quantity::ONE)),
                    ))
                });
                let (weights, factor) =
                    (weights.collect::<Result<_, Invalid>>()?, factor.transpose()?);
                Proof::Barrier(Barrier { unit: unit.0.clone(), weights, factor })
            }
            Self::Outline { states, gauges } => {
                Proof::Outline { gauges: NamedGauge::resolve(model, gauges)?, states: *states }
            }
            Self::Exhaustion { states, ignored, pruning } => {
                let ignored = ignored.iter().map(|name| slot_named(model, name));
                let pruning = pruning.as_ref().map(|NamedPruning { gain, proof }| {
                    proof.resolve(model).map(|proof| Pruning { proof, gain: gain.0.clone() })
                });
                let (ignored, pruning) = (ignored.collect::<Result<_, _>>()?, pruning.transpose()?);
                Proof::Exhaustion { states: *states, ignored, pruning }
            }
        })
    }
}

impl NamedPrices {
    pub(crate) fn of(model: &CheckedModel, PriceProof { ceilings, prices }: &PriceProof) -> Self {
        let NamedCeilings { ranges, weightings } = NamedCeilings::of(model, ceilings);
        Self { ranges, weightings, prices: NamedPrice::all(model, prices) }
    }

    pub(crate) fn resolve(&self, model: &Model) -> Result<PriceProof, Invalid> {
        let ceilings = ceilings(model, &self.ranges, &self.weightings)?;
        Ok(PriceProof { ceilings, prices: NamedPrice::resolve(model, &self.prices)? })
    }
}

impl NamedCeilings {
    pub(crate) fn of(model: &CheckedModel, Ceilings { ranges, weightings }: &Ceilings) -> Self {
        let name = |slot: &SlotId| model.slot_name(*slot);
        let range = |(slot, range): (_, &Range)| NamedRange {
            slot: name(slot),
            floor: digits(&range.floor),
            ceiling: range.ceiling.as_ref().map(digits),
        };
        Self {
            ranges: ranges.iter().map(range).collect(),
            weightings: weightings.iter().map(|sum| Weight::all(model, sum)).collect(),
        }
    }

    pub(crate) fn resolve(&self, model: &Model) -> Result<Ceilings, Invalid> {
        ceilings(model, &self.ranges, &self.weightings)
    }
}

impl NamedPrice {
    pub(crate) fn all(model: &CheckedModel, prices: &Prices) -> Vec<Self> {
        let level = |(at, bonus)| Level { at: digits(at), bonus: digits(bonus) };
        let prices = prices.iter().map(|(&slot, price)| Self {
            slot: model.slot_name(slot),
            each: digits(&price.each),
            levels: price.levels.iter().map(level).collect(),
        });
        prices.collect()
    }

    pub(crate) fn resolve(model: &Model, prices: &[Self]) -> Result<Prices, Invalid> {
        by_slot(model, prices, |Self { slot, each, levels }| {
            let levels = levels.iter().map(|it| (it.at.0.clone(), it.bonus.0.clone()));
            (slot, Price { each: each.0.clone(), levels: levels.collect() })
        })
    }
}

impl Weight {
    pub(crate) fn all(model: &CheckedModel, sum: &BTreeMap<SlotId, Integer>) -> Vec<Self> {
        let named = |(&slot, weight)| Self { slot: model.slot_name(slot), weight: digits(weight) };
        sum.iter().map(named).collect()
    }

    pub(crate) fn resolve(
        model: &Model,
        sum: &[Self],
    ) -> Result<BTreeMap<SlotId, Integer>, Invalid> {
        by_slot(model, sum, |term| (&term.slot, term.weight.0.clone()))
    }
}

fn digits(number: &Integer) -> Digits<Integer> {
    Digits(number.clone())
}

fn ceilings(
    model: &Model,
    ranges: &[NamedRange],
    weightings: &[Vec<Weight>],
) -> Result<Ceilings, Invalid> {
    let ranges = by_slot(model, ranges, |NamedRange { slot, floor, ceiling }| {
        (slot, Range { floor: floor.0.clone(), ceiling: ceiling.clone().map(|it| it.0) })
    })?;
    let weightings =
        (weightings.iter()).map(|sum| Weight::resolve(model, sum)).collect::<Result<_, _>>()?;
    Ok(Ceilings { ranges, weightings })
}

fn by_slot<T, U>(
    model: &Model,
    entries: &[T],
    read: impl Fn(&T) -> (&String, U),
) -> Result<BTreeMap<SlotId, U>, Invalid> {
    entries.iter().map(read).map(|(name, value)| Ok((slot_named(model, name)?, value))).collect()
}
