//! Whole numbers of any size, alone and as so much of an asset.

use std::{cmp::Ordering, fmt, ops, str::FromStr};

use multiagent_evidence::Digits;
use multiagent_kernel::{Integer, Quantity, SlotId};
use multiagent_model::{format_amount, parse_amount};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::IntoDeserializer};

use crate::{Error, Model, error::Misuse};

/// A whole number of any size: a count, or money in minor units. A change may be negative.
///
/// It is made from any Rust integer, or parsed from digits. In JSON it is a string.
///
/// ```
/// use multiagent::Amount;
///
/// let price = Amount::from_major("12.50", 2)?;
/// assert_eq!(price, 1250);
/// assert_eq!((price * 3).to_major(2), "37.50");
/// assert!("1000000000000000000000000000000000000000".parse::<Amount>()? > u128::MAX);
/// # Ok::<(), multiagent::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
pub struct Amount(pub(crate) Integer);

impl Amount {
    /// The minor units in an amount of 0 or more that is written in major units. Nothing is
    /// rounded: more decimal places than `decimals` are an error.
    pub fn from_major(text: &str, decimals: u32) -> Result<Self, Error> {
        parse_amount(text, decimals).map(Self::of).map_err(Error::of)
    }

    /// The amount in major units, with every decimal place.
    pub fn to_major(&self, decimals: u32) -> String {
        format_amount(&self.0, decimals)
    }

    /// The amount as a Rust integer, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        i128::try_from(&self.0).ok()
    }

    /// The exact quotient, rounded once. Dividing by zero is an error.
    ///
    /// ```
    /// use multiagent::{Amount, Rounding};
    ///
    /// assert_eq!(Amount::from(4000).divided_by(3, Rounding::Ceil)?, 1334);
    /// // 12.5% of 99.
    /// assert_eq!((Amount::from(99) * 125).divided_by(1000, Rounding::Floor)?, 12);
    /// # Ok::<(), multiagent::Error>(())
    /// ```
    pub fn divided_by(&self, divisor: impl Into<Self>, rounding: Rounding) -> Result<Self, Error> {
        match divisor.into() {
            divisor if divisor == 0 => Err(Error::of(Misuse::DividedByZero(self.clone()))),
            divisor => Ok(Self(rounding.divide(&self.0, &divisor.0))),
        }
    }

    /// So many hundredths of the amount, rounded once.
    #[must_use]
    pub fn percent(&self, percent: impl Into<Self>, rounding: Rounding) -> Self {
        Self(rounding.divide(&(&self.0 * percent.into().0), &100.into()))
    }

    pub(crate) fn of(number: impl Into<Integer>) -> Self {
        Self(number.into())
    }

    pub(crate) fn quantity(&self) -> Result<Quantity, Misuse> {
        Quantity::try_from(self.0.clone()).map_err(|_| Misuse::Negative(self.clone()))
    }
}

/// Which whole number stands for a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rounding {
    /// The nearest that is not above it.
    Floor,
    /// The nearest that is not below it.
    Ceil,
    /// The nearest, and for a half the one further from zero.
    Nearest,
}

impl Rounding {
    fn divide(self, dividend: &Integer, divisor: &Integer) -> Integer {
        let (toward_zero, rest) = (dividend / divisor, dividend % divisor);
        let sign = rest.signum() * divisor.signum();
        let away = match self {
            Self::Floor => sign < Integer::ZERO,
            Self::Ceil => sign > Integer::ZERO,
            Self::Nearest => rest.into_parts().1 * 2u8 >= divisor.clone().into_parts().1,
        };
        if away { toward_zero + sign } else { toward_zero }
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Amount {
            fn from(number: $integer) -> Self {
                Self::of(number)
            }
        }

        impl PartialEq<$integer> for Amount {
            fn eq(&self, other: &$integer) -> bool {
                *self == Self::of(*other)
            }
        }

        impl PartialOrd<$integer> for Amount {
            fn partial_cmp(&self, other: &$integer) -> Option<Ordering> {
                Some(self.cmp(&Self::of(*other)))
            }
        }
    )*};
}
from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl From<&Amount> for Amount {
    fn from(amount: &Amount) -> Self {
        amount.clone()
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Amount>> ops::$operator<T> for Amount {
            type Output = Amount;

            fn $method(self, other: T) -> Amount {
                Amount(self.0.$method(other.into().0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl ops::Neg for Amount {
    type Output = Amount;

    fn neg(self) -> Amount {
        Amount(-self.0)
    }
}

/// Plain digits of minor units, as in JSON: `1250` or `-3`.
impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parsed: Result<_, serde::de::value::Error> =
            Self::deserialize(text.into_deserializer());
        parsed.map_err(|_| Error::of(Misuse::NotDigits(text.to_owned())))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Digits(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Digits::deserialize(deserializer).map(|Digits(number)| Self(number))
    }
}

/// So much of an asset in an account: a balance, or a change of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Good {
    account: String,
    asset: String,
    amount: Amount,
    decimals: u32,
}

impl Good {
    pub(crate) fn new(model: &Model, slot: SlotId, amount: impl Into<Integer>) -> Self {
        let (account, asset) = model.names_of(slot);
        Self { account, asset, amount: Amount::of(amount), decimals: model.decimals_of(slot) }
    }

    /// Another amount of the same good, in minor units. A fraction gets a few more decimal places.
    pub(crate) fn with(&self, amount: &multiagent_audit::Ratio) -> Self {
        let (mut amount, mut decimals) = (amount.clone(), self.decimals);
        while !amount.is_int() && (decimals < self.decimals + 3 || amount.round().is_zero()) {
            (amount, decimals) = (amount * Integer::from(10), decimals + 1);
        }
        Self { amount: Amount(amount.round()), decimals, ..self.clone() }
    }

    #[cfg(feature = "ledger")]
    pub(crate) fn named(
        account: &str,
        asset: &multiagent_evidence::document::Asset,
        amount: Integer,
    ) -> Self {
        Self {
            account: account.to_owned(),
            asset: asset.name.clone(),
            amount: Amount(amount),
            decimals: asset.decimals,
        }
    }

    /// Whose it is.
    pub fn account(&self) -> &str {
        &self.account
    }

    /// What it is.
    pub fn asset(&self) -> &str {
        &self.asset
    }

    /// How much, in minor units.
    pub fn amount(&self) -> &Amount {
        &self.amount
    }

    /// The decimal places of the asset's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }
}
