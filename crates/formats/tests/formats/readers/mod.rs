//! The readers, from bytes to a model or an error.

mod dials;
mod doubts;
mod econ;
mod encodings;
mod files;
mod formula_prices;
mod mutation;
mod old_workbooks;
mod perks;
mod pnml;
mod recovery;
mod rewrite;
mod rulebook;
mod saved;
mod table_errors;
mod table_kinds;
mod table_misreadings;
mod table_times;
mod tables;
mod typed;
mod willowmere;
mod workbooks;
mod writers;
mod xlsx;

use std::fmt::Write;

use multiagent_evidence::{Document, document::Good};
use multiagent_formats::{File, Options, read};
use multiagent_model::{Built, Error};

const SHOP: &str = include_str!("../../samples/shop.econ");
const POTION_SHOP: &str = include_str!("../../samples/potion-shop.json");
const PRICES: &str = include_str!("../../samples/prices.csv");
const RECIPES: &str = include_str!("../../samples/recipes.csv");

fn read_texts(files: &[(&str, &str)], options: &Options) -> Result<Built, Error> {
    let file = |&(name, text): &(&str, &str)| File { name: name.into(), bytes: text.into() };
    read(&files.iter().map(file).collect::<Vec<_>>(), options)
}

fn document(files: &[(&str, &str)], options: &Options) -> Document {
    read_texts(files, options).unwrap_or_else(|error| panic!("{error}")).model.document().clone()
}

fn version(files: &[(&str, &str)], options: &Options) -> String {
    read_texts(files, options).unwrap_or_else(|error| panic!("{error}")).model.version().into()
}

fn start(amount: &str) -> Options {
    Options { start: Some(amount.into()), ..Options::default() }
}

/// A rate in minor units, as `1 potion -> 800 eur keep 1 bag`.
fn rate(document: &Document, name: &str) -> String {
    let rate = document.rates.iter().find(|rate| rate.name == name).expect(name);
    let good = |good: &Good| {
        let of = good.of.as_ref().map(|of| format!("{of}.")).unwrap_or_default();
        format!("{} {of}{}", good.amount.0, good.asset)
    };
    let sum = |goods: &[Good]| goods.iter().map(good).collect::<Vec<_>>().join(" + ");
    let keep =
        if rate.keep.is_empty() { String::new() } else { format!(" keep {}", sum(&rate.keep)) };
    format!("{} -> {}{keep}", sum(&rate.consume), sum(&rate.produce))
}

/// Every opening balance in minor units, as `100 player.gold`.
fn opening(document: &Document) -> Vec<String> {
    let holdings = document.accounts.iter().flat_map(|of| of.holds.iter().map(move |it| (of, it)));
    holdings.map(|(of, it)| format!("{} {}.{}", it.amount.0, of.name, it.asset)).collect()
}

fn open_assumptions(document: &Document) -> Vec<&str> {
    document.assumptions.iter().filter(|it| !it.resolved).map(|it| it.id.as_str()).collect()
}

/// Reads each bad text as `name`, after the other files. Its error must have the given code, and
/// point at what stands between `«` and `»`. Returns all their texts, for a snapshot.
fn refusals(others: &[(&str, &str)], name: &str, cases: &[(&str, impl AsRef<str>)]) -> String {
    let mut texts = String::new();
    for (code, marked) in cases {
        let marked = marked.as_ref();
        let text = marked.replace(['«', '»'], "");
        let files = [others, &[(name, &text)]].concat();
        let Err(error) = read_texts(&files, &Options::default()) else { panic!("read: {marked}") };
        let (before, rest) = marked.split_once('«').expect("a mark");
        let lines: Vec<_> = before.split('\n').collect();
        let place = (Some(lines.len()), Some(lines[lines.len() - 1].chars().count() + 1));
        assert_eq!((error.code(), error.file()), (*code, Some(name)), "{error}\n{marked}");
        assert_eq!((error.line(), error.column()), place, "{error}\n{marked}");
        let snippet = error.snippet().unwrap();
        assert_eq!(
            Some(&snippet.text[snippet.underline.clone()]),
            rest.split(['»', '\n']).next(),
            "{error}"
        );
        writeln!(texts, "{}\n  {error}\n", snippet.text.trim()).unwrap();
    }
    texts
}
