use serde_json::json;

use crate::{Desk, GIFT, Ran};

fn is_reviewed(desk: &Desk, arguments: &str) -> bool {
    desk.json(&format!("check {arguments}")).1["reviewed"].as_bool().unwrap()
}

fn entries(desk: &Desk, file: &str) -> Vec<String> {
    let text = desk.read(file);
    let subjects = text.lines().filter_map(|line| line.strip_prefix("sha256:")?.split_once(' '));
    subjects.map(|(_, subject)| subject.to_owned()).collect()
}

#[test]
fn a_review_lasts_through_comments_and_ends_with_any_change() {
    let desk = Desk::new();
    assert_eq!(desk.run("audit gift.econ").code, 3);
    assert_eq!(desk.run("review gift.econ").code, 0);
    desk.write("gift.econ", format!("# A note.\n\n{GIFT}"));
    assert_eq!(desk.run("audit gift.econ").code, 0);

    desk.write("gift.econ", GIFT.replace("2.50", "2.51"));
    let ran = desk.run("audit gift.econ");
    assert_eq!(ran.code, 3);
    assert!(ran.stdout.contains("the model has changed since the review in gift.econ.review"));
    assert!(ran.stdout.contains("  multiagent review gift.econ\n"));

    desk.run("review gift.econ");
    assert_eq!(desk.run("audit gift.econ").code, 0);
    desk.write("gift.econ", GIFT);
    assert!(!is_reviewed(&desk, "gift.econ"), "a new review replaces the old one");
}

#[test]
fn each_set_of_files_and_options_has_its_own_line() {
    let desk = Desk::new();
    desk.write("a/prices.csv", "item,buy,sell\negg,2,1\ncake,9,3\n");
    desk.write("b/recipes.csv", "recipe,inputs,outputs\nbake,2 egg,cake\n");
    desk.run("review a/prices.csv b/recipes.csv --start 5 --stock unlimited");
    desk.run("review a/prices.csv --start 5");
    let mut elsewhere = desk.command("review ../a/prices.csv --start 5");
    assert_eq!(Ran::from(elsewhere.current_dir(desk.path("b")).output().unwrap()).code, 0);
    assert_eq!(
        entries(&desk, "a/prices.csv.review"),
        ["../b/recipes.csv prices.csv --start 5 --stock unlimited", "prices.csv --start 5"]
    );
    assert!(is_reviewed(&desk, "b/recipes.csv a/prices.csv --start 5 --stock unlimited"));
    assert!(is_reviewed(&desk, "a/prices.csv --start 5"));
    assert!(!is_reviewed(&desk, "a/prices.csv --start 6"));
}

#[test]
fn a_review_does_not_close_an_open_assumption() {
    let desk = Desk::new();
    desk.write("prices.csv", "item,buy,sell\negg,2,1\n");
    assert!(desk.run("review prices.csv --start 5").stdout.contains("stay provisional"));
    let (code, report) = desk.json("audit prices.csv --start 5");
    assert_eq!((code, &report["status"]), (3, &json!("provisional")));
}

#[test]
fn a_review_in_format_1_is_read_however_it_was_saved() {
    let desk = Desk::new();
    let version = desk.json("check gift.econ").1["version"].as_str().unwrap().to_owned();
    let text = format!("\u{feff}# A note.\r\nmultiagent-review 1\r\n{version} gift.econ\r\n\r\n");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        desk.write("gift.econ.review", bytes);
        assert!(is_reviewed(&desk, "gift.econ"));
    }
}

#[test]
fn a_damaged_or_newer_review_is_an_error_and_is_left_alone() {
    let desk = Desk::new();
    for (text, line, cause) in [
        ("", 1, "does not start with"),
        ("# A note.\nmultiagent-review 2\n", 2, "newer"),
        ("multiagent-review 1\nsha256:abc gift.econ\n", 2, "not a version"),
        ("multiagent-review 1\n\n<<<<<<< HEAD\n", 3, "not a version"),
    ] {
        desk.write("gift.econ.review", text);
        for command in ["audit", "check", "review"] {
            let (code, report) = desk.json(&format!("{command} gift.econ"));
            let error = &report["error"];
            assert_eq!((code, &error["file"]), (2, &json!("gift.econ.review")));
            assert_eq!(error["line"], line);
            assert!(error["message"].as_str().unwrap().contains(cause), "{error}");
        }
        assert_eq!(desk.read("gift.econ.review"), text);
    }
}

#[test]
fn neither_a_broken_model_nor_a_vouched_run_leaves_a_review() {
    let desk = Desk::new();
    desk.write("broken.econ", "rate");
    assert_eq!(desk.run("review broken.econ").code, 2);
    assert_eq!(desk.run("audit gift.econ --reviewed").code, 0);
    assert!(!desk.path("broken.econ.review").exists() && !desk.path("gift.econ.review").exists());
}
