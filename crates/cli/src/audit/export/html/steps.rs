//! Steps as a table: how often, which rate, and what that takes and gives.

use maud::{Markup, html};
use multiagent::{Amount, Exchange, Good, Step};

use super::{Subject, Text, abridged};
use crate::audit::export::wording::{self, count, number};

/// Rows at each end of a table that is abridged.
const ENDS: usize = 8;
/// The most rows of one that is not.
const ROWS: usize = 30;
/// Goods in one cell.
const GOODS: usize = 10;

/// An asset in an account.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Holding {
    /// `potion`, or `shop.potion`.
    pub(super) name: String,
    account: String,
    pub(super) decimals: u32,
    pub(super) is_target: bool,
}

impl Holding {
    pub(super) fn of(subject: Subject, good: &Good) -> Self {
        let (account, asset) = (good.account().to_owned(), good.asset());
        let is_own = account == subject.model.player();
        let name = if is_own { asset.to_owned() } else { format!("{account}.{asset}") };
        // A target in another account may have its two parts quoted.
        let bare = |text: &str| text.replace(['"', '\\'], "");
        let is_target = name == subject.target || !is_own && bare(&name) == bare(subject.target);
        Self { name, account, decimals: good.decimals(), is_target }
    }

    pub(super) fn all(subject: Subject, goods: &[Good]) -> Vec<(Self, Amount)> {
        let mut all: Vec<_> =
            goods.iter().map(|it| (Self::of(subject, it), it.amount().clone())).collect();
        all.sort_by_key(|it| !it.0.is_target);
        all
    }
}

/// `pay (payer: ann, payee: bob)`.
pub(super) fn title(exchange: &Exchange) -> String {
    let roles = exchange.roles().map(|(role, account)| format!("{role}: {account}"));
    match roles.collect::<Vec<_>>().join(", ").as_str() {
        "" => wording::doing(exchange),
        roles => format!("{} ({roles})", wording::doing(exchange)),
    }
}

/// `5 potion, 5 stamp`.
pub(super) fn goods(goods: &[(Holding, Amount)]) -> Markup {
    let (shown, rest) = abridged(goods, GOODS);
    html! {
        @for (at, (good, amount)) in shown.iter().enumerate() {
            @if at > 0 { ", " }
            span.money[good.is_target] { (number(amount, good.decimals)) " " (Text(&good.name)) }
        }
        @if rest > 0 { " and " (rest) " more" }
    }
}

struct Row<'a> {
    depth: usize,
    times: Amount,
    /// The head of a repeat has none.
    exchange: Option<&'a Exchange>,
}

/// A table of some plans, each under its heading if it has one.
pub(super) fn table(subject: Subject, plans: &[(&str, &[Step])]) -> Markup {
    html! {
        table.steps {
            thead { tr { th { "Step" } th { "Takes" } th { "Gives" } } }
            @for (heading, plan) in plans.iter().filter(|it| !it.1.is_empty()) {
                tbody {
                    @if !heading.is_empty() { tr { th.phase colspan="3" { (heading) } } }
                    (rows(subject, &Step::fold(plan)))
                }
            }
        }
    }
}

fn rows(subject: Subject, plan: &[Step]) -> Markup {
    let (effect, mut rows) = (wording::effects(subject.model, plan), Vec::new());
    list(plan, 0, &mut rows);
    let hidden = if rows.len() > ROWS { rows.drain(ENDS..rows.len() - ENDS).count() } else { 0 };
    html! {
        @for (at, Row { depth, times, exchange }) in rows.iter().enumerate() {
            @if hidden > 0 && at == ENDS {
                tr { td.quiet colspan="3" { "… " (count(hidden, "more row")) ", which --json has" } }
            }
            @let indent = (*depth > 0).then(|| format!("padding-left:{}em", depth + 1));
            @let count = html! { span.quiet { (number(times, 0)) " × " } };
            tr {
                @if let Some(exchange) = exchange {
                    @let changes = Holding::all(subject, &effect(&(*exchange).clone().times(times)));
                    @let (given, taken): (Vec<_>, Vec<_>) = changes.into_iter().partition(|it| it.1 > 0);
                    @let taken: Vec<_> = taken.into_iter().map(|(good, it)| (good, -it)).collect();
                    td style=[indent] { (count) (Text(title(exchange))) }
                    td { (goods(&taken)) }
                    td { (goods(&given)) }
                } @else {
                    td colspan="3" style=[indent] { (count) "these, in turn:" }
                }
            }
        }
    }
}

fn list<'a>(plan: &'a [Step], depth: usize, rows: &mut Vec<Row<'a>>) {
    for step in plan {
        match step {
            Step::Exchange(it) => {
                rows.push(Row { depth, times: it.units().clone(), exchange: Some(it) })
            }
            Step::Repeat { times, steps, .. } => match &steps[..] {
                [Step::Exchange(it)] => {
                    rows.push(Row { depth, times: times.clone() * it.units(), exchange: Some(it) });
                }
                _ => {
                    rows.push(Row { depth, times: times.clone(), exchange: None });
                    list(steps, depth + 1, rows);
                }
            },
            _ => {}
        }
    }
}
