//! What needs the inside of the file: a disk that fails, and rows that are rewritten.

use std::{
    io,
    path::Path,
    sync::{Arc, Mutex},
};

use multiagent_evidence::Pairs;
use multiagent_formats::{File, Options, read};
use redb::{BackendError, Builder, Database, ReadableDatabase, ReadableTable, StorageBackend};

use crate::{
    Books, Charter, Draft, Entry, FORMAT, Hash, Journal, NamedOrder, Trouble,
    entry::Record,
    store::{BLOCKS, Batch, KEYS, SNAPSHOTS, Store},
};

/// A disk that fails from some write on, and at a power cut keeps any part of what was not synced.
#[derive(Debug, Default)]
struct Platter {
    seen: Vec<u8>,
    synced: Vec<u8>,
    writes_left: Option<usize>,
}

#[derive(Clone, Debug, Default)]
struct Disk(Arc<Mutex<Platter>>);

impl Disk {
    fn write_to(&self, change: impl FnOnce(&mut Platter)) -> Result<(), BackendError> {
        let mut platter = self.0.lock().unwrap();
        match &mut platter.writes_left {
            Some(0) => return Err(io::Error::from(io::ErrorKind::StorageFull).into()),
            Some(left) => *left -= 1,
            None => {}
        }
        change(&mut platter);
        Ok(())
    }

    fn after_power_cut(&self, rng: &mut fastrand::Rng) -> Self {
        let Platter { seen, synced, .. } = &*self.0.lock().unwrap();
        let mut left = synced.clone();
        left.resize(seen.len().max(synced.len()), 0);
        let kept = left.chunks_mut(512).zip(seen.chunks(512)).filter(|_| rng.u8(..8) > 0);
        kept.for_each(|(old, new)| old[..new.len()].copy_from_slice(new));
        Self(Arc::new(Mutex::new(Platter { seen: left.clone(), synced: left, writes_left: None })))
    }

    fn database(&self) -> Database {
        Builder::new().set_check_integrity_on_open(true).create_with_backend(self.clone()).unwrap()
    }

    fn journal(&self) -> Result<Journal, Trouble> {
        Journal::of(Store::Writer(self.database()), Path::new(""))
    }

    fn verify(&self) -> Result<Books, Trouble> {
        Store::Writer(self.database()).view()?.verify(|_| Ok(()))
    }
}

impl StorageBackend for Disk {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.lock().unwrap().seen.len() as u64)
    }

    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        let platter = self.0.lock().unwrap();
        let bytes = platter.seen.get(offset as usize..offset as usize + out.len());
        out.copy_from_slice(bytes.ok_or(io::Error::from(io::ErrorKind::UnexpectedEof))?);
        Ok(())
    }

    fn set_len(&self, length: u64) -> Result<(), BackendError> {
        self.write_to(|it| it.seen.resize(length as usize, 0))
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.write_to(|it| it.synced.clone_from(&it.seen))
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.write_to(|it| it.seen[offset as usize..][..data.len()].copy_from_slice(data))
    }
}

fn founded() -> Disk {
    let rules =
        "currency gold\naccount ann: 1000000 gold\naccount bob\nrate pay: gold -> bob.gold\n";
    let built =
        read(&[File { name: "a.econ".into(), bytes: rules.into() }], &Options::default()).unwrap();
    let (owners, signatures, model) =
        (Pairs::default(), Pairs::default(), built.model.document().clone());
    let charter = Charter {
        schema_version: FORMAT,
        salt: "test".into(),
        seed: None,
        draw_key: None,
        open: Default::default(),
        owners,
        signatures,
        model,
    };
    let disk = Disk::default();
    let (store, draft) = (Store::start(disk.database()).unwrap(), Draft::first(charter).unwrap());
    Journal::enact(&store, Path::new(""), &draft, None).unwrap();
    disk
}

