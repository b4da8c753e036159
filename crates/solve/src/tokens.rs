//! Finds groups of slots that hold at most one token between them, such as the places where one
//! process can be.
//!
//! A group opens with one token, and no move adds to its sum: it is a place sub-invariant with
//! weights of 1. It grows from a seed: backwards, since a move that gives to it has to be *paid*
//! from it, and then forwards, to follow the token.
//!
//! The search is greedy and its work is bounded. Which groups it finds is a matter of luck; that
//! each holds one token at most is not.

use std::{cmp::Reverse, collections::BinaryHeap, mem::replace};

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop};

use crate::engine::{Lists, Meter};

/// How many times the search may look at each arc, on average, and how many looks it has besides.
const LOOKS_PER_ARC: usize = 64;
const SPARE_LOOKS: usize = 1_000_000;
/// Ranking a slot only reads its arcs, so this many of them count as one look.
const RANKED_PER_LOOK: usize = 16;

/// Slots that hold at most one token between them in every reachable state.
pub(crate) struct Group {
    pub(crate) slots: Vec<usize>,
    /// The positions of the moves that would need two tokens, in order.
    pub(crate) dead: Vec<usize>,
}

/// What groups are wanted. They may overlap either way.
#[derive(Clone, Copy)]
pub(crate) enum Seeds<'a> {
    /// One for each slot that opens with one token, as large as it can be made.
    Tokens,
    /// One for each of these slots that is in no earlier group, which keeps to the way of a single
    /// process where several meet. Choices are made for the earliest of these slots first.
    #[cfg_attr(not(feature = "cp"), expect(dead_code))]
    Slots(&'a [usize]),
}

/// Some groups of a net in which only some moves fire. The `ignored` slots are in none.
pub(crate) fn groups(
    net: &Net,
    moves: &[MoveId],
    ignored: &[SlotId],
    seeds: Seeds,
    meter: &mut Meter,
) -> Result<Vec<Group>, Stop> {
    let slots = net.opening.len();
    let tokens: Vec<_> = (0..slots).filter(|&slot| net.opening[slot].is_one()).collect();
    if tokens.is_empty() {
        return Ok(Vec::new());
    }
    let (seeds, is_tight) = match seeds {
        Seeds::Tokens => (&tokens[..], false),
        Seeds::Slots(seeds) => (seeds, true),
    };
    let (by_slot, by_move) = arcs(net, moves, ignored, meter)?;
    let mut finder = Finder {
        opening: &net.opening,
        by_slot: &by_slot,
        by_move: &by_move,
        is_tight,
        marks: vec![Marks { rank: usize::MAX, ..Marks::default() }; slots],
        members: Vec::new(),
        has_token: false,
        sums: vec![Sums::default(); moves.len()],
        fuel: SPARE_LOOKS + LOOKS_PER_ARC * by_slot.items().len(),
        meter,
    };
    seeds.iter().enumerate().for_each(|(rank, &seed)| finder.marks[seed].rank = rank);
    let mut groups = Vec::new();
    for &seed in seeds.iter().filter(|&&seed| !by_slot.get(seed).is_empty()) {
        if finder.fuel > 0 && !finder.marks[seed].is_grouped {
            groups.extend(finder.grow(seed)?);
        }
    }
    Ok(groups)
}

/// A term that needs or changes a balance, seen from its slot or from its move.
#[derive(Clone, Copy)]
struct Arc {
    /// The move of a slot's arc, or the slot of a move's arc.
    to: u32,
    /// From 0 to 2, which stands for any more.
    needs: i8,
    /// From 1 down to -2, which stands for any less.
    delta: i8,
}

impl Arc {
    fn to(self) -> usize {
        self.to as usize
    }
}

/// The arcs of each slot and of each move. A count, which opens with several or is given several at
/// once, has none.
fn arcs(
    net: &Net,
    moves: &[MoveId],
    ignored: &[SlotId],
    meter: &mut Meter,
) -> Result<(Lists<Arc>, Lists<Arc>), Stop> {
    let mut is_count: Vec<_> = net.opening.iter().map(|held| *held > Integer::ONE).collect();
    ignored.iter().for_each(|slot| is_count[slot.index()] = true);
    let mut by_slot = Vec::new();
    for (to, &id) in (0..).zip(moves) {
        meter.tick(net[id].terms.len())?;
        for term in &net[id].terms {
            let slot = term.slot.index();
            is_count[slot] |= term.delta > Integer::ONE;
            let needs = i8::try_from(&term.least).map_or(2, |needs| needs.min(2));
            let delta = i8::try_from(&term.delta).map_or(-2, |delta| delta.max(-2));
            if !is_count[slot] && (needs, delta) != (0, 0) {
                by_slot.push((slot, Arc { to, needs, delta }));
            }
        }
    }
    by_slot.retain(|&(slot, _)| !is_count[slot]);
    let of_slots = Lists::grouped(net.opening.len(), &by_slot);
    let mut by_move = by_slot;
    for (key, arc) in &mut by_move {
        (*key, arc.to) = (arc.to(), *key as u32);
    }
    Ok((of_slots, Lists::grouped(moves.len(), &by_move)))
}

