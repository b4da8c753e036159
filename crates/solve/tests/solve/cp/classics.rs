//! Textbook problems against textbook methods, and what the adapter refuses.

use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use multiagent_kernel::{Budget, Integer, MoveId, Progress, SlotId, Stop, Unwatched, Watch};
use multiagent_solve::{
    End,
    cp::{self, Unsuitable},
};

use crate::cp::sketch::{Case, Sketch};

/// A knapsack that pays for what is left behind, and the least that can be.
fn knapsack(seed: u64, items: usize, scale: u128) -> (Case, Integer) {
    let (mut rng, mut sketch, room) = (Rng::with_seed(seed), Sketch::default(), 12 * items);
    let (mut best, mut total) = (vec![0; room + 1], 0);
    for at in 0..items {
        let (weight, value) = (rng.usize(5..50), rng.u128(10..100) * scale);
        sketch.open(&format!("item{at}")).goal(&format!("seen{at}"));
        sketch.rate(&format!("item{at} + {} room -> seen{at}", weight as u128 * scale));
        sketch.rate(&format!("item{at} -> seen{at} + {value} lost"));
        (weight..=room)
            .rev()
            .for_each(|left| best[left] = best[left].max(best[left - weight] + value));
        total += value;
    }
    sketch.open(&format!("{} room", room as u128 * scale)).minimize("lost");
    (sketch.build(), (total - best[room]).into())
}

#[test]
fn a_knapsack_agrees_with_dynamic_programming() {
    for seed in 0..3 {
        let (case, least) = knapsack(seed, 40, 1);
        assert_eq!(case.optimum(), least);
    }
}

#[test]
fn large_amounts_are_divided_by_their_common_factor() {
    let (case, least) = knapsack(0, 12, 10u128.pow(25));
    assert_eq!(case.optimum(), least);
}

#[test]
fn an_assignment_agrees_with_dynamic_programming() {
    let (mut rng, mut sketch, size) = (Rng::with_seed(1), Sketch::default(), 15);
    let mut least = vec![u32::MAX; 1 << size];
    let prices: Vec<Vec<_>> =
        (0..size).map(|_| (0..size).map(|_| rng.u32(1..100)).collect()).collect();
    for (worker, prices) in prices.iter().enumerate() {
        sketch.open(&format!("worker{worker} + task{worker}"));
        for (task, price) in prices.iter().enumerate() {
            sketch.rate(&format!("worker{worker} + task{task} -> done + {price} paid"));
        }
    }
    least[0] = 0;
    for taken in 1..least.len() {
        let prices = &prices[taken.count_ones() as usize - 1];
        let tasks = (0..size).filter(|task| taken >> task & 1 == 1);
        least[taken] = tasks.map(|task| least[taken ^ 1 << task] + prices[task]).min().unwrap();
    }
    let case = sketch.goal(&format!("{size} done")).minimize("paid").build();
    assert_eq!(case.optimum(), least[(1 << size) - 1].into());
}

#[test]
fn a_road_map_agrees_with_bellman_and_ford() {
    let (mut rng, mut sketch, side) = (Rng::with_seed(2), Sketch::default(), 12);
    let mut roads = Vec::new();
    for from in 0..side * side {
        for to in [from + 1, from + side]
            .into_iter()
            .filter(|to| *to < side * side && (to % side > 0 || to - from > 1))
        {
            let miles = rng.u32(1..90);
            roads.extend([(from, to, miles), (to, from, miles)]);
        }
    }
    let mut least = vec![u32::MAX / 2; side * side];
    least[0] = 0;
    for _ in 0..side * side {
        roads.iter().for_each(|&(from, to, miles)| least[to] = least[to].min(least[from] + miles));
    }
    roads.iter().for_each(|(from, to, miles)| {
        _ = sketch.rate(&format!("at{from} -> at{to} + {miles} spent"))
    });
    let case = sketch.open("at0").goal(&format!("at{}", side * side - 1)).minimize("spent").build();
    assert_eq!(case.optimum(), least[side * side - 1].into());
}

#[test]
fn a_cycle_that_no_token_enters_is_cut_off() {
    let mut sketch = Sketch::default();
    sketch.open("home").goal("gem + home").minimize("spent");
    sketch.rate("home -> cave + 50 spent").rate("cave -> home + 50 spent");
    sketch.rate("cave -> pit + spent").rate("pit -> cave + gem + spent");
    let case = sketch.build();
    assert_eq!(case.optimum(), 102.into());
    assert!(case.solve().unwrap().rejected > 0);
}

