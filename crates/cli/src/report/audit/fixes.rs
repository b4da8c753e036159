//! Changes of prices, in words.

use std::collections::HashMap;

use multiagent::{Fix, Loop, MendReport, Verdict};

use crate::{
    report::{Page, count, page::Unit},
    wording::{Place, repricing},
};

/// Changes that an abridged report lists, and loops that it names for one change.
const CHANGES: usize = 30;
const LOOPS: usize = 10;

pub(super) fn fix(page: &Page, unit: Unit, fix: &Fix) -> String {
    let number = |amount: &_, decimals| page.number(amount, decimals);
    let change = repricing(unit.name, unit.decimals, fix, number);
    let place = Place::of_fix(fix).map(|place| format!(" ({})", place.text())).unwrap_or_default();
    format!("let {} {change}{place}", fix.rate())
}

/// The one set of changes, each with the numbers of the loops that share its price.
pub(super) fn mend(page: &mut Page, mend: Option<&MendReport>, loops: &[&Loop]) {
    let Some(mend) = mend else { return };
    let result = match mend.verdict() {
        Verdict::Bounded if mend.is_proved() => "a new audit proves a bound, and lists no loop",
        _ if mend.is_proved() => "a new audit proves it fair, and lists no loop",
        _ if mend.stop().is_some() => "a new audit was stopped before it had an answer",
        _ => "a new audit is still no all-clear",
    };
    let these = match mend.changes().len() {
        1 => "this change".to_owned(),
        changes => format!("these {}", count(changes, "change")),
    };
    page.gap();
    page.field("Mend", format!("with {these}, {result}:"));
    let numbers: HashMap<_, _> = loops.iter().map(|found| found.id()).zip(1..).collect();
    page.some(mend.changes(), CHANGES, "change", |page, change| {
        let unit = Unit { name: change.target(), decimals: change.decimals() };
        let ended = change.loops().iter().filter_map(|id| numbers.get(id.as_str()));
        let ended: Vec<_> = ended.map(u32::to_string).collect();
        let ends = match ended.len() {
            0 => "; it ends a loop that shows after the others".to_owned(),
            _ if loops.len() == 1 => String::new(),
            1 => format!("; it ends loop {}", ended[0]),
            all if page.room(all, LOOPS) == all => format!("; it ends loops {}", ended.join(", ")),
            all => format!("; it ends {all} loops"),
        };
        page.field("", fix(page, unit, change.fix()) + &ends);
    });
}
