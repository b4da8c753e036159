//! The reports of a simulation, and of a sweep.

use multiagent::{Conclusion, Model};
use unicode_width::UnicodeWidthStr;

use super::{Page, assumptions, scope, short, stopped};
use crate::{
    simulate::{Histogram, Summary, Swept, Table, share},
    terminal::printable,
};

const BINS: usize = 16;
/// Columns of the longest bar.
const BAR: u128 = 40;
/// Rows of figures in an abridged report.
const ROWS: usize = 12;

pub(crate) fn simulate(page: &mut Page, summary: &Summary) {
    let report = summary.report;
    let tone = if report.unfinished() > 0 { Conclusion::Undecided } else { report.conclusion() };
    page.headline(tone, summary.headline() + ".");
    stopped(page, report.stop());
    page.gap();
    for (word, text) in summary.facts() {
        page.prose(word, text);
    }
    histogram(page, summary);
    table(page, &summary.table, ROWS);
    footer(page, report.model(), "Simulated for model");
}

pub(crate) fn sweep(page: &mut Page, swept: &Swept) {
    page.headline(swept.conclusion, format!("Sweep: {}.", swept.headline));
    stopped(page, swept.stop);
    table(page, &swept.table, swept.table.rows.len());
    page.gap();
    page.prose("Played", &swept.played);
    footer(page, &swept.model, "Simulated for variants of model");
}

fn histogram(page: &mut Page, summary: &Summary) {
    let histogram = Histogram::new(summary.values(), BINS);
    let Some(longest) = histogram.bins.iter().map(|bin| bin.label.width()).max() else { return };
    let name = printable(&summary.name());
    let width = longest.max(name.width());
    page.gap();
    page.line(format!("  {}{name}    runs", " ".repeat(width - name.width())));
    for bin in &histogram.bins {
        let length = (u128::from(bin.runs) * BAR).div_ceil(histogram.peak().into());
        let (share, bar) = (share(bin.runs, summary.report.runs()), "█".repeat(length as usize));
        page.line(format!("  {:>width$}  {share:>6}  {bar}", bin.label));
    }
}

/// Names stand to the left, and figures to the right.
fn table(page: &mut Page, Table { head, rows }: &Table, most: usize) {
    if rows.is_empty() {
        return;
    }
    let shown = || [head].into_iter().chain(&rows[..page.room(rows.len(), most)]);
    let width = |column: usize| shown().map(|row| printable(&row[column]).width()).max();
    let widths: Vec<_> = (0..head.len()).filter_map(width).collect();
    let line = |page: &mut Page, row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width - printable(cell).width());
            if column == 0 { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
        });
        page.line(cells.collect::<String>());
    };
    page.gap();
    line(page, head);
    page.some(rows, most, "balance", line);
}

fn footer(page: &mut Page, model: &Model, done: &str) {
    page.gap();
    assumptions(page, model);
    page.gap();
    scope(page, &format!("{done} {}", short(model.version())));
}
