//! Mends that change a `let`, a cell, a number in a formula or a prize.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use multiagent::{
    AuditOptions, Conclusion, File, Limits, MendReport, Model, ReadOptions, Stop, audit,
    front::{Answer, Audit, Job, Output, PageOptions, Request},
};
use serde_json::Value;

use crate::json;

const LOOT_SHEET: &str = include_str!("../samples/lootsheet-rounding.econ");
const EDEN: &str = include_str!("../samples/eden-pick.econ");
const SLOTS: &str = include_str!("../samples/red-slots.econ");

/// Each `|` starts a line.
fn read(rules: &str) -> Model {
    let lines: Vec<_> = rules.split('|').map(str::trim).collect();
    let file = File::new("a.econ", lines.join("\n"));
    Model::read([file], &ReadOptions::new()).unwrap().reviewed()
}

fn mend_with(rules: &str, options: &AuditOptions) -> MendReport {
    let mend = audit(&read(rules), options).unwrap().mend(&Limits::new()).unwrap().unwrap();
    assert!(mend.is_proved(), "{rules}");
    mend
}

/// Each change of a proved mend as a name and a new value, in the order of the alphabet.
fn changes(mend: &MendReport) -> Vec<String> {
    let words = mend.changes().iter().map(|change| match change.fix().number() {
        Some(number) => format!("{} {} to {}", number.name(), number.from(), number.to()),
        None => format!("{} adds {}", change.fix().rate(), change.fix().to()),
    });
    let mut words: Vec<_> = words.collect();
    words.sort();
    words
}

fn mended(rules: &str) -> Vec<String> {
    changes(&mend_with(rules, &AuditOptions::new()))
}

fn conclusion(rules: &str) -> Conclusion {
    audit(&read(rules), &AuditOptions::new()).unwrap().conclusion()
}

fn answer(model: &Model, limits: &Limits) -> Value {
    json(&Answer::new(Some(model), &Request::of(Job::Audit(Audit::default())), limits).unwrap())
}

#[test]
fn a_rounding_step_is_lowered_until_nothing_is_free() {
    // A torch costs 0.01, which rounds to nothing under any step above 0.02.
    let report = answer(&read(LOOT_SHEET), &Limits::new());
    let (mend, fix) = (&report["mend"], &report["loops"][0]["fixes"][0]);
    let number = serde_json::json!({ "kind": "let", "name": "step", "from": "1", "to": "0.02" });
    assert_eq!((&mend["proved"], &mend["changes"][1]), (&true.into(), &Value::Null));
    assert_eq!((&mend["changes"][0]["number"], &fix["number"]), (&number, &number));
    assert_eq!((&fix["line"], &fix["edit"]["text"]), (&2.into(), &"0.02".into()));
    assert_eq!((&fix["with"], &report["loops"][0]["fixes"][1]), (&json(&[0; 0]), &Value::Null));
}

#[test]
fn a_let_that_pays_is_changed_before_a_plain_cost() {
    let mend = mend_with(EDEN, &AuditOptions::new());
    // An ingot takes 5,560 / 0.95 gil, and at best gives 0.475 of each kind of pick.
    let cost: f64 = 5_560.0 / 0.95 + 400.0;
    let even = (cost / 0.475 - 9_000.0).floor();
    assert_eq!(changes(&mend), [format!("plain 7417 to {even}")]);
    assert_eq!(conclusion(&EDEN.replace("7417", &(even + 1.0).to_string())), Conclusion::Finding);
}

#[test]
fn several_prizes_are_lowered_together_and_none_could_be_higher() {
    let mend = mend_with(SLOTS, &AuditOptions::new());
    let text = mend.files()[0].text().unwrap();
    assert!(mend.changes().len() > 1);
    for change in mend.changes() {
        let (fix, edit) = (change.fix(), change.fix().edit().unwrap());
        assert_eq!(fix.with().len(), mend.changes().len() - 1);
        let to: u32 = edit.text.parse().unwrap();
        let line = SLOTS.lines().nth(edit.start.line - 1).unwrap();
        let before = &line[edit.start.column - 4..edit.start.column - 1];
        let gentler = text.replace(&format!("{before}{to}"), &format!("{before}{}", to + 1));
        assert!(to > 0 && conclusion(&gentler) == Conclusion::Finding, "{gentler}");
    }
}

const SHOP: &str = "currency gold | table goods(item, cost): egg, 10; ham, 40
    | asset item for goods(item, _) | account player: 500 gold";

#[test]
fn a_let_comes_before_a_cell_and_a_cell_before_a_literal() {
    let buy = "rate buy(item) for goods(item, cost): cost gold -> item";
    let sell = |pay: &str| {
        mended(&format!(
            "{SHOP} | let pay = 12 | {buy} | rate sell(i) for goods(i, _): i -> {pay} gold"
        ))
    };
    assert_eq!(sell("pay"), ["pay 12 to 10"]);
    assert_eq!(sell("12"), ["cost of egg 10 to 12"]);
    let fixed = "rate buy(i) for goods(i, _): 10 gold -> i | rate sell(i) for goods(i, _): i -> (3 + 9) gold";
    assert_eq!(mended(&format!("{SHOP} | {fixed}")), ["buy 10 to 12"]);
}

