//! From a set of files to one model.

use std::sync::Arc;

use multiagent_model::{Built, Error, Problem, Sources};

use crate::{
    DecimalMark, File, Loader,
    assembly::Assembly,
    econ::{Outline, Program},
    file::{self, Format},
    game::{Coverage, Game, Kind},
    pnml, rulebook,
    table::{self, Accepted, Sheets, Start},
};

/// What the files do not say for themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `--start`: the opening money in major units, or with recipes alone, so many of each item.
    pub start: Option<String>,
    /// `--start NAME=AMOUNT`: the opening balance of one asset, which a bare amount then leaves out.
    pub start_of: Vec<(String, String)>,
    /// `--stock unlimited`: a shop never runs out where its table gives no stock.
    pub unlimited_stock: bool,
    /// `--decimal`: the decimal mark of a table whose numbers leave it in doubt.
    pub decimal: Option<DecimalMark>,
    /// `--markup`: the buying price in `worth.yml`, as a factor of the selling price.
    pub markup: Option<String>,
    /// `--set`: the name of a `let`, and the value that takes the place of its own.
    pub set: Vec<(String, String)>,
    /// Loads the files that `table` statements name.
    pub loader: Option<Loader>,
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

/// Reads files as one model: a rulebook or a net alone, or any number of the other kinds.
pub fn read(files: &[File], options: &Options) -> Result<Built, Error> {
    read_covered(files, options).map(|(built, _)| built)
}

/// As [`read`], and says how much of a game's own files the model holds, if any was given.
pub fn read_covered(files: &[File], options: &Options) -> Result<(Built, Option<Coverage>), Error> {
    if files.is_empty() {
        return Err(Error::new(UsageProblem::NoFile));
    }
    let (mut sources, formats) = file::open_all(files)?;
    let of =
        |format| formats.iter().enumerate().filter(move |&(_, &it)| it == format).map(|(at, _)| at);
    if let Some(file) = of(Format::Rulebook).next().filter(|_| files.len() > 1) {
        return Err(Error::in_file(UsageProblem::RulebookNotAlone, sources.name(file)));
    }
    if let Some(file) = of(Format::Pnml).next().filter(|_| files.len() > 1) {
        return Err(Error::in_file(UsageProblem::NetNotAlone, sources.name(file)));
    }
    let outline =
        Outline::new(&mut sources, of(Format::Econ).collect(), options.loader.as_ref(), |_, _| {})?;
    let sources = Arc::new(sources);
    let sheets = Sheets::open(&sources, of(Format::Table))?;
    let of_game = |(at, format): (usize, &Format)| match format {
        Format::Game(kind) => Some((at, *kind)),
        _ => None,
    };
    let mut game_files: Vec<_> = formats.iter().enumerate().filter_map(of_game).collect();
    // A table of accepted assumptions goes with price and recipe tables too, and makes no game.
    if !sheets.is_empty() && game_files.iter().all(|&(_, kind)| kind == Kind::Accepted) {
        game_files.clear();
    }
    let game = Game::read(&sources, &game_files, options)?;
    let mut unused = game.as_ref().map_or_else(|| options.clone(), |game| game.unused(options));
    let accepted = Accepted::read(&sources, of(Format::Game(Kind::Accepted)), game.is_some())?;
    unused.start_of.retain(|_| game.is_none());
    unused.decimal.take_if(|_| outline.has_table_files());
    sheets.check(&unused)?;
    let program = Program::new(&sources, &outline, options)?;
    if formats == [Format::Rulebook] {
        return Ok((rulebook::read(&sources)?, None));
    }
    if formats == [Format::Pnml] {
        return Ok((pnml::read(&sources)?, None));
    }
    assemble(&sources, program, &sheets, accepted, game, options)
        .and_then(|(assembly, coverage)| Ok((assembly.draft.build()?, coverage)))
        .map_err(|error| sheets.cite(error))
}

/// The files that the `table` statements of a model name, each under its path as it is written.
pub fn table_files(files: &[File], options: &Options) -> Result<Vec<File>, Error> {
    let (mut sources, formats) = file::open_all(files)?;
    let econ = (0..files.len()).filter(|&at| formats[at] == Format::Econ).collect();
    let mut tables = Vec::new();
    Outline::new(&mut sources, econ, options.loader.as_ref(), |path, file| {
        tables.push(File { name: path.to_owned(), ..file });
    })?;
    Ok(tables)
}

/// Every file declares before any defines, so that each may use the names of the others.
fn assemble(
    sources: &Arc<Sources>,
    mut program: Program,
    sheets: &Sheets,
    accepted: Accepted,
    game: Option<Game>,
    options: &Options,
) -> Result<(Assembly, Option<Coverage>), Error> {
    let tables = sheets.read(accepted, options)?;
    let others = !tables.is_empty() || game.is_some();
    if program.is_empty() && !others {
        return Err(Error::in_file(UsageProblem::NoRows, sources.name(0)));
    }
    let mut assembly = Assembly::new(sources.clone());
    program.declare(&mut assembly)?;
    let mut start = Start::new(options, &assembly)?;
    let mut game = game.map(|game| game.declare(&mut assembly));
    let declared = table::declare(&tables, options, &mut assembly)?;
    game.iter_mut().try_for_each(|game| game.match_items(options, &mut assembly))?;
    start.widen(&mut assembly)?;
    program.define(others, &mut assembly)?;
    start.open(&mut assembly)?;
    let define_tables =
        |options: &Options, assembly: &mut _| table::define(tables, declared, options, assembly);
    let coverage = match game {
        Some(game) => Some(game.define(options, &mut assembly, define_tables)?),
        None => define_tables(options, &mut assembly).map(|()| None)?,
    };
    start.finish(&mut assembly);
    table::stale::assume(&mut assembly);
    program.finish(&mut assembly)?;
    Ok((assembly, coverage))
}
