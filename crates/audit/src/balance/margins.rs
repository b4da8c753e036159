//! How far each sale's price can rise before a loop opens.
//!
//! That is asked where the audit asks for limited loops, with time, energy and stock free and with no
//! intended rate. A sale's margin is then the least that any mix with one firing of it loses.

use std::collections::BTreeMap;

use multiagent_evidence::{Ask, CheckedModel, Inquiry, Premises, Rejection, Review, Setting};
use multiagent_kernel::{Budget, Integer, MoveId, RateId, Ratio, SlotId, Stop};
use multiagent_solve::lp::{Appraisal, Cone, Effort, Estimate, Loss, Program, Ray, Verdict};
use tracing::info_span;

use super::{
    Handicap,
    worths::{NOISE, float},
};
use crate::{
    effort::{Task, in_shares},
    means::Means,
    program::{Flows, Rows},
    scope::{Scope, raises},
};

/// How much is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Every margin, and the best return.
    Thorough,
    /// The thinnest margin, for little work. In a large model it is that of the plain routes alone.
    Brief,
}

/// A sale, and the price at which a loop through it would break even. Both are for one firing.
#[derive(Clone, Debug)]
pub struct Margin {
    /// The sale.
    pub rate: RateId,
    /// What it pays.
    pub price: f64,
    /// The most that it may pay.
    pub break_even: f64,
    /// Whether some mix with it pays already. Only an audit can tell whether that mix can be played.
    pub is_past: bool,
}

impl Margin {
    /// The share of the break-even price that is left. It is negative for a sale that is past it.
    pub fn room(&self) -> f64 {
        1.0 - self.price / self.break_even.max(f64::MIN_POSITIVE)
    }
}

/// The margins of one target.
#[derive(Clone, Debug, Default)]
pub struct Margins {
    /// The thinnest first. A sale of what money cannot buy has none.
    pub sales: Vec<Margin>,
    /// How many other sales may have one, which the effort did not last for.
    pub unsettled: usize,
    /// The most that any mix brings in for each unit that it spends. There is none where that is not
    /// known, or some mix pays.
    pub best_return: Option<Ratio>,
}

/// Works out the margins of a target.
pub fn margins(
    model: &CheckedModel,
    premises: &Premises,
    target: SlotId,
    (sweep, handicap): (Sweep, &Handicap),
    budget: &Budget,
) -> Result<Margins, Rejection> {
    let _span = info_span!("margins").entered();
    let inquiry = Inquiry::new(model, Review::Unreviewed, premises.clone(), &[])?;
    let asked = |asks: &[Ask]| {
        let queries = inquiry.open().iter().copied();
        Vec::from_iter(queries.filter(|it| it.target == target && asks.contains(&it.ask)))
    };
    // A setting with free limits holds every mix of the one without.
    let limited = asked(&[Ask::Limited]);
    let first = if limited.is_empty() { asked(&[Ask::Endless]) } else { limited };

    let mut all = Margins { best_return: Some(Ratio::ZERO), ..Margins::default() };
    let mut thinnest = BTreeMap::<RateId, Margin>::new();
    for query in [first, asked(&[Ask::Refilled, Ask::Filling])].concat() {
        let part = within(model, &inquiry.setting(model, query)?, (sweep, handicap), budget)?;
        all.unsettled = all.unsettled.max(part.unsettled);
        all.best_return = all.best_return.zip(part.best_return).map(|(one, other)| one.max(other));
        for margin in part.sales {
            if thinnest.get(&margin.rate).is_none_or(|known| margin.room() < known.room()) {
                thinnest.insert(margin.rate, margin);
            }
        }
    }
    all.sales = thinnest.into_values().collect();
    all.sales.sort_by(|a, b| a.room().total_cmp(&b.room()));
    Ok(all)
}

