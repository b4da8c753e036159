//! Ceilings: how much each slot can ever hold, and so which moves can never fire.
//!
//! The claim is a range for some slots, and some weighted sums that never rise. It is checked by
//! induction, all at once: it holds at the start, and from any state where it holds, every move
//! that could fire keeps it.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, Phase, SlotId, Stop, Term, limits};

use crate::{Rejection, rejection::Flaw};

/// The balances from a floor to a ceiling, both included.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Range {
    /// The least.
    pub floor: Integer,
    /// The most, if there is one.
    pub ceiling: Option<Integer>,
}

impl Range {
    /// Whether a balance is in the range.
    pub fn contains(&self, balance: &Integer) -> bool {
        *balance >= self.floor && self.ceiling.as_ref().is_none_or(|most| balance <= most)
    }

    /// The part of the range in which a term lets its move fire, unless there is none.
    pub fn admitted_by(&self, term: &Term) -> Option<Self> {
        let floor = (&self.floor).max(&term.least).clone();
        let part = Self { floor, ceiling: self.ceiling.iter().chain(&term.most).min().cloned() };
        part.contains(&part.floor).then_some(part)
    }

    /// The balance at which a weight counts for least, unless it falls without end.
    pub(crate) fn cheapest(&self, weight: &Integer) -> Option<&Integer> {
        if *weight < Integer::ZERO { self.ceiling.as_ref() } else { Some(&self.floor) }
    }
}

/// A claim about every reachable state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ceilings {
    /// Ranges that no move leaves. Any other slot is between zero and its cap.
    pub ranges: BTreeMap<SlotId, Range>,
    /// Weighted sums that no move raises. A weight may be negative on a slot that has a ceiling
    /// from its range or from an earlier weighting.
    pub weightings: Vec<BTreeMap<SlotId, Integer>>,
}

/// What a true claim of [`Ceilings`] shows.
#[derive(Clone, Debug)]
pub struct Reach {
    /// For each slot, a range that it never leaves.
    pub ranges: Vec<Range>,
    /// The moves that were not shown to be dead.
    pub live: Vec<MoveId>,
}

impl Ceilings {
    /// Checks the claim for a net in which only some of the moves may fire.
    pub fn check(&self, net: &Net, moves: &[MoveId], budget: &Budget) -> Result<Reach, Rejection> {
        let mut ranges: Vec<_> = net
            .caps
            .iter()
            .map(|cap| Range { floor: Integer::ZERO, ceiling: cap.clone() })
            .collect();
        let weighed =
            self.weightings.iter().filter(|_| !net.loose.is_empty()).flat_map(BTreeMap::keys);
        if self.ranges.keys().chain(weighed).any(|slot| net.is_loose(*slot)) {
            return Err(Flaw::Loose.into());
        }
        for (slot, range) in &self.ranges {
            if range.floor < Integer::ZERO || !range.contains(&net.opening[slot.index()]) {
                return Err(Flaw::OpensOutside(*slot).into());
            }
            ranges[slot.index()] = range.clone();
        }
        let mut weights = vec![Vec::new(); ranges.len()];
        let mut memory = 0;
        for (index, weighting) in self.weightings.iter().enumerate() {
            budget.check(Phase::Verifying, 0)?;
            let slack = slack(net, &ranges, weighting)?;
            // A weighting can multiply the ceilings of the one before, so a short claim can imply
            // numbers of any length. The slack and each ceiling from it are kept.
            let bytes = size_of_val(slack.as_sign_words().1);
            memory += bytes as u64 * (weighting.len() as u64 + 1);
            if bytes > limits::EVIDENCE_DIGITS {
                return Err(Stop::Digits.into());
            } else if memory > budget.memory {
                return Err(Stop::Memory.into());
            }
            for (slot, weight) in weighting {
                weights[slot.index()].push((index, weight));
                if *weight > Integer::ZERO {
                    let Range { floor, ceiling } = &mut ranges[slot.index()];
                    *ceiling = ceiling.take().into_iter().chain([&*floor + &slack / weight]).min();
                }
            }
        }
        let slacks = self.weightings.iter().map(|weighting| slack(net, &ranges, weighting));
        let slacks = slacks.collect::<Result<_, _>>()?;
        let induction = Induction { net, claim: self, ranges: &ranges, weights, slacks };

        let mut live = Vec::new();
        for &id in moves {
            // One move can take as long as the claim is.
            budget.check(Phase::Verifying, 0)?;
            if induction.may_fire(&net[id])? {
                live.push(id);
            }
        }
        Ok(Reach { ranges, live })
    }
}

/// How far a sum opens above the least that the ranges allow it to be.
fn slack(net: &Net, ranges: &[Range], sum: &BTreeMap<SlotId, Integer>) -> Result<Integer, Flaw> {
    let terms = sum.iter().map(|(slot, weight)| {
        let cheapest = ranges[slot.index()].cheapest(weight).ok_or(Flaw::NoCeiling(*slot))?;
        Ok(weight * (&net.opening[slot.index()] - cheapest))
    });
    terms.sum()
}

struct Induction<'a> {
    net: &'a Net,
    claim: &'a Ceilings,
    /// All that the claim implies for each slot alone.
    ranges: &'a [Range],
    /// For each slot, the weightings that it is in.
    weights: Vec<Vec<(usize, &'a Integer)>>,
    slacks: Vec<Integer>,
}

impl Induction<'_> {
    /// Whether a move can fire while the claim holds. It is a flaw if it can, and breaks the claim.
    fn may_fire(&self, step: &Move) -> Result<bool, Flaw> {
        // For each weighting: how much of its slack the move needs, and what the move adds to it.
        let mut sums = BTreeMap::<usize, (Integer, Integer)>::new();
        let mut escapes = None;
        for term in step.terms.iter().filter(|term| !self.net.is_loose(term.slot)) {
            let range = &self.ranges[term.slot.index()];
            let Some(before) = range.admitted_by(term) else { return Ok(false) };
            for &(index, weight) in &self.weights[term.slot.index()] {
                let (needed, added) = sums.entry(index).or_default();
                let ends = before.cheapest(weight).zip(range.cheapest(weight));
                let (here, anywhere) = ends.ok_or(Flaw::NoCeiling(term.slot))?;
                *needed += weight * (here - anywhere);
                *added += weight * &term.delta;
            }
            if let Some(claimed) = self.claim.ranges.get(&term.slot) {
                let stays = |balance: &Integer| claimed.contains(&(balance + &term.delta));
                if !stays(&before.floor) || !before.ceiling.as_ref().is_none_or(stays) {
                    escapes = Some(term.slot);
                }
            }
        }
        if sums.iter().any(|(&index, (needed, _))| *needed > self.slacks[index]) {
            return Ok(false);
        }
        if let Some(slot) = escapes {
            return Err(Flaw::LeavesRange(step.rate, slot));
        }
        if sums.values().any(|(_, added)| *added > Integer::ZERO) {
            return Err(Flaw::RaisesWeighting(step.rate));
        }
        Ok(true)
    }
}
