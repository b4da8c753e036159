//! Exact distances in a projection of the net onto a few variables, its *pattern*.
//!
//! Every path of the net is a path of the projection, so no distance there is too high. A pattern
//! starts from a variable of the goal, and takes in what its moves depend on while it stays small.
//! Each projection keeps only as much of each move's cost as its distances need, and leaves the
//! rest to the next, so their distances can be added. This is saturated cost partitioning.

use std::{cmp::Reverse, collections::BinaryHeap};

use multiagent_kernel::{Budget, MoveId, Stop};

use super::{guide::FAR, variables::Variables};
use crate::engine::{Lists, Meter, Space, StateId};

/// The most states and edges of a pattern with several variables.
const MOST_STATES: usize = 1 << 16;
const MOST_EDGES: usize = 1 << 19;
/// The edges that any budget allows, and the memory that one takes while distances are found.
const FEW_EDGES: usize = 1 << 13;
const EDGE_BYTES: u64 = 64;
/// The most variables that are tried for one pattern.
const TRIALS: usize = 32;
/// The distance of a state that leads to no goal.
const DEAD: u64 = u64::MAX;

pub(super) struct Projection {
    /// The field, the top value and the stride of each variable.
    pattern: Vec<(usize, u32, u32)>,
    distances: Vec<u64>,
}

/// Projections whose distances can be added, under a cost for each move.
pub(super) fn partition(
    variables: &Variables,
    mut costs: Vec<u64>,
    budget: &Budget,
    meter: &mut Meter,
) -> Result<Vec<Projection>, Stop> {
    let (mut projections, mut is_covered) = (Vec::new(), vec![false; variables.tops.len()]);
    // A run with a small budget gets small patterns.
    let affordable = usize::try_from(budget.states.min(budget.memory / EDGE_BYTES));
    let most_edges = affordable.unwrap_or(usize::MAX).clamp(FEW_EDGES, MOST_EDGES);
    let mut fuel = 4 * most_edges;
    for &seed in &variables.wanted {
        if is_covered[seed] {
            continue;
        }
        let allowed = most_edges.min(fuel / 2);
        let Some((pattern, edges)) = grow(seed, variables, &is_covered, allowed, meter)? else {
            continue;
        };
        fuel = fuel.saturating_sub(edges);
        pattern.iter().for_each(|&field| is_covered[field] = true);
        let projection = Projection::new(&pattern, edges, variables, &mut costs, meter)?;
        if projection.distances.iter().any(|&distance| distance > 0) {
            projections.push(projection);
        }
    }
    Ok(projections)
}

/// A pattern with at most some edges, and how many it has. One variable alone may also have a few
/// for each of its moves.
fn grow(
    seed: usize,
    variables: &Variables,
    is_covered: &[bool],
    allowed: usize,
    meter: &mut Meter,
) -> Result<Option<(Vec<usize>, usize)>, Stop> {
    let values = |field: usize| variables.tops[field] as usize + 1;
    let (mut pattern, mut states) = (vec![seed], values(seed));
    let alone = allowed.max(2 * variables.movers.get(seed).len());
    let Some(mut edges) = count_edges(&pattern, variables, alone, meter)? else { return Ok(None) };
    let most_states = MOST_STATES.min(allowed);
    let (mut tried, mut next) = (vec![seed], 0);
    while 2 * states <= most_states && edges < allowed && tried.len() <= TRIALS {
        // Other variables of the goal come last, and only if they compete for something here.
        let (parent, known) = (pattern.get(next).copied(), pattern.clone());
        let causes =
            parent.iter().flat_map(|&it| variables.movers.get(it)).flat_map(|&id| variables.of(id));
        let competes = |field: &usize| {
            let mut read = variables.movers.get(*field).iter().flat_map(|&id| variables.of(id));
            parent.is_none() && !is_covered[*field] && read.any(|it| known.contains(&it))
        };
        let before = pattern.len();
        for field in causes.chain(variables.wanted.iter().copied().filter(competes)) {
            meter.tick(TRIALS)?;
            if tried.len() > TRIALS
                || states * values(field) > most_states
                || tried.contains(&field)
            {
                continue;
            }
            tried.push(field);
            pattern.push(field);
            match count_edges(&pattern, variables, allowed, meter)? {
                Some(count) => (edges, states) = (count, states * values(field)),
                None => _ = pattern.pop(),
            }
        }
        if parent.is_none() && pattern.len() == before {
            break;
        }
        next += usize::from(parent.is_some());
    }
    Ok(Some((pattern, edges.max(states))))
}

