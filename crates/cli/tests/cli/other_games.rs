//! The readers of rAthena, Cataclysm, FactorioLab, Satisfactory and Factorio, through the binary.

use std::process::Command;

use serde_json::{Value, json};

use crate::Desk;

const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");

/// A game's files, in the folder `game`.
struct Game(Desk);

impl Game {
    fn of(files: &[(&str, &str)]) -> Self {
        let game = Self(Desk::new());
        files.iter().for_each(|(name, text)| game.write(name, text));
        game
    }

    fn unpacked(archive: &str) -> Self {
        let game = Self::of(&[]);
        let archive = format!("{SHARED}/games/native/{archive}.tar.gz");
        std::fs::create_dir(game.0.path("game")).unwrap();
        let mut tar = Command::new("tar");
        tar.args(["xzf", &archive]).current_dir(game.0.path("game"));
        assert!(tar.status().unwrap().success());
        game
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(&format!("game/{name}"), text);
    }

    fn audit(&self, words: &str) -> Report {
        self.audit_in("", words)
    }

    fn audit_in(&self, folder: &str, words: &str) -> Report {
        let (code, report) = self.0.json(&format!("audit game/{folder} {words}"));
        assert!(code == 1 || code == 3, "{report}");
        assert!(report["verdict"] != "unknown", "{report}");
        Report(report)
    }

    fn error(&self, words: &str) -> String {
        let ran = self.0.run(&format!("audit {words}"));
        assert_eq!(ran.code, 2, "{ran:?}");
        ran.stderr
    }
}

struct Report(Value);

impl Report {
    fn list(&self, field: &str) -> &[Value] {
        self.0[field].as_array().map_or(&[], Vec::as_slice)
    }

    /// The items that can be duplicated, in order.
    fn grows(&self) -> Vec<&str> {
        let growing = self.list("targets").iter().filter(|it| it["verdict"] == "unbounded");
        let mut items: Vec<_> = growing.map(|it| it["target"].as_str().unwrap()).collect();
        items.sort_unstable();
        items
    }

    fn assumption(&self, id: &str) -> Option<&str> {
        self.list("openAssumptions").iter().find(|it| it["id"] == id)?["text"].as_str()
    }

    /// The one loop, whose gain is for one unit of its first step.
    fn only_loop(&self) -> &Value {
        let [only] = self.list("loops") else { panic!("not one loop: {}", self.0["loops"]) };
        only
    }

    fn cites(&self, file: &str, line: u64) -> bool {
        let mut fixes = self.list("loops").iter().flat_map(|it| it["fixes"].as_array().unwrap());
        fixes.any(|fix| fix["file"].as_str().unwrap().ends_with(file) && fix["line"] == line)
    }
}

mod rathena {
    use super::*;

    const PLAY: &str = "--start 100000 --stock unlimited";
    const UNSKILLED: &str = "--start 100000 --stock unlimited --set discount=0 --set overcharge=0";
    const ITEMS: &str = "Header: {Type: ITEM_DB, Version: 3}
Body:
  - {Id: 1, AegisName: Herb, Name: Green Herb, Buy: 101}
  - {Id: 2, AegisName: Tea, Sell: 160}
  - {Id: 3, AegisName: Book, Buy: 1000, Trade: {NoSell: true}}
  - {Id: 4, AegisName: Arrow, Buy: 1}
  - {Id: 5, AegisName: Gem, Buy: 2000}
  - {Id: 6, AegisName: Box, Type: Usable, Script: 'getgroupitem(IG_Gems); /* getitem 5,9; */'}
  - {Id: 7, AegisName: Bag, Type: Usable, Script: 'getitem Gem,2; getrandgroupitem IG_Gems,3,1;'}
  - {Id: 8, AegisName: Urn, Type: Usable, Script: 'if (rand(2)) getitem 5,1;'}
";
    const GROUPS: &str = "Header: {Type: ITEM_GROUP_DB, Version: 4}
Body:
  - Group: GEMS
    SubGroups:
      - {SubGroup: 0, Algorithm: All, List: [{Index: 0, Item: Herb, Amount: 2}]}
      - {SubGroup: 1, List: [{Index: 0, Item: Gem, Rate: 1}, {Index: 1, Item: Arrow, Rate: 3}]}
";

    fn server(shops: &str) -> Game {
        Game::of(&[("db/re/item_db.yml", ITEMS), ("npc/shops.txt", shops)])
    }

