//! What an exploration shows: a state that breaks a condition, or a count of states that keep it.

use std::collections::BTreeSet;

use multiagent_kernel::{Budget, Economy, Move, Outcome, Phase, Quantity, SlotId, Step};
use serde::{Deserialize, Serialize};

use crate::{Flaw, Formula, Model, Rejection, Review, exhaustion::Graph, play::open};

/// What an exploration was asked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// What must hold in every state.
    pub always: Option<Formula>,
    /// The most single firings.
    pub depth: Option<u64>,
}

/// How an exploration ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Extent {
    /// It covered every reachable state, and each keeps the condition.
    Complete(Census),
    /// It covered every state within its depth, and each keeps the condition.
    Depth(Census),
    /// Its steps lead to a state that breaks the condition.
    Broken,
    /// A limit stopped it.
    Stopped,
}

/// The states that were covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Census {
    /// How many they are.
    pub states: u64,
    /// The moves that they enable, in all.
    pub edges: u64,
    /// Whether one of them enables none.
    pub deadlock: bool,
}

/// The result of an exploration, with its counterexample replayed.
#[derive(Clone, Debug)]
pub struct ExploreFindings<'a> {
    pub(crate) model: &'a Model,
    pub(crate) review: Review,
    pub(crate) question: Question,
    pub(crate) extent: Extent,
    pub(crate) outcomes: Vec<Outcome>,
    end: Economy,
}

impl<'a> ExploreFindings<'a> {
    /// Replays the steps, and checks that they and the extent fit the question. An exploration
    /// covers every outcome of a draw, so the steps may have any.
    pub fn new(
        model: &'a Model,
        review: Review,
        question: Question,
        extent: Extent,
        steps: &[Step],
        budget: &Budget,
    ) -> Result<Self, Rejection> {
        let (mut end, mut outcomes) = (open(model, budget).supposing(), Vec::new());
        for chunk in steps.chunks(64) {
            budget.check(Phase::Verifying, 0)?;
            outcomes.extend(end.run(chunk)?);
        }
        let breaks = |always: &Formula| !always.holds(&|&slot| end.balance(slot).clone());
        let fits = match extent {
            Extent::Broken => {
                question.always.as_ref().is_some_and(breaks)
                    && question.depth.is_none_or(|it| Step::firings(steps) <= Quantity::from(it))
            }
            Extent::Depth(_) => steps.is_empty() && question.depth.is_some(),
            Extent::Complete(_) | Extent::Stopped => steps.is_empty(),
        };
        if !fits {
            return Err(Flaw::Objective.into());
        }
        Ok(Self { model, review, question, extent, outcomes, end })
    }

    /// The state that the steps lead to.
    pub fn end(&self) -> &Economy {
        &self.end
    }

    /// Where the exploration gives a census, takes it again.
    pub(crate) fn recount(&self, budget: &Budget) -> Result<(), Rejection> {
        let (stated, depth) = match self.extent {
            Extent::Complete(census) => (census, None),
            Extent::Depth(census) => (census, self.question.depth),
            Extent::Broken | Extent::Stopped => return Ok(()),
        };
        let net = self.model.net().map_err(Flaw::from)?;
        let (mut counted, mut kept) = (Census { edges: 0, deadlock: false, ..stated }, true);
        let graph = Graph::new(net, &net.move_ids().collect::<Vec<_>>(), &BTreeSet::new());
        graph.without_turns().enumerate(depth, stated.states, budget, |balances| {
            let fires = |it: &&Move| it.terms.iter().all(|t| t.admits(&balances[t.slot.index()]));
            let enabled = net.moves.iter().filter(fires).count() as u64;
            counted.edges += enabled;
            counted.deadlock |= enabled == 0;
            let balance = |slot: &SlotId| balances[slot.index()].clone().into_parts().1;
            kept &= self.question.always.as_ref().is_none_or(|always| always.holds(&balance));
        })?;
        match (kept, counted == stated) {
            (true, true) => Ok(()),
            (true, false) => Err(Flaw::Census.into()),
            (false, _) => Err(Flaw::BreaksCondition.into()),
        }
    }
}
