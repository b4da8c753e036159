use multiagent_evidence::Document;
use multiagent_formats::Options;
use multiagent_kernel::RateId;
use multiagent_model::Side;

use crate::readers::{
    PRICES, RECIPES, document, open_assumptions, opening, rate, read_texts, start, version,
};

fn settled() -> Options {
    Options { unlimited_stock: true, ..start("100") }
}

fn prices(text: &str, options: &Options) -> Document {
    document(&[("p.csv", text)], options)
}

fn bakery(recipes: &str) -> Document {
    document(
        &[("p.csv", "item,buy,sell\nwheat,2,\negg,1,\ncake,,9"), ("r.csv", recipes)],
        &settled(),
    )
}

#[test]
fn each_price_is_a_rate_and_an_empty_cell_is_none() {
    let model = prices("item,buy,sell\nstone,6.3,3\ndirt,0,\ngem,,0.25\nair,,", &settled());
    let names: Vec<_> = model.rates.iter().map(|rate| rate.name.as_str()).collect();
    assert_eq!(names, ["buy(stone)", "sell(stone)", "buy(dirt)", "sell(gem)"]);
    assert_eq!(rate(&model, "buy(stone)"), "630 money -> 1 stone");
    assert_eq!(rate(&model, "buy(dirt)"), " -> 1 dirt");
    assert_eq!(rate(&model, "sell(gem)"), "1 gem -> 25 money");
    assert_eq!(model.rates[0].args.0, [("item".into(), "stone".into())]);
    assert_eq!(
        (model.currency.as_deref(), opening(&model)),
        (Some("money"), vec!["10000 player.money".into()])
    );
    assert!(model.assumptions.is_empty());
}

#[test]
fn the_start_may_have_the_most_decimals() {
    let model = prices("item,buy,sell\nstone,6.3,3", &start("0.125"));
    assert_eq!(rate(&model, "buy(stone)"), "6300 money -> 1 stone");
    assert_eq!(opening(&model), ["125 player.money"]);
}

#[test]
fn without_a_start_the_player_is_assumed_to_afford_anything() {
    let options = Options { unlimited_stock: true, ..Options::default() };
    let model = prices("item,buy,sell\nstone,5,3", &options);
    assert_eq!(
        (opening(&model), open_assumptions(&model)),
        (vec!["1000000000 player.money".into()], vec!["start"])
    );
    let dear = prices("item,buy,sell\nstar,999999999999,", &options);
    assert_eq!(opening(&dear), ["1000000000000000000 player.money"]);
}

#[test]
fn stock_is_never_guessed_in_silence() {
    let cases = [
        ("item,buy,sell\na,5,3", true),
        ("item,buy,sell,stock\na,5,3,\nb,5,3,7", true),
        ("item,buy,sell,stock\na,5,3,Unlimited\nb,5,3,7\nc,,3,", false),
    ];
    for (table, assumed) in cases {
        assert_eq!(open_assumptions(&prices(table, &start("1"))) == ["stock"], assumed, "{table}");
        assert!(prices(table, &settled()).assumptions.is_empty());
    }
}

#[test]
fn counted_stock_is_held_by_the_shop() {
    let model = prices("item,buy,sell,stock\na,5,3,7.0\nb,5,3,0\nc,5,3,\nd,,3,4", &settled());
    assert_eq!(opening(&model), ["100 player.money", "7 shop.a"]);
    assert_eq!(rate(&model, "buy(a)"), "5 money + 1 shop.a -> 1 a");
    assert_eq!(rate(&model, "sell(a)"), "1 a -> 3 money + 1 shop.a");
    assert_eq!(rate(&model, "buy(b)"), "5 money + 1 shop.b -> 1 b");
    assert_eq!(rate(&model, "buy(c)"), "5 money -> 1 c");
    assert_eq!(rate(&model, "sell(d)"), "1 d -> 3 money");
}

#[test]
fn restocking_is_an_assumption_where_it_makes_a_loop() {
    let cases = [
        ("5,5,2,", "1 a -> 5 money + 1 shop.a", false),
        ("9,10,2,", "1 a -> 10 money + 1 shop.a", true),
        ("9,10,2,yes", "1 a -> 10 money + 1 shop.a", false),
        ("9,10,2,No", "1 a -> 10 money", false),
    ];
    for (row, sale, assumed) in cases {
        let model = prices(&format!("item,buy,sell,stock,restocks\na,{row}"), &start("1"));
        assert_eq!(
            (rate(&model, "sell(a)").as_str(), open_assumptions(&model) == ["restock"]),
            (sale, assumed)
        );
    }
}

