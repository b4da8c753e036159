//! The assets that tables name. No table declares one, so this is worked out from every mention.

use std::{cell::LazyCell, collections::BTreeSet};

use multiagent_model::{Error, Side, Span, decimals_written};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    cells::Cell, modifiers, opening, prices::Offer, problem::TableProblem, signs, tables::Tables,
    term::Term, typos, unparsed, unpriced::DeadEnds, words::fold,
};
use crate::{
    Options,
    assembly::{Assembly, MONEY, Member, Portion},
};

/// The fewest decimal places of a currency that has any. Zeros at the end of a number do not
/// count, since a spreadsheet keeps none, so `2.50` would otherwise lose its cents.
pub(super) const CENTS: u32 = 2;

/// What declaring the assets has shown, for the rates that are defined later.
pub(crate) struct Declared {
    pub(super) currencies: Currencies,
    pub(super) dead_ends: DeadEnds,
}

/// What prices are in.
pub(super) struct Currencies {
    unnamed: String,
    pub(super) all: BTreeSet<String>,
}

impl Currencies {
    pub(super) fn of<'a>(&'a self, offer: &'a Offer) -> &'a str {
        offer.currency.as_ref().map_or(&self.unnamed, |cell| &cell.text)
    }
}

/// All that the tables say of one asset.
pub(super) struct Mention<'a> {
    pub(super) name: &'a str,
    pub(super) first: Span,
    decimals: u32,
    /// Whether a price table or a `.econ` file has it, so that its spelling is beyond doubt.
    pub(super) listed: bool,
    pub(super) quoted: bool,
    pub(super) used: bool,
    pub(super) made: bool,
}

/// In the order of first mention.
#[derive(Default)]
pub(super) struct Mentions<'a> {
    pub(super) all: Vec<Mention<'a>>,
    positions: FxHashMap<&'a str, usize>,
}

impl<'a> Mentions<'a> {
    pub(super) fn get(&self, name: &str) -> Option<&Mention<'a>> {
        self.positions.get(name).map(|&at| &self.all[at])
    }

    fn note(&mut self, name: &'a str, first: Span, amount: Option<&Cell>) -> &mut Mention<'a> {
        let at = *self.positions.entry(name).or_insert(self.all.len());
        if at == self.all.len() {
            let (listed, quoted, used, made) = Default::default();
            self.all.push(Mention { name, first, decimals: 0, listed, quoted, used, made });
        }
        let places = amount.and_then(|amount| decimals_written(&amount.text).ok());
        self.all[at].decimals = self.all[at].decimals.max(places.unwrap_or(0));
        &mut self.all[at]
    }
}

/// Declares each asset that no `.econ` file has, with the decimal places that its amounts need.
pub(crate) fn declare(
    tables: &mut Tables,
    options: &Options,
    assembly: &mut Assembly,
) -> Result<Declared, Error> {
    let is_alone = assembly.draft.document.assets.is_empty();
    let declared = declare_items(tables, options, assembly)?;
    declare_sets(tables, assembly);
    for [item, label] in &tables.labels {
        assembly.label(&item.text, &label.text);
    }
    modifiers::declare(tables, is_alone, assembly)?;
    Ok(declared)
}

