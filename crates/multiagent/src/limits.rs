//! What a job may use, and how its caller watches it.

use std::{
    fmt,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use multiagent_claims::EVIDENCE_BYTES;
use multiagent_formats::limits::FILE_BYTES;
use multiagent_kernel::{self as kernel, Budget, Watch, limits};
use serde::Serialize;

type Watcher = dyn Fn(Progress) -> Result<(), Stop> + Send + Sync;

/// What a job may use. Reaching a limit decides nothing: the report has what was found, and the
/// [`Stop`].
///
/// By default a job runs on the caller's thread, with no limit on time.
///
/// ```
/// use std::sync::{Arc, atomic::{AtomicBool, Ordering}};
/// use multiagent::{Limits, Stop};
///
/// let cancelled = Arc::new(AtomicBool::new(false));
/// let limits = Limits::new().states(1_000_000).watch(move |_progress| {
///     if cancelled.load(Ordering::Relaxed) { Err(Stop::Interrupt) } else { Ok(()) }
/// });
/// ```
#[derive(Clone)]
#[must_use]
pub struct Limits {
    states: u64,
    memory: u64,
    digits: usize,
    threads: usize,
    time: Option<Duration>,
    watcher: Option<Arc<Watcher>>,
}

impl Limits {
    /// The default of [`Self::states`].
    pub const DEFAULT_STATES: u64 = limits::DEFAULT_STATES;
    /// The default of [`Self::memory`].
    pub const DEFAULT_MEMORY: u64 = limits::DEFAULT_MEMORY;
    /// The default of [`Self::digits`].
    pub const DEFAULT_DIGITS: usize = limits::DEFAULT_DIGITS;
    /// The time that the `multiagent` command gives a job, unless told otherwise.
    pub const COMMAND_TIME: Duration = Duration::from_secs(60);
    /// The states that an exploration stores, unless told otherwise.
    pub const EXPLORE_STATES: u64 = 250_000_000;
    /// The time that the `multiagent` command gives an exploration, unless told otherwise.
    pub const EXPLORE_TIME: Duration = Duration::from_secs(1_800);
    /// The most that [`Self::digits`] can allow.
    pub const MAX_DIGITS: usize = limits::EVIDENCE_DIGITS;
    /// The most bytes in one file of a model.
    pub const MAX_FILE_BYTES: usize = FILE_BYTES;
    /// The most bytes of evidence.
    pub const MAX_EVIDENCE_BYTES: usize = EVIDENCE_BYTES;

    /// The defaults.
    pub fn new() -> Self {
        Self {
            states: Self::DEFAULT_STATES,
            memory: Self::DEFAULT_MEMORY,
            digits: Self::DEFAULT_DIGITS,
            threads: 1,
            time: None,
            watcher: None,
        }
    }

    /// The most states that one enumeration may store.
    pub fn states(self, states: u64) -> Self {
        Self { states, ..self }
    }

    /// The most bytes that it may give to them.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The most digits that a balance may grow to, up to [`Self::MAX_DIGITS`].
    pub fn digits(self, digits: usize) -> Self {
        Self { digits, ..self }
    }

    /// The most threads to use. They change the time, never the answer.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// How long each job may run, by the system's clock. Where there is none, as in a browser,
    /// return [`Stop::Time`] from [`Self::watch`] instead.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Who is told of progress, and asked whether to go on. It is called often, from any thread
    /// of the job, so it should be cheap. The first [`Stop`] that it returns ends the job.
    pub fn watch(
        self,
        watcher: impl Fn(Progress) -> Result<(), Stop> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Starts the clock. The function gives these limits with one in so many parts of the time
    /// that is left by then.
    pub(crate) fn countdown(&self) -> impl Fn(u32) -> Self {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        move |parts| {
            let left = deadline.map(|end| end.saturating_duration_since(Instant::now()));
            Self { time: left.map(|left| left / parts), ..self.clone() }
        }
    }

    /// Runs one job under these limits.
    pub(crate) fn spend<T>(&self, job: impl FnOnce(&Budget) -> T) -> T {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let run = Run { deadline, watcher: self.watcher.as_deref(), stop: OnceLock::new() };
        let Self { states, memory, threads, .. } = *self;
        job(&Budget { states, memory, threads, ..Budget::new(&run) }.with_digits(self.digits))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (formatter.debug_struct("Limits"))
            .field("states", &self.states)
            .field("memory", &self.memory)
            .field("digits", &self.digits)
            .field("threads", &self.threads)
            .field("time", &self.time)
            .finish_non_exhaustive()
    }
}

struct Run<'a> {
    deadline: Option<Instant>,
    watcher: Option<&'a Watcher>,
    /// Solvers rely on a stop being for good, and a user's watcher may say it only once.
    stop: OnceLock<Stop>,
}

impl Watch for Run<'_> {
    fn check(&self, progress: kernel::Progress) -> Result<(), kernel::Stop> {
        if self.stop.get().is_none() {
            let asked = self.watcher.and_then(|watcher| watcher(Progress(progress)).err());
            let late = self.deadline.filter(|&end| Instant::now() >= end).map(|_| Stop::Time);
            if let Some(stop) = asked.or(late) {
                self.stop.get_or_init(|| stop);
            }
        }
        self.stop.get().map_or(Ok(()), |stop| Err(stop.lower()))
    }
}

/// Why a job ended before it had its whole answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// It would have had to store more states.
    States,
    /// Its time was up.
    Time,
    /// It would have needed more memory.
    Memory,
    /// A balance would have had more digits.
    Digits,
    /// The caller cancelled it.
    Interrupt,
}

impl Stop {
    pub(crate) fn of(stop: kernel::Stop) -> Self {
        match stop {
            kernel::Stop::States => Self::States,
            kernel::Stop::Time => Self::Time,
            kernel::Stop::Memory => Self::Memory,
            kernel::Stop::Digits => Self::Digits,
            kernel::Stop::Interrupt => Self::Interrupt,
        }
    }

    fn lower(self) -> kernel::Stop {
        match self {
            Self::States => kernel::Stop::States,
            Self::Time => kernel::Stop::Time,
            Self::Memory => kernel::Stop::Memory,
            Self::Digits => kernel::Stop::Digits,
            Self::Interrupt => kernel::Stop::Interrupt,
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.lower().fmt(formatter)
    }
}

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress(kernel::Progress);

impl Progress {
    /// What it is busy with.
    pub fn phase(&self) -> Phase {
        match self.0.phase {
            kernel::Phase::Ceilings => Phase::Ceilings,
            kernel::Phase::Prices => Phase::Prices,
            kernel::Phase::Loops => Phase::Loops,
            kernel::Phase::States => Phase::States,
            kernel::Phase::Verifying => Phase::Verifying,
        }
    }

    /// The states that it has stored in this phase, where the phase stores any.
    pub fn states(&self) -> u64 {
        self.0.states
    }
}

/// What a job is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
