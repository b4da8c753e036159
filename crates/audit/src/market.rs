//! The question that every rung asks of the *relaxation*: the linear program in which moves fire in
//! any fractions and in no order. Either prices exist under which no move adds value, or by duality
//! some mix of moves pays.

use std::collections::BTreeSet;

use multiagent_evidence::Prices;
use multiagent_kernel::{Integer, MoveId, SlotId, Stop};
use multiagent_solve::lp::{Cone, Effort, Ratio, Ray, Verdict};
use rustc_hash::FxHashMap;

use crate::{
    effort::Task,
    mix,
    play::Counts,
    program::{Flows, Fractions, Rows},
    scope::Scope,
};

/// What some moves come to in the relaxation.
pub(crate) enum Probe {
    Proved(Prices),
    /// There may be none, if the effort ran out.
    Mixes(Vec<Counts>),
}

/// Looks for prices, or else for mixes that pay in the target. `rows` says how hard.
pub(crate) fn probe(
    scope: &Scope,
    moves: &[MoveId],
    rows: Rows,
    effort: &mut Effort,
) -> Result<Probe, Stop> {
    let mut market = Market::new(scope, moves, Rows { gain: Some(scope.target), ..rows }, effort);
    Ok(match market.solve(effort)? {
        Verdict::Priced(prices) if rows.pinned.is_empty() => Probe::Proved(prices),
        Verdict::Rays(rays) => {
            Probe::Mixes(rays.iter().map(|ray| market.whole(ray)).collect::<Result<_, _>>()?)
        }
        Verdict::Priced(_) | Verdict::GaveUp => Probe::Mixes(Vec::new()),
    })
}

/// The relaxation of some moves, kept to be asked again with a few of them changed or left out.
pub(crate) struct Market<'a> {
    pub(crate) scope: &'a Scope<'a>,
    flows: Flows<'a>,
    cone: Cone,
    /// The column of each move that is in play or could be, and whether it is.
    columns: FxHashMap<MoveId, (usize, bool)>,
    /// The goods that cost nothing.
    free: BTreeSet<SlotId>,
}

impl<'a> Market<'a> {
    pub(crate) fn new(
        scope: &'a Scope<'a>,
        moves: &'a [MoveId],
        rows: Rows<'a>,
        effort: &mut Effort,
    ) -> Self {
        effort.spend(10 * moves.len());
        let mut flows = Flows::new(scope, &scope.ranges, moves, rows);
        let cone = Cone::new(flows.take_program());
        let columns = moves.iter().enumerate().map(|(column, &id)| (id, (column, true))).collect();
        Self { scope, flows, cone, columns, free: BTreeSet::new() }
    }

    /// Exact prices, or mixes that pay.
    pub(crate) fn solve(&mut self, effort: &mut Effort) -> Result<Verdict<Prices>, Stop> {
        Ok(self.cone.solve(effort, self.scope.budget)?.map(|prices| self.flows.prices(prices)))
    }

    /// The same with no prices, which is quicker, and may miss a gain that is too small for floats.
    pub(crate) fn test(&mut self, effort: &mut Effort) -> Result<Verdict<()>, Stop> {
        self.cone.test(effort, self.scope.budget)
    }

    /// Prices at which the stock of other accounts is worth nothing, if there are any and the model
    /// is large. They hold however much of it there is, and so answer the most questions.
    pub(crate) fn without_stock(&mut self, effort: &mut Effort) -> Result<Option<Prices>, Stop> {
        let Scope { model, net, target, .. } = *self.scope;
        let owner = |slot: SlotId| model.owner(slot);
        let others = model.rules().declared_slots().filter(|&slot| owner(slot) != owner(target));
        let stocks: BTreeSet<_> =
            others.filter(|slot| !net.opening[slot.index()].is_zero()).collect();
        if stocks.is_empty() || self.cone.program().is_small() {
            return Ok(None);
        }
        self.set_free(stocks);
        let verdict = self.solve(effort)?;
        self.set_free(BTreeSet::new());
        Ok(if let Verdict::Priced(prices) = verdict { Some(prices) } else { None })
    }

    /// Lets any amount of some goods be had for nothing, in place of any earlier ones.
    pub(crate) fn set_free(&mut self, goods: BTreeSet<SlotId>) {
        let rows = goods.iter().flat_map(|&slot| self.flows.rows_of(slot)).flatten();
        self.cone.pin(rows.map(|row| (row, Ratio::ZERO)).collect());
        for &good in self.free.symmetric_difference(&goods) {
            self.flows
                .sale_of(good)
                .inspect(|&sale| self.cone.set_in_play(sale, !goods.contains(&good)));
        }
        self.free = goods;
    }

