//! What is kept of many numbers, in bounded memory.
//!
//! Sums are exact. So are the counts of each value, until there are too many values: then each is
//! cut to as many leading bits as keep them few enough. That depends only on which numbers were
//! seen, so tallies merge to the same result in any order.

use std::collections::BTreeMap;

use dashu_base::{BitTest, UnsignedAbs};
use multiagent_kernel::Integer;

use crate::lp::Ratio;

/// The most values that are counted apart.
const VALUES: usize = 4_096;
/// The leading bits that are tried first, once values are cut at all.
const BITS: usize = 128;

/// Some numbers, in any order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many.
    pub count: u64,
    /// Their sum.
    pub sum: Integer,
    /// The sum of their squares.
    pub squares: Integer,
    /// The lowest and the highest.
    pub range: Option<(Integer, Integer)>,
    /// The leading bits that each value is cut to, unless they are whole.
    pub bits: Option<usize>,
    /// How often each value came.
    pub values: BTreeMap<Integer, u64>,
}

impl Tally {
    /// Counts a number some times, at least once.
    pub fn add(&mut self, value: &Integer, times: u64) {
        let total = value * times;
        self.squares += &total * value;
        self.sum += total;
        self.count += times;
        self.widen(value);
        *self.values.entry(cut(value, self.bits)).or_default() += times;
        self.shrink();
    }

    /// Counts the numbers of another tally.
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += &other.sum;
        self.squares += &other.squares;
        other.range.iter().flat_map(|(least, most)| [least, most]).for_each(|end| self.widen(end));
        if let Some(bits) = other.bits.filter(|&bits| self.bits.is_none_or(|own| own > bits)) {
            self.cut_to(bits);
        }
        self.absorb(&other.values);
        self.shrink();
    }

    /// The mean, unless there is no number.
    pub fn mean(&self) -> Option<Ratio> {
        (self.count > 0).then(|| Ratio::from_parts(self.sum.clone(), self.count.into()))
    }

    /// The variance of a sample, which takes two numbers or more.
    pub fn variance(&self) -> Option<Ratio> {
        let spread = &self.squares * self.count - &self.sum * &self.sum;
        let pairs = || u128::from(self.count) * u128::from(self.count - 1);
        (self.count > 1).then(|| Ratio::from_parts(spread, pairs().into()))
    }

    /// The lowest number that at least this many hundredths of them do not pass. Where values are
    /// [cut](Self::bits), it is right in that many leading bits.
    pub fn percentile(&self, percent: u8) -> Option<Integer> {
        let (rank, mut passed) = ((u128::from(self.count) * u128::from(percent)).div_ceil(100), 0);
        let (value, _) = self.values.iter().find(|&(_, &times)| {
            passed += u128::from(times);
            passed >= rank
        })?;
        self.range.as_ref().map(|(least, most)| value.clamp(least, most).clone())
    }

    /// The Gini coefficient of numbers of 0 or more, unless all are 0: half the mean difference of
    /// two of them, as a share of their mean.
    pub fn gini(&self) -> Option<Ratio> {
        let (mut below, mut sum, mut differences) = (0u64, Integer::ZERO, Integer::ZERO);
        for (value, &times) in &self.values {
            differences += (value * below - &sum) * times;
            sum += value * times;
            below += times;
        }
        (!sum.is_zero()).then(|| Ratio::from(differences) / (sum * self.count))
    }

    /// The share of their sum that the highest tenth of them make up, unless the sum is 0. A number
    /// on the edge of that tenth counts in part.
    pub fn top_tenth(&self) -> Option<Ratio> {
        let (mut tenths_left, mut top, mut sum) =
            (u128::from(self.count), Integer::ZERO, Integer::ZERO);
        for (value, &times) in self.values.iter().rev() {
            let tenths = tenths_left.min(10 * u128::from(times));
            tenths_left -= tenths;
            top += value * tenths;
            sum += value * times;
        }
        (!sum.is_zero()).then(|| Ratio::from(top) / (sum * 10u8))
    }

    fn widen(&mut self, value: &Integer) {
        match &mut self.range {
            None => self.range = Some((value.clone(), value.clone())),
            Some((least, _)) if value < least => least.clone_from(value),
            Some((_, most)) if value > most => most.clone_from(value),
            Some(_) => {}
        }
    }

    fn shrink(&mut self) {
        while self.values.len() > VALUES && self.bits != Some(1) {
            let ends = self.range.iter().flat_map(|(least, most)| [least, most]);
            let longest = ends.map(|end| end.unsigned_abs().bit_len()).max().unwrap_or(BITS);
            self.cut_to(self.bits.unwrap_or(BITS + 1).min(longest) - 1);
        }
    }

    fn cut_to(&mut self, bits: usize) {
        let values = std::mem::take(&mut self.values);
        self.bits = Some(bits);
        self.absorb(&values);
    }

    fn absorb(&mut self, values: &BTreeMap<Integer, u64>) {
        for (value, times) in values {
            *self.values.entry(cut(value, self.bits)).or_default() += times;
        }
    }
}

