//! The optimum of a program that is too large for the exact simplex alone.
//!
//! Few rows have a limit above zero, and the optimum uses few columns. So this solves a small part
//! exactly, takes its prices for those rows as given, and asks the [cone](super::cone) for the rest.
//! Any ray there is a better use of the limits, and joins the part.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, Integer, Stop};

use super::{
    Cone, Effort, Optimum, Part, Program, Ratio, Solution, Sparse, Verdict,
    costs::Costs,
    exact,
    float::{self, Goal, Start},
    sketch::{Core, Sketch, rough},
};

/// How many rays join the part at once, and how many columns it may have.
const RAYS: usize = 64;
const PART: usize = 3_000;

pub(super) fn maximize(
    program: &Program,
    reached: &mut Sparse,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Solution, Stop> {
    if let Some(solution) = by_parts(program, reached, effort, budget)? {
        return Ok(solution);
    }
    at_once(program, effort, budget)
}

/// Gives the whole of a program to floats, or else to the exact simplex.
pub(super) fn at_once(
    program: &Program,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Solution, Stop> {
    match if program.is_small() { None } else { by_library(program, effort, budget)? } {
        Some(optimum) => Ok(Solution::Optimal(optimum)),
        None => program.simplex(effort, budget),
    }
}

fn by_parts(
    program: &Program,
    reached: &mut Sparse,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Option<Solution>, Stop> {
    let limited = (0..program.limits.len()).filter(|&row| !program.limits[row].is_zero());
    let (mut cone, mut chosen) = (Cone::new(program.clone()), BTreeSet::new());
    while chosen.len() < PART {
        let columns = Vec::from_iter(chosen.iter().copied());
        let Part { program: part, rows, .. } = program.part(&columns, &[]);
        let named = |mix: Sparse| mix.into_iter().map(|(at, it)| (columns[at], it)).collect();
        let optimum = match at_once(&part, effort, budget)? {
            Solution::Optimal(optimum) => optimum,
            Solution::Ray(mix) => return Ok(Some(Solution::Ray(named(mix)))),
            Solution::GaveUp => return Ok(Some(Solution::GaveUp)),
        };
        *reached = named(optimum.amounts.clone());
        let price =
            |row| rows.binary_search(&row).map_or(Ratio::ZERO, |at| optimum.prices[at].clone());
        // The columns of the optimum break even, which leaves their rows no room to be swept in.
        let used = optimum.amounts.iter().flat_map(|(at, _)| &program.columns[columns[*at]].uses);
        let pinned: BTreeSet<_> = used.map(|(row, _)| *row).chain(limited.clone()).collect();
        cone.pin(pinned.into_iter().map(|row| (row, price(row))).collect());
        tracing::debug!(
            columns = columns.len(),
            gain = optimum.gain.to_f64_fast(),
            "a part is solved"
        );
        match cone.solve(effort, budget)? {
            Verdict::Priced(prices) => {
                let (amounts, prices) = (named(optimum.amounts), prices.into_ratios());
                return Ok(Some(Solution::Optimal(Optimum { amounts, prices, ..optimum })));
            }
            Verdict::Rays(rays) => {
                chosen.extend(rays.iter().take(RAYS).flat_map(|ray| &ray.mix).map(|it| it.0));
            }
            Verdict::GaveUp => return Ok(Some(Solution::GaveUp)),
        }
    }
    Ok(None)
}

/// The optimum that floats propose, if it holds once both its amounts and its prices are exact.
fn by_library(
    program: &Program,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Option<Optimum>, Stop> {
    let limits: Option<Vec<_>> = program.limits.iter().map(rough).collect();
    let Some((sketch, limits)) = Sketch::of(program).zip(limits) else { return Ok(None) };
    let (has, pins) = (vec![true; program.columns.len()], vec![None; sketch.rows]);
    let core =
        Core { sketch: &sketch, columns: (0..has.len()).collect(), has, peeled: vec![], pins };
    let (goal, start) = (Goal::Optimum(&limits), &mut Start::default());
    let Some(vertex) =
        float::solve((&Costs::new(&core), &core.columns), goal, start, effort, budget)?
    else {
        return Ok(None);
    };
    let limit = |row: usize| Some(program.limits[row].clone());
    let amounts = exact::amounts(program, &vertex, limit, effort, budget)?;
    let prices = exact::prices((program, &core), &[], &vertex.prices, effort, budget)?.ok();
    let Some((amounts, prices)) = amounts.zip(prices) else { return Ok(None) };
    let worth: Integer = prices.rows.iter().zip(&program.limits).map(|(a, b)| a * b).sum();
    let gain = program.gain(&amounts, &[]);
    let is_best = &gain * &prices.unit == worth.into();
    Ok(is_best.then(|| Optimum { gain, amounts, prices: prices.into_ratios() }))
}
