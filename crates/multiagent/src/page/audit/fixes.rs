//! Changes of prices, in words.

use std::collections::HashMap;

use crate::{
    Fix, Loop, MendReport, Verdict,
    page::{
        Offer, Writer,
        phrases::{cited, count},
        writer::Unit,
    },
};

/// Changes that a brief page lists, and loops that it names for one change.
const CHANGES: usize = 30;
const LOOPS: usize = 10;

/// `let sell pay at most 7 gold, not 8 (shop.econ:9)`.
pub(super) fn sentence(page: &Writer, unit: Unit, fix: &Fix) -> String {
    let (verb, from, to) = match (fix.from().clone(), fix.to().clone()) {
        (from, to) if from > 0 && to >= 0 => ("pay at most", from, to),
        (from, to) => ("cost at least", -from, -to),
    };
    let (to, from) = (unit.of(page, &to), page.number(&from, unit.decimals));
    let net = if fix.net { ", on balance" } else { "" };
    format!("let {} {verb} {to}, not {from}{net}{}", fix.rate(), cited(fix.location()))
}

pub(super) fn offer(target: &str, fix: &Fix) -> Offer {
    Offer { target: target.to_owned(), fix: fix.clone() }
}

/// The one set of changes, each with the numbers of the loops that share its price.
pub(super) fn mend(page: &mut Writer, mend: &MendReport, loops: &[Loop]) {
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
    let numbers: HashMap<_, _> = loops.iter().map(Loop::id).zip(1..).collect();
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
        page.field("", sentence(page, unit, change.fix()) + &ends);
    });
    let changes = mend.changes().iter();
    page.section.mend = changes.map(|change| offer(change.target(), change.fix())).collect();
    if mend.model().open_assumptions().iter().any(|it| it.id() == "changed-cells") {
        page.prose(
            "Formulas",
            "in a mended workbook may read a changed price, and still have their old values. Open \
             the copy, recalculate, save, and audit it again.",
        );
    }
}
