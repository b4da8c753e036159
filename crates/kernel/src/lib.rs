//! The model, its state, and the only code that changes it.
//!
//! All state is assets in accounts, all laws are [`Rate`]s, and every change is an [`Exchange`]
//! that an [`Economy`] checks and commits whole. Everything here works on dense ids: names belong
//! to the crates above.
//!
//! This crate is internal to `multiagent`, and its API may change in any release.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod balances;
mod basket;
mod bound;
mod bounds;
mod budget;
mod cases;
mod choices;
mod clock;
mod composite;
mod dice;
mod draws;
mod economy;
mod exchange;
mod folding;
mod formula;
mod ids;
pub mod limits;
mod nature;
mod net;
mod pairs;
mod passage;
mod plan;
mod rate;
mod rules;
mod stepwise;
mod successors;
mod varying;

pub use basket::Basket;
pub use bound::{BoundRate, Effect, Prize};
pub use bounds::Bounds;
pub use budget::{Budget, Phase, Progress, Stop, Unwatched, Watch};
pub use cases::{Case, Region, Stretch};
pub use choices::{Direction, Sifted};
pub use clock::{Clock, Timer, Timing, Worker};
pub use composite::Composite;
pub use dice::Dice;
pub use draws::{Draws, Swing};
pub use economy::{Economy, Snapshot};
pub use exchange::{Change, Exchange, Obstacle, Receipt, Refusal};
pub use folding::Folding;
pub use formula::{Formula, Operator, Table, Undefined};
pub use ids::{AccountId, AssetId, InvariantId, RateId, SlotId};
pub use nature::Nature;
pub use net::{Move, MoveId, Net, NoNet, Share, Term};
pub use passage::Delivery;
pub use plan::{Step, StepReceipt};
pub use rate::{Chance, Comparison, Condition, Guard, Holder, Invariant, Rate, Role};
pub use rules::{Blueprint, Rules, RulesError, Slot};
pub use successors::Successors;
pub use varying::{Formulas, Part, Place, Reading, Variable};

/// A non-negative integer of any size, inline up to 128 bits.
pub type Quantity = dashu_int::UBig;

/// A signed integer of any size: a change of a quantity, a weight or a price.
pub type Integer = dashu_int::IBig;

/// An exact fraction.
pub type Ratio = dashu_ratio::RBig;
