//! Amounts in major units, such as `12.50`. Nothing here rounds.

use multiagent_kernel::{Integer, Quantity, limits};

use crate::Problem;

/// Why a text is not an amount.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum AmountError {
    #[error("the amount is missing")]
    Empty,
    #[error("`{0}` is not an amount")]
    Malformed(String),
    #[error("`{0}` is negative")]
    Negative(String),
    #[error("the comma in `{0}` could mark thousands or decimals")]
    Comma(String),
    #[error("`{text}` has {}", too_fine(*.decimals))]
    TooManyDecimals { text: String, decimals: u32 },
    #[error("an amount has more than {} digits", limits::DIGITS)]
    TooManyDigits,
}

fn too_fine(decimals: u32) -> String {
    match decimals {
        0 => "decimal places, where a whole number is needed".to_owned(),
        1 => "more than 1 decimal place".to_owned(),
        _ => format!("more than {decimals} decimal places"),
    }
}

impl Problem for AmountError {
    fn code(&self) -> &'static str {
        match self {
            Self::Empty | Self::Malformed(_) => "bad-amount",
            Self::Negative(_) => "negative-amount",
            Self::Comma(_) => "ambiguous-amount",
            Self::TooManyDecimals { .. } => "too-many-decimals",
            Self::TooManyDigits => "too-large",
        }
    }

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Empty | Self::Malformed(_) => "write plain digits, such as `1200` or `12.50`",
            Self::Negative(_) => "an amount is 0 or more",
            Self::Comma(_) => "write thousands as `1000`, and decimals with a point, as `12.50`",
            Self::TooManyDecimals { .. } => "amounts are never rounded",
            Self::TooManyDigits => return None,
        };
        Some(help.to_owned())
    }
}

/// The minor units in an amount of an asset that has this many decimal places.
///
/// Even a zero past those places is refused, since `1.000` may have been meant as a thousand.
pub fn parse_amount(text: &str, decimals: u32) -> Result<Quantity, AmountError> {
    let (whole, fraction) = split(text)?;
    let Some(padding) = (decimals as usize).checked_sub(fraction.len()) else {
        return Err(AmountError::TooManyDecimals { text: text.to_owned(), decimals });
    };
    let digits = whole.bytes().chain(fraction.bytes()).chain(std::iter::repeat_n(b'0', padding));
    let digits = digits.map(|digit| digit - b'0');
    if whole.len() + decimals as usize <= u64::MAX.ilog10() as usize {
        return Ok(digits.fold(0, |sum, digit| sum * 10 + u64::from(digit)).into());
    }
    let digits = digits.skip_while(|&digit| digit == 0);
    if digits.clone().nth(limits::DIGITS).is_some() {
        return Err(AmountError::TooManyDigits);
    }
    Ok(digits.fold(Quantity::ZERO, |sum, digit| sum * 10u8 + digit))
}

/// How many decimal places an amount is written with.
pub fn decimals_written(text: &str) -> Result<u32, AmountError> {
    match u32::try_from(split(text)?.1.len()) {
        Ok(places @ ..=limits::DECIMALS) => Ok(places),
        _ => Err(AmountError::TooManyDecimals { text: text.into(), decimals: limits::DECIMALS }),
    }
}

/// Minor units as major ones, with every decimal place: `-0.50`.
pub fn format_amount(amount: &Integer, decimals: u32) -> String {
    let text = amount.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let places = decimals as usize;
    let digits = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - places);
    if places == 0 { text } else { format!("{sign}{whole}.{fraction}") }
}

/// The digits before and after the point.
fn split(text: &str) -> Result<(&str, &str), AmountError> {
    if let Some(parts) = plain(text) {
        return Ok(parts);
    }
    let numeric = |c: char| c.is_ascii_digit() || matches!(c, ',' | '.');
    Err(if text.is_empty() {
        AmountError::Empty
    } else if text.strip_prefix(['-', '−']).and_then(plain).is_some() {
        AmountError::Negative(text.to_owned())
    } else if text.contains(',') && text.chars().all(numeric) && text.len() > 1 {
        AmountError::Comma(text.to_owned())
    } else {
        AmountError::Malformed(text.to_owned())
    })
}

fn plain(text: &str) -> Option<(&str, &str)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (whole, rest) = text.split_at(digits(text));
    if rest.is_empty() {
        return (!whole.is_empty()).then_some((whole, rest));
    }
    let fraction = rest.strip_prefix('.')?;
    (!fraction.is_empty() && digits(fraction) == fraction.len()).then_some((whole, fraction))
}
