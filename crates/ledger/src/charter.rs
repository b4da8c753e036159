//! The entry that starts a ledger, or moves it to another model or other owners.

use multiagent_contract::{Clause, Party, Terms, VerifyingKey};
use multiagent_evidence::{Digits, Document, Pairs, document::Rate};
use multiagent_model::Model;
use serde::{Deserialize, Serialize};

use crate::{FIRST_FORMAT, Hash, Objection, Openings, key_from_text};

/// A model and its owners, as they are recorded.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Charter {
    /// See [`crate::FORMAT`].
    pub schema_version: u64,
    /// Any text that no other ledger has. The first charter's hash is the ledger's identity.
    pub salt: String,
    /// The seed of the draws from here on, in the first format only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Digits<u128>>,
    /// The public key that checks the draws from here on, if the model has chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draw_key: Option<String>,
    /// The public key of each account that has an owner.
    pub owners: Pairs,
    /// What is not closed.
    #[serde(default, skip_serializing_if = "Openings::is_empty")]
    pub open: Openings,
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
    /// The format of its charter.
    pub format: u64,
    /// What its charter opens.
    pub open: Openings,
    /// What checks its draws.
    pub draw_key: Option<VerifyingKey>,
    /// The seed of all its draws, in the first format.
    pub(crate) public_seed: Option<u128>,
}

impl Epoch {
    pub(crate) fn new(charter: &Charter, sequence: u64, ledger: Hash) -> Result<Self, Objection> {
        let model = Model::new(charter.model.clone())?;
        charter.check_fields(&model)?;
        let draw_key =
            charter.draw_key.as_deref().map(|key| key_from_text(key).ok_or(Objection::Draws));
        let owners = charter.owners.0.iter().map(|(account, key)| {
            Ok((
                model.names().account(account)?,
                key_from_text(key).ok_or_else(|| Objection::Key(account.clone()))?,
            ))
        });
        let mut terms = Terms {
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
                .iter()
                .map(|rate| clause(&model, rate))
                .collect::<Result<_, _>>()?,
            owners: owners.collect::<Result<_, Objection>>()?,
            closed: Default::default(),
            timekeeper: Default::default(),
        };
        if charter.schema_version != FIRST_FORMAT {
            charter.open.close_the_rest(&model, &mut terms)?;
        }
        Ok(Self {
            sequence,
            model,
            terms,
            format: charter.schema_version,
            open: charter.open.clone(),
            draw_key: draw_key.transpose()?,
            public_seed: charter.seed.as_ref().map(|seed| seed.0),
        })
    }
}

impl Charter {
    /// Requires the fields of its own format, and none of the other's.
    fn check_fields(&self, model: &Model) -> Result<(), Objection> {
        let is_first = self.schema_version == FIRST_FORMAT;
        let needs_key = !is_first && model.has_chance();
        if is_first && (!self.open.is_empty() || self.draw_key.is_some()) {
            Err(Objection::FirstFormat)
        } else if is_first && !self.owners.is_empty() && model.rules().time().is_some() {
            // Nothing would keep anyone from moving the owners' clock.
            Err(Objection::FirstFormat)
        } else if self.seed.is_some() != is_first || self.draw_key.is_some() != needs_key {
            Err(Objection::Draws)
        } else {
            Ok(())
        }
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
        is_closed: false,
    })
}
