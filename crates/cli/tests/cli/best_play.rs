//! The best plan, played on Willowmere. Its best income of 1,311.7 gold a day is from HiGHS.

use std::path::Path;

use serde_json::Value;

use crate::{Desk, EXAMPLES, copy};

fn simulate(flags: &str) -> Value {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("willowmere/mended"), &desk, "game");
    let (code, report) = desk.json(&format!("simulate game {flags}"));
    assert_eq!((code, &report["unfinished"]), (0, &Value::from(0)), "{report}");
    report
}

#[test]
fn the_best_player_earns_nearly_the_best_income_and_a_casual_one_a_part_of_it() {
    let gold = |days: u32| {
        let report = simulate(&format!("--population best=4,casual=4 --days {days}"));
        [0, 1].map(|at| report["groups"][at]["balances"]["player.gold"]["mean"].as_f64().unwrap())
    };
    let (early, late) = (gold(100), gold(300));
    let [best, casual] = [0, 1].map(|at| (late[at] - early[at]) / 200.0 / 1_311.7);
    assert!((0.96..1.02).contains(&best), "{best}");
    // A fifth of the time earns more than a fifth, since it goes on what pays most.
    assert!((0.2..0.8).contains(&casual), "{casual}");
}

#[test]
fn the_house_takes_little_longer_than_its_price_at_the_best_income() {
    let report = simulate("--policy best --until house>=1 --runs 4");
    let days = report["balances"]["time"]["mean"].as_f64().unwrap() / 86_400.0;
    // The haggler costs 2,000, and takes 5,000 off the house.
    let least = 47_000.0 / 1_311.7;
    assert!((least..least + 10.0).contains(&days), "{days}");
}
