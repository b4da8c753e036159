//! Where a ledger stands after some entry, and the only ways to the next. No disk is touched here.

use std::sync::Arc;

use multiagent_contract::{
    Denial, Order, SigningKey, State,
    wire::{self, Reader},
};
use multiagent_kernel::Economy;

use crate::{
    Charter, Entry, Epoch, Hash, Objection, Posting, Proof, Trouble, check_format, entry::Record,
    migration,
};

/// A ledger after some entry. A clone takes constant time.
#[derive(Clone, Debug)]
pub struct Books {
    /// The hash of the first entry.
    pub ledger: Hash,
    /// The number of the last entry.
    pub sequence: u64,
    /// Its hash.
    pub head: Hash,
    /// How many of the entries are exchanges.
    pub exchanges: u64,
    /// The model and the owners in force.
    pub epoch: Arc<Epoch>,
    /// The balances and the nonces.
    pub state: State,
}

/// An entry that has been made, and its bytes.
pub(crate) type Made = (Entry, Vec<u8>);

/// A charter that has passed every check, and is not yet recorded.
#[derive(Debug)]
pub struct Draft {
    /// Where the ledger would stand.
    pub books: Books,
    pub(crate) made: Made,
}

impl Draft {
    /// The first entry of a ledger.
    pub fn first(charter: Charter) -> Result<Self, Objection> {
        Books::found(charter).map(|(books, made)| Self { books, made })
    }

    /// A move from some books. `keys` sign for those who must agree.
    pub fn next(
        books: &Books,
        mut charter: Charter,
        keys: &[&SigningKey],
    ) -> Result<Self, Objection> {
        charter.signatures = migration::sign(books, &charter, keys)?;
        let mut books = books.clone();
        books.migrate(charter).map(|made| Self { books, made })
    }
}

impl Books {
    fn found(charter: Charter) -> Result<(Self, Made), Objection> {
        if !charter.signatures.is_empty() {
            return Err(Objection::Needless);
        }
        let record = Record::Charter(Box::new(charter.clone()));
        let body = record.to_bytes();
        let hash = Hash::default().then(0, &body);
        let epoch = Arc::new(Epoch::new(&charter, 0, hash)?);
        let seed = epoch.public_seed.unwrap_or_default();
        let state = State::new(Economy::open_with_seed(epoch.terms.rules.clone(), seed));
        let books = Self {
            ledger: hash,
            sequence: 0,
            head: hash,
            exchanges: 0,
            epoch: epoch.clone(),
            state,
        };
        Ok((books, (Entry { sequence: 0, hash, epoch, record }, body)))
    }

    /// `prove` is asked for the proof of a draw, given its input. What it gives is checked.
    pub(crate) fn post(
        &mut self,
        order: Order,
        key: Option<String>,
        prove: impl FnOnce(&[u8]) -> Option<Proof>,
    ) -> Result<Made, Denial> {
        let mut proof = None;
        let receipt = self.state.step(&self.epoch.terms, &order, |draws| {
            let (seed, proved) = self.epoch.seed(draws, prove)?;
            proof = proved;
            Some(seed)
        })?;
        self.exchanges += 1;
        Ok(self.chain(Record::Posting(Posting { order, key, receipt, proof })))
    }

    fn migrate(&mut self, charter: Charter) -> Result<Made, Objection> {
        let epoch = Epoch::new(&charter, self.sequence + 1, self.ledger)?;
        migration::check_consent(self, &epoch, &charter)?;
        self.state = migration::carry(self, &epoch)?;
        self.epoch = Arc::new(epoch);
        Ok(self.chain(Record::Charter(Box::new(charter))))
    }

    fn chain(&mut self, record: Record) -> Made {
        let body = record.to_bytes();
        self.sequence += 1;
        self.head = self.head.then(self.sequence, &body);
        (
            Entry { sequence: self.sequence, hash: self.head, epoch: self.epoch.clone(), record },
            body,
        )
    }

    /// Takes the order and its proof, or the charter, of a record again, after some books or as the
    /// first. Nothing else in it is read, so the entry is the same only if all the rest was true.
    pub(crate) fn redo(books: &mut Option<Self>, record: Record) -> Result<Made, Trouble> {
        let sequence = books.as_ref().map_or(0, |books| books.sequence + 1);
        if let Record::Charter(charter) = &record {
            check_format(charter.schema_version)?;
        }
        let made = match (books.as_mut(), record) {
            (Some(books), Record::Charter(charter)) => {
                books.migrate(*charter).map_err(|it| it.to_string())
            }
            (Some(books), Record::Posting(it)) => {
                books.post(it.order, it.key, |_| it.proof).map_err(|it| it.to_string())
            }
            (None, Record::Posting(_)) => Err("a ledger starts with its model".to_owned()),
            (None, Record::Charter(charter)) => {
                Self::found(*charter).map_err(|it| it.to_string()).map(|(first, made)| {
                    *books = Some(first);
                    made
                })
            }
        };
        made.map_err(|why| Trouble::Unsound(sequence, why))
    }

    /// All of it but the model, sealed with a hash of the rest.
    pub(crate) fn snapshot(&self) -> Vec<u8> {
        let mut bytes = [self.ledger.0, self.head.0].concat();
        wire::put_number(&mut bytes, self.exchanges);
        wire::put_number(&mut bytes, self.epoch.sequence);
        bytes.extend(self.state.to_bytes());
        bytes.extend(Hash::default().then(self.sequence, &bytes).0);
        bytes
    }

    /// `epoch` loads the charter at an entry, given the ledger's identity.
    pub(crate) fn resume(
        sequence: u64,
        snapshot: &[u8],
        epoch: impl FnOnce(u64, Hash) -> Result<Arc<Epoch>, Trouble>,
    ) -> Result<Self, Trouble> {
        let damaged =
            || Trouble::Damaged(format!("the snapshot at entry {sequence} cannot be read"));
        let parts = || {
            let (bytes, seal) = snapshot.split_last_chunk()?;
            let mut reader =
                Reader(Some(bytes).filter(|_| Hash::default().then(sequence, bytes).0 == *seal)?);
            let mut hash = || reader.take(32)?.try_into().ok().map(Hash);
            Some((hash()?, hash()?, reader.number()?, reader.number()?, reader.0))
        };
        let (ledger, head, exchanges, charter, state) = parts().ok_or_else(damaged)?;
        let epoch = epoch(charter, ledger)?;
        let state = State::from_bytes(epoch.terms.rules.clone(), state).ok_or_else(damaged)?;
        Ok(Self { ledger, sequence, head, exchanges, epoch, state })
    }
}
