//! A ledger on disk. Nothing is handed out before it is durable.

use std::{
    cell::LazyCell,
    collections::HashMap,
    fs,
    io::{self, BufRead},
    path::{Path, PathBuf},
};

use multiagent_contract::{Denial, SigningKey};
use redb::backends::FileBackend;

use crate::{
    Access, Books, Draft, Entry, Hash, NamedOrder, Proof, Rejection, Trouble,
    books::Made,
    entry::Record,
    export,
    reading::{epoch, parse},
    secret,
    store::{self, Batch, FILE, Store},
};

/// The cost of the orders between two snapshots, besides some for each slot. Opening replays no more.
const SNAPSHOT_COST: u64 = if cfg!(test) { 60 } else { 200_000 };
const SLOT_COST: u64 = 8;
/// The blocks in one commit of an import.
const IMPORTED_BLOCKS: usize = 256;

/// An order that is in the journal.
#[derive(Clone, Debug)]
pub struct Applied {
    /// Its entry.
    pub entry: Entry,
    /// Whether it was there already, under its key.
    pub is_retry: bool,
}

/// A ledger that is open.
pub struct Journal {
    store: Store,
    folder: PathBuf,
    books: Books,
    /// The cost of the orders since the last snapshot.
    unsaved: u64,
}

/// Adds an entry to a batch, with a snapshot if one is due. A charter always has one.
fn record(batch: &mut Batch, unsaved: &mut u64, books: &Books, (entry, body): &Made) {
    batch.push(entry, body);
    *unsaved = entry.posting().map_or(u64::MAX, |it| *unsaved + it.cost());
    if *unsaved >= SNAPSHOT_COST + SLOT_COST * books.epoch.terms.rules.slots().len() as u64 {
        batch.snapshots.push((books.sequence, books.snapshot()));
        *unsaved = 0;
    }
}

impl Journal {
    /// Starts a ledger in a folder, which is made if need be, with the secret that it names, if any.
    pub fn create(
        folder: &Path,
        draft: &Draft,
        secret: Option<&SigningKey>,
    ) -> Result<(), Trouble> {
        Self::write_whole(folder, |store| Self::enact(store, folder, draft, secret))
    }

    /// A secret is durable before the charter that names it.
    pub(crate) fn enact(
        store: &Store,
        folder: &Path,
        draft: &Draft,
        secret: Option<&SigningKey>,
    ) -> Result<(), Trouble> {
        if let Some(secret) = secret {
            secret::save(folder, secret)?;
        }
        let mut batch = Batch::default();
        record(&mut batch, &mut 0, &draft.books, &draft.made);
        store.commit(&batch)
    }

    /// Makes a ledger of an export, if all of it is sound. `check` is shown each entry, and then none.
    pub fn import(
        folder: &Path,
        lines: impl BufRead,
        mut check: impl FnMut(Option<&Entry>) -> Result<(), Trouble>,
    ) -> Result<(), Trouble> {
        Self::write_whole(folder, |store| {
            let (mut batch, mut unsaved) = (Batch::default(), 0);
            export::replay(lines, |books, made| {
                check(Some(&made.0))?;
                record(&mut batch, &mut unsaved, books, &made);
                if batch.blocks() < IMPORTED_BLOCKS {
                    Ok(())
                } else {
                    store.commit(&std::mem::take(&mut batch))
                }
            })?;
            check(None)?;
            store.commit(&batch)
        })
    }

    /// The file gets its name only once it is whole, and never in place of another.
    fn write_whole(
        folder: &Path,
        fill: impl FnOnce(&Store) -> Result<(), Trouble>,
    ) -> Result<(), Trouble> {
        if folder.join(FILE).exists() {
            return Err(Trouble::Exists);
        }
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new()
            .prefix(".ledger-")
            .make_in(folder, |it| fs::File::create_new(it))?;
        let database = store::builder(Access::Exclusive)
            .create_with_backend(FileBackend::new(draft.reopen()?));
        fill(&Store::start(database.map_err(Trouble::of)?)?)?;
        draft.persist_noclobber(folder.join(FILE)).map_err(|it| match it.error.kind() {
            io::ErrorKind::AlreadyExists => Trouble::Exists,
            _ => it.error.into(),
        })?;
        Ok(store::sync_folder(folder)?)
    }

    /// Opens a ledger from its last snapshot.
    pub fn open(folder: &Path, access: Access) -> Result<Self, Trouble> {
        Self::of(Store::open(folder, access)?, folder)
    }

    pub(crate) fn of(store: Store, folder: &Path) -> Result<Self, Trouble> {
        let view = store.view()?;
        view.check_format()?;
        let (books, unsaved) = view.books_at(u64::MAX)?;
        drop(view);
        Ok(Self { store, folder: folder.to_owned(), books, unsaved })
    }

    /// Where it stood when it was opened, or last written to by this process.
    pub fn books(&self) -> &Books {
        &self.books
    }

