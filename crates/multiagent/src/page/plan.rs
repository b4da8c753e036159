//! Steps as a table: how often, which rate, and what that does.

use std::collections::HashMap;

use super::{
    Block, Detail, Setting, StepRow, Writer,
    moved::{Moved, Start},
    phrases::{count, slot},
    sets::{Blends, Change, folded},
    writer::Unit,
};
use crate::{Amount, Exchange, Good, Model, Step, front::Replay, play::duration};

/// Rows of a plan on a brief page. The last quarter of them are from its end.
const ROWS: usize = 16;
/// Rows that the pass of a loop may take there, if each is of another rate.
const RATES_OF_A_PASS: usize = 32;
/// Changes that a row lists there, and on a long page.
const CHANGES: usize = 6;
const MOST_CHANGES: usize = 20;

/// Writes the steps and the goods of one model, for one target.
#[derive(Clone, Copy)]
pub(super) struct Plans<'a> {
    pub(super) model: &'a Model,
    pub(super) unit: Unit<'a>,
}

struct Row {
    depth: usize,
    times: Amount,
    /// The exchange, and how many of it are in the row. The head of a repeat has none.
    exchange: Option<Exchange>,
    /// How often it has fired before this row.
    earlier: Amount,
}

/// `11 steps`.
pub(super) fn length(page: &Writer, steps: &[Step]) -> String {
    count(page.number(&page.firings(steps), 0), "step")
}

impl Plans<'_> {
    pub(super) fn is_target(&self, good: &Good) -> bool {
        // A target in another account may have its two parts quoted.
        let bare = |text: &str| text.replace(['"', '\\'], "");
        let name = slot(self.model, good.account(), good.asset());
        name == self.unit.name
            || good.account() != self.model.player() && bare(&name) == bare(self.unit.name)
    }

    /// What a plan leaves over.
    pub(super) fn leftovers(&self, page: &Writer, plan: &[Step], goods: &[Good]) -> Vec<String> {
        self.worded(page, Blends::of(self.model, plan).leftovers(goods))
    }

    /// `-50 gold` and `+5 potion`: the target, then what is taken, then what is given.
    fn worded(&self, page: &Writer, mut goods: Vec<Change>) -> Vec<String> {
        goods.sort_by_cached_key(|Change { good, .. }| (!self.is_target(good), *good.amount() > 0));
        let all = goods.len();
        let mut room = page.room(all, CHANGES);
        if page.options.detail == Detail::Long && all > MOST_CHANGES + 1 {
            room = MOST_CHANGES;
        }
        // However much a rate takes, half of the room is for what it gives.
        let first_given = goods
            .partition_point(|Change { good, .. }| self.is_target(good) || *good.amount() <= 0);
        let given = (all - first_given).min(room / 2);
        goods.drain(first_given.min(room - given)..first_given);
        let shown = goods[..room].iter().map(|change @ Change { good, .. }| {
            let sign = if *good.amount() > 0 { "+" } else { "" };
            let amount = page.number(good.amount(), good.decimals());
            format!("{sign}{amount} {}", change.name(self.model))
        });
        shown.chain((room < all).then(|| format!("and {} more", all - room))).collect()
    }

    /// The table of a plan that is played once, from the start.
    pub(super) fn played(&self, page: &mut Writer, steps: &[Step]) {
        self.table(page, steps);
        if !steps.is_empty() {
            page.section.replay = Some(Replay::once(self.unit.name, steps));
        }
    }

    pub(super) fn table(&self, page: &mut Writer, steps: &[Step]) {
        self.table_after(page, (&[], &[]), steps);
    }

    /// The table of a plan that does not start from the opening state.
    pub(super) fn table_after(&self, page: &mut Writer, start: Start, steps: &[Step]) {
        self.abridged(page, (start, steps), ROWS, &[]);
    }

    /// The table of a loop's pass. However long that is, it shows each of the `key_rates`.
    pub(super) fn table_of_pass(
        &self,
        page: &mut Writer,
        start: Start,
        steps: &[Step],
        key_rates: &[&str],
    ) {
        self.abridged(page, (start, steps), RATES_OF_A_PASS, key_rates);
    }

    fn abridged(
        &self,
        page: &mut Writer,
        (start, steps): (Start, &[Step]),
        most_rates: usize,
        key_rates: &[&str],
    ) {
        let remark = |name| StepRow { name, ..StepRow::default() };
        let all = page.option(Setting::All);
        let (effect, blends) = (effects(self.model, steps), Blends::of(self.model, steps));
        let moved = Moved::of(self.model, start, steps);
        let steps = &folded(self.model, steps);
        let mut rows = Vec::new();
        flatten(&Step::fold(steps), 0, &mut HashMap::new(), &mut rows);
        let mut table = Vec::new();
        if let Some(totals) = totals(page, steps, rows.len(), most_rates) {
            table.push(remark(format!(
                "In all, over {} lines; {all} shows their order",
                rows.len()
            )));
            rows = totals;
        }

        let changes = |exchange: &Exchange, earlier: &Amount| {
            let (goods, time) = match moved.by(self.model, exchange, earlier) {
                Some((goods, time)) => (blends.changes(exchange, goods), time),
                None => (effect(exchange), takes(self.model, exchange)),
            };
            let mut changes = self.worded(page, goods);
            changes.extend((time > 0).then(|| format!("in {}", duration(&time))));
            changes
        };
        let worded = |Row { depth, times, exchange, earlier }: &Row| StepRow {
            depth: *depth,
            times: page.number(times, 0),
            name: exchange
                .as_ref()
                .map_or("these, in turn:".to_owned(), |it| titled(&page.called(it.rate()), it)),
            changes: exchange.as_ref().map(|it| changes(it, earlier)).unwrap_or_default(),
        };
        let is_shown = shown(&rows, page.room(rows.len(), most_rates), key_rates);
        let marked: Vec<_> = rows.iter().zip(is_shown).collect();
        for run in marked.chunk_by(|(_, is_shown), (_, is_next_shown)| is_shown == is_next_shown) {
            match run {
                [(_, false), _, ..] => {
                    table.push(remark(format!("… {} more lines; {all} shows them", run.len())));
                }
                _ => table.extend(run.iter().map(|(row, _)| worded(row))),
            }
        }
        if !table.is_empty() {
            page.block(Block::Steps { rows: table });
        }
    }
}

