//! The readers of Minecraft's data packs, EconomyShopGUI and ShopGUI+, through the binary.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

use crate::{Desk, EXAMPLES, copy, folders::zipped};

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
const ECONOMY: &str = "plugins/EconomyShopGUI";
const PLUS: &str = "plugins/ShopGUIPlus";

/// A server's files, in the folder `server`.
struct Server(Desk);

impl Server {
    fn new() -> Self {
        Self(Desk::new())
    }

    fn with(self, path: &str, contents: impl AsRef<[u8]>) -> Self {
        self.0.write(&format!("server/{path}"), contents);
        self
    }

    /// A shop of EconomyShopGUI. Its first entry is on line 4, and each takes one line.
    fn shop(self, name: &str, entries: &[&str]) -> Self {
        let text = format!("pages:\n  page1:\n    items:\n{}", numbered(entries));
        self.with(&format!("{ECONOMY}/shops/{name}.yml"), text)
    }

    /// A shop of ShopGUI+, laid out likewise.
    fn plus(self, name: &str, entries: &[&str]) -> Self {
        let text = format!("{name}:\n  size: 54\n  items:\n{}", numbered(entries));
        self.with(&format!("{PLUS}/shops/{name}.yml"), text)
    }

    fn recipe(self, name: &str, recipe: Value) -> Self {
        self.with(&format!("pack/data/minecraft/recipe/{name}.json"), recipe.to_string())
    }

    fn tag(self, name: &str, values: &[&str]) -> Self {
        let tag = json!({"values": values}).to_string();
        self.with(&format!("pack/data/minecraft/tags/item/{name}.json"), tag)
    }

    fn audit(&self) -> Report {
        Report::of(&self.0, "server")
    }

    fn error(&self) -> String {
        let ran = self.0.run("audit server");
        assert_eq!(ran.code, 2, "{ran:?}");
        ran.stderr
    }
}

fn numbered(entries: &[&str]) -> String {
    (1..).zip(entries).map(|(key, entry)| format!("      {key}: {{{entry}}}\n")).collect()
}

fn shapeless(ingredients: &[&str], result: &str, count: u32) -> Value {
    json!({"type": "minecraft:crafting_shapeless", "ingredients": ingredients,
           "result": {"id": result, "count": count}})
}

struct Report(Value);

impl Report {
    fn of(desk: &Desk, words: &str) -> Self {
        let (code, report) = desk.json(&format!("audit {words}"));
        assert!((code == 1 || code == 3) && report["verdict"] != "unknown", "{report}");
        Self(report)
    }

    fn loops(&self) -> &[Value] {
        self.0["loops"].as_array().map_or(&[], Vec::as_slice)
    }

    fn pays(&self) -> bool {
        assert_eq!(self.0["verdict"] == "unbounded", !self.loops().is_empty(), "{}", self.0);
        !self.loops().is_empty()
    }

    /// Whether a fix is at a place such as `Farm.yml:4`.
    fn cites(&self, place: &str) -> bool {
        let mut fixes = self.loops().iter().flat_map(|it| it["fixes"].as_array().unwrap());
        fixes.any(|fix| {
            format!("{}:{}", fix["file"].as_str().unwrap(), fix["line"]).ends_with(place)
        })
    }

    /// The text of an open assumption, or nothing.
    fn assumes(&self, id: &str) -> &str {
        let mut open = self.0["openAssumptions"].as_array().unwrap().iter();
        open.find(|it| it["id"] == id).map_or("", |it| it["text"].as_str().unwrap())
    }
}

/// A server has no loop while some item sells at the price that breaks even, and has one at a cent more.
#[track_caller]
fn breaks_even_at(cents: u32, server: impl Fn(&str) -> Server) {
    for (cents, pays) in [(cents, false), (cents + 1, true)] {
        let report = server(&format!("{}.{:02}", cents / 100, cents % 100)).audit();
        assert_eq!(report.pays(), pays, "at {cents} cents: {}", report.0);
    }
}

/// Mends a folder, and puts the copies back.
fn mend(desk: &Desk, folder: &str, more: &str) {
    let ran = desk.run(&format!("audit {folder} {more} --mend --write-mended copies"));
    assert_eq!(ran.code, 1, "{ran:?}");
    copy(&desk.path("copies/plugins"), desk, &format!("{folder}/plugins"));
}