    fn shop(offers: &str) -> String {
        format!("town,1,2,3\tshop\tGrocer#town\t83,{offers}\n")
    }

    fn has_loop(game: &Game, words: &str) -> bool {
        !game.audit(words).list("loops").is_empty()
    }

    #[test]
    fn the_skills_round_down_and_open_a_loop_through_a_recipe_that_keeps_its_book() {
        let game = server(&shop("1:-1,3:-1,4:-1"));
        game.write("db/re/produce_db.txt", "// Tea\n0,2,11,0,0,3,0,1,2\n");
        assert!(!has_loop(&game, UNSKILLED));
        // Two herbs cost 2 × 76, and tea sells for 198.
        assert_eq!(game.audit(PLAY).only_loop()["gain"], "46");
        game.write("db/import/produce_db.txt", "0,0\n");
        assert!(!has_loop(&game, PLAY));
    }

    #[test]
    fn a_typo_is_cited_at_its_line_and_mended() {
        let game = server(&(shop("1:-1") + &shop("4:-1,5:200\t// cheap")));
        assert!(game.audit(PLAY).cites("shops.txt", 2));
        game.0.run(&format!("audit game {PLAY} --write-mended mended"));
        assert_eq!(game.0.json(&format!("audit mended {PLAY}")).1["loops"], json!([]));
    }

    #[test]
    fn discount_is_only_for_the_shops_that_allow_it() {
        // A gem sells for 1,240 with Overcharge.
        for (line, pays) in [
            ("-\tshop\tA\t-1,5:1300", true),
            ("-\tshop\tA\t-1,yes,5:1300", true),
            ("-\tshop\tA\t-1,no,5:1300", false),
            ("-\tmarketshop\tA\t-1,5:1300:10", false),
            ("-\tmarketshop\tA\t-1,5:1200:10", true),
            ("-\tcashshop\tA\t-1,5:1", false),
            ("-\tcashshop\tA\t-1,5:-1", false),
            ("-\tpointshop\tA\t-1,#POINTS:1,5:1", false),
            ("-\titemshop\tA\t-1,1,5:17", false),
            ("-\titemshop\tA\t-1,1:1,5:17", true),
            ("//-\tshop\tA\t-1,5:1", false),
            ("/*\n-\tshop\tA\t-1,5:1\n*/", false),
            ("/* old */\n-\tshop\tA\t-1,5:1", true),
        ] {
            assert_eq!(has_loop(&server(&(shop("1:-1") + line)), PLAY), pays, "{line}");
        }
    }

    #[test]
    fn an_import_overrides_and_the_mode_is_a_setting() {
        let game = server(&shop("1:-1,3:10"));
        assert!(!has_loop(&game, PLAY));
        game.write("db/pre-re/item_db.yml", &ITEMS.replace("true", "false"));
        assert!(!has_loop(&game, PLAY) && game.audit(PLAY).assumption("mode").is_some());
        assert!(has_loop(&game, &format!("{PLAY} --set mode=pre-re")));
        let import = "Header: {Type: ITEM_DB}\nBody: [{Id: 3, Trade: {NoSell: false}}]";
        game.write("db/import/item_db.yml", import);
        assert!(has_loop(&game, PLAY));
        assert!(game.error("game --set mode=old").contains("re or pre-re"));
        assert!(game.error("game --set discount=11").contains("from 0 to 10"));
        game.write("npc/re/scripts_main.conf", "npc: npc/shops.txt\n");
        assert!(game.error("game/npc").contains("item_db"));
    }

    #[test]
    fn only_scripts_that_the_server_loads_count() {
        let game = server(&shop("1:-1"));
        game.write("npc/custom/cheap.txt", &shop("5:1"));
        for (line, pays, is_doubt) in [
            ("npc: npc/custom/cheap.txt", true, false),
            ("//npc: npc/custom/cheap.txt", false, false),
            ("", false, true),
        ] {
            game.write("npc/re/scripts_main.conf", &format!("npc: npc/shops.txt\n{line}\n"));
            assert_eq!(has_loop(&game, PLAY), pays, "{line}");
            assert_eq!(game.audit(PLAY).assumption("unlisted").is_some(), is_doubt, "{line}");
        }
    }

