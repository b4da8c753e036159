use multiagent_evidence::{Document, document::Supply};
use multiagent_formats::{Options, limits::NESTING, rulebook_schema};
use multiagent_kernel::limits;
use serde_json::{Value, json};

use crate::readers::{
    POTION_SHOP, document, open_assumptions, opening, rate, read_texts, refusals, version,
};

/// The sample, with the first `old` in it replaced.
fn edited(old: &str, new: &str) -> String {
    assert!(POTION_SHOP.contains(old), "{old}");
    POTION_SHOP.replacen(old, new, 1)
}

fn rulebook(text: &str) -> Document {
    document(&[("a.json", text)], &Options::default())
}

#[test]
fn a_negative_effect_is_consumed_and_a_positive_one_produced() {
    let shop = rulebook(POTION_SHOP);
    assert_eq!(rate(&shop, "buy"), "10 gold -> 1 potion + 1 stamp");
    assert_eq!(shop.rates[1].supply, Some(Supply::Resource("potion".into())));
    assert_eq!(
        (opening(&shop), open_assumptions(&shop).len()),
        (vec!["100 player.gold".into()], 0)
    );
}

#[test]
fn amounts_are_minor_units_whatever_the_decimals() {
    let shop = rulebook(&edited(r#""decimals": 0"#, r#""decimals": 2"#));
    assert_eq!((shop.assets[0].decimals, opening(&shop)), (2, vec!["100 player.gold".into()]));
}

#[test]
fn max_turns_caps_the_turns_even_at_zero() {
    assert_eq!(rulebook(POTION_SHOP).turns, None);
    let capped = rulebook(&edited(r#""maxTurns": null"#, r#""maxTurns": 0"#));
    assert_eq!(capped.turns.unwrap().0, 0u8.into());
}

#[test]
fn a_null_supply_is_an_open_assumption_that_no_other_can_settle() {
    let unsupplied = edited(r#"{ "resource": "potion" }"#, "null");
    assert_eq!(open_assumptions(&rulebook(&unsupplied)), ["supply(sell)"]);
    let settled = unsupplied.replace(
        r#""assumptions": []"#,
        r#""assumptions": [{ "id": "supply(sell)", "text": "", "resolved": true }]"#,
    );
    assert_eq!(open_assumptions(&rulebook(&settled)), ["supply(sell)'"]);
}

#[test]
fn the_version_follows_the_source_but_not_the_layout() {
    let version = |text: &str| version(&[("a.json", text)], &Options::default());
    let compact = serde_json::from_str::<Value>(POTION_SHOP).unwrap().to_string();
    assert_eq!(version(&compact), version(POTION_SHOP));
    assert_eq!(version(&edited(r#""gold": "8""#, r#""g\u006fld": "8""#)), version(POTION_SHOP));
    assert_ne!(version(&edited("You start", "We start")), version(POTION_SHOP));
}

#[test]
fn errors_give_the_place_and_the_path() {
    let deep = format!("{}«[»{}", "[".repeat(NESTING - 1), "]".repeat(NESTING));
    let cases = [
        ("syntax", r#""Potion shop","#, r#""Potion shop" «"»x": 1,"#),
        ("syntax", r#""potion": "-1" }"#, r#""potion": "-1", «}»"#),
        ("syntax", r#""Potion shop""#, r#""é\«q»""#),
        ("syntax", "[]\n}", "[]«»"),
        ("syntax", "[]\n}", "[]\n} «{»}"),
        ("unknown-version", r#""schemaVersion": 1"#, r#""new": 1, "new": 2, "schemaVersion": «2»"#),
        ("unknown-version", r#""schemaVersion": 1"#, r#""schemaVersion": «"1"»"#),
        ("missing-field", "{\n  \"schemaVersion\": 1,", "«{»"),
        (
            "missing-field",
            r#"{ "id": "stamp", "initial": "0", "max": "5" }"#,
            r#"«{ "id": "stamp", "initial": "0" }»"#,
        ),
        ("unknown-field", r#""maxTurns""#, r#"«"maxturns"»"#),
        ("unknown-field", r#""op": "gte""#, r#""op": "gte", «"a note"»: 1"#),
        ("duplicate", r#""gold": "8""#, r#""gold": "8", «"g\u006fld"»: "9""#),
        ("duplicate", r#""maxTurns": null"#, r#""maxTurns": null, «"maxTurns"»: 5"#),
        ("duplicate", r#""id": "redeem""#, r#""id": «"buy"»"#),
        ("duplicate", r#""id": "stamp""#, r#""id": «"potion"»"#),
        ("duplicate", r#""id": "stamp""#, r#""id": «"gold"»"#),
        (
            "duplicate",
            r#""assumptions": []"#,
            r#""assumptions": [{"id":"a","text":"","resolved":true}, {"id":«"a"»,"text":"","resolved":true}]"#,
        ),
        ("bad-name", r#""id": "redeem""#, r#""id": «""»"#),
        ("bad-amount", r#""100""#, "«100»"),
        ("bad-amount", r#""100""#, r#"«"-1"»"#),
        ("bad-amount", r#""100""#, r#"«"0100"»"#),
        ("bad-amount", r#""100""#, r#"«"1.5"»"#),
        ("bad-amount", r#""8""#, r#"«"+8"»"#),
        ("bad-amount", r#""8""#, r#"«"-0"»"#),
        ("bad-amount", r#""max": "5""#, r#""max": «null»"#),
        ("bad-value", r#""decimals": 0"#, r#""decimals": «37»"#),
        ("bad-value", "null", r#"«"30"»"#),
        ("bad-value", "null", "«-1»"),
        ("bad-value", r#""gte""#, r#"«"gt"»"#),
        ("bad-value", r#""guards": []"#, r#""guards": «{}»"#),
        (
            "bad-value",
            r#"{ "resource": "stamp" }"#,
            r#"«{ "resource": "stamp", "unlimited": "You" }»"#,
        ),
        ("unknown-name", r#""stamp": "-5""#, r#"«"stamps"»: "-5""#),
        ("unknown-name", r#""gold": "8""#, r#""gold": "8", «"gem"»: "0""#),
        ("unknown-name", r#""on": "gold""#, r#""on": «"turn"»"#),
        ("unknown-name", r#""resource": "stamp""#, r#""resource": «"stock"»"#),
        ("bad-supply", r#""resource": "stamp""#, r#""resource": «"potion"»"#),
        ("bad-supply", r#""resource": "stamp""#, r#""resource": «"gold"»"#),
        ("opening-above-max", r#""0", "max": "5""#, r#"«"6"», "max": "5""#),
        ("bad-quote", r#"["It buys potions back for 8 gold."]"#, "«[]»"),
        ("bad-quote", r#"["It buys potions back for 8 gold."]"#, r#"["It buys", «" "»]"#),
        ("bad-quote", r#"["It buys potions back for 8 gold."]"#, r#"["It buys", «"for 9 gold"»]"#),
        ("bad-quote", r#""The shop never runs out.""#, r#"«"the shop never runs out"»"#),
        ("too-large", r#""Potion shop""#, &deep),
    ];
    let cases = cases.map(|(code, old, new)| (code, edited(old, new)));
    insta::assert_snapshot!(refusals(&[], "a.json", &cases));
}

#[test]
fn a_repeated_action_is_reported_before_its_assumption() {
    let twice = edited("redeem", "sell")
        .replace(r#"{ "resource": "stamp" }"#, "null")
        .replace(r#"{ "resource": "potion" }"#, "null");
    let error = read_texts(&[("a.json", &twice)], &Options::default()).unwrap_err();
    assert_eq!(error.message(), "$.actions[2].id: rate `sell` is declared twice");
}

#[test]
fn the_committed_schema_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/rulebook.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, rulebook_schema()).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert_eq!(committed, rulebook_schema(), "run this test with UPDATE_SCHEMA=1");
}

/// The JSON pointer of every value.
fn pointers(value: &Value, at: &str) -> Vec<String> {
    let children: Vec<_> = match value {
        Value::Object(map) => map.iter().map(|(key, it)| (format!("{at}/{key}"), it)).collect(),
        Value::Array(list) => {
            list.iter().enumerate().map(|(n, it)| (format!("{at}/{n}"), it)).collect()
        }
        _ => Vec::new(),
    };
    children.iter().flat_map(|(at, child)| pointers(child, at)).chain([at.into()]).collect()
}

/// The sample, with each value replaced by each of many, and each object a field longer or shorter.
fn near_rulebooks() -> Vec<Value> {
    let mut sample: Value = serde_json::from_str(POTION_SHOP).unwrap();
    sample["assumptions"] = json!([{ "id": "a1", "text": "No tax.", "resolved": false }]);
    let values = json!([
        null, true, 0, 1, 2, 36, 37, -1, 1.5, "", " ", "0", "3", "-3", "-0", "03", "+3", "3 ", "1.5", "1e3",
        "gold", "potion", "eq", "gt", "shop", "a\nb", [], {}, ["shop"], { "unlimited": "shop" },
        "9".repeat(limits::DIGITS), "9".repeat(limits::DIGITS + 1), format!("-{}", "9".repeat(limits::DIGITS)),
    ]);
    let mut rulebooks = Vec::new();
    for pointer in pointers(&sample, "") {
        let mut replacements = values.as_array().unwrap().clone();
        if let Some(object) = sample.pointer(&pointer).unwrap().as_object() {
            for key in object.keys().map(String::as_str).chain(["extra"]) {
                let mut object = object.clone();
                if object.remove(key).is_none() {
                    object.insert(key.into(), json!("1"));
                }
                replacements.push(object.into());
            }
        }
        for replacement in replacements {
            let mut rulebook = sample.clone();
            *rulebook.pointer_mut(&pointer).unwrap() = replacement;
            rulebooks.push(rulebook);
        }
    }
    rulebooks
}

#[test]
fn the_schema_and_the_reader_agree() {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource("urn:rulebook", serde_json::from_str(&rulebook_schema()).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:rulebook", &mut schemas).unwrap();
    // These compare one part of a rulebook with another, which a schema cannot.
    let relations = ["unknown-name", "duplicate", "opening-above-max", "bad-supply"];
    let (mut good, mut bad) = (0, 0);
    for rulebook in near_rulebooks() {
        let read = read_texts(&[("a.json", &rulebook.to_string())], &Options::default());
        match (schemas.validate(&rulebook, schema).is_ok(), read) {
            (true, Ok(_)) => good += 1,
            (false, Err(_)) => bad += 1,
            (false, Ok(_)) => panic!("only the schema refuses {rulebook}"),
            (true, Err(error)) => assert!(
                relations.contains(&error.code()) || error.message().ends_with("not in the source"),
                "only the reader refuses: {error}"
            ),
        }
    }
    assert!(good > 100 && bad > 1_000, "{good} good, {bad} bad");
}
