//! Formulas, chosen numbers and time.

use serde_json::{Value, json};

use super::{Desk, once, with};

const DAY: u64 = 86_400_000;
const FARM: &str = "currency gold\nasset seed, wheat\n\
    account ann: 100 gold + 3 seed\naccount bob: 50 gold\naccount town: 20 seed\n\
    invariant money: ann.gold + bob.gold + town.gold\n\
    rate order: (2 * n) gold + n town.seed -> n seed + (2 * n) town.gold choose n in 1..500 offered by town\n\
    rate grow: seed -> 3 wheat after 2 days\n\
    rate post: 10 gold -> 10 bob.gold after 3 days\n\
    rate mill: wheat -> nothing takes 1 day\n\
    rate levy: floor(10% * bob.gold) bob.gold -> floor(10% * bob.gold) town.gold\n\
    rate blight: nothing -> nothing keep town.seed set bob.wheat to 0 offered by town\n\
    every day: ann.gold -> town.gold\n";

fn order(n: impl ToString) -> Value {
    with(once("order"), "chosen", json!({ "n": n.to_string() }))
}

fn farm(model: &str, owners: &[&str], flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("farm.econ", model);
    desk.ledger(&format!("init books farm.econ --no-audit {} {flags}", desk.owners(owners)));
    desk
}

impl Desk {
    /// The receipt of an order that some owners sign.
    fn taken(&self, signers: &[&str], order: Value) -> Value {
        let signed = signers.iter().fold(order, |order, name| self.sign(name, order));
        let (code, mut answers) = self.apply(&[signed]);
        assert_eq!(code, 0, "{answers:?}");
        answers.remove(0)
    }
}

#[test]
fn a_chosen_number_is_signed_stored_and_exported() {
    let desk = farm(FARM, &["ann"], "");
    let signed = desk.sign("ann", order(7));
    assert_eq!(desk.refused(with(signed.clone(), "chosen", json!({ "n": "8" }))), "bad-signature");
    assert_eq!(desk.apply(&[signed]).1[0]["order"]["chosen"], json!({ "n": "7" }));
    desk.taken(&["ann"], json!({ "repeat": "2", "steps": [order(2), once("grow")] }));
    assert_eq!(desk.shown("")["balances"]["ann.gold"], "78");
    assert!(desk.run("ledger show books --account ann").stdout.contains("1 × order, n 7"));

    desk.run("ledger export books -o all.jsonl");
    assert_eq!(desk.ledger("import copy all.jsonl"), desk.shown(""));
    desk.ledger("verify books");
    desk.write("forged.jsonl", desk.read("all.jsonl").replace("\"n\":\"7\"", "\"n\":\"6\""));
    assert_eq!(desk.run("ledger verify forged.jsonl").code, 1);
}

#[test]
fn a_choice_that_is_missing_malformed_or_out_of_range_changes_nothing() {
    let desk = farm(FARM, &[], "");
    let repeat = json!({ "repeat": "1", "steps": [order(1)], "chosen": { "n": "1" } });
    for bad in [once("order"), order(-1), order("1.5"), with(order(1), "rate", "grow"), repeat] {
        assert_eq!(desk.refused(bad), "bad-step");
    }
    assert_eq!([0, 501].map(|n| desk.refused(order(n))), ["refused"; 2]);
    assert_eq!(desk.refused(order("9".repeat(78))), "too-large");
    desk.apply(&[with(order(1), "key", "a")]);
    assert_eq!(desk.refused(with(order(2), "key", "a")), "key-reused");
}

#[test]
fn a_receipt_shows_what_was_sent_and_the_time_that_passed() {
    let desk = farm(FARM, &[], "");
    let sent = json!([{ "slot": "ann.wheat", "amount": "6", "after": (2 * DAY).to_string() }]);
    assert_eq!(desk.taken(&[], with(once("grow"), "units", "2"))["sent"], sent);
    assert_eq!(desk.shown("")["due"][1]["amount"], "6");
    assert!(desk.run("ledger show books").stdout.contains("in 2 days, ann gets 6 wheat"));
    assert_eq!(
        desk.taken(&[], with(once("wait"), "units", "2"))["changes"],
        json!([
            { "slot": "ann.gold", "before": "100", "after": "98" },
            { "slot": "ann.wheat", "before": "0", "after": "6" },
            { "slot": "town.gold", "before": "0", "after": "2" },
            { "slot": "time", "before": "0", "after": (2 * DAY).to_string() },
        ])
    );
    desk.ledger("verify books");
}

#[test]
fn only_the_timekeeper_lets_time_pass() {
    let desk = farm(FARM, &["ann", "town"], "");
    assert_eq!(["wait", "mill"].map(|rate| desk.refused(once(rate))), ["closed"; 2]);
    assert_eq!(desk.shown("")["closed"]["rates"], json!(["mill", "wait"]));
    let keys = "--no-audit --key ann.key --key town.key";
    desk.fails(&format!("migrate books farm.econ --timekeeper bob {keys}"), "no owner");
    desk.ledger(&format!("migrate books farm.econ --timekeeper town {keys}"));

    desk.taken(&["ann"], once("grow"));
    let nested = json!({ "repeat": "2", "steps": [once("wait")] });
    for order in [once("wait"), nested.clone(), once("mill")] {
        assert_eq!(desk.refused(desk.sign("ann", order)), "unsigned");
    }
    desk.taken(&["town"], nested);
    desk.taken(&["ann", "town"], once("mill"));
    assert_eq!(desk.shown("")["time"], (3 * DAY).to_string());

    desk.ledger(&format!("migrate books farm.econ --no-timekeeper --open-rate wait {keys}"));
    desk.taken(&[], once("wait"));
    desk.ledger("verify books");
}

