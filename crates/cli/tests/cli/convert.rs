use crate::{Desk, GIFT};

#[test]
fn a_converted_model_audits_alike_in_either_format() {
    let desk = Desk::new();
    for (line, file) in [("-o a.pnml", "a.pnml"), ("-o b.xml --to pnml", "b.xml"), ("-o c", "c")] {
        assert_eq!(desk.run(&format!("convert gift.econ {line}")).code, 0);
        assert_eq!(desk.read(file).starts_with("<?xml"), file != "c");
        let (code, report) = desk.json(&format!("audit {file} --reviewed"));
        assert_eq!((code, report["bound"].as_str()), (0, Some("750")));
    }
    assert_eq!(desk.run("convert gift.econ").stdout, desk.read("c"));
    assert_eq!(desk.json("convert gift.econ").1["text"], desk.read("c"));
}

#[test]
fn an_open_assumption_still_keeps_the_audit_provisional() {
    let desk = Desk::new();
    desk.write("prices.csv", "item,buy,sell\negg,3,2\n");
    for file in ["a.econ", "a.pnml"] {
        desk.run(&format!("convert prices.csv --start 9 -o {file}"));
        let (code, report) = desk.json(&format!("audit {file} --reviewed"));
        assert_eq!((code, report["status"].as_str()), (3, Some("provisional")));
    }
}

#[test]
fn a_second_currency_becomes_an_open_assumption() {
    let desk = Desk::new();
    desk.write("prices.csv", "item,buy,sell,currency\negg,3,2,gold\naxe,2,1,gem\n");
    desk.write("me.econ", "currency gold\nasset gem\naccount player: 9 gold + 9 gem");
    assert_eq!(desk.run("convert me.econ prices.csv --stock unlimited -o a.econ").code, 0);
    let (code, report) = desk.json("audit a.econ --reviewed");
    let assumed = report["openAssumptions"].as_array().unwrap().last().unwrap();
    assert_eq!(code, 3);
    assert_eq!(assumed["id"], "other_currencies");
    assert!(assumed["text"].as_str().unwrap().ends_with("gem"));
}

#[test]
fn a_loop_that_needs_a_found_item_is_not_converted_into_an_all_clear() {
    let desk = Desk::new();
    desk.write("prices.csv", "item,buy,sell\ngem,,5\nblock,,40\nore,,1\nbar,,2\n");
    let smelting = "recipe,inputs,outputs\nsmelt,1 ore,1 bar\n";
    desk.write("fair.csv", smelting);
    desk.write("copy.csv", format!("{smelting}pack,9 gem,1 block\nunpack,1 block,10 gem\n"));
    for (recipes, tables, converted) in [("fair", 0, 0), ("copy", 1, 3)] {
        let files = format!("prices.csv {recipes}.csv --start 9 --stock unlimited");
        assert_eq!(desk.run(&format!("audit {files} --reviewed")).code, tables);
        for file in ["a.econ", "a.pnml"] {
            assert_eq!(desk.run(&format!("convert {files} -o {file}")).code, 0);
            assert_eq!(desk.run(&format!("audit {file} --reviewed")).code, converted);
        }
    }
    let assumed = &desk.json("audit a.econ --reviewed").1["openAssumptions"][0];
    assert_eq!(assumed["id"], "found_items");
    assert!(assumed["text"].as_str().unwrap().ends_with(": block, gem"), "{assumed}");
}

#[test]
fn a_loop_that_needs_more_money_is_still_listed_in_a_net() {
    let desk = Desk::new();
    let rates = "rate buy: 100 gold -> gem\nrate sell: gem -> 101 gold";
    desk.write("dear.econ", format!("currency gold\nasset gem\naccount player: 5 gold\n{rates}"));
    desk.run("convert dear.econ -o dear.pnml");
    let (code, report) = desk.json("audit dear.pnml --reviewed");
    assert_eq!((code, report["loops"][0]["needs"][0]["asset"].as_str()), (1, Some("gold")));
}

#[test]
fn a_refused_conversion_writes_nothing() {
    let desk = Desk::new();
    std::fs::hard_link(desk.path("gift.econ"), desk.path("link.econ")).unwrap();
    desk.write(
        "capped.econ",
        "currency gold\nrate dig: nothing -> gold\nrate beg: nothing -> gold when gold < 5",
    );
    for (line, code) in [
        ("gift.econ -o ./gift.econ", "unwritable"),
        ("gift.econ -o link.econ", "unwritable"),
        ("gift.econ -o new.csv", "unwritable"),
        ("gift.econ -o new.pnml --to econ", "unwritable"),
        ("capped.econ -o new.pnml", "not-convertible"),
    ] {
        let (exit, report) = desk.json(&format!("convert {line}"));
        assert_eq!((exit, report["error"]["code"].as_str()), (2, Some(code)), "{line}");
    }
    assert_eq!(desk.read("gift.econ"), GIFT);
    assert!(!desk.path("new.pnml").exists() && !desk.path("new.csv").exists());
}
