//! The grid example, and the same text on published maps.
//!
//! Each scenario reads the model anew, so this takes a sample. The tests of `multiagent-solve` take
//! every scenario of the small maps.

use std::{fs, time::Duration};

use multiagent::{Algorithm, File, Limits, Model, ReadOptions, SolveOptions, solve};

const GRID: &str = include_str!("../../../../examples/planning/grid.econ");
const CELLS: &str = include_str!("../../../../examples/planning/grid.csv");
const MAPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/maps");

fn grid(cells: &str, options: ReadOptions) -> Model {
    let cells = File::new("grid.csv", cells);
    let options = options.tables(move |_, _| Ok(cells.clone()));
    Model::read([File::new("grid.econ", GRID)], &options).unwrap()
}

/// The optimum in billionths, which both searches have to prove, and the states that each expands.
fn shortest(model: &Model) -> (i128, [u64; 2]) {
    let options = SolveOptions::new().limits(Limits::new().time(Duration::from_secs(600)));
    let [blind, guided] = [Algorithm::Dijkstra, Algorithm::AStar]
        .map(|algorithm| solve(model, &options.clone().algorithm(algorithm)).unwrap());
    assert!(blind.is_optimal() && guided.is_optimal());
    assert_eq!(blind.cost(), guided.cost());
    (blind.cost().unwrap().to_i128().unwrap(), [blind.expanded(), guided.expanded()])
}

/// Holds every `stride`th scenario of a map to its published optimum, which has six digits.
fn check(map: &str, stride: usize) {
    let read = |name: &str| fs::read_to_string(format!("{MAPS}/{name}")).unwrap();
    let mut cells = String::from("x,y\n");
    for (y, row) in read(&format!("{map}.map")).lines().skip(4).enumerate() {
        cells.extend(row.match_indices('.').map(|(x, _)| format!("{x},{y}\n")));
    }
    let (mut by_dijkstra, mut by_a_star) = (0, 0);
    let scenarios = read(&format!("{map}.map.scen"));
    for line in scenarios.trim_end().lines().skip(stride).step_by(stride) {
        let fields: Vec<_> = line.split_whitespace().skip(4).collect();
        let ends = ["from_x", "from_y", "to_x", "to_y"].into_iter().zip(&fields);
        let options = ends.fold(ReadOptions::new(), |options, (name, at)| options.set(name, *at));
        let (length, [blind, guided]) = shortest(&grid(&cells, options));
        let published: f64 = fields[4].parse().unwrap();
        assert!((length as f64 / 1e9 - published).abs() <= published * 1e-5, "{line}: {length}");
        assert!(guided <= blind, "{line}");
        (by_dijkstra, by_a_star) = (by_dijkstra + blind, by_a_star + guided);
    }
    assert!(by_a_star * 5 < by_dijkstra, "{by_a_star} against {by_dijkstra}");
}

#[test]
fn the_grid_example_goes_round_the_wall_with_one_diagonal_step() {
    assert_eq!(shortest(&grid(CELLS, ReadOptions::new())).0, 5_000_000_000 + 1_414_213_562);
}

#[test]
#[ignore = "needs ../shared"]
fn scenarios_of_the_small_maps_have_their_published_optima() {
    check("arena", 20);
    check("den312d", 40);
}

#[test]
#[ignore = "needs ../shared"]
fn a_long_scenario_of_a_large_map_has_its_published_optimum() {
    check("random512-10-0", 1600);
}
