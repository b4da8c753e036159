//! Bounds on prices by propagation. A row is worth at least what it can be sold for, and at most the
//! cheapest way to get it, less what the by-products of that way sell for.
//!
//! This settles most crafting data in near-linear time. Where a sale brings in more than the
//! cheapest way costs, the columns that set those bounds hold a ray.

use std::collections::VecDeque;

use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::FxHashSet;

use super::sketch::{Core, DOUBT, power_of_two};

/// In how many rounds a bound may move. One that goes on and on is in a cycle that multiplies goods.
const ROUNDS: u8 = 8;

/// Bounds are narrowed only to less than this share of the room between them.
const NARROWER: f64 = 0.99;
/// How many times the known prices a guess is.
const HIGH: f64 = 1024.0;

#[derive(Clone)]
pub(super) struct Costs<'a> {
    pub(super) core: &'a Core<'a>,
    pub(super) least: Vec<f64>,
    /// It is a guess for a row that comes of nothing but others like it.
    most: Vec<f64>,
    /// Whether that is no guess.
    is_firm: Vec<bool>,
    /// The column that last lowered each row's most.
    makers: Vec<Option<u32>>,
    /// The columns that first and last raised its least. The first never lead round in a circle.
    buyers: Vec<Option<[u32; 2]>>,
    /// Whether some most was still falling when its rounds were over.
    is_restless: bool,
    /// How often a column was looked at.
    pub(super) looks: usize,
}

/// How far low costs are passed on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flow {
    Everywhere,
    /// Not by a column that brings in more than it costs.
    UpToConflicts,
}

/// Columns that wait to be looked at again, and how often each row has moved.
struct Rounds {
    queue: VecDeque<(u32, u32)>,
    is_queued: Vec<bool>,
    /// The last round in which each row moved, and in how many it did.
    moves: Vec<(u32, u8)>,
    round: u32,
}

impl Rounds {
    fn new(core: &Core) -> Self {
        let queue = core.columns.iter().map(|&column| (column as u32, 1)).collect();
        // Columns that are not in the core count as queued for good.
        let is_queued = vec![true; core.has.len()];
        Self { queue, is_queued, moves: vec![(0, 0); core.sketch.rows], round: 0 }
    }

    fn next(&mut self) -> Option<usize> {
        let (column, round) = self.queue.pop_front()?;
        (self.is_queued[column as usize], self.round) = (false, round);
        Some(column as usize)
    }

    /// Queues the columns that depend on a row which is to move, unless its rounds are over.
    fn admit(&mut self, row: usize, dependents: impl Iterator<Item = usize>) -> bool {
        let (last, count) = &mut self.moves[row];
        if *last != self.round {
            if *count == ROUNDS {
                return false;
            }
            (*last, *count) = (self.round, *count + 1);
        }
        for column in dependents {
            if !std::mem::replace(&mut self.is_queued[column], true) {
                self.queue.push_back((column as u32, self.round + 1));
            }
        }
        true
    }
}

impl<'a> Costs<'a> {
    pub(super) fn new(core: &'a Core) -> Self {
        let mut rounds = Rounds::new(core);
        let mut costs = Self::propagated(core, &mut rounds);
        costs.guess_from_stocks(&mut rounds);
        costs.guess(&mut rounds);
        costs
    }

    /// The bounds that are no guesses.
    pub(super) fn firm(core: &'a Core) -> Self {
        Self::propagated(core, &mut Rounds::new(core))
    }

    fn propagated(core: &'a Core, rounds: &mut Rounds) -> Self {
        let mut costs = Self::unbounded(core);
        costs.raise();
        // What follows from a contradiction would only hide the next.
        costs.lower(rounds, Flow::UpToConflicts);
        costs.is_firm = costs.most.iter().map(|most| most.is_finite()).collect();
        costs
    }

