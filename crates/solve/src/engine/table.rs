//! An open-addressed index from the hash of a state to its place in the arena.
//!
//! An entry has 32 bits: a position in as many as the table's size calls for, and bits of the hash,
//! its *tag*, in the rest. A tag only ever rules a state out. Equality is decided by the state.
//! Entries lie in buckets of one cache line, which are searched without branches.

use multiagent_kernel::Stop;

use super::{meter::Meter, platform};

const EMPTY: u32 = 0;
const ENTRIES: usize = 16;
/// How many entries of a bucket may be in use, on average.
const LOAD: usize = 14;

/// The most states that a table can index, with one bit left for the tag.
pub(super) const MOST_STATES: usize = (1 << 31) / ENTRIES * LOAD;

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

/// Entries, the newest first. Those that a full bucket has no room for are in the next.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket([u32; ENTRIES]);

impl Bucket {
    #[inline(always)]
    fn is_full(&self) -> bool {
        self.0[ENTRIES - 1] != EMPTY
    }
}

/// An index of states by their positions, from zero up. It starts with no room.
#[derive(Default)]
pub(super) struct Table {
    /// A power of two of them.
    buckets: Vec<Bucket>,
    /// The bits of an entry that hold the tag.
    tag_mask: u32,
}

impl Table {
    /// How many states it has room for.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.buckets.len() * LOAD
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        self.buckets.capacity() * size_of::<Bucket>()
    }

    /// Forgets every state and makes room for some, in at most `allowed` bytes at any moment.
    pub(super) fn reset(
        &mut self,
        states: usize,
        allowed: usize,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let buckets = states.div_ceil(LOAD).next_power_of_two();
        if buckets != self.buckets.len() {
            self.buckets = Vec::new();
            let is_allowed = buckets <= allowed / size_of::<Bucket>();
            if !is_allowed || self.buckets.try_reserve_exact(buckets).is_err() {
                return Err(Stop::Memory);
            }
            platform::prefer_huge_pages(&mut self.buckets);
        }
        self.buckets.clear();
        while self.buckets.len() < buckets {
            let step = buckets.min(1024);
            meter.tick(step * ENTRIES)?;
            self.buckets.resize(self.buckets.len() + step, Bucket([EMPTY; ENTRIES]));
        }
        self.tag_mask = !((buckets * ENTRIES - 1) as u32);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u64) {
        platform::prefetch(&self.buckets[self.home(hash)]);
    }

    /// The first position that [`Self::find`] would ask about, unless that is in a later
    /// bucket, which is then prefetched.
    #[inline(always)]
    pub(super) fn guess(&self, hash: u64) -> Option<usize> {
        let bucket = &self.buckets[self.home(hash)];
        let next = self.home(hash) + usize::from(bucket.is_full());
        platform::prefetch(&self.buckets[next & (self.buckets.len() - 1)]);
        let matches = self.matches(bucket, hash);
        (matches != 0).then(|| self.position(bucket, matches.trailing_zeros() as usize))
    }

    /// The position of a state, if it is there at one that `is_equal` accepts.
    #[inline(always)]
    pub(super) fn find(&self, hash: u64, is_equal: impl Fn(usize) -> bool) -> Option<usize> {
        let mut at = self.home(hash);
        loop {
            let bucket = &self.buckets[at];
            let mut matches = self.matches(bucket, hash);
            while matches != 0 {
                let position = self.position(bucket, matches.trailing_zeros() as usize);
                if is_equal(position) {
                    return Some(position);
                }
                matches &= matches - 1;
            }
            if !bucket.is_full() {
                return None;
            }
            at = self.after(at);
        }
    }

    /// Adds a state that is not there, and for which there is room.
    #[inline(always)]
    pub(super) fn insert(&mut self, hash: u64, position: usize) {
        let (entry, mut at) = (self.tag(hash) | position as u32, self.home(hash));
        while self.buckets[at].is_full() {
            at = self.after(at);
        }
        let Bucket(entries) = &mut self.buckets[at];
        entries.copy_within(..ENTRIES - 1, 1);
        entries[0] = entry;
    }

    /// A bit for each entry that has the tag of a hash.
    #[inline(always)]
    fn matches(&self, bucket: &Bucket, hash: u64) -> u32 {
        platform::equal_lanes(&bucket.0, self.tag_mask, self.tag(hash))
    }

    #[inline(always)]
    fn position(&self, bucket: &Bucket, entry: usize) -> usize {
        (bucket.0[entry % ENTRIES] & !self.tag_mask) as usize
    }

    /// It is never zero, so no entry in use looks empty.
    #[inline(always)]
    fn tag(&self, hash: u64) -> u32 {
        (hash as u32).max(self.tag_mask.wrapping_neg()) & self.tag_mask
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (hash >> 32) as usize & (self.buckets.len() - 1)
    }

    #[inline(always)]
    fn after(&self, bucket: usize) -> usize {
        (bucket + 1) & (self.buckets.len() - 1)
    }
}
