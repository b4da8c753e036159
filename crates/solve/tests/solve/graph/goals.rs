//! Plans on models whose answers are known: what guides a search, and where it has to stop.

use multiagent_kernel::{Budget, Integer, MoveId, Progress, Role, Stop, Unwatched, Watch};
use multiagent_solve::{End, Estimate, EstimateCheck, Planned, Problem, Strategy, plan};

use crate::graph::{
    models::{Model, holding, rate},
    planning::{STRATEGIES, at_least, budget, exactly, problem},
    reference::replay,
};

fn run(model: &Model, problem: &Problem, strategy: Strategy, states: u64) -> Planned {
    plan(&model.net, problem, strategy, false, &budget(states))
}

fn cost(model: &Model, problem: &Problem, planned: &Planned) -> Integer {
    replay(model, problem, &planned.proposal.paths[0]).0.remove(0)
}

/// Both find a cost, and A* expands at most one state for every `gain` of Dijkstra's.
fn is_guided(model: &Model, problem: &Problem, least: u32, gain: u64) {
    let [blind, guided] = [Strategy::Dijkstra, Strategy::AStar].map(|strategy| {
        let planned = run(model, problem, strategy, 2_000_000);
        assert!(planned.proposal.optimal);
        assert_eq!(cost(model, problem, &planned), least.into());
        planned.expanded
    });
    println!("Dijkstra expands {blind} states, and A* {guided}");
    assert!(guided * gain <= blind);
}

/// The steps of a square grid, each of which adds 1 to the slot after its cells.
fn steps(side: usize) -> impl Iterator<Item = (usize, usize, Role)> {
    let cells = side * side;
    let pairs = (0..cells).flat_map(move |from| (0..cells).map(move |to| (from, to)));
    let adjacent = pairs.filter(move |&(from, to)| blocks(side, from, to) == 1);
    adjacent.map(move |(from, to)| (from, to, rate(&[(from, 1)], &[(to, 1), (cells, 1)])))
}

fn blocks(side: usize, from: usize, to: usize) -> usize {
    (from / side).abs_diff(to / side) + (from % side).abs_diff(to % side)
}

/// A walk from one corner of a grid to the other, with some further slots.
fn walk(side: usize, more: &[u128], rates: impl IntoIterator<Item = Role>) -> (Model, Problem) {
    let cells = side * side;
    let opening: Vec<_> = (0..=cells).map(|cell| u128::from(cell == 0)).collect();
    (Model::of(&[&opening, more].concat(), rates), problem(&[at_least(cells - 1, 1)], &[cells]))
}

fn open_grid(side: usize) -> (Model, Problem) {
    walk(side, &[], steps(side).map(|step| step.2))
}

#[test]
fn a_star_walks_straight_across_a_map() {
    let (model, problem) = open_grid(20);
    is_guided(&model, &problem, 38, 10);
}

#[test]
fn a_star_fetches_the_keys_for_the_doors() {
    // The last two rows each need a key, from the ends of the first row and of the tenth.
    let (side, floor, held) = (12, 145, 147);
    let mut rates = Vec::new();
    for (_, to, step) in steps(side) {
        rates.push(if to / side >= 10 { holding(step, held + to / side - 10, 1) } else { step });
    }
    for (key, cell) in [11, 108].into_iter().enumerate() {
        rates.push(holding(rate(&[(floor + key, 1)], &[(held + key, 1)]), cell, 1));
    }
    let (model, problem) = walk(side, &[1, 1, 0, 0], rates);
    is_guided(&model, &problem, 9 + 20 + 11, 8);
}

