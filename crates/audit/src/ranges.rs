//! The cheap ceilings: the solver's range for each slot alone, in the terms of the evidence.

use std::collections::BTreeMap;

use multiagent_evidence::{Range, Reach};
use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop, Term};
use multiagent_solve::{Interval, Ranges};

/// The ranges that some moves keep to, and those of them that may fire, as they came to fit.
pub(crate) fn spread(
    net: &Net,
    moves: impl Iterator<Item = MoveId>,
    budget: &Budget,
) -> Result<Reach, Stop> {
    let Ranges { slots, live } = Ranges::new(net, moves, budget)?;
    Ok(Reach { ranges: slots.into_iter().map(range).collect(), live })
}

/// The ranges of a model in which nothing fires.
pub(crate) fn opening(net: &Net) -> Vec<Range> {
    let exactly = |held: &Integer| Range { floor: held.clone(), ceiling: Some(held.clone()) };
    net.opening.iter().map(exactly).collect()
}

/// Makes a range hold every balance that a term can lead to.
pub(crate) fn widen(narrow: &mut Range, term: &Term) {
    let mut wide = interval(term.slot, narrow);
    wide.widen(term);
    *narrow = range(wide);
}

/// The ranges that say more than the caps do.
pub(crate) fn claim(net: &Net, ranges: &[Range]) -> BTreeMap<SlotId, Range> {
    let slots = net.slot_ids().zip(ranges).zip(&net.caps);
    let telling =
        slots.filter(|((_, range), cap)| !range.floor.is_zero() || range.ceiling != **cap);
    telling.map(|((slot, range), _)| (slot, range.clone())).collect()
}

pub(crate) fn interval(slot: SlotId, range: &Range) -> Interval {
    Interval { slot, least: range.floor.clone(), most: range.ceiling.clone() }
}

fn range(interval: Interval) -> Range {
    Range { floor: interval.least, ceiling: interval.most }
}
