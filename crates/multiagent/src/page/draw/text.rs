//! A page for a terminal.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::printable;
use crate::{
    Conclusion,
    page::{Block, Field, Heading, Histogram, Page, StepRow},
};

const COLUMNS: usize = 80;
/// Columns before the text of a field.
const MARGIN: usize = 11;
/// A step's name that is wider than this does not push the other rows apart.
const WIDEST_NAME: usize = 40;
/// Columns of the longest bar.
const BAR: u128 = 40;

/// The page as lines of text, with or without ANSI colours. It leaves out the figures.
pub fn text(page: &Page, has_colours: bool) -> String {
    let styled = |style: Style, text: &str| {
        if has_colours { format!("{style}{text}{style:#}") } else { text.to_owned() }
    };
    let heading = |Heading { conclusion, text }: &Heading| {
        let colour = match conclusion {
            Conclusion::Clear => AnsiColor::Green,
            Conclusion::Finding => AnsiColor::Red,
            Conclusion::Undecided => AnsiColor::Yellow,
        };
        styled(colour.on_default().bold(), &printable(text))
    };
    let field = |field: &Field| {
        let labels = [field.label.as_str()].into_iter().chain(std::iter::repeat(""));
        let width = if field.is_prose { COLUMNS - MARGIN } else { usize::MAX };
        let lines = labels.zip(wrapped(&field.text, width)).map(|(label, line)| {
            format!("  {} {line}", styled(Style::new().bold(), &format!("{label:<8}")))
        });
        lines.collect()
    };
    let mut paragraphs = vec![vec![heading(&page.headline)]];
    for section in &page.sections {
        let lines = section.blocks.iter().flat_map(|block| match block {
            Block::Heading(it) => vec![heading(it)],
            Block::Field(it) => field(it),
            Block::Note { text } => wrapped(text, COLUMNS),
            Block::Steps { rows } => steps(rows),
            Block::Table { rows } => table(rows),
            Block::Histogram(it) => histogram(it),
            Block::Figure(_) | Block::Chart(_) => Vec::new(),
        });
        paragraphs.push(lines.map(|line| line.trim_end().to_owned()).collect());
    }
    let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    // A name with a hyphen, such as a flag, stays on one line.
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options).into_iter().map(Into::into).collect()
}

fn steps(rows: &[StepRow]) -> Vec<String> {
    let digits = rows.iter().map(|row| row.times.width()).fold(3, usize::max);
    let head = |StepRow { depth, times, name, .. }: &StepRow| match times.as_str() {
        "" => printable(&format!("  {name}")),
        times => printable(&format!("{}{times:>digits$} × {name}", "    ".repeat(*depth))),
    };
    let widths = rows.iter().filter(|row| !row.changes.is_empty()).map(|row| head(row).width());
    let width = widths.filter(|&width| width <= digits + WIDEST_NAME).max().unwrap_or(0);
    let line = |row| {
        let head = head(row);
        let padding = " ".repeat(width.saturating_sub(head.width()));
        format!("   {head}{padding}    {}", printable(&row.changes.join("  ")))
    };
    rows.iter().map(line).collect()
}

/// Names stand to the left, and figures to the right.
fn table(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| printable(&row[column]).width()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().map(|cell| printable(cell)).zip(&widths).enumerate();
        let cells = cells.map(|(column, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if column == 0 { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
        });
        cells.collect()
    };
    rows.iter().map(line).collect()
}

fn histogram(Histogram { name, bins }: &Histogram) -> Vec<String> {
    let (name, peak) = (printable(name), bins.iter().map(|bin| bin.runs).fold(1, u64::max));
    let width = bins.iter().map(|bin| bin.label.width()).fold(name.width(), usize::max);
    let head = format!("  {}{name}    runs", " ".repeat(width - name.width()));
    let lines = bins.iter().map(|bin| {
        let bar = "█".repeat((u128::from(bin.runs) * BAR).div_ceil(peak.into()) as usize);
        format!("  {:>width$}  {:>6}  {bar}", bin.label, bin.share)
    });
    [head].into_iter().chain(lines).collect()
}