#[test]
fn a_star_counts_what_a_workshop_still_has_to_make() {
    let [wood, plank, iron, nail, chair, hours] = [0, 1, 2, 3, 4, 5];
    let rates = [
        rate(&[], &[(wood, 1), (hours, 2)]),
        rate(&[(wood, 1)], &[(plank, 2), (hours, 1)]),
        rate(&[], &[(iron, 1), (hours, 5)]),
        rate(&[(iron, 1)], &[(nail, 4), (hours, 1)]),
        rate(&[(plank, 4), (nail, 2)], &[(chair, 1), (hours, 3)]),
    ];
    let model = Model::of(&[0; 6], rates);
    // A chair takes 2 × 3 hours of planks, 6 / 2 of nails, and 3 of its own.
    is_guided(&model, &problem(&[at_least(chair, 6)], &[hours]), 6 * 12, 50);
    for (chairs, least) in [(50, 600), (10_000, 120_000), (7, 7 * 9 + 4 * 6)] {
        let problem = problem(&[at_least(chair, chairs)], &[hours]);
        let planned = run(&model, &problem, Strategy::AStar, 1_000_000);
        println!("{chairs} chairs: {} expanded", planned.expanded);
        assert!(planned.proposal.optimal);
        assert_eq!(cost(&model, &problem, &planned), least.into());
    }
}

#[test]
fn counters_and_a_clock_that_nothing_reads_add_no_states() {
    let counting =
        steps(6).map(|(from, to, _)| rate(&[(from, 1)], &[(to, 1), (36, 1), (37, to as u128)]));
    let (mut model, problem) = walk(6, &[0], counting);
    for (turns, end) in [(1 << 100, End::Found), (10, End::Found), (9u128, End::Exhausted)] {
        model = model.with_turns(Some(turns));
        for strategy in STRATEGIES {
            assert_eq!(run(&model, &problem, strategy, 36).proposal.end, end);
        }
    }
}

#[test]
fn a_goal_that_is_plainly_impossible_is_refused_in_an_infinite_space() {
    let [gold, gem, dust, key, treasure] = [0, 1, 2, 3, 4];
    let rates = [
        rate(&[], &[(gold, 1)]),
        rate(&[(gold, 2), (gem, 1)], &[(dust, 1)]),
        rate(&[(dust, 1)], &[(gem, 1)]),
        holding(rate(&[], &[(treasure, 1)]), key, 1),
        holding(rate(&[], &[(key, 1)]), treasure, 1),
    ];
    let model = Model::of(&[0, 1 << 80, 0, 0, 0], rates);
    let too_many = [at_least(dust, 1u128 << 79), at_least(gem, (1u128 << 79) + 1)];
    let slow = Model::of(&[0], [rate(&[], &[(gold, 1)])]).with_turns(Some(1u64 << 40));
    let cases = [
        (&model, &too_many[..]),
        (&model, &[at_least(treasure, 1)]),
        (&slow, &[at_least(gold, 1u64 << 41)]),
    ];
    for (model, goal) in cases {
        for strategy in STRATEGIES {
            assert_eq!(run(model, &problem(goal, &[]), strategy, 50).proposal.end, End::Exhausted);
        }
    }
}

#[test]
fn a_cost_that_can_fall_is_followed_past_the_first_goal_down_to_its_floor() {
    let [gold, debt, house] = [0, 1, 2];
    let rates = [
        rate(&[], &[(house, 1), (debt, 5)]),
        rate(&[], &[(gold, 1)]),
        rate(&[(gold, 2), (debt, 1)], &[]),
    ];
    let (model, problem) = (Model::of(&[0, 3, 0], rates), problem(&[at_least(house, 1)], &[debt]));
    for strategy in [Strategy::Dijkstra, Strategy::AStar] {
        let planned = run(&model, &problem, strategy, 100_000);
        assert_eq!(
            (cost(&model, &problem, &planned), planned.proposal.optimal),
            ((-3).into(), true)
        );
        let cut_short = run(&model, &problem, strategy, 8).proposal;
        assert_eq!((cut_short.end, cut_short.paths.len()), (End::Stopped(Stop::States), 1));
        assert!(!cut_short.optimal);
    }
    assert!(!run(&model, &problem, Strategy::Bfs, 100).proposal.optimal);
}

/// Stops a run once it has stored some states.
struct Impatient;

