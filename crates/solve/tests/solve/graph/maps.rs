//! Every scenario of two published maps. Each net is built once, and only its opening state varies.

use std::{collections::BTreeMap, fs};

use multiagent_kernel::Integer;
use multiagent_solve::{Strategy, plan};

use crate::graph::{
    models::{Model, rate},
    planning::{at_least, budget, problem},
};

const MAPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/maps");

#[test]
#[ignore = "needs ../shared"]
fn every_scenario_has_its_published_optimum_and_a_star_expands_fewer_states() {
    for (map, count) in [("arena", 160), ("den312d", 320)] {
        let read = |end: &str| fs::read_to_string(format!("{MAPS}/{map}.{end}")).unwrap();
        let mut cells = BTreeMap::new();
        for (y, row) in (0..).zip(read("map").lines().skip(4)) {
            for (x, _) in row.match_indices('.') {
                cells.insert((x as i32, y), cells.len());
            }
        }
        let (walked, mut steps) = (cells.len(), Vec::new());
        for (&(x, y), &from) in &cells {
            for (dx, dy) in (0..9).filter(|&way| way != 4).map(|way| (way % 3 - 1, way / 3 - 1)) {
                let length = if dx * dy == 0 { 1_000_000_000 } else { 1_414_213_562 };
                let passed = [(x + dx, y + dy), (x + dx, y), (x, y + dy)].map(|it| cells.get(&it));
                if let [Some(&to), Some(_), Some(_)] = passed {
                    steps.push(rate(&[(from, 1)], &[(to, 1), (walked, length)]));
                }
            }
        }
        let mut net = Model::of(&vec![1; walked + 1], steps).net;

        let (scenarios, mut expanded) = (read("map.scen"), [0, 0]);
        let scenarios: Vec<_> = scenarios.trim_end().lines().skip(1).collect();
        assert_eq!(scenarios.len(), count);
        for line in scenarios {
            let fields: Vec<f64> =
                line.split_whitespace().skip(4).map(|it| it.parse().unwrap()).collect();
            let [start, finish] =
                [0, 2].map(|at| cells[&(fields[at] as i32, fields[at + 1] as i32)]);
            net.opening.fill(Integer::ZERO);
            net.opening[start] = Integer::ONE;
            let problem = problem(&[at_least(finish, 1)], &[walked]);
            for (strategy, total) in
                [Strategy::Dijkstra, Strategy::AStar].into_iter().zip(&mut expanded)
            {
                let planned = plan(&net, &problem, strategy, false, &budget(1_000_000));
                let runs = planned.proposal.paths[0].iter();
                let length: Integer =
                    runs.map(|(id, times)| net[*id].delta(problem.costs[0][0].0) * times).sum();
                // The published optimum has six digits.
                let error = (length.to_f64().value() / 1e9 - fields[4]).abs();
                assert!(planned.proposal.optimal && error <= fields[4] * 1e-5, "{line}: {length}");
                *total += planned.expanded;
            }
        }
        println!("{map}: Dijkstra and A* expand {expanded:?} states");
        assert!(expanded[1] * 10 < expanded[0]);
    }
}
