//! Names that may not be the item that they seem to be.
//!
//! A table declares nothing, so `Wheat` or `2 kg wheat` in a recipe would be a new item that nobody
//! sells. The recipe could then never be made, and a loop through it would pass unseen.

use std::borrow::Cow;

use multiagent_model::{Error, Errors};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{
    assets::Mentions,
    cells::{Cell, is_blank},
    problem::TableProblem,
    rows::Tables,
    signs,
};
use crate::assembly::{Assembly, MONEY};

/// What people put between a count and an item.
const UNITS: [&str; 12] =
    ["g", "kg", "l", "lb", "lbs", "ml", "oz", "pcs", "stack", "stacks", "unit", "units"];

/// Refuses each name that nothing lists, and that the grammar has left in doubt.
pub(super) fn check(mentions: &Mentions, assembly: &Assembly) -> Result<(), Error> {
    let known = |name: &str| mentions.get(name).is_some() || assembly.asset(name).is_some();
    let doubtful = mentions.all.iter().filter(|mention| !mention.listed && !mention.quoted);
    Errors::each(doubtful.filter(|mention| hides_a_sum(mention.name, known)), |mention| {
        Err(assembly.draft.error(TableProblem::NotASum(mention.name.into()), mention.first))
    })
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

/// Who spells a name. The last has the most say.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Speller {
    Sum,
    Table,
    OtherFile,
}

/// Gives each item one spelling, and puts items in the place of their ids.
pub(super) fn unify(tables: &mut Tables, assembly: &Assembly) {
    let mut spellers = FxHashMap::<Cow<str>, Speller>::default();
    each_name(tables, |name, speller| {
        let known = spellers.entry(name.text.clone()).or_insert(speller);
        *known = speller.max(*known);
    });
    if spellers.is_empty() {
        return;
    }
    let document = &assembly.draft.document;
    let has_money =
        document.currency.is_none() && tables.offers.iter().any(|it| it.currency.is_none());
    let declared = document.assets.iter().map(|it| &*it.name).chain(has_money.then_some(MONEY));
    spellers.extend(declared.map(|name| (name.into(), Speller::OtherFile)));
    // A tie goes to lower case, and not to the first, so the order of the files changes nothing.
    let (mut best, mut has_twins) = (FxHashMap::default(), false);
    best.reserve(spellers.len());
    for (name, &speller) in &spellers {
        let known = best.entry(fold(name)).or_insert((speller, &**name));
        has_twins |= known.1 != name;
        *known = (speller, &**name).max(*known);
    }
    // An id that two items have names neither.
    let mut ids = FxHashMap::default();
    for [item, id] in &tables.ids {
        let known = ids.entry(fold(&id.text)).or_insert(Some(&*item.text));
        known.take_if(|known| fold(known) != fold(&item.text));
    }
    if !has_twins && ids.is_empty() {
        return;
    }
    let respelt = spellers.iter().filter(|(_, speller)| **speller < Speller::OtherFile);
    let respelt = respelt.filter_map(|(name, _)| {
        let (speller, own) = best[&fold(name)];
        let item = ids.get(&fold(name)).copied().flatten().filter(|_| speller == Speller::Sum);
        let new = item.map_or(own, |item| best.get(&fold(item)).map_or(item, |it| it.1));
        (new != name).then(|| (name.to_string(), new.to_owned()))
    });
    let respelt: FxHashMap<_, _> = respelt.collect();
    let respell = |name: &mut Cell| {
        respelt.get(&*name.text).into_iter().for_each(|new| name.text = new.clone().into());
    };
    each_name(tables, |name, _| respell(name));
    tables.labels.iter_mut().for_each(|[item, _]| respell(item));
}

fn each_name<'a>(tables: &mut Tables<'a>, mut visit: impl FnMut(&mut Cell<'a>, Speller)) {
    let Tables { offers, recipes, sets, loot, modifiers, .. } = tables;
    let priced = offers.iter_mut().flat_map(|it| it.currency.iter_mut().chain([&mut it.item]));
    let own =
        sets.iter_mut().map(|row| &mut row.set).chain(loot.iter_mut().map(|row| &mut row.loot));
    priced.chain(own).for_each(|name| visit(name, Speller::Table));
    let mut in_sum = |name: &mut Cell<'a>| visit(name, Speller::Sum);
    modifiers.iter_mut().filter_map(|row| row.item.as_mut()).for_each(&mut in_sum);
    let sums = (recipes.iter_mut().flat_map(|recipe| &mut recipe.sums))
        .chain(sets.iter_mut().flat_map(|row| [&mut row.members, &mut row.returns]))
        .chain(loot.iter_mut().map(|row| &mut row.prizes));
    sums.flatten().for_each(|term| term.each_name(&mut in_sum));
}

/// Whether a name still looks like a count or a list: `2 kg wheat`, `wheat 2 egg`, `a | b`, `$5`.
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
    let sign = name.trim_end_matches(|c: char| c.is_ascii_digit() || ",. ".contains(c));
    let is_measured = |(unit, rest): (&str, &str)| {
        UNITS.contains(&unit) && known(rest.strip_prefix("of ").unwrap_or(rest))
    };
    name.contains([',', ';', '*', '×', '&', '|', '"', '=', '+'])
        || starts_with_digit(name)
        || ["-", "none", "n/a"].iter().any(|it| it.eq_ignore_ascii_case(name))
        || !sign.contains(char::is_alphabetic) && signs::is_money(sign)
        || name.split_once(' ').is_some_and(is_measured)
        || name.match_indices([' ', ':', '(']).take(8).any(counted)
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
