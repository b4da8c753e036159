//! A model as `.econ`. Its title, source, clauses and supplies become comments.

use std::collections::BTreeMap;

use multiagent_evidence::{
    Document,
    document::{
        Account, Allow, Asset, Assumption, Cost, Estimate, Good, Guard, Holding, Invariant, Player,
        Policy, Rate, Seen, Weight,
    },
};
use multiagent_kernel::{Comparison, Integer, Quantity};
use multiagent_model::{Built, Error, Model, Sets};

use super::{
    formula,
    rate::rate,
    readable,
    spelling::{self, decimals, name, one_line, quoted},
};
use crate::econ::{spell_duration, spell_period};

/// Characters in a line, where it can be broken to fit.
const WIDTH: usize = 100;

/// The text of a `.econ` file with the same rules, opening state, assumptions, sets and labels.
/// A modified price is written out as a rate of its own.
pub fn econ(Built { model, sets, labels, .. }: &Built) -> Result<String, Error> {
    // No `..` here: a new field must not be able to stay out of the file.
    let Document {
        format: _,
        name: title,
        source,
        currency,
        player,
        turns,
        assets,
        accounts,
        rates,
        invariants,
        goal,
        minimize,
        estimates,
        assumptions,
        players,
        ends,
        policies,
        target,
        allow,
    } = model.document();
    let (first, others): (Vec<_>, Vec<_>) = accounts.iter().partition(|it| it.name == *player);
    if others.iter().any(|account| account.name == crate::assembly::PLAYER) {
        return Err(Error::new(super::Unwritable::OtherPlayer(player.clone())));
    }
    let turns = turns.iter().map(|turns| format!("turns {}\n", turns.0));
    let goods = Vec::from_iter(assets.iter().filter(|it| !sets.assets.contains(&it.name)).cloned());
    let tables = formula::tables(rates);
    // Reading the file adds the rate that waits.
    let rates = rates.iter().enumerate().filter(|(at, it)| !sets.rates.contains(at) && !it.waits());
    let paragraphs: [String; 13] = [
        title.iter().map(|it| comment(it)).collect(),
        source.iter().map(|it| comment(it)).collect(),
        assumptions.iter().map(assumption).collect(),
        declarations(&goods, currency.as_ref()).chain(turns).collect(),
        self::sets(model, sets),
        labels
            .iter()
            .map(|(id, it)| format!("label {}: {}\n", name(id), quoted(&one_line(it))))
            .collect(),
        first.into_iter().chain(others).map(|it| account(model, it)).collect(),
        tables.iter().map(|(table, name)| formula::table(name, table)).collect(),
        rates.map(|(_, it)| rate(model, it, &tables)).collect(),
        invariants.iter().map(|it| invariant(model, it)).collect(),
        audited(model, target, allow),
        aims(model, goal, minimize, estimates),
        play(model, players, ends, policies),
    ];
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|it| !it.is_empty()).collect();
    readable("model.econ", paragraphs.join("\n"))
}

pub(super) fn comment(text: &str) -> String {
    let line = |line| wrap("#".to_owned(), one_line(line).split_whitespace().map(Into::into), "# ");
    text.lines().map(line).collect()
}

pub(super) fn statement(head: String, parts: impl IntoIterator<Item = String>) -> String {
    wrap(head, parts, "  ")
}

/// Parts after a head. One that does not fit starts a new line, after the margin.
fn wrap(head: String, parts: impl IntoIterator<Item = String>, margin: &str) -> String {
    let (mut width, mut text) = (head.chars().count(), head);
    for part in parts {
        let length = part.chars().count();
        let fits = width + 1 + length <= WIDTH;
        text.extend(if fits { [" ", "", &part] } else { ["\n", margin, &part] });
        width = length + if fits { width + 1 } else { margin.len() };
    }
    text + "\n"
}

fn assumption(Assumption { id, text, resolved }: &Assumption) -> String {
    let mark = resolved.then(|| "resolved".to_owned());
    statement(format!("assume {}:", name(id)), [quoted(&one_line(text))].into_iter().chain(mark))
}

