//! Inputs to start from: the examples, the samples of the tests, and the models in the manual.

use std::{
    fs,
    io::{Cursor, Read},
    path::Path,
};

use multiagent::{AuditOptions, File, Format, Model, ReadOptions, audit, convert};
use serde_json::Value;
use zip::ZipArchive;

use crate::{
    bundle::join,
    ledger::{BOOKS, EXPORTS},
    limits,
    models::walk,
    stored::TIMED,
};

const FORMATS: &str = "crates/formats/tests/samples";
const VARYING: &str = "fuzz/models";
const LIBRARY: &str = "crates/multiagent/tests/samples";

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("it is in the repository")
}

pub(crate) fn file(path: &str) -> File {
    let bytes = fs::read(root().join(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"));
    File::new(path.rsplit('/').next().unwrap_or(path), bytes)
}

fn all(folders: &[&str], extension: &str) -> Vec<File> {
    let mut paths = Vec::new();
    for folder in folders {
        let names = fs::read_dir(root().join(folder)).unwrap().flatten().map(|it| it.file_name());
        paths.extend(names.map(|name| format!("{folder}/{}", name.to_string_lossy())));
    }
    paths.sort();
    paths.iter().filter(|path| path.ends_with(extension)).map(|path| file(path)).collect()
}

fn named(name: &str, file: &File) -> File {
    File::new(name, file.bytes())
}

fn each(files: impl IntoIterator<Item = File>) -> Vec<Vec<u8>> {
    files.into_iter().map(|file| join(&[file])).collect()
}

/// The blocks of one language in some pages.
fn blocks(pages: &[File], language: &str) -> Vec<File> {
    let of = |page: &File| -> Vec<_> {
        let (text, name) = (page.text().unwrap(), format!("manual.{language}"));
        let blocks =
            text.split("```").filter_map(|it| it.strip_prefix(language)?.strip_prefix('\n'));
        blocks.map(|block| File::new(&name, block)).collect()
    };
    pages.iter().flat_map(of).collect()
}

pub(crate) fn econ() -> Vec<Vec<u8>> {
    let mut models =
        all(&["examples", "examples/games", "crates/cli/tests/cases", VARYING], ".econ");
    models.extend(blocks(&all(&["docs"], ".md"), "econ"));
    models.extend(["maze", "workshop"].map(|it| file(&format!("examples/planning/{it}.econ"))));
    let mut seeds = each(models.into_iter().filter(|it| it.bytes().len() < 3_000));
    let table = named("@roads.csv", &file("examples/planning/roads.csv"));
    seeds.push(join(&[file("examples/planning/roads.econ"), table]));
    let model = "let cut = 10%\ncurrency gold\nrate dig: nothing -> floor(30 * cut) gold";
    seeds.push(join(&[File::new("a.econ", model), File::new("--cut", "1/3")]));
    seeds
}

pub(crate) fn rulebook() -> Vec<Vec<u8>> {
    each(all(&["examples", FORMATS], ".json"))
}

pub(crate) fn tables() -> Vec<Vec<u8>> {
    let flags = [File::new("--start", "100"), File::new("--stock", "")];
    let mut seeds = each(blocks(&[file("docs/tables.md")], "csv"));
    for folder in ["examples/smithy", FORMATS, &format!("{FORMATS}/libreoffice")] {
        let tables = all(&[folder], ".csv");
        seeds.extend([join(&tables), join(&[&tables[..], &flags].concat()), join(&tables[1..])]);
    }
    let shops = "Shop;item;buy;sell;stock;currency;restocks;notes\ninn;\"a \"\"b\"\"\";2;3;4;eur;;x\n\
                 inn;wheat;1,5;;unlimited;gem;no\nshop;oven;9;1;0;eur;yes";
    seeds.push(join(&[File::new("shops.csv", shops), File::new("--comma", "")]));
    seeds
}

pub(crate) fn workbook() -> Vec<Vec<u8>> {
    let book = file(&format!("{FORMATS}/libreoffice/bakery.xlsx"));
    let (mut archive, mut parts) =
        (ZipArchive::new(Cursor::new(book.bytes())).unwrap(), Vec::new());
    for at in 0..archive.len() {
        let (mut part, mut bytes) = (archive.by_index(at).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        parts.push(File::new(String::from_utf8_lossy(part.name_raw()), bytes));
    }
    parts.retain(|part| !part.name().contains("theme") && !part.name().contains("docProps"));
    vec![join(&parts)]
}

pub(crate) fn games() -> Vec<Vec<u8>> {
    let game = all(&[&format!("{FORMATS}/game")], "");
    let lists = [
        ("--markup", "1.5"),
        ("aliases.csv", "alias,item\nlog,oak_log"),
        ("accepted.csv", "assumption,name,why\nsmelting,,none\nunmatched,*,"),
        ("legacy.json", r#"{"blocks": {}, "items": {"269:0": "minecraft:wooden_shovel"}}"#),
        ("numbers.csv", "WOOD_SPADE,269\nSTONE,1"),
    ];
    let lists = lists.map(|(name, text)| File::new(name, text));
    let factorio = r#"{"items": [{"key": "ore"}], "recipes": [{"key": "sort",
        "ingredients": [{"name": "ore", "amount": 1}],
        "results": [{"name": "a", "amount": 1.25}, {"name": "ore", "amount": 2, "probability": 0.25}]}]}"#;
    let mut seeds = each(game.iter().filter(|it| it.name().ends_with(".yml")).cloned());
    seeds.extend([0, 1, 2, 3, 5].map(|count| join(&[&game[..], &lists[..count]].concat())));
    seeds.push(join(&[File::new("data.json", factorio), File::new("--start", "10")]));
    seeds
}

pub(crate) fn readers() -> Vec<Vec<u8>> {
    let npc = named("npcs/mira.lua", &file("examples/lua-shops/npcs/mira.lua"));
    let mut seeds = vec![join(&[file("examples/lua-shops/shops.jq"), npc])];
    let entries = "to_entries[] | {item: .key, buy: .value, quantity: 2}";
    let rows = r#"[{"item": "ore", "buy": 2}, {"item": "gem", "sell": 9.5, "shop": "inn"},
        {"recipe": "cut", "inputs": [{"any": ["ore", "rock"], "count": 2}], "chance": 0.5,
         "outputs": [{"item": "gem", "min": 1, "max": 2}, {"loot": "dust"}]},
        {"loot": "dust", "weight": 3, "item": "ore"}, {"set": "rock", "item": "gem", "gives": 2},
        {"modifier": "king", "buy": 0.76, "round": "down"}]"#;
    for (name, text, body) in [
        ("a.json", rows, ".[]"),
        ("a.yml", "egg: &price 2.50\nham: *price", entries),
        ("a.toml", "egg = 2.50\nham = 1_000", entries),
        ("a.xml", "<a><egg>2</egg></a>", ".children[] | {item: .tag, sell: (.text | tonumber)}"),
    ] {
        let reader = format!("module {{files: {{all: \"{name}\"}}}}; $all[].data | {body}");
        seeds.push(join(&[File::new("a.jq", reader), File::new(name, text)]));
    }
    seeds
}

