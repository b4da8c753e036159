//! What a loop means to a player, in one sentence.

use multiagent::{Amount, Good, Loop, Model, Step};

use super::{count, names, number, on_average, pass};

/// Goods that a sentence names.
const GOODS: usize = 4;

/// The headline of a report whose verdict does not tell of its loops, if any of them is a finding.
pub(crate) fn lead<'a>(model: &Model, loops: impl Iterator<Item = &'a Loop>) -> Option<String> {
    let findings: Vec<_> = loops.filter(|found| found.is_finding()).collect();
    let is_money =
        |found: &Loop| model.currencies().any(|it| found.target().rsplit('.').next() == Some(it));
    let gravest = findings.iter().min_by_key(|found| (!is_money(found), !found.is_endless()))?;
    let others = match findings.len() - 1 {
        0 => String::new(),
        1 => "; 1 more loop pays".to_owned(),
        others => format!("; {others} more loops pay"),
    };
    Some(story(model, gravest) + &others)
}

/// `Anyone who has found 1 template gains 1,299 money every 10 steps`.
pub(crate) fn story(model: &Model, found: &Loop) -> String {
    let (gain, steps) = pass(found);
    let length = count(grouped(&Step::firings(steps), 0), "step");
    let gains = format!(
        "gains {}{} {} every {}{}",
        if found.rounded().is_some() { "about " } else { "" },
        grouped(gain, found.decimals()),
        found.target(),
        if length == "1 step" { "step" } else { &length },
        on_average(found.basis())
    );
    let opening =
        |good: &Good| model.open().balance((good.account(), good.asset())).unwrap_or_default();
    let is_money = |good: &&Good| model.currencies().any(|it| it == good.asset());
    let (money, items): (Vec<_>, Vec<_>) = found.needs().iter().partition(is_money);
    let money: Vec<_> =
        money.iter().map(|it| amount(model, it, &(opening(it) + it.amount()))).collect();
    let items: Vec<_> = items.iter().map(|it| amount(model, it, it.amount())).collect();
    let has = [("has", money), ("has found", items)].into_iter().filter(|it| !it.1.is_empty());
    let has: Vec<_> = has.map(|(verb, goods)| format!("{verb} {}", names(&goods, GOODS))).collect();

    let mut purses = found.limited_by().iter().filter(is_money);
    if let Some(purse) = purses.find(|it| opening(it) > 0) {
        let who = if has.is_empty() {
            "a loop".to_owned()
        } else {
            format!("anyone who {}", has.join(" and "))
        };
        let held = grouped(&opening(purse), purse.decimals());
        return format!(
            "Empties the {}'s {held} {}: {who} {gains}",
            purse.account(),
            purse.asset()
        );
    }
    let limits: Vec<_> = found.limited_by().iter().map(|good| label(model, good)).collect();
    let end = match (has.is_empty(), found.is_endless()) {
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

/// `9 diamond, 100 gold`.
pub(crate) fn goods(model: &Model, goods: &[Good]) -> String {
    let goods: Vec<_> = goods.iter().map(|good| amount(model, good, good.amount())).collect();
    names(&goods, 2 * GOODS)
}

/// `1 minutes, 5 shop.gold each time`. A pass in round numbers uses up less than the exact one.
pub(crate) fn limits(model: &Model, found: &Loop) -> String {
    if found.rounded().is_none() {
        return goods(model, found.limited_by()) + " each time";
    }
    names(&found.limited_by().iter().map(|it| label(model, it)).collect::<Vec<_>>(), 2 * GOODS)
}

/// Why a loop is no finding.
pub(crate) fn excuse(found: &Loop) -> Option<&'static str> {
    found.is_accepted().then_some("accepted").or(found.is_allowed().then_some("allowed"))
}

/// `potion`, or `shop.potion`.
pub(crate) fn label(model: &Model, good: &Good) -> String {
    let (account, asset) = (good.account(), good.asset());
    if account == model.player() { asset.to_owned() } else { format!("{account}.{asset}") }
}

fn amount(model: &Model, good: &Good, amount: &Amount) -> String {
    format!("{} {}", grouped(amount, good.decimals()), label(model, good))
}

/// `1,299.50`. A number too long to write out is left as it is.
fn grouped(amount: &Amount, decimals: u32) -> String {
    let mut text = number(amount, decimals);
    let whole = text.find('.').unwrap_or(text.len());
    if text[..whole].bytes().all(|byte| byte.is_ascii_digit()) {
        (1..whole).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    }
    text
}