    /// Where it stood after an entry.
    pub fn books_at(&self, sequence: u64) -> Result<Books, Trouble> {
        let (books, _) = self.store.view()?.books_at(sequence)?;
        if books.sequence == sequence { Ok(books) } else { Err(Trouble::NoEntry(sequence)) }
    }

    /// Takes some orders in turn, and commits those that are accepted together.
    ///
    /// After an error, either all of those are in the file or none is. Opening it again shows which.
    pub fn apply<'a>(
        &mut self,
        orders: impl IntoIterator<Item = &'a NamedOrder>,
    ) -> Result<Vec<Result<Applied, Rejection>>, Trouble> {
        let (mut books, mut unsaved, mut batch) =
            (self.books.clone(), self.unsaved, Batch::default());
        let (orders, mut keyed) = (orders.into_iter(), HashMap::<&str, usize>::new());
        let mut answers = Vec::<Result<Applied, Rejection>>::with_capacity(orders.size_hint().0);
        let draw_key = self.books.epoch.draw_key;
        let secret = LazyCell::new(|| draw_key.map(|key| secret::load(&self.folder, &key)));
        let prove = |input: &[u8]| Proof::new(secret.as_ref()?.as_ref().ok()?, input);
        let explain = |denial| match (denial == Denial::NoSeed).then(|| &*secret) {
            Some(Some(Err(cause))) => Rejection::NoSecret(cause.clone()),
            _ => Rejection::Denied(denial),
        };
        for named in orders {
            let earlier = match named.key.as_deref().map(|key| (key, keyed.get(key))) {
                Some((_, Some(&at))) => answers[at].clone().ok().map(|it| it.entry),
                Some((key, None)) => self.keyed(key)?,
                None => None,
            };
            answers.push(match earlier {
                Some(entry) => retry(named, entry),
                None => named.resolve(&books.epoch).and_then(|order| {
                    let made = books.post(order, named.key.clone(), prove).map_err(explain)?;
                    record(&mut batch, &mut unsaved, &books, &made);
                    keyed.extend(named.key.as_deref().map(|key| (key, answers.len())));
                    Ok(Applied { entry: made.0, is_retry: false })
                }),
            });
        }
        self.store.commit(&batch)?;
        (self.books, self.unsaved) = (books, unsaved);
        Ok(answers)
    }

    fn keyed(&self, key: &str) -> Result<Option<Entry>, Trouble> {
        let view = self.store.view()?;
        let Some(sequence) = view.keyed(key)? else { return Ok(None) };
        let is_current = sequence > self.books.epoch.sequence;
        let epoch =
            if is_current { self.books.epoch.clone() } else { view.resume(sequence)?.epoch };
        let (record, hash) = view.record(sequence)?;
        let entry = Entry { sequence, hash, epoch, record }.checked()?;
        let is_right = entry.posting().is_some_and(|it| it.key.as_deref() == Some(key));
        if is_right {
            Ok(Some(entry))
        } else {
            Err(Trouble::unsound(sequence, "it is listed under another key"))
        }
    }

    /// Records a move that was drafted from its present books, with the new secret that it names, if any.
    pub fn migrate(&mut self, draft: Draft, secret: Option<&SigningKey>) -> Result<Entry, Trouble> {
        assert_eq!(draft.books.sequence, self.books.sequence + 1, "the draft is of other books");
        Self::enact(&self.store, &self.folder, &draft, secret)?;
        (self.books, self.unsaved) = (draft.books, 0);
        Ok(draft.made.0)
    }

    /// Shows `visit` every entry. Their hashes are checked, and their steps are not taken again.
    pub fn entries<E: From<Trouble>>(
        &self,
        mut visit: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut head, mut current) = (Hash::default(), None);
        self.store.view()?.scan(0, |sequence, body, hash| {
            head = head.then(sequence, body);
            let record = parse(sequence, body, head == hash)?;
            if let Record::Charter(charter) = &record {
                current = Some(epoch(charter, sequence, self.books.ledger)?);
            }
            let epoch = current
                .clone()
                .ok_or_else(|| Trouble::unsound(sequence, "no model comes before it"))?;
            visit(Entry { sequence, hash, epoch, record }.checked()?).map(|()| true)
        })
    }

    /// Takes every entry again from the first, and holds each snapshot and key against that.
    pub fn verify(
        folder: &Path,
        visit: impl FnMut(&Entry) -> Result<(), Trouble>,
    ) -> Result<Books, Trouble> {
        Store::open(folder, Access::Read)?.view()?.verify(visit)
    }
}

/// The answer to an order whose key is taken: the first one's receipt, if it is the same step.
fn retry(named: &NamedOrder, entry: Entry) -> Result<Applied, Rejection> {
    let is_same = named
        .step_in(&entry.epoch)
        .is_ok_and(|step| entry.posting().is_some_and(|it| it.order.step == step));
    if is_same {
        Ok(Applied { entry, is_retry: true })
    } else {
        Err(Rejection::KeyReused(entry.sequence))
    }
}
