//! The recipes that minecraft-data lacks from 1.20.5 on, and the priced items that they touch.
//!
//! Where the game takes any of several ingredients, those files often list only one: red wool is
//! dyed from black wool alone, and oak planks come only from the log. So each recipe that is there
//! is tried with every ingredient that the game would take in its place.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    crafting::Crafting,
    supply::{self, Flow},
};

/// An item that came with 1.20.5.
const NEWCOMER: &str = "armadillo_scute";
/// Recipes that are tried. The game has a few thousand.
const TRIED: usize = 50_000;
/// Kinds of wood that are looked at. The game has a dozen.
const WOODS: usize = 64;

const COLOURS: &str = "white orange magenta light_blue yellow lime pink gray light_gray cyan \
    purple blue brown green red black";
/// What a dye turns from any other colour into its own.
const DYED: [&str; 4] = ["wool", "carpet", "bed", "harness"];
/// The forms of a tree's trunk, each of which may be stripped.
const TRUNKS: [&str; 4] = ["log", "wood", "stem", "hyphae"];
/// Ingredients that stand in for each other, and the results in which they do.
const ALIKE: [[&str; 2]; 11] = [
    ["coal charcoal", "torch soul_torch copper_torch campfire fire_charge"],
    ["soul_sand soul_soil", "soul_torch soul_campfire"],
    ["sand red_sand", "tnt"],
    [
        "cobblestone blackstone cobbled_deepslate",
        "furnace brewing_stand stone_axe stone_hoe stone_pickaxe stone_shovel stone_spear \
         stone_sword",
    ],
    ["quartz_block chiseled_quartz_block quartz_pillar", "quartz_slab quartz_stairs"],
    ["purpur_block purpur_pillar", "purpur_slab purpur_stairs"],
    ["sandstone chiseled_sandstone", "sandstone_slab"],
    ["sandstone chiseled_sandstone cut_sandstone", "sandstone_stairs"],
    ["red_sandstone chiseled_red_sandstone", "red_sandstone_slab"],
    ["red_sandstone chiseled_red_sandstone cut_red_sandstone", "red_sandstone_stairs"],
    ["copper_block waxed_copper_block", "bolt_armor_trim_smithing_template"],
];
/// The recipes of the items that came with 1.21.4, of which its file has none.
const NEW_IN_1_21_4: [(&str, &[&str]); 10] = [
    ("resin_block", &["resin_clump"]),
    ("resin_clump", &["resin_block"]),
    ("resin_bricks", &["resin_brick"]),
    ("resin_brick_slab", &["resin_bricks"]),
    ("resin_brick_stairs", &["resin_bricks"]),
    ("resin_brick_wall", &["resin_bricks"]),
    ("chiseled_resin_bricks", &["resin_brick_slab"]),
    ("creaking_heart", &["pale_oak_log", "resin_block"]),
    ("gray_dye", &["closed_eyeblossom"]),
    ("orange_dye", &["open_eyeblossom"]),
];

/// A recipe without its amounts: its result and its ingredients.
type Shape<'a> = (&'a str, BTreeSet<&'a str>);

/// Whether the files are of a version that has gaps.
pub(super) fn are_likely(crafting: &Crafting) -> bool {
    crafting.items.iter().any(|(name, _)| name == NEWCOMER)
}

/// Each priced item that a missing recipe takes or leads to, with one such recipe.
///
/// A recipe counts only if the player may come by its ingredients, and it leads to a price.
pub(super) fn touched<'a>(
    crafting: &'a Crafting,
    mut flows: Vec<Flow<'a>>,
    money: &[&str],
) -> BTreeMap<String, String> {
    let (priced, present) = (supply::priced(&flows, money), flows.len());
    let missing = missing(crafting, &flows);
    flows.extend(missing.into_iter().map(|(result, takes)| Flow {
        takes: takes.into_iter().collect(),
        gives: vec![result],
        converts: true,
    }));
    let possible = supply::possible(&flows);
    let possible = |from| flows.iter().zip(&possible).skip(from).filter(|it| *it.1).map(|it| it.0);
    let mut uses = FxHashMap::<_, Vec<_>>::default();
    for flow in possible(0) {
        flow.takes.iter().for_each(|&item| uses.entry(item).or_default().push(flow));
    }
    let (mut touched, mut ends) = (BTreeMap::new(), FxHashMap::default());
    for Flow { takes, gives, .. } in possible(present) {
        let ends = ends.entry(gives[0]).or_insert_with(|| first_priced(gives[0], &uses, &priced));
        let taken = takes.iter().filter(|item| !ends.is_empty() && priced.contains(*item));
        for &item in taken.chain(ends.iter()) {
            let recipe = || format!("{} -> {}", takes.join(" + "), gives[0]);
            touched.entry(item.to_owned()).or_insert_with(recipe);
        }
    }
    touched
}

