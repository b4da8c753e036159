//! Dijkstra's search and A* on a grid map as a net, beside `pathfinding` on the bare grid.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use multiagent_kernel::{Budget, Integer, Move, Net, RateId, SlotId, Term, Unwatched};
use multiagent_solve::{Interval, Planner, Problem, Strategy};

use crate::{median, tables};

const MAP: &str = "random512-10-0.map";
const SCENARIOS: usize = 10;
const STRAIGHT: u64 = 1_000_000_000;
const DIAGONAL: u64 = 1_414_213_562;

/// Which cells are open, with a closed border around them.
struct Grid {
    open: Vec<bool>,
    width: usize,
}

struct Scenario {
    start: usize,
    finish: usize,
    /// The published optimum, to six digits.
    length: f64,
}

/// What a contender took for each scenario.
#[derive(Default)]
struct Times {
    preparing: Vec<f64>,
    searching: Vec<f64>,
    expanded: u64,
}

pub(crate) fn print(folder: &Path) -> Result<()> {
    let read = |name: &str| {
        let path = folder.join(name);
        fs::read_to_string(&path).with_context(|| format!("reading {}", path.display()))
    };
    let grid = Grid::new(&read(MAP)?);
    let scenarios = read(&format!("{MAP}.scen"))?;
    let lines: Vec<_> = scenarios.lines().skip(1).collect();
    let stride = lines.len() / SCENARIOS;
    let (mut net, slots) = grid.net();
    let loaded = peak_bytes();

    let [mut peer, mut blind, mut guided] = [(); 3].map(|()| Times::default());
    for line in lines.iter().skip(stride - 1).step_by(stride) {
        let Scenario { start, finish, length } = grid.scenario(line)?;
        let clock = ProcessTime::now();
        let steps = |&cell: &u32| {
            peer.expanded += 1;
            grid.steps(cell as usize).map(|(to, cost)| (to as u32, cost))
        };
        let found =
            pathfinding::prelude::dijkstra(&(start as u32), steps, |&it| it as usize == finish);
        peer.searching.push(clock.elapsed().as_secs_f64());
        let (_, least) = found.context("a scenario has no path")?;
        ensure!((least as f64 / STRAIGHT as f64 / length - 1.0).abs() < 1e-5, "{line}: {least}");

        net.opening.fill(Integer::ZERO);
        net.opening[slots[start].index()] = Integer::ONE;
        for (strategy, times) in [(Strategy::Dijkstra, &mut blind), (Strategy::AStar, &mut guided)]
        {
            let cost = times.measure(&net, slots[finish], strategy)?;
            ensure!(cost == least.into(), "{line}: {strategy:?} gave {cost}");
        }
    }

    tables::head(["search", "expanded", "searching, ms", "ratio", "preparing, ms"]);
    let total = |times: &Times| times.searching.iter().sum::<f64>();
    let runs = peer.searching.len();
    for (title, times) in [("`pathfinding`", &peer), ("Dijkstra", &blind), ("A*", &guided)] {
        let preparing = (!times.preparing.is_empty()).then(|| median(times.preparing.clone()));
        tables::row([
            title.into(),
            tables::grouped(times.expanded / runs as u64),
            format!("{:.1}", 1e3 * total(times) / runs as f64),
            format!("{:.2}", total(times) / total(&peer)),
            preparing.map_or(String::new(), |seconds| format!("{:.0}", 1e3 * seconds)),
        ]);
    }
    let [slots, moves] = [net.opening.len(), net.moves.len()].map(|it| tables::grouped(it as u64));
    println!("\n{slots} slots and {moves} moves. All {runs} scenarios gave the published optimum.");
    if let Some((loaded, peak)) = loaded.zip(peak_bytes()) {
        println!("The searches added {} MB to the peak of memory.", (peak - loaded) / 1_000_000);
    }
    Ok(())
}

