//! Whether the items that readers trade are those of the recipes. A slip would cut every loop.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_model::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{crafting::Crafting, lists::Aliases, names::fold},
    reader::rows::{Name, Offer, Rows},
};

/// Names that get a suggestion.
const SUGGESTED: usize = 100;

/// Gives each offer that has an alias the items of that alias.
pub(in crate::game) fn apply_aliases(rows: &mut Rows, aliases: &Aliases) {
    if aliases.is_empty() {
        return;
    }
    for offer in std::mem::take(&mut rows.offers) {
        let Some(items) = aliases.get(&fold(&offer.item.text)) else {
            rows.offers.push(offer);
            continue;
        };
        for (text, span) in items {
            let item = Name { text: text.clone(), span: *span };
            if fold(text) == fold(&offer.item.text) {
                rows.items.push(item.clone());
            }
            rows.offers.push(Offer { item, ..offer.clone() });
        }
    }
}

/// The traded items that are likely slips, each with the name that may be meant.
///
/// With a list of all the game's items, that is each that is not in it. Without one, it is each that
/// a recipe spells in another way, or all of them if no recipe names any.
pub(in crate::game) fn unmatched<'a>(
    rows: &'a Rows,
    crafting: Option<&'a Crafting>,
) -> Vec<(&'a Name, Option<&'a str>)> {
    let mut crafted = BTreeSet::new();
    rows.each_crafted(|item, _| _ = crafted.insert(&*item.text));
    crafted.extend(crafting.iter().flat_map(|it| &it.items).map(|(name, _)| &**name));
    let declared: FxHashSet<_> = rows.items.iter().map(|item| &*item.text).collect();
    let traded: BTreeMap<_, _> =
        rows.offers.iter().rev().map(|it| (&*it.item.text, &it.item)).collect();
    let untraded = crafted.iter().copied().filter(|item| !traded.contains_key(item));
    let respelled: FxHashMap<_, _> = untraded.map(|item| (fold(item), item)).collect();
    let none_meets = !rows.recipes.is_empty() && !traded.keys().any(|item| crafted.contains(item));
    let is_complete = rows.has_catalogue || crafting.is_some();
    let mut slips = Vec::new();
    for (&text, &item) in traded.iter().filter(|(text, _)| !crafted.contains(*text)) {
        let twin = respelled.get(&fold(text)).copied();
        if !declared.contains(text) && (is_complete || twin.is_some()) || none_meets && !is_complete
        {
            let near = || nearest(text, crafted.iter().copied());
            slips.push((item, twin.or_else(|| (slips.len() < SUGGESTED).then(near)?)));
        }
    }
    slips
}
