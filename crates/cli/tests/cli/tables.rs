//! Tables that show what they are only beside the other files of a folder, or in a mended copy.

use crate::folders::desk;

const PRICES: &str = "item,buy,sell\nwheat,2.50,1\negg,3,1\ncake,,15\n";
const RECIPES: &str = "recipe,inputs,outputs\nbake,3 wheat + 2 egg,cake\n";
const FLAGS: &str = "--start 500 --stock unlimited --reviewed";

#[test]
fn a_matrix_in_a_folder_is_read_either_way_round() {
    for matrix in ["Product,Wheat,Egg\ncake,3,2", "Ingredient,Cake\nwheat,3\negg,2"] {
        let desk = desk(&[("game/prices.csv", PRICES), ("game/recipes.csv", matrix)]);
        assert_eq!(desk.json(&format!("audit game {FLAGS}")).0, 1, "{matrix}");
    }
}

#[test]
fn prices_under_unknown_headers_are_named_when_none_are_found() {
    let prices = PRICES.replace("buy,sell", "ask,bid");
    let desk = desk(&[("game/prices.csv", &prices), ("game/recipes.csv", RECIPES)]);
    let (code, error) = desk.json(&format!("audit game {FLAGS}"));
    assert!(code == 2 && error.to_string().contains("found in `prices.csv`"), "{error}");
}

#[test]
fn a_total_is_no_item_in_a_mended_copy() {
    let prices = format!("{PRICES}Total,5.50,17\n");
    let desk = desk(&[("game/prices.csv", &prices), ("game/recipes.csv", RECIPES)]);
    assert_eq!(desk.json(&format!("audit game {FLAGS} --write-mended new")).0, 1);
    assert_eq!(desk.json(&format!("audit new {FLAGS}")).0, 0);
}
