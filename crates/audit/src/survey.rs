//! An audit of many targets at once: one proof for those that cannot grow, one for those that do,
//! and a ladder of their own only for the few that show why, or that neither proof covers.

use std::collections::BTreeSet;

use multiagent_evidence::{Clearance, Flaw, Loop, Rejection};
use multiagent_kernel::{Budget, SlotId};
use multiagent_solve::lp::{self, Effort, Verdict};
use tracing::info_span;

use crate::{
    growth::{self, Sorting},
    means::Means,
    report::{Report, ends_all_work},
    scope::Scope,
};

impl Report<'_> {
    /// Settles some slots, or else every slot that has no ceiling.
    pub(crate) fn survey(&mut self, slots: Option<&[SlotId]>, budget: &Budget) -> Result<(), Flaw> {
        let mut suspects = Vec::new();
        match self.sort(slots, &mut suspects, budget) {
            Ok(()) => {}
            Err(Rejection::Stopped(stop)) => self.stop = Some(stop),
            Err(Rejection::Flawed(flaw)) => return Err(flaw),
        }
        let mut done: BTreeSet<_> = self.targets.iter().map(|it| it.findings.subject().2).collect();
        done.extend(self.clearance.iter().flat_map(Clearance::slots).chain(self.growth.slots()));
        let all =
            slots.map_or_else(|| self.model.rules().declared_slots().collect(), <[_]>::to_vec);
        let asked = BTreeSet::from_iter(all.iter().copied());
        let left =
            suspects.into_iter().chain(all).filter(|it| asked.contains(it) && done.insert(*it));
        left.collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|slot| self.add_target(slot, None, budget))
    }

    fn sort(
        &mut self,
        slots: Option<&[SlotId]>,
        suspects: &mut Vec<SlotId>,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let span = info_span!("one proof for every asset").entered();
        let (model, net) = (self.model, self.model.net().map_err(Flaw::from)?);
        // No slot is the target here.
        let scope =
            Scope::new(model, net, SlotId::new(net.opening.len()), &BTreeSet::new(), budget)?;
        let mut goods = slots.map_or_else(|| net.slot_ids().collect(), <[_]>::to_vec);
        goods.retain(|&slot| !scope.has_ceiling(slot));
        let moves = |scope: &Scope| {
            Vec::from_iter(scope.by_name().iter().copied().filter(|&id| !scope.is_income(id)))
        };
        let means = Means::of(net);
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let relaxed = averaged.as_ref().unwrap_or(&scope);
        let relaxed_moves = moves(relaxed);
        let mut market = growth::market(relaxed, &relaxed_moves, &goods);
        let Sorting { mut prices, suspects: growing, stages } = growth::sort(&mut market)?;
        // A proof for every outcome says more, where there is one.
        if growing.is_empty()
            && means.is_some()
            && let Verdict::Priced(sure) =
                growth::market(&scope, &moves(&scope), &goods).solve(&mut { Effort::UNLIMITED })?
        {
            prices = sure;
        }
        self.clearance = Some(Clearance::check(model, scope.proof(prices), budget)?);
        self.growth = growth::play(&scope, &stages)?;
        *suspects = growing;
        drop(span);

        // Each audit sets the causes of its loops aside, until nothing grows without them.
        let mut audited = BTreeSet::new();
        while !suspects.is_empty() && !ends_all_work(self.stop) {
            let Verdict::Rays(rays) = market.test(&mut { Effort::UNLIMITED })? else { break };
            let counts = lp::whole(&market.fractions(&rays[0])).collect();
            let mut gains = growth::gains(relaxed, &counts).into_iter();
            let Some(target) = gains.find(|&it| goods.contains(&it) && audited.insert(it)) else {
                break;
            };
            self.add_target(target, None, budget)?;
            market.stop_buying(target);
            let audit = self.targets.last().expect("one was just added");
            let loops = audit.findings.loops().iter().zip(&audit.notes);
            for (_, notes) in loops.filter(|(found, _)| Loop::is_endless(found)) {
                market.set_in_play(scope.first_move(notes.cause), false);
            }
        }
        Ok(())
    }
}
