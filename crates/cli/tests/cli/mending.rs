//! Mended copies, baselines, and models with no single target.

use super::{Desk, SHOP};

const DUPE: &str = "asset powder, rod, sand, glass\naccount player: 4 powder + sand\n\
                    rate compress: 4 powder -> rod\nrate grind: rod -> 5 powder\n\
                    rate melt: sand -> glass\n";

#[test]
fn mended_copies_are_proved_and_leave_the_originals_alone() {
    let desk = Desk::new();
    let prices = "\u{feff}Item;Buy;Sell\r\ngem;1,00 €;\r\nring;;1,10 €\r\ncrown;;3,20 €\r\n";
    desk.write("prices.csv", prices);
    desk.write("recipes.csv", "recipe,inputs,outputs\nset,gem,ring\nforge,3 gem,crown\n");
    let flags = "--start 100 --stock unlimited --reviewed";
    let ran = desk.run(&format!("audit prices.csv recipes.csv {flags} --write-mended new"));
    assert_eq!((ran.code, desk.read("prices.csv")), (1, prices.to_owned()));
    insta::assert_snapshot!(ran.stdout);
    assert_eq!(desk.read("new/prices.csv"), prices.replace("1,00", "1,10"));
    assert_eq!(desk.run(&format!("audit new/prices.csv new/recipes.csv {flags}")).code, 0);
}

#[test]
fn a_mended_copy_never_replaces_a_file() {
    let desk = Desk::new();
    desk.write("other/shop.econ", "asset junk\n");
    for line in [
        "shop.econ --write-mended .",
        "shop.econ --write-mended gift.econ",
        "shop.econ other/shop.econ --write-mended new",
    ] {
        let (code, json) = desk.json(&format!("audit {line}"));
        assert_eq!((code, &json["error"]["code"]), (2, &"unwritable".into()), "{line}");
    }
    assert_eq!((desk.read("shop.econ"), desk.path("new").exists()), (SHOP.to_owned(), false));
}

