//! Between the imagined moves of a setting and a loop that the kernel can replay.
//!
//! Finds stand first in a set-up, and become what the loop needs at the start. Supplies are taken
//! out of a pass, which then uses up its limits.

use std::collections::BTreeMap;

use multiagent_evidence::{Limit, Strategy};
use multiagent_kernel::{Integer, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use super::LoopSearch;
use crate::{
    effort::Task,
    play::{Play, State, Summary},
    ranges,
    scope::{Scope, raises},
    setup,
};

impl LoopSearch {
    /// A set-up for a start with more in it: money if that will do, or else also the items that
    /// nothing leads to, or else any item.
    pub(super) fn way_with_finds(
        &mut self,
        scope: &Scope,
        needs: &[Term],
        allowance: u64,
    ) -> Result<Option<Vec<Play>>, Stop> {
        let Some(setting) = scope.setting.filter(|it| !it.finds().is_empty()) else {
            return Ok(None);
        };
        if self.extra_starts.is_empty() {
            self.extra_starts = extra_starts(scope)?;
        }
        for slots in &self.extra_starts {
            let mut state = State::open(scope.net);
            for &slot in slots {
                let held = scope.opening(slot);
                let exact = needs.iter().find(|it| it.slot == slot && it.most.is_some());
                let plenty = match (exact, &scope.net.caps[slot.index()]) {
                    (Some(need), _) => need.least.clone(),
                    (None, Some(cap)) => cap / 2u8,
                    (None, None) => scope.budget.largest.clone().into(),
                };
                state.set(slot, plenty.max(held.clone()));
            }
            let Some(plays) = setup::find_from(state, scope, &[], needs, &mut Effort(allowance))?
            else {
                continue;
            };
            let finds = lacking(scope, &plays, needs).into_iter();
            let finds =
                finds.map(|(slot, amount)| Some(Play::Fire(*setting.finds().get(&slot)?, amount)));
            let Some(plays) = finds.chain(plays.into_iter().map(Some)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let whole = Summary::of(scope.net, &plays);
            if whole.is_some_and(|whole| State::open(scope.net).admits(whole.terms()))
                && State::after(scope.net, &plays).admits(needs)
            {
                return Ok(Some(plays));
            }
        }
        Ok(None)
    }

    /// The same loop with no supplies, and with a set-up that gathers its limits instead.
    pub(super) fn without_supplies(
        &mut self,
        scope: &Scope,
        [setup, pass]: [Vec<Play>; 2],
        strategy: &mut Option<Strategy>,
    ) -> Result<Option<[Vec<Play>; 2]>, Stop> {
        let Some(limits) = scope.setting.map(|it| it.limits()).filter(|it| !it.is_empty()) else {
            return Ok(Some([setup, pass]));
        };
        let mut pinned = Vec::new();
        if let Some(Strategy { followed, choices }) = strategy {
            choices.retain(|(_, it)| it.rate.index() < scope.model.rules().rates().len());
            for at in (0..followed.len()).rev() {
                if limits.contains_key(&followed[at]) {
                    followed.remove(at);
                    choices.iter_mut().for_each(|(state, _)| drop(state.remove(at)));
                }
            }
            let start = State::after(scope.net, &setup);
            pinned.extend(followed.iter().map(|&slot| {
                let held = start.get(slot).clone();
                Term { slot, least: held.clone(), most: Some(held), delta: Integer::ZERO }
            }));
        }
        let pass = Play::retain(&pass, &|id| scope.is_real(id));
        let Some(once) = Summary::of(scope.net, &pass) else { return Ok(None) };
        let runs_out = |it: &Term| limits.get(&it.slot) == Some(&Limit::Stock { renewed: false });
        let twice = Summary::of(scope.net, &Play::repeat(&2.into(), &pass));
        let twice = twice.filter(|_| once.terms().any(runs_out));
        for summary in twice.iter().chain([&once]) {
            // A long pass waits for what the clock renews, and so need not start with all of it.
            let needs = summary.terms().filter(|it| !scope.is_awaited(it.slot));
            let needs: Vec<_> = needs.chain(&pinned).cloned().collect();
            if let Some(setup) = self.way_to(scope, &needs, &mut Task::Loop.effort())? {
                return Ok(Some([setup, pass]));
            }
        }
        Ok(None)
    }
}

/// What a set-up finds, and its other plays.
pub(super) fn split_finds<'p>(
    scope: &Scope,
    setup: &'p [Play],
) -> (BTreeMap<SlotId, Integer>, &'p [Play]) {
    let find = |play: &Play| match play {
        Play::Fire(id, amount) if !scope.is_real(*id) => {
            Some((scope.net[*id].terms[0].slot, amount.clone()))
        }
        _ => None,
    };
    let finds: BTreeMap<_, _> = setup.iter().map_while(find).collect();
    let rest = &setup[finds.len()..];
    (finds, rest)
}

/// The sets of slots that a start may be given more of, the least far-fetched first.
fn extra_starts(scope: &Scope) -> Result<Vec<Vec<SlotId>>, Stop> {
    let (net, setting) = (scope.net, scope.setting.expect("only a setting has finds"));
    let all = Vec::from_iter(setting.finds().keys().copied());
    let is_money = |slot: &SlotId| setting.is_money(*slot);
    let money_finds = setting.finds().iter().filter(|it| is_money(it.0)).map(|it| *it.1);
    let moves = net.move_ids().filter(|&id| scope.is_real(id)).chain(money_finds);
    let mut is_made = vec![false; net.opening.len()];
    for id in ranges::spread(net, moves, scope.budget)?.live {
        let made = net[id].terms.iter().filter(|it| raises(it) && it.least.is_zero());
        made.for_each(|term| is_made[term.slot.index()] = true);
    }
    let some = |test: &dyn Fn(&SlotId) -> bool| all.iter().copied().filter(test).collect();
    let rare = some(&|slot| is_money(slot) || !is_made[slot.index()]);
    let mut extra_starts = vec![some(&is_money), rare, all];
    extra_starts.dedup();
    Ok(extra_starts)
}

/// How much the opening state lacks for some plays, and for some needs after them.
fn lacking(scope: &Scope, plays: &[Play], needs: &[Term]) -> BTreeMap<SlotId, Integer> {
    let summary = Summary::of(scope.net, plays).unwrap_or_default();
    let before = summary.terms().map(|term| (term.slot, term.least.clone()));
    let after = needs.iter().map(|term| (term.slot, &term.least - summary.delta(term.slot)));
    let mut lacking = BTreeMap::<_, Integer>::new();
    for (slot, least) in before.chain(after).filter(|(slot, least)| least > scope.opening(*slot)) {
        let most = lacking.entry(slot).or_default();
        *most = (least - scope.opening(slot)).max(most.clone());
    }
    lacking
}
