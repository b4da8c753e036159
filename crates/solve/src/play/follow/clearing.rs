//! Using up the last of a limit, where a period cannot end while any is left over.
//!
//! That is so where a refill is a plain gift to a capped good. With chores that take 6 and 7 of it, a
//! player who has 12 left must not take 7.

use super::Chore;

/// The most balances of one limit that are told apart.
const BALANCES: f64 = 100_000.0;

/// A limit that is in the way of the end of a period.
#[derive(Clone, Debug)]
pub struct Clearing {
    pub(super) slot: usize,
    /// The most of it with which the period can end.
    pub(super) most: f64,
    /// All that uses it.
    pub(super) chores: Vec<Chore>,
    /// For each balance, whether the chores that need nothing else can bring it down to that.
    is_clearable: Vec<bool>,
}

impl Clearing {
    /// `fullest` is the most that the slot holds.
    pub fn new(slot: usize, [most, fullest]: [f64; 2], chores: Vec<Chore>) -> Self {
        let sure = chores.iter().filter(|chore| chore.least.len() == 1 && chore.needed(slot) > 0.0);
        let mut sizes = Vec::from_iter(sure.map(|chore| -chore.added(slot) as usize));
        sizes.sort_unstable();
        sizes.dedup();
        let mut is_clearable = Vec::new();
        for held in 0..=fullest.min(BALANCES) as usize {
            let clears = |size: &usize| (1..=held).contains(size) && is_clearable[held - size];
            let is_clear = held as f64 <= most || sizes.iter().any(clears);
            is_clearable.push(is_clear);
        }
        Self { slot, most, chores, is_clearable }
    }

    /// Whether a chore would leave a balance that cannot be cleared, in place of one that can.
    pub(super) fn is_spoilt_by(&self, chore: &Chore, held: f64) -> bool {
        let is_clearable = |held: f64| self.is_clearable.get(held as usize) != Some(&false);
        is_clearable(held) && !is_clearable(held + chore.added(self.slot))
    }
}
