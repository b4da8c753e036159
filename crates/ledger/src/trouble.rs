//! Why an order is not taken, why a model is not, and why the ledger cannot go on.

use std::io;

use multiagent_claims::StepError;
use multiagent_contract::Denial;
use multiagent_kernel::Integer;
use multiagent_model::{Cause, Fault};

use crate::NoSecret;

/// Why an order has changed nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Rejection {
    #[error(transparent)]
    Step(#[from] StepError),
    #[error("{0}")]
    Malformed(&'static str),
    #[error("its key was used for another step, at entry {0}")]
    KeyReused(u64),
    #[error(transparent)]
    Denied(#[from] Denial),
    #[error(transparent)]
    NoSecret(NoSecret),
}

/// Why a ledger cannot start with a model and some owners, or move to them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Objection {
    #[error("the model is not valid: {0}")]
    Model(#[from] Fault),
    #[error(transparent)]
    Account(#[from] Cause),
    #[error("the key for `{}` is not an Ed25519 public key that can be relied on", .0.escape_debug())]
    Key(String),
    #[error("the ledger already has this model and these terms")]
    Same,
    #[error("`{0}` has an owner, so it cannot be open to everyone")]
    OwnedAndOpen(String),
    #[error("`{0}` has no owner, so it cannot be the migrator")]
    UnownedMigrator(String),
    #[error("`{0}` has no owner, so it cannot be the timekeeper")]
    UnownedTimekeeper(String),
    #[error("the model has no time, so the ledger has no timekeeper")]
    NoTime,
    #[error("a ledger of format 1 closes nothing, and has no secret or timekeeper")]
    FirstFormat,
    #[error("the model has no chance, so the ledger has no secret")]
    NoChance,
    #[error("a ledger never goes back to an earlier format")]
    Downgrade,
    #[error("its seed or its key for draws is not what its format and its model call for")]
    Draws,
    #[error("`{0}` is not empty, and the new model has no place for it")]
    Lost(String),
    #[error("{0}, and the new model has no place for that")]
    Unfinished(String),
    #[error("`{0}` is held, and the new model gives it other decimal places")]
    Decimals(String),
    #[error("`{0}` is above its cap in the new model")]
    AboveCap(String),
    #[error("more turns have been taken than the new model allows")]
    Turns,
    #[error("invariant `{name}` must stay at {due}, and would be {sum}")]
    Invariant { name: String, due: Integer, sum: Integer },
    #[error("the owner of `{0}` must sign, since {1}")]
    Unsigned(String, &'static str),
    #[error("it has a signature that it does not need")]
    Needless,
}

/// Why the ledger cannot do what was asked.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Trouble {
    #[error("there is no ledger here")]
    Missing,
    #[error("there is a ledger here already")]
    Exists,
    #[error("another process has the ledger open for writing, or to itself")]
    Busy,
    #[error("the ledger is open for reading only")]
    ReadOnly,
    #[error("the ledger is in format {0}, which this engine does not read")]
    Format(u64),
    #[error("the ledger's file is damaged: {0}")]
    Damaged(String),
    #[error("entry {0} is not sound: {1}")]
    Unsound(u64, String),
    #[error("the ledger has no entry {0}")]
    NoEntry(u64),
    #[error("the disk failed: {0}")]
    Disk(#[from] io::Error),
    #[error(transparent)]
    Objection(#[from] Objection),
}

impl From<redb::Error> for Trouble {
    fn from(error: redb::Error) -> Self {
        Self::of(error)
    }
}

impl Trouble {
    pub(crate) fn unsound(sequence: u64, why: impl ToString) -> Self {
        Self::Unsound(sequence, why.to_string())
    }

    pub(crate) fn of(error: impl Into<redb::Error>) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, NotFound, UnexpectedEof};
        match error.into() {
            redb::Error::DatabaseAlreadyOpen | redb::Error::LockProtocolMismatch => Self::Busy,
            redb::Error::Io(cause) if cause.kind() == NotFound => Self::Missing,
            redb::Error::Io(cause)
                if !matches!(cause.kind(), InvalidData | InvalidInput | UnexpectedEof) =>
            {
                Self::Disk(cause)
            }
            failed @ (redb::Error::PreviousIo | redb::Error::Backend(_)) => {
                Self::Disk(io::Error::other(failed.to_string()))
            }
            other => Self::Damaged(other.to_string()),
        }
    }
}
