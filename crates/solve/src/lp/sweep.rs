//! The relaxation method: wherever a column gains, its outputs get cheaper or its inputs dearer,
//! until none does.
//!
//! It works only where something is wrong, so a start that is nearly right costs almost nothing.
//! Where there is a ray it never ends, and the ray's columns are among those that it comes back to most.

use std::collections::VecDeque;

use multiagent_kernel::{Budget, Phase, Stop};

use super::{
    Effort,
    costs::Costs,
    sketch::{Core, DOUBT},
};

/// A price takes no part in a step where it would do less than this share of what another does.
const SLIGHT: f64 = 0.01;

/// How a step is made.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    /// How readily an input gets dearer, beside an output getting cheaper.
    raising: f64,
    /// How far past break-even it goes, as a share of the profit.
    overshoot: f64,
}

impl Manner {
    /// Prices that only fall come to rest soonest, if they start near the answer and above it.
    pub(super) const FALLING: Self = Self { raising: 1e-8, overshoot: 0.0 };
    /// From any start, steps both ways that go past break-even land in whatever room there is.
    pub(super) const BOTH_WAYS: Self = Self { raising: 1.0, overshoot: 0.7 };
}

/// Moves some prices until no column gains. Where the effort runs out first, this gives the columns
/// that have gained, those that did most often first.
pub(super) fn settle(
    costs: &Costs,
    prices: &mut [f64],
    manner: Manner,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Result<(), Vec<usize>>, Stop> {
    let core @ Core { sketch, .. } = costs.core;
    let mut queue = VecDeque::from(core.columns.clone());
    // Columns that are not in the core count as queued for good.
    let (mut is_queued, mut hits) = (vec![true; core.has.len()], vec![0u32; core.has.len()]);
    let mut weights = Vec::new();
    for looked in 0u64.. {
        let Some(column) = queue.pop_front() else {
            return Ok(Ok(()));
        };
        if looked.is_multiple_of(4096) {
            budget.check(Phase::Prices, 0)?;
        }
        is_queued[column] = false;
        let (profit, size) = sketch.profit(column, prices);
        if !effort.spend(1) {
            break;
        } else if profit <= DOUBT * size {
            continue;
        }
        hits[column] += 1;

        // A price moves more where it has more room, and where fewer columns depend on it.
        let weight = |&(row, each): &(u32, f64)| {
            let (row, price) = (row as usize, prices[row as usize]);
            let (room, readiness) = match each > 0.0 {
                true => ((costs.limit(row) - price).min(size / each), manner.raising),
                false => (price - costs.least[row], 1.0),
            };
            if room > 0.0 { readiness * room * room * each.abs() / sketch.degree(row) } else { 0.0 }
        };
        let uses = sketch.uses(column);
        weights.clear();
        weights.extend(uses.iter().map(weight));
        // A price that would hardly move stays, so that the columns which depend on it may rest.
        let parts = || uses.iter().map(|entry| entry.1.abs());
        let greatest =
            parts().zip(&weights).map(|(each, weight)| each * weight).fold(0.0, f64::max);
        let mut all = 0.0;
        for (each, weight) in parts().zip(&mut weights) {
            *weight = if each * *weight < SLIGHT * greatest { 0.0 } else { *weight };
            all += each * *weight;
        }
        if !f64::is_normal(all) {
            hits[column] = u32::MAX;
            break;
        }
        let step = (1.0 + manner.overshoot) * profit / all;
        let mut wake = |other: usize| {
            if !std::mem::replace(&mut is_queued[other], true) {
                queue.push_back(other);
            }
        };
        for (&(row, each), weight) in uses.iter().zip(&weights) {
            let (row, price) = (row as usize, prices[row as usize]);
            prices[row] = match each > 0.0 {
                true => (price + step * weight).min(costs.limit(row)).max(price),
                // A price above zero also shows that its row cannot grow, so it is given up slowly.
                false => (price - step * weight).max(costs.least[row]).max(price / 16.0).min(price),
            };
            if prices[row] != price {
                effort.spend(sketch.degree(row) as usize / 16);
            }
            if prices[row] > price {
                sketch.makers(row).for_each(&mut wake);
            } else if prices[row] < price {
                sketch.users(row).for_each(&mut wake);
            }
        }
        wake(column);
    }
    let mut strained: Vec<_> = (0..hits.len()).filter(|&column| hits[column] > 0).collect();
    strained.sort_by_key(|&column| std::cmp::Reverse(hits[column]));
    Ok(Err(strained))
}
