//! Proofs that a target cannot grow without end.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Budget, Integer, MoveId, Net, Phase, RateId, SlotId, Term};

use crate::{
    Barrier, Ceilings, CheckedModel, Gauge, Joint, Outline, Prices, Reach, Rejection,
    exhaustion::Graph, joint::Flattened, prices::Valuation, rejection::Flaw,
};

/// A solver's reason why a target cannot grow without end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof {
    /// Only intended rates add value, on average.
    Prices(PriceProof),
    /// The same, with further prices that depend on the states of some outlines.
    Joint(PriceProof, Vec<Joint>),
    /// Only intended rates raise a polynomial that the target never passes.
    Barrier(Barrier),
    /// An outline has only so many states, and the target has a ceiling in each.
    Outline {
        /// What it reads.
        gauges: Vec<Gauge>,
        /// How many states, the start included.
        states: u64,
    },
    /// There are only so many states.
    Exhaustion {
        /// How many, the start included.
        states: u64,
        /// Slots that are left out with every condition on them, which only lets more happen.
        ignored: BTreeSet<SlotId>,
        /// Which states are left out because they cannot matter.
        pruning: Option<Pruning>,
    },
}

/// Ceilings, and prices that hold within them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PriceProof {
    /// What every reachable state is within.
    pub ceilings: Ceilings,
    /// They may be empty where the ceilings give the target one.
    pub prices: Prices,
}

/// Leaves out each state that has lost so much value that it cannot lead past some gain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pruning {
    /// The prices, under which no rate at all adds value.
    pub proof: PriceProof,
    /// The gain. The bound is never less.
    pub gain: Integer,
}

/// What a proof shows. It has a bound, or else some income or luck.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proved {
    /// The most that the target ever rises above its start.
    pub bound: Option<Integer>,
    /// The most value that one firing adds on average, for each intended rate that adds any.
    pub income: BTreeMap<RateId, Integer>,
    /// Whether some outcome of a draw adds more than that.
    pub on_average: bool,
    /// Whether it rules out loops too, rather than resting on the clock or on a limit that the
    /// rules put on the target.
    pub no_loop: bool,
}

impl Proof {
    /// Works out what the proof shows for a model in which some rates never fire.
    pub fn check(
        &self,
        model: &CheckedModel,
        target: SlotId,
        without: &BTreeSet<RateId>,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let net = model.audited().map_err(Flaw::from)?;
        let moves: Vec<_> = net.move_ids().filter(|&id| !without.contains(&net[id].rate)).collect();
        let limits = |&id: &MoveId| net[id].term(target).is_some_and(|term| term.most.is_some());
        let opening = &net.opening[target.index()];
        // With nothing to hold it back, a loop would pass any bound.
        let bounded = |highest: Integer, is_timeless: bool| Proved {
            bound: Some(highest - opening),
            income: BTreeMap::new(),
            on_average: false,
            no_loop: is_timeless && !moves.iter().any(limits),
        };
        let (states, ignored, pruning) = match self {
            Self::Prices(proof) => {
                let reach = proof.ceilings.check(net, &moves, budget)?;
                return proof.conclude(model, (net, &reach), target, budget);
            }
            Self::Barrier(barrier) => return barrier.check(model, target, without, budget),
            _ if !net.loose.is_empty() => return Err(Flaw::Loose.into()),
            Self::Joint(proof, joints) => {
                return proof.check_joints(model, (net, &moves), joints, target, budget);
            }
            Self::Outline { gauges, states } => {
                let outline = Outline::new(net, gauges)?;
                let (counted, highest) = outline.highest(&moves, target, *states, budget)?;
                if counted != *states {
                    return Err(Flaw::StateCount.into());
                }
                return Ok(bounded(highest, net.clock.is_none_or(|clock| !outline.reads(clock))));
            }
            Self::Exhaustion { states, ignored, pruning } => (*states, ignored, pruning.as_ref()),
        };
        if ignored.contains(&target) {
            return Err(Flaw::NoCeiling(target).into());
        }
        let pruned = pruning.map(|it| it.apply(net, &moves, target, budget)).transpose()?;
        let graph = match &pruned {
            Some((net, _)) => Graph::new(net, &net.move_ids().collect::<Vec<_>>(), ignored),
            None => Graph::new(net, &moves, ignored),
        };
        let mut highest = pruning.map_or(opening.clone(), |pruning| opening + &pruning.gain);
        graph.enumerate(None, states, budget, |balances| {
            if balances[target.index()] > highest {
                highest = balances[target.index()].clone();
            }
        })?;
        let is_timeless = net.clock.is_none_or(|clock| ignored.contains(&clock));
        Ok(bounded(highest, is_timeless && pruning.is_none()))
    }
}

