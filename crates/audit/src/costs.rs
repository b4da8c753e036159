//! Prices by propagation: each good is worth the cheapest way to get it.
//!
//! This settles most crafting data in near-linear time. Either no move adds value, which is a proof,
//! or each move that does is a suspect, along with the moves that make its inputs so cheap.
//! Prices are fixed-point numbers, rounded down, and a wrong guess only leaves more to the simplex.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use dashu_base::Gcd;
use multiagent_evidence::{Price, Prices};
use multiagent_kernel::{Integer, MoveId, Phase, SlotId, Stop, Term};
use multiagent_solve::lp::Effort;

use crate::scope::{Scope, ceil_div, magnitude, raises};

/// The price of the target. Batches of the usual sizes divide it many times over.
const UNIT: u64 = (1 << 16) * 3u64.pow(6) * 5u64.pow(4) * 49 * 11 * 13;

pub(crate) enum Costs {
    Proved(Prices),
    /// Small sets of moves that probably hold a paying mix.
    Suspects(Vec<Vec<MoveId>>),
}

pub(crate) fn propagate(scope: &Scope, moves: &[MoveId]) -> Result<Costs, Stop> {
    let (recurrent, transient) = peel(scope, moves);
    let mut market = Market::new(scope, &recurrent);
    // With nothing credited for by-products, a profit is sure to be real.
    market.settle(Market::charge_each)?;
    let mut gaining = market.gaining(Market::cost);
    let joint = gaining.is_empty();
    if joint {
        market.settle(Market::share)?;
        gaining = market.gaining(|market, id| -market.added(id));
    }
    if !gaining.is_empty() {
        let payers = gaining.into_iter().filter(|&id| scope.pay(id) > Integer::ZERO);
        let suspects = payers.map(|id| market.suppliers(id, joint));
        return suspects.collect::<Result<_, _>>().map(Costs::Suspects);
    }
    Ok(Costs::Proved(market.into_prices(transient)))
}

/// Prices for a model that only its shops' stocks keep from paying, if they are found.
///
/// No good there has a source but a stock, so plain propagation has no costs to start from. This
/// takes the costs as if stock were free, raises them all until no sale pays, and lets each stock
/// make up the difference to its shop's price.
pub(crate) fn with_stocks(scope: &Scope, moves: &[MoveId]) -> Result<Option<Prices>, Stop> {
    let (recurrent, transient) = peel(scope, moves);
    let mut market = Market::new(scope, &recurrent);
    let owner = |slot: SlotId| scope.model.rules().slots().get(slot.index()).map(|it| it.account);
    let mut stocks = BTreeMap::new();
    for &id in &recurrent {
        for term in scope.goods(id).filter(|it| owner(it.slot) != owner(scope.target)) {
            let price = std::mem::take(&mut market.prices[term.slot.index()]);
            stocks.entry(term.slot).or_insert(price);
            market.sources[term.slot.index()] = Some(id);
        }
    }
    if stocks.is_empty() {
        return Ok(None);
    }
    market.settle(Market::charge_each)?;
    market.settle(Market::share)?;

    let takings = recurrent.iter().map(|&id| (scope.pay(id) * UNIT, market.added(id)));
    let sales = takings.filter(|(pay, added)| *pay > Integer::ZERO && added < pay);
    let factor =
        sales.map(|(pay, added)| ceil_div(&pay, &(&pay - added))).max().unwrap_or(Integer::ONE);
    stocks.into_iter().for_each(|(slot, price)| market.prices[slot.index()] = price);
    market.prices.iter_mut().for_each(|price| *price *= &factor);
    market.prices[scope.target.index()] = UNIT.into();
    market.settle(Market::share)?;
    let holds = market.gaining(|market, id| -market.added(id)).is_empty();
    Ok(holds.then(|| market.into_prices(transient)))
}

/// Splits off the moves that can fire only so often, each with the term that says so: it takes what
/// nothing left gives, or fills what nothing left empties. That slot's price can pay for the move,
/// and is of no concern to any move that is split off later or not at all.
fn peel<'a>(scope: &Scope<'a>, moves: &[MoveId]) -> (Vec<MoveId>, Vec<(MoveId, &'a Term)>) {
    let mut sides = vec![<[Vec<(MoveId, &Term)>; 2]>::default(); scope.ranges.len()];
    for &id in moves {
        scope
            .goods(id)
            .for_each(|it| sides[it.slot.index()][usize::from(raises(it))].push((id, it)));
    }
    let mut left: Vec<_> = sides.iter().map(|[lower, raise]| [lower.len(), raise.len()]).collect();
    let mut gone = vec![false; scope.net.moves.len()];
    let mut transient = Vec::new();
    let mut slots: VecDeque<_> = scope.net.slot_ids().collect();
    while let Some(slot) = slots.pop_front() {
        let side = match left[slot.index()] {
            [(1..), 0] => 0,
            [0, (1..)] if scope.has_ceiling(slot) => 1,
            _ => continue,
        };
        for &(id, term) in &sides[slot.index()][side] {
            if !std::mem::replace(&mut gone[id.index()], true) {
                transient.push((id, term));
                for term in scope.goods(id) {
                    left[term.slot.index()][usize::from(raises(term))] -= 1;
                    slots.push_back(term.slot);
                }
            }
        }
    }
    (moves.iter().copied().filter(|id| !gone[id.index()]).collect(), transient)
}

struct Market<'a> {
    scope: &'a Scope<'a>,
    moves: &'a [MoveId],
    prices: Vec<Integer>,
    /// The move that last lowered each price.
    sources: Vec<Option<MoveId>>,
    /// The best plain sale of each good, and what it fetches.
    sales: Vec<Option<(Integer, MoveId)>>,
    /// The moves that make something out of each good.
    users: Vec<Vec<MoveId>>,
}

