//! The values that one dial may take.

use multiagent_audit::Ratio;
use multiagent_kernel::Integer;

/// With no bound, a number may become this many times as large.
const FARTHEST: u32 = 1_000_000;
/// The most notches on one side. Floats count them exactly.
const NOTCHES: i64 = 1 << 50;

/// Today's value at notch 0, and on either side of it the multiples of a step that lie within bounds.
/// So a number that is off the grid, or out of bounds, may stay as it is.
pub(super) struct Grid {
    today: Ratio,
    step: Ratio,
    /// The values at the notches -1 and 1.
    nearest: [Ratio; 2],
    /// The lowest notch and the highest.
    pub(super) ends: [i64; 2],
}

impl Grid {
    /// Unless a bound allows it, no number goes to 0: that would take a good out of its rate.
    pub(super) fn new(
        today: Ratio,
        step: Ratio,
        least: Option<Ratio>,
        most: Option<Ratio>,
    ) -> Self {
        let most = most.unwrap_or_else(|| (&today).max(&step) * Ratio::from(FARTHEST));
        let (least, most) =
            (least.map_or(Integer::ONE, |it| (it / &step).ceil()), (most / &step).floor());
        let steps = &today / &step;
        let below = (steps.ceil() - Integer::ONE).min(most.clone());
        let above = (steps.floor() + Integer::ONE).max(least.clone());
        let count = |notches: Integer| {
            i64::try_from((notches + Integer::ONE).max(Integer::ZERO))
                .unwrap_or(NOTCHES)
                .min(NOTCHES)
        };
        let ends = [-count(&below - least), count(most - &above)];
        Self { nearest: [below, above].map(|steps| &step * steps), today, step, ends }
    }

    pub(super) fn value(&self, notch: i64) -> Ratio {
        match notch {
            0 => self.today.clone(),
            _ => {
                &self.nearest[usize::from(notch > 0)]
                    + &self.step * Integer::from(notch - notch.signum())
            }
        }
    }

    /// How far a notch is from today's value.
    pub(super) fn change(&self, notch: i64) -> f64 {
        (self.value(notch) - &self.today).to_f64_fast()
    }

    /// The notch of a change, with a fraction where it lies between two.
    pub(super) fn notch(&self, change: f64) -> f64 {
        let first = self.change(if change > 0.0 { 1 } else { -1 }).abs();
        let beyond = (change.abs() - first).max(0.0) / self.step();
        (beyond + (change.abs() / first).min(1.0)).copysign(change)
    }

    pub(super) fn step(&self) -> f64 {
        self.step.to_f64_fast()
    }

    /// What a change is relative to: today's value, or one step where that is 0.
    pub(super) fn scale(&self) -> f64 {
        if self.today.is_zero() { self.step() } else { self.today.to_f64_fast() }
    }

    /// The notches in some share of today's value. It is 1 at the least.
    pub(super) fn stride(&self, share: f64) -> i64 {
        ((share * self.scale() / self.step()) as i64).clamp(1, NOTCHES)
    }
}
