//! A model with some of its prices changed.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{
    Digits, Document, Review,
    document::{Good, Guard, Weight},
};
use multiagent_formats::{self as formats, Change};
use multiagent_kernel::{Comparison, Integer, Quantity, RateId, SlotId};
use multiagent_model::{Kind, Side};

use crate::{Amount, Error, File, Model, ReadOptions, Slot, error::Misuse};

/// Changes to make to a model. The model that comes of them has the same rates in the same order.
pub(crate) struct Repricing<'a> {
    model: &'a Model,
    /// What one firing of a rate is to add to a slot.
    prices: BTreeMap<(RateId, SlotId), Integer>,
    banned: BTreeSet<RateId>,
}

/// How much of a slot a rate takes and gives, as it is written.
pub(crate) struct Price {
    pub(crate) of: Option<String>,
    pub(crate) asset: String,
    pub(crate) takes: Integer,
    pub(crate) gives: Integer,
}

impl Price {
    pub(crate) fn new(model: &Model, rate: RateId, slot: SlotId) -> Self {
        let (account, asset) = model.names_of(slot);
        let of = Some(account).filter(|account| account != model.player());
        let rate = model.checked().rate(rate);
        let [takes, gives] = [&rate.consume, &rate.produce].map(|goods| {
            let goods = goods.iter().filter(|good| good.of == of && good.asset == asset);
            goods.map(|good| Integer::from(good.amount.0.clone())).sum()
        });
        Self { of, asset, takes, gives }
    }

    /// The amount that a change of price is made to.
    pub(crate) fn side(&self) -> Side {
        if self.gives > self.takes { Side::Produce } else { Side::Consume }
    }
}

impl<'a> Repricing<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self { model, prices: BTreeMap::new(), banned: BTreeSet::new() }
    }

    /// Whether a price is written where it can be changed. One that is derived from another is not.
    pub(crate) fn can_set(&self, rate: RateId, slot: SlotId) -> bool {
        let price = Price::new(self.model, rate, slot);
        let written = || {
            self.model.origins().amount_span(rate, price.side(), price.of.as_deref(), &price.asset)
        };
        // Changed alone, an amount would break an invariant that its rate keeps.
        let tied = || {
            let (checked, counts) =
                (self.model.checked(), |it: &Weight| it.of == price.of && it.asset == price.asset);
            let rate = checked.rate(rate);
            checked.document().invariants.iter().any(|sum| {
                let free = rate.mints.contains(&sum.name) || rate.burns.contains(&sum.name);
                !free && sum.weights.iter().any(counts)
            })
        };
        price.takes != price.gives && (self.model.files.is_none() || written().is_some() && !tied())
    }

    /// Makes one firing add so much to a slot. A price that is paid through a role cannot be set,
    /// so its rate is banned.
    pub(crate) fn set(&mut self, rate: RateId, slot: SlotId, adds: Integer) {
        if self.model.checked().rate(rate).roles.is_empty() {
            self.prices.insert((rate, slot), adds);
        } else {
            self.ban(rate);
        }
    }

    /// Makes one firing add at least so much less to a slot than it does.
    pub(crate) fn lower(&mut self, rate: RateId, slot: SlotId, by: Integer) {
        let Price { takes, gives, .. } = Price::new(self.model, rate, slot);
        let adds = gives - takes - by;
        if adds < Integer::ZERO {
            self.ban(rate);
        } else if self.prices.get(&(rate, slot)).is_none_or(|set| adds < *set) {
            self.set(rate, slot, adds);
        }
    }

    /// Keeps a rate from ever firing. That cannot be done [in files](Self::in_files).
    fn ban(&mut self, rate: RateId) {
        self.banned.insert(rate);
    }

    fn changes(&self) -> Vec<Change> {
        let change = |(&(rate, slot), adds): (_, &Integer)| {
            let price = Price::new(self.model, rate, slot);
            let side = price.side();
            let amount =
                if side == Side::Produce { adds + price.takes } else { price.gives - adds };
            let amount = Quantity::try_from(amount).unwrap_or_default();
            Change { rate, side, of: price.of, asset: price.asset, amount }
        };
        self.prices.iter().map(change).collect()
    }

    /// The changed model, in which no other price follows from those that are changed.
    pub(crate) fn in_memory(&self) -> Result<Model, Error> {
        self.build(self.document())
    }

    fn document(&self) -> Document {
        let mut document = self.model.checked().document().clone();
        for Change { rate, side, of, asset, amount } in self.changes() {
            let rate = &mut document.rates[rate.index()];
            let goods = if side == Side::Produce { &mut rate.produce } else { &mut rate.consume };
            goods.retain(|good| good.of != of || good.asset != asset);
            goods.push(Good { of, asset, amount: Digits(amount) });
            rate.supply = None;
        }
        for rate in &self.banned {
            let asset = &document.assets[0].name;
            let is = |value: u8| Guard {
                of: None,
                asset: asset.clone(),
                op: Comparison::Exactly,
                value: Digits(value.into()),
            };
            document.rates[rate.index()].guards.extend([is(0), is(1)]);
        }
        // A rate that now mints or burns where it did not must stay as playable as it was.
        let invariants: Vec<_> = document.invariants.iter().map(|it| it.name.clone()).collect();
        for (rate, _) in self.prices.keys() {
            let rate = &mut document.rates[rate.index()];
            (rate.mints, rate.burns) = (invariants.clone(), invariants.clone());
        }
        document
    }

    fn build(&self, document: Document) -> Result<Model, Error> {
        let mut changed = Model::new(multiagent_model::build(document).map_err(Error)?);
        changed.review = self.model.review;
        Ok(changed)
    }

    /// The model that copies of its files with these changes read as, or else [`Self::in_memory`].
    pub(crate) fn in_files(&self) -> Result<Model, Error> {
        let Some((files, options)) = self.model.files.as_deref() else { return self.in_memory() };
        // Where one number is the price of several rates, the change that pays least holds for all.
        let mut changes = self.changes();
        changes.sort_by_cached_key(|it| {
            Integer::from(it.amount.clone()) * if it.side == Side::Produce { 1 } else { -1 }
        });
        let (origins, mut seen) = (self.model.origins(), BTreeSet::new());
        changes.retain(|it| {
            seen.insert(origins.amount_span(it.rate, it.side, it.of.as_deref(), &it.asset))
        });
        let copies = formats::rewrite(files, self.model.built(), &changes).map_err(Error)?;
        Model::read(copies.into_iter().map(File), &ReadOptions(options.clone()))
    }
}

