//! BFS, Dijkstra and A*, over the states of a model.

use std::{borrow::Cow, fmt};

use multiagent_kernel::Budget;
use multiagent_model::Place;
use multiagent_solve::{EstimateCheck, Planned, Strategy, plain, plan};
use serde::Serialize;

use super::{Answer, problem};
use crate::{Error, Location, Model, jobs::search::played};

pub(super) fn answer(
    model: &Model,
    strategy: Strategy,
    pareto: bool,
    budget: &Budget,
) -> Result<Answer, Error> {
    let Some((problem, positions)) = problem::of(model.checked()) else {
        return Ok(Answer::unreachable());
    };
    let checked = model.checked();
    let (Planned { proposal, states, expanded, estimate, .. }, moves) = match checked.net() {
        Ok(net) => (plan(net, &problem, strategy, pareto, budget), Cow::from(&net.moves)),
        Err(_) => {
            let horizon = checked.horizon(None, checked.goal());
            played(plain::plan(checked.rules(), &problem, &horizon, (strategy, pareto), budget))?
        }
    };
    let unproved = match estimate {
        EstimateCheck::Unused | EstimateCheck::Admissible => None,
        EstimateCheck::Unproved { estimate, by } => Some(UnprovedEstimate {
            index: positions[estimate],
            location: (model.origins().place(Place::Estimate(positions[estimate])))
                .map(Location::of),
            rate: by.map(|id| model.rate_name(moves[id.index()].rate)),
        }),
    };
    Ok(Answer { states, expanded, unproved, ..Answer::of(&moves, proposal) })
}

/// An estimate of the model's that could not be shown to stay at or below the true cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct UnprovedEstimate {
    index: usize,
    location: Option<Location>,
    rate: Option<String>,
}

impl UnprovedEstimate {
    /// Its position among the model's estimates, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Where it was written, if that was in a file.
    pub fn location(&self) -> Option<&Location> {
        self.location.as_ref()
    }

    /// A rate that can lower it by more than the rate costs. With none, it may be above 0 at the
    /// goal.
    pub fn rate(&self) -> Option<&str> {
        self.rate.as_deref()
    }
}

impl fmt::Display for UnprovedEstimate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            Some(at) => write!(formatter, "the estimate at {}:{}", at.file(), at.line()),
            None => write!(formatter, "estimate {}", self.index + 1),
        }?;
        formatter.write_str(" may be too high: ")?;
        match &self.rate {
            Some(rate) => write!(formatter, "it can fall by more than `{rate}` costs"),
            None => formatter.write_str("it can be above 0 at the goal"),
        }
    }
}
