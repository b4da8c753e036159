//! A document as `.econ` text, to show the model that a test failed on.

use multiagent_evidence::{
    Document,
    document::{Good, Guard, Holding, Rate},
};
use multiagent_kernel::{Comparison, Quantity};

/// The rules and the opening state, as `.econ`. What the core of the language cannot say (roles,
/// invariants, and caps on one account) is in comments. Prose and assumptions are left out.
pub fn to_econ(document: &Document) -> String {
    let writer = Writer(document);
    let mut lines = Vec::new();
    for asset in &document.assets {
        let is_currency = document.currency.as_ref() == Some(&asset.name);
        let keyword = if is_currency { "currency" } else { "asset" };
        let mut line = format!("{keyword} {}", quoted(&asset.name));
        if asset.decimals > 0 {
            line += &format!(" decimals {}", asset.decimals);
        }
        if let Some(max) = &asset.max {
            line += &format!(" max {}", writer.amount(&asset.name, &max.0));
        }
        lines.push(line);
    }
    lines.extend(document.turns.iter().map(|turns| format!("turns {}", turns.0)));

    // A bare asset is the first account's.
    let mut accounts: Vec<_> = document.accounts.iter().collect();
    accounts.sort_by_key(|account| account.name != document.player);
    for account in accounts {
        let mut line = format!("account {}: ", quoted(&account.name));
        line += &writer.holdings(&account.holds);
        if !account.caps.is_empty() {
            line += &format!("  # at most {}", writer.holdings(&account.caps));
        }
        lines.push(line);
    }
    for invariant in &document.invariants {
        let terms = invariant.weights.iter();
        let terms = terms.map(|it| format!("{} {}", it.weight.0, slot(&it.of, &it.asset)));
        lines.push(format!("# invariant {}: {}", quoted(&invariant.name), sum(terms)));
    }
    lines.extend(document.rates.iter().map(|rate| writer.rate(rate)));
    if !document.goal.is_empty() {
        lines.push(format!("goal {}", writer.guards(&document.goal)));
    }
    lines.join("\n") + "\n"
}

struct Writer<'a>(&'a Document);

impl Writer<'_> {
    fn rate(&self, rate: &Rate) -> String {
        let intended = if rate.intended { "intended " } else { "" };
        let (consume, produce) = (self.goods(&rate.consume), self.goods(&rate.produce));
        let mut line = format!("{intended}rate {}: {consume} -> {produce}", quoted(&rate.name));
        if !rate.keep.is_empty() {
            line += &format!(" keep {}", self.goods(&rate.keep));
        }
        if !rate.guards.is_empty() {
            line += &format!(" when {}", self.guards(&rate.guards));
        }
        let roles = rate.roles.iter().map(|it| format!("{} in {}", it.name, it.accounts.join(" ")));
        let mints = rate.mints.iter().map(|name| format!("mints {name}"));
        let burns = rate.burns.iter().map(|name| format!("burns {name}"));
        let notes: Vec<_> = roles.chain(mints).chain(burns).collect();
        if notes.is_empty() { line } else { format!("{line}  # {}", notes.join(", ")) }
    }

    fn holdings(&self, holdings: &[Holding]) -> String {
        sum(holdings.iter().map(|it| self.good(&None, &it.asset, &it.amount.0)))
    }

    fn goods(&self, goods: &[Good]) -> String {
        sum(goods.iter().map(|it| self.good(&it.of, &it.asset, &it.amount.0)))
    }

    fn good(&self, of: &Option<String>, asset: &str, amount: &Quantity) -> String {
        format!("{} {}", self.amount(asset, amount), slot(of, asset))
    }

    fn guards(&self, guards: &[Guard]) -> String {
        let guards = guards.iter().map(|guard| {
            let op = match guard.op {
                Comparison::AtLeast => ">=",
                Comparison::AtMost => "<=",
                Comparison::Exactly => "==",
            };
            let value = self.amount(&guard.asset, &guard.value.0);
            format!("{} {op} {value}", slot(&guard.of, &guard.asset))
        });
        guards.collect::<Vec<_>>().join(" and ")
    }

    /// In major units.
    fn amount(&self, asset: &str, amount: &Quantity) -> String {
        let declared = self.0.assets.iter().find(|it| it.name == asset);
        let decimals = declared.map_or(0, |it| it.decimals as usize);
        let mut digits = format!("{:0>1$}", amount.to_string(), decimals + 1);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        digits
    }
}

fn sum(terms: impl Iterator<Item = String>) -> String {
    terms.reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "nothing".to_owned())
}

fn slot(of: &Option<String>, asset: &str) -> String {
    of.as_ref().map_or_else(|| quoted(asset), |of| format!("{}.{}", quoted(of), quoted(asset)))
}

fn quoted(name: &str) -> String {
    let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_word { name.to_owned() } else { format!("{name:?}") }
}
