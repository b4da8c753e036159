//! What one more of each limit and good adds to the best income, and what the good costs to get.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Draws, Integer, Move, MoveId, RateId, SlotId, Stop};
use multiagent_solve::lp::{Appraisal, Estimate};

use super::planner::{Planner, Solved};
use crate::{effort::in_shares, scope::raises};

/// Something of which a period brings only so much.
#[derive(Clone, Debug)]
pub struct Limit {
    /// A good, or the clock's time.
    pub slot: SlotId,
    /// How much.
    pub amount: f64,
    /// What one more in each period adds to the income.
    pub worth: f64,
}

/// One of the player's goods.
#[derive(Clone, Debug)]
pub struct Item {
    /// The good.
    pub slot: SlotId,
    /// What one more adds, in its best use.
    pub worth: f64,
    /// Whether that was worked out. Otherwise it is what the good is known to sell for.
    pub is_exact: bool,
    /// The cheapest way to get one, with the limits that it uses at their worth.
    pub way: Option<(RateId, f64)>,
}

/// A rate with chance, by the worth of its goods.
#[derive(Clone, Debug)]
pub struct Draw {
    /// The rate.
    pub rate: RateId,
    /// What a firing takes.
    pub cost: f64,
    /// What it gives on average.
    pub mean: f64,
    /// What it gives with the best of luck.
    pub best: f64,
    /// How likely that is.
    pub chance: f64,
}

pub(super) struct Worths {
    pub(super) limits: Vec<Limit>,
    pub(super) items: Vec<Item>,
    /// The worth of each slot of the net.
    by_slot: Vec<f64>,
}

/// Floats that differ by less than this share may only seem to.
pub(super) const NOISE: f64 = 1e-9;

pub(super) fn float(number: &Integer) -> f64 {
    number.to_f64().value()
}

impl Worths {
    pub(super) fn new(
        planner: &Planner,
        solved: &Solved,
        appraisal: &Appraisal,
    ) -> Result<Self, Stop> {
        let (Solved { scope, flows, optimum, .. }, budget) = (solved, planner.budget);
        let mut by_slot = vec![0.0; scope.net.opening.len()];
        by_slot[planner.target.index()] = 1.0;

        let (mut limits, mut effort) = (Vec::new(), planner.effort());
        for supply in &planner.table.supplies {
            let Some(row) = solved.row_of(supply) else { continue };
            let worth = in_shares(&mut effort, |effort| appraisal.worth(row, effort, budget))?;
            let worth = worth.unwrap_or_else(|| optimum.prices[row].to_f64_fast());
            by_slot[supply.store.index()] = if supply.is_room { -worth } else { worth };
            let (amount, worth) = (supply.amount.to_f64_fast(), worth * float(&supply.each));
            limits.push(Limit { slot: supply.slot, amount, worth });
        }

        let estimate = estimate(solved);
        let mut ways = estimate.as_ref().map(|it| ways(planner, solved, it)).unwrap_or_default();
        let (mut items, mut effort, sales) = (Vec::new(), planner.effort(), outright(planner));
        for slot in scope.net.slot_ids().filter(|&slot| planner.is_own(slot)) {
            // A plot is not used up, and the count of a quota is no good.
            if planner.table.plots.contains(&slot)
                || planner.table.supply(slot).is_some_and(|it| it.is_room)
            {
                continue;
            }
            let sale = sales.get(&slot).copied().unwrap_or_default();
            let (worth, is_exact) = match flows.rows_of(slot)[0] {
                None => (sale, true),
                Some(row) => in_shares(&mut effort, |effort| appraisal.worth(row, effort, budget))?
                    .map_or_else(
                        || (estimate.as_ref().map_or(sale, |it| it.sales[row].max(sale)), false),
                        |worth| (worth, true),
                    ),
            };
            by_slot[slot.index()] = worth;
            items.push(Item { slot, worth, is_exact, way: ways.remove(&slot) });
        }
        Ok(Self { limits, items, by_slot })
    }

    /// What the cheapest way to one of a good costs.
    pub(super) fn cost(&self, slot: SlotId) -> Option<f64> {
        let at = self.items.binary_search_by_key(&slot, |item| item.slot).ok()?;
        self.items[at].way.map(|(_, cost)| cost)
    }

    /// Each rate with chance that can fire, in the case that gives most.
    pub(super) fn draws(&self, planner: &Planner, solved: &Solved) -> Vec<Draw> {
        let (net, mut draws) = (&planner.table.pacing.net, BTreeMap::<RateId, Draw>::new());
        let is_drawn = |id: &&MoveId| net[**id].share.is_some() && solved.scope.is_exact(**id);
        for &id in solved.moves[..solved.live].iter().filter(is_drawn) {
            let draw = self.draw(planner, net.draw(id));
            if draws.get(&draw.rate).is_none_or(|known| known.mean < draw.mean) {
                draws.insert(draw.rate, draw);
            }
        }
        draws.into_values().collect()
    }

