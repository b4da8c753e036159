//! Places: goods of which a player holds one at a time and turns each into another, as `in_town` into
//! `in_mine` and back. Work keeps a place as it does a tool, but a player goes there and need not buy it.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_solve::play::follow::Chore;

use super::chores::Chores;

/// A chore that turns one of a good into one of another, besides any money and limits.
struct Road<'a> {
    from: usize,
    to: usize,
    chore: &'a Chore,
}

/// For each place that work keeps, the chores that lead there, with those from the nearest places first.
pub(super) fn routes(chores: &Chores, money: Option<usize>) -> BTreeMap<usize, Vec<Chore>> {
    let brought = chores.given().flat_map(|entry| entry.chore.outputs()).map(|(slot, _)| slot);
    let fares = BTreeSet::from_iter(brought.chain(money).chain(chores.clock.map(|(time, _)| time)));
    let (mut into, mut out_of) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for chore in chores.own().map(|entry| &entry.chore) {
        let goods = Vec::from_iter(chore.adds.iter().copied().filter(|it| !fares.contains(&it.0)));
        if let [(from, -1.0), (to, 1.0)] | [(to, 1.0), (from, -1.0)] = goods[..] {
            into.entry(to).or_default().push(Road { from, to, chore });
            out_of.entry(from).or_default().push(Road { from, to, chore });
        }
    }
    let kept = chores.entries.iter().flat_map(|entry| &entry.tools).map(|(slot, _)| *slot);
    let route = |place: usize| {
        let onward = BTreeSet::from_iter(walk(place, &out_of, |it| it.to).iter().map(|it| it.to));
        let mut back = walk(place, &into, |road| road.from);
        back.retain(|road| road.from != place && onward.contains(&road.from));
        let is_held = onward.iter().any(|&slot| chores.opening[slot] > 0.0);
        (is_held && !back.is_empty())
            .then(|| (place, back.iter().map(|it| it.chore.clone()).collect()))
    };
    BTreeSet::from_iter(kept).into_iter().filter_map(route).collect()
}

/// The roads that a search by breadth meets, in that order.
fn walk<'r, 'a>(
    start: usize,
    roads: &'r BTreeMap<usize, Vec<Road<'a>>>,
    end: impl Fn(&Road) -> usize,
) -> Vec<&'r Road<'a>> {
    let (mut met, mut seen, mut next) = (Vec::new(), BTreeSet::from([start]), 0);
    met.extend(roads.get(&start).into_iter().flatten());
    while let Some(place) = met.get(next).map(|road| end(road)) {
        met.extend(roads.get(&place).filter(|_| seen.insert(place)).into_iter().flatten());
        next += 1;
    }
    met
}
