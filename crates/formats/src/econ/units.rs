//! The units of time, and how a duration is spelt.

use multiagent_kernel::Quantity;
use multiagent_model::format_amount;

use super::syntax::Unit;

pub(crate) const SECOND: Unit = 1_000;
pub(crate) const MINUTE: Unit = 60 * SECOND;
pub(crate) const HOUR: Unit = 60 * MINUTE;
pub(crate) const DAY: Unit = 24 * HOUR;
pub(crate) const WEEK: Unit = 7 * DAY;
/// The longest first. Each also has a plural.
pub(super) const UNITS: [(&str, Unit); 5] =
    [("week", WEEK), ("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", SECOND)];

pub(super) fn unit(word: &str) -> Option<Unit> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    UNITS.into_iter().find(|it| it.0 == singular).map(|it| it.1)
}

/// The milliseconds of a period as a person types it: `day`, `12 hours` or `1.5 days`.
pub fn period(text: &str) -> Option<Quantity> {
    let (number, word) = text.trim().split_at(text.trim().find(char::is_alphabetic)?);
    let count = crate::ratio(if number.is_empty() { "1" } else { number.trim() }).ok()?;
    let time = (count * Quantity::from(unit(&word.to_lowercase())?)).floor();
    Quantity::try_from(time).ok().filter(|time| !time.is_zero())
}

/// Milliseconds in the longest unit that goes into them: `1 day`, `36 hours` or `0.25 seconds`.
pub(crate) fn spell_duration(time: &Quantity) -> String {
    match UNITS.into_iter().find(|it| !time.is_zero() && time % it.1 == 0) {
        Some((name, unit)) if *time == unit.into() => format!("1 {name}"),
        Some((name, unit)) => format!("{} {name}s", time / unit),
        None => {
            let seconds = format_amount(&time.clone().into(), 3);
            format!("{} seconds", seconds.trim_end_matches('0').trim_end_matches('.'))
        }
    }
}

/// The same as it stands after `every` or `per`: `day`, or `36 hours`.
pub fn spell_period(time: &Quantity) -> String {
    let duration = spell_duration(time);
    duration.strip_prefix("1 ").unwrap_or(&duration).to_owned()
}
