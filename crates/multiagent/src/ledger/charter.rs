//! What a ledger starts with, or moves to.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_contract::SigningKey;
use multiagent_evidence::{Digits, Pairs};
use multiagent_ledger::{self as inner, Books, Draft, Epoch, FIRST_FORMAT, Objection, Openings};
use multiagent_model::Kind;

use super::{
    PublicKey, SecretKey, admission,
    problem::{LedgerProblem, random},
};
use crate::{Error, Limits, Model, Name, error::Misuse, name::text};

/// A model, the owners of its accounts, and what is open.
///
/// Once any account has an owner, the model is audited, and these are closed unless they are opened
/// by name: [accounts with no owner](Self::open_account), [rates that mint](Self::open_rate),
/// [the clock](Self::timekeeper), and [moves](Self::migrator) that not every owner has signed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Charter {
    model: Model,
    owners: BTreeMap<String, PublicKey>,
    open: Openings,
    /// What the audit may use, unless there is to be none.
    audit: Option<Limits>,
    wants_secret: bool,
}

impl Charter {
    /// No account has an owner, so anyone may send any order.
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            owners: BTreeMap::new(),
            open: Openings::default(),
            audit: Some(Limits::new()),
            wants_secret: false,
        }
    }

    /// The terms of an epoch for another model, without any opening that the model has no use for.
    pub(super) fn after(epoch: &Epoch, model: &Model) -> Self {
        let (names, mut open) = (model.checked().names(), epoch.open.clone());
        open.accounts.retain(|name| names.account(name).is_ok());
        open.rates.retain(|name| names.rate(name).is_ok());
        open.timekeeper.take_if(|_| model.time_slot().is_none());
        let owners = (epoch.terms.owners.iter())
            .map(|(&account, &key)| (epoch.model.account_name(account).to_owned(), PublicKey(key)));
        Self { owners: owners.collect(), open, ..Self::new(model) }
    }

    /// Gives an account an owner, in place of any owner or opening that it has here.
    pub fn owner(mut self, account: impl Name, key: PublicKey) -> Self {
        let account = text(account);
        self.open.accounts.remove(&account);
        self.owners.insert(account, key);
        self
    }

    /// Takes an account's owner away. It is then no migrator or timekeeper either.
    pub fn disown(mut self, account: impl Name) -> Self {
        let account = text(account);
        self.owners.remove(&account);
        self.open.migrator.take_if(|migrator| *migrator == account);
        self.open.timekeeper.take_if(|timekeeper| *timekeeper == account);
        self
    }

    /// Lets anyone spend from an account that has no owner. `user` stands for every `user(…)`.
    pub fn open_account(mut self, account: impl Name) -> Self {
        let declared = self.model.checked().document().accounts.iter().map(|it| &it.name);
        self.open.accounts.extend(members(text(account), declared));
        self
    }

    /// Lets orders fire a rate that mints, or that needs nobody's signature. They still need any
    /// signature that it asks for. `wage` stands for every `wage(…)`.
    pub fn open_rate(mut self, rate: impl Name) -> Self {
        self.open.rates.extend(members(text(rate), &self.rate_names()));
        self
    }

    /// Takes back the opening of an account or a rate, or of all in a family.
    pub fn close(mut self, name: impl Name) -> Result<Self, Error> {
        let (name, before) = (text(name), self.open.clone());
        self.open.accounts.retain(|it| !is_member(it, &name));
        self.open.rates.retain(|it| !is_member(it, &name));
        if self.open == before { Err(Error::of(LedgerProblem::NotOpen(name))) } else { Ok(self) }
    }

    /// Lets the owner of this account sign the next move in place of all the owners. Those whose key
    /// or standing offers a move changes must still sign it.
    pub fn migrator(mut self, account: impl Name) -> Self {
        self.open.migrator = Some(text(account));
        self
    }

    /// Lets the next move need every owner again.
    pub fn no_migrator(mut self) -> Self {
        self.open.migrator = None;
        self
    }

    /// Lets time pass in an order that the owner of this account has signed, and in no other.
    pub fn timekeeper(mut self, account: impl Name) -> Self {
        self.open.timekeeper = Some(text(account));
        self
    }

    /// Lets nobody move the clock, or anyone if `wait` is [opened](Self::open_rate).
    pub fn no_timekeeper(mut self) -> Self {
        self.open.timekeeper = None;
        self
    }

    /// Gives the draws a new secret, in place of one that is lost or may have been seen.
    pub fn new_secret(self) -> Self {
        Self { wants_secret: true, ..self }
    }

    /// What the audit may use.
    pub fn audit_limits(self, limits: Limits) -> Self {
        Self { audit: Some(limits), ..self }
    }

    /// Takes the model with no audit, and so with any loop that it has.
    pub fn no_audit(self) -> Self {
        Self { audit: None, ..self }
    }

    fn rate_names(&self) -> Vec<String> {
        self.model.checked().document().rates.iter().map(|rate| rate.name.clone()).collect()
    }

    /// Its entry in a format, as the first or after some books, and the secret if that is a new one.
    pub(super) fn draft(
        &self,
        format: u64,
        before: Option<&Books>,
        keys: &[SecretKey],
        blame: impl Fn(Objection) -> Error,
    ) -> Result<(Draft, Option<SigningKey>), Error> {
        self.check_names()?;
        let (is_first_format, old) = (format == FIRST_FORMAT, before.map(|books| &*books.epoch));
        let has_secret = !is_first_format && self.model.checked().has_chance();
        if self.wants_secret && !has_secret {
            return Err(blame(if is_first_format {
                Objection::FirstFormat
            } else {
                Objection::NoChance
            }));
        }
        let kept = old.and_then(|it| it.draw_key).filter(|_| has_secret && !self.wants_secret);
        let secret = (has_secret && kept.is_none()).then(SecretKey::generate).transpose()?;
        let draw_key = kept.map(PublicKey).or(secret.as_ref().map(SecretKey::public));
        let owners = self.owners.iter().map(|(account, key)| (account.clone(), key.to_string()));
        let charter = inner::Charter {
            schema_version: format,
            salt: hex::encode(random::<16>()?),
            seed: is_first_format.then(random).transpose()?.map(u128::from_le_bytes).map(Digits),
            draw_key: draw_key.map(|key| key.to_string()),
            owners: Pairs(owners.collect()),
            open: self.open.clone(),
            signatures: Pairs::default(),
            model: self.model.checked().document().clone(),
        };
        let keys: Vec<_> = keys.iter().map(|key| &key.0).collect();
        let draft = match before {
            Some(books) => Draft::next(books, charter, &keys),
            None => Draft::first(charter),
        };
        let draft = draft.map_err(blame)?;
        if let Some(limits) = &self.audit {
            admission::check(&self.model, old, &draft.books, limits)?;
        }
        Ok((draft, secret.map(|it| it.0)))
    }

    /// The ledger would refuse an unknown name too, but with no word of the nearest.
    fn check_names(&self) -> Result<(), Error> {
        let (names, document) = (self.model.checked().names(), self.model.checked().document());
        let officers = self.open.migrator.iter().chain(&self.open.timekeeper);
        let mut accounts = self.owners.keys().chain(&self.open.accounts).chain(officers);
        if let Some(name) = accounts.find(|name| names.account(name).is_err()) {
            let declared = document.accounts.iter().map(|it| &it.name);
            Err(Error::of(Misuse::unknown(Kind::Account, name, declared)))
        } else if let Some(name) = self.open.rates.iter().find(|name| names.rate(name).is_err()) {
            Err(Error::of(Misuse::unknown(Kind::Rate, name, &self.rate_names())))
        } else {
            Ok(())
        }
    }
}

fn is_member(name: &str, family: &str) -> bool {
    name.strip_prefix(family).is_some_and(|rest| rest.is_empty() || rest.starts_with('('))
}

/// What a name stands for: itself if it is declared or unknown, and else the members of its family.
fn members<'a>(name: String, declared: impl IntoIterator<Item = &'a String>) -> BTreeSet<String> {
    let members: BTreeSet<_> =
        declared.into_iter().filter(|it| is_member(it, &name)).cloned().collect();
    if members.is_empty() || members.contains(&name) { [name].into() } else { members }
}
