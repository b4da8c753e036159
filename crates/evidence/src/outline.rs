//! Outlines: the states of a model as a few gauges read them.
//!
//! A gauge reads a weighted sum of slots: exactly up to its top, and as "at least so much" above
//! that. A move fires wherever the readings do not rule it out, which can only let more happen. So
//! an outline covers every state that can be reached, and is often finite where those are not.

use std::{collections::BTreeMap, rc::Rc};

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, Phase, SlotId, Stop, Term};
use rustc_hash::FxHashMap;

use crate::{Range, Rejection, rejection::Flaw};

/// A generous guess at the bytes that one stored reading takes, besides its digits.
const READING_BYTES: u64 = 256;

/// What is read of a state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gauge {
    /// The weight of each slot in the sum. All are positive.
    pub weights: BTreeMap<SlotId, Integer>,
    /// The highest sum that is read exactly.
    pub top: Integer,
    /// Above the top, the remainder by this positive number is still known.
    pub stride: Integer,
    /// A reading is rounded outwards to about a multiple of this positive number.
    pub width: Integer,
}

impl Gauge {
    /// One that is exact up to a top, and knows nothing more above it.
    pub fn new(weights: BTreeMap<SlotId, Integer>, top: Integer) -> Self {
        Self { weights, top, stride: Integer::ONE, width: Integer::ONE }
    }

    /// A reading is a range, of which only the floor and each stride above it are meant.
    fn after(&self, reading: &Range, term: &Term) -> Option<Range> {
        let Self { top, stride, width, .. } = self;
        let Range { mut floor, ceiling } = reading.admitted_by(term)?;
        floor += stride - 1u8 - (&floor - &reading.floor + stride - 1u8) % stride;
        if ceiling.as_ref().is_some_and(|ceiling| *ceiling < floor) {
            return None;
        }
        let ceiling = ceiling.map(|ceiling| &ceiling - (&ceiling - &floor) % stride + &term.delta);
        floor += &term.delta;
        floor -= &floor % width / stride * stride;
        let ceiling = ceiling.map(|ceiling| (ceiling + width - 1u8) / width * width);
        if floor > *top {
            floor = top + 1u8 + (floor - top - 1u8) % stride;
        }
        Some(Range { floor, ceiling: ceiling.filter(|ceiling| ceiling <= top) })
    }
}

/// The reading of each gauge that is not as it opened.
type State = BTreeMap<usize, Range>;

/// A firing: its draw, the state that it fires in, and the state that each outcome leads to.
pub(crate) struct Edge<'a> {
    pub(crate) id: MoveId,
    pub(crate) from: usize,
    pub(crate) to: &'a [usize],
}

