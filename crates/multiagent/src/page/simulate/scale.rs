//! The unit that the figures of a distribution are shown in.

use crate::{
    Amount, Distribution,
    page::phrases::{compact, count},
};

/// Each unit of time, and its seconds.
const UNITS: [(&str, u32); 4] = [("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)];

/// The major unit of an asset, or for a time, the largest unit that its highest value fills.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    decimals: u32,
    pub(super) unit: Option<(&'static str, u32)>,
}

impl Scale {
    pub(super) fn of(values: Distribution) -> Self {
        let (decimals, highest) = (values.decimals(), values.max().unwrap_or_default());
        let is_filled = |unit: &(_, u32)| major(&highest, decimals) >= unit.1.into();
        let unit = UNITS.into_iter().find(is_filled).unwrap_or(UNITS[3]);
        Self { decimals, unit: values.is_time().then_some(unit) }
    }

    /// A number of major units, in this one.
    pub(super) fn convert(self, major: f64) -> f64 {
        self.unit.map_or(major, |(_, seconds)| major / f64::from(seconds))
    }

    /// An amount as a bare number. A time is rounded to thousandths of its unit.
    pub(super) fn number(self, amount: &Amount) -> String {
        if self.unit.is_none() {
            return compact(amount, self.decimals);
        }
        let text = format!("{:.3}", self.convert(major(amount, self.decimals)));
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    /// A number with the name of a unit of time.
    pub(super) fn named(self, number: String) -> String {
        match self.unit {
            Some((unit, _)) if !number.is_empty() => count(number, unit),
            _ => number,
        }
    }

    pub(super) fn amount(self, amount: Option<Amount>) -> String {
        amount.map(|amount| self.named(self.number(&amount))).unwrap_or_default()
    }
}

pub(super) fn major(amount: &Amount, decimals: u32) -> f64 {
    amount.to_major(decimals).parse().expect("digits are a float")
}
