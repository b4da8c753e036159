//! A sparse collection of assets.

use alloc::{boxed::Box, vec::Vec};

use crate::{AssetId, Quantity};

/// Quantities of assets. It is sorted and holds no zero, so equal baskets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Basket(Box<[(AssetId, Quantity)]>);

impl Basket {
    /// The quantity of an asset, which is zero if the basket lacks it.
    pub fn get(&self, asset: AssetId) -> Quantity {
        let found = self.0.binary_search_by_key(&asset, |entry| entry.0);
        found.map_or(Quantity::ZERO, |at| self.0[at].1.clone())
    }

    /// Puts more of an asset in.
    pub fn add(&mut self, asset: AssetId, quantity: Quantity) {
        *self = core::mem::take(&mut self.0).into_iter().chain([(asset, quantity)]).collect();
    }

    /// How many assets it has.
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The contents, in the order of their assets.
    pub fn iter(&self) -> impl Iterator<Item = (AssetId, &Quantity)> {
        self.0.iter().map(|(asset, quantity)| (*asset, quantity))
    }
}

impl FromIterator<(AssetId, Quantity)> for Basket {
    /// An asset that comes twice is added up.
    fn from_iter<I: IntoIterator<Item = (AssetId, Quantity)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|entry| entry.0);
        entries.retain(|entry| !entry.1.is_zero());
        entries.dedup_by(|next, first| {
            let is_same = next.0 == first.0;
            if is_same {
                first.1 += &next.1;
            }
            is_same
        });
        Self(entries.into())
    }
}
