//! Durations as people type them: `90`, `2 min`, `1h 30m` or `1:30`.

use std::ops::Range;

use dashu_ratio::RBig;
use multiagent_evidence::{Digits, document::Timing};
use multiagent_kernel::Quantity;

use super::number::{SEPARATORS, clue, is_whole};
use crate::{
    assembly::draws::ratio,
    econ::units::{DAY, HOUR, MINUTE, SECOND, WEEK},
};

/// The milliseconds in each unit, and its words.
const UNITS: [(u32, &str); 6] = [
    (1, "ms msec msecs millis millisecond milliseconds"),
    (SECOND, "s ss sec secs second seconds"),
    (MINUTE, "m mm min mins minute minutes"),
    (HOUR, "h hh hr hrs hour hours"),
    (DAY, "d day days"),
    (WEEK, "w wk wks week weeks"),
];

/// The milliseconds in the unit that a word names.
pub(super) fn unit(word: &str) -> Option<u32> {
    let is_named =
        |(_, words): &(u32, &str)| words.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    UNITS.into_iter().find(is_named).map(|(unit, _)| unit)
}

/// A duration, before the decimal mark of its numbers is known.
pub(super) struct Typed {
    /// The bytes of each number, and its unit.
    pub(super) parts: Vec<(Range<usize>, u32)>,
    /// Whether nothing gives the units, so that the shortest likely ones are taken.
    pub(super) lacks_unit: bool,
}

impl Typed {
    /// `usual` is the unit of a bare number.
    pub(super) fn new(text: &str, usual: Option<u32>) -> Option<Self> {
        if ["instant", "instantly"].iter().any(|word| word.eq_ignore_ascii_case(text)) {
            Some(Self { parts: Vec::new(), lacks_unit: false })
        } else if clue(text).is_some() {
            let parts = vec![(0..text.len(), usual.unwrap_or(SECOND))];
            let is_zero = text.chars().all(|c| "0.,".contains(c));
            Some(Self { parts, lacks_unit: usual.is_none() && !is_zero })
        } else if text.contains(':') {
            Self::on_a_clock(text, usual)
        } else {
            Self::in_units(text)
        }
    }

    /// `1:30`, `1:30 h` or `1:30:00`.
    fn on_a_clock(text: &str, usual: Option<u32>) -> Option<Self> {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let said = if digits == text { usual } else { Some(unit(&text[digits.len()..])?) };
        let fields: Vec<_> = digits.trim_end().splitn(4, ':').collect();
        let units: &[u32] = match (fields.len(), said) {
            (2, Some(HOUR..)) => &[HOUR, MINUTE],
            (2, _) => &[MINUTE, SECOND],
            (3, _) => &[HOUR, MINUTE, SECOND],
            _ => return None,
        };
        let (mut parts, mut start) = (Vec::new(), 0);
        for (field, &unit) in fields.iter().zip(units) {
            let whole = if unit == SECOND { field.split(['.', ',']).next()? } else { field };
            let fits = start == 0 || whole.len() == 2 && whole < "60";
            let number = unpadded(text, start..start + field.len());
            (fits && is_whole(whole) && clue(&text[number.clone()]).is_some()).then_some(())?;
            parts.push((number, unit));
            start += field.len() + 1;
        }
        Some(Self { parts, lacks_unit: fields.len() == 2 && !matches!(said, Some(SECOND..=HOUR)) })
    }

    /// `2 min`, `1h30`, `1 hour and 30 minutes`, or `PT1H30M` as programs write it.
    fn in_units(text: &str) -> Option<Self> {
        let (mut rest, mut parts) = (text.strip_prefix("PT").unwrap_or(text), Vec::new());
        while !rest.is_empty() {
            let after =
                rest.trim_start_matches(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c));
            let (start, digits) =
                (text.len() - rest.len(), rest[..rest.len() - after.len()].trim_end());
            let next = after.trim_start_matches(char::is_alphabetic);
            let before = parts.last().map(|&(_, unit)| unit);
            let unit = match (&after[..after.len() - next.len()], before) {
                ("", Some(before @ (HOUR | MINUTE))) if digits.len() == 2 => before / 60,
                (word, _) => unit(word).filter(|&unit| before.is_none_or(|it| unit < it))?,
            };
            let number = unpadded(text, start..start + digits.len());
            clue(&text[number.clone()])?;
            parts.push((number, unit));
            rest = next.trim_start_matches(['.', ',']).trim_start();
            rest = rest.strip_prefix("and ").unwrap_or(rest);
        }
        (!parts.is_empty()).then_some(Self { parts, lacks_unit: false })
    }
}

/// The `5` of `05`.
fn unpadded(text: &str, number: Range<usize>) -> Range<usize> {
    let is_padded = matches!(text.as_bytes()[number.clone()], [b'0', b'0'..=b'9', ..]);
    number.start + usize::from(is_padded)..number.end
}

/// The milliseconds in a text that gives its own units, and whose numbers have a decimal point.
pub(crate) fn with_units(text: &str) -> Option<Quantity> {
    let typed = Typed::new(text, None).filter(|it| !it.lacks_unit)?;
    let parts =
        typed.parts.into_iter().map(|(bytes, unit)| Some((ratio(&text[bytes]).ok()?, unit)));
    parts.collect::<Option<Vec<_>>>().map(milliseconds)
}

/// The sum of so many of some units, rounded down. What a spreadsheet saves for `=1/3` minutes
/// still comes to 20 seconds.
pub(crate) fn milliseconds(parts: impl IntoIterator<Item = (RBig, u32)>) -> Quantity {
    let noise = RBig::from_parts(1.into(), 1_000_000u32.into());
    let sum = parts.into_iter().fold(noise, |sum, (count, unit)| sum + count * RBig::from(unit));
    sum.floor().into_parts().1
}

/// A recipe that takes no time has none.
pub(crate) fn timing(takes: Quantity, after: Quantity) -> Option<Box<Timing>> {
    let is_instant = takes.is_zero() && after.is_zero();
    (!is_instant).then(|| Box::new(Timing::Work { takes: Digits(takes), after: Digits(after) }))
}
