//! The ways to each state that no other way beats, and the queue of those still to be followed.

use std::{cmp::Ordering, collections::BinaryHeap};

use multiagent_kernel::{MoveId, Stop};

use super::{Memory, vector::CostVector};
use crate::engine::StateId;

const NONE: u32 = u32::MAX;
/// In place of the next label of a state, for a label that another has beaten.
const BEATEN: u32 = u32::MAX - 1;

/// When one way to a state makes another pointless.
#[derive(Clone, Copy)]
pub(super) struct Dominance {
    /// It has to be no worse in any sum, and not just in their order.
    pub(super) pareto: bool,
    /// It has to be no longer, too.
    pub(super) turns: bool,
}

impl Dominance {
    #[inline(always)]
    pub(super) fn prefers<T: CostVector>(self, cost: &T, other: &T) -> bool {
        if self.pareto { cost.is_within(other) } else { cost <= other }
    }

    #[inline(always)]
    fn beats<T: CostVector>(self, label: &Label<T>, other: &Label<T>) -> bool {
        self.prefers(&label.cost, &other.cost) && (!self.turns || label.turns <= other.turns)
    }
}

/// A way to a state.
#[derive(Clone)]
pub(super) struct Label<T> {
    pub(super) cost: T,
    pub(super) state: StateId,
    /// Its firings.
    pub(super) turns: u32,
    parent: u32,
    by: MoveId,
    /// The next label of the same state.
    next: u32,
}

impl<T> Label<T> {
    pub(super) fn start(cost: T) -> Self {
        Self { cost, state: StateId::START, turns: 0, parent: NONE, by: MoveId::new(0), next: NONE }
    }

    /// One firing further. This label is at position `at`.
    #[inline(always)]
    pub(super) fn child(&self, at: u32, by: MoveId, state: StateId, cost: T) -> Self {
        Self { cost, state, turns: self.turns + 1, parent: at, by, next: NONE }
    }
}

/// A label in the queue. The lowest key is first, then the nearest to a goal, then the earliest, so
/// that no label waits forever behind its equals.
#[derive(PartialEq, Eq)]
struct Entry<T> {
    /// The least that a goal can cost by way of it.
    key: T,
    /// Its nearness in the high half, and its position in the low half.
    rank: u64,
}

impl<T: CostVector> Ord for Entry<T> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        T::order((&other.key, other.rank), (&self.key, self.rank))
    }
}

impl<T: CostVector> PartialOrd for Entry<T> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

pub(super) struct Labels<T> {
    dominance: Dominance,
    all: Vec<Label<T>>,
    /// The first label of each state.
    firsts: Vec<u32>,
    queue: BinaryHeap<Entry<T>>,
    /// The memory that it has from the space.
    borrowed: usize,
}

impl<T: CostVector> Labels<T> {
    pub(super) fn new(dominance: Dominance) -> Self {
        Self {
            dominance,
            all: Vec::new(),
            firsts: Vec::new(),
            queue: BinaryHeap::new(),
            borrowed: 0,
        }
    }

    /// Whether some way to a label's state is as good, and how many were compared.
    #[inline(always)]
    pub(super) fn is_beaten(&self, label: &Label<T>, work: &mut usize) -> bool {
        let mut at = self.firsts.get(label.state.index()).copied().unwrap_or(NONE);
        while let Some(rival) = self.all.get(at as usize) {
            if self.dominance.beats(rival, label) {
                return true;
            }
            (at, *work) = (rival.next, *work + 4);
        }
        false
    }

    /// Adds a label that is not beaten, drops those that it beats, and gives its position.
    #[inline]
    pub(super) fn push(
        &mut self,
        mut label: Label<T>,
        key: T,
        nearness: u32,
        space: &mut impl Memory,
    ) -> Result<u32, Stop> {
        let state = label.state.index();
        let is_full =
            self.all.len() == self.all.capacity() || self.queue.len() == self.queue.capacity();
        if is_full || state >= self.firsts.len() {
            self.grow(state, space)?;
        }
        let outside = label.cost.heap_bytes() + key.heap_bytes();
        if outside > 0 {
            space.lend(outside)?;
            self.borrowed += outside;
        }
        let position = self.all.len() as u32;
        let mut at = std::mem::replace(&mut self.firsts[state], position);
        while let Some(rival) = self.all.get_mut(at as usize) {
            let next = rival.next;
            if self.dominance.beats(&label, rival) {
                rival.next = BEATEN;
            } else {
                rival.next = std::mem::replace(&mut label.next, at);
            }
            at = next;
        }
        self.all.push(label);
        self.queue.push(Entry { key, rank: u64::from(nearness) << 32 | u64::from(position) });
        Ok(position)
    }

    /// Takes the next label that is not beaten, with its key and its position.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<(T, u32, Label<T>)> {
        loop {
            let Entry { key, rank } = self.queue.pop()?;
            let label = &self.all[rank as u32 as usize];
            if label.next != BEATEN {
                return Some((key, rank as u32, label.clone()));
            }
        }
    }

    /// The moves from the opening state to a label.
    pub(super) fn path(&self, at: u32) -> Vec<MoveId> {
        let parent = |label: &&Label<T>| self.all.get(label.parent as usize);
        let back = std::iter::successors(self.all.get(at as usize), parent);
        let mut path: Vec<_> = back.filter(|label| label.turns > 0).map(|label| label.by).collect();
        path.reverse();
        path
    }

    /// Gives its memory back.
    pub(super) fn close(self, space: &mut impl Memory) {
        space.reclaim(self.borrowed);
    }

    /// Makes room for one more label, of a state.
    #[cold]
    fn grow(&mut self, state: usize, space: &mut impl Memory) -> Result<(), Stop> {
        let mut queue = std::mem::take(&mut self.queue).into_vec();
        let (queued, labels) = (queue.len(), self.all.len());
        self.borrowed += reserve(&mut queue, queued, space)?;
        self.queue = queue.into();
        self.borrowed += reserve(&mut self.all, labels, space)?;
        self.borrowed += reserve(&mut self.firsts, state, space)?;
        self.firsts.resize(self.firsts.capacity(), NONE);
        Ok(())
    }
}

/// Makes room for an item at a position, and says how many more bytes that has borrowed.
fn reserve<I>(items: &mut Vec<I>, position: usize, space: &mut impl Memory) -> Result<usize, Stop> {
    let (old, new) = (items.capacity(), position + position / 2 + 16);
    if position < old {
        return Ok(0);
    }
    // The old and the new may be held at once.
    space.lend(new * size_of::<I>())?;
    if new >= BEATEN as usize || items.try_reserve_exact(new - items.len()).is_err() {
        return Err(Stop::Memory);
    }
    space.reclaim(old * size_of::<I>());
    Ok((new - old) * size_of::<I>())
}
