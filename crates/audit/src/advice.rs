//! What to tell a designer besides the verdict.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::fingerprint;
use multiagent_kernel::{Integer, Quantity};
use multiagent_solve::lp::Ratio;

use crate::{
    Fix, Lack, LoopNotes, Unplayed, Warning, mix,
    play::{Counts, Play, Summary, nearest},
    scope::{Scope, ceil_div, magnitude, raises},
};

pub(crate) fn notes(scope: &Scope, counts: &Counts, summary: &Summary) -> LoopNotes {
    let rate = |id| scope.net[id].rate;
    let (payer, gain) = (rate(mix::payer(scope, counts)), mix::gain(scope, counts));
    let name = |rate| scope.model.rate(rate).name.as_str();
    let names: BTreeSet<_> = counts.keys().map(|&id| name(rate(id))).collect();
    let id = fingerprint(&(name(payer), names))["sha256:".len()..][..12].to_owned();

    // Bindings of one rate share its price, so a fix is offered only where they all pay alike.
    let mut by_rate = BTreeMap::<_, (BTreeSet<_>, Integer)>::new();
    for (&id, count) in counts {
        let (pays, firings) = by_rate.entry(rate(id)).or_default();
        pays.insert(scope.pay(id));
        *firings += count;
    }
    let fixes = by_rate.into_iter().filter_map(|(rate, (mut pays, firings))| {
        let from = pays.pop_first().filter(|pay| pays.is_empty() && !pay.is_zero())?;
        let to = &from - ceil_div(&gain, &firings);
        (from < Integer::ZERO || to >= Integer::ZERO).then_some(Fix { rate, from, to })
    });
    let mut fixes: Vec<_> = fixes.collect();
    fixes.sort_by_cached_key(|Fix { rate, from, to }| {
        (*rate != payer, Ratio::from(from - to) / magnitude(from))
    });
    let capital = summary.term(scope.target).map_or(Integer::ZERO, |term| term.least.clone());
    LoopNotes { id, payer, capital, fixes }
}

pub(crate) fn unplayed(scope: &Scope, counts: &Counts, order: Option<&Summary>) -> Unplayed {
    // With no order to go by, what a single firing of each move lacks still tells something.
    let singles =
        counts.keys().filter_map(|&id| Summary::of(scope.net, &[Play::Fire(id, Integer::ONE)]));
    let singles: Vec<_> = singles.filter(|_| order.is_none()).collect();
    let kept = singles.iter().flat_map(Summary::terms).filter(|term| term.delta.is_zero());
    let lacks = order.into_iter().flat_map(Summary::terms).chain(kept).filter_map(|term| {
        let held = scope.opening(term.slot);
        let needed = nearest(term, held);
        (needed != held).then(|| Lack {
            slot: term.slot,
            needed: needed.clone(),
            held: held.clone(),
        })
    });
    let firings = |count: &Integer| Quantity::try_from(count.clone()).unwrap_or_default();
    let mut mix: Vec<_> = counts.iter().collect();
    mix.sort_by_key(|(id, _)| scope.rank(**id));
    Unplayed {
        mix: mix.into_iter().map(|(&id, count)| (scope.net[id].rate, firings(count))).collect(),
        gain: mix::gain(scope, counts),
        lacks: lacks.collect(),
    }
}

/// A loop through an intended rate is never listed, so one that takes what money buys can hide one.
pub(crate) fn warnings(scope: &Scope) -> Vec<Warning> {
    let intended: Vec<_> = scope.live.iter().copied().filter(|&id| scope.is_intended(id)).collect();
    if intended.is_empty() {
        return Vec::new();
    }
    let (mut bought, mut pending) = (BTreeSet::from([scope.target]), vec![scope.target]);
    while let Some(slot) = pending.pop() {
        for &id in scope.changers(slot, false).iter().filter(|&&id| !scope.is_intended(id)) {
            let outputs = scope.goods(id).filter(|term| raises(term));
            pending.extend(outputs.map(|term| term.slot).filter(|&slot| bought.insert(slot)));
        }
    }
    let mut taken = BTreeSet::new();
    for step in intended.into_iter().map(|id| &scope.net[id]) {
        let bound = scope.model.rules().bind(step.rate, &step.accounts);
        let effects = bound.iter().flat_map(|bound| &bound.effects);
        let effects = effects.filter(|it| !it.consume.is_zero() && bought.contains(&it.slot));
        taken.extend(effects.map(|effect| (step.rate, effect.slot)));
    }
    taken.into_iter().map(|(rate, slot)| Warning::IntendedTakesGoods { rate, slot }).collect()
}
