//! From a plugin's keys to items.

use super::*;

const LEGACY: Text = (
    "legacy.json",
    r#"{"blocks": {}, "items": {"1:0": "minecraft:oak_log", "1:2": "minecraft:birch_log",
        "2:0": "minecraft:bricks", "3:0": "minecraft:brick", "4:0": "minecraft:wheat"}}"#,
);
const NUMBERS: Text = ("ids.csv", "TIMBER,1\nBRICK,2\nCLAY_BAR,3\n");

/// Each sale as `item price`, with both lists of old names.
fn sales(worth: &str) -> (Vec<String>, Read) {
    let read = read(&[("w.yml", worth), LEGACY, NUMBERS], None);
    let sale = |rate: &String| {
        rate.split_once(": 1 ").unwrap().1.replace(" ->", "").replace("00 money", "")
    };
    (read.rates("sell").iter().map(sale).collect(), read)
}

#[test]
fn an_unmatched_key_is_traded_as_itself_and_every_one_is_named() {
    let keys: Vec<_> = (100..400).map(|number| format!("relic{number}")).collect();
    let text = format!("worth:\n  wheat: 1\n  {}: 1", keys.join(": 1\n  "));
    let read = read(&[("w.yml", &text)], Some("1"));
    assert_eq!(read.named("unmatched"), keys);
    assert_eq!(read.rates("buy(relic399"), ["buy(relic399): 100 money -> 1 relic399"]);
    assert_eq!(
        (read.coverage.matched, read.coverage.prices, read.coverage.unmatched),
        (1, 301, keys)
    );
}

#[test]
fn near_names_are_suggested() {
    let read = read(&[("w.yml", "worth: { log: 1, ironingots: 1, ironspade: 1 }")], None);
    let due = "`ironingots` (iron_ingot?), `ironspade`, `log` (oak_log?).";
    assert!(read.assumed("unmatched").contains(due), "{}", read.assumed("unmatched"));
}

#[test]
fn an_alias_may_name_several_items_or_keep_a_key_as_its_own() {
    let aliases = "Our names\nItem;Note;Alias\noak_log;;LOG\n\nbirch_log;too;log\nrelic;;relic\n";
    let read = read(&[("w.yml", "worth: { log: 2, relic: 1 }"), ("a.csv", aliases)], None);
    let due = [
        "sell(birch_log): 1 birch_log -> 200 money",
        "sell(oak_log): 1 oak_log -> 200 money",
        "sell(relic): 1 relic -> 100 money",
    ];
    assert_eq!(read.rates("sell"), due);
    assert!(!read.open().contains(&"unmatched"));
    assert_eq!((read.coverage.matched, read.coverage.prices), (1, 2));
}

#[test]
fn an_old_name_stands_for_each_data_value_that_has_no_price_of_its_own() {
    assert_eq!(sales("worth: { timber: 2 }").0, ["birch_log 2", "oak_log 2"]);
    assert_eq!(sales("worth: { timber: { '0': 2 } }").0, ["birch_log 2", "oak_log 2"]);
    assert_eq!(sales("worth: { timber: { '2': 2 } }").0, ["birch_log 2"]);
    assert_eq!(sales("worth: { timber: { '*': 3, '0': 2 } }").0, ["birch_log 3", "oak_log 2"]);
    // The plugin passes over a negative price, and goes on to `*`.
    let (sold, read) = sales("worth: { timber: { '*': 3, '0': -1 } }");
    assert_eq!(sold, ["birch_log 3", "oak_log 3"]);
    assert!(read.assumed("old-names").contains("`timber:*` (oak_log, birch_log)"));
}

#[test]
fn the_name_of_today_comes_before_an_old_one_and_before_a_number() {
    let (sold, read) = sales("worth: { claybar: 1, brick: 5, wheat: 2 }\nworth-4: 9\nworth-1: 3");
    assert_eq!(sold, ["birch_log 3", "brick 5", "claybar 1", "oak_log 3", "wheat 2", "worth-4 9"]);
    assert_eq!(read.named("unmatched"), ["claybar", "worth-4"]);
    assert!(read.assumed("old-names").contains("`brick` (brick; it once meant bricks)"));
}

#[test]
fn an_item_of_today_takes_the_wildcard_and_its_other_data_values_are_named() {
    let read =
        read(&[("w.yml", "worth: { wheat: { '0': 1, '*': 2 }, bread: { 0: 3, 1: 4 } }")], None);
    assert_eq!(read.rates("sell(wheat)"), ["sell(wheat): 1 wheat -> 200 money"]);
    assert_eq!(read.rates("sell(bread)"), ["sell(bread): 1 bread -> 300 money"]);
    assert_eq!(read.named("data-values"), ["bread:0", "wheat:*"]);
    assert_eq!(read.named("unmatched"), ["bread:1", "wheat:0"]);
}

#[test]
fn accepting_settles_just_the_names_that_are_given() {
    let accepted =
        "assumption,name,why\nunmatched,oldrelic,gone\nsmelting,,\ncontainers,*,\nmultipliers,,\n";
    let settled = read(&[WORTH, ("ok.csv", accepted)], Some("2"));
    assert_eq!(settled.open(), [""; 0]);
    assert_eq!(settled.named("unmatched-accepted"), ["oldrelic"]);
    let grown = format!("{}  newrelic: 1\n", WORTH.1);
    let grown = read(&[("w.yml", &grown), ("ok.csv", accepted)], Some("2"));
    assert_eq!((grown.open(), grown.named("unmatched")), (vec!["unmatched"], vec!["newrelic"]));
}
