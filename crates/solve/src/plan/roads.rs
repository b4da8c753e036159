//! Dijkstra's search where the whole state is the place of one token.
//!
//! Such a net is a graph. Listing its edges once leaves nothing to test, fire or look up during the
//! search, which takes the same states in the same order as [`super::best_first`] would.

use std::{cmp::Reverse, collections::BinaryHeap};

use multiagent_kernel::{Budget, Integer, MoveId, Stop};

use super::{
    Planner,
    best_first::{Findings, Found},
};
use crate::engine::{Lists, Meter, prefetch};

const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Road {
    to: u32,
    by: MoveId,
    price: u64,
}

/// The places are the codes of the token's field.
pub(super) struct Roads {
    from: Lists<Road>,
    start: usize,
    is_goal: Vec<bool>,
    floor: u64,
}

impl Roads {
    /// There are none unless there is one token, one cost that fits a word, and room for it all.
    pub(super) fn of(planner: &Planner, meter: &mut Meter) -> Result<Option<Self>, Stop> {
        let Planner { space, costs, problem, budget, .. } = planner;
        let is_plain = !(planner.is_breadth_first || planner.is_guided || planner.pareto)
            && planner.encoding.turns.is_none()
            && matches!(&costs.levels[..], [levels] if levels.is_empty());
        let Some((start, places)) = space.lone_token().filter(|_| is_plain) else {
            return Ok(None);
        };
        let word = |amount: &Integer| u64::try_from(amount).ok();
        // No cheapest path comes to a place twice, so no sum of these prices overflows.
        let prices = costs
            .prices
            .iter()
            .map(|it| word(&it.charged[0]).filter(|&it| it < UNREACHED / places as u64));
        let prices: Option<Vec<_>> = prices.collect();
        let roads = space.survey().live.len();
        let bytes = 3 * size_of::<Road>() * (roads + places);
        let fits = places as u64 <= budget.states && bytes as u64 <= budget.memory;
        let (Some(prices), Some(floor), true) =
            (prices, planner.floor.first().and_then(word), fits)
        else {
            return Ok(None);
        };
        let (mut from, mut is_goal, mut leaving) =
            (Lists::with_room(roads), Vec::new(), Vec::new());
        let mut candidates = Vec::new();
        for place in 0..places {
            leaving.clear();
            let all_fit = space.leave(place, &mut candidates, |by, to| {
                leaving.push(Road { to: to as u32, by, price: prices[costs.class(by)] });
            });
            meter.tick(8 * (1 + candidates.len() + leaving.len()) + problem.goal.len())?;
            from.push(&leaving);
            // A move that needs no token leaves from every place.
            if !all_fit || from.items().len() > roads {
                return Ok(None);
            }
            is_goal
                .push(problem.goal.iter().all(|it| it.admits(&space.balance_at(place, it.slot))));
        }
        Ok(Some(Self { from, start, is_goal, floor }))
    }

    /// Also gives the number of places that were reached.
    pub(super) fn search(&self, budget: &Budget) -> (Findings, u64) {
        let (mut findings, mut meter) = (Findings::default(), Meter::new(budget));
        let mut costs = vec![UNREACHED; self.is_goal.len()];
        let mut arrivals = vec![(0, MoveId::new(0)); self.is_goal.len()];
        // An entry is a cost, how many came before it, and a place.
        let (mut queue, mut queued) = (BinaryHeap::from([Reverse(self.start as u128)]), 0u32);
        let mut best = (if self.is_goal[self.start] { 0 } else { UNREACHED }, self.start);
        (costs[self.start], meter.states) = (0, 1);
        while let Some(Reverse(entry)) = queue.pop().filter(|_| best.0 != self.floor) {
            let (cost, place) = ((entry >> 64) as u64, entry as u32 as usize);
            if cost >= best.0 {
                break;
            } else if cost > costs[place] {
                continue;
            } else if let Err(stop) = meter.tick(16 * (1 + self.from.get(place).len())) {
                findings.stop = Some(stop);
                break;
            }
            findings.expanded += 1;
            for &Road { to, by, price } in self.from.get(place) {
                let (cost, known) = (cost + price, &mut costs[to as usize]);
                if cost >= *known {
                    continue;
                }
                meter.states += u64::from(*known == UNREACHED);
                (*known, arrivals[to as usize], queued) = (cost, (place as u32, by), queued + 1);
                queue.push(Reverse(
                    u128::from(cost) << 64 | u128::from(queued) << 32 | u128::from(to),
                ));
                self.from.get(to as usize).iter().step_by(4).take(2).for_each(prefetch);
                if self.is_goal[to as usize] && cost < best.0 && best.0 != self.floor {
                    best = (cost, to as usize);
                }
            }
        }
        if best.0 != UNREACHED {
            let back = |&place: &usize| (place != self.start).then(|| arrivals[place].0 as usize);
            let places = std::iter::successors(Some(best.1), back).filter(|&it| it != self.start);
            let mut moves: Vec<_> = places.map(|place| arrivals[place].1).collect();
            moves.reverse();
            findings.front.push(Found { cost: vec![best.0.into()], moves });
        }
        (findings, meter.states)
    }
}

#[cfg(test)]
mod tests {
    use multiagent_kernel::{Move, Net, RateId, SlotId, Term, Unwatched};

    use super::*;
    use crate::{Interval, Problem, Strategy};

    #[test]
    fn the_graph_gives_the_plan_and_the_counts_of_the_engine() {
        let (mut rng, budget, mut taken) =
            (fastrand::Rng::with_seed(1), Budget::new(&Unwatched), 0);
        for _ in 0..500 {
            let places = rng.usize(2..40);
            let term = |slot, delta: i64| Term {
                slot: SlotId::new(slot),
                least: (-delta).max(0).into(),
                most: None,
                delta: delta.into(),
            };
            let moves = (0..rng.usize(1..4 * places)).map(|rate| {
                let from = rng.usize(..places);
                let to = (from + rng.usize(1..places)) % places;
                let mut terms = vec![
                    term(from, -1),
                    term(to, i64::from(rng.u8(..20) > 0)),
                    term(places, rng.i64(0..6)),
                ];
                terms.sort_by_key(|term| term.slot);
                Move {
                    rate: RateId::new(rate),
                    accounts: Vec::new(),
                    terms,
                    share: None,
                    chosen: Vec::new(),
                }
            });
            let opening = (0..=places).map(|slot| u8::from(slot == 0).into()).collect();
            let net = Net {
                moves: moves.collect(),
                opening,
                caps: vec![None; places + 1],
                clock: None,
                loose: Vec::new(),
            };
            let held = Integer::from(u8::from(rng.u8(..5) > 0));
            let goal = vec![Interval {
                slot: SlotId::new(rng.usize(..places)),
                least: held.clone(),
                most: Some(held),
            }];
            let problem = Problem {
                goal,
                costs: vec![vec![(SlotId::new(places), 1.into())]],
                estimates: Vec::new(),
            };

            let [fast, mut plain] = [(); 2].map(|()| {
                Planner::new(&net, &problem, Strategy::Dijkstra, false, &budget).unwrap()
            });
            taken += usize::from(plain.roads.take().is_some());
            let (fast, plain) = (fast.run(), plain.run());
            assert_eq!(
                (&fast.proposal, fast.expanded, fast.states),
                (&plain.proposal, plain.expanded, plain.states)
            );
        }
        assert!(taken > 250, "{taken}");
    }
}
