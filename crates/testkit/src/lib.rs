//! Random models, and a naive machine to hold the real one against.
//!
//! ```
//! use multiagent_testkit::{Reference, Shape, random_document, to_econ};
//!
//! let document = random_document(7, &Shape::small());
//! let reference = Reference::new(&document);
//! let (near, far) = (reference.search("gold", 2, false), reference.search("gold", 4, false));
//! assert!(near.highest() <= far.highest(), "{}", to_econ(&document));
//! ```

#![forbid(unsafe_code)]

mod bridge;
mod brute;
mod chance;
mod econ;
mod random;
mod reference;

pub use bridge::{exchange_of, firing_of, state_of};
pub use brute::{Reach, Search};
pub use chance::{multiplied_out, with_chance, with_outcomes_as_rates, with_several_draws};
pub use econ::to_econ;
pub use random::{Shape, random_document};
pub use reference::{Firing, Reference, Slot, State, Touch};