    #[test]
    fn a_box_is_worth_the_average_of_its_contents() {
        // A box holds 2 herbs and a quarter of a gem, and a bag 2 gems and three quarters.
        for (id, worth) in [(6, 350), (7, 2750)] {
            for (price, pays) in [(worth, false), (worth - 1, true)] {
                let game = server(&shop(&format!("{id}:{price}")));
                game.write("db/re/item_group_db.yml", GROUPS);
                let report = game.audit(UNSKILLED);
                assert_eq!(report.list("loops").len(), usize::from(pays), "{id}:{price}");
                assert!(report.assumption("item-scripts").unwrap().contains("Urn"));
            }
        }
    }

    #[test]
    fn arrows_and_barters_are_recipes() {
        let arrows = "Header: {Type: CREATE_ARROW_DB}\n\
                      Body: [{Source: Herb, Make: [{Item: Tea, Amount: 2}]}]";
        let barter = "Header: {Type: BARTER_DB}\n\
                      Body: [{Name: A, Items: [{Item: Gem, Zeny: 500, RequiredItems: [{Item: Herb}]}]}]";
        for (text, gain) in [(arrows, "219"), (barter, "399")] {
            let game = server(&shop("1:-1"));
            game.write("db/more.yml", text);
            assert_eq!(game.audit(UNSKILLED).only_loop()["gain"], gain);
        }
    }

    #[test]
    fn change_material_has_its_own_yields() {
        // Herbs cost 101 each, and tea sells for 160. A try gives 0.5 × (4 + 0.25 × 8) = 3 on average.
        for (herbs, pays) in [(4, true), (5, false)] {
            let game = server(&shop("1:-1"));
            game.write("db/produce_db.txt", &format!("0,2,26,2494,1,1,{herbs}\n"));
            assert!(!has_loop(&game, UNSKILLED));
            game.write("db/skill_changematerial_db.txt", "0,2,500,4,1000,8,250\t// Tea\n");
            assert_eq!(has_loop(&game, UNSKILLED), pays, "{herbs}");
        }
    }

    #[test]
    fn a_package_gives_the_group_that_the_player_picks() {
        let game = server(&shop("8:1500"));
        let packages = "Header: {Type: ITEM_PACKAGE_DB}\nBody: [{Item: Urn, Groups: [\
            {Group: 0, Items: [{Item: Gem}]}, {Group: 1, Items: [{Item: Gem, Amount: 2}]}]}]";
        game.write("db/item_packages.yml", packages);
        assert_eq!(game.audit(UNSKILLED).only_loop()["gain"], "500");
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn the_real_server_has_smooth_noodle_only_with_the_skills() {
        let game = Game::unpacked("rathena");
        assert!(!has_loop(&game, UNSKILLED));
        let report = game.audit(PLAY);
        assert!(report.only_loop()["steps"].to_string().contains("Agi_Dish02"));
        assert_eq!(report.only_loop()["gain"], (2480 - 2137).to_string());
    }
}

mod cataclysm {
    use super::*;

    const ITEMS: &str = r#"[
        {"abstract": "bits", "type": "AMMO", "count": 10},
        {"id": "tin", "type": "AMMO", "copy-from": "bits", "proportional": {"count": 2}},
        {"id": "lead", "type": "ITEM", "subtypes": ["AMMO"], "copy-from": "bits"},
        {"id": "glue", "type": "GENERIC", "extend": {"flags": ["UNRECOVERABLE"]}},
        {"id": ["can", "bar", "toy"], "type": "GENERIC"},
        {"id": "metal", "type": "requirement", "components": [[["tin", 5], ["heavy", 2, "LIST"]]]},
        {"id": "heavy", "type": "requirement", "components": [[["lead", 3]]]}]"#;

    fn game(recipes: &[Value]) -> Game {
        Game::of(&[("items.json", ITEMS), ("recipes.json", &json!(recipes).to_string())])
    }

    fn entry(kind: &str, result: &str, components: Value, more: Value) -> Value {
        let mut entry = more;
        entry["type"] = kind.into();
        entry["result"] = result.into();
        entry["components"] = components;
        entry
    }

    fn craft(result: &str, components: Value, more: Value) -> Value {
        entry("recipe", result, components, more)
    }

    fn uncraft(result: &str, components: Value) -> Value {
        entry("uncraft", result, components, json!({}))
    }

    fn grows(recipes: &[Value], item: &str) -> bool {
        game(recipes).audit("").grows().contains(&item)
    }

