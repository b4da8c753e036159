//! Asks the caller's watch whether to go on, often enough and no more.

use multiagent_kernel::{Budget, Phase, Stop};

/// The work between two questions. A unit is a word or a term handled, and takes nanoseconds.
const PERIOD: usize = 1 << 15;

/// Counts the work of a run.
pub(crate) struct Meter<'a> {
    budget: &'a Budget<'a>,
    phase: Phase,
    /// The work that may be done before the next question.
    credit: usize,
    /// The states to report as progress.
    pub(crate) states: u64,
}

impl<'a> Meter<'a> {
    /// A meter that asks at its first tick, so that a run which is cancelled already does nothing.
    pub(crate) fn new(budget: &'a Budget<'a>) -> Self {
        Self::during(Phase::States, budget)
    }

    /// The same, for work that comes before any state.
    pub(crate) fn during(phase: Phase, budget: &'a Budget<'a>) -> Self {
        Self { budget, phase, credit: 0, states: 0 }
    }

    /// Accounts for some work.
    #[inline]
    pub(crate) fn tick(&mut self, work: usize) -> Result<(), Stop> {
        if work < self.credit {
            self.credit -= work;
            return Ok(());
        }
        self.credit = PERIOD;
        self.budget.check(self.phase, self.states)
    }
}
