//! Evidence of every kind verifies, stops verifying after any one change, and stays readable.

use multiagent_audit::{Question, audit_target};
use multiagent_claims::Evidence;
use multiagent_evidence::{Ending, Objective, Review, SearchFindings, fingerprint};
use multiagent_formats::{File, Options, read};
use multiagent_kernel::{Budget, Exchange, Integer, Step, Unwatched};
use multiagent_model::Model;
use serde_json::{Value, json};

/// Each kind, with a place in its claim that only evidence of that kind fills so.
const KINDS: [(&str, &str, &str); 13] = [
    ("cycle", "/audit/loops/0/certificate", "cycle"),
    ("surplus", "/audit/loops/0/certificate", "surplus"),
    ("prices", "/audit/proof/prices", "\"levels\""),
    ("exhaustion", "/audit/proof/exhaustion/pruning", "null"),
    ("pruned", "/audit/proof/exhaustion/pruning", "gain"),
    ("stockpile", "/audit/stockpile", "stages"),
    ("outline", "/audit/proof/outline", "gauges"),
    ("joint", "/audit/proof/joint", "carried"),
    ("fair", "/audit/verdict", "fair"),
    ("provisional", "/audit/loops/0/withheld", "unreviewed"),
    ("found", "/search/outcome", "found"),
    ("exhausted", "/search/outcome", "exhausted"),
    ("stopped", "/search/outcome", "stopped"),
];

const TRADE: &str = "asset ore max 3; account player: 10 gold; \
    rate buy: 10 gold -> ore when ore <= 1; rate sell: ore -> 12 gold";

fn budget() -> Budget<'static> {
    Budget { states: 400_000, ..Budget::new(&Unwatched) }
}

/// A model in which each rate quotes its own name.
fn model(rules: &str) -> Model {
    let bytes = format!("currency gold\n{}\n", rules.replace("; ", "\n")).into_bytes();
    let built = read(&[File { name: "test.econ".into(), bytes }], &Options::default()).unwrap();
    let mut document = built.model.document().clone();
    document.rates.iter_mut().for_each(|rate| rate.clauses = vec![rate.name.clone()]);
    document.source = Some(document.rates.iter().map(|rate| rate.name.clone() + ". ").collect());
    Model::new(document).unwrap()
}

fn audited(rules: &str, review: Review) -> Evidence {
    let model = model(rules);
    let request = Question { target: model.currency().unwrap(), review, max_gain: None };
    Evidence::of_audit(&audit_target(&model, &request, &budget()).unwrap().findings)
}

fn searched(min_gain: Option<i64>, ending: Ending) -> Evidence {
    let model = model(TRADE);
    let (target, min_gain) = (model.currency().unwrap(), min_gain.map(Integer::from));
    let steps = model.rules().rate_ids().map(|rate| Exchange {
        outcome: None,
        rate,
        accounts: vec![],
        units: 1u8.into(),
        chosen: Vec::new(),
    });
    let (objective, steps) = (
        Objective { target, depth: 3, min_gain, restore: true },
        steps.map(Step::Exchange).collect(),
    );
    let findings =
        SearchFindings::new(&model, Review::Reviewed, objective, ending, steps, &budget());
    Evidence::of_search(&findings.unwrap())
}

