//! Joint prices: a value for each state of an [outline](crate::outline).
//!
//! A bet on heads is worth one thing before the toss and another after it, so no price of the bet
//! alone shows that the game is fair. The net is therefore *unfolded*. Each state gets a slot that
//! holds a token while play is there, and each move gets a copy for each state that it fires in.
//! Every real play is a play of that net too, with the same odds, so plain prices on it are a proof.
//!
//! A *carried* slot, such as a pile of chips, is not read. It gets a copy in each state, so that the
//! price of a chip may depend on the state. A firing takes along what it touches, and a *carry* with
//! the same odds takes along each further unit.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, Phase, SlotId, Stop, Term};

use crate::{
    Gauge, Outline, Price, Prices, Range, Reach, Rejection, outline::Edge, prices::Valuation,
    rejection::Flaw,
};

/// A generous guess at the bytes of one term, or of one slot.
const TERM_BYTES: u64 = 128;

/// Prices that depend on the state of an outline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Joint {
    /// The gauges of the outline.
    pub gauges: Vec<Gauge>,
    /// The slots whose price depends on its state.
    pub carried: BTreeSet<SlotId>,
    /// For each state as it is met, its own value, and then what each carried slot is worth there
    /// on top of its plain price. None is negative.
    pub values: Vec<Vec<Integer>>,
}

impl Joint {
    /// The slots that its gauges read.
    pub(crate) fn read(&self) -> impl Iterator<Item = SlotId> {
        self.gauges.iter().flat_map(|gauge| gauge.weights.keys()).copied()
    }
}

/// What a move of an unfolded net stands for.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    /// The real draw, by its first move.
    pub id: MoveId,
    /// Whether it only takes one unit along, and so may come any number of times in one firing.
    pub is_carry: bool,
}

/// A net that has the slots of a real one, and then those of each joint, state by state.
#[derive(Clone, Debug)]
pub struct Unfolded {
    /// The net.
    pub net: Net,
    /// What each of its moves stands for.
    pub origins: Vec<Origin>,
}

impl Unfolded {
    /// Some moves of a net, as they are.
    pub fn new(real: &Net, moves: &[MoveId]) -> Self {
        let mut unfolded = Self::without_moves(real);
        for &id in moves {
            unfolded.push(real.draw(id).to_vec(), Origin { id, is_carry: false });
        }
        unfolded
    }

    fn without_moves(Net { opening, caps, clock, .. }: &Net) -> Self {
        let net = Net {
            opening: opening.clone(),
            caps: caps.clone(),
            moves: Vec::new(),
            clock: *clock,
            loose: Vec::new(),
        };
        Self { net, origins: Vec::new() }
    }

    fn push(&mut self, draw: Vec<Move>, origin: Origin) {
        self.net.moves.extend(draw);
        self.origins.resize(self.net.moves.len(), origin);
    }

    /// The same, unfolded by one more joint that has no more than so many states.
    pub fn by(&self, joint: &Joint, most: u64, budget: &Budget) -> Result<Self, Rejection> {
        let net = &self.net;
        let outline = Outline::new(net, &joint.gauges)?;
        let terms = |id| net.draw(id).iter().flat_map(|outcome| &outcome.terms);
        let is_carried = |term: &Term| joint.carried.contains(&term.slot);
        let (bound, free): (Vec<_>, Vec<_>) = (net.move_ids())
            .partition(|&id| terms(id).any(|term| outline.reads(term.slot) || is_carried(term)));
        if !bound.iter().all(|&id| has_one_outcome(net.draw(id))) {
            return Err(Flaw::SeveralDraws.into());
        }

        let mut unfolded = Self::without_moves(net);
        for id in free {
            unfolded.push(net.draw(id).to_vec(), self.origins[id.index()]);
        }
        let width = 1 + joint.carried.len();
        let mut memory = 0;
        let cross = |Edge { id, from, to }: Edge| {
            let draw = net.draw(id);
            let added_terms = width * (1 + BTreeSet::from_iter(to).len());
            let terms = draw.iter().map(|outcome| (outcome.terms.len() + added_terms) as u64);
            memory += TERM_BYTES * terms.sum::<u64>();
            if memory > budget.memory {
                return Err(Stop::Memory);
            }
            let origin = self.origins[id.index()];
            let passage = |column: usize| {
                let slot = |state: usize| SlotId::new(net.opening.len() + state * width + column);
                Passage { from: slot(from), to: to.iter().copied().map(slot).collect() }
            };
            let mut copy = draw.to_vec();
            passage(0).add_to(&mut copy, &Integer::ONE, |_| Integer::ZERO);
            for (column, &slot) in (1..).zip(&joint.carried) {
                let asked = draw[0].term(slot);
                let least = asked.map_or(Integer::ZERO, |term| term.least.clone());
                passage(column).add_to(&mut copy, &least, |outcome| outcome.delta(slot));
                let may_hold_more = asked.is_none_or(|term| term.most.as_ref() != Some(&least));
                if may_hold_more && to.iter().any(|&state| state != from) {
                    let bare = |outcome: &Move| Move { terms: Vec::new(), ..outcome.clone() };
                    let mut carry: Vec<_> = draw.iter().map(bare).collect();
                    passage(column).add_to(&mut carry, &Integer::ONE, |_| Integer::ZERO);
                    unfolded.push(carry, Origin { is_carry: true, ..origin });
                }
            }
            copy.iter_mut().for_each(|outcome| outcome.terms.sort_by_key(|term| term.slot));
            unfolded.push(copy, origin);
            Ok(())
        };
        let draws = bound.into_iter().map(|id| (id, net.draw(id)));
        let states = outline.walk(draws, most, budget, |_| Ok(true), cross)?;

        let Net { opening, caps, .. } = &mut unfolded.net;
        opening.push(Integer::ONE);
        opening.extend(joint.carried.iter().map(|slot| net.opening[slot.index()].clone()));
        opening.resize(net.opening.len() + states * width, Integer::ZERO);
        caps.resize(opening.len(), None);
        Ok(unfolded)
    }
}

