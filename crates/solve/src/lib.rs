//! Internal to `multiagent`: the packed engine, graph search and linear programs.

mod bfs;
#[cfg(feature = "cp")]
pub mod cp;
mod engine;
mod explore;
pub mod lp;
pub mod order;
pub mod plain;
mod plan;
pub mod play;
mod problem;
mod ranges;
mod search;
mod tokens;
mod visit;

pub use engine::StateId;
pub use explore::{Coverage, Exploration, Explored, explore};
pub use plan::{EstimateCheck, Planned, Planner, Strategy, plan};
pub use problem::{Estimate, Path, Problem, Proposal};
pub use ranges::{Interval, Ranges};
pub use search::{End, Objective, Query, Searched, highest, search, search_restoring};
pub use visit::{Visited, visit};
