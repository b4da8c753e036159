//! Making formulas in one tidy form, and telling which are sure to be whole.
//!
//! To make a tidy formula again from its operands changes nothing. So a formula that is written
//! out and read back is the same formula.

use std::collections::BTreeMap;

use multiagent_evidence::document::{Formula, Place, Rate, Variable};
use multiagent_kernel::{Bounds, Integer, Operator, Quantity, Ratio};

use crate::Relation;

/// An operator with its operands. Constants are worked out, and come first in a sum or a product.
pub fn apply(operator: Operator, operands: impl IntoIterator<Item = Formula>) -> Formula {
    let mut operands: Vec<_> = operands.into_iter().collect();
    match (&operator, &operands[..]) {
        (Operator::Add | Operator::Multiply | Operator::Min | Operator::Max, _) => {
            gathered(operator, operands)
        }
        (Operator::Subtract, [_, Formula::Number(right)]) if right.is_zero() => {
            operands.swap_remove(0)
        }
        (Operator::Divide, [_, Formula::Number(right)]) if !right.is_zero() => {
            let factor = Ratio::ONE / right;
            scaled(operands.swap_remove(0), factor)
        }
        _ => folded(operator, operands),
    }
}

/// A formula times a constant.
pub fn scaled(formula: Formula, factor: Ratio) -> Formula {
    gathered(Operator::Multiply, vec![Formula::Number(factor), formula])
}

fn is_number(formula: &Formula) -> bool {
    matches!(formula, Formula::Number(_))
}

/// An operator on constants stays as it is only if it has no value.
fn folded(operator: Operator, operands: Vec<Formula>) -> Formula {
    let is_constant = operands.iter().all(is_number);
    let formula = operator.of(operands);
    let value = is_constant.then(|| formula.value(&|_| Quantity::ZERO).ok()).flatten();
    value.map_or(formula, Formula::Number)
}

fn gathered(operator: Operator, operands: Vec<Formula>) -> Formula {
    let flat = operands.into_iter().flat_map(|operand| match operand {
        Formula::Apply(inner, parts) if inner == operator => parts,
        other => vec![other],
    });
    let (numbers, mut parts): (Vec<_>, Vec<_>) = flat.partition(is_number);
    let neutral = match operator {
        Operator::Add => Some(Formula::number(0)),
        Operator::Multiply => Some(Formula::number(1)),
        _ => None,
    };
    let constant = (!numbers.is_empty()).then(|| folded(operator.clone(), numbers));
    parts.splice(..0, constant.filter(|it| Some(it) != neutral.as_ref()));
    match parts.len() {
        0 => neutral.expect("the least or the greatest is of one or more"),
        1 => parts.swap_remove(0),
        _ => operator.of(parts),
    }
}

/// The condition that one formula stands in a relation to another.
pub fn compare(left: Formula, relation: Relation, right: Formula) -> Formula {
    match relation {
        Relation::Gte => folded(Operator::AtLeast, vec![left, right]),
        Relation::Eq => folded(Operator::Equal, vec![left, right]),
        Relation::Lte => compare(right, Relation::Gte, left),
        Relation::Gt => not(compare(left, Relation::Lte, right)),
        Relation::Lt => not(compare(left, Relation::Gte, right)),
        Relation::Ne => not(compare(left, Relation::Eq, right)),
    }
}

/// The opposite of a condition.
pub fn not(condition: Formula) -> Formula {
    compare(condition, Relation::Eq, Formula::number(0))
}

/// The condition that all of some hold. None is looked at after one that does not.
pub fn all(conditions: Vec<Formula>) -> Formula {
    halved(conditions, 1, |first, second| [first, second, Formula::number(0)])
}

/// The condition that any of some holds. None is looked at after one that does.
pub fn any(conditions: Vec<Formula>) -> Formula {
    halved(conditions, 0, |first, second| [first, Formula::number(1), second])
}

/// Joins by halves, so that a long list is not deep.
fn halved(
    mut parts: Vec<Formula>,
    empty: u8,
    join: fn(Formula, Formula) -> [Formula; 3],
) -> Formula {
    if parts.len() < 2 {
        return parts.pop().unwrap_or(Formula::number(empty));
    }
    let later = parts.split_off(parts.len() / 2);
    Operator::If.of(join(halved(parts, empty, join), halved(later, empty, join)))
}