fn fresh(kind: &str) -> Evidence {
    let rules = match kind {
        "cycle" => TRADE,
        "surplus" => &format!("asset dust; {TRADE} + dust"),
        "prices" => {
            "asset sword, stock, junk, ship; account player: 1000000000 gold + 2 stock; \
            rate buy_last: 100 gold + stock -> sword when stock == 1; \
            rate buy: 10 gold + stock -> sword when stock >= 2; \
            rate sell_first: sword -> 90 gold + stock when stock == 0; \
            rate sell: sword -> 9 gold + stock when stock >= 1; \
            rate forge: 95 gold -> sword; rate waste: gold -> junk; rate burn: junk -> nothing; \
            rate sell_ship: 2 ship -> 3 gold; rate launch: shop.ship -> ship; account shop: ship"
        }
        "exhaustion" => {
            "asset free, smith, trader, axe; account player: 25 gold + free; \
            rate join_smiths: free -> smith; rate join_traders: free -> trader; \
            rate buy_cheap: 10 gold -> axe keep smith; rate buy: 20 gold -> axe; \
            rate sell_dear: axe -> 15 gold keep trader"
        }
        "pruned" => {
            "asset ore, bar; account player: 30 gold; account shop: 7 ore; \
            rate buy: 10 gold + shop.ore -> ore; rate smelt: 3 ore -> bar; rate sell: bar -> 37 gold"
        }
        "stockpile" => "asset gem; rate beg: nothing -> gem when gold <= 0; rate sell: gem -> gold",
        "outline" => {
            "asset ore, curse; account player: ore; rate sell: ore -> 9 gold when curse == 0; \
            rate conjure: nothing -> ore + curse; rate worsen: curse -> 2 curse"
        }
        "joint" => {
            "asset open, won, lost, chip; account player: 5 gold + open; \
            rate bet: gold -> chip keep open; rate toss: open -> one of { 1: won, 1: lost }; \
            rate cash: chip -> 2 gold keep won; rate rake: chip -> nothing keep lost; \
            rate again: won -> open when chip == 0; rate retry: lost -> open when chip == 0"
        }
        "fair" => "asset ore; intended rate mine: nothing -> 3 ore; rate sell: ore -> 4 gold",
        "provisional" => return audited(TRADE, Review::Unreviewed),
        "found" => return searched(Some(2), Ending::Found),
        // One state at each turn: the player can only buy, sell and buy again.
        "exhausted" => return searched(None, Ending::Exhausted(4)),
        _ => return searched(Some(50), Ending::Stopped),
    };
    audited(rules, Review::Reviewed)
}

fn sample_path(kind: &str) -> String {
    format!("{}/tests/samples/{kind}.json", env!("CARGO_MANIFEST_DIR"))
}

fn verifies(text: &str) -> bool {
    Evidence::from_json(text).is_ok_and(|evidence| evidence.verify(&budget()).is_ok())
}

/// Whether a file verifies once it has the digest that a forger would give it.
fn verifies_resealed(mut file: Value) -> bool {
    file["digest"] = json!("");
    let Ok(unsealed) = Evidence::from_json(&file.to_string()) else { return false };
    file["digest"] = fingerprint(&unsealed).into();
    verifies(&file.to_string())
}

/// What could stand in the place of a value, and differs from it in one leaf or entry of its own.
fn variants(value: &Value) -> Vec<Value> {
    const WORDS: [&[&str]; 7] = [
        &["cycle", "surplus"],
        &["unbounded", "bounded", "fair", "unknown"],
        &["reviewed", "unreviewed"],
        &["definitive", "provisional"],
        &["gte", "lte", "eq"],
        &["found", "stopped"],
        &["buy", "sell"],
    ];
    let mut variants = match value {
        Value::Null => ["0", "cycle", "bounded"].map(Value::from).into(),
        Value::Bool(flag) => vec![json!(!flag)],
        Value::Number(count) => [1, -1].map(|by| json!(count.as_i64().unwrap() + by)).into(),
        Value::String(text) => match text.parse::<Integer>() {
            Ok(it) => [&it + 1u8, &it - 1u8, -it].map(|it| json!(it.to_string())).into(),
            Err(_) => {
                let kin = WORDS.iter().filter(|words| words.contains(&text.as_str()));
                let kin = kin.copied().flatten().map(|word| json!(word));
                kin.chain([json!(format!("{text}x"))]).collect()
            }
        },
        Value::Array(items) => {
            let without = |at| [&items[..at], &items[at + 1..]].concat().into();
            let twice = |at| [&items[..=at], &items[at..]].concat().into();
            let longer = [&items[..], &[json!("unreviewed")]].concat().into();
            (0..items.len()).flat_map(|at| [without(at), twice(at)]).chain([longer]).collect()
        }
        Value::Object(fields) => {
            let without =
                |key: &String| fields.clone().into_iter().filter(|it| it.0 != *key).collect();
            let longer = fields.clone().into_iter().chain([("note".into(), json!("1"))]).collect();
            fields.keys().map(without).chain([longer]).collect()
        }
    };
    variants.push(Value::Null);
    variants.retain(|variant| variant != value);
    variants
}