#[test]
fn each_faulty_cell_gets_its_change() {
    let rules = "currency gold | table goods(item, cost, pay): egg, 10, 11; ham, 40, 30; pie, 7, 70
        | asset item for goods(item, _, _) | account player: 500 gold
        | rate buy(item) for goods(item, cost, _): cost gold -> item
        | rate sell(item) for goods(item, _, pay): item -> pay gold";
    assert_eq!(mended(rules), ["pay of egg 11 to 10", "pay of pie 70 to 7"]);
}

#[test]
fn a_number_that_must_keep_an_amount_whole_goes_by_strides() {
    let rules = "currency gold | asset gem | account player: 500 gold | let list = 250
        | rate buy: 101 gold -> gem | rate sell: gem -> (list / 2) gold";
    assert_eq!(mended(rules), ["list 250 to 202"]);
}

#[test]
fn a_number_that_a_guard_or_a_domain_reads_is_left_alone() {
    let sell = "rate sell: gem -> pay gold";
    for rule in ["when gold >= pay", "keep pay gold", "| rate idle(n) for n in 1..pay: gem -> gem"]
    {
        let rules = format!(
            "currency gold | asset gem | account player: 500 gold | let pay = 12
             | rate buy: 10 gold -> gem | {sell} {rule}"
        );
        assert_eq!(mended(&rules), ["buy adds -12"], "{rule}");
    }
}

#[test]
fn a_number_is_not_changed_so_that_its_rate_breaks_an_invariant() {
    let rules = "currency gold | asset debt | invariant books: gold - debt
        | rate borrow(n) for n in 1..2: nothing -> (5 * n) gold + (n + 4 * n) debt";
    assert_eq!(answer(&read(rules), &Limits::new())["unmended"]["kind"], "rules");
}

#[test]
fn a_transfer_is_never_blamed() {
    let rules = "currency gold | asset gem | account player: 50 gold | account bank
        | rate save: 10 gold -> 10 bank.gold | rate draw: 10 bank.gold -> 10 gold
        | rate interest: 10 bank.gold -> 11 bank.gold";
    let report = answer(&read(rules), &Limits::new());
    let fixes = report["loops"].as_array().unwrap().iter().map(|found| &found["fixes"]);
    let fixes = fixes.chain([&report["mend"]["changes"]]).filter_map(Value::as_array).flatten();
    assert_eq!(report["conclusion"], "finding");
    assert!(fixes.into_iter().all(|fix| fix["rate"] == "interest"), "{report}");
}

#[test]
fn a_prize_is_lowered_before_a_gift_is_taken_away() {
    let rules = "currency gold | asset box | account player: 50 gold
        | rate buy(n) for n in 5..5: n gold -> box
        | rate open: box -> gold + one of { 1: 90 gold, 9: nothing }";
    assert_eq!(mended(rules), ["open 90 to 40"]);
}

#[test]
fn a_let_and_a_plain_price_make_one_mend() {
    let rules = format!(
        "{SHOP} | let back = 150% | asset ore
         | rate buy(item) for goods(item, cost): cost gold -> item
         | rate sell(item) for goods(item, cost): item -> floor(back * cost) gold
         | rate dig(n) for n in 3..3: n gold -> ore | rate pawn: ore -> 5 gold"
    );
    // At 103%, ham sells for 41.
    assert_eq!(mended(&rules), ["back 150% to 102%", "pawn adds 3"]);
}

#[test]
fn a_margin_takes_a_number_further_than_break_even() {
    let rules = |number: &str| {
        format!(
            "currency gold decimals 2 | asset gem | account player: 500 gold | let {number}
             | rate buy(n) for n in 1..2: (n * cost) gold -> n gem
             | rate sell(n) for n in 1..2: n gem -> (n * pay) gold"
        )
    };
    let options = AuditOptions::new().margin("2.5%");
    let guarded = |name: &str| format!(" when gold >= {name}");
    let down = rules("cost = 10 | let pay = 12") + &guarded("cost");
    assert_eq!(changes(&mend_with(&down, &options)), ["pay 12 to 9.75"]);
    let up = rules("cost = 10 | let pay = 12") + &guarded("pay");
    assert_eq!(changes(&mend_with(&up, &options)), ["cost 10 to 12.3"]);
    for bad in ["5", "0.05", "100%", "-1%", "%", "a lot"] {
        let error = audit(&read(&up), &AuditOptions::new().margin(bad)).unwrap_err();
        assert_eq!(error.code(), "usage", "{bad}");
    }
}

