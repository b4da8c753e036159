//! Game files, through the binary.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::{Value, json};

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
const MINECRAFT: &str = "minecraft-1.21.1-recipes.json minecraft-1.21.1-items.json";
const OPENING: &str = "--start 1000000 --stock unlimited";

/// The exit code, and what was printed with each run of spaces as one.
fn run(folder: &Path, line: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_multiagent"));
    command.args(line.split_whitespace()).current_dir(folder).env_remove("CLICOLOR_FORCE");
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn report(folder: &Path, line: &str) -> (i32, Value) {
    let (code, text) = run(folder, &format!("{line} --json"));
    (code, serde_json::from_str(&text).unwrap())
}

/// Bread is worth 7 and its wheat 6, so a markup of 7/6 is the least that is safe.
fn bakery() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("worth.yml", "worth:\n  wheat: 2\n  bread: 7\n  relic: 1\n"),
        ("items.json", r#"[{"id": 1, "name": "wheat"}, {"id": 2, "name": "bread"}]"#),
        ("recipes.json", r#"{"2": [{"inShape": [[1, 1, 1]], "result": {"id": 2, "count": 1}}]}"#),
        ("accepted.csv", "assumption,name\nunmatched,relic\nsmelting,\nmarkup,\nmultipliers,\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn an_all_clear_needs_a_markup_and_every_assumption_settled() {
    let folder = bakery();
    let audit = |more| {
        let line = format!("audit worth.yml items.json recipes.json {OPENING} --reviewed {more}");
        run(folder.path(), &line)
    };
    assert_eq!(audit("accepted.csv --markup 1.17").0, 0);
    assert_eq!(audit("--markup 1.17").0, 3);
    let (code, text) = audit("accepted.csv --markup 1.16");
    assert!(code == 1 && text.contains("worth.yml:3") && !text.contains("let buy("), "{text}");
    let (code, text) = audit("accepted.csv");
    assert!(code == 3 && text.contains("nothing can be bought"), "{text}");
}

#[test]
fn a_rank_that_sells_at_more_than_the_markup_has_a_loop() {
    let folder = bakery();
    fs::write(folder.path().join("config.yml"), "sell-multipliers:\n  triple: 3.0\n").unwrap();
    let line = format!("audit worth.yml config.yml items.json recipes.json accepted.csv {OPENING}");
    let (code, text) = run(folder.path(), &format!("{line} --reviewed --markup 3.4"));
    assert!(code == 1 && text.contains("sell(bread, rank triple)"), "{text}");
    assert_eq!(run(folder.path(), &format!("{line} --reviewed --markup 3.5")).0, 0);
}

#[test]
fn check_and_audit_give_the_coverage() {
    let folder = bakery();
    let due = json!({
        "prices": 3, "matched": 2, "buyable": 3, "disabled": 0, "recipes": 1, "unmatched": ["relic"]
    });
    for command in ["check", "audit"] {
        let line = format!("{command} worth.yml items.json recipes.json --markup 2");
        let coverage = &report(folder.path(), &line).1["coverage"];
        due.as_object().unwrap().iter().for_each(|(field, due)| assert_eq!(&coverage[field], due));
        let text = run(folder.path(), &line).1;
        assert!(text.contains("Coverage 2 of 3 prices matched an item; 1 recipe"), "{text}");
    }
}

/// The items that some steps sell.
fn sold(steps: &Value) -> Vec<&str> {
    let steps = steps.as_array().into_iter().flatten();
    let item = |step: &'_ Value| step["rate"].as_str().is_some_and(|it| it.starts_with("sell("));
    let items = steps.clone().filter(|it| item(it)).filter_map(|it| it["args"]["item"].as_str());
    items.chain(steps.flat_map(|step| sold(&step["steps"]))).collect()
}

/// The items that a loop sells, and those that the other payers of its cause do.
pub(crate) fn sold_for_its_cause(found: &Value) -> Vec<&str> {
    let others = found["alsoPays"].as_array().unwrap().iter();
    let others = others.filter_map(|rate| rate.as_str()?.strip_prefix("sell(")?.strip_suffix(')'));
    sold(&found["steps"]).into_iter().chain(others).collect()
}

fn shared(path: &str) -> String {
    fs::read_to_string(Path::new(SHARED).join(path)).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn essentials_worth_has_the_loops_of_the_tables_that_were_derived_from_it() {
    let expected: Value =
        serde_json::from_str(&shared("tables/minecraft-1.21/expected.json")).unwrap();
    for (markup, table, loops) in [("1", "100", 8), ("2", "200", 1), ("2.1", "210", 0)] {
        let line = format!("audit essentialsx-worth.yml {MINECRAFT} --markup {markup} {OPENING}");
        let (_, report) = report(&Path::new(SHARED).join("game-data"), &line);
        let (found, due) =
            (report["loops"].as_array().unwrap(), &expected[format!("prices-{table}.csv")]);
        let items: BTreeSet<_> = found.iter().flat_map(sold_for_its_cause).collect();
        let profitable = due["sold_at_a_profit"].as_array().unwrap().iter();
        assert_eq!(items, profitable.filter_map(Value::as_str).collect());
        assert_eq!((found.len(), &report["verdict"]), (loops, &due["verdict"]));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_key_of_essentials_worth_that_the_derived_table_lacks_is_named() {
    let (worth, table) =
        (shared("game-data/essentialsx-worth.yml"), shared("tables/minecraft-1.21/prices-100.csv"));
    let items =
        table.lines().skip(1).filter_map(|row| Some(row.split_once(',')?.0.replace('_', "")));
    let items: BTreeSet<_> = items.collect();
    let keys = worth.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once(':')?.0));
    let keys = keys.filter(|key| !key.starts_with([' ', '#']));
    let lacking: Vec<_> = keys.filter(|&key| !items.contains(key)).collect();
    assert_eq!((items.len(), lacking.len()), (104, 62));

    let line = format!("audit essentialsx-worth.yml {MINECRAFT} --markup 1 {OPENING} --all");
    let folder = Path::new(SHARED).join("game-data");
    let ((code, text), (_, report)) = (run(&folder, &line), report(&folder, &line));
    assert!(code == 1 && text.contains("104 of 166 prices matched an item"), "{text}");
    for shown in [text, report["openAssumptions"].to_string()] {
        let is_named =
            |key| shown.contains(&format!("`{key}`")) || shown.contains(&format!("`{key}:"));
        assert!(lacking.iter().all(is_named), "{shown}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_priced_entry_of_guishop_is_read() {
    let entries = shared("game-data/guishop-shops.yml").matches("  buy-price:").count();
    let line = format!("check guishop-shops.yml {MINECRAFT}");
    let coverage = &report(&Path::new(SHARED).join("game-data"), &line).1["coverage"];
    assert_eq!((&coverage["prices"], &coverage["recipes"]), (&entries.into(), &1470.into()));
    let unmatched = json!(["GRASS", "ZOMBIE_PIGMAN_SPAWN_EGG", "command[Raiding/Page0/19]"]);
    assert_eq!(coverage["unmatched"], unmatched);
}

#[test]
fn the_review_command_that_a_report_prints_reviews_the_same_model() {
    let folder = bakery();
    let line = format!("audit worth.yml items.json recipes.json accepted.csv {OPENING} --markup 2");
    let (code, text) = run(folder.path(), &line);
    let (_, rest) = text.split_once("with: multiagent ").unwrap();
    let (review, _) = rest.split_once(" Provisional").unwrap();
    assert_eq!((code, run(folder.path(), review).0, run(folder.path(), &line).0), (3, 0, 0));
}

#[test]
#[ignore = "needs ../shared"]
fn the_mended_copy_of_essentials_worth_is_bounded() {
    let folder = tempfile::tempdir().unwrap();
    let files = format!("essentialsx-worth.yml {MINECRAFT}");
    for file in files.split(' ') {
        fs::write(folder.path().join(file), shared(&format!("game-data/{file}"))).unwrap();
    }
    let line = format!("audit {files} --markup 1 {OPENING}");
    let (_, first) = report(folder.path(), &format!("{line} --write-mended new"));
    let (_, again) = report(&folder.path().join("new"), &line);
    assert_eq!((&first["mend"]["proved"], &again["verdict"]), (&true.into(), &"bounded".into()));
}

/// HiGHS, on the averages of the same file, finds the same 129 of its 325 items.
#[test]
#[ignore = "needs ../shared"]
fn factorio_duplicates_what_grows_from_plants_and_eggs_and_nothing_else() {
    let line = "audit factorio-space-age.json --start 1000";
    let (code, report) = report(&Path::new(SHARED).join("game-data"), line);
    assert_eq!((code, &report["complete"]), (1, &json!(true)));
    let (targets, cleared) =
        (report["targets"].as_array().unwrap(), report["cleared"].as_array().unwrap());
    assert!(targets.iter().all(|it| it["verdict"] == "unbounded"));
    assert_eq!((targets.len(), cleared.len()), (129, 196));
    let loops = report["loops"].as_array().unwrap();
    let basis = |item: &str| &loops.iter().find(|it| it["target"] == item).unwrap()["basis"];
    assert_eq!([basis("wood"), basis("jelly")], ["certain", "expected"]);
    assert!(cleared.contains(&json!("scrap")) && cleared.contains(&json!("uranium-235")));
}