impl PriceProof {
    fn check_joints(
        &self,
        model: &CheckedModel,
        (net, moves): (&Net, &[MoveId]),
        joints: &[Joint],
        target: SlotId,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let carried = joints.iter().flat_map(|joint| &joint.carried).copied();
        let followed: BTreeSet<_> = joints.iter().flat_map(Joint::read).chain(carried).collect();
        if net.clock.is_some_and(|clock| followed.contains(&clock)) {
            return Err(Flaw::LoopsLeft.into());
        }
        let reach = self.ceilings.check(net, moves, budget)?;
        let flat = Flattened::new(net, &reach, &self.prices, joints, budget)?;
        flat.check_carries(target, |_| true, budget)?;
        let plain = Self { ceilings: self.ceilings.clone(), prices: flat.prices };
        let proved = plain.conclude(model, (&flat.unfolded.net, &flat.reach), target, budget)?;
        Ok(Proved { no_loop: proved.no_loop && !followed.contains(&target), ..proved })
    }

    /// What the prices show of a net that stays within the reach of the ceilings.
    fn conclude(
        &self,
        model: &CheckedModel,
        (net, reach): (&Net, &Reach),
        target: SlotId,
        budget: &Budget,
    ) -> Result<Proved, Rejection> {
        let Self { ceilings, prices } = self;
        let ceiling = reach.ranges[target.index()].ceiling.as_ref();
        let room = ceiling.map(|ceiling| ceiling - &net.opening[target.index()]);
        if prices.is_empty() {
            let bound = Some(room.ok_or(Flaw::NoCeiling(target))?);
            return Ok(Proved {
                bound,
                income: BTreeMap::new(),
                on_average: false,
                no_loop: false,
            });
        }
        let valuation = Valuation::new(net, reach, target, prices)?;
        let (mut income, mut on_average) = (BTreeMap::<_, Integer>::new(), false);
        for (id, draw) in reach.live.iter().map(|&id| (id, net.draw(id))) {
            budget.check(Phase::Verifying, 0)?;
            let Some(step) = draw.first() else { continue };
            let added = valuation.added_on_average(draw);
            on_average =
                on_average || step.share.is_some() && valuation.added_at_best(draw) > added;
            if added > Integer::ZERO {
                if !model.is_income(net, id) {
                    return Err(Flaw::AddsValue(step.rate).into());
                }
                let most = income.entry(step.rate).or_default();
                *most = ((added + valuation.unit - 1u8) / valuation.unit).max(most.clone());
            }
        }
        let priced = (income.is_empty() && !on_average).then(|| &valuation.spare / valuation.unit);
        // Such a proof would still hold with no clock and no limit on the target, where any loop
        // repeats forever.
        let timed = net.clock.is_some_and(|clock| {
            prices.contains_key(&clock)
                || ceilings.weightings.iter().any(|it| it.contains_key(&clock))
        });
        let mut weights = ceilings.weightings.iter().filter_map(|sum| sum.get(&target));
        let no_loop = !timed && weights.all(|weight| *weight >= Integer::ZERO);
        let bound = room.into_iter().chain(priced).min();
        // A price on the clock can pay for any loop, so it shows a bound or nothing.
        if bound.is_none() && !no_loop {
            return Err(Flaw::LoopsLeft.into());
        }
        Ok(Proved { bound, income, on_average, no_loop })
    }
}

impl Pruning {
    /// The net of the states that are not left out, and which of `moves` each of its moves is.
    ///
    /// It has one more slot, which holds the value that may still be lost on the way to a higher
    /// gain. Each move takes from it the least that it loses.
    pub fn apply(
        &self,
        net: &Net,
        moves: &[MoveId],
        target: SlotId,
        budget: &Budget,
    ) -> Result<(Net, Vec<MoveId>), Rejection> {
        let reach = self.proof.ceilings.check(net, moves, budget)?;
        let valuation = Valuation::new(net, &reach, target, &self.proof.prices)?;
        let slot = SlotId::new(net.opening.len());
        let allowance = (&valuation.spare - (&self.gain + 1u8) * valuation.unit).max(Integer::ZERO);
        let pruned = reach.live.iter().map(|&id| {
            budget.check(Phase::Verifying, 0)?;
            let (mut step, delta) = (net[id].clone(), valuation.added_by(&net[id]));
            if delta > Integer::ZERO {
                return Err(Flaw::AddsValue(step.rate).into());
            }
            step.terms.push(Term { slot, least: -&delta, most: None, delta });
            Ok(step)
        });
        let pruned = Net {
            moves: pruned.collect::<Result<_, Rejection>>()?,
            opening: net.opening.iter().cloned().chain([allowance]).collect(),
            caps: net.caps.iter().cloned().chain([None]).collect(),
            clock: net.clock,
            loose: net.loose.clone(),
        };
        Ok((pruned, reach.live))
    }
}