#[test]
fn restocking_is_an_assumption_where_a_full_shelf_would_hide_a_loop() {
    let files = [("p.csv", "item,buy,sell,stock\na,5,3,2"), ("a.econ", "asset a max 2")];
    assert_eq!(open_assumptions(&document(&files, &start("1"))), ["restock"]);
}

#[test]
fn each_shop_has_its_own_rates_and_stock() {
    let model = prices("item,shop,buy,sell,stock\naxe,smith,5,3,2\naxe,inn,9,6,1", &start("1"));
    assert_eq!(rate(&model, "buy(axe, smith)"), "5 money + 1 smith.axe -> 1 axe");
    assert_eq!(rate(&model, "sell(axe, inn)"), "1 axe -> 6 money + 1 inn.axe");
    assert_eq!(
        model.rates[0].args.0,
        [("item".into(), "axe".into()), ("shop".into(), "smith".into())]
    );
}

#[test]
fn a_currency_column_names_the_currency() {
    let model = prices("item,buy,sell,currency\naxe,5,3,gold", &settled());
    assert_eq!(
        (model.currency.as_deref(), rate(&model, "buy(axe)").as_str()),
        (Some("gold"), "5 gold -> 1 axe")
    );
}

#[test]
fn of_several_currencies_none_is_the_target() {
    let model =
        prices("item,buy,sell,currency\naxe,5,,gold\naxe,,0.5,gem\ngem,,20,gold", &settled());
    assert_eq!(model.currency, None);
    assert_eq!(opening(&model), ["10000 player.gem", "100 player.gold"]);
    assert_eq!(rate(&model, "sell(axe, gem)"), "1 axe -> 50 gem");
    assert_eq!(rate(&model, "sell(gem)"), "100 gem -> 20 gold");
}

#[test]
fn a_recipe_is_a_sum_to_a_sum() {
    let model = bakery(
        "recipe,inputs,outputs\nbake,3 wheat+egg + 2 money + egg,cake + 2 egg shell\nglean,,wheat\n\
         eat,cake,nothing\nsoak,0.5 rain water,\"2 \"\"7 up + ice\"\"\"",
    );
    assert_eq!(rate(&model, "bake"), "2 egg + 2 money + 3 wheat -> 1 cake + 2 egg shell");
    assert_eq!(rate(&model, "glean"), " -> 1 wheat");
    assert_eq!(rate(&model, "eat"), "1 cake -> ");
    assert_eq!(rate(&model, "soak"), "5 rain water -> 2 7 up + ice");
    assert_eq!(open_assumptions(&model), ["unpriced"]);
}

#[test]
fn a_tool_that_can_be_had_must_be_got() {
    let model =
        bakery("recipe,inputs,outputs,tools\nbake,wheat,cake,oven + egg\nbuild,9 wheat,oven,");
    assert_eq!(rate(&model, "bake"), "1 wheat -> 1 cake keep 1 egg + 1 oven");
    assert_eq!(
        (opening(&model), open_assumptions(&model).len()),
        (vec!["100 player.money".into()], 0)
    );
}

#[test]
fn a_tool_that_cannot_be_had_is_assumed() {
    for source in ["", "build,clay,oven,", "build,wheat,oven,oven"] {
        let model =
            bakery(&format!("recipe,inputs,outputs,tools\nbake,wheat,cake,2 oven\n{source}"));
        assert_eq!(opening(&model), ["100 player.money", "2 player.oven"], "{source}");
        assert!(open_assumptions(&model).contains(&"tools"), "{source}");
    }
}

#[test]
fn a_price_a_choice_or_a_measure_in_a_sum_is_no_item() {
    for sum in ["$50", "egg + €1.50", "50 $", "3 wheat or egg", "egg + none", "2 kg wheat"] {
        let recipes = format!("recipe,inputs,outputs\nbake,{sum},cake");
        let files = [("p.csv", "item,buy,sell\nwheat,2,\negg,1,\ncake,,9"), ("r.csv", &recipes)];
        let code = read_texts(&files, &settled()).err().map(|error| error.code());
        assert_eq!(code, Some("ambiguous-name"), "{sum}");
    }
}

