//! Formulas: exact arithmetic as data, over balances and the numbers that an exchange chooses.

use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};

use dashu_base::{Abs, BitTest, SquareRoot};

use crate::{Integer, Quantity, Ratio, limits};

/// A value for each row of keys.
pub type Table = BTreeMap<Vec<Ratio>, Ratio>;

/// A tree of operators. A condition is a formula too: it holds where it is not zero.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Formula<V> {
    /// An exact fraction.
    Number(Ratio),
    /// A whole number that is known when the rate fires.
    Variable(V),
    /// An operator, with as many operands as it [takes](Operator::takes).
    Apply(Operator, Vec<Formula<V>>),
}

/// What a formula does with its operands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    /// The sum of one or more.
    Add,
    /// The product of one or more.
    Multiply,
    /// The least of one or more.
    Min,
    /// The greatest of one or more.
    Max,
    /// The first less the second.
    Subtract,
    /// The exact quotient.
    Divide,
    /// The remainder, with the sign of the second.
    Modulo,
    /// The first to a whole power, which may be negative.
    Power,
    /// 1 if the first is at least the second, or else 0.
    AtLeast,
    /// 1 if the two are equal, or else 0.
    Equal,
    /// The size of one.
    Abs,
    /// The whole number at or below one.
    Floor,
    /// The whole number at or above one.
    Ceil,
    /// The nearest whole number, with halves away from zero.
    Round,
    /// The square root, rounded down to a whole number.
    Root,
    /// The second where the first holds, or else the third. The other is not worked out.
    If,
    /// The value of the row that has the operands as its keys.
    Lookup(Arc<Table>),
}

/// Why a formula has no value that a rate could fire with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum Undefined {
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("it takes the root of a negative number")]
    NegativeRoot,
    #[error("a power is not a whole number")]
    FractionalPower,
    #[error("a table has no row for it")]
    NoRow,
    #[error("an amount is negative")]
    Negative,
    #[error("an amount falls between two units")]
    Fractional,
    #[error("every outcome of a draw has a weight of 0")]
    NoOutcome,
    /// This is an operational limit, and no rule of the model.
    #[error("a number in it has more than {} bits", limits::FORMULA_BITS)]
    TooLarge,
}

impl Operator {
    /// Whether it works on so many operands.
    pub fn takes(&self, operands: usize) -> bool {
        match self {
            Self::Add | Self::Multiply | Self::Min | Self::Max => operands > 0,
            Self::Abs | Self::Floor | Self::Ceil | Self::Round | Self::Root => operands == 1,
            Self::If => operands == 3,
            Self::Lookup(table) => operands > 0 && table.keys().all(|row| row.len() == operands),
            _ => operands == 2,
        }
    }

    /// The formula that applies it.
    pub fn of<V>(self, operands: impl IntoIterator<Item = Formula<V>>) -> Formula<V> {
        Formula::Apply(self, operands.into_iter().collect())
    }

    /// What an operator of one operand comes to. Any other leaves a lone operand as it is.
    pub(crate) fn unary(&self, value: Ratio) -> Result<Ratio, Undefined> {
        Ok(match self {
            Self::Abs => value.abs(),
            Self::Floor => value.floor().into(),
            Self::Ceil => value.ceil().into(),
            Self::Round => value.round().into(),
            Self::Root => {
                Quantity::try_from(value.floor()).or(Err(Undefined::NegativeRoot))?.sqrt().into()
            }
            _ => value,
        })
    }

    /// What an operator of two or more comes to, from the left.
    pub(crate) fn binary(&self, left: Ratio, right: Ratio) -> Result<Ratio, Undefined> {
        let value = match self {
            Self::Divide | Self::Modulo if right.is_zero() => {
                return Err(Undefined::DivisionByZero);
            }
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Modulo => &left - (&left / &right).floor() * right,
            Self::Power => power(left, &right)?,
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::AtLeast => u8::from(left >= right).into(),
            Self::Equal => u8::from(left == right).into(),
            _ => unreachable!("the operands were counted"),
        };
        if bits(&value) > limits::FORMULA_BITS { Err(Undefined::TooLarge) } else { Ok(value) }
    }
}

pub(crate) fn bits(value: &Ratio) -> usize {
    value.numerator().bit_len().max(value.denominator().bit_len())
}

