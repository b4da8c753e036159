//! Every strategy against the exhaustive [`crate::graph::reference`], on random models.

use fastrand::Rng;
use multiagent_kernel::{Budget, Integer, Net, SlotId, Unwatched};
use multiagent_solve::{End, Estimate, EstimateCheck, Interval, Planner, Problem, Strategy, plan};

use crate::graph::{
    models::{Model, magnitude, near, rate},
    reference::{Cost, Reference, lies_in, replay},
};

pub(crate) const STRATEGIES: [Strategy; 3] = [Strategy::Bfs, Strategy::Dijkstra, Strategy::AStar];

pub(crate) fn at_least(slot: usize, least: impl Into<Integer>) -> Interval {
    Interval { slot: SlotId::new(slot), least: least.into(), most: None }
}

pub(crate) fn exactly(slot: usize, balance: impl Into<Integer>) -> Interval {
    let interval = at_least(slot, balance);
    Interval { most: Some(interval.least.clone()), ..interval }
}

/// A goal, and some slots that are each a cost.
pub(crate) fn problem(goal: &[Interval], costs: &[usize]) -> Problem {
    let costs = costs.iter().map(|&slot| vec![(SlotId::new(slot), Integer::ONE)]).collect();
    Problem { goal: goal.to_vec(), costs, estimates: Vec::new() }
}

pub(crate) fn budget(states: u64) -> Budget<'static> {
    Budget { states, ..Budget::new(&Unwatched) }
}

/// Holds every strategy to the reference, and gives the front.
fn agree(model: &Model, problem: &Problem, reference: &Reference, seed: u64) -> Vec<Cost> {
    let front = reference.front(problem);
    // With little room for states, the blind searches consult the abstraction too.
    let budget = budget(if seed.is_multiple_of(2) { reference.len() as u64 } else { 1000 });
    for (strategy, pareto) in STRATEGIES.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let case = format!("seed {seed}, {strategy:?}, pareto {pareto}");
        let proposal = plan(&model.net, problem, strategy, pareto, &budget).proposal;
        let (costs, firings): (Vec<_>, Vec<_>) =
            proposal.paths.iter().map(|path| replay(model, problem, path)).unzip();
        if front.is_empty() {
            assert_eq!((proposal.end, costs.len()), (End::Exhausted, 0), "{case}");
            continue;
        }
        assert_eq!(proposal.end, End::Found, "{case}");
        if strategy == Strategy::Bfs && !pareto {
            assert_eq!(firings, [reference.fewest_firings(problem)], "{case}");
            assert!(
                if proposal.optimal { costs[0] == front[0] } else { !problem.costs.is_empty() },
                "{case}"
            );
        } else {
            assert_eq!(costs, front[..if pareto { front.len() } else { 1 }], "{case}");
            assert!(proposal.optimal, "{case}");
        }
    }
    front
}

/// Places, roads with up to four costs, and sometimes tolls, keys and a clock.
fn graph(rng: &mut Rng) -> (Model, Problem) {
    let (places, sums) = (rng.usize(2..9), rng.usize(..5));
    let (coins, key, first_cost) = (places, places + 1, places + 2);
    let unit = [1, 1, 1 << 40, 1 << 62, 1 << 100][rng.usize(..5)];
    let is_plain = rng.bool();
    let roads = (0..rng.usize(places..4 * places)).map(|_| {
        let from = rng.usize(..places);
        let (mut taken, mut given) = (vec![(from, 1)], vec![(rng.usize(..places), 1)]);
        given.extend((0..sums).map(|sum| (first_cost + sum, unit * rng.u128(..4) + rng.u128(..3))));
        match if is_plain { 9 } else { rng.u32(..9) } {
            0 => taken.push((coins, rng.u128(1..3))),
            1 => taken.push((key, 1)),
            2 => {
                taken.push((coins, 1));
                given.push((key, 1));
            }
            _ => {}
        }
        rate(&taken, &given)
    });
    let roads: Vec<_> = roads.collect();
    let mut opening = vec![0; first_cost + sums];
    (opening[0], opening[coins]) = (1, rng.u128(..4));
    let turns = rng.bool().then(|| rng.u8(1..5));
    let costs: Vec<_> = (first_cost..first_cost + sums).collect();
    (Model::of(&opening, roads).with_turns(turns), problem(&[at_least(places - 1, 1)], &costs))
}

/// The reference of a graph. Its costs only count, so they are left out of its states.
fn graph_reference(model: &Model, problem: &Problem) -> Reference {
    let counters: Vec<_> = problem.costs.iter().map(|sum| sum[0].0).collect();
    Reference::new(model, &counters, usize::MAX).unwrap()
}

#[test]
fn all_strategies_agree_with_brute_force_on_graphs() {
    let (mut unreachable, mut trade_offs) = (0, 0);
    for seed in 0..1500 {
        let (model, problem) = graph(&mut Rng::with_seed(seed));
        let front = agree(&model, &problem, &graph_reference(&model, &problem), seed);
        unreachable += usize::from(front.is_empty());
        trade_offs += usize::from(front.len() > 1);
    }
    assert!(unreachable > 100 && trade_offs > 100, "{unreachable} and {trade_offs}");
}

