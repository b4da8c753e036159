//! Rows such as `Total` and `Average`. Among prices, a `Total` that is far from the sum is an item.

use dashu_ratio::RBig;

use super::{cells::Cell, prices::Offer, words::is_among};
use crate::assembly::draws::ratio;

/// What the report's coverage calls such a row.
pub(super) const SUMMARY: &str = "a summary";

#[derive(Clone, Copy)]
pub(super) enum Summary {
    Total,
    Subtotal,
    Average,
    Least,
    Most,
}

impl Summary {
    /// The one that a name such as `Grand total:` or `Average price` stands for.
    pub(super) fn named(name: &Cell) -> Option<Self> {
        let words = [
            (Self::Total, "total sum summe gesamt"),
            (Self::Subtotal, "subtotal sub-total"),
            (Self::Average, "average avg mean median durchschnitt mittelwert"),
            (Self::Least, "min minimum lowest"),
            (Self::Most, "max maximum highest"),
        ];
        if name.text.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_') {
            return None;
        }
        let all = name.text.trim_end_matches([':', '.']).split(' ');
        let mut telling = all.filter(|word| !is_among(word, "grand overall price"));
        let (Some(word), None) = (telling.next(), telling.next()) else { return None };
        words.into_iter().find(|(_, words)| is_among(word, words)).map(|(summary, _)| summary)
    }

    /// An average may be rounded, and a subtotal may be of any rows. No item has either name.
    fn fits(self, value: &RBig, figures: &Figures) -> bool {
        match self {
            Self::Total => *value == figures.total,
            Self::Average | Self::Subtotal => true,
            Self::Least => value == figures.least.as_ref().unwrap_or(&RBig::ZERO),
            Self::Most => *value == figures.most,
        }
    }
}

/// What some prices of one column come to.
#[derive(Default)]
struct Figures {
    count: usize,
    total: RBig,
    least: Option<RBig>,
    most: RBig,
}

impl Figures {
    fn add(&mut self, price: &RBig) {
        self.count += 1;
        self.total += price;
        self.least = self.least.iter().chain([price]).min().cloned();
        self.most = price.max(&self.most).clone();
    }
}

/// Whether a total is that of several prices, some of which have since changed, as in a mended copy.
/// One of its numbers is then still right, or each is within a factor of two.
fn is_stale<'a>(mut totals: impl Iterator<Item = (&'a RBig, &'a Figures)> + Clone) -> bool {
    totals.clone().any(|(value, it)| it.count > 1 && *value == it.total)
        || totals.all(|(value, it)| {
            it.count > 1 && value + value >= it.total && *value <= &it.total + &it.total
        })
}

/// The positions of the rows that only sum up all those above them, or those since the last summary.
pub(super) fn positions(offers: &[Offer]) -> Vec<usize> {
    let names: Vec<_> = offers.iter().map(|offer| Summary::named(&offer.item)).collect();
    let end = names.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let (mut table, mut section) = <([Figures; 2], [Figures; 2])>::default();
    let mut positions = Vec::new();
    for (at, offer) in offers[..end].iter().enumerate() {
        let prices = [&offer.buy, &offer.sell].map(|it| ratio(&it.as_ref()?.text).ok());
        let prices = || (0..2).filter_map(|side| Some((side, prices[side].as_ref()?)));
        let fits = |summary: Summary| {
            let mut spans = [&table, &section].into_iter();
            spans.any(|figures| {
                let pairs = prices().map(|(side, it)| (it, &figures[side]));
                pairs.clone().all(|(it, figures)| summary.fits(it, figures))
                    || matches!(summary, Summary::Total) && is_stale(pairs)
            })
        };
        if names[at].is_some_and(fits) {
            positions.push(at);
            continue;
        } else if positions.last().is_some_and(|last| last + 1 == at) {
            section = Default::default();
        }
        for (side, price) in prices() {
            table[side].add(price);
            section[side].add(price);
        }
    }
    positions
}
