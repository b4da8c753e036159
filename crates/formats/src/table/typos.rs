//! Names in price tables that are nearly alike.
//!
//! `emerlad` at one shop hides a loop with `emerald` at another. Both names of such a pair are
//! listed, so a new slip is always a name that nobody has accepted.

use std::{collections::BTreeMap, ops::Range};

use rustc_hash::FxHashMap;

use super::{
    assets::Mentions,
    doubts::{Accepted, Doubt},
    spelling::fold,
};
use crate::assembly::Assembly;

/// Letters in the longest name whose every letter is tried.
const LONGEST: usize = 64;
/// Letters in the shortest word that can have a letter too many, or a wrong one inside it. To be
/// wrong in its first or last letter it needs one more, since `wood` and `wool` are no slip.
const WORD: usize = 4;

pub(super) fn check(mentions: &Mentions, accepted: &Accepted, assembly: &mut Assembly) {
    let mut names: Vec<_> = mentions.all.iter().filter(|it| it.listed).map(|it| it.name).collect();
    // Which of several near names is suggested must not depend on the order of the rows.
    names.sort_unstable();
    let mut near = BTreeMap::new();
    each_near_pair(&names, |one, other| {
        // A declared name is beyond doubt.
        for (name, twin) in [(names[one], names[other]), (names[other], names[one])] {
            if assembly.asset(name).is_none() {
                near.entry(name).or_insert(twin);
            }
        }
    });
    let doubted = near.keys().copied().collect();
    accepted.assume(Doubt::Spelling, doubted, |name| near.get(name).copied(), assembly);
}

/// Pairs the positions of names, so that each name that is near any other is in some pair.
pub(super) fn each_near_pair(names: &[&str], mut pair: impl FnMut(usize, usize)) {
    let folded: Vec<_> = names.iter().map(|name| fold(name)).collect();
    let mut positions = FxHashMap::default();
    for (at, name) in folded.iter().enumerate() {
        if let Some(other) = positions.insert(name.replace(' ', ""), at) {
            pair(at, other);
        }
    }
    let mut joined = String::new();
    for (at, name) in folded.iter().enumerate() {
        each_mending(name, |parts| {
            joined.clear();
            joined.extend(parts.iter().flat_map(|part| part.split(' ')));
            if let Some(&other) = positions.get(&joined).filter(|&&other| other != at) {
                pair(at, other);
            }
        });
    }
    drop(positions);
    // Two names that differ in one letter are the same on both sides of it.
    let mut cursors: Vec<_> = folded.iter().map(|name| name.char_indices()).enumerate().collect();
    for _ in 0..LONGEST {
        let (mut sides, mut others) = (FxHashMap::default(), Vec::new());
        cursors.retain_mut(|(at, letters)| {
            let Some((start, letter)) = letters.next() else { return false };
            let (name, bytes) = (&folded[*at], start..start + letter.len_utf8());
            let round = (&name[..bytes.start], &name[bytes.end..]);
            let (before, after) = word_round(name, &bytes);
            if !letter.is_alphabetic() {
                others.push((*at, round));
            } else if before + 1 + after >= WORD + usize::from(before == 0 || after == 0)
                && let Some(other) = sides.insert(round, *at)
            {
                pair(*at, other);
            }
            true
        });
        // A digit may stand for a letter, and never for another digit.
        for (at, round) in others {
            sides.get(&round).into_iter().for_each(|&other| pair(at, other));
        }
    }
}

/// What a name may have been meant to be, in parts: itself without a namespace, a plural's ending
/// or one of its letters, or with two letters or its two words swapped.
fn each_mending(name: &str, mut take: impl FnMut(&[&str])) {
    let bare = name.split_once(':').map(|(_, bare)| bare).filter(|it| !it.starts_with(' '));
    bare.into_iter().chain(name.strip_suffix("es")).for_each(|it| take(&[it]));
    let words =
        name.split_once(' ').filter(|(first, second)| first.len() > 2 && !second.contains(' '));
    words.into_iter().for_each(|(first, second)| take(&[second, first]));
    name.strip_suffix("ies").into_iter().for_each(|stem| take(&[stem, "y"]));
    for (start, letter) in name.char_indices().take(LONGEST).filter(|it| !it.1.is_numeric()) {
        let end = start + letter.len_utf8();
        let (head, tail) = (&name[..start], &name[end..]);
        let (before, after) = word_round(name, &(start..end));
        if before + 1 + after >= WORD {
            take(&[head, tail]);
        }
        if let Some(next) = tail.chars().next().filter(|_| after > 0 && before + after > 1) {
            let (next, rest) = tail.split_at(next.len_utf8());
            take(&[head, next, &name[start..end], rest]);
        }
    }
}

/// How many letters of the same word stand before these bytes, and how many after them.
fn word_round(name: &str, bytes: &Range<usize>) -> (usize, usize) {
    let before = name[..bytes.start].chars().rev().take(WORD).take_while(|it| it.is_alphabetic());
    let after = name[bytes.end..].chars().take(WORD).take_while(|it| it.is_alphabetic());
    (before.count(), after.count())
}
