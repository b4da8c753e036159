//! Building a model in Rust. Nothing is checked until the end, so declarations come in any order.

mod book;
mod condition;
mod formula;
mod play;
mod rate;

use std::{collections::HashMap, sync::Arc};

use multiagent_evidence::{Digits, Document, document};
use multiagent_kernel::Quantity;
use multiagent_model::{Draft, Kind};

use self::{book::Book, formula::Reader};
pub use self::{
    condition::{Comparison, Condition},
    formula::Formula,
    play::Player,
    rate::Rate,
};
use crate::{Amount, Error, Model, Name, Slot, error::Misuse, name::text};

/// The player of a model that declares no account.
const PLAYER: &str = "player";

impl Model {
    /// Starts a model with nothing in it.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }
}

/// The declarations of a [`Model`]. Every name must be declared, so a typo is an error.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ModelBuilder {
    /// All but the assets, the accounts and the rates, which depend on each other.
    document: Document,
    assets: Vec<String>,
    accounts: Vec<String>,
    decimals: Vec<(String, u32)>,
    maxima: Vec<(String, Digits<Quantity>)>,
    holdings: Vec<document::Good>,
    caps: Vec<document::Good>,
    /// Each good that may be earned, and in what time.
    allowed: Vec<(document::Good, String)>,
    book: Book,
    amounts: Amounts,
}

impl ModelBuilder {
    /// Declares the asset that is audited unless another is named. It may be among
    /// [`Self::assets`] too.
    pub fn currency(mut self, asset: impl Name) -> Self {
        self.document.currency = Some(text(asset));
        self
    }

    /// Declares assets: goods, facts, permissions and counters.
    pub fn assets(mut self, assets: impl IntoIterator<Item = impl Name>) -> Self {
        self.assets.extend(assets.into_iter().map(text));
        self
    }

    /// Declares accounts. The one called `player`, or else the first, is meant wherever no account is
    /// named. A model that declares none has one, called `player`.
    pub fn accounts(mut self, accounts: impl IntoIterator<Item = impl Name>) -> Self {
        self.accounts.extend(accounts.into_iter().map(text));
        self
    }

    /// Gives an asset a major unit with this many decimal places. Amounts stay in minor units.
    pub fn decimals(mut self, places: u32, asset: impl Name) -> Self {
        self.decimals.push((text(asset), places));
        self
    }

    /// Adds to an opening balance.
    pub fn holds(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.holdings.push(self.amounts.good(amount, slot));
        self
    }

    /// Lets no account hold more than this of an asset. Of several caps, the lowest holds.
    pub fn max(mut self, amount: impl Into<Amount>, asset: impl Name) -> Self {
        self.maxima.push((text(asset), self.amounts.take(amount)));
        self
    }

    /// Lets one slot hold no more than this.
    pub fn cap(mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.caps.push(self.amounts.good(amount, slot));
        self
    }

    /// Allows only this many single firings in all.
    pub fn turns(mut self, turns: impl Into<Amount>) -> Self {
        self.document.turns = Some(self.amounts.take(turns));
        self
    }

    /// Adds a rate.
    pub fn rate(self, rate: Rate) -> Self {
        self.rates([rate])
    }

    /// Adds several rates.
    pub fn rates(mut self, rates: impl IntoIterator<Item = Rate>) -> Self {
        rates.into_iter().for_each(|rate| self.book.add_rate(rate));
        self
    }

    /// Adds a rate for each of some cases. `instance` is given an empty rate with the schema's
    /// name, and tells it from the others with [`Rate::arg`].
    ///
    /// The cases are counted first. If there are too many, `instance` is never called, and
    /// [`Self::build`] fails, as it does with the first error that `instance` returns.
    ///
    /// ```
    /// use multiagent::{Amount, Condition, Model, Rounding, check};
    ///
    /// let model = Model::builder()
    ///     .assets(["gold", "stock", "sword"])
    ///     .schema("buy", 1..=40, |rate, left| {
    ///         let price = Amount::from(4000).divided_by(left, Rounding::Ceil)?;
    ///         let rate = rate.arg("left", left).when(Condition::exactly(left, "stock"));
    ///         Ok(rate.consume(price, "gold").consume(1, "stock").produce(1, "sword"))
    ///     })
    ///     .build()?;
    /// assert_eq!(check(&model).schemas()[0].count(), 40);
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn schema<Case>(
        mut self,
        name: impl Name,
        cases: impl IntoIterator<Item = Case>,
        instance: impl FnMut(Rate, Case) -> Result<Rate, Error>,
    ) -> Self {
        self.book.add_schema(text(name), cases.into_iter(), instance);
        self
    }

