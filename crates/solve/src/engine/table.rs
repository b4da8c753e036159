//! An open-addressed index from the hash of a state to its place in the arena.
//!
//! An entry has 32 bits: a position in as many as the table's size calls for, and bits of the hash
//! in the rest. A hash only ever rules a state out. Equality is decided by the state itself.

use multiagent_kernel::Stop;

use super::hints;

const EMPTY: u32 = 0;
const FEWEST_ENTRIES: usize = 64;

/// The most states that a table can index.
pub(super) const MOST_STATES: u64 = 3 << 30;

/// Mixes the words of a state.
#[inline(always)]
pub(super) fn hash(state: &[u64]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |value: u64| {
        let product = u128::from(value) * u128::from(ODD);
        product as u64 ^ (product >> 64) as u64
    };
    state.iter().fold(ODD, |hash, word| fold(hash ^ word)).wrapping_mul(ODD)
}

/// An index of states by their positions, from zero up. It starts with no room.
#[derive(Default)]
pub(super) struct Table {
    /// A power of two of them. The low bits of each are a position plus one.
    entries: Vec<u32>,
}

/// Where a state that is not in the table belongs.
#[derive(Clone, Copy)]
pub(super) struct Vacancy(usize);

impl Table {
    /// How many states it has room for.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.entries.len() / 4 * 3
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        4 * self.entries.capacity()
    }

    /// Forgets every state and makes room for some, and holds at most `allowed` bytes at any moment.
    pub(super) fn reset(&mut self, states: usize, allowed: usize) -> Result<(), Stop> {
        let entries = (states.div_ceil(3) * 4).next_power_of_two().max(FEWEST_ENTRIES);
        if entries != self.entries.len() {
            self.entries = Vec::new();
            if entries > allowed / 4 || self.entries.try_reserve_exact(entries).is_err() {
                return Err(Stop::Memory);
            }
            hints::prefer_huge_pages(&mut self.entries);
        }
        self.entries.clear();
        self.entries.resize(entries, EMPTY);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        hints::prefetch(&self.entries[self.home(hash)]);
    }

    /// Where a state belongs, unless one at a position that `is_equal` accepts is there already.
    #[inline(always)]
    pub(super) fn vacancy(&self, hash: u64, is_equal: impl Fn(usize) -> bool) -> Option<Vacancy> {
        let (mask, tag) = (self.entries.len() - 1, self.tag(hash));
        let mut at = self.home(hash);
        while self.entries[at] != EMPTY {
            let position = (self.entries[at] ^ tag) as usize;
            if position <= mask && is_equal(position - 1) {
                return None;
            }
            at = (at + 1) & mask;
        }
        Some(Vacancy(at))
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, vacancy: Vacancy, hash: u64, position: usize) {
        self.entries[vacancy.0] = self.tag(hash) | (position as u32 + 1);
    }

    /// Adds a state that is not in the table.
    #[inline(always)]
    pub(super) fn insert(&mut self, hash: u64, position: usize) {
        let vacancy = self.vacancy(hash, |_| false).expect("no state is equal");
        self.fill(vacancy, hash, position);
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.entries.len() - 1)
    }

    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        hash as u32 & !((self.entries.len() - 1) as u32)
    }
}
