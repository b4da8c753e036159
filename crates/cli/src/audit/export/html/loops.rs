//! The loops: a list of them, and then the first ones in full.

use maud::{Markup, html};
use multiagent::{AuditReport, Basis, Certificate, Fix, Loop};

use super::{
    ROWS, Text, abridged, balance, graph, left_out,
    steps::{self, Holding},
};
use crate::audit::export::{
    Run,
    wording::{self, Place},
};

/// Loops that are drawn.
pub(super) const DRAWN: usize = 40;
/// Fixes that are offered for one.
const FIXES: usize = 5;

type Found<'a> = (&'a AuditReport, &'a Loop);

/// The loops with the numbers that they have in the terminal. New ones come first.
pub(super) fn numbered<'a>(run: &Run<'a>) -> Vec<(usize, Found<'a>)> {
    let mut loops: Vec<_> = (1..).zip(run.loops()).collect();
    loops.sort_by_key(|(_, (_, found))| found.is_accepted());
    loops
}

pub(super) fn link(number: usize, is_drawn: bool) -> Markup {
    html! { @if is_drawn { a href={ "#loop-" (number) } { (number) } } @else { (number) } }
}

pub(super) fn all(run: &Run) -> Markup {
    let loops = numbered(run);
    let (drawn, _) = abridged(&loops, DRAWN);
    let (listed, rest) = abridged(&loops[drawn.len()..], ROWS);
    html! {
        @if drawn.len() > 2 { section { h2 { "The loops at a glance" } (list(drawn, true)) } }
        @for &(number, found) in drawn { (one(number, found)) }
        @if !listed.is_empty() {
            section {
                h2 { (wording::count(listed.len() + rest, "more loop")) ", not drawn" }
                (list(listed, false))
                (left_out(rest, "loop"))
            }
        }
        @if !loops.is_empty() && !run.mend.is_some_and(|it| it.is_proved()) {
            p {
                @if run.unsettled().is_none() && run.reports.iter().all(|it| it.is_complete()) {
                    "Without the rates of these loops, it is proved that no other loop is left. "
                } @else { "There may be more loops than these. " }
                "Another loop may use the same rates in another way, so audit again after a fix."
            }
        }
    }
}

fn list(loops: &[(usize, Found)], are_drawn: bool) -> Markup {
    html! {
        table.list {
            thead { tr { th { "Loop" } th { "Paid by" } th { "Gain" } th { "Written in" }  } }
            tbody {
                @for &(number, (report, found)) in loops {
                    tr {
                        td { (link(number, are_drawn)) }
                        td { (Text(found.payer())) (marks(found)) }
                        td { (Text(wording::pace(report, found))) }
                        td { @if let Some(it) = found.location() { (Place::of_location(it)) } }
                    }
                }
            }
        }
    }
}

fn marks(found: &Loop) -> Markup {
    html! {
        @if found.is_accepted() { " " span.mark { "accepted" } }
        @if !found.is_endless() { " " span.mark { "may end" } }
    }
}

fn one(number: usize, (report, found): Found) -> Markup {
    let each = if found.setup().is_empty() { "" } else { "Then each pass" };
    let (fixes, rest) = abridged(found.fixes(), FIXES);
    html! {
        article id={ "loop-" (number) } {
            h2 { "Loop " (number) ": " (Text(wording::pace(report, found))) (marks(found)) }
            p.quiet {
                "It is paid by " b { (Text(found.payer())) } "."
                @if *found.capital() > 0 {
                    " A pass needs " (Text(wording::of_target(report, found.capital()))) " to start."
                }
                @if !found.leftovers().is_empty() && found.rounded().is_none() {
                    " Each pass also leaves " (steps::goods(&Holding::all(report, found.leftovers()))) "."
                }
                " Its id is " code { (found.id()) } "."
            }
            div.panes {
                (graph::graph(report, found))
                div.pane {
                    @if let Some(plot) = balance::of_loop(report, found) { (plot) }
                    (steps::table(report, &[("Set-up, once", found.setup()), (each, wording::pass(found).1)]))
                }
            }
            h3 { @if fixes.len() > 1 { "Any one of these ends it" } @else { "To end it" } }
            @if fixes.is_empty() { p { "No change of one price was found that ends it." } }
            @else { ul { @for it in fixes { li { (fix(report.target(), report.decimals(), it)) } } } }
            (left_out(rest, "way"))
            (certificate(report, found))
        }
    }
}

pub(super) fn fix(target: &str, decimals: u32, fix: &Fix) -> Markup {
    html! {
        "Let " b { (Text(fix.rate())) } " " (Text(wording::repricing(target, decimals, fix, wording::number)))
        @if let Some(place) = Place::of_fix(fix) { " " (place) }
    }
}

fn certificate(report: &AuditReport, found: &Loop) -> Markup {
    let reasons: Vec<_> = found.withheld().iter().map(|it| it.to_string()).collect();
    html! {
        @if let Some(certificate) = found.certificate() {
            h3 { "Certified to repeat forever" }
            p {
                "The steps were replayed exactly. A pass raises " (Text(report.target())) " and "
                @if certificate == Certificate::Cycle { "puts everything else back as it was" }
                @else { "uses nothing up, and what it leaves over is never in the way" }
                ", so another pass can always follow."
            }
        } @else {
            h3 { "No certificate" }
            p {
                @if found.basis() == Basis::Expected {
                    "Each draw counts as its exact average, and bad luck can end a run"
                } @else {
                    "The steps were replayed exactly"
                    @if found.is_endless() { ", and repeat forever in the model as written" }
                }
                ". The certificate is withheld because " (reasons.join(", and ")) "."
            }
        }
    }
}
