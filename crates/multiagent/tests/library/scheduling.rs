//! The job shop of the examples, by the constraint solver.

use std::fmt::Write;

use multiagent::{Algorithm, File, Model, ReadOptions, SolveOptions, SolveReport, solve};

const JOB_SHOP: &str = include_str!("../../../../examples/planning/job-shop.econ");

fn schedule(text: &str, options: &ReadOptions) -> SolveReport {
    let model = Model::read(vec![File::new("job-shop.econ", text)], options).unwrap();
    solve(&model, &SolveOptions::new().algorithm(Algorithm::Cp)).unwrap()
}

/// Trying every order in which its nine operations can be dispatched gives 11.
#[test]
fn the_example_takes_11_hours() {
    let report = schedule(JOB_SHOP, &ReadOptions::new());
    assert_eq!((report.cost(), report.is_optimal()), (Some(&11.into()), true));
}

#[test]
#[ignore = "needs ../shared"]
fn the_same_rules_prove_55_for_ft06() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/jobshop/ft06.txt");
    let ft06 = std::fs::read_to_string(path).unwrap();
    let ids = "\n  0\n  1\n  2\n  3\n  4\n  5\n";
    let mut tables = format!("table machines(machine):{ids}table jobs(job):{ids}");
    tables += "table operations(job, step, machine, hours):\n";
    for (job, line) in ft06.lines().filter(|line| !line.starts_with('#')).skip(1).enumerate() {
        let numbers: Vec<_> = line.split_whitespace().collect();
        for (step, pair) in numbers.chunks(2).enumerate() {
            writeln!(tables, "  {job}, {step}, {}, {}", pair[0], pair[1]).unwrap();
        }
    }
    let [start, end] = ["table machines", "asset ready"].map(|it| JOB_SHOP.find(it).unwrap());
    let text = format!("{}{tables}{}", &JOB_SHOP[..start], &JOB_SHOP[end..]);
    let report = schedule(&text, &ReadOptions::new().set("horizon", "60").set("steps", "6"));
    assert_eq!((report.cost(), report.is_optimal()), (Some(&55.into()), true));
}
