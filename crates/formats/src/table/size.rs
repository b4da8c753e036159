//! Refusing tables that are too large for a model, before any of their rows is kept.

use std::hash::BuildHasher;

use multiagent_kernel::limits;
use multiagent_model::Error;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    cells::Cell,
    problem::TableProblem,
    rows::{Row, each_row},
    sheet::Sheet,
    stock,
};

/// Tables with fewer bytes than this are quick to refuse at any stage, so they are read just once.
const SMALL: usize = 3 * limits::SLOTS;
/// So are tables with fewer bytes than this, if they have too few cells and terms to pass a limit.
const MODEST: usize = 16 * limits::SLOTS;

pub(super) fn check(sheets: &[Sheet]) -> Result<(), Error> {
    let bytes: usize = sheets.iter().map(|sheet| sheet.rows.text.len()).sum();
    if bytes < SMALL || bytes < MODEST && sheets.iter().map(pieces).sum::<usize>() < limits::SLOTS {
        return Ok(());
    }
    let mut size = Size::default();
    for sheet in sheets {
        each_row(sheet, |row| {
            let span = match &row {
                Row::Untraded(_) => return Ok(()),
                Row::Offer(offer) => offer.item.span,
                Row::Recipe(recipe) => recipe.name.span,
            };
            size.add(&row).map_err(|problem| sheet.refuse(problem, span))
        })?;
    }
    Ok(())
}

/// At least as many as a table has cells and terms. Each slot and each rate takes one of its own.
fn pieces(sheet: &Sheet) -> usize {
    let stops = [sheet.rows.delimiter, b'+', b'\n', b'\r'];
    1 + sheet.rows.text.bytes().filter(|byte| stops.contains(byte)).count()
}

#[derive(Default)]
struct Size {
    /// Their hashes. Two that collide only leave the refusal to the model's own check.
    names: FxHashSet<u64>,
    has_unnamed_currency: bool,
    shelves: usize,
    rates: usize,
}

impl Size {
    fn add(&mut self, row: &Row) -> Result<(), TableProblem> {
        match row {
            Row::Untraded(_) => Ok(()),
            Row::Offer(offer) => {
                self.rates += offer.prices().count();
                self.shelves += usize::from(stock::count(offer).is_some());
                self.has_unnamed_currency |= offer.currency.is_none();
                offer.currency.iter().chain([&offer.item]).try_for_each(|name| self.add_name(name))
            }
            Row::Recipe(recipe) => {
                self.rates += 1;
                recipe.sums.iter().flatten().try_for_each(|term| self.add_name(&term.item))
            }
        }?;
        if self.rates > limits::RATES { Err(TableProblem::TooManyRates) } else { Ok(()) }
    }

    fn add_name(&mut self, name: &Cell) -> Result<(), TableProblem> {
        self.names.insert(FxBuildHasher.hash_one(&name.text));
        let slots = self.names.len() + self.shelves + usize::from(self.has_unnamed_currency);
        if name.text.len() > limits::NAME_BYTES {
            Err(TableProblem::LongName)
        } else if slots > limits::SLOTS {
            Err(TableProblem::TooManyNames)
        } else {
            Ok(())
        }
    }
}
