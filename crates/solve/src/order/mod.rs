//! Puts counts of firings in an order that can be played: a firing sequence for a Parikh vector.
//!
//! An `Order` holds what is left to fire and the balances so far, and two searches extend it.
//! The [`greedy`] one never goes back, so it takes counts of any size, and may miss an order. The
//! exhaustive one goes back until it has an order, or has shown that there is none.

#[cfg(feature = "cp")]
pub(crate) mod exhaustive;
mod greedy;

pub use greedy::{Manner, Ordered, Pace, greedy};
use multiagent_kernel::{Integer, MoveId, Net, SlotId, Term};

/// A part of an order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Play {
    /// The move at a position of the counts, so many times in a row.
    Fire(usize, Integer),
    /// So many passes of some plays.
    Repeat(Integer, Vec<Play>),
}

/// An order so far, in the net cut down to the moves that are counted and the slots that they name.
/// Both are numbered afresh, so that a large net costs no more than a small one.
struct Order {
    /// What the net calls each slot, in order.
    slots: Vec<SlotId>,
    balances: Vec<Integer>,
    moves: Vec<Vec<Term>>,
    /// How often each move is still to fire.
    left: Vec<Integer>,
    plays: Vec<Play>,
}

impl Order {
    /// Nothing has fired yet. The net is taken to have only the slots that are given a `start`.
    fn new(
        net: &Net,
        counts: &[(MoveId, Integer)],
        start: impl Fn(SlotId) -> Option<Integer>,
    ) -> Self {
        let terms = |(id, count): &(MoveId, Integer)| match count.is_zero() {
            true => &[],
            false => &net[*id].terms[..],
        };
        let mut named: Vec<_> = counts.iter().flat_map(terms).map(|term| term.slot).collect();
        named.sort_unstable();
        named.dedup();
        let (slots, balances): (Vec<_>, _) =
            named.into_iter().filter_map(|slot| Some((slot, start(slot)?))).unzip();
        let renumber = |term: &Term| {
            Some(Term { slot: SlotId::new(slots.binary_search(&term.slot).ok()?), ..term.clone() })
        };
        let moves = counts.iter().map(|it| terms(it).iter().filter_map(renumber).collect());
        let left = counts.iter().map(|(_, count)| count.clone()).collect();
        Self { moves: moves.collect(), slots, balances, left, plays: Vec::new() }
    }

    /// The moves that are still to fire.
    fn pending(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.left.len()).filter(|&at| !self.left[at].is_zero())
    }

    /// How many times in a row a move can fire now.
    fn admitted(&self, at: usize) -> Integer {
        self.times(&self.moves[at], &self.left[at])
    }

    /// How many times in a row some terms can fire now, up to a limit.
    fn times(&self, terms: &[Term], limit: &Integer) -> Integer {
        let mut times = limit.clone();
        for term in terms {
            let balance = &self.balances[term.slot.index()];
            if times.is_zero() || !term.admits(balance) {
                return Integer::ZERO;
            }
            let end =
                if term.delta < Integer::ZERO { Some(&term.least) } else { term.most.as_ref() };
            if let Some(end) = end.filter(|_| !term.delta.is_zero() && !times.is_one()) {
                times = times.min((end - balance) / &term.delta + 1u8);
            }
        }
        times
    }

    /// Books some firings of a move, or takes them back if they are negative.
    fn shift(&mut self, at: usize, units: &Integer) {
        for term in &self.moves[at] {
            self.balances[term.slot.index()] += &term.delta * units;
        }
        self.left[at] -= units;
    }
}
