//! What each kind of file means.

use multiagent_formats::{Change, rewrite};
use multiagent_kernel::RateId;
use multiagent_model::Side;

use super::*;

#[test]
fn worth_is_bought_at_the_exact_markup() {
    let read = read(&[WORTH], Some("1.125"));
    // 6.5 × 1.125 = 7.3125, which takes four places.
    assert_eq!(read.rates("buy(bread"), ["buy(bread): 73125 money -> 1 bread"]);
    assert_eq!(read.rates("sell(bread"), ["sell(bread): 1 bread -> 65000 money"]);
    assert_eq!(read.document().accounts[0].holds[0].amount.0, 1_000_000u32.into());
}

#[test]
fn money_has_two_places_at_the_least_and_a_negative_worth_is_not_traded() {
    let read = read(&[("w.yml", "worth:\n  wheat: 2\n  bread: 0\n  cake: -1.0\n  sugar:\n")], None);
    assert_eq!(
        read.rates("sell"),
        ["sell(bread): 1 bread -> ", "sell(wheat): 1 wheat -> 200 money"]
    );
    let GameCoverage { prices, matched, buyable, disabled, recipes, .. } = read.coverage;
    assert_eq!([prices, matched, buyable, disabled, recipes], [2, 2, 0, 2, 6]);
}

#[test]
fn numbers_are_read_as_java_writes_them() {
    let forms = [("1.0E7", 1_000_000_000), ("25e-2", 25), ("+3", 300), ("3.", 300), (".5", 50)];
    for (text, hundredths) in forms {
        let read = read(&[("w.yml", &format!("worth: {{ wheat: {text} }}"))], None);
        assert_eq!(read.rates("sell"), [format!("sell(wheat): 1 wheat -> {hundredths} money")]);
    }
}

#[test]
fn with_no_markup_nothing_is_bought_and_that_cannot_be_accepted_unless_something_else_is() {
    let accepted = ("a.csv", "assumption,name\nmarkup,\n");
    let alone = read(&[WORTH, accepted], None);
    assert!(alone.rates("buy").is_empty());
    assert!(alone.open().contains(&"markup"));
    assert!(read(&[WORTH, SHOPS], None).open().contains(&"markup"));
    assert!(!read(&[WORTH, SHOPS, accepted], None).open().contains(&"markup"));
}

#[test]
fn a_written_price_has_the_span_of_its_digits_and_a_derived_one_has_none() {
    for ending in ["\n", "\r\n"] {
        let texts = [WORTH, SHOPS].map(|(_, text)| text.replace('\n', ending));
        let read = read(&[("w.yml", &texts[0]), ("s.yml", &texts[1])], Some("2"));
        let digits = |name: &str| {
            let at = read.document().rates.iter().position(|rate| rate.name == name).expect(name);
            let side = if name.starts_with("buy") { Side::Consume } else { Side::Produce };
            let span = read.built.origins.amount_span(RateId::new(at), side, None, "money")?;
            Some(&texts[span.file()][span.bytes()])
        };
        assert_eq!(digits("sell(bread, bread)"), Some("6.50"));
        assert_eq!(digits("sell(iron_ingot, ironingot)"), Some("10.0"));
        assert_eq!(digits("buy(wheat, Farm)"), Some("1.5"));
        assert_eq!(digits("sell(iron_ingot, Mine)"), Some("8.25"));
        assert_eq!(digits("buy(bread)"), None);
    }
}

#[test]
fn a_mended_copy_differs_only_in_the_price() {
    let read = read(&[WORTH], Some("1"));
    let at = read.document().rates.iter().position(|rate| rate.name == "sell(bread)").unwrap();
    let (rate, asset, amount) = (RateId::new(at), "money".into(), 599u16.into());
    let change = Change { rate, side: Side::Produce, of: None, asset, amount };
    let files = [WORTH, ITEMS, RECIPES].map(|it| File { name: it.0.into(), bytes: it.1.into() });
    let copies = rewrite(&files, &read.built, &[change]).unwrap();
    assert_eq!(copies[0].bytes, WORTH.1.replace("6.50", "5.99").as_bytes());
}

#[test]
fn a_shop_prices_one_item_and_false_is_not_traded() {
    let read = read(&[SHOPS], None);
    let buys = ["buy(iron_ingot): 1200 money -> 1 iron_ingot", "buy(wheat): 150 money -> 1 wheat"];
    let sales =
        ["sell(bread): 1 bread -> 500 money", "sell(iron_ingot): 1 iron_ingot -> 825 money"];
    assert_eq!(
        (read.rates("buy"), read.rates("sell")),
        (buys.map(String::from).into(), sales.map(String::from).into())
    );
    assert_eq!(read.open(), ["smelting", "containers"]);
}

#[test]
fn an_item_that_is_listed_again_is_named_by_its_shop_or_its_slot() {
    let twice =
        shop(&["type: SHOP, id: WHEAT, buy-price: 1", "type: SHOP, id: WHEAT, buy-price: 2"]);
    let due = [
        "buy(wheat, Farm): 150 money -> 1 wheat",
        "buy(wheat, Mill/P/0): 100 money -> 1 wheat",
        "buy(wheat, Mill/P/1): 200 money -> 1 wheat",
    ];
    assert_eq!(read(&[SHOPS, ("shops/Mill.yml", &twice)], None).rates("buy(wheat"), due);
}

