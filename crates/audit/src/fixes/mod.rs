//! Fixes for the loops of a report. They are advice: what proves a mend is a new audit.
//!
//! The loops of one kind are mended together, in the setting where that kind is asked about. The
//! changes that a cause gets there are its first fix. Its others are found by undoing those.

mod parts;
mod sizing;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_evidence::{Ask, Query};
use multiagent_kernel::{Budget, Integer, MoveId, RateId, SlotId, Stop};
use multiagent_solve::lp::{Effort, Ratio};
use tracing::info_span;

use self::{
    parts::Part,
    sizing::{Amount, Cut, Sizer},
};
use crate::{
    effort::Task,
    further::Further,
    market::Market,
    means::Means,
    notes::{Fix, Listed},
    program::{Fractions, Rows},
    report::Report,
    scope::Scope,
};

/// The most fixes of one loop.
const FIXES: usize = 4;

/// Whether an amount of a rate is written where it can be changed for that rate alone.
pub type CanSet<'a> = &'a dyn Fn(RateId, SlotId) -> bool;

/// For a rate and a slot, the most that one firing may add, and the cause that asks for that.
pub(crate) type Changes = BTreeMap<(RateId, SlotId), (Integer, RateId)>;

impl Report<'_> {
    /// Gives fixes to the loops that have none yet. Where a limit stops that, some still have none.
    pub fn advise(&mut self, can_set: CanSet, budget: &Budget) {
        let lacking = self.loops.iter().filter(|listed| listed.notes.fixes.is_empty());
        let (mut fixes, changes) =
            self.sized(lacking.collect(), can_set, Task::Extra.effort(), budget);
        let lacking = self.loops.iter_mut().filter(|it| it.notes.fixes.is_empty());
        lacking.for_each(|listed| {
            listed.notes.fixes = fixes.remove(&listed.notes.id).unwrap_or_default()
        });
        self.changes.get_or_insert(changes);
    }

    /// The changes that end the loops together, as far as some amounts can.
    pub(crate) fn changes(&self, can_set: CanSet, budget: &Budget) -> Changes {
        let is_settable = |fix: &Fix| can_set(fix.rate, fix.slot);
        let has_fix = |listed: &Listed| listed.notes.fixes.first().is_some_and(is_settable);
        let suffice = |changes: &&Changes| {
            changes.keys().all(|&(rate, slot)| can_set(rate, slot))
                && self.loops.iter().all(has_fix)
        };
        let anew = || self.sized(self.loops.iter().collect(), can_set, Effort(0), budget).1;
        self.changes.as_ref().filter(suffice).map_or_else(anew, Changes::clone)
    }

    /// The fixes of some loops by their ids, and the changes of their first fixes. `extra` is for
    /// the others.
    fn sized(
        &self,
        mut waiting: Vec<&Listed>,
        can_set: CanSet,
        extra: Effort,
        budget: &Budget,
    ) -> (BTreeMap<String, Vec<Fix>>, Changes) {
        let can_change = |&id: &MoveId| {
            let Ok(net) = self.model.audited() else { return false };
            let mut terms =
                net[id].terms.iter().filter(|it| self.model.rules().is_declared(it.slot));
            terms.any(|term| can_set(net[id].rate, term.slot))
        };
        waiting.retain(|listed| {
            listed.with_folded().flat_map(|it| it.notes.counts.keys()).any(can_change)
        });
        // A kind that may use up limits asks most of a price, so it goes first, and for every cause.
        waiting.sort_by_key(|listed| Reverse(listed.ask));
        let causes =
            waiting.iter().flat_map(|it| it.with_folded()).map(|it| it.notes.cause).collect();
        let (fixes, changes) = Default::default();
        let mut adviser =
            Adviser { can_set, sharing: &self.sharing, causes, extra, fixes, changes };
        while let Some((first, Further { inquiry, .. })) =
            waiting.first().zip(self.further.as_ref())
        {
            let _span = info_span!("fixes", kind = ?first.ask).entered();
            let Ok(setting) = inquiry.setting(self.model, first.query()) else { break };
            let is_alike =
                |listed: &&Listed| listed.ask == first.ask && setting.serves(listed.query());
            let (alike, others): (Vec<_>, _) = waiting.iter().copied().partition(is_alike);
            let advised = Scope::within(self.model, &setting, budget).and_then(|scope| {
                adviser.advise(&scope, &goods(&scope, &alike, self.is_of_every_asset()), &alike)
            });
            waiting = if advised.is_ok() { others } else { Vec::new() };
        }
        (adviser.fixes, adviser.changes)
    }
}