fn declare_items(
    tables: &Tables,
    options: &Options,
    assembly: &mut Assembly,
) -> Result<Declared, Error> {
    let currencies = currencies(tables, assembly)?;
    let start = opening::start(options).as_deref().map(decimals_written).transpose();
    let start = start.map_err(|problem| Error::new(problem).within("--start"))?.unwrap_or(0);
    let mut mentions = Mentions::default();
    for offer in &tables.offers {
        for price in offer.prices() {
            let span = offer.currency.as_ref().unwrap_or(price).span;
            let currency = mentions.note(currencies.of(offer), span, Some(price));
            (currency.listed, currency.decimals) = (true, currency.decimals.max(start));
        }
        if fold(&offer.item.text) == fold(currencies.of(offer)) {
            let problem = TableProblem::ItemIsCurrency(offer.item.text.to_string());
            return Err(assembly.draft.error(problem, offer.item.span));
        }
        mentions.note(&offer.item.text, offer.item.span, None).listed = true;
        for quantity in offer.quantities().into_iter().flatten() {
            mentions.note(&offer.item.text, offer.item.span, Some(quantity));
        }
    }
    for row in &tables.sets {
        mentions.note(&row.set.text, row.set.span, None).listed = true;
    }
    let loot: FxHashSet<_> = tables.loot.iter().map(|row| &*row.loot.text).collect();
    for (side, term) in
        tables.terms().flat_map(|(side, it)| it.leaves().iter().map(move |it| (side, it)))
    {
        if side != Side::Produce || !loot.contains(&*term.item.text) {
            let mention = mentions.note(&term.item.text, term.item.span, term.amount.as_ref());
            mention.quoted |= term.is_quoted();
            *(if side == Side::Produce { &mut mention.made } else { &mut mention.used }) = true;
        }
    }
    for row in &tables.loot {
        let name = &*row.loot.text;
        if mentions.get(name).is_some() || assembly.asset(name).is_some() {
            return Err(assembly.draft.error(TableProblem::LootIsItem(name.into()), row.loot.span));
        } else if let Some(term) = row.prizes.iter().find(|it| loot.contains(&*it.item.text)) {
            return Err(assembly.draft.error(TableProblem::DrawInLoot, term.written));
        }
    }
    mentions.all.iter_mut().for_each(|it| it.listed |= assembly.asset(it.name).is_some());
    let untraded =
        LazyCell::new(|| tables.untraded.iter().map(|it| fold(&it.text)).collect::<FxHashSet<_>>());
    for mention in mentions.all.iter_mut().filter(|it| !it.listed && !tables.untraded.is_empty()) {
        mention.listed = untraded.contains(&fold(mention.name));
    }
    signs::check(tables, &currencies, &mentions, assembly)?;
    unparsed::check(&mentions, assembly)?;
    typos::check(tables, &mentions, assembly);
    let dead_ends = DeadEnds::of(&mentions);
    for Mention { name, first, decimals, .. } in mentions.all {
        let in_cents = decimals > 0 && currencies.all.contains(name);
        let decimals = if in_cents { decimals.max(CENTS) } else { decimals };
        if assembly.asset(name).is_none() {
            assembly.provide(name, decimals, first);
        }
    }
    // To audit one of several currencies unasked would pass over the loops in the others.
    if let (None, 1) = (&assembly.draft.document.currency, currencies.all.len()) {
        assembly.draft.document.currency = currencies.all.first().cloned();
    }
    assembly.draft.currencies.extend(currencies.all.iter().cloned());
    Ok(Declared { currencies, dead_ends })
}

/// Declares the sets, and puts a set in the place of each choice.
fn declare_sets(tables: &mut Tables, assembly: &mut Assembly) {
    let portion = |term: &Term| {
        let (count, span) = term.amount();
        Portion { item: term.item.text.to_string(), count: count.to_owned(), span }
    };
    let member = |term: &Term| Member::from(portion(term));
    let recipes = tables.recipes.iter_mut().flat_map(|recipe| &mut recipe.sums);
    let sums = recipes.chain(tables.sets.iter_mut().map(|row| &mut row.members));
    for term in sums.flatten().filter(|term| !term.choice().is_empty()) {
        let set = assembly.any_of(term.choice().iter().map(member).collect(), term.written);
        assembly.provide(&set, decimals_written(term.amount().0).unwrap_or(0), term.written);
        (term.item.text, term.more) = (set.into(), None);
    }
    for row in &tables.sets {
        for takes in row.members.iter().map(portion) {
            let gives = row.gives.as_ref().map_or("1", |count| &count.text).to_owned();
            let returns = row.returns.iter().map(portion).collect();
            assembly.add_member(&row.set.text, Member { takes, gives, returns });
        }
    }
}

fn currencies(tables: &Tables, assembly: &Assembly) -> Result<Currencies, Error> {
    let declared = assembly.draft.document.currency.as_deref();
    let named: FxHashSet<&str> =
        tables.offers.iter().filter_map(|it| Some(&*it.currency.as_ref()?.text)).collect();
    let mut all: BTreeSet<_> = named.iter().map(|&name| name.to_owned()).collect();
    let unnamed = declared.unwrap_or(MONEY).to_owned();
    if let Some(price) =
        tables.offers.iter().filter(|it| it.currency.is_none()).find_map(|it| it.prices().next())
    {
        if let Some(other) = all.iter().find(|&name| declared.is_none() && name != MONEY) {
            return Err(assembly
                .draft
                .error(TableProblem::WhichCurrency(other.clone()), price.span));
        }
        all.insert(unnamed.clone());
    }
    Ok(Currencies { unnamed, all })
}
