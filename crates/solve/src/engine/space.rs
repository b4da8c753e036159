//! The states that a search has reached, each stored once and within the budget.

use std::{ops::ControlFlow, sync::Arc};

use dashu_base::BitTest;
use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop};

use super::{
    Firing, Moves, Narrow, StateId, Wide, Width,
    arena::Arena,
    layout::{FULL_HEADROOM, Layout},
    meter::Meter,
    store::{RUN, Store},
    survey::{Home, Survey},
    with_width,
};

/// The most words for the results of a run of firings.
const RUN_WORDS: usize = 4096;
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

/// Where one state leads.
#[derive(Default)]
pub(crate) struct Successors {
    pub(crate) list: Vec<(MoveId, StateId)>,
    candidates: Vec<MoveId>,
}

/// The stored states of a net, in a layout that grows with them.
pub(crate) struct Space<'a> {
    net: &'a Net,
    survey: Survey,
    layout: Layout,
    moves: Arc<Moves>,
    store: Store,
    /// The highest value of each field, as a state.
    peak: Vec<u64>,
    /// For each move, whether some state was first reached by it.
    has_arrived: Vec<bool>,
    /// The least headroom of the next layout.
    headroom: usize,
    /// The states and terms that widening has reworked since the headroom last grew.
    rework: usize,
    /// Room for the results of a run of firings and their hashes.
    scratch: Vec<u64>,
    largest: Integer,
    meter: Meter<'a>,
}

