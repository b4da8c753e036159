use std::fs;

use serde_json::json;

use crate::{Desk, GIFT, SHOP};

#[test]
fn verify_accepts_evidence_and_rejects_a_change_to_it() {
    let desk = Desk::new();
    desk.run("audit gift.econ --reviewed --evidence e.json");
    let (code, report) = desk.json("verify e.json");
    assert_eq!((code, &report["claim"]["bound"]), (0, &json!("750")));

    desk.write("e.json", desk.read("e.json").replace("\"bound\": \"750\"", "\"bound\": \"749\""));
    let (code, report) = desk.json("verify e.json");
    assert_eq!((code, &report["valid"], &report["claim"]), (1, &json!(false), &json!(null)));
}

#[test]
fn provisional_evidence_proves_no_verdict() {
    let desk = Desk::new();
    desk.run("audit gift.econ --evidence e.json");
    let (code, report) = desk.json("verify e.json");
    assert_eq!((code, &report["status"]), (0, &json!("provisional")));
    assert_eq!([&report["claim"]["verdict"], &report["claim"]["bound"]], [&json!(null); 2]);
}

#[test]
fn what_is_not_evidence_is_bad_input() {
    let desk = Desk::new();
    desk.write("report.json", desk.run("audit gift.econ --json").stdout);
    desk.write("newer.json", r#"{"schemaVersion": 3}"#);
    desk.write("binary.json", [0xff, 0x00, 0x80]);
    for (file, due) in [
        ("shop.econ", "not-evidence"),
        ("report.json", "not-evidence"),
        ("newer.json", "unknown-version"),
        ("binary.json", "bad-encoding"),
    ] {
        let (code, report) = desk.json(&format!("verify {file}"));
        assert_eq!((code, &report["error"]["code"]), (2, &json!(due)));
        assert_eq!(report["error"]["file"], file);
    }
}

#[test]
fn evidence_never_replaces_a_model() {
    let desk = Desk::new();
    desk.write("model", GIFT);
    fs::hard_link(desk.path("model"), desk.path("alias.json")).unwrap();
    for target in ["model", "./model", "alias.json", "shop.econ"] {
        let (code, report) = desk.json(&format!("audit model --evidence {target}"));
        assert_eq!((code, &report["error"]["code"]), (2, &json!("unwritable")), "{target}");
    }
    assert_eq!([desk.read("model"), desk.read("shop.econ")], [GIFT, SHOP]);
}

#[test]
fn the_path_of_the_evidence_is_checked_before_the_model_is_even_parsed() {
    let desk = Desk::new();
    desk.write("broken.econ", "rate");
    for target in ["no/such/e.json", ".", "new/", "shop.econ/e.json"] {
        let (code, report) = desk.json(&format!("audit broken.econ --evidence {target}"));
        assert_eq!((code, &report["error"]["file"]), (2, &json!(target)));
    }
}

#[test]
fn no_output_replaces_a_ledger_a_key_a_rulebook_or_a_game_file() {
    let desk = Desk::new();
    desk.write("book.json", include_str!("../../../formats/tests/samples/potion-shop.json"));
    desk.write("worth.yml", "worth:\n  stone: 3\n");
    assert_eq!(desk.run("ledger init books shop.econ").code, 0);
    assert_eq!(desk.json("ledger keygen secret").1["schemaVersion"], 1);
    let writers = [
        "audit shop.econ --evidence",
        "audit shop.econ --html",
        "audit shop.econ --sarif",
        "audit shop.econ --write-baseline",
        "simulate shop.econ --runs 1 --seed 1 --steps 1 --totals",
        "ledger export books -o",
    ];
    for file in ["book.json", "worth.yml", "secret", "books/ledger.redb"] {
        let before = std::fs::read(desk.path(file)).unwrap();
        for writer in writers.iter().chain(&["convert shop.econ -o"]) {
            assert_eq!(desk.run(&format!("{writer} {file}")).code, 2, "{writer} {file}");
        }
        assert!(std::fs::read(desk.path(file)).unwrap() == before, "{file}");
    }
    for (at, writer) in writers.iter().enumerate().filter(|(_, it)| !it.ends_with("html")) {
        for _ in 0..2 {
            assert!(desk.json(&format!("{writer} out{at}.json")).0 < 2, "{writer}");
        }
    }
}

#[test]
fn old_evidence_is_replaced_whole_and_only_by_a_run_that_ends() {
    let desk = Desk::new();
    desk.run("audit shop.econ --evidence old.json");
    let old = desk.read("old.json");
    desk.write("out/e.json", &old);
    assert_eq!(desk.run("audit gift.econ --target nothing --evidence out/e.json").code, 2);
    assert_eq!(desk.read("out/e.json"), old);

    // A link to the old file would see the new text if that were written in place.
    fs::hard_link(desk.path("out/e.json"), desk.path("kept")).unwrap();
    desk.run("audit gift.econ --evidence out/e.json");
    assert_eq!((desk.run("verify out/e.json").code, desk.read("kept")), (0, old.clone()));
    assert_ne!(desk.read("out/e.json"), old);
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 1);
}

#[test]
fn evidence_never_replaces_a_baseline() {
    let desk = Desk::new();
    desk.run("audit shop.econ --write-baseline known.json");
    let known = desk.read("known.json");
    for flags in [
        "--baseline known.json --evidence ./known.json",
        "--write-baseline known.json --evidence known.json",
        "--write-baseline new.json --evidence ./new.json",
    ] {
        let (code, report) = desk.json(&format!("audit shop.econ {flags}"));
        let message = json!("--evidence names a file that another flag names too");
        assert_eq!((code, &report["error"]["message"]), (2, &message), "{flags}");
    }
    assert_eq!((desk.read("known.json"), desk.path("new.json").exists()), (known, false));
}
