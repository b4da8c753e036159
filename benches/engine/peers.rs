//! A net for the `pathfinding` and `stateright` crates, as a careful user of them would write it.
//!
//! A marking is an array on the stack, of the narrowest integers that hold the published bound. A
//! transition tests only its input places, and fires by one addition of arrays, which vectorises.

use std::{array, fmt::Debug, hash::Hash};

use anyhow::{Result, bail, ensure};
use multiagent_kernel::{Integer, Move, Net, SlotId};
use stateright::{Checker, Model, Property};

/// Counts the reachable markings.
pub(crate) trait Peers {
    fn by_pathfinding(&self) -> u64;
    fn by_stateright(self: Box<Self>) -> u64;
}

/// A net in which no place ever holds more than `highest`.
pub(crate) fn compact(net: &Net, highest: u64) -> Result<Box<dyn Peers>> {
    let mut terms = net.moves.iter().flat_map(|it| &it.terms);
    ensure!(terms.all(|term| term.most.is_none()), "the peers take no capacities or inhibitors");
    macro_rules! first_that_fits {
        ($($tokens:ty: $($places:literal)*;)*) => {$($(
            if highest <= <$tokens>::MAX.into() && net.opening.len() <= $places {
                return Ok(Box::new(Compact::<$tokens, $places>::new(net)));
            }
        )*)*};
    }
    // Each size costs compile time, so these are the ones that suit the contest's nets.
    first_that_fits! {
        u8: 16 24 56 132 244;
        u16: 16 164;
    }
    bail!("the peers have no array for {} places of up to {highest} tokens", net.opening.len())
}

/// A bare integer: an array of those is hashed in one go, and one of `Wrapping`s is not.
trait Tokens: Copy + Debug + Default + Ord + Hash + Send + Sync + 'static {
    /// An amount, modulo the size of the type.
    fn wrap(amount: &Integer) -> Self;
    fn plus(self, change: Self) -> Self;
}

macro_rules! impl_tokens {
    ($($tokens:ty)*) => {$(
        impl Tokens for $tokens {
            fn wrap(amount: &Integer) -> Self {
                i64::try_from(amount).expect("a weight is small") as Self
            }

            fn plus(self, change: Self) -> Self {
                self.wrapping_add(change)
            }
        }
    )*};
}
impl_tokens!(u8 u16);

struct Compact<T, const PLACES: usize> {
    opening: [T; PLACES],
    /// For each transition, its input places and their weights.
    inputs: Vec<Vec<(usize, T)>>,
    changes: Vec<[T; PLACES]>,
}

impl<T: Tokens, const PLACES: usize> Compact<T, PLACES> {
    fn new(net: &Net) -> Self {
        let inputs = |it: &Move| {
            let needed = it.terms.iter().filter(|term| !term.least.is_zero());
            needed.map(|term| (term.slot.index(), T::wrap(&term.least))).collect()
        };
        let change = |it: &Move| array::from_fn(|place| T::wrap(&it.delta(SlotId::new(place))));
        Self {
            opening: array::from_fn(|place| net.opening.get(place).map_or(T::default(), T::wrap)),
            inputs: net.moves.iter().map(inputs).collect(),
            changes: net.moves.iter().map(change).collect(),
        }
    }

    fn enabled(&self, marking: [T; PLACES]) -> impl Iterator<Item = usize> {
        let holds = move |inputs: &[(usize, T)]| inputs.iter().all(|&(at, n)| marking[at] >= n);
        self.inputs.iter().enumerate().filter_map(move |(at, inputs)| holds(inputs).then_some(at))
    }

    fn fire(&self, marking: &[T; PLACES], transition: usize) -> [T; PLACES] {
        let mut next = *marking;
        next.iter_mut()
            .zip(&self.changes[transition])
            .for_each(|(held, &by)| *held = held.plus(by));
        next
    }
}

impl<T: Tokens, const PLACES: usize> Peers for Compact<T, PLACES> {
    fn by_pathfinding(&self) -> u64 {
        let successors =
            |&marking: &[T; PLACES]| self.enabled(marking).map(move |it| self.fire(&marking, it));
        pathfinding::prelude::bfs_reach(self.opening, successors).count() as u64
    }

    fn by_stateright(self: Box<Self>) -> u64 {
        self.checker().threads(1).spawn_bfs().join().unique_state_count() as u64
    }
}

impl<T: Tokens, const PLACES: usize> Model for Compact<T, PLACES> {
    type State = [T; PLACES];
    type Action = usize;

    fn init_states(&self) -> Vec<Self::State> {
        vec![self.opening]
    }

    fn actions(&self, marking: &Self::State, transitions: &mut Vec<usize>) {
        transitions.extend(self.enabled(*marking));
    }

    fn next_state(&self, marking: &Self::State, transition: usize) -> Option<Self::State> {
        Some(self.fire(marking, transition))
    }

    /// The checker stops as soon as it has no property left to refute.
    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("true", |_, _| true)]
    }
}
