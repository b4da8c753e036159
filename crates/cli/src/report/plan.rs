//! Steps as a table: how often, which rate, and what that does.

use multiagent::{Amount, Exchange, Good, Model, Step};
use unicode_width::UnicodeWidthStr;

use super::{Page, count, page::Unit};
use crate::{terminal::printable, wording};

/// Rows of an abridged plan, of which the last [`TAIL`] are from its end.
const ROWS: usize = 16;
const TAIL: usize = 4;
/// Changes that an abridged row lists.
const CHANGES: usize = 6;
/// A name that is wider than this does not push the other rows apart.
const WIDEST_NAME: usize = 40;

/// Writes the steps and the goods of one model.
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
}

impl Plans<'_> {
    /// `11 steps`.
    pub(super) fn length(&self, page: &Page, steps: &[Step]) -> String {
        count(page.number(&Step::firings(steps), 0), "step")
    }

    /// `potion`, or `shop.potion`.
    pub(super) fn name(&self, good: &Good) -> String {
        wording::label(self.model, good)
    }

    /// `-50 gold  +5 potion`: the target, then what is taken, then what is given.
    pub(super) fn changes(&self, page: &Page, goods: &[Good]) -> String {
        let mut goods: Vec<_> = goods.iter().map(|good| (self.name(good), good)).collect();
        goods.sort_by_key(|(name, good)| (name != self.unit.name, *good.amount() > 0));
        let (shown, rest) = goods.split_at(page.room(goods.len(), CHANGES));
        let shown = shown.iter().map(|(name, good)| {
            let sign = if *good.amount() > 0 { "+" } else { "" };
            format!("{sign}{} {name}", page.number(good.amount(), good.decimals()))
        });
        let more = (!rest.is_empty()).then(|| format!("and {} more", rest.len()));
        shown.chain(more).collect::<Vec<_>>().join("  ")
    }

    pub(super) fn table(&self, page: &mut Page, steps: &[Step]) {
        let effect = wording::effects(self.model, steps);
        let (steps, mut rows) = (Step::fold(steps), Vec::new());
        flatten(&steps, 0, &mut rows);
        let hidden = rows.len() - page.room(rows.len(), ROWS);
        if hidden > 0 {
            rows.drain(ROWS - TAIL..ROWS - TAIL + hidden);
        }
        let numbers: Vec<_> = rows.iter().map(|row| page.number(&row.times, 0)).collect();
        let digits = numbers.iter().map(|number| number.width()).fold(3, usize::max);
        let heads = rows.iter().zip(numbers).map(|(row, number)| {
            let what = row.exchange.as_ref().map_or("these, in turn:".to_owned(), title);
            printable(&format!("{}{number:>digits$} × {what}", "    ".repeat(row.depth)))
        });
        let heads: Vec<_> = heads.collect();
        let widths = heads.iter().zip(&rows).filter(|it| it.1.exchange.is_some());
        let widths = widths.map(|it| it.0.width()).filter(|&width| width <= digits + WIDEST_NAME);
        let width = widths.max().unwrap_or(0);
        for (at, (row, head)) in rows.iter().zip(heads).enumerate() {
            if hidden > 0 && at == ROWS - TAIL {
                page.line(format!("     … {hidden} more lines; --all shows them"));
            }
            let changes =
                self.changes(page, &row.exchange.as_ref().map(&effect).unwrap_or_default());
            let padding = " ".repeat(width.saturating_sub(head.width()));
            page.line(format!("   {head}{padding}    {changes}"));
        }
    }
}

fn flatten(plan: &[Step], depth: usize, rows: &mut Vec<Row>) {
    for step in plan {
        let (times, steps) = match step {
            Step::Repeat { times, steps, .. } => (times.clone(), steps.as_slice()),
            step => (Amount::from(1), std::slice::from_ref(step)),
        };
        if let [Step::Exchange(exchange)] = steps {
            let times = times * exchange.units();
            rows.push(Row { depth, exchange: Some(exchange.clone().times(&times)), times });
        } else if let Step::Repeat { .. } = step {
            rows.push(Row { depth, times, exchange: None });
            flatten(steps, depth + 1, rows);
        }
    }
}

/// `pay [payer: ann, payee: bob]`.
fn title(exchange: &Exchange) -> String {
    let roles: Vec<_> = exchange.roles().map(|(role, it)| format!("{role}: {it}")).collect();
    let roles = if roles.is_empty() { String::new() } else { format!(" [{}]", roles.join(", ")) };
    format!("{}{roles}", wording::doing(exchange))
}
