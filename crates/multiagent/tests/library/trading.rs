//! The contract of a two-party trade.

use multiagent::{Economy, Exchange, Model, Rate, Refusal};
use serde_json::json as expect;

use crate::{Account::*, Asset::*, json};

fn market() -> Economy {
    let swap = Rate::trade("swap", ("buyer", [(10, Gold)]), ("seller", [(2, Potion)]));
    let model = Model::builder()
        .assets([Gold, Potion])
        .accounts([Ann, Bob, Shop])
        .holds(35, (Ann, Gold))
        .holds(7, (Bob, Potion))
        .rate(swap.role("buyer", [Ann, Bob]).role("seller", [Ann, Bob]));
    model.build().unwrap().open()
}

fn swap(units: i32) -> Exchange {
    Exchange::new("swap").times(units).bind("seller", Bob).bind("buyer", Ann)
}

#[test]
fn a_trade_moves_both_baskets_times_its_units() {
    let mut market = market();
    let receipt = market.apply(&swap(3)).unwrap();
    assert_eq!(
        json(&market.snapshot())["balances"],
        expect!({ "Ann.Gold": "5", "Ann.Potion": "6", "Bob.Gold": "30", "Bob.Potion": "1" })
    );
    let moved = receipt
        .changes()
        .iter()
        .map(|it| format!("{}.{} -{} +{}", it.account(), it.asset(), it.consumed(), it.produced()));
    assert_eq!(
        moved.collect::<Vec<_>>(),
        ["Ann.Gold -30 +0", "Ann.Potion -0 +6", "Bob.Gold -0 +30", "Bob.Potion -6 +0"]
    );
    assert_eq!(*receipt.exchange(), swap(3));
}

#[test]
fn a_refused_trade_gives_both_shortfalls_exactly_and_changes_nothing() {
    let mut market = market();
    assert_eq!(
        json(&market.apply(&swap(4)).unwrap_err()),
        expect!({ "kind": "blocked", "obstacles": [
            { "kind": "shortfall", "account": "Ann", "asset": "Gold",
              "needed": "40", "held": "35", "missing": "5" },
            { "kind": "shortfall", "account": "Bob", "asset": "Potion",
              "needed": "8", "held": "7", "missing": "1" },
        ]})
    );
    assert_eq!(market.snapshot(), market.model().open().snapshot());
}

#[test]
fn a_trade_needs_some_units_and_two_distinct_known_parties() {
    let refuse = |exchange: Exchange| market().assess(&exchange).unwrap_err();
    assert_eq!([refuse(swap(0)), refuse(swap(-1))], [Refusal::Empty, Refusal::Empty]);
    for (exchange, message) in [
        (swap(1).bind("seller", Ann), "`Ann` would have two roles"),
        (swap(1).bind("seller", Shop), "`Shop` may not play role `seller`"),
        (swap(1).bind("seller", "Eve"), "`Eve` may not play role `seller`"),
        (swap(1).bind("broker", Shop), "the rate has no role `broker`"),
        (Exchange::new("swap").bind("buyer", Ann), "no account is given for role `seller`"),
        (Exchange::new("steal"), "no rate `steal` is declared"),
    ] {
        assert_eq!(refuse(exchange).to_string(), message);
    }
}

#[test]
fn a_trade_of_a_party_with_itself_is_no_model() {
    let rate = Rate::trade("wash", (Ann, [(1, Gold)]), (Ann, [(1, Potion)]));
    let error = Model::builder().assets([Gold, Potion]).accounts([Ann]).rate(rate).build();
    assert_eq!(error.unwrap_err().message(), "rate `wash`: `Ann` is on both sides of a trade");
}

#[test]
fn only_the_bindings_that_can_pay_are_applicable() {
    assert_eq!(market().applicable_exchanges().collect::<Vec<_>>(), [swap(1)]);
}
