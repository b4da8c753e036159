//! Files that the first version of each format wrote, which must stay readable.

use multiagent::{File, Limits, Mcts, SimulateOptions, merge, simulate};

use crate::{json, simulating::read};

const STALL: &str = include_str!("../samples/stall.econ");
/// Runs 0 to 19, with the seed 7.
const TOTALS: &str = include_str!("../samples/stall-totals.json");
/// Six iterations from the opening state.
const SEARCH: &str = include_str!("../samples/stall-search.econ");

#[test]
fn stored_totals_merge_with_runs_that_are_played_now() {
    let model = read(STALL);
    let play = |first, runs| {
        simulate(&model, &SimulateOptions::runs(runs).first_run(first).seed(7)).unwrap()
    };
    let parts = [File::new("old", TOTALS), File::new("new", play(20, 30).totals())];
    assert_eq!(json(&merge(&model, &parts).unwrap()), json(&play(0, 50)));
}

#[test]
fn a_stored_search_is_read_whole_and_goes_on() {
    let stored = read(SEARCH);
    let mut search = Mcts::resume(&read(STALL), &stored).unwrap();
    assert_eq!(search.statistics().unwrap().version(), stored.version());
    search.run(10, &Limits::new()).unwrap();
    assert_eq!(search.statistics().unwrap().open().balance(("search", "iterations")).unwrap(), 16);
}
