//! The integer program: what the counts of firings of any plan must satisfy.

use dashu_base::Abs;
use multiagent_kernel::{Integer, Term};

use super::{
    flows::Flow,
    task::{Task, ZERO},
};
use crate::Interval;

/// The most that each column can be, where that is known.
pub(super) type Bounds = Vec<Option<Integer>>;

/// What a column counts. Those of the task's moves come first.
#[derive(Clone, Copy, Debug)]
pub(super) enum Column {
    Firings(usize),
    /// Whether a move fires at all.
    Fired(usize),
    /// No more than is ever added to a slot, or than is ever taken from it.
    Shifted {
        slot: usize,
        up: bool,
    },
}

/// Why a row holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// The closing balance of a slot is not too low, or not too high.
    Floor(usize),
    Ceiling(usize),
    /// What a move keeps or guards must come about somehow.
    Guard,
    /// A cost is no more than that of a known plan.
    Cost(usize),
}

/// A weighted sum of columns is at most `limit`.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) terms: Vec<(usize, Integer)>,
    pub(super) limit: Integer,
    pub(super) reason: Reason,
}

impl Row {
    pub(super) fn of_cost(task: &Task, cost: usize, limit: Integer) -> Self {
        let terms = task.costs[cost].iter().cloned().enumerate().filter(|(_, each)| each != ZERO);
        Self { terms: terms.collect(), limit, reason: Reason::Cost(cost) }
    }
}

/// The state equation: each slot closes in the goal, and at a balance that it can hold.
pub(super) fn balance_rows(task: &Task, flows: &[Flow]) -> Vec<Row> {
    let (mut in_flow, mut closing) = (vec![false; task.goal.len()], task.goal.clone());
    for flow in flows {
        let holder = flow.slots.iter().find(|&&slot| task.goal[slot].least > *ZERO);
        for slot in &flow.slots {
            in_flow[*slot] = true;
            if holder.is_some_and(|holder| holder != slot) {
                closing[*slot].narrow(ZERO, Some(ZERO));
            }
        }
    }
    let mut rows = Vec::new();
    for slot in task.slots_by_descent() {
        let (range, opening) = (&task.ranges[slot], &task.net.opening[slot]);
        closing[slot].narrow(&range.least, range.most.as_ref());
        let Interval { least, most, .. } = &closing[slot];
        let mut push = |sign: i8, limit: Integer, reason| {
            let changes = task.users[slot].iter().filter(|(_, term)| term.delta != *ZERO);
            let terms: Vec<_> = changes.map(|(at, term)| (*at, &term.delta * sign)).collect();
            if limit < *ZERO || terms.iter().any(|(_, each)| each > ZERO) {
                rows.push(Row { terms, limit, reason });
            }
        };
        push(-1, opening - least, Reason::Floor(slot));
        // The other rows of a flow already keep each of its slots to one token.
        if let Some(most) = most.as_ref().filter(|&most| !in_flow[slot] || most <= ZERO) {
            push(1, most - opening, Reason::Ceiling(slot));
        }
    }
    rows
}

pub(super) struct Program {
    pub(super) columns: Vec<Column>,
    pub(super) bounds: Bounds,
    pub(super) rows: Vec<Row>,
}

impl Program {
    /// Adds to some rows what the moves keep and guard.
    pub(super) fn new(task: &Task, rows: Vec<Row>, bounds: Bounds) -> Self {
        let columns = (0..task.moves.len()).map(Column::Firings).collect();
        let mut program = Self { columns, bounds, rows };
        let mut fired = vec![None; task.moves.len()];
        for slot in 0..task.users.len() {
            program.require_shift(task, slot, true, &mut fired);
            program.require_shift(task, slot, false, &mut fired);
        }
        program
    }

    /// A move that the opening balance of a slot does not admit fires only if others shift that
    /// balance far enough.
    fn require_shift(&mut self, task: &Task, slot: usize, up: bool, fired: &mut [Option<usize>]) {
        let opening = &task.net.opening[slot];
        let need = |term: &Term| {
            let gap = if up { &term.least - opening } else { opening - term.most.as_ref()? };
            let is_in_state_equation = up && term.least == -&term.delta;
            // Its own first firing is counted in the shift, and comes too late.
            let own = (if up { term.delta.clone() } else { -&term.delta }).max(Integer::ZERO);
            (gap > *ZERO && !is_in_state_equation).then(|| gap + own)
        };
        let needs: Vec<_> = (task.users[slot].iter())
            .filter(|(at, _)| self.bounds[*at].as_ref().is_some_and(|most| most > ZERO))
            .filter_map(|(at, term)| Some((*at, need(term)?)))
            .collect();
        let Some(most) = needs.iter().map(|(_, need)| need).max().cloned() else { return };
        let shifted = self.column(Column::Shifted { slot, up }, most.clone());
        let shifts =
            task.shifters(slot, up).map(|(at, it)| (at, -it.delta.clone().abs().min(most.clone())));
        self.guard(shifts.chain([(shifted, Integer::ONE)]).collect());
        for (at, need) in needs {
            let fired = *fired[at].get_or_insert_with(|| self.fired(at));
            self.guard(vec![(fired, need), (shifted, Integer::NEG_ONE)]);
        }
    }

    fn fired(&mut self, at: usize) -> usize {
        let Some(most) = self.bounds[at].clone().filter(|most| !most.is_one()) else { return at };
        let fired = self.column(Column::Fired(at), Integer::ONE);
        self.guard(vec![(at, Integer::ONE), (fired, -most)]);
        fired
    }

    fn column(&mut self, column: Column, most: Integer) -> usize {
        self.columns.push(column);
        self.bounds.push(Some(most));
        self.columns.len() - 1
    }

    fn guard(&mut self, terms: Vec<(usize, Integer)>) {
        self.rows.push(Row { terms, limit: Integer::ZERO, reason: Reason::Guard });
    }
}
