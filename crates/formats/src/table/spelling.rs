//! Names that may not be the item that they seem to be.
//!
//! A table declares nothing, so `Wheat` or `wheat x3` in a recipe would be a new item that nobody
//! sells. The recipe could then never be made, and a loop through it would pass unseen.

use std::borrow::Cow;

use multiagent_model::{Error, Errors, Place};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::{
    assets::{Mention, Mentions},
    cells::is_blank,
    problem::TableProblem,
    rows::{Tables, Term},
    signs,
};
use crate::assembly::Assembly;

/// What people put between a count and an item.
const UNITS: [&str; 12] =
    ["g", "kg", "l", "lb", "lbs", "ml", "oz", "pcs", "stack", "stacks", "unit", "units"];

pub(super) fn check(
    tables: &Tables,
    mentions: &Mentions,
    assembly: &Assembly,
) -> Result<(), Error> {
    if mentions.all.is_empty() {
        return Ok(());
    }
    check_twins(mentions, assembly)?;
    let known = |name: &str| mentions.get(name).is_some() || assembly.asset(name).is_some();
    let doubtful = || mentions.all.iter().filter(|mention| !mention.listed && !mention.quoted);
    Errors::each(doubtful().filter(|mention| hides_a_sum(mention.name, known)), |mention| {
        Err(assembly.draft.error(TableProblem::NotASum(mention.name.into()), mention.first))
    })?;
    check_splits(tables, mentions, assembly)
}

/// A name without what a reader would overlook: case, width, a closing stop, and whether its words
/// are parted by spaces, underscores or hyphens.
pub(super) fn fold(name: &str) -> String {
    let name: Cow<str> = if name.is_ascii() { name.into() } else { name.nfkc().collect() };
    let words = name.trim_end_matches('.').split(|c| is_blank(c) || c == '_' || c == '-');
    let mut folded = String::with_capacity(name.len());
    for word in words.filter(|word| !word.is_empty()) {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded.make_ascii_lowercase();
    if folded.is_ascii() { folded } else { folded.to_lowercase() }
}

/// Refuses two spellings of one name, unless a `.econ` file declares both.
fn check_twins(mentions: &Mentions, assembly: &Assembly) -> Result<(), Error> {
    let declared = assembly.draft.document.assets.iter().enumerate();
    let mut spellings: FxHashMap<_, _> = declared
        .filter_map(|(at, it)| {
            Some((fold(&it.name), (&*it.name, assembly.draft.declared(Place::Asset(at))?)))
        })
        .collect();
    spellings.reserve(mentions.all.len());
    let undeclared = mentions.all.iter().filter(|it| assembly.asset(it.name).is_none());
    Errors::each(undeclared, |Mention { name, first, .. }| {
        let (twin, span) = *spellings.entry(fold(name)).or_insert((name, *first));
        if twin != *name {
            let (name, twin, at) =
                ((*name).into(), twin.into(), assembly.draft.sources().locate(span));
            return Err(assembly.draft.error(TableProblem::Twin { name, twin, at }, *first));
        }
        Ok(())
    })
}

/// Whether a name looks like a count or a list in some other notation: `3x wheat`, `wheat (3)`,
/// `wheat, egg`, `wheat or egg`, `2 kg wheat`, `$5`, `none`.
fn hides_a_sum(name: &str, known: impl Fn(&str) -> bool) -> bool {
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let times = |text: &str| {
        text.strip_prefix(['x', 'X']).is_some_and(|it| starts_with_digit(it.trim_start()))
    };
    let counted = |(at, _): (usize, &str)| {
        let rest = name[at + 1..].trim_start();
        times(rest)
            || (starts_with_digit(rest) || rest.starts_with("and ") || rest.starts_with("or "))
                && known(name[..at].trim_end())
    };
    let is_price = || {
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit() || ",. ".contains(c));
        let sign = if name.ends_with(|c: char| c.is_ascii_digit()) { bare } else { name };
        !sign.contains(char::is_alphabetic) && signs::is_money(sign)
    };
    let is_measured = |(unit, rest): (&str, &str)| {
        UNITS.contains(&unit) && known(rest.strip_prefix("of ").unwrap_or(rest))
    };
    name.contains([',', ';', '*', '×', '&', '|', '"', '='])
        || starts_with_digit(name)
        || ["-", "none", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(name))
        || is_price()
        || name.split_once(' ').is_some_and(is_measured)
        || name.split_once('/').is_some_and(|(a, b)| known(a.trim()) && known(b.trim()))
        || name
            .split_once(' ')
            .is_some_and(|(first, _)| first.eq_ignore_ascii_case("x") || times(first))
        || name.match_indices([' ', ':', '(']).take(8).any(counted)
}

/// Refuses a sum that spells out a listed name, such as `7 up` or `salt + pepper`.
fn check_splits(tables: &Tables, mentions: &Mentions, assembly: &Assembly) -> Result<(), Error> {
    let declared = assembly.draft.document.assets.iter().map(|asset| asset.name.as_str());
    let untraded = tables.untraded.iter().map(|cell| &*cell.text);
    let (mut counted, mut joined) = (FxHashSet::default(), FxHashSet::default());
    for name in
        mentions.all.iter().filter(|it| it.listed).map(|it| it.name).chain(declared).chain(untraded)
    {
        counted.extend(name.split_once(' ').filter(|(first, _)| first.parse::<f64>().is_ok()));
        let mut parts = name.split('+').map(str::trim);
        joined.extend(parts.next().zip(parts.next()));
    }
    if counted.is_empty() && joined.is_empty() {
        return Ok(());
    }
    let is_counted = |term: &&Term| {
        let amount = term.amount.as_ref().filter(|_| !term.is_quoted());
        amount.is_some_and(|amount| counted.contains(&(&*amount.text, &*term.item.text)))
    };
    let is_joined = |pair: &&[Term]| {
        pair.iter().all(|term| !term.is_quoted())
            && joined.contains(&(&*pair[0].item.text, &*pair[1].item.text))
    };
    Errors::each(tables.recipes.iter().flat_map(|recipe| &recipe.sums), |sum| {
        if let Some(term) =
            sum.iter().find(is_counted).or(sum.windows(2).find(is_joined).map(|it| &it[0]))
        {
            return Err(assembly.draft.error(TableProblem::SplitName, term.item.span));
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folded_name_is_its_words_in_lower_case() {
        let letters = ['A', 'b', '7', ' ', '_', '-', 'É', 'Σ'];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let name: String =
                (0..random.usize(..8)).filter_map(|_| random.choice(letters)).collect();
            let spaced = name.replace(['_', '-'], " ");
            let words: Vec<_> = spaced.split_whitespace().collect();
            assert_eq!(fold(&name), words.join(" ").to_lowercase());
        }
    }
}
