//! `multiagent.toml`.

use std::path::Path;

use serde_json::json;

use crate::{
    Desk, copy,
    folders::{FAIR, RECIPES, desk},
};

const SETTLED: &str = "version = 1\nstart = 100\nstock = \"unlimited\"\nreviewed = true\n";

fn project(more: &str) -> Desk {
    let text = format!("{SETTLED}{more}");
    desk(&[("multiagent.toml", &text), ("prices.csv", FAIR), ("recipes.csv", RECIPES)])
}

fn sample() -> Desk {
    let desk = desk(&[]);
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/project-1"), &desk, "game");
    desk
}

/// Two ore cost 6, and their bar sells for 9. Its baseline accepts that loop.
#[test]
fn a_project_of_format_1_is_still_read() {
    let desk = sample();
    let (code, report) = desk.json("audit game");
    assert_eq!((code, &report["status"]), (0, &json!("definitive")), "{report:#}");
    let loops = report["loops"].as_array().unwrap();
    assert_eq!((loops.len(), &loops[0]["accepted"]), (1, &json!(true)));
    assert_eq!(loops[0]["rates"], json!(["buy(ore)", "sell(bar)", "smelt"]));
    let ring = desk.run("check game --show ring").stdout;
    assert!(ring.contains("ring -> 5 gold") && ring.contains("bar + gold -> ring"), "{ring}");
}

#[test]
fn a_flag_wins_over_its_key() {
    assert_eq!(sample().run("audit game --set pawn_share=2").code, 1);
}

#[test]
fn the_copy_of_a_project_is_a_project() {
    let desk = sample();
    desk.run("audit game --write-mended new");
    assert_eq!(desk.read("new/multiagent.toml"), desk.read("game/multiagent.toml"));
    let (code, report) = desk.json("audit new");
    assert_eq!((code, &report["loops"]), (0, &json!([])), "{report:#}");
}

#[test]
fn no_command_needs_arguments_and_the_version_is_that_of_the_flags() {
    let desk = project("");
    let named = desk.json("check prices.csv recipes.csv --start 100 --stock unlimited").1;
    for line in ["audit", "check", "review", "convert", "search --depth 2 --highest", "audit ."] {
        let (code, report) = desk.json(line);
        assert_eq!((code, &report["version"]), (0, &named["version"]), "{line}");
    }
    assert_eq!(desk.run("audit prices.csv recipes.csv").code, 3);
}

#[test]
fn the_options_of_an_audit_apply() {
    let desk = desk(&[("gift.econ", crate::GIFT)]);
    for (gain, code) in [("7.50", 0), ("7.49", 1)] {
        desk.write("multiagent.toml", format!("version = 1\nreviewed = true\nmax-gain = {gain}"));
        assert_eq!(desk.run("audit").code, code, "{gain}");
    }
}

#[test]
fn a_baseline_that_is_named_must_be_there_until_it_is_written() {
    let desk = project("baseline = \"known.json\"\n");
    desk.write("prices.csv", FAIR.replace('5', "9"));
    assert_eq!(desk.run("audit").code, 2);
    assert_eq!(desk.run("audit --write-baseline known.json").code, 1);
    assert_eq!(desk.run("audit").code, 0);
    desk.write("prices.csv", FAIR.replace('5', "10"));
    assert_eq!(desk.run("audit").code, 1);
}

#[test]
fn accept_adds_to_the_project_and_keeps_what_is_there() {
    let desk = project("# mine\n[columns]\nbuy = \"buy\"");
    let before = desk.read("multiagent.toml");
    desk.write("recipes.csv", format!("{RECIPES}trim,bar + whetstone,ore\n"));
    let open = desk.run("audit");
    assert!(open.code == 3 && open.stdout.contains("[[accept]]"), "{open:?}");
    assert_eq!(desk.run("accept").code, 0);
    let added = "\n\n[[accept]]\nassumption = \"unpriced\"\nnames = [\"whetstone\"]\n";
    assert_eq!(desk.read("multiagent.toml"), before + added);
    assert_eq!(desk.run("audit").code, 0);
}

#[test]
fn a_reader_of_toml_does_not_take_the_project_file() {
    let reader = r#"module {files: {all: "*.toml"}}; $all[].data | {item: .name, sell: .pays}"#;
    let desk = project("");
    desk.write("all.jq", reader);
    desk.write("ore.toml", "name = 'gem'\npays = 2\n");
    let (code, report) = desk.json("check");
    assert_eq!((code, &report["coverage"]["read"][0]["files"]), (0, &json!(["ore.toml"])));
}

#[test]
fn a_fault_is_cited_at_its_line() {
    for (line, code, words) in [
        ("input = [\".\"]", "bad-project", "did you mean `inputs`?"),
        ("inputs = [", "bad-project", "not valid TOML"),
        ("inputs = [\"shops\"]", "unreadable", "cannot read `shops`"),
        ("inputs = [\"*.yml\"]", "unreadable", "no file matches"),
        ("closed = \"yes\"", "bad-project", "`true` or `false`"),
        ("target = \"glod\"", "unknown-name", "glod"),
        ("accept = [{ assumption = \"unpirced\", names = [\"a\"] }]", "", "unpirced"),
    ] {
        let (exit, report) = project(line).json("audit");
        let error = &report["error"];
        assert_eq!(
            json!([exit, error["file"], error["line"]]),
            json!([2, "multiagent.toml", 5]),
            "{line}: {error}"
        );
        assert!(error["code"].as_str().unwrap().contains(code), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_format_must_be_stated_and_known() {
    let desk = project("");
    for (text, code) in [("start = 1", "bad-project"), ("version = 2\nnew = 1", "unknown-version")]
    {
        desk.write("multiagent.toml", text);
        assert_eq!(desk.json("audit").1["error"]["code"], code);
    }
}
