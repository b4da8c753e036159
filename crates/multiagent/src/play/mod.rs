//! Playing a model by names. Every rule is the kernel's: this only translates.

mod composite;
mod exchange;
mod receipt;
mod refusal;
mod snapshot;
mod step;
mod view;

use std::{collections::BTreeMap, fmt};

use multiagent_kernel as kernel;

pub(crate) use self::step::runs;
pub use self::{
    composite::Composite,
    exchange::Exchange,
    receipt::{Change, Receipt},
    refusal::{Obstacle, Refusal, ReplayError},
    snapshot::Snapshot,
    step::Step,
    view::{Sample, View},
};
use crate::{Amount, Condition, Error, Good, Model, Slot, error::Misuse};

impl Model {
    /// The opening state. Where the model has chance, its seed is 0.
    pub fn open(&self) -> Economy {
        self.open_with_seed(0)
    }

    /// The opening state, with the seed that decides every draw.
    pub fn open_with_seed(&self, seed: u128) -> Economy {
        let state = kernel::Economy::open_with_seed(self.checked().rules().clone(), seed);
        Economy { model: self.clone(), state }
    }

    /// The opening state with some amounts added, such as what a loop [needs](crate::Loop::needs).
    pub fn open_with(
        &self,
        added: impl IntoIterator<Item = (impl Into<Slot>, Amount)>,
    ) -> Result<Economy, Error> {
        let mut balances = BTreeMap::from_iter(self.open().state.snapshot().0);
        for (slot, amount) in added {
            let slot = self.target(Some(&slot.into()))?;
            *balances.entry(slot).or_default() += amount.quantity().map_err(Error::of)?;
        }
        let snapshot = kernel::Snapshot(Vec::from_iter(balances));
        let state = kernel::Economy::resume(self.checked().rules().clone(), &snapshot);
        let state = state.map_err(|slot| Error::of(Misuse::PastCap(self.label(slot))))?;
        Ok(Economy { model: self.clone(), state })
    }
}

/// A model and its balances, which change by exchanges and in no other way.
///
/// ```
/// use multiagent::{Exchange, Model, Rate};
///
/// let buy = Rate::new("buy").consume(10, "gold").produce(1, "potion");
/// let model = Model::builder().assets(["gold", "potion"]).holds(35, "gold").rate(buy).build()?;
///
/// let mut economy = model.open();
/// economy.apply(&Exchange::new("buy").times(3))?;
/// assert_eq!(economy.balance("gold")?, 5);
///
/// let refusal = economy.apply(&Exchange::new("buy")).unwrap_err();
/// assert_eq!(refusal.to_string(), "player needs 10 gold, and holds 5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Economy {
    pub(crate) model: Model,
    pub(crate) state: kernel::Economy,
}

impl Economy {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// What a slot holds. A name that the model does not declare is an error, not a zero.
    pub fn balance(&self, slot: impl Into<Slot>) -> Result<Amount, Error> {
        self.whole().balance(slot)
    }

    /// What each slot holds, in the order of the accounts.
    pub fn balances(&self) -> Vec<Good> {
        self.whole().balances()
    }

    /// How many single firings are left, where turns are capped.
    pub fn turns_left(&self) -> Option<Amount> {
        self.whole().turns_left()
    }

    /// Whether every condition holds, such as those of [`Model::goal`].
    pub fn matches(&self, conditions: &[Condition]) -> Result<bool, Error> {
        let lower = |&Condition { ref slot, comparison, ref value }| {
            let (account, asset) = self.model.resolve(slot)?;
            let value = value.quantity().map_err(Error::of)?;
            Ok(kernel::Condition { account, asset, guard: kernel::Guard { comparison, value } })
        };
        Ok(self.state.matches(&conditions.iter().map(lower).collect::<Result<Vec<_>, Error>>()?))
    }

    /// Every exchange of one unit that would be accepted now, in the order of the rates.
    pub fn applicable_exchanges(&self) -> impl Iterator<Item = Exchange> {
        self.state.applicable_exchanges().map(|exchange| Exchange::of(&self.model, &exchange))
    }

    /// After a firing of a rate with outcomes, the one that the seed gives. No other exchange is
    /// accepted until this one has been applied.
    pub fn pending_outcome(&self) -> Option<Exchange> {
        self.state.pending_outcome().map(|exchange| Exchange::of(&self.model, &exchange))
    }

    /// The receipt that an exchange would get. Nothing changes.
    pub fn assess(&self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        self.whole().assess(exchange)
    }

    /// Commits an exchange whole, or changes nothing.
    pub fn apply(&mut self, exchange: &Exchange) -> Result<Receipt, Refusal> {
        named(&self.model, self.state.apply(&exchange.lower(&self.model)?))
    }

    /// Commits a plan whole, or changes nothing. A repeat costs the same however long it is.
    pub fn run(&mut self, plan: &[Step]) -> Result<(), Refusal> {
        let plan = Step::lower(plan, &self.model, 0)?;
        self.state.run(&plan).map(drop).map_err(|refusal| Refusal::of(&self.model, refusal))
    }

    /// Applies the exchanges of some receipts, if each has exactly the effect that it states.
    /// Otherwise nothing changes.
    pub fn replay(&mut self, receipts: &[Receipt]) -> Result<(), ReplayError> {
        let mut fork = self.fork();
        for (index, receipt) in receipts.iter().enumerate() {
            let again = fork.apply(receipt.exchange());
            if again.map_err(|refusal| ReplayError::Refused { index, refusal })? != *receipt {
                return Err(ReplayError::Differs { index });
            }
        }
        *self = fork;
        Ok(())
    }

    /// Accepts any outcome of a pending draw, and repeats of draws. What is played then shows what
    /// luck could bring, as the set-up of a [`Loop`](crate::Loop) may.
    #[must_use]
    pub fn supposing(self) -> Self {
        Self { state: self.state.supposing(), ..self }
    }

    /// An isolated copy, in constant time.
    #[must_use]
    pub fn fork(&self) -> Self {
        self.clone()
    }

    fn whole(&self) -> View<'_> {
        View::new(&self.model, &self.state)
    }
}

fn named(
    model: &Model,
    answer: Result<kernel::Receipt, kernel::Refusal>,
) -> Result<Receipt, Refusal> {
    answer.map(|it| Receipt::of(model, it)).map_err(|it| Refusal::of(model, it))
}

impl fmt::Debug for Economy {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Economy").field(&self.snapshot()).finish()
    }
}
