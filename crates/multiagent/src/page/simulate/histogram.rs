//! The runs of a simulation, in bins of one round width.

use super::{figures::share, scale::Scale};
use crate::{Amount, Distribution, Rounding, page::Bin};

/// The bins in rising order. There are none where all runs agree.
pub(super) fn bins(values: Distribution, most_bins: usize) -> Vec<Bin> {
    let counts: Vec<_> = values.counts().collect();
    let [(lowest, _), .., (highest, _)] = &counts[..] else { return Vec::new() };
    // Where values come in twenties, so must the bins, or some would hold more than others.
    let grain = counts.iter().fold(Amount::default(), |all, it| gcd(it.0.clone() - lowest, all));
    let place = |value: &Amount| floor(value, &grain);
    let (low, high) = (place(lowest), place(highest));
    let tens = std::iter::successors(Some(Amount::from(1)), |ten| Some(ten.clone() * 10));
    let mut widths = tens.flat_map(|ten| [1, 2, 5].map(|factor| ten.clone() * factor));
    let width = widths.find(|width| floor(&high, width) - floor(&low, width) < most_bins);
    let width = width.expect("widths grow without end");
    let first = floor(&low, &width);
    let start = (first.clone() * &width - &low) * &grain + lowest;
    let stride = width.clone() * &grain;
    let (mut bins, scale) = (Vec::<Bin>::new(), Scale::of(values));
    for (value, runs) in &counts {
        while floor(&place(value), &width) - &first >= bins.len() {
            let from = stride.clone() * bins.len() + &start;
            let to = from.clone() + &stride - &grain;
            let [from, to] = [from, to].map(|it| scale.number(&it));
            let label = scale.named(if width == 1 { to } else { format!("{from}..{to}") });
            bins.push(Bin { label, runs: 0, share: String::new() });
        }
        bins.last_mut().expect("each value has its bin").runs += runs;
    }
    let runs = bins.iter().map(|bin| bin.runs).sum();
    bins.iter_mut().for_each(|bin| bin.share = share(bin.runs, runs));
    bins
}

fn floor(amount: &Amount, divisor: &Amount) -> Amount {
    amount.divided_by(divisor, Rounding::Floor).expect("no width is zero")
}

fn gcd(mut one: Amount, mut other: Amount) -> Amount {
    while other != 0 {
        let rest = one.clone() - floor(&one, &other) * &other;
        (one, other) = (other, rest);
    }
    one
}
