//! What is known of a net before any state is stored: which moves may ever fire, which slots need
//! a field, and how large those fields can get.

use std::collections::VecDeque;

use dashu_base::BitTest;
use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop, Term};

use super::{lists::Lists, meter::Meter, tokens};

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
        let live = live_moves(net, meter)?;
        let mut own: Vec<Option<Demand>> = vec![None; net.opening.len()];
        let mut may_share = vec![true; net.opening.len()];
        for &id in &live {
            meter.tick(net[id].terms.len())?;
            for term in &net[id].terms {
                let slot = term.slot.index();
                // "Not this code" is no interval of a shared field.
                may_share[slot] &= !(term.delta.is_zero() && term.most == Some(Integer::ZERO));
                if !term.delta.is_zero() {
                    own[slot].get_or_insert_with(|| Demand::opening(&net.opening[slot])).meet(term);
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
        let groups = tokens::groups(net, &live, ignored, meter)?;
        for mut group in groups.iter().cloned() {
            for slot in &group {
                own[slot.index()].iter_mut().for_each(|demand| demand.ceiling = 1);
            }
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
        Ok(Self { live, homes, groups, demands, size })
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
    fn opening(balance: &Integer) -> Self {
        let bits = balance.bit_len().max(1);
        Self { bits, ceiling: bits, slots: 1 }
    }

    fn meet(&mut self, term: &Term) {
        if term.delta > Integer::ZERO {
            let reached = term.most.as_ref().map(|most| (most + &term.delta).bit_len());
            self.ceiling = self.ceiling.max(reached.unwrap_or(usize::MAX));
            self.hold(term.delta.bit_len());
        }
    }

    /// Asks for at least this many bits.
    pub(super) fn hold(&mut self, bits: usize) {
        self.bits = self.bits.max(bits);
    }
}

/// The moves that are not ruled out by a slot which never moves towards what they ask of it.
fn live_moves(net: &Net, meter: &mut Meter) -> Result<Vec<MoveId>, Stop> {
    let event = |slot: SlotId, rises: bool| 2 * slot.index() + usize::from(rises);
    let mut awaited = vec![0usize; net.moves.len()];
    // Moves wake in no order, so what each brings about is copied out of the net, which is large.
    let (mut waits, mut effects, mut own) = (Vec::new(), Lists::new(), Vec::new());
    for id in net.move_ids() {
        meter.tick(net[id].terms.len())?;
        let changes = net[id].terms.iter().filter(|term| !term.delta.is_zero());
        own.clear();
        own.extend(changes.map(|term| event(term.slot, term.delta > Integer::ZERO) as u32));
        effects.push(&own);
        for term in &net[id].terms {
            let opening = &net.opening[term.slot.index()];
            if !term.admits(opening) {
                awaited[id.index()] += 1;
                if term.admits(&term.least) {
                    waits.push((event(term.slot, *opening < term.least), id));
                }
            }
        }
    }

    let waiting = Lists::grouped(2 * net.opening.len(), &waits);
    let mut happened = vec![false; 2 * net.opening.len()];
    let mut woken: VecDeque<_> = net.move_ids().filter(|id| awaited[id.index()] == 0).collect();
    while let Some(id) = woken.pop_front() {
        meter.tick(1 + effects.get(id.index()).len())?;
        for event in effects.get(id.index()).iter().map(|&event| event as usize) {
            if !std::mem::replace(&mut happened[event], true) {
                for &waiter in waiting.get(event) {
                    awaited[waiter.index()] -= 1;
                    woken.extend((awaited[waiter.index()] == 0).then_some(waiter));
                }
            }
        }
    }
    Ok(net.move_ids().filter(|id| awaited[id.index()] == 0).collect())
}
