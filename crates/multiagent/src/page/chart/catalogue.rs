//! Where each item of a model comes from, and where it goes.

use std::collections::{BTreeMap, HashMap};

use super::{Catalogue, Chart, Listing, Plot, Side, day::Day};
use crate::{
    Model,
    jobs::item::{exchange, given, taken},
    page::{
        Setting, Writer,
        phrases::{count, figure},
    },
};

/// The items of a brief page.
const ITEMS: usize = 300;
/// The rates that are listed on each side of an item.
const RATES: usize = 12;
/// The characters that are shown of what one of them takes and gives.
const CHARACTERS: usize = 160;

/// The positions of some rates, each with how much of an item passes through it in a period.
type Passages = BTreeMap<usize, f64>;

/// `each` is a phrase such as `a day`.
pub(super) fn chart(page: &Writer, model: &Model, day: &Day, each: &str) -> Option<Chart> {
    let rates = &model.checked().document().rates;
    let mut items: Vec<_> = passages(model, day).into_iter().collect();
    // The items that are played with come first, the greatest at the top, and then dead content.
    let rank = |(item, sides): &(&str, [Passages; 2])| {
        let amount: f64 = sides.iter().flat_map(BTreeMap::values).sum();
        let is_plain = *item != day.target && !day.limits.contains(item);
        let worth = day.worths.get(item).filter(|_| is_plain).map_or(0.0, |worth| worth * amount);
        (worth, (amount > 0.0, day.dead.contains_key(item)))
    };
    items.sort_by(|one, other| {
        let [one, other] = [one, other].map(rank);
        other.0.total_cmp(&one.0).then(other.1.cmp(&one.1))
    });
    let left_out = items.split_off(page.room(items.len(), ITEMS)).len();

    let (mut listed, mut positions) = (Vec::new(), HashMap::new());
    let mut side = |passages: Passages, verb: &str| {
        let mut passages = Vec::from_iter(passages);
        passages.sort_by(|one, other| other.1.total_cmp(&one.1));
        let rest = match passages.len() {
            0 => format!("No rate {verb} it."),
            1..=RATES => String::new(),
            many => format!("… and {}.", count(many - RATES, "more rate")),
        };
        let shown = passages.into_iter().take(RATES).map(|(rate, amount)| {
            let at = *positions.entry(rate).or_insert_with(|| {
                let name = page.called(&rates[rate].name).into_owned();
                listed.push([name, abridged(exchange(model.built(), &rates[rate]))]);
                listed.len() - 1
            });
            (at, if amount > 0.0 { format!("{} {each}", figure(amount)) } else { String::new() })
        });
        Side { rates: shown.collect(), rest }
    };
    let listing = |(item, [sources, uses]): (&str, [Passages; 2])| Listing {
        id: item.to_owned(),
        name: page.called(item).into_owned(),
        about: day.about.get(item).cloned().unwrap_or_default(),
        dead: day.dead.contains_key(item),
        sides: [side(sources, "gives"), side(uses, "takes or needs")],
    };
    let items: Vec<_> = items.into_iter().map(listing).collect();

    let mut caption = "Choose an item by its name, or by a click in the diagram. A rate with no \
                       amount beside it is not played."
        .to_owned();
    if left_out > 0 {
        let (more, all) = (count(left_out, "more item"), page.option(Setting::All));
        caption += &format!(" With {all}, there are {more} to choose from.");
    }
    let titles = ["Comes from", "Goes to"].map(str::to_owned);
    (!items.is_empty()).then(|| Chart {
        title: "Where an item comes from, and where it goes".to_owned(),
        caption,
        key: Vec::new(),
        plot: Plot::Catalogue(Catalogue { titles, items, rates: listed }),
        rows: Vec::new(),
    })
}

fn abridged(text: String) -> String {
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The rates that give each asset, and those that take or keep it.
fn passages<'a>(model: &'a Model, day: &Day) -> BTreeMap<&'a str, [Passages; 2]> {
    let (document, names) = (model.checked().document(), model.checked().names());
    let mut items: BTreeMap<_, [Passages; 2]> =
        document.assets.iter().map(|asset| (&*asset.name, Default::default())).collect();
    let mut add = |asset: &str, side: usize, rate: usize, amount: f64| {
        if let Some(sides) = items.get_mut(asset) {
            *sides[side].entry(rate).or_default() += amount;
        }
    };
    for (at, rate) in document.rates.iter().enumerate() {
        let kept = rate.keep.iter().map(|good| &*good.asset);
        given(rate).for_each(|asset| add(asset, 0, at, 0.0));
        taken(rate).chain(kept).for_each(|asset| add(asset, 1, at, 0.0));
    }
    // A plan also tells which members of a set a rate takes.
    for work in day.plan {
        let Ok(rate) = names.rate(&work.rate) else { continue };
        for (side, goods) in [&work.gives, &work.takes].into_iter().enumerate() {
            goods.iter().for_each(|(asset, amount)| add(asset, side, rate.index(), *amount));
        }
    }
    items
}