    #[test]
    fn nested_requirements_multiply() {
        let can = craft("can", json!([]), json!({"using": [["metal", 4]]}));
        assert!(!grows(&[can.clone(), uncraft("can", json!([[["lead", 24]]]))], "lead"));
        assert!(grows(&[can, uncraft("can", json!([[["lead", 25]]]))], "lead"));
    }

    #[test]
    fn a_result_or_a_byproduct_comes_with_its_charges() {
        for (more, made) in [
            (json!({}), 20),
            (json!({"charges": 3, "result_mult": 2}), 6),
            (json!({"charges": 1, "byproducts": [["tin", 2]]}), 41),
        ] {
            for cost in [made, made - 1] {
                let bar = craft("bar", json!([[["tin", cost]]]), json!({}));
                let tin = craft("tin", json!([[["bar", 1]]]), more.clone());
                assert_eq!(grows(&[bar, tin], "tin"), cost < made, "{more}");
            }
        }
    }

    #[test]
    fn what_is_obsolete_or_never_learnt_or_not_recovered_makes_no_loop() {
        let apart = uncraft("can", json!([[["tin", 2]]]));
        for more in [json!({"obsolete": true}), json!({"never_learn": true})] {
            assert!(!grows(&[craft("can", json!([[["tin", 1]]]), more), apart.clone()], "tin"));
        }
        let can = craft("can", json!([[["tin", 1], ["glue", 1], ["lead", 1]]]), json!({}));
        let apart = uncraft("can", json!([[["tin", 2, "NO_RECOVER"], ["glue", 2], ["lead", 2]]]));
        assert_eq!(game(&[can, apart]).audit("").grows(), ["can", "lead"]);
    }

    #[test]
    fn a_reversible_recipe_gives_back_what_went_in_unless_the_item_came_from_elsewhere() {
        let toy = craft("toy", json!([[["bar", 2], ["can", 1]]]), json!({"reversible": true}));
        let can = craft("can", json!([[["bar", 1]]]), json!({}));
        assert!(!grows(&[toy.clone(), can], "bar"));
        let cheap = craft("toy", json!([[["bar", 1]]]), json!({"id_suffix": "cheap"}));
        assert!(grows(&[toy, cheap], "bar"));
    }

    #[test]
    fn a_stack_swaps_its_choice_for_the_first_only_on_request() {
        let game = game(&[
            craft("tin", json!([[["bar", 2], ["can", 1]]]), json!({"reversible": true})),
            craft("can", json!([[["bar", 1]]]), json!({})),
        ]);
        let report = game.audit("");
        assert!(report.grows().is_empty() && report.assumption("swaps").unwrap().contains("tin"));
        assert!(game.audit("--set swaps=on").grows().contains(&"bar"));
    }

    #[test]
    fn of_several_mods_only_the_named_ones_are_read() {
        let game = game(&[
            craft("can", json!([[["tin", 2]]]), json!({})),
            uncraft("can", json!([[["tin", 2]]])),
        ]);
        for (name, cost) in [("cheap", 1), ("dear", 3)] {
            let can = craft("can", json!([[["tin", cost]]]), json!({"copy-from": "can"}));
            game.write(&format!("mods/{name}/can.json"), &json!([can]).to_string());
        }
        let report = game.audit("");
        assert!(report.grows().is_empty() && report.assumption("mods").is_some());
        assert!(game.audit("--set mods=cheap").grows().contains(&"tin"));
        assert!(game.audit("--set mods=cheap,dear").grows().is_empty());
        assert!(game.error("game --set mods=chaep").contains("chaep"));
    }

