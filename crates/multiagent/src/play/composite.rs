//! Exchanges in turn, as one rule.

use multiagent_kernel::{self as kernel, Integer};

use crate::{
    Amount, Condition, Economy, Error, Exchange, Good, Model, Refusal, Slot, error::Misuse,
};

/// What some exchanges in turn ask of a state, and do to it. It applies exactly when they do.
///
/// [`then`](Self::then) is associative, and the composite of no exchange is its identity. Two
/// composites are equal when they apply in the same states and have the same effect. A composite
/// changes no state itself: [`Economy::run`] commits its parts.
///
/// ```
/// use multiagent::{Condition, Exchange, Model, Rate};
///
/// let model = Model::builder()
///     .assets(["gold", "potion"])
///     .holds(25, "gold")
///     .rate(Rate::new("buy").consume(10, "gold").produce(1, "potion"))
///     .rate(Rate::new("sell").consume(1, "potion").produce(8, "gold"))
///     .build()?;
/// let trip = model.compose(&[Exchange::new("buy"), Exchange::new("sell")])?;
/// let twice = trip.then(&trip)?;
///
/// assert_eq!(twice.conditions(), Some(vec![Condition::at_least(12, ("player", "gold"))]));
/// assert_eq!(*twice.effect()[0].amount(), -4);
/// assert!(twice.applies_to(&model.open())?);
/// assert_eq!(model.compose(&[])?.then(&trip)?, trip);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Composite {
    model: Model,
    whole: kernel::Composite,
}

impl Model {
    /// Some exchanges in turn. One that is ill formed is refused, and so is a draw, a rate
    /// with a formula, and one that waits on the clock.
    pub fn compose(&self, exchanges: &[Exchange]) -> Result<Composite, Refusal> {
        let mut whole = kernel::Composite::IDENTITY;
        for exchange in exchanges {
            let part = kernel::Composite::of(self.checked().rules(), &exchange.lower(self)?);
            whole = whole.then(&part.map_err(|refusal| Refusal::of(self, refusal))?);
        }
        Ok(Composite { model: self.clone(), whole })
    }
}

impl Composite {
    /// This one, and then another of the same version of the model.
    pub fn then(&self, next: &Self) -> Result<Self, Error> {
        self.check(&next.model)?;
        Ok(Self { model: self.model.clone(), whole: self.whole.clone().then(&next.whole) })
    }

    /// Whether an economy of the same version of the model would accept its parts in turn.
    pub fn applies_to(&self, economy: &Economy) -> Result<bool, Error> {
        self.check(&economy.model)?;
        Ok(self.whole.applies_to(&economy.state))
    }

    /// What the balances must be beforehand, unless no balances would do. Its parts also need
    /// their turns, where those are capped, and no draw may be pending.
    pub fn conditions(&self) -> Option<Vec<Condition>> {
        let rules = self.model.checked().rules();
        let mut conditions = Vec::new();
        for term in self.whole.terms()?.filter(|term| rules.is_declared(term.slot)) {
            let (account, asset) = self.model.names_of(term.slot);
            let slot = Slot { of: Some(account), asset };
            if !term.least.is_zero() {
                conditions.push(Condition::at_least(Amount(term.least.clone()), slot.clone()));
            }
            let cap = rules.slot(term.slot).cap.clone().map(Integer::from);
            let most = term.most.clone().filter(|_| term.most != cap);
            conditions.extend(most.map(|most| Condition::at_most(Amount(most), slot)));
        }
        Some(conditions)
    }

    /// The net change of each balance that it changes. It is empty where no balances would do.
    pub fn effect(&self) -> Vec<Good> {
        let (terms, rules) =
            (self.whole.terms().into_iter().flatten(), self.model.checked().rules());
        let changed = terms.filter(|it| !it.delta.is_zero() && rules.is_declared(it.slot));
        changed.map(|term| Good::new(&self.model, term.slot, term.delta.clone())).collect()
    }

    fn check(&self, other: &Model) -> Result<(), Error> {
        if other.version() == self.model.version() {
            return Ok(());
        }
        Err(Error::of(Misuse::CompositeOf(self.model.version().to_owned())))
    }
}

impl PartialEq for Composite {
    fn eq(&self, other: &Self) -> bool {
        self.model.version() == other.model.version() && self.whole == other.whole
    }
}

impl Eq for Composite {}