#[test]
fn a_let_is_sized_as_trying_every_value_would() {
    let mut rng = fastrand::Rng::with_seed(16);
    for _ in 0..12 {
        let costs = [0; 3].map(|_| rng.u32(3..60));
        let bundle = rng.u32(1..5);
        let rules = |back: u32| {
            format!(
                "currency gold | let back = {back}% | table goods(item, cost): a, {}; b, {}; c, {}
                 | asset item for goods(item, _) | account player: 500 gold
                 | rate buy(item) for goods(item, cost): cost gold -> item
                 | rate sell(item, n) for goods(item, cost), n in 1..{bundle}: \
                   n item -> floor(back * n * cost) gold",
                costs[0], costs[1], costs[2]
            )
        };
        let is_fair = |back: &u32| {
            costs.iter().all(|cost| (1..=bundle).all(|n| back * n * cost / 100 <= n * cost))
        };
        let best = (0..170).rfind(is_fair).unwrap();
        assert_eq!(mended(&rules(170)), [format!("back 170% to {best}%")], "{}", rules(170));
    }
}

#[test]
fn the_offer_of_a_page_can_be_sent_back_to_be_made() {
    let model = read(SLOTS);
    let respond = |job| {
        let request =
            serde_json::from_value(serde_json::json!({ "job": job, "outputs": ["mended"] }));
        multiagent::front::respond(Some(&model), &request.unwrap(), Limits::new())
    };
    let audited = respond(serde_json::json!({ "audit": {} })).unwrap();
    let offers = audited.page.sections.iter().flat_map(|section| &section.mend);
    let revisions: Vec<_> = offers.flat_map(|offer| &offer.revisions).collect();
    let revised = respond(serde_json::json!({ "reprice": revisions })).unwrap();
    assert_eq!(revised.files[0].0, audited.files[0].0);
    assert_ne!(revised.files[0].0, model.files()[0]);
    assert!(respond(serde_json::json!({ "reprice": [{ "dial": 99, "to": "1" }] })).is_err());
}

/// Limits whose time is up after so many looks at the clock, and the count of those looks.
fn stopping_after(looks: u64) -> (Limits, Arc<AtomicU64>) {
    let count = Arc::new(AtomicU64::new(0));
    let counted = Arc::clone(&count);
    let limits = Limits::new().watch(move |_| {
        if counted.fetch_add(1, Ordering::Relaxed) < looks { Ok(()) } else { Err(Stop::Time) }
    });
    (limits, count)
}

/// Limits that leave time for the audit of a model, and after it for only some looks at the clock.
fn for_the_audit_alone(model: &Model, spare_looks: u64) -> Limits {
    let (limits, count) = stopping_after(u64::MAX);
    audit(model, &AuditOptions::new().limits(limits)).unwrap();
    stopping_after(count.load(Ordering::Relaxed) + spare_looks).0
}

#[test]
fn a_mend_that_runs_out_of_time_does_not_stop_the_audit() {
    let model = read(SLOTS);
    // A solver that runs beside the watch is looked at more often on a busy machine.
    let report = answer(&model, &for_the_audit_alone(&model, 50));
    assert_eq!((&report["conclusion"], &report["stop"]), (&"finding".into(), &Value::Null));
    assert_eq!((&report["mend"], &report["unmended"]["kind"]), (&Value::Null, &"stopped".into()));
}

#[test]
fn a_clear_audit_with_no_time_for_its_baseline_is_undecided_everywhere() {
    let model = read("currency gold | asset gem | account player: 9 gold | rate buy: gold -> gem");
    let outputs = [Output::Baseline].into();
    let request = Request { outputs, ..Request::of(Job::Audit(Audit::default())) };
    let answer = Answer::new(Some(&model), &request, &for_the_audit_alone(&model, 0)).unwrap();
    let (report, headline) = (json(&answer), answer.page(&PageOptions::default()).headline);
    assert_eq!([answer.conclusion(), headline.conclusion], [Conclusion::Undecided; 2]);
    assert_eq!((&report["conclusion"], &report["stop"]), (&"undecided".into(), &"time".into()));
    assert!(headline.text.starts_with("Undecided"), "{}", headline.text);
}

#[test]
fn plain_amounts_that_suffice_take_one_more_reading() {
    let loads = Arc::new(AtomicU64::new(0));
    let counted = Arc::clone(&loads);
    let options = ReadOptions::new().tables(move |_, path| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(File::new(path, "item,cost\negg,3\n"))
    });
    let rules = "table costs(item, cost) from \"costs.csv\"\ncurrency gold\nasset egg\n\
        account player: 9 gold\nrate buy(item) for costs(item, cost): cost gold -> item\n\
        rate sell: egg -> 5 gold";
    let model = Model::read([File::new("a.econ", rules)], &options).unwrap();
    assert_eq!(answer(&model, &Limits::new())["mend"]["proved"], true);
    assert_eq!(loads.load(Ordering::Relaxed), 2);
}
