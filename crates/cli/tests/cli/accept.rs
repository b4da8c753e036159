//! Accepting the names that tables leave in doubt, and opening one currency of several.

use crate::Desk;

const TABLES: &str = "data/prices.csv data/recipes.csv --start 100 --stock unlimited";

fn brewery() -> Desk {
    let desk = Desk::new();
    desk.write("data/prices.csv", "item,buy,sell\nbottle,2,1\npotion,,50\n");
    desk.write("data/recipes.csv", "recipe,inputs,outputs\nbrew,herb + bottle,potion\n");
    desk
}

#[test]
fn an_all_clear_waits_until_each_name_is_accepted() {
    let desk = brewery();
    let audit = |more| desk.run(&format!("audit {more} {TABLES} --reviewed")).code;
    assert_eq!(audit(""), 3);
    let ran = desk.run(&format!("accept {TABLES}"));
    assert!(ran.code == 0 && ran.stdout.contains("`herb`"), "{ran:?}");
    assert_eq!(desk.read("data/accepted.csv"), "assumption,name,why\nunpriced,herb,\n");
    assert_eq!(audit("data/accepted.csv"), 0);

    desk.write("data/recipes.csv", desk.read("data/recipes.csv") + "fill,botle,potion\n");
    assert_eq!(audit("data/accepted.csv"), 3);
    let (code, report) = desk.json(&format!("accept data/accepted.csv {TABLES}"));
    assert_eq!((code, &report["accepted"]), (0, &"data/accepted.csv".into()));
    assert!(desk.read("data/accepted.csv").ends_with("unpriced,herb,\nunpriced,botle,\n"));
}

#[test]
fn a_file_that_was_not_given_is_never_replaced() {
    let desk = brewery();
    desk.write("data/accepted.csv", "my notes");
    assert_eq!(desk.run(&format!("accept {TABLES}")).code, 2);
    assert_eq!(desk.read("data/accepted.csv"), "my notes");
}

#[test]
fn nothing_is_written_where_no_name_is_in_doubt() {
    let desk = Desk::new();
    assert_eq!(desk.run("accept shop.econ").code, 0);
    assert!(!desk.path("accepted.csv").exists());
}

#[test]
fn the_start_of_each_currency_is_named() {
    let desk = Desk::new();
    desk.write("p.csv", "item,buy,sell,currency\naxe,5,1,gold\nbow,3,1,gems\n");
    let audit = |start| desk.run(&format!("audit p.csv --stock unlimited --reviewed {start}")).code;
    assert_eq!(audit("--start 200"), 3);
    assert_eq!(audit("--start gold=200"), 0);
    assert_eq!(audit("--start gold=200 --start gems=5"), 0);
    assert_eq!(audit("--start 200 --start 5"), 2);
}

#[test]
fn a_long_list_of_names_is_abridged_until_all_is_asked_for() {
    let desk = brewery();
    let rows: String = (100..200).map(|at| format!("brew{at},herb{at},potion\n")).collect();
    desk.write("data/recipes.csv", format!("recipe,inputs,outputs\n{rows}"));
    let names = |line| desk.run(&format!("{line} {TABLES}")).stdout.matches("`herb").count();
    assert_eq!([names("check"), names("check --all"), names("accept")], [60, 100, 100]);
}

#[test]
fn the_names_of_a_reader_are_accepted_and_what_it_assumes_of_the_whole_game_is_not() {
    let desk = Desk::new();
    desk.write("game/shop.json", r#"{"egg": 2}"#);
    desk.write(
        "game/shop.jq",
        r#"module {files: {shops: "shop.json"}}; {item: "egg", sell: $shops[0].data.egg},
        {assumption: "quests", name: range(30), text: "These quests pay nothing"},
        {assumption: "drops", text: "Monsters drop nothing"}"#,
    );
    let checked = desk.run("check game --start 1").stdout.replace(['\n', ' '], "");
    assert!(checked.contains("and10more;--allliststhem.Accept"), "{checked}");
    assert_eq!(desk.run("accept game --start 1").code, 0);
    let (_, report) = desk.json("check game --start 1");
    let open = report["openAssumptions"].as_array().unwrap().iter().map(|it| &it["id"]);
    assert_eq!(open.collect::<Vec<_>>(), ["crafting", "drops"]);
}
