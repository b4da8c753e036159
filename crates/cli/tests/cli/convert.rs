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
