//! The simplex method in floats, from the library `feasible`. It only proposes.

use std::collections::{BTreeMap, BTreeSet};

use feasible::{Basis, BasisStatus, Constr, LinExpr, Model, Options, Outcome, Sense};
use multiagent_kernel::{Budget, Phase, Stop};

use super::{
    Effort,
    costs::Costs,
    sketch::{Core, power_of_two},
};

/// A price that is smaller than this is taken to be none.
const NOTHING: f64 = 1e-13;

/// With more pivots than this for each column and row, the library is taken to be lost.
const PIVOTS: u64 = 10;

/// The best of some amounts, as floats see it.
pub(super) struct Vertex {
    /// The columns that it uses, and how much.
    pub(super) amounts: Vec<(usize, f64)>,
    pub(super) prices: Vec<f64>,
    /// The rows whose limits hold it back.
    pub(super) binding: Vec<usize>,
}

/// What is asked of the columns of a core.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    /// The most gain within some limits.
    Optimum(&'a [f64]),
    /// The most gain from nothing, if each column that gains is used once at most. That is zero, or
    /// else a sum of rays.
    Prices,
    /// A set gain from nothing, with the least turnover. That is one ray, and tends to be a short one.
    Ray,
}

/// Where the last program with the same goal ended, which is a good start for the next.
#[derive(Default)]
pub(super) struct Start {
    /// The columns of that program. One that is out of play stays in it, with no room.
    columns: Vec<usize>,
    basis: Option<Basis>,
}

impl Start {
    pub(super) fn is_warm(&self) -> bool {
        self.basis.is_some()
    }
}

/// There is none where the goal has no best, the effort runs out, or floats fail.
pub(super) fn solve(
    (costs, columns): (&Costs, &[usize]),
    goal: Goal,
    start: &mut Start,
    effort: &mut Effort,
    budget: &Budget,
) -> Result<Option<Vertex>, Stop> {
    if !columns.iter().all(|column| start.columns.binary_search(column).is_ok()) {
        let all = start.columns.iter().chain(columns).copied();
        *start = Start { columns: BTreeSet::from_iter(all).into_iter().collect(), basis: None };
    }
    let Core { sketch, pins, .. } = costs.core;
    // Counted by their worth, amounts are of one size, however deep the chain that makes them.
    let worth = |row: usize| costs.magnitude(row);
    let batch = |column: usize| {
        let values =
            sketch.uses(column).iter().map(|&(row, each)| each.abs() * worth(row as usize));
        1.0 / power_of_two(values.fold(1.0, f64::max))
    };
    let pinned: Vec<_> = pins.iter().map(|pin| pin.unwrap_or(0.0)).collect();
    let (mut model, mut gains) = (Model::new(Sense::Maximize), LinExpr::new());
    let (mut sums, mut highest) = (BTreeMap::<usize, LinExpr>::new(), 0.0);
    for column in &start.columns {
        let batch = batch(*column);
        let gain = sketch.profit(*column, &pinned).0 * batch;
        let most = match goal {
            _ if columns.binary_search(column).is_err() => 0.0,
            Goal::Prices if gain > 0.0 => 1.0,
            _ => f64::INFINITY,
        };
        let amount = model.add_var(0.0..=most, if let Goal::Ray = goal { -1.0 } else { gain });
        gains.add_term(amount, gain);
        highest = gain.max(highest);
        for &(row, each) in sketch.uses(*column) {
            sums.entry(row as usize)
                .or_default()
                .add_term(amount, each * batch * worth(row as usize));
        }
    }
    let rows: Vec<_> = sums.keys().copied().collect();
    for (row, sum) in sums {
        let limit = if let Goal::Optimum(limits) = goal { limits[row] * worth(row) } else { 0.0 };
        model.add_constr(sum, ..=pins[row].map_or(limit, |_| f64::INFINITY));
    }
    if let Goal::Ray = goal {
        model.add_constr(gains, highest.max(NOTHING)..);
    }

    let size = start.columns.len() + rows.len();
    let pivot = 100 + size / 8;
    if !effort.spend(40 * size) {
        return Ok(None);
    }
    let options = Options::default().threads(1).warm_start(start.basis.clone());
    let options = options.iteration_limit((effort.0 / pivot as u64).min(PIVOTS * size as u64));
    let solution = match watched(&model, options, budget)? {
        Ok(Outcome::Optimal(solution)) => solution,
        other => {
            tracing::debug!(size, "the simplex in floats has found no optimum");
            let is_spent = matches!(other, Ok(Outcome::Stopped { .. }));
            let pivots = if is_spent { PIVOTS as usize * size } else { rows.len() / 4 };
            effort.spend(pivots.saturating_mul(pivot));
            return Ok(None);
        }
    };
    tracing::debug!(
        size,
        pivots = solution.stats().iterations,
        "the simplex in floats has an optimum"
    );
    effort.spend(solution.stats().iterations as usize * pivot);
    let (Some(duals), Some(basis)) = (solution.duals(), solution.basis()) else { return Ok(None) };
    start.basis = Some(basis.clone());

    let amounts = start.columns.iter().copied().zip(solution.values().iter().copied());
    let amounts = amounts.filter(|(_, amount)| *amount > 0.0);
    let amounts = amounts.map(|(column, amount)| (column, amount * batch(column))).collect();
    let binds = |at: &usize| basis.constr_status(Constr::from_index(*at)) != BasisStatus::Basic;
    let (mut prices, mut binding) = (pinned, Vec::new());
    for at in (0..rows.len()).filter(binds).filter(|&at| pins[rows[at]].is_none()) {
        binding.push(rows[at]);
        prices[rows[at]] = if duals[at] > NOTHING { duals[at] * worth(rows[at]) } else { 0.0 };
    }
    Ok(Some(Vertex { amounts, prices, binding }))
}

type Solved = Result<Outcome, feasible::Error>;

/// The library asks nobody whether to go on, so it runs beside a thread that does.
#[cfg(not(target_family = "wasm"))]
fn watched(model: &Model, options: Options, budget: &Budget) -> Result<Solved, Stop> {
    use std::{sync::mpsc, time::Duration};

    let (interrupt, (running, ended)) = (feasible::Interrupt::new(), mpsc::channel::<()>());
    let options = options.interrupt(&interrupt);
    let solved = std::thread::scope(|scope| {
        let solver = scope.spawn(move || {
            let _running = running;
            model.solve(&options)
        });
        while ended.recv_timeout(Duration::from_millis(5)) == Err(mpsc::RecvTimeoutError::Timeout) {
            if budget.check(Phase::Prices, 0).is_err() {
                interrupt.trigger();
            }
        }
        solver.join()
    });
    budget.check(Phase::Prices, 0)?;
    Ok(solved.unwrap_or_else(|_| Err(feasible::Error::Numerical("it panicked".to_owned()))))
}

/// A browser has no second thread, so there the watch is asked only afterwards.
#[cfg(target_family = "wasm")]
fn watched(model: &Model, options: Options, budget: &Budget) -> Result<Solved, Stop> {
    let solved = model.solve(&options);
    budget.check(Phase::Prices, 0).map(|()| solved)
}
