//! What a variable, a `let` or a cell holds: an exact number, or a word.

use std::{fmt, rc::Rc};

use dashu_ratio::RBig;
use multiagent_kernel::{Integer, Quantity, limits};
use multiagent_model::{AmountError, format_amount, parse_amount};

/// Each number has one form, so equal values have equal hashes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Small(i64),
    /// Any other number.
    Ratio(Rc<RBig>),
    Word(Rc<str>),
}

impl From<RBig> for Value {
    fn from(ratio: RBig) -> Self {
        match i64::try_from(ratio.numerator()) {
            Ok(small) if ratio.denominator().is_one() => Self::Small(small),
            _ => Self::Ratio(ratio.into()),
        }
    }
}

pub(super) fn ten_to(places: usize) -> Quantity {
    Quantity::from(10u8).pow(places)
}

impl Value {
    /// Plain digits, with or without a point.
    pub(crate) fn decimal(
        digits: &str,
        negative: bool,
        percent: bool,
    ) -> Result<Self, AmountError> {
        let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        if places > limits::DIGITS {
            return Err(AmountError::TooManyDigits);
        }
        let size = Integer::from(parse_amount(digits, places as u32)?);
        let places = places + if percent { 2 } else { 0 };
        Ok(RBig::from_parts(if negative { -size } else { size }, ten_to(places)).into())
    }

    /// A text that is spelt like a number is that number, so `"7"` and a cell `7` are one value.
    pub(crate) fn read(text: &str) -> Self {
        let (unsigned, negative) = text.strip_prefix('-').map_or((text, false), |it| (it, true));
        let (digits, percent) =
            unsigned.strip_suffix('%').map_or((unsigned, false), |it| (it, true));
        let numeric = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        let number = numeric.then(|| Self::decimal(digits, negative, percent).ok());
        number.flatten().unwrap_or_else(|| Self::Word(text.into()))
    }

    pub(crate) fn word(&self) -> Option<&Rc<str>> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    /// A word counts as 0, so the caller refuses words first.
    pub(crate) fn ratio(&self) -> RBig {
        match self {
            Self::Small(small) => RBig::from(*small),
            Self::Ratio(ratio) => RBig::clone(ratio),
            Self::Word(_) => RBig::ZERO,
        }
    }

    /// The number times 10 to a power, if that is whole.
    pub(crate) fn scaled(&self, places: u32) -> Option<Integer> {
        match self {
            Self::Small(small) if places == 0 => Some((*small).into()),
            _ => {
                let (top, bottom) = self.ratio().into_parts();
                let (top, bottom) = (top * ten_to(places as usize), Integer::from(bottom));
                (&top % &bottom).is_zero().then(|| top / bottom)
            }
        }
    }
}

/// The one spelling of a value: `7`, `-2.5`, `1/3` or `paris`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ratio = match self {
            Self::Small(small) => return small.fmt(formatter),
            Self::Word(word) => return formatter.write_str(word),
            Self::Ratio(ratio) => ratio,
        };
        let (mut rest, mut fives) = (ratio.denominator().clone(), 0);
        while &rest % 5u8 == 0 {
            (rest, fives) = (rest / 5u8, fives + 1);
        }
        let places = fives.max(rest.trailing_zeros().unwrap_or(0)) as u32;
        match self.scaled(places) {
            Some(scaled) => formatter.write_str(&format_amount(&scaled, places)),
            None => write!(formatter, "{}/{}", ratio.numerator(), ratio.denominator()),
        }
    }
}
