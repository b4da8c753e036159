//! Counting bounds: a price for each slot, under which no move adds more value than it costs.
//!
//! The value that a state lacks of a goal's is then no more than the cost of getting there. A
//! linear program finds the prices that are best for the opening state. They undervalue a state
//! with a surplus of something, so it is solved again with slots taken to be free.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use multiagent_kernel::{Integer, Move, SlotId, Stop};

use super::guide::{FAR, Subject};
use crate::{
    engine::{Meter, Space, StateId},
    lp::{Effort, Program, Ratio, Solution, common_denominator},
};

/// The most slots with a price, and moves that differ on them.
const MOST_SLOTS: usize = 400;
const MOST_ROWS: usize = 2000;
/// The slots of a shared field have prices only if there are at most this many.
const MOST_SHARED: usize = 32;
const MOST_PROGRAMS: usize = 24;
const EFFORT: Effort = Effort(4_000_000);

/// A bound of `(base - Σ weight × balance) / scale`, rounded up.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Count {
    base: Integer,
    weights: Vec<(SlotId, Integer)>,
    scale: Integer,
}

/// A price that the program may set: each unit is worth `sign × (target - balance)`.
struct Column {
    slot: SlotId,
    sign: i8,
    target: Integer,
    /// The highest that it may be.
    limit: Option<u64>,
}

/// Some bounds, the best for the opening state first, or nothing if counting rules every goal out.
/// A goal is itself charged the weight of each of the `levels` for what that slot holds to spare.
pub(super) fn counts(
    subject: &Subject,
    costs: &[u64],
    levels: &[(SlotId, u64)],
    meter: &mut Meter,
) -> Result<Option<Vec<Count>>, Stop> {
    let Subject { net, survey, regions, budget, .. } = subject;
    let slots = priced_slots(subject, levels, meter)?;
    let mut columns = Vec::new();
    for &slot in &slots {
        let allowed = regions.at_goal(slot);
        let spare = levels.iter().filter(|level| level.0 == slot);
        columns.extend(spare.map(|it| Column {
            slot,
            sign: -1,
            target: allowed.least.clone(),
            limit: Some(it.1),
        }));
        columns.extend(allowed.most.map(|target| Column { slot, sign: -1, target, limit: None }));
        columns.push(Column { slot, sign: 1, target: allowed.least, limit: None });
    }
    let gain = |it: &Column| (&it.target - &net.opening[it.slot.index()]) * it.sign;
    if columns.iter().all(|column| gain(column) <= Integer::ZERO) {
        return Ok(Some(Vec::new()));
    }

    // Of the moves that do the same to these slots, only the cheapest matters.
    let mut rows = BTreeMap::new();
    for &id in &survey.live {
        meter.tick(8 * net[id].terms.len())?;
        let terms =
            net[id].terms.iter().filter(|it| !it.delta.is_zero() && slots.contains(&it.slot));
        let deltas: Vec<_> = terms.map(|term| (term.slot, &term.delta)).collect();
        let row = rows.entry(deltas).or_insert((u64::MAX, id));
        *row = (costs[id.index()], id).min(*row);
        if rows.len() > MOST_ROWS {
            return Ok(Some(Vec::new()));
        }
    }
    let mut uses = BTreeMap::<_, Vec<_>>::new();
    for (row, deltas) in rows.keys().enumerate() {
        deltas.iter().for_each(|&(slot, delta)| uses.entry(slot).or_default().push((row, delta)));
    }

    let (mut counts, mut effort) = (Vec::new(), EFFORT);
    let mut waiting = VecDeque::from([BTreeSet::new()]);
    let mut seen = BTreeSet::new();
    for _ in 0..MOST_PROGRAMS {
        let Some(free) = waiting.pop_front() else { break };
        let mut program = Program::default();
        rows.values().for_each(|&(cost, _)| _ = program.row(cost.into()));
        let kept: Vec<_> = columns.iter().filter(|it| !free.contains(&it.slot)).collect();
        for column in &kept {
            let uses = uses.get(&column.slot).into_iter().flatten();
            let mut uses: Vec<_> = uses.map(|&(row, delta)| (row, delta * column.sign)).collect();
            uses.extend(column.limit.map(|limit| (program.row(limit.into()), Integer::ONE)));
            program.column(gain(column), uses);
        }
        let count = match program.maximize(&mut effort, budget)? {
            Solution::Optimal(optimum) => Count::new(&kept, &optimum.amounts),
            Solution::Ray(_) => return Ok(None),
            Solution::GaveUp => break,
        };
        for (slot, _) in &count.weights {
            let more: BTreeSet<_> = free.iter().chain([slot]).copied().collect();
            waiting.extend(seen.insert(more.clone()).then_some(more));
        }
        if !count.weights.is_empty() && !counts.contains(&count) {
            counts.push(count);
        }
    }
    Ok(Some(counts))
}

