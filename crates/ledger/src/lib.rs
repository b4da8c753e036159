//! The ledger: a model, then every exchange with its receipt, chained by hash.
//!
//! Only the [contract](multiagent_contract)'s step changes a balance here. This crate gives it
//! names, a history and a disk. To verify a history is to take it all again, and get the same bytes.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod books;
mod charter;
mod closing;
mod draws;
mod entry;
mod export;
mod journal;
mod keys;
mod line;
mod migration;
mod minting;
mod primed;
mod reading;
mod secret;
mod store;
#[cfg(test)]
mod tests;
mod trouble;

pub use books::{Books, Draft};
pub use charter::{Charter, Epoch};
pub use closing::Openings;
pub use draws::Proof;
pub use entry::{Entry, Hash, Posting, Record};
pub use export::read_export;
pub use journal::{Applied, Journal};
pub use keys::{key_from_text, key_to_text, secret_from_text, secret_to_text};
pub use line::{Line, MAX_KEY_BYTES, MAX_ORDER_BYTES, NamedOrder};
pub use secret::NoSecret;
pub use store::Access;
pub use trouble::{Objection, Rejection, Trouble};

/// The format of a new ledger's file, of its export and of its charters.
pub const FORMAT: u64 = 2;
/// The format whose seed anyone can read, and in which nothing is closed.
pub const FIRST_FORMAT: u64 = 1;

fn check_format(format: u64) -> Result<(), Trouble> {
    if (FIRST_FORMAT..=FORMAT).contains(&format) { Ok(()) } else { Err(Trouble::Format(format)) }
}
