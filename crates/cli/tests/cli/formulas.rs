//! Audits of formulas, time and sums. The first line of each model in `../formulas` gives its exit code.

use std::fs;

use serde_json::{Value, json};

use crate::{
    Desk,
    cases::{SHARED, audit, rows},
};

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formulas");

fn model(name: &str) -> String {
    fs::read_to_string(format!("{MODELS}/{name}.econ")).unwrap()
}

fn report(name: &str) -> Value {
    audit(MODELS, &[&format!("{name}.econ")]).1
}

/// What is wrong with an audit, if anything is.
fn fault(folder: &str, arguments: &[&str], exit: &str, most_loops: usize) -> Option<String> {
    let (code, report) = audit(folder, arguments);
    let loops = report["loops"].as_array().map_or(0, Vec::len);
    let is_right = (exit == code.to_string() || exit == "any" && code != 2) && loops <= most_loops;
    (!is_right)
        .then(|| format!("{folder} {arguments:?}: exit {code}, {loops} loops, and {exit} is due"))
}

#[test]
fn every_model_gives_its_exit_code_and_evidence_that_verifies() {
    let files = fs::read_dir(MODELS).unwrap().map(|it| it.unwrap().file_name());
    let faults = files.filter_map(|file| {
        let file = file.to_str().unwrap();
        let text = model(file.strip_suffix(".econ").unwrap());
        fault(MODELS, &[file], &text.strip_prefix("# exit ").unwrap()[..1], 3)
    });
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn every_shared_formula_and_report_gives_its_exit_code() {
    let table = |name| fs::read_to_string(format!("{SHARED}/{name}/expected.tsv")).unwrap();
    let mut faults = Vec::new();
    for row in rows(&table("formulas")) {
        let arguments: Vec<_> = row[1].split(' ').collect();
        faults.extend(fault(&format!("{SHARED}/formulas/{}", row[0]), &arguments, row[2], 3));
    }
    for row in rows(&table("reports")) {
        let (file, most) = (format!("{}.econ", row[0]), row[2].parse().unwrap());
        faults.extend(fault(&format!("{SHARED}/reports"), &[&file], row[1], most));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_loop_that_takes_time_has_its_length_its_pace_and_what_paces_it() {
    for (name, seconds, pace) in [
        ("smelting", json!("60"), json!({"gain": "59400", "per": "hour", "by": ["time"]})),
        ("farm-over", json!("172800"), json!({"gain": "66", "per": "day", "by": ["plot"]})),
        (
            "restock-over",
            json!(null),
            json!({"gain": "200", "per": "day", "by": ["every(12 hours)"]}),
        ),
    ] {
        let found = &report(name)["loops"][0];
        assert_eq!([&found["seconds"], &found["pace"]], [&seconds, &pace], "{name}");
    }
}

#[test]
fn an_allowance_is_kept_at_the_most_that_play_earns_and_broken_just_below_it() {
    for (name, is_kept, most) in
        [("farm-allowed", true, "66"), ("farm-over", false, "66"), ("daily-quota", true, "15")]
    {
        let allow = &report(name)["allow"][0];
        assert_eq!([&allow["kept"], &allow["most"]], [&json!(is_kept), &json!(most)], "{name}");
        assert_eq!(allow["routine"].is_null(), is_kept, "{name}");
    }
}

#[test]
fn interest_compounds_from_the_least_balance_that_earns_any() {
    assert_eq!(report("daily-interest")["loops"][0]["compounds"]["amount"], "100");
}

#[test]
fn interest_is_a_loop_with_no_currency_and_on_an_account_that_is_asked_about() {
    let desk = Desk::new();
    desk.write(
        "own.econ",
        "asset gold\naccount bob: 50 gold\nevery day: nothing -> floor(5% * gold) gold\n",
    );
    let (code, report) = desk.json("audit own.econ --reviewed");
    assert_eq!(
        (code, &report["loops"][0]["target"], &report["cleared"]),
        (1, &json!("gold"), &json!([]))
    );

    let other = "currency gold\naccount bank\naccount bob: 50 gold\n\
                 every day: nothing -> floor(5% * bob.gold) bob.gold\n";
    desk.write("other.econ", other);
    assert_eq!(desk.run("audit other.econ --reviewed --target bob.gold").code, 1);
}

#[test]
fn no_income_is_stated_where_the_proof_gives_time_a_worth() {
    assert_eq!(report("daily-quota")["income"], json!([]));
}

#[test]
fn a_sum_on_the_command_line_counts_a_debt() {
    assert_eq!(audit(MODELS, &["loan.econ"]).0, 1);
    let (code, report) = audit(MODELS, &["loan.econ", "--target", "cash - debt"]);
    assert_eq!(
        (code, &report["target"], &report["bound"]),
        (0, &json!("cash - debt"), &json!("0"))
    );
}

#[test]
fn a_search_takes_a_sum_too() {
    let desk = Desk::new();
    desk.write("loan.econ", model("loan"));
    let (code, report) = desk.json(
        "search loan.econ --reviewed --depth 3 --highest --target cash+debt --evidence e.json",
    );
    assert_eq!((code, &report["gain"]), (0, &json!("600")));
    assert_eq!(desk.run("verify e.json").code, 0);
    assert_eq!(
        desk.run("search loan.econ --reviewed --depth 3 --min-gain 1 --target cash-debt").code,
        0
    );
}

#[test]
fn a_price_that_is_written_out_for_each_level_gives_its_best_round_trip() {
    let desk = Desk::new();
    let market = "currency cr\nasset gem\naccount player: 10000 cr\naccount market: 500 gem max 600 gem\n\
        rate order(s, n) for s in 1..600, n in 1..100 where n <= s: \
          (n * (700 - s)) cr + n market.gem -> n gem when market.gem == s\n\
        rate sell(s) for s in 0..599: gem -> (690 - s) cr + market.gem when market.gem == s\n";
    desk.write("market.econ", market);
    // The start pays for 50 at 200. They sell for 240, 239 and so on down to 191.
    let (code, report) = desk.json("audit market.econ --reviewed");
    assert_eq!((code, &report["loops"][0]["gain"]), (1, &json!("775")));
    assert_eq!(report["complete"], false);
}

#[test]
fn a_forged_barrier_or_pace_is_rejected() {
    let desk = Desk::new();
    for (name, pointer, forged) in [
        ("pot-mended", "/proof/barrier/unit", json!("21")),
        ("pot-mended", "/proof/barrier/products", json!([])),
        ("pot-mended", "/proof/barrier/factor/times", json!("55")),
        ("farm-allowed", "/inquiry/allow/0/proof/ties", json!([])),
        ("farm-allowed", "/inquiry/allow/0/proof", json!(null)),
        ("farm-over", "/inquiry/allow/0/kept", json!(true)),
    ] {
        desk.write("game.econ", model(name));
        desk.run("audit game.econ --reviewed --evidence e.json");
        assert_eq!(desk.run("verify e.json").code, 0);
        let mut evidence: Value = serde_json::from_str(&desk.read("e.json")).unwrap();
        *evidence["claim"]["audit"].pointer_mut(pointer).unwrap() = forged;
        desk.write("e.json", evidence.to_string());
        assert_eq!(desk.run("verify e.json").code, 1, "{name} {pointer}");
    }
}

#[test]
fn stored_evidence_of_a_barrier_a_pace_and_a_routine_verifies() {
    let desk = Desk::new();
    for sample in [
        include_str!("../samples/barrier.json"),
        include_str!("../samples/pace.json"),
        include_str!("../samples/routine.json"),
    ] {
        desk.write("e.json", sample);
        let (code, report) = desk.json("verify e.json");
        assert_eq!((code, &report["status"]), (0, &json!("definitive")));
    }
}
