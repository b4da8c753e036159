//! Models with schemas, `let`s and tables in files.

use crate::Desk;

/// Selling back one sword pays `back` of what it cost.
const SLIDING: &str = "let back = 90%\ncurrency gold\nasset sword\nasset stock max 40\n\
    account player: 1000000 gold + 40 stock\n\
    rate buy_at(n) for n in 1..40: floor(4000 / n) gold + stock -> sword when stock == n\n\
    rate sell_at(n) for n in 0..39:\n\
    \x20 sword -> floor(back * floor(4000 / (n + 1))) gold + stock when stock == n\n";

#[test]
fn a_sliding_price_is_mended_where_it_is_written() {
    let desk = Desk::new();
    desk.write("slide.econ", SLIDING);
    assert_eq!(desk.run("audit slide.econ --reviewed").code, 0);
    let (code, report) = desk.json("audit slide.econ --set back=101%");
    assert_eq!((code, &report["verdict"]), (1, &"unbounded".into()));
    // A value that is set from outside is in no file, so the formula changes instead.
    assert_eq!(report["mend"]["changes"][0]["number"]["kind"], "literal");
    desk.run("audit slide.econ --set back=101% --write-mended out");
    assert_eq!(desk.run("audit out/slide.econ --set back=101% --reviewed").code, 0);

    desk.write("slide.econ", SLIDING.replace("90%", "120%"));
    let ran = desk.run("audit slide.econ --write-mended even");
    assert!(ran.stdout.contains("Fix      set back to 100%, not 120% (slide.econ:1)"), "{ran:?}");
    assert_eq!(desk.read("even/slide.econ"), SLIDING.replace("90%", "100%"));
    desk.run("audit slide.econ --margin 10% --write-mended safe");
    assert_eq!(desk.read("safe/slide.econ"), SLIDING);
    assert_eq!(desk.run("audit slide.econ --margin 10").code, 2);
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
    // The sale is always 2 below the selling price, so that 2 must change and not the table.
    desk.write(
        "rules/a.econ",
        "currency gold\naccount player: 99 gold\ntable t(item, sell) from \"../prices.csv\"\n\
         rate sale(item) for t(item, sell): (sell - 2) gold -> item\n",
    );
    let (code, report) = desk.json("audit rules/a.econ prices.csv --stock unlimited");
    let (changes, is_proved) = (&report["mend"]["changes"], &report["mend"]["proved"]);
    assert_eq!((code, is_proved, &changes[1]), (1, &true.into(), &().into()), "{report}");
    assert_eq!((&changes[0]["number"]["from"], &changes[0]["line"]), (&"2".into(), &4.into()));
}

#[test]
fn a_mended_copy_has_the_changed_cell_of_a_table_that_it_names() {
    let desk = Desk::new();
    let goods = "item;cost;pay\r\negg;3,50;3,25\r\nham;8;9,75\r\n";
    let rules = "table goods(item, cost, pay) from \"data/goods.csv\"\ncurrency gold decimals 2\n\
        asset item for goods(item, _, _)\naccount player: 9 gold\n\
        rate buy(item) for goods(item, cost, _): cost gold -> item\n\
        rate sell(item) for goods(item, _, pay): item -> pay gold\n";
    desk.write("game/data/goods.csv", goods);
    desk.write("game/shop.econ", rules);
    let ran = desk.run("audit game/shop.econ --write-mended out");
    assert!(ran.stdout.contains("set the pay of ham to 8.00, not 9.75"), "{ran:?}");
    assert_eq!(desk.read("out/data/goods.csv"), goods.replace("9,75", "8,00"));
    assert_eq!([desk.read("out/shop.econ"), desk.read("game/data/goods.csv")], [rules, goods]);
    assert_eq!(desk.run("audit out/shop.econ --reviewed").code, 0);

    // A copy would still read the original.
    let absolute = desk.path("game/data/goods.csv").display().to_string().replace('\\', "/");
    desk.write("far.econ", rules.replace("data/goods.csv", &absolute));
    assert_eq!(desk.run("audit far.econ --write-mended far").code, 2);
}
