//! What an all-clear may owe to the opening state, and not to the prices.

use std::collections::BTreeSet;

use multiagent_kernel::{Integer, MoveId, SlotId, Stop};
use multiagent_solve::lp::Effort;

use crate::{
    Warning,
    hunt::{Hunt, Probe, probe},
    mix,
    play::Summary,
    program::Rows,
    scope::{Scope, raises},
};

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

/// A loop with no draw that only a want of the target keeps out of reach. `was_hard` says that the
/// cheap ceilings were not enough for the proof.
pub(crate) fn unaffordable(scope: &Scope, was_hard: bool) -> Result<Option<Warning>, Stop> {
    let Scope { model, target, budget, .. } = *scope;
    let stake = |id: MoveId| scope.net[id].term(target).map(|term| &term.least);
    let held = scope.opening(target);
    if !was_hard && dead(scope).filter_map(stake).all(|stake| stake <= held) {
        return Ok(None);
    }
    let plenty = (scope.net.move_ids().filter_map(stake).sum::<Integer>() + held) * u64::MAX;
    let mut net = scope.net.clone();
    net.opening[target.index()] = match &net.caps[target.index()] {
        Some(cap) => (cap / 2u8).max(held.clone()),
        None => plenty,
    };
    let rich = Scope::new(model, &net, target, &BTreeSet::new(), budget)?;
    let (mut hunt, mut effort) = (Hunt::default(), Effort(5_000_000));
    let moves = hunt.candidates(&rich);
    let Probe::Mixes(mixes) = probe(&rich, &moves, Rows::default(), &mut effort)? else {
        return Ok(None);
    };
    for counts in mixes.iter().filter(|it| mix::obstructive(&rich, it).is_empty()).take(8) {
        let Ok(lasso) = hunt.realize(&rich, counts, &mut effort)? else { continue };
        let whole = Summary::of(&net, &lasso.concat());
        let capital = whole.and_then(|it| Some(it.term(target)?.least.clone()));
        if let Some(capital) = capital.filter(|capital| capital > held) {
            let payer = net[mix::payer(&rich, counts)].rate;
            return Ok(Some(Warning::NeedsCapital { payer, capital }));
        }
    }
    Ok(None)
}

fn dead<'a>(scope: &'a Scope) -> impl Iterator<Item = MoveId> + use<'a> {
    let mut is_live = vec![false; scope.net.moves.len()];
    scope.live.iter().for_each(|id| is_live[id.index()] = true);
    (0..is_live.len()).filter(move |&at| !is_live[at]).map(MoveId::new)
}
