//! The tables of all the files.

use std::cell::{LazyCell, OnceCell};

use multiagent_model::{Error, Errors, Sources, nearest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Accepted,
    heading::Given,
    layout::{DeclaredAsset, Layout, layouts},
    problem::TableProblem,
    role::{PRICES, Role},
    sheet::Sheet,
    tables::Tables,
    words::fold,
    workbook::WorkbookProblem,
};
use crate::{Options, assembly::Assembly};

#[derive(Default)]
pub(crate) struct Sheets<'a> {
    all: Vec<Sheet<'a>>,
    /// The sheets of workbooks that hold something, and are no table: the name and the text of each.
    unread: Vec<(&'a str, &'a str)>,
    items: OnceCell<FxHashSet<String>>,
}

impl<'a> Sheets<'a> {
    /// Finds the headers of each file, and of each sheet of a workbook.
    pub(crate) fn open(
        sources: &'a Sources,
        files: impl Iterator<Item = usize>,
        columns: Given,
    ) -> Result<Self, Error> {
        if let Some((_, role)) = columns.iter().find(|(_, role)| Role::named(role).is_none()) {
            let near = nearest(role, Role::names());
            return Err(Error::new(TableProblem::UnknownRole { role: role.clone(), near })
                .within("--column"));
        }
        let (mut sheets, mut workbooks) = (Self::default(), Vec::new());
        for file in files {
            // A workbook has no text of its own.
            if !sources.text(file).is_empty() {
                sheets.all.extend(Sheet::open(sources, file, columns)?);
                continue;
            }
            workbooks.push(file);
            for (file, name) in sources.sheets(file) {
                match Sheet::open(sources, file, columns) {
                    Ok(tables) => sheets.all.extend(tables),
                    Err(_) => sheets.unread.push((name, sources.text(file))),
                }
            }
        }
        workbooks.into_iter().try_for_each(|workbook| sheets.sift(sources, workbook))?;
        Ok(sheets)
    }

