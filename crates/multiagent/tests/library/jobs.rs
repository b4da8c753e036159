use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use multiagent::{
    AuditOptions, AuditReport, Certificate, Conclusion, Economy, Error, Limits, Model,
    ModelBuilder, Outcome, Rate, SearchOptions, SearchReport, Status, Step, Stop, Verdict,
    VerifyReport, Withheld, audit, search, verify,
};
use serde_json::json as expect;

use crate::{Account::*, Asset::*, json, shop};

fn settled(builder: ModelBuilder) -> Model {
    builder.build().unwrap().reviewed()
}

fn audited(model: &Model) -> AuditReport {
    audit(model, &AuditOptions::new()).unwrap()
}

#[test]
fn a_reported_loop_can_be_played_again_and_again() {
    let model = settled(shop(15));
    let report = audited(&model);
    let [found] = report.loops() else { panic!("{report:?}") };
    assert_eq!((report.verdict(), report.conclusion()), (Verdict::Unbounded, Conclusion::Finding));
    assert_eq!(found.certificate(), Some(Certificate::Cycle));
    let mut economy = model.open();
    economy.run(found.setup()).unwrap();
    economy.run(&[Step::repeat(1000, found.steps())]).unwrap();
    assert_eq!(economy.balance(Gold).unwrap(), 5100);
}

#[test]
fn a_fix_is_the_price_at_which_the_loop_breaks_even() {
    let report = audited(&settled(shop(15)));
    let fixes = report.loops()[0].fixes();
    let redeem = fixes.iter().find(|fix| fix.rate() == "redeem").unwrap();
    assert_eq!((redeem.from(), redeem.to(), redeem.location()), (&15.into(), &10.into(), None));
    assert_eq!(audited(&settled(shop(10))).conclusion(), Conclusion::Clear);
    assert_eq!(audited(&settled(shop(11))).conclusion(), Conclusion::Finding);
}

#[test]
fn a_provisional_report_keeps_its_verdict_and_has_no_certificate() {
    let looping = audited(&shop(15).build().unwrap());
    assert_eq!((looping.verdict(), looping.status()), (Verdict::Unbounded, Status::Provisional));
    assert_eq!(looping.loops()[0].certificate(), None);
    assert_eq!(looping.loops()[0].withheld(), [Withheld::Unreviewed]);

    let bounded = audited(&settled(shop(10).open_assumption("tax", "There is none.")));
    assert_eq!(bounded.verdict(), Verdict::Bounded);
    assert!(serde_json::json!(bounded)["certificate"].is_null());
    assert_eq!(bounded.conclusion(), Conclusion::Undecided);
}

#[test]
fn bound_and_best_are_in_the_json_only_where_they_apply() {
    let keys = |model| {
        let report = json(&audited(&settled(model)));
        ["verdict", "bound", "best"].map(|key| report.get(key).cloned())
    };
    let best = expect!({ "gain": "0", "steps": [] });
    assert_eq!(keys(shop(10)), [Some(expect!("bounded")), Some(expect!("0")), Some(best)]);
    assert_eq!(keys(shop(15)), [Some(expect!("unbounded")), None, None]);
    let wages = Rate::new("wages").intended().produce(5, Gold);
    assert_eq!(keys(shop(10).rate(wages)), [Some(expect!("fair")), None, None]);
}

#[test]
fn the_allowed_gain_decides_the_conclusion() {
    // The five stamps at the start are worth 10 gold, and nothing else pays.
    let model = settled(shop(10).holds(5, Stamp));
    let allow = |gain| audit(&model, &AuditOptions::new().max_gain(gain));
    assert_eq!(allow(10).unwrap().conclusion(), Conclusion::Clear);
    assert_eq!(allow(9).unwrap().conclusion(), Conclusion::Finding);
    assert_eq!(allow(-1).unwrap_err().code(), "negative-amount");
}

#[test]
fn a_target_is_any_slot_that_can_hold_something() {
    let tip = Rate::new("tip").consume(1, Gold).produce(1, (Shop, Gold));
    let model = Model::builder().assets([Gold, Stamp]).accounts([Ann, Shop]).holds(7, Gold);
    let model = settled(model.rate(tip));
    for options in
        [AuditOptions::new().target((Shop, Gold)), AuditOptions::new().target("Shop.Gold")]
    {
        let report = audit(&model, &options).unwrap();
        assert_eq!((report.targets()[0].target(), report.bound()), ("Shop.Gold", Some(&7.into())));
    }
    let refuse = |options| audit(&model, &options).unwrap_err();
    assert_eq!(refuse(AuditOptions::new().max_gain(1)).code(), "no-target");
    assert_eq!(refuse(AuditOptions::new().target("Shop.Stamp")).code(), "bad-target");
    assert_eq!(refuse(AuditOptions::new().target("Shp.Gold")).help(), Some("did you mean `Shop`?"));
}

