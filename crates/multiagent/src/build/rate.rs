//! One law of a model, as it is written in Rust.

use multiagent_evidence::{
    Digits, Document,
    document::{self, Part, Place, Timing},
};
use multiagent_formats::Meaning;
use multiagent_model::schema::{Flex, Flexible, flex, instance_name, name_instance};

use super::{Amounts, formula::Reader};
use crate::{Condition, Error, Formula, Name, Slot, error::Misuse, name::text};

/// A law: which balances may become which others. Amounts are for one firing, and each may be a
/// [`Formula`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Rate {
    /// All of it but the fields below.
    declared: document::Rate,
    /// Each part, with the position of its outcome if it has one.
    parts: Vec<((Option<usize>, Part), Formula)>,
    choose: Vec<(String, Formula, Formula)>,
    flexible: Vec<(Slot, Limit)>,
    period: Option<String>,
    amounts: Amounts,
}

/// How far an amount follows what a slot holds.
#[derive(Clone, Debug)]
enum Limit {
    TakeAll,
    TakeUpTo(Formula),
    GiveUpTo(Formula),
}

impl Rate {
    /// A rate that asks for nothing and does nothing yet.
    pub fn new(name: impl Name) -> Self {
        let declared = document::Rate { name: text(name), ..Default::default() };
        let (parts, choose, flexible, period, amounts) = Default::default();
        Self { declared, parts, choose, flexible, period, amounts }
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
        buyer: (impl Name, impl IntoIterator<Item = (impl Into<Formula>, impl Name)>),
        seller: (impl Name, impl IntoIterator<Item = (impl Into<Formula>, impl Name)>),
    ) -> Self {
        let (one, other) = (text(buyer.0), text(seller.0));
        let amounts = Amounts((one == other).then(|| Misuse::TradesWithItself(one.clone())));
        Self { amounts, ..Self::new(name) }.hand(&one, &other, buyer.1).hand(&other, &one, seller.1)
    }

    fn hand(
        self,
        from: &str,
        to: &str,
        goods: impl IntoIterator<Item = (impl Into<Formula>, impl Name)>,
    ) -> Self {
        goods.into_iter().fold(self, |rate, (amount, asset)| {
            let amount: Formula = amount.into();
            rate.consume(amount.clone(), (from, &asset)).produce(amount, (to, &asset))
        })
    }

    /// Gives a parameter its value in this instance of a [schema](crate::ModelBuilder::schema).
    /// The values follow the name, in order: `drive(Paris, Lyon)`.
    pub fn arg(mut self, parameter: impl Name, value: impl Name) -> Self {
        self.declared.args.0.push((text(parameter), text(value)));
        self
    }

    /// Takes this from a slot.
    pub fn consume(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.part(Part::Consume(place(slot)), amount)
    }

    /// Gives this to a slot.
    pub fn produce(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.part(Part::Produce(place(slot)), amount)
    }

    /// Takes this from a slot, or as much as it holds above the rate's fixed needs.
    pub fn consume_up_to(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.flex(slot, Limit::TakeUpTo(amount.into()))
    }

    /// Takes whatever a slot holds above the rate's fixed needs, even nothing.
    pub fn consume_all(self, slot: impl Into<Slot>) -> Self {
        self.flex(slot, Limit::TakeAll)
    }

    /// Gives this to a slot, or as much as fits under its cap, which it needs.
    pub fn produce_up_to(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.flex(slot, Limit::GiveUpTo(amount.into()))
    }

    fn flex(mut self, slot: impl Into<Slot>, limit: Limit) -> Self {
        self.flexible.push((slot.into(), limit));
        self
    }

    /// Needs a slot to hold this on top of what is taken, and leaves it there: a tool, or a permit.
    pub fn keep(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.part(Part::Keep(place(slot)), amount)
    }

    /// Leaves just this in a slot, whatever that held.
    pub fn set(self, amount: impl Into<Formula>, slot: impl Into<Slot>) -> Self {
        self.part(Part::Set(place(slot)), amount)
    }

    /// Lets each exchange [pick](crate::Exchange::choose) a whole number, which formulas read by its
    /// name. The ends of its range may read the numbers before it.
    pub fn choose(
        mut self,
        name: impl Name,
        least: impl Into<Formula>,
        most: impl Into<Formula>,
    ) -> Self {
        self.choose.push((text(name), least.into(), most.into()));
        self
    }