/// The assets in their order. Those with only a name share a statement.
fn declarations(assets: &[Asset], currency: Option<&String>) -> impl Iterator<Item = String> {
    let is_currency = move |asset: &Asset| currency == Some(&asset.name);
    let is_plain = move |it: &Asset| it.decimals == 0 && it.max.is_none() && !is_currency(it);
    assets.chunk_by(move |a, b| is_plain(a) && is_plain(b)).map(move |group| {
        let (last @ Asset { name: _, decimals, max }, before) =
            group.split_last().expect("no chunk is empty");
        let parts = (before.iter().map(|it| format!("{},", name(&it.name))))
            .chain([name(&last.name).into_owned()])
            .chain((*decimals > 0).then(|| format!("decimals {decimals}")))
            .chain(max.iter().map(|max| format!("max {}", spelling::amount(&max.0, *decimals))));
        statement(if is_currency(last) { "currency" } else { "asset" }.to_owned(), parts)
    })
}

/// Each set with its members. What lets a kept member be taken back comes of reading them.
fn sets(model: &Model, sets: &Sets) -> String {
    let is_loan = |good: &Good| sets.loans.contains(&good.asset);
    let mut members: BTreeMap<_, _> =
        sets.assets.difference(&sets.loans).map(|set| (set, Vec::new())).collect();
    let rates = sets.rates.iter().map(|&at| &model.document().rates[at]);
    for Rate { consume, produce, .. } in rates.filter(|it| !it.consume.iter().any(is_loan)) {
        let (given, returns): (Vec<_>, Vec<_>) = produce
            .iter()
            .filter(|it| !is_loan(it))
            .partition(|it| members.contains_key(&it.asset));
        let (set, portion) = (given[0], |it: &Good| good(model, None, &it.asset, &it.amount.0));
        let gives = amount(model, &set.asset, &set.amount.0);
        let mut text = consume.first().map_or("nothing".to_owned(), portion);
        if !consume.is_empty() && gives != "1" {
            text += &format!(" as {gives}");
        }
        text.extend(joined(" leaving ", " + ", returns.into_iter().map(portion)));
        members.entry(&set.asset).or_default().push(text);
    }
    let set = |(set, members): (&String, Vec<String>)| {
        let places = Some(decimals(model, set)).filter(|places| *places > 0);
        let places = places.map(|places| format!(" decimals {places}")).unwrap_or_default();
        let head =
            format!("any {}{places}{}", name(set), if members.is_empty() { "" } else { ":" });
        statement(head, joined("", "or ", members.into_iter()))
    };
    members.into_iter().map(set).collect()
}

fn account(model: &Model, Account { name: id, holds, caps }: &Account) -> String {
    let sum = |word, holdings: &[Holding]| {
        joined(word, "+ ", holdings.iter().map(|it| good(model, None, &it.asset, &it.amount.0)))
    };
    let head = format!("account {}{}", name(id), if holds.is_empty() { "" } else { ":" });
    statement(head, [sum("", holds), sum("max ", caps)].concat())
}

/// Its weights are written for major units.
fn invariant(model: &Model, Invariant { name: id, weights }: &Invariant) -> String {
    let major =
        |it: &Weight| &it.weight.0 * Integer::from(10).pow(decimals(model, &it.asset) as usize);
    let nothing = weights.is_empty().then(|| "nothing".to_owned());
    statement(format!("invariant {}:", name(id)), terms(weights, major).chain(nothing))
}

fn terms(weights: &[Weight], weight: impl Fn(&Weight) -> Integer) -> impl Iterator<Item = String> {
    weights.iter().enumerate().map(move |(at, term)| {
        let (weight, slot) = (weight(term), spelling::slot(term.of.as_deref(), &term.asset));
        let sign = match (weight < Integer::ZERO, at) {
            (true, _) => "- ",
            (false, 0) => "",
            (false, _) => "+ ",
        };
        match weight.into_parts().1 {
            size if size.is_one() => format!("{sign}{slot}"),
            size => format!("{sign}{size} {slot}"),
        }
    })
}

/// The target, and what is allowed.
fn audited(model: &Model, target: &[Weight], allow: &[Allow]) -> String {
    let sum = terms(target, |it| it.weight.0.clone());
    let target = (!target.is_empty()).then(|| statement("target".to_owned(), sum));
    let allow = allow.iter().map(|Allow { good: Good { of, asset, amount: most }, per }| {
        let slot = spelling::slot(of.as_deref(), asset);
        format!("allow {} {slot} per {}\n", amount(model, asset, &most.0), spell_period(&per.0))
    });
    target.into_iter().chain(allow).collect()
}

