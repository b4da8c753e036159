//! Finds the next move that can fire without trying them all.
//!
//! A move that cannot fire sleeps on one slot that is in its way, until that slot holds enough. So
//! even the money, which most moves name, wakes only those that it may help.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

use multiagent_kernel::{Integer, Move, Term};

use super::times;

pub(super) struct Agenda {
    /// Every move that can fire, and some that cannot.
    awake: BTreeSet<usize>,
    /// For each slot, the moves that wait for it, by the least that they need there.
    asleep: Vec<BinaryHeap<Reverse<(Integer, usize)>>>,
}

impl Agenda {
    pub(super) fn new(moves: impl IntoIterator<Item = usize>, slots: usize) -> Self {
        Self { awake: moves.into_iter().collect(), asleep: vec![BinaryHeap::new(); slots] }
    }

    /// The first move, at or after `from`, that can fire as many `units` as it is due. One that is
    /// due none is done with.
    pub(super) fn first(
        &mut self,
        from: usize,
        moves: &[Move],
        balances: &[Integer],
        units: impl Fn(usize) -> Integer,
    ) -> Option<(usize, Integer)> {
        while let Some(&at) = self.awake.range(from..).next() {
            let units = units(at);
            let hinders =
                |term: &&Term| times([*term], |slot| &balances[slot.index()], &units) < units;
            if let Some(term) = moves[at].terms.iter().find(hinders) {
                let spent_before_the_last = (&term.delta * (units - 1u8)).min(Integer::ZERO);
                let least = &term.least - spent_before_the_last;
                self.asleep[term.slot.index()].push(Reverse((least, at)));
            } else if !units.is_zero() {
                return Some((at, units));
            }
            self.awake.remove(&at);
        }
        None
    }

    /// Takes note that a move is due fewer units, or that balances which it names have changed.
    pub(super) fn touch(&mut self, at: usize, moves: &[Move], balances: &[Integer]) {
        self.awake.insert(at);
        for term in &moves[at].terms {
            let sleepers = &mut self.asleep[term.slot.index()];
            while let Some(Reverse((least, sleeper))) = sleepers.peek()
                && *least <= balances[term.slot.index()]
            {
                self.awake.insert(*sleeper);
                sleepers.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use multiagent_kernel::{RateId, SlotId};

    use super::*;

    const SLOTS: usize = 4;
    const MOVES: usize = 8;

    fn random_move(rng: &mut Rng) -> Move {
        let term = |slot| {
            let delta = rng.i32(-3..=3);
            let least = (-delta).max(0) + rng.i32(0..2);
            let most = rng.bool().then(|| (least + rng.i32(0..12)).into());
            let term =
                Term { slot: SlotId::new(slot), least: least.into(), most, delta: delta.into() };
            rng.bool().then_some(term)
        };
        let terms = (0..SLOTS).filter_map(term).collect();
        Move { rate: RateId::new(0), accounts: Vec::new(), terms, share: None, chosen: Vec::new() }
    }

    #[test]
    fn it_finds_the_move_that_trying_them_all_does() {
        for seed in 0..300 {
            let rng = &mut Rng::with_seed(seed);
            let moves: Vec<_> = (0..MOVES).map(|_| random_move(rng)).collect();
            let mut balances: Vec<Integer> = (0..SLOTS).map(|_| rng.u8(0..9).into()).collect();
            let mut left: Vec<Integer> = (0..MOVES).map(|_| rng.u8(0..6).into()).collect();
            let mut agenda = Agenda::new(0..MOVES, SLOTS);
            for _ in 0..40 {
                let can_fire = |&at: &usize| {
                    let fired = times(&moves[at].terms, |slot| &balances[slot.index()], &left[at]);
                    !fired.is_zero() && fired == left[at]
                };
                let from = rng.usize(0..MOVES);
                let found = agenda.first(from, &moves, &balances, |at| left[at].clone());
                assert_eq!(found.map(|(at, _)| at), (from..MOVES).find(can_fire), "seed {seed}");

                let at = rng.usize(0..MOVES);
                left[at] = (&left[at] - rng.u8(0..2)).max(Integer::ZERO);
                for term in &moves[at].terms {
                    balances[term.slot.index()] = rng.u8(0..14).into();
                }
                agenda.touch(at, &moves, &balances);
            }
        }
    }
}
