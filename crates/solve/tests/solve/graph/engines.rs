//! The plain engine against the packed one, against the verifier, and against every short plan.

use multiagent_evidence::{
    Census, CheckedModel, Digits, Document, Ending, Objective as Aim, Review, SearchFindings,
};
use multiagent_kernel::{
    Budget, Economy, Integer, Move, MoveId, Quantity, SlotId, Step, Unwatched,
};
use multiagent_solve::{
    Coverage, End, Exploration, Interval, Objective, Planned, Problem, Query, Strategy, explore,
    plain, plan, search_restoring,
};
use multiagent_testkit::{Shape, random_document};

/// A random model in which each rate keeps only so many of its draws.
fn document(seed: u64, draws: usize) -> Document {
    let shape = [Shape::small(), Shape::varying(), Shape::timed(), Shape::timed()];
    let mut document = random_document(seed, &shape[seed as usize % shape.len()]);
    document.rates.iter_mut().for_each(|rate| rate.outcomes.retain(|it| it.draw < draws));
    document
}

fn steps(moves: &[Move], path: &[MoveId]) -> Vec<Step> {
    path.iter().flat_map(|id| moves[id.index()].steps(Quantity::ONE)).collect()
}

fn budget() -> Budget<'static> {
    Budget { states: 300, ..Budget::new(&Unwatched) }
}

#[test]
fn both_engines_and_the_verifier_agree_on_a_search() {
    let (mut compared, mut recounted) = (0, 0);
    for seed in 0..240 {
        let model = CheckedModel::new(document(seed, 0)).unwrap();
        let (target, depth, restore) = (SlotId::new(0), 3, seed % 3 == 0);
        let min_gain = (seed % 5 == 0).then(|| Integer::from(2));
        let objective = min_gain.clone().map_or(Objective::Highest, Objective::MinGain);
        let (query, aim) =
            (Query { target, depth, objective, restore }, Aim { target, depth, min_gain, restore });
        let restored = aim.restored(model.rules());
        let (found, moves) = plain::search(model.rules(), &query, &restored, &budget()).unwrap();
        let plan = steps(&moves, &found.path);
        if let Ok(net) = model.net() {
            let packed = search_restoring(net, &query, &restored, &budget());
            assert_eq!(
                (found.end, &found.gain, found.states, &plan),
                (packed.end, &packed.gain, packed.states, &steps(&net.moves, &packed.path)),
                "seed {seed}"
            );
            compared += 1;
        } else if found.end == End::Exhausted {
            let recount = |states| {
                let (aim, ending) = (aim.clone(), Ending::Exhausted(states));
                SearchFindings::new(&model, Review::Reviewed, aim, ending, plan.clone(), &budget())?
                    .recount(&budget())
            };
            assert_eq!(recount(found.states), Ok(()), "seed {seed}");
            assert!(recount(found.states - 1).is_err(), "seed {seed}");
            recounted += 1;
        }
    }
    assert!(compared > 60 && recounted > 40, "{compared}, {recounted}");
}

#[test]
fn both_engines_and_the_verifier_agree_on_an_exploration() {
    let (mut compared, mut recounted) = (0, 0);
    for seed in 0..240 {
        let model = CheckedModel::new(document(seed, 1)).unwrap();
        let (depth, horizon) = (Some(3), Quantity::from(20u8));
        let (found, moves) =
            plain::explore(model.rules(), depth, &horizon, |_| false, &budget()).unwrap();
        if let Some(net) = model.net().ok().filter(|_| model.rules().time().is_none()) {
            let declared = model.rules().declared_slots().count();
            let packed = explore(net, &Exploration { depth, until: Vec::new() }, &budget());
            assert_eq!(
                (&found.end, found.states, found.edges, &found.highest[..declared]),
                (&packed.end, packed.states, packed.edges, &packed.highest[..declared]),
                "seed {seed}"
            );
            let stuck = found.deadlock.map(|path| steps(&moves, &path));
            assert_eq!(stuck, packed.deadlock.map(|path| steps(&net.moves, &path)), "seed {seed}");
            compared += 1;
        } else if matches!(found.end, Coverage::Complete | Coverage::Depth) {
            let (states, edges, deadlock) = (found.states, found.edges, found.deadlock.is_some());
            let recount = |it: Census| it.recount(&model, depth, &horizon, |_| true, &budget());
            assert_eq!(recount(Census { states, edges, deadlock }), Ok(()), "seed {seed}");
            assert!(recount(Census { states, edges: edges + 1, deadlock }).is_err());
            recounted += 1;
        }
    }
    assert!(compared > 60 && recounted > 40, "{compared}, {recounted}");
}

