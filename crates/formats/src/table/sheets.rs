//! The tables of all the files.

use multiagent_model::{Error, Errors, Sources};

use super::{
    Accepted, header::REQUIRED, problem::TableProblem, rows::Tables, sheet::Sheet, size,
    workbook::WorkbookProblem,
};
use crate::Options;

pub(crate) struct Sheets<'a> {
    tables: Vec<Sheet<'a>>,
    /// The sheets of workbooks that hold something, and are no table.
    unread: Vec<&'a str>,
}

impl<'a> Sheets<'a> {
    /// Finds the header of each file, and of each sheet of a workbook.
    pub(crate) fn open(
        sources: &'a Sources,
        files: impl Iterator<Item = usize>,
    ) -> Result<Self, Error> {
        let mut sheets = Self { tables: Vec::new(), unread: Vec::new() };
        for file in files {
            // A workbook has no text of its own.
            if sources.text(file).is_empty() {
                sheets.open_workbook(sources, file)?;
            } else {
                sheets.tables.push(Sheet::open(sources, file)?);
            }
        }
        Ok(sheets)
    }

    fn open_workbook(&mut self, sources: &'a Sources, workbook: usize) -> Result<(), Error> {
        let (before, mut closest) = (self.tables.len(), None);
        for (file, name) in sources.sheets(workbook) {
            match Sheet::open(sources, file) {
                Ok(sheet) if sheet.fit.resembled == REQUIRED && sheet.fit.named > 0 => {
                    self.tables.push(sheet);
                }
                other => {
                    closest = closest.or(other.ok().filter(|it| it.fit.named > 1));
                    self.unread.push(name);
                }
            }
        }
        if self.tables.len() == before {
            // Reading it will say which column it lacks.
            let no_table = || Error::in_file(WorkbookProblem::NoTable, sources.name(workbook));
            self.tables.push(closest.ok_or_else(no_table)?);
        }
        Ok(())
    }

    /// Whether any has, or nearly has, all the columns of a price or a recipe table.
    pub(crate) fn any_fits(&self) -> bool {
        self.tables.iter().any(|sheet| sheet.fit.resembled == REQUIRED)
    }

    /// Refuses an option that no table is there to use.
    pub(crate) fn check(&self, options: &Options) -> Result<(), Error> {
        let problem = match options {
            Options { start, start_of, .. }
                if self.tables.is_empty() && (start.is_some() || !start_of.is_empty()) =>
            {
                TableProblem::NoTable("--start")
            }
            Options { decimal: Some(_), .. } if self.tables.is_empty() => {
                TableProblem::NoTable("--decimal")
            }
            _ if options.unlimited_stock && !self.tables.iter().any(|it| it.holds_prices) => {
                TableProblem::NoPriceTable
            }
            _ => return Ok(()),
        };
        Err(Error::new(problem))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tables.is_empty()
    }

    pub(crate) fn read(&self, accepted: Accepted, options: &Options) -> Result<Tables<'a>, Error> {
        size::check(&self.tables)?;
        let mut tables =
            Tables { unread_sheets: self.unread.clone(), accepted, ..Tables::default() };
        Errors::each(&self.tables, |sheet| tables.add(sheet, options.decimal))?;
        Ok(tables)
    }

    /// Names the cell of an error that points into a table.
    pub(crate) fn cite(&self, error: Error) -> Error {
        self.tables.iter().fold(error, |error, sheet| sheet.cite(error))
    }
}
