//! Each limit ends a run with its own cause, at the same state on any number of threads.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use multiagent_kernel::{Budget, Integer, MoveId, Progress, SlotId, Stop, Unwatched, Watch};
use multiagent_solve::{
    Coverage, End, Exploration, Objective, Query, explore, highest, search, visit,
};

use crate::graph::models::{Model, holding, rate};

const FIRST: SlotId = SlotId::new(0);

/// Some counters that each go up without end.
fn counters(count: usize) -> Model {
    Model::of(&vec![0; count], (0..count).map(|slot| rate(&[], &[(slot, 1)])))
}

/// Some stocks that are each used up one by one, in `(size + 1) ^ count` states.
fn stocks(count: usize, size: u128) -> Model {
    Model::of(&vec![size; count], (0..count).map(|slot| rate(&[(slot, 1)], &[])))
}

fn to_depth(depth: u64) -> Query {
    Query { target: FIRST, depth, objective: Objective::Highest, restore: false }
}

/// Says to stop once it has been asked some times.
struct Countdown(AtomicU64, Stop);

impl Watch for Countdown {
    fn check(&self, _: Progress) -> Result<(), Stop> {
        let left = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        left.map(drop).map_err(|_| self.1)
    }
}

#[test]
fn a_graph_of_exactly_the_limit_on_states_is_exhausted() {
    let net = stocks(3, 4).net;
    for (limit, end) in
        [(125, End::Exhausted), (124, End::Stopped(Stop::States)), (0, End::Stopped(Stop::States))]
    {
        let budget = Budget { states: limit, ..Budget::new(&Unwatched) };
        let searched = search(&net, &to_depth(u64::MAX), &budget);
        assert_eq!((searched.end, searched.states), (end, limit));
    }
}

#[test]
fn a_balance_may_reach_the_limit_on_digits_but_not_pass_it() {
    let net = Model::of(&[0], [rate(&[], &[(0, 333)])]).net;
    let budget = Budget::new(&Unwatched).with_digits(3);
    for (depth, end) in [(3, End::Exhausted), (4, End::Stopped(Stop::Digits))] {
        let searched = search(&net, &to_depth(depth), &budget);
        assert_eq!((searched.end, searched.gain, searched.states), (end, 999.into(), 4));
    }
}

#[test]
fn a_balance_that_opens_past_the_limit_on_digits_may_fall() {
    let net = Model::of(&[5_000], [rate(&[(0, 1_000)], &[])]).net;
    let searched = highest(&net, FIRST, None, &Budget::new(&Unwatched).with_digits(1));
    assert_eq!((searched.end, searched.states), (End::Exhausted, 6));
}

#[test]
fn memory_runs_out_at_the_same_state_on_any_number_of_threads() {
    let net = counters(9).net;
    for memory in [0, 100, 5_000, 300_000, 2_000_000] {
        let [one, two, three] = [1, 2, 3].map(|threads| {
            let budget = Budget { memory, threads, ..Budget::new(&Unwatched) };
            explore(&net, &Exploration::default(), &budget)
        });
        assert_eq!(one.end, Coverage::Stopped(Stop::Memory));
        assert!(one.states >= memory / 128, "{} states in {memory} bytes", one.states);
        assert_eq!([&two, &three], [&one, &one]);
    }
}

#[test]
fn the_watch_ends_a_run_at_any_point_with_a_path_that_holds() {
    // One counter after another overflows, so some stops come while states are being repacked.
    let model = counters(40);
    for (asked, threads) in (0..120).zip([1, 2].into_iter().cycle()) {
        let stop = if asked % 3 == 0 { Stop::Time } else { Stop::Interrupt };
        let watch = Countdown(asked.into(), stop);
        let searched = highest(&model.net, FIRST, None, &Budget { threads, ..Budget::new(&watch) });
        assert_eq!(searched.end, End::Stopped(stop));
        assert_eq!(searched.path, vec![MoveId::new(0); searched.gain.try_into().unwrap()]);
    }
}

#[test]
fn the_watch_is_asked_while_a_visitor_works() {
    let watch = Countdown(10.into(), Stop::Time);
    let (end, states) =
        visit(&counters(2).net, &Budget::new(&watch), |_, _| ControlFlow::Continue(()));
    assert_eq!(end, End::Stopped(Stop::Time));
    assert!(states <= 10);
}

#[test]
fn a_visitor_can_break_off() {
    let ended = visit(&counters(2).net, &Budget::new(&Unwatched), |visited, id| {
        let is_it = visited.balances(id) == [Integer::ONE, Integer::ONE];
        if is_it { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    // The states are 00, then 10 and 01, then 20 and 11.
    assert_eq!(ended, (End::Found, 5));
}

#[test]
fn a_large_graph_has_the_counts_that_arithmetic_gives() {
    let net = stocks(6, 7).net;
    for threads in [1, 2, 8] {
        let budget = Budget { threads, ..Budget::new(&Unwatched) };
        let explored = explore(&net, &Exploration::default(), &budget);
        assert_eq!(explored.end, Coverage::Complete);
        assert_eq!((explored.states, explored.edges), (8u64.pow(6), 6 * 7 * 8u64.pow(5)));
        let in_order = net.move_ids().flat_map(|id| [id; 7]).collect();
        assert_eq!(explored.deadlock, Some(in_order));
    }
}

#[test]
fn thousands_of_slots_may_overflow_one_after_another() {
    const SLOTS: usize = 3_000;
    // Each slot in turn gets 1, then 2, then 4, and passes 1 on.
    let rates = (0..SLOTS).flat_map(|slot| {
        let exactly = |held, role| holding(role, slot, held);
        [
            exactly(1, rate(&[], &[(slot, 1)])),
            exactly(2, rate(&[], &[(slot, 2)])),
            rate(&[(slot, 4)], &[(slot + 1, 1)]),
        ]
    });
    let opening: Vec<_> = (0..=SLOTS).map(|slot| u128::from(slot == 0)).collect();
    let net = Model::of(&opening, rates).net;
    let searched = highest(&net, SlotId::new(SLOTS), None, &Budget::new(&Unwatched));
    assert_eq!((searched.end, searched.gain), (End::Exhausted, Integer::ONE));
    assert_eq!(searched.path, net.move_ids().collect::<Vec<_>>());
}
