//! Game files among the other kinds.

use super::*;

const SMELTING: Text =
    ("smelt.csv", "recipe,inputs,outputs,tools\nsmelt,raw_iron + 0.125 money,iron_ingot,furnace\n");

#[test]
fn neither_the_order_nor_the_names_of_the_files_change_the_model() {
    let mut files =
        [WORTH, SHOPS, ITEMS, RECIPES, SMELTING, ("a.csv", "alias,item\noldrelic,cake")];
    let version = |files: &[Text]| {
        attempt(files, &options(Some("2"))).unwrap().built.model.version().to_owned()
    };
    let (due, mut random) = (version(&files), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        random.shuffle(&mut files);
        assert_eq!(version(&files), due);
        assert_eq!(version(&files.map(|(_, text)| ("pipe", text))), due);
    }
}

#[test]
fn a_recipe_table_shares_the_items_and_the_money() {
    let worth = ("w.yml", "worth: { rawiron: 1, brick: 1 }");
    let read = read(&[worth, SMELTING], Some("1"));
    assert_eq!(read.rates("smelt"), ["smelt: 1 raw_iron + 125 money -> 1 iron_ingot"]);
    assert_eq!(read.rates("buy(raw"), ["buy(raw_iron): 1000 money -> 1 raw_iron"]);
    // The furnace is crafted from bricks, so nothing is assumed of it.
    assert_eq!(read.open(), ["multipliers", "smelting", "containers"]);
}

#[test]
fn a_misspelt_item_in_a_table_is_named() {
    let read = read(&[SHOPS, ("t.csv", "recipe,inputs,outputs\nsmelt,raw_irn,iron_ingot")], None);
    assert!(read.assumed("extra-items").contains(": `raw_irn` (raw_iron?)."));
}

#[test]
fn a_price_table_keeps_its_names_and_shares_start_and_stock() {
    let files = [SHOPS, ("p.csv", "item,buy,sell\nwheat,3,")];
    let due = ["buy(wheat): 300 money -> 1 wheat", "buy(wheat, Farm): 150 money -> 1 wheat"];
    assert_eq!(read(&files, None).rates("buy(wheat"), due);
    assert_eq!(read(&files, None).document().accounts[0].holds[0].amount.0, 10_000u32.into());
    let unsaid = attempt(&files, &Options::default()).unwrap();
    assert_eq!(unsaid.open(), ["start", "stock", "unmatched", "crafting"]);
}

#[test]
fn start_and_stock_are_assumed_unless_they_are_given() {
    let read = attempt(&[SHOPS, ITEMS, RECIPES], &Options::default()).unwrap();
    assert_eq!(read.open(), ["start", "smelting", "containers", "stock"]);
    assert_eq!(read.document().accounts[0].holds[0].amount.0, 100_000_000_000u64.into());
}

#[test]
fn an_econ_file_gives_the_currency_and_may_use_the_items() {
    let econ = (
        "m.econ",
        "currency coin decimals 3\naccount steve: 5 coin\nrate smelt: raw_iron -> iron_ingot",
    );
    let files = [SHOPS, ITEMS, RECIPES, econ];
    let read = attempt(&files, &Options::default()).unwrap();
    assert_eq!(read.rates("buy(wheat"), ["buy(wheat): 1500 coin -> 1 wheat"]);
    assert!(!read.open().contains(&"start"));
    assert_eq!(attempt(&files, &options(None)).unwrap_err().code(), "bad-option");
}

#[test]
fn with_recipes_alone_the_player_starts_with_every_item() {
    let options = Options { start: Some("7".into()), ..Options::default() };
    let read = attempt(&[ITEMS, RECIPES], &options).unwrap();
    let holds = &read.document().accounts[0].holds;
    assert_eq!(holds.iter().filter(|it| it.amount.0 == 7u8.into()).count(), 18);
    assert_eq!(read.document().currency, None);
}

#[test]
fn with_no_list_of_items_the_plugins_still_agree_on_a_name() {
    let read = attempt(&[WORTH, SHOPS], &options(None)).unwrap();
    assert_eq!(read.rates("sell(iron_ingot, ironingot)").len(), 1);
    assert!(read.open().contains(&"crafting"));
}
