//! Composition: exchanges in turn, as one interval and one change for each slot.
//!
//! Whatever the second part asks of a balance, it asks of the first balance less what the first
//! part adds. So a composite has the shape of its parts, however many there are.
//! It is what a repeat skips its middle passes by, and what a loop's certificate is read from.

use alloc::collections::BTreeMap;

use crate::{Economy, Exchange, Integer, Refusal, Rules, SlotId, Step, Term, folding::fold};

/// What some exchanges in turn ask of a state, and do to it.
///
/// It is canonical: two are equal exactly when they apply in the same states with the same result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Composite(Option<BTreeMap<SlotId, Term>>);

impl Composite {
    /// No exchange at all. It applies everywhere, and changes nothing.
    pub const IDENTITY: Self = Self(Some(BTreeMap::new()));

    /// One exchange of a rate that has no outcomes.
    pub fn of(rules: &Rules, exchange: &Exchange) -> Result<Self, Refusal> {
        let whole = Self::of_exchange(rules, exchange)?;
        let is_draw = !rules.rates()[exchange.rate.index()].outcomes.is_empty();
        if is_draw || exchange.outcome.is_some() { Err(Refusal::Uncertain) } else { Ok(whole) }
    }

    /// A plan that the kernel has accepted, with the outcomes that it states.
    pub fn of_plan(rules: &Rules, plan: &[Step]) -> Result<Self, Refusal> {
        plan.iter().try_fold(Self::IDENTITY, |whole, step| {
            Ok(whole.then(&match step {
                Step::Exchange(exchange) => Self::of_exchange(rules, exchange)?,
                Step::Repeat { times, .. } if times.is_zero() => return Err(Refusal::Empty),
                Step::Repeat { times, steps } => {
                    let pass = Self::of_plan(rules, steps)?.0.map(BTreeMap::into_values);
                    let passes = |term: Term| Some((term.slot, term.repeated(times.clone())?));
                    Self(pass.and_then(|terms| terms.map(passes).collect()))
                }
            }))
        })
    }

    fn of_exchange(rules: &Rules, exchange: &Exchange) -> Result<Self, Refusal> {
        let Exchange { rate, accounts, units, outcome, chosen } = exchange;
        if units.is_zero() {
            return Err(Refusal::Empty);
        }
        let bound = rules.bind(*rate, accounts)?;
        if !rules.is_constant(*rate) || !chosen.is_empty() {
            return Err(Refusal::Varies);
        } else if !rules.broken_invariants(&bound).is_empty() {
            return Ok(Self(None));
        }
        let cap = |slot| rules.slot(slot).cap.clone().map(Integer::from);
        let is_certain = rules.rates()[rate.index()].outcomes.is_empty();
        let effects = if is_certain { bound.effects } else { rules.with_nature(&bound, *outcome) };
        let batches = effects.iter().map(|effect| {
            let Term { slot, least, most, delta } = fold(rules, effect)?.repeated(units.clone())?;
            // A batch pays for all of its units at the start, and so cannot feed itself.
            let least = least.max((&effect.consume * units + &effect.keep).into());
            let term = Term { slot, least, most: most.into_iter().chain(cap(slot)).min(), delta };
            term.admits(&term.least).then_some(term)
        });
        let no_draw_pending = rules.nature().filter(|_| is_certain).map(|nature| {
            let zero = || Integer::ZERO;
            Some(Term { slot: nature.pending, least: zero(), most: Some(zero()), delta: zero() })
        });
        let matters = |term: &Term| !is_idle(term, cap(term.slot).as_ref());
        let terms = batches.chain(no_draw_pending).filter(|it| it.as_ref().is_none_or(matters));
        Ok(Self(terms.map(|it| it.map(|term| (term.slot, term))).collect()))
    }

    /// This one, and then another of the same model.
    #[must_use]
    pub fn then(self, next: &Self) -> Self {
        Self(self.0.zip(next.0.as_ref()).and_then(|(mut terms, next)| {
            for (slot, second) in next {
                let both = terms.remove(slot).map_or(Some(second.clone()), |it| it.then(second))?;
                // Under a cap, a part that changes the slot leaves out some balance for good.
                if !is_idle(&both, None) {
                    terms.insert(*slot, both);
                }
            }
            Some(terms)
        }))
    }

    /// A term for each slot that it limits or changes, unless no state at all would do.
    pub fn terms(&self) -> Option<impl Iterator<Item = &Term> + Clone> {
        self.0.as_ref().map(BTreeMap::values)
    }

    /// Whether its parts would be accepted in turn, but for the operational limit on digits, and
    /// for room that goods on their way have taken.
    pub fn applies_to(&self, economy: &Economy) -> bool {
        let admits = |term: &Term| term.admits(&economy.balance(term.slot).clone().into());
        self.terms().is_some_and(|mut terms| terms.all(admits))
    }
}

impl Term {
    /// This term and then another on the same slot, unless no balance would do. In Lean it is `andThen`.
    pub fn then(&self, next: &Self) -> Option<Self> {
        let least = (&next.least - &self.delta).max(self.least.clone());
        let most = next.most.iter().map(|most| most - &self.delta).chain(self.most.clone()).min();
        let both = Self { slot: self.slot, least, most, delta: &self.delta + &next.delta };
        both.admits(&both.least).then_some(both)
    }

    /// Once or more in a row: what the first time asks, and the last. In Lean it is `again`.
    pub fn repeated(&self, times: impl Into<Integer>) -> Option<Self> {
        Self { delta: &self.delta * (times.into() - 1u8), ..self.clone() }.then(self)
    }
}

fn is_idle(term: &Term, cap: Option<&Integer>) -> bool {
    term.delta.is_zero() && term.least.is_zero() && term.most.as_ref() == cap
}