    /// Keeps whoever fires it busy for a duration, such as `"1 minute"` or `"(60 - level) seconds"`.
    /// Its goods come at the end.
    pub fn takes(self, duration: impl Into<String>) -> Self {
        self.part(Part::Takes, duration.into())
    }

    /// Lets its goods come after a duration, such as `"2 days"`, in which nobody is busy.
    pub fn after(self, duration: impl Into<String>) -> Self {
        self.part(Part::After, duration.into())
    }

    /// Makes it the clock's, which fires it once in each period, such as `"day"` or `"12 hours"`. It is
    /// skipped where it is refused, and gives only what fits under a cap.
    pub fn every(self, period: impl Into<String>) -> Self {
        Self { period: Some(period.into()), ..self }
    }

    /// Adds a condition as `.econ` has it, such as `"gold >= 2 * debt"`, which must hold before each
    /// firing.
    pub fn provided(self, condition: impl Into<String>) -> Self {
        self.part(Part::When, condition.into())
    }

    fn part(mut self, part: Part, formula: impl Into<Formula>) -> Self {
        self.parts.push(((None, part), formula.into()));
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
        weight: impl Into<Formula>,
        goods: impl IntoIterator<Item = (impl Into<Formula>, impl Into<Slot>)>,
    ) -> Self {
        let outcome = Some(self.declared.outcomes.len());
        self.parts.push(((outcome, Part::Weight), weight.into()));
        for (amount, slot) in goods {
            self.parts.push(((outcome, Part::Produce(place(slot))), amount.into()));
        }
        let (weight, produce, formulas) = (Digits(1u8.into()), Vec::new(), Vec::new());
        self.declared.outcomes.push(document::DrawOutcome { draw: 0, weight, produce, formulas });
        self
    }

    /// Adds an [outcome](Self::outcome) that gives nothing.
    pub fn blank(self, weight: impl Into<Formula>) -> Self {
        self.outcome(weight, None::<(Formula, Slot)>)
    }

    /// Says which [player](crate::Player) fires it, or which role. Once any rate says so, or there
    /// are several players, a rate that does not is the house's.
    pub fn by(mut self, player: impl Name) -> Self {
        self.declared.by = Some(text(player));
        self
    }

    /// Adds it to a document whose assets are all in.
    pub(super) fn expand(self, document: &mut Document) -> Result<(), Error> {
        let name = instance_name(&self.declared.name, self.declared.args.0.iter().map(|it| &it.1));
        let rate = self.lower(document).map_err(|it| it.within(&format!("rate `{name}`")))?;
        document.rates.push(rate);
        Ok(())
    }

    fn lower(self, document: &Document) -> Result<document::Rate, Error> {
        self.amounts.check().map_err(Error::of)?;
        let (mut rate, mut reader) = (self.declared, Reader { document, chosen: Vec::new() });
        if let Some(period) = self.period {
            rate.timing = Some(Timing::Every(reader.period(period)?).into());
        }
        for (name, least, most) in self.choose {
            let [least, most] = [least, most].map(|end| reader.read(end, Meaning::Number));
            rate.choose.push(document::Chosen { name: name.clone(), least: least?, most: most? });
            reader.chosen.push(name);
        }
        for (part, formula) in self.parts {
            reader.add(&mut rate, part, formula)?;
        }
        let flexible = self.flexible.into_iter().map(|(Slot { of, asset }, limit)| {
            let flex = match limit {
                Limit::TakeAll => Flex::TakeAll,
                Limit::TakeUpTo(most) => {
                    Flex::TakeUpTo(reader.read(most, Meaning::Amount(&asset))?)
                }
                Limit::GiveUpTo(most) => {
                    Flex::GiveUpTo(reader.read(most, Meaning::Amount(&asset))?)
                }
            };
            Ok(Flexible { of, asset, flex })
        });
        flex(&mut rate, flexible.collect::<Result<Vec<_>, Error>>()?, &document.player);
        name_instance(&mut rate);
        Ok(rate)
    }
}

fn place(slot: impl Into<Slot>) -> Place {
    let Slot { of, asset } = slot.into();
    Place { of, asset }
}
