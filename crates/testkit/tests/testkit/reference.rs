//! The oracle itself, against a model small enough to work out on paper.

use multiagent_evidence::Document;
use multiagent_kernel::Integer;
use multiagent_testkit::{Reach, Reference, to_econ};

/// The player can hold one gem, which costs 2 and sells for 3 until the shop's 6 gold are gone.
fn gem_shop() -> Document {
    let document = serde_json::json!({
        "format": 1, "currency": "gold", "player": "player",
        "assets": [{ "name": "gold" }, { "name": "gem", "max": "1" }],
        "accounts": [
            { "name": "player", "holds": [{ "asset": "gold", "amount": "2" }] },
            { "name": "shop", "holds": [{ "asset": "gold", "amount": "6" }] },
        ],
        "rates": [
            { "name": "buy",
              "consume": [{ "asset": "gold", "amount": "2" }],
              "produce": [{ "asset": "gem", "amount": "1" }] },
            { "name": "sell",
              "consume": [{ "asset": "gem", "amount": "1" },
                          { "of": "shop", "asset": "gold", "amount": "3" }],
              "produce": [{ "asset": "gold", "amount": "3" }] },
            { "name": "wait a day",
              "guards": [{ "asset": "gem", "op": "eq", "value": "0" }] },
        ],
    });
    serde_json::from_value(document).unwrap()
}

#[test]
fn search_counts_the_same_balances_again_on_each_turn() {
    let document = gem_shop();
    let search = Reference::new(&document).search("gold", 4, false);
    // Play is a line of 6 states, and waiting keeps those with no gem alive.
    assert_eq!(search.counts, [1, 2, 3, 4, 5]);
    assert_eq!(search.states(), 15);
    assert_eq!([1, 2, 3].map(|gain| search.shortest(&gain.into())), [Some(2), Some(4), None]);
    assert_eq!(search.highest(), Integer::from(2));
}

#[test]
fn restoring_covers_the_slots_of_other_accounts() {
    let mut document = gem_shop();
    assert_eq!(Reference::new(&document).search("gold", 4, true).highest(), Integer::ZERO);
    document.rates[1].consume.pop();
    assert_eq!(Reference::new(&document).search("gold", 4, true).highest(), Integer::from(2));
}

#[test]
fn reach_is_complete_only_if_every_state_fits() {
    let mut document = gem_shop();
    let reach = |highest: u8, states, complete| Reach { highest: highest.into(), states, complete };
    let reference = Reference::new(&document);
    assert_eq!(reference.reach("gold", 6, &[]), reach(2, 6, true));
    assert_eq!(reference.reach("gold", 5, &[]), reach(2, 5, false));
    assert_eq!(reference.reach("gold", 6, &["sell"]), reach(0, 2, true));
    document.turns = Some(multiagent_evidence::Digits(2u8.into()));
    assert_eq!(Reference::new(&document).reach("gold", 9, &[]), reach(1, 6, true));
}

#[test]
fn a_document_reads_as_econ_in_major_units() {
    let mut document = gem_shop();
    document.assets[0].decimals = 2;
    let expected = "\
currency gold decimals 2
asset gem max 1
account player: 0.02 gold
account shop: 0.06 gold
rate buy: 0.02 gold -> 1 gem
rate sell: 1 gem + 0.03 shop.gold -> 0.03 gold
rate \"wait a day\": nothing -> nothing when gem == 0
";
    assert_eq!(to_econ(&document), expected);
}
