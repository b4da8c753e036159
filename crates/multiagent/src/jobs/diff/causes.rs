//! Which changes moved the income.
//!
//! Each is made alone in the old version, and undone alone in the new one. The two differ where
//! changes work together or overlap. In a large patch the two best plans say which are worth trying.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use multiagent_kernel::{Budget, Stop};
use serde::Serialize;

use super::{
    Body, Difference, Part, PatchChange,
    income::{Earnings, Question},
    trials,
    versions::{Subject, Versions},
};
use crate::jobs::balance::tidy;

/// What some changes do to the income. There are several where they are in one rate.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cause {
    /// Their positions.
    pub(crate) changes: Vec<usize>,
    /// What they add where nothing else is changed. There is none where nothing then paces the income.
    pub(crate) alone: Option<f64>,
    /// What they add where everything else is changed.
    pub(crate) last: Option<f64>,
}

impl Cause {
    /// The mean of the two.
    pub(crate) fn effect(&self) -> f64 {
        let known = self.alone.iter().chain(&self.last);
        known.clone().sum::<f64>() / known.count().max(1) as f64
    }
}

/// Lists the causes, first that which has moved the income furthest the way that it went.
pub(super) fn weigh(
    question: &Question,
    versions: &Versions,
    earnings @ [old, new]: [&Earnings; 2],
    body: &mut Body,
    budget: &Budget,
) -> Result<(), Stop> {
    let changes = &body.changes;
    let promise = |group: &[usize]| group.iter().map(|&at| promise(&changes[at], earnings)).sum();
    let mut groups: Vec<(f64, _)> =
        groups(changes).into_iter().map(|it| (promise(&it), it)).collect();
    groups.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (is_whole, whole) = (groups.len() == 1, tidy(new.income - old.income));
    body.unweighed = changes.len();

    for (_, group) in groups.into_iter().take(trials(versions.models[1])) {
        let subjects = group.iter().flat_map(|&at| &changes[at].subjects).cloned().collect();
        let income = |base: usize| {
            let Some(mixed) = versions.mixed(base, &subjects) else { return Ok(None) };
            Ok::<_, Stop>(question.earnings(&mixed, budget)?.map(|it| it.income))
        };
        let (alone, last) = match is_whole {
            true => (Some(whole), Some(whole)),
            false => (
                income(0)?.map(|it| tidy(it - old.income)),
                income(1)?.map(|it| tidy(new.income - it)),
            ),
        };
        body.unweighed -= group.len();
        if [alone, last] != [Some(0.0); 2] {
            let (cause, rank) =
                (Cause { changes: group, alone, last }, |it: &Cause| it.effect() * whole);
            let at = body.causes.partition_point(|other| rank(other) >= rank(&cause));
            body.causes.insert(at, cause);
        }
    }
    Ok(())
}

/// The positions of the changes, with those together that can only be made together.
fn groups(changes: &[PatchChange]) -> Vec<Vec<usize>> {
    let mut sharing = HashMap::<&Subject, Vec<usize>>::new();
    for (at, change) in changes.iter().enumerate() {
        change.subjects.iter().for_each(|subject| sharing.entry(subject).or_default().push(at));
    }
    let (mut groups, mut is_seen) = (BTreeMap::<_, BTreeSet<_>>::new(), vec![false; changes.len()]);
    for first in 0..changes.len() {
        let mut pending = vec![first];
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut is_seen[at], true) {
                groups.entry(first).or_default().insert(at);
                pending.extend(
                    changes[at].subjects.iter().filter_map(|it| sharing.remove(it)).flatten(),
                );
            }
        }
    }
    groups.into_values().map(Vec::from_iter).collect()
}

/// What a change would be worth to either plan if that stayed as it is. Where that cannot be told,
/// it is taken to be the whole income.
fn promise(change: &PatchChange, earnings: [&Earnings; 2]) -> f64 {
    let to_plan = |difference: &Difference, Earnings { income, times, worths }: &Earnings| {
        let times =
            difference.rate.as_ref().map_or(1.0, |rate| times.get(rate).copied().unwrap_or(0.0));
        let amount = |text: &Option<String>| text.as_ref().and_then(|it| it.parse::<f64>().ok());
        let shift =
            amount(&difference.after).zip(amount(&difference.before)).map(|(new, old)| new - old);
        let worth = difference.name.as_ref().and_then(|name| worths.get(name));
        match (difference.part, shift.zip(worth)) {
            (Part::Number, _) => 0.0,
            (Part::Takes | Part::Gives, Some((shift, worth))) => (times * shift * worth).abs(),
            _ => income.abs() * times.min(1.0),
        }
    };
    let differences = change.follows.iter().chain([&change.difference]);
    differences.flat_map(|it| earnings.map(|plan| to_plan(it, plan))).sum()
}
