//! Operational limits on a run. They are no rules of a model: reaching one decides nothing.

use crate::{Quantity, limits};

/// Why a run ended before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Stop {
    /// It would have had to store more states.
    #[error("the limit on states was reached")]
    States,
    /// Its time was up.
    #[error("the time limit was reached")]
    Time,
    /// It would have needed more memory.
    #[error("the memory limit was reached")]
    Memory,
    /// A balance would have had more digits.
    #[error("the limit on digits was reached")]
    Digits,
    /// The caller cancelled it.
    #[error("the run was interrupted")]
    Interrupt,
}

/// What a run is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Deriving how much each slot can hold.
    Ceilings,
    /// Looking for a price proof.
    Prices,
    /// Turning a mix of rates into a loop that can be played.
    Loops,
    /// Enumerating states.
    States,
    /// Checking a proposal.
    Verifying,
}

/// How far a run has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// What it is busy with.
    pub phase: Phase,
    /// The states that it has stored in this phase, where the phase stores any.
    pub states: u64,
}

/// The caller's clock and cancel button, so that the machine needs neither of its own.
pub trait Watch: Sync {
    /// Says whether to go on. A run asks every few milliseconds at the least, so this should be
    /// cheap. Once it has said to stop, it keeps saying so.
    fn check(&self, progress: Progress) -> Result<(), Stop>;
}

/// A watch that never stops a run.
#[derive(Clone, Copy, Debug)]
pub struct Unwatched;

impl Watch for Unwatched {
    fn check(&self, _: Progress) -> Result<(), Stop> {
        Ok(())
    }
}

/// What a run may use.
#[derive(Clone)]
pub struct Budget<'a> {
    /// The most states that one enumeration may store.
    pub states: u64,
    /// The most bytes that it may give to them.
    pub memory: u64,
    /// The largest that a balance may grow.
    pub largest: Quantity,
    /// The most threads to use. They change the time, never the answer.
    pub threads: usize,
    /// Who is asked whether to go on.
    pub watch: &'a dyn Watch,
}

impl<'a> Budget<'a> {
    /// The default limits, on one thread.
    pub fn new(watch: &'a dyn Watch) -> Self {
        Self {
            states: limits::DEFAULT_STATES,
            memory: limits::DEFAULT_MEMORY,
            largest: largest_with(limits::DEFAULT_DIGITS),
            threads: 1,
            watch,
        }
    }

    /// Lets a balance grow to this many digits, up to [`limits::EVIDENCE_DIGITS`].
    #[must_use]
    pub fn with_digits(self, digits: usize) -> Self {
        Self { largest: largest_with(digits.min(limits::EVIDENCE_DIGITS)), ..self }
    }

    /// Asks the watch whether to go on.
    pub fn check(&self, phase: Phase, states: u64) -> Result<(), Stop> {
        self.watch.check(Progress { phase, states })
    }
}

/// The largest number with this many digits.
pub(crate) fn largest_with(digits: usize) -> Quantity {
    Quantity::from(10u8).pow(digits) - 1u8
}
