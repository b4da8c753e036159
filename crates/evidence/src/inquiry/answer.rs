//! The proof that a setting has no loop, or none besides those that are listed.
//!
//! It is a price proof for the moves that a pass may use, within ceilings that all moves keep.
//! Where rates shut each other out, as two guilds do that nobody can both join, it follows a few
//! *control* slots. A pass ends with those as they began, so it stays within one *phase*: a set of
//! their states that all lead to each other. Each phase then has prices of its own.
//! Where what a good is worth depends on such slots, as with a bet, the prices are [joint](Joint).

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_kernel::{Budget, Integer, Move, MoveId, Net, Phase, RateId, SlotId};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{Query, Setting};
use crate::{
    Ceilings, Joint, Price, Prices, Reach, Rejection, Unfolded, joint::Flattened,
    prices::Valuation, rejection::Flaw,
};

/// The most states that the control slots may have.
const CONTROL_STATES: usize = 4_096;
/// The most phases.
const PHASES: usize = 256;

/// What is left out of a proof, because listed loops account for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exemptions {
    /// Rates that no pass uses.
    pub without: BTreeSet<RateId>,
    /// For some rates, how much less of a slot they count as giving. This takes the profit out of
    /// a loop that is accepted, and leaves any better way to the same rate in sight.
    pub levies: BTreeMap<(RateId, SlotId), Integer>,
}

/// The slots that a proof follows, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Control {
    /// Each of their phases has its own prices. With no slot, there is one phase.
    Phases(BTreeSet<SlotId>),
    /// There is one set of prices, and these add to it.
    Joints(Vec<Joint>),
}

impl Default for Control {
    fn default() -> Self {
        Self::Phases(BTreeSet::new())
    }
}

/// A solver's proposal of why there is no loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The query whose setting it is about.
    pub query: Query,
    /// What it leaves out.
    pub exemptions: Exemptions,
    /// What every state is within, whatever is found or supplied.
    pub ceilings: Ceilings,
    /// The slots that are followed.
    pub control: Control,
    /// The prices of each of the [phases](phases), in order.
    pub prices: Vec<Prices>,
}

impl Answer {
    /// For each slot, whether no pass can raise it.
    pub(super) fn check(&self, setting: &Setting, budget: &Budget) -> Result<Vec<bool>, Rejection> {
        let (net, Self { exemptions, ceilings, control, .. }) = (setting.net(), self);
        let is_timed = |slot: &SlotId| Some(*slot) == net.clock;
        let (weighted, priced) =
            (ceilings.weightings.iter().flatten(), self.prices.iter().flatten());
        let (followed, carried): (BTreeSet<_>, BTreeSet<_>) = match control {
            Control::Phases(slots) => (slots.clone(), BTreeSet::new()),
            Control::Joints(joints) => (
                joints.iter().flat_map(Joint::read).collect(),
                joints.iter().flat_map(|joint| &joint.carried).copied().collect(),
            ),
        };
        if weighted.clone().any(|it| is_timed(it.0))
            || priced.clone().any(|it| is_timed(it.0))
            || followed.union(&carried).any(is_timed)
        {
            return Err(Flaw::LoopsLeft.into());
        }
        let is_joint = matches!(control, Control::Joints(_));
        if !net.loose.is_empty() && (is_joint || followed.iter().any(|slot| net.is_loose(*slot))) {
            return Err(Flaw::Loose.into());
        }
        let reach = ceilings.check(net, &net.move_ids().collect::<Vec<_>>(), budget)?;
        let in_pass =
            |id: MoveId| setting.repeats(id) && !exemptions.without.contains(&net[id].rate);
        // A loop on a slot whose own ceiling the proof leans on would go unseen.
        let mut cleared = vec![true; net.opening.len()];
        let leant_on = weighted.filter(|it| *it.1 < Integer::ZERO).map(|it| it.0).chain(&followed);
        leant_on.for_each(|slot| cleared[slot.index()] = false);
        match (control, &self.prices[..]) {
            (Control::Phases(control), _) => {
                let phases = phases(net, &reach.live, in_pass, control, budget)?;
                if phases.len() != self.prices.len() {
                    return Err(Flaw::Phases.into());
                }
                for (moves, prices) in phases.iter().zip(&self.prices) {
                    self.check_prices((net, &reach), moves, prices, budget)?;
                    for (_, slot) in rises(net, moves) {
                        cleared[slot.index()] &= prices.get(&slot).is_some_and(Price::is_unit);
                    }
                }
            }
            (Control::Joints(joints), [prices]) => {
                let flat = Flattened::new(net, &reach, prices, joints, budget)?;
                flat.check_carries(unit(prices).ok_or(Flaw::TargetPrice)?, in_pass, budget)?;
                let Unfolded { net, origins } = &flat.unfolded;
                let counts =
                    |id: &MoveId| !net.draw(*id).is_empty() && in_pass(origins[id.index()].id);
                let moves: Vec<_> = net.move_ids().filter(counts).collect();
                self.check_prices((net, &flat.reach), &moves, &flat.prices, budget)?;
                for (step, slot) in rises(net, &moves) {
                    if let Some(cleared) = cleared.get_mut(slot.index()) {
                        *cleared &= prices
                            .get(&slot)
                            .map_or_else(|| flat.values_result(step, slot), Price::is_unit);
                    }
                }
            }
            (Control::Joints(_), _) => return Err(Flaw::Phases.into()),
        }
        Ok(cleared)
    }