    /// The costs if by-products were worth nothing. They show every sale that pays in a plain way.
    pub(super) fn plain(core: &'a Core) -> Self {
        let mut costs = Self::unbounded(core);
        costs.lower(&mut Rounds::new(core), Flow::Everywhere);
        costs.is_firm = costs.most.iter().map(|most| most.is_finite()).collect();
        costs
    }

    fn unbounded(core: &'a Core) -> Self {
        let rows = core.sketch.rows;
        let unused = |row: usize| core.sketch.users(row).next().is_none().then_some(0.0);
        let most = (0..rows).map(|row| core.pins[row].or(unused(row)).unwrap_or(f64::INFINITY));
        Self {
            core,
            least: core.pins.iter().map(|pin| pin.unwrap_or(0.0)).collect(),
            most: most.collect(),
            is_firm: vec![false; rows],
            makers: vec![None; rows],
            buyers: vec![None; rows],
            is_restless: false,
            looks: 0,
        }
    }

    /// The most that a row can be worth, as far as that is known.
    pub(super) fn limit(&self, row: usize) -> f64 {
        if self.is_firm[row] { self.most[row] } else { f64::INFINITY }
    }

    /// The column that set that most.
    pub(super) fn maker(&self, row: usize) -> Option<usize> {
        self.makers[row].map(|column| column as usize)
    }

    /// Prices to start from: any earlier ones, within the bounds, or else the highest.
    pub(super) fn start(&self, earlier: &[f64]) -> Vec<f64> {
        let price = |row: usize| {
            let earlier = earlier.get(row).filter(|price| **price > 0.0);
            earlier.map_or(self.most[row], |price| price.min(self.limit(row))).max(self.least[row])
        };
        (0..self.most.len()).map(price).collect()
    }

    /// The size of a row's price, or 1 where nothing tells.
    pub(super) fn magnitude(&self, row: usize) -> f64 {
        let bounds = [self.limit(row), self.least[row]].into_iter();
        bounds.filter(|bound| bound.is_normal()).map(power_of_two).next().unwrap_or(1.0)
    }

    /// Narrower bounds: no price of a column can be further from its best case than the column has
    /// slack. Along a route that barely breaks even, that leaves a sweep nothing to get wrong.
    pub(super) fn narrowed(&self) -> Self {
        let (mut costs, mut rounds) = (self.clone(), Rounds::new(self.core));
        let sketch = self.core.sketch;
        while let Some(column) = rounds.next() {
            let (slack, size) = costs.slack(column);
            if slack < -DOUBT * size || !sketch.inputs(column).all(|row| self.is_firm[row]) {
                continue;
            }
            for &(row, each) in sketch.uses(column).iter().filter(|it| self.is_firm[it.0 as usize])
            {
                let (row, room) = (row as usize, slack.max(0.0) / each.abs());
                if room + DOUBT * size / each.abs()
                    >= NARROWER * (costs.most[row] - costs.least[row])
                {
                    continue;
                } else if each > 0.0 && rounds.admit(row, sketch.makers(row)) {
                    costs.least[row] = costs.most[row] - room;
                    costs.buyers[row].get_or_insert([column as u32; 2])[1] = column as u32;
                } else if each < 0.0 && rounds.admit(row, sketch.users(row)) {
                    costs.most[row] = costs.least[row] + room;
                    costs.makers[row] = Some(column as u32);
                }
            }
        }
        costs
    }

    /// A column with one input shows what that input can be sold for.
    fn raise(&mut self) {
        let Core { sketch, pins, .. } = self.core;
        let mut rounds = Rounds::new(self.core);
        while let Some(column) = rounds.next() {
            let is_input = |entry: &&(u32, f64)| entry.1 > 0.0 && pins[entry.0 as usize].is_none();
            let mut inputs = sketch.uses(column).iter().filter(is_input);
            let (Some(&(row, each)), None) = (inputs.next(), inputs.next()) else { continue };
            let (row, (profit, size)) = (row as usize, sketch.profit(column, &self.least));
            if profit > DOUBT * size && rounds.admit(row, sketch.makers(row)) {
                self.least[row] += profit / each;
                self.buyers[row].get_or_insert([column as u32; 2])[1] = column as u32;
            }
        }
    }

