//! The file, in tables of redb.
//!
//! Entries that are committed together lie in one row, so a commit costs a few pages however many
//! it holds. Every page's checksum is checked when the file is opened.

use std::{fs, io, path::Path, thread, time::Duration};

use multiagent_contract::wire::{self, Reader};
use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction,
    ReadableDatabase, ReadableTable, ReadableTableMetadata, TableDefinition, backends::FileBackend,
};

use crate::{Entry, Hash, Record, Trouble, primed::Primed};

pub(crate) const FILE: &str = "ledger.redb";

const FORMATS: TableDefinition<(), u64> = TableDefinition::new("format");
/// By the number of its first entry: the bytes and the hash of each.
pub(crate) const BLOCKS: TableDefinition<u64, &[u8]> = TableDefinition::new("blocks");
pub(crate) const SNAPSHOTS: TableDefinition<u64, &[u8]> = TableDefinition::new("snapshots");
/// The entry that has each idempotency key.
pub(crate) const KEYS: TableDefinition<&[u8], u64> = TableDefinition::new("keys");

/// A block is closed at this size, so that with its last entry it mostly fits 16 pages.
const BLOCK_BYTES: usize = 63 << 10;
const CACHE_BYTES: usize = 64 << 20;
/// How long to wait for another process to close the file, and in how many tries.
const PATIENCE: (Duration, u32) = (Duration::from_millis(500), 20);

/// How a ledger is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// To read, beside other readers and a shared writer.
    Read,
    /// To write, and let others read. A commit syncs the disk twice.
    Shared,
    /// To write, with no other process. A commit syncs once.
    Exclusive,
}

pub(crate) enum Store {
    Writer(Database),
    Reader(ReadOnlyDatabase),
}

/// What one commit adds.
#[derive(Default)]
pub(crate) struct Batch {
    blocks: Vec<(u64, Vec<u8>)>,
    keys: Vec<(String, u64)>,
    /// That of its last charter, which becomes the file's.
    format: Option<u64>,
    pub(crate) snapshots: Vec<(u64, Vec<u8>)>,
}

impl Batch {
    pub(crate) fn push(&mut self, entry: &Entry, body: &[u8]) {
        if self.blocks.last().is_none_or(|(_, block)| block.len() + body.len() > BLOCK_BYTES) {
            self.blocks.push((entry.sequence, Vec::new()));
        }
        let (_, block) = self.blocks.last_mut().expect("one has just been opened");
        wire::put_bytes(block, body);
        block.extend(entry.hash.0);
        if let Record::Charter(charter) = &entry.record {
            self.format = Some(charter.schema_version);
        }
        self.keys
            .extend(entry.posting().and_then(|it| it.key.clone()).map(|key| (key, entry.sequence)));
    }

    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }
}

/// Makes the names in a folder durable, and its own. Windows cannot open a folder, and does not need to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    for folder in fs::canonicalize(folder)?.ancestors().take(if cfg!(unix) { 2 } else { 0 }) {
        fs::File::open(folder).and_then(|it| it.sync_all()).or_else(|it| {
            if it.kind() == io::ErrorKind::PermissionDenied { Ok(()) } else { Err(it) }
        })?;
    }
    Ok(())
}

pub(crate) fn builder(access: Access) -> Builder {
    let mut builder = Builder::new();
    let mode = if access == Access::Exclusive {
        ConcurrencyMode::ExclusiveWriter
    } else {
        ConcurrencyMode::SingleWriter
    };
    builder
        .set_cache_size(CACHE_BYTES)
        .set_check_integrity_on_open(true)
        .set_concurrency_mode(mode);
    builder
}

impl Store {
    pub(crate) fn start(database: Database) -> Result<Self, redb::Error> {
        let writing = database.begin_write()?;
        writing.open_table(KEYS)?;
        writing.commit()?;
        Ok(Self::Writer(database))
    }

    pub(crate) fn open(folder: &Path, access: Access) -> Result<Self, Trouble> {
        let (path, builder) = (folder.join(FILE), builder(access));
        if !path.is_file() {
            return Err(Trouble::Missing);
        } else if path.metadata()?.len() == 0 {
            return Err(Trouble::Damaged("it is empty".to_owned()));
        }
        let open = || match access {
            Access::Read => match builder.open_read_only(&path) {
                // After a crash, only a writer can tell which commit was the last whole one.
                Err(DatabaseError::RepairAborted) => {
                    builder.open(&path)?.close().and_then(|()| builder.open_read_only(&path))
                }
                opened => opened,
            }
            .map(Self::Reader),
            _ => {
                let file = fs::File::options().read(true).write(true).open(&path)?;
                builder.create_with_backend(Primed::new(FileBackend::new(file))).map(Self::Writer)
            }
        };
        let mut opened = open();
        for _ in 0..PATIENCE.1 {
            if matches!(
                opened,
                Err(DatabaseError::DatabaseAlreadyOpen | DatabaseError::RepairAborted)
            ) {
                thread::sleep(PATIENCE.0 / PATIENCE.1);
                opened = open();
            }
        }
        opened.map_err(Trouble::of)
    }

