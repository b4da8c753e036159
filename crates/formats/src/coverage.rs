//! How much of the files reached the model.

use std::collections::BTreeMap;

use multiagent_evidence::document::Rate;
use multiagent_model::{Draft, Place, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// How much of the files reached the model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// What only a game's own files have.
    #[serde(flatten)]
    pub game: Option<GameCoverage>,
    /// The items that are bought or sold.
    pub priced_items: usize,
    /// Those of them that a recipe makes or uses.
    pub priced_in_recipes: usize,
    /// What each reader took, in the order of their names.
    pub read: Vec<Share>,
    /// The files that were read, and in which no rate is written.
    pub idle: Vec<String>,
    /// What lies in the folders, and was not read.
    pub unread: Vec<Unread>,
    /// The project file, if there is one.
    pub project: Option<String>,
    /// What was read and matched no rule, the most frequent reason first.
    pub skipped: Vec<Skipped>,
}

/// How much of a game's files reached the model. A price is a key of `worth.yml`, or an entry of a
/// shop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct GameCoverage {
    /// The prices that are traded.
    pub prices: usize,
    /// Those that matched an item of another file.
    pub matched: usize,
    /// Those that the player can buy at.
    pub buyable: usize,
    /// The further prices that the files switch off.
    pub disabled: usize,
    /// The recipes.
    pub recipes: usize,
    /// What did not match, as aliases name it, in order.
    pub unmatched: Vec<String>,
}

/// The files of one reader, and what came of them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Share {
    /// The reader's name.
    pub reader: String,
    /// The files, in order.
    pub files: Vec<String>,
    /// Every rate that is written in them.
    pub rates: usize,
    /// The entries of shops. To buy and to sell an item there is one.
    pub prices: usize,
    /// The rates that are no trade, and no member of a set.
    pub recipes: usize,
}

/// A file that is not read, or a folder in which none is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unread {
    /// As reports cite it. That of a folder ends in `/`.
    pub path: String,
    /// The reason.
    pub why: String,
    /// If it could hide a loop, its name in the assumption `unread`: its path within its folder.
    pub doubt: Option<String>,
}

/// The things that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// The reason.
    pub why: String,
    /// How many they are.
    pub count: usize,
    /// Each of them, in the order of the files.
    pub places: Vec<Omission>,
}

/// One thing that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Omission {
    /// What its file calls it.
    pub name: String,
    /// The file, if that is known.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<usize>,
}

/// What readers note on their way, and a model does not show.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) game: Option<GameCoverage>,
    pub(crate) unread: Vec<Unread>,
    pub(crate) project: Option<String>,
    /// By the position of the file.
    readers: BTreeMap<usize, String>,
    skipped: BTreeMap<String, Vec<(Option<Span>, String)>>,
}

impl Tally {
    /// Notes who reads the file at a position of the sources. The first to say so counts.
    pub(crate) fn read(&mut self, file: usize, reader: &str) {
        self.readers.entry(file).or_insert_with(|| reader.to_owned());
    }

    /// Notes something that matched no rule.
    pub(crate) fn skip(&mut self, why: &str, name: &str, span: impl Into<Option<Span>>) {
        self.skipped.entry(why.to_owned()).or_default().push((span.into(), name.to_owned()));
    }

    /// The coverage of a draft that has all its rates.
    pub(crate) fn finish(self, draft: &Draft) -> Coverage {
        let (read, idle) = self.shares(draft);
        let rates = &draft.document.rates;
        let priced: FxHashSet<_> = rates.iter().filter_map(traded).collect();
        let crafted = if priced.is_empty() { FxHashSet::default() } else { in_recipes(draft) };
        let skipped = self.skipped.into_iter().map(|it| Skipped::new(it, draft.sources()));
        let mut skipped: Vec<_> = skipped.collect();
        skipped.sort_by_key(|it| std::cmp::Reverse(it.count));
        Coverage {
            game: self.game,
            priced_items: priced.len(),
            priced_in_recipes: priced.intersection(&crafted).count(),
            read,
            idle,
            unread: self.unread,
            project: self.project,
            skipped,
        }
    }

    /// What each reader took, and the files that gave no rate.
    fn shares(&self, draft: &Draft) -> (Vec<Share>, Vec<String>) {
        let (sources, rates) = (draft.sources(), &draft.document.rates);
        let mut files: BTreeMap<_, _> =
            self.readers.keys().map(|&file| (file, Share::default())).collect();
        let modified: FxHashSet<_> = draft.modified.iter().map(|it| it.rate).collect();
        for (at, rate) in rates.iter().enumerate() {
            let Some(span) = draft.declared(Place::Rate(at)) else { continue };
            let file = sources.sheet(span.file()).map_or(span.file(), |(workbook, _)| workbook);
            let Some(share) = files.get_mut(&file) else { continue };
            let follows_its_twin = at > 0
                && rates[at - 1].args == rate.args
                && rates[at - 1].name.starts_with("buy(")
                && rate.name.starts_with("sell(");
            share.rates += 1;
            match traded(rate) {
                _ if draft.sets.rates.contains(&at) || modified.contains(&at) => {}
                Some(_) => share.prices += usize::from(!follows_its_twin),
                None => share.recipes += 1,
            }
        }
        let (mut shares, mut idle) = (BTreeMap::<_, Share>::new(), Vec::new());
        for (file, of_file) in files {
            let (reader, name) = (&self.readers[&file], sources.name(file));
            let share = shares.entry(reader).or_default();
            share.reader.clone_from(reader);
            share.files.push(name.to_owned());
            share.rates += of_file.rates;
            share.prices += of_file.prices;
            share.recipes += of_file.recipes;
            idle.extend((of_file.rates == 0).then(|| name.to_owned()));
        }
        (shares.into_values().collect(), idle)
    }
}

impl Skipped {
    fn new((why, mut things): (String, Vec<(Option<Span>, String)>), sources: &Sources) -> Self {
        things.sort();
        let omission = |(span, name): (Option<Span>, String)| {
            let (file, line) =
                span.map(|it| sources.locate(it)).map(|it| (it.file, it.line)).unzip();
            Omission { name, file, line }
        };
        Self { why, count: things.len(), places: things.into_iter().map(omission).collect() }
    }
}

/// The item that a rate buys or sells.
fn traded(rate: &Rate) -> Option<&str> {
    let is_trade = rate.name.starts_with("buy(") || rate.name.starts_with("sell(");
    let item = rate.args.0.iter().find(|(key, _)| key == "item").filter(|_| is_trade)?;
    Some(&item.1)
}

/// What recipes make or use, with the members of each set that they take.
fn in_recipes(draft: &Draft) -> FxHashSet<&str> {
    let (mut found, mut members) = (FxHashSet::default(), FxHashMap::<_, Vec<_>>::default());
    for (at, rate) in draft.document.rates.iter().enumerate() {
        if draft.sets.rates.contains(&at) {
            members.entry(&*rate.produce[0].asset).or_default().push(rate);
        } else if traded(rate).is_none() {
            found.extend(assets(rate));
        }
    }
    let mut open: Vec<_> = members.keys().copied().filter(|set| found.contains(set)).collect();
    while let Some(set) = open.pop() {
        let inside = members.remove(set).into_iter().flatten().flat_map(assets);
        open.extend(inside.filter(|asset| found.insert(asset)));
    }
    found
}

/// Whatever a rate takes, needs or may give.
fn assets(rate: &Rate) -> impl Iterator<Item = &str> {
    let drawn = rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
    rate.consume.iter().chain(&rate.produce).chain(&rate.keep).chain(drawn).map(|it| &*it.asset)
}
