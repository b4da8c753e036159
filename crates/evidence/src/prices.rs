//! Price proofs: a value for each slot under which no rate adds value.
//!
//! Total value then never rises, so the target can gain no more than the other slots can lose.
//! Where a draw adds none on average, the same holds for the average of any way to play.

use std::collections::BTreeMap;

use multiagent_kernel::{Draws, Integer, Move, Net, SlotId, Term};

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
    /// Whether it is positive and the same at every level, as a target's must be.
    pub fn is_unit(&self) -> bool {
        self.each > Integer::ZERO && self.levels.is_empty()
    }

    fn at(&self, balance: &Integer) -> Integer {
        let linear = &self.each * balance;
        self.levels.get(balance).map_or(linear.clone(), |bonus| linear + bonus)
    }

    fn levels_in(&self, range: &Range, shift: &Integer) -> impl Iterator<Item = Integer> {
        let from = self.levels.range(&range.floor + shift..).map(move |(level, _)| level - shift);
        from.take_while(|level| range.contains(level))
    }

    /// The most that some changes raise the bonus, each times its weight, from one balance in a range.
    fn rise<'a>(
        &self,
        before: &Range,
        changes: impl IntoIterator<Item = (&'a Integer, &'a Integer)>,
    ) -> Integer {
        let mut bonuses = BTreeMap::<_, Integer>::new();
        for (delta, weight) in changes {
            for level in self.levels_in(before, delta) {
                let gained = &self.levels[&(&level + delta)] * weight;
                *bonuses.entry(level).or_default() += gained;
            }
            for level in self.levels_in(before, &Integer::ZERO) {
                let lost = &self.levels[&level] * weight;
                *bonuses.entry(level).or_default() -= lost;
            }
        }
        let all_special = before.ceiling == Some(&before.floor + bonuses.len() - 1u8);
        let bonuses = bonuses.into_values().chain((!all_special).then_some(Integer::ZERO));
        bonuses.max().expect("a range is never empty")
    }

    /// The most that any change at all raises the bonus.
    fn widest_rise(&self) -> Integer {
        let bonuses = self.levels.values();
        bonuses.clone().fold(&Integer::ZERO, Ord::max) - bonuses.fold(&Integer::ZERO, Ord::min)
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
        let unit = prices.get(&target).filter(|price| price.is_unit());
        let unit = &unit.ok_or(Flaw::TargetPrice)?.each;
        let mut spare = Integer::ZERO;
        let mut dense = vec![None; net.opening.len()];
        for (&slot, price) in prices {
            if !price.levels.is_empty() && net.is_loose(slot) {
                return Err(Flaw::Loose);
            }
            dense[slot.index()] = Some(price);
            if slot != target {
                let least = price.least(&reach.ranges[slot.index()]);
                spare +=
                    price.at(&net.opening[slot.index()]) - least.ok_or(Flaw::NoCeiling(slot))?;
            }
        }
        Ok(Self { prices: dense, reach, unit, spare })
    }

    /// The most value that a move adds. Each slot may be at any level that its own term admits, so
    /// the most is a sum over slots.
    pub(crate) fn added_by(&self, step: &Move) -> Integer {
        let bonuses = step.terms.iter().filter_map(|term| {
            let (price, before) = self.by_level(term)?;
            Some(price.rise(&before, [(&term.delta, &Integer::ONE)]))
        });
        bonuses.fold(self.without_bonuses(step), |sum, bonus| sum + bonus)
    }

    /// The most value that a firing adds, with the best of luck.
    pub(crate) fn added_at_best(&self, firing: &[Move]) -> Integer {
        let best = |draw: &[Move]| draw.iter().map(|outcome| self.added_by(outcome)).max();
        Draws(firing).each().filter_map(best).sum()
    }

    /// The most value that a firing adds on average, rounded up, and 0 at the least.
    pub(crate) fn added_on_average(&self, firing: &[Move]) -> Integer {
        if let [step] = firing {
            return self.added_by(step).max(Integer::ZERO);
        }
        let draws = Draws(firing);
        let total = draws.total();
        let mut added = draws.sum(|outcome| self.without_bonuses(outcome));
        if firing.iter().flat_map(|it| &it.terms).any(|term| self.with_levels(term).is_some()) {
            for swing in draws.swings() {
                let Some((price, before)) = self.by_level(&swing.term) else { continue };
                added += match swing.odds() {
                    Some(odds) => price.rise(&before, &odds),
                    None => price.widest_rise() * &total,
                };
            }
        }
        (added.max(Integer::ZERO) + &total - 1u8) / total
    }

    fn without_bonuses(&self, step: &Move) -> Integer {
        let value = |term: &Term| Some(&self.prices[term.slot.index()]?.each * &term.delta);
        step.terms.iter().filter_map(value).sum()
    }

    fn with_levels(&self, term: &Term) -> Option<&Price> {
        self.prices[term.slot.index()].filter(|price| !price.levels.is_empty())
    }

    /// A price that has levels, and the balances that a term may find. Where it finds none, the
    /// firing never happens, and may count as adding anything.
    fn by_level(&self, term: &Term) -> Option<(&Price, Range)> {
        Some((self.with_levels(term)?, self.reach.ranges[term.slot.index()].admitted_by(term)?))
    }
}
