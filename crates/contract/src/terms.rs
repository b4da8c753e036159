//! What stays the same from one step to the next.

use alloc::{
    collections::{BTreeMap, BTreeSet},
    string::String,
    sync::Arc,
    vec::Vec,
};

use multiagent_kernel::{AccountId, Holder, Part, Rate, Rules, Step};

use crate::{Denial, VerifyingKey};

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
    /// Whether no order may fire it.
    pub is_closed: bool,
}

impl Clause {
    /// Those who must agree to a firing of its rate: each that it may take from, keeps from or
    /// sets a balance of with no standing offer, and the player whose move it is.
    pub fn parties(&self, rate: &Rate) -> impl Iterator<Item = Party> {
        let mut positions = 0..;
        let givers = rate.roles.iter().enumerate().filter_map(move |(at, role)| {
            let party = match role.holder {
                Holder::Fixed(account) => Party::Account(account),
                Holder::OneOf(_) => Party::Role(positions.next()?),
            };
            let asks = |(part, _): &(Part, _)| matches!(part, Part::Consume((of, _)) | Part::Keep((of, _)) | Part::Set((of, _)) if *of == at);
            let gives = role.consume.iter().chain(role.keep.iter()).next().is_some() || rate.formulas.iter().any(asks);
            (gives && !self.offers.contains(&party)).then_some(party)
        });
        givers.chain(self.mover)
    }
}

/// Who may let time pass. That brings goods and fires rates in every account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timekeeper {
    /// Nobody may.
    #[default]
    Nobody,
    /// The owner of this account must sign each order that does.
    Owner(AccountId),
    /// Any order may.
    Anyone,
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
    /// The accounts that agree to nothing. One that is not here and has no owner agrees to anything.
    pub closed: BTreeSet<AccountId>,
    /// Who may let time pass, once any account has an owner.
    pub timekeeper: Timekeeper,
}

impl Terms {
    /// The [parties](Clause::parties) to a step whose owners must sign it, with the timekeeper if it
    /// may let time pass, unless it needs something that is closed. Nothing is closed where no account has an owner.
    pub fn signers(&self, step: &Step) -> Result<BTreeSet<AccountId>, Denial> {
        let mut signers = BTreeSet::new();
        if self.owners.is_empty() {
            return Ok(signers);
        }
        for (exchange, _) in Step::totals(core::slice::from_ref(step)) {
            let at = exchange.rate.index();
            let Some((rate, clause)) = self.rules.rates().get(at).zip(self.clauses.get(at)) else {
                continue;
            };
            if clause.is_closed {
                return Err(Denial::ClosedRate(exchange.rate));
            }
            let keeper = match self.timekeeper {
                _ if !self.rules.moves_clock(exchange.rate) => None,
                Timekeeper::Nobody => return Err(Denial::ClosedClock(exchange.rate)),
                Timekeeper::Owner(account) => Some(account),
                Timekeeper::Anyone => None,
            };
            let accounts = clause.parties(rate).filter_map(|party| match party {
                Party::Account(account) => Some(account),
                Party::Role(at) => exchange.accounts.get(at).copied(),
            });
            for account in accounts.chain(keeper) {
                if self.closed.contains(&account) {
                    return Err(Denial::ClosedAccount(account));
                } else if self.owners.contains_key(&account) {
                    signers.insert(account);
                }
            }
        }
        Ok(signers)
    }
}