#[test]
fn the_example_server_is_mended_in_its_own_file() {
    let desk = Desk::new();
    copy(&Path::new(EXAMPLES).join("minecraft-server"), &desk, "server");
    let report = Report::of(&desk, "server");
    assert!(report.loops().len() == 1 && report.cites("shops/Farm.yml:19"), "{}", report.0);
    assert!(!report.assumes("vanilla").is_empty() && report.assumes("stock").is_empty());

    let shop = format!("server/{ECONOMY}/shops/Farm.yml");
    let before = desk.read(&shop);
    mend(&desk, "server", "");
    // Eight cookies take 7.00 of goods.
    assert_eq!(desk.read(&shop), before.replace("sell: 1 #", "sell: 0.87 #"));
    assert!(!Report::of(&desk, "server").pays());
}

#[test]
fn each_age_of_the_recipe_format_reads_alike() {
    let shaped = |kind, wheat, result| json!({"type": kind, "pattern": ["# ", "##"], "key": {"#": wheat}, "result": result});
    let (old, new) = ("crafting_shaped", "minecraft:crafting_shaped");
    let (wheat, bread) = ("minecraft:wheat", "minecraft:bread");
    for (folder, recipe) in [
        ("recipes", shaped(old, json!({"item": wheat}), json!({"item": bread, "count": 2}))),
        (
            "recipes",
            shaped(
                new,
                json!([{"item": "kelp"}, {"item": wheat}]),
                json!({"id": bread, "count": 2}),
            ),
        ),
        ("recipe", shaped(new, json!(wheat), json!({"id": bread, "count": 2}))),
        ("recipe", shapeless(&["wheat", wheat, wheat], bread, 2)),
    ] {
        breaks_even_at(300, |price| {
            let bread = format!("material: BREAD, sell: {price}");
            Server::new()
                .shop("Farm", &["material: WHEAT, buy: 2", &bread])
                .with(&format!("pack/data/minecraft/{folder}/bread.json"), recipe.to_string())
        });
    }
}

#[test]
fn stonecutting_and_smithing_take_their_ingredients() {
    for (cents, recipe) in [
        (
            100,
            json!({"type": "stonecutting", "ingredient": {"item": "stone"}, "result": "gem", "count": 2}),
        ),
        (
            50,
            json!({"type": "stonecutting", "ingredient": "stone", "result": {"id": "gem", "count": 4}}),
        ),
        (
            500,
            json!({"type": "smithing", "base": {"item": "stone"}, "addition": {"item": "clay"}, "result": {"item": "gem"}}),
        ),
        (
            800,
            json!({"type": "smithing_transform", "template": "clay", "base": "stone", "addition": "clay", "result": {"id": "gem"}}),
        ),
    ] {
        breaks_even_at(cents, |price| {
            let gem = format!("material: GEM, sell: {price}");
            let entries = ["material: STONE, buy: 2", "material: CLAY, buy: 3", &gem];
            Server::new().shop("Blocks", &entries).recipe("gem", recipe.clone())
        });
    }
}

#[test]
fn smelting_pays_for_fuel_only_where_money_buys_it() {
    // One coal smelts eight items.
    for (cents, coal) in [(300, "material: COAL, buy: 8"), (200, "material: COAL, sell: 8")] {
        breaks_even_at(cents, |price| {
            let glass = format!("material: GLASS, sell: {price}");
            let smelt = json!({"type": "smelting", "ingredient": "sand", "result": "glass"});
            let entries = ["material: SAND, buy: 2", coal, &glass];
            Server::new().shop("Blocks", &entries).recipe("glass", smelt)
        });
    }
}

#[test]
fn a_bucket_comes_back_from_the_grid() {
    for milk in ["milk_bucket", "#drinks"] {
        breaks_even_at(300, |price| {
            let cake = format!("material: CAKE, sell: {price}");
            Server::new()
                .shop(
                    "Food",
                    &["material: MILK_BUCKET, buy: 10", "material: BUCKET, sell: 7", &cake],
                )
                .tag("drinks", &["milk_bucket", "potion"])
                .recipe("cake", shapeless(&[milk], "cake", 1))
        });
    }
}