/// What is known of a slot.
#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its position among the seeds.
    rank: usize,
    /// Whether it is in the group so far, and whether in an earlier one.
    is_member: bool,
    is_grouped: bool,
    /// Whether some group has tried to follow its token here.
    was_tried: bool,
}

/// The arcs between a move and the group so far, added up.
#[derive(Clone, Copy, Default)]
struct Sums {
    needs: i32,
    delta: i32,
    /// How many members it gives to.
    gifts: i32,
}

/// Moves that have several possible payers, each under the rank of a slot that it gives to.
type Choices = BinaryHeap<(Reverse<usize>, usize)>;

struct Finder<'a, 'b> {
    opening: &'a [Integer],
    by_slot: &'a Lists<Arc>,
    by_move: &'a Lists<Arc>,
    /// Whether the seeds are [`Seeds::Slots`].
    is_tight: bool,
    marks: Vec<Marks>,
    /// The group so far, in the order of joining, and whether one of it opens with the token.
    members: Vec<usize>,
    has_token: bool,
    sums: Vec<Sums>,
    fuel: usize,
    meter: &'a mut Meter<'b>,
}

impl Finder<'_, '_> {
    fn grow(&mut self, seed: usize) -> Result<Option<Group>, Stop> {
        let mut group = None;
        if self.adopt(seed)? && self.has_token {
            self.follow_token()?;
            self.members.iter().for_each(|&slot| self.marks[slot].is_grouped = true);
            let arcs = self.members.iter().flat_map(|&slot| self.by_slot.get(slot));
            let mut dead: Vec<_> =
                arcs.map(|arc| arc.to()).filter(|&at| self.sums[at].needs > 1).collect();
            dead.sort_unstable();
            dead.dedup();
            group = Some(Group { slots: self.members.clone(), dead });
        }
        self.truncate(0);
        Ok(group)
    }

    /// Adds a slot and whatever has to pay for it, or changes nothing.
    fn adopt(&mut self, slot: usize) -> Result<bool, Stop> {
        let (before, mut choices) = (self.members.len(), Choices::new());
        let mut is_paid = self.join_with_sole_payers(slot, &mut choices)?;
        while is_paid && let Some((_, at)) = choices.pop() {
            is_paid = self.sums[at].delta <= 0 || self.choose_payer(at, &mut choices)?;
        }
        if !is_paid {
            self.truncate(before);
        }
        Ok(is_paid)
    }

    /// Adds a slot and the payers that leave no choice. If that leads to a move which nothing can
    /// pay, it adds none. An arc gives one token, so one payer for each arc is enough.
    fn join_with_sole_payers(&mut self, slot: usize, choices: &mut Choices) -> Result<bool, Stop> {
        let before = self.members.len();
        self.join(slot)?;
        let mut next = before;
        while let Some(&member) = self.members.get(next) {
            for arc in self.by_slot.get(member) {
                if arc.delta > 0 && self.sums[arc.to()].delta > 0 {
                    match self.candidates(arc.to(), -1)?[..] {
                        [] => {
                            self.truncate(before);
                            return Ok(false);
                        }
                        [payer] => self.join(payer)?,
                        _ => choices.push((Reverse(self.marks[member].rank), arc.to())),
                    }
                }
            }
            next += 1;
        }
        Ok(true)
    }