/// Every file that is one change away, with the place of the change and what was put there.
fn changes(file: &Value) -> Vec<(String, Value)> {
    let (mut waiting, mut changes) = (vec![(String::new(), file)], Vec::new());
    while let Some((path, value)) = waiting.pop() {
        let items = value.as_array().into_iter().flatten().enumerate();
        waiting.extend(items.map(|(at, item)| (format!("{path}/{at}"), item)));
        let fields = value.as_object().into_iter().flatten();
        waiting.extend(fields.map(|(key, field)| (format!("{path}/{key}"), field)));
        changes.extend(variants(value).into_iter().map(|variant| (path.clone(), variant)));
    }
    changes
}

fn assert_no_change_passes(tried: impl Fn(&str, &Value) -> bool, passes: impl Fn(Value) -> bool) {
    let mut passed = Vec::new();
    for (kind, ..) in KINDS {
        let file: Value = serde_json::from_str(&fresh(kind).to_json()).unwrap();
        assert!(passes(file.clone()), "{kind}");
        let mut changes = changes(&file);
        changes.retain(|(path, _)| tried(path, file.pointer(path).unwrap()));
        assert!(changes.len() > 100, "{kind}");
        for (path, variant) in changes {
            let mut changed = file.clone();
            *changed.pointer_mut(&path).unwrap() = variant.clone();
            if passes(changed) {
                passed.push(format!("{kind}: {path} = {variant}"));
            }
        }
    }
    assert!(passed.is_empty(), "{}", passed.join("\n"));
}

#[test]
fn any_one_change_is_rejected() {
    assert_no_change_passes(|_, _| true, |file| verifies(&file.to_string()));
}

#[test]
fn a_change_to_anything_but_a_witness_is_rejected_whatever_the_digest() {
    // Another witness or objective may well be as true, and so may the same claim with no proof
    // for the other rates. Only the digest covers the name of the engine.
    let free = |path: &str, old: &Value| {
        let last = path.rsplit('/').next().unwrap();
        let objective =
            path.starts_with("/claim/search") && ["depth", "minGain", "restore"].contains(&last);
        objective
            || ["/engine", "/digest"].contains(&path)
            || (path.contains("/proof/") && last != "states")
            || (last == "loops" && old != &json!([]))
    };
    assert_no_change_passes(|path, old| !path.is_empty() && !free(path, old), verifies_resealed);
}

#[test]
fn a_duplicate_key_a_cut_or_deep_nesting_is_not_read() {
    let text = fresh("cycle").to_json();
    let deep = "{\"repeat\": \"2\", \"steps\": [".repeat(100_000) + &"]}".repeat(100_000) + ",";
    for broken in [
        text.replacen("\"complete\":", "\"complete\": false, \"complete\":", 1),
        text.replacen("\"bound\":", "\"bound\": null, \"bound\":", 1),
        text.replacen("\"steps\": [", &format!("\"steps\": [{deep}"), 1),
        text[..text.len() / 2].to_owned(),
    ] {
        assert!(Evidence::from_json(&broken).is_err());
    }
}

/// A sample is never written again: every later release must open it as it is.
#[test]
fn stored_and_fresh_evidence_of_each_kind_verifies() {
    for (kind, place, mark) in KINDS {
        for text in [std::fs::read_to_string(sample_path(kind)).unwrap(), fresh(kind).to_json()] {
            let verified = Evidence::from_json(&text).unwrap().verify(&budget()).unwrap();
            let claim = serde_json::to_value(verified.claim).unwrap();
            assert!(claim.pointer(place).is_some_and(|it| it.to_string().contains(mark)), "{kind}");
            assert!(kind != "prices" || text.contains("\"weight\""));
        }
    }
}