    /// Has the buyer take no more of a good.
    pub(crate) fn stop_buying(&mut self, good: SlotId) {
        self.flows.sale_of(good).inspect(|&sale| self.cone.set_in_play(sale, false));
    }

    /// Leaves out every move of a move's rate, or puts them back.
    pub(crate) fn set_in_play(&mut self, id: MoveId, is_in_play: bool) {
        for id in self.scope.moves_of(id) {
            if let Some((column, is)) = self.columns.get_mut(&id) {
                self.cone.set_in_play(*column, is_in_play);
                *is = is_in_play;
            }
        }
    }

    /// Whether what a move adds to a slot can be changed here.
    pub(crate) fn can_change(&self, id: MoveId, slot: SlotId) -> bool {
        self.columns.contains_key(&id)
            && self.scope.moves_of(id).all(|id| self.scope.is_exact(id))
            && self.scope.model.rules().sum().is_none()
            && self.scope.model.rules().is_declared(slot)
            && self.flows.is_plain(slot)
    }

    /// Has each firing of a move add so much less to a slot than it does in the model.
    pub(crate) fn lessen(&mut self, id: MoveId, slot: SlotId, by: &Integer) {
        let (column, delta) =
            (self.columns[&id].0, self.scope.net[id].delta(slot) - by * self.scope.batch(id));
        let [floor, ceiling] = self.flows.rows_of(slot);
        if self.flows.is_gain(slot) {
            self.cone.set(column, None, delta.clone());
        }
        floor.inspect(|&row| self.cone.set(column, Some(row), -&delta));
        ceiling.inspect(|&row| self.cone.set(column, Some(row), delta));
    }

    /// The most of a slot that the moves near a ray can leave over for each firing of one of them.
    pub(crate) fn surplus(
        &self,
        (id, slot): (MoveId, SlotId),
        ray: &Ray,
        effort: &mut Effort,
    ) -> Result<Option<Ratio>, Stop> {
        let place = (self.columns[&id].0, self.flows.rows_of(slot)[0]);
        let own = columns_of(ray);
        // Those near it may pay even without that move.
        for columns in [&ray.nearby, &own] {
            if let Some(most) =
                self.cone.program().surplus(place, columns, effort, self.scope.budget)?
            {
                return Ok(Some(most.gain / self.scope.batch(id)));
            }
        }
        Ok(None)
    }

    /// The moves of a ray, in their proportions.
    pub(crate) fn fractions(&self, ray: &Ray) -> Fractions {
        self.flows.fractions(ray.mix.clone())
    }

    /// A ray in whole firings that pay, with what it leaves over put to use or sold.
    pub(crate) fn whole(&self, ray: &Ray) -> Result<Counts, Stop> {
        let fractions = self.best_form(ray)?.unwrap_or_else(|| self.fractions(ray));
        let mut counts = mix::whole(self.scope, &fractions);
        let is_in_play = |id| self.columns.get(&id).is_some_and(|(_, is_in_play)| *is_in_play);
        mix::sell_leftovers(self.scope, (&fractions, &mut counts), is_in_play);
        Ok(counts)
    }

    /// The proportions in which the columns of a ray gain most for what it spends most on.
    fn best_form(&self, ray: &Ray) -> Result<Option<Fractions>, Stop> {
        let (scope, mix) = (self.scope, self.fractions(ray));
        let costs = mix.iter().map(|(id, share)| (share * scope.pay(*id), *id));
        let spender = costs.min().filter(|(cost, _)| *cost < Ratio::ZERO);
        let Some((_, spender)) = spender.filter(|_| !mix::leftovers(scope, &mix).is_empty()) else {
            return Ok(None);
        };
        let own = columns_of(ray);
        let (place, mut effort) = ((self.columns[&spender].0, None), Task::Extra.effort());
        let best = self.cone.program().surplus(place, &own, &mut effort, scope.budget)?;
        // A form that does without some of its moves is another loop.
        let best = best.filter(|best| best.amounts.len() == own.len());
        Ok(best.map(|best| self.flows.fractions(best.amounts)))
    }
}

fn columns_of(ray: &Ray) -> Vec<usize> {
    ray.mix.iter().map(|(column, _)| *column).collect()
}
