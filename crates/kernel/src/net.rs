//! A model in the flat form that solvers and proofs work on.
//!
//! Once its roles are bound, a single firing is no more than an interval that each of some slots
//! must lie in, and an amount that is added to each. Baskets, guards, caps, invariants and the
//! clock are all folded into those.
//!
//! A firing and the outcome of its first draw are one move. To a solver that ignores
//! [`Move::share`], a net shows all that luck could bring.
//!
//! An outcome of a later draw is a move of its own, so the draws of a rate are never multiplied
//! out. A token goes from one [stage](crate::Nature::stage_of) of the rate to the next, and until
//! the last draw is made, Nature's pending slot shuts out every other move. In a model with no
//! later draws, Nature's slots stand still.
//!
//! A rate with formulas has a move for each of its [cases](Rules::cases). A model has no net where
//! those are too many, or where anything is ever due.

use alloc::{boxed::Box, vec, vec::Vec};

use crate::{
    AccountId, Case, Exchange, Folding, Integer, Quantity, Rate, RateId, Rules, SlotId, Step,
    ids::dense_id, limits,
};

dense_id! {
    /// A move of a [`Net`].
    MoveId
}

/// What a move asks of one slot, and does to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// The slot.
    pub slot: SlotId,
    /// The least that it may hold beforehand. It is at least `0` and at least `-delta`.
    pub least: Integer,
    /// The most that it may hold beforehand, by a guard or to stay under its cap.
    pub most: Option<Integer>,
    /// What is added to it.
    pub delta: Integer,
}

impl Term {
    /// One that asks for nothing and does nothing.
    pub(crate) fn idle(slot: SlotId) -> Self {
        Self { slot, least: Integer::ZERO, most: None, delta: Integer::ZERO }
    }

    /// One that finds exactly one balance, and leaves another.
    pub(crate) fn turning(slot: SlotId, from: Integer, to: Integer) -> Self {
        Self { slot, delta: to - &from, most: Some(from.clone()), least: from }
    }

    /// Whether the slot may hold this much beforehand.
    #[inline]
    pub fn admits(&self, balance: &Integer) -> bool {
        *balance >= self.least && self.most.as_ref().is_none_or(|most| balance <= most)
    }
}

/// A single firing of a rate, with one binding of its roles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The rate.
    pub rate: RateId,
    /// The accounts of the roles that are not fixed.
    pub accounts: Vec<AccountId>,
    /// One term for each slot that is read or changed, in slot order.
    pub terms: Vec<Term>,
    /// Which outcome it is, where the rate has any.
    pub share: Option<Box<Share>>,
    /// The numbers that its exchange chooses.
    pub chosen: Vec<Quantity>,
}

/// A move's part in a draw. The moves of a firing stand together in a net, in the order of their
/// outcomes. Those of one draw admit the same reachable states. Each has a term for a prize only if
/// it gives that prize, or if the firing reads or changes that slot anyway.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// The position of its draw among those of the rate.
    pub draw: usize,
    /// The position of the outcome, among all those of the rate.
    pub outcome: usize,
    /// Whether it is the first move of its firing. An outcome with no weight has no move.
    pub is_first: bool,
    /// Its weight.
    pub weight: Quantity,
    /// The weight of all outcomes of its draw.
    pub total: Quantity,
}

impl Move {
    /// The term of a slot, if the move reads or changes it.
    pub fn term(&self, slot: SlotId) -> Option<&Term> {
        self.terms.binary_search_by_key(&slot, |term| term.slot).ok().map(|at| &self.terms[at])
    }

    /// What the move adds to a slot.
    pub fn delta(&self, slot: SlotId) -> Integer {
        self.term(slot).map_or(Integer::ZERO, |term| term.delta.clone())
    }

    /// Makes it add so much more to a slot, and ask for what it then takes.
    pub fn add(&mut self, slot: SlotId, more: Integer) {
        if more.is_zero() {
            return;
        }
        let at = self.terms.binary_search_by_key(&slot, |term| term.slot).unwrap_or_else(|at| {
            self.terms.insert(at, Term::idle(slot));
            at
        });
        let Term { least, delta, .. } = &mut self.terms[at];
        *delta += more;
        *least = (-&*delta).max(least.clone());
    }

    /// The position of its draw. At 0 it is a firing, and otherwise only an outcome.
    pub fn draw(&self) -> usize {
        self.share.as_ref().map_or(0, |share| share.draw)
    }

    /// Its weight among the moves of its draw.
    pub fn weight(&self) -> Integer {
        self.share.as_ref().map_or(Integer::ONE, |share| share.weight.clone().into())
    }

    /// The exchange that fires this move some number of times, without any outcome.
    pub fn exchange(&self, units: Quantity) -> Exchange {
        let (accounts, chosen) = (self.accounts.clone(), self.chosen.clone());
        Exchange { rate: self.rate, accounts, units, outcome: None, chosen }
    }

