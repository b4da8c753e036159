//! One spelling for each item, so that `Wheat` in a recipe is the `wheat` that has a price.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{cells::Cell, tables::Tables, words::fold};
use crate::assembly::{Assembly, MONEY};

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