    /// The file as it is now, whatever is committed later.
    pub(crate) fn view(&self) -> Result<View, Trouble> {
        Ok(View(match self {
            Self::Writer(database) => database.begin_read().map_err(Trouble::of)?,
            Self::Reader(database) => database.begin_read().map_err(Trouble::of)?,
        }))
    }

    /// Returns once it is durable.
    pub(crate) fn commit(&self, batch: &Batch) -> Result<(), Trouble> {
        let Self::Writer(database) = self else { return Err(Trouble::ReadOnly) };
        let commit = || -> Result<(), redb::Error> {
            let writing = database.begin_write()?;
            for (table, rows) in [(BLOCKS, &batch.blocks), (SNAPSHOTS, &batch.snapshots)] {
                if !rows.is_empty() {
                    let mut table = writing.open_table(table)?;
                    rows.iter()
                        .try_for_each(|(at, bytes)| table.insert(at, &bytes[..]).map(drop))?;
                }
            }
            if let Some(format) = batch.format {
                writing.open_table(FORMATS)?.insert((), format)?;
            }
            if !batch.keys.is_empty() {
                let mut table = writing.open_table(KEYS)?;
                batch
                    .keys
                    .iter()
                    .try_for_each(|(key, at)| table.insert(key.as_bytes(), at).map(drop))?;
            }
            Ok(writing.commit()?)
        };
        if batch.blocks.is_empty() {
            return Ok(());
        }
        commit().map_err(|cause| match cause {
            redb::Error::Io(cause) => Trouble::Disk(cause),
            other => Trouble::Disk(io::Error::other(other.to_string())),
        })
    }
}

pub(crate) struct View(ReadTransaction);

impl View {
    pub(crate) fn check_format(&self) -> Result<(), Trouble> {
        match self.0.open_table(FORMATS).map_err(Trouble::of)?.get(()).map_err(Trouble::of)? {
            Some(format) => crate::check_format(format.value()),
            None => Err(Trouble::Damaged("it states no format".to_owned())),
        }
    }

    /// The last snapshot that is not after an entry.
    pub(crate) fn snapshot(&self, sequence: u64) -> Result<(u64, Vec<u8>), Trouble> {
        let table = self.0.open_table(SNAPSHOTS).map_err(Trouble::of)?;
        let last = table.range(..=sequence).and_then(|mut it| it.next_back().transpose());
        let last =
            last.map_err(Trouble::of)?.map(|(at, bytes)| (at.value(), bytes.value().to_vec()));
        last.ok_or_else(|| Trouble::Damaged("it has no snapshot".to_owned()))
    }

    /// The entries that have a snapshot.
    pub(crate) fn snapshots(&self) -> Result<Vec<u64>, redb::Error> {
        self.0.open_table(SNAPSHOTS)?.iter()?.map(|row| Ok(row?.0.value())).collect()
    }

    pub(crate) fn keyed(&self, key: &str) -> Result<Option<u64>, redb::Error> {
        Ok(self.0.open_table(KEYS)?.get(key.as_bytes())?.map(|it| it.value()))
    }

    pub(crate) fn keys(&self) -> Result<u64, redb::Error> {
        Ok(self.0.open_table(KEYS)?.len()?)
    }

    /// Shows `visit` the number, the bytes and the hash of each entry from one on, for as long as it
    /// asks for more.
    pub(crate) fn scan<E: From<Trouble>>(
        &self,
        from: u64,
        mut visit: impl FnMut(u64, &[u8], Hash) -> Result<bool, E>,
    ) -> Result<(), E> {
        let table = self.0.open_table(BLOCKS).map_err(Trouble::of)?;
        let first = table.range(..=from).and_then(|mut it| it.next_back().transpose());
        let mut next = first.map_err(Trouble::of)?.map_or(0, |(at, _)| at.value());
        for row in table.range(next..).map_err(Trouble::of)? {
            let (at, block) = row.map_err(Trouble::of)?;
            if at.value() != next {
                return Err(Trouble::unsound(next, "it is missing, or out of its place").into());
            }
            let mut reader = Reader(block.value());
            while !reader.0.is_empty() {
                let entry = reader.bytes().zip(reader.take(32).and_then(|it| it.try_into().ok()));
                let (body, hash) =
                    entry.ok_or_else(|| Trouble::unsound(next, "it is cut short"))?;
                if next >= from && !visit(next, body, Hash(hash))? {
                    return Ok(());
                }
                next += 1;
            }
        }
        if next > from { Ok(()) } else { Err(Trouble::unsound(next, "it is missing").into()) }
    }
}
