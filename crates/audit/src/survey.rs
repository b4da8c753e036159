//! An audit of many targets at once: one proof for those that cannot grow, one for those that do,
//! and a ladder of their own only for the few that show why, or that neither proof covers.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{Clearance, Flaw, Loop, Proof, Rejection};
use multiagent_kernel::{Budget, Quantity, SlotId, Term};
use multiagent_solve::lp::{self, Effort, Verdict};
use tracing::info_span;

use crate::{
    growth::{self, Sorting},
    ladder::TargetAudit,
    means::Means,
    report::{Report, ends_all_work},
    scope::{Scope, passed, raises},
};

impl Report<'_> {
    /// Settles some slots, or else every slot that has no ceiling.
    pub(crate) fn survey(&mut self, slots: Option<&[SlotId]>, budget: &Budget) -> Result<(), Flaw> {
        let mut suspects = Vec::new();
        let sorted = self.follow_the_first(slots.unwrap_or_default(), budget).and_then(|is_done| {
            if is_done { Ok(()) } else { self.sort(slots, &mut suspects, budget) }
        });
        match sorted {
            Ok(()) => {}
            Err(Rejection::Stopped(stop)) => self.stop = Some(stop),
            Err(Rejection::Flawed(flaw)) => return Err(flaw),
        }
        let mut done: BTreeSet<_> = self.targets.iter().map(|it| it.findings.subject().2).collect();
        done.extend(self.clearance.iter().flat_map(Clearance::slots).chain(self.growth.slots()));
        let targets = self.model.rules().declared_slots().filter(|&slot| self.is_target(slot));
        let all = slots.map_or_else(|| targets.collect(), <[_]>::to_vec);
        let asked = BTreeSet::from_iter(all.iter().copied());
        let left =
            suspects.into_iter().chain(all).filter(|it| asked.contains(it) && done.insert(*it));
        left.collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|slot| self.add_target(slot, None, budget))
    }

    /// Where currencies change into each other, the audit of the most exchanged one settles them all: its
    /// prices clear the others, or its loops make them grow. This says whether it has.
    fn follow_the_first(
        &mut self,
        currencies: &[SlotId],
        budget: &Budget,
    ) -> Result<bool, Rejection> {
        let (model, net) = (self.model, self.model.audited().map_err(Flaw::from)?);
        let mut uses: BTreeMap<_, usize> = currencies.iter().map(|&slot| (slot, 0)).collect();
        let is_currency = |term: &Term| term.delta.is_zero() || uses.contains_key(&term.slot);
        let exchanges =
            Vec::from_iter(net.moves.iter().filter(|it| it.terms.iter().all(is_currency)));
        for term in exchanges.iter().flat_map(|step| &step.terms) {
            uses.entry(term.slot).and_modify(|count| *count += 1);
        }
        let Some((&first, _)) = uses.iter().rev().max_by_key(|(_, count)| **count) else {
            return Ok(false);
        };
        self.add_target(first, None, budget)?;
        let Some(TargetAudit { findings, .. }) = self.targets.last() else { return Ok(true) };
        if let Some(Proof::Prices(proof)) = findings.proof() {
            self.clearance = passed(Clearance::check(model, proof.clone(), budget))?;
        }
        for found in findings.loops() {
            passed(self.growth.add(model, found.pass.steps.clone()))?;
        }
        let mut known = 0;
        while self.growth.slots().len() > std::mem::replace(&mut known, self.growth.slots().len()) {
            for exchange in &exchanges {
                if exchange
                    .terms
                    .iter()
                    .any(|it| raises(it) && !self.growth.slots().contains(&it.slot))
                {
                    passed(self.growth.add(model, exchange.steps(Quantity::ONE)))?;
                }
            }
        }
        let is_cleared = |slot| self.clearance.iter().any(|it| it.slots().contains(slot));
        Ok(currencies
            .iter()
            .all(|it| *it == first || is_cleared(it) || self.growth.slots().contains(it)))
    }

    fn sort(
        &mut self,
        slots: Option<&[SlotId]>,
        suspects: &mut Vec<SlotId>,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let span = info_span!("one proof for every asset").entered();
        let (model, net) = (self.model, self.model.audited().map_err(Flaw::from)?);
        // No slot is the target here.
        let scope =
            Scope::new(model, net, SlotId::new(net.opening.len()), &BTreeSet::new(), budget)?;
        let mut goods = slots.map_or_else(
            || net.slot_ids().filter(|&it| self.is_target(it)).collect(),
            <[_]>::to_vec,
        );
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
        let mut audited: BTreeSet<_> =
            self.targets.iter().map(|it| it.findings.subject().2).collect();
        while !suspects.is_empty() && !ends_all_work(self.stop) {
            let Verdict::Rays(rays) = market.test(&mut { Effort::UNLIMITED })? else { break };
            let counts = lp::whole(&market.fractions(&rays[0])).collect();
            let mut gains = growth::gains(relaxed, &counts).into_iter();
            let Some(target) = gains.find(|&it| goods.contains(&it) && audited.insert(it)) else {
                break;
            };
            self.add_target(target, None, budget)?;
            market.stop_buying(target);
            let Some(audit) = self.targets.last() else { break };
            let loops = audit.findings.loops().iter().zip(&audit.notes);
            for (_, notes) in loops.filter(|(found, _)| Loop::is_endless(found)) {
                market.set_in_play(scope.first_move(notes.cause), false);
            }
        }
        Ok(())
    }
}
