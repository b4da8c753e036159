//! Which slots a state has to hold.
//!
//! A slot that no move, goal or estimate reads cannot change what happens next, so it is left out.
//! So is a clock that nothing else reads: it only limits the length of a path.

use multiagent_kernel::{Budget, Integer, MoveId, Net, SlotId, Stop};

use crate::{Estimate, Problem, engine::Meter};

pub(super) struct Encoding {
    /// The slots that are no part of a state, in order.
    pub(super) ignored: Vec<SlotId>,
    /// The most firings in a path, where the clock is among those.
    pub(super) turns: Option<u64>,
}

impl Encoding {
    pub(super) fn new(
        net: &Net,
        problem: &Problem,
        estimates: &[Estimate],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut is_read = vec![false; net.opening.len()];
        let named = problem.goal.iter().chain(estimates.iter().flat_map(|it| &it.within));
        for interval in named {
            is_read[interval.slot.index()] |=
                interval.least > Integer::ZERO || interval.most.is_some();
        }
        let mut ticks = 0;
        for term in net.moves.iter().flat_map(|it| &it.terms) {
            meter.tick(1)?;
            let is_tick =
                || term.least.is_one() && term.most.is_none() && term.delta == Integer::NEG_ONE;
            if Some(term.slot) == net.clock && is_tick() {
                ticks += 1;
            } else {
                let is_clock = Some(term.slot) == net.clock;
                is_read[term.slot.index()] |=
                    is_clock || !term.least.is_zero() || term.most.is_some();
            }
        }
        let mut turns = None;
        if let Some(clock) = net.clock {
            let is_cost = problem.costs.iter().flatten().any(|(slot, _)| *slot == clock);
            is_read[clock.index()] |= is_cost || ticks < net.moves.len();
            if !is_read[clock.index()] {
                turns = Some(u64::try_from(&net.opening[clock.index()]).unwrap_or(u64::MAX));
            }
        }
        Ok(Self { ignored: net.slot_ids().filter(|slot| !is_read[slot.index()]).collect(), turns })
    }

    /// Whether a path keeps the slots that are left out within the limit on digits.
    pub(super) fn fits(&self, net: &Net, path: &[MoveId], budget: &Budget) -> bool {
        let largest = Integer::from(budget.largest.clone());
        let mut balances = rustc_hash::FxHashMap::default();
        let terms = path.iter().flat_map(|&id| &net[id].terms);
        let mut rising = terms.filter(|term| term.delta > Integer::ZERO);
        rising.all(|term| {
            self.ignored.binary_search(&term.slot).is_err() || {
                let opening = || net.opening[term.slot.index()].clone();
                let balance = balances.entry(term.slot).or_insert_with(opening);
                *balance += &term.delta;
                *balance <= largest
            }
        })
    }
}
