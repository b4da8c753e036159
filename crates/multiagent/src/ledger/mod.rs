//! A durable, signed ledger that runs a model.
//!
//! ```
//! use multiagent::{Exchange, Model, Rate, ledger::{Charter, Ledger, Order}};
//!
//! let wages = Rate::new("wages").produce(5, "gold");
//! let model = Model::builder().currency("gold").rate(wages).build()?;
//! let folder = tempfile::tempdir()?;
//!
//! let mut ledger = Ledger::create(&folder, &Charter::new(&model))?;
//! let payday = Order::new(Exchange::new("wages").times(3)).key("week 1");
//! ledger.apply(&[payday.clone(), payday])?;
//! drop(ledger);
//! assert_eq!(Ledger::read(&folder)?.statement().economy().balance("gold")?, 15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod admission;
mod charter;
mod entry;
mod keys;
mod order;
mod problem;
mod statement;
mod verification;

use std::{
    fmt,
    io::BufRead,
    path::{Path, PathBuf},
};

use multiagent_ledger::{self as inner, Access, Journal, Trouble};
use multiagent_model::Built;

pub use self::{
    charter::Charter,
    entry::Entry,
    keys::{PublicKey, SecretKey},
    order::{Order, Rejection, Signer},
    statement::Statement,
    verification::{Verification, verify, verify_export},
};
use self::{problem::blame, verification::Anchor};
use crate::{Error, Model};

/// A model, then every exchange with its receipt, chained by hash, in a folder.
pub struct Ledger {
    journal: Journal,
    folder: PathBuf,
    /// That of the journal's last charter.
    model: Model,
}

/// A ledger's own copy of a model, whose ids are therefore the same.
fn model_of(epoch: &inner::Epoch) -> Model {
    let checked = multiagent_model::Model::new(epoch.model.document().clone());
    Model::new(Built::from(checked.expect("it has been checked once")))
}

