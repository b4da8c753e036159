//! Refusing tables that are too large for a model, at the first row too many.

use std::hash::BuildHasher;

use multiagent_kernel::limits;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    cells::Cell, layout::Layout, prices::Offer, problem::TableProblem, recipes::Recipe, stock,
    term::Term,
};

/// Tables with fewer bytes than this are quick to refuse at any stage, so nothing is counted.
const SMALL: usize = 3 * limits::SLOTS;

#[derive(Clone, Default)]
pub(super) struct Size {
    is_small: bool,
    /// Their hashes. Two that collide only leave the refusal to the model's own check.
    names: FxHashSet<u64>,
    has_unnamed_currency: bool,
    shelves: usize,
    rates: usize,
}

impl Size {
    pub(super) fn new(layouts: &[Layout]) -> Self {
        let bytes: usize = layouts.iter().map(|layout| layout.sheet.rows.text.len()).sum();
        Self { is_small: bytes < SMALL, ..Self::default() }
    }

    pub(super) fn add_offer(&mut self, offer: &Offer) -> Result<(), TableProblem> {
        self.shelves += usize::from(stock::count(offer).is_some());
        self.has_unnamed_currency |= offer.currency.is_none();
        self.add(offer.prices().count(), offer.currency.iter().chain([&offer.item]))
    }

    pub(super) fn add_recipe(&mut self, recipe: &Recipe) -> Result<(), TableProblem> {
        self.add_terms(1, recipe.sums.iter().flatten())
    }

    pub(super) fn add_terms<'t, 'a: 't>(
        &mut self,
        rates: usize,
        terms: impl Iterator<Item = &'t Term<'a>>,
    ) -> Result<(), TableProblem> {
        self.add(rates, terms.flat_map(Term::leaves).map(|term| &term.item))
    }

    fn add<'t, 'a: 't>(
        &mut self,
        rates: usize,
        names: impl Iterator<Item = &'t Cell<'a>>,
    ) -> Result<(), TableProblem> {
        self.rates += rates;
        for name in names.take_while(|_| !self.is_small) {
            self.names.insert(FxBuildHasher.hash_one(&name.text));
            let slots = self.names.len() + self.shelves + usize::from(self.has_unnamed_currency);
            if name.text.len() > limits::NAME_BYTES {
                return Err(TableProblem::LongName);
            } else if slots > limits::SLOTS {
                return Err(TableProblem::TooManyNames);
            }
        }
        if self.rates > limits::RATES { Err(TableProblem::TooManyRates) } else { Ok(()) }
    }
}
