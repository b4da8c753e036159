//! `table` statements.

use multiagent_model::Error;

use super::{
    super::{
        lexer::Kind,
        problem::{EconProblem, Expected},
        syntax::{Expression, FUNCTIONS, Form, Rows, Table},
    },
    Parser,
};
use crate::limits;

impl<'a> Parser<'a, '_> {
    pub(super) fn table(&mut self) -> Result<Table<'a>, Error> {
        let name = self.name(Expected::Name)?;
        self.expect("(", Expected::Columns)?;
        let columns = self.list(",", |parser| parser.name(Expected::Name))?;
        self.admit(columns.len() - 1, limits::COLUMNS, "columns")?;
        self.expect(")", Expected::Arguments)?;
        if self.take("from") {
            if self.token.kind != Kind::Quoted {
                return Err(self.expected(Expected::Path));
            }
            return Ok(Table { name, columns, rows: Rows::File(self.name(Expected::Path)?) });
        }
        self.expect(":", Expected::Rows)?;
        let mut cells = Vec::new();
        while cells.is_empty() || self.token.kind != Kind::End {
            self.row(columns.len(), &mut cells)?;
        }
        Ok(Table { name, columns, rows: Rows::InPlace(cells) })
    }

    /// A row ends with its line, or at a `;`. With one column, a line may hold many rows.
    fn row(&mut self, width: usize, cells: &mut Vec<Expression<'a>>) -> Result<(), Error> {
        let (start, before) = (self.token.span, cells.len());
        loop {
            self.admit(cells.len(), limits::CELLS_IN_PLACE, "cells in one table")?;
            cells.push(self.cell()?);
            let comma = !self.at_new_line() && self.take(",");
            if self.at_new_line() || self.token.text == ";" {
                break;
            } else if !comma {
                return Err(self.expected(Expected::RowEnd));
            }
        }
        let found = cells.len() - before;
        if found != width && width > 1 {
            return Err(self.error(EconProblem::RowWidth { found, width }, self.since(start)));
        }
        self.take(";");
        Ok(())
    }

    /// Arithmetic needs its brackets here, since the next row may start with a sign or a bracket.
    fn cell(&mut self) -> Result<Expression<'a>, Error> {
        let start = self.token.span;
        if self.take("-") {
            let inner = self.atom()?;
            return Ok(self.expression(start, Form::Negative(inner.into())));
        }
        if self.token.is_name() && !FUNCTIONS.contains(&self.token.text) {
            let name = self.name(Expected::Value)?;
            return Ok(self.expression(start, Form::Name(name)));
        }
        self.atom()
    }

    fn at_new_line(&self) -> bool {
        let before = self.previous.span;
        let between = before.bytes().end..self.token.span.bytes().start;
        self.token.kind == Kind::End
            || self.sources.text(before.file())[between].contains(['\n', '\r'])
    }
}
