//! The contract profile: one pure step from a [`State`] and a signed [`Order`] to a [`Receipt`].
//!
//! It reads no clock, disk or random source, and holds no float. Its cost is known before the work is
//! done. Who orders the orders, where the state is kept, and where the
//! seed of a draw comes from, is the host's business.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod message;
mod meter;
mod state;
mod terms;
mod varying;
pub mod wire;

pub use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
pub use message::Message;
pub use meter::{MAX_COST, MAX_STEPS, MAX_UNIT_BITS};
pub use state::{Consent, Denial, Movement, Order, Receipt, State};
pub use terms::{Clause, Party, Terms, Timekeeper};
