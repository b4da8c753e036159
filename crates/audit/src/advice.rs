//! What to tell a designer besides the verdict.

use std::collections::BTreeSet;

use multiagent_evidence::fingerprint;
use multiagent_kernel::{Integer, MoveId, Quantity, RateId, SlotId, Stop, Term};
use multiagent_solve::lp::Ratio;

use crate::{
    effort::Task,
    mix,
    notes::{Lack, LoopNotes, Unplayed},
    play::{Counts, Play, Summary, nearest},
    program::{Answer, Flows, Rows},
    scope::{Scope, raises},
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
    let id = id(scope, moves.iter().filter(|&&id| scope.is_real(id)).map(|&id| scope.net[id].rate));

    let own = Ratio::from(mix::gain(scope, counts)) / (&counts[&paying] * scope.batch(paying));
    let margin = best_margin(scope, &moves, paying)?.into_iter().fold(own, Ord::max);
    let stakes = needs.filter(|term| term.slot == scope.target).map(|term| term.least.clone());
    let capital = stakes.max().unwrap_or_default();
    let counts = counts.iter().filter(|(id, _)| scope.is_real(**id));
    let counts = counts.map(|(&id, count)| (id, count.clone())).collect();
    let (also_pays, fixes, compounds) = Default::default();
    Ok(LoopNotes { id, payer, cause: payer, also_pays, capital, margin, fixes, compounds, counts })
}

/// A short hash of the names of a loop's target and rates.
pub(crate) fn id(scope: &Scope, rates: impl IntoIterator<Item = RateId>) -> String {
    let names: BTreeSet<_> = rates.into_iter().map(|rate| &scope.model.rate(rate).name).collect();
    fingerprint(&(scope.model.slot_name(scope.target), names))["sha256:".len()..][..12].to_owned()
}

/// The most that some moves gain in any proportions, for one firing of their payer. The shortest loop
/// may sell only part of what it makes, so its own gain would say too little. There is none where
/// they still pay without it.
fn best_margin(scope: &Scope, moves: &[MoveId], payer: MoveId) -> Result<Option<Ratio>, Stop> {
    // Without levels, a pity counter would seem to pay more than it does.
    let levels = moves.iter().any(|&id| scope.is_mean(id));
    let quotas = &[(payer, Integer::ONE)];
    let rows = Rows { gain: Some(scope.target), income: true, levels, quotas, ..Rows::default() };
    Ok(match Flows::new(scope, &scope.ranges, moves, rows).solve(&mut Task::Extra.effort())? {
        Answer::Best(best) => Some(best.gain),
        Answer::Ray(_) | Answer::GaveUp => None,
    })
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
    // The counts of a corner or a ray are no numbers of firings.
    let firings = |id, count| if scope.is_exact(id) { firings(id, count) } else { Quantity::ONE };
    let mut mix: Vec<_> = counts.iter().filter(|(id, _)| scope.is_real(**id)).collect();
    mix.sort_by_key(|(id, _)| scope.rank(**id));
    Unplayed {
        mix: mix.into_iter().map(|(&id, count)| (scope.net[id].rate, firings(id, count))).collect(),
        gain: mix::gain(scope, counts),
        lacks: lacks
            .filter(|lack| scope.model.rules().is_declared(lack.slot) || scope.model.is_plain())
            .collect(),
        varies: !counts.keys().all(|&id| scope.is_exact(id)),
    }
}

/// The slots that open empty and that no rate fills, though one that never fires asks for them.
pub(crate) fn unobtainable(scope: &Scope) -> Vec<SlotId> {
    let asked = dead(scope).flat_map(|id| &scope.net[id].terms).filter(|it| !it.least.is_zero());
    let mut slots: BTreeSet<_> = asked.map(|term| term.slot).collect();
    slots.retain(|&slot| {
        scope.opening(slot).is_zero() && slot != scope.target && !scope.net.is_loose(slot)
    });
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
