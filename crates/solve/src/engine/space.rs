//! The states that a search has reached, each stored once and within the budget.

use std::{ops::ControlFlow, sync::Arc};

use dashu_base::BitTest;
use multiagent_kernel::{Budget, Integer, Net, SlotId, Stop};

use super::{
    Firing, Moves, StateId, Wide, Width,
    arena::Arena,
    layout::{FULL_HEADROOM, Layout},
    meter::Meter,
    survey::{Home, Survey},
    table::{self, Table},
    with_width,
};

/// How many states are hashed and prefetched before the first of them is looked up.
const AHEAD: usize = 64;
/// The states and terms that widening may rework before it starts to add headroom.
const FREE_REWORK: usize = 100_000;

/// Why no more states are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The observer broke off at this state.
    At(StateId),
    /// The budget ran out. Only the number of states, their paths and their peak can still be read.
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

pub(crate) struct Space<'a> {
    net: &'a Net,
    survey: Survey,
    layout: Layout,
    moves: Arc<Moves>,
    arena: Arena,
    table: Table,
    /// The first state that is in the table. Earlier ones are no longer compared with.
    first: usize,
    /// The highest value of each field, as a state.
    peak: Vec<u64>,
    /// The least headroom of the next layout.
    headroom: usize,
    /// The states and terms that widening has reworked since the headroom last grew.
    rework: usize,
    /// Room for [`AHEAD`] states or fewer.
    scratch: Vec<u64>,
    most_states: usize,
    /// The most bytes for the arena and the table.
    memory: usize,
    largest: Integer,
    meter: Meter<'a>,
}

impl<'a> Space<'a> {
    /// A space that holds the opening state, and keeps its states within `memory` bytes. The slots
    /// that are kept `apart` share no field.
    pub(crate) fn open(
        net: &'a Net,
        apart: &[SlotId],
        budget: &'a Budget<'a>,
        memory: usize,
    ) -> Result<Self, Stop> {
        let mut meter = Meter::new(budget);
        meter.tick(0)?;
        let largest = Integer::from(budget.largest.clone());
        let survey = Survey::new(net, apart, &mut meter)?;
        let layout = Layout::new(&survey.demands, 0);
        let mut opening = vec![0; layout.words()];
        for (home, balance) in survey.homes.iter().zip(&net.opening) {
            match *home {
                Home::Constant => {}
                Home::Own { field } => layout.fields[field].add(&mut opening, balance),
                Home::Shared { field, code } => {
                    layout.fields[field].add(&mut opening, &(balance * code));
                }
            }
        }
        let mut space = Self {
            net,
            moves: Arc::new(Moves::new(net, &survey, &layout, &largest, &mut meter)?),
            arena: Arena::new(layout.words(), memory),
            survey,
            layout,
            table: Table::default(),
            first: 0,
            peak: opening.clone(),
            headroom: 0,
            rework: 0,
            scratch: Vec::new(),
            most_states: budget.states.min(table::MOST_STATES) as usize,
            memory,
            largest,
            meter,
        };
        space.make_room()?;
        space.table.insert(table::hash(&opening), 0);
        space.arena.push(Firing::NONE, &opening);
        Ok(space)
    }

    #[inline]
    pub(crate) fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The moves, for the states as they are packed now.
    pub(crate) fn moves(&self) -> &Arc<Moves> {
        &self.moves
    }

    /// Accounts for some work, and asks the watch if it is time to.
    #[inline]
    pub(crate) fn tick(&mut self, work: usize) -> Result<(), Stop> {
        self.meter.states = self.arena.len() as u64;
        self.meter.tick(work)
    }

    /// What a slot holds in a state.
    #[inline]
    pub(crate) fn balance(&self, id: StateId, slot: SlotId) -> Integer {
        let state = self.arena.state::<Wide>(id);
        match self.survey.homes[slot.index()] {
            Home::Constant => self.net.opening[slot.index()].clone(),
            Home::Own { field } => self.layout.fields[field].read(state),
            Home::Shared { field, code } => {
                u8::from(self.layout.fields[field].read_short(state) == code).into()
            }
        }
    }

