//! The controls that search and sort the loops of an HTML page.
//!
//! The script is fixed, and the page's policy allows it by its hash. All that it knows of a loop is
//! in attributes. It sorts by ranks, since a gain may have more digits than a script's numbers do.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::script::Script;
use crate::page::{Entry, figure::Text};

pub(super) const SCRIPT: Script = Script::module(include_str!("finder.js"));

/// What becomes a `section` element.
pub(super) struct Part<'a> {
    /// The loop that it is all about.
    pub(super) entry: Option<&'a Entry>,
    pub(super) is_card: bool,
    pub(super) content: Markup,
}

/// What goes in the head. The controls are a template, so without the script nothing shows of them.
pub(super) fn controls() -> Markup {
    html! {
        template {
            div.finder role="search" {
                label { "Search loops " input type="search" placeholder="rate, item or file"; }
                label {
                    "Sort by "
                    select {
                        option value="listed" { "Order of the report" }
                        option value="gain" { "Gain, greatest first" }
                        option value="steps" { "Steps, fewest first" }
                        option value="payer" { "Payer, by name" }
                        option value="place" { "File and line" }
                    }
                }
                output.quiet {}
            }
        }
    }
}

/// The sections of one list of loops, each with its ranks in that list.
pub(super) fn list(loops: &[Part]) -> Markup {
    let entries: Vec<_> = loops.iter().filter_map(|part| part.entry).collect();
    // Of two positive numbers with as many digits before the point, the greater sorts later as text.
    let gain =
        ranks(&entries, |Entry { gain, .. }| Reverse((gain.find('.').unwrap_or(gain.len()), gain)));
    let steps = ranks(&entries, |entry| &entry.steps);
    let payer = ranks(&entries, |entry| entry.payer.to_lowercase());
    let place = ranks(&entries, |entry| (entry.place.is_none(), &entry.place));
    html! {
        div.loops {
            @for (at, (part, entry)) in loops.iter().zip(&entries).enumerate() {
                @let names = Vec::from_iter(entry.names.iter().map(String::as_str)).join(" ");
                section.card[part.is_card] data-gain=(gain[at]) data-steps=(steps[at])
                    data-payer=(payer[at]) data-place=(place[at]) data-names=(Text(names))
                { (part.content) }
            }
        }
    }
}

/// For each entry, how many have a lesser key.
fn ranks<'a, K: Ord>(entries: &[&'a Entry], key: impl Fn(&'a Entry) -> K) -> Vec<usize> {
    let keys: Vec<_> = entries.iter().map(|entry| key(entry)).collect();
    let mut sorted: Vec<_> = keys.iter().collect();
    sorted.sort_unstable();
    keys.iter().map(|key| sorted.partition_point(|other| *other < key)).collect()
}
