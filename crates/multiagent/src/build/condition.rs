//! Tests of one balance, for guards and goals alike.

use std::fmt;

use multiagent_evidence::document;
use multiagent_kernel as kernel;
use serde::Serialize;

use crate::{Amount, Slot};

/// A test of one balance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub(crate) slot: Slot,
    pub(crate) comparison: kernel::Comparison,
    pub(crate) value: Amount,
}

impl Condition {
    /// The slot holds this much or more.
    pub fn at_least(amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        Self { slot: slot.into(), comparison: kernel::Comparison::AtLeast, value: amount.into() }
    }

    /// The slot holds this much or less.
    pub fn at_most(amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        Self { comparison: kernel::Comparison::AtMost, ..Self::at_least(amount, slot) }
    }

    /// The slot holds just this much.
    pub fn exactly(amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        Self { comparison: kernel::Comparison::Exactly, ..Self::at_least(amount, slot) }
    }

    pub(crate) fn of(guard: &document::Guard) -> Self {
        let slot = Slot { of: guard.of.clone(), asset: guard.asset.clone() };
        Self { slot, comparison: guard.op, value: Amount::of(guard.value.0.clone()) }
    }
}

/// How a [`Condition`] compares a balance with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub enum Comparison {
    /// `>=`
    #[serde(rename = "gte")]
    AtLeast,
    /// `<=`
    #[serde(rename = "lte")]
    AtMost,
    /// `==`
    #[serde(rename = "eq")]
    Exactly,
}

impl Comparison {
    pub(crate) fn of(comparison: kernel::Comparison) -> Self {
        match comparison {
            kernel::Comparison::AtLeast => Self::AtLeast,
            kernel::Comparison::AtMost => Self::AtMost,
            kernel::Comparison::Exactly => Self::Exactly,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::AtLeast => "at least",
            Self::AtMost => "at most",
            Self::Exactly => "exactly",
        })
    }
}
