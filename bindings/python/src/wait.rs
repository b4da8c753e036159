//! Long work, with the GIL released and Ctrl-C answered.
//!
//! Python sees a signal only on its main thread, and not every part of a job looks at its watch.
//! So the work has a thread of its own, and the caller waits for it or walks away.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use multiagent::{Limits, Stop};
use pyo3::prelude::*;

use crate::failure::Failure;

const PULSE: Duration = Duration::from_millis(25);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Does some work, which is given limits that end it once nobody waits for it.
pub(crate) fn wait<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Limits) -> Result<T, Failure> + Send + 'static,
) -> PyResult<T> {
    let is_abandoned = Arc::new(AtomicBool::new(false));
    let watched = Arc::clone(&is_abandoned);
    let limits = Limits::new().watch(move |_| {
        if watched.load(Ordering::Relaxed) { Err(Stop::Interrupt) } else { Ok(()) }
    });
    let check = py.import("multiagent_economy._threads")?.getattr("check_cancelled")?;
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work(limits))))?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(PULSE)) {
            Ok(done) => return Ok(done?),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(
                    Failure::new("internal", "the engine failed, so there is no result").into()
                );
            }
            Err(RecvTimeoutError::Timeout) => {
                let checked = py.check_signals().and_then(|()| check.call0());
                checked.inspect_err(|_| is_abandoned.store(true, Ordering::Relaxed))?;
            }
        }
    }
}
