//! The lists of like records in a file, wherever in its tree they lie.

use std::{cmp::Reverse, collections::BTreeSet};

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::rows;
use crate::{
    File,
    project::{choice::text_of, file::quoted, looks},
    reader::run_on,
    tree::Syntax,
};

/// Makes XML look like the other trees.
pub(super) const PLAIN: &str = "
# An XML element as an object: its attributes, and its children by their tags.
def plain: reduce .children[] as $child (.attributes;
  if $child.attributes == {} and $child.children == []
  then .[$child.tag] += [$child.text]
  else .[$child.tag] += [$child | plain] end)
  | map_values(if type == \"array\" and length == 1 and (.[0] | type) == \"string\" then .[0] else . end);
";

/// Keys that name a part of a file, and no record.
const SECTIONS: [&str; 5] = ["items", "recipes", "shops", "prices", "crafting"];
/// The places in one file that are noted, and the fields of each.
const MOST: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Field(String),
    /// Each element of a list.
    Each,
    /// Each value of a map, whose keys are names.
    Keyed,
    /// Each line of a text that seems to have a price.
    Lines,
}

/// The records at one place.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) steps: Vec<Step>,
    pub(super) count: usize,
    /// How often each field comes, and its first value that shows anything.
    pub(super) fields: IndexMap<String, (usize, Value)>,
}

#[derive(Default)]
pub(super) struct Shapes(IndexMap<Vec<Step>, Shape>);

impl Shapes {
    /// There are none in a file that cannot be parsed.
    pub(super) fn of(file: &File) -> Option<Self> {
        let mut shapes = Self::default();
        let program = match Syntax::of(&file.name) {
            Syntax::Lines => return Self::of_lines(&text_of(&file.bytes)),
            Syntax::Xml => format!("{PLAIN} .data | plain"),
            _ => ".data".to_owned(),
        };
        shapes.visit(&run_on(&program, file).ok()?.pop()?, &mut Vec::new());
        (!shapes.0.is_empty()).then_some(shapes)
    }

    fn of_lines(text: &str) -> Option<Self> {
        let mut lines = text.lines().filter(|line| looks::like_trade(line));
        let first: String = lines.next()?.trim().chars().take(100).collect();
        let (steps, fields) = (vec![Step::Lines], [(first, (1, Value::Null))].into());
        Some(Self([(steps.clone(), Shape { steps, count: 1 + lines.count(), fields })].into()))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Shape> {
        self.0.values()
    }

    fn visit(&mut self, value: &Value, steps: &mut Vec<Step>) {
        let below: Vec<_> = match value {
            Value::Array(list) => list.iter().map(|it| (Step::Each, it)).collect(),
            Value::Object(map) if is_keyed(map, steps) => {
                map.values().map(|it| (Step::Keyed, it)).collect()
            }
            Value::Object(map) => {
                // A file may be one record, and a map of numbers may be a list of prices.
                let is_record = match steps.last() {
                    None => map.values().any(|it| !it.is_object() && !it.is_array()),
                    Some(step) => !matches!(step, Step::Field(_)),
                };
                let is_list = steps.len() == 1 && map.values().all(Value::is_number);
                if is_record || is_list {
                    self.note(steps, map);
                }
                map.iter().map(|(key, it)| (Step::Field(key.clone()), it)).collect()
            }
            _ => return,
        };
        for (step, value) in below {
            steps.push(step);
            self.visit(value, steps);
            steps.pop();
        }
    }

    fn note(&mut self, steps: &[Step], record: &Map<String, Value>) {
        let fields = record.iter().map(|(name, value)| (name, 1, value));
        self.merge(steps, 1, fields);
    }

    pub(super) fn add(&mut self, other: Self) {
        for Shape { steps, count, fields } in other.all() {
            self.merge(steps, *count, fields.iter().map(|(name, it)| (name, it.0, &it.1)));
        }
    }

    fn merge<'a>(
        &mut self,
        steps: &[Step],
        count: usize,
        fields: impl Iterator<Item = (&'a String, usize, &'a Value)>,
    ) {
        if self.0.len() == MOST && !self.0.contains_key(steps) {
            return;
        }
        let new = || Shape { steps: steps.to_vec(), ..Shape::default() };
        let shape = self.0.entry(steps.to_vec()).or_insert_with(new);
        shape.count += count;
        for (name, times, value) in fields {
            if shape.fields.len() < MOST || shape.fields.contains_key(name) {
                let (seen, sample) = shape.fields.entry(name.clone()).or_default();
                *seen += times;
                if is_blank(sample) {
                    sample.clone_from(value);
                }
            }
        }
    }

    /// Whether most fields of the one with fewer are the other's too, at the same places.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let (own, other) = (self.places(), other.places());
        2 * own.intersection(&other).count() > own.len().min(other.len())
    }

    fn places(&self) -> BTreeSet<(String, &str)> {
        let of_shape =
            |shape| Shape::names(shape).into_iter().map(move |name| (shape.path(), name));
        self.all().flat_map(of_shape).collect()
    }
}

impl Shape {
    /// The most frequent come first.
    pub(super) fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.fields.keys().map(String::as_str).collect();
        names.sort_by_key(|name| Reverse(self.fields[*name].0));
        names
    }

    /// As in `.shops[].stock[]`.
    pub(super) fn path(&self) -> String {
        let mut path = String::new();
        for step in &self.steps {
            match step {
                Step::Field(name) => path += &field(name),
                _ => path += "[]",
            }
        }
        if path.starts_with('.') { path } else { format!(".{path}") }
    }
}

/// A field as jq gets it.
pub(super) fn field(name: &str) -> String {
    let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && name.starts_with(|it: char| it.is_ascii_alphabetic());
    if is_word { format!(".{name}") } else { format!(".{}", quoted(name)) }
}

/// Whether the values of a map are like records, so that its keys are their names.
fn is_keyed(map: &Map<String, Value>, steps: &[Step]) -> bool {
    let records: Vec<_> = map.values().filter_map(Value::as_object).collect();
    let is_shared = |key: &String| {
        2 * records.iter().filter(|record| record.contains_key(key)).count() > records.len()
    };
    let is_section = |key: &String| {
        let key = key.to_lowercase();
        SECTIONS.iter().any(|section| key.ends_with(section)) || rows::is_side(&key)
    };
    let is_flat = |record: &&Map<_, _>| !record.values().all(Value::is_object);
    let is_wrapper = steps.is_empty() && records.len() == 1;
    let mut keys = records.iter().take(3).flat_map(|record| record.keys().take(MOST));
    records.len() == map.len()
        && !map.keys().any(is_section)
        && (records.iter().all(is_flat) || !is_wrapper && keys.any(is_shared))
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(list) => list.is_empty(),
        Value::Object(map) => map.is_empty(),
        _ => value.is_null() || value.is_boolean(),
    }
}
