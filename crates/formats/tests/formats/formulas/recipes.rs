//! The recipes of the manual do what it says.

use super::Game;

fn recipe(title: &str) -> Game {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/recipes.md"))
            .unwrap();
    let section = page.split_once(&format!("## {title}\n")).expect(title).1;
    Game::new(section.split("```").nth(1).and_then(|it| it.strip_prefix("econ")).expect(title))
}

#[test]
fn a_daily_reset() {
    let mut game = recipe("A daily reset");
    game.play(&["quest"; 3])
        .refuses("quest")
        .play(&["wait", "quest"])
        .has("200 gold, 2 quests_left, 86400.000 clock");
}

#[test]
fn a_crop() {
    let mut game = recipe("A crop");
    game.play(&["buy", "buy", "grow", "grow"])
        .has("10 plot, 0 wheat")
        .play(&["wait"])
        .has("12 plot, 6 wheat, 172800.000 clock");
}

#[test]
fn a_restock() {
    recipe("A restock")
        .play(&["buy", "sell", "buy"])
        .has("18 shop.gem, 95 gold")
        .play(&["wait"])
        .has("20 shop.gem, 43200.000 clock");
}

#[test]
fn a_perk() {
    let mut game = recipe("A perk");
    game.play(&["buy"])
        .has("900 gold")
        .play(&["train", "train", "buy", "sell"])
        .has("390 gold, 2 haggling");
    game.refuses("train");
}

#[test]
fn a_tax() {
    let mut game = recipe("A tax");
    game.play(&["sell: 3"])
        .has("2069.37 gold, 5.63 crown.gold")
        .play(&["wait"])
        .has("2047.99 gold, 27.01 crown.gold");
}

#[test]
fn interest() {
    recipe("Interest")
        .play(&["deposit: 1000", "wait", "wait", "withdraw: 1020"])
        .has("1020.00 cash, 0.10 savings");
}

#[test]
fn a_sliding_price() {
    recipe("A sliding price")
        .play(&["buy"])
        .has("9500 gold")
        .play(&["buy"])
        .has("8990 gold")
        .play(&["sell"])
        .has("9406 gold");
}

#[test]
fn a_pool() {
    recipe("A pool")
        .play(&["buy: 1000"])
        .has("181 token, 11000 pool.gold")
        .play(&["sell: 181"])
        .has("4992 gold");
}
