//! What is closed once any account has an owner, unless the charter opens it by name.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_contract::Terms;
use multiagent_kernel::{AccountId, AssetId, Basket, Integer, Quantity, Rate, RateId};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::Objection;

/// What a charter opens.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Openings {
    /// The accounts with no owner that anyone may spend from.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub accounts: BTreeSet<String>,
    /// The rates that may be fired though they mint, or need nobody's consent.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rates: BTreeSet<String>,
    /// The account whose owner signs a move in place of all the owners.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub migrator: Option<String>,
}

impl Openings {
    /// Whether it opens nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Closes all that it does not name.
    pub(crate) fn close_the_rest(&self, model: &Model, terms: &mut Terms) -> Result<(), Objection> {
        let names = model.names();
        for name in &self.accounts {
            if terms.owners.contains_key(&names.account(name)?) {
                return Err(Objection::OwnedAndOpen(name.clone()));
            }
        }
        for name in &self.rates {
            names.rate(name)?;
        }
        if let Some(name) = &self.migrator
            && !terms.owners.contains_key(&names.account(name)?)
        {
            return Err(Objection::UnownedMigrator(name.clone()));
        }
        if terms.owners.is_empty() {
            return Ok(());
        }
        let accounts = (0..terms.accounts.len()).map(AccountId::new);
        terms.closed = accounts
            .filter(|it| !terms.owners.contains_key(it))
            .filter(|&it| !self.accounts.contains(model.account_name(it)))
            .collect();
        for (id, clause) in model.rules().rate_ids().zip(&mut terms.clauses) {
            let is_free = clause.parties(&model.rules().rates()[id.index()]).next().is_none();
            clause.is_closed = !self.rates.contains(&clause.name) && (is_free || mints(model, id));
        }
        Ok(())
    }
}

/// A rate mints if it says so, or if it adds to the total of an asset and either uses up none or is
/// intended income. Any other rate only converts, and the audit shows whether that can pay.
fn mints(model: &Model, id: RateId) -> bool {
    let rate = &model.rules().rates()[id.index()];
    let changes = average_changes(rate);
    let makes = changes.values().any(|change| *change > Integer::ZERO);
    let uses_up = changes.values().any(|change| *change < Integer::ZERO);
    !rate.mints.is_empty() || makes && (!uses_up || model.rate(id).intended)
}

/// What a firing adds to each asset over all accounts, on average, times the weight of each draw.
fn average_changes(rate: &Rate) -> BTreeMap<AssetId, Integer> {
    let mut changes = BTreeMap::<_, Integer>::new();
    let mut add = |basket: &Basket, weight: Integer| {
        for (asset, amount) in basket.iter() {
            *changes.entry(asset).or_default() += &weight * amount;
        }
    };
    let weights: Quantity = rate.draws().map(|draw| rate.weight_of(draw)).product();
    let always = Integer::from(weights);
    for role in &rate.roles {
        add(&role.produce, always.clone());
        add(&role.consume, -&always);
    }
    for draw in rate.draws() {
        let scale = &always / rate.weight_of(draw.clone());
        for outcome in &rate.outcomes[draw] {
            outcome.produce.iter().for_each(|prize| add(prize, &scale * &outcome.weight));
        }
    }
    changes
}
