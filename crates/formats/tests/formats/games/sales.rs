//! What the plugins pay for, beyond each entry's own item at its own price.

use crate::games::{ITEMS, RECIPES, SHOPS, attempt, options, read, shop};

const WORTH: (&str, &str) = ("worth.yml", "worth: { bread: 2 }");

/// The sales of a shop with these entries, without their names.
fn sales(entries: &[&str]) -> Vec<String> {
    let entries: Vec<_> = entries.iter().map(|it| format!("type: SHOP, {it}")).collect();
    let text = shop(&entries.iter().map(String::as_str).collect::<Vec<_>>());
    let rates = read(&[("s.yml", &text)], None).rates("sell");
    let mut sales: Vec<_> = rates.iter().map(|it| it.split_once("): ").unwrap().1.into()).collect();
    sales.sort();
    sales
}

#[test]
fn a_command_entry_buys_its_icon() {
    let text = shop(&["type: COMMAND, id: CAKE, commands: [heal], buy-price: 5, sell-price: 1"]);
    let read = read(&[("s.yml", &text)], None);
    assert_eq!(read.rates("sell"), ["sell(cake): 1 cake -> 100 money"]);
    assert_eq!(read.rates("buy"), ["buy(command[s/P/0]): 500 money -> 1 command[s/P/0]"]);
}

#[test]
fn more_enchantments_pass_and_other_levels_do_not() {
    let sales = sales(&[
        "id: IRON_SWORD, enchantments: 'SHARPNESS:5', sell-price: 3",
        "id: IRON_SWORD, enchantments: 'DAMAGE_ALL:5 DURA:3', buy-price: 1",
        "id: IRON_SWORD, enchantments: 'SHARPNESS:4 DURA:3', buy-price: 1",
        "id: BRICK, enchantments: 'SHARPNESS:5', buy-price: 1",
    ]);
    let due = [
        "1 iron_sword[DAMAGE_ALL:5 DURA:3] -> 300 money",
        "1 iron_sword[SHARPNESS:5] -> 300 money",
    ];
    assert_eq!(sales, due);
}

#[test]
fn a_firework_is_bought_whatever_its_flight() {
    let sales = sales(&["id: FIREWORK_ROCKET, firework-info: { flight: 3 }, sell-price: 1"]);
    let due = ["1 firework_rocket -> 100 money", "1 firework_rocket[flight:3] -> 100 money"];
    assert_eq!(sales, due);
}

#[test]
fn an_item_with_no_nbt_passes_and_one_with_other_nbt_does_not() {
    let voucher = "id: CAKE, custom-nbt: a, sell-price: 2";
    let own = "1 cake[a] -> 200 money";
    assert_eq!(sales(&[voucher, "id: CAKE, buy-price: 1"]), ["1 cake -> 200 money", own]);
    assert_eq!(sales(&[voucher, "id: CAKE, custom-nbt: b, buy-price: 1"]), [own]);
}

#[test]
fn a_spawner_of_another_mob_does_not_pass() {
    let entries =
        ["id: SPAWNER, mob-type: COW, sell-price: 9", "id: SPAWNER, mob-type: PIG, buy-price: 1"];
    assert_eq!(sales(&entries), ["1 spawner[COW] -> 900 money"]);
}

#[test]
fn a_potion_to_throw_is_a_splash_potion() {
    let items = r#"[{"id": 1, "name": "potion"}, {"id": 2, "name": "splash_potion"}]"#;
    let entry =
        "type: SHOP, id: POTION, potion-info: { type: HEALING, splash: true }, buy-price: 1";
    let files = [
        ("s.yml", &*shop(&[entry])),
        ("items.json", items),
        (
            "recipes.json",
            "{\"1\": [{\"ingredients\": [2], \"result\": {\"id\": 1, \"count\": 1}}]}",
        ),
    ];
    let potion = "splash_potion[HEALING splash]";
    let due = format!("as_plain({potion}): 1 {potion} -> 1 splash_potion");
    assert_eq!(attempt(&files, &options(None)).unwrap().rates("as_plain"), [due]);
}

#[test]
fn the_default_multiplier_and_the_best_rank_raise_sales_and_no_purchase() {
    let config = "sell-multipliers:\n  default: 1.5\n  triple: 3.0\n  double: 2.0\n";
    let read = read(&[WORTH, ("config.yml", config)], Some("2"));
    let due =
        ["sell(bread): 1 bread -> 300 money", "sell(bread, rank triple): 1 bread -> 600 money"];
    assert_eq!(read.rates("sell"), due);
    assert_eq!(read.rates("buy"), ["buy(bread): 400 money -> 1 bread"]);
    assert!(!read.open().contains(&"multipliers"));
}

#[test]
fn multipliers_are_assumed_until_a_config_says_that_there_are_none() {
    assert!(read(&[WORTH], Some("2")).open().contains(&"multipliers"));
    for config in ["ops-name-color: '4'\n", "sell-multipliers: { default: 1, poor: 0.5 }\n"] {
        let read = read(&[WORTH, ("config.yml", config)], Some("2"));
        assert_eq!(read.rates("sell"), ["sell(bread): 1 bread -> 200 money"]);
        assert!(!read.open().contains(&"multipliers"));
    }
}

#[test]
fn a_config_with_a_bad_multiplier_or_no_worth_is_refused() {
    for bad in ["-1", "lots", "[2]"] {
        let config = format!("sell-multipliers:\n  vip: {bad}\n");
        let error = attempt(&[WORTH, ("config.yml", &config)], &options(None)).unwrap_err();
        assert_eq!((error.file(), error.line()), (Some("config.yml"), Some(2)), "{error}");
    }
    let config = ("config.yml", "sell-multipliers: { vip: 2 }");
    let error = attempt(&[SHOPS, ITEMS, RECIPES, config], &options(None)).unwrap_err();
    assert!(error.message().contains("worth.yml"), "{error}");
}
