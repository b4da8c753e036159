//! The objects of a rulebook. The reader takes them apart by these types, and the JSON Schema is
//! derived from them, with their doc comments as its descriptions.

use std::{collections::BTreeMap, marker::PhantomData};

use multiagent_kernel::limits;
use multiagent_model::{Error, nearest};
use schemars::{JsonSchema, schema_for};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{VERSION, problem::RulebookProblem};
use crate::json::Json;

/// The JSON Schema (draft 2020-12) of a rulebook.
///
/// It gives the shape. What a schema cannot say, such as that each quote is in the source, only
/// the reader checks.
pub fn rulebook_schema() -> String {
    let mut schema = schema_for!(Rulebook).to_value();
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

/// The fields of an object that has exactly those of a `T`.
pub(super) fn fields<'a, T: Deserialize<'a> + JsonSchema>(object: Json<'a>) -> Result<T, Error> {
    if let Some(Ok(fields)) =
        object.text.starts_with('{').then(|| serde_json::from_str(object.text))
    {
        return Ok(fields);
    }
    // Serde's error has no span and no hint, so the fault is found again from the schema.
    let known =
        Vec::<String>::deserialize(&schema_for!(T).as_value()["required"]).unwrap_or_default();
    let members = object.map()?;
    if let Some((name, key, _)) = members.iter().find(|(name, ..)| !known.contains(name)) {
        let near = nearest(name, known.iter().map(String::as_str)).map(str::to_owned);
        return Err(key.refuse(RulebookProblem::UnknownField { name: name.clone(), near, known }));
    }
    let missing = known.into_iter().find(|field| members.iter().all(|(name, ..)| name != field));
    Err(object.refuse(RulebookProblem::MissingField(missing.unwrap_or_default())))
}

// A value that must be a `T`. It is left as text, so that the reader can point at it.
#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(!transparent, with = "T", inline, bound = "T: JsonSchema")]
pub(super) struct Raw<'a, T = serde_json::Value>(#[serde(borrow)] &'a RawValue, PhantomData<T>);

impl<'a, T> Raw<'a, T> {
    /// The value, with its place in the object that it is a field of.
    pub(super) fn of(&self, object: Json<'a>) -> Json<'a> {
        object.part(self.0)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a", rename_all = "camelCase")]
#[schemars(title = "multiagent rulebook")]
pub(super) struct Rulebook<'a> {
    #[serde(rename = "schemaVersion")]
    #[schemars(extend("const" = VERSION))]
    _version: Raw<'a>,
    /// A title.
    pub(super) name: Raw<'a, String>,
    /// The rules, in prose.
    pub(super) source: Raw<'a, String>,
    pub(super) currency: Raw<'a, Currency<'a>>,
    /// Items, stock, flags and counters. Each stays between 0 and its max.
    pub(super) resources: Raw<'a, Vec<Resource<'a>>>,
    /// How many actions there may be in all, or null for no limit.
    #[schemars(extend("type" = ["integer", "null"], "minimum" = 0))]
    pub(super) max_turns: Raw<'a>,
    pub(super) actions: Raw<'a, Vec<Action<'a>>>,
    /// What the rulebook takes for granted. While one is open, findings are provisional.
    pub(super) assumptions: Raw<'a, Vec<Assumption<'a>>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
#[schemars(inline)]
pub(super) struct Currency<'a> {
    pub(super) id: Raw<'a, Id>,
    /// The decimal places of the major unit: 2 if amounts are in cents.
    #[schemars(extend("type" = "integer", "minimum" = 0, "maximum" = limits::DECIMALS))]
    pub(super) decimals: Raw<'a>,
    pub(super) initial: Raw<'a, Amount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
#[schemars(inline)]
pub(super) struct Resource<'a> {
    pub(super) id: Raw<'a, Id>,
    pub(super) initial: Raw<'a, Amount>,
    pub(super) max: Raw<'a, Amount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
#[schemars(inline)]
pub(super) struct Action<'a> {
    pub(super) id: Raw<'a, Id>,
    /// What the action adds to the currency and to each resource, by id.
    #[schemars(extend("propertyNames" = { "$ref": "#/$defs/id" }))]
    pub(super) effects: Raw<'a, BTreeMap<String, Change>>,
    /// What must all be true beforehand.
    pub(super) guards: Raw<'a, Vec<Guard<'a>>>,
    #[schemars(length(min = 1))]
    pub(super) clauses: Raw<'a, Vec<Quote>>,
    #[doc = "What limits the action: a resource that it changes, or the quote that says that it \
             never runs out. Null makes an open assumption."]
    pub(super) supply: Raw<'a, Supply>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
#[schemars(inline)]
pub(super) struct Guard<'a> {
    pub(super) on: Raw<'a, Id>,
    #[schemars(extend("enum" = ["gte", "lte", "eq"]))]
    pub(super) op: Raw<'a>,
    pub(super) value: Raw<'a, Amount>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, bound = "'de: 'a")]
#[schemars(inline)]
pub(super) struct Assumption<'a> {
    pub(super) id: Raw<'a, Id>,
    pub(super) text: Raw<'a, String>,
    pub(super) resolved: Raw<'a, bool>,
}

#[derive(JsonSchema)]
#[schemars(untagged, deny_unknown_fields, inline)]
#[expect(dead_code, reason = "it only describes a value")]
pub(super) enum Supply {
    Resource { resource: Id },
    Unlimited { unlimited: Quote },
    Null,
}

/// A name with no control character.
#[derive(JsonSchema)]
#[schemars(rename = "id", with = "String", extend("maxLength" = limits::NAME_BYTES))]
#[schemars(extend("pattern" = r"^[^\u0000-\u001f\u007f-\u009f]+$"))]
pub(super) enum Id {}

/// A whole number of minor units.
#[derive(JsonSchema)]
#[schemars(rename = "amount", with = "String", extend("pattern" = digits("")))]
pub(super) enum Amount {}

/// A signed whole number of minor units.
#[derive(JsonSchema)]
#[schemars(rename = "change", with = "String", extend("pattern" = digits("-?")))]
pub(super) enum Change {}

/// Words that occur in the source, letter for letter.
#[derive(JsonSchema)]
#[schemars(rename = "quote", with = "String", extend("pattern" = r"\S"))]
pub(super) enum Quote {}

fn digits(sign: &str) -> String {
    format!("^(0|{sign}[1-9][0-9]{{0,{}}})$", limits::DIGITS - 1)
}
