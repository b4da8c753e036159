//! The changes of a patch as its author made them: one for each number, however much follows from it.

use std::collections::{BTreeSet, HashMap};

use multiagent_model::{Modified, Span};
use serde::Serialize;

use super::{
    Difference, Part,
    differences::{self, Found},
    numbers,
    versions::{Subject, Versions},
};
use crate::{Limits, Location, reprice::decimal};

/// One number or rule that a patch has changed, or a rate that it has added or removed.
#[derive(Clone, Debug, Serialize)]
pub struct PatchChange {
    kind: Kind,
    #[serde(flatten)]
    pub(crate) difference: Difference,
    #[serde(flatten)]
    location: Option<Location>,
    /// What differs because of it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) follows: Vec<Difference>,
    /// How many other rates that is in, with a price and its modified form as one.
    #[serde(skip)]
    pub(crate) reach: usize,
    #[serde(skip)]
    pub(super) subjects: BTreeSet<Subject>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Changed,
    Added,
    Removed,
}

/// What makes several differences one change.
#[derive(PartialEq, Eq, Hash)]
enum Source<'a> {
    /// One amount is that of several rates.
    Amount(Span),
    /// The instances of one statement differ in the same way.
    Statement((usize, Span), Part, &'a Option<String>, &'a Option<String>),
    /// These modifiers give other prices.
    Modifiers(&'a [String]),
    Own(usize),
}

impl PatchChange {
    fn new(difference: Difference, location: Option<Location>) -> Self {
        let kind = match (&difference.before, &difference.after) {
            (None, Some(_)) => Kind::Added,
            (Some(_), None) => Kind::Removed,
            _ => Kind::Changed,
        };
        Self {
            kind,
            difference,
            location,
            follows: Vec::new(),
            reach: 0,
            subjects: BTreeSet::new(),
        }
    }

    fn add(&mut self, Found { difference, subject, .. }: &Found) {
        self.follows.extend((*difference != self.difference).then(|| difference.clone()));
        self.subjects.insert(subject.clone());
    }

    /// The rate that it is in, unless it is a `let`, a cell of a `table` or another declaration.
    pub fn rate(&self) -> Option<&str> {
        self.difference.rate.as_deref()
    }

    /// What the value is of: an asset, the prize of a draw, a `let` or a cell.
    pub fn name(&self) -> Option<&str> {
        self.difference.name.as_deref()
    }

    /// The old value: an amount in major units, a duration, or the words of a rule.
    pub fn before(&self) -> Option<&str> {
        self.difference.before.as_deref()
    }

    /// The new value.
    pub fn after(&self) -> Option<&str> {
        self.difference.after.as_deref()
    }

    /// Where it is written in the new version, or where it was if it is gone.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }
}

pub(super) fn between(versions: &Versions, limits: &Limits) -> Vec<PatchChange> {
    let found = differences::between(versions);
    let (mut changes, mut is_told) = (Vec::new(), vec![false; found.len()]);
    for number in numbers::behind(versions, &found, limits) {
        let mut change = PatchChange::new(number.difference, Some(number.location));
        for at in number.behind {
            change.add(&found[at]);
            is_told[at] = true;
        }
        changes.push(change);
    }

    // A modified price follows its plain one, so it comes after all of those.
    let (written, derived): (Vec<_>, Vec<_>) = (found.iter().enumerate())
        .filter(|(at, _)| !is_told[*at])
        .map(|(at, it)| {
            (at, it, it.difference.rate.as_ref().and_then(|rate| modified(versions, rate)))
        })
        .partition(|(.., modified)| modified.is_none());
    let (mut by_source, mut by_rate) = (HashMap::new(), HashMap::new());
    for (at, it @ Found { difference, span, .. }, modified) in written.into_iter().chain(derived) {
        let source = match (modified, span) {
            (Some((_, modified)), _) => Source::Modifiers(&modified.modifiers),
            (None, Some((_, span))) if it.is_own_place => Source::Amount(*span),
            (None, Some(span)) if difference.rate.is_some() => {
                Source::Statement(*span, difference.part, &difference.before, &difference.after)
            }
            _ => Source::Own(at),
        };
        let of_plain = modified.and_then(|(plain, _)| by_rate.get(plain).copied());
        let position = of_plain.unwrap_or_else(|| {
            *by_source.entry(source).or_insert_with(|| {
                // The place of a modified price is that of the plain one, which has not changed.
                let place = span
                    .filter(|_| modified.is_none())
                    .map(|(side, it)| versions.models[side].origins().sources().locate(it));
                changes.push(PatchChange::new(difference.clone(), place.map(Location::of)));
                changes.len() - 1
            })
        });
        // Of the amounts that one number gives, the one that is just as written leads.
        let written = span.filter(|_| it.is_own_place).map(|(side, span)| {
            &versions.models[side].origins().sources().text(span.file())[span.bytes()]
        });
        let is_written = |it: &Difference| {
            written
                .and_then(decimal)
                .is_some_and(|written| it.after.as_deref().and_then(decimal) == Some(written))
        };
        let change = &mut changes[position];
        if modified.is_none() && is_written(difference) && !is_written(&change.difference) {
            change.follows.push(std::mem::replace(&mut change.difference, difference.clone()));
        }
        change.add(it);
        by_rate.extend(difference.rate.as_deref().map(|rate| (rate, position)));
    }
    for change in &mut changes {
        let plain = |rate| modified(versions, rate).map_or(rate, |it| it.0);
        let mut rates: BTreeSet<_> =
            change.follows.iter().filter_map(|it| it.rate.as_deref()).map(plain).collect();
        rates.retain(|rate| Some(*rate) != change.difference.rate.as_deref().map(plain));
        change.reach = rates.len();
    }
    changes
}

/// Where a rate is a modified price, the name of the plain one, and how it was modified.
fn modified<'a>(versions: &Versions<'a>, rate: &str) -> Option<(&'a str, &'a Modified)> {
    versions.models.into_iter().rev().find_map(|model| {
        let rate = model.checked().names().rate(rate).ok()?;
        let modified = model.modified(rate.index())?;
        Some((&*model.checked().document().rates[modified.plain].name, modified))
    })
}
