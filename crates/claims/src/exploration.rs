//! What an exploration shows: a state that breaks a condition, or a count of states that keep it.

use std::convert::Infallible;

use multiagent_evidence::{Census, Flaw, Rejection, Review, open, replay};
use multiagent_kernel::{Budget, Economy, Quantity, SlotId, Step, StepReceipt};
use multiagent_model::{Formula, Model};
use serde::{Deserialize, Serialize};

use crate::{Invalid, NamedStep, VerifyError, slot_named};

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

/// The result of an exploration, with its counterexample replayed.
#[derive(Clone, Debug)]
pub struct ExploreFindings<'a> {
    pub(crate) model: &'a Model,
    pub(crate) review: Review,
    question: Question,
    extent: Extent,
    receipts: Vec<StepReceipt>,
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
        let mut end = open(model, budget).supposing();
        let receipts = replay(&mut end, steps, budget)?;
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
        Ok(Self { model, review, question, extent, receipts, end })
    }

    /// The state that the steps lead to.
    pub fn end(&self) -> &Economy {
        &self.end
    }

    /// Where the exploration gives a census, takes it again.
    fn recount(&self, budget: &Budget) -> Result<(), Rejection> {
        let (stated, depth) = match self.extent {
            Extent::Complete(census) => (census, None),
            Extent::Depth(census) => (census, self.question.depth),
            Extent::Broken | Extent::Stopped => return Ok(()),
        };
        let always = self.question.always.as_ref();
        let keeps = |balance: &dyn Fn(SlotId) -> Quantity| {
            always.is_none_or(|always| always.holds(&|&slot| balance(slot)))
        };
        stated.recount(self.model, depth, &self.model.horizon(always, &[]), keeps, budget)
    }
}

/// The result of an exploration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExploreClaim {
    /// What had to hold in every state.
    #[serde(deserialize_with = "Option::deserialize")]
    pub always: Option<Formula<String>>,
    /// The most single firings.
    #[serde(deserialize_with = "Option::deserialize")]
    pub depth: Option<u64>,
    /// How it ended.
    pub outcome: Extent,
    pub(crate) steps: Vec<NamedStep>,
}

impl ExploreClaim {
    pub(crate) fn of(findings: &ExploreFindings) -> Self {
        let (model, Question { always, depth }) = (findings.model, &findings.question);
        let named = |it: &Formula| it.rename(&|&slot| Ok::<_, Infallible>(model.slot_name(slot)));
        let Ok(always) = always.as_ref().map(named).transpose();
        let steps = NamedStep::trace(model, &findings.receipts, &mut Quantity::default());
        Self { always, depth: *depth, outcome: findings.extent, steps }
    }

    pub(crate) fn redo(
        &self,
        model: &Model,
        review: Review,
        budget: &Budget,
    ) -> Result<Self, VerifyError> {
        let always = self.always.as_ref().map(|it| it.rename(&|name| slot_named(model, name)));
        let question = Question { always: always.transpose()?, depth: self.depth };
        let steps = NamedStep::plan(&self.steps, model).map_err(Invalid::Step)?;
        ExploreFindings::new(model, review, question, self.outcome, &steps, budget)
            .and_then(|findings| findings.recount(budget).map(|()| Self::of(&findings)))
            .map_err(|rejection| VerifyError::of(model, "the exploration".to_owned(), rejection))
    }
}
