//! From prices and amounts in floats to exact ones.
//!
//! A column with slack survives rounding, and most that break even can be given some. The others may
//! have to break even, as a recipe and its undoing do, so they are solved as equations.

use std::collections::BTreeMap;

use multiagent_kernel::{Budget, Integer, Stop};

use super::{
    Effort, Program, Ratio, Sparse, common_denominator, equations, float::Vertex, sketch::Core,
};

/// A column with less slack than this share of its terms is taken to break even.
const TIGHT: f64 = 1e-11;
/// A row is a slight part of a column below this share of its terms.
const SLIGHT: f64 = 0.05;
/// The binary digits that a rounded price keeps.
const BITS: usize = 48;
/// How often the columns that still gain are added to the equations.
const TRIES: usize = 8;

/// A price for each row, at which no column gains more than it uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prices {
    /// What a gain of 1 is worth. It is positive.
    pub unit: Integer,
    /// What one of each row is.
    pub rows: Vec<Integer>,
}

impl Prices {
    /// The same for fractions.
    pub fn of(ratios: &[Ratio]) -> Self {
        let unit = common_denominator(ratios);
        let rows = ratios.iter().map(|it| it.numerator() * (&unit / it.denominator())).collect();
        Self { unit, rows }
    }

    /// Floats in a unit that is fine enough for the least of them, with exact prices for some rows.
    fn near(proposed: &[f64], exact: &[(usize, Ratio)]) -> Self {
        let least = proposed.iter().filter(|price| **price > 0.0).fold(1.0, |a: f64, b| a.min(*b));
        let exponent = (least.to_bits() >> 52) as usize;
        let grid = Ratio::ONE / (Integer::ONE << (BITS + 1023 - exponent));
        let unit = common_denominator(exact.iter().map(|(_, price)| price).chain([&grid]));
        let whole =
            |price: &Ratio| (price.numerator() * (&unit / price.denominator())).max(Integer::ZERO);
        let rounded = |price: &f64| {
            let price = Ratio::try_from(*price).unwrap_or_default();
            price.numerator() * &unit / price.denominator()
        };
        let mut rows: Vec<_> = proposed.iter().map(rounded).collect();
        exact.iter().for_each(|(row, price)| rows[*row] = whole(price));
        Self { unit, rows }
    }

    /// Moves the price of a row just so far that a column gains nothing.
    fn ease(&mut self, program: &Program, column: usize, row: usize) {
        let (profit, each) = (self.profit(program, column), program.columns[column].use_of(row));
        if profit > Integer::ZERO && !each.is_zero() {
            let moved = &self.rows[row] + ((profit - 1u8) / each + each.signum());
            self.rows[row] = moved.max(Integer::ZERO);
        }
    }

    /// What one of each row is worth, in gains.
    pub fn into_ratios(self) -> Vec<Ratio> {
        self.rows.into_iter().map(|price| Ratio::from(price) / &self.unit).collect()
    }

    /// What a column gains beyond what it uses.
    fn profit(&self, program: &Program, column: usize) -> Integer {
        let column = &program.columns[column];
        let costs = column.uses.iter().map(|(row, each)| &self.rows[*row] * each);
        costs.fold(&column.gain * &self.unit, |left, cost| left - cost)
    }
}

/// Why some floats lead to no exact prices. A ray that gains less than floats can see would do that.
pub(super) struct Misfit {
    /// The columns that still gain.
    pub(super) gaining: Vec<usize>,
    /// For each column, whether it was taken to break even.
    pub(super) is_tight: Vec<bool>,
}

