//! Puts counts of firings in an order that can be played: a firing sequence for a Parikh vector.
//!
//! An `Order` holds what is left to fire and the balances so far, and two searches extend it.
//! The [`greedy`] one never goes back, so it takes counts of any size, and may miss an order. The
//! exhaustive one goes back until it has an order, or has shown that there is none.
//! [`gather`] shortens an order that is known.

mod agenda;
mod credit;
mod demand;
#[cfg(feature = "cp")]
pub(crate) mod exhaustive;
mod gather;
mod greedy;
mod play;
mod rounds;

pub use gather::gather;
pub use greedy::{Manner, Ordered, Pace, greedy};
use multiagent_kernel::{Integer, Move, MoveId, Net, SlotId, Term};
pub use play::{Counts, Play, Summary, nearest, times};

/// An order so far, in the net cut down to the moves that are counted and the slots that they name.
/// Both are numbered afresh, so that a large net costs no more than a small one.
struct Order {
    /// What the net calls each slot, in order.
    slots: Vec<SlotId>,
    /// Its opening balances are the balances so far.
    net: Net,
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
        let (slots, opening): (Vec<_>, _) =
            named.into_iter().filter_map(|slot| Some((slot, start(slot)?))).unzip();
        let renumber = |term: &Term| {
            Some(Term { slot: SlotId::new(slots.binary_search(&term.slot).ok()?), ..term.clone() })
        };
        let moves = counts.iter().map(|it| Move {
            rate: net[it.0].rate,
            accounts: Vec::new(),
            terms: terms(it).iter().filter_map(renumber).collect(),
            share: None,
            chosen: Vec::new(),
        });
        let net = Net {
            opening,
            caps: Vec::new(),
            moves: moves.collect(),
            clock: None,
            loose: Vec::new(),
        };
        let left = counts.iter().map(|(_, count)| count.clone()).collect();
        Self { slots, net, left, plays: Vec::new() }
    }

    /// The moves that are still to fire.
    fn pending(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.left.len()).filter(|&at| !self.left[at].is_zero())
    }

    /// How many times in a row a move can fire now.
    fn admitted(&self, at: usize) -> Integer {
        times(self.terms(at), |slot| self.balance(slot), &self.left[at])
    }

    /// The slots other than money that hinder a move, each with how far it would have to change.
    fn lacks(&self, at: usize, money: Option<SlotId>) -> impl Iterator<Item = (SlotId, Integer)> {
        let goods = self.terms(at).iter().filter(move |term| Some(term.slot) != money);
        goods.filter(|term| !term.admits(self.balance(term.slot))).map(|term| {
            let balance = self.balance(term.slot);
            (term.slot, nearest(term, balance) - balance)
        })
    }

    fn terms(&self, at: usize) -> &[Term] {
        &self.net.moves[at].terms
    }

    fn balance(&self, slot: SlotId) -> &Integer {
        &self.net.opening[slot.index()]
    }

    /// Books some firings of a move, or takes them back if they are negative.
    fn shift(&mut self, at: usize, units: &Integer) {
        for term in &self.net.moves[at].terms {
            self.net.opening[term.slot.index()] += &term.delta * units;
        }
        self.left[at] -= units;
    }
}
