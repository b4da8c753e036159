//! Tables whose plainest reading would hide a loop. Each is refused, or opens an assumption.

use multiagent_formats::{Options, read};

use crate::readers::{
    open_assumptions, rate,
    typed::{files, settled, with_columns},
};

const PRICES: &str = "item,buy,sell\nwheat,2.5,1\negg,3,1\nmilk,4,2\noven,200,\ncake,,15";
const RECIPES: &str = "recipe,inputs,outputs\nbake,3 wheat + 2 egg,cake";

/// The ids of the open assumptions, or else the code and the text of the error.
fn outcome(tables: &[&str], options: &Options) -> String {
    match read(&files(tables), options) {
        Ok(built) => open_assumptions(built.model.document()).join(" "),
        Err(error) => format!("{}: {error}", error.code()),
    }
}

fn each_gives(expected: &str, others: &[&str], tables: &[impl AsRef<str>]) {
    for table in tables.iter().map(AsRef::as_ref) {
        let outcome = outcome(&[others, &[table]].concat(), &settled());
        assert_eq!(outcome.split(':').next(), Some(expected), "{table}\n{outcome}");
    }
}

fn bake(sum: &str) -> String {
    format!("recipe,inputs,outputs\nbake,\"{sum}\",cake")
}

#[test]
fn a_slip_in_an_alternative_or_a_member_is_asked_about() {
    each_gives("unpriced", &[PRICES], &[bake("3 (wheet or milk) + 2 egg")]);
    each_gives("unpriced", &[PRICES, &bake("3 grain")], &["set,item\ngrain,milk\ngrain,wheats"]);
}

#[test]
fn a_matrix_must_say_which_way_round_it_is() {
    each_gives("ambiguous-row", &[PRICES], &["Item,Cake\nwheat,3", "name,wheat,egg\ncake,3,2"]);
}

#[test]
fn a_column_that_tells_the_rows_of_a_recipe_apart_is_asked_about() {
    let table = |[header, wheat, oven]: [&str; 3]| {
        format!("Product,Ingredient,Qty,{header}\ncake,wheat,3,{wheat}\ncake,oven,1,{oven}")
    };
    let kinds = ["Type", "material", "tool"];
    let columns = [kinds, ["Consumed", "yes", "no"], ["Variant", "A", "B"], ["Kept", "", "x"]];
    each_gives("columns", &[PRICES], &columns.map(table));
    each_gives("", &[PRICES], &[table(["Station", "kitchen", "kitchen"])]);
    let built = read(&files(&[PRICES, &table(kinds)]), &with_columns(&[("Type", "side")])).unwrap();
    assert_eq!(rate(built.model.document(), "cake"), "3 wheat -> 1 cake keep 1 oven");
}

#[test]
fn two_recipes_are_not_made_one() {
    let sums = [
        "3 wheat + 2 egg\n5 milk + 2 egg",
        "3 wheat + 2 egg; 5 milk",
        "3 wheat and 2 egg; 5 milk and 2 egg",
        "3 wheat\n2 egg\n\n5 milk",
    ];
    each_gives("ambiguous-row", &[PRICES], &sums.map(bake));
    let apart = "Product,Ingredient,Qty\ncake,wheat,3\ncake,egg,2\n\ncake,milk,9";
    each_gives("ambiguous-row", &[PRICES], &[apart]);
    let one = ["3 wheat + 2 egg\n+ milk", "3 wheat, 2 egg & milk", "wheat, wheat,\negg, and egg"];
    each_gives("", &[PRICES], &one.map(bake));
}

#[test]
fn a_price_from_the_side_of_the_shop_is_not_guessed() {
    for header in ["Item,Shop sells,Shop buys", "Item,Vendor Sell,Vendor Buy"] {
        let error = outcome(&[&format!("{header}\negg,3,1")], &settled());
        assert!(error.contains("if the player pays it") && !error.contains("did you"), "{error}");
    }
}

#[test]
fn a_modifier_that_may_be_a_change_needs_its_sign() {
    let unsigned = ["modifier,sell\nvip,50%", "modifier,sell\nvip,0.5"];
    each_gives("ambiguous-amount", &[PRICES], &unsigned);
    each_gives("", &[PRICES], &["modifier,buy,sell\nvip,76%,120%\nfoe,1.2,0.8\ntax,,-50%"]);
    let options = with_columns(&[("Rank", "modifier"), ("Discount", "buy")]);
    for (discount, expected) in
        [("60%", "ambiguous-amount"), ("0.6", "ambiguous-amount"), ("-60%", "")]
    {
        let outcome = outcome(&[PRICES, &format!("Rank,Discount\nvip,{discount}")], &options);
        assert_eq!(outcome.split(':').next(), Some(expected), "{outcome}");
    }
}

#[test]
fn a_count_in_words_is_asked_about() {
    let noted = |note: &str| format!("item,buy,sell,notes\nwheat,25,,{note}");
    let counts = ["bundle of 10", "this makes two", "sold by the dozen"];
    each_gives("columns", &[], &counts.map(noted));
    let remarks = [
        format!("Buy prices are per 10\n{PRICES}"),
        format!("{PRICES}\n\nAll prices are for 10."),
        format!("{PRICES}\nNote:,wheat comes in packs of ten"),
    ];
    each_gives("notes", &[], &remarks);
    each_gives(
        "",
        &[],
        &["Prices for 2024", "# Prices per 10"].map(|it| format!("{it}\n{PRICES}")),
    );
}

#[test]
fn a_sign_with_two_meanings_is_refused() {
    each_gives("ambiguous-amount", &[PRICES], &[bake("3 wheat + egg = 2")]);
    each_gives("ambiguous-name", &[PRICES], &[format!("{RECIPES}\nmix,3 wheat / 2 egg,cake")]);
}

#[test]
fn a_total_outlasts_a_change_of_prices() {
    let version =
        |table: &str| read(&files(&[table]), &settled()).unwrap().model.version().to_owned();
    for total in ["Total,209.5,400", "Total,208,21"] {
        assert_eq!(version(&format!("{PRICES}\n{total}")), version(PRICES), "{total}");
    }
}
