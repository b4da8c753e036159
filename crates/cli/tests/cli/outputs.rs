//! An output flag replaces only a file that the same flag wrote.

use std::fs;

use crate::{Desk, SHOP};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/outputs-1");
const PLAN: &str = "currency gold\nasset egg\naccount player: 9 gold\n\
                    rate buy: 3 gold -> egg\ngoal egg >= 2\n";

/// A flag, a command that ends in it, and a name that its file may have.
const WRITERS: [[&str; 3]; 15] = [
    ["evidence", "audit shop.econ --evidence", "audit.json"],
    ["evidence", "search shop.econ --depth 2 --highest --evidence", "search.json"],
    ["evidence", "explore plan.econ --evidence", "explore.json"],
    ["evidence", "solve plan.econ --evidence", "solve.json"],
    ["baseline", "audit shop.econ --write-baseline", "baseline.json"],
    ["html", "audit shop.econ --html", "audit.html"],
    ["html", "simulate plan.econ --runs 1 --html", "simulate.html"],
    ["sarif", "audit shop.econ --sarif", "audit.sarif"],
    ["mps", "solve plan.econ --write-mps", "plan.mps"],
    ["totals", "simulate plan.econ --runs 1 --totals", "totals.json"],
    ["trajectories", "simulate plan.econ --runs 1 --trajectories", "steps.csv"],
    ["trajectories", "simulate plan.econ --runs 1 --trajectories", "steps.jsonl"],
    ["convert", "convert shop.econ -o", "converted.econ"],
    ["convert", "convert shop.econ -o", "converted.pnml"],
    ["export", "ledger export books -o", "export.jsonl"],
];

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("plan.econ", PLAN);
    assert_eq!(desk.run("ledger init books plan.econ").code, 0);
    desk
}

/// Whether a command replaces a file with these bytes. If not, it must refuse and leave them.
fn replaces(desk: &Desk, command: &str, name: &str, bytes: &[u8]) -> bool {
    desk.write(name, bytes);
    let (code, report) = desk.json(&format!("{command} {name}"));
    if code == 2 {
        assert_eq!(report["error"]["code"], "unwritable", "{command}");
        assert_eq!(fs::read(desk.path(name)).unwrap(), bytes, "{command}");
    }
    code != 2
}

#[test]
fn each_flag_replaces_its_own_files_and_no_other_flags() {
    let desk = desk();
    let written = WRITERS.map(|[flag, command, name]| {
        assert_ne!(desk.run(&format!("{command} {name}")).code, 2, "{command}");
        (flag, name, fs::read(desk.path(name)).unwrap())
    });
    for [flag, command, name] in WRITERS {
        for (other, from, bytes) in &written {
            let replaced = replaces(&desk, command, name, bytes);
            assert_eq!(replaced, flag == *other, "{command} over {from}");
        }
    }
}

#[test]
fn no_flag_replaces_a_file_of_the_users_unless_it_is_empty() {
    let desk = desk();
    desk.run("ledger keygen ann.key");
    let foreign = [
        "recipe,inputs,outputs\nbake,3 wheat,bread\n",
        "x",
        "{}",
        r#"{"runs": [{"tool": {"driver": {"name": "clippy"}}}], "version": "2.1.0"}"#,
        "<!DOCTYPE html><html lang=\"en\"><head><title>Mine</title></head></html>",
        SHOP,
        &desk.read("ann.key"),
        &desk.run("audit shop.econ --json").stdout,
    ];
    for [_, command, name] in WRITERS {
        for text in foreign {
            assert!(!replaces(&desk, command, name, text.as_bytes()), "{command} over {text}");
        }
        assert!(replaces(&desk, command, name, b""), "{command}");
    }
}

#[test]
fn the_first_version_of_each_output_is_replaced() {
    let desk = desk();
    desk.write("shop.econ", SHOP.replace("8 gold", "9 gold"));
    for sample in fs::read_dir(SAMPLES).unwrap().map(|entry| entry.unwrap().path()) {
        let [_, command, name] = WRITERS.into_iter().find(|it| sample.ends_with(it[2])).unwrap();
        let bytes = fs::read(sample).unwrap();
        assert!(replaces(&desk, command, name, &bytes), "{command} {name}");
    }
}

#[test]
fn a_page_is_replaced_whether_or_not_it_has_a_script() {
    let desk = Desk::new();
    let mints: String = (0..4).map(|at| format!("rate mint{at}: nothing -> gold\n")).collect();
    desk.write("mints.econ", format!("currency gold\n{mints}"));
    for (model, has_script) in [("shop", false), ("mints", true), ("shop", false)] {
        assert_eq!(desk.run(&format!("audit {model}.econ --html a.html")).code, 1);
        assert_eq!(desk.read("a.html").contains("script"), has_script);
    }
}

#[test]
fn a_converted_model_is_kept_once_it_is_edited() {
    let desk = Desk::new();
    for name in ["a.econ", "a.pnml"] {
        desk.run(&format!("convert shop.econ -o {name}"));
        let text = desk.read(name);
        for (text, due) in [
            (text.replacen("100", "200", 1), false),
            (format!("{text}rate dig: nothing -> gold\n"), false),
            (text.replace('\n', "\r\n"), true),
        ] {
            for command in ["convert shop.econ -o", "convert gift.econ -o"] {
                assert_eq!(replaces(&desk, command, name, text.as_bytes()), due, "{text}");
            }
        }
    }
}

#[test]
fn a_baseline_of_either_version_is_renewed_in_place() {
    let desk = Desk::new();
    let second = br#"{"schemaVersion": 2, "kind": "baseline", "engine": "x", "loops": []}"#;
    assert!(replaces(&desk, "audit shop.econ --write-baseline", "known.json", second));
    let first = br#"{"schemaVersion": 1, "loops": []}"#;
    let renew = "audit shop.econ --baseline known.json --write-baseline";
    assert!(replaces(&desk, renew, "known.json", first));
    assert!(desk.read("known.json").contains("redeem"));
}
