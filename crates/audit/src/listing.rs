//! The loops of a report as a maintainer reads them: one for each cause, and the greatest gain first.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_kernel::RateId;
use multiagent_solve::lp::Ratio;

use crate::{
    notes::Listed,
    report::{Report, major_unit},
};

/// So many loops are few enough to read.
const FEW: usize = 3;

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
        let mut groups = Vec::from_iter(groups.into_values());
        // Each loop that takes time has a pace of its own, so a few of them are kept apart by payer.
        let payer = |it: &Listed| self.takes_time(it).then(|| rule(it.notes.payer));
        let payers = |group: &Vec<Listed>| BTreeSet::from_iter(group.iter().map(payer)).len();
        if groups.iter().map(payers).sum::<usize>() <= FEW {
            groups = groups.into_iter().flat_map(|group| by_payer(group, &rule, payer)).collect();
        }
        let fold = |mut group: Vec<Listed>| {
            group.sort_by_cached_key(|listed @ Listed { target, found, .. }| {
                let gravity = (listed.is_further, !self.is_money(*target), !found.is_endless());
                (gravity, found.strategy.is_some(), found.rates().len(), Reverse(self.gain(listed)))
            });
            let folded = group.split_off(1);
            Listed { folded, ..group.remove(0) }
        };
        let mut loops: Vec<_> = groups.into_iter().map(fold).collect();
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

    fn takes_time(&self, Listed { found, .. }: &Listed) -> bool {
        self.model.rules().time().is_some_and(|clock| found.limited_by.contains_key(&clock.time))
    }

    fn gain(&self, listed: &Listed) -> Ratio {
        Ratio::from(listed.found.gain.clone()) / major_unit(self.model, listed.target)
    }
}

/// Splits the loops of one cause. None then names the payer of another part.
fn by_payer<R: Ord>(
    group: Vec<Listed>,
    rule: impl Fn(RateId) -> R,
    payer: impl Fn(&Listed) -> Option<R>,
) -> Vec<Vec<Listed>> {
    let payers: BTreeSet<_> = group.iter().filter_map(&payer).collect();
    let mut parts = BTreeMap::<_, Vec<Listed>>::new();
    for mut listed in group {
        let own = payer(&listed);
        let is_apart = |other: R| payers.contains(&other) && Some(other) != own;
        listed.notes.also_pays.retain(|&rate| !is_apart(rule(rate)));
        parts.entry(own).or_default().push(listed);
    }
    parts.into_values().collect()
}
