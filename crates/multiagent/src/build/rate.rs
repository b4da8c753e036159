//! One law of a model, as it is written in Rust.

use multiagent_evidence::{Digits, Document, document};
use multiagent_model::{
    Problem,
    schema::{Flex, Flexible, flex, instance_name, name_instance},
};

use super::Amounts;
use crate::{Amount, Condition, Error, Name, Slot, error::Misuse, name::text};

/// A law: which balances may become which others. Amounts are for one firing.
#[derive(Clone, Debug)]
#[must_use]
pub struct Rate {
    declared: document::Rate,
    flexible: Vec<Flexible>,
    amounts: Amounts,
}

impl Rate {
    /// A rate that asks for nothing and does nothing yet.
    pub fn new(name: impl Name) -> Self {
        let declared = document::Rate { name: text(name), ..Default::default() };
        Self { declared, flexible: Vec::new(), amounts: Amounts::default() }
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
        let amounts = Amounts((one == other).then(|| Misuse::TradesWithItself(one.clone())));
        Self { amounts, ..Self::new(name) }.hand(&one, &other, buyer.1).hand(&other, &one, seller.1)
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

    /// Gives a parameter its value in this instance of a [schema](crate::ModelBuilder::schema).
    /// The values follow the name, in order: `drive(Paris, Lyon)`.
    pub fn arg(mut self, parameter: impl Name, value: impl Name) -> Self {
        self.declared.args.0.push((text(parameter), text(value)));
        self
    }

    /// Takes this from a slot.
    pub fn consume(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.declared.consume.push(self.amounts.good(amount, slot));
        self
    }

    /// Gives this to a slot.
    pub fn produce(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.declared.produce.push(self.amounts.good(amount, slot));
        self
    }

    /// Takes this from a slot, or as much as it holds above the rate's fixed needs.
    pub fn consume_up_to(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        let Digits(most) = self.amounts.take(amount);
        self.flex(Flex::TakeUpTo(document::Formula::number(most)), slot.into())
    }

    /// Takes whatever a slot holds above the rate's fixed needs, even nothing.
    pub fn consume_all(self, slot: impl Into<Slot>) -> Self {
        self.flex(Flex::TakeAll, slot.into())
    }

    /// Gives this to a slot, or as much as fits under its cap, which it needs.
    pub fn produce_up_to(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        let Digits(most) = self.amounts.take(amount);
        self.flex(Flex::GiveUpTo(document::Formula::number(most)), slot.into())
    }

    fn flex(mut self, flex: Flex, Slot { of, asset }: Slot) -> Self {
        self.flexible.push(Flexible { of, asset, flex });
        self
    }

    /// Needs a slot to hold this on top of what is taken, and leaves it there: a tool, or a permit.
    pub fn keep(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.declared.keep.push(self.amounts.good(amount, slot));
        self
    }

    /// Adds a guard, which must hold before each firing.
    pub fn when(mut self, condition: Condition) -> Self {
        self.declared.guards.push(self.amounts.guard(condition));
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

    /// Makes it a standing offer of an account or a role, whose owner then need not sign it in a ledger.
    pub fn offered_by(mut self, party: impl Name) -> Self {
        self.declared.offers.push(text(party));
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

    /// Adds one of the things that may come of a firing, with how likely it is against the others.
    /// A firing needs room for any of them, and is followed by the one that Nature draws.
    ///
    /// ```
    /// # use multiagent::Rate;
    /// Rate::new("gamble").consume(5, "gold").outcome(1, [(20, "gold")]).blank(9);
    /// ```
    pub fn outcome(
        mut self,
        weight: impl Into<Amount>,
        goods: impl IntoIterator<Item = (impl Into<Amount>, impl Into<Slot>)>,
    ) -> Self {
        let weight = self.amounts.take(weight);
        let produce = goods.into_iter().map(|(amount, slot)| self.amounts.good(amount, slot));
        self.declared.outcomes.push(document::DrawOutcome {
            draw: 0,
            weight,
            produce: produce.collect(),
            formulas: Vec::new(),
        });
        self
    }

    /// Adds an [outcome](Self::outcome) that gives nothing.
    pub fn blank(self, weight: impl Into<Amount>) -> Self {
        self.outcome(weight, None::<(Amount, Slot)>)
    }

    /// Says which [player](crate::Player) fires it, or which role. Once any rate says so, or there
    /// are several players, a rate that does not is the house's.
    pub fn by(mut self, player: impl Name) -> Self {
        self.declared.by = Some(text(player));
        self
    }

    pub(super) fn expand(self, document: &mut Document) -> Result<(), Error> {
        let mut rate = self.declared;
        self.amounts.check().map_err(|misuse| refuse(&rate, misuse))?;
        flex(&mut rate, self.flexible, &document.player);
        name_instance(&mut rate);
        document.rates.push(rate);
        Ok(())
    }
}

fn refuse(rate: &document::Rate, problem: impl Problem) -> Error {
    let name = instance_name(&rate.name, rate.args.0.iter().map(|(_, value)| value));
    Error(multiagent_model::Error::new(problem).within(&format!("rate `{name}`")))
}