/// How often each rate fires in all, where a plan has too many `lines` and that leaves out less.
fn totals(page: &Writer, steps: &[Step], lines: usize, most_rates: usize) -> Option<Vec<Row>> {
    if page.room(lines, ROWS) == lines {
        return None;
    }
    let totals = Step::tally(steps);
    let fits = |rows| page.room(rows, most_rates) == rows;
    let is_worth_the_order = 2 * totals.len() <= lines || fits(totals.len()) && !fits(lines);
    let row = |total: Exchange| Row {
        depth: 0,
        times: total.units().clone(),
        exchange: Some(total),
        earlier: 0.into(),
    };
    is_worth_the_order.then(|| totals.into_iter().map(row).collect())
}

/// Which rows to show: the first of each key rate, and both ends with the `room` that is left.
fn shown(rows: &[Row], room: usize, key_rates: &[&str]) -> Vec<bool> {
    let first_of = |&rate: &&str| {
        rows.iter().position(|row| row.exchange.as_ref().is_some_and(|it| it.rate() == rate))
    };
    let mut is_shown = vec![false; rows.len()];
    key_rates.iter().filter_map(first_of).for_each(|at| is_shown[at] = true);
    let others: Vec<_> = (0..rows.len()).filter(|&at| !is_shown[at]).collect();
    let room = room.saturating_sub(rows.len() - others.len());
    let ends = others.iter().take(room - room / 4).chain(others.iter().rev().take(room / 4));
    ends.for_each(|&at| is_shown[at] = true);

    // A row would mislead without the heads of the repeats that it stands in.
    let mut depth = 0;
    for (row, is_shown) in rows.iter().zip(&mut is_shown).rev() {
        if *is_shown || row.depth < depth {
            (*is_shown, depth) = (true, row.depth);
        }
    }
    is_shown
}

/// `fired` is how often each exchange has fired so far.
fn flatten(
    plan: &[Step],
    depth: usize,
    fired: &mut HashMap<Exchange, Amount>,
    rows: &mut Vec<Row>,
) {
    for step in plan {
        let (times, steps) = match step {
            Step::Repeat { times, steps } => (times.clone(), steps.as_slice()),
            step => (Amount::from(1), std::slice::from_ref(step)),
        };
        if let [Step::Exchange(exchange)] = steps {
            let times = times * exchange.units();
            let count = fired.entry(exchange.clone().times(1)).or_default();
            let earlier = std::mem::replace(count, times.clone() + &*count);
            rows.push(Row {
                depth,
                exchange: Some(exchange.clone().times(&times)),
                times,
                earlier,
            });
        } else {
            rows.push(Row { depth, times: times.clone(), exchange: None, earlier: 0.into() });
            flatten(steps, depth + 1, fired, rows);
            for exchange in Step::tally(steps) {
                let count = fired.entry(exchange.clone().times(1)).or_default();
                *count = (times.clone() - 1) * exchange.units() + &*count;
            }
        }
    }
}

/// How long the firings of an exchange keep their worker busy, by its constant duration.
fn takes(model: &Model, exchange: &Exchange) -> Amount {
    let lowered = exchange.lower(model).ok().filter(|it| it.outcome.is_none());
    let bound = lowered.and_then(|it| model.checked().rules().bind(it.rate, &it.accounts).ok());
    Amount::of(bound.map(|bound| bound.takes).unwrap_or_default()) * exchange.units()
}

/// `gamble draws outcome 2`, `pay [payer: ann, payee: bob]`, or `order [n: 200]`.
pub(super) fn titled(rate: &str, exchange: &Exchange) -> String {
    let outcome = exchange.outcome().map(|outcome| format!(" draws outcome {outcome}"));
    let roles: Vec<_> = exchange
        .roles()
        .chain(exchange.chosen())
        .map(|(role, it)| format!("{role}: {it}"))
        .collect();
    let roles = if roles.is_empty() { String::new() } else { format!(" [{}]", roles.join(", ")) };
    format!("{rate}{}{roles}", outcome.unwrap_or_default())
}

/// What an exchange of a plan does. A plan that names no outcome counts each draw as its average.
pub(super) fn effects<'a>(
    model: &'a Model,
    plan: &[Step],
) -> impl Fn(&Exchange) -> Vec<Change> + use<'a> {
    let names_outcomes = Step::tally(plan).iter().any(|exchange| exchange.outcome().is_some());
    let effect = if names_outcomes { Model::effect } else { Model::mean_effect };
    let blends = Blends::of(model, plan);
    move |exchange| blends.changes(exchange, effect(model, exchange).unwrap_or_default())
}
