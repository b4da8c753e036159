//! Statistics, to the digits that the runs can vouch for.

use crate::{Amount, Distribution, page::phrases::compact};

/// Past this, a float no longer has its last digits.
const WHOLE_FLOATS: f64 = 1e15;

/// The titles of [`figures`].
pub(super) const FIGURES: [&str; 7] = ["mean", "±", "lowest", "10%", "median", "90%", "highest"];

/// A figure for each of [`FIGURES`]. A percentile that is not exact has a `~`.
pub(super) fn figures(values: Distribution) -> [String; 7] {
    let amount =
        |it: Option<Amount>| it.map(|it| compact(&it, values.decimals())).unwrap_or_default();
    let about = if values.is_exact() { "" } else { "~" };
    let [p10, median, p90] =
        [10, 50, 90].map(|percent| format!("{about}{}", amount(values.percentile(percent))));
    let (mean, margin) = mean(values);
    [mean, margin, amount(values.min()), p10, median, p90, amount(values.max())]
}

/// The mean and half of its confidence interval, to the digits that the runs can vouch for.
pub(super) fn mean(values: Distribution) -> (String, String) {
    match (values.mean().zip(values.confidence()), values.min()) {
        (Some((mean, (low, high))), least) if least != values.max() => {
            let margin = (high - low) / 2.0;
            (float(mean, margin), float(margin, margin))
        }
        (_, only) => {
            let only = only.map(|it| compact(&it, values.decimals()));
            (only.unwrap_or_default(), String::new())
        }
    }
}

/// A number to the first digit of its margin, or to the second where the first is a 1.
pub(super) fn float(number: f64, margin: f64) -> String {
    match number.abs() {
        ..WHOLE_FLOATS if margin > 0.0 => {
            format!("{number:.*}", (-(margin / 2.0).log10().floor()).max(0.0) as usize)
        }
        ..WHOLE_FLOATS => number.to_string(),
        size if size.is_finite() => format!("{number:.3e}"),
        _ => "beyond 1e308".to_owned(),
    }
}

/// A percentage that never rounds to none or all unless it is.
pub(super) fn share(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole as f64 {
        _ if part == 0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        99.9.. => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