    /// What a column's inputs cost at most, beyond what it brings in at least, and the size of that sum.
    fn slack(&self, column: usize) -> (f64, f64) {
        let gain = self.core.sketch.gains[column];
        let (mut slack, mut size) = (-gain, gain.abs());
        for &(row, each) in self.core.sketch.uses(column) {
            let cost = each * if each > 0.0 { &self.most } else { &self.least }[row as usize];
            (slack, size) = (slack + cost, size + cost.abs());
        }
        (slack, size)
    }

    fn lower(&mut self, rounds: &mut Rounds, flow: Flow) {
        let Core { sketch, pins, .. } = self.core;
        while let Some(column) = rounds.next() {
            self.looks += 1;
            let (slack, size) = self.slack(column);
            if flow == Flow::UpToConflicts && slack < -DOUBT * size {
                continue;
            }
            for &(row, each) in sketch.uses(column).iter().filter(|entry| entry.1 < 0.0) {
                let row = row as usize;
                let cost = (self.least[row] - slack / each).max(0.0);
                if cost - DOUBT * size / each < self.most[row] && pins[row].is_none() {
                    if rounds.admit(row, sketch.users(row)) {
                        (self.most[row], self.makers[row]) = (cost, Some(column as u32));
                        self.is_firm[row] = false;
                    } else {
                        self.is_restless = true;
                    }
                }
            }
        }
    }

    /// What comes only of stocks is priced far above what it would cost if they were free.
    fn guess_from_stocks(&mut self, rounds: &mut Rounds) {
        let sketch = self.core.sketch;
        let stocks = Vec::from_iter(sketch.stocks.iter().filter(|&&row| !self.is_firm[row]));
        if stocks.is_empty() {
            return;
        }
        let mut free = Self::unbounded(self.core);
        stocks.into_iter().for_each(|&row| free.most[row] = 0.0);
        free.lower(&mut Rounds::new(self.core), Flow::Everywhere);
        rounds.round += 1;
        for row in (0..sketch.rows).filter(|&row| !self.is_firm[row] && free.most[row].is_normal())
        {
            self.most[row] = HIGH * free.most[row];
            rounds.admit(row, sketch.users(row));
        }
        self.lower(rounds, Flow::Everywhere);
    }

    /// Gives a high price to a row that has none, the most used first, and goes on from there.
    fn guess(&mut self, rounds: &mut Rounds) {
        let Core { sketch, has, .. } = self.core;
        let known = self.most.iter().chain(&self.least).filter(|price| price.is_finite());
        let highest = known.fold(1.0, |highest: f64, price| highest.max(*price));
        let mut rows: Vec<_> = (0..sketch.rows).filter(|&row| !self.is_firm[row]).collect();
        let users = |row: usize| sketch.users(row).filter(|&column| has[column]).count();
        rows.sort_by_cached_key(|&row| std::cmp::Reverse(users(row)));
        for row in rows {
            if self.most[row].is_infinite() {
                self.most[row] = if users(row) == 0 { 0.0 } else { HIGH * power_of_two(highest) };
                rounds.round += 1;
                rounds.admit(row, sketch.users(row));
                self.lower(rounds, Flow::Everywhere);
            }
        }
    }

    /// Sets of columns that probably hold a ray, until they are so many columns in all.
    pub(super) fn suspects(&self, mut room: usize) -> Vec<Vec<usize>> {
        let Core { sketch, columns, .. } = self.core;
        let pays = |&&column: &&usize| {
            let (slack, size) = self.slack(column);
            slack < -DOUBT * size && sketch.inputs(column).all(|row| self.is_firm[row])
        };
        let conflicts = columns.iter().filter(pays).map(|&column| vec![column]);
        let mut suspects = Vec::from_iter(self.round_trips().take(room));
        for seeds in self.cycles().into_iter().chain(conflicts) {
            if room == 0 {
                break;
            }
            let suspect = self.reasons(seeds);
            room = room.saturating_sub(suspect.len());
            suspects.push(suspect);
        }
        suspects
    }

