//! Playing a model by names. Every rule is the kernel's: this only translates.

mod choosing;
mod composite;
mod effect;
mod exchange;
mod receipt;
mod refusal;
mod snapshot;
mod step;
mod time;
mod view;

use std::{collections::BTreeMap, fmt, ops::RangeInclusive};

use multiagent_kernel as kernel;

pub use self::{
    composite::Composite,
    exchange::Exchange,
    receipt::{Change, Receipt},
    refusal::{Obstacle, Refusal, ReplayError},
    snapshot::Snapshot,
    step::Step,
    time::Due,
    view::{Sample, View},
};
pub(crate) use self::{step::runs, time::duration};
use crate::{Amount, Condition, Error, Good, Model, Name, Slot, error::Misuse};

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

    /// The milliseconds that have passed, in a model with time.
    pub fn time(&self) -> Option<Amount> {
        self.whole().time()
    }

    /// All that the clock will do next, the soonest first. The rate `wait` lets time pass until the
    /// first of these.
    pub fn due(&self) -> Vec<Due> {
        self.whole().due()
    }

    /// Whether every condition holds, such as those of [`Model::goal`].
    pub fn matches(&self, conditions: &[Condition]) -> Result<bool, Error> {
        let lower = |&Condition { ref slot, comparison, ref value }| {
            let (account, asset) = self.model.resolve_or_time(slot)?;
            let value = value.quantity().map_err(Error::of)?;
            Ok(kernel::Condition { account, asset, guard: kernel::Guard { comparison, value } })
        };
        Ok(self.state.matches(&conditions.iter().map(lower).collect::<Result<Vec<_>, Error>>()?))
    }

    /// Every exchange of one unit that would be accepted now, in the order of the rates.
    ///
    /// Of a rate with more than 1,000 ways to choose its numbers, only the lowest and the highest are
    /// listed, and [`Self::range`] tells what lies between. The search for those is limited, so a few
    /// numbers that a condition picks from a huge range may be missed.
    pub fn applicable_exchanges(&self) -> impl Iterator<Item = Exchange> {
        applicable(&self.state, |_| true).map(|exchange| Exchange::of(&self.model, &exchange))
    }

    /// What one firing of an exchange may [choose](Exchange::choose) for a number now, with any other
    /// numbers that it has chosen. Nothing outside the range would be accepted, and there is no
    /// range where nothing would. A condition may still refuse a number within it.
    ///
    /// ```
    /// # use multiagent::{Exchange, File, Model, ReadOptions};
    /// let text = "asset gold, gem\naccount player: 70 gold\n\
    ///             rate buy: (9 * n) gold -> n gem choose n in 1..1000000000";
    /// let economy = Model::read([File::new("gems.econ", text)], &ReadOptions::new())?.open();
    /// assert_eq!(economy.range(&Exchange::new("buy"), "n")?, Some(1.into()..=7.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn range(
        &self,
        exchange: &Exchange,
        number: impl Name,
    ) -> Result<Option<RangeInclusive<Amount>>, Refusal> {
        self.whole().range(exchange, number)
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

    /// Commits a plan whole, or changes nothing. A repeat costs the same however long it is, unless
    /// it has a formula or waits on the clock.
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

/// The exchanges of some bound rates that would be accepted, and the outcome of a pending draw.
fn applicable(
    state: &kernel::Economy,
    is_wanted: impl Fn(&kernel::BoundRate) -> bool,
) -> impl Iterator<Item = kernel::Exchange> {
    state.applicable_among(move |bound| {
        let is_wanted = is_wanted(bound);
        let chooses = !state.rules().rates()[bound.rate.index()].choose.is_empty();
        let listed = (is_wanted && chooses).then(|| choosing::Choosing::new(state, bound).listed());
        listed.unwrap_or_default().into_iter().chain((is_wanted && !chooses).then(Vec::new))
    })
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
