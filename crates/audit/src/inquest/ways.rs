//! The other ways to the payer of an accepted loop.
//!
//! A levy shows that no way pays more than the known one. A way that pays less is new all the same.
//! It must do without some rate of each known way, so those are left out in turn.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use multiagent_evidence::{Exemptions, Lasso};
use multiagent_kernel::{Integer, RateId, SlotId, Stop};
use multiagent_solve::lp::Effort;

use super::clerk::Clerk;
use crate::{
    LoopNotes,
    hunt::{Docket, Fate, Hunt},
    play::Play,
    scope::Scope,
};

/// How many sets of rates are left out for one payer.
const TRIES: usize = 32;
/// How many moves may be looked at, in all the tries of a query together.
const EFFORT: Effort = Effort(1_000_000);

pub(super) fn list_others(
    clerk: &mut Clerk,
    pumps: &[[Vec<Play>; 2]],
    [scope, paper]: [&Scope; 2],
) -> Result<(), Stop> {
    let query = scope.setting.expect("a query is asked in a setting").query();
    let Exemptions { without, levies } = clerk.exemptions(query);
    let payers: BTreeSet<_> = levies.keys().map(|(rate, _)| *rate).chain(without.clone()).collect();
    let known = clerk.listed.iter().filter(|it| it.query == query && !without.contains(&it.payer));
    let known: BTreeMap<_, _> = known.map(|it| (it.payer, it.rates.clone())).collect();

    let (mut effort, mut hunt) = (EFFORT, Hunt::new(scope.net, pumps, Exemptions::default()));
    for (payer, rates) in known {
        let narrower = |left_out: &BTreeSet<RateId>, way: BTreeSet<RateId>| -> Vec<_> {
            way.into_iter().filter(|&it| it != payer).map(|it| left_out | &[it].into()).collect()
        };
        let mut queue = VecDeque::from(narrower(&(&payers - &[payer].into()), rates));
        let mut tried = BTreeSet::new();
        while let Some(without) = queue.pop_front().filter(|_| tried.len() < TRIES) {
            if !tried.insert(without.clone()) || !effort.spend(scope.live.len()) {
                continue;
            }
            hunt.exemptions = Exemptions { without: without.clone(), ..Exemptions::default() };
            let mut witness = Witness { clerk, met: None };
            hunt.glance([scope, scope], &mut witness)?;
            if paper.is_averaged() {
                hunt.glance([scope, paper], &mut witness)?;
            }
            queue.extend(witness.met.into_iter().flat_map(|way| narrower(&without, way)));
        }
    }
    Ok(())
}

/// Notes the way that a hunt meets, whether it is known or new.
struct Witness<'c, 'a> {
    clerk: &'c mut Clerk<'a>,
    met: Option<BTreeSet<RateId>>,
}

impl Docket for Witness<'_, '_> {
    fn explains(&mut self, scope: &Scope, rates: &BTreeSet<RateId>) -> bool {
        self.met = Some(rates.clone());
        self.clerk.explains(scope, rates)
    }

    fn enter(
        &mut self,
        scope: &Scope,
        proposal: (BTreeMap<SlotId, Integer>, Lasso),
        notes: &LoopNotes,
    ) -> Result<Option<Fate>, Stop> {
        Ok(self.clerk.enter(scope, proposal, notes)?.map(|_| Fate::SetAside))
    }
}
