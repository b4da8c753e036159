//! How much a mend may do.
//!
//! Its work is counted in rates that are read and audited, and not in seconds, so that a model gets
//! the same mend on any machine.

use std::cell::Cell;

use crate::{Error, Model, Stop};

/// The work of a mend that nobody asked for. It comes to some seconds.
pub(crate) const UNASKED: u64 = 2_000_000;
/// The work of one that was asked for, which in practice only the time limit ends.
pub(crate) const ASKED: u64 = 1_000 * UNASKED;

/// Where loops are found by trials on the kernel, each step costs so many times as much. So does an
/// audit that spends all of its effort, and still cannot rule out further loops.
pub(super) const TRIALS: u64 = 20;

/// An audit counts as this many readings.
const AUDIT: u64 = 3;
/// And each loop that it lists as this many rates.
const LOOP: u64 = 300;
/// The least that a reading and an audit count for, however few the rates are.
const LEAST_READING: u64 = 50;
const LEAST_AUDIT: u64 = 20_000;

/// Why a mend did not go on.
pub(super) enum Halt {
    /// Its share was used up.
    Share,
    /// Its time was up, or it was interrupted.
    Stopped(Stop),
    /// A copy could not be written or audited.
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The work that is left.
pub(super) struct Share {
    left: Cell<u64>,
    rates: u64,
}

impl Share {
    pub(super) fn new(model: &Model, work: u64) -> Self {
        Self { left: Cell::new(work), rates: model.checked().rules().rates().len() as u64 }
    }

    pub(super) fn spend_reading(&self) -> Result<(), Halt> {
        self.spend(self.rates + LEAST_READING)
    }

    pub(super) fn spend_audit(&self) -> Result<(), Halt> {
        self.spend(AUDIT * self.rates + LEAST_AUDIT)
    }

    /// What an audit has cost besides, by listing so many loops.
    pub(super) fn spend_loops(&self, loops: usize) {
        self.left.set(self.left.get().saturating_sub(LOOP * loops as u64));
    }

    /// A reading and its audit together.
    pub(super) fn spend_round(&self) -> Result<(), Halt> {
        self.spend((AUDIT + 1) * self.rates + LEAST_READING + LEAST_AUDIT)
    }

    /// Any work that is left pays for one more step, so a model of any size gets its first.
    fn spend(&self, work: u64) -> Result<(), Halt> {
        let left = self.left.replace(self.left.get().saturating_sub(work));
        if left == 0 { Err(Halt::Share) } else { Ok(()) }
    }
}
