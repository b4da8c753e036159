//! The revised simplex method, with the inverse of the basis held as sparse columns of fractions.
//!
//! Nearly every limit of an economy's program is zero, so most pivots gain nothing and the plain
//! method would stall or cycle. Ties are therefore broken as if each limit were raised by a
//! different infinitesimal, under which every pivot gains.

use std::cmp::Ordering;

use multiagent_kernel::{Budget, Integer, Phase, Stop};

use super::{Effort, Optimum, Program, Ratio, Solution, Sparse, add_scaled, entry};

/// What an operation on fractions costs in effort, against a float's, and takes in memory.
const FRACTION_EFFORT: usize = 4;
const FRACTION_BYTES: u64 = 96;

/// A float's opinion is trusted only beyond this share of the terms that it has added up.
const DOUBT: f64 = 1e-9;

/// A column of the program, or the part of a row's limit that is not used.
#[derive(Clone, Copy)]
enum Variable {
    Column(usize),
    Slack(usize),
}

/// A column in floats.
struct Rough {
    gain: f64,
    uses: Vec<(usize, f64)>,
    length: f64,
    basic: bool,
}

pub(super) struct Simplex<'a> {
    program: &'a Program,
    roughs: Vec<Rough>,
    basis: Vec<Variable>,
    inverse: Vec<Sparse>,
    /// The value of each basic variable, and what the first infinitesimal adds to it.
    values: Vec<[Ratio; 2]>,
    prices: Vec<Ratio>,
    rough_prices: Vec<f64>,
}

impl<'a> Simplex<'a> {
    pub(super) fn new(program: &'a Program) -> Self {
        let rough = |number: &Integer| number.to_f64().value();
        let roughs = program.columns.iter().map(|column| {
            let uses: Vec<_> = column.uses.iter().map(|(row, each)| (*row, rough(each))).collect();
            let length = uses.iter().fold(1.0, |length, (_, each)| each.hypot(length));
            Rough { gain: rough(&column.gain), uses, length, basic: false }
        });
        let nudge = |row: usize| Ratio::from(1009 + row.wrapping_mul(7919) % 997);
        let limits = program.limits.iter().enumerate();
        let rows = 0..program.limits.len();
        Self {
            program,
            roughs: roughs.collect(),
            basis: rows.clone().map(Variable::Slack).collect(),
            inverse: rows.clone().map(|row| vec![(row, Ratio::ONE)]).collect(),
            values: limits.map(|(row, limit)| [limit.clone().into(), nudge(row)]).collect(),
            prices: vec![Ratio::ZERO; rows.len()],
            rough_prices: vec![0.0; rows.len()],
        }
    }

    pub(super) fn run(mut self, effort: &mut Effort, budget: &Budget) -> Result<Solution, Stop> {
        let entries: usize =
            self.roughs.iter().map(|rough_column| 1 + rough_column.uses.len()).sum();
        let scan = 1 + entries / 8 + self.basis.len() / 2;
        let mut fractions = entries;
        while effort.spend(scan + FRACTION_EFFORT * fractions) {
            budget.check(Phase::Prices, 0)?;
            let Some((entering, profit)) = self.entering() else { return Ok(self.optimum()) };
            let direction = self.direction(entering);
            let blocking = direction.iter().filter(|(_, rate)| *rate > Ratio::ZERO);
            let Some((at, rate)) = blocking.min_by(|a, b| self.sooner(a, b)) else {
                return Ok(self.ray(entering, direction));
            };
            fractions = self.pivot(entering, &profit, &direction, (*at, rate), budget)?;
        }
        Ok(Solution::GaveUp)
    }

    /// A variable that is worth raising, and by how much for each unit. None means that no float
    /// was in doubt about any of them without being overruled by fractions.
    fn entering(&self) -> Option<(Variable, Ratio)> {
        let columns =
            self.roughs.iter().enumerate().filter(|(_, rough_column)| !rough_column.basic);
        let columns = columns.filter_map(|(index, rough_column)| {
            let (mut profit, mut size) = (rough_column.gain, rough_column.gain.abs());
            for &(row, each) in &rough_column.uses {
                let cost = self.rough_prices[row] * each;
                (profit, size) = (profit - cost, size + cost.abs());
            }
            let hopeless = size.is_normal() && profit < -DOUBT * size;
            let idle = || rough_column.uses.iter().all(|(row, _)| self.prices[*row].is_zero());
            let hopeless = hopeless || (size == 0.0 && idle());
            (!hopeless).then_some((Variable::Column(index), profit / rough_column.length))
        });
        let slacks = (0..self.prices.len()).filter(|&row| self.prices[row] < Ratio::ZERO);
        let slacks = slacks.map(|row| (Variable::Slack(row), -self.rough_prices[row]));
        let hopefuls: Vec<_> = columns.chain(slacks).collect();
        let favourite = hopefuls.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let profits = favourite.into_iter().chain(&hopefuls).map(|it| (it.0, self.profit(it.0)));
        profits.into_iter().find(|(_, profit)| *profit > Ratio::ZERO)
    }

