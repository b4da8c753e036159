//! What each kind of row makes of a model.

use multiagent_evidence::document::Good;

use super::*;

fn built(rows: &str) -> Built {
    attempt(".[]", ("a.json", &format!("[{rows}]"))).unwrap_or_else(|error| panic!("{error}"))
}

/// In minor units and in order, as `name: 1 egg -> 2 ham keep 1 pan | WEIGHT: 1 gem`.
fn rates(built: &Built) -> Vec<String> {
    let sum = |goods: &[Good]| {
        goods.iter().map(|it| format!(" {} {}", it.amount.0, it.asset)).collect::<String>()
    };
    let rates = built.model.document().rates.iter().map(|rate| {
        let keep =
            if rate.keep.is_empty() { String::new() } else { format!(" keep{}", sum(&rate.keep)) };
        let outcomes =
            rate.outcomes.iter().map(|it| format!(" | {}:{}", it.weight.0, sum(&it.produce)));
        let outcomes: String = outcomes.collect();
        format!("{}:{} ->{}{keep}{outcomes}", rate.name, sum(&rate.consume), sum(&rate.produce))
    });
    let mut rates: Vec<_> = rates.collect();
    rates.sort();
    rates
}

#[test]
fn a_price_for_a_stack_keeps_its_units() {
    let model = built(r#"{"item": "ink", "buy": 29, "quantity": 48, "currency": "gold"}"#);
    assert_eq!(rates(&model), ["buy(ink): 29 gold -> 48 ink"]);
    assert!(model.model.document().assets.iter().all(|asset| asset.decimals == 0));
}

#[test]
fn an_item_that_is_traded_again_is_named_by_its_shop() {
    let rows = r#"{"item": 7, "sell": 1, "shop": "A"}, {"item": 7, "sell": 2, "shop": "B"},
        {"item": 7, "sell": 3, "shop": "B"}"#;
    let expected = [
        "sell(7, A): 1 7 -> 1 money",
        "sell(7, B): 1 7 -> 2 money",
        "sell(7, B, 2): 1 7 -> 3 money",
    ];
    assert_eq!(rates(&built(rows)), expected);
}

#[test]
fn chances_ranges_and_loot_become_outcomes() {
    let rows = r#"{"recipe": "cut", "inputs": ["ore"], "tools": ["saw"], "outputs": ["gem"], "chance": 0.25},
        {"recipe": "cut", "inputs": ["ore"], "outputs": [{"item": "gem", "min": 1, "max": 2}]},
        {"recipe": "open", "inputs": ["box"], "outputs": ["lid", {"loot": "box"}]},
        {"loot": "box", "weight": 10, "item": "gem", "count": 3}, {"loot": "box", "weight": 90}"#;
    let expected = [
        "cut: 1 ore -> keep 1 saw | 1: 1 gem | 3:",
        "cut_v2: 1 ore -> | 1: 1 gem | 1: 2 gem",
        "open: 1 box -> 1 lid | 1: 3 gem | 9:",
    ];
    assert_eq!(rates(&built(rows)), expected);
}

#[test]
fn a_modifier_adds_the_best_price_and_spares_a_fixed_one() {
    let rows = r#"{"item": "egg", "buy": 10}, {"item": "ham", "buy": 10, "fixed": true},
        {"modifier": "page", "buy": 0.9, "group": "rank", "round": "down"},
        {"modifier": "king", "buy": 0.76, "group": "rank", "round": "down"}"#;
    let expected = [
        "buy(egg): 10 money -> 1 egg",
        "buy(egg, with king): 7 money -> 1 egg",
        "buy(ham): 10 money -> 1 ham",
    ];
    assert_eq!(rates(&built(rows)), expected);
}

#[test]
fn a_price_under_another_spelling_than_the_recipes_opens_an_assumption() {
    let rows = r#"{"item": "Iron Ore", "buy": 1}, {"item": "bar", "sell": 9},
        {"recipe": "smelt", "inputs": ["iron_ore"], "outputs": ["bar"]}"#;
    let model = built(rows).model;
    let doubt = model.open_assumptions().find(|it| it.id == "unmatched").unwrap();
    assert!(doubt.text.contains("`Iron Ore` (iron_ore?)"), "{}", doubt.text);
}

#[test]
fn a_setting_reaches_the_reader_and_an_unknown_one_is_refused() {
    let reader = reader("a.json", r#"{item: "egg", sell: (.egg * setting("bonus"; 1))}"#);
    let with = |name: &str| {
        let options = Options { set: vec![(name.into(), "3".into())], ..Options::default() };
        read(&files(&[("game.jq", &reader), ("a.json", r#"{"egg": 2}"#)]), &options)
    };
    assert_eq!(rates(&with("bonus").unwrap()), ["sell(egg): 1 egg -> 6 money"]);
    assert!(with("bonsu").unwrap_err().message().contains("the settings are `bonus`"));
}

fn assumed(built: &Built, id: &str) -> Vec<String> {
    built.unaccepted.iter().filter(|it| it.0 == id).map(|it| it.1.clone()).collect()
}

#[test]
fn a_price_that_the_reader_never_looks_at_opens_an_assumption() {
    let body = ".goods[] | {item: .id, buy: .buyPrice, sell: (.sellPrice + .costOfBox)}";
    let shop = r#"{"goods": [{"id": "ore", "buyPrice": 9, "sellPrice": 1, "costOfBox": 1, "weight": 3},
        {"id": "gem", "sell_price": "99", "worth": 0}], "extras": [{"id": "bar", "buyPrice": 1}]}"#;
    let model = attempt(body, ("a.json", shop)).unwrap();
    assert_eq!(assumed(&model, "overlooked"), ["buyPrice in a.json", "sell_price in a.json"]);

    let body = ".children[0] | {item: .tag, buy: (.attributes.buy | tonumber)}";
    let model = attempt(body, ("a.xml", "<a><ore buy='2'><sell>3</sell></ore></a>")).unwrap();
    assert_eq!(assumed(&model, "overlooked"), ["sell in a.xml"]);
    assert_eq!(assumed(&built(r#"{"item": "egg", "buy": 1}"#), "overlooked"), [""; 0]);
}

#[test]
fn items_that_differ_only_in_letter_case_open_an_assumption_unless_both_are_declared() {
    let rows = r#"{"item": "gem", "sell": 9}, {"recipe": "crush", "inputs": ["gem"], "outputs": ["dust"]},
        {"recipe": "cut", "inputs": ["dust"], "outputs": ["Gem"]}"#;
    assert_eq!(assumed(&built(rows), "letter-case"), ["Gem", "gem"]);
    let declared = format!(r#"{rows}, {{"item": "gem"}}, {{"item": "Gem"}}"#);
    assert_eq!(assumed(&built(&declared), "letter-case"), [""; 0]);
}

#[test]
fn a_modifier_that_changes_no_price_is_questioned() {
    let rows = r#"{"item": "egg", "buy": 10, "shop": "smith"}, {"modifier": "a", "buy": 0.5, "shop": "smith"},
        {"modifier": "b", "buy": 0.5, "shop": "Smith"}, {"modifier": "c", "buy": 0.5, "item": "eg"}"#;
    assert_eq!(assumed(&built(rows), "modifiers"), ["Smith", "eg"]);
    let error = attempt(".", ("a.json", r#"{"modifier": "vip", "buy": null}"#)).unwrap_err();
    assert!(error.message().contains("has no `buy`"), "{error}");
}
