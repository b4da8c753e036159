//! A model's goal, costs and estimates, in the solvers' form.

use multiagent_kernel::{Comparison, Condition, Integer, Quantity};
use multiagent_model::Model;
use multiagent_solve::{Estimate, Interval, Problem};

/// The problem, and the position in the model of each of its estimates. There is none where the
/// goal asks an account for something that no rate gives it.
pub(super) fn of(model: &Model) -> Option<(Problem, Vec<usize>)> {
    let estimates = model.estimates().iter().enumerate().filter_map(|(at, (within, value))| {
        Some((Estimate { within: intervals(model, within)?, value: value.clone().into() }, at))
    });
    let (estimates, positions) = estimates.unzip();
    let costs = model.costs().iter().map(|cost| cost.weights.clone()).collect();
    Some((Problem { goal: intervals(model, model.goal())?, costs, estimates }, positions))
}

/// A slot that does not exist holds nothing for good, so a test of it always holds or never does.
pub(crate) fn intervals(model: &Model, conditions: &[Condition]) -> Option<Vec<Interval>> {
    let mut intervals = Vec::new();
    for Condition { account, asset, guard } in conditions {
        let Some(slot) = model.rules().slot_of(*account, *asset) else {
            guard.admits(&Quantity::ZERO).then_some(())?;
            continue;
        };
        let value = Integer::from(guard.value.clone());
        let (least, most) = match guard.comparison {
            Comparison::AtLeast => (value, None),
            Comparison::AtMost => (Integer::ZERO, Some(value)),
            Comparison::Exactly => (value.clone(), Some(value)),
        };
        intervals.push(Interval { slot, least, most });
    }
    Some(intervals)
}