pub(crate) fn pnml() -> Vec<Vec<u8>> {
    let written = all(&["examples"], ".econ").into_iter().filter_map(|file| {
        let model = Model::read([file], &ReadOptions::new()).ok()?;
        Some(File::new("net.pnml", convert(&model, Format::Pnml).ok()?.text()))
    });
    each(all(&[FORMATS], ".pnml").into_iter().chain(written))
}

pub(crate) fn evidence() -> Vec<Vec<u8>> {
    let files = all(&["crates/audit/tests/samples", LIBRARY], ".json");
    let files = files.iter().map(|it| serde_json::from_slice::<Value>(it.bytes()).unwrap());
    let stored = files.filter(|it| it.get("claim").is_some()).map(|it| it.to_string());
    let fresh = all(&[VARYING], ".econ").into_iter().map(|file| {
        let model = Model::read([file], &ReadOptions::new()).unwrap().reviewed();
        audit(&model, &AuditOptions::new().limits(limits())).unwrap().evidence()
    });
    stored.chain(fresh).map(String::into_bytes).collect()
}

pub(crate) fn stored() -> Vec<Vec<u8>> {
    let samples = [
        ("baseline", "shop-baseline.json"),
        ("review", "stall.econ.review"),
        ("totals", "stall-totals.json"),
        ("search.econ", "stall-search.econ"),
        ("snapshot", "stall-snapshot.json"),
        ("receipts", "stall-receipts.json"),
    ];
    let samples = samples.map(|(name, path)| named(name, &file(&format!("{LIBRARY}/{path}"))));
    let solutions = all(&["crates/cli/tests/cli/outside"], ".sol");
    let typed = [
        (
            "steps",
            r#"[{"repeat": "5", "steps": [{"rate": "buy", "units": "1"}, {"rate": "sell", "units": "1"}]}, {"rate": "redeem", "units": "1"}]"#,
        ),
        ("always", "2 * flour + baker.loaf <= 90 and not (flour == 3 or \"loaf\" > 1)"),
        ("until", "eur >= 1.50 or egg < 1"),
        ("slot", "player.gold"),
        ("slot", "at(3, \"x\", 1/2)"),
        ("amount", "12.50"),
    ];
    let mut typed = typed.map(|(name, text)| File::new(name, text)).to_vec();
    for steps in [2, 5, 8] {
        let (economy, receipts) = walk(&TIMED, steps);
        typed.push(File::new("timed snapshot", serde_json::to_vec(&economy.snapshot()).unwrap()));
        typed.push(File::new("timed receipts", serde_json::to_vec(&receipts).unwrap()));
    }
    each(samples.into_iter().chain(solutions.iter().map(|it| named("solution", it))).chain(typed))
}

pub(crate) fn ledger() -> Vec<Vec<u8>> {
    let mut files = vec![File::new("state", BOOKS.state.to_bytes())];
    files.push(file("crates/cli/tests/samples/ledger-1/ann.key"));
    for export in EXPORTS.map(file) {
        files.push(named("export", &export));
        for line in export.text().unwrap().lines() {
            let line: Value = serde_json::from_str(line).unwrap();
            let key = line["charter"]["owners"]["ann"].as_str();
            files.extend(line.get("order").map(|order| File::new("order", order.to_string())));
            files.extend(key.map(|key| File::new("public", key)));
        }
        let record = |entry: &multiagent_ledger::Entry| {
            files.push(File::new("record", entry.record.to_bytes()));
            Ok(())
        };
        multiagent_ledger::read_export(export.bytes(), record).unwrap();
    }
    each(files)
}
