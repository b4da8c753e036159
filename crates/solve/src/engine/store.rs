//! An arena with a table over it: each state once, within the limits on states and memory.

use multiagent_kernel::Stop;

use super::{
    Firing, StateId, Width,
    arena::Arena,
    layout::{Layout, Repacking},
    meter::Meter,
    platform,
    table::{self, Table},
    with_width,
};

/// How many states are worth prefetching together.
pub(super) const RUN: usize = 256;

pub(super) struct Store {
    pub(super) arena: Arena,
    table: Table,
    /// The first state that is in the table. Earlier ones are no longer compared with.
    first: usize,
    /// The number of states at which something has to grow, or a limit is reached.
    room: usize,
    most_states: usize,
    /// The most bytes for the arena and the table.
    memory: usize,
}

impl Store {
    pub(super) fn new(words: usize, states: u64, memory: usize) -> Self {
        let most_states = states.min(table::MOST_STATES as u64) as usize;
        let (arena, table) = (Arena::new(words, memory), Table::default());
        Self { arena, table, first: 0, room: 0, most_states, memory }
    }

    /// The hash of a state that is about to be looked up. Its bucket starts to load.
    #[inline(always)]
    pub(super) fn announce(&self, state: &[u64]) -> u64 {
        let hash = table::hash(state);
        self.table.prefetch(hash);
        hash
    }

    /// Starts to load the stored states that some announced ones will be compared with.
    #[inline(always)]
    pub(super) fn prefetch_rivals<W: Width>(&self, hashes: &[u64]) {
        for position in hashes.iter().filter_map(|&hash| self.table.guess(hash)) {
            platform::prefetch(&self.indexed::<W>(position)[0]);
        }
    }

    #[inline(always)]
    pub(super) fn contains<W: Width>(&self, hash: u64, state: &[u64]) -> bool {
        self.find::<W>(hash, state).is_some()
    }

    #[inline(always)]
    pub(super) fn find<W: Width>(&self, hash: u64, state: &[u64]) -> Option<StateId> {
        let position = self.table.find(hash, |position| self.indexed::<W>(position) == state);
        position.map(|position| StateId::new(self.first + position))
    }

    /// Gives up some of the memory that is not in use.
    pub(super) fn lend(&mut self, bytes: usize) -> Result<(), Stop> {
        let spare = self.memory - self.arena.bytes() - self.table.bytes();
        self.memory -= (bytes <= spare).then_some(bytes).ok_or(Stop::Memory)?;
        Ok(())
    }

    /// Takes back memory that was lent.
    pub(super) fn reclaim(&mut self, bytes: usize) {
        self.memory += bytes;
    }

    /// Whether [`Self::make_room`] has to come before [`Self::insert`].
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.arena.len() >= self.room
    }

    /// Adds a state that is not there.
    #[inline(always)]
    pub(super) fn insert(&mut self, hash: u64, arrival: Firing, state: &[u64]) -> StateId {
        self.table.insert(hash, self.arena.len() - self.first);
        self.arena.push(arrival, state)
    }

    /// Makes room for one more state.
    #[cold]
    pub(super) fn make_room(&mut self, layout: &Layout, meter: &mut Meter) -> Result<(), Stop> {
        if self.arena.len() == self.most_states {
            return Err(Stop::States);
        }
        self.arena.reserve(self.memory - self.table.bytes())?;
        if self.arena.len() - self.first == self.table.capacity() {
            self.reindex(layout, meter)?;
        }
        self.measure_room();
        Ok(())
    }

    /// Lets later states equal those stored so far.
    pub(super) fn forget(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let expected = self.arena.len() - std::mem::replace(&mut self.first, self.arena.len());
        self.table.reset(expected, self.memory - self.arena.bytes(), meter)?;
        self.measure_room();
        Ok(())
    }

    /// Moves every state to another layout.
    pub(super) fn repack(
        &mut self,
        repacking: &Repacking,
        layout: &Layout,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        self.table = Table::default();
        self.arena.repack(layout.words(), self.memory, |state, repacked| {
            repacking.apply(state, repacked);
            meter.tick(repacking.work())
        })?;
        self.reindex(layout, meter)?;
        self.measure_room();
        Ok(())
    }

    fn measure_room(&mut self) {
        let indexed = self.first.saturating_add(self.table.capacity());
        self.room = self.most_states.min(self.arena.capacity()).min(indexed);
    }

    /// Builds a table with room for one more state. It is built from the arena, so the old table is
    /// freed first.
    fn reindex(&mut self, layout: &Layout, meter: &mut Meter) -> Result<(), Stop> {
        let states = self.arena.len() - self.first;
        self.table.reset(states + 1, self.memory - self.arena.bytes(), meter)?;
        let mut hashes = Vec::new();
        for start in (0..states).step_by(RUN) {
            let positions = start..states.min(start + RUN);
            meter.tick(positions.len() * layout.words())?;
            hashes.clear();
            with_width!(layout.fixed, W => {
                hashes.extend(positions.map(|position| self.announce(self.indexed::<W>(position))));
            });
            hashes.iter().zip(start..).for_each(|(&hash, at)| self.table.insert(hash, at));
        }
        Ok(())
    }

    /// The state at a position of the table.
    #[inline(always)]
    fn indexed<W: Width>(&self, position: usize) -> &[u64] {
        self.arena.state::<W>(StateId::new(self.first + position))
    }
}
