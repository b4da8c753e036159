//! The values that some dials pass through, from the gentlest change to the harshest.

use std::collections::BTreeMap;

use multiagent_audit::Ratio;
use multiagent_kernel::Integer;

/// The new value of each dial that is turned.
pub(super) type Values = BTreeMap<usize, Ratio>;

/// A number is raised to no more than this many times itself.
const ABSURD: u8 = 100;
/// One that is 0 has no such measure, and is raised by no more than this many grains.
const FROM_ZERO: u64 = 1_000_000_000_000;

/// One dial that goes one way, a grain at a time.
#[derive(Clone)]
pub(super) struct Turn {
    pub(super) dial: usize,
    from: Ratio,
    /// It is negative on the way down.
    grain: Ratio,
    steps: Integer,
}

impl Turn {
    /// As far down as 0.
    pub(super) fn down(dial: usize, from: &Ratio, grain: &Ratio) -> Self {
        Self { dial, from: from.clone(), grain: -grain, steps: (from / grain).floor() }
    }

    pub(super) fn up(dial: usize, from: &Ratio, grain: &Ratio) -> Self {
        let steps = (from * Ratio::from(ABSURD - 1) / grain).floor();
        let steps = if from.is_zero() { FROM_ZERO.into() } else { steps };
        Self { dial, from: from.clone(), grain: grain.clone(), steps }
    }

    /// As far as a value, or the first grain past it, but not below 0.
    pub(super) fn to(dial: usize, from: &Ratio, grain: &Ratio, to: &Ratio) -> Self {
        if to < from {
            let down = Self::down(dial, from, grain);
            Self { steps: ((from - to) / grain).ceil().min(down.steps), ..down }
        } else {
            Self { steps: ((to - from) / grain).ceil(), ..Self::up(dial, from, grain) }
        }
    }

    /// The same, but ending before it reaches 0.
    pub(super) fn short_of_zero(self) -> Self {
        let last = Integer::from(u8::from(self.end().is_zero() && !self.steps.is_zero()));
        Self { steps: &self.steps - last, ..self }
    }

    pub(super) fn is_up(&self) -> bool {
        self.grain > Ratio::ZERO
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_zero()
    }

    pub(super) fn end(&self) -> Ratio {
        self.after(&self.steps)
    }

    fn after(&self, steps: &Integer) -> Ratio {
        &self.from + &self.grain * steps
    }

    /// By what factor so many steps change the number. A 0 counts as half a grain.
    pub(super) fn harshness(&self, steps: &Integer) -> Ratio {
        let least = self.grain.clone().max(-&self.grain) / Ratio::from(2);
        let [from, to] = [self.from.clone(), self.after(steps)].map(|end| end.max(least.clone()));
        (&from / &to).max(to / from)
    }
}

/// Some turns that are made together, each in proportion to its length.
pub(super) struct Path {
    start: Values,
    turns: Vec<Turn>,
}

impl Path {
    /// `start` has the dials that are turned already.
    pub(super) fn new(start: &Values, turns: Vec<Turn>) -> Self {
        Self { start: start.clone(), turns }
    }

    /// Its last position. The first is 0.
    pub(super) fn length(&self) -> Integer {
        self.turns.iter().map(|turn| &turn.steps).max().cloned().unwrap_or_default()
    }

    pub(super) fn start(&self) -> &Values {
        &self.start
    }

    pub(super) fn dials(&self) -> impl Iterator<Item = usize> {
        self.turns.iter().map(|turn| turn.dial)
    }

    pub(super) fn at(&self, position: &Integer) -> Values {
        let part = Ratio::from(position.clone()) / self.length().max(Integer::ONE);
        let turned =
            self.turns.iter().map(|turn| (turn.dial, turn.after(&(&part * &turn.steps).ceil())));
        self.start.clone().into_iter().chain(turned).collect()
    }
}
