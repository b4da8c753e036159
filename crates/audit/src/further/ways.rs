//! The other ways to the payer of an accepted loop.
//!
//! A levy shows that no way pays more than the known one. A way that pays less is new all the same.
//! It must do without some rate of each known way, so those are left out in turn.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use multiagent_evidence::{Exemptions, Lasso};
use multiagent_kernel::{Integer, RateId, SlotId, Stop};

use super::listing::Listing;
use crate::{
    effort::Task,
    loops::{Fate, LoopList, LoopSearch},
    notes::LoopNotes,
    play::Play,
    scope::Scope,
};

/// How many sets of rates are left out for one payer.
const TRIES: usize = 32;

pub(super) fn list_others(
    listing: &mut Listing,
    passes: &[[Vec<Play>; 2]],
    [scope, relaxed]: [&Scope; 2],
) -> Result<(), Stop> {
    let query = scope.setting.expect("a query is asked in a setting").query();
    let Exemptions { without, levies } = listing.exemptions(query);
    let payers: BTreeSet<_> = levies.keys().map(|(rate, _)| *rate).chain(without.clone()).collect();
    let known = listing
        .listed
        .iter()
        .filter(|it| it.query == query && !it.fate.is_set_aside() && !without.contains(&it.payer));
    let known: BTreeMap<_, _> = known.map(|it| (it.payer, it.rates.clone())).collect();

    let (mut effort, mut search) =
        (Task::Advice.effort(), LoopSearch::new(scope.net, passes, Exemptions::default()));
    for (payer, rates) in known {
        let narrower = |left_out: &BTreeSet<RateId>, way: BTreeSet<RateId>| -> Vec<_> {
            way.into_iter().filter(|&it| it != payer).map(|it| left_out | &[it].into()).collect()
        };
        let mut queue = VecDeque::from(narrower(&(&payers - &[payer].into()), rates));
        let mut tried = BTreeSet::new();
        while let Some(without) = queue.pop_front().filter(|_| tried.len() < TRIES) {
            if !tried.insert(without.clone()) || !effort.spend(10 * scope.live.len()) {
                continue;
            }
            search.exemptions = Exemptions { without: without.clone(), ..Exemptions::default() };
            let mut observer = Observer { listing, met: None };
            search.glance([scope, scope], &mut observer)?;
            if relaxed.is_averaged() {
                search.glance([scope, relaxed], &mut observer)?;
            }
            queue.extend(observer.met.into_iter().flat_map(|way| narrower(&without, way)));
        }
    }
    Ok(())
}

/// Notes the way that a search meets, whether it is known or new.
struct Observer<'c, 'a> {
    listing: &'c mut Listing<'a>,
    met: Option<BTreeSet<RateId>>,
}

impl LoopList for Observer<'_, '_> {
    fn explains(&mut self, scope: &Scope, rates: &BTreeSet<RateId>) -> bool {
        self.met = Some(rates.clone());
        self.listing.explains(scope, rates)
    }

    fn enter(
        &mut self,
        scope: &Scope,
        proposal: (BTreeMap<SlotId, Integer>, Lasso),
        notes: &LoopNotes,
    ) -> Result<Option<Fate>, Stop> {
        Ok(self.listing.enter(scope, proposal, notes)?.map(|_| Fate::SetAside(notes.payer)))
    }
}
