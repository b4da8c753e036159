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

use alloc::{boxed::Box, vec, vec::Vec};

use crate::{
    AccountId, BoundRate, Comparison, Effect, Exchange, Integer, Quantity, RateId, Rules, SlotId,
    Step, ids::dense_id, limits,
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
    fn turning(slot: SlotId, from: Integer, to: Integer) -> Self {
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
        Exchange { rate: self.rate, accounts: self.accounts.clone(), units, outcome: None }
    }

    /// The steps that make this move some number of times, each with its outcome.
    pub fn steps(&self, times: Quantity) -> Vec<Step> {
        let Some(share) = &self.share else { return vec![Step::Exchange(self.exchange(times))] };
        let once = |outcome| Step::Exchange(Exchange { outcome, ..self.exchange(Quantity::ONE) });
        let firing = (share.draw == 0).then(|| once(None));
        let steps = firing.into_iter().chain([once(Some(share.outcome))]).collect();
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
            let ways = sets.fold(1, usize::saturating_mul);
            // Binding a rate takes time for each guard and each term of an invariant, too.
            let named = rate.parts().map(|(role, assets)| assets.len().max(role.guards.len()));
            let prizes = rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
            let prizes = prizes.map(|basket| basket.iter().count().max(1));
            let named = named.chain(prizes).chain([rules.provided.len()]);
            let slots = named.fold(rules.invariant_terms(rate), usize::saturating_add);
            bindings = bindings.saturating_add(ways.saturating_mul(rate.outcomes.len().max(1)));
            mentions = mentions.saturating_add(ways.saturating_mul(slots));
        }
        if bindings > limits::BINDINGS || mentions > limits::MENTIONS {
            return Err(TooManyBindings);
        }
        let mut moves = Vec::with_capacity(bindings);
        let lock = rules.nature().filter(|nature| nature.stages > 0).map(|nature| nature.pending);
        let mut stage = lock.map_or(0, |lock| lock.index() + 1);
        let mut spare = limits::MENTIONS;
        for (rate, law) in rules.rate_ids().zip(rules.rates()) {
            for bound in rules.bindings(rate) {
                let mut terms = Vec::with_capacity(bound.effects.len());
                terms.extend(bound.effects.iter().map_while(|effect| fold(rules, effect)));
                if terms.len() < bound.effects.len() || !rules.broken_invariants(&bound).is_empty()
                {
                    continue;
                }
                let first = moves.len();
                if law.outcomes.is_empty() {
                    moves.push(Move { rate, accounts: bound.accounts, terms, share: None });
                } else {
                    moves.extend(outcomes(rules, &bound, terms, &mut spare)?);
                }
                if let Some(lock) = lock {
                    moves[first..].iter_mut().for_each(|step| step.hold(rules, lock, stage));
                }
            }
            stage += law.later_draws.len();
        }
        Ok(Self {
            opening: rules.slots().iter().map(|slot| slot.opening.clone().into()).collect(),
            caps: rules.slots().iter().map(|slot| slot.cap.clone().map(Into::into)).collect(),
            moves,
            clock: rules.clock(),
        })
    }

    /// A move that is certain, or all the moves of the firing that it is the first of, for
    /// [`Draws`](crate::Draws) to read. There are none for a later outcome, so each firing is met
    /// once among all the ids.
    pub fn draw(&self, id: MoveId) -> &[Move] {
        let is_later = |it: &Move| it.share.as_ref().is_some_and(|share| share.outcome > 0);
        let from = &self.moves[id.index()..];
        if is_later(&from[0]) {
            return &[];
        }
        &from[..=from[1..].iter().take_while(|it| is_later(it)).count()]
    }

    /// The first move of each draw that has to follow a move.
    pub fn draws_after(&self, id: MoveId) -> impl Iterator<Item = MoveId> {
        let pairs = (id.index() + 1..).zip(self.moves[id.index()..].windows(2));
        let is_later = |step: &Move| step.share.as_ref().is_some_and(|share| share.outcome > 0);
        let within = pairs.take_while(move |(_, pair)| is_later(&pair[1]));
        within.filter(|(_, pair)| pair[0].draw() < pair[1].draw()).map(|(at, _)| MoveId::new(at))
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

impl Move {
    /// Adds the terms that keep the draws of a firing in turn, with nothing in between. `stage` is
    /// the first of the rate's own.
    fn hold(&mut self, rules: &Rules, lock: SlotId, stage: usize) {
        let draw = self.draw();
        let follows = draw > 0;
        let leads = draw < rules.rates()[self.rate.index()].later_draws.len();
        let ticket = |is_held: bool| match is_held {
            true => rules.ticket(self.rate, &self.accounts, 0).into(),
            false => Integer::ZERO,
        };
        let token = |at, from: u8, to: u8| Term::turning(SlotId::new(at), from.into(), to.into());
        self.terms.push(Term::turning(lock, ticket(follows), ticket(leads)));
        self.terms.extend(follows.then(|| token(stage + draw - 1, 1, 0)));
        self.terms.extend(leads.then(|| token(stage + draw, 0, 1)));
        self.terms.sort_by_key(|term| term.slot);
    }
}

/// The move of each outcome of a firing that has these terms. `spare` is how many more terms may be
/// copied from a firing to its outcomes.
fn outcomes(
    rules: &Rules,
    bound: &BoundRate,
    terms: Vec<Term>,
    spare: &mut usize,
) -> Result<Vec<Move>, TooManyBindings> {
    let law = &rules.rates()[bound.rate.index()];
    let mut moves = Vec::with_capacity(law.outcomes.len());
    for (draw, outcomes) in law.draws().enumerate() {
        let total = law.weight_of(outcomes.clone());
        moves.extend(outcomes.map(|outcome| {
            let weight = law.outcomes[outcome].weight.clone();
            let share = Some(Box::new(Share { draw, outcome, weight, total: total.clone() }));
            Move { rate: bound.rate, accounts: bound.accounts.clone(), terms: Vec::new(), share }
        }));
    }
    let firings = law.outcomes_of(0).len();
    for (term, effect) in terms.into_iter().zip(&bound.effects) {
        let is_shared = term != Term::idle(term.slot) || !effect.guards.is_empty();
        if is_shared {
            *spare = spare.checked_sub(firings).ok_or(TooManyBindings)?;
            for (outcome, step) in moves[..firings].iter_mut().enumerate() {
                step.terms
                    .push(Term { delta: &term.delta + effect.prize(outcome), ..term.clone() });
            }
        }
        // The firing has left room, so this most stops no prize. It lets a proof see a ceiling.
        let cap = rules.slot(term.slot).cap.clone().map(Integer::from);
        let mut most = term.most.into_iter().chain(cap).min().map(|most| most + term.delta);
        for (prizes, top) in effect.prizes_by_draw() {
            for prize in prizes.iter().filter(|prize| prize.draw > 0 || !is_shared) {
                let delta = prize.amount.clone().into();
                let term = Term { most: most.clone(), delta, ..Term::idle(effect.slot) };
                moves[prize.outcome].terms.push(term);
            }
            most = most.map(|most| most + top);
        }
    }
    Ok(moves)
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
