//! Exact arithmetic on numbers. No operand is a word.

use std::cmp::Ordering;

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_ratio::RBig;
use multiagent_kernel::{Integer, Quantity};

use super::{SchemaProblem, Value};
use crate::{
    econ::syntax::{Operator, Rounding},
    limits,
};

/// A decimal digit is a little under 10/3 bits.
const BITS: usize = limits::WORKING_DIGITS * 10 / 3;

fn bits(ratio: &RBig) -> usize {
    ratio.numerator().bit_len().max(ratio.denominator().bit_len())
}

/// The steps that it takes to work with a value, beyond the one that any takes.
pub(super) fn effort(value: &Value) -> i64 {
    let Value::Ratio(ratio) = value else { return 0 };
    let words = (bits(ratio) / 64) as i64;
    20 + 20 * words + words * words / 2
}

pub(super) fn compare(left: &Value, right: &Value) -> Ordering {
    match (left, right) {
        (Value::Small(left), Value::Small(right)) => left.cmp(right),
        _ => left.ratio().cmp(&right.ratio()),
    }
}

/// The result, where operands and result all fit a machine word.
#[inline]
pub(super) fn apply_small(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        Operator::Divide => left.checked_div(right).filter(|it| it * right == left),
        Operator::Modulo => (right > 0).then(|| left.rem_euclid(right)),
        Operator::Power => left.checked_pow(right.try_into().ok()?),
        Operator::Least => Some(left.min(right)),
        Operator::Greatest => Some(left.max(right)),
    }
}

pub(super) fn apply(operator: Operator, left: RBig, right: RBig) -> Result<Value, SchemaProblem> {
    let result = match operator {
        Operator::Divide | Operator::Modulo if right.is_zero() => {
            return Err(SchemaProblem::DivisionByZero);
        }
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Modulo => &left - RBig::from((&left / &right).floor()) * right,
        Operator::Power => power(left, right)?,
        Operator::Least => left.min(right),
        Operator::Greatest => left.max(right),
    };
    if bits(&result) > BITS { Err(SchemaProblem::NumberTooLong) } else { Ok(result.into()) }
}

fn power(base: RBig, exponent: RBig) -> Result<RBig, SchemaProblem> {
    if !exponent.denominator().is_one() {
        return Err(SchemaProblem::NotWhole("a power", Value::from(exponent).to_string()));
    }
    let base = match exponent < RBig::ZERO {
        true if base.is_zero() => return Err(SchemaProblem::DivisionByZero),
        true => RBig::ONE / base,
        false => base,
    };
    let (mut times, growth) = (exponent.numerator().unsigned_abs(), bits(&base).saturating_sub(1));
    // The powers of 0, 1 and -1 repeat.
    if growth == 0 && times > Quantity::from(2u8) {
        times = (2 - &times % 2u8).into();
    }
    let times = usize::try_from(times).ok().filter(|it| it.saturating_mul(growth) <= BITS);
    let (times, (top, bottom)) = (times.ok_or(SchemaProblem::NumberTooLong)?, base.into_parts());
    Ok(RBig::from_parts(top.pow(times), bottom.pow(times)))
}

/// The multiple of a step that a number, or its square root, rounds to.
pub(super) fn round(
    rounding: Rounding,
    number: RBig,
    root: bool,
    step: RBig,
) -> Result<Value, SchemaProblem> {
    if step <= RBig::ZERO {
        return Err(SchemaProblem::Step);
    }
    let steps = match (root, rounding) {
        (true, _) => whole_root(rounding, number / (&step * &step))?,
        (false, Rounding::Floor) => (number / &step).floor(),
        (false, Rounding::Ceil) => (number / &step).ceil(),
        (false, Rounding::Round) => (number / &step).round(),
    };
    apply(Operator::Multiply, steps.into(), step)
}

fn whole_root(rounding: Rounding, square: RBig) -> Result<Integer, SchemaProblem> {
    let below = Quantity::try_from(square.floor()).map_err(|_| SchemaProblem::NegativeRoot)?.sqrt();
    let up = match rounding {
        Rounding::Floor => false,
        Rounding::Ceil => RBig::from(below.pow(2)) < square,
        Rounding::Round => RBig::from((&below * 2u8 + 1u8).pow(2)) <= square * RBig::from(4),
    };
    Ok((below + u8::from(up)).into())
}

pub(super) fn exact_root(square: RBig) -> Result<Value, SchemaProblem> {
    let top = Quantity::try_from(square.numerator().clone());
    let top = top.map_err(|_| SchemaProblem::NegativeRoot)?;
    let root = RBig::from_parts(top.sqrt().into(), square.denominator().sqrt());
    if &root * &root == square { Ok(root.into()) } else { Err(SchemaProblem::Irrational) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn machine_words_agree_with_ratios() {
        use Operator::*;
        let mut random = fastrand::Rng::with_seed(5);
        let mut number = || match random.u8(..4) {
            0 => [i64::MIN, i64::MAX, -1, 0][random.usize(..4)],
            1 => random.i64(..) >> random.u8(..64),
            _ => random.i64(-9..=9),
        };
        let mut compared = 0;
        for _ in 0..5_000 {
            let (left, right) = (number(), number());
            for operator in [Add, Subtract, Multiply, Divide, Modulo, Power, Least, Greatest] {
                let Some(small) = apply_small(operator, left, right) else { continue };
                let exact = apply(operator, left.into(), right.into()).ok();
                assert_eq!(exact, Some(Value::Small(small)), "{left} {operator:?} {right}");
                compared += 1;
            }
        }
        assert!(compared > 20_000);
    }
}