    /// Sets aside the sheets of a workbook that are no table.
    fn sift(&mut self, sources: &'a Sources, workbook: usize) -> Result<(), Error> {
        let name = |sheet: &Sheet| sources.sheet(sheet.file()).filter(|it| it.0 == workbook);
        let is_table = |sheet: &Sheet<'a>| {
            sheet.is_nearly_whole()
                || sheet.fit.is_enough && sheet.header.has(Role::Inputs)
                || layouts(sheet, &|| self.items(), &|_| None, &Accepted::default())
                    .err()
                    .is_none_or(|error| error.code() == "ambiguous-row")
        };
        let own = (0..self.all.len()).filter(|&at| name(&self.all[at]).is_some());
        let (tables, mut others): (Vec<_>, Vec<_>) = own.partition(|&at| is_table(&self.all[at]));
        if tables.is_empty() {
            // Reading it will say which column it lacks.
            let closest = others.iter().position(|&at| self.all[at].fit.named > 1);
            let no_table = || Error::in_file(WorkbookProblem::NoTable, sources.name(workbook));
            others.remove(closest.ok_or_else(no_table)?);
        }
        for at in others.into_iter().rev() {
            let sheet = self.all.remove(at);
            self.unread.extend(name(&sheet).map(|(_, name)| (name, sources.text(sheet.file()))));
        }
        Ok(())
    }

    /// Notes that a `table` statement reads the source at a position, which may be its own copy of
    /// one of the sheets.
    pub(crate) fn note_read(&mut self, sources: &Sources, file: usize) {
        if let Some((_, name)) = sources.sheet(file) {
            self.unread.retain(|&sheet| sheet != (name, sources.text(file)));
        }
    }

    /// The folded names of the items that the tables list or make.
    fn items(&self) -> &FxHashSet<String> {
        self.items.get_or_init(|| {
            let mut items = FxHashSet::default();
            for sheet in &self.all {
                let roles = [Role::Item, Role::Id, Role::Outputs, Role::Recipe, Role::Set];
                let cells = sheet.scan(roles.map(|role| sheet.header.position(role))).flatten();
                for cell in cells.filter(|cell| !cell.is_empty()) {
                    let counted = cell.text.split_once(' ').filter(|_| cell.opens_with_digit());
                    items.extend(
                        counted.map(|(_, item)| item).into_iter().chain([&*cell.text]).map(fold),
                    );
                }
            }
            items
        })
    }

    /// Whether any has the columns of some kind of table, or nearly has.
    pub(crate) fn any_fits(&self) -> bool {
        let has_recipes = |sheet: &Sheet| sheet.header.0.iter().any(|it| it.is("recipe"));
        // The items that head such a table's columns are in other files.
        let may_be_matrix = |sheet: &Sheet| {
            let [first, others @ ..] = &sheet.header.0[..] else { return false };
            let has_counts = |at: usize| sheet.cells(at).all(|cell| cell.is_number());
            sheet.header.has(Role::Matrix)
                || (first.is("product") || first.is("ingredient"))
                    && others.iter().all(|it| !it.is_known() || it.may_be_item())
                    && (1..=others.len()).all(has_counts)
        };
        self.all.iter().any(|it| {
            it.fit.is_enough || it.is_nearly_whole() || has_recipes(it) || may_be_matrix(it)
        })
    }

    /// Whether any has, or nearly has, all three columns of a price or a recipe table.
    pub(crate) fn any_is_whole(&self) -> bool {
        self.all.iter().any(|sheet| sheet.fit.resembled == PRICES.len())
    }

    /// Refuses an option that no table is there to use.
    pub(crate) fn check(&self, options: &Options) -> Result<(), Error> {
        let headers = || self.all.iter().flat_map(|it| &it.header.0).map(|it| &*it.cell.text);
        let is_there = |header: &str| headers().any(|it| fold(it) == fold(header));
        if let Some((header, _)) = options.columns.iter().find(|(header, _)| !is_there(header)) {
            let (header, near) = (header.clone(), nearest(header, headers()).map(str::to_owned));
            return Err(Error::new(TableProblem::UnknownHeader { header, near }).within("--column"));
        }
        let has_prices =
            |it: &Sheet| it.header.has(Role::Buy) || it.header.has(Role::Sell) || !it.fit.is_enough;
        let problem = match options {
            Options { start, start_of, .. }
                if self.is_empty() && (start.is_some() || !start_of.is_empty()) =>
            {
                TableProblem::NoTable("--start")
            }
            Options { decimal: Some(_), .. } if self.is_empty() => {
                TableProblem::NoTable("--decimal")
            }
            _ if options.unlimited_stock && !self.all.iter().any(has_prices) => {
                let files = options.unread.iter().flatten().filter_map(|it| it.doubt.clone());
                let sheets = self.unread.iter().map(|&(name, _)| name.to_owned());
                TableProblem::NoPriceTable {
                    unread: sheets.chain(files).take(super::LISTED).collect(),
                }
            }
            _ => return Ok(()),
        };
        Err(Error::new(problem))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Reads their rows, once the other files have declared their names.
    pub(crate) fn read(
        &self,
        accepted: Accepted,
        options: &Options,
        assembly: &Assembly,
    ) -> Result<Tables<'a>, Error> {
        let mut all = Vec::<Layout>::new();
        let unread_sheets = self.unread.iter().map(|&(name, _)| name).collect();
        let mut tables = Tables { unread_sheets, accepted, ..Tables::default() };
        let declared = LazyCell::new(|| {
            let names = assembly.declared_assets().iter().map(|asset| &*asset.name);
            names.map(|name| (fold(name), name)).collect::<FxHashMap<_, _>>()
        });
        let currency = assembly.draft.document.currency.as_deref();
        let assets = |folded: &str| {
            declared.get(folded).map(|&name| DeclaredAsset {
                name: name.to_owned(),
                is_money: Some(name) == currency,
            })
        };
        Errors::gather(|errors| {
            for sheet in &self.all {
                let layouts = layouts(sheet, &|| self.items(), &assets, &tables.accepted);
                errors.note(layouts.map(|layouts| all.extend(layouts)))?;
            }
            tables.read(&all, options.decimal, assembly)
        })?;
        Ok(tables)
    }

    /// Names the cell of an error that points into a table.
    pub(crate) fn cite(&self, error: Error) -> Error {
        self.all.iter().fold(error, |error, sheet| sheet.cite(error))
    }
}
