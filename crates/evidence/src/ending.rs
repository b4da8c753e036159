//! The end of play, as guards that every firing has to pass.
//!
//! Batches and repeats are checked at their two ends, which is sound only while play goes on in
//! one interval of a slot. So `==` can end play only where the slot cannot step over the value.

use multiagent_kernel::{Blueprint, Comparison, Condition, Guard, Integer, Quantity, Rate};

use crate::Defect;

/// What holds in just the reachable states in which an end does not.
pub(crate) fn negate(
    position: usize,
    end: &Condition,
    blueprint: &Blueprint,
) -> Result<Condition, Defect> {
    let value = &end.guard.value;
    let is_here = |it: &&(_, _, Quantity)| (it.0, it.1) == (end.account, end.asset);
    let opening: Quantity = blueprint.opening.iter().filter(is_here).map(|it| &it.2).sum();
    if end.guard.admits(&opening) {
        return Err(Defect::EndsAtOnce(position));
    }
    let is_below = opening < *value;
    let (comparison, last) = if is_below {
        (Comparison::AtMost, value - 1u8)
    } else {
        (Comparison::AtLeast, value + 1u8)
    };
    let mut caps = blueprint
        .slot_caps
        .iter()
        .filter(is_here)
        .map(|it| &it.2)
        .chain(blueprint.asset_caps.get(end.asset.index()).into_iter().flatten());
    let is_at_edge = value.is_zero() || caps.any(|cap| cap <= value);
    let leaps =
        |change: Integer| if is_below { change > Integer::ONE } else { change < -Integer::ONE };
    // The time, and whatever a formula changes, may take a step of any size.
    let mut parts = blueprint.rates.iter().flat_map(|rate| &rate.formulas);
    let varies = end.asset.index() == blueprint.asset_caps.len()
        || parts.any(|(part, _)| part.place().is_some_and(|(_, asset)| *asset == end.asset));
    if end.guard.comparison == Comparison::Exactly
        && !is_at_edge
        && (varies || blueprint.rates.iter().flat_map(|rate| changes(rate, end)).any(leaps))
    {
        return Err(Defect::EndSkipped(position));
    }
    Ok(Condition { guard: Guard { comparison, value: last }, ..end.clone() })
}

/// The least and the most by which one firing and its outcomes may change the slot of a condition.
fn changes<'a>(rate: &'a Rate, end: &'a Condition) -> impl Iterator<Item = Integer> + 'a {
    let roles = rate.roles.iter().enumerate();
    let roles =
        roles.filter(|(_, role)| role.holder.accounts().binary_search(&end.account).is_ok());
    roles.flat_map(move |(at, role)| {
        let fixed = Integer::from(role.produce.get(end.asset)) - role.consume.get(end.asset);
        let prize = |outcome: usize| rate.outcomes[outcome].produce[at].get(end.asset);
        let draws = rate.draws().map(|outcomes| outcomes.map(prize));
        let least: Quantity = draws.clone().filter_map(Iterator::min).sum();
        let most: Quantity = draws.filter_map(Iterator::max).sum();
        [&fixed + least, fixed + most]
    })
}
