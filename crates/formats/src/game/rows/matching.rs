//! Whether the items that readers trade are those of the recipes. A slip would cut every loop.

use std::collections::{BTreeMap, BTreeSet};

use multiagent_model::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    assembly::Modifier,
    game::{crafting::Crafting, lists::Aliases, names::fold},
    reader::rows::{Assumed, Name, Offer, Rows},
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

/// The items that differ from another only in letter case, unless rows declare each as it is.
pub(in crate::game) fn split_items(rows: &Rows) -> Vec<Assumed> {
    let mut spellings = BTreeMap::<_, BTreeSet<&str>>::new();
    let mut names = FxHashSet::from_iter(rows.offers.iter().map(|offer| &*offer.item.text));
    rows.each_crafted(|item, _| _ = names.insert(&item.text));
    names.into_iter().for_each(|it| _ = spellings.entry(it.to_lowercase()).or_default().insert(it));
    let declared: FxHashSet<_> = rows.items.iter().map(|item| &*item.text).collect();
    let is_split = |all: &BTreeSet<_>| all.len() > 1 && !all.iter().all(|it| declared.contains(it));
    let assumed = |name: &str| {
        let text = "These names differ only in letter case, and are taken to be different items";
        Assumed::about("letter-case", name.into(), text, "Spell each item in one way")
    };
    spellings.into_values().filter(is_split).flatten().map(assumed).collect()
}

/// The modifiers whose shop or item has no price, as when it is misspelt.
pub(in crate::game) fn idle_modifiers(rows: &Rows) -> Vec<Assumed> {
    let reaches = rows.offers.iter().filter(|_| !rows.modifiers.is_empty()).flat_map(|offer| {
        let (shop, item) = (offer.shop.as_ref(), Some(&offer.item.text));
        [(shop, None), (None, item), (shop, item)]
    });
    let reaches: FxHashSet<_> = reaches.chain([(None, None)]).collect();
    let idle =
        rows.modifiers.iter().filter(|it| !reaches.contains(&(it.shop.as_ref(), it.item.as_ref())));
    let assumed = |modifier: &Modifier| {
        let reach = Vec::from_iter(modifier.item.iter().chain(&modifier.shop).map(String::as_str));
        let text = "A modifier is meant for each of these, which has no price, so it is taken to change none";
        Assumed::about(
            "modifiers",
            reach.join(" at "),
            text,
            "Correct the name of the shop or the item",
        )
    };
    idle.map(assumed).collect()
}