    #[test]
    fn an_item_with_no_id_replaces_the_one_that_it_copies() {
        let game = game(&[
            craft("bar", json!([[["tin", 20]]]), json!({})),
            craft("tin", json!([[["bar", 1]]]), json!({})),
        ]);
        assert!(game.audit("").grows().is_empty());
        game.write("mods/more/tin.json", r#"[{"type": "AMMO", "copy-from": "tin", "count": 21}]"#);
        assert!(game.audit("").grows().contains(&"tin"));
    }

    #[test]
    fn a_mod_changes_no_item_that_was_copied_before_it() {
        let game = game(&[
            craft("bar", json!([[["lead", 10]]]), json!({})),
            craft("lead", json!([[["bar", 1]]]), json!({})),
        ]);
        let bits = r#"[{"type": "AMMO", "abstract": "bits", "copy-from": "lead", "count": 11}]"#;
        game.write("mods/more/bits.json", bits);
        assert!(game.audit("").grows().is_empty());
        game.write(
            "mods/more/lead.json",
            r#"[{"type": "AMMO", "id": "lead", "copy-from": "bits"}]"#,
        );
        assert!(game.audit("").grows().contains(&"lead"));
    }

    #[test]
    fn a_missing_definition_is_an_assumption_and_a_ring_is_an_error() {
        let can = craft("can", json!([[["tin", 2]]]), json!({}));
        let toy = craft("toy", json!([]), json!({"using": "solder"}));
        assert!(game(&[can, toy]).audit("").assumption("missing").unwrap().contains("solder"));
        let slip = craft("can", json!([[["Tin", 2]]]), json!({}));
        let odd = entry("Uncraft", "can", json!([[["tin", 3]]]), json!({}));
        let report = game(&[slip, odd]).audit("");
        assert!(report.assumption("missing").unwrap().contains("Tin"));
        assert!(report.assumption("types").unwrap().contains("can"));
        let can = craft("can", json!([]), json!({"copy-from": "toy"}));
        let toy = craft("toy", json!([]), json!({"copy-from": "can"}));
        assert!(game(&[can, toy]).error("game").contains("ring"));
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn in_the_real_game_copper_grows_and_scrap_does_not() {
        let report = Game::unpacked("cataclysm").audit("");
        let grows = report.grows();
        assert!(grows.contains(&"copper") && !grows.contains(&"scrap"));
        // HiGHS finds as many in the reader's rows.
        assert_eq!(grows.len(), 296);
    }
}

mod factories {
    use super::*;

    fn lab(recipes: Value) -> String {
        let drill = json!({"id": "drill", "name": "Drill", "factory": {"mining": true}});
        json!({"items": [drill], "recipes": recipes}).to_string()
    }

    fn lab_grows(forth: Value, back: Value) -> bool {
        let recipes = [("forth", forth), ("back", back)].map(|(id, mut recipe)| {
            recipe["id"] = id.into();
            recipe
        });
        Game::of(&[("data.json", &lab(json!(recipes)))]).audit("").grows().contains(&"a")
    }

    #[test]
    fn factoriolab_reads_a_rounded_third_as_a_third() {
        for third in [json!(0.666_666_666_666_67), json!(0.666_666_666_666_666_6), json!("2/3")] {
            let forth = json!({"in": {"a": 1}, "out": {"b": third}});
            assert!(!lab_grows(forth.clone(), json!({"in": {"b": 2}, "out": {"a": 3}})), "{third}");
            assert!(lab_grows(forth, json!({"in": {"b": 2}, "out": {"a": 3.001}})), "{third}");
        }
    }

    #[test]
    fn factoriolab_takes_mining_for_a_source_in_each_layout() {
        let back = json!({"in": {"ore": 1}, "out": {"a": 2}});
        for (field, value, grows) in [
            ("name", json!("Plain"), true),
            ("isMining", json!(true), false),
            ("flags", json!(["mining"]), false),
            ("cost", json!(100), false),
        ] {
            let mine =
                json!({"in": {"a": 1}, "out": {"ore": 1}, "producers": ["drill"], field: value});
            assert_eq!(lab_grows(mine, back.clone()), grows, "{field}");
        }
    }

    #[test]
    fn ids_that_differ_in_punctuation_or_in_their_game_stay_apart() {
        let forth = json!({"id": "forth", "in": {"a-1": 1}, "out": {"b": 2}});
        let back = |to: &str| json!({"id": "back", "in": {"b": 1}, "out": {to: 1}});
        let game = Game::of(&[
            ("one/data.json", &lab(json!([forth, back("a_1")]))),
            ("two/data.json", &lab(json!([back("a-1")]))),
            ("three/data.json", &lab(json!([forth, back("a-1")]))),
        ]);
        assert_eq!(game.audit("").grows(), ["three/a-1", "three/b"]);
    }

    #[test]
    fn satisfactory_finds_a_package_that_gives_back_more() {
        let recipe = |name: &str, from: Value, to: Value| json!({"className": name, "ingredients": from, "products": to, "producedIn": []});
        let goods = |item: &str, amount: f64| json!([{"item": item, "amount": amount}]);
        for (amount, grows) in [(2.0, vec![]), (2.5, vec!["Can_C", "Fuel_C"])] {
            let data = json!({"items": {}, "recipes": {
                "Pack_C": recipe("Pack_C", goods("Fuel_C", 2.0), goods("Can_C", 1.0)),
                "Unpack_C": recipe("Unpack_C", goods("Can_C", 1.0), goods("Fuel_C", amount)),
                "Light_C": recipe("Light_C", json!([]), goods("Light_C", 1.0)),
            }});
            assert_eq!(Game::of(&[("data1.0.json", &data.to_string())]).audit("").grows(), grows);
        }
    }

    /// A dump in which so many plates make a box, and a box gives `product`.
    fn dump(plates: u32, product: Value) -> Value {
        json!({"recipe": {
            "box": {"type": "recipe", "name": "box", "ingredients": [["plate", plates]], "result": "box", "result_count": 4},
            "undo": {"type": "recipe", "name": "undo", "ingredients": [{"name": "box", "amount": 1}], "results": [product]},
        }})
    }

    fn dump_grows(dump: &Value, words: &str) -> bool {
        let game = Game::of(&[("data-raw-dump.json", &dump.to_string())]);
        game.audit(words).grows().contains(&"plate")
    }

    #[test]
    fn each_form_of_a_product_of_factorio_has_its_average() {
        for mut product in [
            json!({"amount": 1.25, "extra_count_fraction": 0.25}),
            json!({"amount": 1, "extra_count_fraction": 0.25}),
            json!({"amount": 5, "probability": 0.250_000_000_000_000_06}),
            json!({"amount": 5, "independent_probability": 0.25}),
            json!({"amount": 5, "shared_probability": {"min": 0.5, "max": 0.75}}),
            json!({"amount_min": 1, "amount_max": 4, "probability": 0.5}),
            json!({"amount": 2, "extra_count_fraction": 0.5, "probability": 0.5}),
        ] {
            product["name"] = "plate".into();
            assert!(!dump_grows(&dump(5, product.clone()), ""), "{product}");
            assert!(dump_grows(&dump(4, product.clone()), ""), "{product}");
        }
    }

    #[test]
    fn factorio_has_a_difficulty_and_hidden_recipes_that_nothing_unlocks() {
        let mut dump = dump(4, json!(["plate", 2]));
        dump["recipe"]["box"]["expensive"] = json!({"ingredients": [["plate", 8]]});
        dump["recipe"]["box"]["normal"] = json!({"ingredients": [["plate", 7]]});
        assert!(dump_grows(&dump, "") && !dump_grows(&dump, "--set difficulty=expensive"));
        dump["recipe"]["undo"]["hidden"] = true.into();
        dump["recipe"]["undo"]["enabled"] = false.into();
        assert!(!dump_grows(&dump, ""));
        dump["technology"] =
            json!({"t": {"effects": [{"type": "unlock-recipe", "recipe": "undo"}]}});
        assert!(dump_grows(&dump, ""));
    }

    #[test]
    fn an_item_of_factorio_spoils_burns_grows_and_flies() {
        for (field, value) in [
            ("spoil_result", json!("plate")),
            ("burnt_result", json!("plate")),
            ("plant_result", json!("tree")),
            ("rocket_launch_product", json!(["plate", 1])),
            ("rocket_launch_products", json!([{"name": "plate", "amount": 1}])),
        ] {
            let mut dump = dump(3, json!(["ash", 1]));
            dump["plant"] = json!({"tree": {"minable": {"result": "plate"}}});
            assert!(!dump_grows(&dump, ""));
            dump["item"] = json!({"box": {"name": "box", "stack_size": 1, field: value}});
            assert!(dump_grows(&dump, ""), "{field}");
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn of_the_real_factory_games_only_krastorio_and_sea_block_grow() {
        let lab = Game::unpacked("factoriolab");
        for (name, count) in
            [("kr2", 387), ("sea", 953), ("sxp", 0), ("dsp", 0), ("coi", 0), ("sfy", 0)]
        {
            let report = lab.audit_in(&format!("src/data/{name}"), "");
            assert_eq!(report.grows().len(), count, "{name}");
            assert!(
                name != "kr2"
                    || ["water", "wood", "matter"].iter().all(|it| report.grows().contains(it))
            );
        }
        assert!(Game::unpacked("satisfactory").audit("").grows().is_empty());
    }
}
