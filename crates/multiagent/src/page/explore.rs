//! The report of an exploration, and of its evidence.

use super::{
    Writer,
    phrases::count,
    plan::{Plans, length},
    standing::{assumptions, reviewer, scope, stopped},
    writer::Unit,
};
use crate::{Counterexample, Coverage, ExploreReport, Good, jobs::verify::ExploreClaim};

/// Balances that an abridged list shows.
const BALANCES: usize = 8;
/// Balances on one line.
const ROW: usize = 4;

pub(crate) fn write(page: &mut Writer, report: &ExploreReport) {
    let model = report.model();
    let plans = Plans { model, unit: Unit { name: model.currency().unwrap_or(""), decimals: 0 } };
    let (states, edges) = (count(report.states(), "state"), count(report.edges(), "edge"));
    let depth = count(report.depth().unwrap_or(0), "step");
    let answer = match (report.coverage(), report.always(), report.counterexample()) {
        (_, Some(always), Some(found)) => {
            format!("Broken: {always} is false {}", after(page, found))
        }
        (Coverage::Complete, Some(always), _) => {
            format!("Holds: {always} in every reachable state")
        }
        (Coverage::Depth, Some(always), _) => format!("Holds within {depth}: {always}"),
        (Coverage::Complete, None, _) => format!("Complete: {states} and {edges}"),
        (Coverage::Depth, None, _) => format!("Within {depth}: {states} and {edges}"),
        _ => format!("Undecided: the exploration stopped after {states}"),
    };
    page.headline(report.conclusion(), answer + ".");
    stopped(page, report.stop());

    page.gap();
    if let Some(found) = report.counterexample() {
        trace(page, plans, "Plan", "no shorter one breaks the condition", found);
    }
    let covered = match report.coverage() {
        Coverage::Complete if report.always().is_none() => "every reachable state".to_owned(),
        Coverage::Complete => format!("all {states}, with {edges}"),
        Coverage::Depth => format!("every state within {depth}, {states} in all; more lie beyond"),
        Coverage::Broken => format!("{states}, up to the first that breaks the condition"),
        _ if report.always().is_some() => format!("only {states}, which keep the condition"),
        _ => format!("only {states}"),
    };
    page.field("Covered", covered);
    match (report.to_deadlock(), report.has_deadlock()) {
        (Some(found), _) => {
            let text = format!("no rate can fire {}", after(page, found));
            trace(page, plans, "Deadlock", &text, found);
        }
        (None, Some(_)) => _ = page.field("Deadlock", "none"),
        (None, None) => _ = page.field("Deadlock", "not known: not every state was covered"),
    }
    let label = if report.coverage() == Coverage::Complete { "Highest" } else { "Top seen" };
    balances(page, plans, label, report.highest());

    page.gap();
    if report.always().is_some() && !model.is_reviewed() {
        reviewer(page, model);
    }
    assumptions(page, &model.open_assumptions());
    let done = match report.coverage() {
        Coverage::Complete | Coverage::Depth => "Explored",
        Coverage::Broken => "Replayed",
        _ => "This is no all-clear",
    };
    scope(page, &format!("{done} for"), model.version());
}

fn after(page: &Writer, found: &Counterexample) -> String {
    match found.steps() {
        [] => "at the start".to_owned(),
        steps => format!("after {}", length(page, steps)),
    }
}

fn trace(page: &mut Writer, plans: Plans, label: &str, text: &str, found: &Counterexample) {
    page.field(label, text);
    plans.played(page, found.steps());
    balances(page, plans, "Leaves", found.balances());
}

/// `12.50 gold, 3 potion`: the largest first, and none that is zero.
fn balances(page: &mut Writer, plans: Plans, label: &str, goods: &[Good]) {
    let mut goods: Vec<_> = goods.iter().filter(|good| *good.amount() > 0).collect();
    goods.sort_by(|a, b| b.amount().cmp(a.amount()));
    if goods.is_empty() {
        page.field(label, "nothing");
    }
    let (shown, rest) = goods.split_at(page.room(goods.len(), BALANCES));
    for (at, row) in shown.chunks(ROW).enumerate() {
        let row = row.iter().map(|good| {
            format!(
                "{} {}",
                page.number(good.amount(), good.decimals()),
                super::phrases::label(plans.model, good)
            )
        });
        let row = row.collect::<Vec<_>>().join(", ");
        page.field(if at == 0 { label } else { "" }, row);
    }
    page.left_out(rest.len(), "balance");
}

/// What valid evidence of an exploration proves.
pub(super) fn proved(claim: &ExploreClaim) -> String {
    let states = count(claim.states.unwrap_or(0), "state");
    let edges = count(claim.edges.unwrap_or(0), "edge");
    let depth = count(claim.depth.unwrap_or(0), "step");
    let deadlock = match claim.deadlock {
        Some(true) => ", and a deadlock",
        Some(false) => ", and no deadlock",
        None => "",
    };
    match (claim.coverage, claim.always.as_deref()) {
        (Coverage::Broken, Some(always)) => {
            format!("its steps lead to a state that breaks {always}")
        }
        (Coverage::Complete, Some(always)) => format!("{always} in every reachable state"),
        (Coverage::Depth, Some(always)) => format!("{always} in every state within {depth}"),
        (Coverage::Complete, None) => format!("the model has {states} and {edges}{deadlock}"),
        (Coverage::Depth, None) => format!("within {depth} lie {states} and {edges}{deadlock}"),
        _ => "an exploration was stopped, and proves nothing".to_owned(),
    }
}
