//! The `let`s and the cells of tables that have changed, and the differences that follow from each.

use std::collections::{BTreeMap, HashSet};

use multiagent_formats::{DialKind, Dials};
use multiagent_kernel::Phase;

use super::{
    Difference, Part,
    differences::{self, Found},
    trials,
    versions::Versions,
};
use crate::{Limits, Location, Model};

/// A written number that has another value.
pub(super) struct Number {
    pub(super) difference: Difference,
    pub(super) location: Location,
    /// The positions of the differences that follow from it.
    pub(super) behind: Vec<usize>,
}

/// Each is changed by itself in the old version, to see what follows. In a large patch, only the
/// first are. What follows from the others is then cited where it is worked out.
pub(super) fn behind(versions: &Versions, found: &[Found], limits: &Limits) -> Vec<Number> {
    let may_follow = |it: &Found| !it.is_own_place && it.difference.part != Part::Rate;
    let dials = |model: &Model| {
        let (files, options) = model.files.as_deref().filter(|_| found.iter().any(may_follow))?;
        Dials::find(files, options).ok()
    };
    let [Some(old), Some(new)] = versions.models.map(dials) else { return Vec::new() };
    let (before, after) = (by_name(&old), by_name(&new));
    // Numbers of one name are known by their order, which holds only while they are as many.
    let pairs = after.iter().filter_map(|(name, now)| {
        Some(before.get(name).filter(|then| then.len() == now.len())?.iter().zip(now))
    });
    let changed =
        pairs.flatten().filter(|(then, now)| old.all()[**then].value != new.all()[**now].value);

    let is_in_time = |_: &_| limits.spend(|budget| budget.check(Phase::Loops, 0).is_ok());
    let tried = changed.take(2 * trials(versions.models[0])).take_while(is_in_time);
    let numbers = tried.filter_map(|(&position, &now)| {
        let (then, now) = (&old.all()[position], &new.all()[now]);
        let turned =
            versions.models[0].turned(&old, &[(position, now.value.clone())].into()).ok()?;
        let follow = differences::between(&Versions::new(versions.models[0], &turned));
        let follow: HashSet<_> = follow.iter().map(key).collect();
        let behind: Vec<_> =
            (0..found.len()).filter(|&at| follow.contains(&key(&found[at]))).collect();
        let [before, after] = [then, now].map(|dial| Some(dial.spell(&dial.value)));
        let name = Some(now.name.clone());
        let difference = Difference { part: Part::Number, rate: None, name, before, after };
        let location = Location::of(new.sources().locate(now.span));
        (!behind.is_empty()).then_some(Number { difference, location, behind })
    });
    numbers.collect()
}

/// The positions of the `let`s and cells with each name.
fn by_name(dials: &Dials) -> BTreeMap<(DialKind, &str), Vec<usize>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (at, dial) in dials.all().iter().enumerate().filter(|it| it.1.kind != DialKind::Literal) {
        all.entry((dial.kind, &*dial.name)).or_default().push(at);
    }
    all
}

/// What a difference is about, whatever its values.
fn key(Found { difference, .. }: &Found) -> (Part, Option<&str>, Option<&str>) {
    (difference.part, difference.rate.as_deref(), difference.name.as_deref())
}
