//! What to tell a designer besides the verdict.

use std::collections::BTreeSet;

use multiagent_evidence::fingerprint;
use multiagent_kernel::{Integer, MoveId, Quantity, Stop, Term};
use multiagent_solve::lp::{Effort, Ratio};

use crate::{
    Fix, Lack, LoopNotes, Unplayed, Warning, mix,
    play::{Counts, Play, Summary, nearest},
    program::{Answer, Flows, Rows},
    scope::{Scope, magnitude, raises},
};

/// `needs` is what a pass asks of the state that it starts from.
pub(crate) fn notes<'a>(
    scope: &Scope,
    counts: &Counts,
    needs: impl Iterator<Item = &'a Term>,
) -> Result<LoopNotes, Stop> {
    let rate = |id| scope.net[id].rate;
    let payer = rate(mix::payer(scope, counts));
    let name = |rate| scope.model.rate(rate).name.as_str();
    let names: BTreeSet<_> = counts.keys().map(|&id| name(rate(id))).collect();
    let id = fingerprint(&(scope.model.slot_name(scope.target), names))["sha256:".len()..][..12]
        .to_owned();

    let mut fixes = fixes(scope, &counts.keys().copied().collect::<Vec<_>>())?;
    fixes.sort_by_cached_key(|Fix { rate, from, to }| {
        (*rate != payer, Ratio::from(from - to) / magnitude(from))
    });
    let stakes = needs.filter(|term| term.slot == scope.target).map(|term| term.least.clone());
    let capital = stakes.max().unwrap_or_default();
    Ok(LoopNotes { id, payer, capital, fixes })
}

/// For each price in a loop, the least change after which its moves do not pay in any proportions.
/// The shortest loop may sell only part of what it makes, so its own gain would ask for too little.
fn fixes(scope: &Scope, moves: &[MoveId]) -> Result<Vec<Fix>, Stop> {
    let (mut fixes, mut effort) = (Vec::new(), Effort(5_000_000));
    let mut priced: Vec<_> = moves.iter().map(|&id| (scope.price(id), id)).collect();
    priced.retain(|(pay, _)| !pay.is_zero());
    priced.sort_by(|a, b| b.cmp(a));
    for (from, id) in priced {
        let rate = scope.net[id].rate;
        // Bindings of one rate share its price, so a change to one of them is no fix.
        if moves.iter().any(|&other| other != id && scope.net[other].rate == rate) {
            continue;
        }
        if !effort.spend(0) {
            break;
        }
        let to = break_even(scope, moves, id, &mut effort)?.filter(|to| *to < from);
        fixes.extend(to.map(|to| Fix { rate, from, to }));
    }
    Ok(fixes)
}

/// The most that one of some moves may add to the target, if they are not to pay in any proportions.
/// There is none where they pay without it, or where a price would have to turn into a cost.
pub(crate) fn break_even(
    scope: &Scope,
    moves: &[MoveId],
    id: MoveId,
    effort: &mut Effort,
) -> Result<Option<Integer>, Stop> {
    let (from, quotas) = (scope.price(id), &[(id, Integer::ONE)]);
    // Without levels, a pity counter would seem to pay more than it does.
    let levels = moves.iter().any(|&id| scope.is_mean(id));
    let rows = Rows { gain: Some(scope.target), income: true, levels, quotas, ..Rows::default() };
    let Answer::Best(best) = Flows::new(scope, &scope.ranges, moves, rows).solve(effort)? else {
        return Ok(None);
    };
    Ok(Some(&from - best.gain.ceil()).filter(|to| from < Integer::ZERO || *to >= Integer::ZERO))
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
    let firings =
        |id, count: &Integer| Quantity::try_from(count * scope.batch(id)).unwrap_or_default();
    let mut mix: Vec<_> = counts.iter().collect();
    mix.sort_by_key(|(id, _)| scope.rank(**id));
    Unplayed {
        mix: mix.into_iter().map(|(&id, count)| (scope.net[id].rate, firings(id, count))).collect(),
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
