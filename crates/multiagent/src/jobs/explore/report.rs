//! What an exploration has shown.

use std::fmt;

use multiagent_claims::{Evidence, ExploreFindings, Extent};
use serde::Serialize;

use crate::{
    Conclusion, Good, Model, Status, Step, Stop,
    jobs::{Head, Standing},
};

/// Which states an exploration has covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Coverage {
    /// Every reachable state.
    Complete,
    /// Every state within the depth. Nothing is known of those beyond it.
    Depth,
    /// The states up to the nearest one that breaks the condition.
    Broken,
    /// Those that it came to before a limit stopped it.
    Stopped,
}

impl Coverage {
    pub(crate) fn of(extent: Extent) -> Self {
        match extent {
            Extent::Complete(_) => Self::Complete,
            Extent::Depth(_) => Self::Depth,
            Extent::Broken => Self::Broken,
            Extent::Stopped => Self::Stopped,
        }
    }
}

/// A shortest way to a state that should not be, as the kernel has replayed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Counterexample {
    pub(super) steps: Vec<Step>,
    pub(super) balances: Vec<Good>,
}

impl Counterexample {
    /// One firing a step. Past 100,000 firings, it is written with repeats.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Every balance at its end that is not zero.
    pub fn balances(&self) -> &[Good] {
        &self.balances
    }
}

self_cell::self_cell! {
    pub(super) struct Replayed {
        owner: Model,
        #[covariant]
        dependent: ExploreFindings,
    }
}

/// What [`explore`](crate::explore) has shown. Amounts are in minor units.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExploreReport {
    #[serde(skip)]
    pub(super) replayed: Replayed,
    #[serde(flatten)]
    pub(super) head: Head,
    pub(super) conclusion: Conclusion,
    #[serde(flatten)]
    pub(super) standing: Standing,
    /// `coverage` is that of game files, in every report.
    #[serde(rename = "extent")]
    pub(super) coverage: Coverage,
    pub(super) complete: bool,
    pub(super) depth: Option<u64>,
    pub(super) states: u64,
    pub(super) edges: u64,
    pub(super) deadlock: Option<bool>,
    pub(super) to_deadlock: Option<Counterexample>,
    pub(super) always: Option<String>,
    pub(super) holds: Option<bool>,
    pub(super) counterexample: Option<Counterexample>,
    pub(super) highest: Vec<Good>,
}

impl ExploreReport {
    /// A broken condition is a finding, and a stop is undecided. Anything else is clear, even with
    /// a deadlock or an unreviewed model.
    pub fn conclusion(&self) -> Conclusion {
        self.conclusion
    }

    /// Which states the rest of the report speaks of.
    pub fn coverage(&self) -> Coverage {
        self.coverage
    }

    /// Whether someone vouches for the model, and it has no open assumption.
    pub fn status(&self) -> Status {
        self.standing.status
    }

    /// The limit that ended the exploration early.
    pub fn stop(&self) -> Option<Stop> {
        self.head.stop
    }

    /// The model that it is about.
    pub fn model(&self) -> &Model {
        self.replayed.borrow_owner()
    }

    /// The most single firings, if that was given.
    pub fn depth(&self) -> Option<u64> {
        self.depth
    }

    /// The distinct sets of balances that were stored, the opening one included.
    pub fn states(&self) -> u64 {
        self.states
    }

    /// The single firings that those states allow. After an early end, not all are counted.
    pub fn edges(&self) -> u64 {
        self.edges
    }

    /// Whether some reachable state allows no firing. It is `None` where that is not known.
    pub fn has_deadlock(&self) -> Option<bool> {
        self.deadlock
    }

    /// A shortest way to such a state.
    pub fn to_deadlock(&self) -> Option<&Counterexample> {
        self.to_deadlock.as_ref()
    }

    /// The condition, as it was understood.
    pub fn always(&self) -> Option<&str> {
        self.always.as_deref()
    }

    /// Whether the condition holds in every state, or every state within the depth. It is `None`
    /// with no condition, and after a stop.
    pub fn holds(&self) -> Option<bool> {
        self.holds
    }

    /// A shortest way to a state that breaks the condition.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        self.counterexample.as_ref()
    }

    /// The highest balance of each slot in the states that were stored.
    pub fn highest(&self) -> &[Good] {
        &self.highest
    }

    /// The model, and the counterexample or the counts, as JSON that anyone can
    /// [`verify`](crate::verify).
    pub fn evidence(&self) -> String {
        Evidence::of_exploration(self.replayed.borrow_dependent()).to_json()
    }
}

impl fmt::Debug for Replayed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.borrow_owner().fmt(formatter)
    }
}
