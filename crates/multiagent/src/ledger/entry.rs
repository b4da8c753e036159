//! One entry of a ledger.

use std::fmt;

use multiagent_kernel::{AccountId, Integer};
use multiagent_ledger::{self as inner, Line};
use serde::{Serialize, Serializer};

use crate::{Amount, Good, Step};

/// An exchange with its receipt, or a model with its owners. It is durable.
///
/// Its JSON has `sequence` and `hash`, and then `order`, `cost`, `changes` and any `outcome` with
/// its `proof` and any goods that it has `sent`, or else `charter`.
#[derive(Clone)]
pub struct Entry {
    pub(super) entry: inner::Entry,
    pub(super) is_retry: bool,
}

impl Entry {
    /// Its number. The first, which is the model, is 0.
    pub fn sequence(&self) -> u64 {
        self.entry.sequence
    }

    /// The hash of it and of all before it. Whoever keeps it can [show](super::verify) that none
    /// of them was changed or cut off.
    pub fn hash(&self) -> String {
        self.entry.hash.to_string()
    }

    /// Whether it is the answer to a retry, which has done nothing.
    pub fn is_retry(&self) -> bool {
        self.is_retry
    }

    /// The version of the model from this entry on.
    pub fn version(&self) -> &str {
        self.entry.epoch.model.version()
    }

    /// Its step, unless it is a model.
    pub fn step(&self) -> Option<Step> {
        let step = multiagent_claims::NamedStep::of(
            &self.entry.epoch.model,
            &self.entry.posting()?.order.step,
        );
        serde_json::to_value(step).and_then(serde_json::from_value).ok()
    }

    /// Which outcome was drawn, from 1, if it was a draw.
    pub fn outcome(&self) -> Option<usize> {
        self.entry.posting()?.receipt.outcome.map(|at| at + 1)
    }

    /// Each balance that it has changed: by how much, and what that left.
    pub fn changes(&self) -> impl Iterator<Item = (Good, Amount)> {
        let model = &self.entry.epoch.model;
        self.entry.posting().into_iter().flat_map(|it| &it.receipt.movements).filter_map(|it| {
            let (account, asset) =
                (model.account_name(model.rules().slot(it.slot).account), model.asset_of(it.slot)?);
            let change = Integer::from(it.after.clone()) - &it.before;
            Some((Good::named(account, asset, change), Amount::of(it.after.clone())))
        })
    }

    /// The milliseconds that it has let pass.
    pub fn elapsed(&self) -> Amount {
        let time = self.entry.epoch.model.rules().time().map(|clock| clock.time);
        let mut movements = self.entry.posting().into_iter().flat_map(|it| &it.receipt.movements);
        let moved = movements.find(|it| Some(it.slot) == time);
        moved
            .map(|it| Amount::of(it.after.clone()) - Amount::of(it.before.clone()))
            .unwrap_or_default()
    }

    /// The goods that it has sent and that were still on their way, each with the milliseconds until
    /// they arrive.
    pub fn sent(&self) -> impl Iterator<Item = (Good, Amount)> {
        let model = &self.entry.epoch.model;
        self.entry.posting().into_iter().flat_map(|it| &it.receipt.sent).filter_map(|it| {
            let (account, asset) =
                (model.account_name(model.rules().slot(it.slot).account), model.asset_of(it.slot)?);
            Some((
                Good::named(account, asset, it.amount.clone().into()),
                Amount::of(it.after.clone()),
            ))
        })
    }

    pub(super) fn concerns(&self, account: AccountId) -> bool {
        let rules = self.entry.epoch.model.rules();
        self.entry.posting().is_some_and(|it| {
            it.order.consents.contains_key(&account)
                || it.receipt.movements.iter().any(|it| rules.slot(it.slot).account == account)
                || it.receipt.sent.iter().any(|it| rules.slot(it.slot).account == account)
        })
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Line::of(&self.entry).serialize(serializer)
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        Line::of(&self.entry).fmt(formatter)
    }
}
