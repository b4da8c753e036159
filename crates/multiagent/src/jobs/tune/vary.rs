//! How dials are asked for: `NAME`, or `NAME=FROM..TO:STEP` with any part left out.

use multiagent_audit::Ratio;

use super::BadTuning;
use crate::reprice::decimal;

/// Characters in the longest bound.
const LONGEST: usize = 40;

/// Some dials, and the values that they may take.
pub(super) struct Vary<'a> {
    pub(super) name: &'a str,
    pub(super) least: Option<Figure<'a>>,
    pub(super) most: Option<Figure<'a>>,
    pub(super) step: Option<Figure<'a>>,
}

/// A bound or a step.
pub(super) struct Figure<'a> {
    pub(super) text: &'a str,
    size: Ratio,
    /// With a sign, it counts from today's value.
    is_above: Option<bool>,
    is_percent: bool,
}

impl<'a> Vary<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, BadTuning> {
        // A name may have a `=` within its brackets.
        let parts = text.rsplit_once('=').filter(|(_, limits)| !limits.contains(')'));
        let (name, limits) = parts.unwrap_or((text, ""));
        let (range, step) = limits.split_once(':').unwrap_or((limits, ""));
        let malformed = || BadTuning::Bounds(text.to_owned());
        let ends = range.split_once("..").or(range.trim().is_empty().then_some(("", "")));
        let (least, most) = ends.ok_or_else(malformed)?;
        let [least, most, step] = [least, most, step].map(|figure| match figure.trim() {
            "" => Ok(None),
            figure => Figure::parse(figure).map(Some).ok_or_else(malformed),
        });
        let vary = Self { name: name.trim(), least: least?, most: most?, step: step? };
        match &vary.step {
            Some(step) if step.is_above.is_some() || step.size.is_zero() => Err(malformed()),
            _ => Ok(vary),
        }
    }
}

impl<'a> Figure<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']);
        let digits = unsigned.unwrap_or(text);
        let (digits, is_percent) =
            digits.strip_suffix('%').map_or((digits, false), |it| (it, true));
        let is_plain =
            text.len() <= LONGEST && digits.bytes().all(|it| matches!(it, b'0'..=b'9' | b'.'));
        let size = is_plain.then(|| decimal(digits))??;
        Some(Self { text, size, is_above: unsigned.map(|_| text.starts_with('+')), is_percent })
    }

    pub(super) fn is_relative(&self) -> bool {
        self.is_above.is_some()
    }

    /// What it comes to for one dial, as that is written. There is none where its `%` could be misread.
    pub(super) fn value(&self, today: &Ratio, is_percent: bool) -> Option<Ratio> {
        let size = match (self.is_percent, is_percent) {
            (true, false) if self.is_relative() => &self.size * today / Ratio::from(100),
            (one, other) if one == other => self.size.clone(),
            _ => return None,
        };
        Some(match self.is_above {
            Some(true) => today + size,
            Some(false) => (today - size).max(Ratio::ZERO),
            None => size,
        })
    }
}
