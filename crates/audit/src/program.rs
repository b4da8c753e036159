//! The linear program of a model: how often each move fires, with no regard to their order.
//!
//! Its optimum bounds the gain, and the prices of its rows are the proof. Where it has no optimum,
//! its ray is a mix of moves that pays and uses nothing up.

use std::collections::BTreeMap;

use multiagent_evidence::{Price, Prices, Range};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::lp::{Effort, Optimum, Program, Ratio, Solution, common_denominator};

use crate::{levels::Levels, means::Change, scope::Scope};

/// What a program maximises, and what it takes into account.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rows<'a> {
    /// The slot whose rise is the gain. Nothing limits that slot itself.
    pub(crate) gain: Option<SlotId>,
    /// Whether turns run out.
    pub(crate) timed: bool,
    /// Whether small slots are followed from level to level.
    pub(crate) levels: bool,
    /// Whether the opening balances count for nothing, and each intended move may fire once.
    pub(crate) income: bool,
    /// Slots that may not rise. A program with any of these proves nothing.
    pub(crate) pinned: &'a [SlotId],
    /// The most that some moves may fire. A program with any of these proves nothing.
    pub(crate) quotas: &'a [(MoveId, Integer)],
    /// The state that [`Flows::seek_needs`] asks for.
    pub(crate) needs: &'a [Term],
}

/// Moves, in proportions.
pub(crate) type Fractions = Vec<(MoveId, Ratio)>;

pub(crate) enum Answer {
    Best(Best),
    Ray(Fractions),
    GaveUp,
}

/// The most that can be gained in the relaxation.
pub(crate) struct Best {
    pub(crate) gain: Ratio,
    pub(crate) plan: Fractions,
    pub(crate) prices: Prices,
}

impl Best {
    /// The prices of a program without levels.
    pub(crate) fn weighting(self) -> BTreeMap<SlotId, Integer> {
        self.prices.into_iter().map(|(slot, price)| (slot, price.each)).collect()
    }
}

/// A program whose first columns are some moves.
pub(crate) struct Flows<'a> {
    scope: &'a Scope<'a>,
    ranges: &'a [Range],
    moves: &'a [MoveId],
    rows: Rows<'a>,
    program: Program,
    /// The rows that keep a slot above its floor, and below its ceiling.
    bounds: BTreeMap<SlotId, [Option<usize>; 2]>,
    levels: BTreeMap<SlotId, Levels>,
}

impl<'a> Flows<'a> {
    pub(crate) fn new(
        scope: &'a Scope<'a>,
        ranges: &'a [Range],
        moves: &'a [MoveId],
        rows: Rows<'a>,
    ) -> Self {
        let (program, bounds, levels) = Default::default();
        let mut flows = Self { scope, ranges, moves, rows, program, bounds, levels };
        let mut by_slot = BTreeMap::<_, Vec<_>>::new();
        for change in moves.iter().flat_map(|&id| scope.changes(id)) {
            if flows.counts(change.term.slot) {
                by_slot.entry(change.term.slot).or_default().push(change);
            }
        }
        for term in rows.needs.iter().filter(|term| Some(term.slot) != scope.net.clock) {
            by_slot.entry(term.slot).or_default().push(Change::certain(term));
        }
        for (slot, changes) in by_slot {
            flows.add_rows(slot, &changes);
        }
        flows.add_columns();
        flows
    }

    fn counts(&self, slot: SlotId) -> bool {
        Some(slot) != self.rows.gain && (self.rows.timed || Some(slot) != self.scope.net.clock)
    }

