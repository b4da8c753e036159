//! Factorio's recipes, as the data files of Kirk McDonald's calculator give them.
//!
//! Each product of a recipe is drawn by itself, and a rate has one draw. So the products are
//! multiplied out into every way that they can fall together.

use std::collections::{BTreeMap, BTreeSet};

use dashu_base::{BitTest, Gcd};
use multiagent_kernel::Quantity;
use multiagent_model::{Error, Sources, Span};

use super::{
    crafting::{Crafting, Recipe, Sum},
    doubts::{Doubt, Doubts},
    price::Decimal,
    problem::GameProblem,
};
use crate::{json::Json, limits};

/// The fields of a product or an ingredient that change no amount.
const INERT: [&str; 9] = [
    "type",
    "temperature",
    "minimum_temperature",
    "maximum_temperature",
    "fluidbox_index",
    "ignored_by_stats",
    "ignored_by_productivity",
    "catalyst_amount",
    "percent_spoiled",
];

/// Whether a JSON text has the keys that only this kind of file has.
pub(super) fn is_data(text: &str) -> bool {
    let has = |key| text.contains(&format!("\"{key}\""));
    has("recipes") && has("ingredients") && has("results") && !has("schemaVersion")
}

pub(super) fn read(sources: &Sources, file: usize, doubts: &mut Doubts) -> Result<Crafting, Error> {
    let root = Object::of(Json::root(sources, file)?)?;
    root.need("recipes")?;
    let mut reader = Reader { items: BTreeMap::new(), doubts, work: 0 };
    let mut recipes = Vec::new();
    for recipe in root.list("recipes")? {
        let mut inputs = Sum::new();
        recipe.need("ingredients")?;
        for ingredient in recipe.list("ingredients")? {
            let item = reader.entry(&ingredient, &["amount"])?;
            add(&mut inputs, item, whole(ingredient.need("amount")?)?)
                .ok_or_else(|| ingredient.too_many())?;
        }
        recipes.push(reader.recipe(recipe.need("key")?.parse()?, inputs, &recipe)?);
    }
    for plant in root.list("plants")? {
        let seed = Sum::from([(reader.item(plant.need("seed")?)?, 1)]);
        let name = format!("grow({})", plant.need("key")?.parse::<String>()?);
        recipes.push(reader.recipe(name, seed, &plant)?);
    }
    for decay in root.list("spoilage")? {
        let (from, to) =
            (reader.item(decay.need("from_item")?)?, reader.item(decay.need("to_item")?)?);
        let (name, [inputs, outputs]) =
            (format!("spoil({from})"), [from, to].map(|it| Sum::from([(it, 1)])));
        recipes.push(Recipe { name, span: decay.json.span(), inputs, outputs, draws: Vec::new() });
    }
    if recipes.is_empty() {
        return Err(root.need("recipes")?.refuse(GameProblem::Expected("at least one recipe")));
    }
    reader.doubts.raise_whole(Doubt::Machines);
    Ok(Crafting { items: reader.items.into_iter().collect(), recipes })
}

struct Reader<'a> {
    /// Each item that is made or used, and where it is first named.
    items: BTreeMap<String, Span>,
    doubts: &'a mut Doubts,
    /// The amounts in all outcomes that have been worked out.
    work: usize,
}

impl Reader<'_> {
    fn item(&mut self, name: Json) -> Result<String, Error> {
        let item: String = name.parse()?;
        self.items.entry(item.clone()).or_insert(name.span());
        Ok(item)
    }

    /// The item of an ingredient or a product, of which only some other fields are read.
    fn entry(&mut self, entry: &Object, read: &[&str]) -> Result<String, Error> {
        let is_known = |key: &str| key == "name" || read.contains(&key) || INERT.contains(&key);
        for key in entry.fields.keys().filter(|key| !is_known(key)) {
            self.doubts.raise(Doubt::Fields, key, "");
        }
        self.item(entry.need("name")?)
    }

    fn recipe(&mut self, name: String, inputs: Sum, object: &Object) -> Result<Recipe, Error> {
        object.need("results")?;
        let mut ways = BTreeMap::from([(Sum::new(), Quantity::ONE)]);
        for product in object.list("results")? {
            let read =
                ["amount", "amount_min", "amount_max", "probability", "extra_count_fraction"];
            let (item, counts) = (self.entry(&product, &read)?, counts(&product)?);
            let widest = ways.iter().map(|(sum, weight)| sum.len() + weight.bit_len() / 64).max();
            let pairs = ways.len().saturating_mul(counts.len());
            self.work = self.work.saturating_add(pairs.saturating_mul(widest.unwrap_or(0) + 1));
            if self.work > limits::OUTCOME_GOODS {
                return Err(product.json.refuse(GameProblem::TooManyOutcomes));
            }
            let mut more = BTreeMap::<_, Quantity>::new();
            for ((sum, weight), (&count, share)) in
                ways.iter().flat_map(|way| counts.iter().map(move |it| (way, it)))
            {
                let mut sum = sum.clone();
                add(&mut sum, item.clone(), count).ok_or_else(|| product.too_many())?;
                *more.entry(sum).or_default() += weight * share;
            }
            let common = more.values().fold(Quantity::ZERO, |common, weight| common.gcd(weight));
            ways = more.into_iter().map(|(sum, weight)| (sum, weight / &common)).collect();
        }
        // What comes in any case is no part of the draw.
        let made: BTreeSet<_> = ways.keys().flat_map(Sum::keys).collect();
        let least =
            |item: &String| ways.keys().map(|sum| sum.get(item).copied().unwrap_or(0)).min();
        let outputs: Sum = made
            .into_iter()
            .filter_map(|it| Some((it.clone(), least(it).filter(|&it| it > 0)?)))
            .collect();
        let extra = |(sum, weight): (&Sum, &Quantity)| {
            let extra =
                sum.iter().map(|(it, count)| (it.clone(), count - outputs.get(it).unwrap_or(&0)));
            (weight.clone(), extra.filter(|it| it.1 > 0).collect())
        };
        let draws = ways.iter().filter(|_| ways.len() > 1).map(extra).collect();
        Ok(Recipe { name, span: object.json.span(), inputs, outputs, draws })
    }
}

