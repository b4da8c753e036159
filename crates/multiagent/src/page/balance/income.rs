//! The best plan, how sure its income is, and what limits it.

use super::{each_period, per_period, table};
use crate::{
    Model,
    jobs::balance::{Body, Limit, PlanEntry},
    page::{Writer, phrases::figure},
};

/// Rates and limits that a brief page shows.
const RATES: usize = 10;
const SALES: usize = 5;
const LIMITS: usize = 5;

pub(super) fn write(page: &mut Writer, model: &Model, body: &Body) {
    let Some(income) = body.income.filter(|_| body.per.is_some() || !body.plan.is_empty()) else {
        return;
    };
    let replay = match body.reached {
        _ if body.exact => "a replayed plan earns it".to_owned(),
        Some(reached) => {
            format!("a replay in whole firings earns {}", per_period(page, body, reached))
        }
        None => "no way was found to replay the plan".to_owned(),
    };
    let bound = match (body.proved, body.exact) {
        (true, true) => ", and checked prices allow no more".to_owned(),
        (true, false) => format!("; checked prices allow no more than {}", figure(income)),
        (false, _) if body.at_least => {
            "; the work ended before a better plan was ruled out, so there are no worths".to_owned()
        }
        (false, _) => String::new(),
    };
    let luck = if body.draws.is_empty() { "" } else { ". Each draw counts as its average" };
    page.prose("Proof", format!("{replay}{bound}{luck}"));

    let each = each_period(body.per.as_deref());
    if page.is_brief() {
        in_brief(page, model, body);
    } else {
        table(
            page,
            (&body.plan, RATES, "rates"),
            ["Best plan", &each, &body.target],
            |page, entry| {
                let earned = Some(earned(body, entry)).filter(|it| *it != 0.0);
                [
                    page.called(&entry.rate).into_owned(),
                    figure(entry.times),
                    earned.map_or(String::new(), figure),
                ]
            },
        );
    }
    let row = |page: &Writer, limit: &Limit| {
        let unit = limit.unit.map_or(String::new(), |unit| format!(", in {unit}s"));
        [format!("{}{unit}", page.called(&limit.asset)), figure(limit.amount), figure(limit.worth)]
    };
    table(page, (&body.limits, LIMITS, "limits"), ["Limit", &each, "one more adds"], row);
}

fn earned(body: &Body, entry: &PlanEntry) -> f64 {
    let amount = |goods: &std::collections::BTreeMap<_, _>| goods.get(&body.target).copied();
    amount(&entry.gives).unwrap_or(0.0) - amount(&entry.takes).unwrap_or(0.0)
}

/// What the player does, and where the money comes from. Trades follow from the rest.
fn in_brief(page: &mut Writer, model: &Model, body: &Body) {
    let is_trade = |entry: &PlanEntry| {
        let is_limit = |good: &String| body.limits.iter().any(|limit| limit.asset == *good);
        earned(body, entry) != 0.0 && !entry.takes.keys().any(is_limit)
    };
    let is_the_clocks =
        |it: &PlanEntry| model.is_scheduled(&it.rate) || Some(&it.rate) == body.per.as_ref();
    let work = body.plan.iter().filter(|entry| !is_trade(entry) && !is_the_clocks(entry));
    let work =
        Vec::from_iter(work.map(|it| format!("{} × {}", figure(it.times), page.called(&it.rate))));
    if !work.is_empty() {
        page.prose("Plan", page.names(&work, RATES));
    }
    let mut paid = Vec::from_iter(body.plan.iter().map(|entry| (earned(body, entry), &entry.rate)));
    paid.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
    for (label, sign, word) in [("Earns", 1.0, "from"), ("Spends", -1.0, "on")] {
        let parts = paid.iter().filter(|(amount, _)| sign * amount > 0.0);
        let parts =
            parts.map(|(it, rate)| format!("{} {word} {}", figure(it.abs()), page.called(rate)));
        let parts = Vec::from_iter(parts);
        if !parts.is_empty() {
            page.prose(label, page.names(&parts, SALES));
        }
    }
}