/// The goal, the costs and the estimates.
fn aims(model: &Model, goal: &[Guard], costs: &[Cost], estimates: &[Estimate]) -> String {
    let guards = |word, all: &[Guard]| joined(word, "and ", all.iter().map(|it| guard(model, it)));
    let order = costs.iter().enumerate().flat_map(|(at, cost)| {
        let then = (at > 0).then(|| "then".to_owned());
        then.into_iter().chain(terms(&cost.weights, |it| it.weight.0.clone()))
    });
    let places = costs.first().map_or(0, |cost| decimals(model, &cost.weights[0].asset));
    let estimates = estimates.iter().map(|it| {
        let head = format!("estimate {}", spelling::amount(&it.value.0, places));
        statement(head, guards("when ", &it.guards))
    });
    let goal = (!goal.is_empty()).then(|| statement("goal".to_owned(), guards("", goal)));
    let minimize = (!costs.is_empty()).then(|| statement("minimize".to_owned(), order));
    goal.into_iter().chain(minimize).chain(estimates).collect()
}

/// The players, the end of play and the policies.
fn play(model: &Model, players: &[Player], ends: &[Guard], policies: &[Policy]) -> String {
    let names = listed(players.iter().map(|it| name(&it.account).into_owned()));
    let mut text =
        if players.is_empty() { String::new() } else { statement("players".into(), names) };
    for Player { account, view, rewards } in players {
        let seen = |Seen { account, asset }: &Seen| {
            [account, asset].map(|part| part.as_deref().map_or("*".into(), name)).join(".")
        };
        let head = |keyword| format!("{keyword} {}:", name(account));
        text.extend(view.iter().map(|view| statement(head("view"), listed(view.iter().map(seen)))));
        // Written out in full, since a bare asset is refused where it could be taken for the player's.
        let first = || Some(model.document().player.clone());
        let rewards: Vec<_> = rewards
            .iter()
            .map(|it| Weight { of: it.of.clone().or_else(first), ..it.clone() })
            .collect();
        text.extend(
            (!rewards.is_empty())
                .then(|| statement(head("reward"), terms(&rewards, |it| it.weight.0.clone()))),
        );
    }
    text.extend(ends.iter().map(|end| format!("end when {}\n", guard(model, end))));
    for Policy { name: id, choices } in policies {
        let choices = choices.iter().map(|choice| {
            let guards = joined(" when ", " and ", choice.guards.iter().map(|it| guard(model, it)));
            name(&choice.rate).into_owned() + &guards.concat()
        });
        text += &statement(format!("policy {}:", name(id)), listed(choices));
    }
    text
}

/// Items with commas between them, or else `nothing`.
pub(super) fn listed(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_else(|| "nothing".to_owned());
    items.into_iter().map(|item| item + ",").chain([last]).collect()
}

pub(super) fn joined(first: &str, later: &str, items: impl Iterator<Item = String>) -> Vec<String> {
    let words = std::iter::once(first).chain(std::iter::repeat(later));
    words.zip(items).map(|(word, item)| format!("{word}{item}")).collect()
}

pub(super) fn good(model: &Model, of: Option<&str>, asset: &str, minor: &Quantity) -> String {
    match (amount(model, asset, minor), spelling::slot(of, asset)) {
        (amount, slot) if amount == "1" => slot,
        (amount, slot) => format!("{amount} {slot}"),
    }
}

/// A test of one balance, such as `gold >= 5`.
pub fn guard(model: &Model, Guard { of, asset, op, value }: &Guard) -> String {
    let op = match op {
        Comparison::AtLeast => ">=",
        Comparison::AtMost => "<=",
        Comparison::Exactly => "==",
    };
    let is_time = model.names().asset(asset).is_err();
    let value = if is_time { spell_duration(&value.0) } else { amount(model, asset, &value.0) };
    format!("{} {op} {value}", spelling::slot(of.as_deref(), asset))
}

fn amount(model: &Model, asset: &str, minor: &Quantity) -> String {
    spelling::amount(minor, decimals(model, asset))
}
