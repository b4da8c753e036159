//! Who must sign, and what a signature is good for.

use serde_json::{Value, json};

use super::{BANK, Desk, pay, with};

impl Desk {
    /// Each account has an owner, whose key is in `NAME.key`, and the mint's signs moves. Also gives
    /// the flags that say so.
    pub(super) fn owned_bank() -> (Self, String) {
        let desk = Self::new();
        let flags = desk.owners(&["ann", "bob", "shop", "mint"])
            + "--open-rate grant --migrator mint --no-audit";
        desk.write("bank.econ", BANK);
        assert_eq!(desk.run(&format!("ledger init books bank.econ {flags}")).code, 0);
        (desk, flags)
    }

    pub(super) fn sign(&self, name: &str, order: Value) -> Value {
        self.send(&format!("ledger sign books --key {name}.key"), &[order]).1.remove(0)
    }

    /// The code of its refusal, once it is seen that nothing has changed.
    pub(super) fn refused(&self, order: Value) -> Value {
        let before = self.shown("");
        let (code, answers) = self.apply(&[order]);
        assert_eq!((code, self.shown("")), (1, before), "{answers:?}");
        answers[0]["refusal"]["code"].clone()
    }
}

#[test]
fn each_owner_signs_what_takes_its_assets_or_keeps_its_authority_unless_it_offers_that() {
    let (desk, _) = Desk::owned_bank();
    let [swap, grant] = ["swap", "grant"].map(|rate| json!({ "rate": rate, "units": "1" }));
    let buy = json!({ "rate": "buy", "units": "2", "roles": { "buyer": "ann" } });
    for (order, signers) in [
        (pay(1), &["ann"][..]),
        (buy, &["ann"]),
        (swap.clone(), &["bob", "ann"]),
        (grant, &["mint"]),
        (json!({ "repeat": "1", "steps": [pay(1), swap] }), &["ann", "bob"]),
    ] {
        let signed = signers.iter().fold(order, |order, name| {
            assert_eq!(desk.refused(order.clone()), "unsigned");
            desk.sign(name, order)
        });
        assert_eq!(desk.apply(&[signed]).0, 0);
    }
    let owners = &desk.shown("")["owners"];
    assert_eq!(["ann", "bob", "mint", "shop"].map(|it| &owners[it]["nonce"]), ["4", "2", "1", "0"]);
    let (_, several) = desk.send("ledger sign books --key ann.key", &[pay(1), pay(2), pay(3)]);
    assert_eq!((desk.apply(&several).0, desk.run("ledger verify books").code), (0, 0));
}

#[test]
fn a_players_move_needs_the_player_though_it_takes_nothing() {
    let desk = Desk::new();
    desk.write("game.econ", "asset mark\nplayers x, o\nrate pass by x: nothing -> o.mark\n");
    desk.ledger(&format!(
        "init books game.econ --open-rate pass --no-audit {}",
        desk.owners(&["x"])
    ));
    let pass = json!({ "rate": "pass", "units": "1" });
    assert_eq!(desk.refused(pass.clone()), "unsigned");
    assert_eq!(desk.apply(&[desk.sign("x", pass)]).0, 0);
}

#[test]
fn a_signature_is_good_once_for_one_step_of_one_ledger_and_model() {
    let (desk, flags) = Desk::owned_bank();
    let signed = desk.sign("ann", pay(5));
    let back = json!({ "payer": "bob", "payee": "ann" });
    let bobs = &desk.sign("bob", with(pay(5), "roles", back.clone()))["signatures"]["bob"];
    desk.run(&format!("ledger init twin bank.econ {flags}"));
    let (_, elsewhere) = desk.send("ledger sign twin --key ann.key", &[pay(5)]);
    let mut both = signed.clone();
    (both["nonces"]["bob"], both["signatures"]["bob"]) = ("0".into(), bobs.clone());
    for (order, code) in [
        (with(signed.clone(), "units", "6"), "bad-signature"),
        (with(signed.clone(), "roles", back), "unsigned"),
        (
            with(with(signed.clone(), "rate", "buy"), "roles", json!({ "buyer": "ann" })),
            "bad-signature",
        ),
        (with(signed.clone(), "signatures", json!({ "ann": bobs })), "bad-signature"),
        (with(signed.clone(), "signatures", json!({ "ann": "00" })), "bad-step"),
        (with(signed.clone(), "nonces", json!({ "ann": "1" })), "bad-nonce"),
        (both, "bad-signature"),
        (desk.sign("bob", pay(5)), "unsigned"),
        (elsewhere[0].clone(), "bad-signature"),
        (desk.sign("ann", pay(500)), "refused"),
    ] {
        assert_eq!(desk.refused(order.clone()), code, "{order}");
    }
    assert_eq!(desk.apply(std::slice::from_ref(&signed)).0, 0);
    assert_eq!(desk.refused(signed.clone()), "bad-nonce");
    assert_eq!(desk.refused(with(signed, "nonces", json!({ "ann": "1" }))), "bad-signature");

    let early = desk.sign("ann", pay(5));
    desk.write("next.econ", format!("{BANK}asset hat\n"));
    desk.ledger("migrate books next.econ --key mint.key --no-audit");
    assert_eq!(desk.refused(early), "bad-signature");
}

#[test]
fn a_signature_holds_the_payee() {
    let (desk, flags) = Desk::owned_bank();
    desk.write(
        "wide.econ",
        BANK.replace("people: ann, bob", "people: ann, bob, shop")
            .replace("buyer in people", "buyer in [ann, bob]"),
    );
    desk.ledger(&format!("migrate books wide.econ --key mint.key {flags}"));
    let turned =
        with(desk.sign("ann", pay(5)), "roles", json!({ "payer": "ann", "payee": "shop" }));
    assert_eq!(desk.refused(turned), "bad-signature");
}

#[test]
fn keys_are_never_replaced_shown_or_weak() {
    let (desk, _) = Desk::owned_bank();
    let secret = desk.read("ann.key");
    assert_eq!((desk.run("ledger keygen ann.key").code, desk.read("ann.key")), (2, secret.clone()));
    desk.write("cut.key", &secret[..secret.len() - 3]);
    let ran = desk.run("ledger sign books --key cut.key");
    assert!(ran.code == 2 && !ran.stderr.contains(&secret[30..50]));
    let weak = format!("ann=ed25519:01{}", "0".repeat(62));
    let stranger = format!("eve={}", desk.run("ledger keygen eve.key").stdout);
    for owner in [&weak, &stranger, "ann=x", "ann"] {
        assert_eq!(desk.run(&format!("ledger init other bank.econ --owner {owner}")).code, 2);
    }
    desk.write("idle.econ", BANK.replace("offered by shop", "offered by mint"));
    assert_eq!(desk.json("check idle.econ").1["error"]["code"], "bad-offer");
    desk.run("convert bank.econ -o again.econ");
    assert_eq!(desk.json("check again.econ").1["version"], desk.shown("")["version"]);
}