/// A net as some gauges read it.
pub struct Outline<'a> {
    net: &'a Net,
    gauges: &'a [Gauge],
    opening: Vec<Range>,
    /// For each slot, the gauges that it is in.
    readers: BTreeMap<SlotId, Vec<usize>>,
    /// For each gauge of several slots, the gauges that read one of those as it is, with its weight.
    parts: Vec<(usize, Vec<(usize, &'a Integer)>)>,
}

impl<'a> Outline<'a> {
    /// Checks that the gauges are well formed.
    pub fn new(net: &'a Net, gauges: &'a [Gauge]) -> Result<Self, Flaw> {
        let mut opening = Vec::new();
        let mut readers = BTreeMap::<_, Vec<_>>::new();
        for (at, Gauge { weights, stride, width, .. }) in gauges.iter().enumerate() {
            if weights.values().chain([stride, width]).any(|number| *number <= Integer::ZERO) {
                return Err(Flaw::Gauge);
            }
            let mut sum = Integer::ZERO;
            for (&slot, weight) in weights {
                sum += weight * &net.opening[slot.index()];
                readers.entry(slot).or_default().push(at);
            }
            opening.push(Range { floor: sum.clone(), ceiling: Some(sum) });
        }
        let is_plain = |at: &&usize| gauges[**at].weights.values().eq([&Integer::ONE]);
        let part = |(slot, weight)| Some((*readers[slot].iter().find(is_plain)?, weight));
        let sums = gauges.iter().enumerate().filter(|(_, gauge)| gauge.weights.len() > 1);
        let parts =
            sums.map(|(at, sum)| (at, sum.weights.iter().filter_map(part).collect())).collect();
        Ok(Self { net, gauges, opening, readers, parts })
    }

    /// Whether a slot is in some gauge.
    pub(crate) fn reads(&self, slot: SlotId) -> bool {
        self.readers.contains_key(&slot)
    }

    /// How many states there are, up to a most, and the highest balance of a target in any of them.
    /// The first gauge that has the target must never read past its top. If no move minds too much
    /// there, a state is left out where an earlier one differs only in reading more.
    pub fn highest(
        &self,
        moves: &[MoveId],
        target: SlotId,
        most: u64,
        budget: &Budget,
    ) -> Result<(u64, Integer), Rejection> {
        let gauge = self.readers.get(&target).ok_or(Flaw::NoCeiling(target))?[0];
        let stirs = |step: &Move| self.terms(step).values().any(|term| !term.delta.is_zero());
        // A bound holds for any luck, so each outcome counts as a move of its own.
        let draws = moves.iter().map(|&id| (id, std::slice::from_ref(&self.net[id])));
        let draws = draws.filter(|(_, draw)| stirs(&draw[0]));
        let minds = |id: &MoveId| {
            self.terms(&self.net[*id]).get(&gauge).is_some_and(|term| term.most.is_some())
        };
        let is_a_part = self.parts.iter().flat_map(|(_, parts)| parts).any(|part| part.0 == gauge);
        let more_is_better =
            self.gauges[gauge].width.is_one() && !is_a_part && !moves.iter().any(minds);

        let mut highest = self.opening[gauge].floor.clone();
        let mut records = FxHashMap::from_iter([(State::new(), highest.clone())]);
        let keeps = |state: &State| {
            let sum = self.reading(state, gauge).ceiling.as_ref().ok_or(Flaw::NoCeiling(target))?;
            highest = sum.max(&highest).clone();
            if more_is_better {
                let mut rest = state.clone();
                rest.remove(&gauge);
                if records.get(&rest).is_some_and(|record| record >= sum) {
                    return Ok(false);
                }
                records.insert(rest, sum.clone());
            }
            Ok(true)
        };
        let states = self.walk(draws, most, budget, keeps, |_| Ok(()))?;
        Ok((states as u64, highest / &self.gauges[gauge].weights[&target]))
    }

    /// Counts the states, up to a most, and numbers them as they are met, breadth first. It asks of
    /// each new one whether to keep it, and shows every edge.
    pub(crate) fn walk(
        &self,
        draws: impl Iterator<Item = (MoveId, &'a [Move])>,
        most: u64,
        budget: &Budget,
        mut keeps: impl FnMut(&State) -> Result<bool, Flaw>,
        mut cross: impl FnMut(Edge) -> Result<(), Stop>,
    ) -> Result<usize, Rejection> {
        let outcomes = |draw: &[Move]| Vec::from_iter(draw.iter().map(|step| self.terms(step)));
        let draws: Vec<_> = draws.map(|(id, draw)| (id, outcomes(draw))).collect();
        let mut states = vec![Rc::new(State::new())];
        let mut numbers = FxHashMap::from_iter([(states[0].clone(), 0)]);
        let mut memory = 0;
        for from in 0.. {
            let Some(state) = states.get(from).cloned() else { break };
            budget.check(Phase::Verifying, states.len() as u64)?;
            for (id, outcomes) in &draws {
                let nexts = outcomes.iter().map(|terms| self.after(&state, terms));
                let Some(nexts) = nexts.collect::<Option<Vec<_>>>() else { continue };
                let mut to = Vec::new();
                for next in nexts.into_iter().map(Rc::new) {
                    if let Some(&number) = numbers.get(&next) {
                        to.push(number);
                    } else if keeps(&next)? {
                        to.push(states.len());
                        memory += 4 * READING_BYTES + next.values().map(bytes).sum::<u64>();
                        numbers.insert(next.clone(), states.len());
                        states.push(next);
                    }
                }
                if states.len() as u64 > most {
                    return Err(Flaw::StateCount.into());
                } else if states.len() as u64 > budget.states {
                    return Err(Stop::States.into());
                } else if memory > budget.memory {
                    return Err(Stop::Memory.into());
                }
                cross(Edge { id: *id, from, to: &to })?;
            }
        }
        Ok(states.len())
    }

    /// What a move asks of each gauge, and does to it. Only the sum of one slot has a most.
    fn terms(&self, step: &Move) -> BTreeMap<usize, Term> {
        let mut sums = BTreeMap::new();
        for Term { slot, least, most, delta } in &step.terms {
            for &at in self.readers.get(slot).into_iter().flatten() {
                let weights = &self.gauges[at].weights;
                let weight = &weights[slot];
                let most = most.as_ref().filter(|_| weights.len() == 1).map(|most| most * weight);
                let idle = Term { slot: *slot, least: Integer::ZERO, most, delta: Integer::ZERO };
                let sum = sums.entry(at).or_insert(idle);
                sum.least += least * weight;
                sum.delta += delta * weight;
            }
        }
        sums
    }

    fn after(&self, state: &State, terms: &BTreeMap<usize, Term>) -> Option<State> {
        let mut readings = Vec::new();
        for (&at, term) in terms {
            readings.push((at, self.gauges[at].after(self.reading(state, at), term)?));
        }
        let mut next = state.clone();
        next.extend(readings);
        next.retain(|&at, reading| *reading != self.opening[at]);
        self.is_possible(&next).then_some(next)
    }

    /// No sum is less than its parts.
    fn is_possible(&self, state: &State) -> bool {
        self.parts.iter().all(|(at, parts)| {
            let least =
                parts.iter().map(|&(part, weight)| weight * &self.reading(state, part).floor);
            let ceiling = self.reading(state, *at).ceiling.as_ref();
            ceiling.is_none_or(|ceiling| least.sum::<Integer>() <= *ceiling)
        })
    }

    fn reading<'s>(&'s self, state: &'s State, at: usize) -> &'s Range {
        state.get(&at).unwrap_or(&self.opening[at])
    }
}

fn bytes(Range { floor, ceiling }: &Range) -> u64 {
    let digits = |number: &Integer| size_of_val(number.as_sign_words().1) as u64;
    READING_BYTES + digits(floor) + ceiling.as_ref().map_or(0, digits)
}
