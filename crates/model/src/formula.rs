//! Conditions on a whole state.

use multiagent_evidence::Digits;
use multiagent_kernel::{Quantity, SlotId};
use serde::{Deserialize, Serialize};

/// Comparisons of sums of slots, joined by "and" and "or". In a file, a slot is its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub enum Formula<Slot = SlotId> {
    /// Each of these holds.
    All(Vec<Self>),
    /// At least one of these holds.
    Any(Vec<Self>),
    /// A sum stands in a relation to a value.
    Compare {
        /// Slots, and what each minor unit in them counts for.
        sum: Vec<(Slot, Digits<Quantity>)>,
        /// How the sum is compared.
        op: Relation,
        /// What it is compared with.
        value: Digits<Quantity>,
    },
}

/// How a sum is compared with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is named as in a guard")]
pub enum Relation {
    Gte,
    Lte,
    Eq,
    Gt,
    Lt,
    Ne,
}

impl<Slot> Formula<Slot> {
    /// Whether it is true where the slots have these balances.
    pub fn holds(&self, balance: &impl Fn(&Slot) -> Quantity) -> bool {
        match self {
            Self::All(parts) => parts.iter().all(|part| part.holds(balance)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(balance)),
            Self::Compare { sum, op, value: Digits(value) } => {
                let sum: Quantity = sum.iter().map(|(slot, each)| balance(slot) * &each.0).sum();
                match op {
                    Relation::Gte => sum >= *value,
                    Relation::Lte => sum <= *value,
                    Relation::Eq => sum == *value,
                    Relation::Gt => sum > *value,
                    Relation::Lt => sum < *value,
                    Relation::Ne => sum != *value,
                }
            }
        }
    }

    /// The same condition, with each slot called something else.
    pub fn rename<To, E>(&self, to: &impl Fn(&Slot) -> Result<To, E>) -> Result<Formula<To>, E> {
        let each = |parts: &[Self]| parts.iter().map(|it| it.rename(to)).collect::<Result<_, _>>();
        Ok(match self {
            Self::All(parts) => Formula::All(each(parts)?),
            Self::Any(parts) => Formula::Any(each(parts)?),
            Self::Compare { sum, op, value } => {
                let sum = sum.iter().map(|(slot, weight)| Ok((to(slot)?, weight.clone())));
                let sum = sum.collect::<Result<_, _>>()?;
                Formula::Compare { sum, op: *op, value: value.clone() }
            }
        })
    }
}