#[test]
fn a_baseline_passes_known_loops_and_fails_on_a_new_one() {
    let desk = Desk::new();
    assert_eq!(desk.run("audit shop.econ --write-baseline known.json").code, 1);
    let (code, json) = desk.json("audit shop.econ --baseline known.json --reviewed");
    assert_eq!(
        (code, &json["verdict"], &json["loops"][0]["accepted"]),
        (0, &"unbounded".into(), &true.into())
    );
    assert_eq!(desk.run("audit shop.econ --baseline known.json").code, 3);

    desk.write(
        "shop.econ",
        format!("{SHOP}asset gem\nrate dig: gold -> gem\nrate pawn: gem -> 2 gold\n"),
    );
    let ran = desk.run("audit shop.econ --baseline known.json --reviewed");
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn a_baseline_that_is_missing_or_would_replace_a_model_is_bad_input() {
    let desk = Desk::new();
    for flag in ["--baseline none.json", "--baseline gift.econ", "--write-baseline shop.econ"] {
        assert_eq!(desk.run(&format!("audit shop.econ {flag}")).code, 2, "{flag}");
    }
    assert_eq!(desk.read("shop.econ"), SHOP);
}

#[test]
fn with_no_currency_every_asset_is_audited() {
    let desk = Desk::new();
    desk.write("dupe.econ", DUPE);
    let ran = desk.run("audit dupe.econ --reviewed --evidence proof.json");
    assert_eq!((ran.code, desk.run("verify proof.json").code), (1, 0));
    insta::assert_snapshot!(ran.stdout);
    let (_, json) = desk.json("audit dupe.econ");
    assert_eq!(
        (&json["verdict"], &json["loops"][0]["target"]),
        (&"unbounded".into(), &"powder".into())
    );

    desk.write("dupe.econ", DUPE.replace("5 powder", "4 powder"));
    assert_eq!(desk.run("audit dupe.econ --reviewed").code, 0);
    assert_eq!(desk.run("audit dupe.econ").code, 3);
}

#[test]
fn a_stopped_audit_leaves_the_baseline_as_it_was() {
    let desk = Desk::new();
    desk.run("audit shop.econ --write-baseline known.json");
    let known = desk.read("known.json");
    let ran = desk
        .run("audit shop.econ --baseline known.json --write-baseline known.json --max-seconds 0");
    assert_eq!((ran.code, desk.read("known.json")), (3, known));
    assert!(ran.stdout.contains("none was written"), "{}", ran.stdout);
}

#[test]
fn a_finding_with_no_mend_says_why() {
    let desk = Desk::new();
    desk.write("a.econ", "currency gold\nrate tip(n) for n in 1..3: nothing -> n gold\n");
    let (ran, (_, json)) = (desk.run("audit a.econ"), desk.json("audit a.econ"));
    assert!(ran.stdout.contains("No mend  no amount that can be changed"), "{}", ran.stdout);
    assert_eq!((&json["mend"], &json["unmended"]["kind"]), (&().into(), &"rules".into()));
    assert_eq!(json["loops"][0]["fixes"], serde_json::json!([]));
}

#[test]
fn a_report_says_so_when_the_only_accepted_loop_has_grown() {
    let desk = Desk::new();
    desk.run("audit shop.econ --write-baseline known.json");
    desk.write("shop.econ", desk.read("shop.econ").replace("8 gold", "9 gold"));
    let ran = desk.run("audit shop.econ --baseline known.json");
    assert!(ran.code == 1 && ran.stdout.contains("1 is new or has grown"), "{}", ran.stdout);
}

#[test]
fn a_gain_past_what_is_allowed_leads_the_report() {
    let desk = Desk::new();
    desk.write("a.econ", "currency gold\nasset v\naccount player: 3 v\nrate x: v -> 50 gold\n");
    let ran = desk.run("audit a.econ --reviewed --max-gain 10");
    assert!(ran.stdout.starts_with("Too much: more than the allowed 10 gold can be gained."));
    assert!(ran.code == 1 && !ran.stdout.contains("certified"), "{}", ran.stdout);
}

#[test]
fn the_formula_of_a_workbook_gives_way_only_if_nothing_else_can() {
    let desk = Desk::new();
    // Wheat sells for 1.00, by a formula.
    desk.write("a.xlsx", include_bytes!("../../../formats/tests/samples/libreoffice/bakery.xlsx"));
    for (rule, changed) in [
        ("rate grow: 0.20 money -> wheat", "grow"),
        ("rate grow(n) for n in 0.20, 0.30: n money -> wheat", "sell(wheat)"),
    ] {
        desk.write("a.econ", rule);
        let (_, json) = desk.json("audit a.xlsx a.econ --start 100 --stock unlimited --closed");
        let changes = json["mend"]["changes"].as_array().unwrap();
        let wheat = changes.iter().filter(|it| it["rate"] == "grow" || it["rate"] == "sell(wheat)");
        assert_eq!(wheat.map(|it| &it["rate"]).collect::<Vec<_>>(), [changed], "{json}");
    }
}

/// The report on a shop with no end of stock, whose rows are set apart by semicolons.
fn shop_report(offers: &str, recipes: &str) -> serde_json::Value {
    let desk = Desk::new();
    desk.write("prices.csv", format!("item,buy,sell;{offers}").replace(';', "\n"));
    desk.write("recipes.csv", format!("recipe,inputs,outputs;{recipes}").replace(';', "\n"));
    desk.json("audit prices.csv recipes.csv --start 1000 --stock unlimited --reviewed").1
}

#[test]
fn a_short_loop_sells_what_it_leaves_over() {
    let report = shop_report("ore,26,;gem,,51", "cut,ore,2 gem");
    assert_eq!(report["loops"][0]["gain"], (2 * 51 - 26).to_string());
}

#[test]
fn a_fix_names_the_changes_that_another_cause_makes_in_its_loop() {
    let recipes = "fuse,husk,gem;split,3 nut,husk + oil;press,4 oil,2 husk";
    let report = shop_report("gem,45,46;nut,17,8;husk,21,14;oil,58,53", recipes);
    let fix = &report["loops"][0]["fixes"][0];
    let [oil, gem] = [fix, &fix["with"][0]].map(|it| [&it["rate"], &it["to"]]);
    assert_eq!([oil, gem], [["sell(oil)", "30"], ["sell(gem)", "21"]]);
}

#[test]
fn a_price_is_eased_once_a_recipe_in_its_loop_is_mended() {
    let recipes = "r0,a,2 b;r1,4 b,d + 2 a;r2,3 b + c,a;r3,3 b,c + 2 d;r4,c + 4 d,2 b";
    let report = shop_report("a,41,35;b,62,59;c,59,57;d,55,51", recipes);
    let changes = report["mend"]["changes"].as_array().unwrap().iter();
    let changes: Vec<_> = changes.map(|it| [&it["rate"], &it["to"]]).collect();
    assert_eq!(changes, [["buy(a)", "-59"], ["r0", "1"]]);
}