fn within(
    model: &CheckedModel,
    setting: &Setting,
    (sweep, handicap): (Sweep, &Handicap),
    budget: &Budget,
) -> Result<Margins, Stop> {
    let (scope, means) = (Scope::within(model, setting, budget)?, Means::of(setting.net()));
    let averaged = means.as_ref().map(|means| scope.averaged(means));
    let scope = averaged.as_ref().unwrap_or(&scope);
    let is_played = |&id: &MoveId| setting.repeats(id) && handicap.allows(id, &scope.net[id]);
    let moves = Vec::from_iter(scope.live.iter().copied().filter(is_played));
    let rows = Rows {
        gain: Some(scope.target),
        income: true,
        levels: !scope.is_large(),
        ..Rows::default()
    };
    let program = Flows::new(scope, &scope.ranges, &moves, rows).take_program();
    let in_play = vec![true; program.width()];
    let estimate = program.estimate(&in_play, &[]);

    let is_sale = |id: MoveId| {
        scope.is_real(id)
            && scope.is_exact(id)
            && scope.pay(id) > Integer::ZERO
            && scope.goods(id).any(|term| !raises(term))
    };
    let margin = |column: usize, loss: f64, is_past: bool| {
        let (id, pay) = (moves[column], float(&scope.pay(moves[column])));
        let (batch, loss) = (float(&scope.batch(id)), if is_past { loss } else { loss.max(0.0) });
        let (price, break_even) = (pay / batch, (pay + loss).max(0.0) / batch);
        Margin { rate: scope.net[id].rate, price, break_even, is_past: is_past && loss < 0.0 }
    };
    // The plain route of a sale loses no less than its margin, so it tells where to look first.
    let by_route = |column: usize| estimate.as_ref().map_or(f64::INFINITY, |it| it.losses[column]);
    let sales = (0..moves.len()).filter(|&column| is_sale(moves[column]));
    let mut sales = Vec::from_iter(sales.map(|it| (it, margin(it, by_route(it), true))));
    sales.sort_by(|a, b| a.1.room().total_cmp(&b.1.room()));
    let mut margins = Margins { unsettled: sales.len(), ..Margins::default() };
    if sweep == Sweep::Brief && scope.is_large() {
        let first = sales.first().map(|(column, _)| margin(*column, by_route(*column), false));
        margins.sales.extend(first.filter(|margin| margin.break_even.is_finite()));
        return Ok(margins);
    }

    let task = match sweep {
        Sweep::Brief => Task::Extra,
        Sweep::Thorough if scope.is_large() => Task::Advice,
        Sweep::Thorough => Task::Bound,
    };
    let pays = |column: usize| moves.get(column).map_or(Integer::ZERO, |&id| scope.pay(id));
    let mut effort = if sweep == Sweep::Brief { Task::Advice } else { Task::Proof }.effort();
    let mut paying = Paying { pays: &pays, in_play, losses: BTreeMap::new() };
    let Some(prices) = paying.prices(&program, estimate.as_ref(), &mut effort, budget)? else {
        return Ok(margins);
    };
    let has_loops = paying.in_play.contains(&false);
    let appraisal = Appraisal::of_cone(&program, &paying.in_play, prices);
    let mut effort = task.effort();
    for (column, _) in sales {
        let once = [(column, Ratio::ONE)];
        let loss = in_shares(&mut effort, |effort| appraisal.loss_of(&once, effort, budget))?;
        // Its best mix may pass through a sale that is out of play.
        let known = paying.losses.get(&column).copied();
        match (loss, known) {
            (Loss::Of(loss), _) => {
                let loss = if has_loops { loss.min(by_route(column)) } else { loss };
                margins.sales.push(margin(
                    column,
                    known.map_or(loss, |it| it.min(loss)),
                    known.is_some(),
                ));
            }
            (_, Some(known)) => margins.sales.push(margin(column, known, true)),
            (Loss::Endless, None) => {}
            (Loss::Unknown, None) => continue,
        }
        margins.unsettled -= 1;
    }
    if sweep == Sweep::Thorough && !has_loops {
        margins.best_return = match margins.sales.iter().any(|margin| margin.room() == 0.0) {
            true => Some(Ratio::ONE),
            false => program.best_return(&mut Task::Bound.effort(), budget)?,
        };
    }
    Ok(margins)
}

/// The mixes of a program that pay.
struct Paying<'a> {
    /// What a column adds to the target.
    pays: &'a dyn Fn(usize) -> Integer,
    in_play: Vec<bool>,
    /// For each sale in such a mix, the least that one of them loses for each firing of the sale.
    losses: BTreeMap<usize, f64>,
}

impl Paying<'_> {
    /// Takes the payer of each such mix out of play, until the other columns have prices.
    fn prices(
        &mut self,
        program: &Program,
        estimate: Option<&Estimate>,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<Vec<Ratio>>, Stop> {
        let (mut cone, pays) = (Cone::new(program.clone()), self.pays);
        // One cheap good makes many sales pay, and propagation has seen most of them at once.
        let routes = estimate.iter().flat_map(|it| it.losses.iter().copied().enumerate());
        let mut routes = Some(routes.filter(|&(column, loss)| {
            pays(column) > Integer::ZERO && loss < -NOISE * float(&pays(column))
        }));
        loop {
            let rays = match cone.solve(effort, budget)? {
                Verdict::Priced(prices) => return Ok(Some(prices.into_ratios())),
                Verdict::Rays(rays) => rays,
                Verdict::GaveUp => return Ok(None),
            };
            let mut losses = Vec::from_iter(routes.take().into_iter().flatten());
            let mut payers = Vec::from_iter(losses.iter().map(|(column, _)| *column));
            for Ray { mix, .. } in rays {
                let takings = |(column, share): &(usize, Ratio)| share * pays(*column);
                let gain = mix.iter().map(takings).fold(Ratio::ZERO, |sum, it| sum + it);
                let sales = mix.iter().filter(|it| takings(it) > Ratio::ZERO);
                losses
                    .extend(sales.map(|(column, share)| (*column, -(&gain / share).to_f64_fast())));
                payers.extend(mix.iter().max_by_key(|it| takings(it)).map(|it| it.0));
            }
            for (column, loss) in losses {
                self.losses.entry(column).and_modify(|it| *it = it.min(loss)).or_insert(loss);
            }
            for column in payers {
                self.in_play[column] = false;
                cone.set_in_play(column, false);
            }
        }
    }
}
