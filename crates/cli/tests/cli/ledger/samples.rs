//! Opening what each format has stored, and moving the first to the present one.

use std::fs;

use serde_json::{Value, json};

use super::{Desk, once, pay};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples");

/// A desk with a copy of a sample in `books`, and the key of `ann`.
fn stored(format: u64) -> Desk {
    let desk = Desk::new();
    for file in fs::read_dir(format!("{SAMPLES}/ledger-{format}")).unwrap().map(Result::unwrap) {
        let name = format!("books/{}", file.file_name().to_string_lossy());
        desk.write(&name, fs::read(file.path()).unwrap());
        // Git keeps no such mode.
        #[cfg(unix)]
        fs::set_permissions(desk.path(&name), std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .unwrap();
    }
    desk.write("ann.key", desk.read("books/ann.key"));
    desk
}

#[test]
fn a_ledger_an_export_and_the_keys_of_each_format_open_whole_and_take_orders() {
    for format in [1, 2] {
        let desk = stored(format);
        let (shown, stated): (_, Value) =
            (desk.shown(""), serde_json::from_str(&desk.read("books/show.json")).unwrap());
        for (field, value) in stated.as_object().unwrap().iter().filter(|it| it.0 != "engine") {
            assert_eq!(&shown[field], value, "{field} of format {format}");
        }
        assert_eq!(desk.run("ledger export books").stdout, desk.read("books/export.jsonl"));
        assert_eq!(desk.ledger("import copy books/export.jsonl"), shown);
        for order in [pay(1), once("gamble")] {
            assert_eq!(desk.apply(&[desk.sign("ann", order)]).0, 0);
        }
        desk.ledger("verify books");
        assert_eq!(desk.shown("")["format"], format);
    }
}

#[test]
fn format_1_keeps_its_terms_until_it_is_upgraded() {
    let desk = stored(1);
    let from_bob =
        json!({ "rate": "pay", "units": "1", "roles": { "payer": "bob", "payee": "ann" } });
    assert_eq!(desk.apply(std::slice::from_ref(&from_bob)).0, 0);
    assert!(desk.run("ledger show books").stdout.contains("upgrade"));
    desk.fails("rekey books", "format 1");

    let before = desk.shown("");
    let after = desk.ledger("upgrade books");
    for field in ["ledger", "version", "balances", "owners", "exchanges"] {
        assert_eq!(after[field], before[field], "{field}");
    }
    assert_eq!((&after["format"], desk.refused(from_bob)), (&json!(2), json!("closed")));
    assert!(desk.apply(&[desk.sign("ann", once("gamble"))]).1[0]["proof"].is_string());
    desk.fails("rekey books --key ann.key", "`shop` must sign");
    desk.fails("upgrade books", "already");

    desk.run("ledger export books -o all.jsonl");
    assert!(desk.read("all.jsonl").starts_with(&desk.read("books/export.jsonl")));
    for history in ["books", "all.jsonl"] {
        desk.ledger(&format!("verify {history} --head {}", before["head"].as_str().unwrap()));
    }
    desk.ledger("import copy all.jsonl");
    let (_, answers) = desk.send("ledger apply copy", &[desk.sign("ann", once("gamble"))]);
    assert_eq!(answers[0]["refusal"]["code"], "no-secret");
}

#[test]
fn a_move_leaves_format_1_as_it_is_and_an_upgrade_can_open_by_name() {
    let desk = stored(1);
    desk.write(
        "next.econ",
        desk.read("books/model.econ") + "intended rate wage: nothing -> gold\n",
    );
    desk.fails("migrate books next.econ --open-rate wage", "format 1");
    assert_eq!(desk.ledger("migrate books next.econ")["format"], 1);
    assert_eq!(desk.apply(&[once("wage")]).0, 0);
    let upgraded = desk.ledger("upgrade books --open-account bob --migrator ann");
    assert_eq!(upgraded["closed"], json!({ "accounts": [], "rates": ["wage"] }));
    desk.ledger("rekey books --key ann.key");
    desk.ledger("verify books");
}

#[test]
fn format_1_takes_no_model_with_time_since_it_has_no_timekeeper() {
    let desk = stored(1);
    desk.write("next.econ", desk.read("books/model.econ") + "every day: gold -> nothing\n");
    desk.fails("migrate books next.econ", "format 1");
}

#[test]
fn an_export_with_chosen_numbers_and_goods_on_their_way_imports_whole() {
    let (desk, export) = (Desk::new(), fs::read(format!("{SAMPLES}/orchard.jsonl")).unwrap());
    desk.write("orchard.jsonl", &export);
    let shown = desk.ledger("import books orchard.jsonl");
    assert_eq!([&shown["time"], &shown["due"][1]["amount"]], ["86400000", "6"]);
    assert_eq!(desk.run("ledger export books").stdout.as_bytes(), export);
}

#[test]
fn an_upgraded_history_verifies_and_never_goes_back() {
    let desk = stored(2);
    assert_eq!(desk.ledger("verify books/upgraded.jsonl")["exchanges"], 5);
    let history = desk.read("books/upgraded.jsonl");
    desk.write("forged.jsonl", format!("{history}{}\n", history.lines().nth(4).unwrap()));
    let (code, report) = desk.json("ledger verify forged.jsonl");
    assert!(
        code == 1 && report["reason"].as_str().unwrap().contains("never goes back"),
        "{report}"
    );
}
