//! From a set of files to one model.

use std::sync::Arc;

use multiagent_model::{Built, Error, Problem, Sources};

use crate::{
    DecimalMark, File,
    assembly::Assembly,
    econ,
    file::{self, Format},
    pnml, rulebook,
    table::{self, Sheets},
};

/// What tables do not say for themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `--start`: the opening money in major units, or with recipes alone, so many of each item.
    pub start: Option<String>,
    /// `--stock unlimited`: a shop never runs out where its table gives no stock.
    pub unlimited_stock: bool,
    /// `--decimal`: the decimal mark of a table whose numbers leave it in doubt.
    pub decimal: Option<DecimalMark>,
}

#[derive(Debug, thiserror::Error)]
enum UsageProblem {
    #[error("no file was given")]
    NoFile,
    #[error("a rulebook is a whole model, and cannot be read together with other files")]
    RulebookNotAlone,
    #[error("a PNML net is a whole model, and cannot be read together with other files")]
    NetNotAlone,
    #[error("the table has no price and no recipe")]
    NoRows,
}

impl Problem for UsageProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::NoFile | Self::RulebookNotAlone | Self::NetNotAlone => "bad-files",
            Self::NoRows => "empty",
        }
    }
}

/// Reads files as one model: a rulebook or a net alone, or any number of `.econ` files and tables.
pub fn read(files: &[File], options: &Options) -> Result<Built, Error> {
    if files.is_empty() {
        return Err(Error::new(UsageProblem::NoFile));
    }
    let (sources, formats) = file::open_all(files)?;
    let sources = Arc::new(sources);
    let of =
        |format| formats.iter().enumerate().filter(move |&(_, &it)| it == format).map(|(at, _)| at);
    if let Some(file) = of(Format::Rulebook).next().filter(|_| files.len() > 1) {
        return Err(Error::in_file(UsageProblem::RulebookNotAlone, sources.name(file)));
    }
    if let Some(file) = of(Format::Pnml).next().filter(|_| files.len() > 1) {
        return Err(Error::in_file(UsageProblem::NetNotAlone, sources.name(file)));
    }
    let sheets = Sheets::open(&sources, of(Format::Table))?;
    sheets.check(options)?;
    if formats == [Format::Rulebook] {
        return rulebook::read(&sources);
    }
    if formats == [Format::Pnml] {
        return pnml::read(&sources);
    }
    (assemble(&sources, of(Format::Econ), &sheets, options).and_then(|it| it.draft.build()))
        .map_err(|error| sheets.cite(error))
}

/// Every file declares before any defines, so that each may use the names of the others.
fn assemble(
    sources: &Arc<Sources>,
    econ: impl Iterator<Item = usize>,
    sheets: &Sheets,
    options: &Options,
) -> Result<Assembly, Error> {
    let mut statements = Vec::new();
    for file in econ {
        statements.extend(econ::parse(sources, file)?);
    }
    let tables = sheets.read(options)?;
    if statements.is_empty() && tables.is_empty() {
        return Err(Error::in_file(UsageProblem::NoRows, sources.name(0)));
    }
    let mut assembly = Assembly::new(sources.clone());
    econ::declare(&statements, &mut assembly)?;
    let currencies = table::declare(&tables, options, &mut assembly)?;
    econ::define(statements, &mut assembly)?;
    assembly.provide_player();
    table::define(tables, &currencies, options, &mut assembly)?;
    Ok(assembly)
}
