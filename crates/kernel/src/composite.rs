//! Composition: exchanges in turn, as one interval and one change for each slot.
//!
//! Whatever the second part asks of a balance, it asks of the first balance less what the first
//! part adds. So a composite has the shape of its parts, however many there are.

use alloc::collections::BTreeMap;

use crate::{Economy, Exchange, Integer, Refusal, Rules, SlotId, Term, net::fold};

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
        let units = &exchange.units;
        if units.is_zero() {
            return Err(Refusal::Empty);
        }
        let bound = rules.bind(exchange.rate, &exchange.accounts)?;
        if exchange.outcome.is_some() || !rules.rates()[exchange.rate.index()].outcomes.is_empty() {
            return Err(Refusal::Uncertain);
        }
        if !rules.broken_invariants(&bound).is_empty() {
            return Ok(Self(None));
        }
        let batches = bound.effects.iter().map(|effect| {
            let last = fold(rules, effect)?;
            let least =
                Integer::from(&effect.consume * units + &effect.keep).max(last.least.clone());
            let cap = rules.slot(effect.slot).cap.clone().map(Integer::from);
            let most = cap.into_iter().chain(last.most.clone()).min();
            chain(
                &Term { slot: effect.slot, least, most, delta: &last.delta * (units - 1u8) },
                &last,
            )
        });
        let no_draw_pending = rules.nature().map(|nature| {
            let zero = || Integer::ZERO;
            Some(Term { slot: nature.pending, least: zero(), most: Some(zero()), delta: zero() })
        });
        let matters = |term: &Term| {
            !is_idle(term, rules.slot(term.slot).cap.clone().map(Integer::from).as_ref())
        };
        let terms = batches.chain(no_draw_pending).filter(|it| it.as_ref().is_none_or(matters));
        Ok(Self(terms.map(|it| it.map(|term| (term.slot, term))).collect()))
    }

    /// This one, and then another of the same model.
    #[must_use]
    pub fn then(self, next: &Self) -> Self {
        Self(self.0.zip(next.0.as_ref()).and_then(|(mut terms, next)| {
            for (slot, second) in next {
                let both =
                    terms.remove(slot).map_or(Some(second.clone()), |it| chain(&it, second))?;
                // Under a cap, a part that changes the slot leaves out some balance for good.
                if !is_idle(&both, None) {
                    terms.insert(*slot, both);
                }
            }
            Some(terms)
        }))
    }

    /// A term for each slot that it limits or changes, unless no state at all would do.
    pub fn terms(&self) -> Option<impl Iterator<Item = &Term>> {
        self.0.as_ref().map(BTreeMap::values)
    }

    /// Whether its parts would be accepted in turn, but for the operational limit on digits.
    pub fn applies_to(&self, economy: &Economy) -> bool {
        let admits = |term: &Term| term.admits(&economy.balance(term.slot).clone().into());
        self.terms().is_some_and(|mut terms| terms.all(admits))
    }
}

/// Two terms on one slot in turn, or nothing where no balance would do.
fn chain(first: &Term, second: &Term) -> Option<Term> {
    let least = (&second.least - &first.delta).max(first.least.clone());
    let most = second.most.iter().map(|most| most - &first.delta).chain(first.most.clone()).min();
    let both = Term { slot: first.slot, least, most, delta: &first.delta + &second.delta };
    both.admits(&both.least).then_some(both)
}

fn is_idle(term: &Term, cap: Option<&Integer>) -> bool {
    term.delta.is_zero() && term.least.is_zero() && term.most.as_ref() == cap
}
