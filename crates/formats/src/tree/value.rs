//! A value of a file, or one that a reader has worked out from such values.

use std::{
    borrow::Borrow,
    cmp::Ordering,
    fmt::{self, Write},
    hash::{Hash, Hasher},
    ops::Range,
    rc::Rc,
};

use dashu_ratio::RBig;
use indexmap::IndexMap;
use multiagent_model::Span;
use rustc_hash::FxBuildHasher;

use super::number;
use crate::reader::meter;

/// Characters of a value that a message shows.
const SHOWN: usize = 60;

/// Values are compared as jq compares them, whatever their places.
#[derive(Clone, Default)]
pub(crate) struct Value {
    pub(crate) kind: Kind,
    /// Where to cite it.
    pub(crate) place: Option<Span>,
    /// For a text, whether the place holds just its characters. For a number, whether it is in
    /// proportion to the digits there.
    pub(crate) is_written: bool,
    /// At least the levels of lists and maps in it.
    depth: u16,
}

#[derive(Clone, Default)]
pub(crate) enum Kind {
    #[default]
    Null,
    Bool(bool),
    Number(Rc<RBig>),
    Text(Rc<str>),
    List(Rc<Vec<Value>>),
    Map(Rc<Map>),
}

/// In the order in which the keys were written.
pub(crate) type Map = IndexMap<Key, Value, FxBuildHasher>;

/// A value that is a text.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Key(Value);

impl Value {
    pub(crate) fn new(kind: Kind) -> Self {
        Self { kind, place: None, is_written: false, depth: 0 }
    }

    pub(crate) fn written_at(self, place: Span) -> Self {
        Self { place: Some(place), is_written: true, ..self }
    }

    pub(crate) fn cited_at(self, place: Option<Span>) -> Self {
        Self { place, is_written: false, ..self }
    }

    /// The same value, standing for what another stood for.
    pub(crate) fn in_place_of(self, other: &Self) -> Self {
        Self { place: other.place, is_written: other.is_written, ..self }
    }

    /// Notes that it is to hold a value as deep as this one.
    pub(crate) fn deepen(&mut self, child: &Self) {
        self.depth = self.depth.max(child.depth + 1);
        meter::check_depth(self.depth);
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Null)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    pub(crate) fn number(&self) -> Option<&RBig> {
        if let Kind::Number(number) = &self.kind { Some(number) } else { None }
    }

    /// A number, or a text that holds nothing but one.
    pub(crate) fn numeric(&self) -> Option<RBig> {
        self.number().cloned().or_else(|| number::parse(self.text()?))
    }

    pub(crate) fn list(&self) -> Option<&[Self]> {
        if let Kind::List(list) = &self.kind { Some(list) } else { None }
    }

    pub(crate) fn map(&self) -> Option<&Map> {
        if let Kind::Map(map) = &self.kind { Some(map) } else { None }
    }

