//! Proofs that a target cannot grow without end.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, MoveId, Phase, RateId, SlotId};

use crate::{
    Ceilings, Model, Prices, Rejection, exhaustion::Graph, prices::Valuation, rejection::Flaw,
};

/// A solver's reason why a target cannot grow without end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Ceilings, and prices under which only intended rates add value.
    Prices {
        /// What every reachable state is within.
        ceilings: Ceilings,
        /// They may be empty where the ceilings give the target one.
        prices: Prices,
    },
    /// There are only so many states.
    Exhaustion {
        /// How many, the start included.
        states: u64,
        /// Slots that are left out with every condition on them, which only lets more happen.
        ignored: BTreeSet<SlotId>,
    },
}

/// What a proof shows. It has a bound or some income, or it would show nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// The most that the target ever rises above its start.
    pub bound: Option<Integer>,
    /// The most value that one firing adds, for each intended rate that adds any.
    pub income: BTreeMap<RateId, Integer>,
    /// Whether it rules out loops too, rather than resting on the clock or on a limit that the
    /// rules put on the target.
    pub no_loop: bool,
}

impl Proof {
    /// Works out what the proof shows for a model in which some rates never fire.
    pub fn check(
        &self,
        model: &Model,
        target: SlotId,
        without: &BTreeSet<RateId>,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let net = model.net().map_err(Flaw::from)?;
        let moves: Vec<_> = net.move_ids().filter(|&id| !without.contains(&net[id].rate)).collect();
        let opening = &net.opening[target.index()];
        match self {
            Self::Prices { ceilings, prices } => {
                let reach = ceilings.check(net, &moves, budget)?;
                let room = reach.ranges[target.index()].ceiling.as_ref().map(|top| top - opening);
                if prices.is_empty() {
                    let bound = Some(room.ok_or(Flaw::NoCeiling(target))?);
                    return Ok(Proved { bound, income: BTreeMap::new(), no_loop: false });
                }
                let valuation = Valuation::new(net, &reach, target, prices)?;
                let mut income = BTreeMap::<_, Integer>::new();
                for (done, &id) in reach.live.iter().enumerate() {
                    if done % 256 == 0 {
                        budget.check(Phase::Verifying, 0)?;
                    }
                    let Some(added) = valuation.added_by(&net[id]) else { continue };
                    if !model.rate(net[id].rate).intended {
                        return Err(Flaw::AddsValue(net[id].rate).into());
                    }
                    let most = income.entry(net[id].rate).or_default();
                    *most = added.max(most.clone());
                }
                let priced = income.is_empty().then_some(valuation.bound);
                // Such a proof would still hold with no clock and no limit on the target, where
                // any loop repeats forever.
                let timed = net.clock.is_some_and(|clock| {
                    prices.contains_key(&clock)
                        || ceilings.weightings.iter().any(|sum| sum.contains_key(&clock))
                });
                let mut weights = ceilings.weightings.iter().filter_map(|sum| sum.get(&target));
                let no_loop = !timed && weights.all(|weight| *weight >= Integer::ZERO);
                Ok(Proved { bound: room.into_iter().chain(priced).min(), income, no_loop })
            }
            Self::Exhaustion { states, ignored } => {
                if ignored.contains(&target) {
                    return Err(Flaw::NoCeiling(target).into());
                }
                let mut highest = opening.clone();
                Graph::new(net, &moves, ignored).enumerate(None, *states, budget, |balances| {
                    if balances[target.index()] > highest {
                        highest = balances[target.index()].clone();
                    }
                })?;
                // With nothing to hold it back, a loop would have made states without end.
                let limits =
                    |&id: &MoveId| net[id].term(target).is_some_and(|it| it.most.is_some());
                let timeless = net.clock.is_none_or(|clock| ignored.contains(&clock));
                let no_loop = timeless && !moves.iter().any(limits);
                Ok(Proved { bound: Some(highest - opening), income: BTreeMap::new(), no_loop })
            }
        }
    }
}
