//! The search: every way to play a model, one firing at a time, to a depth.

use std::{borrow::Cow, fmt};

use multiagent_claims::Evidence;
use multiagent_evidence::{Ending, Flaw, Objective, SearchFindings};
use multiagent_kernel::{self as kernel, Budget, Move, MoveId, Quantity, Unwatched};
use multiagent_solve::{self as solve, End, Query, Searched, plain};
use serde::Serialize;

use super::{Head, Standing};
use crate::{
    Amount, Certificate, Conclusion, Error, Limits, Model, Outcome, Slot, Status, Step, Stop,
    Withheld, error::Misuse, play::runs,
};

/// The most firings that are written one by one. A trace of millions would not fit in memory.
pub(super) const WRITTEN_OUT: usize = 100_000;

/// What a search looks for.
#[derive(Clone, Debug)]
#[must_use]
pub struct SearchOptions {
    depth: u64,
    min_gain: Option<Amount>,
    restore: bool,
    target: Option<Slot>,
    limits: Limits,
}

impl SearchOptions {
    /// The highest gain within this many single firings.
    pub fn depth(depth: u64) -> Self {
        Self { depth, min_gain: None, restore: false, target: None, limits: Limits::new() }
    }

    /// The shortest way to this gain instead. It must be above 0.
    pub fn min_gain(self, gain: impl Into<Amount>) -> Self {
        Self { min_gain: Some(gain.into()), ..self }
    }

    /// A gain counts only with every other balance as it opened, and nothing on its way. Time may
    /// have passed.
    pub fn restore(self) -> Self {
        Self { restore: true, ..self }
    }

    /// What is to rise, in place of the currency.
    pub fn target(self, slot: impl Into<Slot>) -> Self {
        Self { target: Some(slot.into()), ..self }
    }

