//! From a set of files to one model.

use std::sync::Arc;

use multiagent_evidence::document::Account;
use multiagent_model::{Built, Error, Problem, Sources};

use crate::{
    File,
    assembly::{Assembly, PLAYER},
    econ,
    file::Format,
};

/// What tables do not say for themselves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `--start`: the opening money, in major units.
    pub start: Option<String>,
    /// `--stock unlimited`: a shop never runs out where its table gives no stock.
    pub unlimited_stock: bool,
}

#[derive(Debug, thiserror::Error)]
enum UsageProblem {
    #[error("no file was given")]
    NoFile,
    #[error("`{0}` applies only to price tables, and none was given")]
    NoPriceTable(&'static str),
    #[error("this format is not supported")]
    Unsupported,
}

impl Problem for UsageProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::NoFile => "no-file",
            Self::NoPriceTable(_) => "bad-option",
            Self::Unsupported => "not-supported",
        }
    }
}

/// Reads files as one model.
pub fn read(files: &[File], options: &Options) -> Result<Built, Error> {
    if files.is_empty() {
        return Err(Error::new(UsageProblem::NoFile));
    }
    let mut sources = Sources::default();
    let formats =
        files.iter().map(|file| file.open(&mut sources)).collect::<Result<Vec<_>, _>>()?;
    let sources = Arc::new(sources);
    if let Some(at) = formats.iter().position(|&format| format != Format::Econ) {
        return Err(Error::in_file(UsageProblem::Unsupported, sources.name(at)));
    }
    if let Some(flag) = options.first_flag() {
        return Err(Error::new(UsageProblem::NoPriceTable(flag)));
    }
    let mut statements = Vec::new();
    for file in 0..files.len() {
        statements.extend(econ::parse(&sources, file)?);
    }
    let mut assembly = Assembly::new(sources.clone());
    econ::declare(&statements, &mut assembly)?;
    econ::define(statements, &mut assembly)?;
    if assembly.draft.document.accounts.is_empty() {
        assembly
            .draft
            .document
            .accounts
            .push(Account { name: PLAYER.into(), ..Account::default() });
    }
    assembly.draft.build()
}

impl Options {
    fn first_flag(&self) -> Option<&'static str> {
        (self.start.as_ref().map(|_| "--start")).or(self.unlimited_stock.then_some("--stock"))
    }
}
