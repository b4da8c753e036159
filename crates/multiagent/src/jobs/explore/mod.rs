//! The exploration: every state that a model can reach, and whether a condition holds in each.

mod breach;
mod report;

use std::borrow::Cow;

use multiagent_claims::{ExploreFindings, Extent, Question};
use multiagent_evidence::{Census, Flaw, Rejection};
use multiagent_formats::write;
use multiagent_kernel::{self as kernel, Budget, Economy, Net, Unwatched};
use multiagent_solve::{self as solve, Exploration, plain};

use self::report::Replayed;
pub use self::report::{Counterexample, Coverage, ExploreReport};
use super::{
    Head, Standing, condition,
    search::{plan, played},
};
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
/// The time that has passed tells states apart only up to the latest date that the condition or an
/// end of play names.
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
    let (rules, horizon) = (checked.rules(), checked.horizon(always.as_ref(), &[]));
    let net = checked.net().ok().filter(|_| horizon.is_zero()).map(|net| timeless(model, net));
    let watched = net.as_deref().map(|net| match &always {
        Some(always) => breach::breaches(net, always).map_err(Error::of),
        None => Ok((Cow::Borrowed(net), Vec::new())),
    });
    let watched = watched.transpose()?;
    let breaks = |economy: &Economy| {
        always.as_ref().is_some_and(|it| !it.holds(&|&slot| economy.balance(slot).clone()))
    };
    options.limits.spend(|budget| {
        let (explored, moves) = match &watched {
            Some((net, until)) => {
                let exploration = Exploration { depth, until: until.clone() };
                (solve::explore(net, &exploration, budget), Cow::from(&net.moves))
            }
            None => played(plain::explore(rules, depth, &horizon, breaks, budget))?,
        };
        let (states, edges) = (explored.states, explored.edges);
        let census = Census { states, edges, deadlock: explored.deadlock.is_some() };
        let (extent, steps, stop) = match explored.end {
            solve::Coverage::Complete => (Extent::Complete(census), Vec::new(), None),
            solve::Coverage::Depth => (Extent::Depth(census), Vec::new(), None),
            solve::Coverage::Matched(path) => (Extent::Broken, plan(&moves, &path), None),
            solve::Coverage::Stopped(stop) => (Extent::Stopped, Vec::new(), Some(Stop::of(stop))),
        };
        // What was found before a stop is still to be shown, so the replays are not watched.
        let budget = Budget { watch: &Unwatched, ..budget.clone() };
        let question = Question { always: always.clone(), depth };
        let replayed = Replayed::try_new(model.clone(), |owner| {
            ExploreFindings::new(owner.checked(), model.review, question, extent, &steps, &budget)
        });
        let replayed = replayed.map_err(|cause| Error::of_rejection(model, cause))?;
        let stuck = explored.deadlock.map(|path| deadlock(model, &plan(&moves, &path), &budget));
        let stuck = stuck.transpose().map_err(|cause| Error::of_rejection(model, cause))?;
        let coverage = Coverage::of(extent);
        let (conclusion, holds) = match extent {
            Extent::Complete(_) | Extent::Depth(_) => (Conclusion::Clear, Some(true)),
            Extent::Broken => (Conclusion::Finding, Some(false)),
            Extent::Stopped => (Conclusion::Undecided, None),
        };
        let complete = coverage == Coverage::Complete;
        let highest = rules.declared_slots().zip(explored.highest);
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
            holds: always.as_ref().and(holds),
            counterexample: (extent == Extent::Broken)
                .then(|| counterexample(model, &steps, replayed.borrow_dependent().end())),
            highest: highest.map(|(slot, most)| Good::new(model, slot, most)).collect(),
            replayed,
        })
    })
}

/// A net in which no move adds to the time, for when nothing reads that.
fn timeless<'a>(model: &Model, net: &'a Net) -> Cow<'a, Net> {
    let mut net = Cow::Borrowed(net);
    if let Some(clock) = model.checked().rules().time() {
        net.to_mut().moves.iter_mut().for_each(|it| it.terms.retain(|it| it.slot != clock.time));
    }
    net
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
