//! Taking back a member of a set that a rate keeps.
//!
//! A hammer that has served as "any tool" is still a hammer, and may be sold afterwards. So each
//! member of a kept set gives a note beside the set, and the two together give the member back.

use multiagent_evidence::{
    Digits,
    document::{Good, Holding, Rate},
};
use multiagent_kernel::{Quantity, limits::NAME_BYTES};
use multiagent_model::{Place, Side};
use rustc_hash::FxHashSet;

use super::{
    Assembly,
    sets::shortened,
    unit,
    wares::{self, Ware},
};

/// More of an item than all the sets that keep it could want.
const PLENTY: u32 = 1_000;

impl Assembly {
    pub(super) fn lend_kept_members(&mut self) {
        let document = &self.draft.document;
        if self.has_plenty_of_all() {
            return;
        }
        let kept = document.rates.iter().flat_map(|rate| wares::on(rate, Side::Keep));
        let (mut pending, mut seen) = (Vec::from_iter(kept), FxHashSet::default());
        let mut lent = Vec::new();
        while let Some(Ware { asset, .. }) = pending.pop() {
            for &at in self.member_rates(asset).iter().filter(|_| !seen.contains(asset)) {
                pending.extend(wares::on(&document.rates[at], Side::Consume));
                lent.extend((!document.rates[at].consume.is_empty()).then_some(at));
            }
            seen.insert(asset);
        }
        lent.into_iter().for_each(|at| self.lend(at));
    }

    /// With recipes alone the player starts with much of every item, and never misses a tool. Such
    /// games have thousands of tools, each of which would add an asset and a rate.
    fn has_plenty_of_all(&self) -> bool {
        let document = &self.draft.document;
        let is_plenty = |it: &&Holding| it.amount.0 >= unit(self.decimals(&it.asset)) * PLENTY;
        let plenty = document.accounts[self.player()].holds.iter().filter(is_plenty);
        let plenty: FxHashSet<_> = plenty.map(|holding| &holding.asset).collect();
        document.currency.is_none()
            && document.assets.iter().all(|it| plenty.contains(&it.name) || self.is_set(&it.name))
    }

    fn lend(&mut self, member: usize) {
        let span = self.draft.declared(Place::Rate(member)).expect("a member rate has a place");
        let rate = &mut self.draft.document.rates[member];
        let named = |verb| shortened(rate.name.replacen("use", verb, 1), NAME_BYTES);
        let (note, name) = (named("lent"), named("take_back"));
        rate.produce.push(Good { of: None, asset: note.clone(), amount: Digits(Quantity::ONE) });
        let (consume, produce) = (rate.produce.clone(), rate.consume.clone());
        self.provide(&note, 0, span);
        self.draft.sets.assets.insert(note.clone());
        self.draft.sets.loans.insert(note);
        self.draft.sets.rates.insert(self.draft.document.rates.len());
        self.add_rate(Rate { name, consume, produce, ..Rate::default() }, span);
    }
}
