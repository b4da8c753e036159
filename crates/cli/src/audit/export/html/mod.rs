//! The report of an audit as one page.

mod balance;
mod flow;
mod graph;
mod layers;
mod loops;
mod mend;
mod steps;
mod targets;

use maud::{Markup, Render, html};
use multiagent::{AuditReport, Conclusion, Loop, Model, Status, Verdict};

use super::{
    Run,
    wording::{self, Place, SCOPE, count},
};
use crate::html::{Px, Text, document};

/// Targets that a headline names.
const NAMED: usize = 3;
/// Rows of a list in which each is one line.
const ROWS: usize = 1_000;

/// The slot that some steps are shown for.
#[derive(Clone, Copy)]
struct Subject<'a> {
    model: &'a Model,
    target: &'a str,
    decimals: u32,
}

impl<'a> Subject<'a> {
    fn of(report: &'a AuditReport) -> Self {
        Self { model: report.model(), target: report.target(), decimals: report.decimals() }
    }

    fn of_loop(model: &'a Model, found: &'a Loop) -> Self {
        Self { model, target: found.target(), decimals: found.decimals() }
    }
}

impl Render for Place<'_> {
    fn render(&self) -> Markup {
        html! { code { (Text(self.text())) } }
    }
}

/// The first of some things, and how many are left out.
fn abridged<T>(things: &[T], most: usize) -> (&[T], usize) {
    (&things[..things.len().min(most)], things.len().saturating_sub(most))
}

fn left_out(rest: usize, thing: &str) -> Markup {
    html! {
        @if rest > 0 { p.quiet { "… and " (count(rest, &format!("more {thing}"))) ", which --json has." } }
    }
}

pub(super) fn page(run: &Run) -> String {
    let is_provisional = run.status() != Status::Definitive;
    let headline =
        format!("{}{}", headline(run), if is_provisional { " (provisional)" } else { "" });
    let (class, outcome) = match run.conclusion {
        Conclusion::Clear => ("clear", "Passed"),
        Conclusion::Finding => ("finding", "Finding"),
        _ => ("undecided", "Undecided: this is no all-clear"),
    };
    let summary = multiagent::check(run.model);
    let files: Vec<_> = run.inputs.iter().map(|it| it.display().to_string()).collect();
    let body = html! {
        header class=(class) {
            p.outcome { (outcome) }
            h1 { (Text(&headline)) }
            p.quiet {
                "An audit of "
                @if let Some(name) = summary.name() { (Text(name)) ", in " }
                (Text(files.join(", "))) ": " (count(summary.rates(), "rate")) " and "
                (count(summary.assets(), "asset")) ". " (SCOPE)
            }
        }
        main {
            (cautions(run))
            (coverage(run))
            (mend::baseline(run))
            (targets::overview(run))
            @if let Some(mend) = run.mend { (mend::changes(run, mend)) }
            (loops::all(run))
            (targets::details(run))
            (assumptions(run))
        }
        footer.quiet {
            p {
                @if is_provisional { "Provisional, with no certificate. " }
                @else { "The model is reviewed, and no assumption is open. " }
                "Amounts are exact, and are in the model's own units."
            }
            p { "Model " code { (run.model.version()) } ", multiagent " (env!("CARGO_PKG_VERSION")) }
        }
    };
    document(&headline, &body)
}

/// The answer for all targets at once. The gravest decides it.
fn headline(run: &Run) -> String {
    let with = |verdict| run.reports.iter().filter(move |it| it.verdict() == verdict);
    let names = |verdict| {
        let names: Vec<_> = with(verdict).map(|it| it.target()).collect();
        wording::names(&names, NAMED)
    };
    let (loops, targets) = (run.loops(), count(run.reports.len(), "audited target"));
    let but = if loops.is_empty() {
        String::new()
    } else {
        format!(", with {}", count(loops.len(), "paying loop"))
    };
    let lead = wording::lead(run.model, loops.iter().copied());
    if let Some(lead) = lead.filter(|_| with(Verdict::Unbounded).next().is_none()) {
        return lead;
    }
    match run.reports {
        _ if run.unsettled().is_some() && with(Verdict::Unbounded).next().is_none() => {
            format!("Unknown: not every target was audited{but}")
        }
        [] if run.conclusion == Conclusion::Clear
            || run.survey.is_some_and(|it| it.verdict() == Verdict::Bounded) =>
        {
            format!(
                "No asset can grow from nothing{}",
                wording::on_average(run.survey.map(|it| it.basis()))
            )
        }
        [] => "No loop was found".to_owned(),
        [report] => wording::answer(report, wording::number),
        _ if with(Verdict::Unbounded).next().is_some() => {
            let endless = loops.iter().copied();
            format!("Unlimited {}: {}", names(Verdict::Unbounded), wording::repeating(endless))
        }
        _ if with(Verdict::Unknown).next().is_some() => {
            format!("Unknown: no bound was proved on {}{but}", names(Verdict::Unknown))
        }
        _ if with(Verdict::Fair).next().is_some() => {
            format!("Each of {targets} is bounded or fair{but}")
        }
        _ => format!("Each of {targets} is bounded{but}"),
    }
}

/// What limits the answer, before anyone acts on it.
fn cautions(run: &Run) -> Markup {
    let open = run.open_assumptions().len();
    html! {
        @if let Some(stop) = run.stop() { p.caution { b { "Stopped. " } (wording::stopped(stop)) } }
        @if let Some(text) = run.unsettled() { p.caution { (Text(text)) } }
        @for warning in run.warnings() { p.caution { b { "Warning. " } (Text(warning.to_string())) "." } }
        @if run.status() != Status::Definitive {
            p.caution {
                b { "Provisional. " }
                @if !run.model.is_reviewed() {
                    "This version of the model is not reviewed: nobody has confirmed that it says \
                     what the real rules say. "
                }
                @if open > 0 {
                    "The model rests on " a href="#assumptions" { (count(open, "open assumption")) } ". "
                }
                "So nothing here is certified."
            }
        }
    }
}

/// How much of a game's own files the answer speaks of.
fn coverage(run: &Run) -> Markup {
    html! {
        @if let Some(it) = run.model.coverage() {
            p {
                b { "Coverage. " }
                @if it.prices() > 0 {
                    (it.matched()) " of " (count(it.prices(), "price")) " matched an item; "
                    @if it.buyable() == 0 { "nothing can be bought; " }
                }
                @if it.disabled() > 0 { (it.disabled()) " switched off; " }
                (count(it.recipes(), "recipe")) "."
            }
        }
    }
}

fn assumptions(run: &Run) -> Markup {
    let open = run.open_assumptions();
    let (shown, rest) = abridged(open, ROWS);
    html! {
        @if !open.is_empty() {
            section #assumptions {
                h2 { "Open assumptions" }
                ul { @for it in shown { li { (Text(it.text())) " " code { (Text(it.id())) } } } }
                (left_out(rest, "assumption"))
            }
        }
    }
}
