//! What each activity earns, and what each tool or perk adds. Both are the best income of some of
//! the moves.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_kernel::{Integer, MoveId, RateId, Ratio, SlotId, Stop, Term};
use multiagent_solve::lp::{Appraisal, Effort, Loss};

use super::{
    planner::{Planner, Solved},
    worths::{Worths, float},
};
use crate::{
    effort::{Task, in_shares},
    scope::raises,
};

/// A rate that uses a limit, or is intended.
#[derive(Clone, Debug)]
pub struct Activity {
    /// The rate.
    pub rate: RateId,
    /// What a period earns for a player who sells only what it gives. There is none where the effort
    /// ran out.
    pub income: Option<f64>,
    /// What the best income loses for each firing. It is 0 for a rate of the best plan, and there is
    /// none where the rate cannot be kept up or the effort ran out.
    pub shortfall: Option<f64>,
    /// Where it falls short: the sale that brings it most, with that sale's price and the one at
    /// which the activity would be used.
    pub pays_at: Option<(RateId, [f64; 2])>,
}

/// A good that is needed, and not used up.
#[derive(Clone, Debug)]
pub struct Tool {
    /// The good.
    pub slot: SlotId,
    /// How much less a period earns without it. There is none where the effort ran out.
    pub adds: Option<f64>,
    /// What the cheapest way to enough of it costs.
    pub cost: Option<f64>,
}

/// The moves of a program by what they do.
struct Index<'a> {
    planner: &'a Planner<'a>,
    solved: &'a Solved<'a>,
    /// For each slot, the columns that raise it and those that lower it.
    changers: Vec<[Vec<usize>; 2]>,
    /// For each good, the columns that sell it for the target and use no limit.
    sales: BTreeMap<SlotId, Vec<usize>>,
}

