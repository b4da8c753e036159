//! The example that is read from a designer's workbook.

use multiagent_evidence::Document;
use multiagent_formats::{File, Loader, Options, read};

use super::{open_assumptions, opening, rate, table_times::times};

fn file(name: &str) -> std::io::Result<File> {
    let path = format!("{}/../../examples/willowmere/{name}", env!("CARGO_MANIFEST_DIR"));
    Ok(File { name: name.into(), bytes: std::fs::read(path)? })
}

fn willowmere(folder: &'static str) -> Document {
    let within = move |name: &str| file(&format!("{folder}{name}"));
    let files =
        ["willowmere.econ", "willowmere.xlsx", "multiagent.toml"].map(|it| within(it).unwrap());
    let options =
        Options { loader: Some(Loader::new(move |_, path| within(path))), ..Options::default() };
    read(&files, &options).unwrap_or_else(|error| panic!("{error}")).model.document().clone()
}

#[test]
fn thirty_lines_make_rules_of_every_sheet() {
    assert!(file("willowmere.econ").unwrap().text().unwrap().lines().count() <= 30);
    let model = willowmere("");
    assert_eq!(open_assumptions(&model), [""; 0]);
    let start = ["100 player.energy", "200 player.gold", "120 player.minutes", "12 player.plot"];
    assert_eq!(opening(&model), start);
    for (name, goods, minutes, days) in [
        ("feed_cow", "2 energy + 2 hay + 2 minutes -> 1 milk", 2, 0),
        ("make_wine", "5 grape + 3 minutes -> 1 wine keep 1 keg", 3, 0),
        ("grow(flax)", "2 energy + 1 flax_seed + 1 minutes + 1 plot -> 3 flax + 1 plot", 1, 3),
        ("gather(mine)", "6 energy + 3 minutes ->  keep 1 pickaxe", 3, 0),
        ("buy(stone, with haggler)", "5 gold -> 1 stone keep 1 haggler", 0, 0),
        ("sell(cake, with artisan)", "1 cake -> 165 gold keep 1 artisan", 0, 0),
        ("buy(artisan)", "3000 gold -> 1 artisan", 0, 0),
    ] {
        assert_eq!(rate(&model, name), goods);
        assert_eq!(times(&model, name), (minutes * 60_000, days * 86_400_000), "{name}");
    }
    assert_eq!(model.rates.iter().filter(|rate| rate.intended).count(), 7 + 3 + 6 + 1);
    let plain = ["buy(silk_crate, with haggler)", "sell(silk, with artisan)"];
    assert!(model.rates.iter().all(|rate| !plain.contains(&&*rate.name)));
}

#[test]
fn the_mended_and_the_patched_game_differ_only_in_prices() {
    let [first, mended, patched] = ["", "mended/", "patched/"].map(willowmere);
    let changed = |old: &Document, new: &Document| {
        let changed = new.rates.iter().filter(|rate| !old.rates.contains(rate));
        Vec::from_iter(changed.map(|rate| rate.name.clone()).filter(|it| !it.contains("with")))
    };
    assert_eq!(changed(&first, &mended), ["sell(cake)", "sell(glass)", "sell(silk)"]);
    assert_eq!(changed(&mended, &patched).len(), 12);
    for name in ["willowmere.econ", "crafted.csv", "multiagent.toml"] {
        for folder in ["mended", "patched"] {
            assert_eq!(file(&format!("{folder}/{name}")).unwrap().bytes, file(name).unwrap().bytes);
        }
    }
}
