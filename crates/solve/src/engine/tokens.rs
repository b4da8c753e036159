//! Finds groups of slots that hold at most one token between them, such as the places where one
//! process can be.
//!
//! A group opens with one token. If every move that leaves a token in the group also needs one
//! there, the group never holds two. So a group grows from a slot with one token: backwards, since
//! a move that gives to it has to be *paid* from it, and then forwards, to follow the token.
//!
//! The search is greedy and its work is bounded. A group that it misses costs bits, never answers.

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop};

use super::{lists::Lists, meter::Meter};

/// How many times the search may look at each arc, on average.
const EFFORT: usize = 64;

/// A term that needs one token, leaves one, or both, seen from its slot or from its move.
#[derive(Clone, Copy)]
struct Arc {
    /// The move of a slot's arc, or the slot of a move's arc.
    to: u32,
    sides: Sides,
}

impl Arc {
    fn to(self) -> usize {
        self.to as usize
    }
}

/// A set of [`NEEDS`] and [`LEAVES`].
type Sides = u8;
const NEEDS: Sides = 1;
const LEAVES: Sides = 2;

/// Disjoint groups, each of which holds at most one token in every reachable state.
pub(super) fn groups(
    net: &Net,
    live: &[MoveId],
    ignored: &[SlotId],
    meter: &mut Meter,
) -> Result<Vec<Vec<SlotId>>, Stop> {
    let mut groups = Vec::new();
    if !net.opening.contains(&Integer::ONE) {
        return Ok(groups);
    }
    let (by_slot, by_move) = arcs(net, live, ignored, meter)?;
    let mut finder = Finder {
        opening: &net.opening,
        by_slot: &by_slot,
        by_move: &by_move,
        members: Vec::new(),
        sides: vec![0; live.len()],
        grouped: vec![false; net.opening.len()],
        fuel: EFFORT * by_slot.items().len(),
        meter,
    };
    for seed in 0..net.opening.len() {
        if net.opening[seed].is_one() && !by_slot.get(seed).is_empty() && finder.adopt(seed)? {
            finder.follow_token()?;
            groups.push(finder.take_group());
        }
    }
    Ok(groups)
}

/// The arcs of each slot and of each live move. A slot that some move treats as a count has none.
fn arcs(
    net: &Net,
    live: &[MoveId],
    ignored: &[SlotId],
    meter: &mut Meter,
) -> Result<(Lists<Arc>, Lists<Arc>), Stop> {
    let mut is_count = vec![false; net.opening.len()];
    ignored.iter().for_each(|slot| is_count[slot.index()] = true);
    let mut by_slot = Vec::new();
    for (to, &id) in live.iter().enumerate() {
        meter.tick(net[id].terms.len())?;
        for term in &net[id].terms {
            let slot = term.slot.index();
            match (u8::try_from(&term.least), u8::try_from(&term.least + &term.delta)) {
                (Ok(0), Ok(0)) => {}
                (Ok(needs @ 0..=1), Ok(leaves @ 0..=1)) => {
                    by_slot.push((
                        slot,
                        Arc { to: to as u32, sides: needs * NEEDS + leaves * LEAVES },
                    ));
                }
                _ => is_count[slot] = true,
            }
        }
    }
    by_slot.retain(|&(slot, _)| !is_count[slot]);
    let of_slots = Lists::grouped(net.opening.len(), &by_slot);
    let mut by_move = by_slot;
    for (key, arc) in &mut by_move {
        (*key, arc.to) = (arc.to(), *key as u32);
    }
    Ok((of_slots, Lists::grouped(live.len(), &by_move)))
}

struct Finder<'a, 'b> {
    opening: &'a [Integer],
    by_slot: &'a Lists<Arc>,
    by_move: &'a Lists<Arc>,
    /// The group so far, in the order of joining.
    members: Vec<usize>,
    /// The sides that each move has in the group. No two members give a move the same side.
    sides: Vec<Sides>,
    /// The slots of earlier groups. They may still help to prove a later one.
    grouped: Vec<bool>,
    fuel: usize,
    meter: &'a mut Meter<'b>,
}

impl Finder<'_, '_> {
    /// Adds a slot and whatever has to pay for it, or changes nothing.
    fn adopt(&mut self, slot: usize) -> Result<bool, Stop> {
        let before = self.members.len();
        let mut paid = self.join_with_sole_payers(slot)?;
        let mut next = before;
        while paid && let Some(&member) = self.members.get(next) {
            for arc in self.by_slot.get(member) {
                paid = paid && (self.sides[arc.to()] != LEAVES || self.choose_payer(arc.to())?);
            }
            next += 1;
        }
        if !paid {
            self.truncate(before);
        }
        Ok(paid)
    }

    fn choose_payer(&mut self, unpaid: usize) -> Result<bool, Stop> {
        for payer in self.candidates(unpaid, NEEDS)? {
            if self.join_with_sole_payers(payer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Adds a slot and the payers that leave no choice. If that leads to a move which nothing can
    /// pay, it changes nothing.
    fn join_with_sole_payers(&mut self, slot: usize) -> Result<bool, Stop> {
        let before = self.members.len();
        self.join(slot);
        let mut next = before;
        while let Some(&member) = self.members.get(next) {
            for arc in self.by_slot.get(member) {
                if self.sides[arc.to()] == LEAVES {
                    match self.candidates(arc.to(), NEEDS)?[..] {
                        [] => {
                            self.truncate(before);
                            return Ok(false);
                        }
                        [payer] => self.join(payer),
                        _ => {}
                    }
                }
            }
            next += 1;
        }
        Ok(true)
    }

    /// Adds the slots that the token goes on to, where it can.
    fn follow_token(&mut self) -> Result<(), Stop> {
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            for arc in self.by_slot.get(member) {
                if self.sides[arc.to()] == NEEDS {
                    for heir in self.candidates(arc.to(), LEAVES)? {
                        if self.adopt(heir)? {
                            break;
                        }
                    }
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// The empty slots that could give a move the side it lacks, those in no group first. There are
    /// none once the fuel is spent.
    fn candidates(&mut self, of: usize, side: Sides) -> Result<Vec<usize>, Stop> {
        let mut slots = Vec::new();
        for arc in self.by_move.get(of) {
            let (slot, sides) = (arc.to(), arc.sides);
            let arcs = self.by_slot.get(slot);
            let suits = sides == side && self.opening[slot].is_zero();
            let work = if suits { arcs.len() } else { 1 };
            self.meter.tick(work)?;
            self.fuel = self.fuel.saturating_sub(work);
            if self.fuel == 0 {
                return Ok(Vec::new());
            }
            if suits && arcs.iter().all(|arc| self.sides[arc.to()] & arc.sides == 0) {
                slots.push(slot);
            }
        }
        slots.sort_by_key(|&slot| self.grouped[slot]);
        Ok(slots)
    }

    fn join(&mut self, slot: usize) {
        self.members.push(slot);
        for arc in self.by_slot.get(slot) {
            self.sides[arc.to()] |= arc.sides;
        }
    }

    fn truncate(&mut self, members: usize) {
        for slot in self.members.drain(members..) {
            for arc in self.by_slot.get(slot) {
                self.sides[arc.to()] &= !arc.sides;
            }
        }
    }

    /// Ends the group, and gives those of its members that are in no earlier one.
    fn take_group(&mut self) -> Vec<SlotId> {
        let is_new = |slot: &usize| !std::mem::replace(&mut self.grouped[*slot], true);
        let group = self.members.iter().copied().filter(is_new).map(SlotId::new).collect();
        self.truncate(0);
        group
    }
}
