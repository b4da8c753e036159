//! Which items a listing trades.
//!
//! An alias comes first, then the item that has the name today, then what the name meant before
//! 1.13. What is left is an item of its own, so that it can still be bought and sold.

use std::collections::BTreeSet;

use multiagent_kernel::limits;
use multiagent_model::{Error, Sources, nearest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    crafting::Flattening,
    doubts::{Doubt, Doubts},
    listing::{Data, Form, Listing},
    lists::{Aliases, Numbers},
    problem::GameProblem,
    variant::Variant,
};

/// Names that are compared in search of suggestions, so that a huge file is read quickly.
const COMPARISONS: usize = 2_000_000;

/// A name without what differs between the plugins and the game.
pub(super) fn fold(name: &str) -> String {
    let name = name.to_lowercase();
    name.strip_prefix("minecraft:").unwrap_or(&name).replace(['_', ' '], "")
}

/// What the user has given to read names by.
#[derive(Default)]
pub(super) struct Glossary {
    pub(super) aliases: Aliases,
    pub(super) numbers: Numbers,
    pub(super) flattening: Flattening,
}

/// One item that a listing trades.
#[derive(Clone)]
pub(super) struct Ware {
    pub(super) listing: usize,
    pub(super) item: String,
    /// The plain item, if this is a variant.
    pub(super) plain: Option<String>,
    /// The same, even where an alias says that it is another item.
    pub(super) material: Option<String>,
    /// Whether another file has the item.
    pub(super) matched: bool,
}

pub(super) struct Matcher<'a, 'b> {
    glossary: &'a Glossary,
    sources: &'a Sources,
    doubts: &'b mut Doubts,
    /// The items of the other files, by their folded names.
    known: FxHashMap<String, &'a str>,
    /// Whether `items.json` is among those, so that any other name is a mistake.
    complete: bool,
    /// The items that are nowhere else, as they were first spelled.
    own: FxHashMap<String, String>,
    /// `/sell` pays one price for an item, so an old name yields to a key that has it already.
    priced: FxHashSet<String>,
    comparisons: usize,
}

impl<'a, 'b> Matcher<'a, 'b> {
    pub(super) fn new(
        items: impl Iterator<Item = &'a str>,
        complete: bool,
        glossary: &'a Glossary,
        sources: &'a Sources,
        doubts: &'b mut Doubts,
    ) -> Self {
        let mut known = FxHashMap::default();
        for item in items {
            known.entry(fold(item)).or_insert(item);
        }
        let (own, priced, comparisons) = Default::default();
        Self { glossary, sources, doubts, known, complete, own, priced, comparisons }
    }

    /// The wares of all the listings, which do not depend on the order of the files.
    pub(super) fn wares(&mut self, listings: &[Listing]) -> Result<Vec<Ware>, Error> {
        let mut order: Vec<_> = listings.iter().enumerate().collect();
        order.sort_by_cached_key(|&(_, it)| {
            let has_alias = self.glossary.aliases.contains_key(&fold(&it.label));
            let is_old = !has_alias && self.current(it).is_none();
            let is_number = it.material.parse::<u16>().is_ok();
            (it.form == Form::Worth, is_old, is_number, it.data, &it.label)
        });
        let mut wares = Vec::new();
        for (at, listing) in order {
            for (item, plain) in self.items(listing)? {
                if listing.form == Form::Worth {
                    self.priced.insert(item.clone());
                }
                let matched = self.known.contains_key(&fold(plain.as_ref().unwrap_or(&item)));
                let special =
                    self.current(listing).filter(|_| matches!(listing.form, Form::Variant(_)));
                let material = plain.clone().or(special.map(str::to_owned));
                wares.push(Ware { listing: at, item, plain, material, matched });
            }
            if wares.len() > limits::RATES {
                return Err(Error::at(GameProblem::TooManyRates, self.sources, listing.span));
            }
        }
        wares.sort_by_key(|ware| ware.listing);
        Ok(wares)
    }

    fn items(&mut self, listing: &Listing) -> Result<Vec<(String, Option<String>)>, Error> {
        let items = match (self.aliased(&listing.label)?, &listing.form) {
            (Some(items), _) => items,
            (None, Form::Command) => {
                self.doubts.raise(Doubt::Commands, &listing.label, "");
                [self.spelled(listing.label.clone())].into()
            }
            (None, Form::Variant(Variant { spelled: traits, plain: name, .. })) => {
                // A hash would not tell anyone which entry is meant.
                let note = if traits.contains("custom-nbt") { &listing.places[1] } else { "" };
                self.doubts.raise(Doubt::Variants, &listing.label, note);
                let plain = self.aliased(name)?.unwrap_or_else(|| self.guess(listing, name));
                let variant = |it: String| (self.spelled(format!("{it}[{traits}]")), Some(it));
                return Ok(plain.into_iter().map(variant).collect());
            }
            (None, _) => self.guess(listing, &listing.label),
        };
        Ok(items.into_iter().map(|item| (item, None)).collect())
    }

