//! The rows of readers as assets and rates.

mod matching;
mod recipes;
mod trades;

use std::collections::BTreeMap;

use multiagent_evidence::document::Good;
use multiagent_model::{Error, Side, Word};
use rustc_hash::FxHashSet;

pub(super) use self::matching::{apply_aliases, idle_modifiers, split_items, unmatched};
use super::supply::{self, Flow};
use crate::{
    assembly::{Assembly, Member, Portion},
    reader::rows::{Amount, Offer, Rows, Stack},
    tree::number,
};

/// The fewest decimal places of money that has any.
const CENTS: u32 = 2;

/// Rows on their way into a model.
pub(super) struct RowLowering {
    pub(super) rows: Rows,
    /// The currency of a price that names none.
    unnamed: String,
    /// The currencies that are not items.
    pub(super) money: Vec<String>,
    trades: Vec<trades::Trade>,
}

impl RowLowering {
    /// Declares the items, the sets and the modifiers.
    pub(super) fn declare(mut rows: Rows, unnamed: &str, assembly: &mut Assembly) -> Self {
        rows.files.iter().for_each(|(file, reader)| assembly.tally.read(*file, reader));
        rows.skipped.iter().for_each(|(why, it)| assembly.tally.skip(why, &it.text, it.span));
        rows.each_crafted(|item, places| assembly.provide(&item.text, places, item.span));
        rows.items.iter().for_each(|item| assembly.provide(&item.text, 0, item.span));
        rows.labels.iter().for_each(|(item, label)| assembly.label(item, label));
        for member in &rows.members {
            let (takes, gives) = (portion(&member.takes), number::spell(&member.gives.value));
            let returns = member.returns.iter().map(portion).collect();
            assembly.add_member(&member.set.text, Member { takes, gives, returns });
        }
        rows.recipes.iter_mut().for_each(|recipe| recipes::name_alternatives(recipe, assembly));
        rows.modifiers.drain(..).for_each(|modifier| assembly.add_modifier(modifier));
        let mut lowering =
            Self { rows, unnamed: unnamed.to_owned(), money: Vec::new(), trades: Vec::new() };
        lowering.declare_prices(assembly);
        lowering
    }

    fn currency<'a>(&'a self, offer: &'a Offer) -> &'a str {
        offer.currency.as_deref().unwrap_or(&self.unnamed)
    }

    fn declare_prices(&mut self, assembly: &mut Assembly) {
        let mut uses = BTreeMap::<_, usize>::new();
        for offer in &self.rows.offers {
            assembly.provide(&offer.item.text, offer.quantity.places, offer.item.span);
            *uses.entry(self.currency(offer)).or_default() += 1;
        }
        // What most prices are in is money, even if a shop sells it.
        let commonest = uses.iter().max_by_key(|&(_, count)| count).map(|(name, _)| *name);
        let named = self.rows.offers.iter().map(|offer| &offer.item).chain(&self.rows.items);
        let items: FxHashSet<_> = named.map(|item| &*item.text).collect();
        let is_money = |name: &&str| Some(*name) == commonest || !items.contains(name);
        for offer in &self.rows.offers {
            let currency = self.currency(offer);
            for Amount { places, span, .. } in offer.prices() {
                let least = if *places > 0 && is_money(&currency) { CENTS } else { 0 };
                assembly.provide(currency, least.max(*places), *span);
            }
        }
        self.money = uses.into_keys().filter(is_money).map(str::to_owned).collect();
    }

    pub(super) fn add_rates(&mut self, assembly: &mut Assembly) -> Result<(), Error> {
        self.add_trades(assembly)?;
        recipes::add(&self.rows, assembly)
    }

    /// Lets players gather each set that allows it, if nothing that they start with leads to one.
    pub(super) fn add_gathering(&self, assembly: &mut Assembly) {
        let mut wanted: Vec<_> = self.rows.members.iter().filter(|it| it.is_gathered).collect();
        if wanted.is_empty() {
            return;
        }
        let document = &assembly.draft.document;
        // A loop cannot draw on a source by design.
        let rates = document.rates.iter().filter(|rate| !rate.intended);
        let flows: Vec<_> = rates.map(Flow::strict).chain([Flow::opening(document)]).collect();
        let possible = flows.iter().zip(supply::possible(&flows)).filter(|(_, possible)| *possible);
        let had: FxHashSet<_> = possible.flat_map(|(flow, _)| &flow.gives).copied().collect();
        wanted.retain(|member| !had.contains(&*member.set.text));
        wanted.iter().for_each(|member| assembly.add_gathering(&member.set.text, member.set.span));
    }
}

fn portion(Stack { item, count }: &Stack) -> Portion {
    Portion { item: item.text.clone(), count: number::spell(&count.value), span: item.span }
}

fn good(asset: &str, amount: &Amount, assembly: &Assembly) -> Result<Good, Error> {
    let amount = assembly.amount(&number::spell(&amount.value), asset, amount.span)?;
    Ok(Good { of: None, asset: asset.to_owned(), amount })
}

/// A good of the next rate, which a fix cites where its amount was written.
fn cited(side: Side, asset: &str, amount: &Amount, assembly: &mut Assembly) -> Result<Good, Error> {
    let word = Word::Amount(side, None, asset);
    match amount.is_written {
        true => assembly.draft.mark(word, amount.span),
        false => assembly.draft.mark_derived(word, amount.span),
    }
    good(asset, amount, assembly)
}