    fn add_rows(&mut self, slot: SlotId, changes: &[Change]) {
        let (range, held) = (&self.ranges[slot.index()], self.scope.opening(slot));
        let needed = self.rows.needs.iter().any(|term| term.slot == slot);
        let falls = needed || changes.iter().any(|it| it.term.delta < Integer::ZERO);
        let rises = needed || changes.iter().any(|it| it.term.delta > Integer::ZERO);
        // A proof that leans on the target's ceiling could not rule out loops.
        let ceiling = range.ceiling.as_ref().filter(|_| slot != self.scope.target);
        let pinned = self.rows.pinned.contains(&slot).then_some(Integer::ZERO);
        let room = pinned.or(ceiling.map(|ceiling| ceiling - held));
        let limits = [falls.then(|| held - &range.floor), room.filter(|_| rises)];
        let counted = u8::from(!self.rows.income);
        self.bounds
            .insert(slot, limits.map(|it| it.map(|limit| self.program.row(limit * counted))));
        if self.rows.levels && Some(slot) != self.scope.net.clock {
            let start = (!self.rows.income).then_some(held);
            let levels = Levels::new(&mut self.program, range, start, changes);
            self.levels.extend(levels.map(|levels| (slot, levels)));
        }
    }

    fn add_columns(&mut self) {
        let quotas: BTreeMap<_, _> = self.rows.quotas.iter().cloned().collect();
        let mut detours = Vec::new();
        for &id in self.moves {
            let step = &self.scope.net[id];
            let mut uses = Vec::new();
            for change @ Change { term, .. } in self.scope.changes(id) {
                let bounds = self.bounds.get(&term.slot).filter(|_| !term.delta.is_zero());
                let [floor, ceiling] = bounds.copied().unwrap_or_default();
                uses.extend(floor.map(|row| (row, -&term.delta)));
                uses.extend(ceiling.map(|row| (row, term.delta.clone())));
                if let Some(levels) = self.levels.get(&term.slot) {
                    levels.route(&mut self.program, change, &mut uses, &mut detours);
                }
            }
            let once = (self.rows.income && self.scope.is_income(id)).then_some(Integer::ONE);
            if let Some(quota) = quotas.get(&id).cloned().or(once) {
                uses.push((self.program.row(quota), self.scope.batch(id)));
            }
            self.program.column(self.rows.gain.map_or(Integer::ZERO, |it| step.delta(it)), uses);
        }
        for uses in detours {
            self.program.column(Integer::ZERO, uses);
        }
    }

    /// Makes the gain the share of the needs that can be met, so that below 1 they never are.
    pub(crate) fn seek_needs(&mut self) {
        let mut uses = Vec::new();
        for term in self.rows.needs {
            let range = &self.ranges[term.slot.index()];
            let [floor, ceiling] = self.bounds.get(&term.slot).copied().unwrap_or_default();
            let Some(part) = range.admitted_by(term) else { continue };
            uses.extend(floor.map(|row| (row, part.floor - &range.floor)));
            let room = range.ceiling.as_ref().zip(part.ceiling).map(|(all, part)| all - part);
            uses.extend(ceiling.zip(room));
        }
        self.program.column(Integer::ONE, uses);
    }

    pub(crate) fn solve(&self, effort: &mut Effort) -> Result<Answer, Stop> {
        effort.spend(20 * self.moves.len());
        Ok(match self.program.maximize(effort, self.scope.budget)? {
            Solution::GaveUp => Answer::GaveUp,
            Solution::Ray(ray) => Answer::Ray(self.fractions(ray)),
            Solution::Optimal(Optimum { gain, amounts, prices }) => Answer::Best(Best {
                gain,
                plan: self.fractions(amounts),
                prices: self.prices(&prices),
            }),
        })
    }

    fn fractions(&self, columns: Vec<(usize, Ratio)>) -> Fractions {
        columns.into_iter().filter_map(|(at, share)| Some((*self.moves.get(at)?, share))).collect()
    }

    fn prices(&self, duals: &[Ratio]) -> Prices {
        let unit = common_denominator(duals);
        let whole = |row: usize| duals[row].numerator() * (&unit / duals[row].denominator());
        let prices = self.bounds.iter().map(|(slot, rows)| {
            let [floor, ceiling] = rows.map(|row| row.map_or(Integer::ZERO, whole));
            let levels = self.levels.get(slot).map(|it| it.bonuses(whole)).unwrap_or_default();
            (*slot, Price { each: floor - ceiling, levels })
        });
        let mut prices: Prices = prices.filter(|(_, price)| *price != Price::default()).collect();
        prices.extend(self.rows.gain.map(|slot| (slot, Price { each: unit, ..Price::default() })));
        prices
    }
}
