//! The ledger's troubles as errors.

use std::path::Path;

use multiagent_ledger::{Objection, Trouble};
use multiagent_model::Problem;

use crate::Error;

#[derive(Debug, thiserror::Error)]
pub(super) enum LedgerProblem {
    #[error(transparent)]
    Trouble(Trouble),
    #[error("the model has a loop{start}{first}")]
    Loop { start: &'static str, first: String },
    #[error("play can earn more {target}{start} than the model allows")]
    Excess { start: &'static str, target: String },
    #[error("the audit cannot tell whether the model has a loop{start}: {why}")]
    Undecided { start: &'static str, why: String },
    #[error("`{0}` is not an account or a rate that was opened")]
    NotOpen(String),
    #[error("this is not an order: {0}")]
    Order(String),
    #[error("the order has more than {} KiB", multiagent_ledger::MAX_ORDER_BYTES >> 10)]
    LongOrder,
    #[error("this is not a public key")]
    PublicKey,
    #[error("this is not a secret key of format 1")]
    SecretKey,
    #[error("this is not a hash")]
    Hash,
    #[error("the system gives no random numbers: {0}")]
    Random(getrandom::Error),
}

/// Makes an error that is about a folder.
pub(super) fn blame(folder: &Path) -> impl Fn(Trouble) -> Error {
    move |trouble| Error::in_file(LedgerProblem::Trouble(trouble), &folder.display().to_string())
}

pub(super) fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map(|()| bytes).map_err(|it| Error::of(LedgerProblem::Random(it)))
}

impl Problem for LedgerProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Trouble(Trouble::Missing) => "no-ledger",
            Self::Trouble(Trouble::Exists) => "ledger-exists",
            Self::Trouble(Trouble::Busy) => "ledger-busy",
            Self::Trouble(Trouble::ReadOnly | Trouble::NoEntry(_)) | Self::Hash => "usage",
            Self::Trouble(Trouble::Format(_)) => "unknown-version",
            Self::Trouble(Trouble::Damaged(_) | Trouble::Unsound(..)) => "damaged",
            Self::Trouble(Trouble::Disk(_)) | Self::Random(_) => "io",
            Self::Trouble(Trouble::Objection(_)) | Self::NotOpen(_) => "bad-charter",
            Self::Loop { .. } | Self::Excess { .. } => "has-loop",
            Self::Undecided { .. } => "undecided",
            Self::Order(_) => "bad-order",
            Self::LongOrder => "too-large",
            Self::PublicKey | Self::SecretKey => "bad-key",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Trouble(Trouble::Missing) => "`multiagent ledger init` starts one",
            Self::Trouble(Trouble::Busy) => "only one process may write at a time",
            Self::Trouble(Trouble::Damaged(_) | Trouble::Unsound(..)) => {
                "restore a copy of it, or import an export"
            }
            Self::Trouble(Trouble::Disk(_)) => {
                "every receipt that was given is safe; send the other orders again under their keys"
            }
            Self::Trouble(Trouble::Objection(Objection::Lost(_))) => {
                "keep it in the model, or empty it by an exchange first"
            }
            Self::Trouble(Trouble::Objection(Objection::Unfinished(_))) => {
                "keep the rate that began it, or `wait` until it is done"
            }
            Self::Trouble(Trouble::Objection(Objection::FirstFormat)) => {
                "`multiagent ledger upgrade` moves it to the present format"
            }
            Self::Trouble(Trouble::Objection(Objection::Unsigned(..))) => {
                "give the owner's secret key with `--key FILE`"
            }
            Self::Loop { .. } => {
                "`multiagent audit`, with what it gains as `--target`, shows the loop and its fixes; mark fair income as `intended`, or take the model as it is with `--no-audit`"
            }
            Self::Excess { .. } => {
                "`multiagent audit` shows how; raise its `allow`, or take the model as it is with `--no-audit`"
            }
            Self::Undecided { .. } => {
                "raise any limit that stopped it, or take the model as it is with `--no-audit`"
            }
            Self::PublicKey => {
                "it is `ed25519:` and 64 hexadecimal digits, as `multiagent ledger keygen` prints"
            }
            Self::Hash => "it is `sha256:` and 64 hexadecimal digits, as a receipt has",
            _ => return None,
        };
        Some(help.to_owned())
    }
}
