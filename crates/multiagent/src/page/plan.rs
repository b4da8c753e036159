//! Steps as a table: how often, which rate, and what that does.

use super::{
    Block, Setting, StepRow, Writer,
    phrases::{count, label},
    writer::Unit,
};
use crate::{Amount, Exchange, Good, Model, Step, front::Replay};

/// Rows of a plan on a brief page. The last quarter of them are from its end.
const ROWS: usize = 16;
/// Changes that a row lists there.
const CHANGES: usize = 6;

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
}

/// `11 steps`.
pub(super) fn length(page: &Writer, steps: &[Step]) -> String {
    count(page.number(&Step::firings(steps), 0), "step")
}

impl Plans<'_> {
    pub(super) fn is_target(&self, good: &Good) -> bool {
        // A target in another account may have its two parts quoted.
        let bare = |text: &str| text.replace(['"', '\\'], "");
        let name = label(self.model, good);
        name == self.unit.name
            || good.account() != self.model.player() && bare(&name) == bare(self.unit.name)
    }

    /// `-50 gold` and `+5 potion`: the target, then what is taken, then what is given.
    pub(super) fn changes(&self, page: &Writer, goods: &[Good]) -> Vec<String> {
        let mut goods: Vec<_> = goods.iter().collect();
        goods.sort_by_cached_key(|good| (!self.is_target(good), *good.amount() > 0));
        let (shown, rest) = goods.split_at(page.room(goods.len(), CHANGES));
        let shown = shown.iter().map(|good| {
            let sign = if *good.amount() > 0 { "+" } else { "" };
            let amount = page.number(good.amount(), good.decimals());
            format!("{sign}{amount} {}", label(self.model, good))
        });
        shown.chain((!rest.is_empty()).then(|| format!("and {} more", rest.len()))).collect()
    }

    /// The table of a plan that is played once, from the start.
    pub(super) fn played(&self, page: &mut Writer, steps: &[Step]) {
        self.table(page, steps);
        if !steps.is_empty() {
            page.section.replay = Some(Replay::once(self.unit.name, steps));
        }
    }

    pub(super) fn table(&self, page: &mut Writer, steps: &[Step]) {
        let effect = effects(self.model, steps);
        let mut rows = Vec::new();
        flatten(&Step::fold(steps), 0, &mut rows);
        let room = page.room(rows.len(), ROWS);
        let (cut, hidden) = (room - room / 4, rows.len() - room);
        rows.drain(cut..cut + hidden);
        let worded = rows.iter().map(|Row { depth, times, exchange }| StepRow {
            depth: *depth,
            times: page.number(times, 0),
            name: exchange.as_ref().map_or("these, in turn:".to_owned(), title),
            changes: self.changes(page, &exchange.as_ref().map(&effect).unwrap_or_default()),
        });
        let mut rows: Vec<_> = worded.collect();
        if hidden > 0 {
            let name = format!("… {hidden} more lines; {} shows them", page.option(Setting::All));
            rows.insert(cut, StepRow { name, ..StepRow::default() });
        }
        if !rows.is_empty() {
            page.block(Block::Steps { rows });
        }
    }
}

fn flatten(plan: &[Step], depth: usize, rows: &mut Vec<Row>) {
    for step in plan {
        let (times, steps) = match step {
            Step::Repeat { times, steps } => (times.clone(), steps.as_slice()),
            step => (Amount::from(1), std::slice::from_ref(step)),
        };
        if let [Step::Exchange(exchange)] = steps {
            let times = times * exchange.units();
            rows.push(Row { depth, exchange: Some(exchange.clone().times(&times)), times });
        } else {
            rows.push(Row { depth, times, exchange: None });
            flatten(steps, depth + 1, rows);
        }
    }
}

/// `gamble draws outcome 2`, or `pay [payer: ann, payee: bob]`.
pub(crate) fn title(exchange: &Exchange) -> String {
    let outcome = exchange.outcome().map(|outcome| format!(" draws outcome {outcome}"));
    let roles: Vec<_> = exchange.roles().map(|(role, it)| format!("{role}: {it}")).collect();
    let roles = if roles.is_empty() { String::new() } else { format!(" [{}]", roles.join(", ")) };
    format!("{}{}{roles}", exchange.rate(), outcome.unwrap_or_default())
}

/// What an exchange of a plan does. A plan that names no outcome counts each draw as its average.
pub(super) fn effects<'a>(
    model: &'a Model,
    plan: &[Step],
) -> impl Fn(&Exchange) -> Vec<Good> + use<'a> {
    let names_outcomes = Step::tally(plan).iter().any(|exchange| exchange.outcome().is_some());
    let effect = if names_outcomes { Model::effect } else { Model::mean_effect };
    move |exchange| effect(model, exchange).unwrap_or_default()
}
