//! The exploration: every state that a model can reach, and whether a condition holds in each.

mod breach;
mod report;

use std::borrow::Cow;

use multiagent_claims::{ExploreFindings, Extent, Question};
use multiagent_evidence::{Census, Flaw, Rejection};
use multiagent_formats::write;
use multiagent_kernel::{self as kernel, Budget, Economy, Unwatched};
use multiagent_solve::{self as solve, Exploration};

use self::report::Replayed;
pub use self::report::{Counterexample, Coverage, ExploreReport};
use super::{Head, Standing, condition, search::plan};
use crate::{Conclusion, Error, Good, Limits, Model, Step, Stop};

/// What an exploration covers, and what it checks.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExploreOptions {
    always: Option<String>,
    depth: Option<u64>,
    limits: Limits,
}

impl ExploreOptions {
    /// Every reachable state, up to [`Limits::EXPLORE_STATES`], with no condition.
    pub fn new() -> Self {
        Self { always: None, depth: None, limits: Limits::new().states(Limits::EXPLORE_STATES) }
    }

    /// What must hold in every state, in the syntax of guards and in major units, such as
    /// `gold <= 500 and (p1 + p2 <= 1 or shop.potion != 0)`.
    pub fn always(self, condition: impl Into<String>) -> Self {
        Self { always: Some(condition.into()), ..self }
    }

    /// Only the states within this many single firings.
    pub fn depth(self, depth: u64) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// What the exploration may use.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

impl Default for ExploreOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Counts the states that a model can reach, breadth first, and checks a condition in each.
///
/// ```
/// use multiagent::{ExploreOptions, Model, Rate, explore};
///
/// let model = Model::builder()
///     .assets(["egg", "hen"])
///     .holds(3, "egg")
///     .rate(Rate::new("hatch").consume(1, "egg").produce(1, "hen"))
///     .build()?;
/// let report = explore(&model, &ExploreOptions::new().always("egg + hen == 3"))?;
/// assert_eq!((report.states(), report.holds(), report.has_deadlock()), (4, Some(true), Some(true)));
/// # Ok::<(), multiagent::Error>(())
/// ```
pub fn explore(model: &Model, options: &ExploreOptions) -> Result<ExploreReport, Error> {
    let (checked, depth) = (model.checked(), options.depth);
    let always = options.always.as_deref().map(|it| condition(model, it)).transpose()?;
    // The net has states between the draws of such a rate, which are no states of play.
    if let Some(rate) = checked.document().rates.iter().find(|rate| rate.draws().count() > 1) {
        return Err(Error::of(crate::error::Misuse::SeveralDraws(rate.name.clone())));
    }
    let net = model.net()?;
    let (watched, until) = match &always {
        Some(always) => breach::breaches(net, always).map_err(Error::of)?,
        None => (Cow::Borrowed(net), Vec::new()),
    };
    options.limits.spend(|budget| {
        let explored = solve::explore(&watched, &Exploration { depth, until }, budget);
        let (states, edges) = (explored.states, explored.edges);
        let census = Census { states, edges, deadlock: explored.deadlock.is_some() };
        let (extent, steps, stop) = match explored.end {
            solve::Coverage::Complete => (Extent::Complete(census), Vec::new(), None),
            solve::Coverage::Depth => (Extent::Depth(census), Vec::new(), None),
            solve::Coverage::Matched(path) => (Extent::Broken, plan(net, &path), None),
            solve::Coverage::Stopped(stop) => (Extent::Stopped, Vec::new(), Some(Stop::of(stop))),
        };
        // What was found before a stop is still to be shown, so the replays are not watched.
        let budget = Budget { watch: &Unwatched, ..budget.clone() };
        let question = Question { always: always.clone(), depth };
        let replayed = Replayed::try_new(model.clone(), |owner| {
            ExploreFindings::new(owner.checked(), model.review, question, extent, &steps, &budget)
        });
        let replayed = replayed.map_err(|cause| Error::of_rejection(model, cause))?;
        let stuck = explored.deadlock.map(|path| deadlock(model, &plan(net, &path), &budget));
        let stuck = stuck.transpose().map_err(|cause| Error::of_rejection(model, cause))?;
        let coverage = Coverage::of(extent);
        let (conclusion, holds) = match extent {
            Extent::Complete(_) | Extent::Depth(_) => (Conclusion::Clear, Some(true)),
            Extent::Broken => (Conclusion::Finding, Some(false)),
            Extent::Stopped => (Conclusion::Undecided, None),
        };
        let complete = coverage == Coverage::Complete;
        let highest = net.slot_ids().zip(explored.highest).filter(|it| !model.is_clock(it.0));
        Ok(ExploreReport {
            head: Head::new(model.version(), stop),
            conclusion,
            standing: Standing::of(model),
            coverage,
            complete,
            depth,
            states,
            edges,
            deadlock: (census.deadlock || complete).then_some(census.deadlock),
            to_deadlock: stuck,
            always: always.as_ref().map(|always| write::condition(checked, always)),
            holds: always.and(holds),
            counterexample: (extent == Extent::Broken)
                .then(|| counterexample(model, &steps, replayed.borrow_dependent().end())),
            highest: highest.map(|(slot, most)| Good::new(model, slot, most)).collect(),
            replayed,
        })
    })
}

/// Replays the way to a deadlock, and checks that the kernel allows nothing there.
fn deadlock(
    model: &Model,
    steps: &[kernel::Step],
    budget: &Budget,
) -> Result<Counterexample, Rejection> {
    let mut economy = model.checked().open().with_largest(budget.largest.clone()).supposing();
    economy.run(steps)?;
    if economy.applicable_exchanges().next().is_some() {
        return Err(Flaw::Census.into());
    }
    Ok(counterexample(model, steps, &economy))
}

fn counterexample(model: &Model, steps: &[kernel::Step], end: &Economy) -> Counterexample {
    let held = end.rules().declared_slots().filter(|&slot| !end.balance(slot).is_zero());
    Counterexample {
        steps: Step::of(model, steps),
        balances: held.map(|slot| Good::new(model, slot, end.balance(slot).clone())).collect(),
    }
}
