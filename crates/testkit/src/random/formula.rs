//! Formulas of every operator, with no care for having a value.

use std::sync::Arc;

use multiagent_kernel::{Formula, Operator, Ratio};

use super::*;

/// A formula of at most so many levels over some variables. Its powers stay low.
pub fn random_formula<V: Clone>(rng: &mut Rng, variables: &[V], depth: u32) -> Formula<V> {
    use Operator::*;
    if depth == 0 || chance(rng, 15) {
        return match variables.len() as u64 {
            count if count > 0 && chance(rng, 60) => {
                Formula::Variable(variables[rng.u64(0..count) as usize].clone())
            }
            _ => Formula::Number(number(rng)),
        };
    }
    let (operator, count) = match rng.u64(0..18) {
        0 | 1 => (Add, rng.u64(1..=3)),
        2 => (Multiply, rng.u64(1..=3)),
        3 => (Min, rng.u64(1..=3)),
        4 => (Max, rng.u64(1..=3)),
        5 => (Subtract, 2),
        6 => (Divide, 2),
        7 => (Modulo, 2),
        8 => (AtLeast, 2),
        9 => (Equal, 2),
        10 => (Abs, 1),
        11 => (Floor, 1),
        12 => (Ceil, 1),
        13 => (Round, 1),
        14 => (Root, 1),
        15 => (If, 3),
        16 => {
            let keys = rng.u64(1..=2);
            let mut row = || ((0..keys).map(|_| rng.u8(0..=3).into()).collect(), number(rng));
            (Lookup(Arc::new((0..4 * keys * keys).map(|_| row()).collect())), keys)
        }
        _ => {
            let [base, exponent] = [(); 2].map(|()| random_formula(rng, variables, depth - 1));
            let exponent = Max.of([Formula::number(-rng.i8(0..=2)), exponent]);
            return Power.of([base, Min.of([Formula::number(3), exponent])]);
        }
    };
    operator.of((0..count).map(|_| random_formula(rng, variables, depth - 1)))
}

fn number(rng: &mut Rng) -> Ratio {
    let whole = Ratio::from(if chance(rng, 12) { -rng.i8(1..=3) } else { rng.i8(0..=5) });
    whole / Ratio::from(pick(rng, &[1, 1, 1, 1, 2, 3]))
}
