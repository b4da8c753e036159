//! Following a small slot from level to level, which is what proves a sliding price fair.
//!
//! Each level gets a row: no more firings may leave it than enter it. The price of that row is the
//! level's bonus. All levels past the last that a guard can tell apart share one row.
//! A draw leads from one level to several, each in its share.

use std::collections::BTreeMap;

use multiagent_evidence::Range;
use multiagent_kernel::Integer;
use multiagent_solve::lp::Program;

use crate::means::Change;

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
    /// Adds rows for a slot that some moves change, if they can tell anything and are few enough.
    pub(crate) fn new(
        program: &mut Program,
        range: &Range,
        start: Option<&Integer>,
        changes: &[Change],
    ) -> Option<Self> {
        // Without chance, exhaustion settles what the levels of a longer counter would.
        let most = if changes.iter().any(|it| it.is_drawn()) { 256 } else { 64 };
        let small = |level: &Integer| {
            usize::try_from(level - &range.floor)
                .ok()
                .filter(|top| *top <= most + 2 * changes.len())
        };
        let guards = changes.iter().flat_map(|&change @ Change { term, .. }| {
            Self::asks_more(change).then_some(&term.least).into_iter().chain(&term.most)
        });
        let past_guards = || guards.filter_map(|level| small(&(level + 1u8))).max();
        let top = range.ceiling.as_ref().and_then(small).or_else(past_guards)?;
        let mut levels = Self { range: range.clone(), first_row: 0, top };
        let jumps: usize = changes.iter().map(|change| change.jumps().count()).sum();
        let passages = changes.iter().map(|&it| levels.starts(it).len() * it.jumps().count());
        if top == 0 || passages.sum::<usize>() > 1_000 + 8 * jumps {
            return None;
        }
        let start = start.map(|held| levels.node(held));
        let rows = (0..=top).map(|node| program.row(u8::from(Some(node) == start).into()));
        levels.first_row = rows.min()?;
        Some(levels)
    }

    /// Whether a change needs more of its slot than it takes.
    pub(crate) fn asks_more(change @ Change { term, .. }: Change) -> bool {
        !term.least.is_zero() && change.jumps().all(|(delta, _)| term.least > -delta)
    }

    fn node(&self, balance: &Integer) -> usize {
        usize::try_from(balance - &self.range.floor).map_or(self.top, |node| node.min(self.top))
    }

    /// Each balance that a change can start from, as far as the rows tell them apart.
    fn starts(&self, change: Change) -> Vec<Integer> {
        let Some(before) = self.range.admitted_by(change.term) else { return Vec::new() };
        let lowest = change.jumps().map(|(delta, _)| delta).fold(&Integer::ZERO, Ord::min).clone();
        let (mut starts, mut level) = (Vec::new(), before.floor.clone());
        while before.contains(&level) {
            starts.push(level.clone());
            if self.node(&(&level + &lowest)) == self.top {
                break;
            }
            level += 1u8;
        }
        starts
    }

    /// Sends a move from its first level, and adds a detour by each of its others.
    pub(crate) fn route(
        &self,
        program: &mut Program,
        change: Change,
        uses: &mut Uses,
        detours: &mut Vec<Uses>,
    ) {
        let through = |from: &Integer, sign: i8| -> Uses {
            let row = |level: &Integer| self.first_row + self.node(level);
            let passage = |(delta, times): (&Integer, &Integer)| {
                [(row(from), times * sign), (row(&(from + delta)), times * -sign)]
            };
            change.jumps().flat_map(passage).collect()
        };
        let starts = self.starts(change);
        let Some((first, others)) = starts.split_first() else { return };
        uses.extend(through(first, 1));
        if !others.is_empty() {
            let firings = program.row(Integer::ZERO);
            uses.push((firings, Integer::NEG_ONE));
            detours.extend(others.iter().map(|other| {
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