/// A finite net, with a goal near one of its states and costs over any slots at all.
fn net(rng: &mut Rng) -> Option<(Model, Problem, Reference)> {
    let mut model = Model::random(rng);
    if rng.bool() {
        model = model.with_turns(Some(rng.u8(1..6)));
    }
    let reference = Reference::new(&model, &[], 120)?;
    let slots = model.net.opening.len();
    let state = reference.balances(rng.usize(reference.len() / 2..reference.len()));
    let goal = (0..rng.usize(1..5)).map(|_| {
        let slot = rng.usize(..slots);
        let balance = &state[slot] + [0, 0, 0, 0, 0, 0, 1, -1][rng.usize(..8)];
        match rng.u32(..3) {
            0 => at_least(slot, balance),
            1 => exactly(slot, balance),
            _ => Interval { most: Some(balance), ..at_least(slot, 0) },
        }
    });
    let goal = goal.collect();
    let weight = |rng: &mut Rng| Integer::from(near(&magnitude(rng), rng)) + 1;
    let sum = |rng: &mut Rng| {
        (0..rng.usize(1..4)).map(|_| (SlotId::new(rng.usize(..slots)), weight(rng))).collect()
    };
    let costs = (0..[0, 1, 1, 1, 2, 3][rng.usize(..6)]).map(|_| sum(rng)).collect();
    Some((model, Problem { goal, costs, estimates: Vec::new() }, reference))
}

#[test]
fn all_strategies_agree_with_brute_force_on_nets() {
    let (mut unreachable, mut gains, mut trade_offs) = (0, 0, 0);
    for seed in 0..3000 {
        let Some((model, problem, reference)) = net(&mut Rng::with_seed(seed)) else { continue };
        let front = agree(&model, &problem, &reference, seed);
        unreachable += usize::from(front.is_empty());
        gains += usize::from(front.first().is_some_and(|cost| cost[0] < Integer::ZERO));
        trade_offs += usize::from(front.len() > 1);
    }
    assert!(
        unreachable > 100 && gains > 100 && trade_offs > 15,
        "{unreachable}, {gains} and {trade_offs}"
    );
}

fn graph_or_net(rng: &mut Rng) -> Option<(Model, Problem, Reference)> {
    if rng.bool() {
        return net(rng);
    }
    let (model, problem) = graph(rng);
    let reference = graph_reference(&model, &problem);
    Some((model, problem, reference))
}

#[test]
fn the_derived_estimate_never_passes_the_true_distance() {
    let (mut exact, mut dead) = (0, 0);
    let budget = budget(1000);
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let Some((model, problem, reference)) = graph_or_net(rng) else { continue };
        let distances = reference.distances(&problem);
        for at in rng.choose_multiple(0..reference.len(), 5) {
            let net = Net { opening: reference.balances(at).to_vec(), ..model.net.clone() };
            let floor =
                Planner::new(&net, &problem, Strategy::AStar, false, &budget).unwrap().floor();
            match (floor, &distances[at]) {
                (Some(floor), Some(distance)) => {
                    assert!(floor[0] <= *distance, "seed {seed}");
                    exact += usize::from(floor[0] == *distance && !distance.is_zero());
                }
                (None, Some(_)) => panic!("seed {seed}: a goal is in reach"),
                (floor, None) => dead += usize::from(floor.is_none()),
            }
        }
    }
    assert!(exact > 300 && dead > 300, "{exact} were exact and {dead} dead");
}

#[test]
fn estimates_that_pass_are_never_too_high_and_wrong_ones_prove_nothing() {
    let (mut passed, mut caught) = (0, 0);
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let Some((model, mut problem, reference)) = graph_or_net(rng) else { continue };
        // Each is about right for some state, and applies to those that share a few of its balances.
        let distances = reference.distances(&problem);
        for _ in 0..rng.usize(1..8) {
            let at = rng.usize(..reference.len());
            let state = reference.balances(at);
            let held: Vec<_> = (0..state.len()).filter(|&slot| !state[slot].is_zero()).collect();
            let slots = [held.first().copied(), rng.choice(0..state.len()).filter(|_| rng.bool())];
            let slots = slots.into_iter().flatten().filter(|&it| !reference.is_counter(it));
            let within = slots.map(|slot| exactly(slot, state[slot].clone())).collect();
            let value =
                distances[at].clone().unwrap_or(Integer::ONE) / rng.i32(1..4) + rng.i32(-1..2);
            problem.estimates.push(Estimate { within, value });
        }
        let is_too_high = |at: usize| {
            let applies = |it: &&Estimate| lies_in(reference.balances(at), &it.within);
            let mut claims = problem.estimates.iter().filter(applies);
            claims.any(|it| distances[at].as_ref().is_some_and(|distance| it.value > *distance))
        };
        let planned = plan(&model.net, &problem, Strategy::AStar, false, &budget(1000));
        let best = reference.front(&problem).into_iter().next();
        let cost = planned.proposal.paths.first().map(|path| replay(&model, &problem, path).0);
        assert_eq!(cost.is_some(), best.is_some(), "seed {seed}");
        assert!(!planned.proposal.optimal || cost == best, "seed {seed}");
        if (0..reference.len()).any(is_too_high) {
            assert!(matches!(planned.estimate, EstimateCheck::Unproved { .. }), "seed {seed}");
            caught += 1;
        } else if planned.estimate == EstimateCheck::Admissible {
            assert_eq!(planned.proposal.optimal, best.is_some(), "seed {seed}");
            passed += 1;
        }
    }
    assert!(passed > 200 && caught > 200, "{passed} passed and {caught} were caught");
}
