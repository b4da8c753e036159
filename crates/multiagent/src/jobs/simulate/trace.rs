//! The runs of a simulation, step by step.

use multiagent_evidence::{Flaw, Rejection};
use multiagent_kernel::{self as kernel, Budget, Integer, MoveId, Net, Phase, Quantity};
use multiagent_solve::play::{Run, Simulation};

use super::{Ending, SimulateOptions, SimulateReport, prepared};
use crate::{Amount, Error, Exchange, Model, Stop};

/// A run that the kernel has replayed. Its exchanges apply in turn to
/// [`Model::open_with_seed`], given [its seed](Self::seed).
#[derive(Clone, Debug)]
pub struct Trace {
    model: Model,
    seed: u128,
    ending: Ending,
    path: Vec<MoveId>,
}

/// Plays the run of a simulation that has this number, and keeps its steps. The inner error is the
/// limit that kept it from its end.
pub fn trace(
    model: &Model,
    options: &SimulateOptions,
    run: u64,
) -> Result<Result<Trace, Stop>, Error> {
    let (traced, _) = prepared(model, options, |it, budget| Trace::play(model, it, run, budget))?;
    match traced {
        Ok((trace, _)) => Ok(Ok(trace)),
        Err(Rejection::Stopped(stop)) => Ok(Err(Stop::of(stop))),
        Err(Rejection::Flawed(flaw)) => Err(Error::of_flaw(model, &flaw)),
    }
}

/// Gives the same report as [`simulate`](crate::simulate), and shows each run to `visit` with its
/// number. Runs are played in order on the caller's thread, and only one is kept at a time. After
/// a stop, the report is of just those that were visited.
pub fn trace_all<E: From<Error>>(
    model: &Model,
    options: &SimulateOptions,
    mut visit: impl FnMut(u64, &Trace) -> Result<(), E>,
) -> Result<SimulateReport, E> {
    let (runs, mut stop, mut failure) = (options.numbers()?, None, None);
    let (totals, settings) = prepared(model, options, |simulation, budget| {
        simulation.sum(runs.map_while(|run| {
            match Trace::play(model, simulation, run, budget) {
                Ok((trace, played)) => match visit(run, &trace) {
                    Ok(()) => return Some(played),
                    Err(cause) => failure = Some(cause),
                },
                Err(Rejection::Stopped(cause)) => stop = Some(cause),
                Err(Rejection::Flawed(flaw)) => failure = Some(Error::of_flaw(model, &flaw).into()),
            }
            None
        }))
    })?;
    let report = SimulateReport::from_run(options.first_run, model, settings, totals, stop);
    failure.map_or(Ok(report), Err)
}

impl Trace {
    fn play(
        model: &Model,
        simulation: &Simulation,
        run: u64,
        budget: &Budget,
    ) -> Result<(Self, Run), Rejection> {
        budget.check(Phase::States, 0)?;
        let (played, path) = simulation.trace(run)?;
        let (seed, ending) = (simulation.seed_of(run), Ending::of(played.ending));
        let trace = Self { model: model.clone(), seed, ending, path };
        trace.replay(&played, budget).map(|()| (trace, played))
    }

    /// Nature's seed: the simulation's, plus 2^64 times the number of the run.
    pub fn seed(&self) -> u128 {
        self.seed
    }

    /// Why it ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Each firing, and after each draw its outcome.
    pub fn exchanges(&self) -> impl Iterator<Item = Exchange> {
        self.lowered().map(|exchange| Exchange::of(&self.model, &exchange))
    }

    /// Shows `visit` the balances at the start, and after each firing with its outcomes. They are
    /// in the order of [`SimulateReport::balances`].
    pub fn walk<E>(&self, mut visit: impl FnMut(&[Amount]) -> Result<(), E>) -> Result<(), E> {
        let (net, rules) = (self.net(), self.model.checked().rules());
        let mut held: Vec<_> =
            rules.declared_slots().map(|it| Amount(net.opening[it.index()].clone())).collect();
        visit(&held)?;
        for firing in self.path.chunk_by(|_, &next| net[next].draw() > 0) {
            let terms = firing.iter().flat_map(|&id| &net[id].terms);
            for term in terms.filter(|term| rules.is_declared(term.slot)) {
                held[term.slot.index()].0 += &term.delta;
            }
            visit(&held)?;
        }
        Ok(())
    }

    fn net(&self) -> &Net {
        self.model.checked().net().expect("the run was played on it")
    }

    fn lowered(&self) -> impl Iterator<Item = kernel::Exchange> {
        exchanges(self.net(), &self.path)
    }

    fn replay(&self, played: &Run, budget: &Budget) -> Result<(), Rejection> {
        let rules = self.model.checked().rules();
        let mut economy = kernel::Economy::open_with_seed(rules.clone(), self.seed)
            .with_largest(budget.largest.clone());
        for (at, exchange) in self.lowered().enumerate() {
            if at % 256 == 0 {
                budget.check(Phase::Verifying, 0)?;
            }
            economy.apply(&exchange)?;
        }
        let mut declared = rules.declared_slots().zip(&played.closing);
        let agrees =
            declared.all(|(slot, held)| Integer::from(economy.balance(slot).clone()) == *held);
        if agrees { Ok(()) } else { Err(Flaw::Objective.into()) }
    }
}

/// Each firing of a path, and after each draw its outcome.
pub(crate) fn exchanges(net: &Net, path: &[MoveId]) -> impl Iterator<Item = kernel::Exchange> {
    path.iter().flat_map(|&id| {
        let firing = net[id].exchange(Quantity::ONE);
        let outcome = net[id].share.as_ref().map(|share| share.outcome);
        let answer = outcome.map(|_| kernel::Exchange { outcome, ..firing.clone() });
        (net[id].draw() == 0).then_some(firing).into_iter().chain(answer)
    })
}
