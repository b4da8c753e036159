//! What `simulate` writes and reads beside its report.

use serde_json::{Value, json};

use crate::simulate::desk;

/// Two sure steps, under names that a spreadsheet or a browser would act on.
const HOSTILE: &str = "currency eur decimals 2\nasset \"<script>\"\naccount \"-me\": 2 \"<script>\"\n\
                       rate \"=cmd(), 1\": \"<script>\" -> 1.50 eur\n";

#[test]
fn merged_ranges_are_the_single_run_to_the_byte() {
    let (desk, model) = (desk(), "simulate free-to-play.econ");
    let play = |flags: &str| desk.run(&format!("{model} --seed 5 --until hero>=1 {flags}"));
    play("--first-run 70 --runs 130 --totals b.json");
    play("--runs 70 --totals a.json");
    for form in ["--json", "--target day"] {
        let whole = play(&format!("--runs 200 --totals whole.json {form}"));
        let merged = desk.run(&format!("{model} --merge b.json a.json --totals both.json {form}"));
        assert_eq!((merged.code, merged.stdout), (0, whole.stdout));
        assert_eq!(desk.read("both.json"), desk.read("whole.json"));
    }
    for (line, cause) in [
        (format!("{model} --merge a.json whole.json"), "run 0 would be counted twice"),
        (format!("{model} --merge a.json --totals a.json"), "another flag names too"),
        (format!("{model} --merge a.json --set daily_gems=1"), "another model"),
    ] {
        let ran = desk.run(&line);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn a_table_of_trajectories_has_every_step_and_no_formula() {
    let desk = desk();
    desk.write("a.econ", HOSTILE);
    for _ in 0..2 {
        assert_eq!(desk.run("simulate a.econ --runs 1 --first-run 4 --trajectories t.csv").code, 0);
    }
    let expected = r#"run,step,rate,roles,outcome,'-me.eur,'-me.<script>
4,0,,,,0.00,2
4,1,"'=cmd(), 1",,,1.50,1
4,2,"'=cmd(), 1",,,3.00,0
"#;
    assert_eq!(desk.read("t.csv"), expected);
}

#[test]
fn lines_of_trajectories_add_up_to_the_report() {
    let (desk, line) = (desk(), "simulate coin.econ --runs 40 --steps 6");
    let (_, report) = desk.json(&format!("{line} --trajectories t.jsonl"));
    assert_eq!(report, desk.json(line).1);
    let rows: Vec<Value> = desk.read("t.jsonl").lines().map(|it| it.parse().unwrap()).collect();
    assert_eq!(rows.len(), 40 * 7);
    let mut total = 0;
    for (number, run) in rows.chunks(7).enumerate() {
        let mut cents = 0;
        for (step, row) in run.iter().enumerate() {
            cents += if row["outcome"] == 1 { 250 } else { 0 };
            assert_eq!([&row["run"], &row["step"]], [number, step]);
            assert_eq!(row["outcome"].is_number(), row["rate"] == "flip");
            let held = json!({ "player.eur": cents.to_string(), "player.day": step.to_string() });
            assert_eq!(row["balances"], held);
        }
        total += cents;
    }
    assert_eq!(report["balances"]["player.eur"]["mean"], f64::from(total) / 4_000.0);
}

#[test]
fn after_a_stop_the_trajectories_are_those_of_the_reported_runs() {
    let desk = desk();
    let line =
        "simulate coin.econ --runs 999999999 --steps 3 --max-seconds 0.2 --trajectories t.csv";
    let (code, report) = desk.json(line);
    let rows = desk.read("t.csv").lines().count() as u64;
    assert_eq!((code, rows), (3, 1 + 4 * report["runs"].as_u64().unwrap()));
}

#[test]
fn no_output_replaces_an_input_or_a_table_of_the_users() {
    let desk = desk();
    // A table may well be the trajectories of an earlier simulation.
    let table = "run,step,rate,roles,outcome\n1,2,3,4,5\n";
    for name in ["read.csv", "read.txt"] {
        desk.write(name, table);
    }
    desk.write("prices.csv", "item,buy,sell\n");
    desk.write(
        "a.econ",
        "currency gold\ntable a(run) from \"read.csv\"\ntable b(run) from \"read.txt\"\n\
         rate earn: nothing -> gold\n",
    );
    for flags in [
        "--trajectories read.csv",
        "--trajectories prices.csv",
        "--totals read.txt",
        "--html a.econ",
        "--html t.csv --trajectories t.csv",
    ] {
        let (code, report) = desk.json(&format!("simulate a.econ --steps 1 {flags}"));
        assert_eq!((code, &report["error"]["code"]), (2, &json!("unwritable")), "{flags}");
    }
    assert_eq!(desk.run("simulate a.econ --trajectories t.csv --policy none").code, 2);
    assert!(desk.read("read.csv") == table && !desk.path("t.csv").exists());
}

#[test]
fn the_page_escapes_names_and_fetches_nothing() {
    let desk = desk();
    desk.write("a.econ", HOSTILE);
    assert_eq!(desk.run("simulate a.econ --html a.html").code, 0);
    let page = desk.read("a.html");
    assert!(
        page.contains("<h1>On average, eur ends at 3.00.</h1>") && page.contains("&lt;script&gt;")
    );
    assert!(["<script", "src=", "href=", "url("].iter().all(|it| !page.contains(it)));
}

#[test]
fn the_page_draws_each_run_in_a_bar_and_the_median_inside_its_band() {
    let desk = desk();
    desk.run("simulate coin.econ --policy keen --steps 40 --html a.html --clock day");
    let page = desk.read("a.html");
    let each = |before: &'static str, after: &'static str| {
        page.split(before).skip(1).map(move |rest| rest.split(after).next().unwrap())
    };
    let bars = each("<meter value=\"", "\"");
    assert_eq!(bars.map(|runs| runs.parse::<u64>().unwrap()).sum::<u64>(), 1_000);

    let heights = |path: &str| -> Vec<f64> {
        path.split('L').map(|point| point.split_once(' ').unwrap().1.parse().unwrap()).collect()
    };
    let line = heights(each("class=\"line\" d=\"M", "\"").next().unwrap());
    let band = heights(each("class=\"spread\" d=\"M", "Z").next().unwrap());
    assert_eq!((line.len(), band.len()), (41, 82));
    // The heads in 40 flips at one in four have the percentiles 7, 10 and 14. Each may be one off.
    let share = |height: f64| (line[0] - height) / (line[0] - band[41]);
    assert!((0.4..0.62).contains(&share(band[40])) && (0.6..0.85).contains(&share(line[40])));
}
