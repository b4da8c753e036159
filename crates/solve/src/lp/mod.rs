//! Linear programs in exact arithmetic.
//!
//! Every program here has the form: maximise `gain · x`, with `x ≥ 0`, where each row allows only
//! so much use. No limit is negative, so doing nothing is always a solution to start from.
//!
//! Floats only propose. Whatever is returned is exactly true.

mod appraisal;
mod cone;
mod costs;
mod equations;
mod estimate;
mod exact;
mod float;
mod large;
mod search;
mod simplex;
mod sketch;
mod sparse;
mod sweep;
#[cfg(test)]
mod tests;
mod undoable;

use dashu_base::{Abs, Gcd};
use multiagent_kernel::{Budget, Integer, Stop};

use self::sparse::{Sparse, add_scaled, entry};
pub use self::{
    appraisal::{Appraisal, Loss},
    cone::{Cone, Ray, Verdict},
    estimate::Estimate,
    exact::Prices,
};

/// With no more gains and uses than this, a program is quickest in the exact simplex.
const SMALL: usize = 600;
/// With no more than this, a few of its pivots cost no more than setting floats up.
const MIDDLING: usize = 20_000;

/// An exact fraction.
pub type Ratio = dashu_ratio::RBig;

/// A program. Rows and columns are known by the order in which they were added.
#[derive(Clone, Debug, Default)]
pub struct Program {
    limits: Vec<Integer>,
    columns: Vec<Column>,
    /// How many gains and uses they have in all.
    entries: usize,
}

#[derive(Clone, Debug)]
struct Column {
    gain: Integer,
    /// In the order of their rows.
    uses: Vec<(usize, Integer)>,
}

impl Column {
    fn use_of(&self, row: usize) -> &Integer {
        static NONE: Integer = Integer::ZERO;
        self.uses.binary_search_by_key(&row, |it| it.0).map_or(&NONE, |at| &self.uses[at].1)
    }
}

/// The use of a row, which is added as zero if there is none.
fn place(uses: &mut Vec<(usize, Integer)>, row: usize) -> &mut Integer {
    let at = uses.partition_point(|(other, _)| *other < row);
    if uses.get(at).is_none_or(|(other, _)| *other != row) {
        uses.insert(at, (row, Integer::ZERO));
    }
    &mut uses[at].1
}

/// The program of some columns of another.
struct Part {
    program: Program,
    /// The row of the whole that each of its rows is.
    rows: Vec<usize>,
    /// What its gains were multiplied by, to make them whole.
    scale: Integer,
}

/// What a program comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution {
    /// There is a most that can be gained.
    Optimal(Optimum),
    /// These columns, in these proportions, gain something and use up nothing. No part of them
    /// does so alone.
    Ray(Vec<(usize, Ratio)>),
    /// The effort ran out.
    GaveUp,
}

impl Solution {
    fn gain(self) -> Option<Ratio> {
        if let Self::Optimal(optimum) = self { Some(optimum.gain) } else { None }
    }
}

/// The best solution, and the proof that it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// What it gains.
    pub gain: Ratio,
    /// The columns that it uses, and how much.
    pub amounts: Vec<(usize, Ratio)>,
    /// A price for each row, at which no column gains more than it uses, and at which the limits
    /// are worth `gain`.
    pub prices: Vec<Ratio>,
}

/// An allowance of work for something that is worth only so much. Unlike a time limit, it runs out
/// at the same point on every machine. A unit takes some tens of nanoseconds.
#[derive(Clone, Copy, Debug)]
pub struct Effort(pub u64);

impl Effort {
    /// For work that only the budget may stop.
    pub const UNLIMITED: Self = Self(u64::MAX);

    /// Takes some units, and says whether any are left.
    pub fn spend(&mut self, units: usize) -> bool {
        self.0 = self.0.saturating_sub(units as u64);
        self.0 > 0
    }
}

/// The least number that makes each of some fractions whole.
pub fn common_denominator<'a>(fractions: impl IntoIterator<Item = &'a Ratio>) -> Integer {
    fractions.into_iter().fold(Integer::ONE, |common, fraction| {
        let denominator = fraction.denominator();
        if (&common % denominator).is_zero() {
            return common;
        }
        &common / (&common).gcd(denominator) * denominator
    })
}

