//! The clock, Ctrl-C and the progress line of a running job.

use std::{
    num::NonZeroUsize,
    process,
    sync::OnceLock,
    thread,
    time::{Duration, Instant},
};

use indicatif::{HumanCount, ProgressBar};
use multiagent::{Limits, Phase, Progress, Stop};

use crate::{args::LimitArgs, memory};

/// A job that is done sooner shows no progress.
const QUIET: Duration = Duration::from_millis(250);
/// A second Ctrl-C after this long ends the process at once. Some programs send two together.
const GRACE: Duration = Duration::from_secs(1);
/// What a shell reports for a process that Ctrl-C has ended.
const KILLED: i32 = 130;

static INTERRUPTED: OnceLock<Instant> = OnceLock::new();

/// Watches one job. Dropping it clears the progress line.
pub(crate) struct Watch {
    limits: Limits,
    /// It draws on stderr, and only if that is a terminal.
    line: ProgressBar,
}

impl Watch {
    /// Starts the clock. From here on, Ctrl-C stops the job rather than the process.
    pub(crate) fn start(args: &LimitArgs) -> Self {
        Self::start_doing(args, None)
    }

    /// The same for a job that one word describes better than its phases do.
    pub(crate) fn start_doing(args: &LimitArgs, doing: Option<&'static str>) -> Self {
        // Without a handler Ctrl-C still ends the process, and so still makes no claim.
        _ = ctrlc::set_handler(|| {
            if INTERRUPTED.get_or_init(Instant::now).elapsed() > GRACE {
                process::exit(KILLED);
            }
        });
        let (line, started, time) = (ProgressBar::new_spinner(), Instant::now(), args.max_seconds);
        let shown = (!line.is_hidden()).then(|| line.clone());
        let threads = args.threads.or(thread::available_parallelism().ok());
        let limits = Limits::new()
            .states(args.max_states.get())
            .memory(args.max_memory.unwrap_or_else(memory::default_limit))
            .digits(args.max_digits)
            .threads(threads.map_or(1, NonZeroUsize::get))
            .watch(move |progress| {
                let elapsed = started.elapsed();
                if let Some(line) = shown.as_ref().filter(|_| elapsed > QUIET) {
                    line.set_message(describe(doing, progress, elapsed));
                }
                match INTERRUPTED.get() {
                    Some(_) => Err(Stop::Interrupt),
                    None if elapsed >= time => Err(Stop::Time),
                    None => Ok(()),
                }
            });
        Self { limits, line }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits.clone()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}

fn describe(doing: Option<&str>, progress: Progress, elapsed: Duration) -> String {
    let doing = doing.unwrap_or(match progress.phase() {
        Phase::Ceilings => "Deriving ceilings",
        Phase::Prices => "Looking for a price proof",
        Phase::Loops => "Looking for loops",
        Phase::States => "Searching",
        Phase::Verifying => "Verifying",
        _ => "Working",
    });
    let states = match progress.states() {
        0 => String::new(),
        states => format!("{} states, ", HumanCount(states)),
    };
    format!("{doing}: {states}{} s. Ctrl-C reports what was found.", elapsed.as_secs())
}
