//! A model with some of its prices changed.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_evidence::{
    Digits,
    document::{Good, Weight},
};
use multiagent_formats::{self as formats, Change};
use multiagent_kernel::{Integer, Quantity, RateId, SlotId};
use multiagent_model::{Kind, Side};

use crate::{Amount, Error, File, Model, ReadOptions, Slot, error::Misuse};

/// How much of a slot a rate takes and gives, as it is written.
pub(crate) struct Price {
    rate: RateId,
    pub(crate) of: Option<String>,
    pub(crate) asset: String,
    pub(crate) takes: Integer,
    pub(crate) gives: Integer,
}

impl Price {
    pub(crate) fn new(model: &Model, rate: RateId, slot: SlotId) -> Self {
        let (account, asset) = model.names_of(slot);
        let of = Some(account).filter(|account| account != model.player());
        let written = model.checked().rate(rate);
        let [takes, gives] = [&written.consume, &written.produce].map(|goods| {
            let goods = goods.iter().filter(|good| good.of == of && good.asset == asset);
            goods.map(|good| Integer::from(good.amount.0.clone())).sum()
        });
        Self { rate, of, asset, takes, gives }
    }

    /// The amount that a change of price is made to.
    pub(crate) fn side(&self) -> Side {
        if self.gives > self.takes { Side::Produce } else { Side::Consume }
    }

    /// The change that makes one firing add so much.
    pub(crate) fn change(&self, adds: &Integer) -> Change {
        let side = self.side();
        let amount = if side == Side::Produce { adds + &self.takes } else { &self.gives - adds };
        let amount = Quantity::try_from(amount).unwrap_or_default();
        Change { rate: self.rate, side, of: self.of.clone(), asset: self.asset.clone(), amount }
    }
}

impl Model {
    /// Whether a price is written where it can be changed. One that is derived from another is not.
    pub(crate) fn can_set(&self, rate: RateId, slot: SlotId) -> bool {
        let price = Price::new(self, rate, slot);
        let written =
            || self.origins().amount_span(rate, price.side(), price.of.as_deref(), &price.asset);
        // Changed alone, an amount would break an invariant that its rate keeps.
        let tied = || {
            let (checked, counts) =
                (self.checked(), |it: &Weight| it.of == price.of && it.asset == price.asset);
            let rate = checked.rate(rate);
            checked.document().invariants.iter().any(|sum| {
                let free = rate.mints.contains(&sum.name) || rate.burns.contains(&sum.name);
                !free && sum.weights.iter().any(counts)
            })
        };
        price.takes != price.gives && (self.files.is_none() || written().is_some() && !tied())
    }

    /// The model in which one firing of each of these rates adds so much to its slot. It is read
    /// from changed copies of the files, if there are any, and is not reviewed.
    pub(crate) fn with_prices(
        &self,
        prices: &BTreeMap<(RateId, SlotId), Integer>,
    ) -> Result<Self, Error> {
        let changes =
            prices.iter().map(|(&(rate, slot), adds)| Price::new(self, rate, slot).change(adds));
        let mut changes: Vec<_> = changes.collect();
        let Some((files, options)) = self.files.as_deref() else { return self.rebuilt(changes) };
        // Where one number is the price of several rates, the change that pays least holds for all.
        changes.sort_by_cached_key(|it| {
            Integer::from(it.amount.clone()) * if it.side == Side::Produce { 1 } else { -1 }
        });
        let (origins, mut seen) = (self.origins(), BTreeSet::new());
        changes.retain(|it| {
            seen.insert(origins.amount_span(it.rate, it.side, it.of.as_deref(), &it.asset))
        });
        let copies = formats::rewrite(files, self.built(), &changes).map_err(Error)?;
        Model::read(copies.into_iter().map(File), &ReadOptions(options.clone()))
    }

    fn rebuilt(&self, changes: Vec<Change>) -> Result<Self, Error> {
        let mut document = self.checked().document().clone();
        let invariants: Vec<_> = document.invariants.iter().map(|sum| sum.name.clone()).collect();
        for Change { rate, side, of, asset, amount } in changes {
            let rate = &mut document.rates[rate.index()];
            let goods = if side == Side::Produce { &mut rate.produce } else { &mut rate.consume };
            goods.retain(|good| good.of != of || good.asset != asset);
            goods.push(Good { of, asset, amount: Digits(amount) });
            rate.supply = None;
            // A rate that now mints or burns where it did not must stay as playable as it was.
            (rate.mints, rate.burns) = (invariants.clone(), invariants.clone());
        }
        Ok(Self::new(multiagent_model::build(document).map_err(Error)?))
    }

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
        let mut changes = BTreeMap::new();
        for (name, slot, Amount(adds)) in prices {
            let slot = self.target(Some(&slot.into()))?;
            let rate = self.checked().names().rate(name);
            let rate = rate.map_err(|_| Error::of(Misuse::unknown(Kind::Rate, name, [])))?;
            let pays = Price::new(self, rate, slot).side() == Side::Produce;
            let turns = !adds.is_zero() && pays != (adds > Integer::ZERO);
            if turns || !self.checked().rate(rate).roles.is_empty() || !self.can_set(rate, slot) {
                return Err(Error::of(Misuse::FixedPrice(name.to_owned())));
            }
            changes.insert((rate, slot), adds);
        }
        self.with_prices(&changes)
    }
}
