//! Which items a player may come by, judged from the names in a model's rates alone.
//!
//! It errs towards yes: whatever any rate gives is taken to be there, unless the rate is a recipe
//! of the crafting grid or lets a variant serve as the plain item. Those need their ingredients.

use multiagent_evidence::{Document, document::Rate};
use multiagent_model::Side;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assembly::wares;

/// A rate without its amounts.
pub(super) struct Flow<'a> {
    pub(super) takes: Vec<&'a str>,
    pub(super) gives: Vec<&'a str>,
    /// Whether it waits for what it takes.
    pub(super) converts: bool,
}

impl<'a> Flow<'a> {
    pub(super) fn of(rate: &'a Rate, converts: bool) -> Self {
        let takes = wares::on(rate, Side::Consume).map(|ware| ware.asset).collect();
        let gives = wares::given(rate).map(|ware| ware.asset).collect();
        Self { takes, gives, converts }
    }

    /// A rate that waits for all that it takes, even what it gives back.
    pub(super) fn strict(rate: &'a Rate) -> Self {
        let mut flow = Self::of(rate, true);
        flow.gives.retain(|item| !flow.takes.contains(item));
        flow
    }

    /// What anyone holds at the start.
    pub(super) fn opening(document: &'a Document) -> Self {
        let held = document.accounts.iter().flat_map(|account| &account.holds);
        Self { takes: Vec::new(), gives: held.map(|it| &*it.asset).collect(), converts: false }
    }

    /// What it waits for. One of an item that it gives back, such as a template, may be found.
    fn needs(&self) -> impl Iterator<Item = &'a str> {
        self.takes.iter().copied().filter(|item| self.converts && !self.gives.contains(item))
    }
}

/// For each flow, whether all that it needs can be had.
pub(super) fn possible(flows: &[Flow]) -> Vec<bool> {
    let mut waiting = FxHashMap::<_, Vec<_>>::default();
    for (at, flow) in flows.iter().enumerate() {
        flow.needs().for_each(|item| waiting.entry(item).or_default().push(at));
    }
    let mut lacking: Vec<_> = flows.iter().map(|flow| flow.needs().count()).collect();
    let mut ready: Vec<_> = (0..flows.len()).filter(|&at| lacking[at] == 0).collect();
    while let Some(at) = ready.pop() {
        for next in flows[at].gives.iter().filter_map(|item| waiting.remove(item)).flatten() {
            lacking[next] -= 1;
            if lacking[next] == 0 {
                ready.push(next);
            }
        }
    }
    lacking.into_iter().map(|count| count == 0).collect()
}

/// The items that some flow trades for money.
pub(super) fn priced<'a>(flows: &[Flow<'a>], money: &[&str]) -> FxHashSet<&'a str> {
    let is_money = |item: &&str| money.contains(item);
    let bought = flows.iter().filter(|it| !it.takes.is_empty() && it.takes.iter().all(is_money));
    let sold = flows.iter().filter(|flow| flow.gives.iter().any(is_money));
    bought.flat_map(|flow| &flow.gives).chain(sold.flat_map(|flow| &flow.takes)).copied().collect()
}