impl Times {
    /// The cost of the plan, which is in the last slot.
    fn measure(&mut self, net: &Net, finish: SlotId, strategy: Strategy) -> Result<Integer> {
        let spent = SlotId::new(net.opening.len() - 1);
        let goal = vec![Interval { slot: finish, least: Integer::ONE, most: None }];
        let problem =
            Problem { goal, costs: vec![vec![(spent, Integer::ONE)]], estimates: Vec::new() };
        let budget = Budget::new(&Unwatched);
        let clock = ProcessTime::now();
        let planner = Planner::new(net, &problem, strategy, false, &budget)?;
        self.preparing.push(clock.elapsed().as_secs_f64());
        let clock = ProcessTime::now();
        let planned = planner.run();
        self.searching.push(clock.elapsed().as_secs_f64());
        self.expanded += planned.expanded;
        ensure!(planned.proposal.optimal, "{strategy:?} proved no optimum");
        Ok(planned.proposal.paths[0].iter().map(|(id, times)| net[*id].delta(spent) * times).sum())
    }
}

impl Grid {
    fn new(map: &str) -> Self {
        let rows = map.lines().skip(4);
        let width = rows.clone().map(str::len).max().unwrap_or(0) + 2;
        let mut open = vec![false; width * (rows.clone().count() + 2)];
        for (y, row) in rows.enumerate() {
            row.bytes().enumerate().for_each(|(x, it)| open[(y + 1) * width + x + 1] = it == b'.');
        }
        Self { open, width }
    }

    fn scenario(&self, line: &str) -> Result<Scenario> {
        let cells: Vec<_> = line.split('\t').collect();
        let [_, _, _, _, x, y, to_x, to_y, length] = cells[..] else {
            anyhow::bail!("{line}: no scenario")
        };
        let cell = |x: &str, y: &str| {
            anyhow::Ok((y.parse::<usize>()? + 1) * self.width + x.parse::<usize>()? + 1)
        };
        Ok(Scenario {
            start: cell(x, y)?,
            finish: cell(to_x, to_y)?,
            length: length.trim().parse()?,
        })
    }

    /// The cells beside one, with what a step to each costs. No step cuts a corner.
    fn steps(&self, from: usize) -> impl Iterator<Item = (usize, u64)> {
        const WAYS: [(isize, isize); 8] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        WAYS.into_iter().filter_map(move |(x, y)| {
            let y = y * self.width.cast_signed();
            let is_open = |by| self.open[from.wrapping_add_signed(by)];
            let cost = if x == 0 || y == 0 { STRAIGHT } else { DIAGONAL };
            (is_open(x + y) && is_open(x) && is_open(y))
                .then(|| (from.wrapping_add_signed(x + y), cost))
        })
    }

    /// A slot for each open cell and one for the cost, and the slot of each cell.
    fn net(&self) -> (Net, Vec<SlotId>) {
        let cells: Vec<_> = (0..self.open.len()).filter(|&cell| self.open[cell]).collect();
        let slot = |cell| SlotId::new(cells.partition_point(|&it| it < cell));
        let slots: Vec<_> = (0..self.open.len()).map(slot).collect();
        let term = |slot, delta: Integer| Term {
            slot,
            least: (-&delta).max(Integer::ZERO),
            most: None,
            delta,
        };
        let steps = cells.iter().flat_map(|&from| self.steps(from).map(move |step| (from, step)));
        let moves = steps.enumerate().map(|(rate, (from, (to, cost)))| {
            let spent = term(SlotId::new(cells.len()), cost.into());
            let mut terms =
                vec![term(slots[from], Integer::NEG_ONE), term(slots[to], Integer::ONE), spent];
            terms.sort_by_key(|term| term.slot);
            Move {
                rate: RateId::new(rate),
                accounts: Vec::new(),
                terms,
                share: None,
                chosen: Vec::new(),
            }
        });
        let (opening, caps) = (vec![Integer::ZERO; cells.len() + 1], vec![None; cells.len() + 1]);
        (Net { opening, caps, moves: moves.collect(), clock: None, loose: Vec::new() }, slots)
    }
}

/// The most memory that this process has held, where the system tells.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? * 1024)
}
