//! The report of a search.

use multiagent::{Amount, Outcome, SearchReport, Status};

use super::{Page, count, coverage, footer, obstacles, page::Unit, plan::Plans, stopped};
use crate::review::Standing;

/// What the search was asked for.
pub(crate) struct Asked {
    pub(crate) depth: u64,
    pub(crate) min_gain: Option<Amount>,
    pub(crate) restore: bool,
}

pub(crate) fn search(page: &mut Page, report: &SearchReport, asked: &Asked, standing: &Standing) {
    let unit = Unit { name: report.target(), decimals: report.decimals() };
    let plans = Plans { model: report.model(), unit };
    let (gain, length) = (unit.of(page, report.gain()), plans.length(page, report.steps()));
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
    let provisional = if report.status() == Status::Definitive { "" } else { " (provisional)" };
    page.headline(report.conclusion(), format!("{answer}{restored}{provisional}."));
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
        plans.table(page, report.steps());
        let repeats = match obstacles(report.withheld()) {
            Some(reasons) => format!("not certified, because {reasons}"),
            None => "forever".to_owned(),
        };
        page.field("Repeats", repeats);
    }
    if report.outcome() == Outcome::Exhausted {
        page.field("Covered", format!("all {states} within {depth}; `audit` looks past any depth"));
    }
    let done = match (report.outcome(), report.certificate()) {
        (_, Some(_)) => "Replayed and certified",
        (Outcome::Found, None) => "Replayed",
        (Outcome::Exhausted, None) => "Searched",
        _ => "This is no all-clear",
    };
    footer(page, report.model(), standing, done);
}
