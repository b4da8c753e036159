//! Schemas: one declaration that stands for many. `.econ` files and Rust programs share all of
//! this, so that the same schema makes the same model in both.

mod caps;
mod name;
mod size;
mod split;

pub use caps::Caps;
pub use name::{instance_name, name_instance};
pub use size::{Expansion, Family, TooLarge};
pub use split::{Flex, Flexible, Split, SplitError};
