//! Economies with known answers, through the binary and with its default limits.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::Value;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");
pub(crate) const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");

/// The exit code and the report of an audit. Unless the input is refused, its evidence is verified.
pub(crate) fn audit(folder: &str, arguments: &[&str]) -> (i32, Value) {
    let scratch = tempfile::tempdir().unwrap();
    let evidence = scratch.path().join("evidence.json");
    let run = |command: &[&str], more: &[&str]| {
        let output = (Command::new(env!("CARGO_BIN_EXE_multiagent")).current_dir(folder))
            .args(command)
            .arg(&evidence)
            .args(more)
            .arg("--json")
            .output()
            .unwrap();
        (output.status.code().unwrap(), serde_json::from_slice::<Value>(&output.stdout).unwrap())
    };
    let (code, report) = run(&["audit", "--reviewed", "--evidence"], arguments);
    if code == 2 {
        return (code, report);
    }
    let (verified, proof) = run(&["verify"], &[]);
    assert_eq!(verified, 0, "{arguments:?}: {report} {proof}");
    if report["status"] == "definitive" && proof["claim"]["kind"] == "audit" {
        assert_eq!(proof["claim"]["verdict"], report["verdict"], "{arguments:?}");
        assert_eq!(proof["claim"]["bound"], report["bound"], "{arguments:?}");
    }
    (code, report)
}

#[test]
fn every_case_gets_its_verdict_and_its_exact_highest_gain() {
    let table = fs::read_to_string(Path::new(CASES).join("expected.tsv")).unwrap();
    let (mut wrong, mut listed) = (Vec::new(), BTreeSet::new());
    for row in rows(&table) {
        let [case, verdict, gain, ..] = row[..] else { panic!("{row:?}") };
        let file = format!("{case}.econ");
        let (code, report) = audit(CASES, &[&file]);
        let loops = report["loops"].as_array().unwrap();
        let right = match verdict {
            "unbounded" => {
                report["verdict"] == verdict && loops.iter().any(|it| !it["certificate"].is_null())
            }
            "bounded" => {
                report["verdict"] == verdict
                    && report["bound"] == gain
                    && report["best"]["gain"] == gain
            }
            "not-bounded" => report["verdict"] == "unknown" || report["verdict"] == "unbounded",
            _ => panic!("{row:?}"),
        };
        let due = if !loops.is_empty() {
            1
        } else if verdict == "bounded" {
            0
        } else {
            3
        };
        if !right || code != due {
            wrong.push(format!("{case}: expected {verdict} {gain}, got exit {code} and {report}"));
        }
        listed.insert(file);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    let files =
        fs::read_dir(CASES).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    assert_eq!(listed, files.filter(|name| name.ends_with(".econ")).collect());
}

#[test]
fn the_potion_shop_has_a_cycle_that_gains_five_gold() {
    let (code, report) = audit(CASES, &["potion-shop.json"]);
    let found = &report["loops"][0];
    assert_eq!((code, &found["gain"], &found["certificate"]), (1, &"5".into(), &"cycle".into()));
}

/// The items that some steps sell.
#[test]
#[ignore = "needs ../shared"]
fn the_minecraft_tables_sell_just_the_expected_items_at_a_profit() {
    let folder = format!("{SHARED}/tables/minecraft-1.21");
    let expected = fs::read(format!("{folder}/expected.json")).unwrap();
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    for (prices, items) in [("prices-100.csv", 23), ("prices-200.csv", 1), ("prices-210.csv", 0)] {
        let scratch = tempfile::tempdir().unwrap();
        for name in [prices, "recipes.csv"] {
            fs::copy(format!("{folder}/{name}"), scratch.path().join(name)).unwrap();
        }
        let mut accept = Command::new(env!("CARGO_BIN_EXE_multiagent"));
        accept.args(["accept", prices, "recipes.csv"]).current_dir(&scratch);
        assert!(accept.output().unwrap().status.success());
        let arguments =
            [prices, "recipes.csv", "accepted.csv", "--start", "1000000", "--stock", "unlimited"];
        let (code, report) = audit(scratch.path().to_str().unwrap(), &arguments);
        let loops = report["loops"].as_array().unwrap().iter();
        let found: BTreeSet<_> = loops.flat_map(crate::games::sold_for_its_cause).collect();
        let due = expected[prices]["sold_at_a_profit"].as_array().unwrap();
        assert_eq!(found, due.iter().filter_map(Value::as_str).collect(), "{prices}");
        assert_eq!((found.len(), code), (items, i32::from(items > 0)), "{prices}");
        assert_eq!(report["verdict"], expected[prices]["verdict"], "{prices}");
        assert_eq!(report["complete"], true, "{prices}");
    }
}

/// The rows of a table with a header, split at tabs.
pub(crate) fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().skip(1).map(|row| row.split('\t').collect())
}

