//! Gauges and joint prices by names.

use multiagent_evidence::{CheckedModel, Digits, Gauge, Joint};
use multiagent_kernel::Integer;
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Invalid, is_default, proofs::Weight, slot_named};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedGauge {
    weights: Vec<Weight>,
    top: Digits<Integer>,
    stride: Digits<Integer>,
    width: Digits<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedJoint {
    gauges: Vec<NamedGauge>,
    #[serde(default, skip_serializing_if = "is_default")]
    carried: Vec<String>,
    values: Vec<Vec<Digits<Integer>>>,
}

impl NamedGauge {
    pub(crate) fn all(model: &CheckedModel, gauges: &[Gauge]) -> Vec<Self> {
        let named = |gauge: &Gauge| Self {
            weights: Weight::all(model, &gauge.weights),
            top: Digits(gauge.top.clone()),
            stride: Digits(gauge.stride.clone()),
            width: Digits(gauge.width.clone()),
        };
        gauges.iter().map(named).collect()
    }

    pub(crate) fn resolve(model: &Model, gauges: &[Self]) -> Result<Vec<Gauge>, Invalid> {
        let resolved = |Self { weights, top, stride, width }: &Self| {
            let weights = Weight::resolve(model, weights)?;
            Ok(Gauge {
                weights,
                top: top.0.clone(),
                stride: stride.0.clone(),
                width: width.0.clone(),
            })
        };
        gauges.iter().map(resolved).collect()
    }
}

impl NamedJoint {
    pub(crate) fn all(model: &CheckedModel, joints: &[Joint]) -> Vec<Self> {
        let digits = |row: &Vec<Integer>| row.iter().cloned().map(Digits).collect();
        let named = |joint: &Joint| Self {
            gauges: NamedGauge::all(model, &joint.gauges),
            carried: joint.carried.iter().map(|&slot| model.slot_name(slot)).collect(),
            values: joint.values.iter().map(digits).collect(),
        };
        joints.iter().map(named).collect()
    }

    pub(crate) fn resolve(model: &Model, joints: &[Self]) -> Result<Vec<Joint>, Invalid> {
        let numbers =
            |row: &Vec<Digits<Integer>>| row.iter().map(|value| value.0.clone()).collect();
        let resolved = |joint: &Self| {
            let carried = joint.carried.iter().map(|name| slot_named(model, name));
            Ok(Joint {
                gauges: NamedGauge::resolve(model, &joint.gauges)?,
                carried: carried.collect::<Result<_, _>>()?,
                values: joint.values.iter().map(numbers).collect(),
            })
        };
        joints.iter().map(resolved).collect()
    }
}
