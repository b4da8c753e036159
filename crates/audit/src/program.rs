//! The linear program of a model: how often each move fires, with no regard to their order.
//!
//! Its optimum bounds the gain, and the prices of its rows are the proof. Where it has no optimum,
//! its ray is a mix of moves that pays and uses nothing up.

use std::collections::BTreeMap;

use multiagent_evidence::{Price, Prices, Range};
use multiagent_kernel::{Integer, MoveId, SlotId, Stop, Term};
use multiagent_solve::lp::{self, Effort, Optimum, Program, Ratio, Solution};
use rustc_hash::FxHashMap;

use crate::{levels::Levels, means::Change, scope::Scope};

/// What a program maximises, and what it takes into account.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rows<'a> {
    /// The slot whose rise is the gain. Nothing limits that slot itself.
    pub(crate) gain: Option<SlotId>,
    /// Goods for each of which an imagined buyer pays 1, so that they gain exactly where they grow.
    pub(crate) bought: &'a [SlotId],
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
    bounds: FxHashMap<SlotId, [Option<usize>; 2]>,
    levels: BTreeMap<SlotId, Levels>,
    /// The column in which the buyer takes each good.
    sales: FxHashMap<SlotId, usize>,
}

/// What the moves of a program do to one slot.
#[derive(Clone, Copy, Default)]
struct Usage {
    falls: bool,
    rises: bool,
    /// Whether any of them asks more of its balance than that there is enough to take. Where the
    /// start counts for nothing, any least can be met.
    is_read: bool,
}

impl<'a> Flows<'a> {
    pub(crate) fn new(
        scope: &'a Scope<'a>,
        ranges: &'a [Range],
        moves: &'a [MoveId],
        rows: Rows<'a>,
    ) -> Self {
        let (program, bounds, levels, sales) = Default::default();
        let mut flows = Self { scope, ranges, moves, rows, program, bounds, levels, sales };
        let needs = rows.needs.iter().filter(|term| Some(term.slot) != scope.net.clock);
        let changes = || {
            let changes = moves.iter().flat_map(|&id| scope.changes(id));
            let is_counted = move |slot| {
                Some(slot) != rows.gain && (rows.timed || Some(slot) != scope.net.clock)
            };
            changes
                .filter(move |it| is_counted(it.term.slot))
                .chain(needs.clone().map(Change::certain))
        };
        let mut usages = FxHashMap::<_, Usage>::default();
        for change @ Change { term, .. } in changes() {
            let usage = usages.entry(term.slot).or_default();
            usage.falls |= term.delta < Integer::ZERO;
            usage.rises |= term.delta > Integer::ZERO;
            usage.is_read |= term.most.is_some() || !rows.income && Levels::asks_more(change);
        }
        for slot in needs.clone().map(|term| term.slot).chain(rows.bought.iter().copied()) {
            let usage = usages.entry(slot).or_default();
            (usage.falls, usage.rises) = (true, true);
        }

        let mut followed = BTreeMap::<_, Vec<_>>::new();
        if rows.levels {
            let may_tell = |slot: SlotId| {
                (usages[&slot].is_read || ranges[slot.index()].ceiling.is_some())
                    && !scope.net.is_loose(slot)
            };
            let changes = changes().filter(|it| Some(it.term.slot) != scope.net.clock);
            for change in changes.filter(|change| may_tell(change.term.slot)) {
                followed.entry(change.term.slot).or_default().push(change);
            }
        }
        let mut usages = Vec::from_iter(usages);
        usages.sort_unstable_by_key(|(slot, _)| *slot);
        for (slot, usage) in usages {
            flows.add_rows(slot, usage, followed.get(&slot));
        }
        flows.add_columns();
        flows
    }

    fn add_rows(&mut self, slot: SlotId, usage: Usage, followed: Option<&Vec<Change>>) {
        let (range, held) = (&self.ranges[slot.index()], self.scope.opening(slot));
        // A proof that leans on the target's ceiling could not rule out loops.
        let ceiling = range.ceiling.as_ref().filter(|_| slot != self.scope.target);
        let pinned = self.rows.pinned.contains(&slot).then_some(Integer::ZERO);
        let room = pinned.or(ceiling.map(|ceiling| ceiling - held));
        let limits = [usage.falls.then(|| held - &range.floor), room.filter(|_| usage.rises)];
        let counted = u8::from(!self.rows.income);
        self.bounds
            .insert(slot, limits.map(|it| it.map(|limit| self.program.row(limit * counted))));
        if let Some(changes) = followed {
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
            let mut uses = Vec::with_capacity(step.terms.len());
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
        for &good in self.rows.bought {
            let [floor, ceiling] = self.rows_of(good);
            let uses = [(floor, Integer::ONE), (ceiling, Integer::NEG_ONE)].into_iter();
            let uses = uses.filter_map(|(row, each)| Some((row?, each))).collect();
            self.sales.insert(good, self.program.column(Integer::ONE, uses));
        }
    }

    /// Hands the program over, and keeps what its rows and columns stand for.
    pub(crate) fn take_program(&mut self) -> Program {
        std::mem::take(&mut self.program)
    }

    /// The rows that keep a slot above its floor, and below its ceiling.
    pub(crate) fn rows_of(&self, slot: SlotId) -> [Option<usize>; 2] {
        self.bounds.get(&slot).copied().unwrap_or_default()
    }

    /// Whether any slot is followed from level to level.
    pub(crate) fn has_levels(&self) -> bool {
        !self.levels.is_empty()
    }

    pub(crate) fn sale_of(&self, good: SlotId) -> Option<usize> {
        self.sales.get(&good).copied()
    }

    pub(crate) fn is_gain(&self, slot: SlotId) -> bool {
        self.rows.gain == Some(slot)
    }

    /// Whether a slot is the gain, or is used up and counted by its total alone.
    pub(crate) fn is_plain(&self, slot: SlotId) -> bool {
        self.is_gain(slot) || self.rows_of(slot)[0].is_some() && !self.levels.contains_key(&slot)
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
                prices: self.prices(lp::Prices::of(&prices)),
            }),
        })
    }

    pub(crate) fn fractions(&self, columns: Vec<(usize, Ratio)>) -> Fractions {
        columns.into_iter().filter_map(|(at, share)| Some((*self.moves.get(at)?, share))).collect()
    }

    pub(crate) fn prices(&self, lp::Prices { unit, rows }: lp::Prices) -> Prices {
        let whole = |row: usize| rows[row].clone();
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
