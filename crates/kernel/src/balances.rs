//! The balances of every slot, as a tree that forks share until one of them writes.
//!
//! A fork copies one pointer, and a write copies one short path, however large the economy is.

use alloc::{sync::Arc, vec::Vec};

use crate::{Quantity, SlotId};

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;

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
}

impl Balances {
    pub(crate) fn new(balances: &[Quantity]) -> Self {
        let mut level: Vec<_> = balances.chunks(WIDTH).map(|run| Node::Leaf(run.into())).collect();
        let mut shift = 0;
        while level.len() > 1 {
            level = level.chunks(WIDTH).map(|run| Node::Branch(run.into())).collect();
            shift += BITS;
        }
        Self { root: level.pop().unwrap_or_else(|| Node::Leaf([].into())), shift }
    }

    pub(crate) fn get(&self, slot: SlotId) -> &Quantity {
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
