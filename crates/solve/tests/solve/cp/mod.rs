//! The constraint adapter, against an exhaustive search of the kernel and against known optima.

#![cfg(feature = "cp")]

mod classics;
mod job_shop;
mod random;
mod sketch;
