//! The report of a search.

use super::{
    Writer,
    coverage::coverage,
    phrases::{count, obstacles},
    plan::{Plans, length},
    standing::{self, footer, stopped},
    writer::Unit,
};
use crate::{Amount, Outcome, SearchReport};

/// What the search was asked for.
pub(crate) struct Asked {
    pub(crate) depth: u64,
    pub(crate) min_gain: Option<Amount>,
    pub(crate) restore: bool,
}

pub(crate) fn write(page: &mut Writer, report: &SearchReport, asked: &Asked) {
    let unit = Unit { name: report.target(), decimals: report.decimals() };
    let plans = Plans { model: report.model(), unit };
    let (gain, length) = (unit.of(page, report.gain()), length(page, report.steps()));
    let (depth, states) = (count(asked.depth, "step"), count(report.states(), "state"));
    let answer = match (report.outcome(), &asked.min_gain) {
        (Outcome::Found, _) => format!("Found: {gain} can be gained in {length}"),
        (Outcome::Exhausted, Some(least)) => {
            format!("Not found: {} cannot be gained within {depth}", unit.of(page, least))
        }
        (Outcome::Exhausted, None) => format!("The highest gain within {depth} is {gain}"),
        _ => format!("Undecided: the search stopped after {states}"),
    };
    let restored = asked.restore && report.outcome() != Outcome::Stopped;
    let restored = if restored { ", with all else restored" } else { "" };
    standing::headline(page, report.conclusion(), report.status(), &format!("{answer}{restored}"));
    coverage(page, report.model());
    stopped(page, report.stop());

    page.gap();
    if !report.steps().is_empty() {
        let (label, quality) = match report.outcome() {
            Outcome::Found => ("Plan", "; no shorter plan gains enough"),
            Outcome::Exhausted => ("Best", ""),
            _ => ("Best", "; more may be possible"),
        };
        page.field(label, format!("+{gain} in {length}{quality}"));
        plans.played(page, report.steps());
        let repeats = match obstacles(report.withheld()) {
            Some(reasons) => format!("not certified, because {reasons}"),
            None => "forever".to_owned(),
        };
        page.field("Repeats", repeats);
    }
    if report.outcome() == Outcome::Exhausted {
        page.field(
            "Covered",
            format!("all {states} within {depth}; an audit looks past any depth"),
        );
    }
    let done = match (report.outcome(), report.certificate()) {
        (_, Some(_)) => "Replayed and certified",
        (Outcome::Found, None) => "Replayed",
        (Outcome::Exhausted, None) => "Searched",
        _ => "This is no all-clear",
    };
    footer(page, report.model(), &report.model().open_assumptions(), done);
}