#[test]
fn an_econ_file_completes_the_tables() {
    let rules = "currency gold decimals 2\nasset cake max 5\naccount me: 7 gold + 0 oven\naccount shop\n\
                 intended rate deliver: nothing -> shop.wheat";
    let files = [
        ("p.csv", "item,buy,sell,stock\nwheat,2.5,,4\ncake,,9,"),
        ("r.csv", "recipe,inputs,outputs,tools\nbake,wheat,cake,oven"),
        ("rules.econ", rules),
    ];
    let model = document(&files, &Options::default());
    assert_eq!(opening(&model), ["700 me.gold", "4 shop.wheat"]);
    assert_eq!(rate(&model, "buy(wheat)"), "250 gold + 1 shop.wheat -> 1 wheat");
    assert_eq!(rate(&model, "deliver"), " -> 1 shop.wheat");
    assert!(model.assumptions.is_empty());
}

#[test]
fn a_rate_is_cited_at_its_price_or_its_name() {
    let built = read_texts(&[("p.csv", PRICES), ("r.csv", RECIPES)], &start("1")).unwrap();
    let id = |name| -> RateId { built.model.names().rate(name).unwrap() };
    let cited = |name| built.origins.rate(id(name)).unwrap().to_string();
    assert_eq!(
        [cited("buy(wheat)"), cited("sell(wheat)"), cited("build")],
        ["p.csv:2:7", "p.csv:2:12", "r.csv:3:1"]
    );
    let amount = built.origins.amount(id("build"), Side::Consume, None, "wheat");
    assert_eq!(amount.unwrap().to_string(), "r.csv:3:7");
}

#[test]
fn a_table_as_people_save_it_reads_like_the_clean_one() {
    let clean = "item,buy,sell\ncafé,2.50,1\ncake,,20\negg,3,\n";
    let saved = [
        "ITEM,Buy,sell\ncake,,20\negg,3,\ncafé,2.50,1",
        "sell,item,buy\n1,café,2.50\n20,cake,\n,egg,3\n",
        "\n\nitem,buy,sell\n\ncafe\u{301},2.50,1\n,,\ncake,,20\n , , \negg,3\n\n\n",
        " item , buy,sell \n café\u{a0}, 2.50 ,\t1\ncake, ,20\negg,3,\n",
        "\"item\",\"buy\",\"sell\"\n \"café\" , \"2.50\",\"1\"\n\"cake\",\"\",20\negg,3,\"\"",
        "item\tbuy\tsell\ncafé\t2.50\t1\ncake\t\t20\negg\t3\t\n",
        "sep=;\nitem;buy;sell\ncafé;2.50;1\ncake;;20\negg;3;\n",
        "Price list,,\n\nitem,buy,sell\ncafé,2.50,1\ncake,,20\negg,3,\n",
        "item,buy,sell,\ncafé,2.50,1,\ncake,,20,\negg,3,,\n",
        "item,buy,sell\ncafé,2.50,1,\ncake,,20,\negg,3,,\n",
        ",item,buy,sell,Notes,#stack,spare\n1,café,2.50,1,\"a, \"\"b\"\"\nc\",64,\n2,cake,,20\n3,egg,3",
    ];
    for text in saved {
        let options = Options::default();
        assert_eq!(
            version(&[("a.csv", text)], &options),
            version(&[("b.csv", clean)], &options),
            "{text}"
        );
    }
}

#[test]
fn the_order_of_files_keeps_the_version() {
    let more = ("q.csv", "item,buy,sell\nmilk,1,0.125");
    let files = [("p.csv", PRICES), more, ("r.csv", RECIPES)];
    let options = Options::default();
    assert_eq!(version(&files, &options), version(&[files[2], files[1], files[0]], &options));
}

#[test]
#[ignore = "needs ../shared"]
fn real_crafting_tables_leave_only_names_in_doubt() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/tables/minecraft-1.21");
    let load = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    let (prices, recipes) = (load("prices-210.csv"), load("recipes.csv"));
    let model = document(&[("p.csv", &prices), ("r.csv", &recipes)], &settled());
    assert_eq!(model.rates.len(), 2 * (prices.lines().count() - 1) + recipes.lines().count() - 1);
    assert_eq!(rate(&model, "buy(stone)"), "6300 money -> 1 stone");
    assert_eq!(open_assumptions(&model), ["spelling", "unpriced"]);
}