fn power(base: Ratio, exponent: &Ratio) -> Result<Ratio, Undefined> {
    if !exponent.is_int() {
        return Err(Undefined::FractionalPower);
    }
    let is_negative = *exponent < Ratio::ZERO;
    let mut times = exponent.numerator().clone().abs();
    if is_negative && base.is_zero() {
        return Err(Undefined::DivisionByZero);
    } else if base.is_int() && base.numerator().clone().abs() <= Integer::ONE && !times.is_zero() {
        // The powers of 0, 1 and -1 repeat, however high they go.
        times = Integer::from(2) - times % Integer::from(2);
    }
    let fits = |times: &usize| times.saturating_mul(bits(&base).max(2) - 1) <= limits::FORMULA_BITS;
    let times = usize::try_from(times).ok().filter(fits).ok_or(Undefined::TooLarge)?;
    let value = Ratio::from_parts(base.numerator().pow(times), base.denominator().pow(times));
    Ok(if is_negative { Ratio::ONE / value } else { value })
}

impl<V> Formula<V> {
    /// A constant.
    pub fn number(value: impl Into<Ratio>) -> Self {
        Self::Number(value.into())
    }

    /// What it comes to. It must be [well formed](Self::is_well_formed).
    pub fn value(&self, read: &impl Fn(&V) -> Quantity) -> Result<Ratio, Undefined> {
        match self {
            Self::Number(number) => Ok(number.clone()),
            Self::Variable(variable) => Ok(read(variable).into()),
            Self::Apply(Operator::If, operands) => {
                operands[if operands[0].value(read)?.is_zero() { 2 } else { 1 }].value(read)
            }
            Self::Apply(Operator::Lookup(table), keys) => {
                let keys = keys.iter().map(|key| key.value(read)).collect::<Result<Vec<_>, _>>()?;
                table.get(&keys).cloned().ok_or(Undefined::NoRow)
            }
            Self::Apply(operator, operands) => {
                let (first, rest) = operands.split_first().expect("the operands were counted");
                let first = operator.unary(first.value(read)?)?;
                rest.iter().try_fold(first, |left, right| operator.binary(left, right.value(read)?))
            }
        }
    }

    /// What it comes to, where that is a whole number of 0 or more.
    pub fn amount(&self, read: &impl Fn(&V) -> Quantity) -> Result<Quantity, Undefined> {
        let (numerator, denominator) = self.value(read)?.into_parts();
        let amount = Quantity::try_from(numerator).or(Err(Undefined::Negative))?;
        if denominator.is_one() { Ok(amount) } else { Err(Undefined::Fractional) }
    }

    /// Whether each operator has its operands, within the limit on depth.
    pub fn is_well_formed(&self) -> bool {
        self.is_within(limits::FORMULA_DEPTH)
    }

    fn is_within(&self, depth: usize) -> bool {
        let Self::Apply(operator, operands) = self else { return true };
        depth > 0
            && operator.takes(operands.len())
            && operands.iter().all(|operand| operand.is_within(depth - 1))
    }

    /// It, and every formula inside it.
    pub fn nodes(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = alloc::vec![self];
        core::iter::from_fn(move || {
            let node = waiting.pop()?;
            if let Self::Apply(_, operands) = node {
                waiting.extend(operands.iter().rev());
            }
            Some(node)
        })
    }

    /// Each variable, as often as it is read.
    pub fn variables(&self) -> impl Iterator<Item = &V> {
        self.nodes().filter_map(|node| if let Self::Variable(it) = node { Some(it) } else { None })
    }

    /// The same, with a formula in place of each variable.
    pub fn try_replace<W, E>(
        &self,
        with: &mut impl FnMut(&V) -> Result<Formula<W>, E>,
    ) -> Result<Formula<W>, E> {
        Ok(match self {
            Self::Number(number) => Formula::Number(number.clone()),
            Self::Variable(variable) => with(variable)?,
            Self::Apply(operator, operands) => {
                let operands = operands.iter().map(|operand| operand.try_replace(with));
                Formula::Apply(operator.clone(), operands.collect::<Result<_, _>>()?)
            }
        })
    }

    /// As [`try_replace`](Self::try_replace), where nothing can go wrong.
    pub fn replace<W>(&self, mut with: impl FnMut(&V) -> Formula<W>) -> Formula<W> {
        let Ok(replaced) = self.try_replace(&mut |it| Ok::<_, core::convert::Infallible>(with(it)));
        replaced
    }
}