#[test]
fn a_variant_is_its_own_item_and_serves_as_the_plain_one() {
    let text = shop(&[
        "type: SHOP, id: IRON_SWORD, enchantments: 'SHARP:1 DURA:2', buy-price: 5",
        "type: SHOP, id: IRON_SWORD, enchantments: 'dura:2,sharp:1', sell-price: 4",
        "type: SHOP, id: SPAWNER, mob-type: pig, buy-price: 1",
        "type: SHOP, id: SPAWNER, mob-type: COW, sell-price: 9",
        "type: SHOP, id: POTION, potion-info: { type: SPEED, splash: true, extended: false }, buy-price: 3",
    ]);
    let read = read(&[("s.yml", &text)], None);
    let sword = "iron_sword[DURA:2 SHARP:1]";
    assert_eq!(read.rates("buy(iron"), [format!("buy({sword}): 500 money -> 1 {sword}")]);
    assert_eq!(read.rates("sell(iron"), [format!("sell({sword}): 1 {sword} -> 400 money")]);
    assert_eq!(
        read.rates("as_plain(iron"),
        [format!("as_plain({sword}): 1 {sword} -> 1 iron_sword")]
    );
    let names =
        ["IRON_SWORD[DURA:2 SHARP:1]", "POTION[SPEED splash]", "SPAWNER[COW]", "SPAWNER[PIG]"];
    assert_eq!(read.named("variants"), names);
    assert_eq!(read.named("unmatched"), ["SPLASH_POTION"]);
}

#[test]
fn items_that_differ_only_in_their_data_are_kept_apart() {
    let entry = |nbt| format!("type: SHOP, id: CAKE, custom-nbt: '{{a:{nbt}}}', buy-price: 1");
    let read = read(&[("s.yml", &shop(&[&entry(1), &entry(2), &entry(1)]))], None);
    assert_eq!((read.rates("buy").len(), read.rates("as_plain").len()), (3, 2));
}

#[test]
fn a_command_does_not_give_its_icon_until_an_alias_says_so() {
    let text = shop(&["type: COMMAND, id: CAKE, commands: [heal], buy-price: 2"]);
    let plain = read(&[("s.yml", &text)], None);
    assert_eq!(plain.rates("buy"), ["buy(command[s/P/0]): 200 money -> 1 command[s/P/0]"]);
    assert_eq!(plain.named("commands"), ["command[s/P/0]"]);
    let told = read(&[("s.yml", &text), ("a.csv", "alias,item\ncommand[s/P/0],bread")], None);
    assert_eq!(told.rates("buy"), ["buy(bread): 200 money -> 1 bread"]);
    assert!(!told.open().contains(&"commands"));
}

#[test]
fn what_a_plugin_may_skip_is_traded_and_a_field_that_is_not_read_is_named() {
    let text = shop(&[
        "id: WHEAT, buy-price: 1",
        "type: SHOP, id: BREAD, buy-price: '1'",
        "type: SHOP, id: CAKE, buy-price: 1, permission: vip",
        "type: SHOP, id: SUGAR, buy-price: 1, sell_price: 2, dynamic: false",
    ]);
    let read = read(&[("s.yml", &text), ("w.yml", "worth: { IRON_INGOT: 1 }\nbrick: 2")], None);
    assert_eq!((read.rates("buy").len(), read.rates("sell(iron_ingot)").len()), (4, 1));
    assert_eq!(read.named("inactive"), ["IRON_INGOT", "s/P/0", "s/P/1", "s/P/2"]);
    assert_eq!(read.named("fields"), ["brick", "s/P/3/sell_price"]);
}

#[test]
fn anchors_and_merges_read_as_if_written_out() {
    let text = "pages:\n  P:\n    items:\n      '0': &a { type: SHOP, id: WHEAT, buy-price: 3 }\n      '1': { <<: *a, id: BREAD }\n";
    let due = ["buy(bread): 300 money -> 1 bread", "buy(wheat): 300 money -> 1 wheat"];
    assert_eq!(read(&[("s.yml", text)], None).rates("buy"), due);
}

#[test]
fn recipes_are_summed_and_named_by_their_result() {
    let read = read(&[SHOPS], None);
    let due = [
        "craft_bread: 3 wheat -> 1 bread",
        "craft_cake: 1 wheat + 2 milk_bucket -> 1 cake + 2 bucket",
        "craft_furnace: 4 brick -> 1 furnace",
        "craft_oak_planks: 1 oak_log -> 4 oak_planks",
        "craft_oak_planks_v2: 1 birch_log -> 4 oak_planks",
        "craft_sugar: 1 honey_bottle -> 3 sugar",
    ];
    assert_eq!(read.rates("craft"), due);
    assert_eq!(read.named("containers"), ["craft_sugar"]);
}

#[test]
fn a_recipe_that_makes_more_than_a_stack_suggests_two_versions() {
    let recipes = ("r.json", r#"{"7": [{"ingredients": [1], "result": {"id": 7, "count": 4}}]}"#);
    let read = attempt(&[SHOPS, ITEMS, recipes], &options(None)).unwrap();
    assert_eq!(read.named("versions"), ["craft_cake"]);
}
