//! The limits on a running reader, and where it has got to.
//!
//! jaq has no limits of its own, and many of its calls into a value can neither fail nor take a
//! context. So the meter belongs to the thread, and a reader that passes a limit is unwound.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    thread,
};

use dashu_base::BitTest;
use dashu_ratio::RBig;
use multiagent_model::Span;

use crate::limits;

/// The stack that jaq gets, since it parses, compiles and runs by recursion.
const STACK: usize = 256 << 20;
/// How much of it the calls of a reader may take.
const CALLS: usize = 32 << 20;
/// The same on the caller's stack, where there are no threads.
const CALLS_IN_PLACE: usize = 256 << 10;
/// Bytes of text that count as one step.
const STEP_BYTES: usize = 16;

/// The limit that a reader has passed.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Excess {
    #[error("the reader takes more than {0} steps")]
    Steps(usize),
    #[error("the reader's functions call each other without end")]
    Calls,
    #[error("the reader makes a value more than {} levels deep", limits::VALUE_DEPTH)]
    Depth,
    #[error("the reader makes a number of more than {} digits", limits::WORKING_DIGITS)]
    Digits,
}

thread_local! {
    static ALLOWED: Cell<usize> = const { Cell::new(usize::MAX) };
    static SPENT: Cell<usize> = const { Cell::new(0) };
    /// The address of the stack where the work began, and how far from it calls may go.
    static ROOM: Cell<(usize, usize)> = const { Cell::new((0, usize::MAX)) };
    static IN_PROGRAM: Cell<usize> = const { Cell::new(0) };
    static IN_DATA: Cell<Option<Span>> = const { Cell::new(None) };
}

/// Does work with jaq or with values, on a stack that is large enough.
pub(super) fn with_stack<T: Send>(mut work: impl FnMut() -> T + Send) -> T {
    let mut within = |room| {
        ROOM.set((stack_address(), room));
        work()
    };
    let done = thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || within(CALLS));
        worker.ok().map(|worker| worker.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    });
    done.unwrap_or_else(|| within(CALLS_IN_PLACE))
}

/// Does work of no more than so many steps.
pub(super) fn within<T>(steps: usize, work: impl FnOnce() -> T) -> Result<T, Excess> {
    ALLOWED.set(steps);
    SPENT.set(0);
    IN_DATA.set(None);
    let done = panic::catch_unwind(AssertUnwindSafe(work));
    tracing::debug!(steps = SPENT.get(), "the reader has run");
    ALLOWED.set(usize::MAX);
    done.map_err(|cause| *cause.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
}

fn stop(excess: Excess) -> ! {
    panic::resume_unwind(Box::new(excess))
}

fn stack_address() -> usize {
    let local = 0u8;
    std::ptr::from_ref(std::hint::black_box(&local)).addr()
}

pub(crate) fn spend(steps: usize) {
    SPENT.set(SPENT.get().saturating_add(steps));
    if SPENT.get() > ALLOWED.get() {
        stop(Excess::Steps(ALLOWED.replace(usize::MAX)));
    }
}

pub(crate) fn spend_bytes(bytes: usize) {
    spend(1 + bytes / STEP_BYTES);
}

/// Arithmetic takes time by the square of a number's length.
pub(crate) fn spend_number(number: &RBig) {
    let bits = number.numerator().bit_len().max(number.denominator().bit_len());
    // A digit is a little under 10/3 bits.
    if 3 * bits > 10 * limits::WORKING_DIGITS {
        stop(Excess::Digits);
    }
    spend((1 + bits / 256).pow(2));
}

pub(crate) fn check_depth(depth: u16) {
    if depth > limits::VALUE_DEPTH {
        stop(Excess::Depth);
    }
}

/// Notes that the program has come to a byte of its text, unless this is in jq's own library.
pub(super) fn reach(byte: Option<usize>) {
    spend(1);
    byte.into_iter().for_each(|byte| IN_PROGRAM.set(byte));
    let (base, room) = ROOM.get();
    if base.abs_diff(stack_address()) > room {
        stop(Excess::Calls);
    }
}

/// Notes that the program is looking at something in its files.
pub(super) fn look_at(place: Option<Span>) {
    place.into_iter().for_each(|place| IN_DATA.set(Some(place)));
}

/// The last byte of the program that was reached, and the last place that it looked at.
pub(super) fn whereabouts() -> (usize, Option<Span>) {
    (IN_PROGRAM.get(), IN_DATA.get())
}
