//! Models with schemas, `let`s and tables in files.

use crate::Desk;

/// Selling back one sword pays `back` of what it cost.
const SLIDING: &str = "let back = 90%\ncurrency gold\nasset sword\nasset stock max 40\n\
    account player: 1000000 gold + 40 stock\n\
    rate buy_at(n) for n in 1..40: floor(4000 / n) gold + stock -> sword when stock == n\n\
    rate sell_at(n) for n in 0..39:\n\
    \x20 sword -> floor(back * floor(4000 / (n + 1))) gold + stock when stock == n\n";

#[test]
fn a_sliding_price_is_audited_and_its_line_is_never_rewritten() {
    let desk = Desk::new();
    desk.write("slide.econ", SLIDING);
    assert_eq!(desk.run("audit slide.econ --reviewed").code, 0);
    let (code, report) = desk.json("audit slide.econ --set back=101%");
    assert_eq!((code, &report["verdict"]), (1, &"unbounded".into()));
    let ran = desk.run("audit slide.econ --set back=101% --write-mended out");
    assert!(report["mend"].is_null() && !desk.path("out").exists());
    assert!(ran.stdout.contains("slide.econ:7"), "{ran:?}");
    assert_eq!(desk.run("audit slide.econ --set bak=1").code, 2);
}

#[test]
fn a_review_holds_only_for_the_values_that_were_set() {
    let desk = Desk::new();
    desk.write("slide.econ", SLIDING);
    assert_eq!(desk.run("review slide.econ --set back=50%").code, 0);
    assert!(desk.read("slide.econ.review").contains("slide.econ --set back=50%"));
    assert_eq!(desk.run("audit slide.econ --set back=50%").code, 0);
    assert_eq!(desk.run("audit slide.econ").code, 3);
}

#[test]
fn a_mended_copy_takes_its_tables_along() {
    let desk = Desk::new();
    desk.write("game/data/costs.csv", "item,cost\negg,3\n");
    desk.write(
        "game/shop.econ",
        "table costs(item, cost) from \"data/costs.csv\"\ncurrency gold\nasset item for costs(item, _)\n\
         account player: 9 gold\nrate buy(item) for costs(item, cost): cost gold -> item\n\
         rate sell: egg -> 5 gold\n",
    );
    let line = "audit game/shop.econ --write-mended out --html a.html --sarif a.sarif";
    assert_eq!(desk.run(line).code, 1);
    assert!(desk.read("out/shop.econ").ends_with("rate sell: egg -> 3 gold\n"));
    assert!(
        desk.read("a.sarif").contains("game/shop.econ") && desk.read("a.html").contains("buy(egg)")
    );
    assert_eq!(desk.run("audit out/shop.econ --reviewed").code, 0);
}

#[test]
fn a_price_that_an_invariant_ties_to_another_is_not_changed_alone() {
    let desk = Desk::new();
    desk.write(
        "tied.econ",
        "currency gold\nasset debt\ninvariant books: gold - debt\nrate borrow: nothing -> 5 gold + 5 debt",
    );
    assert_eq!(desk.run("audit tied.econ --write-mended out").code, 1);
    assert!(!desk.path("out").exists());
}

#[test]
fn members_of_families_are_slots_however_they_are_spaced() {
    let desk = Desk::new();
    desk.write(
        "grid.econ",
        "asset at(x, 0.5) for x in 0..2\naccount player: at(0, 0.5)\naccount shop(1): at(2, 0.5)\n\
         rate step(x) for x in 0..1: at(x, 0.5) -> at(x + 1, 0.5)",
    );
    assert_eq!(desk.run("search grid.econ --depth 2 --min-gain 1 --target at(2,0.50)").code, 1);
    assert_eq!(desk.run("explore grid.econ --always at(2,0.5)+shop(1).at(2,0.5)<=2").code, 0);
    assert_eq!(desk.run("explore grid.econ --always at(2,0.5)==0").code, 1);
}

#[test]
fn a_mend_of_a_price_table_reaches_the_statement_that_reads_it_too() {
    let desk = Desk::new();
    desk.write("prices.csv", "item,buy,sell\napple,10,9\n");
    // The sale is always 2 below the selling price, so no change of the table ends the loop.
    desk.write(
        "rules/a.econ",
        "currency gold\naccount player: 99 gold\ntable t(item, sell) from \"../prices.csv\"\n\
         rate sale(item) for t(item, sell): (sell - 2) gold -> item\n",
    );
    let (code, report) = desk.json("audit rules/a.econ prices.csv --stock unlimited");
    assert_eq!(code, 1);
    assert_ne!(report["mend"]["proved"], true, "{report}");
}