impl<'a> Market<'a> {
    fn new(scope: &'a Scope<'a>, moves: &'a [MoveId]) -> Self {
        let slots = scope.ranges.len();
        let dearest = moves.iter().map(|&id| magnitude(&scope.pay(id))).max().unwrap_or_default();
        let priceless = ((dearest + 1u8) * UNIT) << 32;
        let mut prices = vec![Integer::ZERO; slots];
        let (mut sales, mut users) = (vec![None; slots], vec![Vec::new(); slots]);
        prices[scope.target.index()] = UNIT.into();
        for &id in moves {
            let goods = scope.goods(id);
            let makes = goods.clone().any(raises);
            for term in goods.clone().filter(|term| !raises(term)) {
                let slot = term.slot.index();
                prices[slot].clone_from(&priceless);
                if makes {
                    users[slot].push(id);
                } else if scope.pay(id) > Integer::ZERO && goods.clone().nth(1).is_none() {
                    let fetches = ceil_div(&(scope.pay(id) * UNIT), &-&term.delta);
                    sales[slot] = sales[slot].take().max(Some((fetches, id)));
                }
            }
        }
        Self { scope, moves, prices, sources: vec![None; slots], sales, users }
    }

    /// The value of what a move takes, less what it pays.
    fn cost(&self, id: MoveId) -> Integer {
        let terms = self.scope.net[id].terms.iter();
        let inputs = terms.filter(|term| term.slot == self.scope.target || !raises(term));
        -inputs.map(|term| &self.prices[term.slot.index()] * &term.delta).sum::<Integer>()
    }

    fn added(&self, id: MoveId) -> Integer {
        self.scope.net[id].terms.iter().map(|it| &self.prices[it.slot.index()] * &it.delta).sum()
    }

    fn gaining(&self, margin: impl Fn(&Self, MoveId) -> Integer) -> Vec<MoveId> {
        self.moves.iter().copied().filter(|&id| margin(self, id) < Integer::ZERO).collect()
    }

    /// Lowers prices until none falls. A move is first tried once all its inputs have a source,
    /// since before that its cost is only a share of "priceless".
    fn settle(&mut self, lower: fn(&mut Self, MoveId, &mut Vec<SlotId>)) -> Result<(), Stop> {
        let scope = self.scope;
        let makers = self.moves.iter().copied().filter(|&id| scope.goods(id).any(raises));
        let makers: Vec<_> = makers.collect();
        // A chain that duplicates goods by a hair would lower their prices almost for ever.
        let mut effort = Effort(10_000 + 100 * makers.len() as u64);
        let (mut queued, mut fallen) = (vec![false; scope.net.moves.len()], Vec::new());
        let mut pending = makers;
        for patient in [true, false] {
            pending.iter().for_each(|id| queued[id.index()] = true);
            let mut queue = VecDeque::from(std::mem::take(&mut pending));
            let mut put_off = BTreeSet::new();
            while let Some(id) = queue.pop_front().filter(|_| effort.spend(1)) {
                if effort.0.is_multiple_of(1024) {
                    scope.budget.check(Phase::Prices, 0)?;
                }
                queued[id.index()] = false;
                let known = |term: &Term| raises(term) || self.sources[term.slot.index()].is_some();
                if patient && !scope.goods(id).all(known) {
                    put_off.insert(id);
                    continue;
                }
                put_off.remove(&id);
                lower(self, id, &mut fallen);
                for slot in fallen.drain(..) {
                    self.sources[slot.index()] = Some(id);
                    let users = self.users[slot.index()].iter();
                    queue.extend(
                        users.filter(|it| !std::mem::replace(&mut queued[it.index()], true)),
                    );
                }
            }
            pending.extend(put_off);
        }
        Ok(())
    }

    /// Lets each output bear the whole cost of a move.
    fn charge_each(&mut self, id: MoveId, fallen: &mut Vec<SlotId>) {
        let cost = self.cost(id);
        for term in self.scope.goods(id).filter(|term| raises(term) && cost >= Integer::ZERO) {
            let price = &mut self.prices[term.slot.index()];
            if &*price * &term.delta > cost {
                *price = &cost / &term.delta;
                fallen.push(term.slot);
            }
        }
    }