#[test]
fn the_cost_of_a_plan_bounds_an_endless_loop() {
    let mut sketch = Sketch::default();
    sketch.open("10 gold").goal("100 gold").rate("10 gold -> ware").rate("ware -> 13 gold");
    assert_eq!(sketch.build().optimum(), 60.into());
}

#[test]
fn a_free_source_is_bounded_by_what_can_be_used() {
    let mut sketch = Sketch::default();
    sketch.rate("-> ore").rate("3 ore -> bar + 2 spent").goal("1000 bar").minimize("spent");
    assert_eq!(sketch.build().optimum(), 2000.into());
}

#[test]
fn a_free_endless_loop_is_refused_until_turns_bound_it() {
    let mut sketch = Sketch::default();
    sketch.open("gold").goal("crown").minimize("spent");
    sketch.rate("gold -> ware").rate("ware -> 2 gold").rate("5 gold -> crown + spent");
    assert_eq!(sketch.build().solve(), Err(Unsuitable::Unbounded(MoveId::new(0))));
    assert_eq!(sketch.turns(9).build().optimum(), 1.into());
    assert_eq!(sketch.turns(8).build().solve().unwrap().proposal.end, End::Exhausted);
}

#[test]
fn numbers_that_do_not_fit_are_refused() {
    let mut sketch = Sketch::default();
    sketch.open("9000000000 gold").goal("a + b");
    sketch.rate("4294967297 gold -> a").rate("4705032704 gold -> b").rate("4705032703 gold -> b");
    assert_eq!(sketch.build().solve(), Err(Unsuitable::LargeAmounts(SlotId::new(0))));

    let mut sketch = Sketch::default();
    sketch.open("a").goal("b").minimize("spent");
    sketch.rate("a -> b + 4294967297 spent").rate("a -> b + 4294967298 spent");
    assert_eq!(sketch.build().solve(), Err(Unsuitable::LargeCosts));

    let mut sketch = Sketch::default();
    sketch.rate("-> a").goal("5000000000 a");
    assert_eq!(sketch.build().solve(), Err(Unsuitable::ManyFirings(MoveId::new(0))));
}

#[test]
fn a_search_for_an_order_that_gives_up_proves_nothing() {
    let mut sketch = Sketch::default();
    sketch.open("tool + a + b + c").goal("3 done").minimize("spent");
    for job in ["a", "b", "c"] {
        sketch
            .rate(&format!("tool + {job} -> held_{job}"))
            .rate(&format!("held_{job} -> tool + done"));
        sketch.rate(&format!("{job} -> done + spent"));
    }
    let case = sketch.build();
    assert_eq!(case.optimum(), 0.into());
    // Three jobs that want one tool take two branchings to order.
    let budget = Budget { states: 1, ..Budget::new(&Unwatched) };
    let solved = cp::solve(&case.net, &case.problem, &budget).unwrap();
    assert!(!solved.proposal.optimal && solved.proposal.end != End::Exhausted);
    assert!(solved.lower_bound <= Some(0.into()));
}

struct Countdown(AtomicU64);

impl Watch for Countdown {
    fn check(&self, _: Progress) -> Result<(), Stop> {
        let left =
            self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
        left.map(|_| ()).map_err(|_| Stop::Time)
    }
}

#[test]
fn a_stop_gives_the_best_plan_so_far_and_a_true_lower_bound() {
    let (case, least) = knapsack(5, 20, 1);
    let mut stopped_with_a_plan = 0;
    for checks in (0..).step_by(17) {
        let solved =
            cp::solve(&case.net, &case.problem, &Budget::new(&Countdown(checks.into()))).unwrap();
        assert!(solved.lower_bound <= Some(least.clone()));
        if solved.proposal.end == End::Found {
            break;
        }
        assert_eq!(
            (solved.proposal.end, solved.proposal.optimal),
            (End::Stopped(Stop::Time), false)
        );
        for path in &solved.proposal.paths {
            assert!(case.replay(path)[0] >= least);
            stopped_with_a_plan += 1;
        }
    }
    assert!(stopped_with_a_plan > 0);
}
