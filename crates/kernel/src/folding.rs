//! Folds constant firings into the moves of a [net](crate::Net).

use alloc::{boxed::Box, vec::Vec};

use crate::{
    BoundRate, Comparison, Effect, Integer, Move, Net, NoNet, Quantity, Rules, Share, SlotId, Term,
    limits,
};

/// A net that firings are being added to, in the order of their rates.
pub struct Folding<'a> {
    rules: &'a Rules,
    /// The moves so far.
    pub net: Net,
    /// For each rate, the first of its stages. There are none where no rate has later draws.
    stages: Vec<usize>,
    /// How many more terms may be copied from a firing to its outcomes.
    spare: usize,
}

impl<'a> Folding<'a> {
    /// A net with no move yet.
    pub fn new(rules: &'a Rules) -> Result<Self, NoNet> {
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
            return Err(NoNet::TooManyBindings);
        }
        let nature = rules.nature().filter(|nature| nature.stages > 0);
        let stages = nature.into_iter().flat_map(|nature| {
            rules.rates().iter().scan(nature.pending.index() + 1, |next, law| {
                Some(core::mem::replace(next, *next + law.later_draws.len()))
            })
        });
        let net = Net {
            opening: rules.slots().iter().map(|slot| slot.opening.clone().into()).collect(),
            caps: rules.slots().iter().map(|slot| slot.cap.clone().map(Into::into)).collect(),
            moves: Vec::with_capacity(bindings),
            clock: rules.clock(),
            loose: Vec::new(),
        };
        Ok(Self { rules, net, stages: stages.collect(), spare: limits::MENTIONS })
    }

    /// Adds the moves of a firing, unless no state at all would accept it.
    pub fn add(&mut self, bound: BoundRate, chosen: Vec<Quantity>) -> Result<(), NoNet> {
        let (rules, moves, rate) = (self.rules, &mut self.net.moves, bound.rate);
        let mut terms = Vec::with_capacity(bound.effects.len());
        terms.extend(bound.effects.iter().map_while(|effect| fold(rules, effect)));
        if terms.len() < bound.effects.len() || !rules.broken_invariants(&bound).is_empty() {
            return Ok(());
        }
        let first = moves.len();
        if rules.rates()[rate.index()].outcomes.is_empty() {
            moves.push(Move { rate, accounts: bound.accounts, terms, share: None, chosen });
        } else {
            let outcomes = outcomes(rules, &bound, terms, &mut self.spare)?;
            moves.extend(outcomes.map(|step| Move { chosen: chosen.clone(), ..step }));
            moves[first].share.iter_mut().for_each(|share| share.is_first = true);
        }
        if let (Some(nature), Some(&stage)) = (rules.nature(), self.stages.get(rate.index())) {
            moves[first..].iter_mut().for_each(|step| step.hold(rules, nature.pending, stage));
        }
        Ok(())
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
) -> Result<impl Iterator<Item = Move> + use<>, NoNet> {
    let law = &rules.rates()[bound.rate.index()];
    let mut moves = Vec::with_capacity(law.outcomes.len());
    for (draw, outcomes) in law.draws().enumerate() {
        let total: Quantity = outcomes.clone().map(|it| law.weight(it, &bound.weights)).sum();
        moves.extend(outcomes.map(|outcome| {
            let (weight, total) = (law.weight(outcome, &bound.weights).clone(), total.clone());
            let share = Some(Box::new(Share { draw, outcome, is_first: false, weight, total }));
            let (accounts, terms, chosen) = (bound.accounts.clone(), Vec::new(), Vec::new());
            Move { rate: bound.rate, accounts, terms, share, chosen }
        }));
    }
    let firings = law.outcomes_of(0).len();
    for (term, effect) in terms.into_iter().zip(&bound.effects) {
        let is_shared = term != Term::idle(term.slot) || !effect.guards.is_empty();
        if is_shared {
            *spare = spare.checked_sub(firings).ok_or(NoNet::TooManyBindings)?;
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
    Ok(moves.into_iter().filter(|step| !step.weight().is_zero()))
}

impl Effect {
    /// Its term, unless no balance would do.
    pub fn term(&self, rules: &Rules) -> Option<Term> {
        fold(rules, self)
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
