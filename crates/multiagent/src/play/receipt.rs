//! What an exchange did.

use std::collections::BTreeMap;

use multiagent_kernel as kernel;
use serde::{Deserialize, Serialize};

use crate::{Amount, Due, Exchange, Model, Name};

/// The whole effect of an exchange. Each of its units also takes one turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    exchange: Exchange,
    changes: Vec<Change>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    minted: BTreeMap<String, Amount>,
    #[serde(default, skip_serializing_if = "is_zero")]
    elapsed: Amount,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    fired: Vec<Receipt>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    begun: Vec<Due>,
}

fn is_zero(amount: &Amount) -> bool {
    amount.0.is_zero()
}

impl Receipt {
    pub(super) fn of(model: &Model, receipt: kernel::Receipt) -> Self {
        let time =
            model.time_slot().and_then(|time| receipt.changes.iter().find(|it| it.slot == time));
        let elapsed = time.map(|it| &it.after - &it.before).unwrap_or_default();
        let begun = Due::begun(model, &receipt.changes, &elapsed);
        let changes =
            receipt.changes.into_iter().filter(|it| model.checked().rules().is_declared(it.slot));
        let mut changes: Vec<_> = changes.map(|change| Change::of(model, change)).collect();
        // Two models of one version may declare their slots in different orders.
        changes.sort_unstable_by(|a, b| (&a.account, &a.asset).cmp(&(&b.account, &b.asset)));
        let invariants = &model.checked().document().invariants;
        let minted = (receipt.minted.into_iter())
            .map(|(id, change)| (invariants[id.index()].name.clone(), Amount(change)));
        Self {
            exchange: Exchange::of(model, &receipt.exchange),
            changes,
            minted: minted.collect(),
            elapsed: Amount::of(elapsed),
            fired: receipt.due.into_iter().map(|firing| Self::of(model, firing)).collect(),
            begun,
        }
    }

    /// What was proposed.
    pub fn exchange(&self) -> &Exchange {
        &self.exchange
    }

    /// One entry for each slot that was read or changed, in the order of their names. They
    /// include what the clock did, and goods only once those have arrived.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How much of an invariant was minted, or burned where it is negative. It is `None` where
    /// the exchange left it alone.
    pub fn minted(&self, invariant: impl Name) -> Option<&Amount> {
        self.minted.get(&*invariant.name())
    }

    /// The milliseconds that passed.
    pub fn elapsed(&self) -> &Amount {
        &self.elapsed
    }

    /// The receipt of each rate that the clock fired in that time, in order.
    pub fn fired(&self) -> &[Receipt] {
        &self.fired
    }

    /// What it has begun and not finished: the goods that are now on their way, and the end of its
    /// worker's work.
    pub fn begun(&self) -> &[Due] {
        &self.begun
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
