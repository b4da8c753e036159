//! minecraft-data's `items.json`, `recipes.json` and `legacy.json`.

use std::collections::BTreeMap;

use multiagent_kernel::limits;
use multiagent_model::{Error, Sources, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, de};

use super::{
    doubts::{Doubt, Doubts},
    problem::GameProblem,
};
use crate::json::Json;

/// Items from all over the list, each with an ingredient that it has had in every version. Recipes
/// give only ids, and a new item shifts all the ids after it, so files of two versions break these.
const LANDMARKS: [(&str, &str); 14] = [
    ("oak_planks", "oak_log"),
    ("glass_pane", "glass"),
    ("end_rod", "blaze_rod"),
    ("piston", "redstone"),
    ("bread", "wheat"),
    ("paper", "sugar_cane"),
    ("golden_carrot", "carrot"),
    ("shield", "iron_ingot"),
    ("loom", "string"),
    ("lantern", "torch"),
    ("honey_block", "honey_bottle"),
    ("respawn_anchor", "crying_obsidian"),
    ("candle", "honeycomb"),
    ("black_candle", "black_dye"),
];
/// A file with fewer recipes is an excerpt, which may well lack a landmark.
const WHOLE_GAME: usize = 500;

/// The items of one version of a game, and what can be made of them.
pub(super) struct Crafting {
    pub(super) items: Vec<(String, Span)>,
    pub(super) recipes: Vec<Recipe>,
}

pub(super) struct Recipe {
    pub(super) name: String,
    pub(super) span: Span,
    pub(super) inputs: Sum,
    pub(super) outputs: Sum,
}

/// How many of each item.
pub(super) type Sum = BTreeMap<String, u64>;

