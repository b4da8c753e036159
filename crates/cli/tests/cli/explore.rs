use std::fs;

use serde_json::{Value, json};

use crate::{Desk, Ran};

const NETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/nets");

fn always(desk: &Desk, line: &str, condition: &str) -> Ran {
    desk.command(line).args(["--always", condition]).output().unwrap().into()
}

fn fields<const N: usize>(report: &Value, names: [&str; N]) -> Value {
    names.iter().map(|&name| report[name].clone()).collect()
}

#[test]
fn a_complete_count_is_clear_even_unreviewed_and_with_a_deadlock() {
    let (code, report) = Desk::new().json("explore gift.econ");
    let counts = fields(&report, ["complete", "states", "edges", "deadlock", "stop"]);
    assert_eq!((code, counts), (0, json!([true, 4, 3, true, null])));
    assert_eq!(report["toDeadlock"]["steps"].as_array().unwrap().len(), 3);
    assert_eq!(fields(&report["highest"][0], ["asset", "amount"]), json!(["eur", "750"]));
}

#[test]
fn a_stop_or_a_depth_never_rules_out_a_deadlock() {
    let desk = Desk::new();
    for (flags, exit, holds) in [("--max-states 3", 3, json!(null)), ("--depth 2", 0, json!(true))]
    {
        let (code, report) =
            always(&desk, &format!("explore gift.econ --json {flags}"), "eur < 7").json();
        assert_eq!(
            (code, fields(&report, ["complete", "deadlock", "holds"])),
            (exit, json!([false, null, holds]))
        );
    }
}

#[test]
fn each_report_says_what_it_covered_and_so_does_its_evidence() {
    let desk = Desk::new();
    let mut pages = String::new();
    for (line, condition, exit) in [
        ("gift.econ", None, 0),
        ("gift.econ", Some("eur <= 7.5 and (voucher > 0 or eur > 0)"), 0),
        ("shop.econ --reviewed", Some("gold <= 100"), 1),
        ("shop.econ --reviewed --depth 10", Some("gold <= 100"), 0),
        ("shop.econ --reviewed --max-states 9", Some("gold <= 100"), 3),
    ] {
        let line = format!("explore {line} --evidence e.json");
        let ran = condition.map_or_else(|| desk.run(&line), |it| always(&desk, &line, it));
        let verified = desk.run("verify e.json");
        assert_eq!((ran.code, verified.code), (exit, 0), "{line}");
        pages +=
            &format!("$ {line}\n{}{}\n\n", ran.stdout, verified.stdout.lines().next().unwrap());
    }
    insta::assert_snapshot!(pages);
}

#[test]
#[ignore = "needs ../shared"]
fn the_contests_nets_have_their_published_answers() {
    let (desk, mut checked) = (Desk::new(), 0);
    for row in fs::read_to_string(format!("{NETS}/expected.tsv")).unwrap().lines().skip(1) {
        let cells: Vec<_> = row.split('\t').collect();
        let [states, edges, most] = [1, 2, 3].map(|at| cells[at].parse::<u64>().unwrap());
        if edges > 15_000_000 {
            continue;
        }
        let mut command = desk.command("explore --json");
        let ran = command.arg(format!("{NETS}/{}.pnml", cells[0])).output().unwrap();
        let (code, report) = Ran::from(ran).json();
        let counts = fields(&report, ["complete", "states", "edges", "deadlock"]);
        assert_eq!((code, counts), (0, json!([true, states, edges, cells[5] == "TRUE"])), "{row}");
        let highest = report["highest"].as_array().unwrap().iter();
        let highest = highest.map(|it| it["amount"].as_str().unwrap().parse::<u64>().unwrap());
        assert_eq!(highest.max(), Some(most), "{row}");
        checked += 1;
    }
    assert!(checked >= 6);
}
