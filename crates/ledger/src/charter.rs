//! The entry that starts a ledger, or moves it to another model or other owners.

use multiagent_contract::{Clause, Party, Terms};
use multiagent_evidence::{Digits, Document, Model, Pairs, document::Rate};
use serde::{Deserialize, Serialize};

use crate::{Hash, Objection, key_from_text};

/// A model and its owners, as they are recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Charter {
    /// See [`crate::FORMAT`].
    pub schema_version: u64,
    /// Any text that no other ledger has. The first charter's hash is the ledger's identity.
    pub salt: String,
    /// The seed of the draws from here on.
    pub seed: Digits<u128>,
    /// The public key of each account that has an owner.
    pub owners: Pairs,
    /// The signatures of the owners whose consent a move needs.
    pub signatures: Pairs,
    /// The model.
    pub model: Document,
}

/// A charter, ready to be run.
#[derive(Debug)]
pub struct Epoch {
    /// The entry that it is.
    pub sequence: u64,
    /// The model.
    pub model: Model,
    /// What the contract needs of it.
    pub terms: Terms,
}

impl Epoch {
    pub(crate) fn new(charter: &Charter, sequence: u64, ledger: Hash) -> Result<Self, Objection> {
        let model = Model::new(charter.model.clone())?;
        let owners = charter.owners.0.iter().map(|(account, key)| {
            Ok((
                model.names().account(account)?,
                key_from_text(key).ok_or_else(|| Objection::Key(account.clone()))?,
            ))
        });
        let terms = Terms {
            rules: model.rules().clone(),
            ledger: ledger.to_string(),
            version: model.version().to_owned(),
            accounts: model
                .document()
                .accounts
                .iter()
                .map(|account| account.name.clone())
                .collect(),
            clauses: model
                .document()
                .rates
                .each()
                .map(|rate| clause(&model, &rate))
                .collect::<Result<_, _>>()?,
            owners: owners.collect::<Result<_, Objection>>()?,
        };
        Ok(Self { sequence, model, terms })
    }
}

fn clause(model: &Model, rate: &Rate) -> Result<Clause, Objection> {
    let party = |name: &String| match rate.roles.iter().position(|role| role.name == *name) {
        Some(at) => Ok(Party::Role(at)),
        None => model.names().account(name).map(Party::Account),
    };
    Ok(Clause {
        name: rate.name.clone(),
        offers: rate.offers.iter().map(party).collect::<Result<_, _>>()?,
        mover: rate.by.as_ref().map(party).transpose()?,
    })
}