/// The item that each number and data value became in 1.13.
pub(super) type Flattening = BTreeMap<(u16, u16), String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an item")]
struct Item {
    id: u64,
    name: String,
    stack_size: Option<u64>,
    bounding_box: Option<de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a recipe")]
struct Grid {
    result: Cell,
    in_shape: Option<Vec<Vec<Option<Cell>>>>,
    out_shape: Option<Vec<Vec<Option<Cell>>>>,
    ingredients: Option<Vec<Option<Cell>>>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected an item's id, or an object with `id` and `count`")]
enum Cell {
    Id(u64),
    Pair(Option<u64>, i64),
    Stack { id: Option<u64>, metadata: Option<i64>, count: Option<u32> },
}

pub(super) fn read(
    sources: &Sources,
    [items, recipes]: [usize; 2],
    doubts: &mut Doubts,
) -> Result<Crafting, Error> {
    let (mut by_id, mut names) = (FxHashMap::default(), Vec::new());
    for json in Json::root(sources, items)?.array()? {
        let item: Item = json.parse()?;
        if item.bounding_box.is_some() {
            return Err(json.refuse(GameProblem::Blocks));
        }
        names.push((item.name.clone(), json.span()));
        if let Some((item, first)) = by_id.insert(item.id, (item, json.span())) {
            let (key, first) = (item.id.to_string(), sources.locate(first));
            return Err(json.refuse(GameProblem::DuplicateKey { key, first }));
        }
    }
    let (mut all, mut versions) = (Vec::new(), FxHashMap::<String, usize>::default());
    for (.., list) in Json::root(sources, recipes)?.map()? {
        for json in list.array()? {
            let grid: Grid = json.parse()?;
            // From 1.21.3 on, this stands for making a map larger, which changes no item.
            if matches!(grid.result, Cell::Stack { id: Some(0), count: Some(0), .. }) {
                continue;
            }
            let (result, inputs, outputs) =
                sums(grid, &by_id).map_err(|problem| json.refuse(problem))?;
            let version = versions.entry(result.name.clone()).and_modify(|it| *it += 1);
            let name = match version.or_insert(1) {
                1 => format!("craft_{}", result.name),
                version => format!("craft_{}_v{version}", result.name),
            };
            if result.stack_size.is_some_and(|most| outputs[&result.name] > most) {
                doubts.raise(Doubt::Versions, &name, "it makes more than a stack");
            }
            if let Some(full) = inputs.keys().find(|it| is_filled(it) && outputs.len() == 1) {
                doubts.raise(Doubt::Containers, &name, full);
            }
            all.push(Recipe { name, span: json.span(), inputs, outputs });
            if all.len() > limits::RATES {
                return Err(json.refuse(GameProblem::TooManyRates));
            }
        }
    }
    doubts.raise_whole(Doubt::Smelting);
    let crafting = Crafting { items: names, recipes: all };
    check_landmarks(&crafting, doubts);
    Ok(crafting)
}

fn check_landmarks(Crafting { items, recipes }: &Crafting, doubts: &mut Doubts) {
    let exists = |item| items.iter().any(|(name, _)| name == item);
    for (item, ingredient) in LANDMARKS.into_iter().filter(|it| exists(it.0) && exists(it.1)) {
        let mut ways = recipes.iter().filter(|it| it.outputs.contains_key(item)).peekable();
        let is_due = ways.peek().is_some() || recipes.len() >= WHOLE_GAME;
        if is_due && !ways.any(|recipe| recipe.inputs.contains_key(ingredient)) {
            let note = format!("it should take {ingredient}");
            doubts.raise(Doubt::Versions, &format!("craft_{item}"), note);
        }
    }
}

/// The result of a recipe, all that it takes, and all that it gives.
fn sums(
    grid: Grid,
    items: &FxHashMap<u64, (Item, Span)>,
) -> Result<(&Item, Sum, Sum), GameProblem> {
    let stack = |cell: Cell| {
        let (id, metadata, count) = match cell {
            Cell::Id(id) => (Some(id), 0, 1),
            Cell::Pair(id, metadata) => (id, metadata, 1),
            Cell::Stack { id, metadata, count } => (id, metadata.unwrap_or(0), count.unwrap_or(1)),
        };
        let Some(id) = id else { return Ok(None) };
        let (item, _) = items.get(&id).ok_or(GameProblem::UnknownId(id))?;
        if metadata != 0 {
            return Err(GameProblem::Metadata);
        }
        Ok((count > 0 && item.name != "air").then_some((item, u64::from(count))))
    };
    let sum = |cells: Vec<Option<Cell>>| {
        let mut sum = Sum::new();
        for cell in cells.into_iter().flatten() {
            if let Some((item, count)) = stack(cell)? {
                *sum.entry(item.name.clone()).or_default() += count;
            }
        }
        Ok(sum)
    };
    let inputs = match (grid.in_shape, grid.ingredients) {
        (Some(rows), None) => sum(rows.into_iter().flatten().collect())?,
        (None, Some(cells)) => sum(cells)?,
        _ => return Err(GameProblem::Expected("either `inShape` or `ingredients`")),
    };
    if inputs.is_empty() {
        return Err(GameProblem::Expected("at least one ingredient"));
    }
    let mut outputs = sum(grid.out_shape.into_iter().flatten().flatten().collect())?;
    let (result, count) = stack(grid.result)?.ok_or(GameProblem::Expected("a result"))?;
    *outputs.entry(result.name.clone()).or_default() += count;
    Ok((result, inputs, outputs))
}

/// Whether an ingredient comes in something that the game hands back.
fn is_filled(item: &str) -> bool {
    item.ends_with("_bucket") || item.ends_with("_bottle") && item != "glass_bottle"
}

pub(super) fn flattening(sources: &Sources, file: usize) -> Result<Flattening, Error> {
    let whole = Json::root(sources, file)?;
    let items = whole.map()?.into_iter().find(|(key, ..)| key == "items");
    let (.., items) = items.ok_or_else(|| whole.refuse(GameProblem::Expected("`items`")))?;
    let entry = |(key, _, json): (String, Json, Json)| {
        let (id, data) = key.split_once(':').unwrap_or((&key, "0"));
        let number = id.parse().ok().zip(data.parse().ok());
        let number =
            number.ok_or_else(|| json.refuse(GameProblem::Expected("a key like `5:1`")))?;
        Ok((number, json.parse()?))
    };
    items.map()?.into_iter().map(entry).collect()
}
