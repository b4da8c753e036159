//! Files that each version of each format wrote, which must stay readable.

use multiagent::{
    AuditOptions, Baseline, Conclusion, File, Limits, Mcts, Receipt, Reviews, SimulateOptions,
    Snapshot, audit, merge, simulate, verify,
};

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
fn stored_totals_keep_the_days_of_their_runs() {
    let model = read(include_str!("../samples/mine.econ"));
    let play = |first, runs| {
        simulate(&model, &SimulateOptions::runs(runs).first_run(first).days(5)).unwrap()
    };
    let stored = File::new("old", include_str!("../samples/mine-totals.json"));
    let merged = merge(&model, &[stored, File::new("new", play(9, 6).totals())]).unwrap();
    assert_eq!((json(&merged), merged.days().unwrap().mean()), (json(&play(0, 15)), Some(5.0)));
}

#[test]
fn a_stored_search_is_read_whole_and_goes_on() {
    let stored = read(SEARCH);
    let mut search = Mcts::resume(&read(STALL), &stored).unwrap();
    assert_eq!(search.statistics().unwrap().version(), stored.version());
    search.run(10, &Limits::new()).unwrap();
    assert_eq!(search.statistics().unwrap().open().balance(("search", "iterations")).unwrap(), 16);
}

#[test]
fn a_stored_review_still_vouches_for_its_model() {
    let file = File::new("stall.econ.review", include_str!("../samples/stall.econ.review"));
    let reviews = Reviews::read(&file).unwrap();
    assert!(reviews.vouches_for(&read(STALL)) && reviews.has_subject("stall.econ"));
    assert!(!reviews.vouches_for(&read(&STALL.replace("1.50", "1.51"))));
}

#[test]
fn a_stored_baseline_accepts_its_loop_and_is_clear_if_it_has_the_gain() {
    let shop = read(include_str!("../../../../examples/shop.econ")).reviewed();
    for (text, due) in [
        (include_str!("../samples/shop-baseline.json"), Conclusion::Undecided),
        (include_str!("../samples/shop-baseline-2.json"), Conclusion::Clear),
    ] {
        let baseline = Baseline::read(&File::new("known.json", text)).unwrap();
        let report = audit(&shop, &AuditOptions::new().baseline(baseline)).unwrap();
        assert!(report.loops().len() == 1 && report.loops()[0].is_accepted());
        assert_eq!(report.conclusion(), due);
    }
}

#[test]
fn a_stored_snapshot_resumes_with_its_draw_pending() {
    let stored: Snapshot =
        serde_json::from_str(include_str!("../samples/stall-snapshot.json")).unwrap();
    let economy = read(STALL).resume(&stored).unwrap();
    assert_eq!(economy.pending_outcome().unwrap().rate(), "raffle");
    assert_eq!((economy.balance("eur").unwrap(), economy.snapshot()), (500.into(), stored));
}

#[test]
fn stored_receipts_replay() {
    let stored: Vec<Receipt> =
        serde_json::from_str(include_str!("../samples/stall-receipts.json")).unwrap();
    let mut economy = read(STALL).open();
    economy.replay(&stored).unwrap();
    assert_eq!(economy.balance("eur").unwrap(), 300);
}

#[test]
fn stored_evidence_of_a_survey_a_strategy_and_an_inquiry_holds() {
    for stored in [
        include_str!("../samples/surveyed.json"),
        include_str!("../samples/strategy.json"),
        include_str!("../samples/inquiry.json"),
    ] {
        let report = verify(stored, &Limits::new()).unwrap();
        assert!(report.is_valid(), "{:?}", report.reason());
    }
}