#[test]
fn a_formula_that_takes_and_a_set_need_the_owner() {
    let desk = farm(FARM, &["ann", "bob"], "");
    for rate in ["levy", "blight"] {
        assert_eq!(desk.refused(desk.sign("ann", once(rate))), "unsigned");
        desk.taken(&["bob"], once(rate));
    }
    assert_eq!(desk.shown("")["balances"]["bob.gold"], "45");
}

#[test]
fn a_formula_that_may_mint_is_closed() {
    let model = "currency gold\nasset gem, luck\naccount ann: 9 gold\naccount pool: 9 gem\n\
        rate interest: nothing -> floor(5% * gold) gold keep gem\n\
        rate doubled: n gold -> (2 * n) gold choose n in 1..9\n\
        rate rounded: floor(n / 10) gold -> n gem choose n in 1..99\n\
        rate topped: nothing -> nothing set gold to 9\n\
        rate lucky: gold -> one of { luck: 2 gold, 9: nothing }\n\
        rate bought: (3 * n) gold -> n gem choose n in 1..99\n\
        rate swapped: n gold + floor(pool.gem / 2) pool.gem -> n pool.gold + floor(pool.gem / 2) gem choose n in 0..9\n\
        rate emptied: nothing -> nothing set gem to 0\n";
    let closed = json!(["interest", "doubled", "rounded", "topped", "lucky"]);
    assert_eq!(farm(model, &["ann"], "").shown("")["closed"]["rates"], closed);
}

#[test]
fn each_firing_and_each_stop_of_the_clock_is_paid_for() {
    let model = "asset gold, tick\nrate grow: nothing -> (1 + gold mod 2) gold\n\
        rate nap: nothing -> nothing takes n seconds choose n in 1..1000000000000\n\
        every second: tick -> nothing\n";
    let desk = farm(model, &[], "");
    let cost = |order| desk.taken(&[], order)["cost"].as_u64().unwrap();
    assert_eq!(cost(with(once("grow"), "units", "50")), 50 * cost(once("grow")));
    let nap = |n: u64| with(once("nap"), "chosen", json!({ "n": n.to_string() }));
    assert!(cost(nap(100)) > cost(nap(1)) + 99);
    let passes = json!({ "repeat": "1000000", "steps": [once("grow")] });
    for order in [with(once("grow"), "units", "1000000"), passes, nap(1_000_000_000_000)] {
        assert_eq!(desk.refused(order), "too-large");
    }
}

#[test]
fn a_draw_that_takes_time_is_settled_in_its_entry() {
    let model = "asset fish, rain\nrate cast: nothing -> one of { (1 + rain): fish, rain: nothing } takes 2 days\n\
        every day: nothing -> rain\n";
    let desk = farm(model, &[], "");
    assert_eq!(desk.taken(&[], once("cast"))["outcome"], 1);
    assert_eq!(desk.shown("")["balances"], json!({ "player.fish": "1", "player.rain": "2" }));
    assert_eq!(desk.refused(json!({ "repeat": "1", "steps": [once("cast")] })), "refused");
    desk.ledger("verify books");
}

#[test]
fn a_move_keeps_the_time_and_all_that_is_due() {
    let desk = farm(
        &FARM.replace("takes 1 day", "takes 5 hours").replace("3 seed", "3 seed + wheat"),
        &[],
        "",
    );
    desk.apply(&["grow", "post", "mill"].map(once));
    let (model, before) = (desk.read("farm.econ"), desk.shown(""));
    let moved = |text: String| desk.write("next.econ", text);
    moved(model.replace(" after 3 days", ""));
    desk.fails("migrate books next.econ", "on their way to `bob.gold`");
    moved(model.replace("asset seed, wheat", "asset seed\nasset wheat max 2"));
    desk.fails("migrate books next.econ", "`ann.wheat` is above its cap");
    moved(
        model
            .replace("ann.gold + bob.gold", "ann.gold + 2 bob.gold")
            .replace("after 3 days", "after 3 days mints money")
            .replace("bob.gold) town.gold", "bob.gold) town.gold burns money"),
    );
    desk.fails("migrate books next.econ", "must stay at 150, and would be 210");

    moved(format!("asset hat\n{model}"));
    let after = desk.ledger("migrate books next.econ");
    assert_eq!([&after["time"], &after["due"]], [&json!("18000000"), &before["due"]]);
    desk.apply(&[with(once("wait"), "units", "3")]);
    assert_eq!(desk.shown("")["balances"]["bob.gold"], "60");
    desk.ledger("verify books");
}

#[test]
fn a_migrator_alone_cannot_make_the_clock_take_more_from_an_owner() {
    let desk = farm(FARM, &["ann", "bob", "town"], "--migrator town");
    desk.write("faster.econ", FARM.replace("every day", "every hour"));
    desk.write("wider.econ", format!("{FARM}every week: set bob.wheat to 0\n"));
    desk.write("kinder.econ", format!("{FARM}every week: nothing -> bob.seed\n"));
    let moved = |change| format!("migrate books {change} --no-audit --key town.key");
    for change in ["faster.econ", "farm.econ --timekeeper town", "farm.econ --open-rate wait"] {
        desk.fails(&moved(change), "`ann` must sign");
    }
    desk.fails(&moved("wider.econ"), "`bob` must sign");
    desk.ledger(&moved("kinder.econ"));
}
