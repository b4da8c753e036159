//! What is known of each target besides its loops.

use maud::{Markup, html};
use multiagent::{AuditReport, Certificate, Conclusion, Plan, Unplayed, Verdict};

use super::{
    ROWS, Subject, Text, abridged, balance, left_out,
    steps::{self, Holding},
};
use crate::audit::export::{
    Run,
    wording::{self, number, of_target},
};

/// Targets that get a section.
const DETAILED: usize = 20;
/// Entries of a list in one.
const ENTRIES: usize = 50;
const MIXES: usize = 5;

/// The gravest come first, since a list of them may be cut.
fn by_gravity<'a>(run: &Run<'a>) -> Vec<&'a AuditReport> {
    let mut reports = run.reports.to_vec();
    reports.sort_by_key(|it| {
        (
            it.conclusion() != Conclusion::Finding,
            it.verdict() != Verdict::Unknown,
            it.warnings().is_empty(),
        )
    });
    reports
}

/// The answer for each of several targets, and how each stands to the gain that is allowed.
pub(super) fn overview(run: &Run) -> Markup {
    let reports = by_gravity(run);
    let (shown, rest) = abridged(&reports, ROWS);
    let allowance = |report| wording::allowance(report).map(|it| it.1);
    let cleared = run.survey.map(|it| it.cleared()).unwrap_or_default();
    html! {
        @if !cleared.is_empty() {
            p { b { "Cannot grow from nothing" (wording::on_average(run.survey.map(|it| it.basis()))) ": " } (Text(wording::names(&cleared, ENTRIES))) "." }
        }
        @if let [report] = shown {
            @if let Some(text) = allowance(report) { p { (Text(text)) } }
        } @else if !shown.is_empty() {
            section {
                details open=[(shown.len() <= DETAILED).then_some("")] {
                    summary { "The answer for each of " (reports.len()) " targets" }
                    ul {
                        @for report in shown {
                            li {
                                (Text(wording::answer(report, wording::number))) ". "
                                (Text(allowance(report).unwrap_or_default()))
                                @if report.stop().is_some() { " " span.mark { "stopped" } }
                            }
                        }
                    }
                    (left_out(rest, "target"))
                }
            }
        }
    }
}

pub(super) fn details(run: &Run) -> Markup {
    let mut reports = by_gravity(run);
    let is_alone = reports.len() == 1;
    reports.retain(|it| {
        is_alone || it.bound().is_none_or(|bound| *bound > 0) || !it.warnings().is_empty()
    });
    reports.retain(|it| {
        it.verdict() != Verdict::Unbounded || !it.warnings().is_empty() || !it.unplayed().is_empty()
    });
    let (shown, rest) = abridged(&reports, DETAILED);
    html! { @for report in shown { (one(report)) } (left_out(rest, "target")) }
}

fn one(report: &AuditReport) -> Markup {
    let (warnings, more_warnings) = abridged(report.warnings(), ENTRIES);
    let (mixes, more_mixes) = abridged(report.unplayed(), MIXES);
    html! {
        article {
            h2 { "How much " (Text(report.target())) " can be gained" }
            (proof(report))
            @for warning in warnings { p.caution { b { "Warning. " } (Text(warning.to_string())) "." } }
            (left_out(more_warnings, "warning"))
            @if let Some(plan) = report.best().filter(|it| *it.gain() > 0) { (best(report, plan)) }
            (income(report))
            @for mix in mixes { (unplayed(report, mix)) }
            (left_out(more_mixes, "unplayed set"))
        }
    }
}

fn proof(report: &AuditReport) -> Markup {
    let is_proved = matches!(report.verdict(), Verdict::Bounded | Verdict::Fair);
    html! {
        p {
            @match (report.verdict(), report.bound()) {
                (Verdict::Unbounded, _) => "Any amount.",
                (Verdict::Bounded, Some(bound)) if *bound == 0 => "None from the given start, whatever is played.",
                (Verdict::Bounded, Some(bound)) => {
                    "At most " (Text(of_target(report, bound))) " from the given start, whatever is played."
                }
                (Verdict::Fair, _) => { "Only what comes from " (wording::sources(report)) "." }
                _ => "It is not known. No bound was proved, so this is no all-clear.",
            }
            @if is_proved && report.loops().is_empty() && !report.is_complete() {
                " No loop was found, but the proof does not rule them out."
            }
        }
        @if is_proved {
            p {
                @match report.certificate() {
                    Some(Certificate::Exhaustion) => {
                        b { "Certified. " } "Every state that can be reached was counted."
                    }
                    Some(_) => {
                        b { "Certified. " } "Each good, and any limited turn, was given a value. "
                        "It was checked exactly that no "
                        @if report.verdict() == Verdict::Fair { "rate but an intended one" } @else { "rate" }
                        " raises the total" (wording::on_average(report.basis())) "."
                    }
                    None => { b { "No certificate, " } "because the report is provisional." }
                }
            }
        }
    }
}

fn best(report: &AuditReport, plan: &Plan) -> Markup {
    html! {
        h3 { "The best plan: +" (Text(of_target(report, plan.gain()))) " in " (wording::length(plan.steps())) }
        p.quiet {
            @match report.bound() {
                Some(bound) if bound == plan.gain() => "It reaches the bound, so this is the exact maximum.",
                Some(_) => "The maximum lies between this and the bound.",
                None => "More may be possible.",
            }
        }
        div.panes {
            @if let Some(plot) = balance::of_plan(Subject::of(report), plan) { div.pane { (plot) } }
            div.pane { (steps::table(Subject::of(report), &[("", plan.steps())])) }
        }
    }
}

fn income(report: &AuditReport) -> Markup {
    let mut income: Vec<_> = report.income().iter().collect();
    income.sort_by(|a, b| b.worth().cmp(a.worth()));
    let (shown, rest) = abridged(&income, ENTRIES);
    html! {
        @if !shown.is_empty() {
            h3 { "Intended income" }
            ul {
                @for it in shown {
                    li {
                        b { (Text(it.rate())) } " is worth at most "
                        (Text(of_target(report, it.worth()))) " each time" (wording::on_average(report.basis()))
                    }
                }
            }
            (left_out(rest, "rate"))
        }
    }
}

fn unplayed(report: &AuditReport, unplayed: &Unplayed) -> Markup {
    let mix: Vec<_> = unplayed.mix().iter().cloned().map(Into::into).collect();
    let (lacks, rest) = abridged(unplayed.lacks(), ENTRIES);
    html! {
        h3 { "+" (Text(of_target(report, unplayed.gain()))) " on paper, but no way was found to play it" }
        (steps::table(Subject::of(report), &[("", &mix)]))
        @if lacks.is_empty() { p { "It lacks an order in which every step is allowed." } }
        @for lack in lacks {
            @let (good, held) = (lack.needed(), lack.held());
            p {
                "It needs " @if good.amount() > held { "at least " } @else { "at most " }
                (number(good.amount(), good.decimals())) " " (Text(Holding::of(Subject::of(report), good).name))
                ", and the start has " (number(held, good.decimals())) "."
            }
        }
        (left_out(rest, "balance"))
    }
}
