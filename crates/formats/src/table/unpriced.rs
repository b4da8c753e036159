//! Names in recipes that meet no price.
//!
//! A table declares nothing, so any slip makes a new item, and cuts each loop through its recipe.
//! No guess at spellings tells a slip from an item that is only found or only kept, so the user is
//! asked about every one.

use std::collections::BTreeMap;

use multiagent_evidence::document::Rate;

use super::{
    assets::Mentions,
    doubts::Doubt,
    tables::Tables,
    typos::{Slip, each_near_pair},
};
use crate::assembly::{Assembly, wares};

/// The names with no row and no declaration that recipes only make, as `true`, or only use.
pub(super) struct DeadEnds(BTreeMap<String, bool>);

impl DeadEnds {
    pub(super) fn of(mentions: &Mentions) -> Self {
        let ends = mentions.all.iter().filter(|it| !it.listed && it.used != it.made);
        Self(ends.map(|it| (it.name.to_owned(), it.made)).collect())
    }

    /// Asks about them, if the model has prices. The tables have not yet added rates or balances.
    pub(super) fn assume(mut self, tables: &Tables, assembly: &mut Assembly) {
        if self.0.is_empty() || !has_prices(tables, assembly) {
            return;
        }
        // A plugin's price, or a rate or a balance of a `.econ` file, is as good as a row. The
        // rate that makes a name a member of a set is not.
        let document = &assembly.draft.document;
        let fills_set = |rate: &Rate| rate.produce.iter().any(|it| assembly.is_set(&it.asset));
        for rate in document.rates.iter().filter(|rate| !fills_set(rate)) {
            assets(rate).for_each(|asset| _ = self.0.remove(asset));
        }
        for holding in document.accounts.iter().flat_map(|account| &account.holds) {
            self.0.remove(&holding.asset);
        }
        let is_settled = self.0.keys().all(|name| tables.accepted.has(Doubt::Unpriced, name));
        let near = if is_settled { BTreeMap::new() } else { self.suggestions(assembly) };
        let names = self.0.keys().map(String::as_str).collect();
        tables.accepted.assume(
            Doubt::Unpriced,
            names,
            |name| near.get(name).map(String::as_str),
            assembly,
        );
    }

    /// For some of them, a near name that would lead out of the dead end.
    fn suggestions(&self, assembly: &Assembly) -> BTreeMap<&str, String> {
        let mut all: Vec<_> = assembly.draft.document.assets.iter().map(|it| &*it.name).collect();
        all.sort_unstable();
        let mut near = BTreeMap::new();
        let mut suggest = |name: &str, other: &str| {
            if let Some((name, made)) = self.0.get_key_value(name)
                && self.0.get(other) != Some(made)
            {
                near.entry(name.as_str()).or_insert_with(|| other.to_owned());
            }
        };
        each_near_pair(&all, |one, other, slip| {
            if slip == Slip::Likely {
                suggest(all[one], all[other]);
                suggest(all[other], all[one]);
            }
        });
        near
    }
}

/// Whether a table has prices, or else a recipe or any other rate deals in the currency.
fn has_prices(tables: &Tables, assembly: &Assembly) -> bool {
    let document = &assembly.draft.document;
    let is_money = |asset: &str| Some(asset) == document.currency.as_deref();
    let mut terms = tables.recipes.iter().flat_map(|recipe| &recipe.sums).flatten();
    !tables.offers.is_empty()
        || terms.any(|term| is_money(&term.item.text))
        || document.rates.iter().any(|rate| assets(rate).any(is_money))
}

fn assets(rate: &Rate) -> impl Iterator<Item = &str> {
    wares::used(rate).chain(wares::given(rate)).map(|ware| ware.asset)
}