#[test]
fn search_finds_the_shortest_way_one_firing_a_step() {
    let model = settled(shop(15));
    let found = search(&model, &SearchOptions::depth(11).min_gain(1)).unwrap();
    assert_eq!((found.outcome(), found.gain()), (Outcome::Found, &5.into()));
    assert_eq!(found.steps().len(), 11);
    assert!(json(&found)["steps"].as_array().unwrap().iter().all(|step| step["units"] == "1"));

    let short = search(&model, &SearchOptions::depth(10).min_gain(1)).unwrap();
    assert_eq!((short.outcome(), short.conclusion()), (Outcome::Exhausted, Conclusion::Clear));
    assert!(search(&model, &SearchOptions::depth(1).min_gain(0)).is_err());
}

#[test]
fn restore_counts_only_gains_that_use_nothing_up() {
    let model = settled(shop(10).holds(5, Stamp));
    let highest = |options| search(&model, &options).unwrap().gain().clone();
    assert_eq!(highest(SearchOptions::depth(4)), 10);
    assert_eq!(highest(SearchOptions::depth(4).restore()), 0);
}

#[test]
fn a_huge_path_is_written_with_repeats() {
    let model = settled(Model::builder().currency(Gold).rate(Rate::new("dig").produce(1, Gold)));
    let report = search(&model, &SearchOptions::depth(200_000)).unwrap();
    let steps = expect!([{ "repeat": "200000", "steps": [{ "rate": "dig", "units": "1" }] }]);
    assert_eq!((json(&report.steps()), report.states()), (steps, 200_001));
}

#[test]
fn each_limit_stops_a_search_with_its_cause() {
    let said = AtomicBool::new(false);
    let only_once =
        move |_| if said.swap(true, Ordering::Relaxed) { Ok(()) } else { Err(Stop::Interrupt) };
    for (limits, stop) in [
        (Limits::new().states(50), Stop::States),
        (Limits::new().memory(10_000), Stop::Memory),
        (Limits::new().digits(3), Stop::Digits),
        (Limits::new().time(Duration::ZERO), Stop::Time),
        (Limits::new().watch(only_once), Stop::Interrupt),
    ] {
        let options = SearchOptions::depth(u64::MAX).limits(limits);
        let report = search(&settled(shop(1000)), &options).unwrap();
        assert_eq!((report.stop(), report.outcome()), (Some(stop), Outcome::Stopped));
        assert_eq!(report.conclusion(), Conclusion::Undecided);
    }
}

#[test]
fn a_cancelled_audit_claims_nothing() {
    let limits = Limits::new().watch(|_| Err(Stop::Interrupt));
    let report = audit(&settled(shop(10)), &AuditOptions::new().limits(limits)).unwrap();
    assert_eq!((report.verdict(), report.stop()), (Verdict::Unknown, Some(Stop::Interrupt)));
    assert_eq!((report.bound(), report.conclusion()), (None, Conclusion::Undecided));
}

#[test]
fn verify_tells_valid_from_invalid_from_stopped_from_unreadable() {
    let model = settled(shop(15));
    let evidence = audited(&model).evidence();
    let valid = verify(&evidence, &Limits::new()).unwrap();
    assert_eq!((valid.version(), valid.verdict()), (model.version(), Some(Verdict::Unbounded)));

    let forged = evidence.replace("\"gain\": \"5\"", "\"gain\": \"6\"");
    let invalid = verify(forged, &Limits::new()).unwrap();
    assert_eq!((invalid.conclusion(), invalid.verdict()), (Conclusion::Finding, None));

    let stopped = verify(&evidence, &Limits::new().time(Duration::ZERO)).unwrap();
    assert_eq!((stopped.is_valid(), stopped.reason()), (false, None));
    assert_eq!((stopped.conclusion(), stopped.stop()), (Conclusion::Undecided, Some(Stop::Time)));

    assert_eq!(verify("{}", &Limits::new()).unwrap_err().code(), "not-evidence");
}

#[test]
fn evidence_verifies_as_windows_saves_it() {
    let text = format!("\u{feff}{}", audited(&settled(shop(15))).evidence().replace('\n', "\r\n"));
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        assert!(verify(bytes, &Limits::new()).unwrap().is_valid());
    }
}

#[test]
fn models_and_reports_can_be_sent_to_other_threads() {
    fn sendable<T: Send + Sync + 'static>() {}
    sendable::<(Model, Economy, Limits, Error, AuditReport, SearchReport, VerifyReport)>();
    let report = std::thread::spawn(|| audited(&settled(shop(15)))).join().unwrap();
    assert!(verify(report.evidence(), &Limits::new()).unwrap().is_valid());
}
