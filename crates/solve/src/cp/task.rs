//! A problem cut down to the moves that can fire and can help.

use std::collections::VecDeque;

use multiagent_kernel::{Budget, Integer, MoveId, Net, Term, Unwatched};

use crate::{Interval, Problem, Ranges};

pub(super) const ZERO: &Integer = &Integer::ZERO;

/// The moves that are kept are known by their place in `ids`. If the net has a plan, then these
/// moves have one that costs no more.
pub(super) struct Task<'a> {
    pub(super) net: &'a Net,
    pub(super) ids: Vec<MoveId>,
    pub(super) moves: Vec<&'a [Term]>,
    /// For each slot, the moves that read or change it.
    pub(super) users: Vec<Vec<(usize, &'a Term)>>,
    /// For each slot, the balances that these moves keep it to.
    pub(super) ranges: Vec<Interval>,
    pub(super) goal: Vec<Interval>,
    /// For each slot, the balances at which it hinders neither the goal nor any move.
    pub(super) ample: Vec<Interval>,
    /// For each cost, what each move adds to it. There is at least one.
    pub(super) costs: Vec<Vec<Integer>>,
}

impl<'a> Task<'a> {
    pub(super) fn new(net: &'a Net, problem: &Problem) -> Self {
        let live = Self::of(net, problem, net.move_ids());
        let helpful = live.ids.iter().zip(live.helpful()).filter(|(_, helps)| *helps);
        Self::of(net, problem, helpful.map(|(id, _)| *id))
    }

    /// The task with those of some moves that can fire.
    fn of(net: &'a Net, problem: &Problem, moves: impl Iterator<Item = MoveId>) -> Self {
        let Ranges { slots: ranges, live: mut ids } =
            Ranges::new(net, moves, &Budget::new(&Unwatched)).expect("nothing watches");
        ids.sort_unstable();
        let moves: Vec<_> = ids.iter().map(|&id| &net[id].terms[..]).collect();
        let goal = problem.goal_by_slot(net);
        let (mut users, mut ample) = (vec![Vec::new(); goal.len()], goal.clone());
        for (at, terms) in moves.iter().enumerate() {
            for term in *terms {
                users[term.slot.index()].push((at, term));
                ample[term.slot.index()].narrow(&term.least, term.most.as_ref());
            }
        }
        let mut costs = Vec::new();
        for cost in &problem.costs {
            let mut each = vec![Integer::ZERO; moves.len()];
            for (slot, weight) in cost {
                users[slot.index()].iter().for_each(|(at, term)| each[*at] += weight * &term.delta);
            }
            costs.push(each);
        }
        if costs.is_empty() {
            costs.push(vec![Integer::ONE; moves.len()]);
        }
        Self { net, ids, moves, users, ranges, goal, ample, costs }
    }

    /// The moves that lower a cost, or shift a slot the way that the goal or another such move
    /// wants. A plan stays one when all others are struck from it.
    fn helpful(&self) -> Vec<bool> {
        let mut helps = vec![false; self.moves.len()];
        let mut wanted = vec![[false; 2]; self.users.len()];
        let wishes = |slot: usize, least: &Integer, most: &Option<Integer>| {
            let up = (least > ZERO).then_some((slot, true));
            up.into_iter().chain(most.is_some().then_some((slot, false)))
        };
        let of_move = |at: usize| {
            self.moves[at].iter().flat_map(|it| wishes(it.slot.index(), &it.least, &it.most))
        };
        let mut pending = Vec::new();
        for (slot, goal) in self.goal.iter().enumerate() {
            pending.extend(wishes(slot, &goal.least, &goal.most));
        }
        for at in (0..self.moves.len()).filter(|&at| self.refunds(at)) {
            helps[at] = true;
            pending.extend(of_move(at));
        }
        while let Some((slot, up)) = pending.pop() {
            if std::mem::replace(&mut wanted[slot][usize::from(up)], true) {
                continue;
            }
            for (at, _) in self.shifters(slot, up) {
                if !std::mem::replace(&mut helps[at], true) {
                    pending.extend(of_move(at));
                }
            }
        }
        helps
    }

    /// Whether a move lowers any cost.
    pub(super) fn refunds(&self, at: usize) -> bool {
        self.costs.iter().any(|cost| cost[at] < *ZERO)
    }

    /// The moves that raise a slot, or those that lower it.
    pub(super) fn shifters(
        &self,
        slot: usize,
        up: bool,
    ) -> impl Iterator<Item = (usize, &'a Term)> {
        let shifts = move |term: &Term| if up { term.delta > *ZERO } else { term.delta < *ZERO };
        self.users[slot].iter().copied().filter(move |(_, term)| shifts(term))
    }

    /// Whether firing less can never leave a slot worse off: it is a plain supply or a plain tally.
    pub(super) fn only_worsens(&self, slot: usize) -> bool {
        let (opening, ample) = (&self.net.opening[slot], &self.ample[slot]);
        let never = |up| self.shifters(slot, up).next().is_none();
        (never(true) && ample.most.as_ref().is_none_or(|most| most >= opening))
            || (never(false) && ample.least <= *opening)
    }

    /// Every slot, each after those that it is made from. Those on or past a cycle come last.
    pub(super) fn slots_by_descent(&self) -> Vec<usize> {
        let slots = self.users.len();
        let inputs = |terms: &&[Term]| terms.iter().filter(|term| term.delta < *ZERO).count();
        let mut inputs: Vec<_> = self.moves.iter().map(inputs).collect();
        let makers = |slot| self.shifters(slot, true).filter(|(at, _)| inputs[*at] > 0).count();
        let mut makers: Vec<_> = (0..slots).map(makers).collect();
        let mut pending: VecDeque<_> = (0..slots).filter(|&slot| makers[slot] == 0).collect();
        let mut order = Vec::new();
        while let Some(slot) = pending.pop_front() {
            order.push(slot);
            for (at, _) in self.shifters(slot, false) {
                inputs[at] -= 1;
                if inputs[at] > 0 {
                    continue;
                }
                for made in self.moves[at].iter().filter(|term| term.delta > *ZERO) {
                    let made = made.slot.index();
                    makers[made] -= 1;
                    pending.extend((makers[made] == 0).then_some(made));
                }
            }
        }
        order.extend((0..slots).filter(|&slot| makers[slot] > 0));
        order
    }

    /// What some counts of firings cost.
    pub(super) fn cost_of(&self, counts: &[u64]) -> Vec<Integer> {
        let total = |cost: &Vec<Integer>| cost.iter().zip(counts).map(|(each, &n)| each * n).sum();
        self.costs.iter().map(total).collect()
    }
}
