//! Formulas and time in a document: their JSON, and what is refused.

use fastrand::Rng;
use multiagent_evidence::{CheckedModel, Document};
use multiagent_model::Model;
use multiagent_testkit::{Shape, random_document};
use serde_json::{Value, json};

fn documents(count: u64) -> impl Iterator<Item = Document> {
    (0..count)
        .flat_map(|seed| [Shape::varying(), Shape::timed()].map(|it| random_document(seed, &it)))
}

/// A model whose one rate has these fields.
fn check(mut rate: Value) -> Result<Model, String> {
    rate["name"] = json!("work");
    let document = json!({
        "format": 1, "player": "player", "accounts": [{ "name": "player" }],
        "assets": [{ "name": "gold" }], "rates": [rate],
    });
    let document = serde_json::from_value(document).map_err(|error| error.to_string())?;
    Model::new(document).map_err(|fault| fault.to_string())
}

fn paying(formula: Value) -> Value {
    json!({ "formulas": [{ "part": { "produce": { "asset": "gold" } }, "formula": formula }] })
}

#[test]
fn a_document_reads_back_from_its_json_with_the_same_version() {
    for document in documents(300) {
        let text = serde_json::to_string(&document).unwrap();
        assert_eq!(serde_json::from_str::<Document>(&text).unwrap(), document, "{text}");
        let model = Model::new(document).unwrap();
        assert_eq!(Model::new(model.document().clone()).unwrap().version(), model.version());
    }
}

#[test]
fn a_formula_is_a_list_of_an_operator_and_its_operands() {
    let held = json!({ "balance": { "asset": "gold" } });
    let looked_up = json!(["lookup", [["0", "15/2"], ["1", "9"]], held]);
    let model = check(paying(json!(["floor", ["subtract", looked_up, "-1/4"]]))).unwrap();
    let mut economy = model.open();
    economy.apply(&economy.fork().applicable_exchanges().next().unwrap()).unwrap();
    assert_eq!(economy.snapshot().0[0].1, 7u8.into());
}

#[test]
fn a_malformed_formula_or_time_is_an_error() {
    let gold = json!({ "asset": "gold" });
    let formulas = [
        json!(5),
        json!("2/4"),
        json!("1/0"),
        json!("1.5"),
        json!([]),
        json!(["add"]),
        json!(["sine", "1"]),
        json!(["subtract", "1"]),
        json!(["if", "1", "2"]),
        json!(["lookup", [["1", "2"]]]),
        json!(["lookup", [["1", "2"], ["1", "3"]], "1"]),
        json!(["lookup", [["1", "1", "2"]], "1"]),
        json!({ "chosen": "n" }),
        json!({ "room": gold }),
        json!({ "balance": { "asset": "time" } }),
        json!({ "balance": { "of": "nobody", "asset": "gold" } }),
        json!("9".repeat(1_001)),
        (0..60).fold(json!("1"), |inner, _| json!(["abs", inner])),
    ];
    let number = |name| json!({ "name": name, "least": "0", "most": "1" });
    let set = json!({ "part": { "set": gold }, "formula": "1" });
    let rates = [
        json!({ "formulas": [{ "part": "weight", "formula": "1" }] }),
        json!({ "outcomes": [{ "weight": "1", "formulas": [set] }] }),
        json!({ "formulas": [set, set] }),
        json!({ "formulas": [set], "produce": [{ "asset": "gold", "amount": "1" }] }),
        json!({ "choose": [number("n"), number("n")] }),
        json!({ "choose": [{ "name": "n", "least": "0", "most": { "chosen": "n" } }] }),
        json!({ "timing": { "every": "0" } }),
        json!({ "timing": { "every": "1" }, "choose": [number("n")] }),
        json!({ "timing": { "every": "1" }, "formulas": [{ "part": "takes", "formula": "1" }] }),
        json!({ "timing": "wait", "formulas": [set] }),
    ];
    assert!(check(json!({ "formulas": [set], "choose": [number("n")] })).is_ok());
    for rate in formulas.into_iter().map(paying).chain(rates) {
        assert!(check(rate.clone()).is_err(), "{rate}");
    }
}

/// The JSON pointer of everything in a value.
fn pointers(value: &Value, at: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            (0..).zip(items).for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all))
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| pointers(it, format!("{at}/{key}"), all))
        }
        _ => {}
    }
    all.push(at);
}

/// The verifier's own lowering has to stand without the checks of `Model::new`.
#[test]
fn a_document_with_a_part_out_of_place_is_refused_or_can_be_played() {
    let (rng, mut refused, mut played) = (&mut Rng::with_seed(1), 0, 0);
    for document in documents(100) {
        let (whole, mut all) = (serde_json::to_value(document).unwrap(), Vec::new());
        pointers(&whole["rates"], "/rates".to_owned(), &mut all);
        for _ in 0..40 {
            let (mut altered, to) = (whole.clone(), rng.choice(&all).unwrap());
            let is_alike =
                |it: &&String| rng.u8(..20) == 0 || it.rsplit('/').next() == to.rsplit('/').next();
            let alike: Vec<_> = all.iter().filter(is_alike).collect();
            *altered.pointer_mut(to).unwrap() =
                whole.pointer(rng.choice(alike).unwrap()).unwrap().clone();
            let Ok(document) = serde_json::from_value::<Document>(altered) else { continue };
            refused += usize::from(Model::new(document.clone()).is_err());
            let Ok(model) = CheckedModel::new(document) else { continue };
            let mut economy = model.open();
            for _ in 0..3 {
                let next = rng.choice(economy.applicable_exchanges().take(9).collect::<Vec<_>>());
                played += usize::from(next.is_some_and(|it| economy.apply(&it).is_ok()));
            }
        }
    }
    assert!(refused > 100 && played > 100, "{refused} refused, {played} played");
}
