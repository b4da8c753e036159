use serde_json::json;

use crate::{Desk, simulate};

fn desk() -> Desk {
    let desk = simulate::desk();
    desk.write(
        "inn.econ",
        "currency gold\nasset ale\naccount player: 3 gold\nevery day: nothing -> 5 gold\n\
         rate drink: 4 gold -> ale\npolicy drinker: drink\npolicy miser: wait\n",
    );
    desk.write("well.econ", "currency gold\nrate draw: nothing -> 2 gold\n");
    desk
}

#[test]
fn a_population_plays_ninety_days_and_keeps_the_json_of_a_simulation() {
    let (code, report) = desk().json("simulate inn.econ --population drinker=7,miser=3");
    assert_eq!((code, &report["runs"], &report["unfinished"]), (0, &json!(10), &json!(0)));
    // A drinker spends all but 0 of 3 + 5 × 89, and then gets the last wage.
    assert_eq!(report["balances"]["player.gold"]["median"], 5);
    let money = &report["money"];
    assert_eq!([&money["faucets"], &money["sinks"]], [4_500, 7 * 448]);
    assert_eq!(money["supply"]["total"], 7 * 5 + 3 * 453);
    assert_eq!(money["weeks"].as_array().unwrap().len(), 13);
    let misers = &report["groups"][1];
    assert_eq!((&misers["policy"], &misers["money"]["sinks"]), (&json!("miser"), &json!(0)));

    let page = desk().run("simulate inn.econ --population drinker=7,miser=3").stdout;
    assert!(page.starts_with("10 players hold 1,394 gold after 90 days, up from 30."), "{page}");
}

#[test]
fn the_time_to_a_goal_is_given_for_each_group() {
    let desk = desk();
    desk.write("mine.econ", include_str!("../../../multiagent/tests/samples/mine.econ"));
    let page = desk.run("simulate mine.econ --population keen=1,idle=1 --until house>=1").stdout;
    assert!(page.contains("105 days until house >= 1: 10 for keen and 200 for idle."), "{page}");
}

#[test]
fn a_model_with_no_days_is_played_for_some_steps_and_has_no_weeks() {
    let (code, report) = desk().json("simulate well.econ --population random=2");
    assert_eq!((code, &report["unfinished"]), (0, &json!(0)));
    assert_eq!(
        (&report["money"]["faucets"], &report["money"]["weeks"]),
        (&json!(4_000), &json!([]))
    );
}

#[test]
fn what_does_not_go_with_a_population_is_refused_by_name() {
    let desk = desk();
    for (flags, said) in [
        ("inn.econ --population miser", "`miser` in the population"),
        ("inn.econ --population miser=70%", "whole number of players"),
        ("inn.econ --population miser=1,miser=2", "`miser` twice"),
        ("inn.econ --population miser=0", "one run or more"),
        ("inn.econ --population miser=18446744073709551615,drinker=1", "below 2^64"),
        ("inn.econ --population miser=1,drinkr=1", "drinker"),
        ("inn.econ --population miser=1 --runs 5", "number of runs"),
        ("inn.econ --population miser=1 --policy drinker", "policy for all"),
        ("inn.econ --population miser=1 --totals a.json", "totals"),
        ("inn.econ --population miser=1 --clock ale --html a.html", "clock"),
        ("well.econ --population random=1 --days 3", "no days"),
    ] {
        let ran = desk.run(&format!("simulate {flags}"));
        assert!(ran.code == 2 && ran.stderr.contains(said), "{flags}: {}", ran.stderr);
    }
}
