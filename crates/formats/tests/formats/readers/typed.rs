//! Tables as people type them. Each must give the model of the clean table.

use multiagent_formats::{File, Options, read, read_covered};

use crate::readers::{
    document, open_assumptions, rate, read_texts, refusals, rewrite::change_each_amount, start,
    version,
};

const PRICES: &str = "item,buy,sell\nwheat,2,1\negg,3,\ncake,,12\n";
const RECIPES: &str = "recipe,inputs,outputs\nbake,3 wheat + egg,cake\n";
/// As it is where its product names the recipe.
const UNNAMED: &str = "recipe,inputs,outputs\ncake,3 wheat + egg,cake\n";

pub(super) fn settled() -> Options {
    Options { unlimited_stock: true, ..start("100") }
}

pub(super) fn files(texts: &[&str]) -> Vec<File> {
    let file =
        |(at, text): (usize, &&str)| File { name: format!("{at}.csv"), bytes: (*text).into() };
    texts.iter().enumerate().map(file).collect()
}

/// Each list of tables must read like the clean ones, and keep each amount that it changes apart.
pub(super) fn read_alike<'t>(clean: &[&str], typed: impl IntoIterator<Item = Vec<&'t str>>) {
    let clean = read(&files(clean), &settled()).unwrap_or_else(|error| panic!("{error}"));
    let mut faults = Vec::new();
    for texts in typed {
        match read(&files(&texts), &settled()) {
            Ok(built) if built.model.version() == clean.model.version() => {
                assert!(change_each_amount(&files(&texts), &settled()) > 0, "{texts:?}");
            }
            Ok(built) => {
                let document = built.model.document();
                let rates: Vec<_> =
                    document.rates.iter().map(|it| rate(document, &it.name)).collect();
                faults.push(format!("{texts:?}\n  {rates:?} {:?}", open_assumptions(document)));
            }
            Err(error) => faults.push(format!("{texts:?}\n  {error}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn prices_alike(typed: &[impl AsRef<str>]) {
    read_alike(&[PRICES, RECIPES], typed.iter().map(|it| vec![it.as_ref(), RECIPES]));
}

fn recipes_alike(clean: &str, typed: &[impl AsRef<str>]) {
    read_alike(&[PRICES, clean], typed.iter().map(|it| vec![PRICES, it.as_ref()]));
}

#[test]
fn a_dash_or_a_word_means_not_traded() {
    let words =
        ["-", "–", "—", "−", "--", "n/a", "N/A", "NA", "n.a.", "none", "None", "x", "not sold"];
    prices_alike(&words.map(|no| format!("item,buy,sell\nwheat,2,1\negg,3,{no}\ncake,{no},12")));
}

#[test]
fn a_sum_may_be_written_in_any_usual_notation() {
    let sums = [
        "3x wheat + 1x egg",
        "3X Wheat + EGG",
        "3 x wheat + egg",
        "3× wheat + egg",
        "3×wheat+egg",
        "3 * wheat + 1*egg",
        "3xwheat + egg",
        "3wheat + egg",
        "x3 wheat + x1 egg",
        "(3) wheat, (1) egg",
        "wheat x3, egg",
        "wheat x 3; egg x 1",
        "wheat ×3 & egg",
        "wheat*3,egg*1",
        "wheat (3), egg (1)",
        "wheat(3), egg",
        "wheat [3], egg [1]",
        "wheat {3}, egg {1}",
        "wheat (x3) and egg",
        "wheat (3x), egg",
        "wheat: 3, egg: 1",
        "wheat=3;egg=1",
        "wheat 3, egg 1",
        "wheat - 3, egg - 1",
        "3 wheat, and 1 egg",
        "3 wheat,1 egg,",
        "3 wheat\n1 egg",
        "3 wheat\r\negg\r\n",
        "- 3 wheat\n- 1 egg",
        "• 3 wheat\n• egg",
        "3 wheat | 1 egg",
        "3 wheat · 1 egg",
        "3 wheat＋egg",
        "3 wheat • egg",
        "3 wheat plus egg",
        "3 – wheat; 1 – egg",
        "(x3) wheat, egg",
        "[3 wheat, egg]",
        "(3 wheat + egg)",
        "egg + 3 wheat",
    ];
    recipes_alike(RECIPES, &sums.map(|sum| format!("recipe,inputs,outputs\nbake,\"{sum}\",cake")));
}

#[test]
fn a_listed_name_wins_over_the_grammar() {
    let names = [
        "mac and cheese",
        "7 up",
        "salt & pepper",
        "potion (2)",
        "sword x2",
        "this or that",
        "a, b",
    ];
    for name in names {
        let prices = format!("item,buy,sell\n\"{name}\",1,\negg,1,\ncake,,9");
        let recipes =
            format!("recipe,inputs,outputs\nbake,\"2 {name} + egg\",cake\nmix,\"{name}\",egg");
        let document = document(&[("p.csv", &prices), ("r.csv", &recipes)], &settled());
        assert!(rate(&document, "bake").contains(&format!("2 {name}")), "{name}");
        assert_eq!(rate(&document, "mix"), format!("1 {name} -> 1 egg"));
    }
}

#[test]
fn a_recipe_may_spread_over_rows_or_columns() {
    recipes_alike(
        RECIPES,
        &[
            "recipe,ingredient,quantity,output\nbake,wheat,3,cake\nbake,egg,1,cake",
            "Recipe,Qty,Ingredient,Result\nbake,3,wheat,cake\nbake,1,egg,cake",
            "recipe,output,ingredient,amount\nbake,cake,wheat,3\n,,egg,1",
            "recipe,product,product qty,material,material qty\nbake,cake,1,wheat,3\nbake,cake,1,egg,",
            "recipe,input,count,output\nbake,wheat,3,cake\nBake,egg,1,",
            "recipe,item,quantity,type\nbake,wheat,3,input\nbake,egg,1,input\nbake,cake,1,output",
            "recipe,ingredient 1,qty 1,ingredient 2,qty 2,output\nbake,wheat,3,egg,1,cake",
            "recipe,input1,amount1,input2,amount2,input3,amount3,output\nbake,wheat,3,egg,1,-,-,cake",
            "Name,Qty 1,Material 1,Qty 2,Material 2,Result\nbake,3,wheat,1,egg,cake",
            "recipe,Ingredient #1,Qty #1,Ingredient #2,Qty #2,output\nbake,wheat,3,egg,1,cake",
            "recipe,ingredient,qty,ingredient,qty,output\nbake,wheat,3,egg,1,cake",
            "recipe,ingredient A,ingredient B,output\nbake,3 wheat,egg,cake",
            "recipe,ingredient,#,output\nbake,wheat,3,cake\nbake,egg,1,cake",
            "recipe,mat 1,# 1,mat 2,# 2,output\nbake,wheat,3,egg,1,cake",
            "Recipe,Inputs,,Outputs,\n,Item,Qty,Item,Qty\nbake,wheat,3,cake,1\n,egg,1,,",
            "recipe,inputs,outputs\nbake,3 wheat + egg,cake\n\nNote:,2 ovens would be faster",
            "recipe,wheat,egg,output\nbake,3,1,cake",
            "Recipe Name,Requires,Produces\nbake,3 wheat + egg,cake",
            "recipe,inputs,output,output qty\nbake,3 wheat + egg,cake,1",
        ],
    );
}

#[test]
fn a_recipe_with_no_name_has_that_of_its_product() {
    recipes_alike(
        UNNAMED,
        &[
            "item,ingredients\ncake,3 wheat + egg",
            "Product,Recipe\nCake,3 wheat + egg",
            "inputs,outputs\n3 wheat + egg,cake",
            "Result,Made from\ncake,3 wheat + egg",
            "item,ingredient,quantity\ncake,wheat,3\ncake,egg,1",
            "item,ingredient,quantity\ncake,wheat,3\n,egg,1",
            "product,wheat,egg\ncake,3,1",
            "item,ingredient,quantity\nwheat,,\n\ncake,,\n,wheat,3\n,egg,1",
            "Ingredient,Cake,Egg\nwheat,3,\negg,1,0\nTotal,4,0",
            "item,ingredient,quantity\n\ncake,wheat,3\n\ncake,egg,1",
            "item,ingredient,quantity,station\ncake,wheat,3,kitchen\n,egg,1,",
        ],
    );
    let two = "item,ingredients\ncake,3 wheat\ncake,2 egg";
    let document = document(&[("p.csv", PRICES), ("r.csv", two)], &settled());
    assert_eq!(rate(&document, "cake"), "3 wheat -> 1 cake");
    assert_eq!(rate(&document, "cake_v2"), "2 egg -> 1 cake");
}

#[test]
fn prices_and_recipes_may_share_a_sheet() {
    let shared = [
        "item,buy,sell,recipe\nwheat,2,1,\negg,3,,\ncake,,12,3 wheat + egg",
        "Item,Ingredients,Cost,Sells for\nwheat,-,2,1\negg,-,3,-\ncake,\"wheat x3, egg\",-,12",
        "item,buy,sell,ingredient 1,qty 1,ingredient 2,qty 2\nwheat,2,1\negg,3,\ncake,,12,wheat,3,egg,1",
    ];
    read_alike(&[PRICES, UNNAMED], shared.map(|text| vec![text]));
    let (below, above) = (format!("{PRICES}\n{RECIPES}"), format!("{RECIPES}\n{PRICES}"));
    let beside = "item,buy,sell,,recipe,inputs,outputs\nwheat,2,1,,bake,3 wheat + egg,cake\negg,3,,,,,\ncake,,12,,,,";
    read_alike(&[PRICES, RECIPES], [vec![&*below], vec![&*above], vec![beside]]);
}

#[test]
fn a_count_in_a_shared_sheet_is_judged_by_its_cells() {
    let clean = ["item,quantity,buy,sell\nwheat,64,128,\ncake,,,12", "item,inputs\ncake,3 wheat"];
    let shared = [
        "item,quantity,buy,sell,recipe\nwheat,64,128,,\ncake,1,,12,3 wheat",
        "recipe,quantity,sell,buy,item\n,64,,128,wheat\n3 wheat,1,12,,cake",
        "item,qty,buy,sell,ingredient,amount\nwheat,64,128,,,\ncake,1,,12,wheat,3",
    ];
    read_alike(&clean, shared.map(|text| vec![text]));
    let unclear = "item,qty,buy,sell,recipe\nwheat,1,2,,\ncake,4,,12,3 wheat";
    let error = read_texts(&[("p.csv", unclear)], &settled()).unwrap_err();
    assert_eq!(error.code(), "ambiguous-column");
    let document = document(&[("p.csv", unclear)], &with_columns(&[("qty", "output-count")]));
    assert_eq!(rate(&document, "cake"), "3 wheat -> 4 cake");
}

#[test]
fn notes_and_summaries_are_left_out_and_counted() {
    let rows = [
        ("\nNotes:,check the price of eggs", "a note", "Notes:"),
        ("Note,eggs are dear,", "a note", "Note"),
        ("\nUpdated,2024-05-01", "a note", "Updated"),
        ("Average,2.5,6.5", "a summary", "Average"),
        ("AVG:,1.67,4.33", "a summary", "AVG:"),
        ("# pie,9,4", "a comment", "# pie"),
    ];
    prices_alike(&rows.map(|(row, ..)| format!("{PRICES}{row}")));
    for (row, what, name) in rows {
        let (_, coverage) = read_covered(&files(&[&format!("{PRICES}{row}")]), &settled()).unwrap();
        let [skipped] = &coverage.unwrap().skipped[..] else { panic!("{row}") };
        assert!(skipped.why.ends_with(what) && skipped.places[0].name == name, "{skipped:?}");
    }
}

#[test]
fn the_least_and_the_most_are_no_items() {
    let table = format!("{PRICES}Min,2,1\nMax,3,12\nTotal,5,13");
    assert_eq!(
        version(&[("p.csv", &table)], &settled()),
        version(&[("p.csv", PRICES)], &settled())
    );
}

#[test]
fn each_section_may_have_a_summary() {
    prices_alike(&[
        "item,buy,sell\nwheat,2,1\negg,3,\nSubtotal,5,1\ncake,,12\nSubtotal,,12",
        "item,buy,sell\nwheat,2,1\negg,3,\nAverage,2.5,1\n\nCakes\ncake,,12\nAverage,,12",
    ]);
    let totals =
        "item,buy,sell\nwheat,2,1\negg,3,\nTotal,5,1\ncake,,12\nTotal,,12\nGrand total,5,13";
    assert_eq!(
        version(&[("p.csv", totals)], &settled()),
        version(&[("p.csv", PRICES)], &settled())
    );
}

#[test]
fn a_total_is_no_product_and_no_ingredient() {
    recipes_alike(
        UNNAMED,
        &[
            "product,wheat,egg\ncake,3,1\nTotal,3,1",
            "item,ingredient,qty\ncake,wheat,3\n,egg,1\nTotal,,4",
            "item,ingredient,qty\ncake,wheat,3\n,egg,1\n,Total,4",
        ],
    );
    let named = [("p.csv", PRICES), ("r.csv", "recipe,inputs,outputs\ntotal,2 egg,cake")];
    assert_eq!(rate(&document(&named, &settled()), "total"), "2 egg -> 1 cake");
}

#[test]
fn a_price_may_say_that_it_is_for_one() {
    prices_alike(&[
        "item,buy,sell\nwheat,2 each,1 (each)\negg,3 per unit,\ncake,,12",
        "item,Buy (each),Sell per unit\nwheat,2,1\negg,3,\ncake,,12",
        "item,Unit cost,sell\nwheat,2,1\negg,3,\ncake,,12",
    ]);
    let held = read_texts(&[("p.csv", "item,qty,unit cost,sell\negg,12,3,1")], &settled());
    assert_eq!(held.unwrap_err().code(), "ambiguous-amount");
}

#[test]
fn a_row_that_only_seems_a_summary_or_a_comment_is_an_item() {
    for name in ["Max", "Total", "# of arrows"] {
        let document = document(&[("p.csv", &format!("{PRICES}{name},1,2"))], &settled());
        assert_eq!(rate(&document, &format!("sell({name})")), format!("1 {name} -> 2 money"));
    }
    let recipes = "item,ingredients\n# of arrows,2 wheat\n\nnote,wheat + egg";
    let document = document(&[("p.csv", PRICES), ("r.csv", recipes)], &settled());
    assert_eq!(rate(&document, "# of arrows"), "2 wheat -> 1 # of arrows");
    assert_eq!(rate(&document, "note"), "1 egg + 1 wheat -> 1 note");
}

#[test]
fn a_comment_that_could_hide_a_loop_is_asked_about() {
    for rows in ["# arrows,1,2", "# arrows,1,\n# arrows,,2"] {
        let document = document(&[("p.csv", &format!("{PRICES}{rows}"))], &settled());
        assert_eq!(open_assumptions(&document), ["comments"]);
    }
}

#[test]
fn a_table_may_have_only_one_kind_of_price() {
    let buying = "item,cost\nwheat,2\negg,3";
    let selling = ["item,sell\nwheat,1\ncake,12", "Item;Worth\nwheat;1\ncake;12"];
    read_alike(&[PRICES, RECIPES], selling.map(|selling| vec![buying, selling, RECIPES]));
    assert!(open_assumptions(&document(&[("p.csv", selling[0])], &start("1"))).is_empty());
}

#[test]
fn a_header_may_take_two_rows() {
    let rows = "\nwheat,2,1\negg,3,\ncake,,12";
    let headers =
        ["Item,Price,\n,Buy,Sell", ",Prices,\nItem,Buy,Sell", "Item,Buy,Sell\n,price,price"];
    prices_alike(&headers.map(|header| format!("{header}{rows}")));
}

#[test]
fn a_price_for_a_stack_keeps_its_own_units() {
    let clean = "item,quantity,buy,sell\nwheat,48,29,20";
    let document = document(&[("p.csv", clean)], &settled());
    assert_eq!(rate(&document, "buy(wheat)"), "29 money -> 48 wheat");
    assert_eq!(rate(&document, "sell(wheat)"), "48 wheat -> 20 money");
    let typed = [
        "item,buy,sell,Qty\nwheat,29,20,x48",
        "item,buy,sell\nwheat,29 per 48,20 per 48",
        "item,Buy per 48,Sell (per 48)\nwheat,29,20",
        "item,Price per 48,\n,Buy,Sell\nwheat,29,20",
    ];
    read_alike(&[clean], typed.map(|text| vec![text]));
    let numbered = "number,item,buy,sell\n1,egg,3,\n2,wheat,2,1";
    let document = self::document(&[("p.csv", numbered)], &settled());
    assert_eq!(rate(&document, "buy(wheat)"), "2 money -> 1 wheat");
}

pub(super) fn with_columns(columns: &[(&str, &str)]) -> Options {
    let columns = columns.iter().map(|&(header, role)| (header.into(), role.into())).collect();
    Options { columns, ..settled() }
}

#[test]
fn any_column_can_be_given_its_role() {
    let prices = "Ding,Kauf,Value,buy\nwheat,2,1,7\negg,3,,7\ncake,,12,7";
    let recipes = "Rezept,Zutat,Menge,Ergebnis\nbake,wheat,3,cake\nbake,egg,1,cake";
    let options = with_columns(&[
        ("Ding", "item"),
        ("kauf", "buy"),
        ("buy", "ignore"),
        ("Rezept", "recipe"),
        ("Zutat", "inputs"),
        ("Menge", "input-count"),
        ("Ergebnis", "outputs"),
    ]);
    assert_eq!(
        version(&[("p.csv", prices), ("r.csv", recipes)], &options),
        version(&[("p.csv", PRICES), ("r.csv", RECIPES)], &settled())
    );
    let document = document(&[("p.csv", "item,price\negg,3")], &with_columns(&[("price", "sell")]));
    assert_eq!(rate(&document, "sell(egg)"), "1 egg -> 3 money");
}

#[test]
fn a_role_that_is_given_beats_every_guess() {
    let prices = "item,Number,Where,buy,sell\negg,12,farm,3,";
    let options = with_columns(&[("Number", "number"), ("Where", "vendor")]);
    assert_eq!(
        rate(&document(&[("p.csv", prices)], &options), "buy(egg, farm)"),
        "3 money -> 12 egg"
    );
    let recipes = "input,qty,output\nwheat,3,cake\negg,1,cake";
    let options = with_columns(&[("input", "ingredient")]);
    assert_eq!(
        version(&[("p.csv", PRICES), ("r.csv", recipes)], &options),
        version(&[("p.csv", PRICES), ("r.csv", UNNAMED)], &settled())
    );
}

#[test]
fn a_slip_in_a_mapping_is_refused() {
    for (column, help) in [(("sel", "buy"), "`sell`"), (("sell", "byu"), "buy")] {
        let error = read_texts(&[("p.csv", PRICES)], &with_columns(&[column])).unwrap_err();
        assert!(error.code() == "bad-option" && error.to_string().contains(help), "{error}");
    }
}

#[test]
fn an_ambiguous_table_is_refused_with_its_cause() {
    let cases = [
        ("ambiguous-column", "item,«price»\negg,3"),
        ("ambiguous-column", "recipe,inputs,outputs,tools,«qty»\nbake,wheat,cake,,3"),
        ("ambiguous-row", "input,qty,output\nwheat,3,cake\negg,1,«cake»"),
        ("ambiguous-row", "item,ingredient,qty\ncake,wheat,3\negg,wheat,1\n«cake»,egg,1"),
        ("ambiguous-row", "recipe,ingredient,qty,output\nbake,wheat,3,cake\nbake,«wheat»,1,cake"),
        ("ambiguous-row", "recipe,ingredient,qty,output\nbake,wheat,3,cake\nbake,egg,1,«egg»"),
        ("empty-cell", "recipe,inputs,outputs\nbake,3 wheat,cake\n«»,egg,cake"),
        ("empty-cell", "item,ingredients\ncake,3 wheat + egg\n«»,2 egg"),
        ("ambiguous-name", "recipe,inputs,outputs\nbake,«3 wheat or egg»,cake"),
        ("ambiguous-name", "recipe,inputs,outputs\nbake,«3 wheat / 1 egg»,cake"),
        ("ambiguous-name", "recipe,inputs,outputs\nbake,wheat + egg,cake\nmix,wheat | «egg»,cake"),
        ("ambiguous-amount", "recipe,ingredient,qty,output\nbake,2 wheat,«3»,cake"),
        ("syntax", "recipe,inputs,outputs\nbake,wheat,«cake or egg»"),
        ("bad-amount", "item,quantity,buy,sell\npie,«0»,1,1"),
        ("ambiguous-amount", "item,quantity,buy (each),sell\npie,«12»,1,1"),
        ("bad-amount", "product,wheat,egg\ncake,3,«x»"),
    ];
    insta::assert_snapshot!(refusals(&[("p.csv", PRICES)], "t.csv", &cases));
}
