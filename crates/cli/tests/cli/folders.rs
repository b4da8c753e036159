//! Folders and archives as inputs: what is read, what is left, and what that does to the answer.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{Desk, Ran};

pub(crate) const FAIR: &str = "item,buy,sell\nore,3,1\nbar,,5\n";
pub(crate) const RECIPES: &str = "recipe,inputs,outputs\nsmelt,2 ore,bar\n";
const FLAGS: &str = "--start 100 --stock unlimited --reviewed";
const READER: &str = r#"module {name: "Stalls", files: {stalls: {glob: "stalls/*.yml", has: "wares"}}};
    $stalls[].data.wares[] | {item: .name, buy: .ask, sell: .bid}"#;
const STALL: &str = "# Ann's stall\nwares:\n  - name: egg\n    ask: 4\n    bid:   6   # a slip\n";

pub(crate) fn desk(files: &[(&str, &str)]) -> Desk {
    let desk = Desk(tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, text)| desk.write(name, text));
    desk
}

fn smithy() -> Desk {
    desk(&[("game/prices.csv", FAIR), ("game/craft/recipes.csv", RECIPES)])
}

pub(crate) fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn doubts(report: &Value) -> Vec<&str> {
    let unread = report["coverage"]["unread"].as_array().unwrap();
    unread.iter().filter_map(|it| it["doubt"].as_str()).collect()
}

#[test]
fn a_folder_is_the_model_of_its_files() {
    let desk = smithy();
    let (code, folder) = desk.json(&format!("audit game {FLAGS}"));
    let named = desk.json(&format!("audit game/prices.csv game/craft/recipes.csv {FLAGS}")).1;
    assert_eq!((code, &folder["version"]), (0, &named["version"]));
    assert_eq!(desk.json(&format!("audit . {FLAGS}")).1["version"], named["version"]);
    assert_eq!(desk.json(&format!("audit game game/craft {FLAGS}")).1["version"], named["version"]);
    let coverage = &folder["coverage"];
    assert_eq!(coverage["read"][0]["files"], json!(["game/craft/recipes.csv", "game/prices.csv"]));
    assert_eq!([&coverage["pricedItems"], &coverage["pricedInRecipes"]], [2, 2]);
}

#[test]
fn a_server_full_of_other_files_can_be_clear() {
    let desk = smithy();
    let looping = "item,buy,sell\ngem,1,9\n";
    for (name, text) in [
        ("server.properties", "motd=Hello, world\nmax-players=20\n"),
        ("ops.json", "[]"),
        ("empty.yml", ""),
        ("plugins/Chat/config.yml", "format: '<%s>, hello'\ncost: 0\n"),
        ("plugins/Chat/broken.json", "{\"a\": "),
        ("plugins/Chat/data/0f8fad5b-d9cb-469f-a165-70867728950e.yml", "sell: 12\n"),
        ("world/region/r.0.0.mca", "\0\0\0"),
        ("backups/prices.csv", looping),
        (".git/prices.csv", looping),
        ("tidy.jq", ". | keys"),
    ] {
        desk.write(&format!("game/{name}"), text);
    }
    let plugin = zipped(&[("plugin.yml", b"name: Shop"), ("data/prices.csv", looping.as_bytes())]);
    desk.write("game/plugins/Shop.jar", plugin);
    let outputs = "--evidence game/e.json --write-baseline game/b.json --sarif game/s.json";
    assert_eq!(desk.run(&format!("audit game {FLAGS} {outputs}")).code, 0);
    let (code, report) = desk.json(&format!("audit game {FLAGS}"));
    assert_eq!((code, doubts(&report)), (0, vec![]));
    let text = desk.run(&format!("audit game {FLAGS} --all")).stdout;
    assert!(text.contains("game/plugins/") && text.contains("game/backups/"), "{text}");
}