#[test]
#[ignore = "needs ../shared"]
fn every_kind_of_loop_and_every_doubt_gives_its_exit_code() {
    let table = fs::read_to_string(format!("{SHARED}/verdicts/expected.tsv")).unwrap();
    let mut wrong = Vec::new();
    for row in rows(&table) {
        let [case, arguments, due, ..] = row[..] else { panic!("{row:?}") };
        let arguments: Vec<_> = arguments.split(' ').collect();
        let (code, report) = audit(&format!("{SHARED}/verdicts/{case}"), &arguments);
        if !(due == code.to_string() || due == "not 0" && code != 0) {
            wrong.push(format!("{case}: expected exit {due}, got {code} and {report}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const TABLES: [&str; 6] = ["prices.csv", "recipes.csv", "--start", "1000", "--stock", "unlimited"];

/// The rate that pays in each loop.
fn payers(report: &Value) -> Vec<&str> {
    report["loops"].as_array().unwrap().iter().map(|it| it["payer"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn three_real_games_have_one_loop_each() {
    for (game, item) in
        [("minecraft-server", "lime_dye"), ("tibia", "inkwell"), ("ragnarok", "Agi_Dish02")]
    {
        let (code, report) = audit(&format!("{SHARED}/games/tables/{game}"), &TABLES);
        let payers = payers(&report);
        assert!(code == 1 && payers.len() == 1 && payers[0].contains(item), "{game}: {payers:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_template_that_is_only_found_is_copied_at_a_profit() {
    const TEMPLATE: &str = "sentry_armor_trim_smithing_template";
    let (from, to) =
        (format!("{SHARED}/games/tables/minecraft-server"), tempfile::tempdir().unwrap());
    let prices = fs::read_to_string(format!("{from}/prices.csv")).unwrap();
    let row = prices.lines().find(|row| row.starts_with(TEMPLATE)).unwrap();
    let prices = prices.replace(row, &format!("{TEMPLATE},Decoration,,2000"));
    fs::write(to.path().join("prices.csv"), prices).unwrap();
    fs::copy(format!("{from}/recipes.csv"), to.path().join("recipes.csv")).unwrap();
    let (_, report) = audit(to.path().to_str().unwrap(), &TABLES);
    assert!(payers(&report)[0].contains(TEMPLATE), "{report}");
    assert_eq!(report["loops"][0]["needs"][0]["asset"], TEMPLATE);
}

#[test]
#[ignore = "needs ../shared"]
fn every_typed_table_has_the_loop_of_the_clean_one() {
    let table = fs::read_to_string(format!("{SHARED}/typed/expected.tsv")).unwrap();
    for row in rows(&table) {
        let arguments: Vec<_> = row[1].split(' ').collect();
        let (code, report) = audit(&format!("{SHARED}/typed/{}", row[0]), &arguments);
        assert_eq!((code, report["status"].as_str()), (1, Some("definitive")), "{row:?}");
        let [found] = &report["loops"].as_array().unwrap()[..] else { panic!("{row:?}") };
        let steps = found["steps"].as_array().unwrap();
        assert!(steps.iter().any(|step| step["rate"] == "sell(cake)"), "{row:?}");
        assert!(found["gain"] == "3" || row[0] == "price-for-a-stack", "{row:?}");
    }
}