/// The slots of the goal and of the levels, then those that change with them, and so on.
fn priced_slots(
    subject: &Subject,
    levels: &[(SlotId, u64)],
    meter: &mut Meter,
) -> Result<BTreeSet<SlotId>, Stop> {
    let variables = subject.variables;
    let levels = levels.iter().filter_map(|level| subject.survey.homes[level.0.index()].field());
    let mut waiting: VecDeque<_> = variables.wanted.iter().copied().chain(levels).collect();
    let mut is_met = vec![false; variables.tops.len()];
    waiting.retain(|&field| !std::mem::replace(&mut is_met[field], true));
    let (mut slots, mut fields) = (BTreeSet::new(), is_met.iter().filter(|&&it| !it).count());
    while let Some(field) = waiting.pop_front()
        && slots.len() < MOST_SLOTS
    {
        if variables.slots(field).len() <= MOST_SHARED {
            slots.extend(variables.slots(field));
        }
        for &id in variables.movers.get(field) {
            if fields == 0 {
                break;
            }
            for other in variables.of(id) {
                meter.tick(4)?;
                if !std::mem::replace(&mut is_met[other], true) {
                    waiting.push_back(other);
                    fields -= 1;
                }
            }
        }
    }
    Ok(slots)
}

impl Count {
    fn new(columns: &[&Column], prices: &[(usize, Ratio)]) -> Self {
        let scale = common_denominator(prices.iter().map(|(_, price)| price));
        let (mut base, mut weights) = (Integer::ZERO, BTreeMap::<_, Integer>::new());
        for (at, price) in prices {
            let weight = (price * &scale).numerator() * columns[*at].sign;
            base += &weight * &columns[*at].target;
            *weights.entry(columns[*at].slot).or_default() += weight;
        }
        Self { base, weights: weights.into_iter().filter(|it| !it.1.is_zero()).collect(), scale }
    }

    /// The bound in a state.
    #[inline]
    pub(super) fn at(&self, space: &Space, id: StateId) -> u64 {
        let less =
            |rest, (slot, weight): &(SlotId, Integer)| rest - weight * space.balance(id, *slot);
        self.rounded(self.weights.iter().fold(self.base.clone(), less))
    }

    /// The most that the bound falls across a move.
    pub(super) fn fall(&self, by: &Move) -> u64 {
        let weight = |slot| self.weights.binary_search_by_key(&slot, |it| it.0).ok();
        let terms =
            by.terms.iter().filter_map(|it| Some(&self.weights[weight(it.slot)?].1 * &it.delta));
        self.rounded(terms.sum())
    }

    pub(super) fn work(&self) -> usize {
        16 * self.weights.len()
    }

    fn rounded(&self, value: Integer) -> u64 {
        if value <= Integer::ZERO {
            return 0;
        }
        u64::try_from((value - 1u8) / &self.scale + 1u8).map_or(FAR, |bound| bound.min(FAR))
    }
}
