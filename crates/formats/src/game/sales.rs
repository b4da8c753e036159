//! What else a GUIShop entry buys, beside its own variant.

use std::collections::BTreeSet;

use multiagent_kernel::limits;
use multiagent_model::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    listing::{Form, Listing},
    names::Ware,
    variant::Variant,
};

/// Up to 9.2 the plugin keeps the entries of these in one list, once it buys both.
const POTIONS: [&str; 2] = ["potion", "splash_potion"];
/// Pairs of variants that are compared, so that a huge file is refused quickly.
const COMPARISONS: usize = 25_000_000;

/// Each further item that an entry takes, as a ware of that entry's, or else the entry at which
/// there are too many. `is_made` says whether the player may get an item that has no NBT.
pub(super) fn further(
    wares: &[Ware],
    listings: &[Listing],
    is_made: impl Fn(&str) -> bool,
) -> Result<Vec<Ware>, Span> {
    let is_sold = |ware: &Ware| listings[ware.listing].sell.is_some();
    let is_of = |ware: &Ware, item| ware.material.as_ref().unwrap_or(&ware.item) == item;
    let mixes_potions = POTIONS.iter().all(|&it| wares.iter().any(|w| is_sold(w) && is_of(w, it)));
    let variants = wares.iter().filter_map(|ware| {
        let Form::Variant(variant) = &listings[ware.listing].form else { return None };
        let material = ware.material.as_deref()?;
        let kind = if mixes_potions && POTIONS.contains(&material) { POTIONS[0] } else { material };
        Some((ware, variant, material, kind))
    });

    // The variants of each kind of item: all of them, and those with each trait.
    let mut offers = FxHashMap::<_, Vec<(&str, &Variant)>>::default();
    let mut seen = FxHashSet::default();
    for (ware, variant, _, kind) in variants.clone() {
        if seen.insert((&ware.item, &variant.spelled)) {
            for asked in variant.asked.iter().map(Some).chain([None]) {
                offers.entry((kind, asked)).or_default().push((&ware.item, variant));
            }
        }
    }

    let (mut further, mut compared) = (Vec::new(), 0);
    for (ware, variant, material, kind) in variants.filter(|it| is_sold(it.0)) {
        let mut items = BTreeSet::new();
        // Every variant serves as the plain item, so a sale of that takes even one with other NBT.
        if variant.asked.is_empty() && (variant.nbt.is_none() || is_made(material)) {
            items.insert(material);
        } else {
            let rarest = variant.asked.iter().min_by_key(|&it| offers[&(kind, Some(it))].len());
            let offered = &offers[&(kind, rarest)];
            compared += offered.len();
            items.extend(offered.iter().filter(|it| variant.takes(it.1)).map(|it| it.0));
        }
        let others = items.into_iter().filter(|&item| item != ware.item);
        further.extend(others.map(|item| Ware { item: item.to_owned(), ..ware.clone() }));
        if further.len() > limits::RATES || compared > COMPARISONS {
            return Err(listings[ware.listing].span);
        }
    }
    Ok(further)
}
