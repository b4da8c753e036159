//! Every rate that takes or gives one item, and where it is written.

use std::collections::BTreeMap;

use multiagent_evidence::document::{self, Good, Part, Rate, Varying};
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
        let is_item = |asset: &str| items.contains(&asset);
        let counts = |asset: &str| is_item(asset) || sets.contains(&asset);
        let uses = built.model.document().rates.iter().enumerate().filter_map(|(at, rate)| {
            let gives = given(rate).any(is_item);
            // That the item is a member shows in the rates that take the set.
            let takes = !built.sets.rates.contains(&at) && taken(rate).any(counts);
            let keeps = rate.keep.iter().any(|good| counts(&good.asset));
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

/// The assets that a rate may give, or set to some amount.
pub(crate) fn given(rate: &Rate) -> impl Iterator<Item = &str> {
    let drawn = rate.outcomes.iter().map(|outcome| (&outcome.produce, &outcome.formulas));
    [(&rate.produce, &rate.formulas)].into_iter().chain(drawn).flat_map(|(goods, formulas)| {
        let varying = varying(formulas, is_given).map(|place| &*place.asset);
        goods.iter().map(|good| &*good.asset).chain(varying)
    })
}

/// Those that it takes.
pub(crate) fn taken(rate: &Rate) -> impl Iterator<Item = &str> {
    let varying = varying(&rate.formulas, is_taken).map(|place| &*place.asset);
    rate.consume.iter().map(|good| &*good.asset).chain(varying)
}

/// The slots of some kind of part that a formula gives the amount of.
fn varying(
    formulas: &[Varying],
    is_meant: fn(&Part) -> bool,
) -> impl Iterator<Item = &document::Place> {
    formulas.iter().filter(move |it| is_meant(&it.part)).filter_map(|it| it.part.place())
}

fn is_given(part: &Part) -> bool {
    matches!(part, Part::Produce(_) | Part::Set(_))
}

fn is_taken(part: &Part) -> bool {
    matches!(part, Part::Consume(_))
}

/// A rate in the words of a `.econ` file, with its draws abridged, and `some` for a formula.
pub(crate) fn exchange(built: &Built, rate: &Rate) -> String {
    let slot = |of: &Option<String>, asset: &String| {
        of.as_ref().map_or_else(|| asset.clone(), |of| format!("{of}.{asset}"))
    };
    let good = |Good { of, asset, amount }: &Good| {
        let declared = built.model.names().asset(asset).ok();
        let decimals = declared.map_or(0, |id| built.model.document().assets[id.index()].decimals);
        match &*format_amount(&amount.0.clone().into(), decimals) {
            "1" => slot(of, asset),
            amount => format!("{amount} {}", slot(of, asset)),
        }
    };
    let terms = |goods: &[Good], formulas: &[Varying], is_meant| -> Vec<_> {
        let some =
            varying(formulas, is_meant).map(|it| format!("some {}", slot(&it.of, &it.asset)));
        goods.iter().map(good).chain(some).collect()
    };
    let sum =
        |terms: Vec<String>| if terms.is_empty() { "nothing".into() } else { terms.join(" + ") };
    let draws = rate.outcomes.chunk_by(|one, next| one.draw == next.draw).map(|outcomes| {
        let shown = outcomes.iter().take(OUTCOMES).map(|it| {
            format!("{}: {}", it.weight.0, sum(terms(&it.produce, &it.formulas, is_given)))
        });
        let rest =
            (outcomes.len() > OUTCOMES).then(|| format!("{} more", outcomes.len() - OUTCOMES));
        format!("one of {{ {} }}", shown.chain(rest).collect::<Vec<_>>().join(", "))
    });
    let taken = sum(terms(&rate.consume, &rate.formulas, is_taken));
    let given =
        sum(terms(&rate.produce, &rate.formulas, is_given).into_iter().chain(draws).collect());
    let kept = terms(&rate.keep, &rate.formulas, |part| matches!(part, Part::Keep(_)));
    let kept = if kept.is_empty() { String::new() } else { format!(" keep {}", sum(kept)) };
    format!("{taken} -> {given}{kept}")
}

/// The outcomes of a draw that are spelt out. A loot table may have hundreds.
const OUTCOMES: usize = 8;