/// Each activity, in its best case.
pub(super) fn ranked(
    planner: &Planner,
    solved: &Solved,
    appraisal: &Appraisal,
) -> Result<Vec<Activity>, Stop> {
    let (index, scope) = (Index::new(planner, solved), solved.scope);
    let is_activity = |id: MoveId| {
        !planner.table.is_given(planner.model, id)
            && scope.is_exact(id)
            && (index.uses_a_limit(id) || planner.model.is_intended(scope.net[id].rate))
    };
    let mut rates = BTreeMap::<RateId, Vec<usize>>::new();
    for (column, &id) in
        solved.moves[..solved.live].iter().enumerate().filter(|(_, id)| is_activity(**id))
    {
        rates.entry(scope.net[id].rate).or_default().push(column);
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

    let [mut for_incomes, mut for_losses] = [Task::Advice.effort(); 2];
    let idle = index.income(&[], &mut for_incomes)?.unwrap_or_default();
    let mut activities = Vec::new();
    for (rate, columns) in rates {
        let income = in_shares(&mut for_incomes, |effort| index.income(&columns, effort))?;
        let mut activity = Activity {
            rate,
            income: income.map(|it| it - idle),
            shortfall: Some(0.0),
            pays_at: None,
        };
        if !planned.contains(&columns[0]) {
            (activity.shortfall, activity.pays_at) = in_shares(&mut for_losses, |effort| {
                index.shortfall(appraisal, columns[0], effort)
            })?;
        }
        activities.push(activity);
    }
    Ok(activities)
}

type Shortfall = (Option<f64>, Option<(RateId, [f64; 2])>);

impl<'a> Index<'a> {
    fn new(planner: &'a Planner, solved: &'a Solved) -> Self {
        let scope = solved.scope;
        let changers = vec![<[Vec<_>; 2]>::default(); scope.net.opening.len()];
        let mut index = Self { planner, solved, changers, sales: BTreeMap::new() };
        for (column, &id) in solved.moves[..solved.live].iter().enumerate() {
            for term in scope.goods(id) {
                index.changers[term.slot.index()][usize::from(!raises(term))].push(column);
            }
            let mut taken = scope.goods(id).filter(|it| !raises(it) && planner.is_own(it.slot));
            if let (Some(good), None) = (taken.next(), taken.next())
                && scope.pay(id) > Integer::ZERO
                && !planner.table.is_given(planner.model, id)
                && planner.limits().all(|(limit, _)| limit != good.slot)
            {
                index.sales.entry(good.slot).or_default().push(column);
            }
        }
        index
    }

    fn uses_a_limit(&self, id: MoveId) -> bool {
        let step = &self.solved.scope.net[id];
        self.planner.table.supplies.iter().any(|supply| {
            step.term(supply.store)
                .is_some_and(|it| !it.delta.is_zero() && raises(it) == supply.is_room)
        })
    }

    fn goods(&self, column: usize) -> impl Iterator<Item = &'a Term> + use<'a> {
        self.solved.scope.goods(self.solved.moves[column])
    }

    fn pay(&self, column: usize) -> Integer {
        self.solved.scope.pay(self.solved.moves[column])
    }

    /// The best income from some columns and the sales of what they give, with whatever leads to them.
    /// Nothing else may give what is sold, and nothing else may earn but what a period brings.
    fn income(&self, own: &[usize], effort: &mut Effort) -> Result<Option<f64>, Stop> {
        let (Planner { model, table, budget, .. }, solved) = (self.planner, self.solved);
        if effort.0 == 0 {
            return Ok(None);
        }
        let given = own.iter().flat_map(|&column| self.goods(column)).filter(|term| raises(term));
        let sold =
            BTreeSet::from_iter(given.map(|it| it.slot).filter(|it| self.sales.contains_key(it)));
        let is_given = |column: usize| table.is_given(model, solved.moves[column]);
        let helps = |&column: &usize| {
            is_given(column)
                || self.pay(column) <= Integer::ZERO
                    && !self.goods(column).any(|it| raises(it) && sold.contains(&it.slot))
        };
        let mut columns = BTreeSet::from_iter(own.iter().copied());
        columns.extend((0..solved.live).filter(|&it| own.is_empty() && is_given(it)));
        columns.insert(0);
        let (mut pending, mut seen) = (Vec::from_iter(columns.iter().copied()), BTreeSet::new());
        for &sale in sold.iter().flat_map(|good| &self.sales[good]) {
            pending.extend(columns.insert(sale).then_some(sale));
        }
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
        let (own, firings) = ((column, Ratio::ONE), float(&scope.batch(self.solved.moves[column])));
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
        let Some((sale, times)) = paying.max_by_key(|(sale, times)| times * self.pay(*sale)) else {
            return Ok((shortfall, None));
        };
        let with_sale = match sale == column {
            true => Loss::Of(loss),
            false => appraisal.loss_of(&[own, (sale, times.clone())], effort, budget)?,
        };
        let (id, Loss::Of(lacking)) = (self.solved.moves[sale], with_sale) else {
            return Ok((shortfall, None));
        };
        let (price, batch) = (float(&self.pay(sale)), float(&scope.batch(id)));
        let prices = [price, price + lacking / times.to_f64_fast()].map(|it| it / batch);
        Ok((shortfall, Some((scope.net[id].rate, prices))))
    }
}

/// Each tool, and the income without each of some sets of rates.
pub(super) fn tools(
    planner: &Planner,
    solved: &Solved,
    worths: &Worths,
    perks: &[BTreeSet<RateId>],
) -> Result<(Vec<Tool>, Vec<Option<f64>>), Stop> {
    let Solved { scope, moves, program, optimum, .. } = solved;
    let (income, mut effort) = (optimum.gain.to_f64_fast(), Task::Bound.effort());
    let mut without = |is_lost: &dyn Fn(MoveId) -> bool| {
        let is_kept = |column: &usize| moves.get(*column).is_none_or(|&id| !is_lost(id));
        if optimum.amounts.iter().all(|(column, _)| is_kept(column)) {
            return Ok(Some(income));
        } else if effort.0 == 0 {
            return Ok(None);
        }
        let columns = Vec::from_iter((0..program.width()).filter(is_kept));
        let most = program.most_of(&columns, &mut effort, planner.budget)?;
        Ok::<_, Stop>(most.map(|most| most.to_f64_fast()))
    };
    let perks = perks.iter().map(|rates| without(&|id| rates.contains(&scope.net[id].rate)));
    let perks = perks.collect::<Result<_, _>>()?;

    // Each has the most that the plan needs of it, or else the least that any rate does.
    let mut needs = BTreeMap::<SlotId, &Integer>::new();
    let tools_of = |id: MoveId| scope.net[id].terms.iter().filter(|term| planner.is_tool(term));
    for term in moves[..solved.live].iter().flat_map(|&id| tools_of(id)) {
        needs.entry(term.slot).and_modify(|it| *it = (*it).min(&term.least)).or_insert(&term.least);
    }
    let planned = optimum.amounts.iter().filter_map(|(column, _)| moves.get(*column));
    for term in planned.flat_map(|&id| tools_of(id)) {
        needs.entry(term.slot).and_modify(|it| *it = (*it).max(&term.least));
    }
    let mut tools = Vec::new();
    for (slot, need) in needs {
        let rest = without(&|id| scope.net[id].term(slot).is_some_and(|it| planner.is_tool(it)))?;
        let lacking = float(&(need - scope.opening(slot)).max(Integer::ZERO));
        let cost =
            if lacking == 0.0 { Some(0.0) } else { worths.cost(slot).map(|it| it * lacking) };
        tools.push(Tool { slot, adds: rest.map(|rest| income - rest), cost });
    }
    Ok((tools, perks))
}
