//! The JSON Schema of a rulebook, from the reader's own field names and limits.

use multiagent_kernel::limits;
use serde_json::{Map, Value, json};

use super::{ACTION, ASSUMPTION, CURRENCY, GUARD, RESOURCE, RULEBOOK, VERSION};

/// The JSON Schema (draft 2020-12) of a rulebook.
///
/// It gives the shape. What a schema cannot say, such as that each quote is in the source, only
/// the reader checks.
pub fn rulebook_schema() -> String {
    let mut schema = object(
        RULEBOOK,
        [
            json!({ "const": VERSION }),
            described("A title.", json!({ "type": "string" })),
            described("The rules, in prose.", json!({ "type": "string" })),
            object(
                CURRENCY,
                [
                    named("id"),
                    described(
                        "The decimal places of the major unit: 2 if amounts are in cents.",
                        json!({ "type": "integer", "minimum": 0, "maximum": limits::DECIMALS }),
                    ),
                    named("amount"),
                ],
            ),
            described(
                "Items, stock, flags and counters. Each stays between 0 and its max.",
                array(object(RESOURCE, [named("id"), named("amount"), named("amount")])),
            ),
            described(
                "How many actions there may be in all, or null for no limit.",
                json!({ "type": ["integer", "null"], "minimum": 0 }),
            ),
            array(action()),
            described(
                "What the rulebook takes for granted. While one is open, findings are provisional.",
                array(object(
                    ASSUMPTION,
                    [named("id"), json!({ "type": "string" }), json!({ "type": "boolean" })],
                )),
            ),
        ],
    );
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["title"] = json!("multiagent rulebook");
    schema["$defs"] = definitions();
    schema.sort_all_objects();
    format!("{schema:#}\n")
}

fn action() -> Value {
    let guard =
        object(GUARD, [named("id"), json!({ "enum": ["gte", "lte", "eq"] }), named("amount")]);
    let supplies = [
        object(["resource"], [named("id")]),
        object(["unlimited"], [named("quote")]),
        json!({ "type": "null" }),
    ];
    object(
        ACTION,
        [
            named("id"),
            described(
                "What the action adds to the currency and to each resource, by id.",
                json!({
                    "type": "object",
                    "propertyNames": named("id"),
                    "additionalProperties": named("change"),
                }),
            ),
            described("What must all be true beforehand.", array(guard)),
            json!({ "type": "array", "items": named("quote"), "minItems": 1 }),
            described(
                "What limits the action: a resource that it changes, or the quote that says that \
                 it never runs out. Null makes an open assumption.",
                json!({ "anyOf": supplies }),
            ),
        ],
    )
}

fn definitions() -> Value {
    let text = |description, pattern: &str| {
        described(description, json!({ "type": "string", "pattern": pattern }))
    };
    let positive = format!("[1-9][0-9]{{0,{}}}", limits::DIGITS - 1);
    let mut id = text("A name with no control character.", r"^[^\u0000-\u001f\u007f-\u009f]+$");
    id["maxLength"] = limits::NAME_BYTES.into();
    json!({
        "id": id,
        "amount": text("A whole number of minor units.", &format!("^(0|{positive})$")),
        "change": text("A signed whole number of minor units.", &format!("^(0|-?{positive})$")),
        "quote": text("Words that occur in the source, letter for letter.", r"\S"),
    })
}

fn object<const N: usize>(names: [&str; N], values: [Value; N]) -> Value {
    let properties: Map<_, _> = names.map(str::to_owned).into_iter().zip(values).collect();
    json!({
        "type": "object",
        "properties": properties,
        "required": names[..],
        "additionalProperties": false,
    })
}

fn array(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn named(definition: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{definition}") })
}

fn described(description: &str, mut schema: Value) -> Value {
    schema["description"] = description.into();
    schema
}
