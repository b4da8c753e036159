use serde_json::json;

use crate::{Desk, EXAMPLES, Ran};

/// Eight eggs cost 16.00 as a box and two singles, and 20.00 in the two steps of two boxes.
const EGGS: &str = "currency eur decimals 2\nasset egg\n\
                    rate single: nothing -> egg + 3 eur\nrate box: nothing -> 6 egg + 10 eur\n\
                    goal egg >= 8\nminimize eur\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("eggs.econ", EGGS);
    desk.write("wrong.econ", EGGS.to_owned() + "estimate 50 when egg == 6\n");
    desk.write("far.econ", crate::GIFT.to_owned() + "goal eur >= 10\n");
    desk
}

#[test]
fn the_exit_code_follows_the_outcome_and_not_the_review() {
    let desk = desk();
    for (line, code, due) in [
        ("eggs.econ", 0, json!(["found", "1600", true, null])),
        ("eggs.econ --solver dijkstra", 0, json!(["found", "1600", true, null])),
        ("eggs.econ --solver bfs", 0, json!(["found", "2000", false, null])),
        ("far.econ", 1, json!(["unreachable", null, false, null])),
        ("eggs.econ --max-seconds 0", 3, json!(["stopped", null, false, "time"])),
        ("eggs.econ --max-states 1", 3, json!(["stopped", null, false, "states"])),
    ] {
        let (got, report) = desk.json(&format!("solve {line}"));
        let fields = ["outcome", "cost", "optimal", "stop"].map(|name| &report[name]);
        assert_eq!((got, json!(fields)), (code, due), "{line}");
    }
}

#[test]
fn a_model_with_no_goal_is_bad_input() {
    let (code, report) = desk().json("solve shop.econ");
    let error = &report["error"];
    assert_eq!((code, &error["code"], &error["file"]), (2, &json!("no-goal"), &json!("shop.econ")));
}

#[test]
fn each_report_leads_with_its_answer_and_evidence_claims_no_more_than_a_plan() {
    let desk = desk();
    let lines = [
        "solve eggs.econ --reviewed --evidence e.json",
        "verify e.json",
        "solve eggs.econ --solver bfs",
        "solve eggs.econ --reviewed --max-states 1",
        "solve wrong.econ --reviewed",
        "solve far.econ --reviewed --evidence e.json",
        "verify e.json",
    ];
    let shown = lines.map(|line| format!("$ {line}\n{}", desk.run(line).stdout));
    insta::assert_snapshot!(shown.join("\n"));
}

fn example(line: &str) -> Ran {
    Desk::new().command(line).current_dir(EXAMPLES).output().unwrap().into()
}

#[test]
fn the_examples_have_their_least_costs() {
    // By Carrow, 45 + 50 miles. Two keys fetched, two doors opened and passed, is 2 × (3 + 2) steps.
    // Nine planks: a log at hand and one for 30, sawn for 2 each, and a plank for 9. They leave
    // nine offcuts by the third fire.
    for (file, cost) in [("roads", "95"), ("maze", "10"), ("workshop", "43")] {
        for solver in ["dijkstra", "astar"] {
            let line = format!("solve planning/{file}.econ --solver {solver} --json");
            let (code, report) = example(&line).json();
            let fields = ["cost", "optimal", "status", "unprovedEstimate"].map(|it| &report[it]);
            assert_eq!(
                (code, json!(fields)),
                (0, json!([cost, true, "definitive", null])),
                "{line}"
            );
        }
    }
}

#[test]
fn the_examples_print_their_plans_and_their_expansions() {
    let lines = [
        "solve planning/roads.econ --pareto",
        "check planning/roads.econ",
        "solve planning/maze.econ --solver bfs",
        "solve planning/workshop.econ",
    ];
    let shown = lines.map(|line| format!("$ {line}\n{}", example(line).stdout));
    insta::assert_snapshot!(shown.join("\n"));
}
