use multiagent_formats::Options;

use crate::readers::{PRICES, RECIPES, SHOP, read_texts, refusals, start};

#[test]
fn price_errors_name_the_cell() {
    let cases = [
        ("unknown-format", "«stone,5,3»\ndirt,1,1"),
        ("unknown-format", "«item|buy|sell»\ndirt|1|1"),
        ("missing-column", "«buy,sell»\n5,3"),
        ("unknown-column", "item,buy,«sel»\nstone,5,3"),
        ("unknown-column", "item,«Buy per stack»,sell\nstone,5,3"),
        ("unknown-column", "item,buy,sell,«stok»\nstone,5,3,1"),
        ("duplicate", "item,buy,sell,«BUY»\nstone,5,3,1"),
        ("duplicate", "item,buy,sell\nstone,5,\n\n«stone»,4,3"),
        ("duplicate", "item,buy,sell,currency,stock\naxe,5,,gold,1\naxe,1,,gem,«2»"),
        ("negative-amount", "item,buy,sell\nstone,«-5»,3"),
        ("bad-amount", "item,buy,sell\nstone,5,«tbd»"),
        ("negative-amount", "item,buy,sell\nstone,«($5.00)»,3"),
        ("negative-amount", "item,buy,sell\nstone,«-€5»,3"),
        ("bad-amount", "item,buy,sell\nstone,«5k»,3"),
        ("bad-amount", "item,buy,sell\nstone,«$5 million»,3"),
        ("bad-amount", "item,buy,sell\nstone,«5-7»,3"),
        ("bad-amount", "item,buy,sell\nstone,«12 34»,3"),
        ("bad-amount", "item,buy,sell\nstone,5,«50%»"),
        ("bad-value", "item;buy;sell\nstone;5;«02.05.2024»"),
        ("bad-value", "item,buy,sell\nstone,5,«#DIV/0!»"),
        ("bad-value", "item,buy,sell\n«#REF!»,5,3"),
        ("ambiguous-currency", "item,buy,sell\nstone,$5,\ndirt,2 «€»,"),
        ("ambiguous-currency", "item,buy ($),sell («€»)\nstone,5,3"),
        ("ambiguous-currency", "item,buy,sell\nstone,5 gems,«3»"),
        ("ambiguous-currency", "item,buy,sell\nstone,5 «gems»,\ngem,,1 gem"),
        ("ambiguous-currency", "item,buy,sell,currency\nstone,5 «gems»,,gold"),
        ("ambiguous-currency", "item,buy,sell,currency\nstone,«€»5,,USD"),
        ("bad-amount", "item,buy,sell\nstone,«1.2E+11»,3"),
        ("bad-amount", "item,buy,sell,stock\nstone,5,3,«-1»"),
        ("too-many-decimals", "item,buy,sell,stock\nstone,5,3,«1.5»"),
        ("ambiguous-amount", "item,buy,sell,stock\nstone,5,3,«1.000»"),
        ("ambiguous-amount", "item\tbuy\tsell\nstone\t«1.125»\t3"),
        ("ambiguous-amount", "item,buy,sell\nstone,«1.125» €,3 €"),
        ("ambiguous-amount", "item,buy,sell\nstone,\"«1,000»\",3"),
        ("ambiguous-amount", "item,buy,sell\nstone,1,«000»"),
        ("ambiguous-amount", "item;buy;sell\nstone;2,50;«1.5»"),
        ("ambiguous-amount", "item;buy;sell\nstone;«1.200»;1"),
        ("bad-row", "item,buy,sell\nstone,1,200,«900»"),
        ("bad-row", "item,buy,sell\n«stone,1,200,»\ndirt,2,1"),
        ("bad-row", "item,buy,sell\n«stone;5;3»"),
        ("empty-cell", "item,buy,sell\n«»,5,3"),
        ("empty-cell", "item,currency,buy,sell\naxe,gold,5,3\nbow,«»,5,3"),
        ("bad-value", "item,buy,sell,restocks\nstone,5,3,«daily»"),
        ("bad-name", "item,buy,sell\n«Money»,5,3"),
        ("bad-name", "item,buy,sell,currency\n«gold»,5,3,gold"),
        ("bad-name", "item,buy,sell,stock,shop\naxe,5,3,1,«player»"),
        ("duplicate", "item,buy,sell\niron_ore,5,3\n«Iron Ore»,5,3"),
        ("syntax", "item,buy,sell,notes\nstone,5,3,«\"»6 inch\ndirt,1,1,"),
        ("syntax", "item,buy,sell\n«\"big\" axe»,5,3"),
    ];
    insta::assert_snapshot!(refusals(&[], "p.csv", &cases));
}

#[test]
fn recipe_errors_name_the_cell() {
    let prices = "item,buy,sell\nwheat,2,\negg,1,\ncake,,9\n7 up,1,\nsalt + pepper,1,";
    let cases = [
        ("duplicate", "bake,wheat,cake\n«bake»,egg,cake"),
        ("duplicate", "«buy(egg)»,wheat,egg"),
        ("empty-cell", "bake,wheat,«»"),
        ("syntax", "bake,wheat +«»,cake"),
        ("syntax", "bake,wheat + «3»,cake"),
        ("negative-amount", "bake,«-3» wheat,cake"),
        ("ambiguous-amount", "bake,\"egg + «1,000» wheat\",cake"),
        ("ambiguous-name", "bake,3 «wheat 2 egg»,cake"),
    ];
    let cases = cases.map(|(code, rows)| (code, format!("recipe,inputs,outputs\n{rows}")));
    insta::assert_snapshot!(refusals(&[("p.csv", prices)], "r.csv", &cases));
}

#[test]
fn a_table_must_fit_the_other_files() {
    let beside_rules = [
        ("too-many-decimals", "item,buy,sell\naxe,«1.125»,"),
        ("duplicate", "item,buy,sell,stock\npotion,1,,«5»"),
    ];
    let beside_table = [("ambiguous-name", "item,buy,sell\nbow,«5»,3")];
    let texts = refusals(&[("shop.econ", SHOP)], "p.csv", &beside_rules)
        + &refusals(&[("q.csv", "item,buy,sell,currency\naxe,5,3,gold")], "p.csv", &beside_table);
    insta::assert_snapshot!(texts);
}

#[test]
fn an_option_that_does_not_apply_is_refused() {
    let unlimited = Options { unlimited_stock: true, ..Options::default() };
    let cases = [
        (vec![("a.econ", SHOP)], start("5"), "bad-option"),
        (vec![("a.json", crate::readers::POTION_SHOP)], unlimited.clone(), "bad-option"),
        (vec![("r.csv", RECIPES)], unlimited.clone(), "bad-option"),
        (vec![("p.csv", PRICES), ("a.econ", SHOP)], start("5"), "bad-option"),
        (vec![("p.csv", "item,buy,sell,stock\na,5,3,1")], unlimited, "bad-option"),
        (vec![("p.csv", PRICES)], start("1,000"), "ambiguous-amount"),
        (
            vec![("p.csv", PRICES), ("a.econ", "currency eur decimals 2")],
            start("0.125"),
            "too-many-decimals",
        ),
    ];
    let texts = cases.map(|(files, options, code)| {
        let error = read_texts(&files, &options).unwrap_err();
        assert_eq!(error.code(), code, "{error}");
        error.to_string()
    });
    insta::assert_snapshot!(texts.join("\n"));
}