/// There is no sum where a count overflows.
fn add(sum: &mut Sum, item: String, count: u64) -> Option<()> {
    if count > 0 {
        let held = sum.entry(item).or_default();
        *held = held.checked_add(count)?;
    }
    Some(())
}

/// Each number that a product may come in, with a weight above 0.
///
/// An amount of 1.25 is 1, and one more a quarter of the time.
fn counts(product: &Object) -> Result<BTreeMap<u64, Quantity>, Error> {
    let mut counts = BTreeMap::new();
    let mut extras = Vec::from_iter(product.chance("extra_count_fraction")?);
    if let Some(amount) = product.get("amount") {
        let (digits, unit) = fraction(amount)?;
        counts
            .insert(u64::try_from(&digits / &unit).map_err(|_| product.too_many())?, Quantity::ONE);
        // Recycling recipes state the fraction in both fields, and the game counts it once.
        if extras.iter().all(|(hits, _)| hits.is_zero()) {
            extras.push((digits % &unit, unit));
        }
    } else {
        let least = whole(product.get("amount_min").map_or_else(|| product.need("amount"), Ok)?)?;
        // The game takes a lower `amount_max` to be `amount_min`.
        let most = whole(product.need("amount_max")?)?.max(least);
        if most - least >= limits::OUTCOME_GOODS as u64 {
            return Err(product.json.refuse(GameProblem::TooManyOutcomes));
        }
        counts.extend((least..=most).map(|count| (count, Quantity::ONE)));
    }
    for chance in extras {
        counts = split(&counts, chance, |count| count.checked_add(1), Some)
            .ok_or_else(|| product.too_many())?;
    }
    if let Some(chance) = product.chance("probability")? {
        counts = split(&counts, chance, Some, |_| Some(0)).expect("neither can fail");
    }
    Ok(counts)
}

/// What becomes of some counts by a chance that comes true, or does not.
fn split(
    counts: &BTreeMap<u64, Quantity>,
    (hits, all): (Quantity, Quantity),
    hit: impl Fn(u64) -> Option<u64>,
    miss: impl Fn(u64) -> Option<u64>,
) -> Option<BTreeMap<u64, Quantity>> {
    let mut split = BTreeMap::<_, Quantity>::new();
    for (&count, weight) in counts {
        for (count, share) in [(hit(count), hits.clone()), (miss(count), &all - &hits)] {
            if !share.is_zero() {
                *split.entry(count?).or_default() += weight * share;
            }
        }
    }
    Some(split)
}

/// A number exactly as it is written, over a power of ten.
fn fraction(number: Json) -> Result<(Quantity, Quantity), Error> {
    if !number.text.starts_with(|first: char| first.is_ascii_digit()) {
        return Err(number.refuse(GameProblem::Expected("a number of 0 or more")));
    }
    let exact = Decimal::parse_scientific(number.text);
    exact.map(|exact| exact.fraction()).map_err(|problem| number.refuse(problem))
}

fn whole(number: Json) -> Result<u64, Error> {
    let (digits, unit) = fraction(number)?;
    let count = u64::try_from(digits).ok().filter(|_| unit.is_one());
    count.ok_or_else(|| number.refuse(GameProblem::Expected("a whole number below 2^64")))
}

struct Object<'a> {
    json: Json<'a>,
    fields: BTreeMap<String, Json<'a>>,
}

impl<'a> Object<'a> {
    fn of(json: Json<'a>) -> Result<Self, Error> {
        let fields = json.map()?.into_iter().map(|(name, _, value)| (name, value));
        Ok(Self { json, fields: fields.collect() })
    }

    fn get(&self, key: &str) -> Option<Json<'a>> {
        self.fields.get(key).copied()
    }

    fn need(&self, key: &str) -> Result<Json<'a>, Error> {
        self.get(key).ok_or_else(|| self.json.refuse(GameProblem::MissingField(key.to_owned())))
    }

    /// Lua writes an empty list as `{}`.
    fn list(&self, key: &str) -> Result<Vec<Self>, Error> {
        let list = self
            .get(key)
            .filter(|list| !list.text.split_whitespace().flat_map(str::chars).eq("{}".chars()));
        list.map_or(Ok(Vec::new()), Json::array)?.into_iter().map(Self::of).collect()
    }

    fn chance(&self, key: &str) -> Result<Option<(Quantity, Quantity)>, Error> {
        let Some(number) = self.get(key) else { return Ok(None) };
        let chance = Some(fraction(number)?).filter(|(hits, all)| hits <= all);
        chance.map(Some).ok_or_else(|| number.refuse(GameProblem::Expected("a chance from 0 to 1")))
    }

    fn too_many(&self) -> Error {
        self.json.refuse(GameProblem::Expected("an amount below 2^64"))
    }
}
