#[allow(dead_code, reason = "its `main` only prints the story")]
#[path = "../../examples/mission_clock.rs"]
mod clock;

use multiagent::{ExploreOptions, SolveOptions, explore, solve};

#[test]
fn the_mission_ends_at_2_hours_55_minutes_and_1_second() {
    let story = clock::story().unwrap();
    assert_eq!(story, "The agent is Dead, with 2 hours, 55 minutes and 1 second.");
}

#[test]
fn the_model_allows_no_other_story() {
    // 500 seconds for battery, 10,000 for trust, and the death.
    let model = clock::model(1_000_000).unwrap();
    let options = ExploreOptions::new().always("Dead == 0 or Second == 10501");
    let report = explore(&model, &options).unwrap();
    assert_eq!((report.states(), report.edges(), report.holds()), (10_502, 10_501, Some(true)));
}

#[test]
fn the_agent_also_dies_when_the_mission_has_no_second_left() {
    let report = solve(&clock::model(7).unwrap(), &SolveOptions::new()).unwrap();
    assert_eq!(report.cost(), Some(&8.into()));
}
