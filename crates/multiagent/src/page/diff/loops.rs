//! The loops that a patch opens, makes greater or ends.

use super::changes::sentence;
use crate::{
    Conclusion, DiffReport,
    jobs::diff::{Body, ChangedLoop},
    page::{
        Rule, Writer, audit,
        phrases::{count, on_average},
        writer::Unit,
    },
};

/// Loops that a brief page tells of in a line, and changes that it names for each.
const LOOPS: usize = 8;
const CHANGES: usize = 3;

pub(super) fn write(page: &mut Writer, report: &DiffReport) {
    let body = &report.body;
    let opened: Vec<_> = (1..).zip(&body.new_loops).collect();
    page.gap();
    page.some(&opened, LOOPS, "loop", |page, &(number, it)| {
        let (label, before) = match &it.before {
            None => ("Opened", String::new()),
            Some(before) => {
                let unit = Unit { name: it.found.target(), decimals: before.decimals };
                ("Grown", format!(", which gained {} a pass before", unit.of(page, &before.gain)))
            }
        };
        let payer = page.called(it.found.payer());
        page.prose(
            label,
            format!("loop {number}, through {payer}{before}{}", because(page, body, it)),
        );
    });
    page.some(&body.ended_loops, LOOPS, "ended loop", |page, it @ ChangedLoop { found, .. }| {
        let unit = Unit { name: found.target(), decimals: found.decimals() };
        let gain = unit.of(page, audit::pass(found).0) + on_average(found.basis());
        let payer = page.called(found.payer());
        page.prose(
            "Ended",
            format!("a loop of +{gain} through {payer}{}", because(page, body, it)),
        );
    });
    if body.other_loops > 0 {
        page.prose(
            "Kept",
            format!("{}, no greater than before or else allowed", count(body.other_loops, "loop")),
        );
    }
    doubts(page, report);
    audit::list_loops(
        page,
        report.model(),
        opened.iter().map(|&(number, it)| (number, &it.found)).collect(),
    );
}

/// The changes in the rates of a loop.
fn because(page: &Writer, body: &Body, changed: &ChangedLoop) -> String {
    let changes = &changed.changes;
    let (shown, rest) = changes.split_at(page.room(changes.len(), CHANGES));
    let shown = shown.iter().map(|&at| sentence(page, &body.changes[at]));
    let rest = (!rest.is_empty()).then(|| format!("and {}", count(rest.len(), "more change")));
    let all: Vec<_> = shown.chain(rest).collect();
    if all.is_empty() { String::new() } else { format!(": {}", all.join("; ")) }
}

/// What the audits have left open, and what they found that is no loop.
fn doubts(page: &mut Writer, report: &DiffReport) {
    let (body, audit) = (&report.body, &report.audit);
    if body.complete.before == Some(false) && !body.new_loops.is_empty() {
        page.prose(
            "Old",
            "not every loop of the old version was listed, so one of these may have been there",
        );
    }
    for warning in audit.warnings() {
        page.prose("Warning", warning.to_string()).alert(Rule::HiddenLoop, &[&warning.to_string()]);
    }
    if body.new_loops.is_empty()
        && report.conclusion() != Conclusion::Clear
        && report.stop().is_none()
    {
        page.prose("Audit", audit::verdict::of_all(page, audit) + ". `multiagent audit` says more");
    }
    audit::allowed(page, audit);
}
