//! Prices for the rows, from the dual of the linear relaxation.
//!
//! Pumpkin reads one row at a time, so to it a cost is only what has been spent so far. The sum of
//! the cost and the priced rows also holds what is yet to be spent. Any prices that are not
//! negative give a true row, so they may be rounded freely.

use multiagent_kernel::{Budget, Integer, Stop};

use super::{
    program::{Program, Reason},
    task::ZERO,
};
use crate::lp::{self, Effort, Ratio, Solution};

const EFFORT: Effort = Effort(10_000_000);
/// The most terms of a program that is priced. The exact simplex would not finish a larger one.
const TERMS: usize = 20_000;

/// `weight × cost ≥ Σ each × count − rebate`, for all counts that satisfy the program.
pub(super) struct Priced {
    pub(super) weight: Integer,
    pub(super) each: Vec<Integer>,
    pub(super) rebate: Integer,
}

/// The same row in several roundings, the finest first.
pub(super) fn rows(
    program: &Program,
    cost: &[Integer],
    budget: &Budget,
) -> Result<Vec<Priced>, Stop> {
    let rows: Vec<_> = program.rows.iter().filter(|row| row.reason != Reason::Guard).collect();
    if rows.iter().map(|row| row.terms.len()).sum::<usize>() > TERMS {
        return Ok(Vec::new());
    }
    // A move of negative cost is counted down from its bound, so that no limit is negative.
    let sign = |at: usize| if cost[at] < *ZERO { -1 } else { 1 };
    let most = |at: usize| program.bounds[at].clone().unwrap_or_default();
    let mut dual = lp::Program::default();
    (0..cost.len()).for_each(|at| _ = dual.row(&cost[at] * sign(at)));
    for row in &rows {
        let flipped = row.terms.iter().filter(|(at, _)| sign(*at) < 0);
        let gain = flipped.fold(-&row.limit, |gain, (at, each)| gain + each * most(*at));
        dual.column(gain, row.terms.iter().map(|(at, each)| (*at, each * -sign(*at))).collect());
    }
    (0..cost.len()).for_each(|at| _ = dual.column(-most(at), vec![(at, Integer::NEG_ONE)]));
    let (prices, is_bounded) = match dual.maximize(&mut { EFFORT }, budget)? {
        Solution::Optimal(optimum) => (optimum.amounts, true),
        // These prices alone make a row that nothing satisfies.
        Solution::Ray(ray) => (ray, false),
        Solution::GaveUp => return Ok(Vec::new()),
    };
    let prices: Vec<_> = prices.into_iter().filter(|(row, _)| *row < rows.len()).collect();
    let exact = lp::common_denominator(prices.iter().map(|(_, price)| price));
    let priced = |scale: Integer| {
        let weight = &scale * u8::from(is_bounded);
        let mut each: Vec<_> = cost.iter().map(|each| each * &weight).collect();
        let mut rebate = Integer::ZERO;
        for (row, price) in &prices {
            let price = (price * Ratio::from(scale.clone())).floor();
            rows[*row].terms.iter().for_each(|(at, used)| each[*at] += used * &price);
            rebate += &rows[*row].limit * price;
        }
        Priced { weight, each, rebate }
    };
    Ok([exact, 1024.into(), 32.into(), Integer::ONE].map(priced).into())
}
