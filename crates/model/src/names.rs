//! From names to the kernel's ids.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use multiagent_evidence::{
    Document,
    document::{Rate, TIME},
};
use multiagent_kernel::{AccountId, AssetId, InvariantId, RateId, limits};

use crate::{Cause, Fault, Kind, Place};

/// The position of each declaration of one kind.
#[derive(Debug)]
struct Index {
    kind: Kind,
    positions: HashMap<Box<str>, usize, RandomState>,
}

impl Index {
    fn new<'a>(
        kind: Kind,
        place: fn(usize) -> Place,
        names: impl ExactSizeIterator<Item = &'a String>,
    ) -> Result<Self, Fault> {
        let mut positions = HashMap::with_capacity_and_hasher(names.len(), RandomState::default());
        for (at, name) in names.enumerate() {
            check_name(kind, name).map_err(|cause| cause.at(place(at)))?;
            if positions.insert(name.as_str().into(), at).is_some() {
                return Err(Cause::Duplicate { kind, name: name.to_owned() }.at(place(at)));
            }
        }
        Ok(Self { kind, positions })
    }

    fn find(&self, name: &str) -> Result<usize, Cause> {
        let found = self.positions.get(name).copied();
        found.ok_or_else(|| Cause::Unknown { kind: self.kind, name: name.to_owned() })
    }
}

pub(crate) fn check_name(kind: Kind, name: &str) -> Result<(), Cause> {
    let fits = (1..=limits::NAME_BYTES).contains(&name.len());
    if fits && !name.contains(char::is_control) { Ok(()) } else { Err(Cause::BadName(kind)) }
}

/// The id of every declared name. An id is the position of its declaration in the document.
#[derive(Debug)]
pub struct Names {
    assets: Index,
    accounts: Index,
    rates: Index,
    invariants: Index,
    has_time: bool,
}

impl Names {
    pub(crate) fn new(document: &Document) -> Result<Self, Fault> {
        let Document { assets, accounts, rates, invariants, policies, assumptions, .. } = document;
        let invariants = invariants.iter().map(|it| &it.name);
        Index::new(Kind::Assumption, Place::Assumption, assumptions.iter().map(|it| &it.id))?;
        Index::new(Kind::Policy, Place::Policy, policies.iter().map(|it| &it.name))?;
        Ok(Self {
            assets: Index::new(Kind::Asset, Place::Asset, assets.iter().map(|it| &it.name))?,
            accounts: Index::new(
                Kind::Account,
                Place::Account,
                accounts.iter().map(|it| &it.name),
            )?,
            rates: Index::new(Kind::Rate, Place::Rate, rates.iter().map(|it| &it.name))?,
            invariants: Index::new(Kind::Invariant, Place::Invariant, invariants)?,
            has_time: rates.iter().any(Rate::waits),
        })
    }

    /// The asset of this name.
    pub fn asset(&self, name: &str) -> Result<AssetId, Cause> {
        self.assets.find(name).map(AssetId::new)
    }

    /// The same, or the time, which a goal, a cost, an end or a condition may read and no rate may.
    pub fn asset_or_time(&self, name: &str) -> Result<AssetId, Cause> {
        let time = AssetId::new(self.assets.positions.len());
        self.asset(name)
            .or_else(|unknown| (self.has_time && name == TIME).then_some(time).ok_or(unknown))
    }

    /// The account of this name.
    pub fn account(&self, name: &str) -> Result<AccountId, Cause> {
        self.accounts.find(name).map(AccountId::new)
    }

    /// The rate of this full name.
    pub fn rate(&self, name: &str) -> Result<RateId, Cause> {
        self.rates.find(name).map(RateId::new)
    }

    /// The invariant of this name.
    pub fn invariant(&self, name: &str) -> Result<InvariantId, Cause> {
        self.invariants.find(name).map(InvariantId::new)
    }
}
