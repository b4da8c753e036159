//! Exact numbers, from and to their digits.

use dashu_base::{Abs, BitTest};
use dashu_ratio::RBig;
use multiagent_kernel::{Integer, Quantity, limits};
use multiagent_model::format_amount;

/// The value of `12`, `-0.5`, `.5` or `1.0E7`. There is none past the limit on digits.
pub(crate) fn parse(text: &str) -> Option<RBig> {
    if let Ok(small) = text.parse::<i64>() {
        return Some(small.into());
    }
    let (digits, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let all = [whole, fraction].concat();
    if all.len() > limits::DIGITS || !all.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let power = isize::from(power.parse::<i16>().ok()?) - fraction.len() as isize;
    let shift = Some(power.unsigned_abs()).filter(|&shift| shift <= limits::DIGITS)?;
    let (all, unit) = (all.parse::<Quantity>().ok()?, Quantity::from(10u8).pow(shift));
    let value = if power < 0 { RBig::from_parts(all.into(), unit) } else { (all * unit).into() };
    Some(if digits.starts_with('-') { -value } else { value })
}

/// The decimal places that a number needs, unless they never end.
pub(crate) fn places(number: &RBig) -> Option<u32> {
    let mut unit = Quantity::ONE;
    (0..number.denominator().bit_len() as u32).find(|_| {
        let fits = (&unit % number.denominator()).is_zero();
        unit *= 10u8;
        fits
    })
}

/// Its digits, or `1/3` for a number whose decimal places never end.
pub(crate) fn spell(number: &RBig) -> String {
    let Some(places) = places(number) else { return number.to_string() };
    let unit = Integer::from(10u8).pow(places as usize);
    let digits = format_amount(&(number.clone().abs() * unit).trunc(), places);
    if *number < RBig::ZERO { format!("-{digits}") } else { digits }
}
