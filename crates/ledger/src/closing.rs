//! What is closed once any account has an owner, unless the charter opens it by name.

use std::collections::BTreeSet;

use multiagent_contract::{Terms, Timekeeper};
use multiagent_kernel::AccountId;
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{Objection, minting::mints};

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
    /// The account whose owner signs each order that lets time pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timekeeper: Option<String>,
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
        terms.timekeeper = self.timekeeper_of(model, terms)?;
        if terms.owners.is_empty() {
            return Ok(());
        }
        let accounts = (0..terms.accounts.len()).map(AccountId::new);
        terms.closed = accounts
            .filter(|it| !terms.owners.contains_key(it))
            .filter(|&it| !self.accounts.contains(model.account_name(it)))
            .collect();
        for (id, clause) in model.rules().rate_ids().zip(&mut terms.clauses) {
            let rate = &model.rules().rates()[id.index()];
            // The timekeeper answers for waiting, and no order fires a rate of the clock's.
            if rate.waits() || rate.period().is_some() {
                continue;
            }
            let is_free = clause.parties(rate).next().is_none();
            clause.is_closed = !self.rates.contains(&clause.name) && (is_free || mints(model, id));
        }
        Ok(())
    }

    fn timekeeper_of(&self, model: &Model, terms: &Terms) -> Result<Timekeeper, Objection> {
        let wait = model.rules().time().map(|clock| &model.rate(clock.wait).name);
        let Some(name) = &self.timekeeper else {
            let is_open = wait.is_some_and(|wait| self.rates.contains(wait));
            return Ok(if is_open { Timekeeper::Anyone } else { Timekeeper::Nobody });
        };
        let account = model.names().account(name)?;
        if wait.is_none() {
            Err(Objection::NoTime)
        } else if terms.owners.contains_key(&account) {
            Ok(Timekeeper::Owner(account))
        } else {
            Err(Objection::UnownedTimekeeper(name.clone()))
        }
    }
}
