//! The audit that a ledger with owners asks of its model.

use multiagent::{
    File, Limits, Model, Stop,
    ledger::{Charter, Ledger, SecretKey},
};

use super::{Desk, once};

/// The player is the bank, and so an audit of the model is about the bank's gold alone.
const STALL: &str = "currency gold\nasset gem\naccount bank: 500 gold\naccount bob: 50 gold\n\
    rate buy: 10 bob.gold -> bob.gem\nrate sell: bob.gem -> 9 bob.gold\n";

#[test]
fn with_an_owner_a_model_with_a_loop_is_refused_and_nothing_is_written() {
    let desk = Desk::new();
    let owner = desk.owners(&["player"]);
    for model in ["shop.econ", "timed.econ"] {
        let (code, report) = desk.json(&format!("ledger init books {model} {owner}"));
        assert_eq!((code, &report["error"]["code"]), (2, &"has-loop".into()), "{report}");
        assert!(!desk.path("books").exists());
    }
    desk.fails(&format!("init books shop.econ {owner}"), "`redeem`");
    desk.ledger(&format!("init told shop.econ --no-audit {owner}"));
    desk.ledger("init ownerless shop.econ");
    desk.ledger(&format!("init bounded gift.econ {owner}"));
    desk.ledger(&format!("init fair wages.econ {owner}"));
}

#[test]
fn a_loop_counts_whichever_account_it_pays() {
    let desk = Desk::new();
    let owner = desk.owners(&["bob"]);
    let lucky = format!("{STALL}rate bet: bob.gold -> one of {{ 1: 3 bob.gold, 1: nothing }}\n");
    let dear = STALL.replace("9 bob", "11 bob");
    for model in [lucky, format!("turns 20\n{dear}"), dear] {
        desk.write("stall.econ", model);
        desk.fails(&format!("init books stall.econ {owner}"), "gains bob.gold");
    }
    desk.write("stall.econ", STALL);
    desk.ledger(&format!("init books stall.econ {owner}"));
}

#[test]
fn a_shops_margin_and_gathered_goods_are_no_loop() {
    let desk = Desk::new();
    desk.write(
        "town.econ",
        "currency gold\nasset gem, leaf\naccount ann: 100 gold\naccount shop: 50 gold + 5 gem\n\
         rate buy: 10 gold + shop.gem -> gem + 10 shop.gold offered by shop\n\
         rate sell: gem + 8 shop.gold -> 8 gold + shop.gem offered by shop\n\
         rate gather: nothing -> leaf\nintended rate wage: nothing -> 5 gold\n",
    );
    desk.ledger(&format!("init books town.econ {}", desk.owners(&["ann", "shop"])));
}

#[test]
fn an_audit_that_is_stopped_admits_nothing() {
    let desk = Desk::new();
    let model = Model::read([File::new("stall.econ", STALL)], &Default::default()).unwrap();
    let charter = Charter::new(&model).owner("bob", SecretKey::generate().unwrap().public());
    let stopped = Limits::new().watch(|_| Err(Stop::Interrupt));
    let error = Ledger::create(desk.path("books"), &charter.audit_limits(stopped)).unwrap_err();
    assert_eq!((error.code(), desk.path("books").exists()), ("undecided", false));
}

#[test]
fn a_move_is_audited_when_it_brings_a_model_or_the_first_owner() {
    let desk = Desk::new();
    let owner = desk.owners(&["player"]);
    desk.ledger("init open shop.econ");
    desk.fails(&format!("migrate open shop.econ {owner}"), "has a loop");

    desk.write("fair.econ", desk.read("shop.econ").replace("15 gold", "5 gold"));
    desk.ledger(&format!("init books fair.econ {owner}"));
    desk.fails("migrate books shop.econ --key player.key", "has a loop");
    desk.ledger("migrate books shop.econ --key player.key --no-audit");
    desk.ledger("migrate books shop.econ --key player.key --migrator player");
}

#[test]
fn a_move_is_audited_from_the_balances_that_the_ledger_has() {
    let desk = Desk::new();
    let assets = "currency gold\nasset wand\naccount player: 10 gold\n";
    desk.write("old.econ", format!("{assets}rate buy: 10 gold -> wand\n"));
    desk.write("new.econ", format!("{assets}rate wave: nothing -> gold keep wand\n"));
    desk.ledger(&format!("init books old.econ {}", desk.owners(&["player"])));
    assert_eq!(desk.apply(&[desk.sign("player", once("buy"))]).0, 0);
    desk.fails("migrate books new.econ --key player.key", "from the ledger's balances");
}

#[test]
fn a_loop_through_a_formula_or_the_clock_counts_and_so_does_an_allowance() {
    let desk = Desk::new();
    let owner = desk.owners(&["bob"]);
    for more in [
        "rate save: nothing -> floor(5% * bob.gold) bob.gold",
        "rate bulk: floor(n / 2) bob.gold -> n bob.gem choose n in 1..1000000",
        "rate grow: bob.gem -> 2 bob.gem after 2 days",
    ] {
        desk.write("stall.econ", format!("{STALL}{more}\n"));
        desk.fails(&format!("init books stall.econ {owner}"), "has a loop");
    }
    let farm = |most| {
        format!(
            "currency gold\nasset plot\naccount bob: 9 gold + plot\n\
             rate grow: gold + plot -> 5 gold + plot after 2 days\nallow {most} gold per day\n"
        )
    };
    desk.write("farm.econ", farm(1));
    desk.fails(&format!("init books farm.econ {owner}"), "more gold than the model allows");
    desk.write("farm.econ", farm(2));
    desk.ledger(&format!("init books farm.econ {owner}"));
}

#[test]
fn a_move_is_audited_with_the_goods_that_are_on_their_way() {
    let desk = Desk::new();
    let model = "currency gold\nasset seed, key\naccount bob: 9 gold + seed\nrate grow: seed -> key after 1 day\n";
    desk.write("now.econ", model);
    desk.write("next.econ", model.replace(" + seed", "") + "rate loot: gold -> 2 gold keep key\n");
    let owner = desk.owners(&["bob"]);
    desk.ledger(&format!("init fresh next.econ {owner}"));
    desk.ledger(&format!("init books now.econ {owner}"));
    assert_eq!(desk.apply(&[desk.sign("bob", once("grow"))]).0, 0);
    desk.fails("migrate books next.econ --key bob.key", "loop from the ledger's balances");
}