    fn aliased(&mut self, label: &str) -> Result<Option<BTreeSet<String>>, Error> {
        let folded = fold(label);
        let Some(rows) = self.glossary.aliases.get(&folded) else { return Ok(None) };
        let mut items = BTreeSet::new();
        for (name, span) in rows {
            // Several keys may share an item of their own, once one of them is its own alias.
            let is_own = |rows: &Vec<(String, _)>| rows.iter().any(|it| fold(&it.0) == fold(name));
            let is_own = self.glossary.aliases.get(&fold(name)).is_some_and(is_own);
            if self.complete && !is_own && !self.known.contains_key(&fold(name)) {
                let (near, name) = (self.near(name), name.clone());
                let problem = GameProblem::UnknownItem { name, near };
                return Err(Error::at(problem, self.sources, *span));
            }
            items.insert(self.spelled(name.to_lowercase()));
        }
        Ok(Some(items))
    }

    /// The item that has the listing's name today.
    fn current(&self, listing: &Listing) -> Option<&'a str> {
        let item = self.known.get(&fold(&listing.material)).copied();
        item.filter(|_| !matches!(listing.data, Data::Only(_)))
    }

    /// The items that the listing's name or number stood for before 1.13.
    fn former(&self, listing: &Listing) -> Vec<&'a str> {
        let Glossary { numbers, flattening, .. } = self.glossary;
        let number = numbers.get(&fold(&listing.material)).copied();
        let Some(number) = number.or(listing.material.parse().ok()) else { return Vec::new() };
        let (first, last) = match listing.data {
            Data::Only(value) => (value, value),
            Data::First => (0, 0),
            Data::Any => (0, u16::MAX),
        };
        let names = flattening.range((number, first)..=(number, last));
        names.filter_map(|(_, name)| self.known.get(&fold(name)).copied()).collect()
    }

    /// The items of a name that has no alias, with what is assumed of them.
    fn guess(&mut self, listing: &Listing, label: &str) -> BTreeSet<String> {
        let (former, is_worth) = (self.former(listing), listing.form == Form::Worth);
        if let Some(item) = self.current(listing) {
            if is_worth && label != listing.material {
                self.doubts.raise(Doubt::DataValues, label, item);
            } else if let Some(old) = former.first().filter(|_| is_worth && !former.contains(&item))
            {
                self.doubts.raise(Doubt::OldNames, label, format!("{item}; it once meant {old}"));
            }
            return [item.to_owned()].into();
        }
        let is_free = |item: &&str| !is_worth || !self.priced.contains(*item);
        let free: Vec<_> = former.iter().copied().filter(is_free).collect();
        if !free.is_empty() {
            self.doubts.raise(Doubt::OldNames, label, free.join(", "));
            return free.into_iter().map(str::to_owned).collect();
        }
        // A table may name the very label, as `leaves:1`, to give it a recipe.
        if !self.known.contains_key(&fold(label)) {
            let note = match former.first() {
                Some(old) => format!("once {old}, which another key prices"),
                None => self.near(&listing.material).map(|it| it + "?").unwrap_or_default(),
            };
            self.doubts.raise(Doubt::Unmatched, label, note);
        }
        [self.spelled(label.to_lowercase())].into()
    }

    /// The one spelling of a name in the model.
    fn spelled(&mut self, name: String) -> String {
        match self.known.get(&fold(&name)) {
            Some(&known) => known.to_owned(),
            None => self.own.entry(fold(&name)).or_insert(name).clone(),
        }
    }

    /// The shortest item that ends in the name, as `oak_boat` does, or else the nearest like it.
    fn near(&mut self, name: &str) -> Option<String> {
        self.comparisons += self.known.len();
        if self.comparisons > COMPARISONS {
            return None;
        }
        let name = fold(name);
        let last_word = |item: &&str| item.rsplit_once('_').is_some_and(|(_, last)| last == name);
        let kind = self.known.values().copied().filter(last_word).min_by_key(|it| (it.len(), *it));
        let alike = self.known.keys().map(String::as_str).filter(|it| is_alike(&name, it));
        let slip = || nearest(&name, alike).map(|it| self.known[it]);
        kind.or_else(slip).map(str::to_owned)
    }
}

/// Whether one name is the other with letters added, or with one or two changed. Item names share
/// so many words that a count of slips alone would offer an axe for a spade.
fn is_alike(one: &str, other: &str) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let mut letters = long.bytes();
    match short.len() == long.len() {
        true => short.bytes().zip(letters).filter(|(one, other)| one != other).count() <= 2,
        false => short.bytes().all(|letter| letters.any(|it| it == letter)),
    }
}