/// The goods that must stop growing with some loops, or none where their one target is enough.
fn goods(scope: &Scope, loops: &[&Listed], is_of_every_asset: bool) -> Vec<SlotId> {
    let setting = scope.setting.expect("a query is asked in a setting");
    let ask = setting.query().ask;
    let mut goods: BTreeSet<_> =
        loops.iter().flat_map(|it| it.with_folded()).map(|it| it.target).collect();
    if ask == Ask::Copying || ask == Ask::Endless && is_of_every_asset {
        let slots = scope
            .model
            .rules()
            .declared_slots()
            .filter(|&slot| !scope.has_ceiling(slot) && !scope.sets.contains(&slot));
        goods.extend(slots.filter(|&target| setting.serves(Query { ask, target })));
    }
    if goods.len() == 1 { Vec::new() } else { goods.into_iter().collect() }
}

struct Adviser<'a> {
    can_set: CanSet<'a>,
    sharing: &'a BTreeSet<RateId>,
    causes: BTreeSet<RateId>,
    extra: Effort,
    fixes: BTreeMap<String, Vec<Fix>>,
    changes: Changes,
}

impl Adviser<'_> {
    fn advise(&mut self, scope: &Scope, goods: &[SlotId], loops: &[&Listed]) -> Result<(), Stop> {
        let means = Means::of(scope.net);
        let averaged = means.as_ref().map(|means| scope.averaged(means));
        let scope = averaged.as_ref().unwrap_or(scope);
        let moves =
            Vec::from_iter(scope.by_name().iter().copied().filter(|&id| !scope.is_income(id)));
        let gain = goods.is_empty().then_some(scope.target);
        for Part { moves, goods, loops } in parts::of(scope, &moves, goods, loops) {
            let rows = Rows { gain, bought: &goods, income: true, levels: true, ..Rows::default() };
            self.advise_part(scope, &moves, rows, &loops)?;
        }
        Ok(())
    }

    fn advise_part(
        &mut self,
        scope: &Scope,
        moves: &[MoveId],
        rows: Rows,
        loops: &[&Listed],
    ) -> Result<(), Stop> {
        let mut effort = Task::Bound.effort();
        let market = Market::new(scope, moves, rows, &mut effort);

        // What is changed for loops of another kind stays changed.
        let earlier = self.changes.iter().map(|(&(rate, slot), (to, cause))| {
            let id = scope.first_move(rate);
            ((id, slot), Cut { by: scope.written(id, slot) - to, cause: *cause })
        });
        let earlier = earlier.filter(|&((id, slot), _)| market.can_change(id, slot)).collect();
        let mut sizer = Sizer::new(market, self.can_set, self.sharing);
        sizer.restore(earlier);
        sizer.mend(&self.causes, &mut effort)?;
        let mut by_cause = BTreeMap::<_, Vec<_>>::new();
        for (&amount, cut) in &sizer.cuts {
            let Fix { rate, slot, to, .. } = sizer.fix(amount, &[]);
            self.changes.insert((rate, slot), (to, cut.cause));
            by_cause.entry(cut.cause).or_default().push(amount);
        }
        for listed in loops {
            let own = by_cause.get(&listed.notes.cause).map_or(&[][..], Vec::as_slice);
            let fixes = self.fixes_of(listed, own, (scope, &mut sizer))?;
            self.fixes.insert(listed.notes.id.clone(), fixes);
        }
        Ok(())
    }

    /// `own` has the amounts that are changed for its cause.
    fn fixes_of(
        &mut self,
        listed: &Listed,
        own: &[Amount],
        (scope, sizer): (&Scope, &mut Sizer),
    ) -> Result<Vec<Fix>, Stop> {
        let (cause, mix) = (listed.notes.cause, mix(listed));
        let choices = sizer.choices(&mix, cause);
        let in_loop = sizer.cuts.keys().filter(|(id, _)| listed.notes.counts.contains_key(id));
        // Its own changes were sized with those that other causes make in it, so a fix has both.
        let undone: Vec<_> =
            own.iter().chain(in_loop.filter(|it| !own.contains(it))).copied().collect();
        let likeliest = |among: &[Amount]| choices.iter().copied().find(|it| among.contains(it));
        let first = likeliest(own).or_else(|| likeliest(&undone)).or(undone.first().copied());
        let own = Vec::from_iter(own.iter().copied().chain(first));
        let first = first.map(|amount| sizer.fix(amount, &undone));

        // Where a price will do, recipes are left alone.
        let is_price = |(_, slot): &Amount| *slot == scope.target || scope.is_money(*slot);
        let has_price = own.iter().any(is_price);
        let choices =
            choices.into_iter().filter(|it| !own.contains(it) && (is_price(it) || !has_price));
        let mut others = Vec::new();
        for amount in choices.take(FIXES) {
            if self.extra.spend(0) {
                others.extend(sizer.instead(&undone, (amount, cause), &mut self.extra)?);
            }
        }
        others.sort_by_cached_key(|fix| (fix.with.len(), fix.share()));
        Ok(first.into_iter().chain(others).take(FIXES).collect())
    }
}

fn mix(listed: &Listed) -> Fractions {
    listed.notes.counts.iter().map(|(&id, count)| (id, Ratio::from(count.clone()))).collect()
}