fn cut(value: &Integer, bits: Option<usize>) -> Integer {
    let Some(bits) = bits else { return value.clone() };
    let (sign, size) = value.clone().into_parts();
    let dropped = size.bit_len().saturating_sub(bits);
    Integer::from_parts(sign, size >> dropped << dropped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_merge_to_the_whole_and_percentiles_are_those_of_the_sorted_list() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (count, spread, offset) in [
            (1, 9, 0),
            (10, 9, -4),
            (9_000, 3_000, 0),
            (12_000, 1 << 40, -(1 << 39)),
            (12_000, 90_000, 1 << 50),
        ] {
            let mut numbers: Vec<i64> = (0..count).map(|_| rng.i64(0..spread) + offset).collect();
            let (mut whole, mut parts) = (Tally::default(), vec![Tally::default(); 3]);
            for &number in &numbers {
                whole.add(&number.into(), 1);
                parts[rng.usize(..8).min(2)].add(&number.into(), 1);
            }
            let mut merged = Tally::default();
            parts.iter().for_each(|part| merged.merge(part));
            assert_eq!(merged, whole);
            assert!(whole.values.len() <= VALUES);
            assert_eq!(whole.bits.is_none(), spread <= VALUES as i64);

            numbers.sort_unstable();
            for percent in [0, 10, 50, 90, 100] {
                let expected = numbers[(count * usize::from(percent)).div_ceil(100).max(1) - 1];
                let error = i64::try_from(whole.percentile(percent).unwrap()).unwrap() - expected;
                assert!(
                    error.abs() <= if whole.bits.is_some() { spread / 500 } else { 0 },
                    "{error}"
                );
            }
        }
    }

    #[test]
    fn the_gini_and_the_top_tenth_are_those_of_their_definitions() {
        let mut rng = fastrand::Rng::with_seed(2);
        for count in [1, 7, 10, 35] {
            let (numbers, mut tally): (Vec<_>, _) =
                ((0..count).map(|_| rng.i64(1..9).pow(3)).collect(), Tally::default());
            numbers.iter().for_each(|&number| tally.add(&number.into(), 1));
            let sum: i64 = numbers.iter().sum();
            let pairs = numbers.iter().flat_map(|one| numbers.iter().map(move |other| one - other));
            let differences: i64 = pairs.map(i64::abs).sum();
            assert_eq!(tally.gini(), Some(Ratio::from(differences) / Ratio::from(2 * count * sum)));

            let mut tenfold = numbers.repeat(10);
            tenfold.sort_unstable();
            let top: i64 = tenfold.iter().rev().take(numbers.len()).sum();
            assert_eq!(tally.top_tenth(), Some(Ratio::from(top) / Ratio::from(10 * sum)));
        }
    }

    #[test]
    fn the_mean_and_the_variance_are_exact() {
        let mut tally = Tally::default();
        [(2, 1), (4, 3), (5, 2), (7, 1), (9, 1)]
            .into_iter()
            .for_each(|(it, times)| tally.add(&it.into(), times));
        assert_eq!(tally.mean(), Some(5.into()));
        assert_eq!(tally.variance(), Some(Ratio::from_parts(32.into(), 7u8.into())));
    }
}
