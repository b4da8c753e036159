//! minecraft-data's `items.json`, `recipes.json` and `legacy.json`.

use std::{collections::BTreeMap, fmt};

use multiagent_kernel::limits;
use multiagent_model::{Error, Sources, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, de};
use serde_json::value::RawValue;

use super::{
    doubts::{Doubt, Doubts},
    problem::GameProblem,
};

/// The items of one version of the game, and what the crafting grid makes of them.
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
    for json in Json::whole(sources, items).elements()? {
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
    for (_, list) in Json::whole(sources, recipes).members()? {
        for json in list.elements()? {
            let (result, inputs, outputs) =
                sums(json.parse()?, &by_id).map_err(|problem| json.refuse(problem))?;
            let version = versions.entry(result.name.clone()).and_modify(|it| *it += 1);
            let name = match version.or_insert(1) {
                1 => format!("craft_{}", result.name),
                version => format!("craft_{}_v{version}", result.name),
            };
            if result.stack_size.is_some_and(|most| outputs[&result.name] > most) {
                doubts.raise(Doubt::Versions, &name, "");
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
    Ok(Crafting { items: names, recipes: all })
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
    let whole = Json::whole(sources, file);
    let items = whole.members()?.into_iter().find(|(key, _)| key == "items");
    let (_, items) = items.ok_or_else(|| whole.refuse(GameProblem::Expected("`items`")))?;
    let entry = |(key, json): (String, Json)| {
        let (id, data) = key.split_once(':').unwrap_or((&key, "0"));
        let number = id.parse().ok().zip(data.parse().ok());
        let number =
            number.ok_or_else(|| json.refuse(GameProblem::Expected("a key like `5:1`")))?;
        Ok((number, json.parse()?))
    };
    items.members()?.into_iter().map(entry).collect()
}

/// A slice of a file that is one JSON value, which is how it knows its place.
#[derive(Clone, Copy)]
struct Json<'a> {
    sources: &'a Sources,
    file: usize,
    text: &'a str,
}

impl<'a> Json<'a> {
    fn whole(sources: &'a Sources, file: usize) -> Self {
        Self { sources, file, text: sources.text(file) }
    }

    fn span(self) -> Span {
        let start = self.text.as_ptr().addr() - self.sources.text(self.file).as_ptr().addr();
        Span::new(self.file, start..start + self.text.len())
    }

    fn refuse(self, problem: GameProblem) -> Error {
        Error::at(problem, self.sources, self.span())
    }

    fn parse<T: Deserialize<'a>>(self) -> Result<T, Error> {
        serde_json::from_str(self.text).map_err(|error| {
            let mut cause = error.to_string();
            cause.truncate(cause.rfind(" at line ").unwrap_or(cause.len()));
            if error.is_data() {
                return self.refuse(GameProblem::Shape(cause));
            }
            let line = self.text.split('\n').nth(error.line().saturating_sub(1));
            let line = line.unwrap_or(self.text);
            let rest = (0..error.column()).rev().find_map(|at| line.get(at..)).unwrap_or(line);
            Self { text: &rest[..0], ..self }.refuse(GameProblem::Syntax("JSON", cause))
        })
    }

    fn elements(self) -> Result<Vec<Self>, Error> {
        let values: Vec<&RawValue> = self.parse()?;
        Ok(values.into_iter().map(|value| Self { text: value.get(), ..self }).collect())
    }

    fn members(self) -> Result<Vec<(String, Self)>, Error> {
        let (Members(pairs), mut seen) = (self.parse()?, FxHashMap::default());
        let member = |pair: (&'a RawValue, &'a RawValue)| {
            let [name, value] = [pair.0, pair.1].map(|it| Self { text: it.get(), ..self });
            let key: String = name.parse()?;
            match seen.insert(key.clone(), name.span()).map(|it| self.sources.locate(it)) {
                Some(first) => Err(name.refuse(GameProblem::DuplicateKey { key, first })),
                None => Ok((key, value)),
            }
        };
        pairs.into_iter().map(member).collect()
    }
}

/// The members of an object in their order, even those with one key.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> de::Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(member) = object.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
