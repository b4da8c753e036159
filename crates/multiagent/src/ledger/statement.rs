//! Where a ledger stands.

use std::{collections::BTreeMap, fmt};

use multiagent_contract::Timekeeper;
use multiagent_ledger::{Books, Hash};
use serde::{Serialize, Serializer};

use super::{Charter, PublicKey};
use crate::{Amount, Due, Economy, Good, Model, jobs::Head};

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

    /// A copy of the balances, under the model that was in force. Playing it changes no ledger,
    /// and from format 2 on its draws are not the ledger's.
    pub fn economy(&self) -> Economy {
        Economy { model: self.model.clone(), state: self.books.state.economy().fork() }
    }

    /// Every balance.
    pub fn balances(&self) -> impl Iterator<Item = Good> {
        self.model.checked().rules().declared_slots().map(|slot| {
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

    /// The format of the ledger. In format 1, anyone who reads it can foresee its draws, and
    /// nothing is closed.
    pub fn format(&self) -> u64 {
        self.books.epoch.format
    }

    /// The public key that checks the draws, if they come from a secret.
    pub fn draw_key(&self) -> Option<PublicKey> {
        self.books.epoch.draw_key.map(PublicKey)
    }

    /// The accounts that no order may spend from, but by a standing offer.
    pub fn closed_accounts(&self) -> impl Iterator<Item = &str> {
        self.books.epoch.terms.closed.iter().map(|&it| self.model.checked().account_name(it))
    }

    /// The rates that no order may fire.
    pub fn closed_rates(&self) -> impl Iterator<Item = &str> {
        let terms = &self.books.epoch.terms;
        let is_stopped = !terms.owners.is_empty() && terms.timekeeper == Timekeeper::Nobody;
        let clauses = terms.rules.rate_ids().zip(&terms.clauses);
        let closed = clauses
            .filter(move |(id, it)| it.is_closed || is_stopped && terms.rules.moves_clock(*id));
        closed.map(|(_, it)| it.name.as_str())
    }

    /// The accounts that were opened by name.
    pub fn open_accounts(&self) -> impl Iterator<Item = &str> {
        self.books.epoch.open.accounts.iter().map(String::as_str)
    }

    /// The rates that were opened by name.
    pub fn open_rates(&self) -> impl Iterator<Item = &str> {
        self.books.epoch.open.rates.iter().map(String::as_str)
    }

    /// The account whose owner signs a move in place of all the owners.
    pub fn migrator(&self) -> Option<&str> {
        self.books.epoch.open.migrator.as_deref()
    }

    /// The account whose owner signs each order that lets time pass.
    pub fn timekeeper(&self) -> Option<&str> {
        self.books.epoch.open.timekeeper.as_deref()
    }

    /// The same owners and openings for a model, to [move](super::Ledger::migrate) to.
    pub fn charter(&self, model: &Model) -> Charter {
        Charter::after(&self.books.epoch, model)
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
        struct Names<'a> {
            accounts: Vec<&'a str>,
            rates: Vec<&'a str>,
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
            format: u64,
            draw_key: Option<String>,
            closed: Names<'a>,
            open: Names<'a>,
            migrator: Option<&'a str>,
            timekeeper: Option<&'a str>,
            time: Option<Amount>,
            due: Vec<Due>,
        }
        let (model, state) = (self.model.checked(), self.books.state.economy());
        let balance = |slot| (model.slot_name(slot), Amount::of(state.balance(slot).clone()));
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
            balances: model.rules().declared_slots().map(balance).collect(),
            owners: self.owners().map(owner).collect(),
            format: self.format(),
            draw_key: self.draw_key().map(|key| key.to_string()),
            closed: Names {
                accounts: self.closed_accounts().collect(),
                rates: self.closed_rates().collect(),
            },
            open: Names {
                accounts: self.open_accounts().collect(),
                rates: self.open_rates().collect(),
            },
            migrator: self.migrator(),
            timekeeper: self.timekeeper(),
            time: self.economy().time(),
            due: self.economy().due(),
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
