//! Alternatives, sets, chances, loot, labels and modifiers in tables.

use multiagent_evidence::Document;
use multiagent_formats::read;

use crate::readers::{
    document, open_assumptions, rate, refusals,
    typed::{files, read_alike, settled},
};

const PRICES: &str = "item,buy,sell\noak,2,\nbamboo,1,\ngem,,50\ntable,,12";

fn with(tables: &[&str]) -> Document {
    let built = read(&files(&[&[PRICES], tables].concat()), &settled());
    built.unwrap_or_else(|error| panic!("{error}")).model.document().clone()
}

/// Each outcome as `draw: weight goods`.
fn outcomes(document: &Document, name: &str) -> Vec<String> {
    let rate = document.rates.iter().find(|rate| rate.name == name).expect(name);
    let mut all = Vec::new();
    for outcome in &rate.outcomes {
        let goods = outcome.produce.iter().map(|it| format!(" {} {}", it.amount.0, it.asset));
        all.push(format!("{}: {}{}", outcome.draw, outcome.weight.0, goods.collect::<String>()));
    }
    all
}

#[test]
fn alternatives_are_one_set_and_each_has_its_own_count() {
    let recipe = |sum: &str| format!("recipe,inputs,outputs\nsaw,\"{sum}\",table");
    let clean = recipe("4 (oak or 2 bamboo)");
    let document = with(&[&clean]);
    assert_eq!(rate(&document, "saw"), "4 (2 bamboo or oak) -> 1 table");
    let member = rate(&document, "use(2 bamboo as (2 bamboo or oak))");
    assert_eq!(member, "2 bamboo -> 1 (2 bamboo or oak)");
    let typed = [
        "4x (2 bamboo OR Oak)",
        "(oak / bamboo x2) x4",
        "4 [oak or 2 bamboo]",
        "4 (oak | 2 bamboo)",
    ]
    .map(recipe);
    read_alike(&[PRICES, &clean], typed.iter().map(|text| vec![PRICES, text]));
}

#[test]
fn a_set_may_hold_another() {
    let sets = "set,item,count,gives,returns\nwood,oak,,4,gem\nplanks,wood,,,\n,bamboo,2,,";
    let document = with(&[sets, "recipe,inputs,outputs\nsaw,4 Planks,table"]);
    assert_eq!(rate(&document, "saw"), "4 planks -> 1 table");
    assert_eq!(rate(&document, "use(wood as planks)"), "1 wood -> 1 planks");
    assert_eq!(rate(&document, "use(2 bamboo as planks)"), "2 bamboo -> 1 planks");
    assert_eq!(rate(&document, "use(oak for 4 leaving gem as wood)"), "1 oak -> 1 gem + 4 wood");
    assert!(open_assumptions(&document).is_empty());
}

#[test]
fn a_chance_may_stand_in_a_column_or_in_the_sum() {
    let clean = "recipe,inputs,outputs,chance\ncut,oak,2 gem,0.25";
    assert_eq!(outcomes(&with(&[clean]), "cut"), ["0: 1 2 gem", "0: 3"]);
    let typed = [
        "recipe,inputs,outputs,chance\ncut,oak,2 gem,25%",
        "recipe,inputs,outputs,Chance (%)\ncut,oak,2 gem,25",
        "recipe,inputs,outputs,Probability\ncut,oak,2 gem,1/4",
        "recipe,item,qty,type,chance\ncut,oak,1,input,\ncut,gem,2,output,25%",
        "recipe,inputs,outputs\ncut,oak,25% 2 gem",
        "recipe,inputs,outputs\ncut,oak,2 gem (25%)",
    ];
    read_alike(&[PRICES, clean], typed.map(|text| vec![PRICES, text]));
    let document = with(&["recipe,inputs,outputs\ncut,oak,table + 1-2 gem"]);
    assert_eq!(rate(&document, "cut"), "1 oak -> 1 table");
    assert_eq!(outcomes(&document, "cut"), ["0: 1 1 gem", "0: 1 2 gem"]);
}

#[test]
fn a_loot_table_is_drawn_as_often_as_its_count() {
    let recipes = "recipe,inputs,outputs\nopen,oak,2 chest";
    let document = with(&["loot,item,count,weight\nchest,gem,2,1\nchest,,,9", recipes]);
    assert_eq!(outcomes(&document, "open"), ["0: 1 2 gem", "0: 9", "1: 1 2 gem", "1: 9"]);
    assert_eq!(with(&["loot,item,chance\nchest,2 gem,10%", recipes]), document);
}

