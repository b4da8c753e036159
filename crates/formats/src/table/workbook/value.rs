//! The value of a cell, as text.

use calamine::{DataRef, ExcelDateTime};

use super::{LINE_BREAK, format::label};
use crate::econ::units::{DAY, HOUR, MINUTE, SECOND};

/// The digits that a spreadsheet keeps of a typed number.
pub(super) const PRECISION: usize = 15;

/// `format` is the cell's number format, and `computed` says whether it has a formula.
pub(super) fn show(value: &DataRef, format: &str, computed: bool) -> String {
    let quoted = |text: &str| match text.trim() {
        "" => String::new(),
        text => format!(
            "\"{}\"",
            text.replace('"', "\"\"").replace(['\r', '\n'], &LINE_BREAK.to_string())
        ),
    };
    let bare = |text: &str| text.replace([',', '"', '\r', '\n'], "");
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) => quoted(text),
        DataRef::SharedString(text) => quoted(text),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => match label(format, *number) {
            None => format!("{}%", decimal(number * 100.0, true)),
            Some(sign) => format!("{} {}", decimal(*number, computed), bare(&sign)).trim().into(),
        },
        DataRef::DateTime(time) if is_time(time, format) => {
            clock((time.as_f64() * f64::from(DAY)).round() as u64, format.contains(['s', 'S']))
        }
        DataRef::DateTime(date) if (0.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}")
        }
        DataRef::DateTime(_) => "#VALUE!".to_owned(),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => bare(text),
        DataRef::Error(error) => bare(&error.to_string()),
    }
}

/// Whether it is a length of time, and no date.
fn is_time(time: &ExcelDateTime, format: &str) -> bool {
    let shows_no_date = format.contains(':') && !format.contains(['d', 'D', 'y', 'Y']);
    (0.0..3e6).contains(&time.as_f64())
        && (time.is_duration() || time.as_f64() < 1.0 || shows_no_date)
}

/// Milliseconds as `1:30:00`, or as `1:30` if there are no seconds to show.
pub(super) fn clock(length: u64, shows_seconds: bool) -> String {
    let [hour, minute, second] = [HOUR, MINUTE, SECOND].map(u64::from);
    let minutes = format!("{}:{:02}", length / hour, length % hour / minute);
    match (length % minute / second, length % second) {
        (0, 0) if !shows_seconds => minutes,
        (seconds, 0) => format!("{minutes}:{seconds:02}"),
        (seconds, rest) => format!("{minutes}:{seconds:02}.{rest:03}"),
    }
}

/// The decimal that a float stands for: 2.1, where it holds 2.0999999999999996.
fn decimal(number: f64, computed: bool) -> String {
    let round = |digits: usize| format!("{number:.*e}", digits - 1).parse().unwrap_or(number);
    // A subtraction leaves noise in earlier digits: 100.1 - 100 is 0.0999999999999943. It is told
    // from a long fraction by the run of zeros or nines before it.
    let noisy = computed && number.abs() < 1e7 && round(12) == round(9);
    match () {
        () if number == 0.0 => "0".to_owned(),
        () if number.fract() == 0.0 => number.to_string(),
        () if noisy => round(9).to_string(),
        () => round(PRECISION).to_string(),
    }
}
