//! Following a small slot from level to level, which is what proves a sliding price fair.
//!
//! Each level gets a row: no more firings may leave it than enter it. The price of that row is the
//! level's bonus. All levels past the last that a guard can tell apart share one row.

use std::collections::BTreeMap;

use multiagent_evidence::Range;
use multiagent_kernel::{Integer, Term};
use multiagent_solve::lp::Program;

/// The uses of rows by one column.
type Uses = Vec<(usize, Integer)>;

pub(crate) struct Levels {
    range: Range,
    /// The row of the floor. The others follow it.
    first_row: usize,
    /// How far above the floor the last row is.
    top: usize,
}

impl Levels {
    /// Adds rows for a slot that some terms change, if they can tell anything and are few enough.
    pub(crate) fn new(
        program: &mut Program,
        range: &Range,
        start: Option<&Integer>,
        terms: &[&Term],
    ) -> Option<Self> {
        let small = |level: &Integer| {
            usize::try_from(level - &range.floor).ok().filter(|top| *top <= 64 + 2 * terms.len())
        };
        let guards = terms.iter().flat_map(|term| {
            let asks_more = term.least > (-&term.delta).max(Integer::ZERO);
            asks_more.then_some(&term.least).into_iter().chain(&term.most)
        });
        let past_guards = || guards.filter_map(|level| small(&(level + 1u8))).max();
        let top = range.ceiling.as_ref().and_then(small).or_else(past_guards)?;
        let mut levels = Self { range: range.clone(), first_row: 0, top };
        let passages: usize = terms.iter().map(|term| levels.passages(term).len()).sum();
        if top == 0 || passages > 1_000 + 8 * terms.len() {
            return None;
        }
        let start = start.map(|held| levels.node(held));
        let rows = (0..=top).map(|node| program.row(u8::from(Some(node) == start).into()));
        levels.first_row = rows.min()?;
        Some(levels)
    }

    fn node(&self, balance: &Integer) -> usize {
        usize::try_from(balance - &self.range.floor).map_or(self.top, |node| node.min(self.top))
    }

    /// Each pair of levels that a term can lead from and to.
    fn passages(&self, term: &Term) -> Vec<[usize; 2]> {
        let Some(before) = self.range.admitted_by(term) else { return Vec::new() };
        let mut passages = Vec::new();
        let mut level = before.floor.clone();
        while before.contains(&level) {
            let passage = [self.node(&level), self.node(&(&level + &term.delta))];
            passages.push(passage);
            if passage == [self.top; 2] {
                break;
            }
            level += 1u8;
        }
        passages
    }

    /// Sends a move through its first passage, and adds a detour to each of its others.
    pub(crate) fn route(
        &self,
        program: &mut Program,
        term: &Term,
        uses: &mut Uses,
        detours: &mut Vec<Uses>,
    ) {
        let through = |[from, to]: [usize; 2], times: i8| {
            [(self.first_row + from, times.into()), (self.first_row + to, (-times).into())]
        };
        let passages = self.passages(term);
        let Some((&first, others)) = passages.split_first() else { return };
        uses.extend(through(first, 1));
        if !others.is_empty() {
            let firings = program.row(Integer::ZERO);
            uses.push((firings, Integer::NEG_ONE));
            detours.extend(others.iter().map(|&other| {
                let instead = through(first, -1).into_iter().chain(through(other, 1));
                instead.chain([(firings, Integer::ONE)]).collect()
            }));
        }
    }

    /// The bonus of each level that has one, given the price of each row.
    pub(crate) fn bonuses(&self, price: impl Fn(usize) -> Integer) -> BTreeMap<Integer, Integer> {
        let base = price(self.first_row + self.top);
        let bonus = |node| (&self.range.floor + node, price(self.first_row + node) - &base);
        (0..self.top).map(bonus).filter(|(_, bonus)| !bonus.is_zero()).collect()
    }
}
