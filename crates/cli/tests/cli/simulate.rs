use serde_json::{Value, json};

use crate::{Desk, EXAMPLES, Ran};

/// Each flip takes a day, and wins 2.50 with the chance `odds`.
pub(crate) const COIN: &str = "let odds = 25%\nlet prize = 2.50\ncurrency eur decimals 2\nasset day\n\
    rate flip: nothing -> day + one of { odds: prize eur, else: nothing }\n\
    rate idle: nothing -> day\npolicy keen: flip\ngoal eur >= 5\n";

pub(crate) fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("coin.econ", COIN);
    for game in ["free-to-play", "tic-tac-toe"] {
        let text = std::fs::read(format!("{EXAMPLES}/games/{game}.econ")).unwrap();
        desk.write(&format!("{game}.econ"), text);
    }
    desk
}

fn mean(report: &Value, slot: &str) -> f64 {
    report["balances"][slot]["mean"].as_f64().unwrap()
}

#[test]
fn the_days_until_a_prize_are_geometric_and_amounts_are_in_major_units() {
    let line = "simulate coin.econ --runs 20000 --seed 3 --policy keen --until eur>=1";
    let (code, report) = desk().json(line);
    assert_eq!((code, &report["runs"], &report["unfinished"]), (0, &json!(20_000), &json!(0)));
    // The mean is 4 with a standard error of 0.025, and 0.75^n first passes 0.9, 0.5 and 0.1 here.
    let day = &report["balances"]["player.day"];
    assert!((mean(&report, "player.day") - 4.0).abs() < 0.1, "{day}");
    assert_eq!([&day["p10"], &day["median"]], [1, 3]);
    assert!(day["p90"] == 8 || day["p90"] == 9, "0.75^8 is 0.1001");
    assert_eq!(report["balances"]["player.eur"]["median"], 2.5);

    // 0.75^2 of the runs are 11,250, with a standard deviation of 70.
    let (code, cut) = desk().json(&format!("{line} --steps 2"));
    assert!(code == 0 && (10_970..11_530).contains(&cut["unfinished"].as_u64().unwrap()), "{cut}");
}

#[test]
fn threads_do_not_change_a_byte_and_the_seed_does() {
    let desk = desk();
    for line in [
        "free-to-play.econ --runs 300 --steps 400",
        "tic-tac-toe.econ --runs 30 --policy o=mcts --iterations 20 --look-ahead 4",
        "coin.econ --runs 100 --steps 9 --sweep odds=10%,60%",
    ] {
        let with = |flags: &str| desk.run(&format!("simulate {line} --json {flags}")).stdout;
        let one = with("--threads 1");
        assert!(one.contains("balances"), "{one}");
        for threads in [2, 7, usize::MAX] {
            assert_eq!(with(&format!("--threads {threads}")), one, "{line}");
        }
        assert_ne!(with("--seed 1").replace("\"seed\": \"1\"", "\"seed\": \"0\""), one);
    }
}

#[test]
fn a_player_can_have_a_policy_of_its_own() {
    let (_, report) = desk().json("simulate tic-tac-toe.econ --runs 10 --policy x=mcts");
    assert_eq!(report["policies"], json!({ "x": "mcts(2000, 100)", "o": "random" }));
    assert_eq!(report["balances"]["o.score"]["max"], 0);
}

