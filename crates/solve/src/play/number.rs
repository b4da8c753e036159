//! Balances in machine words, and exact ones for when those will not do.
//!
//! Play is a function of its seed, so a run that outgrows its words is simply played again.

use std::hash::Hash;

use multiagent_kernel::{Integer, Stop};

/// Every word stays within this, so no sum of two overflows.
pub(super) const WORD: i64 = (1 << 62) - 1;

/// Why play did not go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// A balance passed the largest that is allowed.
    Outgrown,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// What a halt means where the numbers were exact.
impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Outgrown => Self::Digits,
            Halt::Stopped(stop) => stop,
        }
    }
}

pub(super) trait Number: Clone + Default + Ord + Hash + Send + Sync {
    /// The same numbers as words, if that is what they are.
    fn words(_: &[Self]) -> Option<&[i64]> {
        None
    }
    #[allow(clippy::ptr_arg, reason = "a state of words can grow")]
    fn words_mut(_: &mut Vec<Self>) -> Option<&mut Vec<i64>> {
        None
    }
    fn of(exact: &Integer) -> Option<Self>;
    /// The largest balance that there may be under a limit.
    fn largest(limit: &Integer) -> Self;
    fn exact(&self) -> Integer;
    fn float(&self) -> f64;
    /// Whether a balance is within two bounds. An upper one of -1 stands for none.
    fn is_within(&self, least: &Self, most: &Self) -> bool;
    /// Adds to a balance, and says whether it may be that large.
    fn grow(&mut self, delta: &Self, largest: &Self) -> bool;
    /// Adds a weighted balance to a sum, unless that overflows.
    fn add_weighted(self, balance: &Self, weight: &Self) -> Option<Self>;
    /// How far it is above another, or any large number where that is not small.
    fn above(&self, base: &Self) -> usize;
}

impl Number for i64 {
    #[inline(always)]
    fn words(state: &[Self]) -> Option<&[i64]> {
        Some(state)
    }

    #[inline(always)]
    fn words_mut(state: &mut Vec<Self>) -> Option<&mut Vec<i64>> {
        Some(state)
    }

    fn of(exact: &Integer) -> Option<Self> {
        Self::try_from(exact).ok().filter(|word| (-WORD..=WORD).contains(word))
    }

    fn largest(limit: &Integer) -> Self {
        Self::of(limit).unwrap_or(WORD)
    }

    fn exact(&self) -> Integer {
        (*self).into()
    }

    #[inline(always)]
    fn float(&self) -> f64 {
        *self as f64
    }

    #[inline(always)]
    fn is_within(&self, least: &Self, most: &Self) -> bool {
        (self >= least) & (*self as u64 <= *most as u64)
    }

    #[inline(always)]
    fn grow(&mut self, delta: &Self, largest: &Self) -> bool {
        *self += delta;
        *self <= *largest
    }

    #[inline(always)]
    fn add_weighted(self, balance: &Self, weight: &Self) -> Option<Self> {
        self.checked_add(balance.checked_mul(*weight)?)
    }

    #[inline(always)]
    fn above(&self, base: &Self) -> usize {
        usize::try_from(self - base).unwrap_or(usize::MAX)
    }
}

impl Number for Integer {
    fn of(exact: &Integer) -> Option<Self> {
        Some(exact.clone())
    }

    fn largest(limit: &Integer) -> Self {
        limit.clone()
    }

    fn exact(&self) -> Integer {
        self.clone()
    }

    fn float(&self) -> f64 {
        self.to_f64().value()
    }

    fn is_within(&self, least: &Self, most: &Self) -> bool {
        self >= least && (self <= most || *most == Self::NEG_ONE)
    }

    fn grow(&mut self, delta: &Self, largest: &Self) -> bool {
        *self += delta;
        *self <= *largest || *delta < Self::ZERO
    }

    fn add_weighted(self, balance: &Self, weight: &Self) -> Option<Self> {
        Some(self + balance * weight)
    }

    fn above(&self, base: &Self) -> usize {
        usize::try_from(self - base).unwrap_or(usize::MAX)
    }
}
