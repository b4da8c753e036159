//! A model in the flat form that solvers and proofs work on.
//!
//! Once its roles are bound, a single firing is no more than an interval that each of some slots
//! must lie in, and an amount that is added to each. Baskets, guards, caps, invariants and the
//! clock are all folded into those.
//!
//! A firing and its outcome are one move, so no draw is ever pending in a net, and Nature's slots
//! stand still. To a solver that ignores [`Move::share`], a net shows all that luck could bring.

use alloc::{boxed::Box, vec, vec::Vec};

use crate::{
    AccountId, Comparison, Effect, Exchange, Integer, Quantity, RateId, Rules, SlotId, Step,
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
}

/// A move's part in a draw. The moves of a draw stand together in a net, in the order of their
/// outcomes. They have terms on the same slots, and admit the same states.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Share {
    /// The position of the outcome.
    pub outcome: usize,
    /// Its weight.
    pub weight: Quantity,
    /// The weight of all outcomes of the rate.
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

    /// Its weight among the moves of its [draw](Net::draw).
    pub fn weight(&self) -> Integer {
        self.share.as_ref().map_or(Integer::ONE, |share| share.weight.clone().into())
    }

    /// The exchange that fires this move some number of times, without any outcome.
    pub fn exchange(&self, units: Quantity) -> Exchange {
        Exchange { rate: self.rate, accounts: self.accounts.clone(), units, outcome: None }
    }

    /// The steps that make this move some number of times, each with its outcome.
    pub fn steps(&self, times: Quantity) -> Vec<Step> {
        let Some(share) = &self.share else { return vec![Step::Exchange(self.exchange(times))] };
        let once = |outcome| Step::Exchange(Exchange { outcome, ..self.exchange(Quantity::ONE) });
        let steps = vec![once(None), once(Some(share.outcome))];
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
}

/// A model whose roles can be bound in more ways than a solver may be asked to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the rates can be bound in more than {} ways, or then name slots more than {} times",
    limits::BINDINGS,
    limits::MENTIONS
)]
pub struct TooManyBindings;

impl Net {
    /// Flattens a model.
    pub fn new(rules: &Rules) -> Result<Self, TooManyBindings> {
        let (mut bindings, mut mentions) = (0usize, 0usize);
        for rate in rules.rates() {
            let sets = rate.bound_roles().map(|role| role.holder.accounts().len());
            let ways = sets.fold(rate.outcomes.len().max(1), usize::saturating_mul);
            // Binding a rate takes time for each guard and each term of an invariant, too.
            let named = rate.parts().map(|(role, assets)| assets.len().max(role.guards.len()));
            let named = named.chain([rules.provided.len()]);
            let slots = named.fold(rules.invariant_terms(rate), usize::saturating_add);
            bindings = bindings.saturating_add(ways);
            mentions = mentions.saturating_add(ways.saturating_mul(slots));
        }
        if bindings > limits::BINDINGS || mentions > limits::MENTIONS {
            return Err(TooManyBindings);
        }
        let mut moves = Vec::with_capacity(bindings);
        for bound in rules.rate_ids().flat_map(|rate| rules.bindings(rate)) {
            let mut terms = Vec::with_capacity(bound.effects.len());
            terms.extend(bound.effects.iter().map_while(|effect| fold(rules, effect)));
            if terms.len() < bound.effects.len() || !rules.broken_invariants(&bound).is_empty() {
                continue;
            }
            let outcomes = &rules.rates()[bound.rate.index()].outcomes;
            let firing = Move { rate: bound.rate, accounts: bound.accounts, terms, share: None };
            if outcomes.is_empty() {
                moves.push(firing);
                continue;
            }
            let total: Quantity = outcomes.iter().map(|outcome| &outcome.weight).sum();
            moves.extend(outcomes.iter().enumerate().map(|(outcome, chance)| {
                let share = Share { outcome, weight: chance.weight.clone(), total: total.clone() };
                let mut lucky = Move { share: Some(share.into()), ..firing.clone() };
                for (term, effect) in lucky.terms.iter_mut().zip(&bound.effects) {
                    term.delta += effect.prize(outcome);
                }
                lucky
            }));
        }
        Ok(Self {
            opening: rules.slots().iter().map(|slot| slot.opening.clone().into()).collect(),
            caps: rules.slots().iter().map(|slot| slot.cap.clone().map(Into::into)).collect(),
            moves,
            clock: rules.clock(),
        })
    }

    /// A move that is certain, or all the moves of the draw that it is the first of. There are none
    /// for a later outcome, so each firing is met once among all the ids.
    pub fn draw(&self, id: MoveId) -> &[Move] {
        let is_later = |it: &Move| it.share.as_ref().is_some_and(|share| share.outcome > 0);
        let from = &self.moves[id.index()..];
        if is_later(&from[0]) {
            return &[];
        }
        &from[..=from[1..].iter().take_while(|it| is_later(it)).count()]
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

/// The term of an effect, or nothing where no balance would do.
pub(crate) fn fold(rules: &Rules, effect: &Effect) -> Option<Term> {
    let delta = effect.delta();
    let values = |except: Comparison| {
        let guards = effect.guards.iter().filter(move |guard| guard.comparison != except);
        guards.map(|guard| Integer::from(guard.value.clone()))
    };
    let needed = Integer::from(&effect.consume + &effect.keep);
    let least = values(Comparison::AtMost).fold(needed, Ord::max);
    let cap = rules.slot(effect.slot).cap.as_ref();
    let room = cap.and_then(|cap| {
        let rise = &delta + effect.top_prize();
        (rise > Integer::ZERO).then(|| cap - rise)
    });
    let most = values(Comparison::AtLeast).chain(room).min();
    let term = Term { slot: effect.slot, least, most, delta };
    let fits = cap.is_none_or(|cap| term.least <= Integer::from(cap.clone()));
    (fits && term.admits(&term.least)).then_some(term)
}