    fn profit(&self, variable: Variable) -> Ratio {
        match variable {
            Variable::Slack(row) => -&self.prices[row],
            Variable::Column(index) => {
                let column = &self.program.columns[index];
                let costs = column.uses.iter().map(|(row, each)| &self.prices[*row] * each);
                costs.fold(column.gain.clone().into(), |left: Ratio, cost| left - cost)
            }
        }
    }

    /// How fast each basic variable falls as another one is raised.
    fn direction(&self, variable: Variable) -> Sparse {
        match variable {
            Variable::Slack(row) => self.inverse[row].clone(),
            Variable::Column(index) => {
                self.program.columns[index].uses.iter().fold(Vec::new(), |sum, (row, each)| {
                    add_scaled(sum, &each.clone().into(), &self.inverse[*row])
                })
            }
        }
    }

    /// Which of two falling variables reaches zero first. No two do so at once, since no two rows
    /// of an inverse are in proportion.
    fn sooner(&self, (a, a_rate): &(usize, Ratio), (b, b_rate): &(usize, Ratio)) -> Ordering {
        let values = self.values[*a].iter().zip(&self.values[*b]);
        let rows = self.inverse.iter().map(|column| (entry(column, *a), entry(column, *b)));
        let mut orders = values.chain(rows).map(|(a, b)| (a * b_rate).cmp(&(b * a_rate)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Puts a variable into the basis, and returns how many fractions that changed.
    fn pivot(
        &mut self,
        entering: Variable,
        profit: &Ratio,
        direction: &Sparse,
        (at, rate): (usize, &Ratio),
        budget: &Budget,
    ) -> Result<usize, Stop> {
        // Adding `v[at]` times this to any vector `v` gives it in the new basis.
        let change = |(row, falls): &(usize, Ratio)| {
            (*row, if *row == at { Ratio::ONE - falls } else { -falls } / rate)
        };
        let change: Sparse = direction.iter().map(change).filter(|it| !it.1.is_zero()).collect();
        let leaving = self.values[at].clone();
        for (row, factor) in &change {
            for (value, leaving) in self.values[*row].iter_mut().zip(&leaving) {
                *value += leaving * factor;
            }
        }
        let step = profit / rate;
        let (mut changed, mut held) = (direction.len(), 0);
        for (row, column) in self.inverse.iter_mut().enumerate() {
            let pivotal = entry(column, at).clone();
            if !pivotal.is_zero() {
                budget.check(Phase::Prices, 0)?;
                self.prices[row] += &step * &pivotal;
                let rough = self.prices[row].to_f64_fast();
                // A price too small for a float must put its columns in doubt, not count as zero.
                let lost = !rough.is_normal() && !self.prices[row].is_zero();
                self.rough_prices[row] = if lost { f64::NAN } else { rough };
                *column = add_scaled(std::mem::take(column), &pivotal, &change);
                changed += 1 + change.len();
            }
            held += column.len() as u64;
        }
        for (variable, basic) in [(self.basis[at], false), (entering, true)] {
            if let Variable::Column(index) = variable {
                self.roughs[index].basic = basic;
            }
        }
        self.basis[at] = entering;
        if held * FRACTION_BYTES > budget.memory { Err(Stop::Memory) } else { Ok(changed) }
    }

    fn optimum(self) -> Solution {
        let values = self.values.into_iter().map(|[value, _]| value);
        let amounts = columns_of(self.basis.into_iter().zip(values));
        let gains = amounts.iter().map(|(index, it)| it * &self.program.columns[*index].gain);
        let gain = gains.fold(Ratio::ZERO, |sum, gain| sum + gain);
        Solution::Optimal(Optimum { gain, amounts, prices: self.prices })
    }

    fn ray(self, entering: Variable, direction: Sparse) -> Solution {
        let rising = direction.into_iter().map(|(at, falls)| (self.basis[at], -falls));
        Solution::Ray(columns_of(rising.chain([(entering, Ratio::ONE)])))
    }
}

fn columns_of(values: impl Iterator<Item = (Variable, Ratio)>) -> Sparse {
    let column = |(variable, value): (Variable, Ratio)| match variable {
        Variable::Column(index) if !value.is_zero() => Some((index, value)),
        _ => None,
    };
    let mut columns: Sparse = values.filter_map(column).collect();
    columns.sort_unstable_by_key(|(index, _)| *index);
    columns
}
