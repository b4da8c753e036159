//! One run of a simulation, step by step.

use multiagent_evidence::{Flaw, Rejection};
use multiagent_kernel::{self as kernel, Budget, Integer, MoveId, Phase, Quantity};
use multiagent_solve::play::Run;

use super::{Ending, SimulateOptions, prepared};
use crate::{Error, Exchange, Model, Stop};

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
    let (traced, _) = prepared(model, options, |simulation, budget| {
        let (played, path) = simulation.trace(run)?;
        let (seed, ending) = (simulation.seed_of(run), Ending::of(played.ending));
        let trace = Trace { model: model.clone(), seed, ending, path };
        trace.replay(&played, budget).map(|()| trace)
    })?;
    match traced {
        Ok(trace) => Ok(Ok(trace)),
        Err(Rejection::Stopped(stop)) => Ok(Err(Stop::of(stop))),
        Err(Rejection::Flawed(flaw)) => Err(Error::of_flaw(model, &flaw)),
    }
}

impl Trace {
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

    fn lowered(&self) -> impl Iterator<Item = kernel::Exchange> {
        let net = self.model.checked().net().expect("the run was played on it");
        self.path.iter().flat_map(|&id| {
            let firing = net[id].exchange(Quantity::ONE);
            let outcome = net[id].share.as_ref().map(|share| share.outcome);
            let answer = outcome.map(|_| kernel::Exchange { outcome, ..firing.clone() });
            [firing].into_iter().chain(answer)
        })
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
        let slots = (0..).map(kernel::SlotId::new).zip(&played.closing);
        let mut declared = slots.filter(|(slot, _)| rules.is_declared(*slot));
        let agrees =
            declared.all(|(slot, held)| Integer::from(economy.balance(slot).clone()) == *held);
        if agrees { Ok(()) } else { Err(Flaw::Objective.into()) }
    }
}
