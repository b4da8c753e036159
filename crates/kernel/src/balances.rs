//! The balances of every slot, as a tree that forks share until one of them writes.
//!
//! A write to a shared tree has to copy a path, which takes longer than the rest of an exchange. So
//! a fork keeps its first few writes beside the tree, and one that is soon dropped copies no path.

use alloc::{sync::Arc, vec::Vec};

use crate::{Quantity, SlotId};

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;
/// The most slots whose balances are kept beside the tree. Every read looks through them.
const MOST_PENDING: usize = 16;

#[derive(Clone, Debug)]
enum Node {
    Branch(Arc<[Node]>),
    Leaf(Arc<[Quantity]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Balances {
    root: Node,
    /// How far to shift a slot's index to find its child of the root.
    shift: u32,
    /// Balances that are newer than the tree's, at most one for each slot.
    pending: Vec<(SlotId, Quantity)>,
}

impl Balances {
    pub(crate) fn new(balances: &[Quantity]) -> Self {
        let mut level: Vec<_> = balances.chunks(WIDTH).map(|run| Node::Leaf(run.into())).collect();
        let mut shift = 0;
        while level.len() > 1 {
            level = level.chunks(WIDTH).map(|run| Node::Branch(run.into())).collect();
            shift += BITS;
        }
        let root = level.pop().unwrap_or_else(|| Node::Leaf([].into()));
        Self { root, shift, pending: Vec::new() }
    }

    pub(crate) fn get(&self, slot: SlotId) -> &Quantity {
        if let Some((_, balance)) = self.pending.iter().find(|(it, _)| *it == slot) {
            return balance;
        }
        let (mut node, mut shift) = (&self.root, self.shift);
        loop {
            let at = (slot.index() >> shift) % WIDTH;
            match node {
                Node::Leaf(balances) => return &balances[at],
                Node::Branch(children) => (node, shift) = (&children[at], shift - BITS),
            }
        }
    }

    pub(crate) fn set(&mut self, slot: SlotId, balance: Quantity) {
        let is_shared = matches!(&self.root, Node::Branch(root) if Arc::strong_count(root) > 1);
        if is_shared {
            if let Some((_, pending)) = self.pending.iter_mut().find(|(it, _)| *it == slot) {
                return *pending = balance;
            }
            if self.pending.len() < MOST_PENDING {
                return self.pending.push((slot, balance));
            }
        }
        while let Some((slot, balance)) = self.pending.pop() {
            self.write(slot, balance);
        }
        self.write(slot, balance);
    }

    fn write(&mut self, slot: SlotId, balance: Quantity) {
        let (mut node, mut shift) = (&mut self.root, self.shift);
        loop {
            let at = (slot.index() >> shift) % WIDTH;
            match node {
                Node::Leaf(balances) => return Arc::make_mut(balances)[at] = balance,
                Node::Branch(children) => {
                    (node, shift) = (&mut Arc::make_mut(children)[at], shift - BITS);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;

    /// Forks come and go, so a tree is shared and then not, with any number of writes pending.
    #[test]
    fn forks_read_like_whole_copies() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [1, WIDTH, WIDTH + 1, 40, 300] {
            let opening: Vec<_> = (0..size).map(Quantity::from).collect();
            let mut forks = vec![(Balances::new(&opening), opening)];
            for _ in 0..1_000 {
                let at = rng.usize(..forks.len());
                match rng.u8(..4) {
                    0 if forks.len() < 4 => forks.push(forks[at].clone()),
                    1 if forks.len() > 1 => drop(forks.swap_remove(at)),
                    _ => (0..rng.usize(..MOST_PENDING)).for_each(|_| {
                        let (slot, balance) = (rng.usize(..size), Quantity::from(rng.u64(..)));
                        forks[at].0.set(SlotId::new(slot), balance.clone());
                        forks[at].1[slot] = balance;
                    }),
                }
                for (fork, copy) in &forks {
                    assert!((0..size).map(|slot| fork.get(SlotId::new(slot))).eq(copy));
                }
            }
        }
    }
}
