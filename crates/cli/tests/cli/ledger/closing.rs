//! What is closed once any account has an owner, and how it is opened.

use serde_json::json;

use super::{Desk, once};

const TOWN: &str = "currency gold\nasset potion, seal, day\n\
    account ann: 100 gold + day\naccount bob\naccount shop: 20 potion\naccount bank: 1000 gold + seal\n\
    account till(n) for n in 1..2: 5 gold\ngroup tills: till(_)\n\
    rate buy: 10 gold + shop.potion -> potion + 10 shop.gold offered by shop\n\
    rate sell: potion -> 8 gold\n\
    rate withdraw: bank.gold -> gold\n\
    rate stamp: gold -> bob.gold keep bank.seal\n\
    rate skim(from in tills): from.gold -> gold\n\
    rate sample: shop.potion -> potion offered by shop\n\
    intended rate wage(n) for n in 1..2: nothing -> n gold\n\
    intended rate work: day -> 50 gold\n";

fn town(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("town.econ", TOWN);
    desk.ledger(&format!("init books town.econ {} {flags}", desk.owners(&["ann", "bob"])));
    desk
}

#[test]
fn no_order_spends_from_an_account_with_no_owner_or_mints() {
    let desk = town("");
    let skim = json!({ "rate": "skim", "units": "1", "roles": { "from": "till(2)" } });
    let plain = ["withdraw", "stamp", "sample", "wage(1)", "work"].map(once);
    for order in plain.into_iter().chain([skim]) {
        let nested = json!({ "repeat": "1", "steps": [once("buy"), order] });
        assert_eq!([desk.refused(order), desk.refused(nested)], ["closed"; 2]);
    }
    assert_eq!(
        desk.shown("")["closed"],
        json!({
            "accounts": ["shop", "bank", "till(1)", "till(2)"],
            "rates": ["sample", "wage(1)", "wage(2)", "work"],
        })
    );
    for rate in ["buy", "sell"] {
        assert_eq!(desk.apply(&[desk.sign("ann", once(rate))]).0, 0);
    }
    assert_eq!(desk.shown("")["balances"]["ann.gold"], "98");
}

#[test]
fn a_rate_mints_however_it_is_written() {
    let desk = Desk::new();
    desk.write(
        "mint.econ",
        "currency gold\nasset seal, ore, bar\naccount ann: 9 gold + seal + ore\ninvariant metal: ore + bar\n\
         rate kept: nothing -> gold keep seal\nrate returned: seal -> seal + gold\n\
         rate doubled: gold -> 2 gold\nrate declared: ore -> 2 bar mints metal\n\
         rate lucky: gold -> one of { 1: 3 gold, 1: nothing }\n\
         rate even: gold -> one of { 1: 2 gold, 1: nothing }\nrate smelt: ore -> bar\n",
    );
    let shown = desk.ledger(&format!("init books mint.econ --no-audit {}", desk.owners(&["ann"])));
    assert_eq!(
        shown["closed"]["rates"],
        json!(["kept", "returned", "doubled", "declared", "lucky"])
    );
}

#[test]
fn an_opening_is_for_its_name_alone_and_waives_no_signature() {
    let desk = town("--open-account bank --open-rate wage --open-rate work");
    assert_eq!(desk.apply(&["withdraw", "wage(1)", "wage(2)"].map(once)).0, 0);
    assert_eq!(
        ["work", "stamp", "sample"].map(|rate| desk.refused(once(rate))),
        ["unsigned", "unsigned", "closed"]
    );
    assert_eq!(desk.apply(&[desk.sign("ann", once("work"))]).0, 0);
    assert_eq!(desk.shown("")["balances"]["ann.gold"], "154");

    desk.ledger("migrate books town.econ --close bank --close wage(2) --key ann.key --key bob.key");
    assert_eq!(["withdraw", "wage(2)"].map(|rate| desk.refused(once(rate))), ["closed"; 2]);
    assert_eq!(desk.apply(&[once("wage(1)")]).0, 0);
    desk.ledger("verify books");
}

#[test]
fn what_a_move_adds_or_disowns_is_closed() {
    let desk = town("--open-rate wage --open-account till --migrator bob");
    desk.write("next.econ", TOWN.replace("1..2", "1..3"));
    let moved = desk.ledger("migrate books next.econ --disown ann --key ann.key --key bob.key");
    assert_eq!(
        moved["closed"],
        json!({
            "accounts": ["ann", "shop", "bank", "till(3)"],
            "rates": ["sample", "wage(3)", "work"],
        })
    );
}

#[test]
fn a_move_needs_every_owner_or_else_the_migrator() {
    let desk = town("");
    let eve = desk.run("ledger keygen eve.key").stdout;
    desk.write("next.econ", format!("{TOWN}asset hat\n"));
    let before = desk.shown("");
    for change in [
        "migrate books next.econ",
        &format!("migrate books town.econ --owner bank={eve}"),
        "migrate books town.econ --open-account bank",
        "migrate books town.econ --migrator ann",
        "upgrade books --open-rate wage",
    ] {
        desk.fails(&format!("{change} --key eve.key"), "`ann` must sign");
        desk.fails(&format!("{change} --key ann.key"), "`bob` must sign");
    }
    assert_eq!(desk.shown(""), before);

    desk.ledger("migrate books town.econ --migrator bob --key ann.key --key bob.key");
    desk.fails("migrate books next.econ --key ann.key", "`bob` must sign");
    desk.ledger("migrate books next.econ --no-migrator --key bob.key");
    desk.fails("migrate books town.econ --key bob.key", "`ann` must sign");
    desk.ledger("verify books");
}

#[test]
fn the_signatures_of_a_move_hold_what_it_opens() {
    let desk = town("");
    desk.ledger("migrate books town.econ --open-rate work --key ann.key --key bob.key");
    let export = desk.run("ledger export books").stdout;
    desk.write("forged.jsonl", export.replace(r#""rates":["work"]"#, r#""rates":["sample"]"#));
    let (code, report) = desk.json("ledger verify forged.jsonl");
    assert!(code == 1 && report["reason"].as_str().unwrap().contains("must sign"), "{report}");
}

#[test]
fn an_opening_that_makes_no_sense_is_an_error() {
    let desk = town("");
    for (flags, cause) in [
        ("--open-account bnak", "`bnak`"),
        ("--open-rate wag", "`wag`"),
        ("--open-account ann", "has an owner"),
        ("--migrator bank", "has no owner"),
        ("--close bank", "that was opened"),
    ] {
        desk.fails(&format!("migrate books town.econ --key ann.key --key bob.key {flags}"), cause);
    }
}

#[test]
fn the_report_says_what_is_closed_and_what_is_open() {
    let shown =
        town("--open-account bank --open-rate work --migrator bob").run("ledger show books");
    for line in [
        "Closed   account shop",
        "Closed   rate sample",
        "Open     account bank",
        "Open     rate work",
        "Moves    are signed by the owner of bob",
    ] {
        assert!(shown.stdout.contains(line), "{}", shown.stdout);
    }
}