/// Whether a firing makes just one of its moves, and so leads to one state.
fn has_one_outcome(firing: &[Move]) -> bool {
    let weights: Integer = firing.iter().map(Move::weight).sum();
    firing[0].share.as_ref().is_none_or(|share| weights == share.total.clone().into())
}

/// The slot that something is in before a draw, and the slot that each outcome puts it in.
struct Passage {
    from: SlotId,
    to: Vec<SlotId>,
}

impl Passage {
    /// Makes a draw move an amount, changed by each outcome. All outcomes get terms on the same slots.
    fn add_to(&self, draw: &mut [Move], amount: &Integer, change: impl Fn(&Move) -> Integer) {
        if amount.is_zero() && draw.iter().all(|outcome| change(outcome).is_zero()) {
            return;
        }
        let slots: BTreeSet<_> = self.to.iter().copied().chain([self.from]).collect();
        for (outcome, &to) in draw.iter_mut().zip(&self.to) {
            let arriving = amount + change(outcome);
            outcome.terms.extend(slots.iter().map(|&slot| {
                let least = amount * u8::from(slot == self.from);
                let delta = &arriving * u8::from(slot == to) - &least;
                Term { slot, least, most: None, delta }
            }));
        }
    }
}

/// A price proof, as plain prices on the net that its joints unfold.
pub(crate) struct Flattened {
    pub(crate) unfolded: Unfolded,
    pub(crate) reach: Reach,
    pub(crate) prices: Prices,
    /// The real slot of each copy that has a positive price.
    dear_copies: BTreeMap<SlotId, SlotId>,
}

impl Flattened {
    pub(crate) fn new(
        real: &Net,
        reach: &Reach,
        prices: &Prices,
        joints: &[Joint],
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let mut unfolded = Unfolded::new(real, &reach.live);
        let mut prices = prices.clone();
        let mut dear_copies = BTreeMap::new();
        for joint @ Joint { carried, values, .. } in joints {
            let width = 1 + carried.len();
            if values.iter().any(|row| row.len() != width) {
                return Err(Flaw::StateCount.into());
            }
            let first = unfolded.net.opening.len();
            unfolded = unfolded.by(joint, values.len() as u64, budget)?;
            if unfolded.net.opening.len() != first + values.len() * width {
                return Err(Flaw::StateCount.into());
            }
            let originals = [None].into_iter().chain(carried.iter().map(Some)).cycle();
            let slots = (first..).map(SlotId::new).zip(originals);
            for ((slot, original), value) in slots.zip(values.iter().flatten()) {
                if *value < Integer::ZERO {
                    return Err(Flaw::NegativeValue.into());
                }
                dear_copies.extend(original.filter(|_| !value.is_zero()).map(|&real| (slot, real)));
                prices.insert(slot, Price { each: value.clone(), levels: BTreeMap::new() });
            }
        }
        let mut ranges = reach.ranges.clone();
        ranges.resize(unfolded.net.opening.len(), Range::default());
        let reach = Reach { ranges, live: unfolded.net.move_ids().collect() };
        Ok(Self { unfolded, reach, prices, dear_copies })
    }

    /// Whether a move leaves a carried slot in a state where each unit has a positive price. If every
    /// move that raises the slot does, it cannot grow without end while total value does not. Carries
    /// lean only on guards that ask for an exact balance, which no pass that raises the slot meets twice.
    pub(crate) fn values_result(&self, step: &Move, slot: SlotId) -> bool {
        let arrives = |term: &&Term| &term.least + &term.delta > Integer::ZERO;
        step.terms
            .iter()
            .filter(arrives)
            .any(|term| self.dear_copies.get(&term.slot) == Some(&slot))
    }

    /// Checks that no carry of some real draws adds value. What a firing may add, as income or under
    /// a levy, is no excuse for one, since a firing may carry any amount.
    pub(crate) fn check_carries(
        &self,
        unit: SlotId,
        counts: impl Fn(MoveId) -> bool,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let Unfolded { net, origins } = &self.unfolded;
        let valuation = Valuation::new(net, &self.reach, unit, &self.prices)?;
        for (id, origin) in net.move_ids().zip(origins) {
            budget.check(Phase::Verifying, 0)?;
            let draw = net.draw(id);
            let is_asked = origin.is_carry && counts(origin.id) && !draw.is_empty();
            if is_asked && valuation.added_on_average(draw) > Integer::ZERO {
                return Err(Flaw::AddsValue(net[id].rate).into());
            }
        }
        Ok(())
    }
}
