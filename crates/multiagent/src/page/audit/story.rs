//! What a loop means to a player, in one sentence.

use multiagent_evidence::document::TIME_DECIMALS;

use super::{loops::pass, pace, verdict::more_loops};
use crate::{
    Amount, AuditReport, Good, Loop, Model,
    page::{
        Writer,
        phrases::{count, label, names, on_average},
    },
    play::duration,
};

/// Goods that a sentence names.
const GOODS: usize = 4;

/// The story of the gravest loop that is a finding.
pub(super) fn lead(page: &Writer, report: &AuditReport) -> Option<String> {
    let model = report.model();
    let findings: Vec<_> = report.loops().iter().filter(|found| found.is_finding()).collect();
    let is_money =
        |found: &Loop| model.currencies().any(|it| found.target().rsplit('.').next() == Some(it));
    let gravest = findings.iter().min_by_key(|found| (!is_money(found), !found.is_endless()))?;
    Some(story(page, model, gravest) + &more_loops(findings.len() - 1))
}

/// `every 11 steps`, or `every step on average`.
pub(super) fn pace(found: &Loop, length: String) -> String {
    let length = if length == "1 step" { "step" } else { &length };
    format!("every {length}{}", on_average(found.basis()))
}

/// `Anyone who has found 1 template gains 1,299 money every 10 steps`.
fn story(page: &Writer, model: &Model, found: &Loop) -> String {
    let (gain, steps) = pass(found);
    let gains = format!(
        "gains {}{} {} {}",
        if found.rounded.is_some() { "about " } else { "" },
        grouped(page, gain, found.decimals()),
        page.called(found.target()),
        pace(found, count(grouped(page, &page.firings(steps), 0), "step")),
    );
    let gains =
        found.pace().map_or(gains, |pace| format!("gains {}", pace::gain(page, found, pace)));
    let opening =
        |good: &Good| model.open().balance((good.account(), good.asset())).unwrap_or_default();
    let is_money = |good: &&Good| model.currencies().any(|it| it == good.asset());
    let (money, items): (Vec<_>, Vec<_>) = found.needs().iter().partition(is_money);
    let money = money.iter().map(|it| amount(page, model, it, &(opening(it) + it.amount())));
    let items = items.iter().map(|it| amount(page, model, it, it.amount()));
    let has: [(_, Vec<_>); 2] = [("has", money.collect()), ("has found", items.collect())];
    let has = has.into_iter().filter(|(_, goods)| !goods.is_empty());
    let has: Vec<_> = has.map(|(verb, goods)| format!("{verb} {}", names(&goods, GOODS))).collect();

    let mut purses = found.limited_by().iter().filter(is_money);
    if let Some(purse) = purses.find(|purse| opening(purse) > 0 && found.pace().is_none()) {
        let who = if has.is_empty() {
            "a loop".to_owned()
        } else {
            format!("anyone who {}", has.join(" and "))
        };
        let held = grouped(page, &opening(purse), purse.decimals());
        return format!(
            "Empties the {}'s {held} {}: {who} {gains}",
            purse.account(),
            purse.asset()
        );
    }
    let limits: Vec<_> = found.limited_by().iter().map(|good| label(model, good)).collect();
    let end = match (has.is_empty(), found.is_endless()) {
        _ if found.pace().is_some() => {
            found.pace().iter().map(|it| pace::pacers(page, model, it)).collect()
        }
        _ if !limits.is_empty() => format!(", held back only by {}", names(&limits, GOODS)),
        (_, false) => ", for a while".to_owned(),
        (true, true) => ", without end".to_owned(),
        (false, true) => String::new(),
    };
    if has.is_empty() {
        format!("A loop {gains}{end}")
    } else {
        format!("Anyone who {} {gains}{end}", has.join(" and "))
    }
}

/// `9 diamond and 100 gold`.
pub(super) fn goods(page: &Writer, model: &Model, goods: &[Good]) -> String {
    let goods: Vec<_> = goods.iter().map(|good| amount(page, model, good, good.amount())).collect();
    page.names(&goods, 2 * GOODS)
}

/// `5 shop.gold each time`. A pass in round numbers uses up less than the exact one.
pub(super) fn limits(page: &Writer, model: &Model, found: &Loop) -> String {
    if found.rounded.is_none() {
        let (time, others): (Vec<_>, Vec<_>) =
            found.limited_by().iter().cloned().partition(|good| is_time(model, good));
        return match (&time[..], &others[..]) {
            ([time], [_, ..]) => {
                let (others, time) = (goods(page, model, &others), duration(time.amount()));
                format!("{others} each time, and takes {time}")
            }
            _ => goods(page, model, found.limited_by()) + " each time",
        };
    }
    let limits: Vec<_> = found.limited_by().iter().map(|good| label(model, good)).collect();
    page.names(&limits, 2 * GOODS)
}

fn is_time(model: &Model, good: &Good) -> bool {
    let clock = model.checked().rules().time().map(|clock| model.names_of(clock.time));
    let is_declared =
        model.checked().names().asset(good.asset()).is_ok() && good.decimals() != TIME_DECIMALS;
    clock.is_some_and(|(_, name)| name == good.asset()) && !is_declared
}

fn amount(page: &Writer, model: &Model, good: &Good, amount: &Amount) -> String {
    if is_time(model, good) {
        return duration(amount);
    }
    format!("{} {}", grouped(page, amount, good.decimals()), label(model, good))
}

/// `1,299.50`. A number too long to write out is left as it is.
pub(super) fn grouped(page: &Writer, amount: &Amount, decimals: u32) -> String {
    crate::page::phrases::with_commas(page.number(amount, decimals))
}
