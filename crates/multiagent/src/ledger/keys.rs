//! Ed25519 keys.

use std::{fmt, str::FromStr};

use multiagent_contract::{SigningKey, VerifyingKey};
use multiagent_ledger::{key_from_text, key_to_text, secret_from_text, secret_to_text};

use super::problem::{LedgerProblem, random};
use crate::Error;

/// What an owner is known by: `ed25519:` and 64 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PublicKey(pub(super) VerifyingKey);

impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        key_from_text(text.trim()).map(Self).ok_or_else(|| Error::of(LedgerProblem::PublicKey))
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&key_to_text(&self.0))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// What an owner signs with. Only [`Self::to_text`] ever shows it.
#[derive(Clone)]
pub struct SecretKey(pub(super) SigningKey);

impl SecretKey {
    /// A new one, from the system's random numbers.
    pub fn generate() -> Result<Self, Error> {
        random().map(|bytes| Self(SigningKey::from_bytes(&bytes)))
    }

    /// Its public half.
    pub fn public(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    /// The text of a key file, which is not encrypted.
    pub fn to_text(&self) -> String {
        secret_to_text(&self.0)
    }

    /// Reads what [`Self::to_text`] wrote.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        secret_from_text(text).map(Self).ok_or_else(|| Error::of(LedgerProblem::SecretKey))
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "SecretKey(of {})", self.public())
    }
}
