//! The rows of each `table`, from the statement or from its file.

use multiagent_model::{Error, Errors};

use crate::{
    Options,
    econ::{
        Outline,
        expand::{SchemaProblem, Scope, Table, World},
        syntax::{self, FUNCTIONS, Rows},
    },
    limits, table,
};

pub(super) fn fill(
    written: &[&syntax::Table],
    outline: &Outline,
    options: &Options,
    world: &mut World,
) -> Result<(), Error> {
    let (sources, mut room) = (world.sources, limits::CELLS);
    let mut fill_one = |syntax::Table { name, columns, rows }: &syntax::Table| {
        let twice = |kind, name: &syntax::Name, first: &syntax::Name| {
            let first = Some(sources.locate(first.span));
            let problem = SchemaProblem::Duplicate { kind, name: name.text.to_string(), first };
            Err(Error::at(problem, sources, name.span))
        };
        if world.tables.contains_key(&*name.text) {
            let first = written.iter().find(|it| it.name.text == name.text);
            return twice("table", name, first.map_or(name, |it| &it.name));
        }
        if FUNCTIONS.contains(&&*name.text) {
            let rule = "a table cannot have the name of a function";
            return Err(Error::at(SchemaProblem::Misplaced(rule), sources, name.span));
        }
        for (at, column) in columns.iter().enumerate() {
            if let Some(first) = columns[..at].iter().find(|it| it.text == column.text) {
                return twice("column", column, first);
            }
        }
        let mut table = Table::new(columns.iter().map(|it| it.text.to_string()).collect());
        match rows {
            Rows::File(path) => {
                let file = outline.tables[&path.span];
                (table.cells, table.spans) = table::columns(
                    sources,
                    file,
                    &name.text,
                    &table.columns,
                    options.decimal,
                    room,
                )?;
                // An export that lost its rows would leave no rate, and so nothing for an audit to find.
                if table.cells.is_empty() {
                    return Err(Error::at(SchemaProblem::NoRows, sources, path.span));
                }
                world.trace(|trace| trace.note_file(&table, options.decimal, sources));
            }
            Rows::InPlace(cells) => {
                for cell in cells {
                    table.cells.push(Scope::new(world).constant(cell)?);
                    table.spans.push(cell.span);
                }
                world.trace(|trace| trace.note_cells(&table, cells, sources));
            }
        }
        room = room.checked_sub(table.cells.len()).ok_or_else(|| {
            let problem = SchemaProblem::TooMany { what: "cells in tables", limit: limits::CELLS };
            Error::at(problem, sources, name.span)
        })?;
        world.learn_words(&table.cells);
        world.tables.insert(name.text.to_string(), table);
        Ok(())
    };
    Errors::gather(|errors| {
        for table in written {
            // A cell that is written in place may read a table that has failed.
            if !errors.any() || matches!(table.rows, Rows::File(_)) {
                errors.note(fill_one(table))?;
            }
        }
        Ok(())
    })
}
