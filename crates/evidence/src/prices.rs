//! Price proofs: a value for each slot under which no rate adds value.
//!
//! Total value then never rises, so the target can gain no more than the other slots can lose.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, Move, Net, SlotId};

use crate::{Range, Reach, rejection::Flaw};

/// What a slot is worth: so much for each unit, and a bonus at some levels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Price {
    /// The value of each unit. It may be negative on a slot that has a ceiling.
    pub each: Integer,
    /// What is added at exactly these balances.
    pub levels: BTreeMap<Integer, Integer>,
}

/// The price of each slot that has one. The target's is positive, has no levels, and is the unit
/// in which the others are given.
pub type Prices = BTreeMap<SlotId, Price>;

impl Price {
    fn at(&self, balance: &Integer) -> Integer {
        let linear = &self.each * balance;
        self.levels.get(balance).map_or(linear.clone(), |bonus| linear + bonus)
    }

    fn levels_in(&self, range: &Range, shift: &Integer) -> impl Iterator<Item = Integer> {
        let from = self.levels.range(&range.floor + shift..).map(move |(level, _)| level - shift);
        from.take_while(|level| range.contains(level))
    }

    /// The most that adding `delta` raises the value, from any balance in a range.
    fn rise(&self, before: &Range, delta: &Integer) -> Integer {
        let plain = &self.each * delta;
        if self.levels.is_empty() {
            return plain;
        }
        let special: BTreeSet<_> =
            self.levels_in(before, &Integer::ZERO).chain(self.levels_in(before, delta)).collect();
        let all_special = before.ceiling == Some(&before.floor + special.len() - 1u8);
        let rises = special.iter().map(|level| self.at(&(level + delta)) - self.at(level));
        rises.chain((!all_special).then_some(plain)).max().expect("a range is never empty")
    }

    /// The least value in a range, unless it falls without end.
    fn least(&self, range: &Range) -> Option<Integer> {
        let inwards = if self.each < Integer::ZERO { -1 } else { 1 };
        let mut plain = range.cheapest(&self.each)?.clone();
        while self.levels.contains_key(&plain) {
            plain += inwards;
        }
        let plain = range.contains(&plain).then_some(plain);
        self.levels_in(range, &Integer::ZERO).chain(plain).map(|level| self.at(&level)).min()
    }
}

/// Prices for one target, over states that stay within a [`Reach`].
pub(crate) struct Valuation<'a> {
    prices: Vec<Option<&'a Price>>,
    reach: &'a Reach,
    /// The value of one unit of the target.
    pub(crate) unit: &'a Integer,
    /// The most value that the other slots can lose, and so the target can gain.
    pub(crate) spare: Integer,
}

impl<'a> Valuation<'a> {
    pub(crate) fn new(
        net: &Net,
        reach: &'a Reach,
        target: SlotId,
        prices: &'a Prices,
    ) -> Result<Self, Flaw> {
        let unit = prices.get(&target).filter(|it| it.each > Integer::ZERO && it.levels.is_empty());
        let unit = &unit.ok_or(Flaw::TargetPrice)?.each;
        let mut spare = Integer::ZERO;
        let mut dense = vec![None; net.opening.len()];
        for (&slot, price) in prices {
            dense[slot.index()] = Some(price);
            if slot != target {
                let least = price.least(&reach.ranges[slot.index()]);
                spare +=
                    price.at(&net.opening[slot.index()]) - least.ok_or(Flaw::NoCeiling(slot))?;
            }
        }
        Ok(Self { prices: dense, reach, unit, spare })
    }

    /// The most value that one firing of a live move adds.
    pub(crate) fn added_by(&self, step: &Move) -> Integer {
        let rises = step.terms.iter().filter_map(|term| {
            let price = self.prices[term.slot.index()]?;
            let before = self.reach.ranges[term.slot.index()].admitted_by(term);
            Some(price.rise(&before.expect("the move is live"), &term.delta))
        });
        rises.sum()
    }
}
