use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use multiagent_evidence::{
    Digits, Document,
    document::{Assumption, Cost, Estimate, Guard, Weight},
};
use multiagent_formats::{Options, write};
use multiagent_kernel::Comparison;
use multiagent_model::Model;
use multiagent_testkit::{Reference, Shape, State, random_document};
use serde_json::Value;

use crate::readers::{POTION_SHOP, document, open_assumptions, read_texts, refusals, start};

const NAMES: [&str; 18] = [
    "sum", "then", "in", "up", "_", "x(1)", "nothing", "keep", "one", "floor", "rate", "a b",
    "a.b", "3rd", "é\"\\#", "<&>", " x ", "turns",
];

fn model(document: Document) -> Model {
    Model::new(document.clone()).unwrap_or_else(|fault| panic!("{fault}: {document:?}"))
}

fn read(name: &str, text: &str) -> Document {
    document(&[(name, text)], &Options::default())
}

fn rename(json: &mut Value, names: &BTreeMap<&String, &str>) {
    match json {
        Value::String(old) => names.get(old).into_iter().for_each(|&new| *old = new.to_owned()),
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, names)),
        Value::Object(fields) => fields.values_mut().for_each(|field| rename(field, names)),
        _ => {}
    }
}

/// A random model with awkward names, decimal places and assumptions.
fn awkward(seed: u64) -> Document {
    let shape = [Shape::small(), Shape::shop(), Shape::wild()][seed as usize % 3];
    let (plain, mut rng, mut names) = (random_document(seed, &shape), Rng::with_seed(seed), NAMES);
    rng.shuffle(&mut names);
    let declared = plain.assets.iter().take(4).map(|it| &it.name);
    let declared = declared.chain(plain.accounts.iter().map(|it| &it.name));
    let declared = declared.chain(plain.rates.iter().map(|it| &it.name));
    let mut json = serde_json::to_value(&plain).unwrap();
    rename(&mut json, &declared.zip(names).collect());
    let mut document: Document = serde_json::from_value(json).unwrap();
    document.assets.iter_mut().for_each(|asset| asset.decimals = rng.u32(0..3));
    document.assumptions = (names[..2].iter())
        .map(|it| Assumption { id: format!("({it})"), text: it.repeat(40), resolved: rng.bool() })
        .collect();
    document
}

#[test]
fn econ_reads_back_with_the_same_version() {
    let mut seen = [0; 5];
    for seed in 0..600 {
        let (mut document, mut rng) = (awkward(seed), Rng::with_seed(seed));
        let assets = document.assets.clone();
        let mut asset = || assets[rng.usize(..assets.len())].name.clone();
        for count in 0..seed % 3 {
            let of = document.accounts.last().map(|it| it.name.clone());
            let term = Weight { of: None, asset: asset(), weight: Digits((count + 1).into()) };
            document.minimize.push(Cost { weights: vec![Weight { of, ..term.clone() }, term] });
            let (op, value) = (Comparison::AtMost, Digits(seed.into()));
            document.goal.push(Guard { of: None, asset: asset(), op, value });
            let guards = document.goal.iter().take(count as usize).cloned().collect();
            document.estimates.push(Estimate { guards, value: Digits(seed.into()) });
        }
        let built = model(document).into();
        let text = write::econ(&built).unwrap_or_else(|error| panic!("{seed}: {error}"));
        let model = built.model;
        let back = read_texts(&[("a.econ", &text)], &Options::default()).unwrap();
        assert_eq!(back.model.version(), model.version(), "{text}");
        let original = model.document();
        let has = [
            !original.invariants.is_empty(),
            !original.goal.is_empty(),
            original.rates.iter().any(|rate| !rate.roles.is_empty()),
            original.rates.iter().any(|rate| !rate.mints.is_empty()),
            original.accounts.iter().any(|account| !account.caps.is_empty()),
        ];
        seen.iter_mut().zip(has).for_each(|(count, has)| *count += usize::from(has));
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

/// For each of the first turns, how many states there are and how many firings each allows.
fn outline(document: &Document) -> Vec<Vec<usize>> {
    let reference = Reference::new(document);
    let mut layer = BTreeSet::from([reference.opening()]);
    let mut outline = Vec::new();
    while outline.len() < 6 && layer.len() < 60 {
        let mut degrees: Vec<_> = layer.iter().map(|it| reference.enabled(it).len()).collect();
        degrees.sort_unstable();
        outline.push(degrees);
        let next = layer.iter().flat_map(|state: &State| reference.successors(state));
        layer = next.map(|(_, state)| state).collect();
    }
    outline
}

#[test]
fn pnml_reads_back_with_the_same_states_and_assumptions() {
    let (mut written, mut with_room) = (0, 0);
    for seed in 0..300 {
        let model = model(awkward(seed));
        let text = match write::pnml(&model) {
            Ok(text) => text,
            Err(error) => {
                assert!(
                    error.message().contains("no ceiling") || !model.goal().is_empty(),
                    "{error}"
                );
                continue;
            }
        };
        let (original, back) = (model.document(), read("a.pnml", &text));
        assert_eq!(outline(&back), outline(original), "{seed}: {text}");
        assert_eq!(
            back.assets[..original.assets.len()]
                .iter()
                .map(|it| (&it.name, it.decimals))
                .collect::<Vec<_>>(),
            original.assets.iter().map(|it| (&it.name, it.decimals)).collect::<Vec<_>>()
        );
        assert_eq!(
            (&back.currency, &back.assumptions),
            (&original.currency, &original.assumptions)
        );
        (written, with_room) = (written + 1, with_room + usize::from(text.contains("_room")));
    }
    assert!(written > 150 && with_room > 50, "{written} {with_room}");
}

#[test]
fn tables_and_rulebooks_keep_their_open_assumptions() {
    let unsupplied = POTION_SHOP.replace(
        "\"assumptions\": []",
        "\"assumptions\": [{\"id\": \"a\", \"text\": \"two\\nlines\", \"resolved\": false}]",
    );
    for original in
        [document(&[("p.csv", "item,buy,sell\negg,3,2")], &start("5")), read("a.json", &unsupplied)]
    {
        assert!(!open_assumptions(&original).is_empty());
        let built = model(original.clone()).into();
        for (name, text) in [("a.econ", write::econ(&built)), ("a.pnml", write::pnml(&built.model))]
        {
            assert_eq!(open_assumptions(&read(name, &text.unwrap())), open_assumptions(&original));
        }
    }
}

#[test]
fn the_written_forms_stay_readable() {
    let stored = read("a.pnml", include_str!("../../samples/notes-1.pnml"));
    assert_eq!(
        write::econ(&model(stored).into()).unwrap(),
        "assume pay: \"wages never end\"\n\ncurrency \"gold coin\" decimals 2\n\n\
         account player: 1.50 \"gold coin\"\n\nintended rate wages: nothing -> 5.00 \"gold coin\"\n"
    );
    insta::assert_snapshot!(write::econ(&model(read("a.json", POTION_SHOP)).into()).unwrap());
}

#[test]
fn an_assumption_is_open_until_it_is_marked_resolved() {
    let model = read("a.econ", "assume a: \"one\"\nassume b: \"two\"\n  resolved\nasset resolved");
    assert_eq!((open_assumptions(&model), &*model.assumptions[1].text), (vec!["a"], "two"));
    let cases = [
        ("syntax", "assume a: «stock» is endless"),
        ("syntax", "assume a: \"x\" «done»"),
        ("duplicate", "assume a: \"x\"\nassume «a»: \"x\" resolved"),
    ];
    refusals(&[], "a.econ", &cases);
}
