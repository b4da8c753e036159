//! One law of a model, as it is written in Rust.

use multiagent_evidence::{Digits, document};

use crate::{Amount, Condition, Error, Name, Slot, error::Misuse, name::text};

/// A law: which balances may become which others. Amounts are for one firing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rate {
    /// Everything that holds no amount, and so cannot be wrong yet.
    declared: document::Rate,
    consume: Vec<(Amount, Slot)>,
    produce: Vec<(Amount, Slot)>,
    keep: Vec<(Amount, Slot)>,
    guards: Vec<Condition>,
    traders: Option<[String; 2]>,
}

impl Rate {
    /// A rate that asks for nothing and does nothing yet.
    pub fn new(name: impl Name) -> Self {
        let declared = document::Rate { name: text(name), ..Default::default() };
        let (consume, produce, keep, guards) = Default::default();
        Self { declared, consume, produce, keep, guards, traders: None }
    }

    /// A trade between two parties, each with what it gives to the other. A party is an account or
    /// a [role](Self::role), and the two must differ. Nothing is made or lost.
    ///
    /// ```
    /// # use multiagent::Rate;
    /// Rate::trade("buy", ("player", [(10, "gold")]), ("shop", [(1, "potion")]));
    /// ```
    pub fn trade(
        name: impl Name,
        buyer: (impl Name, impl IntoIterator<Item = (impl Into<Amount>, impl Name)>),
        seller: (impl Name, impl IntoIterator<Item = (impl Into<Amount>, impl Name)>),
    ) -> Self {
        let (one, other) = (text(buyer.0), text(seller.0));
        let rate = Self::new(name).hand(&one, &other, buyer.1).hand(&other, &one, seller.1);
        Self { traders: Some([one, other]), ..rate }
    }

    fn hand(
        self,
        from: &str,
        to: &str,
        goods: impl IntoIterator<Item = (impl Into<Amount>, impl Name)>,
    ) -> Self {
        goods.into_iter().fold(self, |rate, (amount, asset)| {
            let amount: Amount = amount.into();
            rate.consume(&amount, (from, &asset)).produce(amount, (to, &asset))
        })
    }

    /// Takes this from a slot.
    pub fn consume(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.consume.push((amount.into(), slot.into()));
        self
    }

    /// Gives this to a slot.
    pub fn produce(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.produce.push((amount.into(), slot.into()));
        self
    }

    /// Needs a slot to hold this on top of what is taken, and leaves it there: a tool, or a permit.
    pub fn keep(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.keep.push((amount.into(), slot.into()));
        self
    }

    /// Adds a guard, which must hold before each firing.
    pub fn when(mut self, condition: Condition) -> Self {
        self.guards.push(condition);
        self
    }

    /// Declares a party that each exchange [binds](crate::Exchange::bind) to one of some accounts.
    /// Distinct parties take distinct accounts.
    pub fn role(mut self, role: impl Name, accounts: impl IntoIterator<Item = impl Name>) -> Self {
        let accounts = accounts.into_iter().map(text).collect();
        self.declared.roles.push(document::Role { name: text(role), accounts });
        self
    }

    /// Marks it as fair income from outside, such as a day passing. No loop may use it.
    pub fn intended(mut self) -> Self {
        self.declared.intended = true;
        self
    }

    /// Lets it raise an [`Invariant`](crate::Invariant).
    pub fn mints(mut self, invariant: impl Name) -> Self {
        self.declared.mints.push(text(invariant));
        self
    }

    /// Lets it lower an [`Invariant`](crate::Invariant).
    pub fn burns(mut self, invariant: impl Name) -> Self {
        self.declared.burns.push(text(invariant));
        self
    }

    pub(super) fn lower(self) -> Result<document::Rate, Error> {
        let Self { declared, consume, produce, keep, guards, traders } = self;
        let refuse = |misuse| {
            Error(multiagent_model::Error::new(misuse).within(&format!("rate `{}`", declared.name)))
        };
        if let Some([party, _]) = traders.filter(|[one, other]| one == other) {
            return Err(refuse(Misuse::TradesWithItself(party)));
        }
        let goods = |goods: Vec<(Amount, Slot)>| {
            let goods = goods.into_iter().map(|(amount, Slot { of, asset })| {
                Ok(document::Good { of, asset, amount: Digits(amount.quantity()?) })
            });
            goods.collect::<Result<_, _>>().map_err(refuse)
        };
        let (consume, produce, keep) = (goods(consume)?, goods(produce)?, goods(keep)?);
        let guards = guards.iter().map(Condition::lower).collect::<Result<_, _>>();
        let guards = guards.map_err(refuse)?;
        Ok(document::Rate { consume, produce, keep, guards, ..declared })
    }
}
