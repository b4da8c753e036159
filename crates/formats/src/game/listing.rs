//! What a plugin trades, before its names are matched with items.

use multiagent_model::Span;

use super::{doubts::Doubts, price::Price, variant::Variant};

/// The prices of all the plugins' files.
#[derive(Default)]
pub(super) struct Listings {
    pub(super) all: Vec<Listing>,
    /// Prices that the files switch off.
    pub(super) disabled: usize,
    pub(super) doubts: Doubts,
}

pub(super) struct Listing {
    /// What assumptions and aliases call it: `log`, `leaves:1`, `GRASS` or `SPAWNER[CREEPER]`.
    pub(super) label: String,
    /// The name or the number of its item, as it is written.
    pub(super) material: String,
    pub(super) data: Data,
    pub(super) form: Form,
    /// The shop or key, and then the very entry. They tell apart the rates of one item.
    pub(super) places: [String; 2],
    /// The key of `worth.yml` or the entry of a shop. A key may have several data values.
    pub(super) span: Span,
    pub(super) buy: Option<Price>,
    pub(super) sell: Option<Price>,
    /// The rank that sells at the most, and that price.
    pub(super) ranked: Option<(String, Price)>,
}

/// Before 1.13 one name stood for several items, told apart by a data value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Data {
    /// This one alone, which is never the item that has the name today.
    Only(u16),
    /// 0, or the item that has the name today.
    First,
    /// Each that has no price of its own.
    Any,
}

#[derive(PartialEq, Eq)]
pub(super) enum Form {
    Worth,
    /// A shop's item as the game makes it.
    Plain,
    /// A shop's item with these enchantments, or this mob, potion or other data.
    Variant(Variant),
    Command,
}

impl Listing {
    pub(super) fn prices(&self) -> impl Iterator<Item = &Price> {
        self.buy.iter().chain(&self.sell).chain(self.ranked.iter().map(|(_, price)| price))
    }
}
