//! The limit on memory is kept at every moment. An allocator counts, so this test runs alone.

use multiagent_kernel::{Budget, Integer, Move, Net, RateId, SlotId, Stop, Term, Unwatched};
use multiagent_solve::{End, Objective, Query, highest, search};

#[global_allocator]
static HEAP: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// What the net's compiled moves and the threads' channels may take, beside the states.
const OVERHEAD: usize = 100_000;

/// Counters that each go up by some amount without end, so that their fields keep widening.
fn counters(count: usize, step: u64) -> Net {
    let counter = |slot| {
        let term =
            Term { slot: SlotId::new(slot), least: Integer::ZERO, most: None, delta: step.into() };
        Move {
            rate: RateId::new(slot),
            accounts: Vec::new(),
            terms: vec![term],
            share: None,
            chosen: Vec::new(),
        }
    };
    let moves = (0..count).map(counter).collect();
    Net {
        opening: vec![Integer::ZERO; count],
        caps: vec![None; count],
        moves,
        clock: None,
        loose: Vec::new(),
    }
}

#[test]
fn a_run_never_holds_more_than_its_memory_and_uses_most_of_it() {
    let target = SlotId::new(0);
    let query = Query { target, depth: u64::MAX, objective: Objective::Highest, restore: false };
    for (count, step) in [(1, 1), (3, 1 << 12), (2, 1 << 54), (20, 1), (60, 1)] {
        let net = counters(count, step);
        for (run, memory) in (1_000_000..4_000_000).step_by(770_000).enumerate() {
            let budget =
                Budget { memory: memory as u64, threads: 1 + run / 2, ..Budget::new(&Unwatched) };
            let before = HEAP.current_usage();
            HEAP.reset_peak_usage();
            let searched = match run % 2 {
                0 => search(&net, &query, &budget),
                _ => highest(&net, target, None, &budget),
            };
            // The path is the caller's.
            let peak = HEAP.peak_usage() - before - size_of_val(&searched.path[..]);
            assert_eq!(searched.end, End::Stopped(Stop::Memory));
            assert!((memory / 3..memory + OVERHEAD).contains(&peak), "{peak} of {memory} bytes");
        }
    }
}
