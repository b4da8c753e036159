//! One number, over many runs.

use multiagent_kernel::{Integer, Quantity};
use multiagent_solve::{lp::Ratio, play::Tally};
use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::Amount;

/// How a number came out over the runs of a simulation. With no run, it has no value at all.
///
/// Its floats and its JSON are in major units, and its [`Amount`]s in minor units.
#[derive(Clone, Copy, Debug)]
pub struct Distribution<'a> {
    pub(super) tally: &'a Tally,
    pub(super) decimals: u32,
    pub(super) is_time: bool,
}

impl<'a> Distribution<'a> {
    /// The decimal places of its major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// Whether it is the time that passed. Its major unit is then the second.
    pub fn is_time(&self) -> bool {
        self.is_time
    }

    /// The mean.
    pub fn mean(&self) -> Option<f64> {
        self.tally.mean().map(|mean| float(mean, self.decimals))
    }

    /// The standard deviation of the sample. It takes two runs or more.
    pub fn deviation(&self) -> Option<f64> {
        self.tally.variance().map(|variance| float(variance, 2 * self.decimals).sqrt())
    }

    /// The 95% confidence interval of the mean, by Student's t. It is too narrow where the mean
    /// rests on an event so rare that the runs hold few of them.
    pub fn confidence(&self) -> Option<(f64, f64)> {
        let (mean, deviation, runs) = (self.mean()?, self.deviation()?, self.tally.count);
        let margin = student(runs - 1) * deviation / (runs as f64).sqrt();
        Some((mean - margin, mean + margin))
    }

    /// The lowest.
    pub fn min(&self) -> Option<Amount> {
        self.tally.range.clone().map(|(least, _)| Amount(least))
    }

    /// The highest.
    pub fn max(&self) -> Option<Amount> {
        self.tally.range.clone().map(|(_, most)| Amount(most))
    }

    /// The lowest value that at least this many in a hundred runs do not pass. 50 is the median.
    pub fn percentile(&self, percent: u8) -> Option<Amount> {
        self.tally.percentile(percent).map(Amount)
    }

    /// Each value in rising order, and how many runs had it.
    pub fn counts(&self) -> impl Iterator<Item = (Amount, u64)> + use<'a> {
        self.tally.values.iter().map(|(value, &runs)| (Amount(value.clone()), runs))
    }

    /// Whether the counts and the percentiles are exact. Past 4,096 different values, each is
    /// rounded towards zero to as many leading bits as leave that many. The rest is always exact.
    pub fn is_exact(&self) -> bool {
        self.tally.bits.is_none()
    }
}

/// A number of minor units, in major ones.
pub(super) fn float(minor: Ratio, decimals: u32) -> f64 {
    (minor / Ratio::from(Quantity::from(10u8).pow(decimals as usize))).to_f64().value()
}

/// The same for JSON, where a whole number stays one as far as 64 bits go.
pub(super) fn number(Amount(minor): &Amount, decimals: u32) -> Option<serde_json::Number> {
    let unit = Integer::from(10u8).pow(decimals as usize);
    let whole = (minor % &unit).is_zero().then(|| i64::try_from(minor / &unit).ok());
    let inexact = || serde_json::Number::from_f64(float(minor.clone().into(), decimals));
    whole.flatten().map(Into::into).or_else(inexact)
}

/// The 97.5th percentile of Student's t, by its Cornish-Fisher expansion from 5 degrees on.
fn student(degrees: u64) -> f64 {
    let few = [12.706_205, 4.302_653, 3.182_446, 2.776_445];
    let expansion = [1.589_534, 2.555_850, 2.822_499, 2.372_271, 1.959_964];
    match degrees {
        1..=4 => few[degrees as usize - 1],
        _ => expansion.iter().fold(0.0, |sum, term| sum / degrees as f64 + term),
    }
}

impl Serialize for Distribution<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(9))?;
        map.serialize_entry("mean", &self.mean())?;
        map.serialize_entry("confidence", &self.confidence())?;
        map.serialize_entry("deviation", &self.deviation())?;
        let [p10, median, p90] = [10, 50, 90].map(|percent| self.percentile(percent));
        for (name, value) in [
            ("min", self.min()),
            ("p10", p10),
            ("median", median),
            ("p90", p90),
            ("max", self.max()),
        ] {
            map.serialize_entry(name, &value.and_then(|value| number(&value, self.decimals)))?;
        }
        map.serialize_entry("exact", &self.is_exact())?;
        map.end()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_percentile_of_t_is_that_of_the_tables() {
        for (degrees, expected) in
            [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (30, 2.042), (1_000, 1.962)]
        {
            assert!((super::student(degrees) - expected).abs() < 0.001, "{degrees}");
        }
    }
}
