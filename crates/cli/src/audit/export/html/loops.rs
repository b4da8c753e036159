//! The loops: a list of them, and then the first ones in full.

use maud::{Markup, html};
use multiagent::{AuditReport, Basis, Certificate, Fix, Loop, SurveyReport};

use super::{
    ROWS, Subject, Text, abridged, balance, graph, left_out,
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

/// The loops with the numbers that they have in the terminal. New ones come first.
pub(super) fn numbered<'a>(run: &Run<'a>) -> Vec<(usize, &'a Loop)> {
    let mut loops: Vec<_> = (1..).zip(run.loops()).collect();
    loops.sort_by_key(|(_, found)| !found.is_finding());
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
        @for &(number, found) in drawn { (one(number, Subject::of_loop(run.model, found), found)) }
        @if !listed.is_empty() {
            section {
                h2 { (wording::count(listed.len() + rest, "more loop")) ", not drawn" }
                (list(listed, false))
                (left_out(rest, "loop"))
            }
        }
        @if !loops.is_empty() && !run.mend.is_some_and(|it| it.is_proved()) {
            p {
                @if run.whole(SurveyReport::is_complete, AuditReport::is_complete) {
                    "Without the rates of these loops, it is proved that no other loop is left. "
                } @else { "There may be more loops than these. " }
                "Another loop may use the same rates in another way, so audit again after a fix."
            }
        }
    }
}

fn list(loops: &[(usize, &Loop)], are_drawn: bool) -> Markup {
    html! {
        table.list {
            thead { tr { th { "Loop" } th { "Paid by" } th { "Gain" } th { "Written in" }  } }
            tbody {
                @for &(number, found) in loops {
                    tr {
                        td { (link(number, are_drawn)) }
                        td { (Text(found.payer())) (marks(found)) }
                        td { (Text(wording::pace(found))) }
                        td { @if let Some(it) = found.location() { (Place::of_location(it)) } }
                    }
                }
            }
        }
    }
}

fn marks(found: &Loop) -> Markup {
    html! {
        @if let Some(excuse) = wording::excuse(found) { " " span.mark { (excuse) } }
        @if !found.needs().is_empty() { " " span.mark { "out of reach" } }
        @if !found.limited_by().is_empty() { " " span.mark { "limited" } }
        @else if !found.is_endless() { " " span.mark { "may end" } }
    }
}

fn one(number: usize, subject: Subject, found: &Loop) -> Markup {
    let each = if found.setup().is_empty() { "" } else { "Then each pass" };
    let (fixes, rest) = abridged(found.fixes(), FIXES);
    html! {
        article id={ "loop-" (number) } {
            h2 { "Loop " (number) ": " (Text(wording::pace(found))) (marks(found)) }
            p.quiet {
                "It is paid by " b { (Text(found.payer())) } "."
                @if *found.capital() > 0 {
                    " A pass needs " (wording::number(found.capital(), found.decimals())) " " (Text(found.target())) " to start."
                }
                @if !found.needs().is_empty() {
                    " It needs " (Text(wording::goods(subject.model, found.needs()))) " more than the start has."
                }
                @if !found.limited_by().is_empty() {
                    " It uses up " (Text(wording::limits(subject.model, found))) "."
                }
                @if !found.leftovers().is_empty() && found.rounded().is_none() {
                    " Each pass also leaves " (steps::goods(&Holding::all(subject, found.leftovers()))) "."
                }
                " Its id is " code { (found.id()) } "."
            }
            div.panes {
                (graph::graph(subject, found))
                div.pane {
                    @if let Some(plot) = balance::of_loop(subject, found) { (plot) }
                    (steps::table(subject, &[("Set-up, once", found.setup()), (each, wording::pass(found).1)]))
                }
            }
            h3 { @if fixes.len() > 1 { "Any one of these ends it" } @else { "To end it" } }
            @if fixes.is_empty() { p { "No change of one price was found that ends it." } }
            @else { ul { @for it in fixes { li { (fix(subject.target, subject.decimals, it)) } } } }
            (left_out(rest, "way"))
            (certificate(subject, found))
        }
    }
}

pub(super) fn fix(target: &str, decimals: u32, fix: &Fix) -> Markup {
    html! {
        "Let " b { (Text(fix.rate())) } " " (Text(wording::repricing(target, decimals, fix, wording::number)))
        @if let Some(place) = Place::of_fix(fix) { " " (place) }
    }
}

fn certificate(subject: Subject, found: &Loop) -> Markup {
    let reasons: Vec<_> = found.withheld().iter().map(|it| it.to_string()).collect();
    html! {
        @if let Some(certificate) = found.certificate() {
            h3 { "Certified to repeat forever" }
            p {
                "The steps were replayed exactly. A pass raises " (Text(subject.target)) " and "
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
