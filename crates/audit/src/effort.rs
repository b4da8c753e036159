//! How hard an audit tries, where a try may be given up.
//!
//! Effort is counted in steps of arithmetic and not in seconds, so a model gets the same answer on
//! any machine. There is one budget, and each try gets the share of it that its task is worth. The
//! first program for a verdict is never given up: only the caller's limits end that one.

use multiagent_solve::lp::Effort;

/// The steps that one try at a proof may take.
const BUDGET: u64 = 200_000_000;
/// The steps that count as one state of an enumeration.
const STEPS_PER_STATE: u64 = 100;
/// The steps that count as one exchange that is tried on the kernel.
const STEPS_PER_TRIAL: u64 = 100;

/// What a try is for.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// Deciding a question that is still open.
    Proof,
    /// A tighter bound, or another way where the first has failed.
    Bound,
    /// Playing the mixes that one program has given.
    Loop,
    /// What is welcome but not needed: a look at the first states, more loops of a failed audit.
    Advice,
    /// What nobody waits for: a loop's further fixes, its margin and its best form.
    Extra,
    /// One set-up, by plain backward planning.
    SetUp,
}

impl Task {
    pub(crate) fn effort(self) -> Effort {
        let parts = match self {
            Self::Proof => 1,
            Self::Bound => 5,
            Self::Loop => 10,
            Self::Advice => 20,
            Self::Extra => 64,
            Self::SetUp => 2_000,
        };
        Effort(BUDGET / parts)
    }

    /// The same, in exchanges that are tried on the kernel.
    pub(crate) fn trials(self) -> u64 {
        self.effort().0 / STEPS_PER_TRIAL
    }

    /// The same, in states.
    pub(crate) fn states(self) -> u64 {
        self.effort().0 / STEPS_PER_STATE
    }
}

/// Runs one of many tries on a share of their effort, so that no single one can use it all up.
pub(crate) fn in_shares<T>(effort: &mut Effort, work: impl FnOnce(&mut Effort) -> T) -> T {
    let granted = effort.0.min(Task::Extra.effort().0);
    let mut share = Effort(granted);
    let done = work(&mut share);
    effort.0 -= granted - share.0;
    done
}
