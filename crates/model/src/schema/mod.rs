//! Schemas: one declaration that stands for many. `.econ` files and Rust programs share all of
//! this, so that the same schema makes the same model in both.

mod flexible;
mod name;
mod size;

pub use flexible::{Flex, Flexible, flex};
pub use name::{instance_name, name_instance};
pub use size::{Expansion, Family, TooLarge};
