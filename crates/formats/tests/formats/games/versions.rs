//! What differs between the versions of minecraft-data.

use serde_json::{Value, json};

use crate::games::{Read, Text, attempt, options, shop};

const ITEMS: &str = "air white_wool black_wool red_wool red_dye oak_log oak_wood oak_planks stick";
/// An item of 1.20.5, from which on recipes are missing.
const NEW: &str = "armadillo_scute";
const RECIPES: [&str; 3] =
    ["red_wool black_wool red_dye", "oak_planks oak_log", "stick oak_planks"];

/// `RECIPES` by the ids of one list of items, read with another, and a shop that sells some items
/// and buys the last.
fn read(ids: &str, items: &str, traded: &str, more: &[Text]) -> Read {
    let id = |name: &str| ids.split(' ').position(|it| it == name).unwrap();
    let recipes = RECIPES.map(|recipe| {
        let ids: Vec<_> = recipe.split(' ').map(id).collect();
        let result = json!({ "id": ids[0], "count": 1 });
        (ids[0].to_string(), json!([{ "ingredients": ids[1..], "result": result }]))
    });
    let items = items.split(' ').enumerate().map(|(id, name)| json!({ "id": id, "name": name }));
    let (recipes, items) = (Value::from_iter(recipes), Value::from_iter(items));
    let (sold, bought) = traded.rsplit_once(' ').unwrap();
    let sold = sold.split(' ').map(|it| format!("type: SHOP, id: {it}, buy-price: 1"));
    let entries: Vec<_> =
        sold.chain([format!("type: SHOP, id: {bought}, sell-price: 5")]).collect();
    let shop = shop(&entries.iter().map(String::as_str).collect::<Vec<_>>());
    let (recipes, items) = (recipes.to_string(), items.to_string());
    let files = [("s.yml", &*shop), ("recipes.json", &recipes), ("items.json", &items)];
    attempt(&[&files, more].concat(), &options(None)).unwrap()
}

fn recent(traded: &str, more: &[Text]) -> Read {
    read(ITEMS, &format!("{ITEMS} {NEW}"), traded, more)
}

#[test]
fn the_priced_items_that_a_missing_recipe_touches_are_named() {
    let dyed = recent("WHITE_WOOL RED_DYE RED_WOOL", &[]);
    assert_eq!(dyed.named("missing-recipes"), ["red_dye", "red_wool", "white_wool"]);
    assert!(dyed.assumed("missing-recipes").contains("red_dye + white_wool -> red_wool"));
    // Planks have no price, and lead to one.
    assert_eq!(recent("OAK_WOOD STICK", &[]).named("missing-recipes"), ["oak_wood", "stick"]);
}

#[test]
fn nothing_is_assumed_where_no_missing_recipe_matters() {
    let dyeing = ("r.csv", "recipe,inputs,outputs\ndye,white_wool + red_dye,red_wool\n");
    for read in [
        recent("OAK_LOG STICK", &[]),
        recent("WHITE_WOOL RED_DYE RED_WOOL", &[dyeing]),
        read(ITEMS, ITEMS, "WHITE_WOOL RED_DYE RED_WOOL", &[]),
    ] {
        assert!(!read.open().contains(&"missing-recipes"), "{}", read.assumed("missing-recipes"));
    }
}

#[test]
fn ids_that_have_shifted_suggest_two_versions() {
    assert!(!read(ITEMS, ITEMS, "OAK_LOG STICK", &[]).open().contains(&"versions"));
    let later = ITEMS.replace("oak_planks", "birch_wood oak_planks").replace(" stick", "");
    assert_eq!(read(ITEMS, &later, "OAK_LOG STICK", &[]).named("versions"), ["craft_oak_planks"]);
}

#[test]
fn a_recipe_for_no_air_is_passed_over() {
    let recipes = r#"{"0": [{"inShape": [[1, 2]], "result": {"id": 0, "count": 0}}],
                      "2": [{"ingredients": [1], "result": {"id": 2, "count": 1}}]}"#;
    let read =
        attempt(&[crate::games::SHOPS, crate::games::ITEMS, ("r.json", recipes)], &options(None));
    assert_eq!(read.unwrap().rates("craft"), ["craft_bread: 1 wheat -> 1 bread"]);
}