#[test]
fn a_recipe_may_be_intended() {
    let document = with(&["recipe,inputs,outputs,intended\nchop,,oak,yes\nsaw,oak,table,"]);
    let intended = document.rates.iter().filter(|rate| rate.intended);
    assert_eq!(intended.map(|rate| &*rate.name).collect::<Vec<_>>(), ["chop"]);
}

#[test]
fn a_modifier_adds_a_better_price() {
    let clean = "modifier,buy,sell,item\nsale,0.5,,oak\nhaggler,,1.25,";
    let document = with(&[clean]);
    assert_eq!(rate(&document, "buy(oak, with sale)"), "100 money -> 1 oak");
    assert_eq!(rate(&document, "sell(table, with haggler)"), "1 table -> 1500 money");
    assert!(document.rates.iter().all(|rate| rate.name != "buy(bamboo, with sale)"));
    assert_eq!(with(&["modifier,buy,sell,item\nsale,-50%,,Oak\nhaggler,,+25%,"]), document);
}

#[test]
fn a_total_is_no_modifier_and_no_prize() {
    let modifiers = "modifier,buy,sell\nsale,-20%,\nMax,-10%,+5%";
    let document = with(&[modifiers]);
    assert_eq!(rate(&document, "sell(gem, with Max)"), "1 gem -> 5250 money");
    for row in ["Total,-30%,+5%", "Average:,0.85,1.05"] {
        assert_eq!(with(&[&format!("{modifiers}\n{row}")]), document, "{row}");
    }
    let recipes = "recipe,inputs,outputs\nopen,oak,chest";
    let loot = "loot,item,weight\nchest,gem,1\n,oak,9";
    assert_eq!(with(&[&format!("{loot}\n,Total,10"), recipes]), with(&[loot, recipes]));
}

#[test]
fn an_alternative_in_brackets_needs_no_price() {
    let recipes = "recipe,inputs,outputs\nsaw,4 (pine or oak),table";
    for other in ["fir", "fir cone"] {
        let document = with(&[&format!("item,sell\n{other},1"), recipes]);
        assert_eq!(rate(&document, "use(oak as (oak or pine))"), "1 oak -> 1 (oak or pine)");
    }
}

#[test]
fn no_modifier_changes_a_fixed_price() {
    let prices = "item,buy,sell,fixed\noak,2,1,yes\ngem,4,2,";
    let document = document(&[("p.csv", prices), ("m.csv", "modifier,sell\nvip,2")], &settled());
    let modified = document.rates.iter().filter(|rate| rate.name.contains("with"));
    assert_eq!(modified.map(|rate| &*rate.name).collect::<Vec<_>>(), ["sell(gem, with vip)"]);
}

#[test]
fn a_label_changes_no_version_and_an_id_names_its_item() {
    let recipes = "recipe,inputs,outputs\nsaw,4 oak,table";
    let prices = "item,buy,sell\noak,2,\ntable,,12";
    let labelled = "item,label,buy,sell\noak,Oak Log,2,\ntable,Table,,12";
    let numbered = "id,name,buy,sell\n17,oak,2,\n58,table,,12";
    let typed = [
        vec![labelled, recipes],
        vec![numbered, recipes],
        vec![numbered, "recipe,inputs,outputs\nsaw,4 x 17,58"],
        vec![numbered, "recipe,ingredient,qty,output\nsaw,17,4,58"],
    ];
    read_alike(&[prices, recipes], typed);
}

#[test]
fn errors_in_them_name_the_cell() {
    let cases = [
        ("bad-amount", "recipe,inputs,outputs,chance\ncut,oak,gem,«25»"),
        ("bad-amount", "recipe,inputs,outputs\ncut,1-3 «oak»,gem"),
        ("bad-value", "recipe,inputs,outputs,intended\nsaw,oak,table,no\ncut,oak,gem,«maybe»"),
        ("bad-amount", "loot,item,chance\nchest,gem,60%\nchest,oak,«50»%"),
        ("bad-name", "loot,item,weight\n«gem»,oak,1"),
        ("bad-set", "set,item\nwood,«wood»"),
        ("ambiguous-amount", "modifier,buy\nsale,«10»%"),
        ("unknown-name", "modifier,buy,item\nsale,0.9,«oka»"),
    ];
    insta::assert_snapshot!(refusals(&[("p.csv", PRICES)], "t.csv", &cases));
}
