//! Whole real games, hard shapes and public exploit reports, against what is known of each.

use std::{path::Path, process::Command};

use serde_json::Value;

use crate::Desk;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
const OPENING: &str = "--start 1000000 --stock unlimited";

/// The report on some files of one folder. It must be complete, and its evidence must verify.
fn settled(folder: &str, files: &[&str], flags: &str) -> Value {
    let desk = Desk::new();
    for file in files {
        desk.write(file, std::fs::read(Path::new(folder).join(file)).unwrap());
    }
    let line = format!("audit {} {flags} --reviewed --max-seconds 600", files.join(" "));
    let (_, report) = desk.json(&format!("{line} --evidence proof.json"));
    assert!(report["stop"].is_null() && report["verdict"] != "unknown", "{folder}");
    assert_eq!(report["complete"], true, "{folder}");
    assert_eq!(desk.run("verify proof.json").code, 0, "{folder}");
    report
}

fn game(name: &str, files: &[&str], flags: &str) -> Value {
    settled(&format!("{SHARED}/games/tables/{name}"), files, flags)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn as_many_assets_grow_as_highs_finds() {
    let counts =
        [("cataclysm", 353), ("krastorio", 387), ("sea-block", 953), ("space-exploration", 0)];
    for (name, count) in counts {
        let report = game(name, &["recipes.csv"], "--start 1000000000000000000000");
        assert_eq!(list(&report["grows"]).len(), count, "{name}");
        assert!(
            list(&report["unsettled"]).is_empty() && list(&report["loops"]).len() <= 5,
            "{name}"
        );
        assert!(count == 0 || report["mend"]["proved"] == true, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn one_of_five_cheap_inkwells_is_no_fix_alone() {
    let report = game("tibia", &["prices.csv", "recipes.csv"], OPENING);
    let [found] = list(&report["loops"]) else { panic!("one loop is known") };
    let others = list(&found["fixes"]).iter().map(|fix| list(&fix["with"]).len());
    assert_eq!(others.collect::<Vec<_>>(), [0, 4]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_box_must_cost_no_less_than_its_contents_sell_for() {
    let report = game("ragnarok", &["prices-with-box.csv", "recipes.csv", "boxes.econ"], OPENING);
    let [gamble, noodle] = list(&report["loops"]) else { panic!("two loops are known") };
    assert_eq!([&noodle["fixes"][0]["from"], &noodle["fixes"][0]["to"]], ["2480", "2137"]);
    assert!(gamble["fixes"][0]["to"].as_str().unwrap().parse::<i64>().unwrap() <= -5399);
    assert_eq!(report["mend"]["proved"], true);
}

#[test]
#[ignore = "needs ../shared"]
fn every_hard_shape_is_decided_and_mended() {
    for shape in ["byproducts", "recycling", "barter", "deep", "tight"] {
        for planted in [0, 3] {
            let desk = Desk::new();
            let mut writer = Command::new("python3");
            writer.args([&format!("{SHARED}/tools/hard-economy"), shape]).arg(desk.path("made"));
            assert!(writer.args(["600", "5", &planted.to_string()]).status().unwrap().success());
            let (prices, stock) = match (shape.len() + planted) % 2 {
                0 => ("prices.csv", "--stock unlimited"),
                _ => ("prices-counted.csv", ""),
            };
            let flags = format!("--start money=1000000000000000 {stock}");
            let report =
                settled(desk.path("made").to_str().unwrap(), &[prices, "recipes.csv"], &flags);
            let loops = list(&report["loops"]).len();
            assert!(
                if planted == 0 { loops == 0 } else { (1..=planted).contains(&loops) },
                "{shape}"
            );
            assert!(planted == 0 || report["mend"]["proved"] == true, "{shape}");
            assert!(planted > 0 || report["bound"].is_null() || report["bound"] == "0", "{shape}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn one_reported_bug_is_few_loops() {
    for (name, most) in [("red-slots", 3), ("lootsheet-rounding", 9), ("eden-pick", 4)] {
        let report = settled(&format!("{SHARED}/reports"), &[&format!("{name}.econ")], "");
        assert!((1..=most).contains(&list(&report["loops"]).len()), "{name}");
        assert_eq!(report["mend"]["proved"], true, "{name}");
    }
}
