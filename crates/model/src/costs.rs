//! Sums of slots: what a plan keeps low, and what a player wants to raise.

use std::collections::BTreeMap;

use multiagent_evidence::document::{TIME, TIME_DECIMALS};
use multiagent_kernel::{AccountId, AssetId, Integer, Rules, SlotId};

use crate::{
    Cause, Fault, Place,
    check::{Checker, each},
};

/// A sum of slots. A plan costs what it adds to the sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Each slot once, in order, with a weight above 0.
    pub weights: Vec<(SlotId, Integer)>,
    /// The decimal places of its major unit.
    pub decimals: u32,
}

/// The costs of a model, the most important first.
pub(crate) fn lower(checker: &Checker, rules: &Rules) -> Result<Vec<Cost>, Fault> {
    each(&checker.document.minimize, Place::Cost, |cost| {
        let terms = checker.weights(&cost.weights)?;
        if terms.is_empty() || terms.iter().any(|term| term.2 <= Integer::ZERO) {
            return Err(Cause::CostWeight);
        }
        sum(checker, terms, rules)
    })
}

/// A slot that does not exist holds nothing for good, and so is left out.
pub(crate) fn sum(
    checker: &Checker,
    terms: Vec<(AccountId, AssetId, Integer)>,
    rules: &Rules,
) -> Result<Cost, Cause> {
    let unit = |asset: AssetId| {
        let declared = checker.document.assets.get(asset.index());
        declared.map_or((TIME, TIME_DECIMALS), |asset| (&asset.name[..], asset.decimals))
    };
    let assets: Vec<_> = terms.iter().map(|it| unit(it.1)).collect();
    if let Some(other) = assets.iter().find(|other| other.1 != assets[0].1) {
        return Err(Cause::CostDecimals(assets[0].0.to_owned(), other.0.to_owned()));
    }
    let mut weights = BTreeMap::<_, Integer>::new();
    for (account, asset, weight) in terms {
        if let Some(slot) = rules.slot_of(account, asset) {
            *weights.entry(slot).or_default() += weight;
        }
    }
    let decimals = assets.first().map_or(0, |asset| asset.1);
    Ok(Cost { weights: weights.into_iter().collect(), decimals })
}
