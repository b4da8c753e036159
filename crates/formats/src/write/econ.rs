//! A model as `.econ`. Its title, source, clauses and supplies become comments.

use multiagent_evidence::{
    Document, Model,
    document::{Account, Asset, Assumption, Good, Guard, Rate, Supply},
};
use multiagent_kernel::{Comparison, Quantity};
use multiagent_model::Error;

use super::{
    Unwritable, readable,
    spelling::{self, name, one_line, quoted},
};

/// Characters in a line, where it can be broken to fit.
const WIDTH: usize = 100;

/// The text of a `.econ` file with the same rules, opening state and assumptions.
pub fn econ(model: &Model) -> Result<String, Error> {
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
        players: _,
        ends: _,
        policies: _,
    } = model.document();
    super::refuse_play(model, "`.econ`")?;
    let bound = rates.iter().find(|it| !it.roles.is_empty());
    let capped = accounts.iter().find(|it| !it.caps.is_empty());
    let unwritable = (bound.map(|it| Unwritable::Roles(it.name.clone())))
        .or(invariants.first().map(|it| Unwritable::Invariant(it.name.clone())))
        .or(capped.map(|it| Unwritable::AccountCap(it.name.clone())))
        .or((goal.len() + minimize.len() + estimates.len() > 0)
            .then_some(Unwritable::Goal("`.econ`")));
    if let Some(problem) = unwritable {
        return Err(Error::new(problem));
    }
    let (first, others): (Vec<_>, Vec<_>) = accounts.iter().partition(|it| it.name == *player);
    let turns = turns.iter().map(|turns| format!("turns {}\n", turns.0));
    let paragraphs: [String; 6] = [
        title.iter().map(|it| comment(it)).collect(),
        source.iter().map(|it| comment(it)).collect(),
        assumptions.iter().map(assumption).collect(),
        declarations(assets, currency.as_ref()).chain(turns).collect(),
        first.into_iter().chain(others).map(|it| account(model, it)).collect(),
        rates.iter().map(|it| rate(model, it)).collect(),
    ];
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|it| !it.is_empty()).collect();
    readable("model.econ", paragraphs.join("\n"))
}

fn comment(text: &str) -> String {
    let line = |line| wrap("#".to_owned(), one_line(line).split_whitespace().map(Into::into), "# ");
    text.lines().map(line).collect()
}

fn statement(head: String, parts: impl IntoIterator<Item = String>) -> String {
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

fn account(model: &Model, Account { name: id, holds, caps: _ }: &Account) -> String {
    if holds.is_empty() {
        return format!("account {}\n", name(id));
    }
    let goods = holds.iter().map(|it| good(model, None, &it.asset, &it.amount.0));
    statement(format!("account {}:", name(id)), joined("", "+ ", goods))
}

fn rate(model: &Model, rate: &Rate) -> String {
    // The arguments are in the name, and the rest was refused with the roles and the invariants.
    let Rate {
        name: id,
        intended,
        consume,
        produce,
        keep,
        guards,
        clauses,
        supply,
        args: _,
        by: _,
        outcomes: _,
        roles: _,
        mints: _,
        burns: _,
    } = rate;
    let sum = |word, goods: &[Good]| {
        let each = goods.iter().map(|it| good(model, it.of.as_deref(), &it.asset, &it.amount.0));
        joined(word, "+ ", each.chain(goods.is_empty().then(|| "nothing".to_owned())))
    };
    let mut parts = [sum("", consume), sum("-> ", produce)].concat();
    if !keep.is_empty() {
        parts.extend(sum("keep ", keep));
    }
    parts.extend(joined("when ", "and ", guards.iter().map(|it| guard(model, it))));
    let supply = supply.iter().map(|supply| match supply {
        Supply::Resource(asset) => format!("Limited by {}.", name(asset)),
        Supply::Unlimited(quote) => format!("Never runs out: \"{quote}\""),
    });
    let notes = clauses.iter().map(|quote| format!("\"{quote}\"")).chain(supply);
    let head = format!("{}rate {}:", if *intended { "intended " } else { "" }, name(id));
    notes.map(|note| comment(&note)).collect::<String>() + &statement(head, parts)
}

fn joined(first: &str, later: &str, items: impl Iterator<Item = String>) -> Vec<String> {
    let words = std::iter::once(first).chain(std::iter::repeat(later));
    words.zip(items).map(|(word, item)| format!("{word}{item}")).collect()
}

fn good(model: &Model, of: Option<&str>, asset: &str, minor: &Quantity) -> String {
    match (amount(model, asset, minor), spelling::slot(of, asset)) {
        (amount, slot) if amount == "1" => slot,
        (amount, slot) => format!("{amount} {slot}"),
    }
}

fn guard(model: &Model, Guard { of, asset, op, value }: &Guard) -> String {
    let op = match op {
        Comparison::AtLeast => ">=",
        Comparison::AtMost => "<=",
        Comparison::Exactly => "==",
    };
    format!("{} {op} {}", spelling::slot(of.as_deref(), asset), amount(model, asset, &value.0))
}

fn amount(model: &Model, asset: &str, minor: &Quantity) -> String {
    let id = model.names().asset(asset).expect("a model declares every name");
    spelling::amount(minor, model.document().assets[id.index()].decimals)
}
