//! Names at a dead end that are nearly another name, or the name of money.
//!
//! Real tables have many inputs that nothing gives and outputs that nothing takes, so a dead end
//! alone is no doubt.

use rustc_hash::FxHashMap;

use super::{
    assets::{MONEY, Mention, Mentions},
    assume,
};
use crate::assembly::Assembly;

/// What recipes call money.
const MONEY_WORDS: [&str; 12] = [
    "cash", "coin", "coins", "credit", "credits", "dollar", "dollars", "euro", "euros", "gold",
    "gp", "money",
];
/// The lengths of the names that are compared, and the least of a word that differs.
const LETTERS: std::ops::RangeInclusive<usize> = 4..=40;

/// `is_unnamed` says that there are prices in a currency that no file names.
pub(super) fn check(mentions: &Mentions, is_unnamed: bool, assembly: &mut Assembly) {
    let ends = mentions.all.iter().filter(|it| !it.listed && !it.quoted && it.used != it.made);
    let mut doubts = Vec::new();
    let mut near = FxHashMap::<_, Vec<&Mention>>::default();
    for end in ends {
        let is_money = MONEY_WORDS.iter().any(|it| it.eq_ignore_ascii_case(end.name));
        doubts.extend((is_unnamed && is_money).then_some((end.name, MONEY)));
        each_shortening(end.name, |key| near.entry(key.to_owned()).or_default().push(end));
    }
    for other in mentions.all.iter().filter(|_| !near.is_empty()) {
        each_shortening(other.name, |key| {
            for end in near.get(key).into_iter().flatten().take(8) {
                let would_join = other.listed || if end.used { other.made } else { other.used };
                if would_join && is_slip(end.name, other.name) {
                    doubts.push((end.name, other.name));
                }
            }
        });
    }
    let pairs: Vec<_> =
        doubts.iter().map(|(end, other)| format!("{end}` is not `{other}")).collect();
    assume(assembly, "spelling", pairs.iter().map(String::as_str).collect(), |pairs| {
        format!(
            "It is taken that {pairs}, which leaves a recipe at a dead end. Spell the two alike, or \
             give the first a row of its own in the price table."
        )
    });
}

/// A name, and each way to leave out one of its letters. Two names that are one slip apart share one.
fn each_shortening(name: &str, mut take: impl FnMut(&str)) {
    if !LETTERS.contains(&name.chars().count()) {
        return;
    }
    take(name);
    let mut shorter = String::new();
    for (at, letter) in name.char_indices().filter(|(_, letter)| letter.is_alphabetic()) {
        shorter.clear();
        shorter.extend([&name[..at], &name[at + letter.len_utf8()..]]);
        take(&shorter);
    }
}

/// Whether a letter of a word is missing, added, changed, or swapped with the next. Names in a
/// series differ in a short word or in the last letter, and [plurals](super::spelling) are apart.
fn is_slip(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|it| it.chars().collect::<Vec<_>>());
    let head = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let ends = one[head..].iter().rev().zip(other[head..].iter().rev());
    let tail = ends.take_while(|(a, b)| a == b).count();
    let [a, b] = [&one, &other].map(|it| &it[head..it.len() - tail]);
    let before = one[..head].iter().rev().take_while(|it| it.is_alphabetic()).count();
    let after = one[one.len() - tail..].iter().take_while(|it| it.is_alphabetic()).count();
    let is_slip = match (a, b) {
        ([], [letter]) | ([letter], []) => after > 0 || letter.is_lowercase() && *letter != 's',
        ([_], [_]) => after > 0 && before > 0,
        ([w, x], [y, z]) => (w, x) == (z, y),
        _ => false,
    };
    is_slip && before + a.len().max(b.len()) + after >= *LETTERS.start()
}