    /// Makes the outputs together worth no more than the cost of a move. Those with most room above
    /// what they sell for give way first.
    fn share(&mut self, id: MoveId, fallen: &mut Vec<SlotId>) {
        let mut excess = self.added(id);
        if excess <= Integer::ZERO {
            return;
        }
        let mut rooms = Vec::new();
        for term in self.scope.goods(id).filter(|term| raises(term)) {
            let price = &self.prices[term.slot.index()];
            let sale = self.sales[term.slot.index()].as_ref();
            let sale = sale.map_or(Integer::ZERO, |(fetches, _)| fetches.min(price).clone());
            rooms.extend([(true, price - &sale, term), (false, sale, term)]);
        }
        rooms.sort_by_cached_key(|(spare, room, term)| (*spare, room * &term.delta));
        for (_, room, term) in rooms.into_iter().rev().filter(|it| !it.1.is_zero()) {
            if excess > Integer::ZERO {
                let fall = ceil_div(&excess, &term.delta).min(room);
                excess -= &fall * &term.delta;
                self.prices[term.slot.index()] -= fall;
                fallen.push(term.slot);
            }
        }
    }

    /// A move, the sources of its inputs, theirs in turn, and perhaps the sales of their outputs.
    fn suppliers(&self, id: MoveId, with_sales: bool) -> Result<Vec<MoveId>, Stop> {
        self.scope.budget.check(Phase::Prices, 0)?;
        let (mut found, mut pending) = (BTreeSet::from([id]), vec![id]);
        while let Some(id) = pending.pop() {
            for term in self.scope.goods(id) {
                let sale = self.sales[term.slot.index()].as_ref().filter(|_| with_sales);
                let source = self.sources[term.slot.index()];
                let next = if raises(term) { sale.map(|it| it.1) } else { source };
                pending.extend(next.filter(|&next| found.insert(next)));
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The prices, with those added that pay for the moves which were split off.
    fn into_prices(mut self, transient: Vec<(MoveId, &Term)>) -> Prices {
        for (id, term) in transient.into_iter().rev() {
            let added = self.added(id).max(Integer::ZERO);
            self.prices[term.slot.index()] -=
                ceil_div(&added, &magnitude(&term.delta)) * term.delta.signum();
        }
        let priced = self.scope.net.slot_ids().zip(self.prices).filter(|it| !it.1.is_zero());
        let priced: Vec<_> = priced.collect();
        let common = priced.iter().fold(Integer::from(UNIT), |all, it| all.gcd(&it.1).into());
        let reduced = |each| Price { each: each / &common, ..Price::default() };
        priced.into_iter().map(|(slot, each)| (slot, reduced(each))).collect()
    }
}

#[cfg(test)]
mod tests {
    use multiagent_evidence::Proof;
    use multiagent_kernel::{Budget, Unwatched};
    use multiagent_model::Model;
    use multiagent_testkit::{Shape, random_document};

    use super::*;
    use crate::program::{Answer, Flows, Rows};

    #[test]
    fn propagation_agrees_with_the_simplex() {
        let (budget, none) = (Budget::new(&Unwatched), BTreeSet::new());
        let (mut proofs, mut rays, mut left_over, mut stocked) = (0, 0, 0, 0);
        for seed in 0..2_000 {
            let shape = if seed % 2 == 0 { Shape::small() } else { Shape::shop() };
            let model = Model::new(random_document(seed, &shape)).unwrap();
            let target = model.currency().unwrap();
            let scope = Scope::new(&model, model.net().unwrap(), target, &none, &budget).unwrap();
            let solve = |moves: &[MoveId]| {
                let rows = Rows { gain: Some(target), ..Rows::default() };
                Flows::new(&scope, &scope.ranges, moves, rows).solve(&mut { Effort::UNLIMITED })
            };
            if let Some(prices) = with_stocks(&scope, &scope.live).unwrap() {
                let proof = Proof::Prices(scope.proof(prices));
                assert!(proof.check(&model, target, &none, &budget).is_ok(), "seed {seed}");
                stocked += 1;
            }
            let pays = |moves: &Vec<MoveId>| matches!(solve(moves), Ok(Answer::Ray(_)));
            match (propagate(&scope, &scope.live).unwrap(), solve(&scope.live).unwrap()) {
                (Costs::Proved(prices), Answer::Best(best)) => {
                    let proof = Proof::Prices(scope.proof(prices));
                    let proved = proof.check(&model, target, &none, &budget).unwrap();
                    assert!(proved.no_loop, "seed {seed}");
                    if !scope.has_ceiling(target) {
                        assert!(proved.bound.unwrap() >= best.gain.floor(), "seed {seed}");
                    }
                    proofs += 1;
                }
                (Costs::Proved(_), _) => {
                    panic!("seed {seed}: prices for a model with a paying mix")
                }
                (Costs::Suspects(suspects), _) if suspects.iter().any(pays) => rays += 1,
                (Costs::Suspects(_), _) => left_over += 1,
            }
        }
        assert!(stocked > 0);
        assert!(proofs > 500 && rays > 500 && left_over < 200, "{proofs}, {rays}, {left_over}");
    }
}