impl Ledger {
    /// Starts a ledger in a folder, which is made if need be, and opens it.
    ///
    /// If the model has chance, the folder also gets the secret of the draws, in `draws-….key`.
    /// Whoever can read that file can foresee them. Nothing but a draw needs it.
    pub fn create(folder: impl AsRef<Path>, charter: &Charter) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let blame = blame(folder);
        let (draft, secret) = charter.draft(inner::FORMAT, None, &[], |it| blame(it.into()))?;
        Journal::create(folder, &draft, secret.as_ref()).map_err(blame)?;
        Self::open(folder)
    }

    /// Makes a ledger of the lines of an export, if they [verify](verify_export), and opens it.
    /// An export holds no secret, so the copy makes no draw until it has one.
    pub fn import(
        folder: impl AsRef<Path>,
        lines: impl BufRead,
        head: Option<&str>,
    ) -> Result<Self, Error> {
        let mut anchor = Anchor::new(head)?;
        Journal::import(folder.as_ref(), lines, |entry| anchor.check(entry))
            .map_err(blame(folder.as_ref()))?;
        Self::open(folder)
    }

    /// Opens one to write. Others may read it meanwhile, and a second writer gets an error.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::with(folder.as_ref(), Access::Shared)
    }

    /// The same, but nobody else can even read it. A commit then syncs the disk once, not twice.
    pub fn open_exclusive(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::with(folder.as_ref(), Access::Exclusive)
    }

    /// Opens one to read.
    pub fn read(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Self::with(folder.as_ref(), Access::Read)
    }

    fn with(folder: &Path, access: Access) -> Result<Self, Error> {
        let journal = Journal::open(folder, access).map_err(blame(folder))?;
        Ok(Self { model: model_of(&journal.books().epoch), journal, folder: folder.to_owned() })
    }

    /// The model in force.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Takes some orders in turn, and returns once those that are accepted are durable, together.
    /// Each gets its entry, or the reason that it has changed nothing.
    ///
    /// After an error, either all that were accepted are in the file or none is. Open the ledger
    /// again, and send them again under their [keys](Order::key).
    pub fn apply(&mut self, orders: &[Order]) -> Result<Vec<Result<Entry, Rejection>>, Error> {
        let answers =
            self.journal.apply(orders.iter().map(|order| &order.0)).map_err(blame(&self.folder))?;
        let answers = answers.into_iter().map(|answer| match answer {
            Ok(inner::Applied { entry, is_retry }) => Ok(Entry { entry, is_retry }),
            Err(rejection) => Err(Rejection::of(&self.model, rejection)),
        });
        Ok(answers.collect())
    }

    /// Records a move to another model or other terms, if it loses no balance and breaks no cap or
    /// invariant. [`Statement::charter`] gives the terms in force, to start from.
    ///
    /// `keys` must hold that of the [migrator](Charter::migrator) or else of every owner, and that of
    /// each owner whose key or standing offers it changes, or what the clock takes from it.
    /// A ledger of format 1 stays in that format,
    /// and needs only the latter.
    pub fn migrate(&mut self, charter: &Charter, keys: &[SecretKey]) -> Result<Entry, Error> {
        self.move_to(self.journal.books().epoch.format, charter, keys)
    }

    /// The same, but a ledger of format 1 also moves to the present format. From then on its draws
    /// come from a secret, and it is closed as a new ledger is.
    pub fn upgrade(&mut self, charter: &Charter, keys: &[SecretKey]) -> Result<Entry, Error> {
        self.move_to(inner::FORMAT, charter, keys)
    }

    fn move_to(
        &mut self,
        format: u64,
        charter: &Charter,
        keys: &[SecretKey],
    ) -> Result<Entry, Error> {
        let blame = blame(&self.folder);
        let (draft, secret) =
            charter.draft(format, Some(self.journal.books()), keys, |it| blame(it.into()))?;
        let entry = self.journal.migrate(draft, secret.as_ref()).map_err(blame)?;
        self.model = model_of(&entry.epoch);
        Ok(Entry { entry, is_retry: false })
    }

    /// Where it stood when it was opened, or last written to through this value.
    pub fn statement(&self) -> Statement {
        Statement { books: self.journal.books().clone(), model: self.model.clone() }
    }

    /// Where it stood after an entry. The first, which is the model, is 0.
    pub fn statement_at(&self, sequence: u64) -> Result<Statement, Error> {
        let books = self.journal.books_at(sequence).map_err(blame(&self.folder))?;
        Ok(Statement { model: model_of(&books.epoch), books })
    }

    /// Shows `visit` every entry in order. Their JSON, one to a line, is an export.
    pub fn entries<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        enum Halt<E> {
            Ledger(Trouble),
            Visitor(E),
        }
        impl<E> From<Trouble> for Halt<E> {
            fn from(trouble: Trouble) -> Self {
                Self::Ledger(trouble)
            }
        }
        let visited = self
            .journal
            .entries(|entry| visit(Entry { entry, is_retry: false }).map_err(Halt::Visitor));
        visited.map_err(|halt| match halt {
            Halt::Ledger(trouble) => blame(&self.folder)(trouble).into(),
            Halt::Visitor(cause) => cause,
        })
    }

    /// The same for the exchanges that an account has signed, or that have changed its balances or
    /// sent it goods.
    pub fn history<E: From<Error>>(
        &self,
        account: &str,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut is_known = false;
        self.entries(|entry| {
            let id = entry.entry.epoch.model.names().account(account).ok();
            is_known |= id.is_some();
            if id.is_some_and(|id| entry.concerns(id)) { visit(entry) } else { Ok(()) }
        })?;
        let declared = self.model.checked().document().accounts.iter().map(|it| &it.name);
        let unknown =
            || crate::error::Misuse::unknown(multiagent_model::Kind::Account, account, declared);
        if is_known { Ok(()) } else { Err(Error::of(unknown()).into()) }
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Ledger").field(&self.folder).finish()
    }
}
