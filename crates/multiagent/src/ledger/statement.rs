//! Where a ledger stands.

use std::{collections::BTreeMap, fmt};

use multiagent_kernel::SlotId;
use multiagent_ledger::{Books, Hash};
use serde::{Serialize, Serializer};

use super::PublicKey;
use crate::{Amount, Economy, Good, Model, jobs::Head};

/// A ledger after one of its entries.
#[derive(Clone)]
pub struct Statement {
    pub(super) books: Books,
    pub(super) model: Model,
}

impl Statement {
    /// The ledger's identity, which is the hash of its first entry.
    pub fn ledger(&self) -> String {
        self.books.ledger.to_string()
    }

    /// The number of that entry.
    pub fn sequence(&self) -> u64 {
        self.books.sequence
    }

    /// Its hash.
    pub fn head(&self) -> String {
        self.books.head.to_string()
    }

    /// How many of the entries up to it are exchanges.
    pub fn exchanges(&self) -> u64 {
        self.books.exchanges
    }

    /// A copy of the balances, under the model that was in force. Playing it changes no ledger.
    pub fn economy(&self) -> Economy {
        Economy { model: self.model.clone(), state: self.books.state.economy().fork() }
    }

    /// Every balance.
    pub fn balances(&self) -> impl Iterator<Item = Good> {
        self.slots().map(|slot| {
            Good::new(&self.model, slot, self.books.state.economy().balance(slot).clone())
        })
    }

    /// Each account that has an owner, with the owner's key and the nonce of its next order.
    pub fn owners(&self) -> impl Iterator<Item = (&str, PublicKey, u64)> {
        let owners = self.books.epoch.terms.owners.iter();
        owners.map(|(&it, key)| {
            (self.model.checked().account_name(it), PublicKey(*key), self.books.state.nonce(it))
        })
    }

    fn slots(&self) -> impl Iterator<Item = SlotId> {
        let rules = self.model.checked().rules();
        (0..rules.slots().len()).map(SlotId::new).filter(|&slot| rules.is_declared(slot))
    }
}

impl Serialize for Statement {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Owner {
            key: String,
            nonce: String,
        }
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Shown<'a> {
            #[serde(flatten)]
            opening: Head,
            ledger: String,
            sequence: u64,
            head: String,
            state_hash: String,
            exchanges: u64,
            turns_left: Option<Amount>,
            balances: BTreeMap<String, Amount>,
            owners: BTreeMap<&'a str, Owner>,
        }
        let balance = |slot| {
            (
                self.model.checked().slot_name(slot),
                Amount::of(self.books.state.economy().balance(slot).clone()),
            )
        };
        let owner = |(account, key, nonce): (_, PublicKey, u64)| {
            (account, Owner { key: key.to_string(), nonce: nonce.to_string() })
        };
        let shown = Shown {
            opening: Head::new(self.model.version(), None),
            ledger: self.ledger(),
            sequence: self.sequence(),
            head: self.head(),
            state_hash: Hash(self.books.state.hash()).to_string(),
            exchanges: self.exchanges(),
            turns_left: self.economy().turns_left(),
            balances: self.slots().map(balance).collect(),
            owners: self.owners().map(owner).collect(),
        };
        shown.serialize(serializer)
    }
}

impl fmt::Debug for Statement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Statement")
            .field("sequence", &self.sequence())
            .field("head", &self.head())
            .finish_non_exhaustive()
    }
}