fn costs(problem: &Problem, economy: &Economy) -> Vec<Integer> {
    let term = |(slot, weight): &(SlotId, Integer)| weight * economy.balance(*slot);
    problem.costs.iter().map(|sum| sum.iter().map(term).sum()).collect()
}

/// The costs at the end of every plan that reaches the goal.
fn every_plan(problem: &Problem, economy: &Economy, ends: &mut Vec<Vec<Integer>>) {
    let holds = |it: &Interval| {
        let held = Integer::from(economy.balance(it.slot).clone());
        held >= it.least && it.most.as_ref().is_none_or(|most| held <= *most)
    };
    ends.extend(problem.goal.iter().all(holds).then(|| costs(problem, economy)));
    for exchange in economy.applicable_exchanges() {
        let mut next = economy.fork();
        next.apply(&exchange).unwrap();
        every_plan(problem, &next, ends);
    }
}

#[test]
fn a_plan_on_the_kernel_is_the_cheapest_of_all() {
    let (budget, mut solved) = (Budget::new(&Unwatched), 0);
    for seed in 0..240 {
        let turns = Some(Digits(3u8.into()));
        let model = CheckedModel::new(Document { turns, ..document(seed, 0) }).unwrap();
        let (rules, mut rng) = (model.rules(), fastrand::Rng::with_seed(seed));
        let mut any_slot = || SlotId::new(rng.usize(..rules.declared_slots().count().min(3)));
        let (wanted, paid) = (any_slot(), any_slot());
        let least = Integer::from(&rules.slot(wanted).opening + 1u8);
        let mut goal = vec![Interval { slot: wanted, least, most: None }];
        let time = rules.time().map(|clock| clock.time);
        let within = |slot| Interval { slot, least: 2.into(), most: Some(6.into()) };
        goal.extend(time.filter(|_| seed % 3 == 0).map(within));
        let sums = time.into_iter().chain([paid]).map(|slot| vec![(slot, Integer::ONE)]).collect();
        let problem = Problem { goal, costs: sums, estimates: Vec::new() };
        let is_dated = problem.goal.len() > 1 || !model.document().ends.is_empty();
        let horizon = Quantity::from(if is_dated { 15u8 } else { 0 });

        let mut ends = Vec::new();
        every_plan(&problem, &model.open(), &mut ends);
        ends.sort();
        ends.dedup();
        let is_beaten = |end: &Vec<Integer>| {
            ends.iter().any(|it| it != end && it.iter().zip(end).all(|(it, own)| it <= own))
        };
        for pareto in [false, true] {
            let front = ends.iter().filter(|end| !is_beaten(end)).cloned();
            let front: Vec<_> = front.take(if pareto { usize::MAX } else { 1 }).collect();
            let replayed = |planned: &Planned, moves: &[Move]| {
                let paths = planned.proposal.paths.iter().map(|path| {
                    let mut economy = model.open();
                    for (id, times) in path {
                        for _ in 0..usize::try_from(times).unwrap() {
                            economy.run(&moves[id.index()].steps(Quantity::ONE)).unwrap();
                        }
                    }
                    costs(&problem, &economy)
                });
                paths.collect::<Vec<_>>()
            };
            let way = (Strategy::Dijkstra, pareto);
            let (planned, moves) = plain::plan(rules, &problem, &horizon, way, &budget).unwrap();
            assert_eq!(replayed(&planned, &moves), front, "seed {seed}");
            assert_eq!(planned.proposal.optimal, !front.is_empty(), "seed {seed}");
            if let Ok(net) = model.net() {
                let packed = plan(net, &problem, Strategy::AStar, pareto, &budget);
                assert_eq!(replayed(&packed, &net.moves), front, "seed {seed}");
            }
        }
        let way = (Strategy::Bfs, false);
        let (shortest, _) = plain::plan(rules, &problem, &horizon, way, &budget).unwrap();
        assert_eq!(shortest.proposal.end == End::Found, !ends.is_empty(), "seed {seed}");
        solved += usize::from(!ends.is_empty());
    }
    assert!(solved > 40, "{solved}");
}
