//! The time that has passed, and what is due.

use multiagent_kernel::{self as kernel, AccountId, AssetId, Quantity, SlotId};
use serde::{Deserialize, Serialize};

use crate::{Amount, Error, Model, Slot};

/// Something that the clock will do. `after` is the time until then, in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Due {
    /// It fires a rate that is due [every](crate::Rate::every) so often, if that can fire then.
    #[non_exhaustive]
    Rate { after: Amount, rate: String },
    /// An amount of an asset arrives in an account.
    #[non_exhaustive]
    Goods { after: Amount, account: String, asset: String, amount: Amount },
    /// A worker is free again. The house has no name.
    #[non_exhaustive]
    Free { after: Amount, worker: Option<String> },
}

impl Due {
    /// The milliseconds until it is due.
    pub fn after(&self) -> &Amount {
        let (Self::Rate { after, .. } | Self::Goods { after, .. } | Self::Free { after, .. }) =
            self;
        after
    }

    /// All that is due in a state, the soonest first.
    pub(super) fn all(model: &Model, state: &kernel::Economy) -> Vec<Self> {
        let Some(clock) = state.rules().time() else { return Vec::new() };
        let rates = clock.timers.iter().map(|timer| Self::Rate {
            after: Amount::of(state.balance(timer.next).clone()),
            rate: model.rate_name(timer.rate),
        });
        let goods = clock.queues.iter().flat_map(|&(slot, _)| {
            let coming = state.on_the_way(slot).into_iter();
            coming.map(move |[after, amount]| {
                Self::goods(model, kernel::Delivery { slot, amount, after })
            })
        });
        let busy = clock.busy.iter().filter(|(_, slot)| !state.balance(*slot).is_zero());
        let busy = busy.map(|&(worker, slot)| Self::free(model, worker, state.balance(slot)));
        Self::sorted(rates.chain(goods).chain(busy).collect())
    }

    /// What an exchange with some changes has begun, and not finished.
    pub(super) fn begun(
        model: &Model,
        changes: &[kernel::Change],
        elapsed: &Quantity,
    ) -> Vec<Self> {
        let Some(clock) = model.checked().rules().time() else { return Vec::new() };
        let mut begun = Vec::new();
        for kernel::Change { slot, before, after, .. } in changes {
            let sent = clock.sent(*slot, [before, after], elapsed);
            begun.extend(sent.into_iter().map(|delivery| Self::goods(model, delivery)));
            let worker = model.worker_of(*slot).filter(|_| after > before);
            begun.extend(worker.map(|worker| Self::free(model, worker, after)));
        }
        Self::sorted(begun)
    }

    fn goods(model: &Model, kernel::Delivery { slot, amount, after }: kernel::Delivery) -> Self {
        let (account, asset) = model.names_of(slot);
        Self::Goods { after: Amount::of(after), account, asset, amount: Amount::of(amount) }
    }

    fn free(model: &Model, worker: Option<AccountId>, after: &Quantity) -> Self {
        let worker = worker.map(|account| model.checked().account_name(account).to_owned());
        Self::Free { after: Amount::of(after.clone()), worker }
    }

    /// Ties go by name, since two models of one version may declare things in different orders.
    fn sorted(mut all: Vec<Self>) -> Vec<Self> {
        fn names(due: &Due) -> (u8, &str, &str) {
            match due {
                Due::Rate { rate, .. } => (0, rate, ""),
                Due::Goods { account, asset, .. } => (1, account, asset),
                Due::Free { worker, .. } => (2, worker.as_deref().unwrap_or_default(), ""),
            }
        }
        all.sort_by(|one, other| (one.after(), names(one)).cmp(&(other.after(), names(other))));
        all
    }
}

impl Model {
    /// The slot that holds the time that has passed, in a model with time.
    pub(crate) fn time_slot(&self) -> Option<SlotId> {
        self.checked().rules().time().map(|clock| clock.time)
    }

    /// The account and the asset of a slot that is to be read, which may be `time`.
    pub(super) fn resolve_or_time(&self, slot: &Slot) -> Result<(AccountId, AssetId), Error> {
        self.resolve(slot).or_else(|unknown| {
            let time = self.checked().names().asset_or_time(&slot.asset).ok();
            let time = time.filter(|&it| it == self.checked().rules().unnamed_asset());
            time.filter(|_| slot.of.is_none())
                .map(|it| (self.checked().player(), it))
                .ok_or(unknown)
        })
    }

    /// Whose work a slot counts down, if it is such a slot. The house has no account.
    pub(super) fn worker_of(&self, slot: SlotId) -> Option<Option<AccountId>> {
        let busy = &self.checked().rules().time()?.busy;
        busy.binary_search_by_key(&slot, |it| it.1).ok().map(|at| busy[at].0)
    }

    /// The slot whose deliveries a slot lists, if it is such a slot.
    pub(super) fn awaiting(&self, list: SlotId) -> Option<SlotId> {
        let queues = &self.checked().rules().time()?.queues;
        queues.binary_search_by_key(&list, |it| it.1).ok().map(|at| queues[at].0)
    }
}

/// Some milliseconds in words.
pub(crate) fn duration(milliseconds: &Amount) -> String {
    multiagent_model::format_duration(&milliseconds.quantity().unwrap_or_default())
}
