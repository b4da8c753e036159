//! Names in price tables that are nearly alike.
//!
//! `emerlad` at one shop hides a loop with `emerald` at another. Both names of such a pair are
//! listed, so a new slip is always a name that nobody has accepted.

use std::{cell::LazyCell, collections::BTreeMap, iter, ops::Range};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{assets::Mentions, doubts::Doubt, number::is_whole, tables::Tables, words::fold};
use crate::assembly::Assembly;

/// Letters in the longest name whose every letter is tried.
const LONGEST: usize = 64;
/// Letters in the shortest word in which a letter too many, or a wrong one inside it, is a likely
/// slip. In its first or last letter it needs one more, as `wood` and `wool` show.
const WORD: usize = 4;
/// How many of the names that differ in the same letter each one is compared with.
const ALPHABET: usize = 26;

/// How sure it is that one of two near names is a slip for the other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slip {
    Likely,
    /// Many real words are as near, such as `coal` and `coat`.
    Possible,
}

pub(super) fn check(tables: &Tables, mentions: &Mentions, assembly: &mut Assembly) {
    let mut listed: Vec<_> = mentions.all.iter().filter(|it| it.listed).collect();
    // Which of several near names is suggested must not depend on the order of the rows.
    listed.sort_unstable_by_key(|it| it.name);
    let names: Vec<_> = listed.iter().map(|it| it.name).collect();
    // Few tables have a pair that needs these.
    let counters = LazyCell::new(|| counters(tables));
    // One shop has no two prices for one item, and a slip is not made in a recipe as well.
    let are_two_items = |one: usize, other: usize| {
        let both = counters.get(names[one]).zip(counters.get(names[other]));
        both.is_some_and(|(one, other)| !one.is_disjoint(other))
            || [one, other].iter().all(|&at| listed[at].used || listed[at].made)
    };
    let mut near = BTreeMap::new();
    each_near_pair(&names, |one, other, slip| {
        if slip == Slip::Possible && are_two_items(one, other) {
            return;
        }
        // A declared name is beyond doubt.
        for (name, twin) in [(names[one], names[other]), (names[other], names[one])] {
            if assembly.asset(name).is_none() {
                near.entry(name).or_insert(twin);
            }
        }
    });
    let doubted = near.keys().copied().collect();
    tables.accepted.assume(Doubt::Spelling, doubted, |name| near.get(name).copied(), assembly);
}

/// Where an item is traded: a shop, and whether the player buys or sells there.
type Counter<'a> = (Option<&'a str>, &'static str);

fn counters<'a>(tables: &'a Tables) -> FxHashMap<&'a str, FxHashSet<Counter<'a>>> {
    let mut counters = FxHashMap::<&str, FxHashSet<_>>::default();
    for offer in &tables.offers {
        let shop = offer.shop.as_ref().map(|shop| &*shop.text);
        let sides = [offer.buy.as_ref().map(|_| "buy"), offer.sell.as_ref().map(|_| "sell")];
        let sides = sides.into_iter().flatten().map(|side| (shop, side));
        counters.entry(&offer.item.text).or_default().extend(sides);
    }
    counters
}

