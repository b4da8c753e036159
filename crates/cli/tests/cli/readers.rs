//! A reader of one's own, from a game's folder to its mended files.

use std::path::Path;

use crate::{Desk, EXAMPLES, copy};

const OPTIONS: &str = "--start 1000 --stock unlimited --reviewed";

/// Audits `game`, puts the mended copy of one file back, and gives the first fix and that file.
fn mended(desk: &Desk, file: &str) -> (String, String) {
    let ran = desk.run(&format!("audit game {OPTIONS} --write-mended copies"));
    assert_eq!(ran.code, 1, "{ran:?}");
    let fix = ran.stdout.lines().find_map(|line| line.strip_prefix("  Fix")).unwrap().trim();
    desk.write(&format!("game/{file}"), desk.read(&format!("copies/{file}")));
    let (_, again) = desk.json(&format!("audit game {OPTIONS}"));
    assert_eq!(again["loops"].as_array().unwrap().len(), 0, "{again}");
    (fix.to_owned(), desk.read(&format!("game/{file}")))
}

#[test]
fn the_manual_shows_the_whole_reader_of_its_example() {
    let read = |path| std::fs::read_to_string(Path::new(EXAMPLES).join(path)).unwrap();
    assert!(read("../docs/readers.md").contains(&read("lua-shops/shops.jq")));
}

#[test]
fn a_lua_shop_is_mended_at_its_line_and_a_comment_is_no_offer() {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("lua-shops"), &desk, "game");
    let before = desk.read("game/npcs/osric.lua");
    let (fix, after) = mended(&desk, "npcs/osric.lua");
    assert!(fix.ends_with("pay at most 20 gold, not 25 (game/npcs/osric.lua:7)"), "{fix}");
    assert_eq!(after, before.replace("sell = 25,", "sell = 20,"));
}

#[test]
fn a_loop_under_a_rank_is_mended_by_one_change_of_the_plain_price() {
    let desk = Desk::new();
    desk.write("game/shop.yml", "egg:\n  buy: 100\n  sell: 150 # a slip\n");
    desk.write(
        "game/shop.jq",
        r#"module {files: {shops: "shop.yml"}};
        ($shops[0].data | to_entries[] | {item: .key} + .value),
        {modifier: "king", sell: 1.25, round: "down"}"#,
    );
    let (fix, after) = mended(&desk, "shop.yml");
    let expected = "let sell(egg, with king) pay at most 100 money, not 187, \
                    by changing 150 to 80 (game/shop.yml:3)";
    assert_eq!((&*fix, &*after), (expected, "egg:\n  buy: 100\n  sell: 80 # a slip\n"));
}

#[test]
fn a_price_of_one_shop_is_changed_before_a_value_that_all_prices_follow() {
    let desk = Desk::new();
    desk.write("game/shop.yml", "value: 1200\nbargain: 120\n");
    desk.write(
        "game/shop.jq",
        r#"module {files: {shops: "shop.yml"}}; $shops[0].data
        | {item: "egg", buy: .value, sell: (.value / 2), shop: "A"}, {item: "egg", buy: .bargain, shop: "B"}"#,
    );
    assert_eq!(mended(&desk, "shop.yml").1, "value: 1200\nbargain: 600\n");
}

#[test]
fn a_file_below_those_of_a_reader_is_doubted_and_one_with_a_uuid_is_read() {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("lua-shops"), &desk, "game");
    desk.write(
        "game/npcs/123e4567-e89b-42d3-a456-426614174000.lua",
        "{ itemName = \"a\", sell = 1 }",
    );
    desk.write("game/npcs/winter/elf.lua", "gifts = { \"ruby\" }");
    desk.write("game/menus/main.lua", "title = \"Play\"");
    let (_, report) = desk.json("check game");
    assert_eq!(report["coverage"]["prices"], 6);
    let doubts = report["coverage"]["unread"].as_array().unwrap().iter();
    assert_eq!(
        Vec::from_iter(doubts.filter_map(|it| it["doubt"].as_str())),
        ["npcs/winter/elf.lua"]
    );
}