#[test]
fn a_jar_and_a_pack_of_any_name_share_their_nested_tags() {
    let planks = shapeless(&["#minecraft:logs"], "mill:board", 4).to_string();
    let jar = zipped(&[
        ("data/mill/recipe/board.json", planks.as_bytes()),
        ("data/minecraft/tags/item/logs.json", br##"{"values": ["oak_log", "#mill:stems"]}"##),
        ("data/mill/tags/item/stems.json", br##"{"values": ["#minecraft:logs"]}"##),
    ]);
    for pack in ["more_recipes", "recipes", "data"] {
        breaks_even_at(100, |price| {
            let board = format!("material: 'mill:board', sell: {price}");
            let tag = r#"{"values": [{"id": "minecraft:bamboo", "required": false}]}"#;
            Server::new()
                .shop("Wood", &["material: OAK_LOG, buy: 8", "material: BAMBOO, buy: 4", &board])
                .with("mods/mill.jar", &jar)
                .with(&format!("world/datapacks/{pack}/data/mill/tags/item/stems.json"), tag)
        });
    }
}

#[test]
fn a_pack_replaces_a_recipe_of_the_game() {
    breaks_even_at(400, |price| {
        let bread = format!("material: BREAD, sell: {price}");
        let dearer = shapeless(&["wheat", "wheat"], "bread", 1).to_string();
        Server::new()
            .shop("Farm", &["material: WHEAT, buy: 2", &bread])
            .recipe("bread", shapeless(&["wheat"], "bread", 1))
            .recipe("sugar", shapeless(&["sugar_cane"], "sugar", 1))
            .with("world/datapacks/hard/data/minecraft/recipe/bread.json", dearer)
    });
}

#[test]
fn what_a_pack_leaves_open_is_assumed_by_name() {
    let report = Server::new()
        .shop("Farm", &["material: WHAET, buy: 2", "material: BREAD, buy: 9, sel: 90"])
        .recipe("bread", shapeless(&["wheat", "#yeast"], "bread", 1))
        .recipe("bun", shapeless(&["wheat"], "bread", 1))
        .recipe("flour", json!({"type": "mill:grinding", "input": "wheat"}))
        .recipe(
            "broken",
            json!({"type": "crafting_shaped", "pattern": ["x"], "key": {}, "result": "bread"}),
        )
        .audit();
    for (id, name) in [
        ("unmatched", "`whaet`"),
        ("fields", "`sel of Farm/page1/2`"),
        ("tags", "`#yeast`"),
        ("recipes", "`mill:grinding`"),
        ("recipes", "`broken`"),
        ("shop-config", "config.yml"),
        ("world", "villagers"),
    ] {
        assert!(report.assumes(id).contains(name), "{id}: {}", report.0);
    }
}

#[test]
fn only_enable_false_takes_a_section_out() {
    for (section, pays) in [("enable: false", false), ("enable: true\nhidden: true", true)] {
        let report = Server::new()
            .shop("Ores", &["material: COAL, buy: 2"])
            .shop("Old", &["material: COAL, sell: 3"])
            .with(&format!("{ECONOMY}/sections/Old.yml"), section)
            .audit();
        assert_eq!(report.pays(), pays);

        let shops =
            "Ores:\n  '1': {material: COAL, buy: 2}\nOld:\n  '1': {material: COAL, sell: 3}\n";
        let sections = format!("ShopSections:\n  Old: {{{}}}\n", section.replace('\n', ", "));
        let report = Server::new()
            .with(&format!("{ECONOMY}/shops.yml"), shops)
            .with(&format!("{ECONOMY}/sections.yml"), sections)
            .audit();
        assert_eq!(report.pays(), pays);
    }
}

#[test]
fn the_plugins_own_backups_are_left_out_but_not_a_server_in_a_folder_of_that_name() {
    let slip = "pages:\n  page1:\n    items:\n      1: {material: COAL, buy: 2, sell: 3}\n";
    for (path, pays) in [
        (format!("{ECONOMY}/ExampleShop.yml"), false),
        (format!("{ECONOMY}/backups/1/shops/Ores.yml"), false),
        (format!("{ECONOMY}/shops/ExampleShop.yml"), true),
        (format!("backups/{ECONOMY}/shops/Ores.yml"), true),
        (format!("shops/{ECONOMY}/shops.yml"), true),
    ] {
        let server = Server::new().shop("Ores", &["material: COAL, buy: 2"]).with(&path, slip);
        let report =
            Report::of(&server.0, &format!("server/{ECONOMY}/shops/Ores.yml server/{path}"));
        assert_eq!(report.pays(), pays, "{path}");
    }
}

#[test]
fn a_rank_gets_its_discount_and_its_multiplier_on_a_stack() {
    let config = "enable-discounts: true\ndiscounts: {Ores: {vip: 25, member: 5}}\n\
                  enable-sell-multipliers: true\nsell-multipliers: {Ores: {vip: 50}}\n";
    // One coal costs 32 / 16, less a quarter.
    breaks_even_at(100, |price| {
        let sold = format!("material: COAL, sell: {price}");
        Server::new()
            .shop("Ores", &["material: COAL, stack-size: 16, buy: 32", &sold])
            .with(&format!("{ECONOMY}/config.yml"), config)
    });
}

#[test]
fn a_special_item_alone_gets_its_price_unless_the_shop_is_told_otherwise() {
    for (more, pays) in [("", false), (", matchMeta: false", true)] {
        let sharp = format!("material: IRON_SWORD, enchantments: ['SHARPNESS:5'], sell: 90{more}");
        let report = Server::new().shop("Arms", &["material: IRON_SWORD, buy: 9", &sharp]).audit();
        assert!(report.pays() == pays && report.assumes("variants").contains("`iron_sword`"));
    }
    for (more, pays) in [(", compareMeta: true", false), ("", true)] {
        let sharp = format!(
            "item: {{material: IRON_SWORD, enchantments: ['SHARPNESS:5']}}, sellPrice: 90{more}"
        );
        let plain = "item: {material: IRON_SWORD}, buyPrice: 9";
        assert_eq!(Server::new().plus("arms", &[plain, &sharp]).audit().pays(), pays);
    }
}

#[test]
fn a_price_for_a_stack_is_mended_in_its_own_units() {
    let server = Server::new()
        .plus("dyes", &["type: item, item: {material: KELP, quantity: 48}, buyPrice: 30"])
        .plus("sea", &["item: {material: KELP, quantity: 8}, buyPrice: -1, sellPrice: 50"]);
    let report = server.audit();
    assert!(report.cites("sea.yml:4") && report.cites("dyes.yml:4"), "{}", report.0);
    mend(&server.0, "server", "");
    assert!(server.0.read(&format!("server/{PLUS}/shops/sea.yml")).contains("sellPrice: 5}"));
    assert!(!server.audit().pays());
}

#[test]
fn rounding_and_price_modifiers_open_loops_that_the_prices_alone_do_not() {
    let kelp = ["item: {material: KELP, quantity: 16}, buyPrice: 8, sellPrice: 4"];
    let config = |rounding| format!("roundPrices: {rounding}\nshopMenuItems: {{}}\n");
    let server = |rounding| {
        Server::new().plus("sea", &kelp).with(&format!("{PLUS}/config.yml"), config(rounding))
    };
    assert!(!server("NONE").audit().pays());
    // One kelp costs 0.50, which rounds down to nothing.
    assert!(server("DOWN").audit().pays());

    for (factor, pays) in [("2", false), ("2.1", true)] {
        let vip = format!(
            "priceModifiers:\n  vip: {{scope: SHOP, shop: sea, type: SELL, value: {factor}}}\n"
        );
        let report = server("NONE").with(&format!("{PLUS}/pricemodifiers.yml"), vip).audit();
        assert_eq!(report.pays(), pays);
    }
}

#[test]
fn no_slip_in_an_entry_of_shopguiplus_passes_in_silence() {
    for (entry, id, name) in [
        ("item: {materail: KELP}, sellPrice: 9", "custom-items", "`sea/2`"),
        ("item: {material: KELP, quantiy: 8}, buyPrice: 9", "fields", "`quantiy of sea/2`"),
        ("item: {material: KELP}, sellprice: 9", "fields", "`sellprice of sea/2`"),
        ("type: itme, item: {material: KELP}, buyPrice: 9", "fields", "`type of sea/2`"),
        (
            "type: permission, item: {material: KELP}, buyPrice: 5, sellPrice: 9",
            "fields",
            "`sellPrice of sea/2`",
        ),
        (
            "type: command, item: {material: KELP}, commands: [pay], buyPrice: 1",
            "commands",
            "`sea/2`",
        ),
    ] {
        let kelp = "item: {material: KELP}, buyPrice: 3, sellPrice: 2";
        let report = Server::new().plus("sea", &[kelp, entry]).audit();
        assert!(!report.pays() && report.assumes(id).contains(name), "{entry}: {}", report.0);
    }
}

#[test]
fn a_price_that_is_no_number_or_has_no_item_is_refused_at_its_line() {
    for (entry, cause) in [
        ("material: COAL, buy: '1,000'", "must be a number"),
        ("material: COAL, sell: 1O", "must be a number"),
        ("materail: COAL, buy: 5", "no `material`"),
        ("material: COAL, sell-prices: ['VAULT::5']", "needs `prices`"),
    ] {
        let error = Server::new().shop("Ores", &["material: CLAY, buy: 1", entry]).error();
        assert!(error.contains("Ores.yml:5") && error.contains(cause), "{error}");
    }
    for (entry, cause) in [
        ("item: {material: KELP}, buyPrice: $5", "must be a number"),
        ("itme: {material: KELP}, buyPrice: 5", "no `item`"),
    ] {
        let error =
            Server::new().plus("sea", &["item: {material: CLAY}, buyPrice: 1", entry]).error();
        assert!(error.contains("sea.yml:5") && error.contains(cause), "{error}");
    }
}

#[test]
fn an_error_is_at_the_price_and_not_at_the_start_of_its_entry() {
    let shop = "sea:\n  items:\n    1:\n      item: {material: KELP}\n      buyPrice: 5,5\n      sellPrice: 1\n";
    assert!(Server::new().with("sea.yml", shop).error().contains("sea.yml:5:"));
    let shop = "items:\n  1:\n    material: KELP\n    buy: 5,5\n    sell: 1\n";
    assert!(Server::new().with("Sea.yml", shop).error().contains("Sea.yml:4:"));
}

#[test]
fn another_plugins_shop_is_not_taken_for_one_of_these() {
    let shop =
        "items:\n  A:\n    products: {1: {material: COAL}}\n    sell-prices: {1: {amount: 5}}\n";
    let server = Server::new().shop("Ores", &["material: COAL, buy: 2"]);
    let report = server.with("plugins/Stalls/shops/ores.yml", shop).audit();
    assert!(report.assumes("unread").contains("ores.yml"), "{}", report.0);
}

/// A desk with the folders `server-a`, `server-b` and `datapack`.
pub(crate) fn real_servers() -> Desk {
    let (desk, archive) = (Desk::new(), format!("{SHARED}/games/native/minecraft.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args(["xzf", &archive, "--strip-components=1"]).current_dir(&desk.0);
    assert!(tar.status().unwrap().success());
    desk
}

#[test]
#[ignore = "needs the shared data"]
fn real_servers_have_their_known_loops() {
    let desk = real_servers();
    let report = Report::of(&desk, &format!("server-a/{ECONOMY} datapack"));
    assert!(report.loops().len() == 1 && report.cites("shops/Dyes.yml:39"), "{}", report.0);

    let report = Report::of(&desk, "server-a datapack");
    let diamond = json!(["buy(diamond)", "sell(diamond, diamond)"]);
    assert!(report.loops().iter().any(|it| it["rates"] == diamond && it["gain"] == "15000"));

    let report = Report::of(&desk, "server-b datapack");
    assert_eq!(report.loops().len(), 2);
    assert!(report.cites("ores.yml:40") && report.cites("drops.yml:70"));
}

#[test]
#[ignore = "needs the shared data"]
fn a_typo_in_each_real_shop_is_cited_and_mended() {
    // The other files are switched off, or sell only commands and permissions.
    let others =
        "SpawnEggs Z_EverythingElse claimblocks horses jobs perks permissions rtp voterewards";
    for (server, plugin, buy, sell, count) in [
        ("server-a", ECONOMY, "buy:", "sell:", 14),
        ("server-b", PLUS, "buyPrice:", "sellPrice:", 13),
    ] {
        let (desk, mut planted) = (real_servers(), Vec::new());
        fs::remove_dir_all(desk.path("server-a/plugins/Essentials")).unwrap();
        for file in fs::read_dir(desk.path(&format!("{server}/{plugin}/shops"))).unwrap() {
            let path = file.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            if others.split(' ').any(|it| it == name) {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            let price =
                |at: usize| lines[at - 1].trim().strip_prefix(buy)?.trim().parse::<f64>().ok();
            let is_fit =
                |&at: &usize| lines[at].contains(sell) && price(at).is_some_and(|it| it > 0.0);
            let at = (1..lines.len()).find(is_fit).unwrap();
            let (indent, _) = lines[at].split_once(sell).unwrap();
            lines[at] = format!("{indent}{sell} {:.0}  # oops", price(at).unwrap() * 10.0 + 1.0);
            fs::write(&path, lines.join("\n")).unwrap();
            planted.push((format!("/{name}.yml:{}", at + 1), path, lines.len()));
        }
        assert_eq!(planted.len(), count);
        let words = format!("{server} datapack");
        let report = Report::of(&desk, &words);
        planted.iter().for_each(|(place, ..)| assert!(report.cites(place), "{place}"));

        mend(&desk, server, "datapack");
        assert!(!Report::of(&desk, &words).pays());
        for (_, path, lines) in planted {
            let text = fs::read_to_string(path).unwrap();
            assert!(text.contains("  # oops") && text.lines().count() == lines);
        }
    }
}