/// The item if it has a price, or else the first priced items that can be made of it.
fn first_priced<'a>(
    item: &'a str,
    uses: &FxHashMap<&str, Vec<&Flow<'a>>>,
    priced: &FxHashSet<&str>,
) -> Vec<&'a str> {
    let (mut found, mut waiting, mut seen) = (Vec::new(), vec![item], FxHashSet::default());
    while let Some(item) = waiting.pop() {
        if !seen.insert(item) {
            continue;
        } else if priced.contains(item) {
            found.push(item);
        } else {
            waiting.extend(uses.get(item).into_iter().flatten().flat_map(|flow| &flow.gives));
        }
    }
    found
}

/// The recipes that the game has, and that neither `recipes.json` nor the user gives.
fn missing<'a>(crafting: &'a Crafting, flows: &[Flow<'a>]) -> BTreeSet<Shape<'a>> {
    let items = Items::new(crafting);
    let is_known = |item: &&str| items.all.contains(item);
    let new =
        NEW_IN_1_21_4.iter().filter(|(result, of)| is_known(result) && of.iter().all(is_known));
    let mut all: BTreeSet<Shape> =
        new.map(|&(result, of)| (result, of.iter().copied().collect())).collect();
    let mut tried = 0;
    for recipe in &crafting.recipes {
        let Some(result) = recipe.outputs.keys().next() else { continue };
        let mut mixes = vec![BTreeSet::new()];
        for ingredient in recipe.inputs.keys() {
            let choices = items.in_place_of(ingredient, result);
            let with =
                |mix: &BTreeSet<&'a str>, choice| mix.iter().copied().chain([choice]).collect();
            let more = mixes.iter().flat_map(|mix| choices.iter().map(move |&it| with(mix, it)));
            mixes = more.take(TRIED).collect();
            tried += mixes.len() - 1;
            if tried > TRIED {
                break;
            }
        }
        if tried > TRIED {
            break;
        } else if mixes.len() > 1 {
            all.extend(mixes.into_iter().map(|mix| (&**result, mix)));
        }
    }
    let results: FxHashSet<_> = all.iter().map(|(result, _)| *result).collect();
    for flow in flows {
        for &result in flow.gives.iter().filter(|item| results.contains(*item)) {
            all.remove(&(result, flow.takes.iter().copied().collect()));
        }
    }
    all
}

struct Items<'a> {
    all: FxHashSet<&'a str>,
    /// Such as `oak` and `crimson`: whatever has planks.
    woods: Vec<&'a str>,
}

impl<'a> Items<'a> {
    fn new(crafting: &'a Crafting) -> Self {
        let names = crafting.items.iter().map(|(name, _)| &**name);
        let woods = names.clone().filter_map(|name| name.strip_suffix("_planks"));
        Self { woods: woods.take(WOODS).collect(), all: names.collect() }
    }

    /// The ingredient, and all others that the game takes for it in a recipe for this result.
    fn in_place_of(&self, ingredient: &'a str, result: &str) -> BTreeSet<&'a str> {
        let (family, form) = ingredient.rsplit_once('_').unwrap_or_default();
        let wood = family.strip_prefix("stripped_").unwrap_or(family);
        let trunks = |wood: &str, forms: &[&str]| -> Vec<_> {
            let both = |form| [format!("{wood}_{form}"), format!("stripped_{wood}_{form}")];
            forms.iter().flat_map(both).collect()
        };
        let is_dyed = DYED.contains(&form) && result.rsplit('_').next() == Some(form);
        let names: Vec<String> = if is_dyed || form == "wool" && result == "painting" {
            COLOURS.split(' ').map(|it| format!("{it}_{form}")).filter(|it| it != result).collect()
        } else if !self.woods.contains(&wood) {
            let has = |list: &str, name| list.split(' ').any(|it| it == name);
            let alike = ALIKE.iter().find(|it| has(it[0], ingredient) && has(it[1], result));
            alike.iter().flat_map(|it| it[0].split(' ')).map(str::to_owned).collect()
        } else if result.strip_suffix("_planks") == Some(wood) {
            trunks(wood, &[&TRUNKS[..], &["block"]].concat())
        } else if result.contains(wood) {
            // An oak door is of oak alone.
            Vec::new()
        } else if matches!(form, "planks" | "slab") {
            self.woods.iter().map(|wood| format!("{wood}_{form}")).collect()
        } else if TRUNKS.contains(&form)
            && ["smoker", "campfire"].iter().any(|it| result.ends_with(it))
        {
            self.woods.iter().flat_map(|wood| trunks(wood, &TRUNKS)).collect()
        } else {
            Vec::new()
        };
        let known = names.iter().filter_map(|name| self.all.get(&**name).copied());
        known.chain([ingredient]).collect()
    }
}
