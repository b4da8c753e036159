//! Prices as the plugins write them, kept exact.

use std::{cmp::Ordering, fmt};

use multiagent_kernel::{Quantity, limits};
use multiagent_model::{
    AmountError, Error, Sources, Span, decimals_written, format_amount, parse_amount,
};

use super::problem::GameProblem;
use crate::tree::yaml::{Node, has_leading_zero};

/// A number of 0 or more, with no zero at the end of its decimal places.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Decimal {
    digits: Quantity,
    pub(super) places: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Price {
    pub(super) value: Decimal,
    /// Its digits. A price that is only derived has none, and so cannot be mended.
    pub(super) written: Option<Span>,
}

impl Price {
    pub(super) fn times(&self, factor: &Decimal) -> Self {
        Self { value: self.value.times(factor), written: None }
    }
}

impl Decimal {
    pub(super) const ONE: Self = Self { digits: Quantity::ONE, places: 0 };

    fn new(mut digits: Quantity, mut places: u32) -> Self {
        while places > 0 && &digits % 10u8 == 0 {
            (digits, places) = (digits / 10u8, places - 1);
        }
        Self { digits, places }
    }

    /// Plain digits, with a point or without.
    pub(super) fn parse(text: &str) -> Result<Self, AmountError> {
        let places = decimals_written(text)?;
        Ok(Self::new(parse_amount(text, places)?, places))
    }

    /// Java saves ten million as `1.0E7`.
    pub(super) fn parse_scientific(text: &str) -> Result<Self, AmountError> {
        let parts = text.split_once(['e', 'E']);
        let parts =
            parts.and_then(|(it, power)| Some((Self::parse(it).ok()?, power.parse().ok()?)));
        let Some((Self { digits, places }, power)): Option<(_, i16)> = parts else {
            return Self::parse(text);
        };
        let shift = power.unsigned_abs();
        if usize::from(shift) > limits::DIGITS {
            Err(AmountError::TooManyDigits)
        } else if power < 0 {
            Ok(Self::new(digits, places + u32::from(shift)))
        } else {
            Ok(Self::new(digits * Quantity::from(10u8).pow(shift.into()), places))
        }
    }

    fn times(&self, factor: &Self) -> Self {
        Self::new(&self.digits * &factor.digits, self.places + factor.places)
    }

    /// Its digits, and the power of ten that they stand over.
    pub(super) fn fraction(&self) -> (Quantity, Quantity) {
        (self.digits.clone(), Quantity::from(10u8).pow(self.places as usize))
    }

    pub(super) fn is_zero(&self) -> bool {
        self.digits.is_zero()
    }

    /// How many digits stand before the point.
    pub(super) fn magnitude(&self) -> usize {
        self.digits.to_string().len().saturating_sub(self.places as usize)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let ((digits, unit), (other_digits, other_unit)) = (self.fraction(), other.fraction());
        (digits * other_unit).cmp(&(other_digits * unit))
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&format_amount(&self.digits.clone().into(), self.places))
    }
}

/// The price that a value states, or `None` if it is below 0.
pub(super) fn read(node: &Node, sources: &Sources) -> Result<Option<Price>, Error> {
    let refuse = |problem| Error::at(problem, sources, node.span);
    let text = node.text().ok_or_else(|| refuse(GameProblem::Expected("a price")))?;
    let number = text.strip_prefix(['-', '+']).unwrap_or(text);
    if has_leading_zero(text) {
        return Err(refuse(GameProblem::LeadingZero(text.to_owned())));
    }
    let value = Decimal::parse_scientific(number.strip_suffix('.').unwrap_or(number))
        .map_err(|problem| Error::at(problem, sources, node.span))?;
    let negative = text.starts_with('-') && !value.is_zero();
    Ok((!negative).then_some(Price { value, written: Some(node.span) }))
}
