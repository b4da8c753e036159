//! A sparse collection of assets.

use alloc::vec::Vec;

use crate::{AssetId, Quantity};

/// Quantities of assets. It is sorted and holds no zero, so equal baskets compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Basket(Vec<(AssetId, Quantity)>);

impl Basket {
    /// The quantity of an asset, which is zero if the basket lacks it.
    pub fn get(&self, asset: AssetId) -> Quantity {
        let found = self.0.binary_search_by_key(&asset, |entry| entry.0);
        found.map_or(Quantity::ZERO, |at| self.0[at].1.clone())
    }

    /// Puts more of an asset in.
    pub fn add(&mut self, asset: AssetId, quantity: Quantity) {
        match self.0.binary_search_by_key(&asset, |entry| entry.0) {
            Ok(at) => self.0[at].1 += quantity,
            Err(_) if quantity.is_zero() => {}
            Err(at) => self.0.insert(at, (asset, quantity)),
        }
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
        let mut basket = Self(Vec::with_capacity(entries.len()));
        for (asset, quantity) in entries {
            basket.add(asset, quantity);
        }
        basket
    }
}