    /// The steps that make this move some number of times, each with its outcome.
    pub fn steps(&self, times: Quantity) -> Vec<Step> {
        let Some(share) = &self.share else { return vec![Step::Exchange(self.exchange(times))] };
        let once = self.exchange(Quantity::ONE);
        let outcome = Exchange { outcome: Some(share.outcome), chosen: Vec::new(), ..once.clone() };
        let firing = (share.draw == 0).then_some(once);
        let steps = firing.into_iter().chain([outcome]).map(Step::Exchange).collect();
        if times.is_one() { steps } else { vec![Step::Repeat { times, steps }] }
    }
}

/// A model as moves over slots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Net {
    /// The opening balance of each slot.
    pub opening: Vec<Integer>,
    /// The cap of each slot. The moves already keep it.
    pub caps: Vec<Option<Integer>>,
    /// Every binding of every rate that any state at all would accept, in the order of
    /// [`crate::Economy::applicable_exchanges`].
    pub moves: Vec<Move>,
    /// The slot of the turns left, which every move lowers by one.
    pub clock: Option<SlotId>,
    /// In order, the slots that the moves follow only in total, and not step by step. A net that
    /// [`Self::new`] makes has none.
    pub loose: Vec<SlotId>,
}

/// Why a model has no net.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoNet {
    /// Its roles can be bound in more ways than a solver may be asked to cover.
    #[error(
        "the rates can be bound in more than {} ways, or then name slots more than {} times",
        limits::BINDINGS,
        limits::MENTIONS
    )]
    TooManyBindings,
    /// This rate has too many cases, or makes something due later. Only the kernel can play it.
    #[error("what a rate does depends on the clock, or on the balances in too many ways")]
    Varies(RateId),
}

impl Net {
    /// Flattens a model.
    pub fn new(rules: &Rules) -> Result<Self, NoNet> {
        let rates = || rules.rate_ids().zip(rules.rates());
        let is_simple = rules.time().is_none_or(|clock| clock.is_simple);
        let is_due =
            |law: &Rate| law.period().is_some() || law.may_take_time() || law.may_come_after();
        if let Some((rate, _)) = rates().find(|(_, law)| !is_simple && is_due(law)) {
            return Err(NoNet::Varies(rate));
        }
        let mut folding = Folding::new(rules)?;
        let (mut ceilings, mut effort) = (None, limits::CASES);
        for (rate, law) in rates().filter(|(_, law)| !law.waits()) {
            for bound in rules.bindings(rate) {
                if !law.has_formulas() {
                    folding.add(bound, Vec::new())?;
                    continue;
                }
                let ceilings = ceilings.get_or_insert_with(|| rules.ceilings(|_| false));
                let cases = rules.cases(&bound, ceilings, &mut effort);
                let cases = cases.filter(|it| it.len() <= 1 || law.later_draws.is_empty());
                for Case { firing, chosen } in cases.ok_or(NoNet::Varies(rate))? {
                    folding.add(firing, chosen)?;
                }
            }
        }
        Ok(folding.net)
    }

    /// A move that is certain, or all the moves of the firing that it is the first of, for
    /// [`Draws`](crate::Draws) to read. There are none for a later outcome, so each firing is met
    /// once among all the ids.
    pub fn draw(&self, id: MoveId) -> &[Move] {
        let is_later = |it: &Move| it.share.as_ref().is_some_and(|share| !share.is_first);
        let from = &self.moves[id.index()..];
        if is_later(&from[0]) {
            return &[];
        }
        &from[..=from[1..].iter().take_while(|it| is_later(it)).count()]
    }

    /// The first move of the firing that a move is part of.
    pub fn first_of_firing(&self, id: MoveId) -> MoveId {
        let is_first = |step: &Move| step.share.as_ref().is_none_or(|share| share.is_first);
        MoveId::new(self.moves[..=id.index()].iter().rposition(is_first).unwrap_or_default())
    }

    /// The first move of each draw that has to follow a move.
    pub fn draws_after(&self, id: MoveId) -> impl Iterator<Item = MoveId> {
        let pairs = (id.index() + 1..).zip(self.moves[id.index()..].windows(2));
        let is_later = |step: &Move| step.share.as_ref().is_some_and(|share| !share.is_first);
        let within = pairs.take_while(move |(_, pair)| is_later(&pair[1]));
        within.filter(|(_, pair)| pair[0].draw() < pair[1].draw()).map(|(at, _)| MoveId::new(at))
    }

    /// Whether a slot is [loose](Self::loose).
    #[inline]
    pub fn is_loose(&self, slot: SlotId) -> bool {
        self.loose.binary_search(&slot).is_ok()
    }

    /// The id of every slot.
    pub fn slot_ids(&self) -> impl Iterator<Item = SlotId> + use<> {
        (0..self.opening.len()).map(SlotId::new)
    }

    /// The id of every move.
    pub fn move_ids(&self) -> impl Iterator<Item = MoveId> + use<> {
        (0..self.moves.len()).map(MoveId::new)
    }
}

impl core::ops::Index<MoveId> for Net {
    type Output = Move;

    #[inline]
    fn index(&self, id: MoveId) -> &Move {
        &self.moves[id.index()]
    }
}
