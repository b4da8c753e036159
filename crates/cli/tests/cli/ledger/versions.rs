//! Moving to another model.

use serde_json::json;

use super::{BANK, Desk, pay, with};

#[test]
fn a_move_keeps_every_balance_and_the_whole_history_verifies() {
    let (desk, order) = (Desk::bank(""), with(pay(30), "key", "a"));
    let (_, receipts) = desk.apply(std::slice::from_ref(&order));
    let next = BANK
        .replace("asset potion, seal\n", "asset hat, seal, potion\n")
        .replace("100 gold", "7 gold + 2 hat");
    desk.write("next.econ", format!("rate tip: ann.hat -> cy.hat\n{next}account cy: 3 potion\n"));
    let (code, moved) = desk.json("ledger migrate books next.econ");
    let balances = ["ann.gold", "bob.gold", "shop.potion", "ann.hat", "cy.potion"]
        .map(|it| &moved["balances"][it]);
    assert_eq!((code, &moved["version"]), (0, &desk.json("check next.econ").1["version"]));
    assert_eq!(balances, ["70", "80", "20", "2", "3"]);
    let (_, later) = desk.apply(&[json!({ "rate": "tip", "units": "1" }), order]);
    assert_eq!(
        (&later[0]["sequence"], &later[1]),
        (&json!(3), &with(receipts[0].clone(), "retry", true))
    );
    assert_eq!(desk.shown("--at 1")["version"], desk.json("check bank.econ").1["version"]);
    desk.run("ledger export books -o all.jsonl");
    assert_eq!(
        ["books", "all.jsonl"]
            .map(|it| desk.json(&format!("ledger verify {it}")).1["exchanges"].clone()),
        [2, 2]
    );
}

#[test]
fn a_move_that_would_lose_or_make_anything_is_refused() {
    let desk = Desk::new();
    let bank = format!("turns 100\n{BANK}");
    desk.write("bank.econ", &bank);
    desk.run("ledger init books bank.econ");
    desk.apply(&[pay(90)]);
    let before = desk.shown("");
    for (model, cause) in [
        (bank.clone(), "already has this model"),
        (bank.replace("seal", "stamp"), "`mint.seal` is not empty"),
        (bank.replace("currency gold", "currency gold max 120"), "`bob.gold` is above its cap"),
        (bank.replace("currency gold", "currency gold decimals 2"), "other decimal places"),
        (bank.replace("turns 100", "turns 89"), "more turns"),
        (
            bank.replace("supply: ", "supply: cy.gold + ") + "account cy: 5 gold\n",
            "must stay at 150, and would be 155",
        ),
        (
            bank.replace("20 potion", "25 potion")
                + "invariant stock: ann.potion + bob.potion + shop.potion\n",
            "must stay at 25, and would be 20",
        ),
    ] {
        desk.write("next.econ", model);
        let ran = desk.run("ledger migrate books next.econ");
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
        assert_eq!(desk.shown(""), before);
    }
    desk.write("next.econ", bank.replace("turns 100", "turns 95"));
    assert_eq!(desk.json("ledger migrate books next.econ").1["turnsLeft"], "5");
}

#[test]
fn no_move_takes_an_account_or_offers_its_goods_without_its_owner() {
    let (desk, _) = Desk::owned_bank();
    desk.write("cheap.econ", BANK.replace("10 ", "1 "));
    desk.write("drain.econ", format!("{BANK}rate fee: bob.gold -> shop.gold offered by bob\n"));
    let new_key = format!("bank.econ --owner ann={}", desk.run("ledger keygen new.key").stdout);
    for (flags, owner) in [
        (&*new_key, "ann"),
        ("drain.econ", "bob"),
        ("cheap.econ", "shop"),
        ("cheap.econ --disown bob", "bob"),
    ] {
        let line = format!("migrate books {flags} --no-audit --key mint.key");
        desk.fails(&format!("{line} --key new.key"), &format!("the owner of `{owner}` must sign"));
        desk.ledger(&format!("{line} --key {owner}.key"));
    }
    assert_eq!(desk.refused(desk.sign("ann", pay(1))), "unsigned");
    assert_eq!(
        (desk.apply(&[desk.sign("new", pay(1))]).0, desk.run("ledger verify books").code),
        (0, 0)
    );
}
