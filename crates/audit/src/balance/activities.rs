//! What each activity earns by itself, and how far it falls short of the best plan.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use multiagent_kernel::{Integer, RateId, Ratio, SlotId, Stop, Term};
use multiagent_solve::lp::{Appraisal, Effort, Loss};

use super::{
    planner::{Planner, Solved},
    worths::{NOISE, float},
};
use crate::{effort::in_shares, scope::raises};

/// A rate that uses a limit, or is intended.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The rate.
    pub rate: RateId,
    /// What a period earns for a player who sells only what it gives, and what is made of that with
    /// no limit. There is none where the effort ran out.
    pub income: Option<f64>,
    /// What the best income loses for each firing. It is 0 for a rate of the best plan, and there is
    /// none where the rate cannot be kept up or the effort ran out.
    pub shortfall: Option<f64>,
    /// Where it falls short: the sale that brings it most, with that sale's price and the one at
    /// which the activity would be used. There is none where another way to the good would be used first.
    pub pays_at: Option<(RateId, [f64; 2])>,
}

/// The moves of a program by what they do.
struct Index<'a> {
    planner: &'a Planner<'a>,
    solved: &'a Solved<'a>,
    /// For each slot, the columns that raise it and those that lower it.
    changers: Vec<[Vec<usize>; 2]>,
    /// For each good, the columns that sell it for the target and use no limit.
    sales: BTreeMap<SlotId, Vec<usize>>,
    /// The slots of the net that hold a limit.
    limits: BTreeSet<SlotId>,
}

/// Each activity, in its best case. Shortfalls are those of the program that is `appraised`.
pub(super) fn ranked(
    planner: &Planner,
    solved: &Solved,
    (appraised, appraisal): (&Solved, &Appraisal),
) -> Result<Vec<Activity>, Stop> {
    let (index, other) = (Index::new(planner, solved), Index::new(planner, appraised));
    // Both programs have the moves that play can make as their first columns.
    let mut rates = BTreeMap::<RateId, Vec<usize>>::new();
    for column in (0..solved.live).filter(|&column| index.is_activity(column)) {
        rates.entry(solved.scope.net[solved.moves[column]].rate).or_default().push(column);
    }
    let planned = BTreeSet::from_iter(solved.optimum.amounts.iter().map(|it| it.0));
    let doubt = |&column: &usize| {
        let loss = appraisal.estimate().map_or(0.0, |estimate| estimate.losses[column]);
        if planned.contains(&column) { f64::NEG_INFINITY } else { loss }
    };
    let by_doubt = |a: &usize, b: &usize| doubt(a).total_cmp(&doubt(b));
    let mut rates = Vec::from_iter(rates);
    rates.iter_mut().for_each(|(_, columns)| columns.sort_by(by_doubt));
    // Where the effort does not last, it has gone to the likeliest.
    rates.sort_by(|a, b| by_doubt(&a.1[0], &b.1[0]));

    let [mut for_incomes, mut for_losses] = [planner.effort(); 2];
    let mut activities = Vec::new();
    for (rate, columns) in rates {
        let income = in_shares(&mut for_incomes, |effort| index.income(&columns, effort))?;
        let (shortfall, pays_at) = match planned.contains(&columns[0]) {
            true => (Some(0.0), None),
            false => in_shares(&mut for_losses, |it| other.shortfall(appraisal, columns[0], it))?,
        };
        activities.push(Activity { rate, income, shortfall, pays_at });
    }
    Ok(activities)
}

type Shortfall = (Option<f64>, Option<(RateId, [f64; 2])>);

impl<'a> Index<'a> {
    fn new(planner: &'a Planner, solved: &'a Solved) -> Self {
        let scope = solved.scope;
        let changers = vec![<[Vec<_>; 2]>::default(); scope.net.opening.len()];
        let (sales, limits) = Default::default();
        let mut index = Self { planner, solved, changers, sales, limits };
        for (column, &id) in solved.moves[..solved.live].iter().enumerate() {
            for term in scope.goods(id) {
                index.changers[term.slot.index()][usize::from(!raises(term))].push(column);
            }
            let mut taken = scope.goods(id).filter(|it| !raises(it) && planner.is_own(it.slot));
            if let (Some(good), None) = (taken.next(), taken.next())
                && scope.pay(id) > Integer::ZERO
                && !planner.table.is_given(planner.model, id)
            {
                index.sales.entry(good.slot).or_default().push(column);
            }
        }
        // A daily gift of wood makes no limit of it, where wood is also made and sold.
        let is_ware = |slot: &SlotId| {
            let makers = &index.changers[slot.index()][0];
            index.sales.contains_key(slot) && makers.iter().any(|&column| !index.is_given(column))
        };
        let stores = planner.table.supplies.iter().map(|supply| supply.store);
        let limits = BTreeSet::from_iter(stores.filter(|slot| !is_ware(slot)));
        index.sales.retain(|good, _| !limits.contains(good));
        Self { limits, ..index }
    }

    fn is_given(&self, column: usize) -> bool {
        self.planner.table.is_given(self.planner.model, self.solved.moves[column])
    }

    fn is_activity(&self, column: usize) -> bool {
        let step = &self.solved.scope.net[self.solved.moves[column]];
        let limits = step.terms.iter().filter(|term| self.limits.contains(&term.slot));
        let mut supplies = limits.filter_map(|term| self.planner.table.supply(term.slot));
        !self.is_given(column)
            && (supplies.any(|supply| supply.used_by(step) > Integer::ZERO)
                || self.planner.model.is_intended(step.rate))
    }

