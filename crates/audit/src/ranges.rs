//! The cheap ceilings: a range for each slot alone.
//!
//! Ranges start as the opening balances. Once a move fits them, it widens each as far as any number
//! of its firings could, so every move is handled once, and what never fits is dead.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap, VecDeque},
};

use multiagent_evidence::{Range, Reach};
use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};

/// The moves that wait for a slot's range to widen, those that need least first.
#[derive(Clone, Default)]
struct Waiting<'a> {
    for_ceiling: BinaryHeap<Reverse<(&'a Integer, MoveId)>>,
    for_floor: BinaryHeap<(&'a Integer, MoveId)>,
}

/// The ranges that some moves keep to, and those of them that may fire, as they came to fit.
pub(crate) fn spread(
    net: &Net,
    moves: impl Iterator<Item = MoveId>,
    budget: &Budget,
) -> Result<Reach, Stop> {
    let (mut ranges, mut live) = (opening(net), Vec::new());
    let mut waiting = vec![Waiting::default(); ranges.len()];
    let mut queue: VecDeque<_> = moves.collect();
    for tried in 0u64.. {
        let Some(id) = queue.pop_front() else { break };
        if tried % 1024 == 0 {
            budget.check(Phase::Ceilings, 0)?;
        }
        let terms = &net[id].terms;
        if let Some(term) =
            terms.iter().find(|it| ranges[it.slot.index()].admitted_by(it).is_none())
        {
            let (range, waiting) = (&ranges[term.slot.index()], &mut waiting[term.slot.index()]);
            match term.most.as_ref().filter(|most| **most < range.floor) {
                Some(most) => waiting.for_floor.push((most, id)),
                None => waiting.for_ceiling.push(Reverse((&term.least, id))),
            }
            continue;
        }
        live.push(id);
        for term in terms {
            let (range, waiting) =
                (&mut ranges[term.slot.index()], &mut waiting[term.slot.index()]);
            widen(range, term);
            while waiting.for_floor.peek().is_some_and(|(most, _)| **most >= range.floor) {
                queue.extend(waiting.for_floor.pop().map(|(_, id)| id));
            }
            while waiting
                .for_ceiling
                .peek()
                .is_some_and(|Reverse((least, _))| range.contains(least))
            {
                queue.extend(waiting.for_ceiling.pop().map(|Reverse((_, id))| id));
            }
        }
    }
    Ok(Reach { ranges, live })
}

/// The ranges of a model in which nothing fires.
pub(crate) fn opening(net: &Net) -> Vec<Range> {
    net.opening
        .iter()
        .map(|held| Range { floor: held.clone(), ceiling: Some(held.clone()) })
        .collect()
}

/// Makes a range hold every balance that a term can lead to.
pub(crate) fn widen(range: &mut Range, term: &Term) {
    if term.delta > Integer::ZERO {
        let reached = term.most.as_ref().map(|most| most + &term.delta);
        range.ceiling = range.ceiling.take().zip(reached).map(|(old, new)| old.max(new));
    } else if term.delta < Integer::ZERO {
        range.floor = (&term.least + &term.delta).min(range.floor.clone());
    }
}

/// The ranges that say more than the caps do.
pub(crate) fn claim(net: &Net, ranges: &[Range]) -> BTreeMap<SlotId, Range> {
    let slots = net.slot_ids().zip(ranges).zip(&net.caps);
    let telling =
        slots.filter(|((_, range), cap)| !range.floor.is_zero() || range.ceiling != **cap);
    telling.map(|((slot, range), _)| (slot, range.clone())).collect()
}