/// Three payments, each with its own amount and key.
fn orders(group: u64) -> Vec<NamedOrder> {
    let order = |n| format!(r#"{{"rate": "pay", "units": "{}", "key": "k{n}"}}"#, n + 1);
    (3 * group..3 * group + 3).map(|n| serde_json::from_str(&order(n)).unwrap()).collect()
}

const GROUPS: u64 = 20;

fn filled() -> (Disk, Vec<Entry>) {
    let (disk, mut entries) = (founded(), Vec::new());
    let mut journal = disk.journal().unwrap();
    (0..GROUPS).for_each(|group| drop(journal.apply(&orders(group)).unwrap()));
    let keep = |entry| {
        entries.push(entry);
        Ok::<_, Trouble>(())
    };
    journal.entries(keep).unwrap();
    (disk, entries)
}

#[test]
fn a_failed_write_and_a_power_cut_at_any_point_lose_no_receipt_and_split_no_group() {
    let head = filled().0.verify().unwrap().head;
    let mut failures = 0;
    for writes in 0.. {
        let disk = founded();
        let mut journal = disk.journal().unwrap();
        disk.0.lock().unwrap().writes_left = Some(writes);
        let receipts: Vec<_> =
            (0..GROUPS).map_while(|group| journal.apply(&orders(group)).ok()).flatten().collect();
        if receipts.len() as u64 == 3 * GROUPS {
            break;
        }
        assert!(matches!(journal.apply(&orders(GROUPS)), Err(Trouble::Disk(_))));
        assert_eq!(journal.books().exchanges, receipts.len() as u64);

        let disk = disk.after_power_cut(&mut fastrand::Rng::with_seed(writes as u64));
        let kept = disk.verify().unwrap().exchanges;
        assert!([0, 3].contains(&(kept - receipts.len() as u64)), "{writes}");
        let mut journal = disk.journal().unwrap();
        let again: Vec<_> = (0..GROUPS)
            .flat_map(|group| journal.apply(&orders(group)).unwrap())
            .map(Result::unwrap)
            .collect();
        assert!(
            receipts.iter().zip(&again).all(
                |(old, new)| new.is_retry && old.as_ref().unwrap().entry.hash == new.entry.hash
            )
        );
        assert_eq!(journal.books().head, head);
        failures += 1;
    }
    assert!(failures > 3 * GROUPS, "{failures}");
}

#[test]
fn every_past_state_is_the_same_from_a_snapshot_as_from_the_start() {
    let (disk, entries) = filled();
    let (journal, mut books) = (disk.journal().unwrap(), None);
    for entry in entries {
        Books::redo(&mut books, entry.record).unwrap();
        assert_eq!(
            journal.books_at(entry.sequence).unwrap().snapshot(),
            books.as_ref().unwrap().snapshot()
        );
    }
    assert!(matches!(journal.books_at(3 * GROUPS + 1), Err(Trouble::NoEntry(_))));
    drop(journal);
    assert!(
        disk.database()
            .begin_read()
            .unwrap()
            .open_table(SNAPSHOTS)
            .unwrap()
            .iter()
            .unwrap()
            .count()
            > 2
    );
}

/// Writes some entries in place of the true ones, as someone with redb could, and perhaps with new hashes.
fn rewritten(entries: &[Entry], is_rehashed: bool) -> Disk {
    let (disk, mut batch, mut head) = (filled().0, Batch::default(), Hash::default());
    for (sequence, entry) in (0..).zip(entries) {
        let body = entry.record.to_bytes();
        head = if is_rehashed { head.then(sequence, &body) } else { entry.hash };
        batch.push(&Entry { sequence, hash: head, ..entry.clone() }, &body);
    }
    let database = disk.database();
    let writing = database.begin_write().unwrap();
    writing.delete_table(BLOCKS).unwrap();
    writing.commit().unwrap();
    Store::Writer(database).commit(&batch).unwrap();
    disk
}

#[test]
fn an_entry_that_is_changed_removed_or_moved_is_caught_even_with_new_hashes() {
    let (_, entries) = filled();
    assert!(rewritten(&entries, true).verify().is_ok());
    for at in (1..entries.len()).step_by(4).chain([entries.len() - 1]) {
        let mut forgeries = vec![entries.clone(); 3];
        if let Record::Posting(posting) = &mut forgeries[0][at].record {
            posting.receipt.movements[1].after += 1u8;
        }
        forgeries[1].remove(at);
        forgeries[2].swap(at - 1, at);
        for (forgery, is_rehashed) in forgeries.iter().flat_map(|it| [(it, false), (it, true)]) {
            assert!(
                matches!(rewritten(forgery, is_rehashed).verify(), Err(Trouble::Unsound(..))),
                "{at}"
            );
        }
    }
}

#[test]
fn a_snapshot_or_a_key_that_is_not_the_journals_is_caught() {
    let edit = |change: &dyn Fn(&redb::WriteTransaction)| {
        let disk = filled().0;
        let database = disk.database();
        let writing = database.begin_write().unwrap();
        change(&writing);
        writing.commit().unwrap();
        disk
    };
    let journal = filled().0.journal().unwrap();
    let richer = Books { state: journal.books_at(1).unwrap().state, ..journal.books().clone() };
    let disk = edit(&|it| {
        drop(it.open_table(SNAPSHOTS).unwrap().insert(richer.sequence, &richer.snapshot()[..]))
    });
    assert!(matches!(disk.verify(), Err(Trouble::Unsound(..))));
    let disk = edit(&|it| {
        drop(it.open_table(SNAPSHOTS).unwrap().insert(richer.sequence, &richer.snapshot()[1..]))
    });
    assert!(matches!(disk.journal(), Err(Trouble::Damaged(_))));
    let disk = edit(&|it| drop(it.open_table(KEYS).unwrap().remove(&b"k7"[..])));
    assert!(matches!(disk.verify(), Err(Trouble::Unsound(8, _))));
}