    fn choose_payer(&mut self, unpaid: usize, choices: &mut Choices) -> Result<bool, Stop> {
        let mut payers = self.candidates(unpaid, -1)?;
        let ranked: usize = payers.iter().map(|&slot| self.by_slot.get(slot).len()).sum();
        self.spend(ranked / RANKED_PER_LOOK)?;
        payers.sort_by_cached_key(|&slot| self.misfit(slot));
        for payer in payers {
            if self.join_with_sole_payers(payer, choices)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// How badly a slot suits the group. One that a move needs together with a member is likely
    /// of another process, and so is one whose token has many ways out that lead elsewhere.
    fn misfit(&self, slot: usize) -> impl Ord + use<> {
        let arcs = self.by_slot.get(slot);
        let competes = arcs.iter().any(|arc| arc.needs > 0 && self.sums[arc.to()].needs > 0);
        let leaks = arcs.iter().filter(|arc| arc.delta < 0 && self.sums[arc.to()].gifts == 0);
        let looseness =
            self.is_tight.then(|| (leaks.count(), self.opening[slot].is_one(), arcs.len()));
        (competes, self.marks[slot].is_grouped, looseness)
    }

    /// Adds the slots that the token goes on to, where it can.
    fn follow_token(&mut self) -> Result<(), Stop> {
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            for arc in self.by_slot.get(member) {
                if arc.delta < 0 && self.sums[arc.to()].delta < 0 {
                    let mut heirs = self.candidates(arc.to(), 1)?;
                    heirs.sort_by_key(|&slot| self.marks[slot].is_grouped);
                    for heir in heirs {
                        if self.is_worth_trying(heir)? && self.adopt(heir)? {
                            break;
                        }
                    }
                }
            }
            next += 1;
        }
        Ok(())
    }

    /// A tight group takes a slot that has been met before only if that needs no more payers.
    /// Otherwise each of the many groups that feed one process would search through all of it.
    fn is_worth_trying(&mut self, heir: usize) -> Result<bool, Stop> {
        let marks = &mut self.marks[heir];
        if !self.is_tight || !(marks.is_grouped || replace(&mut marks.was_tried, true)) {
            return Ok(true);
        }
        let arcs = self.by_slot.get(heir);
        let unpaid = arcs.iter().position(|arc| arc.delta > 0 && self.sums[arc.to()].delta >= 0);
        self.spend(unpaid.unwrap_or(0) / RANKED_PER_LOOK)?;
        Ok(unpaid.is_none())
    }

    /// The slots that could join, of those that a move changes with some sign. There are none once
    /// the fuel is spent.
    fn candidates(&mut self, of: usize, sign: i8) -> Result<Vec<usize>, Stop> {
        let arcs = self.by_move.get(of);
        self.spend(arcs.len())?;
        let changed = arcs.iter().filter(|arc| self.fuel > 0 && arc.delta.signum() == sign);
        let outside = changed.map(|arc| arc.to()).filter(|&slot| !self.marks[slot].is_member);
        Ok(outside.filter(|&slot| !self.has_token || self.opening[slot].is_zero()).collect())
    }

    fn join(&mut self, slot: usize) -> Result<(), Stop> {
        self.members.push(slot);
        self.count(slot, 1);
        self.spend(self.by_slot.get(slot).len())
    }

    fn truncate(&mut self, members: usize) {
        for slot in self.members.split_off(members) {
            self.count(slot, -1);
        }
    }

    /// Counts a slot into the group, or out of it.
    fn count(&mut self, slot: usize, sign: i32) {
        self.marks[slot].is_member = sign > 0;
        self.has_token ^= self.opening[slot].is_one();
        for arc in self.by_slot.get(slot) {
            let sums = &mut self.sums[arc.to()];
            sums.needs += sign * i32::from(arc.needs);
            sums.delta += sign * i32::from(arc.delta);
            sums.gifts += sign * i32::from(arc.delta > 0);
        }
    }

    fn spend(&mut self, looks: usize) -> Result<(), Stop> {
        self.fuel = self.fuel.saturating_sub(looks);
        self.meter.tick(4 * looks)
    }
}

#[cfg(test)]
mod tests {
    use multiagent_kernel::{Budget, Move, RateId, Term, Unwatched};

    use super::*;

    fn random_net(rng: &mut fastrand::Rng) -> Net {
        let slots = rng.usize(2..9);
        let mut moves = Vec::new();
        for rate in 0..rng.usize(1..9) {
            let mut terms = Vec::new();
            for slot in 0..slots {
                let shapes =
                    [(1, -1), (1, -1), (1, -1), (0, 1), (0, 1), (1, 0), (300, -300), (0, 2)];
                if let Some(&(least, delta)) = shapes.get(rng.usize(..3 * slots)) {
                    let (least, delta) = (Integer::from(least), Integer::from(delta));
                    terms.push(Term { slot: SlotId::new(slot), least, most: None, delta });
                }
            }
            moves.push(Move {
                rate: RateId::new(rate),
                accounts: Vec::new(),
                terms,
                share: None,
                chosen: Vec::new(),
            });
        }
        let opening = (0..slots).map(|_| [0, 0, 0, 1, 1, 2][rng.usize(..6)].into()).collect();
        Net { moves, opening, caps: vec![None; slots], clock: None, loose: Vec::new() }
    }

    #[test]
    fn a_group_opens_with_one_token_that_no_move_adds_to() {
        let (mut large, mut dead) = (0, 0);
        for seed in 0..5_000 {
            let net = random_net(&mut fastrand::Rng::with_seed(seed));
            let (moves, slots) = (Vec::from_iter(net.move_ids()), 0..net.opening.len());
            let budget = Budget::new(&Unwatched);
            for seeds in [Seeds::Tokens, Seeds::Slots(&Vec::from_iter(slots))] {
                for group in groups(&net, &moves, &[], seeds, &mut Meter::new(&budget)).unwrap() {
                    let tokens: Integer = group.slots.iter().map(|&it| &net.opening[it]).sum();
                    assert!(tokens.is_one(), "seed {seed}");
                    for (at, step) in net.moves.iter().enumerate() {
                        let terms = group.slots.iter().filter_map(|&it| step.term(SlotId::new(it)));
                        let needs: Integer = terms.clone().map(|term| &term.least).sum();
                        let delta: Integer = terms.map(|term| &term.delta).sum();
                        assert!(delta <= Integer::ZERO, "seed {seed}");
                        assert_eq!(needs > Integer::ONE, group.dead.contains(&at), "seed {seed}");
                    }
                    large += usize::from(group.slots.len() > 2);
                    dead += usize::from(!group.dead.is_empty());
                }
            }
        }
        assert!(large > 200 && dead > 200, "{large} large groups, {dead} with dead moves");
    }
}
