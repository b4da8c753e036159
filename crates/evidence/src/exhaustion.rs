//! The verifier's own enumeration of states. It is plain on purpose, and shares nothing with the
//! packed engine whose counts it checks.

use std::{collections::BTreeSet, rc::Rc};

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, SlotId, Stop, Term};
use rustc_hash::FxHashSet;

use crate::{Rejection, rejection::Flaw};

/// A generous guess at what a stored state takes beyond its own bytes.
const OVERHEAD: u64 = 96;

/// The states of a net in which only some moves fire, and some slots are left out.
///
/// Leaving a slot out drops every condition on it, which can only let more happen.
pub(crate) struct Graph<'a> {
    net: &'a Net,
    moves: Vec<Vec<&'a Term>>,
    changing: Vec<SlotId>,
    counts_turns: bool,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(net: &'a Net, moves: &[MoveId], ignored: &BTreeSet<SlotId>) -> Self {
        let kept = |id: &MoveId| net[*id].terms.iter().filter(|t| !ignored.contains(&t.slot));
        let moves: Vec<Vec<_>> = moves.iter().map(|id| kept(id).collect()).collect();
        let changed = moves.iter().flatten().filter(|term| !term.delta.is_zero());
        let changing: BTreeSet<_> = changed.map(|term| term.slot).collect();
        Self { net, moves, changing: changing.into_iter().collect(), counts_turns: true }
    }

    /// Makes a state its balances alone, even within a depth.
    pub(crate) fn without_turns(self) -> Self {
        Self { counts_turns: false, ..self }
    }

    /// Shows every state to `see`, and checks that there are exactly `stated` of them.
    ///
    /// With a depth, no state is further than that, and the turn is part of a state.
    pub(crate) fn enumerate(
        &self,
        depth: Option<u64>,
        stated: u64,
        budget: &Budget,
        mut see: impl FnMut(&[Integer]),
    ) -> Result<(), Rejection> {
        if stated > budget.states {
            return Err(Stop::States.into());
        }
        let largest = Integer::from(budget.largest.clone());
        let (mut balances, mut bytes) = (self.net.opening.clone(), Vec::new());
        see(&balances);
        self.encode(&balances, &mut bytes);
        let mut layer: Vec<Rc<[u8]>> = vec![bytes.as_slice().into()];
        let mut seen: FxHashSet<_> = layer.iter().cloned().collect();
        let (mut count, mut memory, mut turn, mut work) = (1, 0, 0, 0u64);
        while !layer.is_empty() && depth != Some(turn) {
            turn += 1;
            if depth.is_some() && self.counts_turns {
                seen = FxHashSet::default();
                memory = layer.iter().map(|state| state.len() as u64 + OVERHEAD).sum();
            }
            for state in std::mem::take(&mut layer) {
                self.decode(&state, &mut balances);
                for terms in &self.moves {
                    work += 1;
                    if work % 1024 == 0 {
                        budget.check(Phase::Verifying, count)?;
                    }
                    if !terms.iter().all(|term| term.admits(&balances[term.slot.index()])) {
                        continue;
                    }
                    terms.iter().for_each(|term| balances[term.slot.index()] += &term.delta);
                    self.encode(&balances, &mut bytes);
                    if !seen.contains(bytes.as_slice()) {
                        (count, memory) = (count + 1, memory + bytes.len() as u64 + OVERHEAD);
                        let grown = |term: &&Term| {
                            term.delta > Integer::ZERO && balances[term.slot.index()] > largest
                        };
                        if count > stated {
                            return Err(Flaw::StateCount.into());
                        } else if memory > budget.memory {
                            return Err(Stop::Memory.into());
                        } else if terms.iter().any(grown) {
                            return Err(Stop::Digits.into());
                        }
                        see(&balances);
                        let next: Rc<[u8]> = bytes.as_slice().into();
                        seen.insert(next.clone());
                        layer.push(next);
                    }
                    terms.iter().for_each(|term| balances[term.slot.index()] -= &term.delta);
                }
            }
        }
        if count == stated { Ok(()) } else { Err(Flaw::StateCount.into()) }
    }

    /// Seven bits to a byte, lowest first, with the top bit set on all but the last of a number.
    fn encode(&self, balances: &[Integer], bytes: &mut Vec<u8>) {
        bytes.clear();
        for slot in &self.changing {
            let mut rest = balances[slot.index()].clone();
            loop {
                if let Ok(last @ 0..0x80) = u8::try_from(&rest) {
                    break bytes.push(last);
                }
                bytes.push(0x80 | (&rest & 0x7f_u8));
                rest >>= 7;
            }
        }
    }

    fn decode(&self, bytes: &[u8], balances: &mut [Integer]) {
        for (slot, number) in self.changing.iter().zip(bytes.split_inclusive(|byte| *byte < 0x80)) {
            let digits = number.iter().rev().map(|byte| byte & 0x7f);
            balances[slot.index()] = digits.fold(Integer::ZERO, |high, low| (high << 7) + low);
        }
    }
}
