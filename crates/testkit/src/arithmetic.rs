//! What a formula comes to, worked out the slow way. Of the kernel it uses only the tree's types.

use multiagent_kernel::{Formula, Integer, Operator, Ratio};

/// The value of a formula, if it has one.
pub fn value_of<V>(formula: &Formula<V>, read: &impl Fn(&V) -> Integer) -> Option<Ratio> {
    let (operator, operands) = match formula {
        Formula::Number(number) => return Some(number.clone()),
        Formula::Variable(variable) => return Some(read(variable).into()),
        Formula::Apply(Operator::If, operands) => {
            let holds = value_of(&operands[0], read)? != Ratio::ZERO;
            return value_of(if holds { &operands[1] } else { &operands[2] }, read);
        }
        Formula::Apply(operator, operands) => (operator, operands),
    };
    let values = operands.iter().map(|it| value_of(it, read)).collect::<Option<Vec<_>>>()?;
    let half = Ratio::ONE / Ratio::from(2);
    Some(match (operator, &values[..]) {
        (Operator::Add, all) => all.iter().fold(Ratio::ZERO, |sum, it| sum + it),
        (Operator::Multiply, all) => all.iter().fold(Ratio::ONE, |product, it| product * it),
        (Operator::Min, all) => all.iter().min()?.clone(),
        (Operator::Max, all) => all.iter().max()?.clone(),
        (Operator::Subtract, [left, right]) => left - right,
        (Operator::Divide, [left, right]) => quotient(left, right)?,
        (Operator::Modulo, [left, right]) => left - floor(&quotient(left, right)?) * right,
        (Operator::Power, [base, exponent]) => power(base, whole(exponent)?)?,
        (Operator::AtLeast, [left, right]) => u8::from(left >= right).into(),
        (Operator::Equal, [left, right]) => u8::from(left == right).into(),
        (Operator::Abs, [it]) => it.clone().max(-it),
        (Operator::Floor, [it]) => floor(it).into(),
        (Operator::Ceil, [it]) => ceil(it).into(),
        (Operator::Round, [it]) if *it < Ratio::ZERO => ceil(&(it - half)).into(),
        (Operator::Round, [it]) => floor(&(it + half)).into(),
        (Operator::Root, [it]) => root(it)?.into(),
        (Operator::Lookup(table), keys) => table.iter().find(|row| row.0 == keys)?.1.clone(),
        _ => panic!("{operator:?} does not take {} operands", values.len()),
    })
}

/// The number itself, if it is whole.
pub(crate) fn whole(value: &Ratio) -> Option<Integer> {
    value.denominator().is_one().then(|| value.numerator().clone())
}

pub(crate) fn floor(value: &Ratio) -> Integer {
    let toward_zero = value.numerator() / Integer::from(value.denominator().clone());
    if Ratio::from(toward_zero.clone()) > *value { toward_zero - 1 } else { toward_zero }
}

pub(crate) fn ceil(value: &Ratio) -> Integer {
    -floor(&-value)
}

fn quotient(left: &Ratio, right: &Ratio) -> Option<Ratio> {
    (*right != Ratio::ZERO).then(|| left / right)
}

fn power(base: &Ratio, exponent: Integer) -> Option<Ratio> {
    let times = i32::try_from(exponent).expect("a test keeps its powers low");
    let product = (0..times.abs()).fold(Ratio::ONE, |product, _| product * base);
    if times < 0 { quotient(&Ratio::ONE, &product) } else { Some(product) }
}

/// By halving.
fn root(value: &Ratio) -> Option<Integer> {
    let square = Some(floor(value)).filter(|it| *it >= Integer::ZERO)?;
    let (mut fits, mut too_high) = (Integer::ZERO, &square + 1);
    while &fits + 1 < too_high {
        let middle: Integer = (&fits + &too_high) / 2;
        if &middle * &middle <= square {
            fits = middle;
        } else {
            too_high = middle;
        }
    }
    Some(fits)
}
