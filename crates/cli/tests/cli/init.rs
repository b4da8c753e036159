//! `init`, on known files and on games that no reader knows.

use serde_json::json;

use crate::folders::{FAIR, RECIPES, desk};

#[test]
fn init_keeps_its_flags_and_says_what_it_did_not_read() {
    let prices = FAIR.replace("sell", "Vendor \\ gives");
    let desk =
        desk(&[("data/prices.csv", &prices), ("data/recipes.csv", RECIPES), ("logo.png", "")]);
    desk.write("old/prices.csv", "item,buy,sell\nore,1,9\n");
    let mut init = desk.command("init --start 100 --stock unlimited --exclude old --column");
    let ran: crate::Ran = init.arg("Vendor \\ gives=sell").output().unwrap().into();
    assert!(
        ran.code == 0 && ran.stdout.contains("logo.png") && ran.stdout.contains("2 prices"),
        "{ran:?}"
    );
    assert_eq!(desk.run("audit --reviewed").code, 0);
    desk.write("later/prices.csv", "item,buy,sell\ngem,1,9\n");
    assert_eq!(desk.run("audit").code, 1);
}

#[test]
fn init_replaces_nothing_and_writes_nothing_for_what_it_cannot_read() {
    let desk = desk(&[("a/multiagent.toml", "mine"), ("a/prices.csv", FAIR), ("b/logo.png", "")]);
    desk.write("c/prices.csv", "item,buy,sell\nore,3x7y,1\n");
    for folder in ["a", "b", "c", "missing"] {
        assert_eq!(desk.run(&format!("init {folder}")).code, 2, "{folder}");
        assert_eq!(desk.path(folder).join("multiagent.toml").exists(), folder == "a");
    }
    assert_eq!(desk.read("a/multiagent.toml"), "mine");

    desk.write("d/reader.jq", "keys");
    desk.write("d/wares.json", r#"[{"id": "egg", "price": 2}]"#);
    assert_eq!(desk.json("init d").1["reader"], "d/reader-2.jq");
    assert_eq!(desk.read("d/reader.jq"), "keys");
}

/// In each, two ore cost 6, and make a bar that sells for 9.
const GAMES: [&[(&str, &str)]; 5] = [
    &[
        ("data/wares.json", r#"[{"id": "ore", "cost": 3}, {"id": "bar", "sellPrice": 9}, 7]"#),
        (
            "data/crafts.json",
            r#"{"crafts": [{"ingredients": [{"item": "ore", "qty": 2}], "result": "bar"}]}"#,
        ),
    ],
    &[(
        "all things.yml",
        "items:\n  ore: {name: Iron ore, buy: 3}\n  bar: {name: Iron bar, sell: 9}\n\
         recipes:\n  smelt: {in: {ore: 2}, out: {bar: 1}}\n",
    )],
    &[
        ("items/ore.toml", "id = 'ore'\nweight = 1\nprice = 3\n"),
        ("items/bar.toml", "id = 'bar'\nweight = 2\nvalue = 9\nmaterials = [['ore', 2]]\n"),
    ],
    &[(
        "defs.xml",
        r#"<defs><ware id="ore" buy="3"/><ware id="bar"><sell>9</sell></ware>
           <craft id="smelt"><input item="ore" count="2"/><output item="bar"/></craft></defs>"#,
    )],
    &[(
        "shop[1].json",
        r#"{"buy prices": {"ore": 3}, "sell-prices": {"bar": 9},
            "crafting": [{"name": "bar", "needs": ["ore", "ore"]}]}"#,
    )],
];

#[test]
fn the_draft_for_an_unknown_game_finds_its_loop() {
    for files in GAMES {
        let desk = desk(files);
        let (code, report) = desk.json("init");
        assert_eq!((code, &report["reader"]), (0, &json!("reader.jq")), "{report:#}");
        let (code, report) = desk.json("audit --start 6");
        let found = (code, &report["loops"][0]["gain"]);
        assert_eq!(found, (1, &json!("3")), "{}\n{report:#}", desk.read("reader.jq"));
    }
}

#[test]
fn a_draft_gives_no_all_clear_until_it_is_finished() {
    let desk = desk(&[(
        "wares.json",
        r#"[{"id": "egg", "buy": 3, "sell": 1}, {"id": "pie", "sell": 2, "inputs": ["egg"]}]"#,
    )]);
    let shown = desk.run("init --start 10 --stock unlimited").stdout;
    assert!(shown.contains("wares.json: 2 records at .[]"), "{shown}");
    let (code, report) = desk.json("audit --reviewed");
    assert_eq!((code, &report["openAssumptions"][0]["id"]), (3, &json!("draft")));
    let draft = desk.read("reader.jq");
    desk.write("reader.jq", format!("{}empty", &draft[..draft.rfind("{\n").unwrap()]));
    assert_eq!(desk.run("audit --reviewed").code, 0);
}

#[test]
fn records_with_no_guess_are_shown_and_left_to_the_user() {
    let desk = desk(&[("waren.json", r#"{"waren": [{"ding": "ei", "zahlt": 3}]}"#)]);
    let (code, report) = desk.json("init");
    let records = json!([
        { "files": "waren.json", "path": ".waren[]", "count": 1, "fields": ["ding", "zahlt"], "guess": [] }
    ]);
    assert_eq!((code, &report["records"]), (0, &records));
    assert_eq!(desk.run("audit").code, 2);
    let draft = desk.read("reader.jq").replace("# ($", "($").replace(".ITEM", ".ding");
    desk.write("reader.jq", draft.replace(".BUY", ".zahlt"));
    assert!(desk.run("check --show ei").stdout.contains("3 money -> ei"));
}

#[test]
fn beside_known_files_the_draft_waits_in_exclude() {
    let desk = desk(&[("prices.csv", FAIR), ("recipes.csv", RECIPES)]);
    desk.write("npc/traders.yml", "- {item: bar, sell: 90}\n");
    assert_eq!(desk.json("init --start 100 --stock unlimited").1["known"], true);
    assert_eq!(desk.run("audit --reviewed").code, 3);
    let project = desk.read("multiagent.toml").replace("exclude = [\"reader.jq\"]", "");
    desk.write("multiagent.toml", project);
    assert_eq!(desk.run("audit").code, 1);
}