/// The greatest common divisor of some numbers, or 1 if they are all 0.
pub fn common_factor<'a>(numbers: impl IntoIterator<Item = &'a Integer>) -> Integer {
    let numbers = numbers.into_iter().filter(|it| !it.is_zero()).map(|it| it.clone().abs());
    numbers.reduce(|a, b| if a.is_one() { a } else { a.gcd(b).into() }).unwrap_or(Integer::ONE)
}

/// The least whole numbers that are in the proportions of some fractions.
pub fn whole<K: Copy>(shares: &[(K, Ratio)]) -> impl Iterator<Item = (K, Integer)> {
    let unit = common_denominator(shares.iter().map(|(_, share)| share));
    let counts: Vec<_> = shares.iter().map(|(_, share)| (share * &unit).floor()).collect();
    let common = common_factor(&counts);
    shares.iter().zip(counts).map(move |((key, _), count)| (*key, count / &common))
}

impl Program {
    /// Adds a row, whose limit must not be negative.
    pub fn row(&mut self, limit: Integer) -> usize {
        assert!(limit >= Integer::ZERO, "doing nothing must be a solution");
        self.limits.push(limit);
        self.limits.len() - 1
    }

    /// Adds a column: what each unit of it gains, and uses of some rows. A negative use supplies.
    pub fn column(&mut self, gain: Integer, mut uses: Vec<(usize, Integer)>) -> usize {
        uses.sort_by_key(|(row, _)| *row);
        uses.dedup_by(|(row, each), (earlier, sum)| {
            (row == earlier).then(|| *sum += &*each).is_some()
        });
        uses.retain(|(_, each)| !each.is_zero());
        self.entries += 1 + uses.len();
        self.columns.push(Column { gain, uses });
        self.columns.len() - 1
    }

    /// Solves it.
    pub fn maximize(&self, effort: &mut Effort, budget: &Budget) -> Result<Solution, Stop> {
        self.approach(&mut Vec::new(), effort, budget)
    }

