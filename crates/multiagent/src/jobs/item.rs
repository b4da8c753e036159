//! Every rate that takes or gives one item, and where it is written.

use std::collections::BTreeMap;

use multiagent_evidence::document::{Good, Rate};
use multiagent_model::{Built, Place, Problem, Snippet, format_amount, nearest};
use serde::Serialize;

use crate::{Error, Location, Model};

/// What a model does with the assets that a name stands for.
#[derive(Serialize)]
pub(crate) struct ItemReport {
    /// Their ids. A label may be that of several.
    pub(crate) items: Vec<String>,
    pub(crate) rates: Vec<Use>,
}

/// A rate that has to do with the item.
#[derive(Serialize)]
pub(crate) struct Use {
    pub(crate) rate: String,
    pub(crate) gives: bool,
    pub(crate) takes: bool,
    /// Whether it must be held, and is not used up.
    pub(crate) keeps: bool,
    /// The sets that the item stands in for here.
    pub(crate) through: Vec<String>,
    /// What one firing does, as in `3 wheat -> bread`.
    pub(crate) exchange: String,
    pub(crate) location: Option<Location>,
    /// The text of that line.
    pub(crate) source: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the model has no item `{name}`")]
struct NoItem {
    name: String,
    near: Option<String>,
}

impl Problem for NoItem {
    fn code(&self) -> &'static str {
        "unknown-name"
    }

    fn help(&self) -> Option<String> {
        self.near.as_ref().map(|near| format!("did you mean `{near}`?"))
    }
}

impl ItemReport {
    pub(crate) fn new(model: &Model, name: &str) -> Result<Self, Error> {
        let built = model.built();
        let items = named(built, name)?;
        let sets = sets_of(built, &items);
        let is_item = |good: &Good| items.contains(&&*good.asset);
        let counts = |good: &Good| is_item(good) || sets.contains(&&*good.asset);
        let uses = built.model.document().rates.iter().enumerate().filter_map(|(at, rate)| {
            let drawn = rate.outcomes.iter().flat_map(|outcome| &outcome.produce);
            let gives = rate.produce.iter().chain(drawn).any(is_item);
            // That the item is a member shows in the rates that take the set.
            let takes = !built.sets.rates.contains(&at) && rate.consume.iter().any(counts);
            let keeps = rate.keep.iter().any(counts);
            (gives || takes || keeps).then(|| {
                let through = rate.consume.iter().chain(&rate.keep).map(|good| &good.asset);
                let through = through.filter(|asset| sets.contains(&asset.as_str()));
                let (sources, span) =
                    (built.origins.sources(), built.origins.declaration(Place::Rate(at)));
                Use {
                    rate: rate.name.clone(),
                    gives,
                    takes,
                    keeps,
                    through: through.cloned().collect(),
                    exchange: exchange(built, rate),
                    location: span.map(|span| Location::of(sources.locate(span))),
                    source: span.map(|span| Snippet::new(sources, span).text.trim().to_owned()),
                }
            })
        });
        let rates = uses.collect();
        Ok(Self { items: items.into_iter().map(str::to_owned).collect(), rates })
    }
}

/// The asset with this id, or else those whose id or label reads the same aloud.
fn named<'a>(built: &'a Built, name: &str) -> Result<Vec<&'a str>, Error> {
    let ids = || built.model.document().assets.iter().map(|asset| asset.name.as_str());
    if let Some(id) = ids().find(|id| *id == name) {
        return Ok(vec![id]);
    }
    let wanted = spoken(name);
    let is_meant = |id: &&str| {
        spoken(id) == wanted || built.labels.get(*id).is_some_and(|label| spoken(label) == wanted)
    };
    let found: Vec<_> = ids().filter(is_meant).collect();
    if found.is_empty() {
        let names = || ids().chain(built.labels.values().map(String::as_str));
        let longer = || names().filter(|it| spoken(it).contains(&wanted)).min_by_key(|it| it.len());
        let near = nearest(name, names()).or_else(longer).map(str::to_owned);
        return Err(Error::of(NoItem { name: name.to_owned(), near }).within("--show"));
    }
    Ok(found)
}

/// A name without its letter case, spaces and joints, and without Minecraft's own namespace.
fn spoken(name: &str) -> String {
    name.to_lowercase().replace("minecraft:", "").replace([' ', '_', '-', '#'], "")
}

/// The sets that have one of some items among their members, at any depth.
fn sets_of<'a>(built: &'a Built, items: &[&'a str]) -> Vec<&'a str> {
    let mut above = BTreeMap::<_, Vec<_>>::new();
    for rate in built.sets.rates.iter().map(|&at| &built.model.document().rates[at]) {
        let sets = rate.produce.iter().map(|it| &*it.asset);
        let sets = sets.filter(|asset| built.sets.assets.contains(*asset));
        for member in &rate.consume {
            above.entry(&*member.asset).or_default().extend(sets.clone());
        }
    }
    let (mut open, mut sets) = (items.to_vec(), Vec::new());
    while let Some(member) = open.pop() {
        let next = above.remove(member).unwrap_or_default();
        sets.extend(&next);
        open.extend(next);
    }
    sets
}

/// A rate in the words of a `.econ` file, with its draws abridged.
fn exchange(built: &Built, rate: &Rate) -> String {
    let good = |Good { of, asset, amount }: &Good| {
        let declared = built.model.names().asset(asset).ok();
        let decimals = declared.map_or(0, |id| built.model.document().assets[id.index()].decimals);
        let name = of.as_ref().map_or_else(|| asset.clone(), |of| format!("{of}.{asset}"));
        match &*format_amount(&amount.0.clone().into(), decimals) {
            "1" => name,
            amount => format!("{amount} {name}"),
        }
    };
    let sum = |goods: &[Good]| match goods {
        [] => "nothing".to_owned(),
        _ => goods.iter().map(good).collect::<Vec<_>>().join(" + "),
    };
    let draws = rate.outcomes.chunk_by(|one, next| one.draw == next.draw).map(|outcomes| {
        let shown = outcomes.iter().take(OUTCOMES);
        let shown = shown.map(|it| format!("{}: {}", it.weight.0, sum(&it.produce)));
        let rest =
            (outcomes.len() > OUTCOMES).then(|| format!("{} more", outcomes.len() - OUTCOMES));
        format!("one of {{ {} }}", shown.chain(rest).collect::<Vec<_>>().join(", "))
    });
    let certain =
        (!rate.produce.is_empty() || rate.outcomes.is_empty()).then(|| sum(&rate.produce));
    let given = certain.into_iter().chain(draws).collect::<Vec<_>>().join(" + ");
    let kept =
        if rate.keep.is_empty() { String::new() } else { format!(" keep {}", sum(&rate.keep)) };
    format!("{} -> {given}{kept}", sum(&rate.consume))
}

/// The outcomes of a draw that are spelt out. A loot table may have hundreds.
const OUTCOMES: usize = 8;
