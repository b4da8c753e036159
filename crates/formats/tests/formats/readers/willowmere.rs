//! The example that is read from a designer's workbook.

use multiagent_evidence::Document;
use multiagent_formats::{File, Loader, Options, read};

use super::{open_assumptions, opening, rate, table_times::times};

fn file(name: &str) -> std::io::Result<File> {
    let path = format!("{}/../../examples/willowmere/{name}", env!("CARGO_MANIFEST_DIR"));
    Ok(File { name: name.into(), bytes: std::fs::read(path)? })
}

fn willowmere(tables: &[&str]) -> Document {
    let names = ["willowmere.econ"].iter().chain(tables).chain(&["multiagent.toml"]);
    let files: Vec<_> = names.map(|name| file(name).unwrap()).collect();
    let options = Options { loader: Some(Loader::new(|_, path| file(path))), ..Options::default() };
    read(&files, &options).unwrap_or_else(|error| panic!("{error}")).model.document().clone()
}

#[test]
fn thirty_lines_make_rules_of_every_sheet() {
    assert!(file("willowmere.econ").unwrap().text().unwrap().lines().count() <= 30);
    let model = willowmere(&["willowmere.xlsx"]);
    assert_eq!(open_assumptions(&model), [""; 0]);
    let start = ["100 player.energy", "200 player.gold", "120 player.minutes", "12 player.plot"];
    assert_eq!(opening(&model), start);
    for (name, goods, minutes, days) in [
        ("feed_cow", "2 energy + 2 hay + 2 minutes -> 1 milk", 2, 0),
        ("make_wine", "5 grape + 3 minutes -> 1 wine keep 1 keg", 3, 0),
        ("grow(flax)", "2 energy + 1 flax_seed + 1 minutes + 1 plot -> 3 flax + 1 plot", 1, 3),
        ("gather(mine)", "6 energy + 3 minutes ->  keep 1 pickaxe", 3, 0),
        ("buy(stone, with haggler)", "5 gold -> 1 stone", 0, 0),
        ("sell(cake, with artisan)", "1 cake -> 165 gold", 0, 0),
    ] {
        assert_eq!(rate(&model, name), goods);
        assert_eq!(times(&model, name), (minutes * 60_000, days * 86_400_000), "{name}");
    }
    assert_eq!(model.rates.iter().filter(|rate| rate.intended).count(), 7 + 3 + 6 + 1);
    let plain = ["buy(silk_crate, with haggler)", "sell(silk, with artisan)"];
    assert!(model.rates.iter().all(|rate| !plain.contains(&&*rate.name)));
}

#[test]
fn the_mended_sheets_differ_from_the_workbook_in_three_prices() {
    let first = willowmere(&["willowmere.xlsx"]);
    let mended = willowmere(&["mended/prices.csv", "mended/recipes.csv"]);
    let changed = mended.rates.iter().filter(|rate| !first.rates.contains(rate));
    let plain: Vec<_> = changed.map(|rate| &*rate.name).filter(|it| !it.contains("with")).collect();
    assert_eq!(plain, ["sell(cake)", "sell(glass)", "sell(silk)"]);
}