    /// Adds an invariant.
    pub fn invariant(mut self, invariant: Invariant) -> Self {
        self.document.invariants.push(invariant.0);
        self
    }

    /// Adds a condition to the goal.
    pub fn goal(mut self, condition: Condition) -> Self {
        self.document.goal.push(self.amounts.guard(condition));
        self
    }

    /// Adds a cost: a sum of slots, each with a weight above 0. A plan costs what it adds to the
    /// sum. A later cost only decides between plans that are equal in the earlier ones. In a model with
    /// time, the slot `"time"` holds the milliseconds that have passed.
    pub fn minimize(
        mut self,
        sum: impl IntoIterator<Item = (impl Into<Amount>, impl Into<Slot>)>,
    ) -> Self {
        let weights = sum.into_iter().map(|(weight, slot)| term(weight.into(), slot.into()));
        self.document.minimize.push(document::Cost { weights: weights.collect() });
        self
    }

    /// Has this sum audited in place of the currency, such as cash less debt.
    pub fn target(
        mut self,
        sum: impl IntoIterator<Item = (impl Into<Amount>, impl Into<Slot>)>,
    ) -> Self {
        let weights = sum.into_iter().map(|(weight, slot)| term(weight.into(), slot.into()));
        self.document.target = weights.collect();
        self
    }

    /// Lets all play earn at most this in the long run, in each period such as `"day"` or `"2 hours"`.
    pub fn allow(
        mut self,
        amount: impl Into<Amount>,
        slot: impl Into<Slot>,
        period: impl Into<String>,
    ) -> Self {
        self.allowed.push((self.amounts.good(amount, slot), period.into()));
        self
    }

    /// Guesses that where some conditions hold, at least this much of the first cost is still to
    /// come. A* is guided by it, and checks it before it calls a plan optimal.
    pub fn estimate(
        mut self,
        amount: impl Into<Amount>,
        when: impl IntoIterator<Item = Condition>,
    ) -> Self {
        let (guards, value) = (self.amounts.guards(when), self.amounts.take(amount));
        self.document.estimates.push(document::Estimate { guards, value });
        self
    }

    /// Notes something that nobody has confirmed, which keeps every finding provisional.
    pub fn open_assumption(self, id: impl Name, text: impl Into<String>) -> Self {
        self.assume(id, text.into(), false)
    }

    /// Notes something that the model rests on, and that someone has confirmed.
    pub fn resolved_assumption(self, id: impl Name, text: impl Into<String>) -> Self {
        self.assume(id, text.into(), true)
    }

    fn assume(mut self, id: impl Name, claim: String, resolved: bool) -> Self {
        self.document.assumptions.push(document::Assumption {
            id: text(id),
            text: claim,
            resolved,
        });
        self
    }

    /// Checks the declarations.
    pub fn build(mut self) -> Result<Model, Error> {
        if self.accounts.is_empty() {
            self.accounts.push(PLAYER.to_owned());
        }
        if let Some(currency) =
            self.document.currency.clone().filter(|it| !self.assets.contains(it))
        {
            self.assets.insert(0, currency);
        }
        self.amounts.check().map_err(Error::of)?;
        let player = self.accounts.iter().find(|it| *it == PLAYER).unwrap_or(&self.accounts[0]);
        let mut document = Document {
            format: document::FORMAT,
            player: player.clone(),
            assets: self.lower_assets().map_err(Error::of)?,
            accounts: self.lower_accounts().map_err(Error::of)?,
            ..self.document
        };
        for (good, period) in self.allowed {
            let per = Reader { document: &document, chosen: Vec::new() }.period(period);
            document
                .allow
                .push(document::Allow { good, per: per.map_err(|it| it.within("allow"))? });
        }
        let mut draft = Draft::new(document, Arc::default());
        self.book.expand(&mut draft)?;
        draft.build().map(Model::new).map_err(Error)
    }

