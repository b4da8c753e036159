//! Game files, from bytes to a model or an error. The samples are made up.

mod bad_input;
mod factorio;
mod matching;
mod prices;
mod sales;
mod together;
mod versions;

use multiagent_evidence::{Document, document::Good};
use multiagent_formats::{File, Options, coverage::GameCoverage, read_covered};
use multiagent_model::{Built, Error};

type Text<'a> = (&'a str, &'a str);

const WORTH: Text = ("worth.yml", include_str!("../../samples/game/worth.yml"));
const SHOPS: Text = ("shops.yml", include_str!("../../samples/game/shops.yml"));
const ITEMS: Text = ("items.json", include_str!("../../samples/game/items.json"));
const RECIPES: Text = ("recipes.json", include_str!("../../samples/game/recipes.json"));

/// `--start 100 --stock unlimited`, and this markup.
fn options(markup: Option<&str>) -> Options {
    let (start, markup) = (Some("100".to_owned()), markup.map(str::to_owned));
    Options { start, unlimited_stock: true, markup, ..Options::default() }
}

fn attempt(files: &[Text], options: &Options) -> Result<Read, Error> {
    let file = |&(name, text): &Text| File { name: name.into(), bytes: text.into() };
    let (built, coverage) = read_covered(&files.iter().map(file).collect::<Vec<_>>(), options)?;
    Ok(Read { built, coverage: coverage.and_then(|it| it.game).expect("a game file") })
}

/// These files with the sample items and recipes.
fn read(files: &[Text], markup: Option<&str>) -> Read {
    let files = [files, &[ITEMS, RECIPES]].concat();
    attempt(&files, &options(markup)).unwrap_or_else(|error| panic!("{error}"))
}

/// The file of one shop, with these entries from slot 0.
fn shop(entries: &[&str]) -> String {
    let slots = entries.iter().enumerate().map(|(at, it)| format!("      '{at}': {{ {it} }}\n"));
    format!("pages:\n  P:\n    items:\n{}", slots.collect::<String>())
}

#[derive(Debug)]
struct Read {
    built: Built,
    coverage: GameCoverage,
}

impl Read {
    fn document(&self) -> &Document {
        self.built.model.document()
    }

    /// The rates whose names start so, in order and in minor units: `sell(egg): 1 egg -> 5 money`.
    fn rates(&self, start: &str) -> Vec<String> {
        let good = |good: &Good| format!("{} {}", good.amount.0, good.asset);
        let sum = |goods: &[Good]| {
            let mut terms: Vec<_> = goods.iter().map(good).collect();
            terms.sort();
            terms.join(" + ")
        };
        let rates = self.document().rates.iter().filter(|rate| rate.name.starts_with(start));
        let mut rates: Vec<_> = rates
            .map(|it| format!("{}: {} -> {}", it.name, sum(&it.consume), sum(&it.produce)))
            .collect();
        rates.sort();
        rates
    }

    fn open(&self) -> Vec<&str> {
        self.built.model.open_assumptions().map(|it| it.id.as_str()).collect()
    }

    fn assumed(&self, id: &str) -> &str {
        &self.document().assumptions.iter().find(|it| it.id == id).expect(id).text
    }

    /// The names that an assumption is about.
    fn named(&self, id: &str) -> Vec<&str> {
        let names = self.assumed(id).split('`').skip(1).step_by(2);
        names.filter(|name| !["alias,item", "assumption,name"].contains(name)).collect()
    }
}