/// Pairs the positions of names, so that each name that is near any other is in some pair.
pub(super) fn each_near_pair(names: &[&str], mut pair: impl FnMut(usize, usize, Slip)) {
    let unaccented = |name: &&str| match fold(name) {
        name if name.is_ascii() => name,
        name => name.nfd().filter(|&letter| !is_combining_mark(letter)).nfc().collect(),
    };
    let folded: Vec<_> = names.iter().map(unaccented).collect();
    let mut positions = FxHashMap::with_capacity_and_hasher(names.len(), FxBuildHasher);
    for (at, name) in folded.iter().enumerate() {
        if let Some(other) = positions.insert(name.replace(' ', ""), at) {
            pair(at, other, Slip::Likely);
        }
    }
    let mut joined = String::new();
    for (at, name) in folded.iter().enumerate() {
        let has_spaces = name.contains(' ');
        each_mending(name, |parts, slip| {
            joined.clear();
            joined.extend(parts.iter().copied());
            if has_spaces {
                joined.retain(|letter| letter != ' ');
            }
            if let Some(&other) = positions.get(&joined).filter(|&&other| other != at) {
                pair(at, other, slip);
            }
        });
    }
    drop(positions);
    // Two names that differ in one letter are the same on both sides of it.
    let mut cursors: Vec<_> = folded.iter().map(|name| name.char_indices()).enumerate().collect();
    let mut earlier = vec![None; names.len()];
    let mut latest = FxHashMap::with_capacity_and_hasher(names.len(), FxBuildHasher);
    let mut digits = Vec::new();
    for _ in 0..LONGEST {
        latest.clear();
        cursors.retain_mut(|(at, letters)| {
            let Some((start, letter)) = letters.next() else { return false };
            let (name, bytes) = (&folded[*at], start..start + letter.len_utf8());
            let round = (&name[..bytes.start], &name[bytes.end..]);
            let (before, after) = word_round(name, &bytes);
            let is_at_an_end = before == 0 || after == 0;
            let slip = slip_in(before + 1 + after - usize::from(is_at_an_end));
            if !letter.is_alphabetic() {
                digits.push((*at, round, slip));
            } else if before + after > 1 {
                earlier[*at] = latest.insert(round, *at);
                let alike = iter::successors(earlier[*at], |&other| earlier[other]);
                alike.take(ALPHABET).for_each(|other| pair(*at, other, slip));
            }
            true
        });
        // A digit may stand for a letter, and never for another digit.
        for (at, round, slip) in digits.drain(..) {
            latest.get(&round).into_iter().for_each(|&other| pair(at, other, slip));
        }
    }
}

fn slip_in(letters: usize) -> Slip {
    if letters >= WORD { Slip::Likely } else { Slip::Possible }
}

/// What a name may have been meant to be, in parts: itself without a namespace, a count, a plural's
/// ending or one of its letters, or with two letters or its two words swapped.
fn each_mending(name: &str, mut take: impl FnMut(&[&str], Slip)) {
    let mut likely = |parts: &[&str]| take(parts, Slip::Likely);
    let bare = name.split_once(':').map(|(_, bare)| bare).filter(|it| !it.starts_with(' '));
    bare.into_iter().for_each(|it| likely(&[it]));
    if let Some(goods) = uncounted(name) {
        likely(&[goods]);
        likely(&[goods.trim_end_matches('s')]);
    }
    let words =
        name.split_once(' ').filter(|(first, second)| first.len() > 2 && !second.contains(' '));
    words.into_iter().for_each(|(first, second)| likely(&[second, first]));
    for (plural, singular) in [("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")] {
        name.strip_suffix(plural).into_iter().for_each(|stem| likely(&[stem, singular]));
    }
    for (start, letter) in name.char_indices().take(LONGEST).filter(|it| !it.1.is_numeric()) {
        let end = start + letter.len_utf8();
        let (head, tail) = (&name[..start], &name[end..]);
        let (before, after) = word_round(name, &(start..end));
        if before + after > 1 {
            take(&[head, tail], slip_in(before + 1 + after));
        }
        if let Some(next) = tail.chars().next().filter(|_| after > 0 && before + after > 1) {
            let (next, rest) = tail.split_at(next.len_utf8());
            take(&[head, next, &name[start..end], rest], Slip::Likely);
        }
    }
}

/// The goods of a name such as `10 arrows`, `10x arrow` or `wheat (x64)`.
fn uncounted(name: &str) -> Option<&str> {
    let (first, rest) = name.split_once(' ')?;
    if is_whole(first.trim_end_matches(['x', '×'])) {
        return Some(rest);
    }
    let (goods, last) = name.rsplit_once(' ')?;
    let count = last.trim_matches(['(', ')']).strip_prefix(['x', '×'])?;
    is_whole(count).then_some(goods)
}

/// How many letters of the same word stand before these bytes, and how many after them.
fn word_round(name: &str, bytes: &Range<usize>) -> (usize, usize) {
    let before = name[..bytes.start].chars().rev().take(WORD).take_while(|it| it.is_alphabetic());
    let after = name[bytes.end..].chars().take(WORD).take_while(|it| it.is_alphabetic());
    (before.count(), after.count())
}