    fn lower_assets(&self) -> Result<Vec<document::Asset>, Misuse> {
        let asset = |name: &String| document::Asset { name: name.clone(), ..Default::default() };
        let mut assets: Vec<_> = self.assets.iter().map(asset).collect();
        let position = positions(Kind::Asset, &self.assets);
        for (name, places) in &self.decimals {
            assets[position(name)?].decimals = *places;
        }
        for (name, amount) in &self.maxima {
            let max = &mut assets[position(name)?].max;
            *max = max.take().into_iter().chain([amount.clone()]).min();
        }
        Ok(assets)
    }

    fn lower_accounts(&self) -> Result<Vec<document::Account>, Misuse> {
        let empty = |name: &String| document::Account { name: name.clone(), ..Default::default() };
        let mut accounts: Vec<_> = self.accounts.iter().map(empty).collect();
        let position = positions(Kind::Account, &self.accounts);
        let lower = |document::Good { of, asset, amount }| {
            Ok((of.as_deref().map_or(Ok(0), &position)?, document::Holding { asset, amount }))
        };
        for holding in &self.holdings {
            lower(holding.clone()).map(|(at, holding)| accounts[at].holds.push(holding))?;
        }
        for cap in &self.caps {
            lower(cap.clone()).map(|(at, cap)| accounts[at].caps.push(cap))?;
        }
        Ok(accounts)
    }
}

/// Takes amounts as they are declared, and remembers the first misuse until the model is built.
#[derive(Clone, Debug, Default)]
struct Amounts(Option<Misuse>);

impl Amounts {
    fn take(&mut self, amount: impl Into<Amount>) -> Digits<Quantity> {
        let quantity = amount.into().quantity().map_err(|misuse| self.0.get_or_insert(misuse));
        Digits(quantity.unwrap_or_default())
    }

    fn good(&mut self, amount: impl Into<Amount>, slot: impl Into<Slot>) -> document::Good {
        let Slot { of, asset } = slot.into();
        document::Good { of, asset, amount: self.take(amount) }
    }

    fn guard(&mut self, Condition { slot, comparison, value }: Condition) -> document::Guard {
        document::Guard { of: slot.of, asset: slot.asset, op: comparison, value: self.take(value) }
    }

    fn guards(&mut self, all: impl IntoIterator<Item = Condition>) -> Vec<document::Guard> {
        all.into_iter().map(|condition| self.guard(condition)).collect()
    }

    fn check(&self) -> Result<(), Misuse> {
        self.0.clone().map_or(Ok(()), Err)
    }
}

/// Looks up where a name was declared.
fn positions(kind: Kind, names: &[String]) -> impl Fn(&str) -> Result<usize, Misuse> {
    let index: HashMap<_, _> = names.iter().map(String::as_str).zip(0..).collect();
    move |name| index.get(name).copied().ok_or_else(|| Misuse::unknown(kind, name, names))
}

/// A weighted sum of slots, which only a rate that [mints](Rate::mints) or [burns](Rate::burns) it
/// may change.
#[derive(Clone, Debug)]
#[must_use]
pub struct Invariant(document::Invariant);

impl Invariant {
    /// A sum with no term yet.
    pub fn new(name: impl Name) -> Self {
        Self(document::Invariant { name: text(name), weights: Vec::new() })
    }

    /// Counts each unit in a slot this many times. The weight may be negative.
    pub fn counts(mut self, weight: impl Into<Amount>, slot: impl Into<Slot>) -> Self {
        self.0.weights.push(term(weight.into(), slot.into()));
        self
    }
}

fn term(weight: Amount, Slot { of, asset }: Slot) -> document::Weight {
    document::Weight { of, asset, weight: Digits(weight.0) }
}
