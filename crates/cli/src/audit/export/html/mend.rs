//! The one set of changes, and what a baseline has made of the loops.

use std::collections::HashMap;

use maud::{Markup, html};
use multiagent::{AuditReport, Conclusion, MendReport, SurveyReport, Verdict};

use super::{ROWS, abridged, left_out, loops};
use crate::audit::export::{Run, wording::count};

/// Loops that are named for one change.
const LOOPS: usize = 12;

pub(super) fn baseline(run: &Run) -> Markup {
    let loops = run.loops();
    let accepted = loops.iter().filter(|it| it.is_accepted()).count();
    let new = loops.iter().filter(|it| it.is_finding()).count();
    let stale = run.whole(SurveyReport::stale, AuditReport::stale).len();
    html! {
        @if accepted > 0 {
            p {
                b { "The baseline accepts " (count(accepted, "loop")) ". " }
                @match (new, run.conclusion) {
                    (0, Conclusion::Clear) => "It is proved that there is no new one.",
                    (0, Conclusion::Finding) => "More can be gained besides.",
                    (0, _) => "No new one was found, but that is not certified.",
                    (new, _) => { "There " @if new == 1 { "is " } @else { "are " } (count(new, "new or greater one")) "." }
                }
            }
        }
        @if stale > 0 { p { "The baseline lists " (count(stale, "loop")) " that can no longer be found." } }
    }
}

pub(super) fn changes(run: &Run, mend: &MendReport) -> Markup {
    let (shown, rest) = abridged(mend.changes(), ROWS);
    let numbered = loops::numbered(run).into_iter().enumerate();
    let numbers: HashMap<_, _> =
        numbered.map(|(at, (number, it))| (it.id(), (number, at < loops::DRAWN))).collect();
    html! {
        section #changes {
            h2 {
                (count(mend.changes().len(), "change"))
                @if mend.is_proved() { " to end every loop" } @else { " to start with" }
            }
            p.caution[!mend.is_proved()] {
                @if shown.len() == 1 { "With it made, " } @else { "With all of them made together, " }
                @match (mend.is_proved(), mend.verdict()) {
                    (true, Verdict::Bounded) => "a new audit proves a bound, and lists no loop.",
                    (true, _) => "a new audit proves the model fair, and lists no loop.",
                    _ if mend.stop().is_some() => "a new audit was stopped before it had an answer.",
                    _ => "a new audit is still no all-clear.",
                }
            }
            table.changes {
                thead { tr { th { "Change" } th { "Ends loop" } } }
                @for change in shown {
                    @let ended = change.loops().iter().filter_map(|id| numbers.get(id.as_str()));
                    @let ended: Vec<_> = ended.collect();
                    @let (named, more) = abridged(&ended, LOOPS);
                    tr {
                        td { (loops::fix(change.target(), change.decimals(), change.fix())) }
                        td {
                            @for (at, (number, is_drawn)) in named.iter().enumerate() {
                                @if at > 0 { ", " }
                                (loops::link(*number, *is_drawn))
                            }
                            @if more > 0 { " and " (more) " more" }
                            @if named.is_empty() { "one that shows after the others" }
                        }
                    }
                }
            }
            (left_out(rest, "change"))
        }
    }
}
