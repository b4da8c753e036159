//! Drops the corners that lie between others, where they all lie in one plane.

use std::collections::BTreeSet;

use dashu_base::Gcd;
use multiagent_kernel::{Integer, Quantity, Ratio, SlotId};

use super::Vector;

/// The least number that makes each of some fractions whole.
pub(super) fn denominator<'a>(fractions: impl Iterator<Item = &'a Ratio>) -> Integer {
    fractions
        .map(Ratio::denominator)
        .fold(Quantity::ONE, |all, it| &all / (&all).gcd(it) * it)
        .into()
}

/// Some of the points, of which each of the others is a weighted average.
pub(super) fn of(points: BTreeSet<Vector>) -> Vec<Vector> {
    let points = Vec::from_iter(points);
    let slots: BTreeSet<SlotId> = points.iter().flat_map(Vector::keys).copied().collect();
    let Some(origin) = points.first() else { return points };
    let at = |point: &Vector, slot| {
        point.get(&slot).cloned().unwrap_or_default()
            - origin.get(&slot).cloned().unwrap_or_default()
    };
    let pairs = || slots.iter().flat_map(|&slot| points.iter().map(move |point| (slot, point)));
    let Some((x, first)) = pairs().find(|&(slot, point)| !at(point, slot).is_zero()) else {
        return points;
    };

    // What is left of a coordinate once the direction of `first` is taken out of the point.
    let off_line = |point, slot| at(point, slot) - at(point, x) * at(first, slot) / at(first, x);
    let across = pairs().find(|&(slot, point)| !off_line(point, slot).is_zero());
    if let Some((y, second)) = across {
        let is_in_plane = |(slot, point)| {
            off_line(point, slot) * off_line(second, y)
                == off_line(second, slot) * off_line(point, y)
        };
        if !pairs().all(is_in_plane) {
            return points;
        }
    }
    let flat = |point| (at(point, x), across.map_or(Ratio::ZERO, |(y, _)| at(point, y)));
    let mut sorted: Vec<_> = points.iter().map(|point| (flat(point), point)).collect();
    sorted.sort();
    let lower = chain(sorted.iter());
    let kept: BTreeSet<_> = lower.chain(chain(sorted.iter().rev())).collect();
    kept.into_iter().cloned().collect()
}

type Placed<'a> = ((Ratio, Ratio), &'a Vector);

/// One side of the hull of points that are in order along a line: those at which it turns left.
fn chain<'a>(points: impl Iterator<Item = &'a Placed<'a>>) -> impl Iterator<Item = &'a Vector> {
    let mut kept = Vec::<&Placed>::new();
    for next @ ((x, y), _) in points {
        while let [.., ((x0, y0), _), ((x1, y1), _)] = kept[..]
            && (x1 - x0) * (y - y0) <= (y1 - y0) * (x - x0)
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept.into_iter().map(|(_, point)| *point)
}
