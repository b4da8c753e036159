//! From the rows of the file to entries and books.

use std::sync::Arc;

use multiagent_contract::Movement;
use multiagent_kernel::AccountId;

use crate::{Books, Charter, Entry, Epoch, Hash, Posting, Trouble, entry::Record, store::View};

pub(crate) fn parse(sequence: u64, body: &[u8], is_chained: bool) -> Result<Record, Trouble> {
    if !is_chained {
        return Err(Trouble::unsound(sequence, "its hash does not follow from the entry before"));
    }
    Record::from_bytes(body).ok_or_else(|| Trouble::unsound(sequence, "it cannot be read"))
}

pub(crate) fn epoch(charter: &Charter, sequence: u64, ledger: Hash) -> Result<Arc<Epoch>, Trouble> {
    crate::check_format(charter.schema_version)?;
    Epoch::new(charter, sequence, ledger)
        .map(Arc::new)
        .map_err(|why| Trouble::unsound(sequence, why))
}

/// Takes a stored entry again, and requires the very same bytes.
fn redo(
    books: &mut Option<Books>,
    sequence: u64,
    body: &[u8],
    hash: Hash,
) -> Result<Entry, Trouble> {
    let head = books.as_ref().map(|books| books.head).unwrap_or_default();
    let (entry, _) = Books::redo(books, parse(sequence, body, head.then(sequence, body) == hash)?)?;
    if entry.hash == hash {
        Ok(entry)
    } else {
        Err(Trouble::unsound(sequence, "its receipt is not what its order does"))
    }
}

impl Entry {
    /// Refuses one that was not taken again, and has an id that its model lacks.
    pub(crate) fn checked(self) -> Result<Self, Trouble> {
        let terms = &self.epoch.terms;
        let fits = self.posting().is_none_or(|it| {
            let is_account = |account: &AccountId| account.index() < terms.accounts.len();
            terms.cost(&it.order.step, 0).is_ok()
                && it.order.consents.keys().all(is_account)
                && it.receipt.movements.iter().all(|it| Movement::may_be_of(&terms.rules, it.slot))
                && it.receipt.sent.iter().all(|it| terms.rules.is_declared(it.slot))
        });
        if fits {
            Ok(self)
        } else {
            Err(Trouble::unsound(self.sequence, "it names what its model lacks"))
        }
    }
}

impl View {
    /// One record, which is checked against the hash before it.
    pub(crate) fn record(&self, sequence: u64) -> Result<(Record, Hash), Trouble> {
        let (mut head, mut found) = (Hash::default(), None);
        self.scan(sequence.saturating_sub(1), |at, body, hash| {
            if at == sequence {
                found = Some((parse(at, body, head.then(at, body) == hash)?, hash));
            }
            head = hash;
            Ok::<_, Trouble>(at < sequence)
        })?;
        found.ok_or_else(|| Trouble::unsound(sequence, "it is missing"))
    }

    /// The books of the last snapshot that is not after an entry.
    pub(crate) fn resume(&self, sequence: u64) -> Result<Books, Trouble> {
        let (at, snapshot) = self.snapshot(sequence)?;
        Books::resume(at, &snapshot, |at, ledger| match self.record(at)? {
            (Record::Charter(charter), _) => epoch(&charter, at, ledger),
            _ => Err(Trouble::unsound(at, "a snapshot takes it for a model")),
        })
    }

    /// The books after an entry or else the last, and the cost of the orders since their snapshot.
    pub(crate) fn books_at(&self, last: u64) -> Result<(Books, u64), Trouble> {
        let resumed = self.resume(last)?;
        let (first, head) = (resumed.sequence, resumed.head);
        let (mut books, mut cost) = (Some(resumed), 0);
        self.scan(first, |sequence, body, hash| {
            if sequence > first {
                cost += redo(&mut books, sequence, body, hash)?.posting().map_or(0, Posting::cost);
            } else if hash != head {
                return Err(Trouble::unsound(
                    sequence,
                    "it is not the one that its snapshot was taken at",
                ));
            }
            Ok(sequence < last)
        })?;
        Ok((books.expect("they were resumed"), cost))
    }

    pub(crate) fn verify(
        &self,
        mut visit: impl FnMut(&Entry) -> Result<(), Trouble>,
    ) -> Result<Books, Trouble> {
        self.check_format()?;
        let (mut books, mut keys, mut snapshots) =
            (None, 0, self.snapshots()?.into_iter().peekable());
        self.scan(0, |sequence, body, hash| {
            let entry = redo(&mut books, sequence, body, hash)?;
            let is_due = snapshots.next_if_eq(&sequence).is_some() || entry.posting().is_none();
            if is_due
                && Some(self.snapshot(sequence)?)
                    != books.as_ref().map(|it| (sequence, it.snapshot()))
            {
                return Err(Trouble::unsound(
                    sequence,
                    "its snapshot is not the state that it leads to",
                ));
            }
            if let Some(key) = entry.posting().and_then(|it| it.key.as_deref()) {
                keys += 1;
                if self.keyed(key)? != Some(sequence) {
                    return Err(Trouble::unsound(sequence, "its key is not listed as its own"));
                }
            }
            visit(&entry).map(|()| true)
        })?;
        let books = books.expect("a scan finds an entry, or fails");
        if snapshots.next().is_some() || self.keys()? != keys {
            return Err(Trouble::unsound(
                books.sequence + 1,
                "it is missing, though a snapshot or a key is left of it",
            ));
        }
        Ok(books)
    }
}
