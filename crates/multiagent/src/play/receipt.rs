//! What an exchange did.

use std::collections::BTreeMap;

use multiagent_kernel as kernel;
use serde::{Deserialize, Serialize};

use crate::{Amount, Exchange, Model, Name};

/// The whole effect of an exchange. Each of its units also takes one turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    exchange: Exchange,
    changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    minted: BTreeMap<String, Amount>,
}

impl Receipt {
    pub(super) fn of(model: &Model, receipt: kernel::Receipt) -> Self {
        let changes =
            receipt.changes.into_iter().filter(|it| model.checked().rules().is_declared(it.slot));
        let mut changes: Vec<_> = changes.map(|change| Change::of(model, change)).collect();
        // Two models of one version may declare their slots in different orders.
        changes.sort_unstable_by(|a, b| (&a.account, &a.asset).cmp(&(&b.account, &b.asset)));
        let invariants = &model.checked().document().invariants;
        let minted = (receipt.minted.into_iter())
            .map(|(id, change)| (invariants[id.index()].name.clone(), Amount(change)));
        Self { exchange: Exchange::of(model, &receipt.exchange), changes, minted: minted.collect() }
    }

    /// What was proposed.
    pub fn exchange(&self) -> &Exchange {
        &self.exchange
    }

    /// One entry for each slot that was read or changed, in the order of their names.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How much of an invariant was minted, or burned where it is negative. It is `None` where
    /// the exchange left it alone.
    pub fn minted(&self, invariant: impl Name) -> Option<&Amount> {
        self.minted.get(&*invariant.name())
    }
}

/// What an exchange did to one slot, over all of its units.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    account: String,
    asset: String,
    consumed: Amount,
    produced: Amount,
    kept: Amount,
    before: Amount,
    after: Amount,
}

impl Change {
    fn of(model: &Model, change: kernel::Change) -> Self {
        let kernel::Change { slot, consumed, produced, kept, before, after } = change;
        let (account, asset) = model.names_of(slot);
        let [consumed, produced, kept, before, after] =
            [consumed, produced, kept, before, after].map(Amount::of);
        Self { account, asset, consumed, produced, kept, before, after }
    }

    /// Whose slot it is.
    pub fn account(&self) -> &str {
        &self.account
    }

    /// The asset in it.
    pub fn asset(&self) -> &str {
        &self.asset
    }

    /// What left it.
    pub fn consumed(&self) -> &Amount {
        &self.consumed
    }

    /// What entered it.
    pub fn produced(&self) -> &Amount {
        &self.produced
    }

    /// What it had to hold on top of what left it.
    pub fn kept(&self) -> &Amount {
        &self.kept
    }

    /// Its balance before.
    pub fn before(&self) -> &Amount {
        &self.before
    }

    /// Its balance after.
    pub fn after(&self) -> &Amount {
        &self.after
    }
}
