//! Factorio's recipes, with their fractions and probabilities.

use dashu_ratio::RBig;
use multiagent_evidence::document::{Good, Rate};
use multiagent_kernel::Quantity;
use serde_json::Value;

use crate::games::{attempt, options};

/// A file with one recipe, which makes these of one ore.
fn data(results: &str) -> String {
    let ingredients = r#"[{"name": "ore", "amount": 1}]"#;
    format!(
        r#"{{"items": [], "recipes": [{{"key": "sort", "ingredients": {ingredients}, "results": {results}}}]}}"#
    )
}

fn read(text: &str) -> Result<crate::games::Read, multiagent_model::Error> {
    attempt(
        &[("data.json", text)],
        &multiagent_formats::Options { unlimited_stock: false, ..options(None) },
    )
}

/// What always comes, and then each outcome.
fn shown(rate: &Rate) -> String {
    let sum = |goods: &[Good]| {
        goods.iter().map(|it| format!(" {} {}", it.amount.0, it.asset)).collect::<String>()
    };
    let outcomes =
        rate.outcomes.iter().map(|it| format!(" | {}:{}", it.weight.0, sum(&it.produce)));
    sum(&rate.produce) + &outcomes.collect::<String>()
}

#[test]
fn products_are_drawn_independently_and_exactly() {
    for (results, expected) in [
        (r#"[{"name": "a", "amount": 2.0, "probability": 1}]"#, " 2 a"),
        (r#"{ }"#, ""),
        (
            r#"[{"name": "c", "amount": 2}, {"name": "a", "amount": 1, "probability": 0.05}]"#,
            " 2 c | 1: 1 a | 19:",
        ),
        (r#"[{"name": "a", "amount": 1.25}]"#, " 1 a | 3: | 1: 1 a"),
        (r#"[{"name": "a", "amount": 1, "extra_count_fraction": 2.5e-1}]"#, " 1 a | 3: | 1: 1 a"),
        (r#"[{"name": "a", "amount": 1.25, "extra_count_fraction": 0.25}]"#, " 1 a | 3: | 1: 1 a"),
        (
            r#"[{"name": "a", "amount_min": 1, "amount_max": 2, "probability": 0.5}]"#,
            " | 2: | 1: 1 a | 1: 2 a",
        ),
        (
            r#"[{"name": "a", "amount": 0.5}, {"name": "a", "amount": 0.5}]"#,
            " | 1: | 2: 1 a | 1: 2 a",
        ),
        (
            r#"[{"name": "a", "amount": 3, "probability": 0.2}, {"name": "b", "amount": 0.5}]"#,
            " | 4: | 1: 3 a | 1: 3 a 1 b | 4: 1 b",
        ),
    ] {
        assert_eq!(
            shown(&read(&data(results)).unwrap().document().rates[0]),
            expected,
            "{results}"
        );
    }
}

#[test]
fn plants_and_spoilage_are_rates_and_the_rest_is_assumed() {
    let more = r#"{"plants": [{"key": "bush", "seed": "pip", "results": [{"name": "fig", "amount": 50, "luck": 2}]}],
        "spoilage": [{"from_item": "fig", "to_item": "mush", "time": 9}], "#;
    let read = read(&data("[]").replacen('{', more, 1)).unwrap();
    assert_eq!(
        read.rates(""),
        ["grow(bush): 1 pip -> 50 fig", "sort: 1 ore -> ", "spoil(fig): 1 fig -> 1 mush"]
    );
    assert_eq!((read.open(), read.named("fields")), (vec!["fields", "machines"], vec!["luck"]));
}

#[test]
fn what_would_be_misread_is_refused_at_its_place() {
    let coins: Vec<_> =
        (0..40).map(|at| format!(r#"{{"name": "c{at}", "amount": 0.5}}"#)).collect();
    for (results, at, cause) in [
        (
            r#"[{"name": "a", "amount": 1, "probability": 1.5}]"#.to_owned(),
            "1.5",
            "a chance from 0 to 1",
        ),
        (r#"[{"name": "a", "amount": -1}]"#.into(), "-1", "a number of 0 or more"),
        (r#"[{"name": "a", "amount": "2"}]"#.into(), "2", "a number of 0 or more"),
        (r#"[{"name": "a"}]"#.into(), r#"{"name": "a""#, "missing field `amount`"),
        (
            r#"[{"name": "a", "amount_min": 0, "amount_max": 1e15}]"#.into(),
            r#"{"name": "a""#,
            "so many ways",
        ),
        (format!("[{}]", coins.join(", ")), r#"{"name": "c1"#, "so many ways"),
    ] {
        let text = data(&results);
        let error = read(&text).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert!(text[error.span().unwrap().bytes()].starts_with(at), "{error}");
    }
    let halved = data("[]").replace(r#""amount": 1"#, r#""amount": 0.5"#);
    assert!(read(&halved).unwrap_err().message().contains("a whole number"));
}

#[test]
#[ignore = "needs ../shared"]
fn every_recipe_of_space_age_has_the_average_that_the_file_states() {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/game-data/factorio-space-age.json");
    let text = std::fs::read_to_string(path).unwrap();
    let (model, file) =
        (read(&text).unwrap().built.model, serde_json::from_str::<Value>(&text).unwrap());
    let recipes = file["recipes"].as_array().unwrap();
    assert_eq!(recipes.len(), 621);
    for recipe in recipes {
        let rate = model.rate(model.names().rate(recipe["key"].as_str().unwrap()).unwrap());
        let total: Quantity = rate.outcomes.iter().map(|it| &it.weight.0).sum();
        for product in recipe["results"].as_array().unwrap() {
            let count = |goods: &[Good]| {
                goods
                    .iter()
                    .filter(|it| product["name"] == it.asset)
                    .map(|it| &it.amount.0)
                    .sum::<Quantity>()
            };
            let drawn = rate.outcomes.iter().map(|it| {
                RBig::from_parts((count(&it.produce) * &it.weight.0).into(), total.clone())
            });
            let average = drawn.fold(RBig::from(count(&rate.produce)), |sum, part| sum + part);
            let stated = product["amount"].as_f64().unwrap()
                * product["probability"].as_f64().unwrap_or(1.0);
            assert!((average.to_f64().value() - stated).abs() < 1e-12, "{}", rate.name);
        }
    }
}
