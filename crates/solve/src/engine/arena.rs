//! The stored states, in the order of their arrival, each with the firing that first reached it.

use std::ops::Range;

use multiagent_kernel::{MoveId, Stop};

use super::{Width, blocks::Blocks};

/// A stored state. Ids count up from zero, which is the opening state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(u32);

impl StateId {
    pub(crate) const START: Self = Self(0);

    /// The id at a position, which a [`super::Space`] keeps below 2^32.
    #[inline]
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// How many states were stored before this one.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A move out of a stored state. It means the same in every layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Firing {
    pub(crate) from: StateId,
    pub(crate) by: MoveId,
}

impl Firing {
    /// What the opening state is stored with.
    pub(super) const NONE: Self = Self { from: StateId::START, by: MoveId::new(0) };

    #[inline]
    fn pack(self) -> u64 {
        u64::from(self.from.0) << 32 | self.by.index() as u64
    }

    #[inline]
    fn unpack(word: u64) -> Self {
        Self { from: StateId((word >> 32) as u32), by: MoveId::new(word as u32 as usize) }
    }
}

pub(crate) struct Arena {
    arrivals: Blocks,
    states: Blocks,
    /// The words in a state.
    words: usize,
    /// The limit on memory, which sizes the blocks.
    memory: usize,
}

impl Arena {
    pub(super) fn new(words: usize, memory: usize) -> Self {
        Self { arrivals: Blocks::new(1, memory), states: Blocks::new(words, memory), words, memory }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.arrivals.len()
    }

    pub(super) fn capacity(&self) -> usize {
        self.arrivals.capacity().min(self.states.capacity())
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        self.arrivals.bytes() + self.states.bytes()
    }

    /// Makes room for a state, and holds at most `allowed` bytes at any moment.
    pub(super) fn reserve(&mut self, allowed: usize) -> Result<(), Stop> {
        self.arrivals.reserve(allowed - self.bytes())?;
        self.states.reserve(allowed - self.bytes())
    }

    /// Adds a state, for which there has to be room.
    #[inline(always)]
    pub(super) fn push(&mut self, arrival: Firing, state: &[u64]) -> StateId {
        let id = StateId::new(self.len());
        self.arrivals.push(&[arrival.pack()]);
        self.states.push(state);
        id
    }

    #[inline(always)]
    pub(super) fn state<W: Width>(&self, id: StateId) -> &[u64] {
        self.states.get(id.index(), W::words(self.words))
    }

    /// The firing that first reached a state, unless it is the opening one.
    #[inline]
    pub(crate) fn arrival(&self, id: StateId) -> Option<Firing> {
        (id != StateId::START).then(|| Firing::unpack(self.arrivals.get(id.index(), 1)[0]))
    }

    /// The moves from the opening state to a state.
    pub(crate) fn path(&self, id: StateId) -> Vec<MoveId> {
        let back = || std::iter::successors(self.arrival(id), |firing| self.arrival(firing.from));
        let mut path = Vec::with_capacity(back().count());
        path.extend(back().map(|firing| firing.by));
        path.reverse();
        path
    }

    /// Copies some states out, for another thread to read.
    pub(crate) fn copy(&self, ids: Range<usize>, excerpt: &mut Excerpt) {
        excerpt.first = ids.start;
        self.arrivals.copy(ids.clone(), &mut excerpt.arrivals);
        self.states.copy(ids, &mut excerpt.states);
    }

    /// Rewrites every state in a number of words, and holds at most `allowed` bytes at any moment.
    /// If that fails, the states are lost, and only their number and their paths can be read.
    pub(super) fn repack(
        &mut self,
        words: usize,
        allowed: usize,
        rewrite: impl FnMut(&[u64], &mut [u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let spare = allowed - self.bytes();
        let old = std::mem::replace(&mut self.states, Blocks::new(words, self.memory));
        self.words = words;
        old.rewrite(&mut self.states, spare, rewrite)
    }
}

/// A copy of a run of stored states.
#[derive(Default)]
pub(crate) struct Excerpt {
    first: usize,
    arrivals: Vec<u64>,
    states: Vec<u64>,
}

impl Excerpt {
    /// The id of the first state.
    pub(crate) fn first(&self) -> StateId {
        StateId::new(self.first)
    }

    /// Each state, with its id and the move that first reached it. For the opening state, that is
    /// the first move of the net.
    #[inline(always)]
    pub(crate) fn iter(&self, words: usize) -> impl Iterator<Item = (StateId, MoveId, &[u64])> {
        let records = self.arrivals.iter().zip(self.states.chunks_exact(words)).enumerate();
        records.map(|(at, (&arrival, state))| {
            (StateId::new(self.first + at), Firing::unpack(arrival).by, state)
        })
    }
}