    /// The most that a slot holds in any stored state, unless it shares a field.
    pub(crate) fn peak(&self, slot: SlotId) -> Option<Integer> {
        match self.survey.homes[slot.index()] {
            Home::Constant => Some(self.net.opening[slot.index()].clone()),
            Home::Own { field } => Some(self.layout.fields[field].read(&self.peak)),
            Home::Shared { .. } => None,
        }
    }

    /// Whether a state is the opening one in all but some slots, which were kept apart.
    pub(crate) fn is_restored(&self, id: StateId, except: &[SlotId]) -> bool {
        let [state, opening] = [id, StateId::START].map(|id| self.arena.state::<Wide>(id));
        let fields = except.iter().filter_map(|slot| self.survey.homes[slot.index()].field());
        let fields = fields.map(|field| &self.layout.fields[field]);
        (0..state.len()).all(|word| {
            let here = fields.clone().filter(|field| field.words().contains(&word));
            here.fold(state[word] ^ opening[word], |changed, field| changed & !field.mask) == 0
        })
    }

    /// Whether an enabled firing leads to a state that is stored.
    pub(crate) fn holds(&self, firing: Firing) -> bool {
        let mut state = vec![0; self.layout.words()];
        self.successor::<Wide>(firing, &mut state)
            && self.vacancy::<Wide>(table::hash(&state), &state).is_none()
    }

    /// Lets later states equal those stored so far.
    pub(crate) fn forget(&mut self) -> Result<(), Stop> {
        let expected = self.arena.len() - std::mem::replace(&mut self.first, self.arena.len());
        self.table.reset(expected, self.memory - self.arena.bytes())
    }

    /// Stores the results of some enabled firings in order, where they are new, and shows each new
    /// state to an observer. On a halt, it also gives the firing that it was at.
    pub(crate) fn store(
        &mut self,
        mut firings: &[Firing],
        observe: &mut impl FnMut(&Self, StateId) -> ControlFlow<()>,
    ) -> Result<(), (Firing, Halt)> {
        let mut scratch = std::mem::take(&mut self.scratch);
        while let Some(&next) = firings.first() {
            let words = self.layout.words();
            let run = &firings[..firings.len().min((64 * AHEAD / words).clamp(1, AHEAD))];
            scratch.resize(scratch.len().max(run.len() * words), 0);
            self.tick(run.len() * (words + 8)).map_err(|stop| (next, stop.into()))?;
            let done = with_width!(self.layout.fixed, W => self.store_run::<W>(run, &mut scratch, observe))?;
            if let Some(&misfit) = run.get(done) {
                self.widen(misfit).map_err(|stop| (misfit, stop.into()))?;
            }
            firings = &firings[done..];
        }
        self.scratch = scratch;
        Ok(())
    }

    /// Stores results up to the first that does not fit, and says how many firings that took.
    #[inline(never)]
    fn store_run<W: Width>(
        &mut self,
        run: &[Firing],
        scratch: &mut [u64],
        observe: &mut impl FnMut(&Self, StateId) -> ControlFlow<()>,
    ) -> Result<usize, (Firing, Halt)> {
        let words = W::words(self.layout.words());
        let (mut hashes, mut fitting) = ([0; AHEAD], 0);
        for (&firing, state) in run.iter().zip(scratch.chunks_exact_mut(words)) {
            if !self.successor::<W>(firing, state) {
                break;
            }
            hashes[fitting] = table::hash(state);
            self.table.prefetch(hashes[fitting]);
            fitting += 1;
        }

        let results = scratch.chunks_exact(words).zip(&hashes[..fitting]);
        for (&firing, (state, &hash)) in run.iter().zip(results) {
            let Some(vacancy) = self.vacancy::<W>(hash, state) else { continue };
            let position = self.arena.len() - self.first;
            if self.is_full() {
                self.make_room().map_err(|stop| (firing, stop.into()))?;
                self.table.insert(hash, position);
            } else {
                self.table.fill(vacancy, hash, position);
            }
            let id = self.arena.push(firing, state);
            if self.layout.may_exceed(state, &self.peak) {
                self.raise_peak(firing, state);
            }
            if observe(self, id).is_break() {
                return Err((firing, Halt::At(id)));
            }
        }
        Ok(fitting)
    }

