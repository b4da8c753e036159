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

mod arithmetic;
mod bridge;
mod brute;
mod calendar;
mod chance;
mod econ;
mod random;
mod reference;
mod terms;

pub use arithmetic::value_of;
pub use bridge::{exchange_of, firing_of, state_of, steps_of};
pub use brute::{Reach, Search};
pub use calendar::Calendar;
pub use chance::{multiplied_out, with_chance, with_outcomes_as_rates, with_several_draws};
pub use econ::to_econ;
pub use random::{Shape, random_document, random_formula};
pub use reference::{Firing, Reference, Slot, State, Touch};