    /// What a list or a map holds.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Self> {
        self.list().into_iter().flatten().chain(self.map().into_iter().flat_map(Map::values))
    }

    pub(super) fn holds_number(&self) -> bool {
        self.number().is_some() || self.children().any(Self::holds_number)
    }

    /// Its place, or else the first of anything in it.
    pub(crate) fn any_place(&self) -> Option<Span> {
        meter::spend(1);
        self.place.or_else(|| self.children().find_map(Self::any_place))
    }

    /// Some bytes of a text, with their own place.
    pub(crate) fn part(&self, bytes: Range<usize>) -> Self {
        let part = Self::from(&self.text().unwrap_or_default()[bytes.clone()]);
        match self.place.filter(|_| self.is_written) {
            Some(whole) => {
                let start = whole.bytes().start;
                part.written_at(Span::new(whole.file(), start + bytes.start..start + bytes.end))
            }
            None => part.cited_at(self.place),
        }
    }

    /// As jq calls it.
    pub(crate) fn type_name(&self) -> &'static str {
        ["null", "boolean", "number", "string", "array", "object"][self.rank()]
    }

    fn rank(&self) -> usize {
        match self.kind {
            Kind::Null => 0,
            Kind::Bool(_) => 1,
            Kind::Number(_) => 2,
            Kind::Text(_) => 3,
            Kind::List(_) => 4,
            Kind::Map(_) => 5,
        }
    }

    /// Adds it as JSON to a text, but no further value once that has so many bytes.
    pub(crate) fn write_json(&self, json: &mut String, most: usize) {
        let comma = |at: usize| if at > 0 { "," } else { "" };
        meter::spend(1);
        match &self.kind {
            Kind::Null => json.push_str("null"),
            Kind::Bool(truth) => _ = write!(json, "{truth}"),
            Kind::Number(number) => json.push_str(&number::spell(number)),
            Kind::Text(text) => {
                meter::spend_bytes(text.len());
                _ = write!(json, "{}", serde_json::Value::from(&**text));
            }
            Kind::List(list) => {
                json.push('[');
                for (at, value) in list.iter().enumerate().take(most) {
                    if json.len() < most {
                        json.push_str(comma(at));
                        value.write_json(json, most);
                    }
                }
                json.push(']');
            }
            Kind::Map(map) => {
                json.push('{');
                for (at, (key, value)) in map.iter().enumerate().take(most) {
                    if json.len() < most {
                        json.push_str(comma(at));
                        key.0.write_json(json, most);
                        json.push(':');
                        value.write_json(json, most);
                    }
                }
                json.push('}');
            }
        }
    }

    pub(crate) fn json(&self) -> String {
        let mut json = String::new();
        self.write_json(&mut json, usize::MAX);
        json
    }
}

/// The start of its JSON, for a message.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut json = String::new();
        self.write_json(&mut json, 4 * SHOWN);
        match json.char_indices().nth(SHOWN) {
            Some((end, _)) => write!(formatter, "{}…", &json[..end]),
            None => formatter.write_str(&json),
        }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        meter::spend(1);
        match (&self.kind, &other.kind) {
            (Kind::Bool(one), Kind::Bool(other)) => one.cmp(other),
            (Kind::Number(one), Kind::Number(other)) => one.cmp(other),
            (Kind::Text(one), Kind::Text(other)) => {
                meter::spend_bytes(one.len().min(other.len()));
                one.cmp(other)
            }
            (Kind::List(one), Kind::List(other)) => one.cmp(other),
            (Kind::Map(one), Kind::Map(other)) if one.is_empty() || other.is_empty() => {
                one.len().cmp(&other.len())
            }
            (Kind::Map(one), Kind::Map(other)) => sorted(one).cmp(&sorted(other)),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

/// The keys in order, and then their values.
fn sorted(map: &Map) -> (Vec<&Value>, Vec<&Value>) {
    let mut entries: Vec<_> = map.iter().map(|(key, value)| (&key.0, value)).collect();
    entries.sort_by_key(|&(key, _)| key);
    entries.into_iter().unzip()
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::new(Kind::Bool(truth))
    }
}

impl From<RBig> for Value {
    fn from(number: RBig) -> Self {
        meter::spend_number(&number);
        Self::new(Kind::Number(number.into()))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        meter::spend_bytes(text.len());
        Self::new(Kind::Text(text.into()))
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        let mut value = Self::default();
        map.values().for_each(|child| value.deepen(child));
        meter::spend(4 + map.len());
        Self { kind: Kind::Map(map.into()), ..value }
    }
}

impl FromIterator<Self> for Value {
    fn from_iter<T: IntoIterator<Item = Self>>(children: T) -> Self {
        let mut value = Self::default();
        let note = |child: &Self| {
            meter::spend(1);
            value.deepen(child);
        };
        let list: Vec<_> = children.into_iter().inspect(note).collect();
        Self { kind: Kind::List(list.into()), ..value }
    }
}

impl Key {
    /// A number serves as its digits, since ids are numbers in one file and keys in another.
    pub(crate) fn of(value: Value) -> Result<Self, Value> {
        match &value.kind {
            Kind::Text(_) => Ok(Self(value)),
            Kind::Number(id) => Ok(Self(Value::from(&*number::spell(id)).cited_at(value.place))),
            _ => Err(value),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.text().unwrap_or_default()
    }

    pub(crate) fn value(&self) -> &Value {
        &self.0
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl Borrow<str> for Key {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}
