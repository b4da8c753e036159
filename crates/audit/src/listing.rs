//! The loops of a report as a maintainer reads them: one for each cause, and the greatest gain first.

use std::{cmp::Reverse, collections::BTreeMap};

use multiagent_kernel::RateId;
use multiagent_solve::lp::Ratio;

use crate::{
    notes::Listed,
    report::{Report, major_unit},
};

impl Report<'_> {
    /// Folds the loops with one cause into the plainest of them. `rule` says where a rate is written,
    /// so that the instances of a schema count as one cause.
    pub fn fold<R: Ord>(&mut self, rule: impl Fn(RateId) -> R) {
        let mut groups = BTreeMap::<_, Vec<Listed>>::new();
        for listed in std::mem::take(&mut self.loops) {
            let owner = self.model.owner(listed.target);
            // An excuse for one loop must hide no other.
            let key = (rule(listed.notes.cause), owner, listed.is_accepted, listed.is_allowed);
            groups.entry(key).or_default().push(listed);
        }
        let fold = |mut group: Vec<Listed>| {
            group.sort_by_cached_key(|listed @ Listed { target, found, .. }| {
                let gravity = (listed.is_further, !self.is_money(*target), !found.is_endless());
                (gravity, found.strategy.is_some(), found.rates().len(), Reverse(self.gain(listed)))
            });
            let folded = group.split_off(1);
            Listed { folded, ..group.remove(0) }
        };
        let mut loops: Vec<_> = groups.into_values().map(fold).collect();
        self.order(&mut loops);
        self.loops = loops;
    }

    /// Puts money before goods, and then the greatest gain first.
    pub(crate) fn order(&self, loops: &mut [Listed]) {
        loops.sort_by_cached_key(|listed @ Listed { target, found, notes, .. }| {
            let name = &self.model.rate(notes.payer).name;
            (!self.is_money(*target), Reverse(self.gain(listed)), !found.is_endless(), name)
        });
    }

    fn gain(&self, listed: &Listed) -> Ratio {
        Ratio::from(listed.found.gain.clone()) / major_unit(self.model, listed.target)
    }
}
