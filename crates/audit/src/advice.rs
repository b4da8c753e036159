//! What to tell a designer besides the verdict.

use std::collections::BTreeSet;

use multiagent_evidence::fingerprint;
use multiagent_kernel::{Integer, MoveId, Quantity, SlotId, Stop, Term};
use multiagent_solve::lp::Ratio;

use crate::{
    effort::Task,
    mix,
    notes::Fix,
    notes::Lack,
    notes::LoopNotes,
    notes::Unplayed,
    play::{Counts, Play, Summary, nearest},
    program::{Answer, Flows, Rows},
    scope::{Scope, magnitude, raises},
};

/// How many mixes that could not be played are reported.
pub(crate) const UNPLAYED: usize = 10;

/// `needs` is what a pass asks of the state that it starts from.
pub(crate) fn notes<'a>(
    scope: &Scope,
    counts: &Counts,
    needs: impl Iterator<Item = &'a Term>,
) -> Result<LoopNotes, Stop> {
    let (moves, paying) = (Vec::from_iter(counts.keys().copied()), mix::payer(scope, counts));
    let payer = scope.net[paying].rate;
    let real = moves.iter().filter(|&&id| scope.is_real(id));
    let names: BTreeSet<_> = real.map(|&id| scope.name(id)).collect();
    let id = fingerprint(&(scope.model.slot_name(scope.target), names))["sha256:".len()..][..12]
        .to_owned();

    let surpluses = surpluses(scope, &moves)?;
    let own = Ratio::from(mix::gain(scope, counts)) / (&counts[&paying] * scope.batch(paying));
    let best = surpluses.iter().filter(|(id, _)| *id == paying).map(|(_, it)| it.clone());
    let margin = best.fold(own, Ord::max);
    let mut fixes: Vec<_> = surpluses.iter().filter_map(|(id, it)| fix(scope, *id, it)).collect();
    fixes.sort_by_cached_key(|Fix { rate, from, to }| {
        (*rate != payer, Ratio::from(from - to) / magnitude(from))
    });
    let stakes = needs.filter(|term| term.slot == scope.target).map(|term| term.least.clone());
    let capital = stakes.max().unwrap_or_default();
    Ok(LoopNotes { id, payer, capital, margin, fixes })
}

/// For each price in a loop, the most that its moves gain in any proportions, for one firing at that
/// price. The shortest loop may sell only part of what it makes, so its own gain would say too
/// little. There is none for a move without which they still pay.
fn surpluses(scope: &Scope, moves: &[MoveId]) -> Result<Vec<(MoveId, Ratio)>, Stop> {
    let (mut surpluses, mut effort) = (Vec::new(), Task::Advice.effort());
    // Without levels, a pity counter would seem to pay more than it does.
    let levels = moves.iter().any(|&id| scope.is_mean(id));
    let mut priced: Vec<_> = moves.iter().map(|&id| (scope.price(id), id)).collect();
    priced.retain(|(pay, _)| !pay.is_zero());
    priced.sort_by(|a, b| b.cmp(a));
    for (_, id) in priced {
        // Bindings of one rate share its price, so a change to one of them is no fix.
        if moves.iter().any(|&other| other != id && scope.net[other].rate == scope.net[id].rate) {
            continue;
        }
        if !effort.spend(0) {
            break;
        }
        let quotas = &[(id, Integer::ONE)];
        let rows =
            Rows { gain: Some(scope.target), income: true, levels, quotas, ..Rows::default() };
        if let Answer::Best(best) =
            Flows::new(scope, &scope.ranges, moves, rows).solve(&mut effort)?
        {
            surpluses.push((id, best.gain));
        }
    }
    Ok(surpluses)
}

/// The least change of a price that takes a surplus away, unless it would have to turn into a cost.
fn fix(scope: &Scope, id: MoveId, surplus: &Ratio) -> Option<Fix> {
    let from = scope.price(id);
    let to = &from - surplus.ceil();
    let is_sound = to < from && (from < Integer::ZERO || to >= Integer::ZERO);
    is_sound.then(|| Fix { rate: scope.net[id].rate, from, to })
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
    let mut mix: Vec<_> = counts.iter().filter(|(id, _)| scope.is_real(**id)).collect();
    mix.sort_by_key(|(id, _)| scope.rank(**id));
    Unplayed {
        mix: mix.into_iter().map(|(&id, count)| (scope.net[id].rate, firings(id, count))).collect(),
        gain: mix::gain(scope, counts),
        lacks: lacks.collect(),
    }
}

/// The slots that open empty and that no rate fills, though one that never fires asks for them.
pub(crate) fn unobtainable(scope: &Scope) -> Vec<SlotId> {
    let asked = dead(scope).flat_map(|id| &scope.net[id].terms).filter(|it| !it.least.is_zero());
    let mut slots: BTreeSet<_> = asked.map(|term| term.slot).collect();
    slots.retain(|&slot| scope.opening(slot).is_zero() && slot != scope.target);
    if !slots.is_empty() {
        for term in scope.net.moves.iter().flat_map(|it| &it.terms).filter(|term| raises(term)) {
            slots.remove(&term.slot);
        }
    }
    slots.into_iter().collect()
}

fn dead<'a>(scope: &'a Scope) -> impl Iterator<Item = MoveId> + use<'a> {
    let mut is_live = vec![false; scope.net.moves.len()];
    scope.live.iter().for_each(|id| is_live[id.index()] = true);
    (0..is_live.len()).filter(move |&at| !is_live[at]).map(MoveId::new)
}