    /// Each pair of a stock's one user and its one maker that leaves more of something and less of
    /// nothing, as buying from a shop does that pays more to take it back. Bounds are too coarse for those.
    fn round_trips(&self) -> impl Iterator<Item = Vec<usize>> {
        let Core { sketch, has, pins, .. } = self.core;
        let only = |columns: &mut dyn Iterator<Item = usize>| {
            columns.next().filter(|&column| has[column] && columns.next().is_none())
        };
        let each = |column: usize, row: u32| {
            sketch.uses(column).iter().find(|entry| entry.0 == row).map_or(0.0, |entry| entry.1)
        };
        sketch.stocks.iter().filter(|&&row| pins[row].is_none()).filter_map(move |&row| {
            let (user, maker) = (only(&mut sketch.users(row))?, only(&mut sketch.makers(row))?);
            let times = each(user, row as u32) / -each(maker, row as u32);
            let rows = sketch.uses(user).iter().chain(sketch.uses(maker)).map(|entry| entry.0);
            let uses = rows.map(|row| each(user, row) + times * each(maker, row));
            let mut uses = uses.chain([-sketch.gains[user] - times * sketch.gains[maker]]);
            if !(uses.clone().all(|it| it <= 0.0) && uses.any(|it| it < 0.0)) {
                return None;
            }
            // What is left over goes the shortest way to a gain.
            let is_left =
                |row: &usize| each(user, *row as u32) + times * each(maker, *row as u32) < 0.0;
            let mut rows: Vec<_> =
                sketch.outputs(user).chain(sketch.outputs(maker)).filter(is_left).collect();
            let mut trip = vec![user, maker];
            while let Some(row) = rows.pop() {
                let first = self.buyers[row].map(|[first, _]| first as usize);
                if let Some(buyer) = first.filter(|buyer| !trip.contains(buyer)) {
                    trip.push(buyer);
                    rows.extend(sketch.outputs(buyer));
                }
            }
            Some(trip)
        })
    }

    /// The columns of each circle of rows that are the cheapest way to each other.
    fn cycles(&self) -> Vec<Vec<usize>> {
        let has_sunk = |row: usize| !self.is_firm[row] && self.most[row] < self.least[row];
        if !self.is_restless && !(0..self.most.len()).any(has_sunk) {
            return Vec::new();
        }
        let made = self.makers.iter().zip(0..).filter_map(|(maker, row)| Some((row, (*maker)?)));
        let links = made.flat_map(|(row, maker)| {
            self.core.sketch.inputs(maker as usize).map(move |input| (row, input as u32))
        });
        let circles = kosaraju_scc(&DiGraph::<(), ()>::from_edges(links)).into_iter();
        let maker = |row: petgraph::graph::NodeIndex| Some(self.makers[row.index()]? as usize);
        let columns = |rows: Vec<_>| rows.into_iter().filter_map(maker).collect();
        circles.filter(|rows| rows.len() > 1).map(columns).collect()
    }

    /// Some columns, the cheapest ways to their inputs, and the best sales of what they give.
    fn reasons(&self, seeds: Vec<usize>) -> Vec<usize> {
        let sketch = self.core.sketch;
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        // Each column comes with the row that it is there to make, or else to sell.
        let mut pending: Vec<_> = seeds.into_iter().map(|column| (column, None)).collect();
        while let Some((column, purpose)) = pending.pop() {
            if !seen.insert((column, purpose)) {
                continue;
            }
            found.push(column);
            for row in sketch.inputs(column).filter(|&row| Some(row) != purpose) {
                pending.extend(self.makers[row].map(|maker| (maker as usize, Some(row))));
            }
            for row in sketch.outputs(column).filter(|&row| Some(row) != purpose) {
                let buyers = self.buyers[row].into_iter().flatten();
                pending.extend(buyers.map(|buyer| (buyer as usize, Some(row))));
            }
        }
        found
    }
}
