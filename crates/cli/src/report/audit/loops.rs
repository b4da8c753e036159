//! Loops, step by step or in a line each.

use multiagent::{Basis, Loop, Model};

use super::fixes;
use crate::{
    report::{Page, obstacles, page::Unit, plan::Plans},
    wording,
};

/// Loops that an abridged report shows step by step, and then in a line each.
const FULL: usize = 3;
const BRIEF: usize = 25;
/// Fixes that it offers for one loop.
const FIXES: usize = 2;

const MEANT: &str =
    "then mark the rate that uses the limit `intended`, or allow a total with --max-gain";

/// Lists some loops with their numbers, the findings first.
pub(super) fn list(page: &mut Page, model: &Model, mut loops: Vec<(usize, &Loop)>) {
    loops.sort_by_key(|(_, found)| !found.is_finding());
    let new = loops.iter().filter(|(_, found)| found.is_finding()).count();
    let full =
        if page.room(loops.len(), 0) == loops.len() { loops.len() } else { page.room(new, FULL) };
    let (full, brief) = loops.split_at(full);
    for &(number, found) in full {
        page.gap();
        in_full(page, model, number, found);
    }
    page.gap();
    page.some(brief, BRIEF, "loop", |page, &(number, found)| {
        let (unit, payer) = (unit(found), found.payer());
        let fix = found.fixes().first().map(|fix| format!("; {}", fixes::fix(page, unit, fix)));
        let gain = unit.of(page, wording::pass(found).0) + wording::on_average(found.basis());
        let line = match wording::excuse(found) {
            Some(excuse) => format!("{excuse}: +{gain} from {payer}"),
            None => format!("+{gain}{}", fix.unwrap_or(format!(" from {payer}"))),
        };
        page.field(&format!("Loop {number}"), line);
    });
    if (1..=BRIEF + 1).contains(&brief.len()) {
        page.field("", "--all shows their steps");
    }
}

fn unit(found: &Loop) -> Unit<'_> {
    Unit { name: found.target(), decimals: found.decimals() }
}

fn in_full(page: &mut Page, model: &Model, number: usize, found: &Loop) {
    let (unit, plans) = (unit(found), Plans { model, unit: unit(found) });
    let mut summary = wording::pace_with(found, |amount, decimals| page.number(amount, decimals));
    if *found.capital() > 0 {
        summary += &format!(", needs {} to start", unit.of(page, found.capital()));
    }
    summary.extend(wording::excuse(found).map(|excuse| format!("; {excuse}")));
    page.field(&format!("Loop {number}"), summary);
    if !found.needs().is_empty() {
        let needs = wording::goods(model, found.needs());
        page.prose("Needs", format!("{needs} more than the start has"));
    }
    if !found.setup().is_empty() {
        page.field("Set-up", format!("{}, once", plans.length(page, found.setup())));
        plans.table(page, found.setup());
        page.field("Then", "again and again");
    }
    plans.table(page, wording::pass(found).1);
    if found.basis() == Basis::Expected {
        page.field("Chance", "each draw counts as its average; bad luck can end a run");
    }
    if !found.leftovers().is_empty() && found.rounded().is_none() {
        page.field("Leaves", plans.changes(page, found.leftovers()) + " each time");
    }
    if !found.limited_by().is_empty() {
        page.prose("Uses up", wording::limits(model, found));
        if found.is_finding() {
            page.prose("Meant?", MEANT);
        }
    } else if let Some(reasons) = obstacles(found.withheld()) {
        page.field("Ends", format!("it has no certificate, because {reasons}"));
    }
    let fixes = &found.fixes()[..page.room(found.fixes().len(), FIXES)];
    for (at, fix) in fixes.iter().enumerate() {
        let (label, or) = if at == 0 { ("Fix", "") } else { ("", "or ") };
        page.field(label, format!("{or}{}", fixes::fix(page, unit, fix)));
    }
}