    fn check_prices(
        &self,
        (net, reach): (&Net, &Reach),
        moves: &[MoveId],
        prices: &Prices,
        budget: &Budget,
    ) -> Result<(), Rejection> {
        let Some(unit) = unit(prices) else { return Ok(()) };
        let valuation = Valuation::new(net, reach, unit, prices)?;
        let mut allowed = BTreeMap::<_, Integer>::new();
        for ((rate, slot), levy) in &self.exemptions.levies {
            let price = prices.get(slot).filter(|price| price.each > Integer::ZERO);
            *allowed.entry(*rate).or_default() += price.map_or(Integer::ZERO, |it| &it.each * levy);
        }
        for &id in moves {
            budget.check(Phase::Verifying, 0)?;
            let (added, rate) = (valuation.added_on_average(net.draw(id)), net[id].rate);
            if added > Integer::ZERO && allowed.get(&rate).is_none_or(|most| added > *most) {
                return Err(Flaw::AddsValue(rate).into());
            }
        }
        Ok(())
    }
}

/// Each outcome of some draws, with each slot that it raises.
fn rises<'a>(net: &'a Net, draws: &[MoveId]) -> impl Iterator<Item = (&'a Move, SlotId)> {
    draws.iter().flat_map(|&id| net.draw(id)).flat_map(|step| {
        let raised = step.terms.iter().filter(|term| term.delta > Integer::ZERO);
        raised.map(move |term| (step, term.slot))
    })
}

/// A slot that the other prices can be given in.
fn unit(prices: &Prices) -> Option<SlotId> {
    prices.iter().find(|(_, price)| price.is_unit()).map(|(&slot, _)| slot)
}

/// For each phase, the moves that a pass can make in it. A draw is given by its first move.
pub fn phases(
    net: &Net,
    live: &[MoveId],
    in_pass: impl Fn(MoveId) -> bool,
    control: &BTreeSet<SlotId>,
    budget: &Budget,
) -> Result<Vec<Vec<MoveId>>, Rejection> {
    let control = Vec::from_iter(control.iter().copied());
    let names = |step: &Move| control.iter().any(|&slot| step.term(slot).is_some());
    let reads = |id: &MoveId| net.draw(*id).iter().any(names);
    let firsts = live.iter().copied().filter(|&id| !net.draw(id).is_empty());
    let (reading, mut free): (Vec<_>, Vec<_>) = firsts.partition(reads);
    free.retain(|&id| in_pass(id));

    let mut graph = DiGraph::<Vec<Integer>, MoveId, usize>::default();
    let start: Vec<_> = control.iter().map(|slot| net.opening[slot.index()].clone()).collect();
    let mut nodes = HashMap::from([(start.clone(), graph.add_node(start))]);
    let mut pending = Vec::from_iter(nodes.values().copied());
    while let Some(from) = pending.pop() {
        budget.check(Phase::Verifying, 0)?;
        for (id, outcome) in
            reading.iter().flat_map(|&id| net.draw(id).iter().map(move |it| (id, it)))
        {
            let after = |(&slot, held): (&SlotId, &Integer)| match outcome.term(slot) {
                Some(term) => term.admits(held).then(|| held + &term.delta),
                None => Some(held.clone()),
            };
            let next: Option<Vec<_>> = control.iter().zip(&graph[from]).map(after).collect();
            let Some(next) = next else { continue };
            let to = *nodes.entry(next).or_insert_with_key(|next| {
                pending.push(graph.add_node(next.clone()));
                pending[pending.len() - 1]
            });
            if in_pass(id) {
                graph.add_edge(from, to, id);
            }
        }
        if nodes.len() > CONTROL_STATES {
            return Err(Flaw::Phases.into());
        }
    }

    let components = kosaraju_scc(&graph);
    let mut component_of = vec![0; nodes.len()];
    for (number, members) in components.iter().enumerate() {
        members.iter().for_each(|node| component_of[node.index()] = number);
    }
    let mut within = vec![BTreeSet::new(); components.len()];
    for edge in graph.raw_edges() {
        let number = component_of[edge.source().index()];
        if number == component_of[edge.target().index()] {
            within[number].insert(edge.weight);
        }
    }
    let distinct = BTreeSet::from_iter(within);
    if distinct.len() > PHASES {
        return Err(Flaw::Phases.into());
    }
    Ok(distinct.into_iter().map(|moves| free.iter().copied().chain(moves).collect()).collect())
}
