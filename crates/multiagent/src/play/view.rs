//! What a solver sees of an economy, and what it may try things on.

use std::{
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

use multiagent_kernel as kernel;

use super::named;
use crate::{Amount, Error, Exchange, Model, Receipt, Refusal, Slot};

/// An economy as a [`Solver`](crate::Solver) sees it. Nothing can be changed through it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    model: &'a Model,
    state: &'a kernel::Economy,
}

impl<'a> View<'a> {
    pub(crate) fn new(model: &'a Model, state: &'a kernel::Economy) -> Self {
        Self { model, state }
    }

    /// What a slot holds. A name that the model does not declare is an error, not a zero.
    pub fn balance(&self, slot: impl Into<Slot>) -> Result<Amount, Error> {
        let (account, asset) = self.model.resolve(&slot.into())?;
        Ok(Amount::of(self.state.balance_of(account, asset)))
    }

    /// How many single firings are left, where turns are capped.
    pub fn turns_left(&self) -> Option<Amount> {
        self.state.rules().clock().map(|clock| Amount::of(self.state.balance(clock).clone()))
    }

    /// Every exchange of one unit that would be accepted now, in the order of the rates.
    pub fn applicable_exchanges(&self) -> impl Iterator<Item = Exchange> + use<'a> {
        let Self { model, state } = *self;
        state.applicable_exchanges().map(move |exchange| Exchange::of(model, &exchange))
    }

    /// The receipt that an exchange would get.
    pub fn assess(&self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        named(self.model, self.state.assess(&exchange.lower(self.model)?))
    }

    /// Whether the model's goal holds.
    pub fn goal_holds(&self) -> bool {
        self.state.matches(self.model.checked().goal())
    }

    /// An isolated state to look ahead from, which agrees with all that this view shows.
    pub fn sample(&self) -> Sample {
        Sample { model: self.model.clone(), state: self.state.fork() }
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("View").field("model", self.model).finish_non_exhaustive()
    }
}

/// A state to try exchanges on, which has no effect on the real one. A clone takes constant time.
///
/// Samples of one model are equal if their balances are, so a search can keep them in a set.
#[derive(Clone)]
#[must_use]
pub struct Sample {
    model: Model,
    state: kernel::Economy,
}

impl Sample {
    /// What a solver would see here.
    pub fn view(&self) -> View<'_> {
        View::new(&self.model, &self.state)
    }

    /// Commits an exchange whole, or changes nothing.
    pub fn apply(&mut self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        named(&self.model, self.state.apply(&exchange.lower(&self.model)?))
    }
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.state.rules(), other.state.rules())
            && self.state.snapshot() == other.state.snapshot()
    }
}

impl Eq for Sample {}

impl Hash for Sample {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.state.snapshot().hash(state);
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Sample").field("model", &self.model).finish_non_exhaustive()
    }
}
