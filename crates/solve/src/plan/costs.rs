//! What each move costs, in a form that never falls along a path.
//!
//! A sum that some move lowers is split in two. Its slots that only rise are charged move by move.
//! Those that can fall are charged once, at the goal, for what they hold above the least that the
//! goal allows. That differs from the true cost by the same amount for every path.

use multiagent_kernel::{Integer, MoveId, Net, SlotId, Stop};
use rustc_hash::FxHashMap;

use super::regions::Regions;
use crate::{
    Problem,
    engine::{Lists, Meter, Space, StateId},
};

/// What a move adds to each sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Price {
    /// The whole of it, which may be negative.
    pub(crate) whole: Vec<Integer>,
    /// What is charged for the move itself, which is not.
    pub(crate) charged: Vec<Integer>,
}

/// A slot that is charged at the goal.
pub(super) struct Level {
    pub(super) slot: SlotId,
    pub(super) weight: Integer,
    /// The least that it holds at a goal.
    pub(super) least: Integer,
}

pub(super) struct Costs {
    /// The distinct prices of the live moves.
    pub(super) prices: Vec<Price>,
    /// The position of each live move's price.
    classes: Vec<u32>,
    /// For each sum, the slots that are charged at the goal. There is at least one sum.
    pub(super) levels: Vec<Vec<Level>>,
}

impl Costs {
    /// One for each firing.
    pub(super) fn firings(net: &Net) -> Self {
        let price = Price { whole: vec![Integer::ONE], charged: vec![Integer::ONE] };
        Self { prices: vec![price], classes: vec![0; net.moves.len()], levels: vec![Vec::new()] }
    }

    pub(super) fn new(
        net: &Net,
        problem: &Problem,
        live: &[MoveId],
        regions: &Regions,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let sums = problem.costs.len();
        if sums == 0 {
            return Ok(Self::firings(net));
        }
        let weights = problem.costs.iter().enumerate().flat_map(|(sum, weights)| {
            weights.iter().map(move |(slot, weight)| (slot.index(), (sum, weight)))
        });
        let weights = Lists::grouped(net.opening.len(), &weights.collect::<Vec<_>>());

        let mut is_lowered = vec![false; net.opening.len()];
        for term in live.iter().flat_map(|&id| &net[id].terms) {
            meter.tick(1)?;
            is_lowered[term.slot.index()] |= term.delta < Integer::ZERO;
        }

        let zero = vec![Integer::ZERO; sums];
        let mut price = Price { whole: zero.clone(), charged: zero };
        let (mut prices, mut known) = (Vec::new(), FxHashMap::default());
        let mut classes = vec![0; net.moves.len()];
        for &id in live {
            meter.tick(4 * (sums + net[id].terms.len()))?;
            price.whole.fill(Integer::ZERO);
            price.charged.fill(Integer::ZERO);
            for term in &net[id].terms {
                for &(sum, weight) in weights.get(term.slot.index()) {
                    let added =
                        if weight.is_one() { term.delta.clone() } else { weight * &term.delta };
                    if !is_lowered[term.slot.index()] {
                        price.charged[sum] += &added;
                    }
                    price.whole[sum] += added;
                }
            }
            classes[id.index()] = known.get(&price).copied().unwrap_or_else(|| {
                let class = prices.len() as u32;
                known.insert(price.clone(), class);
                prices.push(price.clone());
                class
            });
        }

        let mut levels = Vec::new();
        for (sum, weights) in problem.costs.iter().enumerate() {
            let falls = prices.iter().any(|price| price.whole[sum] < Integer::ZERO);
            if !falls {
                prices.iter_mut().for_each(|price| price.charged[sum] = price.whole[sum].clone());
            }
            let falling = weights.iter().filter(|(slot, _)| falls && is_lowered[slot.index()]);
            let level = |(slot, weight): &(SlotId, Integer)| Level {
                slot: *slot,
                weight: weight.clone(),
                least: regions.at_goal(*slot).least,
            };
            levels.push(falling.map(level).collect());
        }
        Ok(Self { prices, classes, levels })
    }

    pub(super) fn sums(&self) -> usize {
        self.levels.len()
    }

    /// The position of a live move's price.
    #[inline]
    pub(super) fn class(&self, id: MoveId) -> usize {
        self.classes[id.index()] as usize
    }

    /// What a sum would be charged if a state were the goal.
    pub(super) fn level(&self, sum: usize, space: &Space, id: StateId) -> Integer {
        let above = |it: &Level| (space.balance(id, it.slot) - &it.least) * &it.weight;
        self.levels[sum].iter().map(above).sum()
    }

    /// Whether no path is cheaper than one with the fewest firings.
    pub(super) fn follow_length(&self) -> bool {
        let zero = vec![Integer::ZERO; self.sums()];
        self.prices.iter().all(|price| price.whole == self.prices[0].whole && price.whole >= zero)
    }
}