    /// Writes the result of an enabled firing, and says whether it fits.
    #[inline(always)]
    fn successor<W: Width>(&self, firing: Firing, state: &mut [u64]) -> bool {
        state.copy_from_slice(self.arena.state::<W>(firing.from));
        let fits = self.moves.fits::<W>(state, firing.by);
        self.moves.fire::<W>(state, firing.by);
        fits
    }

    #[inline(always)]
    fn vacancy<W: Width>(&self, hash: u64, state: &[u64]) -> Option<table::Vacancy> {
        let stored = |position| self.arena.state::<W>(StateId::new(self.first + position));
        self.table.vacancy(hash, |position| stored(position) == state)
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        let len = self.arena.len();
        (len == self.most_states)
            | self.arena.is_full()
            | (len - self.first == self.table.capacity())
    }

    #[cold]
    fn make_room(&mut self) -> Result<(), Stop> {
        if self.arena.len() == self.most_states {
            return Err(Stop::States);
        }
        self.arena.reserve(self.memory - self.table.bytes())?;
        if self.arena.len() - self.first == self.table.capacity() {
            self.reindex()?;
        }
        Ok(())
    }

    /// Builds a table with room for one more state. It is built from the arena, so the old table is
    /// freed first.
    fn reindex(&mut self) -> Result<(), Stop> {
        let states = self.arena.len() - self.first;
        self.table.reset(states + 1, self.memory - self.arena.bytes())?;
        let mut hashes = [0; AHEAD];
        for start in (0..states).step_by(AHEAD) {
            let positions = start..states.min(start + AHEAD);
            self.tick(positions.len() * self.layout.words())?;
            with_width!(self.layout.fixed, W => {
                for (position, hash) in positions.clone().zip(&mut hashes) {
                    *hash = table::hash(self.arena.state::<W>(StateId::new(self.first + position)));
                    self.table.prefetch(*hash);
                }
            });
            positions.zip(hashes).for_each(|(position, hash)| self.table.insert(hash, position));
        }
        Ok(())
    }

    #[cold]
    fn raise_peak(&mut self, arrival: Firing, state: &[u64]) {
        let homes = self.net[arrival.by].terms.iter().map(|it| self.survey.homes[it.slot.index()]);
        for field in homes.filter_map(Home::field) {
            self.layout.fields[field].raise(&mut self.peak, state);
        }
    }

    /// Moves every state to a layout that the result of a firing fits. Each field is sized afresh
    /// from its peak, so bits go to where they are used.
    #[cold]
    fn widen(&mut self, misfit: Firing) -> Result<(), Stop> {
        for term in self.net[misfit.by].terms.iter().filter(|term| term.delta > Integer::ZERO) {
            let reached = self.balance(misfit.from, term.slot) + &term.delta;
            if reached > self.largest {
                return Err(Stop::Digits);
            }
            if let Home::Own { field } = self.survey.homes[term.slot.index()] {
                self.survey.demands[field].hold(reached.bit_len());
            }
        }
        for (demand, field) in self.survey.demands.iter_mut().zip(&self.layout.fields) {
            demand.hold(field.read(&self.peak).bit_len());
        }

        // Where fields overflow one after another, doubling the headroom keeps the rework in
        // proportion to the search.
        self.rework += self.arena.len() + self.survey.size;
        if self.rework > FREE_REWORK + 3 * self.arena.len() {
            (self.rework, self.headroom) = (0, FULL_HEADROOM.min(2 * self.headroom + 1));
        }

        let layout = Layout::new(&self.survey.demands, self.headroom);
        let moves = Moves::new(self.net, &self.survey, &layout, &self.largest, &mut self.meter)?;
        self.table = Table::default();
        self.arena.repack(layout.words(), self.memory, |state, repacked| {
            self.layout.repack(state, &layout, repacked);
            self.meter.tick(layout.fields.len() + layout.words())
        })?;
        let mut peak = vec![0; layout.words()];
        self.layout.repack(&self.peak, &layout, &mut peak);
        (self.layout, self.moves, self.peak) = (layout, Arc::new(moves), peak);
        self.reindex()
    }
}