    /// The same. Where the effort runs out, `reached` has the amounts of the best solution so far.
    pub fn approach(
        &self,
        reached: &mut Vec<(usize, Ratio)>,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Solution, Stop> {
        match self.briefly(effort, |effort| self.simplex(effort, budget))? {
            Some(Solution::GaveUp) | None if !self.is_small() => {
                large::maximize(self, reached, effort, budget)
            }
            solution => Ok(solution.unwrap_or(Solution::GaveUp)),
        }
    }

    /// What some amounts gain.
    pub fn gain_of(&self, amounts: &[(usize, Ratio)]) -> Ratio {
        self.gain(&amounts.to_vec(), &[])
    }

    /// How many columns it has.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Adds a row that columns which are there already use.
    pub fn bound(&mut self, limit: Integer, uses: impl Iterator<Item = (usize, Integer)>) {
        let row = self.row(limit);
        for (column, each) in uses.filter(|(_, each)| !each.is_zero()) {
            self.columns[column].uses.push((row, each));
            self.entries += 1;
        }
    }

    /// The most that some of its columns gain. There is none where that has no end, or the effort
    /// runs out.
    pub fn most_of(
        &self,
        columns: &[usize],
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<Ratio>, Stop> {
        let part = self.part(columns, &[]).program;
        effort.spend(10 * part.entries);
        Ok(part.maximize(effort, budget)?.gain())
    }

    /// The most that the columns which gain bring in, for each unit that the others spend, in a mix
    /// that uses nothing up. There is none where that has no end, or the effort runs out.
    pub fn best_return(&self, effort: &mut Effort, budget: &Budget) -> Result<Option<Ratio>, Stop> {
        let mut program =
            Self { limits: vec![Integer::ZERO; self.limits.len()], ..Self::default() };
        let purse = program.row(Integer::ONE);
        for Column { gain, uses } in &self.columns {
            let spent = (purse, (-gain).max(Integer::ZERO));
            program.column(gain.clone().max(Integer::ZERO), [&uses[..], &[spent]].concat());
        }
        Ok(program.maximize(effort, budget)?.gain())
    }

    /// Gives the exact simplex its turn: a whole one in a small program, a few pivots in a middling
    /// one, where those are often enough, and none in a large one.
    fn briefly<T>(
        &self,
        effort: &mut Effort,
        simplex: impl FnOnce(&mut Effort) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        if self.entries > MIDDLING {
            return Ok(None);
        }
        let allowance =
            if self.is_small() { effort.0 } else { effort.0.min(20 * self.entries as u64) };
        let mut share = Effort(allowance);
        let answer = simplex(&mut share)?;
        effort.spend((allowance - share.0) as usize);
        Ok(Some(answer))
    }

    /// The most that one unit of a column can leave over of a row, or with no row can gain, when the
    /// other columns only help it, and nothing else falls. It has no prices, and there is
    /// none where the others need no help.
    pub fn surplus(
        &self,
        (column, row): (usize, Option<usize>),
        others: &[usize],
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<Optimum>, Stop> {
        let mut columns: Vec<_> = others.iter().copied().filter(|&it| it != column).collect();
        columns.push(column);
        let Part { program: mut part, rows, .. } = self.part(&columns, &[]);
        part.limits.fill(Integer::ZERO);
        if let Some(row) = row.and_then(|row| rows.binary_search(&row).ok()) {
            // The row and the gain change places.
            for Column { gain, uses } in &mut part.columns {
                let each = place(uses, row);
                (*gain, *each) = (-&*each, -&*gain);
                uses.retain(|(_, each)| !each.is_zero());
            }
        }
        let once = part.row(Integer::ONE);
        part.columns[columns.len() - 1].uses.push((once, Integer::ONE));
        Ok(match large::at_once(&part, effort, budget)? {
            Solution::Optimal(Optimum { gain, amounts, .. }) => {
                let amounts = amounts.into_iter().map(|(at, amount)| (columns[at], amount));
                Some(Optimum { gain, amounts: amounts.collect(), prices: Vec::new() })
            }
            Solution::Ray(_) | Solution::GaveUp => None,
        })
    }

    /// What some amounts gain, with the rows that have a given price paid for.
    fn gain(&self, amounts: &Sparse, pins: &[(usize, Ratio)]) -> Ratio {
        let columns: Vec<_> = amounts.iter().map(|(column, _)| *column).collect();
        let Part { program, scale, .. } = self.part(&columns, pins);
        let gains = program.columns.iter().zip(amounts).map(|(it, (_, amount))| amount * &it.gain);
        gains.fold(Ratio::ZERO, |sum, gain| sum + gain) / scale
    }

    /// Whether the exact simplex is the quickest way to solve it.
    pub fn is_small(&self) -> bool {
        self.entries <= SMALL
    }

    fn simplex(&self, effort: &mut Effort, budget: &Budget) -> Result<Solution, Stop> {
        simplex::Simplex::new(self).run(effort, budget)
    }

    /// Rows with a given price are left out of it, and counted in its gains. Those come in order.
    fn part(&self, columns: &[usize], pins: &[(usize, Ratio)]) -> Part {
        let pin =
            |row: usize| pins.binary_search_by_key(&row, |it| it.0).ok().map(|at| &pins[at].1);
        let rows = columns.iter().flat_map(|&column| &self.columns[column].uses).map(|it| it.0);
        let (mut pinned, mut rows): (Vec<_>, Vec<_>) = rows.partition(|&row| pin(row).is_some());
        for rows in [&mut pinned, &mut rows] {
            rows.sort_unstable();
            rows.dedup();
        }
        let scale = common_denominator(pinned.iter().filter_map(|&row| pin(row)));
        let limits = rows.iter().map(|&row| self.limits[row].clone()).collect();
        let mut part = Self { limits, ..Self::default() };
        for Column { gain, uses } in columns.iter().map(|&column| &self.columns[column]) {
            let costs =
                uses.iter().filter_map(|(row, each)| Some((pin(*row)? * &scale).floor() * each));
            let kept = |(row, each): &(usize, Integer)| {
                Some((rows.binary_search(row).ok()?, each.clone()))
            };
            part.column(
                gain * &scale - costs.sum::<Integer>(),
                uses.iter().filter_map(kept).collect(),
            );
        }
        Part { program: part, rows, scale }
    }
}
