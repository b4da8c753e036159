//! The ledger: a model, then every exchange with its receipt, chained by hash.
//!
//! Only the [contract](multiagent_contract)'s step changes a balance here. This crate gives it
//! names, a history and a disk. To verify a history is to take it all again, and get the same bytes.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![forbid(unsafe_code)]

mod books;
mod charter;
mod entry;
mod export;
mod journal;
mod keys;
mod line;
mod migration;
mod primed;
mod reading;
mod store;
#[cfg(test)]
mod tests;
mod trouble;

pub use books::Books;
pub use charter::{Charter, Epoch};
pub use entry::{Entry, Hash, Posting, Record};
pub use export::read_export;
pub use journal::{Applied, Journal};
pub use keys::{key_from_text, key_to_text};
pub use line::{Line, MAX_KEY_BYTES, MAX_ORDER_BYTES, NamedOrder};
pub use store::Access;
pub use trouble::{Objection, Rejection, Trouble};

/// The format of the file, of its export and of what is signed.
pub const FORMAT: u64 = 1;