/// The edges of a projection, unless there are more than some.
fn count_edges(
    pattern: &[usize],
    variables: &Variables,
    allowed: usize,
    meter: &mut Meter,
) -> Result<Option<usize>, Stop> {
    let mut edges = 0usize;
    for id in movers(pattern, variables) {
        meter.tick(16 * pattern.len())?;
        let counts = pattern.iter().map(|&field| variables.step(id, field).count());
        edges = edges.saturating_add(counts.fold(1, usize::saturating_mul));
        if edges > allowed {
            return Ok(None);
        }
    }
    Ok(Some(edges))
}

/// The moves that change a pattern.
fn movers(pattern: &[usize], variables: &Variables) -> Vec<MoveId> {
    let mut moves: Vec<_> =
        pattern.iter().flat_map(|&it| variables.movers.get(it)).copied().collect();
    moves.sort();
    moves.dedup();
    moves
}

impl Projection {
    /// Finds the distances, and takes what they need out of the costs.
    fn new(
        fields: &[usize],
        most_edges: usize,
        variables: &Variables,
        costs: &mut [u64],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (mut pattern, mut distances) = (Vec::new(), vec![0]);
        for &field in fields {
            pattern.push((field, variables.tops[field], distances.len() as u32));
            let fewer = &distances;
            let goals = variables.goals(field).into_iter();
            distances = goals
                .flat_map(|is_goal| fewer.iter().map(move |&it| if is_goal { it } else { DEAD }))
                .collect();
        }

        // Each edge is its end, its start and its move.
        let mut edges = Vec::with_capacity(most_edges);
        let (mut partial, mut extended) = (Vec::new(), Vec::new());
        for id in movers(fields, variables) {
            partial.clear();
            partial.push((0, 0));
            for &(field, _, stride) in &pattern {
                extended.clear();
                for (from, to) in variables.step(id, field).pairs() {
                    extended.extend(
                        partial.iter().map(|it| (it.0 + from * stride, it.1 + to * stride)),
                    );
                }
                meter.tick(16 + extended.len())?;
                std::mem::swap(&mut partial, &mut extended);
            }
            let moving = partial.iter().filter(|(from, to)| from != to);
            edges.extend(moving.map(|&(from, to)| (to as usize, (from, id))));
        }

        let arrivals = Lists::grouped(distances.len(), &edges);
        let goals = (0..).zip(&distances).filter(|(_, distance)| **distance == 0);
        let mut queue: BinaryHeap<_> = goals.map(|(state, _)| Reverse((0, state))).collect();
        while let Some(Reverse((distance, to))) = queue.pop() {
            if distance == distances[to as usize] {
                meter.tick(16 + 4 * arrivals.get(to as usize).len())?;
                for &(from, id) in arrivals.get(to as usize) {
                    let further = FAR.min(distance + costs[id.index()]);
                    if further < distances[from as usize] {
                        distances[from as usize] = further;
                        queue.push(Reverse((further, from)));
                    }
                }
            }
        }

        for of_move in edges.chunk_by(|left, right| left.1.1 == right.1.1) {
            meter.tick(of_move.len())?;
            let fall = |&(to, (from, _)): &(usize, (u32, _))| {
                distances[from as usize].saturating_sub(distances[to])
            };
            costs[of_move[0].1.1.index()] -= of_move.iter().map(fall).fold(0, u64::max);
        }
        Ok(Self { pattern, distances })
    }

    /// The distance of a state, or nothing if it leads to no goal.
    #[inline]
    pub(super) fn distance(&self, space: &Space, id: StateId) -> Option<u64> {
        let place = |&(field, top, stride): &(usize, u32, u32)| {
            space.value(id, field).min(top.into()) as u32 * stride
        };
        let distance = self.distances[self.pattern.iter().map(place).sum::<u32>() as usize];
        (distance != DEAD).then_some(distance)
    }

    pub(super) fn work(&self) -> usize {
        4 * self.pattern.len()
    }
}
