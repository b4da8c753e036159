//! A run of parents, and those of their firings that may lead to new states.
//!
//! Most firings lead to a state that is stored already, and most of those can be told without
//! looking. Say that move `a` first reached state `s` from `p`, and that `s` enables a move `b`
//! which comes before `a`. If `p` enables `b` too, then `p + b` was stored before `s`, at no
//! greater depth. If that state enables `a`, then `p + b + a` is stored before the turn of `s`
//! comes, and it is `s + b`. Leaving such a firing out changes no state, no parent and no order.

use std::{ops::Range, sync::Arc};

use multiagent_kernel::MoveId;

use crate::engine::{Excerpt, Firing, Moves, Space, StateId, Width, with_width};

/// The most parents in a batch: enough to be worth handing to another thread.
const MOST_PARENTS: usize = 2048;
/// The most words that a batch of several parents may have to look at.
const MOST_WORK: usize = 1 << 21;

/// It holds a copy of all that it reads, so the space may grow or be repacked in the meantime.
pub(super) struct Batch {
    moves: Arc<Moves>,
    parents: Excerpt,
    /// How many moves each parent enables.
    degrees: Vec<u32>,
    firings: Vec<Firing>,
    /// Room for the candidate moves of one parent.
    candidates: Vec<MoveId>,
}

impl Batch {
    pub(super) fn new(space: &Space) -> Self {
        let (moves, parents) = (Arc::clone(space.moves()), Excerpt::default());
        Self { moves, parents, degrees: Vec::new(), firings: Vec::new(), candidates: Vec::new() }
    }

    /// How many parents a batch of at most some bytes may have.
    pub(super) fn size(moves: &Moves, bytes: usize) -> usize {
        // A vector may have twice the room that it uses.
        let each = 2 * size_of::<u64>() * (moves.words + moves.count() + 2);
        (bytes / each).min(MOST_WORK / moves.work()).clamp(1, MOST_PARENTS)
    }

    /// Takes on some parents.
    pub(super) fn load(&mut self, space: &Space, parents: Range<usize>) {
        if !Arc::ptr_eq(&self.moves, space.moves()) {
            self.moves = Arc::clone(space.moves());
        }
        space.arena().copy(parents, &mut self.parents);
    }

    /// Finds their firings.
    pub(super) fn expand(&mut self) {
        self.degrees.clear();
        self.firings.clear();
        with_width!(self.moves.fixed, W => self.expand_as::<W>());
    }

    #[inline(never)]
    fn expand_as<W: Width>(&mut self) {
        let moves = &*self.moves;
        let mut previous = W::blank(moves.words);
        for (from, arrival, state) in self.parents.iter(W::words(moves.words)) {
            let (mut degree, before) = (0, self.firings.len());
            let candidates = moves.candidates(state, &mut self.candidates);
            if !candidates.is_empty() {
                previous.as_mut().copy_from_slice(state);
                moves.unfire::<W>(previous.as_mut(), arrival);
            }
            for candidates in candidates.chunks(64) {
                let enabled = subset(candidates, |id| moves.admits::<W>(state, id));
                degree += enabled.count_ones();
                let mut unknown = enabled;
                for at in members(enabled & subset(candidates, |id| id < arrival)) {
                    let is_known = allows::<W>(moves, &mut previous, candidates[at], arrival);
                    unknown ^= u64::from(is_known) << at;
                }
                for at in members(unknown) {
                    self.firings.push(Firing { from, by: candidates[at] });
                }
            }
            self.degrees.push(degree);
            self.firings[before..].sort_unstable_by_key(|firing| firing.by);
        }
    }

    /// The first parent.
    pub(super) fn first(&self) -> StateId {
        self.parents.first()
    }

    pub(super) fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    pub(super) fn firings(&self) -> &[Firing] {
        &self.firings
    }

    /// The most work that expanding it can have been.
    pub(super) fn work(&self) -> usize {
        self.degrees.len() * self.moves.work()
    }
}

/// Which of up to 64 moves pass a test, as bits in a register: that takes no branch and no store.
#[inline(always)]
fn subset(moves: &[MoveId], test: impl Fn(MoveId) -> bool) -> u64 {
    moves.iter().rfold(0, |set, &id| set * 2 + u64::from(test(id)))
}

/// The positions of the bits that are set, from the lowest up.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// Whether a state allows one move and then another. It is left as it was.
#[inline(always)]
fn allows<W: Width>(moves: &Moves, state: &mut W::State, first: MoveId, second: MoveId) -> bool {
    let allows_first = moves.admits::<W>(state.as_ref(), first);
    moves.fire::<W>(state.as_mut(), first);
    let allows_second = moves.admits::<W>(state.as_ref(), second);
    moves.unfire::<W>(state.as_mut(), first);
    allows_first & allows_second
}
