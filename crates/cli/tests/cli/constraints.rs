//! `solve --solver cp`, and the way to an outside solver and back.
//!
//! The solutions in `outside/` are what HiGHS and CBC wrote for `bakery.mps`.

use crate::Desk;

const OUTSIDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/outside");

fn sample(name: &str) -> String {
    std::fs::read_to_string(format!("{OUTSIDE}/{name}")).unwrap()
}

fn bakery() -> Desk {
    let desk = Desk::new();
    desk.write("bakery.econ", sample("bakery.econ"));
    desk
}

fn replay(desk: &Desk, solution: impl AsRef<[u8]>) -> (i32, serde_json::Value) {
    desk.write("it.sol", solution);
    desk.json("solve bakery.econ --solution it.sol")
}

#[test]
fn cp_proves_the_least_cost_and_its_evidence_verifies() {
    let desk = bakery();
    let (code, report) = desk.json("solve bakery.econ --solver cp --evidence plan.json");
    assert_eq!((code, &report["cost"], &report["optimal"]), (0, &"8".into(), &true.into()));
    assert_eq!(desk.run("verify plan.json").code, 0);

    desk.write("short.econ", sample("bakery.econ").replace("12 flour", "6 flour"));
    let (code, report) = desk.json("solve short.econ --solver cp");
    assert_eq!((code, &report["outcome"]), (1, &"unreachable".into()));
}

#[test]
fn a_rate_with_no_bound_is_named_with_its_line() {
    let desk = Desk::new();
    let rules = "asset gold, ware, crown, spent\naccount player: gold\nrate buy: gold -> ware\n\
                 rate sell: ware -> 2 gold\nrate win: 5 gold -> crown + spent\n\
                 goal crown >= 1\nminimize spent\n";
    desk.write("endless.econ", rules);
    let ran = desk.run("solve endless.econ --solver cp");
    assert_eq!(ran.code, 2);
    for part in ["endless.econ", "line 3", "`buy`", "`turns`"] {
        assert!(ran.stderr.contains(part), "{ran:?}");
    }
}

#[test]
fn the_mps_file_is_the_one_that_the_samples_answer() {
    let desk = bakery();
    assert_eq!(desk.run("solve bakery.econ --write-mps out.mps").code, 0);
    assert_eq!(desk.read("out.mps"), sample("bakery.mps"));
}

#[test]
fn outside_solutions_replay_and_are_never_called_optimal() {
    let desk = bakery();
    let files = ["highs.sol", "highs-pretty.sol", "highs-sparse.sol", "cbc.sol", "cbc-all.sol"];
    let written = [
        "solution status: optimal solution found\nobjective value:    8\nx0    1 \t(obj:4)\nx1    4 \t(obj:1)\n",
        "# Solution for model multiagent\n# Objective value = 1\nx0 1\nx1 3.9999999999e+00\nx2 -0\n",
        "bake 4\nlight 1\n",
    ];
    for text in files.map(sample).into_iter().chain(written.map(String::from)) {
        let windows = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
        let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16] {
            let (code, report) = replay(&desk, bytes);
            assert_eq!(
                (code, &report["cost"], &report["optimal"]),
                (0, &"8".into(), &false.into()),
                "{text}"
            );
        }
    }
}

#[test]
fn a_tampered_solution_is_rejected_with_the_reason() {
    let desk = bakery();
    for (from, to, reason) in [
        ("x1 4", "x1 3", "leave `loaf` at 6, which misses the goal"),
        ("x1 4", "x1 7", "leave `flour` at -2, which is below 0"),
        ("x0 1", "x0 0", "cannot be fired in any order: `bake`"),
    ] {
        let (code, report) = replay(&desk, sample("highs.sol").replacen(from, to, 1));
        assert_eq!((code, &report["outcome"]), (1, &"rejected".into()), "{report}");
        assert!(report["rejection"].as_str().unwrap().contains(reason), "{report}");
        assert!(report["cost"].is_null());
    }
    let (code, report) = replay(&desk, sample("highs.sol").replacen("x2 0", "x2 1", 1));
    assert_eq!((code, &report["cost"]), (0, &"11".into()), "the file still says 8");
}

#[test]
fn a_solution_that_cannot_be_read_is_an_error_with_its_line() {
    let desk = bakery();
    for (text, line, cause) in [
        ("x0 1\nx3 1\n", 2, "`x3` is not a column"),
        ("x0 1\n\nx1 3.5\n", 3, "not a whole number"),
        ("x0 -1\n", 1, "below 0"),
        ("x0 1\nlight 1\n", 2, "already given"),
        ("x0 NaN\n", 1, "not a number"),
        ("x0 1e30\n", 1, "too large"),
        ("x0\n", 1, "a name and a count"),
        ("", 1, "no solution"),
        ("Infeasible - objective value 0\n      0 x0  1  4\n", 1, "no solution"),
        ("Model status\nInfeasible\n\n# Primal solution values\nNone\n", 5, "no solution"),
        ("Model status\nOptimal\n# Columns 3\nx0 1\n", 4, "ends before"),
    ] {
        let (code, report) = replay(&desk, text);
        assert_eq!((code, &report["error"]["line"]), (2, &line.into()), "{report}");
        assert!(report["error"]["message"].as_str().unwrap().contains(cause), "{report}");
    }
}