#[test]
fn each_unread_file_that_could_hide_a_loop_forbids_an_all_clear() {
    let archive = zipped(&[("prices.csv", FAIR.as_bytes())]);
    for (name, bytes) in [
        ("npc/traders.json", br#"[{"id": "bar", "sellPrice": 90}]"#.as_slice()),
        ("npc/traders.yml", b"bar:\n  cost: 0.5\n"),
        ("npc/traders.xml", br#"<shop><ware id="bar" price="90"/></shop>"#),
        ("npc/traders.lua", b"return { bar = { sell = 90 } }"),
        ("npc/crafts.toml", b"[bar]\ningredients = ['ore']\n"),
        ("npc/notes.txt", b"item\tbuy\tsell\nbar\t\t90\n"),
        ("npc/ceny.csv", b"aaa,bbb,ccc\nbar,,90\n"),
        ("npc/prices.numbers", b"PK"),
        ("npc/more.zip", &archive),
        ("npc/cut.jar", &archive[..20]),
    ] {
        let desk = smithy();
        desk.write(&format!("game/{name}"), bytes);
        let (code, report) = desk.json(&format!("audit game {FLAGS}"));
        assert_eq!((code, doubts(&report)), (3, vec![name]), "{name}");
        assert_eq!(report["openAssumptions"][0]["id"], "unread");
    }
}

#[test]
fn accepting_an_unread_file_does_not_accept_the_next() {
    let desk = smithy();
    desk.write("game/quests.yml", "rats:\n  payout: 50\n");
    assert_eq!(desk.run("accept game --start 100 --stock unlimited").code, 0);
    assert_eq!(desk.read("game/accepted.csv"), "assumption,name,why\nunread,quests.yml,\n");
    assert_eq!(desk.run(&format!("audit game {FLAGS}")).code, 0);
    desk.write("game/jobs.yml", "miner:\n  income: 2\n");
    assert_eq!(desk.run(&format!("audit game {FLAGS}")).code, 3);
}

#[test]
fn one_shop_that_its_reader_does_not_take_is_in_doubt() {
    let fair = |item| format!("wares: [{{name: {item}, ask: 4, bid: 1}}]");
    let (ann, bob, cy) = (fair("egg"), fair("jam"), fair("pie").replace("wares", "wraes"));
    let stalls = [("stalls/ann.yml", &*ann), ("stalls/bob.yml", &bob), ("stalls/cy.yml", &cy)];
    let desk = desk(&[&stalls[..], &[("stalls.jq", READER)]].concat());
    let report = desk.json("check .").1;
    assert_eq!(doubts(&report), ["stalls/cy.yml"]);
    assert_eq!(report["coverage"]["read"][0]["prices"], 2);
}

#[test]
fn two_entries_for_one_item_are_two_prices() {
    let stall = "wares: [{name: egg, ask: 4, bid: 1}, {name: egg, ask: 5, bid: 2}]";
    let desk = desk(&[("stalls/ann.yml", stall), ("stalls.jq", READER)]);
    assert_eq!(desk.json("check .").1["coverage"]["read"][0]["prices"], 2);
}

#[test]
fn a_folder_or_a_file_that_is_unknown_says_how_to_bring_it_in() {
    let desk = smithy();
    desk.write("other/items.json", r#"[{"id": "pipe", "type": "TOOLS", "price": 5}]"#);
    for line in ["check other", "check game other", "check other/items.json"] {
        let (code, report) = desk.json(line);
        assert_eq!((code, &report["error"]["code"]), (2, &json!("unknown-format")), "{line}");
        assert!(report["error"]["help"].as_str().unwrap().contains("multiagent init"));
    }
}

#[test]
fn mended_copies_keep_their_paths_and_their_comments_and_can_be_put_back() {
    let desk = desk(&[("town/stalls/ann.yml", STALL), ("town/stalls.jq", READER)]);
    let ran = desk.run("audit town --write-mended town/new --sarif out.sarif");
    assert!(ran.code == 1 && ran.stdout.contains("town/stalls/ann.yml:5"), "{ran:?}");
    let copy = desk.read("town/new/stalls/ann.yml");
    assert!([STALL.replace('6', "4"), STALL.replace('4', "6")].contains(&copy), "{copy}");
    assert_eq!(desk.read("town/new/stalls.jq"), READER);
    assert_eq!(desk.json("audit town/new").1["loops"], json!([]));

    let sarif: Value = serde_json::from_str(&desk.read("out.sarif")).unwrap();
    let mut results = sarif["runs"][0]["results"].as_array().unwrap().iter();
    let change =
        &results.find(|it| it["ruleId"] == "loop").unwrap()["fixes"][0]["artifactChanges"][0];
    assert_eq!(change["artifactLocation"]["uri"], "town/stalls/ann.yml");
    let region = json!({ "startLine": 5, "startColumn": 12, "endLine": 5, "endColumn": 13 });
    assert_eq!(change["replacements"][0]["deletedRegion"], region);

    // The copies that lie among the originals are not read with them.
    desk.write("town/stalls/ann.yml", copy);
    let report = desk.json("audit town").1;
    assert_eq!(
        (&report["loops"], &report["coverage"]["read"][0]["prices"]),
        (&json!([]), &json!(1))
    );
}

#[test]
fn folders_with_the_same_paths_get_their_copies_apart() {
    let desk = desk(&[("a/list.csv", "item,buy,sell\nore,3,1\nbar,,9\n"), ("b/list.csv", RECIPES)]);
    assert_eq!(desk.run(&format!("audit a b {FLAGS} --write-mended new")).code, 1);
    assert_eq!(desk.read("new/b/list.csv"), RECIPES);
    assert_eq!(desk.run(&format!("audit new {FLAGS}")).code, 0);
}

#[test]
fn a_zipped_folder_is_read_as_the_folder_and_its_copies_stay_in_theirs() {
    let desk = desk(&[]);
    let files: [(_, &[u8]); 4] = [
        ("../prices.csv", b"item,buy,sell\nore,3,1\nbar,,9\n"),
        ("craft/recipes.csv", RECIPES.as_bytes()),
        ("npc/traders.yml", b"bar:\n  sell: 90\n"),
        ("logo.png", b"\x89PNG"),
    ];
    desk.write("game.zip", zipped(&files));
    let (code, report) = desk.json(&format!("audit game.zip {FLAGS} --write-mended new"));
    assert_eq!((code, doubts(&report)), (1, vec!["npc/traders.yml"]));
    assert_eq!(report["coverage"]["unread"][1]["path"], "game.zip/logo.png");
    assert!(!desk.path("prices.csv").exists());
    assert_eq!(desk.run(&format!("audit new {FLAGS}")).code, 0);
}

#[test]
fn packs_and_mods_in_a_folder_go_to_readers() {
    let desk = desk(&[("stalls.jq", READER)]);
    let stall = |item| format!("wares: [{{name: {item}, ask: 4, bid: 1}}]").into_bytes();
    desk.write("mods/farm.jar", zipped(&[("data/farm/stalls/a.yml", &stall("egg"))]));
    let pack = zipped(&[("pack.mcmeta", b"{}"), ("data/bake/stalls/a.yml", &stall("pie"))]);
    desk.write("packs/bake.zip", pack);
    let files = ["mods/farm.jar/data/farm/stalls/a.yml", "packs/bake.zip/data/bake/stalls/a.yml"];
    assert_eq!(desk.json("check .").1["coverage"]["read"][0]["files"], json!(files));
}

#[test]
fn a_review_of_a_folder_lies_in_it() {
    let desk = smithy();
    assert_eq!(desk.run("review game --start 100 --stock unlimited").code, 0);
    assert!(desk.path("game/multiagent.review").exists());
    assert_eq!(desk.run("audit game --start 100 --stock unlimited").code, 0);
    desk.write("game/more.csv", "item,buy,sell\ngem,9,1\n");
    assert_eq!(desk.run("audit game --start 100 --stock unlimited").code, 3);
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_a_pipe_is_left_alone() {
    let desk = desk(&[("game/prices.csv", FAIR), ("elsewhere/recipes.csv", RECIPES)]);
    for (link, to) in [("up", ".."), ("craft", "../elsewhere"), ("again.csv", "prices.csv")] {
        std::os::unix::fs::symlink(to, desk.path("game").join(link)).unwrap();
    }
    let made = std::process::Command::new("mkfifo").arg(desk.path("game/pipe.csv")).status();
    assert!(made.unwrap().success());
    let files = json!(["game/craft/recipes.csv", "game/prices.csv"]);
    assert_eq!(desk.json("check game").1["coverage"]["read"][0]["files"], files);
    std::os::unix::fs::symlink("../gone", desk.path("game/shops")).unwrap();
    assert_eq!(doubts(&desk.json("check game").1), ["shops"]);
}

#[test]
fn show_gives_each_rate_of_an_item_with_its_line() {
    let desk = smithy();
    let shown = desk.json("check game --show BAR").1;
    let rates = shown["show"]["rates"].as_array().unwrap().iter();
    let mut rates: Vec<_> =
        rates.map(|it| json!([it["rate"], it["location"]["line"], it["source"]])).collect();
    rates.sort_by_key(Value::to_string);
    assert_eq!(rates, [json!(["sell(bar)", 3, "bar,,5"]), json!(["smelt", 2, "smelt,2 ore,bar"])]);
    let text = desk.run("check game --show bar").stdout;
    assert!(text.contains("smelt: 2 ore -> bar") && text.contains("recipes.csv:2"), "{text}");
    let Ran { code, stderr, .. } = desk.run("check game --show baar");
    assert!(code == 2 && stderr.contains("did you mean `bar`?"), "{stderr}");
}

#[test]
fn show_has_a_rate_that_gives_an_item_by_a_formula() {
    let desk = Desk::new();
    let rate = "rate order: (3 * n) gold -> n gem choose n in 1..5";
    desk.write("a.econ", format!("currency gold\nasset gem\n{rate}"));
    let text = desk.run("check a.econ --show gem").stdout;
    assert!(text.contains("Given by order: some gold -> some gem"), "{text}");
}

#[test]
fn a_data_pack_called_backup_is_read_and_a_script_that_pays_is_doubted() {
    let desk = Desk::new();
    let recipe = r#"{"type": "crafting_shapeless", "ingredients": ["coal"], "result": {"id": "coal", "count": 2}}"#;
    desk.write("game/backup/pack.mcmeta", "{}");
    desk.write("game/backup/data/mine/recipe/copy.json", recipe);
    desk.write("game/daily.sk", "add 500 to balance of player");
    let coverage = &desk.json("check game").1["coverage"];
    assert_eq!(coverage["recipes"], 1);
    assert!(coverage["unread"].as_array().unwrap().iter().any(|it| it["doubt"] == "daily.sk"));
}
