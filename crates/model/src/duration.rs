//! Durations in words.

use multiagent_evidence::document::TIME_DECIMALS;
use multiagent_kernel::Quantity;

use crate::format_amount;

/// Some milliseconds, exactly: `1 day 12 hours`, or `1 minute 0.5 seconds`.
pub fn format_duration(milliseconds: &Quantity) -> String {
    let counted =
        |count: &str, unit| format!("{count} {unit}{}", if count == "1" { "" } else { "s" });
    let (mut words, mut rest) = (Vec::new(), milliseconds.clone());
    for (unit, length) in [("day", 86_400_000u32), ("hour", 3_600_000), ("minute", 60_000)] {
        let count = &rest / length;
        rest -= &count * length;
        words.extend((!count.is_zero()).then(|| counted(&count.to_string(), unit)));
    }
    if !rest.is_zero() || words.is_empty() {
        let seconds = format_amount(&rest.into(), TIME_DECIMALS);
        words.push(counted(seconds.trim_end_matches('0').trim_end_matches('.'), "second"));
    }
    words.join(" ")
}
