//! Last rows such as `Total` and `Average`. A `Total` that is no sum is an item.

use dashu_ratio::RBig;

use super::{cells::Cell, prices::Offer, signs::is_among};
use crate::assembly::draws::ratio;

#[derive(Clone, Copy)]
pub(super) enum Summary {
    Total,
    Average,
    Least,
    Most,
}

impl Summary {
    /// The one that a name such as `Grand total:` or `Average price` stands for.
    pub(super) fn named(name: &Cell) -> Option<Self> {
        let name = name.text.trim_end_matches([':', '.', 's', 'S']).to_lowercase();
        let word = name
            .trim_start_matches("grand ")
            .trim_start_matches("overall ")
            .trim_end_matches(" price");
        let words = [
            (Self::Total, "total sum summe gesamt"),
            (Self::Average, "average avg mean median durchschnitt mittelwert"),
            (Self::Least, "min minimum lowest"),
            (Self::Most, "max maximum highest"),
        ];
        words.into_iter().find(|(_, words)| is_among(word, words)).map(|(summary, _)| summary)
    }

    /// An average may be rounded, weighted, or count empty cells, and no item has such a name.
    fn fits(self, value: &RBig, [total, least, most]: &[RBig; 3]) -> bool {
        match self {
            Self::Total => value == total,
            Self::Average => true,
            Self::Least => value == least,
            Self::Most => value == most,
        }
    }
}

/// The positions of the last rows of a table that only sum up the others.
pub(super) fn positions(offers: &[Offer]) -> Vec<usize> {
    let last: Vec<_> = offers.iter().rev().map_while(|it| Summary::named(&it.item)).collect();
    if last.is_empty() {
        return Vec::new();
    }
    let items = offers.len() - last.len();
    let value =
        |offer: &Offer, side: usize| ratio(&[&offer.buy, &offer.sell][side].as_ref()?.text).ok();
    let figures = [0, 1].map(|side| {
        let column = || offers[..items].iter().filter_map(|offer| value(offer, side));
        let total = column().fold(RBig::ZERO, |total, price| total + price);
        [total, column().min().unwrap_or_default(), column().max().unwrap_or_default()]
    });
    let fits = |&(at, summary): &(usize, Summary)| {
        (0..2)
            .all(|side| value(&offers[at], side).is_none_or(|it| summary.fits(&it, &figures[side])))
    };
    (items..).zip(last.into_iter().rev()).filter(fits).map(|(at, _)| at).collect()
}