impl Model {
    /// The model with some [fixes](crate::Fix) made: each is a rate, a slot, and what one firing is
    /// to add to that slot. Its [files](Self::files) differ only in those prices. It is not reviewed.
    ///
    /// ```
    /// use multiagent::{File, Model, ReadOptions};
    ///
    /// let file = File::new("a.econ", "currency gold\nrate tip: nothing -> 9 gold  # a lot\n");
    /// let model = Model::read([file], &ReadOptions::new())?;
    /// let mended = model.repriced([("tip", "gold", 2.into())])?;
    /// assert_eq!(mended.files()[0].bytes(), b"currency gold\nrate tip: nothing -> 2 gold  # a lot\n");
    /// assert!(model.repriced([("tip", "gold", (-2).into())]).is_err());
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn repriced<'a>(
        &self,
        prices: impl IntoIterator<Item = (&'a str, impl Into<Slot>, Amount)>,
    ) -> Result<Self, Error> {
        let mut repricing = Repricing::new(self);
        for (name, slot, Amount(adds)) in prices {
            let slot = self.target(Some(&slot.into()))?;
            let rate = self.checked().names().rate(name);
            let rate = rate.map_err(|_| Error::of(Misuse::unknown(Kind::Rate, name, [])))?;
            let pays = Price::new(self, rate, slot).side() == Side::Produce;
            let turns = !adds.is_zero() && pays != (adds > Integer::ZERO);
            if turns
                || !self.checked().rate(rate).roles.is_empty()
                || !repricing.can_set(rate, slot)
            {
                return Err(Error::of(Misuse::FixedPrice(name.to_owned())));
            }
            repricing.set(rate, slot, adds);
        }
        let mut changed = repricing.in_files()?;
        changed.review = Review::Unreviewed;
        Ok(changed)
    }
    /// A slot by its names, which a changed model has too.
    pub(crate) fn slot(&self, slot: SlotId) -> Slot {
        self.names_of(slot).into()
    }
}
