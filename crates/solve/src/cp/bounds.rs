//! How often each move can fire.
//!
//! Some of the bounds hold for every plan. The others hold for a plan that is the shortest of the
//! cheapest, since they only rule out firings that could be struck from it.

use multiagent_kernel::{Budget, Integer, Phase, Stop, limits};

use super::{
    flows::Flow,
    program::{Bounds, Row},
    task::{Task, ZERO},
};
use crate::lp::{self, Effort, Solution};

/// Passes over the rows, past which only those that bound a new move are made.
const PASSES: usize = 6;
const WEIGHTING_EFFORT: Effort = Effort(20_000_000);

/// The bounds, or nothing where they show that no counts satisfy the rows.
pub(super) fn derive(
    task: &Task,
    flows: &[Flow],
    rows: &[Row],
    budget: &Budget,
) -> Result<Option<Bounds>, Stop> {
    let mut bounds = vec![None; task.moves.len()];
    for flow in flows {
        for edge in flow.edges.iter().filter(|edge| edge.tail < flow.acyclic) {
            lower(&mut bounds[edge.mover], Integer::ONE);
        }
        flow.dead.iter().for_each(|&at| _ = lower(&mut bounds[at], Integer::ZERO));
    }
    by_states(task, flows, &mut bounds);
    if !settle(task, rows, &mut bounds, budget)? {
        return Ok(None);
    }
    if bounds.iter().any(is_open) {
        by_weighting(rows, &mut bounds, budget)?;
        return Ok(settle(task, rows, &mut bounds, budget)?.then_some(bounds));
    }
    Ok(Some(bounds))
}

/// Whether a bound is missing, or too large to use.
pub(super) fn is_open(bound: &Option<Integer>) -> bool {
    bound.as_ref().is_none_or(|most| *most > Integer::from(limits::CP_FIRINGS))
}

fn lower(bound: &mut Option<Integer>, most: Integer) -> bool {
    let is_lower = bound.as_ref().is_none_or(|old| most < *old);
    if is_lower {
        *bound = Some(most);
    }
    is_lower
}

/// Lets bounds follow from each other, and says whether the rows can still hold.
fn settle(task: &Task, rows: &[Row], bounds: &mut Bounds, budget: &Budget) -> Result<bool, Stop> {
    let unknown = |bounds: &Bounds| bounds.iter().filter(|it| it.is_none()).count();
    for pass in 0.. {
        let (before, mut changed) = (unknown(bounds), false);
        for at in 0..rows.len() {
            if at % 256 == 0 {
                budget.check(Phase::Ceilings, 0)?;
            }
            let row = &rows[if pass % 2 == 0 { at } else { rows.len() - 1 - at }];
            let mut supplies = row.terms.iter().filter(|(_, each)| each < ZERO);
            let room = supplies.try_fold(row.limit.clone(), |room, (at, each)| {
                Some(room - each * bounds[*at].as_ref()?)
            });
            let Some(room) = room else { continue };
            if room < *ZERO {
                return Ok(false);
            }
            for (at, each) in row.terms.iter().filter(|(_, each)| each > ZERO) {
                changed |= lower(&mut bounds[*at], &room / each);
            }
        }
        changed |= by_demand(task, bounds);
        if !changed || (pass >= PASSES && unknown(bounds) == before) {
            break;
        }
    }
    Ok(true)
}

/// A move that is only good for what it makes need not make more than can be used.
fn by_demand(task: &Task, bounds: &mut Bounds) -> bool {
    let demand = |slot: usize| {
        let short = &task.ample[slot].least - &task.net.opening[slot];
        let mut takers = task.shifters(slot, false);
        takers.try_fold(short, |sum, (at, term)| Some(sum - &term.delta * bounds[at].as_ref()?))
    };
    let demands: Vec<_> = (0..task.users.len()).map(demand).collect();
    let mut changed = false;
    for (at, terms) in task.moves.iter().enumerate().filter(|(at, _)| !task.refunds(*at)) {
        let enough = terms.iter().try_fold(Integer::ZERO, |enough, term| {
            let slot = term.slot.index();
            if term.delta > *ZERO {
                let short = demands[slot].as_ref()? + &term.delta - 1u8;
                Some(enough.max(short / &term.delta))
            } else {
                (term.delta == *ZERO || task.ample[slot].most.is_none()).then_some(enough)
            }
        });
        changed |= enough.is_some_and(|enough| lower(&mut bounds[at], enough));
    }
    changed
}

/// A plan need not come back to a state, so a move fires once at most in each that admits it.
/// Slots that only get worse are no part of the state for this purpose.
fn by_states(task: &Task, flows: &[Flow], bounds: &mut Bounds) {
    if (0..task.moves.len()).any(|at| task.refunds(at)) {
        return;
    }
    // The state is in parts, each with a number of values.
    let (mut values, mut part_of) = (Vec::new(), vec![None; task.users.len()]);
    for flow in flows {
        let new: Vec<_> = flow.slots.iter().filter(|&&slot| part_of[slot].is_none()).collect();
        new.iter().for_each(|&&slot| part_of[slot] = Some(values.len()));
        values.push(Integer::from(new.len() + 1));
    }
    let mut states = Integer::ONE;
    let hopeless = Integer::ONE << 256;
    let loose = (0..part_of.len()).filter(|&it| part_of[it].is_none() && !task.only_worsens(it));
    let spans =
        loose.map(|slot| &task.ranges[slot]).map(|it| Some(it.most.as_ref()? - &it.least + 1u8));
    for count in values.iter().cloned().map(Some).chain(spans) {
        match count {
            Some(count) if states < hopeless => states *= count,
            _ => return,
        }
    }
    for (terms, bound) in task.moves.iter().zip(bounds) {
        let needed = terms.iter().filter(|term| term.least > *ZERO);
        let mut pinned: Vec<_> = needed.filter_map(|term| part_of[term.slot.index()]).collect();
        pinned.sort_unstable();
        pinned.dedup();
        lower(bound, pinned.iter().fold(states.clone(), |states, &part| states / &values[part]));
    }
}

/// Bounds the sum of the open counts by a linear program, whose dual is a weighting of the slots.
fn by_weighting(rows: &[Row], bounds: &mut Bounds, budget: &Budget) -> Result<(), Stop> {
    let mut open: Vec<_> = bounds.iter().map(is_open).collect();
    let mut effort = WEIGHTING_EFFORT;
    while open.contains(&true) {
        let (mut program, mut uses) = (lp::Program::default(), vec![Vec::new(); bounds.len()]);
        for row in rows {
            let id = program.row(row.limit.clone().max(Integer::ZERO));
            row.terms.iter().for_each(|(at, each)| uses[*at].push((id, each.clone())));
        }
        for (at, mut uses) in uses.into_iter().enumerate() {
            uses.extend(bounds[at].clone().map(|most| (program.row(most), Integer::ONE)));
            effort.spend(4 * uses.len());
            program.column(u8::from(open[at]).into(), uses);
        }
        match program.maximize(&mut effort, budget)? {
            Solution::Ray(ray) if effort.spend(1) => {
                ray.iter().for_each(|(at, _)| open[*at] = false)
            }
            Solution::Optimal(optimum) => {
                let most = optimum.gain.floor();
                let open = bounds.iter_mut().zip(open).filter(|(_, is_open)| *is_open);
                open.for_each(|(bound, _)| _ = lower(bound, most.clone()));
                break;
            }
            _ => break,
        }
    }
    Ok(())
}
