//! What is known of a net before any state is stored: which moves may ever fire, which slots need
//! a field, and how large those fields can get.

use dashu_base::BitTest;
use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop};
use rustc_hash::FxHashSet;

use super::meter::Meter;
use crate::{
    Interval, Ranges,
    tokens::{self, Group, Seeds},
};

/// Where the balance of a slot is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// Nowhere, since it never changes or is ignored.
    Constant,
    /// In a field of its own.
    Own { field: usize },
    /// In a field with other slots that hold at most one token between them. The field holds the
    /// code of the slot with the token, or zero.
    Shared { field: usize, code: u64 },
}

/// What a field has to hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    /// The bits that it needs now. They also hold the most that any one move adds to it.
    pub(super) bits: usize,
    /// The most bits that it will ever need.
    pub(super) ceiling: usize,
    /// How many slots share it, or 1.
    pub(super) slots: usize,
}

/// The facts about a net that hold for every layout.
#[derive(Debug)]
pub(crate) struct Survey {
    /// The moves that may ever fire, in order.
    pub(crate) live: Vec<MoveId>,
    /// For each slot, balances that it never leaves.
    pub(crate) ranges: Vec<Interval>,
    /// The home of each slot.
    pub(crate) homes: Vec<Home>,
    /// Disjoint sets of slots that hold at most one token between them.
    pub(crate) groups: Vec<Vec<SlotId>>,
    /// The demand of each field.
    pub(super) demands: Vec<Demand>,
    /// The slots, moves and terms of the net.
    pub(super) size: usize,
}

impl Survey {
    /// Surveys a net. The slots that are kept `apart` share no field, and those that are `ignored`
    /// get none.
    pub(super) fn new(
        net: &Net,
        apart: &[SlotId],
        ignored: &[SlotId],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (Ranges { slots: ranges, live }, groups) = invariants(net, ignored, meter)?;
        let mut own: Vec<Option<Demand>> = vec![None; net.opening.len()];
        let mut may_share = vec![true; net.opening.len()];
        for &id in &live {
            meter.tick(net[id].terms.len())?;
            for term in &net[id].terms {
                let slot = term.slot.index();
                // "Not this code" is no interval of a shared field.
                may_share[slot] &= !(term.delta.is_zero() && term.most == Some(Integer::ZERO));
                if !term.delta.is_zero() {
                    let opening = || Demand::new(&net.opening[slot], &ranges[slot]);
                    let added = (&term.delta).max(&Integer::ZERO).bit_len();
                    own[slot].get_or_insert_with(opening).hold(added);
                }
            }
        }
        for slot in apart {
            may_share[slot.index()] = false;
        }
        for slot in ignored {
            own[slot.index()] = None;
        }

        let mut homes = vec![Home::Constant; net.opening.len()];
        let mut demands = Vec::new();
        for mut group in groups.iter().cloned() {
            group.retain(|slot| may_share[slot.index()] && own[slot.index()].is_some());
            if group.len() > 1 {
                for (slot, code) in group.iter().zip(1..) {
                    homes[slot.index()] = Home::Shared { field: demands.len(), code };
                    own[slot.index()] = None;
                }
                let bits = group.len().bit_len();
                demands.push(Demand { bits, ceiling: bits, slots: group.len() });
            }
        }
        for (home, demand) in homes.iter_mut().zip(own) {
            if let Some(demand) = demand {
                *home = Home::Own { field: demands.len() };
                demands.push(demand);
            }
        }
        let size = homes.len() + net.moves.iter().map(|it| 1 + it.terms.len()).sum::<usize>();
        Ok(Self { live, ranges, homes, groups, demands, size })
    }
}

impl Home {
    /// The field, where there is one.
    pub(crate) fn field(self) -> Option<usize> {
        match self {
            Self::Constant => None,
            Self::Own { field } | Self::Shared { field, .. } => Some(field),
        }
    }
}

impl Demand {
    fn new(opening: &Integer, range: &Interval) -> Self {
        let ceiling = range.most.as_ref().map_or(usize::MAX, |most| most.bit_len().max(1));
        Self { bits: opening.bit_len().max(1), ceiling, slots: 1 }
    }

    /// Asks for at least this many bits.
    pub(super) fn hold(&mut self, bits: usize) {
        self.bits = self.bits.max(bits);
    }
}

/// The ranges of a net and its disjoint one-token groups, each sharpened by the other.
fn invariants(
    net: &Net,
    ignored: &[SlotId],
    meter: &mut Meter,
) -> Result<(Ranges, Vec<Vec<SlotId>>), Stop> {
    let mut ranges = Ranges::metered(net, net.move_ids(), meter)?;
    ranges.live.sort_unstable();
    let groups = tokens::groups(net, &ranges.live, ignored, Seeds::Tokens, meter)?;

    // A shared field cannot express a need for two tokens, so no such move may stay live.
    let dead: FxHashSet<_> = groups.iter().flat_map(|group| &group.dead).collect();
    if !dead.is_empty() {
        let rest = ranges.live.iter().enumerate().filter(|(at, _)| !dead.contains(at));
        ranges = Ranges::metered(net, rest.map(|(_, &id)| id), meter)?;
        ranges.live.sort_unstable();
    }
    let (mut disjoint, mut is_taken) = (Vec::new(), vec![false; net.opening.len()]);
    for Group { mut slots, .. } in groups {
        slots.retain(|&slot| !std::mem::replace(&mut is_taken[slot], true));
        for &slot in &slots {
            ranges.slots[slot].narrow(&Integer::ZERO, Some(&Integer::ONE));
        }
        disjoint.push(slots.into_iter().map(SlotId::new).collect());
    }
    Ok((ranges, disjoint))
}
