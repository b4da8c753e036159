//! What a ledger starts with, or moves to.

use std::collections::BTreeMap;

use multiagent_evidence::{Digits, Pairs};
use multiagent_ledger as inner;

use super::{PublicKey, problem::random};
use crate::{Error, Model, Name, name::text};

/// A model, and the owners of its accounts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Charter {
    model: Model,
    owners: BTreeMap<String, PublicKey>,
    seed: Option<u128>,
}

impl Charter {
    /// No account has an owner, and the seed is random.
    pub fn new(model: &Model) -> Self {
        Self { model: model.clone(), owners: BTreeMap::new(), seed: None }
    }

    /// Gives an account an owner, in place of any that it has here.
    pub fn owner(mut self, account: impl Name, key: PublicKey) -> Self {
        self.owners.insert(text(account), key);
        self
    }

    /// The seed of the draws. Whoever can read the ledger can read it, and so foresee them.
    pub fn seed(self, seed: u128) -> Self {
        Self { seed: Some(seed), ..self }
    }

    pub(super) fn lower(&self) -> Result<inner::Charter, Error> {
        Ok(inner::Charter {
            schema_version: inner::FORMAT,
            salt: hex::encode(random::<16>()?),
            seed: Digits(self.seed.map_or_else(|| random().map(u128::from_le_bytes), Ok)?),
            owners: Pairs(
                self.owners
                    .iter()
                    .map(|(account, key)| (account.clone(), key.to_string()))
                    .collect(),
            ),
            signatures: Pairs::default(),
            model: self.model.checked().document().clone(),
        })
    }
}
