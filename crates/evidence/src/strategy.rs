//! Strategies: how a loop through chance is played, and when it pays on average.
//!
//! A list of steps cannot show that, since each step could be chosen with the next outcome in
//! sight. A strategy chooses by the balances of a few *followed* slots alone, and says how often it
//! makes each choice. If the outcomes, in their exact shares, lead to each of those states as often
//! as it is left, then choosing at random by these counts makes them the long-run averages.
//!
//! Every other slot is a *stock*. It must not fall on average, and no choice may mind too much of
//! it. Nor may a choice find too little, so a lucky pass must show that any amount can be had. What
//! a choice can make of such stocks, with some luck, can then be had in any amount too.
//! A stock that only breaks even may still run out, so this is a claim about averages alone.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{
    Budget, Draws, Economy, Exchange, Integer, MoveId, Net, Phase, Quantity, SlotId,
};

use crate::{CheckedModel, Rejection, Shape, rejection::Flaw};

/// A solver's proposal of how to play a loop through chance.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Strategy {
    /// The slots that it chooses by, in order.
    pub followed: Vec<SlotId>,
    /// The balances of those slots, and what it fires there in one average pass.
    pub choices: Vec<(Vec<Integer>, Exchange)>,
}

/// What a true [`Strategy`] does in one pass.
pub(crate) struct Drift {
    /// The average change of each stock.
    pub(crate) changes: BTreeMap<SlotId, Integer>,
    /// Whether too much of the target stops a choice.
    pub(crate) limits_target: bool,
    /// How long its firings take, one after another.
    pub(crate) elapsed: Integer,
}

impl Strategy {
    /// Checks it from where a lucky pass has ended, given what that pass has changed. It may use
    /// up limits, so nothing is asked of those.
    pub(crate) fn check(
        &self,
        model: &CheckedModel,
        target: SlotId,
        (economy, lucky): (&Economy, &BTreeMap<SlotId, Integer>),
        is_limit: impl Fn(SlotId) -> bool,
        budget: &Budget,
    ) -> Result<Drift, Rejection> {
        let net = model.audited().map_err(Flaw::from)?;
        let rises = |slot: &SlotId| lucky.get(slot).is_some_and(|it| *it > Integer::ZERO);
        let is_barred = |slot: &SlotId| *slot == target || Some(*slot) == net.clock || rises(slot);
        let is_stock =
            |slot: SlotId| model.is_target(slot) && self.followed.binary_search(&slot).is_err();
        let start: Vec<_> =
            self.followed.iter().map(|&it| economy.balance(it).clone().into()).collect();
        // The stocks that a choice needs and the lucky pass does not raise, and the choices that can
        // be made again and again at the start.
        let mut needed = BTreeSet::<SlotId>::new();
        let mut makers = Vec::new();
        require(self.followed.is_sorted_by(|a, b| a < b) && !self.followed.iter().any(is_barred))?;
        let mut drift =
            Drift { changes: BTreeMap::new(), limits_target: false, elapsed: Integer::ZERO };
        let mut surplus = BTreeMap::<Vec<Integer>, Integer>::new();
        let mut leads = BTreeMap::<_, BTreeSet<_>>::new();
        let mut is_drawn = false;
        for (state, exchange) in &self.choices {
            require(state.len() == self.followed.len())?;
            let id = self.firing(model, net, exchange, state).ok_or(Flaw::Strategy)?;
            let draw = net.draw(id);
            drift.elapsed += model
                .piece(id)
                .map_or(Integer::ZERO, |it| (&it.takes + &it.after) * &exchange.units);
            is_drawn |= draw[0].share.is_some();
            budget.check(Phase::Verifying, 0)?;
            let mut needs = Vec::new();
            for term in draw[0].terms.iter().filter(|term| economy.rules().is_declared(term.slot)) {
                match self.followed.binary_search(&term.slot) {
                    Ok(at) => require(term.admits(&state[at]))?,
                    Err(_) if term.slot == target => drift.limits_target |= term.most.is_some(),
                    Err(_) if is_limit(term.slot) => {}
                    Err(_) => {
                        require(term.most.is_none())?;
                        let is_lacking = !term.least.is_zero() && !rises(&term.slot);
                        needs.extend(is_lacking.then_some(term.slot));
                    }
                }
            }
            let draws = Draws(draw);
            let total = draws.total();
            let jumps = draws.jumps(&self.followed).ok_or(Flaw::Strategy)?;
            needed.extend(&needs);
            if *state == start && jumps.keys().flatten().all(Integer::is_zero) {
                makers.push((needs, draws));
            }
            let share = |sum: Integer| {
                let all = sum * &exchange.units;
                require((&all % &total).is_zero()).map(|()| all / &total)
            };
            for swing in draws.swings().filter(|swing| is_stock(swing.term.slot)) {
                *drift.changes.entry(swing.term.slot).or_default() += share(swing.term.delta)?;
            }
            *surplus.entry(state.clone()).or_default() -= &exchange.units;
            for (jump, weight) in jumps {
                let next: Vec<_> = state.iter().zip(jump).map(|(held, it)| held + it).collect();
                *surplus.entry(next.clone()).or_default() += share(weight)?;
                leads.entry(state).or_default().insert(next);
            }
        }
        require(is_drawn && surplus.values().all(Integer::is_zero))?;
        require(needed.is_subset(&made_by(makers, budget)?))?;

        // As much enters each state as leaves it, so each that the start leads to leads back.
        let mut pending = vec![start];
        while let Some(state) = pending.pop() {
            pending.extend(leads.remove(&state).into_iter().flatten());
        }
        require(leads.is_empty())?;
        Ok(drift)
    }

    /// The first move of the firing that an exchange is in a state. Those of a net are in the order of their rates.
    fn firing(
        &self,
        model: &CheckedModel,
        net: &Net,
        exchange: &Exchange,
        state: &[Integer],
    ) -> Option<MoveId> {
        let first = net.moves.partition_point(|it| it.rate < exchange.rate);
        let mut of_rate =
            net.move_ids().skip(first).take_while(|&id| net[id].rate == exchange.rate);
        let is_it = |&id: &MoveId| {
            let admits =
                |(slot, held): (&SlotId, _)| net[id].term(*slot).is_none_or(|it| it.admits(held));
            (&net[id].accounts, &net[id].chosen) == (&exchange.accounts, &exchange.chosen)
                && model.shape(id) == Shape::Firing
                && !net.draw(id).is_empty()
                && self.followed.iter().zip(state).all(admits)
        };
        let is_scheduled = model.rules().rates().get(exchange.rate.index())?.period().is_some();
        of_rate.find(is_it).filter(|_| {
            exchange.outcome.is_none() && exchange.units > Quantity::ZERO && !is_scheduled
        })
    }
}

/// The slots that some firings can pile up, each once the stocks that it needs are piled up.
fn made_by(
    mut makers: Vec<(Vec<SlotId>, Draws)>,
    budget: &Budget,
) -> Result<BTreeSet<SlotId>, Rejection> {
    let mut made = BTreeSet::new();
    loop {
        budget.check(Phase::Verifying, 0)?;
        let waiting = makers.len();
        makers.retain(|(needs, draws)| {
            let can_fire = needs.iter().all(|slot| made.contains(slot));
            if can_fire {
                made.extend(draws.terms().filter(|it| it.delta > Integer::ZERO).map(|it| it.slot));
            }
            !can_fire
        });
        if makers.len() == waiting {
            return Ok(made);
        }
    }
}

fn require(holds: bool) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::Strategy) }
}
