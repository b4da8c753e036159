//! Checking a whole history, with no trust in whoever keeps it.

use std::{io::BufRead, path::Path};

use multiagent_claims::ENGINE;
use multiagent_ledger::{self as inner, Books, Hash, Journal, Trouble};
use serde::Serialize;

use super::problem::{LedgerProblem, blame};
use crate::Error;

/// Takes every entry of a ledger again, from the first: each hash, signature, draw and receipt.
///
/// Whoever keeps a ledger can cut off its end, or write another that is as sound. Only a `head` shows
/// that: a hash from a receipt, which must be that of an entry.
pub fn verify(folder: impl AsRef<Path>, head: Option<&str>) -> Result<Verification, Error> {
    let mut anchor = Anchor::new(head)?;
    let books = Journal::verify(folder.as_ref(), |entry| anchor.check(Some(entry)));
    anchor.report(books).map_err(blame(folder.as_ref()))
}

/// The same for the lines of an export.
pub fn verify_export(lines: impl BufRead, head: Option<&str>) -> Result<Verification, Error> {
    let mut anchor = Anchor::new(head)?;
    let books = inner::read_export(lines, |entry| anchor.check(Some(entry)));
    anchor.report(books).map_err(|it| Error::of(LedgerProblem::Trouble(it)))
}

/// A hash that a history must hold.
pub(super) struct Anchor {
    /// There is none once it has been met.
    sought: Option<Hash>,
    entries: u64,
}

impl Anchor {
    pub(super) fn new(head: Option<&str>) -> Result<Self, Error> {
        let sought =
            head.map(|it| Hash::parse(it.trim()).ok_or_else(|| Error::of(LedgerProblem::Hash)));
        Ok(Self { sought: sought.transpose()?, entries: 0 })
    }

    /// It is shown each entry, and then none.
    pub(super) fn check(&mut self, entry: Option<&inner::Entry>) -> Result<(), Trouble> {
        let Some(entry) = entry else {
            let why = "it is missing, or an earlier one was replaced, since none has the hash that was given";
            return self
                .sought
                .map_or(Ok(()), |_| Err(Trouble::Unsound(self.entries, why.to_owned())));
        };
        self.entries += 1;
        self.sought.take_if(|sought| *sought == entry.hash);
        Ok(())
    }

    fn report(mut self, books: Result<Books, Trouble>) -> Result<Verification, Trouble> {
        let (books, reason) = match books.and_then(|books| self.check(None).map(|()| books)) {
            Ok(books) => (Some(books), None),
            Err(flaw @ (Trouble::Damaged(_) | Trouble::Unsound(..))) => {
                (None, Some(multiagent_model::printable(&flaw.to_string())))
            }
            Err(trouble) => return Err(trouble),
        };
        Ok(Verification {
            schema_version: 1,
            engine: ENGINE,
            version: books.as_ref().map(|it| it.epoch.model.version().to_owned()),
            stop: (),
            valid: reason.is_none(),
            reason,
            ledger: books.as_ref().map(|it| it.ledger.to_string()),
            head: books.as_ref().map(|it| it.head.to_string()),
            exchanges: books.map(|it| it.exchanges),
        })
    }
}

/// Whether a history is sound. Only then is anything else known of it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verification {
    schema_version: u64,
    engine: &'static str,
    version: Option<String>,
    stop: (),
    valid: bool,
    reason: Option<String>,
    ledger: Option<String>,
    head: Option<String>,
    exchanges: Option<u64>,
}

impl Verification {
    /// Whether every entry holds.
    pub fn is_valid(&self) -> bool {
        self.valid
    }

    /// The first thing that is wrong.
    pub fn reason(&self) -> Option<&str> {
        self.reason.as_deref()
    }

    /// The version of its last model.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The hash of its last entry.
    pub fn head(&self) -> Option<&str> {
        self.head.as_deref()
    }

    /// How many of its entries are exchanges.
    pub fn exchanges(&self) -> Option<u64> {
        self.exchanges
    }
}