impl<'a> Space<'a> {
    /// A space that holds the opening state, and keeps its states within `memory` bytes. The slots
    /// that are kept `apart` share no field. Those that are `ignored` are no part of a state, so the
    /// caller answers for whatever a move asks of them.
    pub(crate) fn open(
        net: &'a Net,
        apart: &[SlotId],
        ignored: &[SlotId],
        budget: &'a Budget<'a>,
        memory: usize,
    ) -> Result<Self, Stop> {
        let mut meter = Meter::new(budget);
        meter.tick(0)?;
        let largest = Integer::from(budget.largest.clone());
        let survey = Survey::new(net, apart, ignored, &mut meter)?;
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
            store: Store::new(layout.words(), budget.states, memory),
            survey,
            layout,
            has_arrived: vec![false; net.moves.len()],
            peak: opening.clone(),
            headroom: 0,
            rework: 0,
            scratch: Vec::new(),
            largest,
            meter,
        };
        space.store.make_room(&space.layout, &mut space.meter)?;
        let hash = space.store.announce(&opening);
        space.store.insert(hash, Firing::NONE, &opening);
        Ok(space)
    }

    #[inline]
    pub(crate) fn arena(&self) -> &Arena {
        &self.store.arena
    }

    pub(crate) fn survey(&self) -> &Survey {
        &self.survey
    }

    /// Gives up some of its memory, for the caller's own records of the states.
    pub(crate) fn lend(&mut self, bytes: usize) -> Result<(), Stop> {
        self.store.lend(bytes)
    }

    /// Takes back memory that was lent.
    pub(crate) fn reclaim(&mut self, bytes: usize) {
        self.store.reclaim(bytes);
    }

    /// The moves, for the states as they are packed now.
    pub(crate) fn moves(&self) -> &Arc<Moves> {
        &self.moves
    }

    /// Accounts for some work, and asks the watch if it is time to.
    #[inline]
    pub(crate) fn tick(&mut self, work: usize) -> Result<(), Stop> {
        self.meter.states = self.store.arena.len() as u64;
        self.meter.tick(work)
    }

    /// What a slot holds in a state.
    #[inline]
    pub(crate) fn balance(&self, id: StateId, slot: SlotId) -> Integer {
        self.balance_in(self.store.arena.state::<Wide>(id), slot)
    }

    #[inline]
    fn balance_in(&self, state: &[u64], slot: SlotId) -> Integer {
        match self.survey.homes[slot.index()] {
            Home::Constant => self.net.opening[slot.index()].clone(),
            Home::Own { field } => self.layout.fields[field].read(state),
            Home::Shared { field, code } => {
                u8::from(self.layout.fields[field].read_short(state) == code).into()
            }
        }
    }

    /// What a field holds in a state, or `u64::MAX` if that is less.
    #[inline]
    pub(crate) fn value(&self, id: StateId, field: usize) -> u64 {
        let (state, field) = (self.store.arena.state::<Wide>(id), &self.layout.fields[field]);
        if field.is_long() {
            field.read(state).try_into().unwrap_or(u64::MAX)
        } else {
            field.read_short(state)
        }
    }

    /// The most that each slot holds in any stored state.
    pub(crate) fn peaks(&self) -> Vec<Integer> {
        let own = |(home, opening): (&Home, &Integer)| match *home {
            Home::Own { field } => self.layout.fields[field].read(&self.peak),
            Home::Constant | Home::Shared { .. } => opening.clone(),
        };
        let mut peaks: Vec<_> = self.survey.homes.iter().zip(&self.net.opening).map(own).collect();
        // A shared field has no peak for each slot, but the first state in which a slot has the
        // token is reached by a move that gives it.
        let arrivals = self.net.move_ids().filter(|id| self.has_arrived[id.index()]);
        for term in arrivals.flat_map(|id| &self.net[id].terms) {
            if term.delta.is_one() && peaks[term.slot.index()].is_zero() {
                peaks[term.slot.index()] = Integer::ONE;
            }
        }
        peaks
    }

    /// Whether a state is the opening one in all but some slots, which were kept apart.
    pub(crate) fn is_restored(&self, id: StateId, except: &[SlotId]) -> bool {
        let [state, opening] = [id, StateId::START].map(|id| self.store.arena.state::<Wide>(id));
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
            && self.store.contains::<Wide>(self.store.announce(&state), &state)
    }

    /// Lets later states equal those stored so far.
    pub(crate) fn forget(&mut self) -> Result<(), Stop> {
        self.store.forget(&mut self.meter)
    }

    /// Stores the results of some enabled firings in order, where they are new, and shows each new
    /// state to an observer. On a halt, it also gives the firing that it was at.
    pub(crate) fn reach(
        &mut self,
        mut firings: &[Firing],
        observe: &mut impl FnMut(&Self, StateId) -> ControlFlow<()>,
    ) -> Result<(), (Firing, Halt)> {
        let mut scratch = std::mem::take(&mut self.scratch);
        while let Some(&next) = firings.first() {
            let words = self.layout.words();
            let run = &firings[..firings.len().min((RUN_WORDS / words).clamp(1, RUN))];
            scratch.resize(scratch.len().max(run.len() * (words + 1)), 0);
            self.tick(run.len() * (words + 8)).map_err(|stop| (next, stop.into()))?;
            let done = with_width!(self.layout.fixed, W => {
                self.reach_run::<W>(run, &mut scratch, observe)?
            });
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
    fn reach_run<W: Width>(
        &mut self,
        run: &[Firing],
        scratch: &mut [u64],
        observe: &mut impl FnMut(&Self, StateId) -> ControlFlow<()>,
    ) -> Result<usize, (Firing, Halt)> {
        let words = W::words(self.layout.words());
        let (hashes, states) = scratch.split_at_mut(run.len());
        let mut fitting = 0;
        for (&firing, state) in run.iter().zip(states.chunks_exact_mut(words)) {
            if !self.successor::<W>(firing, state) {
                break;
            }
            hashes[fitting] = self.store.announce(state);
            fitting += 1;
        }

        let hashes = &hashes[..fitting];
        self.store.prefetch_rivals::<W>(hashes);
        for ((&firing, &hash), state) in run.iter().zip(hashes).zip(states.chunks_exact(words)) {
            if self.store.contains::<W>(hash, state) {
                continue;
            }
            let id = self.insert(hash, firing, state).map_err(|stop| (firing, stop.into()))?;
            if observe(self, id).is_break() {
                return Err((firing, Halt::At(id)));
            }
        }
        Ok(fitting)
    }

    /// Where the state is one shared field and no more: its opening code, and how many it has.
    pub(crate) fn lone_token(&self) -> Option<(usize, usize)> {
        let ([demand], [field]) = (&self.survey.demands[..], &self.layout.fields[..]) else {
            return None;
        };
        let is_lone = demand.slots > 1 && field.shift == 0 && self.layout.fixed == Some(1);
        is_lone.then(|| (self.value(StateId::START, 0) as usize, demand.slots + 1))
    }

    /// What a slot holds where a [lone token](Self::lone_token) has a code.
    pub(crate) fn balance_at(&self, code: usize, slot: SlotId) -> Integer {
        self.balance_in(&[code as u64], slot)
    }

    /// Shows each move that is enabled there, and the code that it leads to. Says whether all fit.
    pub(crate) fn leave(
        &self,
        code: usize,
        buffer: &mut Vec<MoveId>,
        mut show: impl FnMut(MoveId, usize),
    ) -> bool {
        let (state, slots) = ([code as u64], self.survey.demands[0].slots as u64);
        let candidates = self.moves.candidates(&state, buffer).iter();
        candidates.filter(|&&by| self.moves.admits::<Narrow<1>>(&state, by)).all(|&by| {
            let mut next = state;
            self.moves.fire::<Narrow<1>>(&mut next, by);
            show(by, next[0] as usize);
            self.moves.fits::<Narrow<1>>(&state, by) && next[0] <= slots
        })
    }

    /// Lists each move that a state enables with the state that it leads to, and stores those that
    /// are new. After a stop at the limit on states, the list holds those that there was room for.
    pub(crate) fn expand(&mut self, from: StateId, next: &mut Successors) -> Result<(), Stop> {
        while let Some(by) = with_width!(self.layout.fixed, W => self.expand_as::<W>(from, next)?) {
            self.widen(Firing { from, by })?;
        }
        Ok(())
    }

    /// Does that up to the first move whose result does not fit, and gives that move.
    #[inline]
    fn expand_as<W: Width>(
        &mut self,
        from: StateId,
        next: &mut Successors,
    ) -> Result<Option<MoveId>, Stop> {
        let Successors { list, candidates } = next;
        let mut state = W::blank(self.layout.words());
        let parent = self.store.arena.state::<W>(from);
        let candidates = self.moves.candidates(parent, candidates);
        let enabled = candidates.iter().filter(|&&by| self.moves.admits::<W>(parent, by));
        list.clear();
        list.extend(enabled.map(|&by| (by, from)));
        let work = (1 + candidates.len()) * (parent.len() + 8);
        let mut outcome = self.tick(work).map(|()| None);
        let mut done = 0;
        while outcome == Ok(None)
            && let Some((by, to)) = list.get_mut(done)
        {
            let firing = Firing { from, by: *by };
            if !self.successor::<W>(firing, state.as_mut()) {
                return Ok(Some(*by));
            }
            match self.intern::<W>(firing, state.as_ref()) {
                Ok(id) => (*to, done) = (id, done + 1),
                Err(stop) => outcome = Err(stop),
            }
        }
        list.truncate(done);
        outcome
    }

    /// The id of a state, which is stored if it is new.
    #[inline(always)]
    fn intern<W: Width>(&mut self, arrival: Firing, state: &[u64]) -> Result<StateId, Stop> {
        let hash = self.store.announce(state);
        let known = self.store.find::<W>(hash, state);
        known.map_or_else(|| self.insert(hash, arrival, state), Ok)
    }

    /// Stores a state that is new.
    #[inline(always)]
    fn insert(&mut self, hash: u64, arrival: Firing, state: &[u64]) -> Result<StateId, Stop> {
        if self.store.is_full() {
            self.store.make_room(&self.layout, &mut self.meter)?;
        }
        let id = self.store.insert(hash, arrival, state);
        self.has_arrived[arrival.by.index()] = true;
        if self.layout.may_exceed(state, &self.peak) {
            self.raise_peak(arrival, state);
        }
        Ok(id)
    }

    /// Writes the result of an enabled firing, and says whether it fits.
    #[inline(always)]
    fn successor<W: Width>(&self, firing: Firing, state: &mut [u64]) -> bool {
        state.copy_from_slice(self.store.arena.state::<W>(firing.from));
        let fits = self.moves.fits::<W>(state, firing.by);
        self.moves.fire::<W>(state, firing.by);
        fits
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
        self.rework += self.store.arena.len() + self.survey.size;
        if self.rework > FREE_REWORK + 3 * self.store.arena.len() {
            (self.rework, self.headroom) = (0, FULL_HEADROOM.min(2 * self.headroom + 1));
        }

        let layout = Layout::new(&self.survey.demands, self.headroom);
        let moves = Moves::new(self.net, &self.survey, &layout, &self.largest, &mut self.meter)?;
        let repacking = self.layout.repacking(&layout);
        self.store.repack(&repacking, &layout, &mut self.meter)?;
        let mut peak = vec![0; layout.words()];
        repacking.apply(&self.peak, &mut peak);
        (self.layout, self.moves, self.peak) = (layout, Arc::new(moves), peak);
        Ok(())
    }
}
