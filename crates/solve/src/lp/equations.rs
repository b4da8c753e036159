//! Sparse equations, solved exactly near a point that floats have proposed.
//!
//! There may be too few of them or too many. An unknown that is left free keeps its proposed value,
//! and an equation that is left over is dropped, so the caller checks what it gets.

use std::{cmp::Reverse, collections::BinaryHeap};

use multiagent_kernel::{Budget, Phase, Stop};

use super::{Effort, Ratio, Sparse, add_scaled, entry};

/// A pivot's part in its equation is at least this share of the greatest, or else the errors of the
/// proposal would grow from one equation to the next.
const THRESHOLD: f64 = 0.1;

/// Each equation says that a sum of terms, by unknown, equals a constant.
pub(super) type Equation = (Sparse, Ratio);

/// A value for each unknown that the equations name, unless the effort runs out.
pub(super) fn solve(
    mut equations: Vec<Equation>,
    proposed: &[f64],
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Option<Vec<(usize, Ratio)>>, Stop> {
    let mut mentions = vec![Vec::new(); proposed.len()];
    for (at, (terms, _)) in equations.iter().enumerate() {
        terms.iter().for_each(|(unknown, _)| mentions[*unknown].push(at));
    }
    // The shortest equation and its rarest unknown make the fewest new terms.
    let lengths = equations.iter().enumerate().map(|(at, (terms, _))| Reverse((terms.len(), at)));
    let mut shortest: BinaryHeap<_> = lengths.collect();
    let mut solved = Vec::new();
    while let Some(Reverse((length, at))) = shortest.pop() {
        if length == 0 || length != equations[at].0.len() {
            continue;
        }
        budget.check(Phase::Prices, 0)?;
        let (terms, constant) = std::mem::take(&mut equations[at]);
        let part =
            |(unknown, each): &(usize, Ratio)| (each.to_f64_fast() * proposed[*unknown]).abs();
        let greatest = terms.iter().map(part).fold(0.0, f64::max);
        let fit = terms.iter().filter(|term| length == 1 || part(term) >= THRESHOLD * greatest);
        let (pivot, each) = fit.min_by_key(|term| mentions[term.0].len()).unwrap_or(&terms[0]);
        for other in std::mem::take(&mut mentions[*pivot]) {
            let (others, sum) = &mut equations[other];
            if entry(others, *pivot).is_zero() {
                continue;
            }
            let factor = -(entry(others, *pivot) / each);
            let words = factor.denominator().as_words().len();
            if !effort.spend(4 * (others.len() + length * words * words)) {
                return Ok(None);
            }
            for (unknown, _) in terms.iter().filter(|term| entry(others, term.0).is_zero()) {
                mentions[*unknown].push(other);
            }
            *others = add_scaled(std::mem::take(others), &factor, &terms);
            *sum += factor * &constant;
            shortest.push(Reverse((others.len(), other)));
        }
        solved.push((*pivot, terms, constant));
    }

    let mut values = vec![None::<Ratio>; proposed.len()];
    for (pivot, terms, mut rest) in solved.into_iter().rev() {
        for (unknown, each) in terms.iter().filter(|term| term.0 != pivot) {
            let free = || proposed[*unknown].try_into().unwrap_or_default();
            rest -= each * &*values[*unknown].get_or_insert_with(free);
        }
        values[pivot] = Some(rest / entry(&terms, pivot));
    }
    Ok(Some(values.into_iter().enumerate().filter_map(|(at, value)| Some((at, value?))).collect()))
}