    fn goods(&self, column: usize) -> impl Iterator<Item = &'a Term> + use<'a> {
        self.solved.scope.goods(self.solved.moves[column])
    }

    fn pay(&self, column: usize) -> Integer {
        self.solved.scope.pay(self.solved.moves[column])
    }

    /// The player's goods that a column gives, limits aside.
    fn wares(&self, column: usize) -> impl Iterator<Item = SlotId> {
        let is_ware = |slot: &SlotId| self.planner.is_own(*slot) && !self.limits.contains(slot);
        self.goods(column).filter(|term| raises(term)).map(|term| term.slot).filter(is_ware)
    }

    /// The sales of some goods, and the crafts that need no limit, with all that those lead to. A
    /// large model has too many such crafts, so there they are left out.
    fn onward(&self, goods: &mut BTreeSet<SlotId>) -> BTreeSet<usize> {
        let (mut columns, mut pending) = (BTreeSet::new(), Vec::from_iter(goods.iter().copied()));
        while let Some(good) = pending.pop() {
            columns.extend(self.sales.get(&good).into_iter().flatten());
            let users = self.changers[good.index()][1].iter().filter(|_| !self.planner.is_large());
            for &column in users.filter(|&&it| !self.is_given(it) && !self.is_activity(it)) {
                columns.insert(column);
                pending.extend(self.wares(column).filter(|&ware| goods.insert(ware)));
            }
        }
        columns
    }

    /// The best income from some columns and what is [made of](Self::onward) their goods, with whatever
    /// leads to them. Nothing else may give those goods, or earn, but what a period brings.
    fn income(&self, own: &[usize], effort: &mut Effort) -> Result<Option<f64>, Stop> {
        let (budget, solved) = (self.planner.budget, self.solved);
        if effort.0 == 0 {
            return Ok(None);
        }
        let given = BTreeSet::from_iter(own.iter().flat_map(|&column| self.wares(column)));
        let mut made = given.clone();
        let mut columns = self.onward(&mut made);
        columns.extend(own.iter().chain([&0]));
        let is_given = |column: usize| self.is_given(column);
        let helps = |&column: &usize| {
            let barred = if self.is_activity(column) { &made } else { &given };
            is_given(column)
                || self.pay(column) <= Integer::ZERO
                    && !self.wares(column).any(|ware| barred.contains(&ware))
        };
        let (mut pending, mut seen) = (Vec::from_iter(columns.iter().copied()), BTreeSet::new());
        while let Some(column) = pending.pop() {
            // What is taken must be given, and what piles up under a cap must be taken.
            for term in self.goods(column) {
                let is_held = solved.flows.rows_of(term.slot)[usize::from(raises(term))].is_some();
                let is_due = column == 0;
                if (is_held || is_due) && seen.insert((term.slot, raises(term))) {
                    let others = &self.changers[term.slot.index()][usize::from(raises(term))];
                    let others = others.iter().filter(|&&it| !is_due || is_given(it));
                    let others = Vec::from_iter(others.copied().filter(helps));
                    if !effort.spend(20 * others.len()) {
                        return Ok(None);
                    }
                    pending.extend(others.into_iter().filter(|&it| columns.insert(it)));
                }
            }
        }
        columns.extend(solved.moves.len()..solved.program.width());
        let most = solved.program.most_of(&Vec::from_iter(columns), effort, budget)?;
        Ok(most.map(|most| most.to_f64_fast()))
    }

    fn shortfall(
        &self,
        appraisal: &Appraisal,
        column: usize,
        effort: &mut Effort,
    ) -> Result<Shortfall, Stop> {
        let (scope, budget) = (self.solved.scope, self.planner.budget);
        let firings = self.planner.table.firings(self.planner.model, self.solved.moves[column]);
        let (own, firings) = ((column, Ratio::ONE), float(&firings).max(1.0));
        let Loss::Of(loss) = appraisal.loss_of(std::slice::from_ref(&own), effort, budget)? else {
            return Ok((None, None));
        };
        let shortfall = Some(loss.max(0.0) / firings);

        // Each sale comes with how often it fires to sell what the activity gives.
        let sales = self.goods(column).filter(|term| raises(term)).flat_map(|good| {
            self.sales.get(&good.slot).into_iter().flatten().map(|&sale| {
                let taken = -scope.net[self.solved.moves[sale]].delta(good.slot);
                (sale, Ratio::from(good.delta.clone()) / taken)
            })
        });
        let paying = sales.chain([own.clone()]).filter(|(sale, _)| self.pay(*sale) > Integer::ZERO);
        let mut paying = Vec::from_iter(paying);
        paying.sort_by_cached_key(|(sale, times)| Reverse(times * self.pay(*sale)));
        for (sale, times) in paying {
            let mut loss_of = |mix: &[(usize, Ratio)]| appraisal.loss_of(mix, effort, budget);
            let alone = [(sale, times.clone())];
            let together =
                if sale == column { &alone[..] } else { &[own.clone(), alone[0].clone()] };
            let (Loss::Of(lacking), Loss::Of(least)) = (loss_of(together)?, loss_of(&alone)?)
            else {
                continue;
            };
            // Where another way to the good pays at a lower price, no price brings this one in.
            if lacking <= least + NOISE * lacking.abs() {
                let (id, price) = (self.solved.moves[sale], float(&self.pay(sale)));
                let prices = [price, price + lacking / times.to_f64_fast()];
                let prices = prices.map(|price| price / float(&scope.batch(id)));
                return Ok((shortfall, Some((scope.net[id].rate, prices))));
            }
        }
        Ok((shortfall, None))
    }
}