    /// What the search may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Tries every way to play a model to a depth, breadth first, and prunes nothing.
///
/// It says nothing of longer plans: [`audit`](crate::audit) does.
pub fn search(model: &Model, options: &SearchOptions) -> Result<SearchReport, Error> {
    let SearchOptions { depth, restore, .. } = *options;
    if model.checked().has_chance() {
        return Err(Error::of(Misuse::HasChance));
    }
    let model =
        &options.target.as_ref().map_or_else(|| Ok(model.clone()), |it| model.aimed_at(it))?;
    let sum = model.checked().rules().sum().map(|(sum, _)| sum);
    let target = sum.map_or_else(|| model.target(options.target.as_ref()), Ok)?;
    if options.min_gain.as_ref().is_some_and(|gain| *gain <= 0) {
        return Err(Error::of(Misuse::NoGain));
    }
    let min_gain = options.min_gain.clone().map(|gain| gain.0);
    let wanted = min_gain.clone().map_or(solve::Objective::Highest, solve::Objective::MinGain);
    let (rules, query) =
        (model.checked().rules(), Query { target, depth, objective: wanted, restore });
    let objective = Objective { target, depth, min_gain, restore };
    let restored = objective.restored(rules);
    let net = model.checked().net().ok().filter(|_| rules.is_declared(target));
    options.limits.spend(|budget| {
        let (Searched { end, gain, path, states }, moves) = match net {
            Some(net) => {
                (solve::search_restoring(net, &query, &restored, budget), Cow::from(&net.moves))
            }
            None => played(plain::search(rules, &query, &restored, budget))?,
        };
        let (ending, stop) = match end {
            End::Found => (Ending::Found, None),
            End::Exhausted => (Ending::Exhausted(states), None),
            End::Stopped(stop) => (Ending::Stopped, Some(Stop::of(stop))),
        };
        let replayed = Replayed::try_new(model.clone(), |owner| {
            // What was found before a stop is still to be shown, so the replay is not watched.
            let budget = Budget { watch: &Unwatched, ..budget.clone() };
            let steps = plan(&moves, &path);
            SearchFindings::new(owner.checked(), model.review, objective, ending, steps, &budget)
        });
        let replayed = replayed.map_err(|cause| Error::of_rejection(model, cause))?;
        let trace = replayed.borrow_dependent().trace();
        if trace.pass.gain != gain {
            return Err(Error::of_flaw(model, &Flaw::Objective));
        }
        let standing = Standing::of(model);
        Ok(SearchReport {
            head: Head::new(model.version(), stop),
            outcome: Outcome::of(ending),
            conclusion: match ending {
                Ending::Found => Conclusion::Finding,
                Ending::Exhausted(_) => standing.all_clear(),
                Ending::Stopped => Conclusion::Undecided,
            },
            standing,
            target: model.label(target),
            decimals: model.decimals_of(target),
            depth,
            min_gain: options.min_gain.clone(),
            restore,
            gain: Amount(gain),
            steps: Step::of(model, &trace.pass.steps),
            states,
            certificate: trace.certificate.map(Certificate::of),
            withheld: trace.withheld.iter().map(Withheld::of).collect(),
            replayed,
        })
    })
}

/// What the plain engine has found, and its moves.
pub(super) fn played<T>(found: plain::WithMoves<T>) -> Result<(T, Cow<'static, [Move]>), Error> {
    let (found, moves) = found.map_err(|cause| Error::of(Misuse::NoNet(cause)))?;
    Ok((found, moves.into()))
}

/// The steps of a path.
pub(super) fn plan(moves: &[Move], path: &[MoveId]) -> Vec<kernel::Step> {
    let fire = |id: &MoveId| moves[id.index()].steps(Quantity::ONE);
    if path.len() <= WRITTEN_OUT {
        return path.iter().flat_map(fire).collect();
    }
    let fold = |(times, pass): (usize, &[MoveId])| match pass {
        [id] if times == 1 => fire(id),
        _ => vec![kernel::Step::Repeat {
            times: times.into(),
            steps: pass.iter().flat_map(fire).collect(),
        }],
    };
    runs(path).flat_map(fold).collect()
}

self_cell::self_cell! {
    struct Replayed {
        owner: Model,
        #[covariant]
        dependent: SearchFindings,
    }
}

/// What a [`search`] has shown. Amounts are in minor units.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchReport {
    #[serde(skip)]
    replayed: Replayed,
    #[serde(flatten)]
    head: Head,
    outcome: Outcome,
    conclusion: Conclusion,
    #[serde(flatten)]
    standing: Standing,
    target: String,
    decimals: u32,
    depth: u64,
    min_gain: Option<Amount>,
    restore: bool,
    gain: Amount,
    steps: Vec<Step>,
    states: u64,
    certificate: Option<Certificate>,
    withheld: Vec<Withheld>,
}

impl SearchReport {
    /// How it ended. A search for the highest gain is either exhausted or stopped.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// A gain that was looked for and found is a finding. It is clear only where a definitive
    /// search was exhausted.
    pub fn conclusion(&self) -> Conclusion {
        self.conclusion
    }

    /// How far it can be relied on.
    pub fn status(&self) -> Status {
        self.standing.status
    }

    /// The limit that ended the search early.
    pub fn stop(&self) -> Option<Stop> {
        self.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        self.replayed.borrow_owner()
    }

    /// What was to rise: an asset of the player's, or `account.asset`.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The decimal places of the target's major unit.
    pub fn decimals(&self) -> u32 {
        self.decimals
    }

    /// The highest gain that was reached.
    pub fn gain(&self) -> &Amount {
        &self.gain
    }

    /// A shortest way to it, one firing a step. Past 100,000 firings, it is written with repeats.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The distinct pairs of a turn and all balances that were stored, the start included.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// Why the steps repeat forever, if they do and that is not [withheld](Self::withheld).
    pub fn certificate(&self) -> Option<Certificate> {
        self.certificate
    }

    /// Every reason that the steps have no certificate.
    pub fn withheld(&self) -> &[Withheld] {
        &self.withheld
    }

    /// The model and the result as JSON, which anyone can [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        Evidence::of_search(self.replayed.borrow_dependent()).to_json()
    }
}

impl fmt::Debug for Replayed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.borrow_owner().fmt(formatter)
    }
}