/// `pins` has the exact price of each row that the core has one for.
pub(super) fn prices(
    (program, core): (&Program, &Core),
    pins: &[(usize, Ratio)],
    proposed: &[f64],
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Result<Prices, Misfit>, Stop> {
    let (mut is_tight, mut gaining) = (vec![false; core.has.len()], Vec::new());
    for &column in &core.columns {
        let (profit, size) = core.sketch.profit(column, proposed);
        is_tight[column] = size > 0.0 && profit > -TIGHT * size;
    }
    let is_open = |row: usize| proposed[row] > 0.0 && core.pins[row].is_none();
    for _ in 0..TRIES {
        let (knot, eased) = untie((core, proposed), &is_tight, is_open);
        let pin = |row| pins.binary_search_by_key(&row, |it| it.0).ok().map(|at| &pins[at].1);
        let equation = |&column: &usize| {
            let column = &program.columns[column];
            let (mut terms, mut constant) = (Vec::new(), Ratio::from(column.gain.clone()));
            for (row, each) in column.uses.iter().filter(|(_, each)| !each.is_zero()) {
                match pin(*row) {
                    Some(price) => constant -= price * each,
                    None => terms.extend(is_open(*row).then(|| (*row, each.clone().into()))),
                }
            }
            (terms, constant)
        };
        let equations = knot.iter().map(equation).collect();
        let Some(mut solved) = equations::solve(equations, proposed, effort, budget)? else {
            break;
        };
        solved.extend(pins.iter().cloned());
        let mut prices = Prices::near(proposed, &solved);
        eased.iter().rev().for_each(|&(column, row)| prices.ease(program, column, row));

        effort.spend(4 * core.size());
        let gains = |&&column: &&usize| prices.profit(program, column) > Integer::ZERO;
        gaining = core.columns.iter().filter(gains).copied().collect();
        if gaining.is_empty() {
            core.peeled.iter().rev().for_each(|&(column, row)| prices.ease(program, column, row));
            return Ok(Ok(prices));
        }
        if gaining.iter().all(|&column| is_tight[column]) {
            break;
        }
        gaining.iter().for_each(|&column| is_tight[column] = true);
    }
    Ok(Err(Misfit { gaining, is_tight }))
}

/// Splits off the tight columns that can be given slack, each with the row whose price does that: one
/// that the others only supply, or only use. Those that are left come first.
fn untie(
    (core, proposed): (&Core, &[f64]),
    is_tight: &[bool],
    is_open: impl Fn(usize) -> bool,
) -> (Vec<usize>, Vec<(usize, usize)>) {
    let (sketch, mut is_left, mut eased) = (core.sketch, is_tight.to_vec(), Vec::new());
    // For each row: how many columns supply it, use it, or have so little of it that it would have
    // to move far to give them slack.
    let mut counts = vec![[0u32; 3]; sketch.rows];
    let kinds = |column: usize| {
        let slight = SLIGHT * sketch.profit(column, proposed).1;
        sketch.uses(column).iter().filter(|entry| entry.1 != 0.0).map(move |&(row, each)| {
            let is_slight = each.abs() * proposed[row as usize] < slight;
            (row as usize, if is_slight { 2 } else { usize::from(each > 0.0) })
        })
    };
    let tight = core.columns.iter().filter(|&&column| is_tight[column]);
    tight.flat_map(|&column| kinds(column)).for_each(|(row, kind)| counts[row][kind] += 1);
    let mut pending: Vec<_> = (0..sketch.rows).collect();
    while let Some(row) = pending.pop() {
        if !matches!(counts[row], [0, (1..), 0] | [(1..), 0, 0]) || !is_open(row) {
            continue;
        }
        for column in sketch.users(row).chain(sketch.makers(row)) {
            if std::mem::take(&mut is_left[column]) {
                eased.push((column, row));
                for (other, kind) in kinds(column) {
                    counts[other][kind] -= 1;
                    pending.push(other);
                }
            }
        }
    }
    (core.columns.iter().copied().filter(|&column| is_left[column]).collect(), eased)
}

/// The amounts of a vertex, if they keep within the limit that each row has for this purpose. A row
/// with none is free.
pub(super) fn amounts(
    program: &Program,
    vertex: &Vertex,
    limit: impl Fn(usize) -> Option<Integer>,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Option<Sparse>, Stop> {
    let mut sums = BTreeMap::<usize, Sparse>::new();
    for (at, (column, _)) in vertex.amounts.iter().enumerate() {
        for (row, each) in program.columns[*column].uses.iter().filter(|it| !it.1.is_zero()) {
            sums.entry(*row).or_default().push((at, each.clone().into()));
        }
    }
    let equation = |row: &usize| Some((sums.get(row)?.clone(), limit(*row)?.into()));
    let binding = vertex.binding.iter().filter_map(equation).collect();
    let (columns, proposed): (Vec<_>, Vec<_>) = vertex.amounts.iter().copied().unzip();
    let Some(solved) = equations::solve(binding, &proposed, effort, budget)? else {
        return Ok(None);
    };
    let mut amounts: Vec<_> =
        proposed.iter().map(|&it| it.try_into().unwrap_or_default()).collect();
    solved.into_iter().for_each(|(at, amount)| amounts[at] = amount);
    let is_kept = |(row, sum): (&usize, &Sparse)| {
        let used = sum.iter().fold(Ratio::ZERO, |used, (at, each)| used + each * &amounts[*at]);
        limit(*row).is_none_or(|limit| used <= limit.into())
    };
    let holds = amounts.iter().all(|amount| *amount >= Ratio::ZERO) && sums.iter().all(is_kept);
    Ok(holds.then(|| columns.into_iter().zip(amounts).filter(|it| !it.1.is_zero()).collect()))
}
