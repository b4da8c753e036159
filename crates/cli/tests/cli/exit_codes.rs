use serde_json::json;

use crate::{Desk, EXAMPLES, Ran};

#[test]
fn an_audit_exits_by_its_findings_and_its_status() {
    let desk = Desk::new();
    for (arguments, code, verdict) in [
        ("shop.econ --reviewed", 1, "unbounded"),
        ("shop.econ", 1, "unbounded"),
        ("shop.econ --reviewed --max-gain 1000000", 1, "unbounded"),
        ("gift.econ --reviewed", 0, "bounded"),
        ("gift.econ", 3, "bounded"),
        ("gift.econ --reviewed --max-gain 7.50", 0, "bounded"),
        ("gift.econ --max-gain 7.50", 3, "bounded"),
        ("wages.econ --reviewed", 0, "fair"),
        ("wages.econ", 3, "fair"),
        ("timed.econ --reviewed", 1, "bounded"),
        ("timed.econ --reviewed --max-gain 30", 1, "bounded"),
        ("gift.econ --reviewed --max-seconds 0", 3, "unknown"),
    ] {
        let (got, report) = desk.json(&format!("audit {arguments}"));
        assert_eq!((got, &report["verdict"]), (code, &json!(verdict)), "{arguments}");
        assert_eq!(desk.run(&format!("audit {arguments}")).code, code, "{arguments}");
    }
}

#[test]
fn a_replayed_gain_above_the_allowed_one_is_a_finding_even_unreviewed() {
    let (code, report) = Desk::new().json("audit gift.econ --max-gain 7.49");
    assert_eq!((code, &report["best"]["gain"]), (1, &json!("750")));
}

#[test]
fn a_fair_verdict_never_passes_an_allowed_gain() {
    let (code, report) = Desk::new().json("audit wages.econ --reviewed --max-gain 100");
    let gain: u128 = report["best"]["gain"].as_str().unwrap().parse().unwrap();
    assert_eq!(code, if gain > 100 { 1 } else { 3 });
}

#[test]
fn a_search_exits_by_its_outcome_and_its_status() {
    let desk = Desk::new();
    for (arguments, code, outcome, gain) in [
        ("shop.econ --depth 11 --min-gain 5 --reviewed", 1, "found", "5"),
        ("shop.econ --depth 11 --min-gain 5 --restore", 1, "found", "5"),
        ("shop.econ --depth 10 --min-gain 1 --reviewed", 0, "exhausted", "0"),
        ("shop.econ --depth 10 --min-gain 1", 3, "exhausted", "0"),
        ("shop.econ --depth 3 --min-gain 2 --target stamp", 1, "found", "2"),
        ("gift.econ --depth 2 --highest --reviewed", 0, "exhausted", "500"),
        ("gift.econ --depth 2 --highest --reviewed --restore", 0, "exhausted", "0"),
        ("gift.econ --depth 9 --min-gain 2.51", 1, "found", "500"),
        ("gift.econ --depth 9 --highest --reviewed --max-states 2", 3, "stopped", "250"),
    ] {
        let (got, report) = desk.json(&format!("search {arguments}"));
        let got = (got, &report["outcome"], &report["gain"]);
        assert_eq!(got, (code, &json!(outcome), &json!(gain)), "{arguments}");
    }
}

#[test]
fn every_report_opens_with_the_same_four_fields() {
    let desk = Desk::new();
    let version = desk.json("check gift.econ").1["version"].clone();
    assert_eq!(version.as_str().unwrap().strip_prefix("sha256:").unwrap().len(), 64);
    for line in [
        "audit gift.econ --evidence e.json",
        "search gift.econ --depth 1 --highest",
        "verify e.json",
        "check gift.econ",
        "review gift.econ",
    ] {
        let (_, report) = desk.json(line);
        let head =
            ["schemaVersion", "engine", "version", "stop"].map(|key| report.get(key).cloned());
        let engine = concat!("multiagent ", env!("CARGO_PKG_VERSION"));
        assert_eq!(
            head,
            [json!(1), json!(engine), version.clone(), json!(null)].map(Some),
            "{line}"
        );
    }
}

#[test]
fn the_examples_are_reviewed_and_give_the_answers_that_their_index_states() {
    let smithy = "smithy/prices.csv smithy/recipes.csv --start 100 --stock unlimited";
    for (files, code, verdict, bound) in [
        ("shop.econ", 1, "unbounded", None),
        ("shop-mended.econ", 0, "bounded", Some("16")),
        ("farm.econ", 0, "fair", None),
        ("cafe.json", 1, "bounded", Some("480")),
        (smithy, 1, "unbounded", None),
    ] {
        let desk = Desk::new();
        let output = desk.command(&format!("audit {files} --json")).current_dir(EXAMPLES).output();
        let (got, report) = Ran::from(output.unwrap()).json();
        assert_eq!(report["status"], "definitive", "{files}");
        assert_eq!(
            (got, &report["verdict"], report["bound"].as_str()),
            (code, &json!(verdict), bound)
        );
    }
}

#[test]
fn a_closed_stdout_leaves_the_exit_code_as_it_is() {
    for (line, code) in [("audit shop.econ", 1), ("audit gift.econ --json", 3), ("--help", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let desk = Desk::new();
        let ran = Ran::from(desk.command(line).stdout(writer).output().unwrap());
        assert_eq!((ran.code, ran.stderr.as_str()), (code, ""), "{line}");
    }
}

#[test]
fn schema_prints_the_json_schema_of_a_rulebook() {
    let (code, schema) = Desk::new().run("schema").json();
    assert_eq!(code, 0);
    assert!(schema["required"].as_array().unwrap().contains(&json!("maxTurns")));
}
