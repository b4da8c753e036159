//! `tune`, with the files that it writes held against the other commands.

use std::path::Path;

use serde_json::Value;

use crate::{Desk, EXAMPLES, copy};

const PRICES: &str = "item;buy;sell\r\nore;16,00;10,00\r\nbar;;24,00\r\n";
const RECIPES: &str = "recipe,inputs,outputs,intended\nday,,25 ore,yes\nsmelt,2 ore,bar,\n";
const TUNE: &str = "tune game --stock unlimited --start 100 --per day";

fn tables() -> Desk {
    let desk = Desk::new();
    desk.write("game/shop/prices.csv", PRICES);
    desk.write("game/recipes.csv", RECIPES);
    desk
}

fn willowmere() -> Desk {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("willowmere/mended"), &desk, "game");
    desk
}

#[test]
fn tables_are_written_back_in_their_own_style_and_place() {
    let desk = tables();
    let (code, report) = desk.json(&format!("{TUNE} --income 325 --vary sell(*) --write out"));
    assert_eq!(
        (code, &report["met"], report["income"]["before"].as_f64()),
        (0, &true.into(), Some(300.0))
    );
    assert_eq!(desk.read("out/shop/prices.csv"), PRICES.replace("24,00", "26,00"));
    assert_eq!(
        [desk.read("out/recipes.csv"), desk.read("game/shop/prices.csv")],
        [RECIPES, PRICES]
    );
    assert_eq!(report["changes"][0]["cell"], "C3");

    let again = desk.run(&format!("{TUNE} --income 275 --vary sell(*) --write game"));
    assert!(again.code == 2 && again.stderr.contains("--write never replaces"), "{again:?}");
}

#[test]
fn a_cell_is_a_dial() {
    for (cell, file, text) in
        [("prices.csv:C3", "shop/prices.csv", "28,80"), ("recipes.csv:C2", "recipes.csv", "30 ore")]
    {
        let desk = tables();
        let ran = desk.run(&format!("{TUNE} --income 360 --vary {cell} --write out"));
        assert!(ran.code == 0 && desk.read(&format!("out/{file}")).contains(text), "{ran:?}");
    }
}

#[test]
fn a_time_in_a_table_and_a_cell_that_a_statement_reads_are_dials() {
    let desk = Desk::new();
    desk.write("p.csv", "item,sell\nore,10\n");
    desk.write("r.csv", "recipe,inputs,outputs,minutes,intended\nmine,,ore,6,yes\n");
    let (code, report) =
        desk.json("tune p.csv r.csv --stock unlimited --per hour --income 150 --vary r.csv:D2");
    assert_eq!((code, &report["changes"][0]["to"]), (0, &"4".into()));

    desk.write("pay.csv", "job,\"note, or not\",wage\ncook,\"a, b\",5\n");
    desk.write("jobs.econ", "table pay(job, wage) from \"pay.csv\"\ncurrency gold\nintended rate day: nothing -> pay(\"cook\") gold");
    let ran = desk.run("tune jobs.econ --income 8 --vary pay.csv:C2 --write out");
    assert!(ran.code == 0 && desk.read("out/pay.csv").ends_with("\"a, b\",8\n"), "{ran:?}");
}

#[test]
fn a_target_out_of_reach_says_how_near_it_comes_and_why() {
    let desk = tables();
    let ran = desk.run(&format!("{TUNE} --income 1000 --vary sell(bar) --write out"));
    assert_eq!(ran.code, 1);
    assert!(
        ran.stdout.contains("is 400 money a day") && ran.stdout.contains("opens a loop"),
        "{ran:?}"
    );
    assert!(desk.read("out/shop/prices.csv").contains("bar;;32,00"));
}

#[test]
fn nothing_is_written_without_a_proof_or_a_target() {
    let desk = tables();
    for (flags, code) in [
        ("--income 325 --max-seconds 0", 3),
        ("", 2),
        ("--income -5", 2),
        ("--until bar>=1 --time 30", 2),
    ] {
        let ran = desk.run(&format!("{TUNE} --vary sell(*) --write out {flags}"));
        assert!(ran.code == code && !desk.path("out").exists(), "{flags}: {ran:?}");
    }
}

#[test]
fn willowmere_earns_more_with_no_loop() {
    let desk = willowmere();
    assert_eq!(desk.run("tune game --per day --income 1500 --vary sell(*) --write out").code, 0);
    let (code, report) = desk.json("balance out --per day");
    assert_eq!((code, &report["loops"]), (0, &Value::Array(Vec::new())));
    assert!((report["income"].as_f64().unwrap() - 1500.0).abs() <= 15.0);
}

#[test]
fn willowmeres_house_takes_thirty_days_and_no_loop_opens() {
    for dial in ["buy(house)", "sell(*)"] {
        let desk = willowmere();
        let tune = format!("tune game --until house>=1 --time 30days --runs 8 --vary {dial}");
        let ran = desk.run(&format!("{tune} --write out --max-seconds 900"));
        assert_eq!(ran.code, 0, "{ran:?}");
        let (_, played) =
            desk.json("simulate out --policy best --until house>=1 --runs 20 --seed 7");
        let days = played["balances"]["time"]["mean"].as_f64().unwrap() / 86_400.0;
        assert!((days - 30.0).abs() <= 1.0, "{dial}: {days}");
        assert_eq!(desk.run("audit out").code, 0);
    }
}