/// What a sum comes to, if its terms that follow the state cancel out, as in `luck + (99 - luck)`.
pub fn constant_sum(formula: &Formula) -> Option<Ratio> {
    let (mut constant, mut terms) = (Ratio::ZERO, BTreeMap::<_, Ratio>::new());
    let mut waiting = vec![(Ratio::ONE, formula)];
    while let Some((factor, term)) = waiting.pop() {
        let (times, rest) = match term {
            Formula::Number(number) => {
                constant += factor * number;
                continue;
            }
            Formula::Apply(Operator::Add, parts) => {
                waiting.extend(parts.iter().map(|part| (factor.clone(), part)));
                continue;
            }
            Formula::Apply(Operator::Subtract, parts) => {
                waiting.extend([(factor.clone(), &parts[0]), (-factor, &parts[1])]);
                continue;
            }
            Formula::Apply(Operator::Multiply, parts) => match &parts[..] {
                [Formula::Number(number), only] => {
                    waiting.push((factor * number, only));
                    continue;
                }
                [Formula::Number(number), rest @ ..] => (factor * number, rest),
                all => (factor, all),
            },
            _ => (factor, std::slice::from_ref(term)),
        };
        *terms.entry(rest).or_default() += times;
    }
    terms.values().all(Ratio::is_zero).then_some(constant)
}

/// The slots whose balance or room the formulas of a rate read, as often as they do.
pub fn places_read(rate: &Rate) -> impl Iterator<Item = &Place> {
    rate.all_formulas().flat_map(Formula::variables).filter_map(|variable| match variable {
        Variable::Balance(place) | Variable::Room(place) => Some(place),
        Variable::Chosen(_) => None,
    })
}

/// Bounds on what a formula comes to, whatever is held or chosen.
pub fn bounds(formula: &Formula) -> Bounds {
    formula.bounds(&|_| Bounds::new(0, None::<Ratio>))
}

/// Whether the form of a formula shows that every value it has is a whole number.
pub fn is_whole(formula: &Formula) -> bool {
    grain(formula).is_some_and(|grain| grain.is_int())
}

/// A number that every value is a whole multiple of. That of the constant 0 is 0.
fn grain(formula: &Formula) -> Option<Ratio> {
    let (operator, operands) = match formula {
        Formula::Number(number) => return Some(number.clone()),
        Formula::Variable(_) => return Some(Ratio::ONE),
        Formula::Apply(operator, operands) => (operator, operands),
    };
    let common =
        |parts: &[Formula]| parts.iter().try_fold(Ratio::ZERO, |all, it| shared(all, grain(it)?));
    match operator {
        Operator::Add
        | Operator::Subtract
        | Operator::Min
        | Operator::Max
        | Operator::Modulo
        | Operator::Abs => common(operands),
        Operator::If => common(&operands[1..]),
        Operator::Multiply => operands
            .iter()
            .try_fold(Ratio::ONE, |all, it| exactly(Operator::Multiply, all, grain(it)?)),
        Operator::Lookup(table) => {
            table.values().try_fold(Ratio::ZERO, |all, it| shared(all, it.clone()))
        }
        Operator::Divide => None,
        Operator::Power => {
            let (base, exponent) = (grain(&operands[0])?, bounds(&operands[1]));
            let least = Ratio::from(exponent.low?.ceil());
            // Only a constant keeps a grain under a negative power, and only a whole one as that rises.
            let is_sound = (is_number(&operands[0]) || least >= Ratio::ZERO)
                && (base.is_int() || is_number(&operands[1]));
            is_sound.then(|| exactly(Operator::Power, base, least))?
        }
        Operator::AtLeast
        | Operator::Equal
        | Operator::Floor
        | Operator::Ceil
        | Operator::Round
        | Operator::Root => Some(Ratio::ONE),
    }
}

/// There is no result that is too large for a formula.
fn exactly(operator: Operator, left: Ratio, right: Ratio) -> Option<Ratio> {
    operator.of([left, right].map(Formula::Number)).value(&|_| Quantity::ZERO).ok()
}

/// The greatest number that two are whole multiples of.
fn shared(one: Ratio, other: Ratio) -> Option<Ratio> {
    if other.is_zero() {
        return Some(one);
    }
    // Where `one / other` is `p / q` in lowest terms, that number is `other / q`.
    let parts = Integer::from((one / &other).denominator().clone());
    exactly(Operator::Divide, other, parts.into())
}
