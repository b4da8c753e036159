//! What stays the same from one step to the next.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    sync::Arc,
    vec::Vec,
};

use multiagent_kernel::{AccountId, Holder, Rules, Step};

use crate::VerifyingKey;

/// One side of a rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    /// This account.
    Account(AccountId),
    /// The account that an exchange gives at this position.
    Role(usize),
}

/// What a ledger knows of a rate besides its amounts.
#[derive(Clone, Debug, Default)]
pub struct Clause {
    /// Its name, which is what is signed.
    pub name: String,
    /// Those for whom it is a standing offer.
    pub offers: Vec<Party>,
    /// The player whose move it is.
    pub mover: Option<Party>,
}

/// A model, as one ledger runs it.
#[derive(Debug)]
pub struct Terms {
    /// The rules.
    pub rules: Arc<Rules>,
    /// What no other ledger is called.
    pub ledger: String,
    /// The version of the model.
    pub version: String,
    /// The name of each account.
    pub accounts: Vec<String>,
    /// One for each rate.
    pub clauses: Vec<Clause>,
    /// The key of each account that has an owner.
    pub owners: BTreeMap<AccountId, VerifyingKey>,
}

impl Terms {
    /// The accounts whose owners must sign a step: those that it takes from or keeps from with no
    /// standing offer, and the player whose move it is.
    pub fn signers(&self, step: &Step) -> BTreeSet<AccountId> {
        let mut signers = BTreeSet::new();
        if self.owners.is_empty() {
            return signers;
        }
        for (exchange, _) in Step::totals(core::slice::from_ref(step)) {
            let at = exchange.rate.index();
            let Some((rate, clause)) = self.rules.rates().get(at).zip(self.clauses.get(at)) else {
                continue;
            };
            let mut positions = 0..;
            let givers = rate.roles.iter().filter_map(|role| {
                let party = match role.holder {
                    Holder::Fixed(account) => Party::Account(account),
                    Holder::OneOf(_) => Party::Role(positions.next()?),
                };
                let gives = role.consume.iter().chain(role.keep.iter()).next().is_some();
                (gives && !clause.offers.contains(&party)).then_some(party)
            });
            let accounts = givers.chain(clause.mover).filter_map(|party| match party {
                Party::Account(account) => Some(account),
                Party::Role(at) => exchange.accounts.get(at).copied(),
            });
            signers.extend(accounts.filter(|account| self.owners.contains_key(account)));
        }
        signers
    }
}
