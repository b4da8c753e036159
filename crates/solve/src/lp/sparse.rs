//! Vectors of fractions that are mostly zero.

use super::Ratio;

/// A vector that holds no zero, in the order of its positions.
pub(super) type Sparse = Vec<(usize, Ratio)>;

pub(super) fn entry(vector: &Sparse, at: usize) -> &Ratio {
    static ZERO: Ratio = Ratio::ZERO;
    vector.binary_search_by_key(&at, |it| it.0).map_or(&ZERO, |found| &vector[found].1)
}

/// `base + factor × more`
pub(super) fn add_scaled(base: Sparse, factor: &Ratio, more: &Sparse) -> Sparse {
    let mut sum = Vec::with_capacity(base.len() + more.len());
    let mut base = base.into_iter().peekable();
    for (at, value) in more {
        sum.extend(std::iter::from_fn(|| base.next_if(|it| it.0 < *at)));
        let scaled = factor * value;
        let total = base.next_if(|it| it.0 == *at).into_iter().fold(scaled, |sum, it| sum + it.1);
        if !total.is_zero() {
            sum.push((*at, total));
        }
    }
    sum.extend(base);
    sum
}