    fn draw(&self, planner: &Planner, outcomes: &[Move]) -> Draw {
        let Move { rate, accounts, terms, .. } = &outcomes[0];
        let value = |slot: SlotId, amount: &Integer| self.by_slot[slot.index()] * float(amount);
        let effects =
            planner.model.rules().bind(*rate, accounts).into_iter().flat_map(|it| it.effects);
        let goods = effects.filter(|it| planner.is_good(it.slot));
        let times =
            terms.iter().filter(|it| !planner.is_good(it.slot) && it.slot != planner.target);
        let cost = goods.map(|it| value(it.slot, &it.consume.into())).sum::<f64>()
            - times.map(|it| value(it.slot, &it.delta)).sum::<f64>();

        // An outcome's move holds what the firing takes too.
        let mut draw = Draw { rate: *rate, cost, mean: cost, best: cost, chance: 1.0 };
        for outcomes in Draws(outcomes).each() {
            let total: f64 = outcomes.iter().map(|it| float(&it.weight())).sum();
            let gain = |step: &Move| step.terms.iter().map(|it| value(it.slot, &it.delta)).sum();
            let odds = outcomes.iter().map(|it| (gain(it), float(&it.weight()) / total));
            let odds: Vec<(f64, f64)> = odds.collect();
            let best = odds.iter().map(|it| it.0).fold(f64::NEG_INFINITY, f64::max);
            draw.mean += odds.iter().map(|(gain, chance)| gain * chance).sum::<f64>();
            draw.best += best;
            draw.chance *= odds.iter().filter(|it| it.0 == best).map(|it| it.1).sum::<f64>();
        }
        draw
    }
}

/// Costs and sales by propagation, where the plan's own goods and all room under a cap have their prices.
fn estimate(Solved { scope, flows, moves, program, optimum, .. }: &Solved) -> Option<Estimate> {
    let planned = optimum.amounts.iter().filter_map(|(column, _)| moves.get(*column));
    let planned = planned.flat_map(|&id| &scope.net[id].terms).filter(|it| !it.delta.is_zero());
    let floors = planned.filter_map(|term| flows.rows_of(term.slot)[0]);
    let ceilings = scope.net.slot_ids().filter_map(|slot| flows.rows_of(slot)[1]);
    let rows = BTreeSet::from_iter(floors.chain(ceilings));
    let pins = Vec::from_iter(rows.into_iter().map(|row| (row, optimum.prices[row].clone())));
    program.estimate(&vec![true; program.width()], &pins)
}

/// The cheapest way to each good. Of two that cost the same, the plan's own comes first, and then the
/// one that propagation came by, so that two goods are never each other's way.
fn ways(
    planner: &Planner,
    solved: &Solved,
    estimate: &Estimate,
) -> BTreeMap<SlotId, (RateId, f64)> {
    let Solved { scope, flows, moves, optimum, .. } = solved;
    let mut best = BTreeMap::<SlotId, ((f64, f64), RateId, f64)>::new();
    for (column, &id) in
        moves[..solved.live].iter().enumerate().filter(|(_, id)| scope.is_real(**id))
    {
        let planned = optimum.amounts.iter().find(|it| it.0 == column).map(|it| it.1.to_f64_fast());
        for term in scope.net[id].terms.iter().filter(|it| raises(it) && planner.is_own(it.slot)) {
            let (row, amount) = (flows.rows_of(term.slot)[0], float(&term.delta));
            let sale = row.map_or(0.0, |row| estimate.sales[row]);
            let cost = (estimate.losses[column] / amount + sale).max(0.0);
            let is_maker = row.is_some_and(|row| estimate.makers[row] == Some(column));
            let rank = (-planned.unwrap_or(0.0) * amount, if is_maker { -1.0 } else { cost });
            if cost.is_finite() && best.get(&term.slot).is_none_or(|known| rank < known.0) {
                best.insert(term.slot, (rank, scope.net[id].rate, cost));
            }
        }
    }
    best.into_iter().map(|(slot, (_, rate, cost))| (slot, (rate, cost))).collect()
}

/// The best price of each good that some rate takes alone.
fn outright(planner: &Planner) -> BTreeMap<SlotId, f64> {
    let mut sales = BTreeMap::<SlotId, f64>::new();
    for step in &planner.table.averaged().moves {
        let mut taken = step.terms.iter().filter(|term| term.delta < Integer::ZERO);
        if let (Some(term), None) = (taken.next(), taken.next()) {
            let sale = sales.entry(term.slot).or_default();
            *sale = sale.max(float(&step.delta(planner.target)) / -float(&term.delta));
        }
    }
    sales
}