impl Watch for Impatient {
    fn check(&self, progress: Progress) -> Result<(), Stop> {
        if progress.states > 1000 { Err(Stop::Time) } else { Ok(()) }
    }
}

#[test]
fn an_endless_plateau_ends_at_each_limit_with_the_best_goal_seen() {
    // Free stock comes in even amounts, so it never makes the goal that could be had for nothing.
    let [stock, prize, spent] = [0, 1, 2];
    let rates = [
        rate(&[], &[(prize, 1), (spent, 7)]),
        rate(&[], &[(stock, 20_000)]),
        rate(&[(stock, 10_001)], &[(prize, 1)]),
    ];
    let model = Model::of(&[0; 3], rates);
    let problem = problem(&[exactly(stock, 0), exactly(prize, 1)], &[spent]);
    let plenty = Budget::new(&Unwatched);
    let budgets = [
        (Budget { states: 500, ..plenty.clone() }, Stop::States),
        (Budget { memory: 100_000, ..plenty.clone() }, Stop::Memory),
        (plenty.with_digits(7), Stop::Digits),
        (Budget::new(&Impatient), Stop::Time),
    ];
    for (budget, stop) in budgets {
        let planned = plan(&model.net, &problem, Strategy::Dijkstra, false, &budget);
        assert_eq!((planned.proposal.end, planned.proposal.optimal), (End::Stopped(stop), false));
        assert_eq!(cost(&model, &problem, &planned), 7.into());
    }
}

#[test]
fn a_plan_whose_cost_passes_the_limit_on_digits_is_not_proposed() {
    let model = Model::of(&[0, 0], [rate(&[], &[(0, 1), (1, 400)])]);
    let budget = Budget::new(&Unwatched).with_digits(3);
    for strategy in STRATEGIES {
        let end = |least| {
            plan(&model.net, &problem(&[at_least(0, least)], &[1]), strategy, false, &budget)
                .proposal
                .end
        };
        assert_eq!([end(2), end(3)], [End::Found, End::Stopped(Stop::Digits)]);
    }
}

#[test]
fn a_straight_line_table_passes_and_one_wrong_row_is_named() {
    let (model, mut problem) = open_grid(8);
    let row =
        |cell| Estimate { within: vec![at_least(cell, 1)], value: blocks(8, cell, 63).into() };
    problem.estimates = (0..64).map(row).collect();
    let check = |problem: &Problem| run(&model, problem, Strategy::AStar, 100).estimate;
    assert_eq!(check(&problem), EstimateCheck::Admissible);
    assert_eq!(run(&model, &problem, Strategy::Dijkstra, 100).estimate, EstimateCheck::Unused);

    // The search has no need to come by this corner.
    problem.estimates[56].value += 1;
    let by = steps(8).position(|(from, to, _)| (from, to) == (56, 57)).map(MoveId::new);
    assert_eq!(check(&problem), EstimateCheck::Unproved { estimate: 56, by });
    assert!(run(&model, &problem, Strategy::AStar, 100).proposal.optimal);

    problem.estimates[63].value += 1;
    assert_eq!(check(&problem), EstimateCheck::Unproved { estimate: 63, by: None });
}

#[test]
fn a_wrong_estimate_that_leads_astray_gives_no_optimum() {
    let road = |from, to, miles| rate(&[(from, 1)], &[(to, 1), (3, miles)]);
    let model = Model::of(&[1, 0, 0, 0], [road(0, 1, 1), road(1, 2, 1), road(0, 2, 5)]);
    let mut problem = problem(&[at_least(2, 1)], &[3]);
    problem.estimates.push(Estimate { within: vec![at_least(1, 1)], value: 100.into() });
    let planned = run(&model, &problem, Strategy::AStar, 100);
    assert_eq!(planned.estimate, EstimateCheck::Unproved { estimate: 0, by: Some(MoveId::new(1)) });
    assert_eq!((cost(&model, &problem, &planned), planned.proposal.optimal), (5.into(), false));
}