#[test]
fn each_report_leads_with_its_answer() {
    let desk = desk();
    let lines = [
        "simulate free-to-play.econ --policy casual --until sword>=1 --target day",
        "simulate coin.econ --policy keen --until eur>=5 --steps 10",
        "simulate coin.econ --steps 200",
        "simulate coin.econ --until eur>=5 --steps 1 --runs 1",
        "simulate tic-tac-toe.econ --runs 200",
        "simulate coin.econ --max-seconds 0",
        "simulate coin.econ --policy keen --until eur>=5 --sweep odds=25%..75%:25% --sweep prize=1,5",
    ];
    let shown = lines.map(|line| format!("$ {line}\n{}", desk.run(line).stdout));
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn a_sweep_gives_what_each_set_of_values_gives_alone() {
    let (desk, line) = (desk(), "simulate coin.econ --runs 50 --steps 8");
    let (code, swept) =
        desk.json(&format!("{line} --sweep prize=0.5..1.6:0.5,7 --sweep odds=9%..10%"));
    let prizes = ["0.5", "1.0", "1.5", "7"];
    let points = prizes.into_iter().flat_map(|prize| ["9%", "10%"].map(|odds| (prize, odds)));
    let alone = points.map(|(prize, odds)| {
        let (_, mut report) = desk.json(&format!("{line} --set prize={prize} --set odds={odds}"));
        report["set"] = json!({ "prize": prize, "odds": odds });
        report
    });
    assert_eq!((code, &swept["sweep"]), (0, &alone.collect()));
    assert_eq!(swept["version"], desk.json("check coin.econ").1["version"]);
}

#[test]
fn bad_input_names_its_cause() {
    let desk = desk();
    for (flags, cause) in [
        ("--policy kean", "did you mean `keen`?"),
        ("--policy bob=keen", "no player `bob`"),
        ("--policy keen --policy random", "twice for all players"),
        ("--iterations 5", "choose the policy `mcts`"),
        ("--policy mcts --iterations 0", "--iterations"),
        ("--until eur>=", "condition:1"),
        ("--until gold>=1", "no asset `gold`"),
        ("--target dya", "did you mean `day`?"),
        ("--html a.html --clock dya", "--clock: no asset"),
        ("--runs 0", "--runs"),
        ("--runs -1", "--runs"),
        ("--runs 99999999999999999999", "too large"),
        ("--seed 99999999999999999999", "too large"),
        ("--first-run 18446744073709551615", "below 2^64"),
        ("--sweep prize", "a name and its values"),
        ("--sweep prize=1,,2", "a name and its values"),
        ("--sweep prize=5..1", "rising range"),
        ("--sweep prize=1..5:0", "rising range"),
        ("--sweep odds=1%..5", "rising range"),
        ("--sweep prize=1..99999999999999999999999999", "at most 1000 values"),
        ("--sweep prize=1..40 --sweep odds=1%..40%", "more than 1000 simulations"),
        ("--sweep prize=1,2 --set prize=3", "more than one sweep or setting"),
        ("--sweep price=1,2", "did you mean `prize`?"),
        ("--steps 1 --sweep odds=50%,150%", "with odds=150%"),
        ("--sweep prize=1,2 --html a.html", "cannot be used with"),
        ("--merge a.json --seed 1", "cannot be used with"),
        ("--merge coin.econ", "not the totals of a simulation"),
        ("--trajectories a.txt", "`.csv` or `.jsonl`"),
    ] {
        let Ran { code, stdout, stderr } = desk.run(&format!("simulate coin.econ {flags}"));
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{flags}: {stderr}");
    }
}

#[test]
fn huge_numbers_end_at_a_limit() {
    let (desk, most) = (desk(), u64::MAX);
    for flags in [
        format!("--runs {most} --steps 1"),
        format!("--steps {most}"),
        format!("--steps {most} --trajectories a.csv --html a.html"),
        format!("--policy mcts --iterations {most}"),
        format!("--policy mcts --look-ahead {most} --steps {most}"),
    ] {
        let (code, report) = desk.json(&format!("simulate coin.econ {flags} --max-seconds 0.2"));
        assert_eq!((code, &report["stop"]), (3, &json!("time")), "{flags}");
    }
    let (code, swept) = desk.json("simulate coin.econ --sweep prize=1..900 --max-seconds 0");
    assert_eq!((code, &swept["stop"], &swept["sweep"][1]), (3, &json!("time"), &Value::Null));

    let vast =
        format!("simulate coin.econ --steps 9 --set prize=1{} --html a.html", "0".repeat(400));
    assert!(desk.run(&vast).stdout.starts_with("On average, eur ends at beyond 1e308"));
    assert!(!desk.read("a.html").contains("NaN"));
    assert_eq!(desk.json(&format!("{vast} --max-digits 50")).1["stop"], "digits");
}

#[test]
fn search_and_solve_refuse_chance_and_point_to_simulate() {
    for line in
        ["search coin.econ --depth 3 --highest", "solve coin.econ", "solve coin.econ --solver cp"]
    {
        let Ran { code, stderr, .. } = desk().run(line);
        assert!(code == 2 && stderr.contains("`simulate`"), "{line}: {stderr}");
    }
}

#[test]
fn check_counts_players_and_policies_and_not_the_slots_of_nature() {
    let desk = desk();
    let first = |line| desk.run(line).stdout.lines().next().unwrap().to_owned();
    assert_eq!(
        first("check coin.econ"),
        "Valid model: 2 rates, 2 assets, 1 account, 2 slots, 1 policy."
    );
    assert!(first("check tic-tac-toe.econ").ends_with(" slots, 2 players."));
}

#[test]
fn a_run_to_a_date_is_told_and_charted_in_days() {
    let desk = desk();
    desk.write(
        "bank.econ",
        "currency gold\nasset saved\naccount player: 100 gold\npolicy thrifty: deposit\n\
         rate deposit: n gold -> n saved choose n in 1..1000000000000\n\
         every day: nothing -> floor(10% * saved) saved\n",
    );
    let run = |until: &str, flags: &str| {
        let line = format!("simulate bank.econ --runs 2 --policy thrifty {flags}");
        Ran::from(desk.command(&line).args(["--until", until]).output().unwrap())
    };
    let (code, report) = run("time >= 3 days", "--json --html a.html --trajectories a.csv").json();
    assert_eq!((code, &report["until"]), (0, &json!("time >= 3 days")));
    assert_eq!([mean(&report, "player.saved"), mean(&report, "time")], [133.0, 259_200.0]);
    assert!(desk.read("a.html").contains(">days</text>"));
    assert_eq!(desk.read("a.csv").lines().nth(2), Some("0,1,deposit,n=100,,0,100,0.000"));

    let dated = run("time >= 3 days", "--target saved").stdout;
    assert!(dated.starts_with("On average, saved is 133 when time >= 3 days."), "{dated}");
    let timed = run("saved >= 120", "").stdout;
    assert!(timed.starts_with("On average, it takes 2 days until saved >= 120."), "{timed}");
}
