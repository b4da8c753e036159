//! The chart of a tuning: how far each number moves.

use crate::{
    DialChange,
    page::{Bar, Chart, Ranking, Tone, Writer, chart::foremost, phrases::percent},
};

/// A lone change is no comparison, and has no chart.
pub(super) fn changes(page: &Writer, changes: &[DialChange]) -> Option<Chart> {
    let (shown, rest) = foremost(changes, "changes");
    let bar = |change: &DialChange| {
        let name = page.called(change.name()).into_owned();
        let label = format!("{} to {}", change.from(), change.to());
        let (tone, verb) =
            if change.relative < 0.0 { (Tone::Alert, "falls") } else { (Tone::Rate, "rises") };
        let tip = vec![name.clone(), format!("{verb} by {}", percent(change.relative.abs()))];
        Bar { name, value: 100.0 * change.relative, label, tone, tip }
    };
    let bars = shown.iter().map(bar).collect();
    let ranking = Ranking { names: "number".into(), values: "change, in %".into(), bars };
    let caption = format!("Each number that changes, with its old value and its new one.{rest}");
    let key = [(Tone::Rate, "rises"), (Tone::Alert, "falls")];
    ranking.chart("The changes", caption, &key).filter(|_| changes.len() > 1)
}
