//! Taking back a member of a set that a rate keeps.
//!
//! A hammer that has served as "any tool" is still a hammer, and may be sold afterwards. So each
//! member of a kept set gives a note beside the set, and the two together give the member back.

use multiagent_evidence::{
    Digits,
    document::{Good, Rate},
};
use multiagent_kernel::{Quantity, limits::NAME_BYTES};
use multiagent_model::Place;
use rustc_hash::FxHashSet;

use super::{Assembly, sets::shortened};

impl Assembly {
    pub(super) fn lend_kept_members(&mut self) {
        let document = &self.draft.document;
        // With recipes alone any item can be found, so that a tool which is gone holds up no loop.
        let has_money = document.currency.is_some() || !self.draft.currencies.is_empty();
        if !has_money && self.settled == 0 {
            return;
        }
        let kept = document.rates.iter().flat_map(|rate| &rate.keep);
        let (mut pending, mut seen) = (Vec::from_iter(kept), FxHashSet::default());
        let mut lent = Vec::new();
        while let Some(Good { asset, .. }) = pending.pop() {
            for &at in self.member_rates(asset).iter().filter(|_| !seen.contains(asset)) {
                pending.extend(&document.rates[at].consume);
                lent.extend((!document.rates[at].consume.is_empty()).then_some(at));
            }
            seen.insert(asset);
        }
        lent.into_iter().for_each(|at| self.lend(at));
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
