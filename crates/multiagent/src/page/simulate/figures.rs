//! Statistics, to the digits that the runs can vouch for.

use super::scale::Scale;
use crate::Distribution;

/// Past this, a float no longer has its last digits.
pub(super) const WHOLE_FLOATS: f64 = 1e15;

/// The titles of [`figures`].
pub(super) const FIGURES: [&str; 7] = ["mean", "±", "lowest", "10%", "median", "90%", "highest"];

/// A figure for each of [`FIGURES`]. A percentile that is not exact has a `~`.
pub(super) fn figures(values: Distribution) -> [String; 7] {
    let amount = |it| Scale::of(values).amount(it);
    let about = if values.is_exact() { "" } else { "~" };
    let [p10, median, p90] =
        [10, 50, 90].map(|percent| format!("{about}{}", amount(values.percentile(percent))));
    let (mean, margin) = mean(values);
    [mean, margin, amount(values.min()), p10, median, p90, amount(values.max())]
}

/// The mean and half of its confidence interval, to the digits that the runs can vouch for.
pub(super) fn mean(values: Distribution) -> (String, String) {
    let scale = Scale::of(values);
    match (values.mean().zip(values.confidence()), values.min()) {
        (Some((mean, (low, high))), least) if least != values.max() => {
            let margin = (high - low) / 2.0;
            (estimate(scale, mean, margin), estimate(scale, margin, margin))
        }
        (_, only) => (scale.amount(only), String::new()),
    }
}

/// A number of major units that is known within a margin.
pub(super) fn estimate(scale: Scale, number: f64, margin: f64) -> String {
    scale.named(float(scale.convert(number), scale.convert(margin)))
}

/// A number to the first digit of its margin, or to the second where the first is a 1.
fn float(number: f64, margin: f64) -> String {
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
