//! The rows that some records seem to stand for, by the names of their fields, as jq.

use serde_json::Value;

use super::records::{Shape, Step, field};
use crate::tree::number;

// Each list is in the order of preference, in lower case and with no joints.
const NAMES: &[&str] = &["id", "itemid", "item", "key", "name", "material", "type"];
const BUY: &[&str] = &["buy", "buyprice", "buyfor", "buycost", "purchaseprice", "price", "cost"];
const SELL: &[&str] =
    &["sell", "sellprice", "sellfor", "sellsfor", "sellvalue", "saleprice", "value", "worth"];
const INPUTS: &[&str] =
    &["inputs", "ingredients", "in", "materials", "components", "input", "ingredient", "needs"];
const OUTPUTS: &[&str] =
    &["outputs", "results", "products", "out", "output", "result", "product", "makes", "produces"];
const COUNTS: &[&str] = &["count", "amount", "quantity", "qty", "n"];
const YIELDS: &[&str] = &["yield", "resultcount", "outputcount", "count", "amount", "quantity"];

/// One row for each record that has some fields.
pub(super) struct Row {
    pub(super) kind: &'static str,
    program: String,
}

/// The fields of some records, each with a sample.
struct Fields<'a>(Vec<(&'a str, &'a Value)>);

pub(super) fn guess(shape: &Shape) -> Vec<Row> {
    let fields = Fields(shape.fields.iter().map(|(name, (_, it))| (&**name, it)).collect());
    let name = match shape.steps.last() {
        Some(Step::Field(name)) => return price_list(name).into_iter().collect(),
        Some(Step::Keyed) => fields.name_in(&NAMES[..3]).or(Some("$key".to_owned())),
        _ => fields.name_in(NAMES),
    };
    [fields.price(name.as_deref()), fields.recipe(name.as_deref())].into_iter().flatten().collect()
}

/// Whether a key names what a recipe takes or gives.
pub(super) fn is_side(key: &str) -> bool {
    [INPUTS, OUTPUTS].concat().contains(&&*bare(key))
}

/// A map from items to numbers, under a key such as `sell_prices`.
fn price_list(name: &str) -> Option<Row> {
    let is_one_of = |words: &[&str]| words.iter().any(|word| bare(name).starts_with(word));
    let side = [("sell", SELL), ("buy", BUY)].into_iter().find(|(_, words)| is_one_of(words))?.0;
    Some(Row { kind: "prices", program: format!("to_entries[] | {{item: .key, {side}: .value}}") })
}

/// The records' description as a comment, and what makes rows of them, with a comma at its end.
pub(super) fn statement(source: &str, shape: &Shape, rows: &[Row]) -> String {
    let names = shape.names().join(", ").replace(char::is_control, " ");
    let names = names.trim_end_matches('\\');
    if shape.steps == [Step::Lines] {
        return format!(
            "\n# {} lines, such as: {names}\n\
             # ({source}[] | capture(\"(?<item>[a-z_]+)[^0-9]+(?<buy>[0-9.]+)\") | {{item, buy: (.buy | tonumber)}}),\n",
            shape.count
        );
    }
    let opening = format!("({source}{} | objects", way(&shape.steps));
    let mut text = format!("\n# {} at {}, with {names}\n", shape.count, shape.path());
    if rows.is_empty() {
        text += &format!("# {opening} | {{item: .ITEM, buy: .BUY, sell: .SELL}}),\n");
    }
    text.extend(rows.iter().map(|row| format!("{opening}\n  | {}),\n", row.program)));
    text
}

/// From a file's data to each record, with `$key` bound to its key if it has one.
fn way(steps: &[Step]) -> String {
    let step = |(at, step): (usize, &Step)| match step {
        Step::Field(name) => format!(" | {}?", field(name)),
        Step::Keyed if at + 1 == steps.len() => {
            " | objects | to_entries[] | .key as $key | .value".to_owned()
        }
        _ => " | .[]?".to_owned(),
    };
    steps.iter().enumerate().map(step).collect()
}

impl<'a> Fields<'a> {
    fn of(record: &'a serde_json::Map<String, Value>) -> Self {
        Self(record.iter().map(|(name, value)| (&**name, value)).collect())
    }

    /// The field that the earliest of some words names, among those with a fitting sample.
    fn find(&self, words: &[&str], fits: fn(&Value) -> bool) -> Option<(String, &'a Value)> {
        let named = |word: &&str| self.0.iter().find(|(name, it)| bare(name) == *word && fits(it));
        words.iter().find_map(named).map(|&(name, sample)| (field(name), sample))
    }

    fn name_in(&self, words: &[&str]) -> Option<String> {
        self.find(words, |it| it.is_string() || it.is_number()).map(|(name, _)| name)
    }

    /// How jq gets a number, which may be missing or written as a text.
    fn number(&self, words: &[&str]) -> Option<String> {
        let (name, sample) = self.find(words, is_number)?;
        Some(if sample.is_number() { name } else { format!("({name} | if . then tonumber end)") })
    }

    fn price(&self, name: Option<&str>) -> Option<Row> {
        let sides = [("buy", self.number(BUY)), ("sell", self.number(SELL))];
        let sides = sides.into_iter().filter_map(|(side, it)| Some(format!("{side}: {}", it?)));
        let sides = Some(sides.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())?;
        let program = format!("{{item: {}, {sides}}} | select(.buy or .sell)", name?);
        Some(Row { kind: "prices", program })
    }

    fn recipe(&self, name: Option<&str>) -> Option<Row> {
        let holds_goods = |it: &Value| it.is_array() || it.is_object() || it.is_string();
        let (inputs, sample) = self.find(INPUTS, holds_goods)?;
        let counted = |item: &str| match self.number(YIELDS) {
            Some(count) => format!("[{{item: {item}, count: {count}}}]"),
            None => format!("[{item}]"),
        };
        let (outputs, name) = match self.find(OUTPUTS, holds_goods) {
            Some((item, Value::String(_))) => (counted(&item), name.map_or(item, str::to_owned)),
            Some((list, sample)) => (goods(&list, sample), name.unwrap_or("\"craft\"").to_owned()),
            None => (counted(name?), name?.to_owned()),
        };
        let taken = goods(&inputs, sample);
        let program = format!(
            "select({inputs})\n  | {{recipe: {name},\n     inputs: {taken},\n     outputs: {outputs}}}"
        );
        Some(Row { kind: "recipes", program })
    }
}

/// The list of goods that a field such as this sample stands for.
fn goods(field: &str, sample: &Value) -> String {
    let (each, good) = match sample {
        Value::Array(list) => (format!("{field}[]"), list.first().unwrap_or(sample)),
        _ => (field.to_owned(), sample),
    };
    let good = match good {
        Value::Array(pair) if pair.first().is_some_and(Value::is_number) => {
            "{item: .[1], count: .[0]}".to_owned()
        }
        Value::Array(_) => "{item: .[0], count: .[1]}".to_owned(),
        Value::Object(record) => {
            let fields = Fields::of(record);
            match (fields.name_in(NAMES), fields.number(COUNTS)) {
                (Some(item), Some(count)) => format!("{{item: {item}, count: {count}}}"),
                (Some(item), None) => item,
                _ => "to_entries[] | {item: .key, count: (.value | tonumber)}".to_owned(),
            }
        }
        _ => return format!("[{each}]"),
    };
    format!("[{each} | {good}]")
}

fn is_number(value: &Value) -> bool {
    value.is_number() || value.as_str().is_some_and(|text| number::parse(text).is_some())
}

fn bare(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}
