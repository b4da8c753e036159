//! A cell of a table, by the cells at the start of its row: `cost(level)`, or `levels(level).cost`.

use std::sync::Arc;

use multiagent_evidence::document::Formula;
use multiagent_kernel::{self as kernel, Operator};
use multiagent_model::{Error, Span};

use super::{Code, Frame, SchemaProblem, Scope, Table, Value, frame::Op, table::Shape};
use crate::econ::syntax::{Expression, Name};

/// The steps that one row counts for, when it is copied into a formula.
const COPYING: i64 = 60;

#[derive(Clone)]
pub(super) struct Lookup {
    table: String,
    /// Each with whether its column has only numbers, so that a word must be an asset.
    pub(super) keys: Vec<(Code, bool)>,
    column: usize,
}

/// A key that is known now, or only when the rate fires.
pub(super) enum Key {
    Known(Value),
    Varying(Formula),
}

impl Scope<'_> {
    /// With no column named, the keys are all but the last.
    pub(super) fn lookup(
        &mut self,
        name: &Name,
        args: &[Expression],
        column: Option<&Name>,
    ) -> Result<Op, Error> {
        let table = &self.world.tables[&*name.text];
        let column = match column {
            Some(Name { text, span, .. }) => {
                table.columns.iter().position(|it| it == text).ok_or_else(|| {
                    let columns = table.columns.iter().map(String::as_str);
                    self.error(SchemaProblem::unknown("column", text, columns), *span)
                })?
            }
            None if args.len() + 1 == table.columns.len() => args.len(),
            None => 0,
        };
        if column < args.len() {
            let (table, columns) = (name.text.to_string(), table.columns.clone());
            return Err(self.error(SchemaProblem::LookupShape { table, columns }, name.span));
        }
        let mut keys = Vec::new();
        for (at, arg) in args.iter().enumerate() {
            let is_numeric = table.is_numeric(at);
            keys.push((if is_numeric { self.number(arg)? } else { self.sought(arg)? }, is_numeric));
        }
        Ok(Op::Lookup(Lookup { table: name.text.to_string(), keys, column }.into()))
    }
}

impl<'w> Frame<'w> {
    /// The cell, where no key may follow the state.
    pub(super) fn cell(&mut self, lookup: &Lookup, span: Span) -> Result<Value, Error> {
        let keys = lookup.keys.iter().map(|(key, _)| self.hashable(key).map(Key::Known));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        self.known_cell(lookup, &keys, span)
    }

    pub(super) fn known_cell(
        &mut self,
        lookup: &Lookup,
        keys: &[Key],
        span: Span,
    ) -> Result<Value, Error> {
        let (table, rows) = self.matching(lookup, keys, span)?;
        let cell = &table.cells[rows[0] + lookup.column];
        self.world.trace(|trace| trace.note_lookup(table.spans[rows[0] + lookup.column]));
        match rows.iter().find(|&row| table.cells[row + lookup.column] != *cell) {
            Some(&row) => {
                Err(self.error(SchemaProblem::TwoRows(lookup.table.clone()), table.spans[row]))
            }
            None => Ok(cell.clone()),
        }
    }

    /// The formula that looks up the keys which follow the state, among the rows that have the others.
    pub(super) fn varying_cell(
        &mut self,
        lookup: &Lookup,
        keys: Vec<Key>,
        span: Span,
    ) -> Result<Formula, Error> {
        let (table, rows) = self.matching(lookup, &keys, span)?;
        self.spend(COPYING * rows.len() as i64)?;
        let number = |at: usize| match table.cells[at].word() {
            Some(word) => {
                Err(self.error(SchemaProblem::NotANumber(word.to_string()), table.spans[at]))
            }
            None => Ok(table.cells[at].ratio()),
        };
        let varying = || keys.iter().enumerate().filter(|it| matches!(it.1, Key::Varying(_)));
        let mut cells = kernel::Table::new();
        for row in rows {
            let key =
                varying().map(|(column, _)| number(row + column)).collect::<Result<_, _>>()?;
            let value = number(row + lookup.column)?;
            if cells.insert(key, value.clone()).is_some_and(|other| other != value) {
                return Err(
                    self.error(SchemaProblem::TwoRows(lookup.table.clone()), table.spans[row])
                );
            }
        }
        let operands = keys.into_iter().filter_map(|key| match key {
            Key::Varying(formula) => Some(formula),
            Key::Known(_) => None,
        });
        Ok(Operator::Lookup(Arc::new(cells)).of(operands))
    }

    /// The first cell of each row that has the known keys. There is at least one.
    fn matching(
        &mut self,
        lookup: &Lookup,
        keys: &[Key],
        span: Span,
    ) -> Result<(&'w Table, Vec<usize>), Error> {
        let table = &self.world.tables[&lookup.table];
        let (mut shape, mut known) = (Shape::default(), Vec::new());
        for (at, key) in keys.iter().enumerate() {
            if let Key::Known(value) = key {
                shape.keys |= 1 << at;
                known.push(value.clone());
            }
        }
        let index = self.world.index(table, shape).ok_or_else(|| self.exhausted())?;
        let Some(rows) = index.get(&known[..]) else {
            let keys: Vec<_> = known.iter().map(Value::to_string).collect();
            return Err(
                self.error(SchemaProblem::NoRow(lookup.table.clone(), keys.join(", ")), span)
            );
        };
        self.spend(rows.len() as i64)?;
        Ok((table, rows.iter().map(|&row| row as usize * table.columns.len()).collect()))
    }
}
