//! The report of a simulation as one page.

mod chart;

use std::path::PathBuf;

use maud::{Markup, html};
use multiagent::Conclusion;

use super::{Histogram, Summary, Table, Timeline};
use crate::{
    html::{Text, document},
    wording::{SCOPE, count},
};

const BINS: usize = 40;
/// Rows of the table of figures.
const ROWS: usize = 1_000;

pub(super) fn write(summary: &Summary, timeline: Option<&Timeline>, files: &[PathBuf]) -> String {
    let (report, headline) = (summary.report, summary.headline());
    let is_whole = report.conclusion() == Conclusion::Clear && report.unfinished() == 0;
    let files: Vec<_> = files.iter().map(|it| it.display().to_string()).collect();
    let histogram = Histogram::new(summary.values(), BINS);
    let body = html! {
        header class=(if is_whole { "clear" } else { "undecided" }) {
            p.outcome { "Simulation" }
            h1 { (Text(&headline)) }
            p.quiet { (count(report.runs(), "run")) " of " (Text(files.join(", "))) ". " (SCOPE) }
        }
        main {
            @if let Some(stop) = report.stop() {
                p.caution { b { "Stopped. " } "Not every run was played: " (stop) "." }
            }
            @for it in report.model().open_assumptions().iter().take(ROWS) {
                p.caution { b { "Assumed. " } (Text(it.text())) }
            }
            section {
                h2 { "How runs ended: " (Text(summary.name())) }
                @for (word, text) in summary.facts() { p { b { (word) } " " (Text(text)) } }
                @if !histogram.bins.is_empty() {
                    (chart::bars(&histogram, report.runs(), &summary.name()))
                }
            }
            @if let Some(timeline) = timeline { (over_time(timeline, report.runs())) }
            @if report.runs() > 0 { (figures(&summary.table)) }
        }
        footer.quiet {
            p { "Model " code { (report.model().version()) } ", multiagent " (env!("CARGO_PKG_VERSION")) }
        }
    };
    document(&headline, &body)
}

fn over_time(timeline: &Timeline, runs: u64) -> Markup {
    html! {
        section {
            h2 { "Over time" }
            p.quiet {
                "The line is the median, and the band reaches from the 10th to the 90th percentile, of "
                @if timeline.runs < runs { "the first " } (count(timeline.runs, "run"))
                ". A run that has ended keeps its closing balances."
            }
            @if let Some(stop) = timeline.stop {
                p.caution { b { "Stopped. " } "Fewer runs are drawn than usual: " (stop) "." }
            } @else if timeline.times.len() < 2 {
                p { "No time passes: no run raises " (Text(&timeline.clock)) "." }
            }
            .charts {
                @for series in timeline.series.iter().filter(|_| timeline.times.len() > 1) {
                    (chart::band(timeline, series))
                }
            }
        }
    }
}

fn figures(Table { head, rows }: &Table) -> Markup {
    html! {
        section {
            h2 { "At the end of a run" }
            .scroll {
                table.figures {
                    thead { tr { @for title in head { th { (title) } } } }
                    @for row in rows.iter().take(ROWS) { tr { @for it in row { td { (Text(it)) } } } }
                }
            }
            p.quiet {
                "± is half of the 95% confidence interval of the mean. Balances that every run \
                 closes as it opened are left out."
                @if rows.len() > ROWS { " So are " (rows.len() - ROWS) " more, which --json has." }
            }
        }
    }
}
